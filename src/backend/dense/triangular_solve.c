/* Solving one triangular system. */
#include <math.h>

#include "backend/dense/copy.h"
#include "backend/dense/fortran.h"
#include "backend/dense/zeros.h"
#include "backend/strided.h"
#include "base/alloc.h"
#include "base/error.h"

enum { DIRECT_WORK = 512 };

static int64_t order_of(const swi_triangular_system *system) {
  return system->left ? system->m : system->n;
}

/* Substitution, in place and at f64. */
static bool solve_directly(const swi_triangular_system *system, void *solution) {
  double *x = solution;
  /* X a = b is a'X' = b'. */
  bool left = system->left, forward = system->lower == left;
  swi_matrix a = left ? system->a : swi_matrix_transposed(system->a);
  int64_t order = order_of(system), sides = left ? system->n : system->m;
  int64_t between_unknowns = left ? system->n : 1, between_sides = left ? 1 : system->n;

  for (int64_t step = 0; step < order; step++) {
    int64_t i = forward ? step : order - 1 - step;
    const double *row = (const double *)a.data + i * a.row_stride;
    double *unknown = x + i * between_unknowns;
    for (int64_t earlier = 0; earlier < step; earlier++) {
      int64_t j = forward ? earlier : order - 1 - earlier;
      const double *known = x + j * between_unknowns;
      double factor = row[j * a.column_stride];
      for (int64_t s = 0; s < sides; s++)
        unknown[s * between_sides] -= factor * known[s * between_sides];
    }
    if (system->unit_diagonal) continue;
    for (int64_t s = 0; s < sides; s++) unknown[s * between_sides] /= row[i * a.column_stride];
  }
  return true;
}

#ifdef SWI_BLAS

/* BLAS may skip an unknown whose right side is 0, and so give a finite answer to a singular system.
 */
static bool suits_blas(const swi_triangular_system *system) {
  int64_t order = order_of(system), step = system->a.row_stride + system->a.column_stride;
  if (system->m > INT_MAX || system->n > INT_MAX) return false;
  if ((double)order * (double)system->m * (double)system->n <= DIRECT_WORK) return false;
  for (int64_t i = 0; !system->unit_diagonal && i < order; i++)
    if (!(fabs(swi_real_at(system->dtype, system->a.data, i * step)) > 0)) return false;
  return true;
}

static bool blas_can_read(const swi_triangular_system *system) {
  return swi_layout_of(system->a, order_of(system), order_of(system)).leading != 0;
}

/* Fortran sees X', so it solves the transposed system, from the other side. */
static void solve_block(const swi_triangular_system *system, void *x, int leading) {
  sw_dtype dtype = system->dtype;
  int m = (int)system->m, n = (int)system->n, order = (int)order_of(system), step = 1;
  swi_fortran_layout layout = swi_layout_of(system->a, order, order);
  const char *triangle = system->lower == layout.transposed ? "U" : "L";
  const char *diagonal = system->unit_diagonal ? "U" : "N";
  if ((system->left ? n : m) == 1) {
    SWI_FORTRAN(dtype, trsv, triangle, system->left == layout.transposed ? "T" : "N", diagonal,
                &order, system->a.data, &layout.leading, x, &step, 1, 1, 1);
    return;
  }
  swi_fortran_real one = swi_to_fortran(1, dtype);
  SWI_FORTRAN(dtype, trsm, system->left ? "R" : "L", triangle, layout.transposed ? "N" : "T",
              diagonal, &n, &m, (void *)&one, system->a.data, &layout.leading, x, &leading, 1, 1, 1,
              1);
}

/* Unknowns are zero for as long as the right sides that substitution has met are. So each band of
 * sides needs only the system of the unknowns after those. */
static void solve_with_blas(const swi_triangular_system *system, void *x) {
  sw_dtype dtype = system->dtype;
  bool left = system->left, forward = system->lower == left;
  int64_t order = order_of(system), n_sides = left ? system->n : system->m;
  swi_matrix sides = left ? swi_column_major(x, system->n) : swi_row_major(x, system->n);
  swi_extent unknowns[SWI_BANDS];
  if (swi_smaller(order, n_sides) < SWI_LEAST_BANDED ||
      !swi_find_zeros(dtype, n_sides, order, sides, unknowns)) {
    solve_block(system, x, (int)system->n);
    return;
  }
  for (int i = 0; i < SWI_BANDS; i++) {
    swi_extent band = swi_band(n_sides, i);
    swi_extent needed = {forward ? unknowns[i].first : 0, forward ? order : unknowns[i].end};
    swi_triangular_system piece = *system;
    piece.m = swi_length(left ? needed : band);
    piece.n = swi_length(left ? band : needed);
    piece.a = swi_matrix_from(dtype, system->a, needed.first, needed.first);
    solve_block(&piece, (void *)swi_matrix_from(dtype, sides, band.first, needed.first).data,
                (int)system->n);
  }
}

/* solve_with_blas() and the reference BLAS leave out products with 0, which is right only if the
 * other factor is finite. One that is not is either in the solution, or in the matrix, where it can
 * have been missed only if the solution has a 0. With many sides, to look for that costs as much as
 * to check the matrix. */
static bool skipped_only_zeros(const swi_triangular_system *system, const void *x) {
  int64_t order = order_of(system), count = system->m * system->n, nonzero = 0;
  if (!swi_is_finite_matrix(system->dtype, 1, count, swi_row_major(x, count))) return false;
  while (nonzero < order && swi_real_at(system->dtype, x, nonzero) != 0) nonzero++;
  return nonzero == count || swi_is_finite_triangle(system->dtype, order, system->a, system->lower);
}

static bool solve_quickly(const swi_triangular_system *system, void *x) {
  solve_with_blas(system, x);
  return skipped_only_zeros(system, x);
}

#endif

/* Works in place. False if the solution is not to be trusted. */
typedef bool solver(const swi_triangular_system *system, void *x);

/* Calls `solve` at the dtype `working`, on a copy of the matrix unless it is `readable` as it is.
 */
static sw_status solve_at(sw_dtype working, bool readable, solver *solve,
                          const swi_triangular_system *system, void *solution, bool *solved) {
  sw_dtype dtype = system->dtype;
  int64_t m = system->m, n = system->n, order = order_of(system);
  swi_triangular_system copy = *system;
  copy.dtype = working;

  sw_status status = SW_OK;
  bool converts = working != dtype;
  void *a = NULL, *x = converts ? swi_matrix_new(working, m, n) : solution;
  if (x && (converts || !readable)) a = swi_matrix_new(working, order, order);
  if (!a && (converts || !readable)) {
    status = swi_failure();
    goto done;
  }
  if (a) {
    swi_matrix_copy(order, order, system->lower ? SWI_LOWER : SWI_UPPER, dtype, system->a, working,
                    a);
    copy.a = swi_row_major(a, order);
  }
  swi_matrix_copy(m, n, SWI_WHOLE, dtype, system->b, working, x);
  *solved = solve(&copy, x);
  if (converts) swi_matrix_copy(m, n, SWI_WHOLE, working, swi_row_major(x, n), dtype, solution);
done:
  if (converts) swi_free(x);
  swi_free(a);
  return status;
}

sw_status swi_dense_triangular_solve(const swi_triangular_system *system, void *solution) {
  bool solved = false;
#ifdef SWI_BLAS
  if (suits_blas(system))
    SWI_TRY(solve_at(swi_fortran_dtype(system->dtype), blas_can_read(system), solve_quickly, system,
                     solution, &solved));
#endif
  return solved ? SW_OK : solve_at(SW_F64, true, solve_directly, system, solution, &solved);
}
