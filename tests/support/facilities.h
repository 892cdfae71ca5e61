/* What tests may need and some platforms lack. tests/ports/left-out.cmake says which, and why. */
#ifndef TESTS_SUPPORT_FACILITIES_H
#define TESTS_SUPPORT_FACILITIES_H

#ifndef HAS_XLA
#define HAS_XLA 1
#endif
#ifndef HAS_POSIX
#define HAS_POSIX 1
#endif
#ifndef HAS_TCC
#define HAS_TCC 1
#endif

/* A loop over the back ends that there are, in their order, starting at `first`. */
#define EACH_BACKEND(backend, first)                                                               \
  for (sw_backend backend = (first); (backend) <= SW_NATIVE;                                       \
       (backend) += !HAS_XLA && (backend) + 1 == SW_PJRT ? 2 : 1)

#endif
