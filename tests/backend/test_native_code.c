/* The C that is written for nests, at sizes on both sides of its vectors and tiles. A sanitized
 * build has the generated code sanitized too. */
#include <float.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/system/environment.h"
#include "runtime/bind.h"
#include "support/folders.h"
#include "support/scrambled.h"

static void expect_eager_results(sw_callback f, sw_value argument, double tolerance) {
  assert_ok(sw_use_backend(SW_NATIVE));
  assert_same(sw_call(sw_jit(sw_closure(f, NULL)), argument), f(argument, NULL), tolerance);
}

/* Of neighbouring items, where the second is transposed if that is how it fits. */
static sw_value products(sw_value factors, void *data) {
  sw_value results[32];
  int count = sw_length(factors) / 2;
  for (int i = 0; i < count; i++) {
    sw_value a = sw_at(factors, 2 * i), b = sw_at(factors, 2 * i + 1);
    results[i] = sw_size(a, 1) == sw_size(b, 0)   ? sw_matmul(a, b)
                 : sw_size(a, 1) == sw_size(b, 1) ? sw_tcrossprod(a, b)
                                                  : sw_crossprod(a, b);
  }
  return sw_list(count, results, NULL);
}

static void products_cover_their_edges(void **state) {
  static const int64_t shapes[][4] = {
      {1, 5, 5, 70},    {3, 9, 9, 37},   {13, 7, 7, 17}, {11, 6, 6, 5},
      {9, 19, 19, 1},   {3, 21, 6, 21},  {20, 9, 13, 9}, {30, 7, 30, 1},
      {29, 6, 29, 11},  {1003, 9, 9, 7}, {40, 3, 3, 2},  {130, 90, 90, 101},
      {20, 40, 70, 40}, {15, 2, 2, 35},  {6, 7, 7, 1},   {70, 5, 5, 3}};
  enum { COUNT = 2 * SWI_COUNT_OF(shapes) };
  sw_value factors[COUNT];
  for (int i = 0; i < COUNT; i++)
    factors[i] = scrambled_integers(i / 2 % 2 ? SW_F32 : SW_F64,
                                    (sw_ints){2, shapes[i / 2] + (ptrdiff_t)(i % 2) * 2});
  expect_eager_results(products, sw_list(COUNT, factors, NULL), 0);
}

static sw_value reductions(sw_value arrays, void *data) {
  sw_value results[8];
  for (int i = 0; i < sw_length(arrays); i++) {
    sw_value x = sw_at(arrays, i);
    results[i] = SW_LIST(sw_prim_sum(x, SW_ALL, 0), sw_prim_sum(x, SW_INTS(0), 0),
                         sw_max(x, SW_INTS(1), 0), sw_which_min(x, SW_INTS(1), 0));
  }
  return sw_list(sw_length(arrays), results, NULL);
}

static void reductions_cover_their_edges(void **state) {
  expect_eager_results(reductions,
                       SW_LIST(scrambled_integers(SW_F64, SW_INTS(67, 19)),
                               scrambled_integers(SW_F32, SW_INTS(3, 2051)),
                               scrambled_integers(SW_I8, SW_INTS(1501, 3))),
                       0);
}

static sw_value extremes(sw_value arrays, void *data) {
  sw_value results[8];
  for (int i = 0; i < sw_length(arrays); i++) {
    sw_value x = sw_at(arrays, i);
    results[i] = SW_LIST(sw_div(1, sw_max(x, SW_INTS(0), 0)), sw_which_max(x, SW_INTS(0), 0),
                         sw_div(1, sw_min(x, SW_INTS(1), 0)), sw_which_min(x, SW_INTS(1), 0));
  }
  return sw_list(sw_length(arrays), results, NULL);
}

/* Mostly zeros of both signs, with some NaN and some that are less. */
static sw_value close_calls(sw_dtype dtype, sw_ints shape) {
  sw_value x = scrambled_floats(dtype, shape);
  return sw_ifelse(sw_gt(x, 0.9), NAN, sw_ifelse(sw_lt(x, -0.9), x, sw_mul(x, 0)));
}

/* As scalars, in overlapping vectors, and packed. */
static void short_searches_keep_nan_and_ties(void **state) {
  expect_eager_results(
      extremes,
      SW_LIST(close_calls(SW_F64, SW_INTS(3, 5)), close_calls(SW_F64, SW_INTS(6, 10)),
              close_calls(SW_F32, SW_INTS(5, 13)), close_calls(SW_F64, SW_INTS(1009, 6))),
      0);
}

static sw_value plus_transpose(sw_value x, void *data) { return sw_add(x, sw_t(x)); }

static void a_large_transposition_goes_by_blocks(void **state) {
  expect_eager_results(plus_transpose, scrambled_integers(SW_F32, SW_INTS(205, 205)), 0);
}

static sw_value powers(sw_value x, void *data) {
  static const double exponents[] = {-4, -1.5, -1, -0.5, 0, 0.5, 2.5, 3, 4.5};
  sw_value results[SWI_COUNT_OF(exponents)];
  for (int i = 0; i < SWI_COUNT_OF(exponents); i++) {
    sw_value y = sw_pow(x, exponents[i]);
    results[i] = SW_LIST(y, sw_div(1, y)); /* which tells the zeros apart */
  }
  return sw_list(SWI_COUNT_OF(exponents), results, NULL);
}

