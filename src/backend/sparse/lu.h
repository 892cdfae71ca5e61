/* The LU factorisation of any square sparse matrix, for those that have no Cholesky factor. Its
 * pattern depends on the pivots, so it is found anew each time, on one thread. */
#ifndef SWI_SPARSE_LU_H
#define SWI_SPARSE_LU_H

#include <swage/core.h>

/* All the entries by columns, and the order in which to eliminate those. */
typedef struct {
  int32_t size;
  const int64_t *starts;
  const int32_t *rows, *order;
} swi_lu_plan;

typedef struct {
  double modulus, sign; /* the first is the logarithm of the absolute value */
} swi_signed_logarithm;

typedef struct swi_sparse_lu swi_sparse_lu;

/* It borrows the plan's lists. NULL on failure. */
swi_sparse_lu *swi_sparse_lu_new(swi_lu_plan plan);
/* Takes NULL too. */
void swi_sparse_lu_free(swi_sparse_lu *lu);

/* The functions after this one need it to have given a finite modulus. */
sw_status swi_sparse_lu_compute(swi_sparse_lu *lu, const double *values,
                                swi_signed_logarithm *determinant);
/* Solves in place, for x (size, sides) in row-major order. */
sw_status swi_sparse_lu_solve(swi_sparse_lu *lu, bool transposed, int64_t sides, double *x);
/* Writes the element of the transposed inverse for each entry. */
sw_status swi_sparse_lu_invert(swi_sparse_lu *lu, double *inverse);

#endif
