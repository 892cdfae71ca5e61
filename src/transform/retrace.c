/* Tracing a graph again through a visitor. */
#include "transform/retrace.h"

#include "runtime/control.h"
#include "transform/values.h"

/* A graph whose last inputs are given, to be traced on the others. */
typedef struct {
  const swi_graph *graph;
  swi_values captures;
  swi_visitor visit;
  void *context;
} partial;

static int own_inputs(const partial *p) { return p->graph->inputs.count - p->captures.count; }

static void call_partial(void *context, const sw_value *in, sw_value *out) {
  const partial *p = context;
  const sw_value *all = SWI_JOIN(swi_view(in, own_inputs(p)), p->captures).items;
  if (all)
    (void)swi_graph_walk(p->graph, all, out, p->visit, p->context);
  else
    swi_poison_all(p->graph->outputs.count, out);
}

static sw_value trace_partial(partial p, const sw_value *like) {
  return swi_trace_flat(own_inputs(&p), like, p.graph->outputs.count, call_partial, &p);
}

sw_value swi_retrace(sw_value graph, swi_visitor visit, void *context) {
  const swi_closed *old = swi_closed_of(graph);
  if (!old) return swi_poison();
  partial p = {old->graph, swi_view(old->captures, old->graph->n_captures), visit, context};
  const swi_closed *traced =
      swi_closed_of(trace_partial(p, swi_abstract_nodes(old->graph->inputs.items, own_inputs(&p))));
  if (!traced) return swi_poison();
  return swi_closed_new(swi_graph_retain(traced->graph), traced->captures, old);
}

sw_status swi_retrace_nested(const swi_stmt *stmt, const sw_value *in, sw_value *out,
                             swi_visitor visit, void *context) {
  swi_nesting nesting = swi_nesting_of(stmt);
  int leading = stmt->n_in - nesting.n_captures;
  swi_values captures = swi_view(in, stmt->n_in);
  swi_next(&captures, nesting.n_selectors);
  sw_value *like = SWI_JOIN(swi_next(&captures, leading - nesting.n_selectors)).items;
  if (!like) return swi_failure();
  for (int i = nesting.n_carry; i < nesting.n_carry + nesting.n_stacks; i++)
    like[i] = swi_abstract_slice(like[i]);

  sw_value traced[SWI_MAX_SUBGRAPHS];
  for (int i = 0; i < nesting.count; i++) {
    traced[i] = trace_partial((partial){nesting.graphs[i], captures, visit, context}, like);
    SWI_TRY(sw_check(traced[i]));
  }
  return swi_bind_graphs(stmt->prim, *stmt->params, leading, in, traced, out);
}
