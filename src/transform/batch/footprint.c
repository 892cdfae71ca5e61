/* Estimating the memory that each slice takes when a graph is batched: the peak, over its
 * statements, of the mapped arrays that are live. It counts as if nothing were fused, since the
 * back end is not known yet, and must not change the result. */
#include <math.h>

#include "ir/nesting.h"
#include "transform/batch/rules.h"

/* Without a flow, all is taken to be mapped. Inputs belong to the caller, and a broadcast is a
 * view.
 */
static double bytes_of(const swi_flow *mapped, const swi_node *node) {
  bool stored = node->kind == SWI_NODE_RESULT && node->stmt->prim != SWI_BROADCAST;
  return stored && (!mapped || swi_flow_at(mapped, node)) ? (double)swi_byte_size(node->type) : 0;
}

/* Goes backwards, so an array comes to life at its last use. NaN on failure. */
static double peak_of(const swi_graph *graph, const swi_flow *mapped) {
  bool *is_live = swi_scratch((size_t)graph->n_nodes, sizeof *is_live);
  if (!is_live) return NAN;
  double live = 0, peak = 0;
  for (int i = 0; i < graph->outputs.count; i++) {
    const swi_node *output = graph->outputs.items[i];
    if (!is_live[output->id]) live += bytes_of(mapped, output);
    is_live[output->id] = true;
  }
  for (int s = graph->stmts.count - 1; s >= 0; s--) {
    const swi_stmt *stmt = graph->stmts.items[s];
    for (int i = 0; i < stmt->n_in + stmt->n_out; i++) {
      const swi_node *node = i < stmt->n_in ? stmt->in[i] : &stmt->out[i - stmt->n_in];
      if (!is_live[node->id]) live += bytes_of(mapped, node);
      is_live[node->id] = true;
    }
    peak = fmax(peak, live);
    swi_nesting nesting = swi_nesting_of(stmt);
    const swi_flow *inside = mapped ? swi_flow_inside(mapped, stmt) : NULL;
    bool all_mapped = !mapped || (stmt->n_out > 0 && swi_flow_at(mapped, stmt->out));
    for (int g = 0; (inside || all_mapped) && g < nesting.count; g++) {
      double inner = peak_of(nesting.graphs[g], inside ? &inside[g] : NULL);
      if (isnan(inner)) return NAN;
      peak = fmax(peak, live + inner);
    }
    for (int i = 0; i < stmt->n_out; i++) live -= bytes_of(mapped, &stmt->out[i]);
  }
  return peak;
}

sw_status swi_slice_footprint(const swi_graph *graph, const bool *mapped, double *bytes) {
  swi_flow *flow = swi_flow_new(&swi_mapped_reach, graph);
  if (!flow) return swi_failure();
  for (int i = 0; i < graph->inputs.count; i++)
    swi_flow_add(flow, graph->inputs.items[i], mapped[i]);
  *bytes = peak_of(graph, flow);
  swi_flow_free(flow);
  return isnan(*bytes) ? swi_failure() : SW_OK;
}
