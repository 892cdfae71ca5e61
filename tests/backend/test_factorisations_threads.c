/* The kernels of Cholesky, LU and triangular solves, at sizes on both sides of each limit: of
 * vectors, leaves, panels and threads. */
#include <math.h>

#include "ops/matrices.h"
#include "support/scrambled.h"

static const int64_t orders[] = {1, 5, 16, 17, 32, 33, 70, 97, 199, 290};
enum { ORDERS = sizeof orders / sizeof *orders };

static double tolerance_of(sw_value x) { return sw_dtype_of(x) == SW_F32 ? 1e-4 : 1e-12; }
static sw_dtype either_dtype(void) { return draw(2) ? SW_F32 : SW_F64; }

/* A row-major copy of a view. */
static sw_value compact(sw_value x) {
  return swi_reshape(sw_mul(swi_reshape(x, SW_INTS(sw_count(x))), 1), sw_shape(x));
}

/* The same elements, row-major, column-major, or backwards in memory. */
static sw_value in_any_layout(sw_value x) {
  int64_t layout = draw(3);
  if (layout == 0) return x;
  return layout == 1 ? swi_flip(compact(swi_flip(x))) : sw_rev(compact(sw_rev(x, SW_ALL)), SW_ALL);
}

/* Runs a primitive on 1, 2 and 7 threads, which must give the same bits. */
static void bind_on_any_threads(swi_prim prim, const swi_params *params, const sw_value *in,
                                sw_value *out) {
  int n_in = swi_prims[prim].n_operands;
  assert_ok(sw_set_threads(1));
  assert_ok(swi_bind(prim, params, n_in, in, out));
  for (int threads = 2; threads <= 7; threads += 5) {
    sw_value again[SWI_LU_RESULTS];
    assert_ok(sw_set_threads(threads));
    assert_ok(swi_bind(prim, params, n_in, in, again));
    for (int i = 0; i < swi_result_count(prim, params, n_in); i++) assert_same(again[i], out[i], 0);
  }
}

static sw_value dominant_diagonal(sw_dtype dtype, int64_t n) {
  return sw_add(sw_div(scrambled_floats(dtype, SW_INTS(n, n)), n), sw_mul(sw_eye(n, dtype), 2));
}

/* NaN where `relation` does not hold, since that must not be read. */
static sw_value only(sw_value x, swi_prim relation) {
  return in_any_layout(swi_where_diagonal(x, relation, 0, swi_full_like(x, NAN)));
}

static void cholesky_recovers_a_known_factor(void **state) {
  for (int i = 0; i < ORDERS; i++) {
    sw_value l = swi_tril(dominant_diagonal(either_dtype(), orders[i]), 0), factor;
    sw_value x = only(swi_tcrossprod(l, l), SWI_LE);
    bind_on_any_threads(SWI_CHOLESKY, NULL, &x, &factor);
    assert_same(factor, l, tolerance_of(l));
    assert_same(factor, swi_tril(factor, 0), 0);
  }
}

static void a_late_negative_pivot_spoils_the_whole_factor(void **state) {
  for (int i = 0; i < ORDERS; i++) {
    int64_t n = orders[i];
    sw_value is_last = sw_eq(swi_iota(SW_I32, SW_INTS(n, n), 0), n - 1), eye = sw_eye(n, SW_F64);
    sw_value x = sw_ifelse(is_last, sw_negate(eye), eye);
    assert_same(swi_unary(SWI_CHOLESKY, x), swi_full_like(x, NAN), 0);
  }
}

/* With partial pivoting, no element of L is greater than 1. */
static void check_lu(sw_value x) {
  sw_value lu[SWI_LU_RESULTS];
  bind_on_any_threads(SWI_LU, NULL, &x, lu);
  sw_value l = swi_lu_lower(lu[SWI_LU_FACTORS]), u = swi_lu_upper(lu[SWI_LU_FACTORS]);
  assert_values(sw_max(sw_abs(l), SW_ALL, 0), 1);
  assert_same(swi_matmul(l, u), swi_take_rows(x, lu[SWI_LU_PERMUTATION]), tolerance_of(x));
}

static void lu_reproduces_matrices_of_every_shape(void **state) {
  for (int i = 0; i < 3 * ORDERS; i++) {
    sw_scope scope = sw_open();
    int64_t m = orders[i % ORDERS], n = i < ORDERS ? m : orders[draw(ORDERS)];
    check_lu(in_any_layout(scrambled_floats(either_dtype(), SW_INTS(m, n))));
    assert_ok(sw_close(scope));
  }
  check_lu(sw_zeros(SW_INTS(70, 40), SW_F64));
}

