/* The discrete families against sums of their masses, at their limits, and under transformations.
 * The R package sweeps them against base R. */
#include "support/everywhere.h"

static sw_value counts(void) { return VECTOR(SW_F64, 0, 1, 2, 3, 4, 5); }

static void masses_have_their_closed_forms(void **state) {
  sw_value x = VECTOR(SW_I32, -1, 0, 1, 3, 4);
  assert_near(sw_mul(sw_dpois(x, 2, false), exp(2)), 1e-14, 0, 1, 2, 8.0 / 6, 16.0 / 24);
  assert_near(sw_mul(sw_dbinom(x, 3, 0.75, false), 64), 1e-14, 0, 1, 9, 27, 0);
  assert_near(sw_mul(sw_dnbinom(x, 2, 0.5, false), 64), 1e-14, 0, 16, 16, 8, 5);
  assert_near(sw_mul(sw_exp(sw_dnbinom_mu(x, 2, 2, true)), 64), 1e-14, 0, 16, 16, 8, 5);
  assert_near(sw_mul(sw_dgeom(x, 0.5, false), 32), 1e-14, 0, 16, 8, 2, 1);
  assert_same(sw_dnbinom_mu(x, INFINITY, 2, false), sw_dpois(x, 2, false), 1e-14);
  assert_values(sw_dpois(VECTOR(SW_F32, 0, 0.5, 1, NAN), 0, false), 1, 0, 0, NAN);
  assert_values(sw_dbinom(1, VECTOR(SW_F64, -1, 2.5, 1), VECTOR(SW_F64, 1, 1, 1.5), true), NAN, NAN,
                NAN);
  assert_error(sw_pbinom(x, VECTOR(SW_F64, 1, 2), 0.5, true, false), "pbinom: ");
}

typedef struct {
  sw_value (*d)(sw_value, sw_value, sw_value, bool);
  sw_value (*p)(sw_value, sw_value, sw_value, bool, bool),
      (*q)(sw_value, sw_value, sw_value, bool, bool);
  double a, b;
} family;

#define WITH_ONE_PARAMETER(name)                                                                   \
  static sw_value d##name(sw_value x, sw_value a, sw_value b, bool log) {                          \
    return sw_d##name(x, b, log);                                                                  \
  }                                                                                                \
  static sw_value p##name(sw_value q, sw_value a, sw_value b, bool lower, bool log) {              \
    return sw_p##name(q, b, lower, log);                                                           \
  }                                                                                                \
  static sw_value q##name(sw_value p, sw_value a, sw_value b, bool lower, bool log) {              \
    return sw_q##name(p, b, lower, log);                                                           \
  }
WITH_ONE_PARAMETER(pois)
WITH_ONE_PARAMETER(geom)

/* The parameters are the same in f32. */
static const family families[] = {{dpois, ppois, qpois, 0, 2.5},
                                  {sw_dbinom, sw_pbinom, sw_qbinom, 7, 0.625},
                                  {sw_dnbinom, sw_pnbinom, sw_qnbinom, 1.5, 0.375},
                                  {sw_dnbinom_mu, sw_pnbinom_mu, sw_qnbinom_mu, 0.25, 4},
                                  {dgeom, pgeom, qgeom, 0, 0.3125}};
#define EACH_FAMILY(f)                                                                             \
  for (const family *f = families; f < families + sizeof families / sizeof *families; f++)

static void tails_sum_the_masses_and_quantiles_undo_them(void **state) {
  EACH_FAMILY(f) {
    sw_value a = sw_real(f->a), b = sw_real(f->b);
    sw_value sums = sw_cumsum(f->d(counts(), a, b, false), 0, 0);
    for (int form = 0; form < 4; form++) {
      bool lower = form & 1, log = form & 2;
      sw_value tails = lower ? sums : sw_sub(1, sums), p = f->p(counts(), a, b, lower, log);
      assert_same(p, log ? sw_log(tails) : tails, 1e-13);
      /* On each jump, and then just past it. */
      sw_value past = sw_mul(p, lower == log ? 1 - 1e-5 : 1 + 1e-5);
      sw_value both = sw_concatenate(SW_LIST(p, past), 0);
      if (lower == log) both = sw_convert(both, SW_F32);
      assert_values(f->q(both, a, b, lower, log), 0, 1, 2, 3, 4, 5, 1, 2, 3, 4, 5, 6);
    }
  }
}

static void a_search_ends_at_any_parameter(void **state) {
  assert_near(sw_qpois(0.5, VECTOR(SW_F64, 0, 1e-300, 1e18, 1e300, INFINITY, -1, NAN), true, false),
              1e-14, 0, 0, 1e18, 1e300, NAN, NAN, NAN);
  assert_values(sw_qpois(VECTOR(SW_F64, 0, 1, 1, 2), VECTOR(SW_F64, 3, 3, 0, 3), true, false), 0,
                INFINITY, 0, NAN);
  assert_values(
      sw_qbinom(VECTOR(SW_F64, 0, 0.5, 0.5, 1), 9, VECTOR(SW_F64, 1, 1, 0, 0), true, false), 0, 9,
      0, 9);
  /* At a size of 1 it is geometric. */
  assert_near(sw_qnbinom(VECTOR(SW_F64, -1e-3, -1, -1e6), 1, 1e-12, false, true), 1e-8, 1e9, 1e12,
              1e18);
}

/* Derivatives */

static sw_value weighted_masses(sw_value p, void *data) {
  const family *f = data;
  sw_value b = sw_select(p, 0, 1), a = f->d == sw_dbinom ? sw_real(f->a) : sw_select(p, 0, 0);
  sw_value masses = sw_add(f->d(counts(), a, b, false), f->d(counts(), a, b, true));
  return TOTAL(sw_mul(masses, sw_add(counts(), 1)));
}

