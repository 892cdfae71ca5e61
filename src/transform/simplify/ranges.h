/* Value range analysis: bounds on the numbers of a graph, from which comparisons are decided.
 *
 * In `for t in 1..n: y[t] = ...` the counter lies in [1, n]. So the test that the index is in range
 * is always true, and the simplifier drops it with the check that it feeds. */
#ifndef SWI_SIMPLIFY_RANGES_H
#define SWI_SIMPLIFY_RANGES_H

#include "runtime/trace.h"
#include "transform/simplify/liveness.h"

/* Holds every element of an array; false is 0 and true is 1. Finite bounds are exact. A float with
 * an infinite bound may also be NaN. */
typedef struct swi_range {
  double low, high;
  bool whole; /* no element is a fraction, infinite or NaN */
} swi_range;

/* All that `dtype` can hold. */
swi_range swi_full_range(sw_dtype dtype);
/* Per input of a graph, its range, in scratch memory. A constant on the host whose dtype is in the
 * set `measured` has that of its elements, and any other the full range. NULL on failure. */
swi_range *swi_input_ranges(const swi_closed *closed, unsigned measured);

/* Fills in the `ranges` of `top` and of all graphs inside it. `inputs` has a range per input, or is
 * NULL if nothing is known of them. False on failure. */
bool swi_find_ranges(swi_flow *top, const swi_range *inputs, swi_arena *arena);
/* The range of a live node of that graph. */
swi_range swi_range_of(const swi_flow *where, const swi_node *node);

#endif
