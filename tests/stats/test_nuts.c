/* What the no-U-turn sampler draws. Expected moments are exact, and the allowance for Monte Carlo
 * error is such that a right sampler passes on any processor.
 *
 * SWAGE_TEST_SWEEP makes the calibration 25 times as large. */
#include <stdlib.h>

#include "stats/draws.h"

/* The mean of (x - x_mean) (y - y_mean), or of x - x_mean if y is NULL, by batch means. The error
 * must also be small beside `scale`, or the test would say nothing. */
static void check_moment(const run *r, const double *x, double x_mean, const double *y,
                         double y_mean, double expected, double scale) {
  enum { BATCHES = 40 };
  int64_t length = r->count / BATCHES;
  double sum = 0, squares = 0;
  for (int64_t b = 0; b < BATCHES; b++) {
    double miss = 0;
    for (int64_t i = b * length; i < (b + 1) * length; i++)
      miss += ((x[i] - x_mean) * (y ? y[i] - y_mean : 1) - expected) / scale / (double)length;
    sum += miss;
    squares += miss * miss;
  }
  double bias = sum / BATCHES, error = sqrt((squares / BATCHES - bias * bias) / (BATCHES - 1));
  if (!(fabs(bias) <= 6 * error && error < 0.2))
    fail_msg("a %s of variable %d is off by %g +- %g", y ? "second moment" : "mean",
             (int)((x - r->draws) / r->count), bias, error);
}

static const double *variable(const run *r, int64_t i) {
  assert_true(i * r->count < r->size);
  return r->draws + i * r->count;
}

static void check_moments(const run *r, int64_t i, double mean, double variance) {
  const double *x = variable(r, i);
  check_moment(r, x, mean, NULL, 0, 0, sqrt(variance));
  check_moment(r, x, mean, x, mean, variance, variance);
}

static void check_beta(const run *r, int64_t i, double a, double b) {
  check_moments(r, i, a / (a + b), a * b / ((a + b) * (a + b) * (a + b + 1)));
}

/* Exact moments */

enum { DIMENSIONS = 100 };
static const double correlation = 0.8;

/* An autoregression, whose element i is then given the mean i and the standard deviation i + 1. */
static sw_value correlated_normal(sw_value x, void *unused) {
  sw_value i = sw_iota(0, SW_INTS(DIMENSIONS), SW_F64, 0), z = sw_div(sw_sub(x, i), sw_add(i, 1));
  sw_value later = sw_subset(z, SW_LIST(sw_span(1, DIMENSIONS, 1)));
  sw_value earlier = sw_subset(z, SW_LIST(sw_span(0, DIMENSIONS - 1, 1)));
  sw_value shocks = sw_sub(later, sw_mul(earlier, correlation));
  return sw_add(half_square(sw_select(z, 0, 0)),
                sw_div(half_square(shocks), 1 - correlation * correlation));
}

static void a_correlated_normal_in_100_dimensions(void **state) {
  sw_model model = sw_model_new(FN(correlated_normal), repeated(DIMENSIONS, 0), NULL);
  double steps[2];
  for (int is_dense = 0; is_dense < 2; is_dense++) {
    run r = sampled(model, SAMPLER(.chains = 2, .warmup = 500, .dense_metric = is_dense));
    for (int i = 0; i < DIMENSIONS; i++) {
      check_moments(&r, i, i, (i + 1) * (i + 1));
      if (i > 0)
        check_moment(&r, variable(&r, i), i, variable(&r, i - 1), i - 1, correlation * i * (i + 1),
                     i * (i + 1));
    }
    assert_true(total_of(&r, SW_SAMPLER_DIVERGENT) == 0);
    assert_true(fabs(total_of(&r, SW_SAMPLER_ACCEPTANCE) / (double)r.count - 0.85) < 0.1);
    steps[is_dense] = total_of(&r, SW_SAMPLER_STEPS) / (double)r.count;
  }
  assert_true(steps[1] < 20 && steps[1] < steps[0] / 1.5);
}

/* 7 successes in 20 under Beta(2, 3); 11 events in 4 units under Gamma(2, 1); and five normal
 * observations under a normal and inverse gamma prior, of weight 1 at 0 and with (4, 2). */
