/* The array program for the entries of a Hessian whose pattern is known. */
#ifndef SWI_TRANSFORM_SPARSITY_ENTRIES_H
#define SWI_TRANSFORM_SPARSITY_ENTRIES_H

#include "transform/sparsity/maps.h"

/* A sw_graph from (u, theta) to the entries of `triangle`, whose rows ascend. That is one half of
 * `pattern`, with the diagonal. `f` has no effects. */
sw_value swi_trace_entries(const swi_closed *f, const swi_rows *pattern, const swi_rows *triangle);

#endif
