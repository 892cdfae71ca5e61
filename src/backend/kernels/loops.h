/* Loops that apply an elementwise primitive to consecutive elements. */
#ifndef SWI_KERNELS_LOOPS_H
#define SWI_KERNELS_LOOPS_H

#include "ir/prim.h"

/* `out` may be one of the operands, but overlaps none otherwise. Unused operands are not read. */
typedef void swi_loop(int64_t count, void *out, const void *a, const void *b, const void *c);

typedef struct {
  swi_loop *of[SWI_PRIM_COUNT][SWI_DTYPE_END];     /* by the dtype of the last operand */
  swi_loop *convert[SWI_DTYPE_END][SWI_DTYPE_END]; /* from, to */
} swi_loop_table;

/* Those for any processor, and those for AVX2. Neither has one for a bitcast. */
extern const swi_loop_table swi_portable_loops, swi_wide_loops;

/* The best that this processor can run. */
const swi_loop_table *swi_loops(void);

/* The loop of an elementwise primitive, from the dtypes of its last operand and of its result. */
static inline swi_loop *swi_loop_for(swi_prim prim, sw_dtype dtype, sw_dtype result) {
  return prim == SWI_CONVERT ? swi_loops()->convert[dtype][result] : swi_loops()->of[prim][dtype];
}

/* Up to this many elements, a loop is not worth sharing among threads. */
enum { SWI_LOOP_SERIAL = 8192 };

#endif
