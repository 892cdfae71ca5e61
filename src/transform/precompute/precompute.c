/* Cutting a graph in two at the stored nodes: one part to run now, and one for each call. */
#include "transform/precompute.h"

#include "transform/precompute/data.h"
#include "transform/simplify.h"

/* A program keeps its constants for as long as it lives. So it may store this many bytes, and so
 * many for each byte of its data: integer counts give doubles. */
enum { BASE_BUDGET = 32 << 20, BUDGET_PER_BYTE = 2 };

typedef struct {
  swi_part ahead; /* gives the stored nodes, then the conditions of the checks on data */
  int n_stored;
  sw_value *results; /* of that part, but for a condition only whether it holds throughout */
  swi_part rest;
  sw_value *values; /* per node, for both parts */
} halves;

static void bind_ahead(void *context, const sw_value *in, sw_value *out) {
  halves *h = context;
  swi_bind_part(&h->ahead, in, out);
  for (int i = h->n_stored; i < h->ahead.n_out; i++) {
    swi_axes axes = swi_axis_range(h->ahead.out[i]->type->rank);
    out[i] = swi_over_axes(SWI_MIN, out[i], swi_ints(&axes));
  }
}

/* A condition that holds becomes a literal, and the simplifier then drops its check. */
static sw_status enter_results(halves *h) {
  swi_set_nodes(h->values, h->n_stored, h->ahead.out, h->results);
  for (int i = h->n_stored; i < h->ahead.n_out; i++) {
    const swi_node *condition = h->ahead.out[i];
    bool holds = false;
    SWI_TRY(sw_read(h->results[i], &holds, sizeof holds));
    if (holds) h->values[condition->id] = swi_fill(condition->type, (swi_scalar){.b = true});
  }
  return SW_OK;
}

static void bind_rest(void *context, const sw_value *in, sw_value *out) {
  halves *h = context;
  if (enter_results(h) == SW_OK)
    swi_bind_part(&h->rest, in, out);
  else
    swi_poison_all(h->rest.n_out, out);
}

static sw_status give_conditions(swi_part *ahead, const swi_provenance *facts) {
  bool *given = swi_new_flags(ahead->graph->n_nodes);
  if (!given) return swi_failure();
  for (int s = 0; s < ahead->graph->stmts.count; s++) {
    const swi_stmt *stmt = ahead->graph->stmts.items[s];
    if (stmt->prim != SWI_CHECK || !facts[stmt->in[0]->id].is_data || given[stmt->in[0]->id])
      continue;
    given[stmt->in[0]->id] = true;
    swi_part_gives(ahead, 1, stmt->in);
  }
  return SW_OK;
}

/* Per input, its facts; NULL on failure. */
static const swi_provenance *describe_inputs(const swi_graph *graph, double *budget) {
  swi_provenance *inputs = swi_scratch((size_t)graph->inputs.count, sizeof *inputs);
  *budget = BASE_BUDGET;
  for (int i = swi_own_inputs(graph); inputs && i < graph->inputs.count; i++) {
    const swi_type *type = graph->inputs.items[i]->type;
    inputs[i] =
        (swi_provenance){.is_data = true, .copies = 1, .largest = (double)swi_element_count(type)};
    *budget += BUDGET_PER_BYTE * (double)swi_byte_size(type);
  }
  return inputs;
}

static sw_status plan_halves(const swi_closed *closed, halves *h) {
  double budget = 0;
  const swi_provenance *inputs = describe_inputs(closed->graph, &budget);
  const swi_graph *graph =
      inputs ? swi_lift_data_work(closed->graph, inputs, false, &(double){budget}) : NULL;
  if (graph && graph != closed->graph) {
    const swi_closed *simple = swi_closed_of(swi_closed_new(swi_simplify(graph, NULL), NULL, NULL));
    graph = simple ? simple->graph : NULL;
  }
  swi_provenance *facts = graph ? swi_find_data(graph, inputs, false) : NULL;
  h->n_stored = facts ? swi_choose_stored(graph, facts, &budget) : -1;
  h->values = h->n_stored < 0 ? NULL : swi_new_values(graph->n_nodes);
  if (!h->values) return swi_failure();
  int n_own = swi_own_inputs(closed->graph);
  swi_set_nodes(h->values, closed->graph->n_captures, graph->inputs.items + n_own,
                closed->captures);
  SWI_TRY(swi_part_init(&h->ahead, graph, h->values, false));
  swi_part_gives_stored(&h->ahead, facts, false);
  return give_conditions(&h->ahead, facts);
}

static sw_value precompute(sw_value handle, swi_evaluator evaluate, const void *context) {
  const swi_closed *closed = swi_closed_of(handle);
  halves h = {0};
  if (!closed || plan_halves(closed, &h) != SW_OK) return swi_poison();
  if (h.ahead.n_out == 0) return handle;
  const swi_graph *graph = h.ahead.graph;
  int n_own = swi_own_inputs(closed->graph);
  const sw_value *like = swi_abstract_nodes(graph->inputs.items, n_own);
  h.results = swi_new_values(h.ahead.n_out);
  if (!like || !h.results) return swi_poison();
  SWI_NEED(evaluate(swi_trace_flat(0, NULL, h.ahead.n_out, bind_ahead, &h), context, h.results));

  SWI_NEED(swi_part_init(&h.rest, graph, h.values, true));
  swi_part_takes(&h.rest, n_own, graph->inputs.items, like);
  swi_part_gives(&h.rest, graph->outputs.count, graph->outputs.items);
  const swi_closed *rest = swi_closed_of(swi_trace_flat(n_own, like, h.rest.n_out, bind_rest, &h));
  if (!rest) return swi_poison();
  sw_value result = swi_closed_new(swi_graph_retain(rest->graph), rest->captures, closed);
  return SWI_VALUE_OF(
      sw_graph_simplify((sw_graph){result.id}, SW_PASS_REWRITE | SW_PASS_UNUSED_CONSTANTS));
}

sw_value swi_precompute(sw_value graph, swi_evaluator evaluate, const void *context) {
  return SWI_OP(NULL, precompute(graph, evaluate, context));
}
