/* Simplifying a graph without changing what it computes. */
#ifndef SWI_TRANSFORM_SIMPLIFY_H
#define SWI_TRANSFORM_SIMPLIFY_H

#include "runtime/trace.h"

/* Removes dead code and checks that cannot fail, shares common subexpressions, merges transposes,
 * reshapes and broadcasts, and drops what loops and branches carry or give in vain. Statements come
 * out in an order that depends only on the dataflow. The result keeps every input, and the outputs
 * that `wanted` flags, or with NULL all. NULL on failure. */
swi_graph *swi_simplify(const swi_graph *graph, const bool *wanted);

/* Sets one flag per input: whether it feeds an effect or an output that `wanted` flags. */
sw_status swi_needed_inputs(const swi_graph *graph, const bool *wanted, bool *needed);

#endif
