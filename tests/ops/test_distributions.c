/* The distributions against base R's values, and their derivatives against closed forms. */
#include "support/derivatives.h"

/* Relative to each expected value, however small. */
static void assert_relative(sw_value got, sw_value expected, double tolerance) {
  expected = sw_convert(expected, sw_dtype_of(got));
  sw_value error = sw_ifelse(sw_eq(got, expected), 0.0, sw_sub(sw_div(got, expected), 1.0));
  assert_same(error, sw_zeros_like(expected), tolerance);
}

static void the_normal_is_accurate_in_both_tails(void **state) {
  sw_value densities =
      VECTOR(SW_F64, 0, 0, 2.2119843802105703e-92, 1.0731778340682652e-83, 2.4343205330290096e-13,
             2.6695566147628519e-10, 0.24197072451914337, 0.3989422804014327, 0.053990966513188063,
             1.0279773571668917e-18, 1.4736461348785476e-196);
  sw_value probabilities =
      VECTOR(SW_F64, 0, 0, 1.0764673258790961e-93, 5.4891154756604104e-85, 3.1908916729108963e-14,
             4.0160005838591178e-11, 0.15865525393145705, 0.5, 0.97724986805182079, 1, 1);
  sw_value logs = VECTOR(SW_F64, -5000000012.4318638, -804.6084420137538, -214.06672896326381,
                         -194.01696577749749, -31.075890902890002, -23.938149495161838,
                         -1.8410216450092636, -0.69314718055994529, -0.023012909328963493,
                         -1.1285884059538408e-19, -4.9067139271481872e-198);
  for (sw_dtype dtype = SW_F32; dtype <= SW_F64; dtype++) {
    double tolerance = dtype == SW_F32 ? 1e-5 : 3e-13;
    sw_value z = VECTOR(dtype, -1e5, -40, -20.5, -19.5, -7.5, -6.5, -1, 0, 2, 9, 30);
    assert_relative(sw_dnorm(z, 0, 1, false), densities, tolerance);
    assert_relative(sw_pnorm(z, 0, 1, true, false), probabilities, tolerance);
    assert_relative(sw_pnorm(z, 0, 1, true, true), logs, tolerance);
    assert_relative(sw_pnorm(sw_negate(z), 0, 1, false, true), logs, tolerance);
  }
  sw_value x = VECTOR(SW_F64, 1, 3);
  assert_near(sw_dnorm(x, 2, 0.5, true), 1e-15, -2.2257913526447273, -2.2257913526447273);
  assert_near(sw_pnorm(x, 2, 0.5, false, false), 1e-15, 0.97724986805182079, 0.022750131948179212);
  sw_value ends = VECTOR(SW_F64, -INFINITY, INFINITY, NAN);
  assert_values(sw_dnorm(ends, 0, 1, true), -INFINITY, -INFINITY, NAN);
  assert_values(sw_pnorm(ends, 0, 1, true, false), 0, 1, NAN);
  assert_values(sw_pnorm(ends, 0, 1, true, true), -INFINITY, 0, NAN);
}

static void normal_quantiles_reach_any_depth(void **state) {
  assert_near(sw_qnorm(SCALAR(SW_F64, 0x1p-1000), 0, 1, true, false), 2e-15, -37.11101193716479);
  assert_near(sw_qnorm(SCALAR(SW_F64, 0.25), 2, 0.5, false, false), 2e-15, 2.3372448750980408);
  for (sw_dtype dtype = SW_F32; dtype <= SW_F64; dtype++) {
    double tolerance = dtype == SW_F32 ? 1e-6 : 2e-15;
    sw_value p = VECTOR(dtype, 0x1p-100, 0x1p-36, 0x1p-10, 0.0625, 0.25, 0.5, 0.90625, 1 - 0x1p-20);
    assert_near(sw_qnorm(p, 0, 1, true, false), tolerance, -11.484540434973038, -6.6510353798930089,
                -3.0972690781987842, -1.5341205443525459, -0.67448975019608171, 0,
                1.3180108973035367, 4.7630010342678135);
    sw_value log_p = VECTOR(dtype, -0x1p100, -1e5, -730, -728, -700, -3, -0.5, -0x1p-10, -0x1p-100);
    assert_near(sw_qnorm(log_p, 0, 1, true, true), tolerance, -1592262918131443.2,
                -447.19789367852508, -38.090429516011881, -38.037922863483033, -37.295079632647408,
                -1.6469217205277145, 0.27028802073873581, 3.0974137973228717, 11.484540434973038);
    assert_values(sw_qnorm(VECTOR(dtype, 0, 1, -0.1, 1.1, NAN), 0, 1, true, false), -INFINITY,
                  INFINITY, NAN, NAN, NAN);
    assert_values(sw_qnorm(VECTOR(dtype, -INFINITY, 0, 0.1), 0, 1, false, true), INFINITY,
                  -INFINITY, NAN);
  }
}

