/* Reductions, statistics, cumulative functions and sorting. */
#include "ops/expect.h"

#define GAPS VECTOR(SW_F64, 2, NAN, 5, 3)

static void reductions_keep_dtypes_and_identities(void **state) {
  use_f32();
  (void)state;
  sw_value m = counting(SW_I8, SW_INTS(2, 3)), none = sw_zeros(SW_INTS(0, 2), SW_F32);
  expect(sw_sum(m, SW_INTS(-1), SW_KEEP_AXES), "i8[2,1]", 6, 15);
  expect(sw_prod(m, SW_INTS(1), 0), "i8[2]", 6, 120);
  expect(sw_prim_prod(m, SW_INTS(1, 0), 0), "i8[]", 720 - 768);
  expect(sw_max(m, SW_NONE, 0), "i8[2,3]", 1, 2, 3, 4, 5, 6);
  expect(sw_range(m, SW_INTS(0), 0), "i8[2,3]", 1, 2, 3, 4, 5, 6);
  expect(sw_sum(sw_gt(m, 2), SW_ALL, SW_SKIP_NAN), "i32[]", 4);
  expect(sw_prim_sum(sw_gt(m, 2), SW_ALL, 0), "bool[]", 1);
  expect(sw_all(sw_gt(m, 2), SW_INTS(1), 0), "bool[2]", 0, 1);
  expect(sw_any(sw_gt(none, 2), SW_ALL, 0), "bool[]", 0);
  expect(sw_range(none, SW_ALL, 0), "f32[2]", INFINITY, -INFINITY);
  expect(sw_sum(sw_real(2), SW_ALL, SW_KEEP_AXES), "f32[]", 2);
  assert_error(sw_any(m, SW_ALL, 0), "any: `x` must be");
  assert_error(sw_sum(m, SW_INTS(0, -2), 0), "sum: axis 0 is named twice");
  assert_error(sw_sum(m, SW_ALL, SW_WITH_INDICES), "flags");
  assert_error(sw_sum(sw_null(), SW_ALL, 0), "sum:");
}

static void nan_passes_unless_skipped(void **state) {
  (void)state;
  expect(sw_max(GAPS, SW_ALL, 0), "f64[]", NAN);
  expect(sw_range(GAPS, SW_ALL, SW_SKIP_NAN), "f64[2]", 2, 5);
  expect(sw_prod(GAPS, SW_ALL, SW_SKIP_NAN), "f64[]", 30);
  expect(sw_max(VECTOR(SW_F32, NAN), SW_ALL, SW_SKIP_NAN), "f32[]", -INFINITY);
  expect(sw_mean(ARRAY(SW_F64, SW_INTS(3, 2), 1, NAN, 2, 4, NAN, NAN), SW_INTS(1), SW_SKIP_NAN),
         "f64[3]", 1, 3, NAN);
  expect_near(sw_var(GAPS, SW_ALL, 1, SW_SKIP_NAN), "f64[]", 1e-15, 7.0 / 3);
  expect(sw_sd(GAPS, SW_ALL, 1, 0), "f64[]", NAN);
}

static void skipped_values_add_nothing_to_derivatives(void **state) {
  (void)state;
  assert_values(GRADIENT(GAPS, sw_sum(sw_mul(in, in), SW_ALL, SW_SKIP_NAN)), 4, 0, 10, 6);
  assert_values(GRADIENT(GAPS, sw_prod(in, SW_ALL, SW_SKIP_NAN)), 15, 0, 6, 10);
  assert_near(GRADIENT(GAPS, sw_var(in, SW_ALL, 1, SW_SKIP_NAN)), 1e-14, -4.0 / 3, 0, 5.0 / 3,
              -1.0 / 3);
  assert_near(HESSIAN(VECTOR(SW_F64, 1, NAN, 4), sw_var(in, SW_ALL, 1, SW_SKIP_NAN)), 1e-14, 1, 0,
              -1, 0, 0, 0, -1, 0, 1);
  assert_values(GRADIENT(GAPS, sw_quantile(in, 0.25, SW_ALL, SW_QUANTILE_LINEAR, SW_SKIP_NAN)), 0.5,
                0, 0, 0.5);
  assert_values(GRADIENT(GAPS, total(sw_cumsum(in, 0, SW_SKIP_NAN))), 4, 0, 2, 1);
}

