/* Simplifying a graph without changing what it computes. */
#ifndef SWI_TRANSFORM_SIMPLIFY_H
#define SWI_TRANSFORM_SIMPLIFY_H

#include "transform/simplify/ranges.h"

/* Removes dead code and checks that cannot fail, shares common subexpressions, merges transposes,
 * reshapes and broadcasts, and drops what loops and branches carry or give in vain. Statements come
 * out in an order that depends only on the dataflow. The result keeps every input, and the outputs
 * that `wanted` flags, or with NULL all. NULL on failure. */
swi_graph *swi_simplify(const swi_graph *graph, const bool *wanted);
/* The same with all outputs, where each input is known to lie in its range. */
swi_graph *swi_simplify_within(const swi_graph *graph, const swi_range *inputs);

/* A new reference to the graph without its prints and checks, for a second run on the same values,
 * as when reverse mode computes a loop's states again. NULL on failure. */
swi_graph *swi_drop_effects(const swi_graph *graph);

#endif
