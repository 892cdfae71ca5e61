/* Choosing the instruction set at run time.
 *
 * A hot loop is compiled twice, plainly and under SWI_WIDE, and swi_wide_isa() picks one. */
#ifndef SWI_KERNELS_ISA_H
#define SWI_KERNELS_ISA_H

#include <stdbool.h>

#if defined(__x86_64__)
#define SWI_HAS_WIDE 1
#define SWI_WIDE __attribute__((target("avx2,fma,bmi,bmi2,popcnt")))
static inline bool swi_wide_isa(void) {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
         __builtin_cpu_supports("bmi2");
}
#else
#define SWI_HAS_WIDE 0
#define SWI_WIDE
static inline bool swi_wide_isa(void) { return false; }
#endif

/* For a body that takes on the instruction set and the constant arguments of its caller. */
#define SWI_ALWAYS_INLINE static inline __attribute__((always_inline))

/* Before a loop in which no step reads what another writes. Under -O2, gcc vectorises it only if it
 * can see that the count is a multiple of the vectors' length. SWI_SCALAR marks the loop over the
 * rest. */
#if defined(__clang__)
#pragma clang diagnostic ignored "-Wpass-failed"
#define SWI_INDEPENDENT _Pragma("clang loop vectorize(assume_safety) interleave_count(1)")
#define SWI_SCALAR _Pragma("clang loop vectorize(disable) unroll(disable)")
#else
#define SWI_INDEPENDENT _Pragma("GCC ivdep")
#define SWI_SCALAR
#endif

#endif
