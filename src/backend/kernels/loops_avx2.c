/* The elementwise loops for processors with AVX2 and FMA. */
#include "backend/kernels/loops.h"

#if SWI_HAS_AVX
#define ROWS swi_avx2_loops
#define VECTOR_BYTES 32
#define MASKS 0
#define WANTED(prim, dtype, result) 1
#define SWI_FAST_FMA 1

SWI_BEGIN_TARGET(SWI_AVX2_FEATURES)
#include "backend/kernels/loops.inc"
SWI_END_TARGET
#endif
