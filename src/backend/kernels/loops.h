/* Loops that apply an elementwise primitive to consecutive elements. */
#ifndef SWI_KERNELS_LOOPS_H
#define SWI_KERNELS_LOOPS_H

#include "backend/kernels/isa.h"
#include "ir/prim.h"

/* `out` may be one of the operands, but overlaps none otherwise. Unused operands are not read.
 *
 * An element's result has the same bits at any position and count, under AVX2 and AVX-512, and in
 * generated C. Only which NaN it is, where it is one, may differ. */
typedef void swi_loop(int64_t count, void *out, const void *a, const void *b, const void *c);

/* There is no loop for a bitcast. */
typedef struct {
  swi_loop *of[SWI_PRIM_COUNT][SWI_DTYPE_END];     /* by the dtype of the last operand */
  swi_loop *convert[SWI_DTYPE_END][SWI_DTYPE_END]; /* from, to */
} swi_loop_table;

/* Those of an instruction set up to swi_best_isa(), and those of that one. */
const swi_loop_table *swi_loops_of(swi_isa isa);
static inline const swi_loop_table *swi_loops(void) { return swi_loops_of(swi_best_isa()); }

/* The loop of an elementwise primitive, from the dtypes of its last operand and of its result. */
static inline swi_loop *swi_loop_for(swi_prim prim, sw_dtype dtype, sw_dtype result) {
  return prim == SWI_CONVERT ? swi_loops()->convert[dtype][result] : swi_loops()->of[prim][dtype];
}

/* Whether that loop works on vectors. The others call libm, or divide or raise integers. */
#define SWI_HAS_VECTORS(prim, dtype)                                                               \
  ((prim) != SWI_REMAINDER && (prim) != SWI_CBRT && (prim) != SWI_PSIGAMMA &&                      \
   ((dtype) == SW_F32 || (dtype) == SW_F64 || ((prim) != SWI_DIV && (prim) != SWI_POW)))

/* Up to this many elements, a loop is not worth sharing among threads. */
enum { SWI_LOOP_SERIAL = 8192 };

/* What the tables are filled from. A set's rows end in SWI_PRIM_COUNT, and each that has a loop
 * replaces the one before it, or that of the set before. */
typedef struct {
  swi_prim prim;
  sw_dtype dtype, result; /* the latter matters only to a conversion */
  swi_loop *loop;
} swi_loop_row;
extern const swi_loop_row swi_baseline_loops[], swi_avx2_loops[], swi_avx512_loops[];

#endif
