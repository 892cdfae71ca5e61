/* What every sampler promises: its state, its NaN, its slopes and its draws on each back end. The R
 * package tests their fit against base R's distribution functions. */
#include "support/derivatives.h"

typedef sw_value (*sampler)(sw_ints shape, sw_value state, sw_value a, sw_value b, sw_dtype dtype);

#define WITH_ONE_PARAMETER(name)                                                                   \
  static sw_value name(sw_ints shape, sw_value state, sw_value a, sw_value b, sw_dtype dtype) {    \
    return sw_##name(shape, state, b, dtype);                                                      \
  }
WITH_ONE_PARAMETER(rexp)
WITH_ONE_PARAMETER(rchisq)
WITH_ONE_PARAMETER(rt)
WITH_ONE_PARAMETER(rpois)
WITH_ONE_PARAMETER(rgeom)

/* Each takes a whole number, and then one between 0 and 1. */
static const sampler samplers[] = {
    sw_rlnorm, rexp,  sw_rweibull, sw_rcauchy, sw_rlogistic, sw_rgamma,     rchisq, sw_rbeta,
    rt,        sw_rf, sw_rbinom,   rpois,      sw_rnbinom,   sw_rnbinom_mu, rgeom};
enum { N_SAMPLERS = sizeof samplers / sizeof *samplers };

static sw_value values_of(sw_value draw) { return sw_get(draw, "values"); }
static sw_value state_of(sw_value draw) { return sw_get(draw, "state"); }
static sw_value seed(void) { return sw_rng_state(11); }

static void a_bad_parameter_spoils_only_its_own_draw(void **state) {
  sw_value bad = VECTOR(SW_F64, 0.3, -1, NAN, -INFINITY), spoilt = VECTOR(SW_F64, 1, NAN, NAN, NAN);
  for (int i = 0; i < N_SAMPLERS; i++) {
    sw_value good = samplers[i](SW_INTS(4), seed(), sw_int(40), sw_real(0.3), SW_F64);
    sw_value draw = samplers[i](SW_INTS(4), seed(), sw_int(40), bad, SW_F64);
    assert_values(sw_all(sw_is_finite(values_of(good)), SW_ALL, 0), 1);
    assert_same(values_of(draw), sw_mul(values_of(good), spoilt), 0);
    sw_value other = samplers[i](SW_INTS(4), seed(), sw_int(1), sw_real(1e-3), SW_F32);
    assert_type(values_of(other), "f32[4]");
    assert_same(state_of(other), state_of(good), 0);
    assert_type(values_of(samplers[i](SW_INTS(0, 2), seed(), sw_int(1), sw_int(1), SW_F64)),
                "f64[0,2]");
  }
}

static void limits_are_drawn(void **state) {
  sw_ints three = SW_INTS(3);
  sw_value ends = VECTOR(SW_F64, 0, INFINITY, INFINITY);
  assert_values(values_of(sw_rgamma(three, seed(), ends, VECTOR(SW_F64, 1, 1, 0), SW_F64)), 0,
                INFINITY, 0);
  assert_values(values_of(sw_rbeta(three, seed(), ends, VECTOR(SW_F64, 1, 1, INFINITY), SW_F64)), 0,
                1, 0.5);
  assert_values(values_of(sw_rf(SW_NONE, seed(), INFINITY, INFINITY, SW_F64)), 1);
  assert_same(values_of(sw_rt(three, seed(), INFINITY, SW_F64)),
              values_of(sw_rnorm(three, seed(), 0, 1, SW_F64)), 0);
  assert_near(values_of(sw_rpois(three, seed(), VECTOR(SW_F64, 0, 1e300, INFINITY), SW_F64)), 1e-15,
              0, 1e300, NAN);
  assert_values(values_of(sw_rbinom(three, seed(), VECTOR(SW_F64, 50, 50, 2.5),
                                    VECTOR(SW_F64, 0, 1, 1), SW_F64)),
                0, 50, NAN);
  assert_values(values_of(sw_rnbinom(three, seed(), VECTOR(SW_F64, 0, 3, 3),
                                     VECTOR(SW_F64, 0.5, 1, 0), SW_F64)),
                0, 0, NAN);
  assert_values(values_of(sw_rgeom(SW_NONE, seed(), 1, SW_I8)), 0);
}