static void small_powers_keep_their_special_values(void **state) {
  expect_eager_results(
      powers, VECTOR(SW_F64, 0, -0.0, INFINITY, -INFINITY, NAN, -2, 1, 4, 0.3, 1e200, 1e-310),
      1e-15);
}

static sw_value bounds(sw_value x, void *data) {
  sw_value y = sw_concatenate(SW_LIST(sw_pmax(x, 0.0), sw_pmax(-0.0, x), sw_pmin(x, 0.0),
                                      sw_pmin(x, -0.0), sw_pmax(x, 2), sw_pmin(NAN, x)),
                              0);
  return sw_div(1, y);
}

static void constant_bounds_keep_nan_and_order_the_zeros(void **state) {
  expect_eager_results(bounds, VECTOR(SW_F64, 0, -0.0, NAN, -1, 3), 0);
}

static sw_value wrap_around(sw_value x, void *data) {
  return SW_LIST(sw_add(x, x), sw_mul(x, x), sw_negate(x), sw_div(x, sw_rev(x, SW_ALL)),
                 sw_shift_left(x, x), swi_gather(x, x, 0), sw_prim_cumsum(x, 0));
}

static void integers_wrap_and_indices_are_clamped(void **state) {
  expect_eager_results(wrap_around, VECTOR(SW_I32, INT32_MIN, INT32_MAX, 0, 31, 32, 7, 3, -1), 0);
}

/* The gradient in `x` of the elements at `indices`, each weighed by its index. */
static sw_value weighed_elements(sw_value x, void *indices) {
  sw_value at = *(sw_value *)indices;
  return sw_sum(sw_mul(swi_gather(x, at, 0), at), SW_ALL, 0);
}

static sw_value gradient_of_gather(sw_value indices, void *data) {
  return sw_call(sw_grad(sw_closure(weighed_elements, &indices)), sw_fill(0, SW_INTS(9), SW_F64));
}

static void the_gradient_of_a_gather_clamps_as_the_gather_does(void **state) {
  assert_ok(sw_use_backend(SW_NATIVE));
  sw_value indices = VECTOR(SW_I32, -7, 2, 2, 8, 9, 100, 0, 3, 2);
  assert_values(sw_call(sw_jit(sw_closure(gradient_of_gather, NULL)), indices), -7, 0, 6, 3, 0, 0,
                0, 0, 117);
}

static sw_value indicators(sw_value pair, void *data) {
  sw_value x = sw_at(pair, 0), above = sw_gt(x, 0);
  return SW_LIST(sw_convert(above, SW_F32), sw_convert(above, SW_F64),
                 sw_mul(sw_convert(sw_at(pair, 1), SW_F64), x));
}

static void bools_become_floats_in_vectors(void **state) {
  sw_value x = scrambled_floats(SW_F64, SW_INTS(101));
  expect_eager_results(indicators, SW_LIST(x, sw_lt(x, 0.25)), 0);
}

/* Of a pair of matrices, whose two columns are the real and the imaginary parts. */
static sw_value complex_product(sw_value pair, void *data) {
  sw_value a = sw_select(sw_at(pair, 0), 1, 0), b = sw_select(sw_at(pair, 0), 1, 1);
  sw_value c = sw_select(sw_at(pair, 1), 1, 0), d = sw_select(sw_at(pair, 1), 1, 1);
  sw_value real = sw_sub(sw_mul(a, c), sw_mul(b, d)),
           imaginary = sw_add(sw_mul(a, d), sw_mul(b, c));
  return sw_concatenate(
      SW_LIST(sw_unsqueeze(real, SW_INTS(1)), sw_unsqueeze(imaginary, SW_INTS(1))), 1);
}

static void vectors_do_not_fuse_a_complex_product(void **state) {
  for (sw_dtype dtype = SW_F32; dtype <= SW_F64; dtype++) {
    sw_value x = sw_fill(0.1, SW_INTS(100000, 2), dtype), y = sw_fill(0.1, sw_shape(x), dtype);
    expect_eager_results(complex_product, SW_LIST(x, y), 0);
  }
}

static sw_value needs_ieee(sw_value x, void *data) {
  return SW_LIST(sw_is_nan(x), sw_sub(sw_add(x, 1e16), 1e16), sw_div(x, 49), sw_mul(x, 0));
}

static void flags_in_cc_cannot_turn_ieee_arithmetic_off(void **state) {
  static const char *const commands[] = {"cc -ffast-math", "cc -Ofast",
                                         "cc -funsafe-math-optimizations -ffinite-math-only",
                                         "clang -ffast-math", "clang -Ofast"};
  for (int i = 0; i < SWI_COUNT_OF(commands); i++) {
    swi_setenv("CC", commands[i]);
    expect_eager_results(needs_ieee, VECTOR(SW_F64, NAN, 0.5, 49, INFINITY), 0);
    volatile double least_normal = DBL_MIN;
    assert_true(least_normal / 2 > 0);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(products_cover_their_edges),
      TEST(reductions_cover_their_edges),
      TEST(short_searches_keep_nan_and_ties),
      TEST(a_large_transposition_goes_by_blocks),
      TEST(small_powers_keep_their_special_values),
      TEST(constant_bounds_keep_nan_and_order_the_zeros),
      TEST(integers_wrap_and_indices_are_clamped),
      TEST(the_gradient_of_a_gather_clamps_as_the_gather_does),
      TEST(bools_become_floats_in_vectors),
      TEST(vectors_do_not_fuse_a_complex_product),
      TEST_IN_FOLDER(flags_in_cc_cannot_turn_ieee_arithmetic_off),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
