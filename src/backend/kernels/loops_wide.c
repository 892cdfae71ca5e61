/* The elementwise loops for processors with AVX2 and FMA. */
#include "backend/kernels/loops.h"

#include "backend/kernels/isa.h"

#if SWI_HAS_WIDE
#define TABLE swi_wide_loops
#define VECTOR_BYTES 32
#define SWI_FAST_FMA 1

#if defined(__clang__)
#pragma clang attribute push(SWI_WIDE, apply_to = function)
#else
#pragma GCC target("avx2,fma,bmi,bmi2,popcnt")
#endif

#include "backend/kernels/loops.inc"

#if defined(__clang__)
#pragma clang attribute pop
#endif
#endif
