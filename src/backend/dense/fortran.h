/* The routines of LAPACK that we call, by their Fortran symbols: R offers no others.
 *
 * SWI_BLAS says that the f64 routines exist, and SWI_BLAS_F32 that the f32 ones do too. Matrices
 * are column-major. The length of each character argument follows all the others. */
#ifndef SWI_DENSE_FORTRAN_H
#define SWI_DENSE_FORTRAN_H

#include <limits.h>

#include "backend/dense/dense.h"

#ifdef SWI_BLAS

/* clang-format off */
#define SWI_DECLARE_ROUTINES(p, T)                                                                 \
  void p##geqrf_(const int *m, const int *n, T *a, const int *lda, T *tau, T *work,                \
                 const int *lwork, int *info);                                                     \
  void p##orgqr_(const int *m, const int *n, const int *k, T *a, const int *lda, const T *tau,     \
                 T *work, const int *lwork, int *info);                                            \
  void p##gesdd_(const char *jobz, const int *m, const int *n, T *a, const int *lda, T *s, T *u,   \
                 const int *ldu, T *vt, const int *ldvt, T *work, const int *lwork, int *iwork,    \
                 int *info, size_t);                                                               \
  void p##syevd_(const char *jobz, const char *uplo, const int *n, T *a, const int *lda, T *w,     \
                 T *work, const int *lwork, int *iwork, const int *liwork, int *info, size_t,      \
                 size_t);
/* clang-format on */

SWI_DECLARE_ROUTINES(d, double) /* NOLINT(bugprone-macro-parentheses) */

#ifdef SWI_BLAS_F32
SWI_DECLARE_ROUTINES(s, float) /* NOLINT(bugprone-macro-parentheses) */
#define SWI_ROUTINE(dtype, routine, ...)                                                           \
  ((dtype) == SW_F32 ? s##routine##_(__VA_ARGS__) : d##routine##_(__VA_ARGS__))
#else
#define SWI_ROUTINE(dtype, routine, ...) ((void)(dtype), d##routine##_(__VA_ARGS__))
#endif

/* These enclose each call. */
void swi_enter_lapack(void);
void swi_leave_lapack(void);

/* Calls the routine for a dtype. Arguments that point to elements must be `void *`. */
#define SWI_FORTRAN(...) (swi_enter_lapack(), SWI_ROUTINE(__VA_ARGS__), swi_leave_lapack())

/* A scalar argument or result of either dtype. */
typedef union {
  float f32;
  double f64;
} swi_fortran_real;

#endif

/* The dtype at which LAPACK works on a matrix of floats. */
static inline sw_dtype swi_fortran_dtype(sw_dtype dtype) {
#ifdef SWI_BLAS_F32
  return dtype;
#else
  (void)dtype;
  return SW_F64;
#endif
}

#endif