static void statistics_of_integers_do_not_overflow(void **state) {
  use_f32();
  (void)state;
  sw_value x = VECTOR(SW_I8, 127, 127, 121);
  expect(sw_mean(x, SW_ALL, 0), "f32[]", 125);
  expect(sw_var(x, SW_ALL, 0, SW_KEEP_AXES), "f32[1]", 8);
  expect(sw_mean(VECTOR(SW_BOOL, 1, 0), SW_ALL, 0), "f32[]", 0.5);
  expect(sw_var(VECTOR(SW_F64, 3), SW_ALL, 1, 0), "f64[]", NAN);
  expect(sw_var(VECTOR(SW_F64, 1e9 + 1, 1e9 + 3), SW_ALL, 1, 0), "f64[]", 2);
  expect(sw_mean(sw_zeros(SW_INTS(0), SW_F32), SW_ALL, 0), "f32[]", NAN);
}

static void quantiles_by_each_method(void **state) {
  (void)state;
  sw_value x = VECTOR(SW_F64, 40, 10, 30, 20), probs = BARE(0, 0.25, 0.5, 1);
  expect(sw_quantile(x, probs, SW_ALL, SW_QUANTILE_LINEAR, 0), "f64[4]", 10, 17.5, 25, 40);
  expect(sw_quantile(x, probs, SW_ALL, SW_QUANTILE_LOWER, 0), "f64[4]", 10, 10, 20, 40);
  expect(sw_quantile(x, probs, SW_ALL, SW_QUANTILE_HIGHER, 0), "f64[4]", 10, 20, 30, 40);
  expect(sw_quantile(x, probs, SW_ALL, SW_QUANTILE_MIDPOINT, 0), "f64[4]", 10, 15, 25, 40);
  expect(sw_quantile(x, probs, SW_ALL, SW_QUANTILE_NEAREST, 0), "f64[4]", 10, 20, 30, 40);
  expect(sw_quantile(VECTOR(SW_F64, -INFINITY, 1, INFINITY), probs, SW_ALL, SW_QUANTILE_LINEAR, 0),
         "f64[4]", -INFINITY, -INFINITY, 1, INFINITY);
  expect(sw_quantile(VECTOR(SW_F64, 0.1, 0.1), 0.3, SW_ALL, SW_QUANTILE_LINEAR, 0), "f64[]", 0.1);
  assert_values(GRADIENT(VECTOR(SW_F64, 1, 2, 2, 3), sw_median(in, SW_ALL, SW_QUANTILE_LINEAR, 0)),
                0, 0.5, 0.5, 0);
  assert_error(sw_quantile(x, 1.5, SW_ALL, SW_QUANTILE_LINEAR, 0), "not be 1.5");
  assert_error(sw_quantile(x, NAN, SW_ALL, SW_QUANTILE_LINEAR, 0), "NaN");
  assert_error(sw_median(x, SW_ALL, (sw_quantile_method)9, 0), "median:");
  assert_error(JITTED(sw_real(0.5), sw_quantile(x, in, SW_ALL, SW_QUANTILE_LINEAR, 0)), "known");
}

static void quantiles_by_slice(void **state) {
  use_f32();
  (void)state;
  sw_value m = ARRAY(SW_F32, SW_INTS(3, 3), 1, 5, NAN, 3, NAN, NAN, 2, 7, NAN);
  expect(sw_median(m, SW_INTS(0), SW_QUANTILE_LINEAR, 0), "f32[3]", 2, NAN, NAN);
  expect(sw_quantile(m, BARE(0, 0.5), SW_INTS(0), SW_QUANTILE_LINEAR, SW_SKIP_NAN | SW_KEEP_AXES),
         "f32[2,1,3]", 1, 5, NAN, 2, 6, NAN);
  expect(sw_median(counting(SW_I32, SW_INTS(2, 2, 2)), SW_INTS(0, 2), SW_QUANTILE_LINEAR, 0),
         "f32[2]", 3.5, 5.5);
  expect(sw_median(sw_real(4), SW_ALL, SW_QUANTILE_LINEAR, 0), "f32[]", 4);
  expect(sw_median(sw_zeros(SW_INTS(2, 0), SW_F32), SW_INTS(1), SW_QUANTILE_LINEAR, 0), "f32[2]",
         NAN, NAN);
}

