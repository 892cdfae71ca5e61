/* Random effects. Expected values are closed forms, Laplace's approximation worked out one effect
 * at a time, or differences of the model's own values. */
#include <pthread.h>

#include "support/derivatives.h"

#define V(...) VECTOR(SW_F64, __VA_ARGS__)
#define OPTIONS(...) SW_OPTIONS(sw_model_options, __VA_ARGS__)
#define AT(...) ((double[]){__VA_ARGS__})

enum { GROUPS = 5 };
static const double counts[GROUPS] = {0, 3, 1, 12, 400};

static sw_value doubles(int64_t count, const double *x) {
  return sw_array(x, SW_F64, SW_INTS(count));
}

static sw_value zeros(int64_t count) { return sw_mul(sw_iota(0, SW_INTS(count), SW_F64, 0), 0); }

/* For a function of the list (effects, other parameters). */
static sw_model model_of(sw_callback f, sw_value effects, sw_value others) {
  return sw_model_new(FN(f), SW_LIST(effects, others),
                      OPTIONS(.random = SW_LIST(sw_bool(true), sw_null())));
}

static sw_value other(sw_value p, int i) { return sw_select(sw_at(p, 1), 0, i); }

static double value_at(sw_model model, const double *point) {
  double value = 0;
  assert_ok(sw_model_evaluate(model, point, &value, NULL));
  return value;
}

static void assert_close(double actual, double expected, double distance) {
  if (!(fabs(actual - expected) <= distance)) fail_msg("%.15g is not %.15g", actual, expected);
}

/* For two coordinates. */
static void check_slopes(sw_model model, double *point) {
  double gradient[2], hessian[4], step = 1e-4;
  assert_ok(sw_model_evaluate(model, point, NULL, gradient));
  assert_ok(sw_model_hessian(model, point, hessian));
  for (int64_t i = 0; i < 2; i++) {
    double at = point[i], value[2], slopes[2][2];
    for (int side = 0; side < 2; side++) {
      point[i] = at + (side ? step : -step);
      assert_ok(sw_model_evaluate(model, point, &value[side], slopes[side]));
    }
    point[i] = at;
    assert_near(doubles(1, &gradient[i]), 1e-6, (value[1] - value[0]) / (2 * step));
    assert_same(doubles(2, &hessian[2 * i]),
                sw_div(sw_sub(doubles(2, slopes[1]), doubles(2, slopes[0])), 2 * step), 1e-6);
  }
}

/* The effects are normal, with the other parameters as their mean and the log of their sd. */
static sw_value prior(sw_value p) {
  return sw_negate(TOTAL(sw_dnorm(sw_at(p, 0), other(p, 0), sw_exp(other(p, 1)), true)));
}

/* Derives the sum of the effects, and their distances from the mean. */
static sw_value normal_means(sw_value p, void *unused) {
  sw_value u = sw_at(p, 0), fit = TOTAL(sw_dnorm(doubles(GROUPS, counts), u, 1, true));
  return SW_LIST(sw_sub(prior(p), fit), TOTAL(u), sw_sub(u, other(p, 0)));
}

