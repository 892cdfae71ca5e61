/* The elementwise loops for processors with AVX2 and FMA. */
#include "backend/kernels/loops.h"

#include "backend/kernels/isa.h"

#if SWI_HAS_AVX
#define TABLE swi_wide_loops
#define VECTOR_BYTES 32
#define SWI_FAST_FMA 1

SWI_BEGIN_TARGET(SWI_AVX2_FEATURES)
#include "backend/kernels/loops.inc"
SWI_END_TARGET
#endif
