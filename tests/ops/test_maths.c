/* Elementwise functions that are composed, and the elementwise primitives by name. */
#include "ops/expect.h"

static const double PI = 3.14159265358979323846;

static void mod_and_floor_div_round_down(void **state) {
  (void)state;
  sw_value a = VECTOR(SW_I32, -7, 7, -7, 6, INT32_MIN), b = VECTOR(SW_I32, 2, -2, -2, -3, -1);
  expect(sw_mod(a, b), "i32[5]", 1, -1, -1, 0, 0);
  expect(sw_floor_div(sw_pmax(a, -INT32_MAX), b), "i32[5]", -4, -4, 3, -2, INT32_MAX);
  expect(sw_mod(VECTOR(SW_U8, 255), 7), "ui8[1]", 3);
  sw_value x = VECTOR(SW_F64, -7.5, -1e-30, 1, -1, INFINITY, 1),
           y = VECTOR(SW_F64, 2, 1, 0, INFINITY, 2, 0.1);
  expect_near(sw_mod(x, y), "f64[6]", 1e-15, 0.5, 0, NAN, INFINITY, NAN, 0.1);
  expect(sw_floor_div(x, y), "f64[6]", -4, -1, INFINITY, -1, INFINITY, 9);
  assert_false(signbit(sw_item(sw_mod(-4.0, 2))));
  assert_values(GRADIENT(VECTOR(SW_F64, -7.5, 4), total(sw_mod(in, 2))), 1, 1);
  assert_values(GRADIENT(SCALAR(SW_F64, 2), sw_mod(-7.5, in)), 4);
  expect(sw_mod(sw_bool(true), sw_bool(true)), "i32[]", 0);
}

static void rounding_keeps_the_dtype(void **state) {
  (void)state;
  sw_value x = VECTOR(SW_F32, -2.5, -0.7, 1.5, 2.5, NAN, INFINITY);
  expect(sw_floor(x), "f32[6]", -3, -1, 1, 2, NAN, INFINITY);
  expect(sw_ceiling(x), "f32[6]", -2, 0, 2, 3, NAN, INFINITY);
  expect(sw_trunc(x), "f32[6]", -2, 0, 1, 2, NAN, INFINITY);
  expect(sw_round(x, SW_NEAREST_EVEN), "f32[6]", -2, -1, 2, 2, NAN, INFINITY);
  expect(sw_round(x, SW_AWAY_FROM_ZERO), "f32[6]", -3, -1, 2, 3, NAN, INFINITY);
  expect(sw_floor(VECTOR(SW_I8, -128)), "i8[1]", -128);
  expect(sw_sign(VECTOR(SW_U8, 0, 200)), "ui8[2]", 0, 1);
  expect(sw_abs(VECTOR(SW_I8, -127, -3)), "i8[2]", 127, 3);
  assert_error(sw_abs(VECTOR(SW_U8, 1)), "abs:");
  assert_error(sw_floor(sw_bool(true)), "floor:");
  assert_error(sw_prim_round(VECTOR(SW_I32, 1), SW_NEAREST_EVEN), "prim_round:");
  assert_error(sw_round(x, (sw_rounding)5), "no method");
}

static void digits_round_as_in_r(void **state) {
  (void)state;
  expect(sw_round_digits(VECTOR(SW_F64, 0.15, 0.25, 0.35, 0.45, 0.55, 0.65, -1.15, 1e300, NAN), 1),
         "f64[9]", 0.1, 0.2, 0.3, 0.4, 0.6, 0.7, -1.1, 1e300, NAN);
  expect(sw_round_digits(VECTOR(SW_F64, 1250, 1350, -1251), -2), "f64[3]", 1200, 1400, -1300);
  expect(sw_round_digits(VECTOR(SW_I32, 1250, 1350, -1251), -2), "i32[3]", 1200, 1400, -1300);
  expect(sw_round_digits(VECTOR(SW_F32, 12345.678), 2), "f32[1]", 12345.68f);
  expect(sw_round_digits(VECTOR(SW_F64, PI), INT32_MAX), "f64[1]", PI);
  expect(sw_round_digits(VECTOR(SW_F64, PI, INFINITY), INT32_MIN), "f64[2]", 0, INFINITY);
  expect(sw_round_digits(VECTOR(SW_I8, 99), INT32_MIN), "i8[1]", 0);
  assert_values(GRADIENT(VECTOR(SW_F64, 1.23, 1e300), total(sw_round_digits(in, 1))), 0, 0);
}