static sw_value conjugate(sw_value p, void *unused) {
  sw_value chance = sw_at(p, 0), rate = sw_at(p, 1), mean = sw_at(p, 2), variance = sw_at(p, 3);
  sw_value sd = sw_sqrt(variance);
  sw_value terms[] = {sw_dbeta(chance, 2, 3, true),
                      sw_dbinom(7, 20, chance, true),
                      sw_dgamma(rate, 2, 1, true),
                      sw_dpois(11, sw_mul(rate, 4), true),
                      sw_sub(sw_mul(sw_log(variance), -5), sw_div(2, variance)),
                      sw_dnorm(mean, 0, sd, true),
                      TOTAL(sw_dnorm(V(1, 2, 3, 2, 4), mean, sd, true))};
  sw_value sum = terms[0];
  for (size_t i = 1; i < sizeof terms / sizeof *terms; i++) sum = sw_add(sum, terms[i]);
  return SW_LIST(sw_negate(sum), sw_div(1, variance));
}

static void conjugate_models(void **state) {
  sw_model model =
      sw_model_new(FN(conjugate), SW_LIST(0.5, 1.0, 0.0, 1.0),
                   MODEL(.constraints = SW_LIST(SW_LIST(0, 1), POSITIVE, sw_null(), POSITIVE)));
  run r = sampled(model, SAMPLER(.seed = 1, .draws = 2500));
  double shape = 4 + 2.5, rate = 2 + (34 - 12.0 * 12 / 6) / 2;
  check_beta(&r, 0, 9, 16);
  check_moments(&r, 1, 13.0 / 5, 13.0 / 25);
  check_moments(&r, 2, 2, rate / (shape - 1) / 6);
  check_moments(&r, 4, shape / rate, shape / (rate * rate));
}

static sw_value flat(sw_value p, void *unused) { return sw_real(0); }

static run sampled_flat(sw_value start, sw_value constraint) {
  return sampled(sw_model_new(FN(flat), start, MODEL(.constraints = constraint)),
                 SAMPLER(.warmup = 300));
}

static void a_flat_density_is_uniform_under_each_constraint(void **state) {
  run r = sampled_flat(V(0, 5), SW_LIST(V(-1, 4), V(3, 1e6)));
  check_moments(&r, 0, 1, 16.0 / 12);
  check_moments(&r, 1, (4 + 1e6) / 2, (1e6 - 4) * (1e6 - 4) / 12);

  r = sampled_flat(ARRAY(SW_F64, SW_INTS(2, 3), 0.2, 0.3, 0.5, 0.6, 0.3, 0.1), sw_text("simplex"));
  for (int i = 0; i < 6; i++) check_beta(&r, i, 1, 2);

  /* Under LKJ(1), each correlation of n variables has the variance 1 / (n + 1). */
  r = sampled_flat(sw_diag(repeated(4, 1)), sw_text("correlation"));
  for (int i = 0; i < 16; i++)
    if (i % 5 != 0) check_moments(&r, i, 0, 0.2);
}

/* These ranges are infinite, so a flat density needs a bound: exponentials, and sorted normals. */
static sw_value open_ended(sw_value p, void *unused) {
  return sw_add(TOTAL(sw_mul(sw_at(p, 0), V(1, -1, 1))), half_square(sw_at(p, 1)));
}

static void one_sided_bounds_an_order_and_a_fixed_element(void **state) {
  sw_value bounds = SW_LIST(V(2, -INFINITY, 0), V(INFINITY, -3, INFINITY));
  sw_model model = sw_model_new(FN(open_ended), SW_LIST(V(3, -4, 7), V(-1, 0, 1)),
                                MODEL(.fixed = SW_LIST(VECTOR(SW_BOOL, 0, 0, 1), sw_null()),
                                      .constraints = SW_LIST(bounds, sw_text("increasing"))));
  run r = sampled(model, SAMPLER(.draws = 2500));
  assert_int_equal(r.size, 5 * r.count);
  check_moments(&r, 0, 3, 1);
  check_moments(&r, 1, -4, 1);
  double outer = 1.5 / sqrt(M_PI), spread = 1 + sqrt(3) / (2 * M_PI) - outer * outer;
  check_moments(&r, 2, -outer, spread);
  check_moments(&r, 3, 0, 1 - sqrt(3) / M_PI);
  check_moments(&r, 4, outer, spread);
}

static sw_value gamma_of_shape_3(sw_value x, void *unused) {
  return TOTAL(sw_sub(x, sw_mul(sw_log(x), 2)));
}

/* With long steps the points of a trajectory have very different weights, which shows any fault in
 * choosing among them. */
static void long_steps_leave_no_bias(void **state) {
  sw_model model = sw_model_new(FN(gamma_of_shape_3), V(1, 1, 1), MODEL(.constraints = POSITIVE));
  for (int max_depth = 2; max_depth <= 10; max_depth += 8) {
    run r = sampled(model, SAMPLER(.draws = 20000, .target_accept = 0.6, .max_depth = max_depth));
    for (int i = 0; i < 3; i++) check_moments(&r, i, 3, 3);
    /* The momenta are standard normal too. */
    double kinetic = total_of(&r, SW_SAMPLER_ENERGY) + total_of(&r, SW_SAMPLER_LOG_DENSITY);
    assert_true(fabs(kinetic / (double)r.count - 1.5) < 0.04);
  }
}

