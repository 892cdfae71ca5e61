/* Choosing the instruction set at run time.
 *
 * A hot loop is compiled for the build's own target, and on x86-64 also for AVX2 and for AVX-512.
 * swi_best_isa() picks one. On 64-bit Arm the build's own target has NEON. */
#ifndef SWI_KERNELS_ISA_H
#define SWI_KERNELS_ISA_H

#include <stdbool.h>

#include "base/system/toolchain.h"

SWI_UNALIGNED_MOVES

typedef enum { SWI_BASELINE, SWI_AVX2, SWI_AVX512 } swi_isa;

/* The last that this processor runs, and that SWAGE_ISA allows: "baseline", "avx2" or "avx512". */
swi_isa swi_best_isa(void);
/* Whether the loops of that set fuse a multiply and an add. Generated code must do the same. */
bool swi_isa_has_fma(void);

#if defined(__x86_64__) && !defined(SWI_AVX_BREAKS_COMPILER)
#define SWI_HAS_AVX 1
#else
#define SWI_HAS_AVX 0
#endif

#define SWI_AVX2_FEATURES "avx2,fma,bmi,bmi2,popcnt"
#define SWI_AVX512_FEATURES SWI_AVX2_FEATURES ",avx512f,avx512vl,avx512dq,avx512bw"

/* These enclose functions that are compiled with one of those lists of features. */
#define SWI_PRAGMA(...) _Pragma(#__VA_ARGS__)
#if defined(__clang__)
#define SWI_BEGIN_TARGET(features)                                                                 \
  SWI_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define SWI_END_TARGET SWI_PRAGMA(clang attribute pop)
#else
#define SWI_BEGIN_TARGET(features) SWI_PRAGMA(GCC push_options) SWI_PRAGMA(GCC target(features))
#define SWI_END_TARGET SWI_PRAGMA(GCC pop_options)
#endif

/* For a body that takes on the instruction set and the constant arguments of its caller. */
#define SWI_ALWAYS_INLINE static inline __attribute__((always_inline))

/* Before a loop in which no step reads what another writes. Under -O2, gcc vectorises it only if it
 * can see that the count is a multiple of the vectors' length. SWI_SCALAR marks the loop over the
 * rest. */
#if defined(__clang__)
#define SWI_INDEPENDENT _Pragma("clang loop vectorize(assume_safety) interleave_count(1)")
#define SWI_SCALAR _Pragma("clang loop vectorize(disable) unroll(disable)")
#else
#define SWI_INDEPENDENT _Pragma("GCC ivdep")
#define SWI_SCALAR
#endif

#endif
