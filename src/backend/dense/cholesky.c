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

static bool factorise(sw_dtype dtype, int64_t n, void *factor) {
#ifdef SWI_BLAS
  if (n > DIRECT_ORDER) {
    int order = (int)n, info; /* a square's order is below 2^24 */
    SWI_FORTRAN(dtype, potrf, "U", &order, factor, &order, &info, 1);
    return info == 0 && has_positive_diagonal(dtype, n, factor);
  }
#endif
  factorise_directly(n, factor);
  return has_positive_diagonal(dtype, n, factor);
}

sw_status swi_dense_cholesky(sw_dtype dtype, int64_t n, swi_matrix x, void *factor) {
  sw_dtype working = n > DIRECT_ORDER ? swi_fortran_dtype(dtype) : SW_F64;
  void *work = working == dtype ? factor : swi_matrix_new(working, n, n);
  if (!work) return swi_failure();
  swi_matrix_copy(n, n, SWI_LOWER, dtype, x, working, work);
  if (!factorise(working, n, work))
    swi_fill_nan(dtype, n * n, factor);
  else if (work != factor)
    swi_matrix_copy(n, n, SWI_WHOLE, working, swi_row_major(work, n), dtype, factor);
  if (work != factor) swi_free(work);
  return SW_OK;
}
