/* The table of kernels, which has a file per family, and what every kernel needs. */
#ifndef SWI_KERNELS_TABLE_H
#define SWI_KERNELS_TABLE_H

#include "backend/kernels/kernels.h"
#include "backend/strided.h"
#include "base/error.h"

/* A kernel borrows its inputs and stores a new reference in each of call->out, which start as NULL.
 * If it fails, its caller releases those that it has stored. It may write into an input that is
 * unique, and give that as a result. It is not called if it has results and all of them are empty.
 */
typedef sw_status swi_kernel(const swi_call *call);

typedef struct {
  swi_kernel *run;
  bool takes_views; /* if not, its inputs are made row-major first */
} swi_kernel_info;

extern const swi_kernel_info swi_kernels[SWI_PRIM_COUNT];

/* Allocates result `index`, and returns its memory, which is not initialised; NULL on failure. */
static inline void *swi_new_result(const swi_call *call, int index) {
  call->out[index] = swi_buffer_new(swi_byte_size(call->out_types[index]));
  return call->out[index] ? call->out[index]->data : NULL;
}

swi_kernel swi_kernel_elementwise;

swi_kernel swi_kernel_fill, swi_kernel_iota;
swi_kernel swi_kernel_broadcast, swi_kernel_reshape, swi_kernel_transpose, swi_kernel_rev;
swi_kernel swi_kernel_concatenate, swi_kernel_pad, swi_kernel_slice;
swi_kernel swi_kernel_dynamic_slice, swi_kernel_dynamic_update_slice;
swi_kernel swi_kernel_gather, swi_kernel_scatter;

swi_kernel swi_kernel_reduce, swi_kernel_cumulate, swi_kernel_sort;

/* Of these, only dot_general takes views. */
swi_kernel swi_kernel_dot_general, swi_kernel_convolution;
swi_kernel swi_kernel_cholesky, swi_kernel_triangular_solve, swi_kernel_lu, swi_kernel_qr;
swi_kernel swi_kernel_svd, swi_kernel_eigh;

#endif
