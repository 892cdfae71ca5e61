/* Slopes where finite differences cannot tell: at zeros, ties, bounds and NaN. */
#include "ops/elementwise.h"
#include "support/derivatives.h"

/* A function of `x` that sums an expression. */
#define SUM_OF(name, expression)                                                                   \
  static sw_value name(sw_value x, void *data) {                                                   \
    (void)data;                                                                                    \
    return TOTAL(expression);                                                                      \
  }
#define AT(i) sw_select(x, 0, i)

#define assert_slopes(f, x, ...)                                                                   \
  for (sw_mode mode = SW_REVERSE_MODE; mode <= SW_FORWARD_MODE; mode++)                            \
  assert_near(sw_call(sw_jacobian(FN(f), SW_ALL, mode), x), 1e-14, __VA_ARGS__)

#define assert_curvatures(f, x, ...)                                                               \
  for (int modes = 0; modes < 4; modes++)                                                          \
  assert_near(sw_call(sw_jacobian(sw_jacobian(FN(f), SW_ALL, modes & 1), SW_ALL, modes >> 1), x),  \
              1e-14, __VA_ARGS__)

SUM_OF(guarded_root, sw_ifelse(sw_gt(x, 1), sw_sqrt(x), sw_mul(3, x)))
SUM_OF(guarded_ratio, sw_ifelse(sw_ne(x, 0), sw_div(sw_log(x), x), x))
SUM_OF(squared_expm1, sw_pow(sw_sub(sw_exp(x), 1), 2))

static void branch_not_chosen_adds_nothing(void **state) {
  (void)state;
  assert_slopes(guarded_root, VECTOR(SW_F64, -1, 0, 4), 3, 3, 0.25);
  assert_curvatures(guarded_root, VECTOR(SW_F64, 0, 4), 0, 0, 0, -1.0 / 32);
  assert_slopes(guarded_ratio, VECTOR(SW_F64, 0, 1), 1, 1);
  assert_curvatures(guarded_ratio, VECTOR(SW_F64, 0, 1), 0, 0, 0, -3);
  assert_curvatures(squared_expm1, VECTOR(SW_F64, 0), 2);
}

/* A normal's negative log-likelihood in its mean and log sd, over the observations that exist. */
static sw_value normal_terms(sw_value x) {
  sw_value z = sw_div(sw_sub(VECTOR(SW_F64, 1, NAN, 3), AT(0)), sw_exp(AT(1)));
  return sw_add(sw_mul(0.5, sw_mul(z, z)), AT(1));
}
SUM_OF(masked_normal, sw_ifelse(VECTOR(SW_BOOL, 1, 0, 1), normal_terms(x), 0))

static void masked_observations_leave_the_hessian_finite(void **state) {
  (void)state;
  assert_slopes(masked_normal, VECTOR(SW_F64, 0, 0), -4, -8);
  assert_curvatures(masked_normal, VECTOR(SW_F64, 0, 0), 2, 8, 8, 20);
}

SUM_OF(power, sw_pow(AT(0), AT(1)))
SUM_OF(polynomial, sw_pow(AT(0), VECTOR(SW_F64, 0, 1, 2, 3)))

static void powers_of_zero(void **state) {
  (void)state;
  assert_slopes(power, VECTOR(SW_F64, 0, 0), 0, 0);
  assert_slopes(power, VECTOR(SW_F64, 0, 1), 1, 0);
  assert_slopes(power, VECTOR(SW_F64, 0, 2), 0, 0);
  assert_slopes(polynomial, VECTOR(SW_F64, 0), 1);
  assert_curvatures(polynomial, VECTOR(SW_F64, 0), 2);
}

SUM_OF(magnitude, sw_abs(x))
SUM_OF(larger, sw_pmax(AT(0), AT(1)))
SUM_OF(least, sw_min(x, SW_ALL, 0))
SUM_OF(clamped, swi_ternary(SWI_CLAMP, AT(0), AT(1), AT(2)))
SUM_OF(rest, sw_remainder(AT(0), AT(1)))
SUM_OF(running_max, swi_along_axis(SWI_CUMMAX, x, 0))
SUM_OF(truncated, sw_mul(sw_convert(x, SW_I32), x))