static void rowsum_adds_by_group(void **state) {
  (void)state;
  sw_value m = counting(SW_F64, SW_INTS(3, 2));
  expect(sw_rowsum(m, VECTOR(SW_I32, 2, 0, 2), 3), "f64[3,2]", 3, 4, 0, 0, 6, 8);
  use_r_convention();
  sw_value v = VECTOR(SW_F64, 1, 2, 4);
  expect(sw_rowsum(v, BARE(2, 1, 2), 2), "f64[2]", 2, 5);
  expect(sw_rowsum(v, VECTOR(SW_U8, 1, 1, 1), 2), "f64[2]", 7, 0);
  assert_values(GRADIENT(v, total(sw_mul(sw_rowsum(in, BARE(2, 1, 2), 2), BARE(10, 20)))), 20, 10,
                20);
  assert_error(sw_rowsum(v, BARE(1, 2, 3), 2), "rowsum: index 3 is out of range");
  assert_error(sw_rowsum(v, BARE(1, 2), 2), "one index per row");
  assert_error(sw_rowsum(v, v, 2), "f64");
  assert_error(sw_rowsum(v, BARE(1, 1, 1), INT64_MAX), "limit");
}

static void cumulative_functions(void **state) {
  (void)state;
  sw_value m = counting(SW_I32, SW_INTS(2, 2)), ties = VECTOR(SW_F32, 1, 3, 3, 2);
  expect(sw_cumsum(m, SW_FLAT, 0), "i32[4]", 1, 3, 6, 10);
  expect(sw_cumprod(m, 0, 0), "i32[2,2]", 1, 2, 3, 8);
  expect(sw_cumsum(VECTOR(SW_BOOL, 1, 0, 1), 0, 0), "i32[3]", 1, 1, 2);
  expect(sw_prim_cumsum(VECTOR(SW_BOOL, 0, 1, 1), 0), "bool[3]", 0, 1, 1);
  expect(sw_cummax(GAPS, 0, 0), "f64[4]", 2, NAN, NAN, NAN);
  expect(sw_cummax(GAPS, 0, SW_SKIP_NAN), "f64[4]", 2, 2, 5, 5);
  expect(sw_get(sw_cummax(ties, 0, SW_WITH_INDICES), "indices"), "i32[4]", 0, 1, 2, 2);
  expect_empty(sw_get(sw_prim_cummin(sw_zeros(SW_INTS(0), SW_F32), 0), "indices"), "i32[0]");
  use_r_convention();
  expect(sw_cumsum(m, SW_FLAT, 0), "i32[4]", 1, 4, 6, 10);
  expect(sw_get(sw_cummin(GAPS, 0, SW_WITH_INDICES | SW_SKIP_NAN), "indices"), "i32[4]", 1, 1, 1,
         1);
  assert_error(sw_cumsum(m, 2, 0), "cumsum: axis 3 is out of range");
}

static void sorting_is_stable_with_nan_last(void **state) {
  use_f32();
  (void)state;
  sw_value x = VECTOR(SW_F64, 2, -NAN, 0.0, -0.0, 2), m = ARRAY(SW_I32, SW_INTS(2, 2), 4, 1, 2, 3);
  expect(sw_sort(x, SW_FLAT, false), "f64[5]", 0, 0, 2, 2, NAN);
  expect(sw_order(x, 0, false), "i32[5]", 2, 3, 0, 4, 1);
  expect(sw_order(x, 0, true), "i32[5]", 1, 0, 4, 2, 3);
  expect(sw_sort(m, 0, false), "i32[2,2]", 2, 1, 4, 3);
  expect(sw_at(sw_prim_sort(SW_LIST(VECTOR(SW_BOOL, 1, 0), BARE(5, 6)), 0, false), 1), "f32[2]", 6,
         5);
  expect_empty(sw_order(sw_zeros(SW_INTS(2, 0), SW_F32), 1, false), "i32[2,0]");
  use_r_convention();
  expect(sw_order(m, SW_FLAT, false), "i32[4]", 3, 2, 4, 1);
  assert_error(sw_sort(sw_real(1), SW_FLAT, false), "sort: `x` must have an axis");
  assert_error(sw_prim_sort(SW_LIST(x, m), 0, false), "prim_sort:");
}

