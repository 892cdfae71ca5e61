/* What tests may need and some platforms lack. tests/ports/left-out.cmake says which, and why. */
#ifndef TESTS_SUPPORT_FACILITIES_H
#define TESTS_SUPPORT_FACILITIES_H

#include <swage/core.h>

#ifndef HAS_XLA
#define HAS_XLA 1
#endif
#ifndef HAS_POSIX
#define HAS_POSIX 1
#endif
#ifndef HAS_EXACT_LIBM
#define HAS_EXACT_LIBM 1
#endif
#ifndef HAS_FORKED_THREADS
#define HAS_FORKED_THREADS 1
#endif
#ifndef HAS_SPEED
#define HAS_SPEED 1
#endif
#ifndef HAS_TCC
#define HAS_TCC 1
#endif

/* The head of a `for` over the back ends that there are, in their order, starting at `first`. */
#define EACH_BACKEND(backend, first)                                                               \
  sw_backend backend = (first);                                                                    \
  (backend) <= SW_NATIVE;                                                                          \
  (backend) = backend_after(backend)

static inline sw_backend backend_after(sw_backend backend) {
  return !HAS_XLA && backend + 1 == SW_PJRT ? backend + 2 : backend + 1;
}

#endif
