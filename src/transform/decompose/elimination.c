/* Cholesky, triangular solves and LU in terms of other primitives.
 *
 * A loop's arrays keep their shapes, so it works on whole matrices under masks. The two that
 * filters and samplers call on tiny matrices have an unrolled form as well, which does no idle
 * work. */
#include <math.h>

#include "transform/decompose/sweep.h"

/* Takes each column's share out of the square that remains. Its upper triangle reaches no result.
 */
static sw_value cholesky_unrolled(sw_value x, int64_t n) {
  sw_value columns[SWI_UNROLLED_STEPS], rest = x;
  for (int64_t j = 0; j < n; j++) {
    int64_t size = n - j;
    sw_value column = swi_columns(rest, 0, 1);
    sw_value root = columns[j] = sw_sqrt(swi_rows(column, 0, 1));
    if (size > 1) {
      sw_value below = sw_div(swi_rows(column, 1, size), root);
      rest = sw_sub(swi_columns(swi_rows(rest, 1, size), 1, size), sw_mul(below, swi_flip(below)));
      columns[j] = swi_stack_rows(root, below);
    }
    if (j > 0) columns[j] = swi_stack_rows(swi_zero_matrices(x, sw_dtype_of(x), j, 1), columns[j]);
  }
  return swi_concatenate((int)n, columns, sw_rank(x) - 1);
}

/* The factor's later columns are still zero, so they add nothing to the product. */
static void cholesky_step(const void *context, swi_step at, sw_value *factor) {
  sw_value x = *(const sw_value *)context, rows = swi_line_numbers(SWI_ROW, sw_size(x, SWI_ROW));
  sw_value known = swi_tcrossprod(*factor, swi_line_at(*factor, SWI_ROW, at));
  sw_value rest = sw_sub(swi_line_at(x, SWI_COLUMN, at), known);
  sw_value root = sw_sqrt(swi_line_at(rest, SWI_ROW, at));
  sw_value column = sw_ifelse(sw_gt(rows, at.index), sw_div(rest, root),
                              sw_ifelse(sw_eq(rows, at.index), root, 0));
  *factor = swi_replace_line(*factor, SWI_COLUMN, at, column);
}

sw_status swi_decompose_cholesky(sw_value x, sw_value *out) {
  int64_t n = sw_size(x, SWI_ROW);
  sw_value factor = n <= SWI_UNROLLED_STEPS ? cholesky_unrolled(x, n) : swi_full_like(x, 0);
  if (n > SWI_UNROLLED_STEPS) SWI_TRY(swi_sweep(n, false, 1, &factor, cholesky_step, &x));
  /* Any root that is not positive makes all later ones NaN. */
  sw_value last_root = swi_columns(swi_rows(factor, n - 1, n), n - 1, n);
  *out = sw_ifelse(sw_gt(last_root, 0), factor, NAN);
  return SW_OK;
}

/* a X = b */
typedef struct {
  sw_value a, b;
  bool lower, unit_diagonal;
  sw_value strict_triangle;
} triangular_system;

static sw_value solve_row(const triangular_system *system, swi_step at, sw_value remainder) {
  if (system->unit_diagonal) return remainder;
  return sw_div(remainder, swi_line_at(swi_line_at(system->a, SWI_ROW, at), SWI_COLUMN, at));
}

/* Takes each row of the solution out of the right-hand sides that remain. */
static sw_value substitute_unrolled(const triangular_system *system, int64_t n) {
  sw_value rows[SWI_UNROLLED_STEPS], rest = system->b;
  bool lower = system->lower;
  for (int64_t left = n - 1; left >= 0; left--) {
    int64_t j = lower ? n - 1 - left : left, next = lower ? 0 : left;
    swi_step at = {.known = j};
    rows[j] = solve_row(system, at, swi_rows(rest, next, next + 1));
    if (left == 0) break;
    sw_value factors =
        swi_rows(swi_line_at(system->a, SWI_COLUMN, at), lower ? j + 1 : 0, lower ? n : j);
    rest = sw_sub(swi_rows(rest, lower, lower + left), sw_mul(factors, rows[j]));
  }
  return swi_concatenate((int)n, rows, sw_rank(system->b) - 2);
}

static void substitution_step(const void *context, swi_step at, sw_value *solution) {
  const triangular_system *system = context;
  sw_value known = swi_matmul(swi_line_at(system->strict_triangle, SWI_ROW, at), *solution);
  sw_value row = solve_row(system, at, sw_sub(swi_line_at(system->b, SWI_ROW, at), known));
  *solution = swi_replace_line(*solution, SWI_ROW, at, row);
}