static void normal_effects_are_integrated_exactly(void **state) {
  sw_model model = model_of(normal_means, zeros(GROUPS), V(0, 0));
  assert_int_equal(sw_model_size(model), 2);
  double point[] = {2, log(3)}, expected = 0;
  for (int i = 0; i < GROUPS; i++)
    expected += (log(2 * M_PI * 10) + pow(counts[i] - 2, 2) / 10) / 2;
  assert_close(value_at(model, point), expected, 1e-10);
  check_slopes(model, point);

  /* Each mode is 0.9 y + 0.1 mean, with the variance 0.9. Only the mean is uncertain here. */
  sw_value modes = sw_add(sw_mul(doubles(GROUPS, counts), 0.9), 0.2);
  const double hessian[] = {0.25, 0, 0, 1e300};
  sw_value found = sw_model_estimates(model, point, hessian, SW_MODEL_RANDOM, false);
  assert_same(sw_get(found, "estimate"), modes, 1e-12);
  assert_same(sw_get(found, "std_error"), sw_add(zeros(GROUPS), sqrt(0.9 + 0.04)), 1e-12);
  assert_same(sw_model_values(model, point, SW_MODEL_PARAMETERS), SW_LIST(modes, V(2, log(3))),
              1e-12);
  double e = sqrt(0.94), d = sqrt(0.9 + 4 * 0.81);
  assert_near(
      sw_get(sw_model_estimates(model, point, hessian, SW_MODEL_PARAMETERS, false), "std_error"),
      1e-12, e, e, e, e, e, 2, 0);
  found = sw_model_estimates(model, point, hessian, SW_MODEL_ESTIMATED, true);
  assert_near(sw_get(found, "covariance"), 1e-12, 4, 0, 0, 0);
  for (int covariance = 0; covariance < 2; covariance++) {
    found = sw_model_estimates(model, point, hessian, SW_MODEL_DERIVED, covariance);
    assert_near(sw_get(found, "std_error"), 1e-12, sqrt(4.5 + 1), d, d, d, d, d);
  }
  double shared = 4 * 0.81;
  assert_near(sw_select(sw_get(found, "covariance"), 0, 1), 1e-12, 0.9 - 4 * 0.5 * 0.9, d * d,
              shared, shared, shared, shared);
}

static sw_value poisson_means(sw_value p, void *unused) {
  sw_value u = sw_at(p, 0);
  return sw_add(prior(p), TOTAL(sw_sub(sw_exp(u), sw_mul(doubles(GROUPS, counts), u))));
}

/* Each mode is found by bisection. */
static double poisson_reference(const double *point) {
  double precision = exp(-2 * point[1]), sum = 0;
  for (int i = 0; i < GROUPS; i++) {
    double low = -500, high = 500, u = 0;
    for (int k = 0; k < 100; k++) {
      u = (low + high) / 2;
      *(exp(u) - counts[i] + precision * (u - point[0]) > 0 ? &high : &low) = u;
    }
    sum += exp(u) - counts[i] * u + precision * pow(u - point[0], 2) / 2 + point[1] +
           log(exp(u) + precision) / 2;
  }
  return sum;
}

static void the_value_does_not_depend_on_the_way_there(void **state) {
  static const double points[][2] = {{1, 0},  {1 + 1e-9, 0}, {1.001, 0.001}, {-30, 3},
                                     {1, 0},  {9, -3},       {1, 0.3},       {0, 20},
                                     {0, 25}, {-2, -6},      {400, -9},      {1, 0}};
  for (int start = -100; start <= 300; start += 100) {
    sw_model model = model_of(poisson_means, sw_add(zeros(GROUPS), start), V(0, 0));
    for (size_t i = 0; i < sizeof points / sizeof *points; i++) {
      double expected = poisson_reference(points[i]);
      assert_close(value_at(model, points[i]), expected, 2e-10 + 1e-14 * fabs(expected));
    }
  }
  check_slopes(model_of(poisson_means, zeros(GROUPS), V(0, 0)), AT(1, 0.5));
}

/* A random walk that is seen with Cauchy noise, whose curvature is negative far from the data. */
static sw_value robust_walk(sw_value p, void *unused) {
  sw_value u = sw_at(p, 0), errors = sw_sub(V(9, 10, 10.5, 11, 11), sw_add(u, other(p, 0)));
  sw_value steps = sw_sub(sw_select(u, 0, sw_span(1, 5, 1)), sw_select(u, 0, sw_span(0, 4, 1)));
  return sw_negate(sw_add(TOTAL(sw_dt(sw_div(errors, 3), 1, true)),
                          TOTAL(sw_dnorm(steps, 0, sw_exp(other(p, 1)), true))));
}

static void an_indefinite_hessian_is_damped(void **state) {
  double point[] = {0, -0.5},
         near = value_at(model_of(robust_walk, sw_add(zeros(5), 10), V(0, 0)), point);
  sw_model model = model_of(robust_walk, V(-500, 70, 0, -3, 1e4), V(0, 0));
  assert_close(value_at(model, point), near, 1e-10);
  assert_close(value_at(model, AT(-60, -0.5)), near, 1e-10);
}

