/* The exponential and Weibull distributions, whose cumulative hazards are a line and a power. */
#include <swage/distributions.h>

#include "ops/elementwise.h"
#include "ops/numerics.h"
#include "stats/continuous.h"
#include "stats/terms.h"

/* The exponential */

static sw_value is_valid_rate(const sw_value *rate) { return sw_ge(*rate, 0); }

static sw_value dexp(sw_value x, const sw_value *rate, bool log) {
  sw_value hazard = sw_mul(x, *rate);
  return log ? sw_sub(sw_log(*rate), hazard) : sw_mul(*rate, sw_exp(sw_negate(hazard)));
}

static sw_value pexp(sw_value q, const sw_value *rate, swi_tail tail) {
  return swi_from_hazard(swi_scale(q, *rate), tail);
}

static sw_value qexp(sw_value probability, const sw_value *rate, swi_tail tail) {
  sw_value hazard = swi_to_hazard(probability, tail);
  return sw_ifelse(sw_eq(hazard, INFINITY), INFINITY, swi_scale(hazard, sw_div(1, *rate)));
}

const swi_family swi_exp_family = {
    .name = "exp",
    .n_parameters = 1,
    .parameters = {"rate"},
    .answers_at_ends = true,
    .is_valid = is_valid_rate,
    .least = swi_from_zero,
    .density = dexp,
    .probability = pexp,
    .quantile = qexp,
};
SWI_DEFINE_FAMILY_1(exp, swi_exp_family, rate)

/* The Weibull */

enum { SHAPE, SCALE };

static sw_value is_valid_weibull(const sw_value *p) {
  return sw_and(sw_gt(p[SHAPE], 0), sw_gt(p[SCALE], 0));
}

static sw_value dweibull(sw_value x, const sw_value *p, bool log) {
  sw_value y = sw_div(x, p[SCALE]), hazard = sw_pow(y, p[SHAPE]);
  sw_value rest = sw_sub(sw_log(sw_div(p[SHAPE], p[SCALE])), hazard);
  sw_value density = swi_product_of_powers(1, &(swi_power){y, sw_sub(p[SHAPE], 1)}, rest, log);
  density = sw_ifelse(sw_gt(rest, -INFINITY), density, log ? -INFINITY : 0);
  return sw_ifelse(sw_and(sw_eq(x, 0), sw_lt(p[SHAPE], 1)), INFINITY, density);
}

/* A tiny hazard equals the lower tail, whose logarithm outlasts both. */
static sw_value is_tiny(sw_value hazard) {
  double epsilon = swi_epsilon(sw_dtype_of(hazard));
  return sw_lt(hazard, epsilon * epsilon);
}

static sw_value pweibull(sw_value q, const sw_value *p, swi_tail tail) {
  sw_value y = sw_div(q, p[SCALE]), hazard = sw_pow(y, p[SHAPE]);
  sw_value probability = swi_from_hazard(hazard, tail);
  if (!tail.lower || !tail.log) return probability;
  return sw_ifelse(is_tiny(hazard), sw_mul(p[SHAPE], sw_log(y)), probability);
}

static sw_value qweibull(sw_value probability, const sw_value *p, swi_tail tail) {
  sw_value hazard = swi_to_hazard(probability, tail), y = sw_pow(hazard, sw_div(1, p[SHAPE]));
  if (tail.lower && tail.log)
    y = sw_ifelse(is_tiny(hazard), sw_exp(sw_div(probability, p[SHAPE])), y);
  /* An infinite shape makes every power 1. */
  y = sw_ifelse(sw_and(sw_eq(p[SHAPE], INFINITY), sw_eq(probability, swi_none_below(tail))), 0, y);
  return sw_ifelse(sw_eq(hazard, INFINITY), INFINITY, swi_scale(y, p[SCALE]));
}

const swi_family swi_weibull_family = {
    .name = "weibull",
    .n_parameters = 2,
    .parameters = {"shape", "scale"},
    .answers_at_ends = true,
    .is_valid = is_valid_weibull,
    .least = swi_from_zero,
    .density = dweibull,
    .probability = pweibull,
    .quantile = qweibull,
};
SWI_DEFINE_FAMILY_2(weibull, swi_weibull_family, shape, scale)