static void top_k_pools_axes(void **state) {
  (void)state;
  sw_value x = VECTOR(SW_F32, -NAN, 3, NAN, -INFINITY, 3, -1);
  expect(sw_get(sw_top_k(x, 6, SW_ALL, SW_WITH_INDICES), "indices"), "i32[6]", 2, 1, 4, 5, 3, 0);
  expect(sw_get(sw_prim_top_k(VECTOR(SW_U8, 1, 255, 7), 2, 0), "values"), "ui8[2]", 255, 7);
  sw_value cube = counting(SW_F64, SW_INTS(2, 3, 2));
  expect(sw_top_k(cube, 2, SW_INTS(2, 0), 0), "f64[2,3]", 8, 10, 12, 7, 9, 11);
  assert_values(GRADIENT(VECTOR(SW_F64, 3, 1, 3), total(sw_top_k(in, 1, SW_ALL, 0))), 1, 0, 0);
  use_r_convention();
  expect(sw_get(sw_top_k(cube, 2, SW_INTS(2, 0), SW_WITH_INDICES), "indices"), "i32[2,3]", 4, 2, 4,
         2, 4, 2);
  assert_error(sw_top_k(x, 7, SW_ALL, 0), "top_k: `k` must be from 1 to 6, not 7");
  assert_error(sw_top_k(sw_real(1), 1, SW_ALL, 0), "no axis");
}

/* With as many as there are, top_k is one sort. Few values make many ties. */
static void a_few_of_many_are_the_first_of_all(void **state) {
  (void)state;
  const int64_t sizes[] = {192, 200, 1001};
  for (int i = 0; i < 6; i++) {
    int64_t n = sizes[i % 3];
    sw_value draws = sw_sample_int(SW_INTS(2, n, 3), sw_rng_state(i), 20 * (i + 1), SW_I32);
    sw_value x = sw_convert(sw_get(draws, "values"), i < 3 ? SW_I16 : SW_F32);
    if (i >= 3) x = sw_ifelse(sw_eq(x, 0), -NAN, x);
    sw_value few = sw_top_k(x, 3, SW_INTS(1), SW_WITH_INDICES);
    sw_value all = sw_top_k(x, n, SW_INTS(1), SW_WITH_INDICES);
    for (int part = 0; part < 2; part++)
      assert_same(sw_at(few, part), sw_select(sw_at(all, part), 1, sw_span(0, 3, 1)), 0);
  }
  sw_value ramp = counting(SW_F64, SW_INTS(203));
  sw_value slopes = GRADIENT(ramp, total(sw_top_k(in, 2, SW_ALL, 0)));
  assert_same(slopes, sw_convert(sw_ge(ramp, sw_select(ramp, 0, 201)), SW_F64), 0);
}

static void which_finds_the_first(void **state) {
  (void)state;
  sw_value m = ARRAY(SW_I32, SW_INTS(2, 3), 1, 9, 0, 9, 2, 0);
  expect(sw_which_max(m, SW_ALL, 0), "i32[]", 1);
  expect(sw_which_min(m, SW_INTS(0), SW_KEEP_AXES), "i32[1,3]", 0, 1, 0);
  expect(sw_which_max(GAPS, SW_ALL, 0), "i32[]", 1);
  expect(sw_prim_which_max(GAPS, 0, 0), "i32[]", 2);
  expect(sw_which_max(VECTOR(SW_F32, NAN, -INFINITY), SW_ALL, SW_SKIP_NAN), "i32[]", 1);
  expect(sw_which_min(VECTOR(SW_F32, NAN, NAN), SW_ALL, SW_SKIP_NAN), "i32[]", 0);
  use_r_convention();
  assert_ok(sw_use_dtypes(SW_NO_DTYPE, SW_I64));
  expect(sw_which_max(m, SW_ALL, 0), "i64[]", 2);
  expect(sw_which_min(m, SW_INTS(1, 0), 0), "i64[]", 5);
  assert_error(sw_which_max(sw_zeros(SW_INTS(0), SW_F32), SW_ALL, 0), "no elements");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(reductions_keep_dtypes_and_identities),
      TEST(nan_passes_unless_skipped),
      TEST(skipped_values_add_nothing_to_derivatives),
      TEST(statistics_of_integers_do_not_overflow),
      TEST(quantiles_by_each_method),
      TEST(quantiles_by_slice),
      TEST(rowsum_adds_by_group),
      TEST(cumulative_functions),
      TEST(sorting_is_stable_with_nan_last),
      TEST(top_k_pools_axes),
      TEST(a_few_of_many_are_the_first_of_all),
      TEST(which_finds_the_first),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
