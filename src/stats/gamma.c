/* The gamma and chi-squared distributions. */
#include "stats/gamma.h"

#include <swage/distributions.h>

#include "numerics/incomplete.h"
#include "numerics/saddle.h"
#include "ops/elementwise.h"
#include "stats/continuous.h"

enum { SHAPE, SCALE };

/* Near the mean, shape * log(ratio) and the excess cancel, so a series gives their difference. One
 * logarithm then serves for every regime. */
sw_value swi_gamma_term(sw_value shape, sw_value ratio, sw_value excess, swi_power *power) {
  sw_value t = sw_mul(excess, sw_div(1, shape));
  sw_value near = sw_and(sw_ge(shape, SWI_LARGE_SHAPE), sw_le(sw_abs(t), SWI_NEAR_MEAN));
  *power = (swi_power){ratio, sw_ifelse(near, -1, sw_sub(shape, 1))};
  return sw_negate(sw_ifelse(near, sw_mul(sw_mul(excess, t), swi_deviance_factor(t)), excess));
}

static sw_value is_valid(const sw_value *p) {
  return sw_and(sw_ge(p[SHAPE], 0), sw_ge(p[SCALE], 0));
}

static sw_value has_spread(const sw_value *p) { return sw_gt(p[SCALE], 0); }

static sw_value dgamma(sw_value x, const sw_value *p, bool log) {
  sw_value shape = p[SHAPE], y = sw_div(x, p[SCALE]), large = sw_ge(shape, SWI_LARGE_SHAPE);
  swi_power power;
  sw_value term = swi_gamma_term(shape, sw_ifelse(large, sw_mul(y, sw_div(1, shape)), x),
                                 sw_sub(y, sw_ifelse(large, shape, 0)), &power);

  /* The logarithm of what the term is divided by. Both forms take the same lgamma and logs. */
  sw_value log_shape = sw_log(shape), log_scale = sw_log(p[SCALE]);
  sw_value plain = sw_add(sw_sub(sw_lgamma(sw_add(shape, 1)), log_shape), sw_mul(shape, log_scale));
  sw_value centred = sw_add(sw_add(sw_mul(log_shape, 0.5), SWI_LOG_ROOT_TWO_PI),
                            sw_add(swi_stirling_error(shape), log_scale));
  sw_value divisor = sw_ifelse(large, centred, plain);
  sw_value density = swi_product_of_powers(1, &power, sw_sub(term, divisor), log);

  /* At the limits of the parameters, all of the mass is at 0 or at infinity. */
  sw_value at_pole = sw_and(sw_eq(x, 0), sw_lt(shape, 1));
  density = sw_ifelse(sw_and(sw_is_finite(divisor), sw_is_finite(y)), density, log ? -INFINITY : 0);
  return sw_ifelse(at_pole, INFINITY, density);
}

static sw_value pgamma(sw_value q, const sw_value *p, swi_tail tail) {
  sw_value y = sw_div(q, p[SCALE]);
  sw_value probability = swi_incomplete_gamma(p[SHAPE], y, tail.lower, tail.log);
  sw_value at_zero = sw_eq(p[SHAPE], 0);
  sw_value none = sw_or(sw_eq(p[SHAPE], INFINITY), sw_and(at_zero, sw_eq(y, 0)));
  probability = sw_ifelse(at_zero, swi_all_below(tail), probability);
  return sw_ifelse(none, swi_none_below(tail), probability);
}

static sw_value qgamma(sw_value probability, const sw_value *p, swi_tail tail) {
  sw_value y = swi_inverse_gamma(p[SHAPE], probability, tail.lower, tail.log);
  y = sw_ifelse(sw_eq(p[SHAPE], 0), 0, sw_ifelse(sw_eq(p[SHAPE], INFINITY), INFINITY, y));
  return swi_scale(y, p[SCALE]);
}

const swi_family swi_gamma_family = {
    .name = "gamma",
    .n_parameters = 2,
    .parameters = {"shape", "scale"},
    .needs_f64 = true,
    .is_valid = is_valid,
    .has_density = has_spread,
    .least = swi_from_zero,
    .density = dgamma,
    .probability = pgamma,
    .quantile = qgamma,
};
SWI_DEFINE_FAMILY_2(gamma, swi_gamma_family, shape, scale)

/* The chi-squared */

#define AS_GAMMA(df) SWI_PARAMETERS(sw_mul(*(df), 0.5), swi_convert(sw_real(2), SW_F64))

static sw_value is_valid_df(const sw_value *df) { return sw_ge(*df, 0); }

static sw_value dchisq(sw_value x, const sw_value *df, bool log) {
  return dgamma(x, AS_GAMMA(df), log);
}

static sw_value pchisq(sw_value q, const sw_value *df, swi_tail tail) {
  return pgamma(q, AS_GAMMA(df), tail);
}

static sw_value qchisq(sw_value probability, const sw_value *df, swi_tail tail) {
  return qgamma(probability, AS_GAMMA(df), tail);
}

const swi_family swi_chisq_family = {
    .name = "chisq",
    .n_parameters = 1,
    .parameters = {"df"},
    .needs_f64 = true,
    .is_valid = is_valid_df,
    .least = swi_from_zero,
    .density = dchisq,
    .probability = pchisq,
    .quantile = qchisq,
};
SWI_DEFINE_FAMILY_1(chisq, swi_chisq_family, df)