static void an_integer_never_stands_for_nan(void **state) {
  assert_type(values_of(sw_rpois(SW_NONE, seed(), 3, SW_NO_DTYPE)), "f64[]");
  assert_type(values_of(sw_rpois(SW_NONE, seed(), 3, SW_U8)), "ui8[]");
  assert_error(sw_rpois(SW_NONE, seed(), -1, SW_I32), "rpois: `lambda` is not valid");
  assert_error(sw_rpois(SW_NONE, seed(), 1e4, SW_U8), "ui8 cannot hold");
  assert_error(sw_rgamma(SW_NONE, seed(), 1, 1, SW_I32), "rgamma: `dtype`");
  assert_error(sw_rgamma(SW_INTS(2), seed(), VECTOR(SW_F64, 1, 2, 3), 1, SW_F64),
               "`shape` must fit");
}

static void one_trial_is_one_uniform_draw(void **state) {
  sw_ints shape = SW_INTS(200);
  sw_value prob = sw_linspace(0, 1, 200, SW_F64), uniform = sw_runif(shape, seed(), 0, 1, SW_F64);
  sw_value won = sw_convert(sw_lt(values_of(uniform), prob), SW_I32);
  assert_same(sw_rbinom(shape, seed(), 1, prob, SW_I32),
              sw_rbinom(shape, seed(), SCALAR(SW_I32, 1), prob, SW_I32), 0);
  assert_same(values_of(sw_rbinom(shape, seed(), 1, prob, SW_I32)), won, 0);
}

/* With one element in each regime of each method. */
static sw_value by_rejection(sw_value state, void *data) {
  sw_ints shape = SW_INTS(5, 3);
  sw_value x = VECTOR(SW_F64, 0.01, 7, 3000);
  return SW_LIST(sw_rgamma(shape, state, x, 2, SW_F64), sw_rpois(shape, state, x, SW_I32),
                 sw_rbinom(shape, state, sw_floor(x), 0.7, SW_I32));
}

static void back_ends_and_batches_draw_the_same(void **state) {
  sw_value expected = by_rejection(seed(), NULL);
  for (EACH_BACKEND(backend, SW_KERNELS))
    assert_same(run_on(backend, FN(by_rejection), seed()), expected, 1e-12);
  sw_value states = sw_rng_split(seed(), 2);
  sw_value mapped = sw_call(sw_vectorize(FN(by_rejection), sw_int(0), sw_int(0)), states);
  sw_value second = by_rejection(sw_select(states, 0, 1), NULL);
  for (int i = 0; i < sw_length(second); i++)
    assert_same(sw_select(values_of(sw_at(mapped, i)), 0, 1), values_of(sw_at(second, i)), 0);
}

/* Derivatives */

static sw_value gamma_draws(sw_value shapes, void *data) {
  return values_of(sw_rgamma(sw_shape(shapes), seed(), shapes, 1, SW_F64));
}

static sw_value total_drawn(sw_value shapes, void *data) {
  return TOTAL(gamma_draws(shapes, NULL));
}
static sw_value total_slope(sw_value shapes, void *data) {
  return TOTAL(sw_call(sw_grad(FN(total_drawn)), shapes));
}

static void a_gamma_draw_moves_as_its_quantile(void **state) {
  sw_value a = VECTOR(SW_F64, 0.005, 0.3, 1, 4, 200), x = gamma_draws(a, NULL);
  sw_value p = sw_pgamma(x, a, 1, true, false), h = sw_mul(sw_pmin(a, sw_mul(a, a)), 1e-4);
  sw_value above = sw_qgamma(p, sw_add(a, h), 1, true, false);
  sw_value below = sw_qgamma(p, sw_sub(a, h), 1, true, false);
  sw_value first = sw_div(sw_sub(above, below), sw_mul(h, 2));
  sw_value second = sw_div(sw_sub(sw_add(above, below), sw_mul(x, 2)), sw_mul(h, h));
  assert_near(sw_div(sw_call(sw_grad(FN(total_drawn)), a), first), 1e-6, 1, 1, 1, 1, 1);
  assert_near(sw_div(sw_call(sw_grad(FN(total_slope)), a), second), 1e-3, 1, 1, 1, 1, 1);
}