typedef sw_value (*elementwise)(sw_value x);

static sw_value total(sw_value x, void *f) { return sw_sum((*(elementwise *)f)(x), SW_ALL, 0); }
static sw_value total_slope(sw_value x, void *f) {
  return sw_sum(sw_call(sw_grad(sw_closure(total, f)), x), SW_ALL, 0);
}

static void assert_two_orders(elementwise f, sw_value x, sw_value first, sw_value second) {
  sw_fn gradient = sw_grad(sw_closure(total, &f));
  assert_relative(sw_call(gradient, x), first, 1e-11);
  assert_relative(sw_call(sw_grad(sw_closure(total_slope, &f)), x), second, 1e-8);
  assert_relative(sw_call(sw_pushforward(gradient, x), sw_ones_like(x)), second, 1e-8);
}

static sw_value log_pnorm(sw_value z) { return sw_pnorm(z, 0, 1, true, true); }
static sw_value plain_qnorm(sw_value p) { return sw_qnorm(p, 0, 1, true, false); }
static sw_value log_qnorm(sw_value p) { return sw_qnorm(p, 0, 1, true, true); }

/* With h = dnorm / pnorm, log pnorm has the derivatives h and -h (z + h). Those of the quantile
 * functions follow by inversion. */
static void normal_derivatives_hold_in_every_regime(void **state) {
  sw_value z = VECTOR(SW_F64, -45, -30, -20.5, -19.5, -7, -3, -1, 0, 0.5, 2, 9);
  sw_value h = sw_exp(sw_sub(sw_dnorm(z, 0, 1, true), log_pnorm(z))), bend = sw_add(z, h);
  assert_two_orders(log_pnorm, z, h, sw_negate(sw_mul(h, bend)));
  assert_two_orders(log_qnorm, log_pnorm(z), sw_div(1, h), sw_div(bend, sw_mul(h, h)));

  z = VECTOR(SW_F64, -20, -7, -3, -1, 0.5, 2);
  sw_value d = sw_dnorm(z, 0, 1, false);
  assert_two_orders(plain_qnorm, sw_pnorm(z, 0, 1, true, false), sw_div(1, d),
                    sw_div(z, sw_mul(d, d)));
  assert_two_orders(log_pnorm, VECTOR(SW_F64, -1e7, 50), VECTOR(SW_F64, 1e7, 0),
                    VECTOR(SW_F64, -1, 0));

  elementwise f = log_pnorm;
  sw_value single =
      sw_call(sw_grad(sw_closure(total_slope, &f)), VECTOR(SW_F32, -1e4, -12, -6.9, 20));
  assert_near(single, 1e-3, -1, -0.99333, -0.98125, 0);
}

static void the_uniform_has_ends_and_bad_intervals(void **state) {
  sw_value x = VECTOR(SW_F64, 0, 1, 2, 5, 6, NAN), p = VECTOR(SW_F64, -0.1, 0, 0.25, 1, 1.1, NAN);
  assert_values(sw_dunif(x, 1, 5, false), 0, 0.25, 0.25, 0.25, 0, NAN);
  assert_near(sw_dunif(x, 1, 5, true), 1e-15, -INFINITY, -log(4), -log(4), -log(4), -INFINITY, NAN);
  assert_values(sw_punif(x, 1, 5, true, false), 0, 0, 0.25, 1, 1, NAN);
  assert_near(sw_punif(x, 1, 5, false, true), 1e-15, 0, 0, log(0.75), -INFINITY, -INFINITY, NAN);
  assert_relative(sw_punif(SCALAR(SW_F64, 1e-30), 0, 1, false, true), sw_real(-1e-30), 1e-15);
  assert_values(sw_qunif(p, 1, 5, true, false), NAN, 1, 2, 5, NAN, NAN);
  assert_near(sw_qunif(sw_log(p), 1, 5, false, true), 1e-15, NAN, 5, 4, 1, NAN, NAN);

  sw_value max = VECTOR(SW_F32, 0, 1, INFINITY);
  assert_values(sw_dunif(1, 1, max, false), NAN, NAN, 0);
  assert_values(sw_punif(1, 1, max, true, false), NAN, 1, NAN);
  assert_values(sw_qunif(0.5, 1, max, true, false), NAN, 1, NAN);
}

