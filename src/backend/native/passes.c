/* The order of the passes, and the printing and verifying between them. */
#include "backend/native/passes.h"

#include <string.h>

#include "backend/native/emit/emit.h"
#include "base/system/environment.h"
#include "ir/format.h"

enum {
  TIERS = SWI_COMPILED_CODE | SWI_BYTECODE,
  C_CODE = SWI_COMPILED_CODE | SWI_STANDALONE_CODE,
  ALL = TIERS | C_CODE,
  LOOPS = SWI_KIND(LOOP),
  NESTS = SWI_KIND(NEST),
  BODIES = LOOPS | NESTS | SWI_KIND(IF) | SWI_KIND(KERNEL) | SWI_KIND(SORT)
};

const swi_pass swi_passes[] = {
    {"prune", swi_prune, ALL, 0},
    {"hoist", swi_hoist, ALL, LOOPS},
    {"coalesce", swi_coalesce, ALL, BODIES},
    {"donate", swi_share_donated, TIERS, 0},
    {"prune", swi_prune, ALL, BODIES},
    {"count", swi_count_steps, TIERS, LOOPS},
    {"induction", swi_find_induction, ALL, LOOPS},
    {"repack", swi_repack_factors, TIERS, LOOPS},
    {"layout", swi_choose_layouts, ALL, NESTS},
    {"unroll", swi_unroll_short_axes, ALL, NESTS},
    {"fuse", swi_fuse_nests, ALL, NESTS},
    {"prune", swi_prune, ALL, LOOPS | NESTS},
    {"fission", swi_fission, TIERS, LOOPS},
    {"spread", swi_spread_loops, TIERS, LOOPS},
    {"tile", swi_tile, ALL, NESTS},
    {"columns", swi_copy_columns, ALL, NESTS},
    {"axes", swi_order_axes, ALL, NESTS},
    /* The two tiers part here, so no pass that only one has may change a bit of a result. */
    {"widen", swi_widen_searches, C_CODE, NESTS},
    {"unroll", swi_unroll_small_nests, C_CODE, NESTS},
    {"fuse", swi_fuse_small_nests, C_CODE, NESTS},
    {"prune", swi_prune, C_CODE, NESTS},
    {"columns", swi_copy_columns, C_CODE, NESTS},
    {"settle", swi_settle, ALL, BODIES},
    {"maps", swi_extract_maps, SWI_COMPILED_CODE, NESTS},
    {"strips", swi_fission_for_strips, SWI_BYTECODE, LOOPS},
    {"prune", swi_prune, ALL, LOOPS | NESTS},
    {"bundle", swi_bundle_scalars, SWI_COMPILED_CODE, 0},
    {"outline", swi_outline, C_CODE, 0},
    {"outline", swi_outline, SWI_BYTECODE, LOOPS},
    {"memory", swi_plan_memory, ALL, 0},
    {NULL, NULL, 0, 0},
};

bool swi_pass_applies(const swi_pass *pass, const swi_unit *unit) {
  unsigned use = unit->standalone    ? SWI_STANDALONE_CODE
                 : unit->interpreted ? SWI_BYTECODE
                                     : SWI_COMPILED_CODE;
  return pass->uses & use && (!pass->kinds || swi_has_kind(unit, pass->kinds));
}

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
    if (!swi_pass_applies(pass, unit)) continue;
    pass->run(unit);
    inspect(unit, pass->name);
  }
}