static sw_value mean_of_beta(sw_value p, void *data) {
  sw_value draw = sw_rbeta(SW_INTS(4000), seed(), sw_select(p, 0, 0), sw_select(p, 0, 1), SW_F64);
  return sw_mean(values_of(draw), SW_ALL, 0);
}

static sw_value total_count(sw_value lambda, void *data) {
  return TOTAL(values_of(sw_rnbinom_mu(SW_INTS(2), seed(), lambda, lambda, SW_F64)));
}

/* The mean is a / (a + b). The bound is five standard errors. */
static void slopes_are_right_on_average(void **state) {
  assert_near(sw_call(sw_grad(FN(mean_of_beta)), VECTOR(SW_F64, 0.5, 1.5)), 0.02, 0.375, -0.125);
  assert_values(sw_call(sw_grad(FN(total_count)), VECTOR(SW_F64, 3, 30)), 0, 0);
  assert_values(sw_is_nan(sw_call(sw_grad(FN(total_drawn)), VECTOR(SW_F64, 2, -1))), 0, 1);
}

/* Choices */

static void distinct_draws_are_those_of_a_shuffle(void **state) {
  enum { N = 300 };
  for (int k = 2; k <= N; k += 149) {
    double u[N], deck[N];
    assert_ok(sw_read(values_of(sw_runif(SW_INTS(N), seed(), 0, 1, SW_F64)), u, sizeof u));
    for (int i = 0; i < N; i++) deck[i] = i;
    for (int i = 0; i < k; i++) {
      int target = i + (int)(u[i] * (N - i));
      double drawn = deck[target];
      deck[target] = deck[i];
      deck[i] = drawn;
    }
    sw_value draw = sw_sample_int_with(SW_INTS(k), seed(), N, SW_I32, false, (sw_value){0});
    assert_same(values_of(draw), make_vector(SW_I32, k, deck), 0);
  }
  assert_type(
      values_of(sw_sample_int_with(SW_INTS(3), seed(), 1LL << 50, SW_I64, false, (sw_value){0})),
      "i64[3]");
}

static sw_value choose(int64_t k, sw_dtype dtype, bool replace, sw_value prob) {
  return values_of(sw_sample_int_with(SW_INTS(k), seed(), 5, dtype, replace, prob));
}

static void weights_of_0_are_never_drawn(void **state) {
  sw_value prob = VECTOR(SW_F64, 0, 1e308, 0, 1e308, 0);
  assert_values(sw_range(sw_abs(sw_sub(choose(500, SW_I32, true, prob), 2)), SW_ALL, 0), 1, 1);
  assert_values(sw_sort(choose(2, SW_I32, false, prob), 0, false), 1, 3);
  assert_values(choose(3, SW_F32, false, prob), NAN, NAN, NAN);
  assert_values(choose(1, SW_F32, true, VECTOR(SW_F32, 1, 1, -1, 1, 1)), NAN);
  assert_error(choose(3, SW_I32, false, prob), "at least 3 above 0");
  assert_error(choose(3, SW_I32, true, VECTOR(SW_F32, 1, 1, INFINITY, 1, 1)),
               "`prob` must be finite");
  assert_error(choose(3, SW_I32, true, VECTOR(SW_F32, 1, 1)), "sample_int: `prob` must have 5");
  assert_error(choose(6, SW_I32, false, (sw_value){0}), "cannot draw 6 of 5");
}

static sw_value some_draws(sw_value p, void *data) {
  return SW_LIST(sw_rgamma(SW_INTS(2), seed(), p, p, SW_F64),
                 sw_rgeom(SW_NONE, seed(), 0.5, SW_I32), choose(2, SW_I32, false, (sw_value){0}));
}

static void failed_allocations_are_survived(void **state) {
  assert_survives_failures(FN(some_draws), VECTOR(SW_F64, 2, 30));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(a_bad_parameter_spoils_only_its_own_draw),
      TEST(limits_are_drawn),
      TEST(an_integer_never_stands_for_nan),
      TEST(one_trial_is_one_uniform_draw),
      TEST(back_ends_and_batches_draw_the_same),
      TEST(a_gamma_draw_moves_as_its_quantile),
      TEST(slopes_are_right_on_average),
      TEST(distinct_draws_are_those_of_a_shuffle),
      TEST(weights_of_0_are_never_drawn),
      TEST(failed_allocations_are_survived),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
