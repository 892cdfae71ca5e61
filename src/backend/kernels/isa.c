/* Finds the instruction sets of this processor. */
#include "backend/kernels/isa.h"

#include <stdatomic.h>
#include <string.h>

#include "backend/math/scalar.h"
#include "base/system/environment.h"

static swi_isa supported(void) {
#if SWI_HAS_AVX
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
      !__builtin_cpu_supports("bmi2"))
    return SWI_BASELINE;
  return __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
                 __builtin_cpu_supports("avx512bw")
             ? SWI_AVX512
             : SWI_AVX2;
#else
  return SWI_BASELINE;
#endif
}

static swi_isa allowed(void) {
  const char *name = swi_getenv("SWAGE_ISA");
  if (name && strcmp(name, "baseline") == 0) return SWI_BASELINE;
  return name && strcmp(name, "avx2") == 0 ? SWI_AVX2 : SWI_AVX512;
}

swi_isa swi_best_isa(void) {
  static atomic_int known = -1;
  int best = atomic_load_explicit(&known, memory_order_relaxed);
  if (best < 0) known = best = (int)(supported() < allowed() ? supported() : allowed());
  return (swi_isa)best;
}

bool swi_isa_has_fma(void) { return SWI_FAST_FMA || swi_best_isa() >= SWI_AVX2; }