sw_status swi_decompose_triangular_solve(const swi_params *params, sw_value a, sw_value b,
                                         sw_value *out) {
  /* X a = b is a'X' = b'. */
  bool left = params->triangular_solve.left, flips = params->triangular_solve.transpose == left;
  triangular_system system = {.a = flips ? swi_flip(a) : a,
                              .b = left ? b : swi_flip(b),
                              .lower = params->triangular_solve.lower != flips,
                              .unit_diagonal = params->triangular_solve.unit_diagonal};
  SWI_TRY(sw_check(system.b));
  int64_t n = sw_size(a, SWI_ROW);
  if (n <= SWI_UNROLLED_STEPS) {
    *out = substitute_unrolled(&system, n);
  } else {
    system.strict_triangle = system.lower ? swi_tril(system.a, -1) : swi_triu(system.a, 1);
    *out = swi_full_like(system.b, 0);
    SWI_TRY(swi_sweep(n, !system.lower, 1, out, substitution_step, &system));
  }
  if (!left) *out = swi_flip(*out);
  return SW_OK;
}

/* The first of the greatest candidates. With NaN among them, there is no swap. */
static sw_value find_pivot(sw_value column, sw_value rows, swi_step at, int64_t m) {
  sw_value sizes = sw_ifelse(sw_ge(rows, at.index), swi_unary(SWI_ABS, column), -1);
  sw_value greatest = sw_eq(sizes, swi_reduce_lines(SWI_MAX, sizes, SWI_ROW));
  sw_value first = swi_reduce_lines(SWI_MIN, sw_ifelse(greatest, rows, m), SWI_ROW);
  return sw_ifelse(sw_lt(first, m), first, at.index);
}

/* Each matrix of the batch has a pivot of its own, so a mask picks that row. */
static sw_value swap_rows(sw_value x, swi_step at, sw_value is_pivot) {
  sw_value pivot_row = swi_reduce_lines(SWI_SUM, sw_ifelse(is_pivot, x, 0), SWI_ROW);
  sw_value displaced = sw_ifelse(is_pivot, swi_line_at(x, SWI_ROW, at), x);
  return swi_replace_line(displaced, SWI_ROW, at, pivot_row);
}

/* The state is the primitive's results, with each vector as a column. */
static void lu_step(const void *context, swi_step at, sw_value *state) {
  const swi_type *type = context;
  int64_t m = type->shape[type->rank - 2], n = type->shape[type->rank - 1];
  sw_value rows = swi_line_numbers(SWI_ROW, m), columns = swi_line_numbers(SWI_COLUMN, n);
  sw_value pivot = find_pivot(swi_line_at(state[SWI_LU_FACTORS], SWI_COLUMN, at), rows, at, m);
  sw_value is_pivot = sw_eq(rows, pivot), a = swap_rows(state[SWI_LU_FACTORS], at, is_pivot);
  state[SWI_LU_SWAPS] = swi_replace_line(state[SWI_LU_SWAPS], SWI_ROW, at, pivot);
  state[SWI_LU_PERMUTATION] = swap_rows(state[SWI_LU_PERMUTATION], at, is_pivot);

  sw_value row = swi_line_at(a, SWI_ROW, at), corner = swi_line_at(row, SWI_COLUMN, at);
  sw_value multipliers =
      sw_div(swi_line_at(a, SWI_COLUMN, at), sw_ifelse(sw_eq(corner, 0), 1, corner));
  sw_value below =
      sw_ifelse(sw_eq(columns, at.index), multipliers, sw_sub(a, sw_mul(multipliers, row)));
  state[SWI_LU_FACTORS] =
      sw_ifelse(sw_and(sw_gt(rows, at.index), sw_ge(columns, at.index)), below, a);
}

sw_status swi_decompose_lu(sw_value x, sw_value *out) {
  int64_t m = sw_size(x, SWI_ROW), n = sw_size(x, SWI_COLUMN), k = m < n ? m : n;
  out[SWI_LU_FACTORS] = x;
  out[SWI_LU_SWAPS] = swi_zero_matrices(x, SW_I32, k, 1);
  out[SWI_LU_PERMUTATION] =
      sw_add(swi_zero_matrices(x, SW_I32, m, 1), swi_line_numbers(SWI_ROW, m));
  SWI_TRY(swi_sweep(k, false, SWI_LU_RESULTS, out, lu_step, swi_type_of(x)));
  out[SWI_LU_SWAPS] = swi_drop_line(out[SWI_LU_SWAPS], SWI_COLUMN);
  out[SWI_LU_PERMUTATION] = swi_drop_line(out[SWI_LU_PERMUTATION], SWI_COLUMN);
  return SW_OK;
}
