/* The continuous families on every back end, and their slopes at awkward points. The sweeps against
 * base R and mpmath are in tests/distributions/. */
#include "support/derivatives.h"

/* Base R's log density and upper tail at 0.75, and its quantile of that, for the parameters 1.5 and
 * 2.5. The last parameter must not be negative. */
#define FAMILIES(X)                                                                                \
  X(lnorm, TWO, -1.803211768000286, 0.7627179788457787, 24.1968963633639)                          \
  X(exp, ONE, -0.7195348918918356, 0.3246524673583497, 0.9241962407465937)                         \
  X(weibull, TWO, -1.277128793180509, 0.8484732107801853, 3.108209712187929)                       \
  X(cauchy, TWO, -2.147198313964608, 0.5927735790777423, 4)                                        \
  X(logistic, TWO, -2.325001220811209, 0.574442516811659, 4.246530721670275)                       \
  X(gamma, TWO, -1.697494896401878, 0.8964323733419115, 5.135431169540396)                         \
  X(chisq, ONE, -1.026220818738309, 0.5532430924129911, 2.068182813551588)                         \
  X(beta, TWO, -0.5954237415153452, 0.05766888562243731, 0.5306399887231579)                       \
  X(t, ONE, -1.474717448730059, 0.2765157395445319, 0.872594662541571)                             \
  X(f, TWO, -1.159334927585995, 0.5188892565453519, 2.43398191720378)

