/* Which values move. A loop needs a fixed point, and nested fixed points that each start afresh
 * take exponential time. So every sub-graph keeps its flags, which only ever get set, and is walked
 * again only when one more of its inputs moves. */
#include "transform/jvp/activity.h"

#include "transform/part.h"

typedef struct flow {
  bool *moving;        /* per node; NULL until the graph is first reached */
  struct flow *nested; /* two per statement, if the graph has sub-graphs */
} flow;

static sw_status flow_through_control(const swi_stmt *stmt, flow nested[2], bool *in, bool *out);

static bool has_subgraphs(const swi_stmt *stmt) {
  return stmt->prim == SWI_IF || stmt->prim == SWI_WHILE || stmt->prim == SWI_SCAN;
}

static void flow_through_primitive(const swi_stmt *stmt, const bool *in, bool *out) {
  swi_class cls = swi_prims[stmt->prim].cls;
  bool any = cls != SWI_CLASS_STEPWISE && swi_count_flags(stmt->n_in, in) > 0;
  for (int i = 0; i < stmt->n_out; i++)
    out[i] = swi_can_have_tangent(stmt->out[i].type) && (stmt->prim == SWI_SORT ? in[i] : any);
}

static sw_status walk(const swi_graph *graph, flow *state) {
  int widest = swi_widest_statement(graph);
  bool *in = swi_new_flags(widest), *out = swi_new_flags(widest);
  if (!in || !out) return swi_failure();
  for (int s = 0; s < graph->stmts.count; s++) {
    const swi_stmt *stmt = graph->stmts.items[s];
    for (int i = 0; i < stmt->n_in; i++) in[i] = state->moving[stmt->in[i]->id];
    if (has_subgraphs(stmt))
      SWI_TRY(flow_through_control(stmt, &state->nested[2 * (size_t)s], in, out));
    else
      flow_through_primitive(stmt, in, out);
    for (int i = 0; i < stmt->n_out; i++) state->moving[stmt->out[i].id] = out[i];
  }
  return SW_OK;
}

/* Sets the flags in `out` of the outputs that move, and clears none. */
static sw_status flow_through_graph(const swi_graph *graph, flow *state, const bool *in,
                                    bool *out) {
  if (!state->moving) {
    state->moving = swi_new_flags(graph->n_nodes);
    state->nested = swi_scratch(graph->depth ? 2 * (size_t)graph->stmts.count : 0, sizeof(flow));
    if (!state->moving || !state->nested) return swi_failure();
  }
  bool changed = false;
  for (int i = 0; i < graph->inputs.count; i++) {
    bool *moving = &state->moving[graph->inputs.items[i]->id];
    changed |= in[i] && !*moving;
    *moving |= in[i];
  }
  if (changed) SWI_TRY(walk(graph, state));
  for (int i = 0; i < graph->outputs.count; i++)
    out[i] |= state->moving[graph->outputs.items[i]->id];
  return SW_OK;
}

static sw_status flow_through_loop(const swi_graph *body, int n_carry, flow *state, bool *in,
                                   bool *out) {
  for (bool grown = true; grown;) {
    SWI_TRY(flow_through_graph(body, state, in, out));
    grown = false;
    for (int i = 0; i < n_carry; i++) {
      grown |= out[i] && !in[i];
      in[i] = out[i] = in[i] || out[i];
    }
  }
  return SW_OK;
}

static sw_status flow_through_control(const swi_stmt *stmt, flow nested[2], bool *in, bool *out) {
  const swi_params *params = stmt->params;
  for (int i = 0; i < stmt->n_out; i++) out[i] = false;
  if (stmt->prim == SWI_WHILE)
    return flow_through_loop(params->loop.body, stmt->n_out, nested, in, out);
  if (stmt->prim == SWI_SCAN)
    return flow_through_loop(params->scan.body, params->scan.n_carry, nested, in, out);
  SWI_TRY(flow_through_graph(params->branch.on_true, &nested[0], in + 1, out));
  return flow_through_graph(params->branch.on_false, &nested[1], in + 1, out);
}

sw_status swi_find_activity(const swi_jvp *d, swi_activity *moving) {
  moving->in = swi_new_flags(d->stmt->n_in);
  moving->out = swi_new_flags(d->stmt->n_out);
  if (!moving->in || !moving->out) return swi_failure();
  for (int i = 0; i < d->stmt->n_in; i++) moving->in[i] = !swi_is_zero(d->d_in[i]);
  flow nested[2] = {{NULL, NULL}, {NULL, NULL}};
  return flow_through_control(d->stmt, nested, moving->in, moving->out);
}
