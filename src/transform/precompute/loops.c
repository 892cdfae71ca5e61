/* Moving work on data out of loops. What is the same at every step goes ahead of the loop, as in
 * loop-invariant code motion. What follows from a scan's own data and counters goes to a scan of
 * its own, by loop fission, and the first one steps along the results:
 *
 *   scan { s, t -> (f(s, lgamma(y[t])), t + 1) }
 *   ==>  c = scan { t -> (t + 1, lgamma(y[t])) };   scan(c) { s, t, c -> (f(s, c), t + 1) }
 *
 * Inner loops go first, so work can leave several. It leaves dead carries to the simplifier. */
#include <math.h>

#include "ir/dataflow.h"
#include "runtime/control.h"
#include "transform/precompute/data.h"

/* The sub-graphs of one loop, with the work of their own loops lifted. */
typedef struct {
  const swi_graph *graphs[SWI_MAX_SUBGRAPHS];
  swi_provenance *facts[SWI_MAX_SUBGRAPHS];
  bool changes;
} loop_plan;

/* A carry that follows from data may share a branch or a loop with one that does not. Statements
 * move whole, so then it cannot leave. False on failure. */
static bool drop_entangled(const swi_graph *body, int n_carry, swi_provenance *inputs) {
  for (bool dropped = true; dropped;) {
    const swi_provenance *facts = swi_find_data(body, inputs, true);
    if (!facts) return false;
    dropped = false;
    for (int i = 0; i < n_carry; i++) {
      const swi_node *next = body->outputs.items[i];
      if (!inputs[i].is_data || next->kind == SWI_NODE_LITERAL || facts[next->id].is_data) continue;
      inputs[i].is_data = false;
      dropped = true;
    }
  }
  return true;
}

/* The facts of the inputs of a loop's sub-graphs. Only a scan has a known number of steps to store,
 * and it may run ahead of its checks only if it is sure to end. */
static swi_provenance *inner_facts(const swi_stmt *loop, const swi_provenance *outer) {
  static const swi_analysis unknowns = {.control = true, .of_effects = true};
  swi_nesting nesting = swi_nesting_of(loop);
  swi_provenance *inputs = swi_scratch((size_t)loop->n_in, sizeof *inputs);
  bool *unknown_in = swi_new_flags(loop->n_in), *unknown_out = swi_new_flags(loop->n_out + 1);
  if (!inputs || !unknown_in || !unknown_out) return NULL;
  double copies = 1;
  for (int i = 0; i < loop->n_in; i++) {
    const swi_provenance *operand = &outer[loop->in[i]->id];
    unknown_in[i] = !operand->is_data && loop->in[i]->kind != SWI_NODE_LITERAL;
    inputs[i] = (swi_provenance){
        .is_data = !unknown_in[i], .copies = fmax(1, operand->copies), .largest = operand->largest};
    copies = fmax(copies, operand->copies);
  }
  bool has_steps = !swi_may_not_end(loop);
  if (has_steps && !swi_flow_through(&unknowns, loop, unknown_in, unknown_out)) return NULL;
  for (int i = 0; i < nesting.n_carry + nesting.n_stacks; i++) {
    inputs[i].is_data &= has_steps && !(i < nesting.n_carry && unknown_out[i]);
    inputs[i].per_step = true;
    inputs[i].copies = copies * (double)nesting.steps;
  }
  return !has_steps || drop_entangled(nesting.graphs[0], nesting.n_carry, inputs) ? inputs : NULL;
}

static sw_status plan_loop(const swi_stmt *loop, const swi_provenance *outer, double *budget,
                           loop_plan *plan) {
  swi_nesting nesting = swi_nesting_of(loop);
  const swi_provenance *inputs = inner_facts(loop, outer);
  if (!inputs) return swi_failure();
  for (int g = 0; g < nesting.count; g++) {
    double inside = *budget; /* what inner loops store is counted here, as it leaves this one */
    plan->graphs[g] = swi_lift_data_work(nesting.graphs[g], inputs, true, &inside);
    plan->facts[g] = plan->graphs[g] ? swi_find_data(plan->graphs[g], inputs, true) : NULL;
    int stored = plan->facts[g] ? swi_choose_stored(plan->graphs[g], plan->facts[g], budget) : -1;
    if (stored < 0) return swi_failure();
    plan->changes |= stored > 0;
  }
  return SW_OK;
}

/* Binds the stored nodes of a sub-graph that are the same at every step, and gives the graph's
 * values: those, and the captures. */
static sw_value *bind_invariants(const swi_graph *graph, const swi_provenance *facts, int n_own,
                                 const sw_value *in) {
  sw_value *values = swi_new_values(graph->n_nodes);
  swi_part ahead;
  if (!values || swi_part_init(&ahead, graph, values, false) != SW_OK) return NULL;
  swi_set_nodes(values, graph->inputs.count - n_own, graph->inputs.items + n_own, in + n_own);
  swi_part_gives_stored(&ahead, facts, false);
  sw_value *results = swi_new_values(ahead.n_out);
  if (!results) return NULL;
  swi_bind_part(&ahead, NULL, results);
  swi_set_nodes(values, ahead.n_out, ahead.out, results);
  return swi_check_values(ahead.n_out, results) == SW_OK ? values : NULL;
}

