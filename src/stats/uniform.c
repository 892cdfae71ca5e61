/* The uniform distribution. Its formulas answer everywhere, since each has its own idea of a valid
 * interval, as in R: an infinite one has a density, and a single point has none. */
#include <swage/distributions.h>

#include "ops/numerics.h"
#include "stats/continuous.h"

enum { MIN, MAX };

static sw_value is_valid(const sw_value *p) {
  return sw_and(sw_and(sw_is_finite(p[MIN]), sw_is_finite(p[MAX])), sw_le(p[MIN], p[MAX]));
}

static sw_value dunif(sw_value x, const sw_value *p, bool log) {
  sw_value min = p[MIN], max = p[MAX];
  sw_value outside = sw_and(sw_lt(min, max), sw_or(sw_lt(x, min), sw_gt(x, max)));
  sw_value width = swi_nan_where(sw_ge(min, max), sw_sub(max, min));
  sw_value inside = log ? sw_negate(sw_log(width)) : sw_div(1.0, width);
  /* Only now, so that scalar ends take one logarithm. */
  inside = sw_mul(inside, sw_ifelse(sw_ne(x, x), swi_full_like(x, NAN), 1));
  return sw_ifelse(outside, log ? -INFINITY : 0, inside);
}

static sw_value punif(sw_value q, const sw_value *p, swi_tail tail) {
  sw_value min = p[MIN], max = p[MAX];
  swi_check_interval(&min, &max);
  sw_value width = sw_sub(max, min);
  sw_value below = sw_div(sw_sub(q, min), width), above = sw_div(sw_sub(max, q), width);
  sw_value y = tail.lower ? below : above, rest = tail.lower ? above : below;
  if (tail.log) y = sw_ifelse(sw_lt(y, 0.5), sw_log(y), sw_log1p(sw_negate(rest)));
  y = sw_ifelse(sw_le(q, min), swi_none_below(tail), y);
  return sw_ifelse(sw_ge(q, max), swi_all_below(tail), y);
}

static sw_value qunif(sw_value x, const sw_value *p, swi_tail tail) {
  sw_value min = p[MIN], max = p[MAX];
  swi_check_interval(&min, &max);
  x = swi_nan_where(tail.log ? sw_gt(x, 0.0) : sw_or(sw_lt(x, 0.0), sw_gt(x, 1.0)), x);
  sw_value below = tail.lower ? (tail.log ? sw_exp(x) : x) : swi_complement(x, tail.log);
  return sw_add(min, sw_mul(below, sw_sub(max, min)));
}

const swi_family swi_unif_family = {
    .name = "unif",
    .n_parameters = 2,
    .parameters = {"min", "max"},
    .answers_everywhere = true,
    .is_valid = is_valid,
    .density = dunif,
    .probability = punif,
    .quantile = qunif,
};
SWI_DEFINE_FAMILY_2(unif, swi_unif_family, min, max)
