/* Instantiates the loops of leaves.h, and picks those that the processor can run. */
#include "backend/dense/leaves.h"

#include <tgmath.h>

#include "backend/kernels/isa.h"

#define VECTOR_BYTES 16
#define T float
#define INTEGER int32_t
#define NAME(x) x##_f32
#include "backend/dense/leaves_template.h"
#define T double
#define INTEGER int64_t
#define NAME(x) x##_f64
#include "backend/dense/leaves_template.h"
#undef VECTOR_BYTES

#if SWI_HAS_AVX
SWI_BEGIN_TARGET(SWI_AVX2_FEATURES)
#define VECTOR_BYTES 32
#define T float
#define INTEGER int32_t
#define NAME(x) x##_f32_avx2
#include "backend/dense/leaves_template.h"
#define T double
#define INTEGER int64_t
#define NAME(x) x##_f64_avx2
#include "backend/dense/leaves_template.h"
#undef VECTOR_BYTES
SWI_END_TARGET

SWI_BEGIN_TARGET(SWI_AVX512_FEATURES)
#define VECTOR_BYTES 64
#define T float
#define INTEGER int32_t
#define NAME(x) x##_f32_avx512
#include "backend/dense/leaves_template.h"
#define T double
#define INTEGER int64_t
#define NAME(x) x##_f64_avx512
#include "backend/dense/leaves_template.h"
#undef VECTOR_BYTES
SWI_END_TARGET
#endif

const swi_leaves *swi_leaves_for(sw_dtype dtype) {
  static const swi_leaves *const all[][2] = {
    [SWI_BASELINE] = {&leaves_f32, &leaves_f64},
#if SWI_HAS_AVX
    [SWI_AVX2] = {&leaves_f32_avx2, &leaves_f64_avx2},
    [SWI_AVX512] = {&leaves_f32_avx512, &leaves_f64_avx512},
#endif
  };
  return all[swi_best_isa()][dtype == SW_F64];
}
