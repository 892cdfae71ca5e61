/* Gaussian elimination with complete pivoting, which reveals a matrix's rank.
 *
 * Each step takes the largest element that is left as its pivot, and subtracts the product of its
 * column and its row. Nothing is swapped, so the factors are triangles with their lines permuted.
 */
#include <swage/settings.h>

#include "transform/decompose/sweep.h"

/* OPEN is where neither the row nor the column has had a pivot. */
enum { REST, OPEN, LOWER, PIVOTS, UPPER, PIVOTING_STATE };

/* Marks the first of the largest `scores`, which are one column, or one row, along `line`. */
static sw_value first_largest(sw_value scores, swi_line line, int64_t n) {
  sw_value numbers = swi_line_numbers(line, n);
  sw_value beaten = sw_lt(scores, swi_reduce_lines(SWI_MAX, scores, line));
  return sw_eq(numbers, swi_reduce_lines(SWI_MIN, sw_ifelse(beaten, n, numbers), line));
}

static sw_value marked_line(sw_value x, sw_value marks, swi_line line) {
  return swi_reduce_lines(SWI_SUM, sw_ifelse(marks, x, 0), line);
}

/* The pivot's line over the pivot. That of a zero pivot is all zeros, and needs no dividing. */
static sw_value multipliers(sw_value line, sw_value marks, sw_value pivot) {
  return sw_ifelse(marks, 1, sw_div(line, sw_ifelse(sw_eq(pivot, 0), 1, pivot)));
}

static void eliminate(const void *size, swi_step at, sw_value *state) {
  int64_t n = *(const int64_t *)size;
  sw_value scores = sw_ifelse(state[OPEN], sw_abs(state[REST]), -1);
  sw_value is_row = first_largest(swi_reduce_lines(SWI_MAX, scores, SWI_COLUMN), SWI_ROW, n);
  sw_value is_column = first_largest(marked_line(scores, is_row, SWI_ROW), SWI_COLUMN, n);
  sw_value row = marked_line(state[REST], is_row, SWI_ROW);
  sw_value pivot = marked_line(row, is_column, SWI_COLUMN);
  sw_value column = multipliers(marked_line(state[REST], is_column, SWI_COLUMN), is_row, pivot);

  state[OPEN] = sw_and(state[OPEN], sw_not(sw_or(is_row, is_column)));
  state[REST] = sw_ifelse(state[OPEN], sw_sub(state[REST], sw_mul(column, row)), 0);
  state[LOWER] = swi_replace_line(state[LOWER], SWI_COLUMN, at, column);
  state[PIVOTS] = swi_replace_line(state[PIVOTS], SWI_ROW, at, pivot);
  state[UPPER] = swi_replace_line(state[UPPER], SWI_ROW, at, multipliers(row, is_column, pivot));
}

static sw_status factorise(sw_value x, sw_value *state) {
  SWI_TRY(sw_check(x));
  SWI_TRY(sw_use_convention(SW_C_CONVENTION));
  int64_t n = sw_size(x, SWI_ROW);
  state[REST] = x;
  state[OPEN] = sw_not(swi_zero_matrices(x, SW_BOOL, n, n));
  state[LOWER] = state[UPPER] = swi_full_like(x, 0);
  state[PIVOTS] = swi_zero_matrices(x, sw_dtype_of(x), n, 1);
  return swi_sweep(n, false, PIVOTING_STATE, state, eliminate, &n);
}

sw_status swi_decompose_ldu(sw_value x, swi_ldu *factors) {
  sw_value state[PIVOTING_STATE] = {{0}};
  sw_scope scope = sw_open();
  if (factorise(x, state) != SW_OK) swi_poison_all(PIVOTING_STATE, state);
  swi_close_with_all(scope, PIVOTING_STATE, state);
  *factors = (swi_ldu){state[LOWER], swi_drop_line(state[PIVOTS], SWI_COLUMN), state[UPPER]};
  return sw_check(factors->pivots);
}
