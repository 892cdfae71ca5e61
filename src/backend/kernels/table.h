/* The table of kernels, which has a file per family, and what every kernel needs. */
#ifndef SWI_KERNELS_TABLE_H
#define SWI_KERNELS_TABLE_H

#include "backend/kernels/kernels.h"
#include "backend/strided.h"
#include "base/error.h"

/* A kernel borrows its inputs and stores a new reference in each of args->out, which start as NULL.
 * If it fails, its caller releases those that it has stored. It may write into an input that is
 * unique, and give that as a result. It is not called if it has results and all of them are empty.
 */
typedef sw_status swi_kernel(const swi_kernel_args *args);

typedef struct {
  swi_kernel *run;
  bool takes_views; /* if not, its inputs are made row-major first */
} swi_kernel_info;

/* NULL `run` for control flow and interim primitives. */
swi_kernel_info swi_kernel_for(swi_prim prim);
/* swi_kernel_run() with a given kernel. */
sw_status swi_kernel_apply(swi_kernel_info kernel, const swi_kernel_args *args);

/* Allocates result `index`, unless generated code has lent a buffer for it. Returns its memory,
 * which is not initialised; NULL on failure. */
static inline void *swi_new_result(const swi_kernel_args *args, int index) {
  if (!args->out[index]) args->out[index] = swi_buffer_new(swi_byte_size(args->out_types[index]));
  return args->out[index] ? args->out[index]->data : NULL;
}

/* Replaces an input that is a view with a row-major copy. */
sw_status swi_make_row_major(const swi_kernel_args *args, int index);
/* Makes result 0 a row-major copy of input 0 that may be written: the input itself if it is unique.
 * Returns its memory; NULL on failure. */
void *swi_reuse_input(const swi_kernel_args *args);
/* Makes result 0 the elements of input 0 at `strides` from the one at `offset`, as a view unless a
 * copy serves better. */
sw_status swi_strided_result(const swi_kernel_args *args, int64_t offset, const int64_t *strides);

/* An array seen as (outer, size, inner), where `size` is that of one axis. */
typedef struct {
  int64_t outer, size, inner;
} swi_extents;

static inline swi_extents swi_extents_around(const swi_type *type, int axis) {
  swi_extents extents = {1, type->shape[axis], 1};
  for (int i = 0; i < axis; i++) extents.outer *= type->shape[i];
  for (int i = axis + 1; i < type->rank; i++) extents.inner *= type->shape[i];
  return extents;
}

/* Runs cumsum or one of its kin along the middle axis of row-major memory. Without `keep_all`, only
 * the last step is stored, so that `out` is (outer, inner). `out` may be `x` if all are kept. */
void swi_accumulate(swi_prim prim, sw_dtype dtype, swi_extents extents, bool keep_all,
                    const void *x, void *out);

swi_kernel swi_kernel_elementwise, swi_kernel_identity;

swi_kernel swi_kernel_fill, swi_kernel_iota;
/* A fill as a view of one element, for a result that only other kernels see. */
swi_kernel swi_kernel_lazy_fill;
swi_kernel swi_kernel_broadcast, swi_kernel_reshape, swi_kernel_transpose, swi_kernel_rev;
swi_kernel swi_kernel_concatenate, swi_kernel_pad, swi_kernel_slice;
swi_kernel swi_kernel_dynamic_slice, swi_kernel_dynamic_update_slice;
swi_kernel swi_kernel_gather, swi_kernel_scatter;

swi_kernel swi_kernel_reduce, swi_kernel_cumulate, swi_kernel_sort;

/* Runs if, while or scan, and takes over the inputs as swi_kernel_run() does. */
sw_status swi_run_control(const swi_kernel_args *args);

swi_kernel swi_kernel_dot_general, swi_kernel_convolution;
swi_kernel swi_kernel_cholesky, swi_kernel_triangular_solve, swi_kernel_lu, swi_kernel_qr;
swi_kernel swi_kernel_svd, swi_kernel_eigh, swi_kernel_sparse;

#endif
