/* The kernel of dot_general at sizes and strides that reach each of its methods.
 * The references multiply elementwise and sum. */
#include "backend/dense/dense.h"
#include "ops/matrices.h"
#include "support/scrambled.h"

static sw_value reference_matmul(sw_value a, sw_value b) {
  int rank = sw_rank(a);
  sw_value terms = sw_mul(swi_insert_axis(a, rank, sw_size(b, -1)),
                          swi_insert_axis(b, rank - 2, sw_size(a, -2)));
  return swi_over_axes(SWI_SUM, terms, SW_INTS(rank - 1));
}

enum { PLAIN, TRANSPOSED, SLICED, REVERSED, REPEATED, LAYOUTS };

static sw_value matrix(sw_dtype dtype, int64_t m, int64_t n, int layout) {
  switch (layout) {
  case TRANSPOSED: return swi_flip(scrambled_integers(dtype, SW_INTS(n, m)));
  case SLICED: return swi_columns(scrambled_integers(dtype, SW_INTS(m, n + 3)), 2, n + 2);
  case REVERSED: return swi_over_axes(SWI_REV, matrix(dtype, m, n, PLAIN), SW_INTS(0, 1));
  case REPEATED: return swi_in_each_row(scrambled_integers(dtype, SW_INTS(n)), m);
  default: return scrambled_integers(dtype, SW_INTS(m, n));
  }
}

static void check_product(sw_value a, sw_value b) {
  assert_same(swi_matmul(a, b), reference_matmul(a, b), 0);
}

static void multiplies_every_shape_in_every_layout(void **state) {
  static const int64_t sizes[][3] = {{3, 2, 4},    {7, 9, 19},   {13, 300, 5}, {1, 5000, 1},
                                     {1, 70, 300}, {300, 70, 1}, {1, 90, 3},   {37, 1, 41},
                                     {66, 65, 67}, {300, 2, 270}};
  static const sw_dtype dtypes[] = {SW_F32, SW_F64, SW_I32, SW_I64};
  for (size_t s = 0; s < sizeof sizes / sizeof *sizes; s++) {
    for (int layouts = 0; layouts < LAYOUTS * LAYOUTS; layouts++) {
      sw_scope scope = sw_open();
      sw_dtype dtype = dtypes[draw(4)];
      check_product(matrix(dtype, sizes[s][0], sizes[s][1], layouts / LAYOUTS),
                    matrix(dtype, sizes[s][1], sizes[s][2], layouts % LAYOUTS));
      assert_ok(sw_close(scope));
    }
  }
}

static void shares_large_products_between_threads(void **state) {
  check_product(matrix(SW_F64, 3, 50001, TRANSPOSED), matrix(SW_F64, 50001, 1, PLAIN));
  check_product(matrix(SW_F32, 1, 140001, PLAIN), matrix(SW_F32, 140001, 1, SLICED));
  check_product(matrix(SW_I32, 29, 2501, SLICED), matrix(SW_I32, 2501, 30, TRANSPOSED));
  check_product(matrix(SW_I64, 300, 60, PLAIN), matrix(SW_I64, 60, 140, TRANSPOSED));
  check_product(scrambled_integers(SW_F32, SW_INTS(40, 30, 5, 9)),
                scrambled_integers(SW_F32, SW_INTS(40, 30, 9, 7)));
}

/* Integers are not cut, and are the reference. */
static void check_cut_product(sw_ints a_shape, sw_ints b_shape, const sw_ints axes[4]) {
  sw_value a = scrambled_integers(SW_I32, a_shape), b = scrambled_integers(SW_I32, b_shape);
  assert_same(
      swi_dot(sw_convert(a, SW_F32), sw_convert(b, SW_F32), axes[0], axes[1], axes[2], axes[3]),
      sw_convert(swi_dot(a, b, axes[0], axes[1], axes[2], axes[3]), SW_F32), 0);
}

