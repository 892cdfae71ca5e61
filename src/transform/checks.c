/* Rewriting a graph so that it gives its first failed check as an output. */
#include <assert.h>

#include <string.h>

#include <swage/arithmetic.h>

#include "ir/nesting.h"
#include "ops/indices.h"
#include "runtime/control.h"
#include "runtime/promote.h"
#include "transform/checks.h"
#include "transform/part.h"
#include "transform/simplify.h"

/* The walk through one graph. */
typedef struct {
  swi_checks *checks;
  sw_value failure; /* so far; retained, since it outlives the scope of swi_graph_walk() */
  bool may_have_failed;
} walk;

static bool is_check(const swi_stmt *stmt, const void *unused) {
  (void)unused;
  return stmt->prim == SWI_CHECK;
}

bool swi_has_checks(const swi_graph *graph) { return swi_graph_any(graph, is_check, NULL); }

static bool must_stop(const swi_stmt *stmt, const void *unused) {
  (void)unused;
  return stmt->prim == SWI_WHILE || stmt->prim == SWI_PRINT;
}

static sw_value all_is_well(sw_value failure) {
  return sw_eq(swi_remove_axis(swi_slice_axis(failure, 0, 0, 1), 0), 0);
}

static bool reads_the_same(const swi_stmt *a, const swi_stmt *b) {
  return swi_params_equal(swi_prims[SWI_CHECK].fields, a->params, b->params) &&
         strcmp(a->location ? a->location : "", b->location ? b->location : "") == 0;
}

/* Checks with one message and one location share a number. Only that number enters the program, so
 * code that has moved to other lines compiles to the same text. 0 on failure. */
static int number_of(swi_checks *checks, const swi_stmt *check) {
  for (int i = 0; i < checks->count; i++)
    if (reads_the_same(checks->items[i], check)) return i + 1;
  return SWI_PUSH(checks, check) ? checks->count : 0;
}

static sw_status bind_check(walk *w, const swi_stmt *stmt, const sw_value *in) {
  int64_t count = swi_element_count(stmt->in[0]->type);
  if (count == 0) return SW_OK;
  int number = number_of(w->checks, stmt);
  if (!number) return swi_failure();

  sw_ints flat = SW_INTS(count);
  sw_value ok = swi_reshape(in[0], flat), positions = swi_iota(swi_index_dtype(count), flat, 0);
  sw_value first = swi_over_axes(SWI_MIN, sw_ifelse(ok, count, positions), SW_INTS(0));
  sw_value fails = count == 1 ? sw_not(swi_reshape(ok, SW_NONE)) : sw_lt(first, count);

  sw_value report[SWI_FAILURE_SIZE];
  for (int i = 0; i < SWI_FAILURE_SIZE; i++) {
    sw_value item = i == 0           ? sw_real(number)
                    : i < stmt->n_in ? swi_index_axis(swi_reshape(in[i], flat), 0, first)
                                     : sw_real(0);
    report[i] = swi_reshape(swi_convert(item, SW_F64), SW_INTS(1));
  }
  swi_assign(&w->failure, sw_ifelse(sw_and(fails, all_is_well(w->failure)),
                                    swi_concatenate(SWI_FAILURE_SIZE, report, 0), w->failure));
  return sw_check(w->failure);
}

/* A statement being rewritten. Its new sub-graphs take and give the failure first. */
typedef struct {
  const walk *outer;
  const swi_stmt *stmt;
  const sw_value *in;
} nesting;

static sw_status bind_stmt(const swi_stmt *stmt, const sw_value *in, sw_value *out, void *context);

/* Binds `graph` on `in`, and gives its outputs after the failure. */
static void call(walk w, const swi_graph *graph, const sw_value *in, sw_value *out) {
  swi_retain(w.failure);
  sw_status status = swi_graph_walk(graph, in, out + 1, bind_stmt, &w);
  out[0] = status == SW_OK ? swi_share(w.failure) : swi_poison();
  swi_release(w.failure);
}

/* The same for a sub-graph, where `in` has the failure, then the inputs that are not captures. */
static void call_inner(const nesting *n, const swi_graph *graph, const sw_value *in,
                       sw_value *out) {
  const sw_value *all = swi_inner_inputs(n->stmt, in + 1, n->in);
  if (all)
    call((walk){n->outer->checks, in[0], true}, graph, all, out);
  else
    swi_poison_all(1 + graph->outputs.count, out);
}

static void print_if(void *context, bool taken, sw_value *out) {
  const nesting *n = context;
  bool failed = taken && swi_bind(SWI_PRINT, n->stmt->params, 1, n->in, NULL) != SW_OK;
  *out = failed ? swi_poison() : n->outer->failure;
}