/* Zeros come first, and then equal candidates. */
static void the_first_of_equal_pivots_wins(void **state) {
  for (int first = 1; first < 70; first += 17) {
    sw_value rows = swi_iota(SW_I32, SW_INTS(100, 1), 0), lu[SWI_LU_RESULTS];
    sw_value x = sw_convert(sw_negate(sw_convert(sw_ge(rows, first), SW_I32)), either_dtype());
    assert_ok(swi_bind(SWI_LU, NULL, 1, &x, lu));
    assert_values(lu[SWI_LU_SWAPS], first);
  }
}

static void solves_recover_known_unknowns(void **state) {
  static const int64_t sides[] = {1, 1, 2, 9, 33, 140};
  for (int i = 0; i < ORDERS * 8; i++) {
    sw_scope scope = sw_open();
    bool left = i & 1, lower = i & 2, unit = i & 4;
    int64_t n = orders[i / 8], count = sides[draw(SWI_COUNT_OF(sides))];
    sw_value full = dominant_diagonal(either_dtype(), n), solution;
    swi_prim read = lower ? (unit ? SWI_LT : SWI_LE) : (unit ? SWI_GT : SWI_GE);
    sw_value a = swi_where_diagonal(full, read, 0, swi_identity_like(full));
    sw_value x = scrambled_floats(sw_dtype_of(a), left ? SW_INTS(n, count) : SW_INTS(count, n));
    const sw_value in[] = {only(full, read),
                           in_any_layout(left ? swi_matmul(a, x) : swi_matmul(x, a))};
    swi_params params = {.triangular_solve = {left, lower, unit, false}};
    bind_on_any_threads(SWI_TRIANGULAR_SOLVE, &params, in, &solution);
    assert_same(solution, x, tolerance_of(x));
    assert_ok(sw_close(scope));
  }
}

static void inverts_a_large_transposed_triangle(void **state) {
  sw_value l = swi_tril(dominant_diagonal(SW_F64, 260), 0), inverse;
  const sw_value in[] = {l, swi_identity_like(l)};
  swi_params params = {.triangular_solve = {.left = true, .lower = true, .transpose = true}};
  bind_on_any_threads(SWI_TRIANGULAR_SOLVE, &params, in, &inverse);
  assert_same(swi_crossprod(l, inverse), in[1], 1e-12);
}

/* Zeros among the sides are skipped only if the matrix would leave them so. */
static void a_singular_matrix_spoils_zero_unknowns(void **state) {
  enum { N = 150 };
  sw_value rows = swi_iota(SW_I32, SW_INTS(N, N), 0), eye = sw_eye(N, SW_F64);
  sw_value singular = sw_ifelse(sw_eq(rows, 10), 0, eye);
  sw_value infinite = sw_ifelse(sw_and(sw_eq(rows, 10), sw_lt(swi_flip(rows), 10)), INFINITY, eye);
  sw_value zeros = swi_full_like(eye, 0), spoilt = sw_ifelse(sw_ge(rows, 10), NAN, zeros);
  assert_same(swi_triangular_solve(singular, zeros, SWI_SOLVE_LOWER), spoilt, 0);
  assert_same(swi_triangular_solve(infinite, zeros, SWI_SOLVE_LOWER), spoilt, 0);
}

static void threads_share_a_batch(void **state) {
  sw_value l = swi_tril(scrambled_floats(SW_F64, SW_INTS(30, 35, 35)), -1), factor;
  l = sw_add(sw_div(l, 35), swi_identity_like(l));
  sw_value x = swi_tcrossprod(l, l);
  bind_on_any_threads(SWI_CHOLESKY, NULL, &x, &factor);
  assert_same(factor, l, 1e-12);

  /* Each matrix asks for scratch memory. */
  swi_fail_allocation(20, false);
  sw_value failed = swi_unary(SWI_CHOLESKY, x);
  assert_true(swi_fail_allocation(-1, false));
  assert_fails(sw_check(failed), "out of memory");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(cholesky_recovers_a_known_factor),
      TEST(a_late_negative_pivot_spoils_the_whole_factor),
      TEST(lu_reproduces_matrices_of_every_shape),
      TEST(the_first_of_equal_pivots_wins),
      TEST(solves_recover_known_unknowns),
      TEST(inverts_a_large_transposed_triangle),
      TEST(a_singular_matrix_spoils_zero_unknowns),
      TEST(threads_share_a_batch),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
