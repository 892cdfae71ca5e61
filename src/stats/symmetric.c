/* The Cauchy and logistic distributions: a symmetric shape in closed form, moved and stretched. */
#include <swage/distributions.h>
#include <swage/logscale.h>

#include "ops/elementwise.h"
#include "ops/numerics.h"
#include "stats/continuous.h"
#include "stats/terms.h"

enum { LOCATION, SCALE };

static sw_value is_valid(const sw_value *p) {
  return sw_and(sw_eq(p[LOCATION], p[LOCATION]), sw_ge(p[SCALE], 0));
}

static sw_value has_spread(const sw_value *p) { return sw_gt(p[SCALE], 0); }

static sw_value standardised(sw_value x, const sw_value *p) {
  return sw_div(sw_sub(x, p[LOCATION]), p[SCALE]);
}

/* The point of the standard distribution whose upper tail is the one that is meant. */
static sw_value depth_into(swi_tail tail, sw_value q, const sw_value *p) {
  sw_value z = standardised(q, p);
  return tail.lower ? sw_negate(z) : z;
}

/* The median is the location at any scale, and so is every quantile at a scale of 0. */
static sw_value placed(sw_value z, const sw_value *p) {
  return sw_add(p[LOCATION], swi_scale(z, p[SCALE]));
}

static sw_value is_central(swi_folded folded) { return sw_lt(sw_abs(folded.offset), 0.25); }

/* The Cauchy */

static sw_value dcauchy(sw_value x, const sw_value *p, bool log) {
  sw_value z = standardised(x, p), width = sw_mul(p[SCALE], SWI_PI);
  if (log) return sw_sub(sw_negate(sw_log(width)), swi_log1p_square(z));
  return sw_div(1, sw_mul(width, sw_add(1, sw_mul(z, z))));
}

static sw_value cauchy_tail(sw_value z) { return sw_div(sw_atan2(1, z), SWI_PI); }

static sw_value pcauchy(sw_value q, const sw_value *p, swi_tail tail) {
  sw_value z = depth_into(tail, q, p);
  if (!tail.log) return cauchy_tail(z);
  sw_value negative = sw_lt(z, 0), lesser = cauchy_tail(swi_negate_where(negative, z));
  return sw_ifelse(negative, sw_log1p(sw_negate(lesser)), sw_log(lesser));
}

static sw_value qcauchy(sw_value probability, const sw_value *p, swi_tail tail) {
  swi_folded folded = swi_fold(probability, tail);
  sw_value central = is_central(folded);
  sw_value tangent = sw_tan(sw_mul(sw_ifelse(central, folded.offset, folded.lesser), SWI_PI));
  sw_value size = swi_snap(sw_abs(sw_div(1, tangent)), sw_eq(folded.lesser, 0.25), sw_real(1));
  sw_value outer = swi_negate_where(sw_lt(folded.offset, 0), size);
  return placed(sw_ifelse(central, tangent, outer), p);
}

const swi_family swi_cauchy_family = {
    .name = "cauchy",
    .n_parameters = 2,
    .parameters = {"location", "scale"},
    .answers_at_ends = true,
    .is_valid = is_valid,
    .has_density = has_spread,
    .density = dcauchy,
    .probability = pcauchy,
    .quantile = qcauchy,
};
SWI_DEFINE_FAMILY_2(cauchy, swi_cauchy_family, location, scale)

/* The logistic */

static sw_value dlogis(sw_value x, const sw_value *p, bool log) {
  /* Near 0 the two terms' slopes cancel, so there it is the series of -log(4 cosh(z / 2)^2). */
  static const double series[] = {-1.386294361119890619, -1.0 / 4, 1.0 / 96, -1.0 / 1440,
                                  17.0 / 322560};
  sw_value z = standardised(x, p), fall = sw_negate(sw_abs(z));
  sw_value near = swi_polynomial(sw_mul(z, z), SWI_COUNT_OF(series), series);
  sw_value far = sw_sub(fall, sw_mul(sw_log1p(sw_exp(fall)), 2));
  sw_value y = sw_ifelse(sw_gt(fall, sw_dtype_of(z) == SW_F32 ? -0.25 : -0.01), near, far);
  return log ? sw_sub(y, sw_log(p[SCALE])) : sw_div(sw_exp(y), p[SCALE]);
}

static sw_value plogis(sw_value q, const sw_value *p, swi_tail tail) {
  sw_value z = depth_into(tail, q, p);
  return tail.log ? sw_negate(sw_log1pexp(z)) : sw_plogis(sw_negate(z));
}

static sw_value qlogis(sw_value probability, const sw_value *p, swi_tail tail) {
  swi_folded folded = swi_fold(probability, tail);
  sw_value central = sw_mul(sw_atanh(sw_mul(folded.offset, 2)), 2);
  sw_value size = sw_sub(sw_log1p(sw_negate(folded.lesser)), folded.log_lesser);
  sw_value outer = swi_negate_where(sw_lt(folded.offset, 0), size);
  return placed(sw_ifelse(is_central(folded), central, outer), p);
}

const swi_family swi_logis_family = {
    .name = "logis",
    .n_parameters = 2,
    .parameters = {"location", "scale"},
    .is_valid = is_valid,
    .has_density = has_spread,
    .density = dlogis,
    .probability = plogis,
    .quantile = qlogis,
};

sw_value(sw_dlogistic)(sw_value x, sw_value location, sw_value scale, bool log) {
  return swi_density(&swi_logis_family, x, SWI_PARAMETERS(location, scale), log);
}

/* The standard one is a primitive, which networks apply to every activation. */
sw_value(sw_plogistic)(sw_value q, sw_value location, sw_value scale, bool lower_tail, bool log_p) {
  if (swi_literal_value(location) == 0 && swi_literal_value(scale) == 1 && lower_tail && !log_p)
    return sw_plogis(q);
  return swi_probability(&swi_logis_family, q, SWI_PARAMETERS(location, scale),
                         (swi_tail){lower_tail, log_p});
}

sw_value(sw_qlogistic)(sw_value p, sw_value location, sw_value scale, bool lower_tail, bool log_p) {
  return swi_quantile(&swi_logis_family, p, SWI_PARAMETERS(location, scale),
                      (swi_tail){lower_tail, log_p});
}
