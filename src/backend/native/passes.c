/* The order of the passes. */
#include "backend/native/passes.h"

void swi_compile_to_loops(swi_unit *unit, const swi_graph *graph, int *aliases) {
  swi_lower_to_loops(unit, graph);
  swi_prune(unit);
  swi_hoist(unit); /* first, so that a stride computed in the loop is seen to be fixed */
  swi_find_induction(unit);
  swi_coalesce(unit);
  if (aliases) swi_share_donated(unit, aliases);
  swi_prune(unit);
  if (!unit->standalone) swi_split_loops(unit);
  swi_tile(unit);
  swi_order_axes(unit);
  if (!unit->standalone) swi_extract_maps(unit);
  swi_prune(unit);
  swi_outline(unit);
  swi_plan_memory(unit);
}