/* With the other parameters a and b, these have a mode only for a > 0. */
static sw_value bowl(sw_value p, void *unused) {
  return TOTAL(sw_mul(sw_pow(sw_sub(sw_at(p, 0), other(p, 1)), 2), other(p, 0)));
}
static sw_value slide(sw_value p, void *unused) {
  sw_value u = sw_sub(sw_at(p, 0), other(p, 1));
  return TOTAL(sw_add(sw_exp(sw_negate(u)), sw_mul(u, other(p, 0))));
}
static sw_value saddle(sw_value p, void *unused) {
  sw_value square = sw_mul(sw_at(p, 0), sw_at(p, 0));
  return TOTAL(sw_mul(square, sw_add(sw_mul(square, square), other(p, 0))));
}
static sw_value undefined(sw_value p, void *unused) {
  return sw_add(slide(p, NULL), sw_log(other(p, 0)));
}
static sw_value checked(sw_value p, void *unused) {
  sw_ensure(sw_gt(other(p, 0), 0), "a must be positive");
  return poisson_means(p, NULL);
}

static void a_failure_is_nan_and_spoils_nothing(void **state) {
  static const sw_callback functions[] = {bowl, slide, saddle, undefined, checked};
  for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
    sw_model model = model_of(functions[i], zeros(GROUPS), V(1, 1));
    double good = value_at(model, AT(2, 1));
    assert_true(isfinite(good));
    for (int k = 0; k < 3; k++) {
      double point[] = {k == 2 ? NAN : -k, 1}, value = 0, numbers[4];
      assert_ok(sw_model_evaluate(model, point, &value, numbers));
      assert_true(isnan(value) && isnan(numbers[0]) && isnan(numbers[1]));
      assert_ok(sw_model_hessian(model, point, numbers));
      assert_true(isnan(numbers[3]));
      sw_value found = sw_model_estimates(model, point, AT(1, 0, 0, 1), SW_MODEL_RANDOM, false);
      assert_values(sw_get(found, "estimate"), NAN, NAN, NAN, NAN, NAN);
      assert_values(sw_get(found, "std_error"), NAN, NAN, NAN, NAN, NAN);
      assert_close(value_at(model, AT(2, 1)), good, 1e-10);
    }
  }
  assert_ok(sw_use_checks(SW_CHECK_NAN));
  assert_fails(sw_model_evaluate(model_of(checked, zeros(GROUPS), V(1, 1)), AT(-1, 1), NULL, NULL),
               "a must be positive");
}

/* x^(3 - 1) exp(-2 x), its mirror image below 1, and z^(3 - 1) (1 - z)^(5 - 1) for z = x / 4. */
static sw_value bounded(sw_value x, void *unused) {
  sw_value a = sw_select(x, 0, 0), b = sw_sub(1, sw_select(x, 0, 1));
  sw_value z = sw_div(sw_select(x, 0, 2), 4), free = sw_sub(sw_select(x, 0, 3), sw_select(x, 0, 4));
  sw_value gamma = sw_mul(sw_sub(sw_add(a, b), sw_log(sw_mul(a, b))), 2);
  sw_value beta = sw_add(sw_mul(sw_log(z), -2), sw_mul(sw_log(sw_sub(1, z)), -4));
  return sw_add(sw_add(gamma, beta), sw_mul(sw_mul(free, free), 0.5));
}

static void bounds_bring_their_jacobian(void **state) {
  sw_value bounds = SW_LIST(V(0, -INFINITY, 0, -INFINITY, 0), V(INFINITY, 1, 4, INFINITY, 9));
  sw_model model = sw_model_new(FN(bounded), V(1, 0, 1, 0, 7),
                                OPTIONS(.random = sw_bool(true), .constraints = bounds,
                                        .fixed = VECTOR(SW_BOOL, 0, 0, 0, 0, 1)));
  assert_int_equal(sw_model_size(model), 0);
  double gamma = 3 - 3 * log(1.5) + log(3 / (2 * M_PI)) / 2, spread = 3.0 * 5 / 8;
  double beta = -log(4) - 3 * log(3.0 / 8) - 5 * log(5.0 / 8) + log(spread / (2 * M_PI)) / 2;
  assert_close(value_at(model, NULL), 2 * gamma + beta - log(2 * M_PI) / 2, 1e-10);
  sw_value found = sw_model_estimates(model, NULL, NULL, SW_MODEL_RANDOM, false);
  assert_near(sw_get(found, "estimate"), 1e-10, 1.5, -0.5, 1.5, 7);
  assert_near(sw_get(found, "std_error"), 1e-10, 1.5 / sqrt(3), 1.5 / sqrt(3), sqrt(spread) / 2, 1);
}