static void ties_bounds_and_steps(void **state) {
  (void)state;
  assert_slopes(magnitude, VECTOR(SW_F64, -2, 0, 3), -1, 0, 1);
  assert_slopes(larger, VECTOR(SW_F64, 2, 2), 0.5, 0.5);
  assert_slopes(least, VECTOR(SW_F64, 1, 5, 1, 1), 1.0 / 3, 0, 1.0 / 3, 1.0 / 3);
  assert_slopes(clamped, VECTOR(SW_F64, 0, 0, 1), 1, 0, 0);
  assert_slopes(clamped, VECTOR(SW_F64, 1, 0, 1), 1, 0, 0);
  assert_slopes(clamped, VECTOR(SW_F64, -1, 0, 1), 0, 1, 0);
  assert_slopes(clamped, VECTOR(SW_F64, 0, 2, 1), 0, 0, 1);
  assert_slopes(rest, VECTOR(SW_F64, -7, 2), 1, 3);
  assert_slopes(running_max, VECTOR(SW_F64, 2, 1, 2, 0, 3), 2, 0, 2, 0, 1);
  assert_slopes(truncated, VECTOR(SW_F64, 2.5), 2);
}

SUM_OF(first_log_share, sw_select(sw_log_softmax(x, 0), 0, 0))
SUM_OF(first_share, sw_select(sw_softmax(x, 0), 0, 0))
SUM_OF(log_total, sw_logsumexp(x, SW_ALL, 0))
SUM_OF(logistic, sw_plogis(sw_sub(AT(0), AT(1))))
SUM_OF(half_tanh, sw_mul(sw_tanh(sw_mul(sw_sub(AT(0), AT(1)), 0.5)), 0.5))

/* The value, the gradient, the slope along (3, 1), and the Hessian. */
static sw_value all_derivatives(sw_value x, void *f) {
  sw_fn function = *(sw_fn *)f;
  sw_value along = sw_call(sw_pushforward(function, x), VECTOR(sw_dtype_of(x), 3, 1));
  return SW_LIST(sw_call(function, x), sw_call(sw_grad(function), x), along,
                 sw_call(sw_hessian(function, SW_ALL), x));
}

static sw_value of_saturating_functions(sw_value x, void *data) {
  sw_fn f[] = {FN(first_log_share), FN(first_share), FN(logistic), FN(half_tanh), FN(log_total)};
  sw_value results[SWI_COUNT_OF(f)];
  for (int i = 0; i < SWI_COUNT_OF(f); i++) results[i] = all_derivatives(x, &f[i]);
  return sw_list(SWI_COUNT_OF(f), results, NULL);
}

/* At (0, -40) the first share is 1 - exp(-40), which rounds to 1. What it lacks is the unit here.
 */
static void saturated_functions_keep_their_digits(void **state) {
  (void)state;
  for (EACH_BACKEND(backend, SW_AUTO))
    for (sw_dtype dtype = SW_F32; dtype <= SW_F64; dtype++) {
      sw_value results = run_on(backend, FN(of_saturating_functions), VECTOR(dtype, 0, -40));
#define assert_units(function, part, ...)                                                          \
  assert_near(sw_mul(sw_at(sw_at(results, function), part), exp(40)),                              \
              dtype == SW_F32 ? 1e-6 : 1e-14, __VA_ARGS__)
      assert_units(0, 0, -1);
      for (int i = 0; i < 4; i++) {
        assert_units(i, 1, 1, -1);
        assert_units(i, 2, 2);
        assert_units(i, 3, -1, 1, 1, -1);
      }
      assert_units(4, 0, 1);
      assert_units(4, 3, 1, -1, -1, 1);
    }
  /* Where none dominates, the largest of many keeps the digits of its small share. */
  sw_value close = sw_linspace(0, -1e-3, 100000, SW_F32);
  sw_value shares = sw_call(sw_grad(FN(log_total)), close);
  assert_near(sw_mul(sw_select(shares, 0, 0), 1e5), 2e-6, -1e-3 / expm1(-1e-3));
  assert_curvatures(log_total, VECTOR(SW_F64, 2, 2), 0.25, -0.25, -0.25, 0.25);
  assert_slopes(first_log_share, VECTOR(SW_F64, 2, 2, -INFINITY), 0.5, -0.5, 0);
}