static void bounds_and_bits_are_like_x(void **state) {
  (void)state;
  expect(sw_clamp(VECTOR(SW_F32, -1, 0.5, 2, NAN), 0, 1), "f32[4]", 0, 0.5, 1, NAN);
  expect(sw_clamp(VECTOR(SW_I32, 0), 3, 2), "i32[1]", 2);
  assert_error(sw_clamp(VECTOR(SW_I32, 0), 0.0, 1), "clamp:");
  sw_value x = VECTOR(SW_I8, -128, 5);
  expect(sw_shift_left(x, 1), "i8[2]", 0, 10);
  expect(sw_shift_right_logical(x, 1), "i8[2]", 64, 2);
  expect(sw_shift_right_arithmetic(x, 9), "i8[2]", -1, 0);
  expect(sw_popcnt(x), "i8[2]", 1, 2);
  assert_error(sw_shift_left(x, VECTOR(SW_I32, 1, 1)), "shift_left:");
}

static void classes_and_strict_logic(void **state) {
  (void)state;
  sw_value x = VECTOR(SW_F64, 1, -INFINITY, NAN), flags = VECTOR(SW_BOOL, 0, 1);
  expect(sw_is_finite(x), "bool[3]", 1, 0, 0);
  expect(sw_is_infinite(x), "bool[3]", 0, 1, 0);
  expect(sw_is_nan(x), "bool[3]", 0, 0, 1);
  expect(sw_is_finite(flags), "bool[2]", 1, 1);
  expect(sw_is_nan(sw_int(1)), "bool[]", 0);
  expect(sw_logical_and(flags, sw_bool(true)), "bool[2]", 0, 1);
  expect(sw_logical_or(flags, sw_logical_not(flags)), "bool[2]", 1, 1);
  assert_error(sw_logical_and(flags, sw_int(1)), "logical_and: an operand must be bool");
}

static void logarithms_are_exact_at_powers(void **state) {
  use_f32();
  (void)state;
  expect(sw_log10(VECTOR(SW_F64, 1000, 1e-5, 1e15, 1, 0, -1, INFINITY)), "f64[7]", 3, -5, 15, 0,
         -INFINITY, NAN, INFINITY);
  expect(sw_log2(VECTOR(SW_I32, 8192, 1 << 29)), "f32[2]", 13, 29);
  expect_near(sw_log2(VECTOR(SW_F64, 3)), "f64[1]", 1e-15, log2(3));
  expect(sw_log_base(VECTOR(SW_F64, 125, 0.2), 5), "f64[2]", 3, -1);
  assert_near(GRADIENT(SCALAR(SW_F64, 1000), sw_log10(in)), 1e-17, 1 / (1000 * log(10)));
  assert_error(sw_log2(sw_bool(true)), "log2:");
}

static void half_turns_have_exact_zeros(void **state) {
  (void)state;
  sw_value x = VECTOR(SW_F64, -1.5, -1, -0.5, 0, 0.5, 1, 2.5, 1e300, INFINITY);
  expect(sw_sinpi(x), "f64[9]", 1, 0, -1, 0, 1, 0, 1, 0, NAN);
  expect(sw_cospi(x), "f64[9]", 0, -1, 0, 1, 0, -1, 0, 1, NAN);
  expect(sw_tanpi(x), "f64[9]", NAN, 0, NAN, 0, NAN, 0, NAN, 0, NAN);
  expect(sw_tanpi(VECTOR(SW_F64, 0.25, 0.75, -1.25)), "f64[3]", 1, -1, -1);
  for (int i = -20; i <= 20; i++) {
    double at = 0.13 * i;
    assert_near(sw_sinpi(SCALAR(SW_F64, at)), 1e-14, sin(PI * at));
    assert_near(sw_cospi(SCALAR(SW_F64, at)), 1e-14, cos(PI * at));
    assert_near(sw_tanpi(SCALAR(SW_F64, at)), 1e-12, tan(PI * at));
  }
  assert_near(GRADIENT(VECTOR(SW_F64, 0, 0.5, 1), total(sw_sinpi(in))), 1e-15, PI, 0, -PI);
  assert_near(HESSIAN(SCALAR(SW_F64, 0), sw_cospi(in)), 1e-15, -PI * PI);
}

