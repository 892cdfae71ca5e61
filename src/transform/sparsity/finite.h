/* Dropping the guards that only ever make a function infinite or NaN. */
#ifndef SWI_TRANSFORM_SPARSITY_FINITE_H
#define SWI_TRANSFORM_SPARSITY_FINITE_H

#include "runtime/trace.h"

/* A simplified sw_graph with the value and the derivatives of f(u, theta) wherever that is finite.
 * `f` has no effects. */
sw_value swi_assume_finite(const swi_closed *f);

#endif