static void cuts_a_long_f32_product_along_any_axes(void **state) {
  check_cut_product(SW_INTS(3, 2, 5003), SW_INTS(5003, 4, 2),
                    (sw_ints[]){SW_INTS(2), SW_INTS(0), SW_INTS(1), SW_INTS(2)});
  check_cut_product(SW_INTS(70, 2, 90, 3), SW_INTS(90, 3, 70),
                    (sw_ints[]){SW_INTS(0, 2), SW_INTS(2, 0), SW_INTS(3), SW_INTS(1)});
  check_cut_product(SW_INTS(24, 25, 26), SW_INTS(26, 24, 25),
                    (sw_ints[]){SW_INTS(0, 1, 2), SW_INTS(1, 2, 0), SW_NONE, SW_NONE});
  check_cut_product(SW_INTS(0, 5000), SW_INTS(5000, 2),
                    (sw_ints[]){SW_INTS(1), SW_INTS(0), SW_NONE, SW_NONE});

  /* This result is too large to keep one for each piece. */
  sw_value tall = sw_ones(SW_INTS(4099, 1100), SW_F32), counts = swi_crossprod(tall, tall);
  assert_values(sw_min(counts, SW_ALL, 0), 4099);
  assert_values(sw_max(counts, SW_ALL, 0), 4099);
}

static void fills_both_triangles_of_a_gram_matrix(void **state) {
  for (sw_dtype dtype = SW_F32; dtype <= SW_F64; dtype++) {
    sw_value x = matrix(dtype, 75, 70, PLAIN);
    check_product(swi_flip(x), x);
    check_product(x, swi_flip(x));
  }
}

/* Integers have no such short cut, and are the reference. */
static void leaves_out_blocks_of_zeros(void **state) {
  for (int i = 0; i < 9; i++) {
    sw_scope scope = sw_open();
    sw_value a = matrix(SW_I32, 257, 270, PLAIN), b = matrix(SW_I32, 270, 263, PLAIN);
    a = i / 3 == 0 ? a : i / 3 == 1 ? sw_tril(a, -70) : sw_triu(a, 3);
    b = i % 3 == 0 ? b : i % 3 == 1 ? sw_tril(b, 0) : sw_triu(b, 140);
    sw_dtype dtype = i % 2 ? SW_F32 : SW_F64;
    sw_value by_columns = swi_flip(sw_convert(swi_flip(b), dtype));
    assert_same(swi_matmul(sw_convert(a, dtype), by_columns), sw_convert(swi_matmul(a, b), dtype),
                0);
    assert_ok(sw_close(scope));
  }
}

static void a_block_of_zeros_times_infinity_is_nan(void **state) {
  sw_value ones = sw_ones(SW_INTS(256, 256), SW_F64);
  sw_value spoilt = sw_subset_assign(ones, SW_LIST(sw_int(255), sw_int(0)), INFINITY, false);
  sw_value product = swi_matmul(sw_tril(ones, 0), spoilt);
  assert_values(sw_sum(sw_is_nan(product), SW_ALL, 0), 255);
}

static sw_value with_nan_at(sw_value x, int64_t i, int64_t j) {
  return sw_subset_assign(x, SW_LIST(sw_int(i), sw_int(j)), NAN, false);
}

static sw_value count_of_nans(sw_value x) { return sw_sum(sw_is_nan(x), SW_ALL, 0); }

static void zero_times_nan_is_nan(void **state) {
  for (sw_dtype dtype = SW_F32; dtype <= SW_F64; dtype++) {
    sw_value zeros = sw_zeros(SW_INTS(200, 100), dtype), x = with_nan_at(zeros, 0, 0);
    assert_values(count_of_nans(swi_crossprod(x, x)), 199);
    assert_values(count_of_nans(swi_tcrossprod(x, x)), 399);
    assert_values(count_of_nans(swi_crossprod(x, zeros)), 100);
    assert_values(count_of_nans(sw_matmul(x, sw_zeros(SW_INTS(100), dtype))), 1);

    /* Substitution spreads it from the first unknown that meets it to all the later ones. */
    sw_value eye = sw_eye(100, dtype), spoilt = with_nan_at(eye, 60, 10);
    for (int64_t sides = 1; sides <= 3; sides += 2) {
      sw_value b = sw_zeros(SW_INTS(100, sides), dtype);
      unsigned right = SWI_SOLVE_LOWER | SWI_SOLVE_RIGHT;
      assert_values(count_of_nans(swi_triangular_solve(spoilt, b, SWI_SOLVE_LOWER)), 40 * sides);
      assert_values(count_of_nans(swi_triangular_solve(spoilt, swi_flip(b), right)), 11 * sides);
      b = with_nan_at(b, 30, 0);
      assert_values(count_of_nans(swi_triangular_solve(eye, b, SWI_SOLVE_LOWER)), 70);
      assert_values(count_of_nans(swi_triangular_solve(eye, swi_flip(b), right)), 31);
    }
    assert_values(sw_det(spoilt), NAN);
    assert_values(sw_det(swi_flip(spoilt)), NAN);
    assert_values(count_of_nans(sw_chol(spoilt, true)), 10000);
  }
}