/* Binds the scan over the data alone, and has `step` take its results. */
static sw_status bind_data_scan(const swi_stmt *scan, const swi_provenance *facts,
                                const sw_value *in, swi_part *step) {
  const swi_graph *body = step->graph;
  swi_part ahead;
  SWI_TRY(swi_part_init(&ahead, body, step->values, false));
  for (int i = 0; i < step->n_in; i++) {
    if (!facts[body->inputs.items[i]->id].is_data) continue;
    swi_part_takes(&ahead, 1, &body->inputs.items[i], &in[i]);
    if (i < scan->params->scan.n_carry) swi_part_gives(&ahead, 1, &body->outputs.items[i]);
  }
  int n_carry = ahead.n_out;
  swi_part_gives_stored(&ahead, facts, true);
  if (ahead.n_out == n_carry) return SW_OK;
  swi_values results = swi_blank(ahead.n_out);
  if (!results.items) return swi_failure();
  SWI_TRY(swi_scan_part(&ahead, n_carry, scan->params, results.items));
  swi_next(&results, n_carry);
  swi_part_takes(step, results.count, ahead.out + n_carry, results.items);
  return SW_OK;
}

static void bind_test(void *parts, const sw_value *in, sw_value *out) {
  swi_bind_part(parts, in, out);
}

static void bind_body(void *parts, const sw_value *in, sw_value *out) {
  swi_bind_part((swi_part *)parts + 1, in, out);
}

static sw_status bind_loop(const swi_stmt *loop, const loop_plan *plan, const sw_value *in,
                           sw_value *out) {
  swi_nesting nesting = swi_nesting_of(loop);
  int n_own = nesting.n_carry + nesting.n_stacks;
  swi_part parts[SWI_MAX_SUBGRAPHS] = {0};
  for (int g = 0; g < nesting.count; g++) {
    const swi_graph *graph = plan->graphs[g];
    const sw_value *values = bind_invariants(graph, plan->facts[g], n_own, in);
    if (!values) return swi_failure();
    SWI_TRY(swi_part_init(&parts[g], graph, values, true));
    swi_part_takes(&parts[g], n_own, graph->inputs.items, in);
    swi_part_gives(&parts[g], graph->outputs.count, graph->outputs.items);
  }
  if (loop->prim == SWI_WHILE) return swi_while(n_own, in, bind_test, bind_body, parts, out);
  SWI_TRY(bind_data_scan(loop, plan->facts[0], in, parts));
  return swi_scan_part(parts, nesting.n_carry, loop->params, out);
}

typedef struct {
  const swi_graph *graph;
  const loop_plan *next; /* one per loop, in order */
} lifting;

static sw_status bind_stmt(const swi_stmt *stmt, const sw_value *in, sw_value *out, void *context) {
  lifting *l = context;
  const loop_plan *plan = swi_nesting_of(stmt).loops ? l->next++ : NULL;
  if (plan && plan->changes) return bind_loop(stmt, plan, in, out);
  return swi_bind(stmt->prim, stmt->params, stmt->n_in, in, out);
}

static void bind_graph(void *context, const sw_value *in, sw_value *out) {
  (void)swi_graph_walk(((lifting *)context)->graph, in, out, bind_stmt, context);
}

const swi_graph *swi_lift_data_work(const swi_graph *graph, const swi_provenance *inputs,
                                    bool in_loop, double *budget) {
  int n_loops = 0;
  for (int s = 0; s < graph->stmts.count; s++)
    n_loops += swi_nesting_of(graph->stmts.items[s]).loops;
  if (n_loops == 0) return graph;
  const swi_provenance *facts = swi_find_data(graph, inputs, in_loop);
  loop_plan *plans = swi_scratch((size_t)n_loops, sizeof *plans), *plan = plans;
  if (!facts || !plans) return NULL;
  bool changes = false;
  for (int s = 0; s < graph->stmts.count; s++) {
    const swi_stmt *stmt = graph->stmts.items[s];
    if (!swi_nesting_of(stmt).loops) continue;
    bool stays_whole =
        swi_nesting_of(stmt).steps == 0 || (stmt->n_out > 0 && facts[stmt->out->id].is_data);
    if (!stays_whole && plan_loop(stmt, facts, budget, plan) != SW_OK) return NULL;
    changes |= plan++->changes;
  }
  if (!changes) return graph;
  const sw_value *like = swi_abstract_nodes(graph->inputs.items, graph->inputs.count);
  const swi_closed *lifted = swi_closed_of(swi_trace_flat(
      graph->inputs.count, like, graph->outputs.count, bind_graph, &(lifting){graph, plans}));
  return lifted ? lifted->graph : NULL;
}
