/* The LU factors of one matrix, with partial pivoting. */
#include <math.h>

#include "backend/dense/copy.h"
#include "backend/dense/fortran.h"
#include "backend/strided.h"
#include "base/alloc.h"
#include "base/error.h"

enum { DIRECT_ELEMENTS = 12 * 12 };

/* In place on a column-major matrix. As in LAPACK, a column with no pivot is left as it is. */
static void factorise_directly(int64_t m, int64_t n, double *factors, int32_t *swaps) {
  for (int64_t j = 0; j < swi_smaller(m, n); j++) {
    double *column = factors + j * m;
    int64_t pivot = j;
    for (int64_t i = j + 1; i < m; i++)
      if (fabs(column[i]) > fabs(column[pivot])) pivot = i;
    swaps[j] = (int32_t)pivot;
    for (double *other = factors; other < factors + m * n; other += m) {
      double displaced = other[j];
      other[j] = other[pivot];
      other[pivot] = displaced;
    }
    if (column[j] != 0)
      for (int64_t i = j + 1; i < m; i++) column[i] /= column[j];
    for (double *later = column + m; later < factors + m * n; later += m)
      for (int64_t i = j + 1; i < m; i++) later[i] -= column[i] * later[j];
  }
}

static bool suits_lapack(int64_t m, int64_t n) { return m * n > DIRECT_ELEMENTS; }

static void factorise(sw_dtype dtype, int64_t m, int64_t n, void *factors, int32_t *swaps) {
#ifdef SWI_BLAS
  if (suits_lapack(m, n)) {
    int rows = (int)m, columns = (int)n, info;
    SWI_FORTRAN(dtype, getrf, &rows, &columns, factors, &rows, swaps, &info);
    /* A column of NaN can make an optimised search for its greatest element miss the range. */
    for (int32_t j = 0; j < swi_smaller(m, n); j++)
      swaps[j] = swaps[j] > j && swaps[j] <= m ? swaps[j] - 1 : j;
    return;
  }
#endif
  (void)dtype;
  factorise_directly(m, n, factors, swaps);
}

sw_status swi_dense_lu(sw_dtype dtype, int64_t m, int64_t n, swi_matrix x, void *factors,
                       int32_t *swaps, int32_t *permutation) {
  sw_dtype working = suits_lapack(m, n) ? swi_fortran_dtype(dtype) : SW_F64;
  void *work = swi_matrix_new(working, n, m);
  if (!work) return swi_failure();
  swi_matrix_copy(n, m, SWI_WHOLE, dtype, swi_matrix_transposed(x), working, work);
  factorise(working, m, n, work, swaps);
  swi_matrix_copy(m, n, SWI_WHOLE, working, swi_column_major(work, m), dtype, factors);
  swi_free(work);

  for (int32_t i = 0; i < m; i++) permutation[i] = i;
  for (int64_t j = 0; j < swi_smaller(m, n); j++) {
    int32_t displaced = permutation[j];
    permutation[j] = permutation[swaps[j]];
    permutation[swaps[j]] = displaced;
  }
  return SW_OK;
}