static void solves_around_zeros_on_every_side(void **state) {
  for (int i = 0; i < 8; i++) {
    sw_scope scope = sw_open();
    bool left = i & 1, lower = i & 2;
    int64_t n = left ? 258 : 265;
    sw_value a = sw_add(sw_div(scrambled_floats(SW_F64, SW_INTS(n, n)), n), sw_eye(n, SW_F64));
    sw_value b = scrambled_floats(SW_F64, SW_INTS(258, 265));
    a = lower ? sw_tril(a, 0) : sw_triu(a, 0);
    b = i & 4 ? sw_tril(b, 0) : sw_triu(b, 0);
    sw_value x = sw_triangular_solve(a, b, left, lower, false, false);
    assert_same(left ? swi_matmul(a, x) : swi_matmul(x, a), b, 1e-13);
    assert_ok(sw_close(scope));
  }
}

static void narrow_integers_wrap_and_bools_do_not(void **state) {
  sw_value ones = sw_fill(1, SW_INTS(1, 256), SW_I8), all = sw_convert(ones, SW_BOOL);
  assert_values(swi_tcrossprod(ones, ones), 0);
  assert_values(swi_tcrossprod(all, all), 1);
  check_product(matrix(SW_I16, 9, 20, TRANSPOSED), matrix(SW_I16, 20, 11, REPEATED));
}

static void blends_into_a_strided_result(void **state) {
  static const int64_t sizes[][3] = {
      {2, 3, 2}, {20, 300, 10}, {1, 80, 90}, {90, 80, 1}, {70, 70, 70}};
  for (size_t s = 0; s < sizeof sizes / sizeof *sizes; s++) {
    int64_t m = sizes[s][0], k = sizes[s][1], n = sizes[s][2];
    sw_value a = matrix(SW_F64, m, k, PLAIN), b = matrix(SW_F64, k, n, PLAIN);
    sw_value before = matrix(SW_F64, m, n + 1, PLAIN);
    size_t count = (size_t)sw_count(before);
    double *c = swi_scratch(count, sizeof *c);
    assert_ok(sw_read(before, c, count * sizeof *c));
    swi_product product = {
        SW_F64, m,    n, k, -2, 0.5, swi_row_major(sw_data(a), k), swi_row_major(sw_data(b), n),
        c,      n + 1};
    assert_ok(swi_gemm(&product));
    sw_value blended =
        sw_sub(sw_mul(swi_columns(before, 0, n), 0.5), sw_mul(reference_matmul(a, b), 2));
    assert_same(sw_array(c, SW_F64, sw_shape(before)),
                swi_stack_columns(blended, swi_columns(before, n, n + 1)), 0);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
    TEST(multiplies_every_shape_in_every_layout),
    TEST(shares_large_products_between_threads),
#if HAS_SPEED
    TEST(cuts_a_long_f32_product_along_any_axes),
#endif
    TEST(fills_both_triangles_of_a_gram_matrix),
    TEST(narrow_integers_wrap_and_bools_do_not),
    TEST(blends_into_a_strided_result),
    TEST(leaves_out_blocks_of_zeros),
    TEST(a_block_of_zeros_times_infinity_is_nan),
    TEST(zero_times_nan_is_nan),
    TEST(solves_around_zeros_on_every_side),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
