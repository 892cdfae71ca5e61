/* The Cholesky factor of one matrix. */
#include <math.h>

#include "backend/dense/copy.h"
#include "backend/dense/fortran.h"
#include "backend/dense/tiles.h"
#include "base/alloc.h"
#include "base/error.h"

enum { DIRECT_ORDER = 12 };

/* Row by row, in place. Stops at a diagonal element that is not positive, and leaves it so. */
static void factorise_directly(int64_t n, double *factor) {
  const swi_tiles *tiles = swi_tiles_for(SW_F64);
  for (int64_t i = 0; i < n; i++) {
    double *row = factor + i * n;
    for (int64_t j = 0; j <= i; j++) {
      const double *earlier = factor + j * n;
      double known;
      tiles->dots(j, 1, row, earlier, 0, &known);
      row[j] = j < i ? (row[j] - known) / earlier[j] : sqrt(row[j] - known);
    }
    if (!(row[i] > 0)) return;
  }
}

/* Reads the diagonal, since not every potrf notices NaN. */
static bool has_positive_diagonal(sw_dtype dtype, int64_t n, const void *factor) {
  for (int64_t i = 0; i < n; i++)
    if (!(swi_real_at(dtype, factor, i * (n + 1)) > 0)) return false;
  return true;
}

static bool suits_lapack(int64_t n) {
#ifdef SWI_BLAS
  return n > DIRECT_ORDER;
#else
  (void)n;
  return false;
#endif
}

bool swi_cholesky_by_columns(int64_t n, swi_matrix x) {
  return suits_lapack(n) && x.row_stride == 1;
}

static bool factorise(sw_dtype dtype, int64_t n, bool by_columns, void *factor) {
#ifdef SWI_BLAS
  if (suits_lapack(n)) {
    int order = (int)n, info; /* a square's order is below 2^24 */
    SWI_FORTRAN(dtype, potrf, by_columns ? "L" : "U", &order, factor, &order, &info, 1);
    return info == 0 && has_positive_diagonal(dtype, n, factor);
  }
#endif
  (void)by_columns;
  factorise_directly(n, factor);
  return has_positive_diagonal(dtype, n, factor);
}

sw_status swi_dense_cholesky(sw_dtype dtype, int64_t n, swi_matrix x, void *factor) {
  sw_dtype working = suits_lapack(n) ? swi_fortran_dtype(dtype) : SW_F64;
  void *work = working == dtype ? factor : swi_matrix_new(working, n, n);
  if (!work) return swi_failure();
  bool by_columns = swi_cholesky_by_columns(n, x);
  if (by_columns)
    swi_matrix_copy(n, n, SWI_UPPER, dtype, swi_matrix_transposed(x), working, work);
  else
    swi_matrix_copy(n, n, SWI_LOWER, dtype, x, working, work);
  if (!factorise(working, n, by_columns, work))
    swi_fill_nan(dtype, n * n, factor);
  else if (work != factor)
    swi_matrix_copy(n, n, SWI_WHOLE, working, swi_row_major(work, n), dtype, factor);
  if (work != factor) swi_free(work);
  return SW_OK;
}
