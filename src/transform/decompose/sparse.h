/* The sparse primitives, for back ends that cannot call their kernel. */
#ifndef SWI_TRANSFORM_DECOMPOSE_SPARSE_H
#define SWI_TRANSFORM_DECOMPOSE_SPARSE_H

#include "runtime/bind.h"

/* Binds the same work on a dense matrix, and sets the primitive's results. */
sw_status swi_decompose_sparse(const swi_stmt *stmt, const sw_value *in, sw_value *out);

#endif
