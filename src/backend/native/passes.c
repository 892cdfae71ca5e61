/* The order of the passes. */
#include "backend/native/passes.h"

const swi_pass swi_passes[] = {
    {"prune", swi_prune, false},
    {"hoist", swi_hoist, false},
    {"coalesce", swi_coalesce, false},
    {"donate", swi_share_donated, true},
    {"prune", swi_prune, false},
    {"count", swi_count_steps, true},
    {"induction", swi_find_induction, false},
    {"layout", swi_choose_layouts, false},
    {"unroll", swi_unroll_short_axes, false},
    {"fuse", swi_fuse_nests, false},
    {"prune", swi_prune, false},
    {"split", swi_split_loops, true},
    {"spread", swi_spread_loops, true},
    {"tile", swi_tile, false},
    {"axes", swi_order_axes, false},
    {"maps", swi_extract_maps, true},
    {"prune", swi_prune, false},
    {"bundle", swi_bundle_scalars, true},
    {"outline", swi_outline, false},
    {"memory", swi_plan_memory, false},
    {NULL, NULL, false},
};

void swi_compile_to_loops(swi_unit *unit, const swi_graph *graph) {
  swi_lower_to_loops(unit, graph);
  for (const swi_pass *pass = swi_passes; pass->name; pass++)
    if (!pass->needs_host || !unit->standalone) pass->run(unit);
}