/* Scales */

#define MEANS 0, 1e6, 1e-6, -5
#define SDS 1e8, 1, 1e-8, 1e-4

static sw_value unequal_normal(sw_value x, void *unused) {
  return half_square(sw_div(sw_sub(x, V(MEANS)), V(SDS)));
}

static void scales_of_any_size_are_learnt_from_near_or_far(void **state) {
  static const double means[] = {MEANS}, sds[] = {SDS};
  sw_model model = sw_model_new(FN(unequal_normal), V(0, 0, 0, 0), NULL);
  for (int i = 0; i < 4; i++) {
    run r = sampled(model,
                    SAMPLER(.warmup = 300, .dense_metric = i % 2, .start = i / 2 ? means : NULL));
    for (int j = 0; j < 4; j++) check_moments(&r, j, means[j], sds[j] * sds[j]);
    assert_true(total_of(&r, SW_SAMPLER_STEPS) < 10 * (double)r.count);
  }
}

static void chains_start_apart_and_within_reach(void **state) {
  static const double means[] = {MEANS}, sds[] = {SDS};
  sw_model model = sw_model_new(FN(unequal_normal), V(MEANS), NULL);
  run r = sampled(model, SAMPLER(.chains = 100, .warmup = -1, .draws = 1, .max_depth = 1));
  for (int j = 1; j < 4; j++) {
    double farthest = 0;
    for (int i = 0; i < 100; i++)
      farthest = fmax(farthest, fabs(variable(&r, j)[i] - means[j]) / sds[j]);
    assert_true(farthest > 5 && farthest < 20);
  }
}

/* Random effects */

enum { GROUPS = 3 };

/* mean ~ N(0, 1), u ~ N(mean, 1) and y ~ N(u, 1), with a positive parameter beside them. */
static sw_value normal_means(sw_value p, void *unused) {
  sw_value u = sw_at(p, 0), mean = sw_at(p, 1);
  sw_value squares = sw_add(half_square(sw_sub(u, mean)), half_square(sw_sub(V(1, 3, 6), u)));
  return SW_LIST(sw_add(sw_add(squares, half_square(mean)), gamma_of_shape_3(sw_at(p, 2), NULL)),
                 TOTAL(u));
}

static void effects_have_their_whole_variance_with_or_without_laplace(void **state) {
  sw_model model = sw_model_new(FN(normal_means), SW_LIST(repeated(GROUPS, 0), 0.0, 1.0),
                                MODEL(.random = SW_LIST(sw_bool(true), sw_null(), sw_null()),
                                      .constraints = SW_LIST(sw_null(), sw_null(), POSITIVE)));
  for (int laplace = 0; laplace < 2; laplace++) {
    run r = sampled(model, SAMPLER(.chains = 2, .warmup = 200, .laplace = laplace));
    check_moments(&r, 0, (1 + 2) / 2.0, 0.5 + 0.4 / 4);
    check_moments(&r, 2, (6 + 2) / 2.0, 0.5 + 0.4 / 4);
    check_moments(&r, 3, 2, 0.4);
    check_moments(&r, 4, 3, 3);
    check_moments(&r, 5, 8, 1.5 + 0.4 * 9 / 4);
  }
}

static sw_value two_gammas(sw_value p, void *unused) {
  return sw_add(gamma_of_shape_3(sw_at(p, 0), NULL), gamma_of_shape_3(sw_at(p, 1), NULL));
}

static void bounded_effects_get_their_jacobian_once(void **state) {
  sw_model model = sw_model_new(FN(two_gammas), SW_LIST(V(1, 1), 1.0),
                                MODEL(.random = SW_LIST(VECTOR(SW_BOOL, 1, 0), sw_null()),
                                      .constraints = SW_LIST(POSITIVE, POSITIVE)));
  run r = sampled(model, SAMPLER(.chains = 2, .warmup = 200));
  for (int i = 0; i < 3; i++) check_moments(&r, i, 3, 3);
  /* On the log scale the effect's mode is log(3), and its curvature 3. */
  r = sampled(model, SAMPLER(.chains = 2, .warmup = 200, .laplace = true));
  check_moments(&r, 0, 3 * exp(1.0 / 6), 9 * exp(1.0 / 3) * expm1(1.0 / 3));
  for (int i = 1; i < 3; i++) check_moments(&r, i, 3, 3);
}