static void masks_may_cut_through_a_leaf(void **state) {
  sw_model model = sw_model_new(
      FN(poisson_means), SW_LIST(zeros(GROUPS), V(1, 0.5)),
      OPTIONS(.random = SW_LIST(VECTOR(SW_BOOL, 1, 0, 1, 1, 1), sw_null()),
              .fixed = SW_LIST(VECTOR(SW_BOOL, 0, 0, 1, 0, 0), VECTOR(SW_BOOL, 1, 0))));
  assert_values(sw_get(sw_model_describe(model), "random"), 1, 0, 0, 1, 1, 0, 0);
  assert_values(sw_get(sw_model_describe(model), "coordinate"), -1, 0, -1, -1, -1, -1, 1);
  assert_values(sw_model_values(model, AT(0.3, 0.2), SW_MODEL_ESTIMATED), 0.3, 0.2);
  check_slopes(model, AT(0.3, 0.2));

  sw_model joint = sw_model_joint(model);
  assert_values(sw_get(sw_model_describe(joint), "coordinate"), 0, 1, -1, 2, 3, -1, 4);
  assert_close(value_at(joint, AT(1, 2, 3, 4, 0.5)),
               sw_item(poisson_means(SW_LIST(V(1, 2, 0, 3, 4), V(1, 0.5)), NULL)), 1e-10);
}

enum { LENGTH = 300 };

static sw_value part(sw_value u, int from, int to) { return sw_select(u, 0, sw_span(from, to, 1)); }

/* Of what it derives, some stay within the Hessian's pattern, some leave it, and some are dense. */
static sw_value smoother(sw_value p, void *unused) {
  sw_value u = sw_at(p, 0), y = sw_sin(sw_iota(0, SW_INTS(LENGTH), SW_F64, 0));
  sw_value steps = sw_sub(part(u, 1, LENGTH), part(u, 0, LENGTH - 1));
  sw_value loss = sw_sub(TOTAL(sw_sub(sw_exp(u), sw_mul(sw_add(y, 2), u))),
                         TOTAL(sw_dnorm(steps, other(p, 0), sw_exp(other(p, 1)), true)));
  return SW_LIST(loss, sw_exp(sw_add(part(u, 0, 40), other(p, 0))), part(steps, 0, 40),
                 sw_mul(part(u, 0, 40), part(u, 3, 43)), sw_sub(part(u, 0, 40), TOTAL(u)),
                 sw_add(zeros(40), other(p, 1)));
}

static void many_errors_are_those_of_one_at_a_time(void **state) {
  sw_model model = model_of(smoother, zeros(LENGTH), V(0, 0));
  const double point[] = {0.1, -1}, hessian[] = {50, 3, 3, 20};
  assert_same(
      sw_get(sw_model_estimates(model, point, hessian, SW_MODEL_DERIVED, false), "std_error"),
      sw_get(sw_model_estimates(model, point, hessian, SW_MODEL_DERIVED, true), "std_error"),
      1e-10);
  sw_value jacobian = sw_get(sw_model_linearize(model, point, SW_MODEL_RANDOM), "jacobian");
  sw_value change = sw_sub(sw_model_values(model, AT(0.1, -1 + 1e-4), SW_MODEL_RANDOM),
                           sw_model_values(model, AT(0.1, -1 - 1e-4), SW_MODEL_RANDOM));
  assert_same(sw_select(jacobian, 1, 1), sw_div(change, 2e-4), 1e-7);
}

static sw_value ignores_one(sw_value p, void *unused) {
  return TOTAL(sw_pow(part(sw_at(p, 0), 0, 2), 2));
}