static sw_value hyperbolic_tangent(sw_value x, void *data) { return sw_tanh(x); }

/* The derivative of tanh finds the value in a way of its own. */
static void tanh_has_one_value(void **state) {
  (void)state;
  for (sw_dtype dtype = SW_F32; dtype <= SW_F64; dtype++) {
    sw_value x = sw_sinh(sw_linspace(-8, 8, 1001, dtype));
    x = sw_concatenate(SW_LIST(x, VECTOR(dtype, 1e-30, -INFINITY, INFINITY, NAN)), 0);
    sw_value both = sw_value_and_pushforward(FN(hyperbolic_tangent), x);
    assert_same(sw_at(both, 0), sw_tanh(x), 0);
  }
}

SUM_OF(product, sw_prod(x, SW_ALL, 0))
SUM_OF(running_product, sw_cumprod(x, 0, 0))

static void products_at_zeros(void **state) {
  (void)state;
  assert_slopes(product, VECTOR(SW_F64, 2, 0, 3), 0, 6, 0);
  assert_curvatures(product, VECTOR(SW_F64, 0, 0, 3), 0, 3, 0, 3, 0, 0, 0, 0, 0);
  assert_slopes(running_product, VECTOR(SW_F64, 2, 0, 3), 1, 8, 0);
  assert_curvatures(running_product, VECTOR(SW_F64, 0, 0, 3), 0, 4, 0, 4, 0, 0, 0, 0, 0);
  sw_fn third = sw_jacobian(sw_hessian(FN(product), SW_ALL), SW_ALL, SW_REVERSE_MODE);
  assert_values(TOTAL(sw_call(third, VECTOR(SW_F64, 0, 0, 0))), 6);
  assert_derivatives(FN(running_product), VECTOR(SW_F64, 1.5, -2, 0, 0.5, 3, 0, 2));
}

static sw_value weigh(sw_value x) { return sw_mul(x, sw_add(swi_iota(SW_F64, sw_shape(x), 0), 1)); }
static sw_value scattered(sw_value x, int64_t size) {
  return swi_scatter(sw_fill(AT(0), SW_INTS(size), SW_F64), VECTOR(SW_I32, 1, -1, 1, 2),
                     sw_select(x, 0, sw_span(1, 5, 1)), 0, false, false);
}
SUM_OF(short_scatter, weigh(scattered(x, 3)))
SUM_OF(long_scatter, weigh(scattered(x, 20)))
SUM_OF(gathered, weigh(swi_gather(x, VECTOR(SW_I8, 1, 1, -4, 100), 0)))
SUM_OF(trimmed, weigh(swi_pad(x, AT(0), SW_INTS(-3), SW_INTS(2), SW_INTS(1))))
SUM_OF(all_trimmed, weigh(swi_pad(x, AT(0), SW_INTS(4), SW_INTS(-5), SW_INTS(0))))
SUM_OF(nothing_sliced, swi_slice(x, SW_INTS(1), SW_INTS(1), SW_INTS(2)))

static void only_what_is_read_gets_a_slope(void **state) {
  (void)state;
  assert_slopes(short_scatter, VECTOR(SW_F64, 1, 2, 3, 4, 5), 1, 0, 0, 2, 3);
  assert_slopes(long_scatter, VECTOR(SW_F64, 1, 2, 3, 4, 5), 205, 0, 0, 2, 3);
  assert_slopes(gathered, VECTOR(SW_F64, 1, 2, 3), 3, 3, 4);
  assert_slopes(trimmed, VECTOR(SW_F64, 1, 2, 3), 8, 0, 2);
  assert_slopes(all_trimmed, VECTOR(SW_F64, 1, 2, 3), 3, 0, 0);
  assert_slopes(nothing_sliced, VECTOR(SW_F64, 1, 2), 0, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(branch_not_chosen_adds_nothing),
      TEST(masked_observations_leave_the_hessian_finite),
      TEST(powers_of_zero),
      TEST(ties_bounds_and_steps),
      TEST(saturated_functions_keep_their_digits),
      TEST(tanh_has_one_value),
      TEST(products_at_zeros),
      TEST(only_what_is_read_gets_a_slope),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
