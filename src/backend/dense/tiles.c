/* Instantiates the inner loops of products, and picks those that the processor can run. */
#include "backend/dense/tiles.h"

#include "backend/kernels/isa.h"

#define UNROLLED _Pragma("GCC unroll 8")
#define UNFUSED(a, b, c) ((a) * (b) + (c))

/* The portable loops. Signed integers wrap as unsigned ones do, and share theirs. */
#define TARGET
#define VECTOR_BYTES 16

#define T float
#define NAME(x) x##_f32
#define MULADD UNFUSED
#define VECTOR_MULADD UNFUSED
#include "backend/dense/tiles_template.h"

#define T double
#define NAME(x) x##_f64
#define MULADD UNFUSED
#define VECTOR_MULADD UNFUSED
#include "backend/dense/tiles_template.h"

#define T uint32_t
#define NAME(x) x##_u32
#define MULADD UNFUSED
#define VECTOR_MULADD UNFUSED
#include "backend/dense/tiles_template.h"

#define T uint64_t
#define NAME(x) x##_u64
#define MULADD UNFUSED
#define VECTOR_MULADD UNFUSED
#include "backend/dense/tiles_template.h"

#undef TARGET
#undef VECTOR_BYTES

#if SWI_HAS_AVX
#include <immintrin.h>

#define TARGET __attribute__((target(SWI_AVX2_FEATURES)))
#define VECTOR_BYTES 32

#define T float
#define NAME(x) x##_f32_wide
#define MULADD __builtin_fmaf
#define VECTOR_MULADD _mm256_fmadd_ps
#include "backend/dense/tiles_template.h"

#define T double
#define NAME(x) x##_f64_wide
#define MULADD __builtin_fma
#define VECTOR_MULADD _mm256_fmadd_pd
#include "backend/dense/tiles_template.h"

#define T uint32_t
#define NAME(x) x##_u32_wide
#define MULADD UNFUSED
#define VECTOR_MULADD UNFUSED
#include "backend/dense/tiles_template.h"

#define T uint64_t
#define NAME(x) x##_u64_wide
#define MULADD UNFUSED
#define VECTOR_MULADD UNFUSED
#include "backend/dense/tiles_template.h"

#define BEST(tiles) (swi_best_isa() >= SWI_AVX2 ? &tiles##_wide : &(tiles))
#else
#define BEST(tiles) (&(tiles))
#endif

const swi_tiles *swi_tiles_for(sw_dtype dtype) {
  switch (dtype) {
  case SW_F32: return BEST(tiles_f32);
  case SW_F64: return BEST(tiles_f64);
  case SW_I32:
  case SW_U32: return BEST(tiles_u32);
  default: return BEST(tiles_u64);
  }
}
