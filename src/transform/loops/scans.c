/* Binding a scan again, with other operands and some statements replaced. */
#include <assert.h>

#include <swage/arithmetic.h>

#include "ops/indices.h"
#include "transform/call.h"
#include "transform/loops/rules.h"
#include "transform/pointwise.h"
#include "transform/retrace.h"

typedef struct {
  const swi_graph_loop *loop;
  int next_site;
  swi_replacer replace;
  void *plan;
} walk;

static sw_status visit(const swi_stmt *stmt, const sw_value *in, sw_value *out, void *context) {
  walk *w = context;
  int site = w->next_site++;
  assert(w->loop->sites[site].stmt == stmt);
  if (w->replace(w->plan, site, in, out)) {
    w->next_site = w->loop->sites[site].end;
    return swi_check_values(stmt->n_out, out);
  }
  if (w->loop->sites[site].inner) return swi_retrace_nested(stmt, in, out, visit, w);
  return swi_bind(stmt->prim, stmt->params, stmt->n_in, in, out);
}

void swi_bind_step(const swi_graph_loop *loop, const sw_value *in, sw_value *out,
                   swi_replacer replace, void *plan) {
  const swi_graph *body = loop->body.flow->graph;
  if (replace)
    (void)swi_graph_walk(body, in, out, visit, &(walk){loop, 0, replace, plan});
  else
    (void)swi_graph_call(body, in, out);
}

sw_status swi_bind_replacing(const swi_graph_loop *loop, const sw_value *in, swi_replacer replace,
                             void *plan, sw_value *out) {
  return swi_retrace_nested(loop->stmt, in, out, visit, &(walk){loop, 0, replace, plan});
}

typedef struct {
  const swi_graph_loop *loop;
  swi_new_scan scan;
  int n_own;
} rebinding;

static void bind_body(void *context, const sw_value *in, sw_value *out) {
  const rebinding *r = context;
  const swi_stmt *stmt = r->loop->stmt;
  swi_values captures = swi_view(r->scan.operands + r->n_own, stmt->n_in - r->n_own);
  sw_value *inputs = SWI_JOIN(swi_view(in, r->n_own), captures).items;
  if (inputs)
    r->scan.step(r->scan.plan, inputs, in + r->n_own, out);
  else
    swi_poison_all(stmt->n_out + r->scan.n_added, out);
}

sw_status swi_bind_new_scan(const swi_graph_loop *loop, swi_new_scan scan, sw_value *out) {
  swi_scan_form form = swi_scan_form_of(loop->stmt);
  rebinding r = {loop, scan, form.n_carry + form.n_xs};
  swi_values operands = SWI_JOIN(swi_view(scan.operands, r.n_own), scan.stacks);
  if (!operands.items) return swi_failure();
  SWI_TRY(swi_check_values(operands.count, operands.items));
  form.n_xs += scan.stacks.count;
  form.n_ys += scan.n_added;
  return swi_scan(form, operands.items, bind_body, &r, out);
}

sw_value swi_first_failure(sw_value passes) {
  SWI_NEED(sw_check(passes));
  int64_t steps = sw_count(passes);
  sw_value numbers = swi_iota(swi_index_dtype(steps), SW_INTS(steps), 0);
  return swi_over_axes(SWI_MIN, sw_ifelse(passes, steps - 1, numbers), SW_INTS(0));
}

bool swi_holds_a_while(const swi_stmt *stmt) {
  if (stmt->prim == SWI_CALL && stmt->params->call.attachment &&
      swi_callee_of(stmt->params).rules->batch == swi_pointwise_batch)
    return false;
  swi_nesting nesting = swi_nesting_of(stmt);
  for (int g = 0; stmt->prim != SWI_WHILE && g < nesting.count; g++)
    for (int s = 0; s < nesting.graphs[g]->stmts.count; s++)
      if (swi_holds_a_while(nesting.graphs[g]->stmts.items[s])) return true;
  return stmt->prim == SWI_WHILE;
}
