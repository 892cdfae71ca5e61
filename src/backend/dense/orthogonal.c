/* The factorisations with orthogonal factors, QR, SVD and eigh, of one matrix through LAPACK.
 *
 * Each copies its matrix to column-major order. Inference has checked that the sizes, and the work
 * memory that LAPACK asks for, fit an int. */
#include <math.h>

#include "backend/dense/copy.h"
#include "backend/dense/fortran.h"
#include "backend/strided.h"
#include "base/alloc.h"
#include "base/error.h"

#ifdef SWI_BLAS

/* The memory of one call. After a failure it gives no more, so one check of `status` serves. */
typedef struct {
  sw_dtype dtype;
  sw_status status;
  int count;
  void *blocks[6];
} workspace;

static void *reserve(workspace *space, sw_dtype dtype, int64_t m, int64_t n) {
  if (space->status != SW_OK) return NULL;
  void *block = swi_matrix_new(dtype, m, n);
  if (!block) space->status = swi_failure();
  return space->blocks[space->count++] = block;
}

static sw_status release(workspace *space) {
  while (space->count > 0) swi_free(space->blocks[--space->count]);
  return space->status;
}

/* Reserves the room that a query asked for, whose answer at f32 may have been rounded down. */
static void *reserve_work(workspace *space, swi_fortran_real answer, int *count) {
  double asked = swi_real_at(space->dtype, &answer, 0);
  *count = (int)fmin(asked * (1 + 0x1p-22) + 1, INT_MAX);
  return reserve(space, space->dtype, *count, 1);
}

static void *load(workspace *space, sw_dtype dtype, int64_t m, int64_t n, swi_portion portion,
                  swi_matrix x) {
  void *copy = reserve(space, space->dtype, n, m);
  swi_portion mirrored = portion == SWI_LOWER ? SWI_UPPER : portion;
  if (copy) swi_matrix_copy(n, m, mirrored, dtype, swi_matrix_transposed(x), space->dtype, copy);
  return copy;
}

static void store(const workspace *space, int64_t m, int64_t n, const void *from, sw_dtype dtype,
                  void *to) {
  swi_matrix_copy(m, n, SWI_WHOLE, space->dtype, swi_column_major(from, m), dtype, to);
}

/* On anything else LAPACK's iterations may never end, or report a bad argument and stop the
 * process.
 */
static bool is_finite(sw_dtype dtype, int64_t count, const void *data) {
  for (int64_t i = 0; i < count; i++)
    if (!isfinite(swi_real_at(dtype, data, i))) return false;
  return true;
}

static const int QUERY = -1;

sw_status swi_dense_qr(sw_dtype dtype, int64_t m, int64_t n, swi_matrix x, void *q, void *r) {
  workspace space = {.dtype = swi_fortran_dtype(dtype)};
  int rows = (int)m, columns = (int)n, k = (int)swi_smaller(m, n), count, info;
  void *a = load(&space, dtype, m, n, SWI_WHOLE, x), *scales = reserve(&space, space.dtype, k, 1);
  if (space.status != SW_OK) return release(&space);

  /* The same room is enough for orgqr, which works on no more columns. */
  swi_fortran_real answer;
  SWI_FORTRAN(space.dtype, geqrf, &rows, &columns, a, &rows, scales, (void *)&answer, &QUERY,
              &info);
  void *work = reserve_work(&space, answer, &count);
  if (!work) return release(&space);
  SWI_FORTRAN(space.dtype, geqrf, &rows, &columns, a, &rows, scales, work, &count, &info);
  swi_matrix_copy(k, n, SWI_UPPER, space.dtype, swi_column_major(a, m), dtype, r);
  SWI_FORTRAN(space.dtype, orgqr, &rows, &k, &k, a, &rows, scales, work, &count, &info);
  store(&space, m, k, a, dtype, q);
  return release(&space);
}

sw_status swi_dense_svd(sw_dtype dtype, int64_t m, int64_t n, swi_matrix x, void *d, void *u,
                        void *vt) {
  workspace space = {.dtype = swi_fortran_dtype(dtype)};
  int rows = (int)m, columns = (int)n, k = (int)swi_smaller(m, n), count, info = 1;
  void *a = load(&space, dtype, m, n, SWI_WHOLE, x), *values = reserve(&space, space.dtype, k, 1);
  void *left = reserve(&space, space.dtype, m, k), *right = reserve(&space, space.dtype, k, n);
  int *indices = reserve(&space, SW_I32, 8, k);
  if (space.status != SW_OK) return release(&space);

  if (is_finite(space.dtype, m * n, a)) {
    swi_fortran_real answer;
    SWI_FORTRAN(space.dtype, gesdd, "S", &rows, &columns, a, &rows, values, left, &rows, right, &k,
                (void *)&answer, &QUERY, indices, &info, 1);
    void *work = reserve_work(&space, answer, &count);
    if (!work) return release(&space);
    SWI_FORTRAN(space.dtype, gesdd, "S", &rows, &columns, a, &rows, values, left, &rows, right, &k,
                work, &count, indices, &info, 1);
  }
  if (info == 0) {
    store(&space, k, 1, values, dtype, d);
    store(&space, m, k, left, dtype, u);
    store(&space, k, n, right, dtype, vt);
  } else {
    swi_fill_nan(dtype, k, d);
    swi_fill_nan(dtype, m * k, u);
    swi_fill_nan(dtype, k * n, vt);
  }
  return release(&space);
}

sw_status swi_dense_eigh(sw_dtype dtype, int64_t n, swi_matrix x, void *values, void *vectors) {
  workspace space = {.dtype = swi_fortran_dtype(dtype)};
  int order = (int)n, n_indices = 3 + 5 * order, count, info = 1;
  void *a = load(&space, dtype, n, n, SWI_LOWER, x), *roots = reserve(&space, space.dtype, n, 1);
  int *indices = reserve(&space, SW_I32, n_indices, 1);
  if (space.status != SW_OK) return release(&space);

  if (is_finite(space.dtype, n * n, a)) {
    swi_fortran_real answer;
    SWI_FORTRAN(space.dtype, syevd, "V", "L", &order, a, &order, roots, (void *)&answer, &QUERY,
                indices, &QUERY, &info, 1, 1);
    void *work = reserve_work(&space, answer, &count);
    if (!work) return release(&space);
    SWI_FORTRAN(space.dtype, syevd, "V", "L", &order, a, &order, roots, work, &count, indices,
                &n_indices, &info, 1, 1);
  }
  if (info == 0) {
    store(&space, n, 1, roots, dtype, values);
    store(&space, n, n, a, dtype, vectors);
  } else {
    swi_fill_nan(dtype, n, values);
    swi_fill_nan(dtype, n * n, vectors);
  }
  return release(&space);
}

#endif
