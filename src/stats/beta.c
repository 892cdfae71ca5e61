/* The beta and F distributions. */
#include <swage/distributions.h>

#include "numerics/incomplete.h"
#include "numerics/motion.h"
#include "numerics/saddle.h"
#include "stats/continuous.h"
#include "stats/gamma.h"

/* a b / (a + b), also if one of them is infinite. */
static sw_value harmonic(sw_value a, sw_value b) {
  return sw_div(1, sw_add(sw_div(1, a), sw_div(1, b)));
}

/* log(a^a b^b / ((a + b)^(a + b) B(a, b))), by Stirling's formula. */
static sw_value log_peak(sw_value a, sw_value b) {
  sw_value errors = sw_sub(swi_stirling_error(sw_add(a, b)),
                           sw_add(swi_stirling_error(a), swi_stirling_error(b)));
  return sw_add(sw_sub(sw_mul(sw_log(harmonic(a, b)), 0.5), SWI_LOG_ROOT_TWO_PI), errors);
}

/* swi_gamma_term() for the product of two, whose excesses are opposite. */
static sw_value both_terms(sw_value a, sw_value b, const sw_value *ratios, sw_value excess,
                           swi_power *powers) {
  return sw_add(swi_gamma_term(a, ratios[0], excess, &powers[0]),
                swi_gamma_term(b, ratios[1], sw_negate(excess), &powers[1]));
}

/* The beta */

static sw_value is_valid_beta(const sw_value *p) { return sw_and(sw_ge(p[0], 0), sw_ge(p[1], 0)); }

static sw_value up_to_one(const sw_value *p) {
  (void)p;
  return sw_real(1);
}

/* Where a shape is 0 or infinite, half of the mass is on `low` and half on `high`. They differ only
 * if both shapes are 0. */
typedef struct {
  sw_value where, low, high;
} atoms;

static atoms atoms_of(sw_value a, sw_value b) {
  sw_value infinite = sw_or(sw_eq(a, INFINITY), sw_eq(b, INFINITY)), equal = sw_eq(a, b);
  sw_value side = sw_ifelse(sw_gt(a, b), swi_full_like(a, 1), 0);
  sw_value low = sw_ifelse(sw_and(equal, infinite), 0.5, side);
  return (atoms){sw_or(infinite, sw_or(sw_eq(a, 0), sw_eq(b, 0))), low,
                 sw_ifelse(equal, sw_sub(1, low), low)};
}

/* The logarithm of what dbeta() multiplies its terms by. Both forms take the same lgammas and logs.
 */
static sw_value log_beta_factor(sw_value a, sw_value b, sw_value large) {
  sw_value n = sw_add(a, b), log_harmonic = sw_log(harmonic(a, b));
  sw_value factorials = sw_add(sw_lgamma(sw_add(a, 1)), sw_lgamma(sw_add(b, 1)));
  return sw_ifelse(large, sw_add(log_peak(a, b), sw_sub(sw_log(n), log_harmonic)),
                   sw_add(sw_sub(sw_lgamma(sw_add(n, 1)), factorials), log_harmonic));
}

static sw_value dbeta(sw_value x, const sw_value *p, bool log) {
  sw_value a = p[0], b = p[1], n = sw_add(a, b), y = sw_sub(1, x);
  sw_value large = sw_or(sw_ge(a, SWI_LARGE_SHAPE), sw_ge(b, SWI_LARGE_SHAPE));
  sw_value ratios[] = {sw_mul(x, sw_ifelse(large, sw_mul(n, sw_div(1, a)), 1)),
                       sw_mul(y, sw_ifelse(large, sw_mul(n, sw_div(1, b)), 1))};
  sw_value excess = swi_beta_excess(a, b, x, y);
  swi_power powers[2];
  sw_value factor = log_beta_factor(a, b, large);
  sw_value left = both_terms(a, b, ratios, sw_ifelse(large, excess, 0), powers);
  sw_value density = swi_product_of_powers(2, powers, sw_sub(factor, left), log);

  /* Without its series, a logarithm is off by no more than rounding x would make it. Only its
   * slopes need them. */
  if (log) {
    for (int i = 0; i < 2; i++) {
      powers[i].exponent = sw_sub(p[i], 1);
      factor = sw_sub(factor, sw_mul(sw_sub(ratios[i], 1), sw_ifelse(large, p[i], 0)));
    }
    density = swi_moving_with(swi_product_of_powers(2, powers, factor, true), density);
  }

  atoms limit = atoms_of(a, b);
  sw_value on_atom = sw_or(sw_eq(x, limit.low), sw_eq(x, limit.high));
  sw_value nothing = swi_full_like(x, log ? -INFINITY : 0);
  return sw_ifelse(limit.where, sw_ifelse(on_atom, INFINITY, nothing), density);
}

/* `y`, but the probability of atoms where `where` holds. The masses up to the point are 0, 1/2
 * or 1. */