static sw_value at_the_edges(sw_value operands, void *data) {
  sw_value x = sw_at(operands, 0), p = sw_at(operands, 1), sd = sw_at(operands, 2);
  return SW_LIST(sw_dnorm(x, 1, sd, false), sw_dnorm(x, 1, sd, true),
                 sw_pnorm(x, 1, sd, true, false), sw_pnorm(x, 1, sd, false, true),
                 sw_qnorm(p, 1, sd, true, false));
}

static sw_value invalid_terms(sw_value x, void *data) {
  sw_value state = sw_rng_state(1), minus = sw_negate(x);
  return SW_LIST(sw_dnorm(1, 0, minus, true), sw_pnorm(x, 0, -1, true, false),
                 sw_qnorm(0.3, 0, minus, true, false), sw_qnorm(x, 0, 1, true, false),
                 sw_dunif(0, x, 1, false), sw_punif(0, x, 1, true, false),
                 sw_qunif(0.3, x, 1, true, false), sw_qunif(x, 0, 1, true, false),
                 sw_get(sw_rnorm(SW_NONE, state, 0, minus, SW_F64), "values"),
                 sw_get(sw_runif(SW_NONE, state, x, 1, SW_F64), "values"));
}

static sw_value invalid_values_and_slopes(sw_value x, void *data) {
  sw_value slopes = sw_call(sw_jacobian(FN(invalid_terms), SW_ALL, SW_FORWARD_MODE), x);
  return sw_tree_leaves(SW_LIST(invalid_terms(x, NULL), slopes));
}

static void a_spread_may_be_invalid_or_zero_or_infinite(void **state) {
  const double inf = INFINITY;
  for (EACH_BACKEND(backend, SW_AUTO)) {
    sw_value got = run_on(backend, FN(at_the_edges),
                          SW_LIST(VECTOR(SW_F64, 1, inf, 0, 1, 2, NAN, 2, inf, 2),
                                  VECTOR(SW_F64, 0.5, 0.3, 0, 0.3, 1, NAN, 0.5, 0.3, 0.3),
                                  VECTOR(SW_F64, -1, -1, 0, 0, -0.0, 0, inf, inf, NAN)));
    assert_values(sw_at(got, 0), NAN, NAN, 0, inf, 0, NAN, 0, 0, NAN);
    assert_values(sw_at(got, 1), NAN, NAN, -inf, inf, -inf, NAN, -inf, -inf, NAN);
    assert_values(sw_at(got, 2), NAN, NAN, 0, 1, 1, NAN, 0.5, 1, NAN);
    assert_near(sw_at(got, 3), 1e-15, NAN, NAN, 0, -inf, -inf, NAN, log(0.5), -inf, NAN);
    assert_values(sw_at(got, 4), NAN, NAN, -inf, 1, inf, NAN, NAN, -inf, NAN);
    got = run_on(backend, FN(invalid_values_and_slopes), SCALAR(SW_F64, 2));
    assert_int_equal(sw_length(got), 20);
    for (int i = 0; i < 20; i++) assert_values(sw_at(got, i), NAN);
  }
}

static void the_first_argument_sets_the_dtype(void **state) {
  sw_value x = VECTOR(SW_F32, 1, 2);
  assert_type(sw_dnorm(0, 0, 1, false), "f64[]");
  assert_type(sw_dnorm(ARRAY(SW_F64, SW_INTS(1, 2), 1, 2), x, SCALAR(SW_I32, 1), true), "f64[1,2]");
  assert_error(sw_dnorm(x, SCALAR(SW_F64, 0), 1, false), "dnorm");
  assert_type(sw_pnorm(VECTOR(SW_I32, 1), 0, 1, true, false), "f64[1]");
  assert_type(sw_dnorm(VECTOR(SW_I32, 1), x, 1, false), "f32[2]");
  assert_error(sw_qunif(x, VECTOR(SW_F32, 1, 2, 3), 4, true, false), "qunif");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(the_normal_is_accurate_in_both_tails),
      TEST(normal_quantiles_reach_any_depth),
      TEST(normal_derivatives_hold_in_every_regime),
      TEST(the_uniform_has_ends_and_bad_intervals),
      TEST(a_spread_may_be_invalid_or_zero_or_infinite),
      TEST(the_first_argument_sets_the_dtype),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
