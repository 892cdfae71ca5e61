/* Instantiates the inner loops of products, and picks those that the processor can run.
 *
 * Integers, and floats on an x86-64 without AVX2, are rare. They get few shapes of tile, to spare
 * the compiler. Signed integers wrap as unsigned ones do, and share their loops. */
#include "backend/dense/tiles.h"

#include "backend/kernels/isa.h"

#if SWI_HAS_AVX
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

enum {
  LINE_BYTES = 64,        /* of the cache */
  SHORT_ROW_BYTES = 1024, /* rows that are no further apart are prefetched, ... */
  AHEAD_BYTES = 8192      /* ... this far ahead */
};

/* A SHAPED function is compiled again for each shape of tile, with its loops UNROLLED so that its
 * arrays become registers. With a sanitizer's checks on every copy that would take minutes, so
 * there one copy serves. */
#if defined(__SANITIZE_ADDRESS__) || !defined(__OPTIMIZE__)
#define SHAPED static __attribute__((noinline))
#define UNROLLED
#elif defined(__clang__)
#define SHAPED SWI_ALWAYS_INLINE
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define SHAPED SWI_ALWAYS_INLINE
#define UNROLLED _Pragma("GCC unroll 8")
#endif

/* Picks four of the eight lanes of two vectors. gcc wants the indices as a vector of what comparing
 * those gives. */
#ifdef __clang__
#define SHUFFLE __builtin_shufflevector
#else
#define INDICES(a, b) __typeof__((a < b)[0]) __attribute__((vector_size(sizeof(a))))
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (INDICES(a, b)){__VA_ARGS__})
#endif

/* X(vectors, rows), for each number of rows up to some. */
#define UP_TO_1(X, vectors) X(vectors, 1)
#define UP_TO_2(X, vectors) UP_TO_1(X, vectors) X(vectors, 2)
#define UP_TO_4(X, vectors) UP_TO_2(X, vectors) X(vectors, 3) X(vectors, 4)
#define UP_TO_6(X, vectors) UP_TO_4(X, vectors) X(vectors, 5) X(vectors, 6)
#define UP_TO_8(X, vectors) UP_TO_6(X, vectors) X(vectors, 7) X(vectors, 8)

#define VECTOR_BYTES 16

#define T uint32_t
#define NAME(x) x##_u32
#include "backend/dense/tiles/table.inc"

#define T uint64_t
#define NAME(x) x##_u64
#include "backend/dense/tiles/table.inc"

#define T float
#define NAME(x) x##_f32
#ifdef __aarch64__
#define REGISTERS 32
#define MULADD(a, b, c) vfmaq_f32(c, a, b)
#endif
#include "backend/dense/tiles/table.inc"

#define T double
#define NAME(x) x##_f64
#ifdef __aarch64__
#define REGISTERS 32
#define MULADD(a, b, c) vfmaq_f64(c, a, b)
#endif
#include "backend/dense/tiles/table.inc"

#if SWI_HAS_AVX

SWI_BEGIN_TARGET(SWI_AVX2_FEATURES)
#undef VECTOR_BYTES
#define VECTOR_BYTES 32

/* A mask of the first `count` words of a vector. It is for loads: on AMD's processors a store with
 * such a mask takes some 20 cycles. */
SWI_ALWAYS_INLINE __m256i first_words(int64_t count) {
  static const int32_t words[16] = {-1, -1, -1, -1, -1, -1, -1, -1};
  return _mm256_loadu_si256((const void *)(words + 8 - count));
}

#define T uint32_t
#define NAME(x) x##_u32_avx2
#define MASK __m256i
#define FIRST_LANES(count) first_words(count)
#define LOAD_SOME(from, mask) (VECTOR) _mm256_maskload_epi32((const int *)(from), mask)
#include "backend/dense/tiles/table.inc"

#define T float
#define NAME(x) x##_f32_avx2
#define REGISTERS 16
#define MULADD _mm256_fmadd_ps
#define MASK __m256i
#define FIRST_LANES(count) first_words(count)
#define LOAD_SOME _mm256_maskload_ps
#include "backend/dense/tiles/table.inc"

#define T double
#define NAME(x) x##_f64_avx2
#define REGISTERS 16
#define MULADD _mm256_fmadd_pd
#define MASK __m256i
#define FIRST_LANES(count) first_words(2 * (count))
#define LOAD_SOME _mm256_maskload_pd
#include "backend/dense/tiles/table.inc"

SWI_END_TARGET

SWI_BEGIN_TARGET(SWI_AVX512_FEATURES)
#undef VECTOR_BYTES
#define VECTOR_BYTES 64

#define T float
#define NAME(x) x##_f32_avx512
#define NARROW tiles_f32_avx2
#define REGISTERS 32
#define MULADD _mm512_fmadd_ps
#define MASK __mmask16
#define FIRST_LANES(count) (MASK)((1U << (count)) - 1)
#define LOAD_SOME(from, mask) _mm512_maskz_loadu_ps(mask, from)
#define STORE_SOME _mm512_mask_storeu_ps
#include "backend/dense/tiles/table.inc"

#define T double
#define NAME(x) x##_f64_avx512
#define NARROW tiles_f64_avx2
#define REGISTERS 32
#define MULADD _mm512_fmadd_pd
#define MASK __mmask8
#define FIRST_LANES(count) (MASK)((1U << (count)) - 1)
#define LOAD_SOME(from, mask) _mm512_maskz_loadu_pd(mask, from)
#define STORE_SOME _mm512_mask_storeu_pd
#include "backend/dense/tiles/table.inc"

SWI_END_TARGET

#define BEST(baseline, avx2, avx512)                                                               \
  ((const swi_tiles *[]){&baseline, &avx2, &avx512}[swi_best_isa()])
#else
#define BEST(baseline, avx2, avx512) (&baseline)
#endif

const swi_tiles *swi_tiles_for(sw_dtype dtype) {
  switch (dtype) {
  case SW_F32: return BEST(tiles_f32, tiles_f32_avx2, tiles_f32_avx512);
  case SW_F64: return BEST(tiles_f64, tiles_f64_avx2, tiles_f64_avx512);
  case SW_I32:
  case SW_U32: return BEST(tiles_u32, tiles_u32_avx2, tiles_u32_avx2);
  default: return &tiles_u64;
  }
}