#define ONE a
#define TWO a, b
#define DEFINE(name, parameters, ...)                                                              \
  static sw_value name##_functions(sw_value x, sw_value a, sw_value b) {                           \
    (void)b;                                                                                       \
    return SW_LIST((sw_d##name)(x, parameters, true), (sw_p##name)(x, parameters, false, false),   \
                   (sw_q##name)(x, parameters, true, false));                                      \
  }
FAMILIES(DEFINE)

typedef struct {
  sw_value (*functions)(sw_value x, sw_value a, sw_value b);
  double expected[3];
} family;

#define ROW(name, parameters, ...) {name##_functions, {__VA_ARGS__}},
static family families[] = {FAMILIES(ROW)};
enum { N_FAMILIES = sizeof families / sizeof *families };

static sw_value three_functions(sw_value in, void *f) {
  return ((family *)f)->functions(sw_at(in, 0), sw_at(in, 1), sw_at(in, 2));
}

static sw_value ordinary_arguments(sw_dtype dtype) {
  return SW_LIST(VECTOR(dtype, 0.75, 0.75), VECTOR(dtype, 1.5, 1.5), SCALAR(dtype, 2.5));
}

static void assert_expected(const family *f, sw_value got, sw_dtype dtype) {
  for (int i = 0; i < 3; i++)
    assert_same(sw_at(got, i), VECTOR(dtype, f->expected[i], f->expected[i]),
                dtype == SW_F32 ? 2e-6 : 1e-13);
}

static void values_are_base_r_s_in_both_dtypes(void **state) {
  for (family *f = families; f < families + N_FAMILIES; f++)
    for (sw_dtype dtype = SW_F32; dtype <= SW_F64; dtype++)
      assert_expected(f, three_functions(ordinary_arguments(dtype), f), dtype);
}

static void every_family_vectorizes(void **state) {
  sw_value in =
      SW_LIST(VECTOR(SW_F64, 0.75, 0.75), VECTOR(SW_F64, 1.5, 1.5), VECTOR(SW_F64, 2.5, 2.5));
  for (family *f = families; f < families + N_FAMILIES; f++)
    assert_expected(f, sw_call(sw_vectorize(sw_closure(three_functions, f), 0, 0), in), SW_F64);
}

/* The incomplete functions have tests of their own on each back end. */
static sw_value densities(sw_value in, void *data) {
  sw_value results[N_FAMILIES];
  for (int i = 0; i < N_FAMILIES; i++) results[i] = sw_at(three_functions(in, &families[i]), 0);
  return sw_list(N_FAMILIES, results, NULL);
}

static sw_value two_likelihoods(sw_value in, void *data) {
  sw_value x = sw_at(in, 0), a = sw_at(in, 1), b = sw_at(in, 2);
  return TOTAL(sw_add(sw_dgamma(x, a, b, true), sw_pweibull(x, b, a, false, true)));
}

static void back_ends_agree_on_values_and_slopes(void **state) {
  sw_value in =
      SW_LIST(VECTOR(SW_F64, 0.01, 0.75, 0.9), VECTOR(SW_F64, 1, 2000, 12), SCALAR(SW_F64, 2.5));
  const sw_fn programs[] = {FN(densities), sw_grad(FN(two_likelihoods))};
  for (int i = 0; i < 2; i++)
    for (EACH_BACKEND(backend, SW_KERNELS))
      assert_same(run_on(backend, programs[i], in), run_on(SW_AUTO, programs[i], in), 1e-11);
}

static void a_device_runs_them_eagerly(void **state) {
  assert_ok(sw_use_device((sw_device){SW_CPU, 1}));
  assert_near(sw_dgamma(VECTOR(SW_F64, 2, -1), 1, 1, true), 1e-15, -2, -INFINITY);
}

/* Derivatives */

static sw_value slope(sw_fn f, sw_value x) {
  return sw_call(sw_pushforward(f, x), sw_ones_like(x));
}
static sw_value slope_of(sw_value x, void *f) { return slope(*(sw_fn *)f, x); }

/* The value and three derivatives of an elementwise function of `x`. */
static sw_value three_orders(sw_callback callback, void *data, sw_value x) {
  sw_fn f = sw_closure(callback, data), first = sw_closure(slope_of, &f);
  sw_fn second = sw_closure(slope_of, &first);
  return SW_LIST(sw_call(f, x), sw_call(first, x), sw_call(second, x), slope(second, x));
}

#define AWKWARD(X)                                                                                 \
  X(dexp, sw_dexp(x, 2, false), 0, 2, -4, 8, -16)                                                  \
  X(pexp, sw_pexp(x, 2, true, false), 0, 0, 2, -4, 8)                                              \
  X(qexp, sw_qexp(x, 2, true, false), 0, 0, 0.5, 0.5, 1)                                           \
  X(log_dgamma, sw_dgamma(x, 1, 1, true), 0, 0, -1, 0, 0)                                          \
  X(dgamma, sw_dgamma(x, 2, 1, false), 0, 0, 1, -2, 3)                                             \
  X(dgamma_nearby, sw_dgamma(x, 2, 1, false), 1e-30, 0, 1, -2, 3)                                  \
  X(dchisq, sw_dchisq(x, 6, false), 0, 0, 0, 0.125, -0.1875)                                       \
  X(pgamma, sw_pgamma(x, 1, 1, true, false), 0, 0, 1, -1, 1)                                       \
  X(pchisq, sw_pchisq(x, 4, true, false), 0, 0, 0, 0.25, -0.25)                                    \
  X(dweibull, sw_dweibull(x, 2, 1, false), 0, 0, 2, 0, -12)                                        \
  X(log_dweibull, sw_dweibull(x, 1, 1, true), 0, 0, -1, 0, 0)                                      \
  X(pweibull, sw_pweibull(x, 1, 1, true, false), 0, 0, 1, -1, 1)                                   \
  X(dlnorm, sw_dlnorm(x, 0, 1, false), 0, 0, 0, 0, 0)                                              \
  X(dbeta_left, sw_dbeta(x, 2, 3, false), 0, 0, 12, -48, 72)                                       \
  X(dbeta_right, sw_dbeta(x, 2, 3, false), 1, 0, 0, 24, 72)                                        \
  X(log_dbeta, sw_dbeta(x, 1, 21, true), 0, log(21), -20, -20, -40)                                \
  X(pbeta, sw_pbeta(x, 1, 2, true, false), 0, 0, 2, -2, 0)                                         \
  X(df, sw_df(x, 2, 2, false), 0, 1, -2, 6, -24)                                                   \
  X(pf, sw_pf(x, 2, 2, true, false), 0, 0, 1, -2, 6)                                               \
  X(log_dlogis, sw_dlogistic(x, 0, 1, true), 0, -log(4), 0, -0.5, 0)                               \
  X(qlogis, sw_qlogistic(x, 0, 1, true, false), 0.5, 0, 4, 0, 32)                                  \
  X(pcauchy, sw_pcauchy(x, 0, 1, true, false), 0, 0.5, 1 / M_PI, 0, -2 / M_PI)                     \
  X(qcauchy, sw_qcauchy(x, 0, 1, true, false), 0.5, 0, M_PI, 0, 2 * M_PI * M_PI * M_PI)            \
  X(log_dt, sw_dt(x, 1, true), 0, -log(M_PI), 0, -2, 0)                                            \
  X(pt, sw_pt(x, 1, true, false), 0, 0.5, 1 / M_PI, 0, -2 / M_PI)                                  \
  X(qt, sw_qt(x, 1, true, false), 0.5, 0, M_PI, 0, 2 * M_PI * M_PI * M_PI)                         \
  X(shape, sw_dgamma(1, x, 1, true), 1, -1, 0.5772156649015329, -M_PI *M_PI / 6, 2.404113806319188)

#define DEFINE_AWKWARD(name, expression, ...)                                                      \
  static sw_value at_##name(sw_value x, void *data) { return expression; }
AWKWARD(DEFINE_AWKWARD)

static void slopes_hold_at_edges_and_medians(void **state) {
#define POINT(name, expression, x, ...) {#name, at_##name, x, {__VA_ARGS__}},
  const struct {
    const char *name;
    sw_callback f;
    double x, expected[4];
  } points[] = {AWKWARD(POINT)};
  int failures = 0;
  for (size_t i = 0; i < sizeof points / sizeof *points; i++) {
    sw_value orders = three_orders(points[i].f, NULL, SCALAR(SW_F64, points[i].x));
    for (int order = 0; order < 4; order++) {
      double got = sw_item(sw_at(orders, order)), expected = points[i].expected[order];
      if (fabs(got - expected) <= 1e-13 * fmax(fabs(expected), 1)) continue;
      print_error("%s, order %d: %.17g, not %.17g\n", points[i].name, order, got, expected);
      failures++;
    }
  }
  assert_int_equal(failures, 0);
}

static sw_value t_at_one(sw_value df, void *data) {
  sw_value at_one = sw_pnorm(1, 0, 1, true, false);
  return SW_LIST(sw_dt(1, df, true), sw_pt(1, df, true, false), sw_qt(at_one, df, true, false));
}

/* At x = 1 the three are the normal's, less 1 / (2 df), less dnorm(1) / (2 df), and plus 1 / (2
 * df). */
static void slopes_in_many_degrees_of_freedom_keep_their_digits(void **state) {
  const double df = 1e13;
  sw_value slopes =
      sw_call(sw_pushforward(FN(t_at_one), SCALAR(SW_F64, df)), SCALAR(SW_F64, 2 * df * df));
  assert_near(sw_at(slopes, 0), 1e-12, 1);
  assert_near(sw_at(slopes, 1), 1e-12, exp(-0.5) / sqrt(2 * M_PI));
  assert_near(sw_at(slopes, 2), 1e-12, -1);
}

/* The density at the mean is Stirling's, and 1 less on the log scale at the root of twice the shape
 * from it, but for a term in the cube. */
static void a_huge_shape_keeps_its_digits(void **state) {
  const double shape = 2e14, peak = -log(2 * M_PI * shape) / 2;
  sw_value x = VECTOR(SW_F64, shape, shape + 2e7);
  assert_near(sw_dgamma(x, shape, 1, true), 1e-14, peak, peak - 1 - 1e-7 / 3);
  assert_near(sw_log(sw_dgamma(x, shape, 1, false)), 1e-14, peak, peak - 1 - 1e-7 / 3);
}

/* Inside the support, outside it, and at the ends of a probability's range. */
static sw_value with_parameter(sw_value parameter, void *f) {
  sw_value results = ((family *)f)->functions(VECTOR(SW_F64, 0.5, -1, 0, 1), parameter, parameter);
  return sw_add(sw_at(results, 0), sw_at(results, 1));
}

static sw_value gamma_quantiles(sw_value shape, void *data) {
  return sw_qgamma(VECTOR(SW_F64, 0.5, 0, 1, 2), shape, 1, true, false);
}

static void an_invalid_parameter_has_nan_slopes(void **state) {
  sw_value invalid = SCALAR(SW_F64, -1);
  for (family *f = families; f < families + N_FAMILIES; f++) {
    assert_values(with_parameter(invalid, f), NAN, NAN, NAN, NAN);
    assert_values(slope(sw_closure(with_parameter, f), invalid), NAN, NAN, NAN, NAN);
  }
  sw_value orders = three_orders(with_parameter, families, invalid);
  for (int order = 0; order < 4; order++) assert_values(sw_at(orders, order), NAN, NAN, NAN, NAN);
  assert_values(slope(FN(gamma_quantiles), invalid), NAN, NAN, NAN, NAN);
  assert_near(slope(FN(gamma_quantiles), SCALAR(SW_F64, 1)), 1e-12, 0.9680448304420445, 0, 0, NAN);
}

static sw_value likelihood(sw_value shapes, void *x) {
  return TOTAL(sw_dgamma(*(sw_value *)x, shapes, 1, true));
}

static void a_nan_stays_in_its_own_slope(void **state) {
  sw_value x = VECTOR(SW_F64, 1, NAN, 1, -1);
  assert_near(sw_call(sw_grad(sw_closure(likelihood, &x)), VECTOR(SW_F64, 1, 1, -1, 1)), 1e-15,
              0.5772156649015329, NAN, NAN, 0);
}

static void data_may_be_integers(void **state) {
  assert_near(sw_dexp(VECTOR(SW_I32, -1, 0, 2), 1, true), 0, -INFINITY, 0, -2);
  assert_type(sw_dgamma(VECTOR(SW_I64, 1), SCALAR(SW_F32, 2), 1, true), "f32[1]");
  assert_type(sw_pt(VECTOR(SW_BOOL, 1), 3, true, false), "f64[1]");
  assert_type(sw_dbeta(sw_zeros(SW_INTS(0), SW_F32), 1, 2, false), "f32[0]");
  assert_error(sw_dgamma(VECTOR(SW_F32, 1), SCALAR(SW_F64, 2), 1, true), "dgamma: cannot promote");
  assert_error(sw_qf(VECTOR(SW_F64, 0, 1), VECTOR(SW_F64, 1, 2, 3), 1, true, false),
               "qf: the shapes");
  assert_error(sw_pbeta(sw_null(), 1, 1, true, false), "pbeta: ");
}

static void a_failed_allocation_is_an_error(void **state) {
  sw_value x = VECTOR(SW_F64, 1, 2);
  assert_survives_failures(sw_grad(sw_closure(likelihood, &x)), SCALAR(SW_F64, 2));
}

int main(void) {
  const struct CMUnitTest tests[] = {
    TEST(values_are_base_r_s_in_both_dtypes),
    TEST(every_family_vectorizes),
    TEST(back_ends_agree_on_values_and_slopes),
    TEST(slopes_hold_at_edges_and_medians),
    TEST(slopes_in_many_degrees_of_freedom_keep_their_digits),
    TEST(a_huge_shape_keeps_its_digits),
    TEST(an_invalid_parameter_has_nan_slopes),
    TEST(a_nan_stays_in_its_own_slope),
    TEST(data_may_be_integers),
#if HAS_XLA
    TEST(a_device_runs_them_eagerly),
#endif
    TEST(a_failed_allocation_is_an_error),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
