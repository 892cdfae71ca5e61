/* The scalar functions of entries.def, as code. */
#ifndef SWI_MATH_SCALAR_H
#define SWI_MATH_SCALAR_H

#include <stdint.h>

#include "base/system/toolchain.h"

#ifndef SWI_FAST_FMA
#if defined(__FMA__) || defined(__aarch64__) || defined(__FP_FAST_FMA)
#define SWI_FAST_FMA 1
#else
#define SWI_FAST_FMA 0
#endif
#endif

#define SWI_LIBC(name) __builtin_##name
#define SWI_LIKELY(test) __builtin_expect(test, 1)
#define SWI_INFINITY __builtin_inff()

#define SWI_MATH(result, name, parameters, ...)                                                    \
  static inline __attribute__((always_inline)) result swi_##name parameters __VA_ARGS__
#define SWI_ROUTINE(result, name, parameters, ...)                                                 \
  static inline result swi_##name parameters __VA_ARGS__
#include "backend/math/entries.def"

#endif
