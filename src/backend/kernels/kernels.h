/* Precompiled kernels: running one primitive on the host. */
#ifndef SWI_KERNELS_KERNELS_H
#define SWI_KERNELS_KERNELS_H

#include "backend/buffer.h"
#include "ir/prim.h"

/* What a kernel is given: a primitive, and buffers whose types inference has checked. */
typedef struct {
  swi_prim prim;
  const swi_params *params;
  int n_in, n_out;
  const swi_type *const *in_types;
  const swi_type *const *out_types;
  swi_buffer **in;
  swi_buffer **out;
} swi_kernel_args;

/* Takes over one reference to each input, also on failure, and may write into a unique one. On
 * success each output is a new reference. Inputs and outputs may be views. */
sw_status swi_kernel_run(const swi_kernel_args *args);

/* Whether the host has a kernel for this factorisation at `dtype`; if not, it is decomposed. */
bool swi_kernel_factorises(swi_prim prim, sw_dtype dtype);

#endif
