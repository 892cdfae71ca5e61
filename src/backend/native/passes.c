/* The order of the passes, and the printing and verifying between them. */
#include "backend/native/passes.h"

#include <string.h>

#include "backend/native/emit/emit.h"
#include "base/paths.h"
#include "ir/format.h"

const swi_pass swi_passes[] = {
    {"prune", swi_prune, false},
    {"hoist", swi_hoist, false},
    {"coalesce", swi_coalesce, false},
    {"donate", swi_share_donated, true},
    {"prune", swi_prune, false},
    {"count", swi_count_steps, true},
    {"induction", swi_find_induction, false},
    {"repack", swi_repack_factors, true},
    {"layout", swi_choose_layouts, false},
    {"unroll", swi_unroll_short_axes, false},
    {"fuse", swi_fuse_nests, false},
    {"prune", swi_prune, false},
    {"fission", swi_fission, true},
    {"spread", swi_spread_loops, true},
    {"tile", swi_tile, false},
    {"axes", swi_order_axes, false},
    {"maps", swi_extract_maps, true},
    {"prune", swi_prune, false},
    {"bundle", swi_bundle_scalars, true},
    {"settle", swi_settle, false},
    {"outline", swi_outline, false},
    {"memory", swi_plan_memory, false},
    {NULL, NULL, false},
};

static void print_after(swi_unit *unit, const char *name) {
  swi_text text = {0};
  swi_printf(&text, "# after %s\n", name);
  swi_print_unit(unit, &text);
  swi_puts(&text, "\n");
  if (swi_print_text(&text) != SW_OK) swi_unit_abandon(unit);
}

/* Prints first, so that a form which fails can be seen. */
static void inspect(swi_unit *unit, const char *name) {
  const char *wanted = swi_getenv("SWAGE_PRINT_LOOPS");
  if (wanted && (strstr(wanted, name) || strcmp(wanted, "all") == 0)) print_after(unit, name);
#ifdef SWI_VERIFY_GRAPHS
  swi_verify_unit(unit, name);
#endif
}

void swi_compile_to_loops(swi_unit *unit, const swi_graph *graph) {
  swi_lower_to_loops(unit, graph);
  inspect(unit, "lower");
  for (const swi_pass *pass = swi_passes; pass->name; pass++) {
    if (pass->needs_services && unit->standalone) continue;
    pass->run(unit);
    inspect(unit, pass->name);
  }
}
