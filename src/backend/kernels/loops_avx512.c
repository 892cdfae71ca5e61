/* The elementwise loops for processors with AVX-512. Each takes time to compile, so those of short
 * integers, which are rare, and those with no vectors are left to AVX2. */
#include "backend/kernels/loops.h"

#if SWI_HAS_AVX
#define ROWS swi_avx512_loops
#define VECTOR_BYTES 64
#define MASKS 1
#define IS_SHORT(dtype)                                                                            \
  ((dtype) == SW_I8 || (dtype) == SW_I16 || (dtype) == SW_U8 || (dtype) == SW_U16)
#define WANTED(prim, dtype, result)                                                                \
  (!IS_SHORT(dtype) && !IS_SHORT(result) && SWI_HAS_VECTORS(prim, dtype))
#define SWI_FAST_FMA 1

SWI_BEGIN_TARGET(SWI_AVX512_FEATURES)
#include "backend/kernels/loops.inc"
SWI_END_TARGET
#endif