static void if_side(void *context, bool taken, sw_value *out) {
  const nesting *n = context;
  call_inner(n, swi_side_of(n->stmt->params, taken), &n->outer->failure, out);
}

static void scan_step(void *context, const sw_value *in, sw_value *out) {
  const nesting *n = context;
  call_inner(n, n->stmt->params->scan.body, in, out);
}

/* Gives the answer of a while's condition on `state`, and notes in `state` if that fails. */
static sw_value ask(const nesting *n, sw_value *state) {
  sw_value results[2];
  call_inner(n, n->stmt->params->loop.cond, state, results);
  state[0] = results[0];
  return sw_and(results[1], all_is_well(results[0]));
}

/* A condition gives nothing but its answer. So one that checks runs before the loop and at the end
 * of each step, and the loop carries its answer last. */
static bool carries_answer(const nesting *n) { return swi_has_checks(n->stmt->params->loop.cond); }

static void while_test(void *context, const sw_value *in, sw_value *out) {
  const nesting *n = context;
  if (carries_answer(n)) {
    *out = in[1 + n->stmt->n_out];
    return;
  }
  sw_value results[2];
  call_inner(n, n->stmt->params->loop.cond, in, results);
  *out = sw_and(results[1], all_is_well(in[0]));
}

static void while_step(void *context, const sw_value *in, sw_value *out) {
  const nesting *n = context;
  call_inner(n, n->stmt->params->loop.body, in, out);
  if (carries_answer(n)) out[1 + n->stmt->n_out] = ask(n, out);
}

/* `operands` and `results` start with the failure, and have room for one more value. */
static sw_status bind_nested(nesting *n, sw_value *operands, sw_value *results) {
  int count = 1 + n->stmt->n_out;
  switch (n->stmt->prim) {
  case SWI_PRINT: return swi_if(all_is_well(operands[0]), count, print_if, n, results);
  case SWI_IF: return swi_if(n->in[0], count, if_side, n, results);
  case SWI_WHILE:
    if (carries_answer(n)) operands[count++] = ask(n, operands);
    return swi_while(count, operands, while_test, while_step, n, results);
  default: {
    assert(n->stmt->prim == SWI_SCAN); /* calls have been inlined */
    swi_scan_form form = swi_scan_form_of(n->stmt);
    form.n_carry++;
    return swi_scan(form, operands, scan_step, n, results);
  }
  }
}

static sw_status rewrite(walk *w, const swi_stmt *stmt, const sw_value *in, sw_value *out) {
  swi_values operands = SWI_JOIN(swi_view(&w->failure, 1), swi_view(in, stmt->n_in), swi_blank(1));
  swi_values results = swi_blank(stmt->n_out + 2);
  if (!operands.items || !results.items) return swi_failure();
  SWI_TRY(bind_nested(&(nesting){w, stmt, in}, operands.items, results.items));
  swi_assign(&w->failure, *swi_next(&results, 1).items);
  return swi_store(out, swi_next(&results, stmt->n_out));
}

static sw_status bind_stmt(const swi_stmt *stmt, const sw_value *in, sw_value *out, void *context) {
  walk *w = context;
  if (!swi_stmt_any(stmt, is_check, NULL) &&
      !(w->may_have_failed && swi_stmt_any(stmt, must_stop, NULL)))
    return swi_bind(stmt->prim, stmt->params, stmt->n_in, in, out);
  w->may_have_failed = true;
  return stmt->prim == SWI_CHECK ? bind_check(w, stmt, in) : rewrite(w, stmt, in, out);
}

typedef struct {
  const swi_graph *graph;
  swi_checks *checks;
} program;

static void run_program(void *context, const sw_value *in, sw_value *out) {
  const program *p = context;
  sw_value none = swi_zeros(&(swi_type){SW_F64, 1, {SWI_FAILURE_SIZE}});
  call((walk){p->checks, none, false}, p->graph, in, out);
  swi_rotate(out, 1 + p->graph->outputs.count, 1, sizeof *out);
}

static swi_graph *thread_checks(program p) {
  const swi_graph *graph = p.graph;
  const sw_value *like = swi_abstract_nodes(graph->inputs.items, graph->inputs.count);
  const swi_closed *closed = swi_closed_of(
      swi_trace_flat(graph->inputs.count, like, 1 + graph->outputs.count, run_program, &p));
  swi_graph *threaded = closed ? swi_simplify(closed->graph, NULL) : NULL;
  if (threaded) threaded->n_captures = graph->n_captures;
  return threaded;
}

swi_graph *swi_thread_checks(swi_graph *graph, swi_checks *checks) {
  if (!swi_has_checks(graph)) return swi_graph_retain(graph);
  sw_scope scope = sw_open();
  swi_graph *threaded = thread_checks((program){graph, checks});
  swi_close_with_all(scope, 0, NULL);
  return threaded;
}
