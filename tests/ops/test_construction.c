/* Arrays made from a rule, and triangles. */
#include "ops/expect.h"

static void fill_takes_only_what_the_dtype_holds(void **state) {
  use_f32();
  (void)state;
  expect(sw_fill(0.1, SW_INTS(2), SW_F64), "f64[2]", 0.1, 0.1);
  expect(sw_fill(3, SW_NONE, SW_NO_DTYPE), "i32[]", 3);
  expect(sw_fill(-128.0, SW_INTS(1), SW_I8), "i8[1]", -128);
  expect(sw_fill(1.0, SW_INTS(1), SW_BOOL), "bool[1]", 1);
  expect(sw_fill(SCALAR(SW_I32, 4), SW_INTS(2), SW_F32), "f32[2]", 4, 4);
  expect(sw_ones_like(VECTOR(SW_U8, 7, 7)), "ui8[2]", 1, 1);
  expect(sw_zeros(SW_INTS(1, 2), SW_NO_DTYPE), "f32[1,2]", 0, 0);
  expect_empty(sw_empty(SW_INTS(0, 3), SW_I64), "i64[0,3]");
  assert_error(sw_fill(1.5, SW_NONE, SW_I32),
               "fill: `value` must be a value that i32 can hold, not 1.5");
  assert_error(sw_fill(128, SW_NONE, SW_I8), "not 128");
  assert_error(sw_fill(-1, SW_NONE, SW_U64), "not -1");
  assert_error(sw_fill(2, SW_NONE, SW_BOOL), "not 2");
  assert_error(sw_fill(NAN, SW_NONE, SW_I32), "not NaN");
  assert_error(sw_fill(BARE(1, 2), SW_INTS(2), SW_F32), "must be a scalar");
  assert_error(sw_zeros_like(sw_real(1)), "zeros_like: `like` must have a dtype");
}

static void shapes_are_checked(void **state) {
  (void)state;
  assert_error(sw_zeros(SW_INTS(2, -1), SW_F32), "negative");
  assert_error(sw_zeros(SW_INTS(INT64_MAX, INT64_MAX), SW_F32), "limit");
  assert_error(sw_zeros(SW_ALL, SW_F32), "missing");
  assert_error(sw_zeros(SW_INTS(2), (sw_dtype)99), "zeros:");
  assert_error(sw_eye(-1, SW_F32), "eye:");
  assert_error(sw_lower_tri(SW_INTS(3), 0), "(3)");
}

static void iota_counts_along_one_axis(void **state) {
  (void)state;
  expect(sw_iota(0, SW_INTS(2, 3), SW_I32, 1), "i32[2,3]", 1, 1, 1, 2, 2, 2);
  expect(sw_iota(-1, SW_INTS(2, 3), SW_F32, -1), "f32[2,3]", -1, 0, 1, -1, 0, 1);
  expect_empty(sw_iota(1, SW_INTS(2, 0), SW_U8, 0), "ui8[2,0]");
  assert_error(sw_iota(0, SW_NONE, SW_I32, 0), "out of range");
  assert_error(sw_iota(0, SW_INTS(2), SW_BOOL, 0), "bool");
  assert_error(sw_iota(0, SW_INTS(2), SW_U8, -1), "`start`");
}

static void seq_counts_either_way(void **state) {
  (void)state;
  expect(sw_seq(2, 9, 3, SW_NO_DTYPE), "i32[3]", 2, 5, 8);
  expect(sw_seq(3, 0, sw_null(), SW_U8), "ui8[4]", 3, 2, 1, 0);
  expect(sw_seq(-120, 127, 120, SW_I8), "i8[3]", -120, 0, 120);
  expect(sw_seq(5.0, 5.0, -2.0, SW_F64), "f64[1]", 5);
  expect(sw_seq(INT64_MIN, INT64_MAX, INT64_MAX, SW_I64), "i64[3]", -0x1p63, -1, 0x1p63);
  assert_error(sw_seq(1, 3, 0, SW_I32), "`by` must lead from 1 to 3");
  assert_error(sw_seq(1, 3, -1, SW_I32), "`by`");
  assert_error(sw_seq(1.5, 3, 1, SW_F32), "`from`");
  assert_error(sw_seq(1, 300, 1, SW_U8), "cannot hold");
  assert_error(sw_seq(INT64_MIN, INT64_MAX, 1, SW_I64), "limit");
}

static void linspace_has_exact_ends(void **state) {
  use_f32();
  (void)state;
  expect(sw_linspace(1, 0, 5, SW_NO_DTYPE), "f32[5]", 1, 0.75, 0.5, 0.25, 0);
  expect(sw_linspace(2, 7, 1, SW_F64), "f64[1]", 2);
  expect(sw_select(sw_linspace(0, 1, 50, SW_F64), 0, 49), "f64[]", 1);
  expect(sw_linspace(-0x1p1023, 0x1p1023, 3, SW_F64), "f64[3]", -0x1p1023, 0, 0x1p1023);
  assert_error(sw_linspace(0, 1, 0, SW_F32), "at least 1");
  assert_error(sw_linspace(0, INFINITY, 3, SW_F32), "Inf");
  assert_error(sw_linspace(0, 1, 2, SW_I32), "i32");
}

static void diagonals_and_triangles(void **state) {
  use_f32();
  (void)state;
  expect(sw_eye(2, SW_NO_DTYPE), "f32[2,2]", 1, 0, 0, 1);
  expect_empty(sw_eye(0, SW_BOOL), "bool[0,0]");
  expect(sw_diag(VECTOR(SW_F64, INFINITY, NAN)), "f64[2,2]", INFINITY, 0, 0, NAN);
  expect(sw_lower_tri(SW_INTS(2, 3), -1), "bool[2,3]", 0, 0, 0, 1, 0, 0);
  expect(sw_upper_tri(SW_INTS(2, 3), 1), "bool[2,3]", 0, 1, 1, 0, 0, 1);
  sw_value m = counting(SW_I16, SW_INTS(2, 3));
  expect(sw_tril(m, 1), "i16[2,3]", 1, 2, 0, 4, 5, 6);
  expect(sw_triu(m, 0), "i16[2,3]", 1, 2, 3, 0, 5, 6);
  expect(sw_tril(m, INT64_MIN), "i16[2,3]", 0, 0, 0, 0, 0, 0);
  expect(sw_tril(m, INT64_MAX), "i16[2,3]", 1, 2, 3, 4, 5, 6);
  assert_error(sw_diag(m), "diag: `x` must have 1 axis");
  assert_error(sw_triu(VECTOR(SW_F32, 1), 0), "f32[1]");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(fill_takes_only_what_the_dtype_holds),
      TEST(shapes_are_checked),
      TEST(iota_counts_along_one_axis),
      TEST(seq_counts_either_way),
      TEST(linspace_has_exact_ends),
      TEST(diagonals_and_triangles),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