static void slopes_of_masses_match_differences(void **state) {
  EACH_FAMILY(f) {
    assert_derivatives(sw_closure(weighted_masses, (void *)f), VECTOR(SW_F64, f->a, f->b));
  }
}

static sw_value few_events(sw_value lambda, void *data) {
  sw_value k = VECTOR(SW_F64, 0, 1, 2, 3);
  return SW_LIST(sw_dpois(k, lambda, false), sw_ppois(k, lambda, false, false),
                 sw_ppois(k, lambda, true, true));
}

static sw_value few_failures(sw_value prob, void *data) {
  sw_value k = VECTOR(SW_F64, 0, 1, 2, 3);
  return SW_LIST(sw_dbinom(k, 3, prob, false), sw_pbinom(k, 3, prob, true, false),
                 sw_dnbinom(k, 2, prob, false), sw_dgeom(k, prob, false));
}

static sw_value third_slope(sw_callback f, double at) {
  sw_fn g = FN(f);
  for (int order = 0; order < 3; order++) g = sw_jacobian(g, SW_ALL, SW_FORWARD_MODE);
  return sw_call(g, SCALAR(SW_F64, at));
}

/* The expected values are those of the polynomials and Taylor series. */
static void slopes_are_right_where_all_the_mass_is_at_one_end(void **state) {
  for (int near = 0; near < 2; near++) {
    sw_value y = third_slope(few_events, near * 1e-14);
    assert_near(sw_at(y, 0), 1e-12, -1, 3, -3, 1);
    assert_near(sw_at(y, 1), 1e-12, 1, -2, 1, 0);
    assert_near(sw_at(y, 2), 1e-12, 0, 2, -1, 0);
  }
  sw_value y = third_slope(few_failures, 1);
  assert_near(sw_at(y, 0), 1e-12, -6, 18, -18, 6);
  assert_near(sw_at(y, 1), 1e-12, -6, 12, -6, 0);
  assert_near(sw_at(y, 2), 1e-12, 0, -12, 36, -24);
  assert_near(sw_at(y, 3), 1e-12, 0, 0, 6, -6);
}

/* `size` is the bare 1, or an array of it. */
static sw_value one_trial(sw_value prob, void *size) {
  sw_value x = VECTOR(SW_F64, -1, 0, 0.5, 1, 2), n = *(sw_value *)size;
  return SW_LIST(sw_dbinom(x, n, prob, false), sw_dbinom(x, n, prob, true));
}

static void one_trial_has_a_shorter_formula_with_the_same_results(void **state) {
  sw_value bare = sw_int(1), array = SCALAR(SW_F64, 1);
  const double chances[] = {0, 1e-40, 1e-17, 3e-9, 0.3, 0.5, 1 - 1e-12, 1, -0.1, 1.1, NAN};
  for (size_t i = 0; i < sizeof chances / sizeof *chances; i++) {
    sw_value prob = SCALAR(SW_F64, chances[i]);
    sw_fn shorter = sw_closure(one_trial, &bare), general = sw_closure(one_trial, &array);
    for (int order = 0; order < 2; order++) {
      assert_same(sw_call(shorter, prob), sw_call(general, prob), 1e-13);
      shorter = sw_jacobian(shorter, SW_ALL, SW_REVERSE_MODE);
      general = sw_jacobian(general, SW_ALL, SW_REVERSE_MODE);
    }
  }
  sw_value small = VECTOR(SW_F64, 1e-300, 1e-17, 3e-9, 0.3);
  assert_near(sw_div(sw_dbinom(0, 1, small, true), sw_log1p(sw_negate(small))), 5e-16, 1, 1, 1, 1);
}

static sw_value likelihood(sw_value p, void *data) {
  return TOTAL(sw_dnbinom_mu(counts(), sw_select(p, 0, 0), sw_select(p, 0, 1), true));
}

static sw_value up_to_one(sw_value size, void *data) {
  return sw_pnbinom_mu(1, size, 2, true, false);
}

/* For a large size r, the slope of the log mass at x is (x - (x - mu)^2) / (2 r^2). */
static void the_slope_in_a_large_size_keeps_its_digits(void **state) {
  sw_value slopes = sw_call(sw_grad(FN(likelihood)), VECTOR(SW_F64, 1e12, 2));
  assert_near(sw_mul(slopes, VECTOR(SW_F64, 1e24, 1)), 1e-10, -2, 1.5);
  /* The masses at 0 and 1 are exp(-2) times 1 and 2. */
  assert_near(sw_mul(sw_call(sw_grad(FN(up_to_one)), SCALAR(SW_F64, 1e12)), 1e24), 1e-10,
              -2 * exp(-2));
}

static sw_value some_masses(sw_value p, void *data) {
  return sw_add(likelihood(p, NULL), sw_dpois(1, sw_select(p, 0, 1), false));
}

static void they_work_everywhere(void **state) {
  assert_same_everywhere(FN(some_masses), VECTOR(SW_F64, 1.5, 2.25));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(masses_have_their_closed_forms),
      TEST(tails_sum_the_masses_and_quantiles_undo_them),
      TEST(a_search_ends_at_any_parameter),
      TEST(slopes_of_masses_match_differences),
      TEST(slopes_are_right_where_all_the_mass_is_at_one_end),
      TEST(one_trial_has_a_shorter_formula_with_the_same_results),
      TEST(the_slope_in_a_large_size_keeps_its_digits),
      TEST(they_work_everywhere),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
