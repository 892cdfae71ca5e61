/* Value range analysis: bounds on the integers of a graph, from which comparisons are decided.
 *
 * In `for t in 1..n: y[t] = ...` the counter lies in [1, n]. So the test that the index is in range
 * is always true, and the simplifier drops it with the check that it feeds. */
#ifndef SWI_SIMPLIFY_RANGES_H
#define SWI_SIMPLIFY_RANGES_H

#include "backend/buffer.h"
#include "transform/simplify/liveness.h"

/* Holds every element of an array; false is 0 and true is 1. Finite bounds are exact. A float with
 * an infinite bound may also be NaN. */
typedef struct swi_range {
  double low, high;
} swi_range;

/* All that `dtype` can hold. */
swi_range swi_full_range(sw_dtype dtype);
/* The extremes of an array of integers on the host. For any other, the full range. */
sw_status swi_measure_range(swi_buffer *elements, const swi_type *type, swi_range *range);

/* Fills in the `ranges` of `top` and of all graphs inside it. `inputs` has a range per input, or is
 * NULL if nothing is known of them. False on failure. */
bool swi_find_ranges(swi_flow *top, const swi_range *inputs, swi_arena *arena);
/* The range of a live node of that graph. */
swi_range swi_range_of(const swi_flow *where, const swi_node *node);

#endif