/* Simulation-based calibration (Talts and others, 2018): if the truth comes from the prior and the
 * data from the truth, the truth's rank among the draws is uniform. Several sets of data share each
 * run, since to make a model takes as long as to sample it. */

enum { SETS = 10, SCHOOLS = 4, BINS = 10, THINNING = 5 };

/* mean ~ N(0, 1), sd ~ |N(0, 1)|, z ~ N(0, 1), y ~ N(mean + sd z, 1). Each set is a column. */
static sw_value effects_of(sw_value p) {
  return sw_add(sw_at(p, 0), sw_mul(sw_at(p, 1), sw_at(p, 2)));
}

static sw_value hierarchy(sw_value p, void *y) {
  sw_value sum = half_square(sw_sub(*(sw_value *)y, effects_of(p)));
  for (int i = 0; i < 3; i++) sum = sw_add(sum, half_square(sw_at(p, i)));
  return sum;
}

static sw_value normals(sw_ints shape, int seed) {
  return sw_get(sw_rnorm(shape, sw_rng_state(sw_int(seed)), sw_real(0), sw_real(1), SW_F64),
                "values");
}

static void count_ranks(int round, double counts[3][BINS]) {
  sw_scope scope = sw_open();
  sw_ints row = SW_INTS(SETS), table = SW_INTS(SCHOOLS, SETS);
  sw_value truth = SW_LIST(normals(row, 4 * round), sw_abs(normals(row, 4 * round + 1)),
                           normals(table, 4 * round + 2));
  sw_value y = sw_add(effects_of(truth), normals(table, 4 * round + 3));
  sw_model model = sw_model_new(sw_closure(hierarchy, &y),
                                SW_LIST(repeated(SETS, 0), repeated(SETS, 1), sw_mul(y, 0)),
                                MODEL(.constraints = SW_LIST(sw_null(), POSITIVE, sw_null())));
  run r = sampled(model, SAMPLER(.chains = 1, .warmup = 100,
                                 .draws = (int64_t)(BINS - 1) * THINNING, .seed = round));
  for (int k = 0; k < 3; k++)
    for (int set = 0; set < SETS; set++) {
      const double *draws = variable(&r, k * SETS + set), *actual = sw_data(sw_at(truth, k));
      int rank = 0;
      for (int64_t i = 0; i < r.count; i += THINNING) rank += draws[i] < actual[set];
      counts[k][rank]++;
    }
  assert_ok(sw_close(scope));
}

static void a_hierarchical_model_is_calibrated(void **state) {
  int rounds = getenv("SWAGE_TEST_SWEEP") ? 1000 : 40;
  double counts[3][BINS] = {0}, expected = (double)rounds * SETS / BINS;
  for (int round = 0; round < rounds; round++) count_ranks(round, counts);
  for (int k = 0; k < 3; k++) {
    double chi_square = 0;
    for (int bin = 0; bin < BINS; bin++) chi_square += pow(counts[k][bin] - expected, 2) / expected;
    /* With 9 degrees of freedom, this has a chance of 1e-5. */
    if (chi_square > 39.3)
      fail_msg("the ranks of parameter %d have a chi-square of %g", k, chi_square);
  }
}

/* Trouble */

static sw_value funnel(sw_value p, void *unused) {
  sw_value v = sw_at(p, 0), terms = sw_dnorm(sw_at(p, 1), 0, sw_exp(sw_div(v, 2)), true);
  return sw_sub(half_square(sw_div(v, 3)), TOTAL(terms));
}

static void trees_stop_at_their_depth_and_a_funnel_diverges(void **state) {
  sw_model model = sw_model_new(FN(funnel), SW_LIST(0.0, repeated(2, 0)), NULL);
  run r = sampled(model, SAMPLER(.chains = 8, .max_depth = 4));
  assert_true(total_of(&r, SW_SAMPLER_DIVERGENT) > 0);
  assert_values(TOTAL(sw_get(r.result, "rejected")), 0);
  double deepest = 0;
  for (int64_t i = 0; i < r.count; i++) {
    double depth = r.statistics[SW_SAMPLER_TREE_DEPTH * r.count + i];
    double steps = r.statistics[SW_SAMPLER_STEPS * r.count + i];
    assert_true(steps >= exp2(depth) - 1 && steps < exp2(fmin(depth + 1, 4)));
    deepest = fmax(deepest, depth);
  }
  assert_true(deepest == 4);
}

/* A half-normal, in three ways. */
static sw_value half_normal(sw_value x, void *otherwise) {
  if (otherwise) return sw_ifelse(sw_gt(x, 0), half_square(x), *(double *)otherwise);
  return sw_ensure(sw_gt(x, 0), "x is negative") == SW_OK ? half_square(x) : swi_poison();
}

