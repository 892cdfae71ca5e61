/* Liveness, as a backward dataflow from outputs and effects. */
#include "transform/simplify/liveness.h"

#include "ir/nesting.h"

swi_flow *swi_find_live(const swi_graph *graph, const bool *wanted) {
  static const swi_analysis liveness = {.backward = true, .control = true, .of_effects = true};
  swi_flow *flow = swi_flow_new(&liveness, graph);
  for (int i = 0; flow && i < graph->outputs.count; i++)
    swi_flow_add(flow, graph->outputs.items[i], !wanted || wanted[i]);
  return flow;
}

bool swi_stmt_is_live(const swi_flow *liveness, const swi_stmt *stmt) {
  bool live = stmt->effects;
  for (int i = 0; i < stmt->n_out; i++) live |= swi_flow_at(liveness, &stmt->out[i]);
  return live;
}

bool swi_operand_is_live(const swi_flow *liveness, const swi_stmt *stmt, int position) {
  if (stmt->prim == SWI_SORT) return position == 0 || swi_flow_at(liveness, &stmt->out[position]);
  swi_nesting nesting = swi_nesting_of(stmt);
  int input = position - nesting.n_selectors;
  if (input < 0) return true;
  if (input < nesting.n_carry) return swi_flow_at(liveness, &stmt->out[input]);
  const swi_flow *inner = swi_flow_inside(liveness, stmt);
  bool live = false;
  for (int g = 0; g < nesting.count; g++)
    live |= swi_flow_at(&inner[g], nesting.graphs[g]->inputs.items[input]);
  return live;
}
