/* From a graph to the loop form, and the passes over it, in the order in which they run. Each
 * leaves a program that computes the same. See docs/native.md. */
#ifndef SWI_NATIVE_PASSES_H
#define SWI_NATIVE_PASSES_H

#include "backend/native/form.h"

/* Fills an empty unit. Fuses producers into consumers, and makes scalars of small arrays. */
void swi_lower_to_loops(swi_unit *unit, const swi_graph *graph);

/* Removes what nothing reads, and stores that change nothing. */
void swi_prune(swi_unit *unit);
/* Moves out of loops what is the same at every step. */
void swi_hoist(swi_unit *unit);
/* Merges the two slabs of a copy where one can serve for both, so that updates are in place. */
void swi_coalesce(swi_unit *unit);
/* Lets each input that has an output in unit->aliases share its slab with it, where that is safe,
 * and sets the other entries to -1. The output must then start as that input. */
void swi_share_donated(swi_unit *unit);
/* Gives a `while` its number of steps, where its test hangs on a counter alone. */
void swi_count_steps(swi_unit *unit);
/* Computes integers that advance by a fixed stride from the step's number. */
void swi_find_induction(swi_unit *unit);
/* Stores arrays with short rows column by column. */
void swi_choose_layouts(swi_unit *unit);
/* Writes out the short axes of nests that have a long one too. */
void swi_unroll_short_axes(swi_unit *unit);
/* Fuses neighbouring nests over the same points. */
void swi_fuse_nests(swi_unit *unit);
/* Runs the costly work that is not part of a loop's recurrence on many steps at a time. */
void swi_split_loops(swi_unit *unit);
/* Spreads over threads the loops whose steps, or whose rows, are independent. */
void swi_spread_loops(swi_unit *unit);
/* Runs neighbouring nests tile by tile in one loop, on threads if they are large. */
void swi_tile(swi_unit *unit);
/* Orders the axes of each nest for the memory that it touches, and merges those that it can. */
void swi_order_axes(swi_unit *unit);
/* The merging alone, for a nest that is about to be appended to unit->here. */
void swi_merge_nest_axes(swi_unit *unit, swi_instr *nest);
/* Takes costly primitives out of nests into maps, which run the kernels' vectorised loops. */
void swi_extract_maps(swi_unit *unit);
/* Gathers scalar uses of one costly primitive into a map. */
void swi_bundle_scalars(swi_unit *unit);
/* Cuts long blocks into functions, and passes values between functions in cells. */
void swi_outline(swi_unit *unit);
/* Gives each slab a home, reusing memory between those that are not alive together. */
void swi_plan_memory(swi_unit *unit);

typedef struct {
  const char *name;
  void (*run)(swi_unit *);
  bool needs_host;
} swi_pass;

/* The passes in their order, ended by one without a name. */
extern const swi_pass swi_passes[];

/* Lowers a graph, and runs all the passes. */
void swi_compile_to_loops(swi_unit *unit, const swi_graph *graph);

#endif