static void errors_and_points_that_are_not_finite_are_rejected(void **state) {
  double *ways[] = {NULL, &(double){NAN}, &(double){-INFINITY}};
  for (int i = 0; i < 4; i++) {
    assert_ok(sw_use_backend(i == 3 ? SW_KERNELS : SW_AUTO));
    /* The start itself is rejected. */
    run r = sampled(sw_model_new(sw_closure(half_normal, ways[i % 3]), sw_real(0), NULL),
                    SAMPLER(.warmup = 200));
    check_moments(&r, 0, sqrt(2 / M_PI), 1 - 2 / M_PI);
    assert_true(total_of(&r, SW_SAMPLER_DIVERGENT) > 0);
    assert_values(TOTAL(sw_get(r.result, "rejected")), total_of(&r, SW_SAMPLER_DIVERGENT));
    sw_value error = sw_get(r.result, "error");
    assert_true(i % 3 ? sw_kind_of(error) == SW_KIND_NULL
                      : !!strstr(sw_text_of(error), "x is negative"));
  }
}

static sw_value identity(sw_value x, void *unused) { return x; }

#define assert_refused(model, text, ...)                                                           \
  assert_error(try_sampling(model, SAMPLER(__VA_ARGS__)).result, text)

static void no_start_and_an_improper_posterior_are_errors(void **state) {
  sw_model checked = sw_model_new(FN(half_normal), sw_real(-9), NULL);
  assert_refused(checked, "model_sample: at the start and all around it: ", .seed = 1);
  assert_refused(checked, "x is negative", .seed = 1);
  assert_refused(sw_model_new(sw_closure(half_normal, &(double){NAN}), sw_real(-9), NULL),
                 "is not finite", .seed = 1);
  assert_refused(sw_model_new(FN(flat), sw_real(0), NULL), "improper", .seed = 1);
  assert_refused(sw_model_new(FN(identity), sw_real(0), NULL), "improper", .seed = 1);
  assert_refused(sw_model_new(FN(flat), sw_real(1), MODEL(.constraints = POSITIVE)), "improper",
                 .seed = 1);
}

static void bad_requests_are_refused(void **state) {
  sw_model model = sw_model_new(FN(standard_normal), V(0, 0), NULL);
  assert_int_equal(sw_model_draws_size(model, NULL), 2 * 4 * 1000);
  assert_error(sw_model_sample(model, NULL, NULL, NULL), "model_sample: `draws` is NULL");
  assert_ok(
      sw_check(sw_model_sample(model, SAMPLER(.chains = 1, .draws = 1), (double[2]){0}, NULL)));
  assert_refused(model, "model_draws_size: `chains` must be positive", .chains = -1);
  assert_refused(model, "`draws` must be positive", .draws = -1);
  assert_refused(model, "`warmup` must be at most", .warmup = INT64_MAX);
  assert_refused(model, "`target_accept` must lie", .target_accept = 1);
  assert_refused(model, "`target_accept` must lie", .target_accept = NAN);
  assert_refused(model, "`max_depth` must be from 1 to 30", .max_depth = 31);
  assert_refused(model, "the start must be finite", .start = (double[]){0, NAN});
  assert_refused(model, "the draws would take", .chains = 1, .draws = INT64_MAX);
  assert_refused(sw_model_new(FN(standard_normal), repeated(300000, 0), NULL),
                 "a dense metric would take", .draws = 1, .dense_metric = true);
  assert_refused(sw_model_new(FN(flat), V(0), MODEL(.fixed = sw_bool(true))), "nothing to sample",
                 .seed = 1);
  assert_int_equal(sw_model_draws_size((sw_model){0}, NULL), -1);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(a_correlated_normal_in_100_dimensions),
      TEST(conjugate_models),
      TEST(a_flat_density_is_uniform_under_each_constraint),
      TEST(one_sided_bounds_an_order_and_a_fixed_element),
      TEST(long_steps_leave_no_bias),
      TEST(scales_of_any_size_are_learnt_from_near_or_far),
      TEST(chains_start_apart_and_within_reach),
      TEST(effects_have_their_whole_variance_with_or_without_laplace),
      TEST(bounded_effects_get_their_jacobian_once),
      TEST(a_hierarchical_model_is_calibrated),
      TEST(trees_stop_at_their_depth_and_a_funnel_diverges),
      TEST(errors_and_points_that_are_not_finite_are_rejected),
      TEST(no_start_and_an_improper_posterior_are_errors),
      TEST(bad_requests_are_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