static void gamma_has_signs_and_poles(void **state) {
  use_f32();
  (void)state;
  expect(sw_gamma(VECTOR(SW_F64, 1, 5, 13, 0, -2, 200)), "f64[6]", 1, 24, 479001600, NAN, NAN,
         INFINITY);
  expect_near(sw_gamma(VECTOR(SW_F64, 0.5, -0.5, -1.5)), "f64[3]", 1e-13, sqrt(PI), -2 * sqrt(PI),
              4 * sqrt(PI) / 3);
  assert_near(GRADIENT(SCALAR(SW_F64, 1), sw_gamma(in)), 1e-13, -0.5772156649015329);
  expect_near(sw_psigamma(VECTOR(SW_F64, 1), 1), "f64[1]", 1e-13, PI * PI / 6);
  expect_near(sw_atan2(VECTOR(SW_I32, 1), -1), "f32[1]", 1e-6, 0.75 * PI);
  assert_error(sw_atan2(sw_bool(true), sw_bool(true)), "atan2:");
}

static void log_scale_does_not_overflow(void **state) {
  (void)state;
  sw_value x = ARRAY(SW_F64, SW_INTS(3, 2), 1000, 1000, -INFINITY, -INFINITY, INFINITY, 0);
  expect_near(sw_logsumexp(x, SW_INTS(1), SW_KEEP_AXES), "f64[3,1]", 1e-15, 1000 + log(2),
              -INFINITY, INFINITY);
  expect(sw_logsumexp(sw_zeros(SW_INTS(0), SW_F32), SW_ALL, 0), "f32[]", -INFINITY);
  sw_value v = VECTOR(SW_F64, 1000, 1000, -INFINITY);
  expect(sw_softmax(v, -1), "f64[3]", 0.5, 0.5, 0);
  expect_near(sw_log_softmax(v, 0), "f64[3]", 1e-15, -log(2), -log(2), -INFINITY);
  assert_near(GRADIENT(v, sw_logsumexp(in, SW_ALL, 0)), 1e-15, 0.5, 0.5, 0);
  assert_near(HESSIAN(v, sw_logsumexp(in, SW_ALL, 0)), 1e-15, 0.25, -0.25, 0, -0.25, 0.25, 0, 0, 0,
              0);
  assert_values(GRADIENT(VECTOR(SW_F64, -INFINITY, -INFINITY), sw_logsumexp(in, SW_ALL, 0)), 0, 0);
  sw_value w = VECTOR(SW_F64, -1000, 0, 1000);
  expect_near(sw_log1pexp(w), "f64[3]", 1e-15, 0, log(2), 1000);
  assert_near(GRADIENT(w, total(sw_log1pexp(in))), 1e-15, 0, 0.5, 1);
  assert_near(HESSIAN(w, total(sw_log1pexp(in))), 1e-15, 0, 0, 0, 0, 0.25, 0, 0, 0, 0);
  assert_error(sw_softmax(v, 1), "softmax: axis 1 is out of range");
}

static void primitives_neither_promote_nor_broadcast(void **state) {
  (void)state;
  sw_value v = VECTOR(SW_I32, -7, 7), f = SCALAR(SW_F64, 3);
  expect(sw_prim("div", SW_LIST(v, VECTOR(SW_I32, 2, 2))), "i32[2]", -3, 3);
  expect(sw_prim("mul", SW_LIST(f, sw_real(0.1))), "f64[]", 3 * 0.1);
  expect(sw_prim("clamp", SW_LIST(v, sw_int(0), sw_int(5))), "i32[2]", 0, 5);
  expect(sw_prim("ifelse", SW_LIST(sw_bool(false), v, sw_negate(v))), "i32[2]", 7, -7);
  assert_error(sw_prim("mul", SW_LIST(f, sw_int(2))), "prim_mul:");
  assert_error(sw_prim("add", SW_LIST(v, sw_int(2))), "prim_add:");
  assert_error(sw_prim("exp", SW_LIST(v)), "prim_exp:");
  assert_error(sw_prim("ifelse", SW_LIST(v, v, v)), "bool");
  assert_error(sw_prim("add", SW_LIST(v)), "must be 2, not 1");
  assert_error(sw_prim("sum", SW_LIST(v)), "no elementwise primitive");
  assert_error(sw_prim(NULL, SW_LIST(v)), "no elementwise primitive");
  assert_values(GRADIENT(f, sw_mul(in, sw_at(sw_stop_gradient(SW_LIST(in)), 0))), 3);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(mod_and_floor_div_round_down), TEST(rounding_keeps_the_dtype),
      TEST(digits_round_as_in_r),         TEST(bounds_and_bits_are_like_x),
      TEST(classes_and_strict_logic),     TEST(logarithms_are_exact_at_powers),
      TEST(half_turns_have_exact_zeros),  TEST(gamma_has_signs_and_poles),
      TEST(log_scale_does_not_overflow),  TEST(primitives_neither_promote_nor_broadcast),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