static sw_value with_halves(sw_value y, sw_value where, sw_value has_half, sw_value has_all,
                            swi_tail tail) {
  y = sw_ifelse(where, swi_none_below(tail), y);
  y = sw_ifelse(sw_and(where, has_half), tail.log ? -SWI_LOG_TWO : 0.5, y);
  return sw_ifelse(sw_and(where, has_all), swi_all_below(tail), y);
}

static sw_value pbeta(sw_value q, const sw_value *p, swi_tail tail) {
  sw_value y = swi_incomplete_beta(p[0], p[1], q, sw_sub(1, q), tail.lower, tail.log);
  atoms limit = atoms_of(p[0], p[1]);
  return with_halves(y, limit.where, sw_ge(q, limit.low), sw_ge(q, limit.high), tail);
}

static sw_value qbeta(sw_value probability, const sw_value *p, swi_tail tail) {
  sw_value x = sw_plogis(swi_inverse_beta_logit(p[0], p[1], probability, tail.lower, tail.log));
  atoms limit = atoms_of(p[0], p[1]);
  sw_value side = sw_sign(swi_fold(probability, tail).offset);
  sw_value atom = sw_ifelse(sw_eq(limit.low, limit.high), limit.low, sw_mul(sw_add(side, 1), 0.5));
  return sw_ifelse(limit.where, atom, x);
}

const swi_family swi_beta_family = {
    .name = "beta",
    .n_parameters = 2,
    .parameters = {"shape1", "shape2"},
    .needs_f64 = true,
    .is_valid = is_valid_beta,
    .least = swi_from_zero,
    .greatest = up_to_one,
    .density = dbeta,
    .probability = pbeta,
    .quantile = qbeta,
};
SWI_DEFINE_FAMILY_2(beta, swi_beta_family, shape1, shape2)

/* The F. With a = df1 / 2 and b = df2 / 2, a x / b is the odds of a beta(a, b). */

static sw_value is_valid_f(const sw_value *p) { return sw_and(sw_gt(p[0], 0), sw_gt(p[1], 0)); }

/* With both infinite, all of the mass is at 1. */
static sw_value is_certain(const sw_value *p) {
  return sw_and(sw_eq(p[0], INFINITY), sw_eq(p[1], INFINITY));
}

/* The beta's two ratios are x / d and 1 / d, for d = (a x + b) / (a + b). Written so, the formula
 * holds where one of the degrees of freedom is infinite. */
static sw_value df(sw_value x, const sw_value *p, bool log) {
  sw_value a = sw_mul(p[0], 0.5), b = sw_mul(p[1], 0.5);
  sw_value of_a = sw_div(1, sw_add(1, sw_div(b, a))), of_b = sw_div(1, sw_add(1, sw_div(a, b)));
  sw_value inverse = sw_div(1, sw_add(sw_mul(x, of_a), of_b));
  sw_value excess = sw_mul(sw_mul(sw_sub(x, 1), inverse), harmonic(a, b));
  swi_power powers[2];
  sw_value left = both_terms(a, b, (sw_value[]){sw_mul(x, inverse), inverse}, excess, powers);
  powers[1].exponent = sw_add(powers[1].exponent, 2);
  sw_value density = swi_product_of_powers(2, powers, sw_sub(log_peak(a, b), left), log);
  density = sw_ifelse(sw_is_finite(excess), density, log ? -INFINITY : 0);
  return sw_ifelse(sw_and(is_certain(p), sw_eq(x, 1)), INFINITY, density);
}

/* Half of some degrees of freedom. For infinite ones, a shape so large that it has the same digits.
 */
static sw_value shape_of(sw_value freedom) {
  return sw_ifelse(sw_eq(freedom, INFINITY), 1e50, sw_mul(freedom, 0.5));
}

static sw_value pf(sw_value q, const sw_value *p, swi_tail tail) {
  sw_value a = shape_of(p[0]), b = shape_of(p[1]), odds = sw_mul(q, sw_div(a, b));
  sw_value above = sw_gt(odds, 1), lesser_odds = sw_ifelse(above, sw_div(1, odds), odds);
  sw_value greater = sw_div(1, sw_add(1, lesser_odds)), lesser = sw_mul(lesser_odds, greater);
  sw_value y = swi_incomplete_beta(a, b, sw_ifelse(above, greater, lesser),
                                   sw_ifelse(above, lesser, greater), tail.lower, tail.log);
  return with_halves(y, is_certain(p), sw_ge(q, 1), sw_gt(q, 1), tail);
}

static sw_value qf(sw_value probability, const sw_value *p, swi_tail tail) {
  sw_value a = shape_of(p[0]), b = shape_of(p[1]);
  sw_value logit = swi_inverse_beta_logit(a, b, probability, tail.lower, tail.log);
  return sw_ifelse(is_certain(p), 1, sw_exp(sw_add(logit, sw_log(sw_div(b, a)))));
}

const swi_family swi_f_family = {
    .name = "f",
    .n_parameters = 2,
    .parameters = {"df1", "df2"},
    .needs_f64 = true,
    .is_valid = is_valid_f,
    .least = swi_from_zero,
    .density = df,
    .probability = pf,
    .quantile = qf,
};
SWI_DEFINE_FAMILY_2(f, swi_f_family, df1, df2)
