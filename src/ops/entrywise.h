/* Gathers and scatters at indices that are known while tracing, of which all arithmetic on sparse
 * matrices is made. Values are typed, and may have leading axes. As in runtime/bind.h, these ignore
 * the convention, and poison in gives poison out. */
#ifndef SWI_OPS_ENTRYWISE_H
#define SWI_OPS_ENTRYWISE_H

#include <swage/sparse.h>

#include "runtime/bind.h"

/* Scratch memory for so many indices; NULL on failure, or if no pattern can have as many. */
int32_t *swi_new_indices(int64_t count);
/* The slices of `x` at `count` indices along `axis`, which counts from the end. */
sw_value swi_take_at(sw_value x, int axis, int64_t count, const int32_t *indices);
/* Its transpose: `size` slices, where slice p of `x` is added to that at indices[p]. */
sw_value swi_add_at(sw_value x, int axis, int64_t size, const int32_t *indices);

static inline sw_sparse_pattern swi_transposed_pattern(sw_sparse_pattern a) {
  return (sw_sparse_pattern){a.n_columns, a.n_rows, a.count, a.columns, a.rows};
}

/* These take entries in any order, and `values` (..., count). */

/* The matrices (..., n_rows, n_columns). */
sw_value swi_spread_entries(sw_sparse_pattern a, sw_value values);
/* The element of those for each entry. */
sw_value swi_read_entries(sw_sparse_pattern a, sw_value matrices);
/* The product with x (..., n_columns), or with the matrices (..., n_columns, k). */
sw_value swi_multiply_entries(sw_sparse_pattern a, sw_value values, sw_value x);

#endif