static sw_value entangled(sw_value p, void *unused) { return sw_log(TOTAL(sw_exp(sw_at(p, 0)))); }

static void mistakes_are_errors(void **state) {
  assert_fails(sw_model_evaluate(model_of(ignores_one, zeros(3), V(0)), AT(0), NULL, NULL),
               "element 2 of");
  assert_fails(sw_model_evaluate(model_of(ignores_one, zeros(3), V(0)), AT(0), NULL, NULL),
               "does not use this random effect");
  assert_int_equal(sw_model_evaluate(model_of(entangled, zeros(300000), V(0)), AT(0), NULL, NULL),
                   SW_ERR_MEMORY);
  assert_error(sw_model_new(FN(bounded), V(0.5, 0.5),
                            OPTIONS(.random = sw_bool(true), .constraints = sw_text("simplex"))),
               "may have bounds, but not the constraint \"simplex\"");
  assert_error(sw_model_new(FN(bounded), V(1, 2), OPTIONS(.random = V(1, 0))), "must be bool");
  assert_error(sw_model_joint((sw_model){0}), "model_joint");
}

static bool always(void *unused) { return true; }

static void a_search_can_be_cancelled(void **state) {
  sw_model model = model_of(poisson_means, zeros(GROUPS), V(0, 0));
  value_at(model, AT(0, 0));
  sw_set_cancel_hook(always, NULL);
  sw_status status = sw_model_evaluate(model, AT(1, 1), NULL, NULL);
  sw_set_cancel_hook(NULL, NULL);
  assert_int_equal(status, SW_ERR_CANCELLED);
  assert_close(value_at(model, AT(1, 1)), poisson_reference(AT(1, 1)), 2e-10);
}

typedef struct {
  sw_model model;
  double mean, worst;
} walker;

static void *walk(void *data) {
  walker *w = data;
  sw_scope scope = sw_open();
  for (int i = 0; i < 20; i++) {
    double point[] = {w->mean, i / 10.0}, value = NAN, gradient[2];
    (void)sw_model_evaluate(w->model, point, &value, gradient);
    w->worst += fabs(value - poisson_reference(point));
  }
  (void)sw_close(scope);
  return NULL;
}

/* There are more of them than the model keeps states. */
static void threads_share_a_model(void **state) {
  enum { THREADS = 20 };
  sw_model model = model_of(poisson_means, zeros(GROUPS), V(0, 0));
  pthread_t threads[THREADS];
  walker walkers[THREADS];
  for (int i = 0; i < THREADS; i++) {
    walkers[i] = (walker){model, i / 4.0, 0};
    assert_int_equal(pthread_create(&threads[i], NULL, walk, &walkers[i]), 0);
  }
  for (int i = 0; i < THREADS; i++) {
    assert_int_equal(pthread_join(threads[i], NULL), 0);
    assert_close(walkers[i].worst, 0, 2e-9);
  }
}

static sw_value exponential(sw_value p, void *unused) {
  sw_value u = sw_at(p, 0);
  return TOTAL(sw_sub(sw_exp(u), sw_mul(u, sw_at(p, 1))));
}

static sw_value errors_of_effects(sw_value point, void *unused) {
  sw_use_backend(SW_KERNELS);
  sw_model model = model_of(exponential, V(0, 0), point);
  sw_value found = sw_model_estimates(model, AT(2, 3), AT(1, 0, 0, 1), SW_MODEL_RANDOM, false);
  return sw_get(found, "std_error");
}

static void allocations_may_fail(void **state) {
  assert_survives_failures(FN(errors_of_effects), V(1, 1));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(normal_effects_are_integrated_exactly),
      TEST(the_value_does_not_depend_on_the_way_there),
      TEST(an_indefinite_hessian_is_damped),
      TEST(a_failure_is_nan_and_spoils_nothing),
      TEST(bounds_bring_their_jacobian),
      TEST(masks_may_cut_through_a_leaf),
      TEST(many_errors_are_those_of_one_at_a_time),
      TEST(mistakes_are_errors),
      TEST(a_search_can_be_cancelled),
      TEST(threads_share_a_model),
      TEST(allocations_may_fail),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
