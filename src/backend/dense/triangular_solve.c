/* Solving one triangular system.
 *
 * X a = b is a'X' = b', so all systems are solved from the left, with a column for each side. Sides
 * do not depend on each other, and threads take bands of them. With a single band, the products
 * inside the substitution use the threads instead. */
#include <math.h>

#include "backend/dense/copy.h"
#include "backend/dense/recursion.h"
#include "backend/dense/zeros.h"
#include "base/error.h"
#include "base/parallel.h"

enum {
  WANTED_BANDS = 10,
  WIDEST_BAND = 128,         /* sides that repay reading the whole triangle */
  LEAST_BAND_WORK = 1 << 18, /* multiplications */
  LEAST_SKIPPING = 4 * SWI_LEAF
};

typedef struct {
  swi_team team;
  int64_t order, sides, width, bands;
  swi_triangle a;
  swi_matrix b, x;
  bool skips_zeros;
} job;

/* Unknowns are zero for as long as the right sides that substitution has met are, unless the matrix
 * would make them NaN. The derivatives of factorisations have such sides, as has an inverse. */
static bool may_skip_zeros(const job *j) {
  sw_dtype dtype = j->team.first.dtype;
  if (swi_smaller(j->order, j->sides) < LEAST_SKIPPING) return false;
  swi_matrix start = swi_matrix_from(dtype, j->b, j->a.lower ? 0 : j->order - 1, 0);
  if (swi_real_at(dtype, start.data, 0) != 0 &&
      swi_real_at(dtype, start.data, (j->sides - 1) * start.column_stride) != 0)
    return false;
  swi_matrix a = j->a.elements;
  for (int64_t i = 0; !j->a.unit_diagonal && i < j->order; i++)
    if (!(fabs(swi_real_at(dtype, a.data, i * (a.row_stride + a.column_stride))) > 0)) return false;
  return swi_is_finite_triangle(dtype, j->order, a, j->a.lower);
}

/* The unknowns of a band that are not known to be zero. */
static swi_extent needed_unknowns(const job *j, int64_t sides, swi_matrix x) {
  sw_dtype dtype = j->team.first.dtype;
  swi_extent needed = {0, j->order};
  while (j->skips_zeros && swi_length(needed) > SWI_LEAF) {
    int64_t next = j->a.lower ? needed.first : needed.end - SWI_LEAF;
    if (!swi_is_zero_matrix(dtype, SWI_LEAF, sides, swi_matrix_from(dtype, x, next, 0))) break;
    if (j->a.lower)
      needed.first += SWI_LEAF;
    else
      needed.end -= SWI_LEAF;
  }
  return needed;
}

static void solve_band(const job *j, swi_worker *worker, int64_t band) {
  sw_dtype dtype = worker->dtype;
  int64_t first = band * j->width, sides = swi_smaller(j->sides - first, j->width);
  swi_matrix x = swi_matrix_from(dtype, j->x, 0, first);
  swi_copy_into(worker, j->order, sides, swi_matrix_from(dtype, j->b, 0, first), x);
  swi_extent needed = needed_unknowns(j, sides, x);
  swi_substitute(worker, swi_length(needed), sides, swi_triangle_from(dtype, j->a, needed.first),
                 swi_matrix_from(dtype, x, needed.first, 0));
}

/* If the sides are a triangle like the matrix, this order takes the longest bands first. */
static void solve_chunk(void *context, int64_t chunk, int number) {
  const job *j = context;
  swi_worker worker = swi_member_of(&j->team, number);
  solve_band(j, &worker, j->a.lower ? chunk : j->bands - 1 - chunk);
}

/* Each band reads the whole triangle, so the larger that is, the more sides must share it. */
static int64_t band_width(int64_t order, int64_t sides) {
  int64_t width = swi_larger(swi_divide_up(sides, WANTED_BANDS), order / 4);
  width = swi_larger(swi_smaller(width, WIDEST_BAND), LEAST_BAND_WORK / order / order);
  return swi_divide_up(sides, swi_divide_up(sides, width) * SWI_LEAF) * SWI_LEAF;
}

static sw_status solve(job *j, sw_dtype dtype) {
  j->width = band_width(j->order, j->sides);
  j->bands = swi_divide_up(j->sides, j->width);
  double work = (double)j->order * (double)j->order * (double)j->sides / 2;
  int64_t terms = j->bands > 1 && j->order > SWI_LEAF ? j->order : 0;
  SWI_TRY(swi_team_new(&j->team, dtype, work, terms, 0));
  j->skips_zeros = may_skip_zeros(j);
  if (j->bands == 1)
    solve_band(j, &j->team.first, 0);
  else
    swi_parallel_for(j->bands, j->team.count, solve_chunk, j);
  swi_buffer_release(j->team.memory);
  return j->team.first.status;
}

sw_status swi_dense_triangular_solve(const swi_triangular_system *system, void *solution) {
  job j = {.order = system->m,
           .sides = system->n,
           .a = {system->a, system->lower, system->unit_diagonal},
           .b = system->b,
           .x = swi_row_major(solution, system->n)};
  if (!system->left) {
    j.order = system->n;
    j.sides = system->m;
    j.a.elements = swi_matrix_transposed(j.a.elements);
    j.a.lower = !j.a.lower;
    j.b = swi_matrix_transposed(j.b);
    j.x = swi_matrix_transposed(j.x);
  }
  return solve(&j, system->dtype);
}
