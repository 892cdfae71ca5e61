/* The gamma and chi-squared distributions. */
#include "stats/gamma.h"

#include <swage/distributions.h>

#include "numerics/incomplete.h"
#include "numerics/motion.h"
#include "numerics/saddle.h"
#include "ops/elementwise.h"
#include "ops/numerics.h"
#include "stats/continuous.h"

enum { SHAPE, SCALE };

/* Near the mean, shape * log(ratio) and the excess cancel, so a series in t = ratio - 1 gives their
 * difference. One logarithm then serves for every regime. */
sw_value swi_gamma_term(sw_value shape, sw_value ratio, sw_value excess, swi_power *power) {
  sw_value t = sw_mul(excess, sw_div(1, shape));
  sw_value near = sw_and(sw_ge(shape, SWI_LARGE_SHAPE), sw_le(sw_abs(t), SWI_NEAR_MEAN));
  *power = (swi_power){ratio, sw_ifelse(near, -1, sw_sub(shape, 1))};
  return sw_ifelse(near, sw_mul(sw_mul(excess, t), swi_deviance_factor(t)), excess);
}

static sw_value is_valid(const sw_value *p) {
  return sw_and(sw_ge(p[SHAPE], 0), sw_ge(p[SCALE], 0));
}

static sw_value has_spread(const sw_value *p) { return sw_gt(p[SCALE], 0); }

/* The logarithm of what dgamma() divides its term by. Both forms take the same lgamma and logs. It
 * is infinite at the limits of the parameters, where all of the mass is at 0 or at infinity. */
static sw_value log_divisor(const sw_value *p, sw_value large) {
  sw_value shape = p[SHAPE], log_shape = sw_log(shape), log_scale = sw_log(p[SCALE]);
  sw_value plain = sw_sub(sw_lgamma(sw_add(shape, 1)), log_shape);
  sw_value centred =
      sw_add(sw_add(sw_mul(log_shape, 0.5), SWI_LOG_ROOT_TWO_PI), swi_stirling_error(shape));
  return sw_ifelse(large, sw_add(centred, log_scale), sw_add(plain, swi_scale(shape, log_scale)));
}

/* The term's logarithm, at half the cost, since likelihoods spend their time here. If the excess is
 * taken from the rounded ratio, that rounding cancels, and the result is good to a relative
 * epsilon / t. So only a tiny t needs a series. Slopes need none, as they are of first order in t.
 */
static sw_value log_term(sw_value x, const sw_value *p, sw_value large, sw_value per_unit) {
  static const double series[] = {1.0 / 2, -1.0 / 3, 1.0 / 4};
  sw_value shape = p[SHAPE], ratio = sw_mul(x, per_unit), log_ratio = sw_log(ratio);
  sw_value power = swi_scale(sw_sub(shape, 1), log_ratio), rate = sw_div(1, p[SCALE]);
  sw_value excess = sw_mul(sw_sub(ratio, sw_ifelse(large, swi_full_like(shape, 1), 0)),
                           sw_ifelse(large, shape, rate));

  sw_value mean = sw_ifelse(large, sw_mul(shape, p[SCALE]), NAN),
           t = sw_mul(sw_sub(x, mean), per_unit);
  sw_value fall = sw_mul(sw_mul(t, t), swi_polynomial(t, SWI_COUNT_OF(series), series));
  sw_value value =
      sw_ifelse(sw_lt(sw_abs(t), 1e-4), sw_sub(sw_mul(fall, sw_negate(shape)), log_ratio),
                sw_sub(power, excess));
  return swi_moving_with(value, sw_sub(power, sw_sub(sw_mul(x, rate), sw_ifelse(large, shape, 0))));
}

static sw_value dgamma(sw_value x, const sw_value *p, bool log) {
  sw_value shape = p[SHAPE], large = sw_ge(shape, SWI_LARGE_SHAPE), divisor = log_divisor(p, large);
  sw_value per_unit = sw_ifelse(large, sw_div(sw_div(1, shape), p[SCALE]), 1), density;
  if (log) {
    density = sw_sub(log_term(x, p, large, per_unit), divisor);
  } else {
    swi_power power;
    sw_value excess = sw_sub(sw_div(x, p[SCALE]), sw_ifelse(large, shape, 0));
    excess = swi_gamma_term(shape, sw_mul(x, per_unit), excess, &power);
    density = swi_product_of_powers(1, &power, sw_sub(sw_negate(divisor), excess), false);
  }
  /* A NaN is from Inf - Inf, at a limit or where the ratio overflows. That leaves only a pole at 0.
   */
  density = sw_ifelse(sw_eq(density, density), density, log ? -INFINITY : 0);
  return sw_ifelse(sw_eq(x, sw_ifelse(sw_lt(shape, 1), swi_full_like(shape, 0), NAN)), INFINITY,
                   density);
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
