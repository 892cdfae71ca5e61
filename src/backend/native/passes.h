/* From a graph to the loop form, and the passes over it, in the order in which they run. Each
 * leaves a program that computes the same. See docs/native.md. */
#ifndef SWI_NATIVE_PASSES_H
#define SWI_NATIVE_PASSES_H

#include "backend/native/form.h"

/* Fills an empty unit; see lower/graph.c. */
void swi_lower_to_loops(swi_unit *unit, const swi_graph *graph);

/* Each is explained at the top of its file in passes/. */
void swi_prune(swi_unit *unit);
void swi_hoist(swi_unit *unit);
void swi_coalesce(swi_unit *unit);
/* Lets each input that has an output in unit->aliases share its slab with it, where that is safe,
 * and sets the other entries to -1. The output must then start as that input. */
void swi_share_donated(swi_unit *unit);
void swi_count_steps(swi_unit *unit);
void swi_find_induction(swi_unit *unit);
void swi_repack_factors(swi_unit *unit);
void swi_choose_layouts(swi_unit *unit);
void swi_unroll_short_axes(swi_unit *unit);
void swi_fuse_nests(swi_unit *unit);
void swi_fission(swi_unit *unit);
/* The same for all scalar work, which the interpreter does many times faster in a nest. */
void swi_fission_for_strips(swi_unit *unit);
void swi_spread_loops(swi_unit *unit);
void swi_tile(swi_unit *unit);
void swi_copy_columns(swi_unit *unit);
void swi_order_axes(swi_unit *unit);
/* Its collapsing of axes alone, for a nest that is about to be appended to unit->here. */
void swi_merge_nest_axes(swi_unit *unit, swi_instr *nest);
void swi_widen_searches(swi_unit *unit);
/* Unrolling and fusion again, for the nests of a few points that only C gains by. */
void swi_unroll_small_nests(swi_unit *unit);
void swi_fuse_small_nests(swi_unit *unit);
void swi_extract_maps(swi_unit *unit);
void swi_bundle_scalars(swi_unit *unit);
void swi_settle(swi_unit *unit);
void swi_outline(swi_unit *unit);
void swi_plan_memory(swi_unit *unit);

enum { SWI_COMPILED_CODE = 1, SWI_BYTECODE = 2, SWI_STANDALONE_CODE = 4 };

typedef struct {
  const char *name;
  void (*run)(swi_unit *);
  unsigned uses;  /* which of those three it is for */
  unsigned kinds; /* it has nothing to do in a unit with none of these; 0 if it always may */
} swi_pass;

bool swi_pass_applies(const swi_pass *pass, const swi_unit *unit);

/* The passes in their order, ended by one without a name. */
extern const swi_pass swi_passes[];

/* Lowers a graph, and runs all the passes. Prints the form to stderr after each pass whose name is
 * in SWAGE_PRINT_LOOPS, which may also be "lower" or "all". */
void swi_compile_to_loops(swi_unit *unit, const swi_graph *graph);

/* Abandons the unit if it breaks a rule of form.h. The error names the pass `after`. */
void swi_verify_unit(swi_unit *unit, const char *after);

#endif
