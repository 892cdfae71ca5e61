/* Stirling's error, the deviance, and the kernels of the gamma and beta densities. */
#include "numerics/saddle.h"

#include <math.h>

#include <swage/arithmetic.h>
#include <swage/elementary.h>

#include "ops/numerics.h"

static const double log_root_two_pi = 0.918938533204672742, euler = 0.577215664901532861;

/* From here on, these terms of Stirling's series (DLMF 5.11.1) are enough. */
enum { LARGE = 10 };
static const double stirling[] = {1.0 / 12,   -1.0 / 360,      1.0 / 1260, -1.0 / 1680,
                                  1.0 / 1188, -691.0 / 360360, 1.0 / 156};

static sw_value stirling_series(sw_value n) {
  sw_value v = sw_div(1, n);
  return sw_mul(v, swi_polynomial(sw_mul(v, v), SWI_COUNT_OF(stirling), stirling));
}

sw_value swi_stirling_error(sw_value n) {
  sw_value formula = sw_add(sw_sub(sw_mul(sw_add(n, 0.5), sw_log(n)), n), log_root_two_pi);
  return sw_ifelse(sw_lt(n, LARGE), sw_sub(sw_lgamma(sw_add(n, 1)), formula), stirling_series(n));
}

/* What the sum rounds away is put back, at the slope that lgamma has at 1. */
sw_value swi_lgamma1p(sw_value a) {
  sw_value sum = sw_add(a, 1), lost = swi_unary(SWI_STOP_GRADIENT, sw_sub(a, sw_sub(sum, 1)));
  return sw_sub(sw_lgamma(sum), sw_mul(lost, euler));
}

/* stirling_series(z + s) - stirling_series(z), with s as a factor. The series is v p(v^2), and
 * Horner's rule gives the divided difference of p along with its value. */
static sw_value stirling_change(sw_value z, sw_value s) {
  enum { LAST = SWI_COUNT_OF(stirling) - 1 };
  sw_value from = sw_div(1, z), to = sw_div(1, sw_add(z, s));
  sw_value from_square = sw_mul(from, from), to_square = sw_mul(to, to);
  sw_value divided = sw_real(stirling[LAST]);
  sw_value value = sw_add(sw_mul(to_square, divided), stirling[LAST - 1]);
  for (int k = LAST - 2; k >= 0; k--) {
    divided = sw_add(sw_mul(divided, from_square), value);
    value = sw_add(sw_mul(value, to_square), stirling[k]);
  }
  sw_value slope = sw_add(value, sw_mul(sw_mul(from, sw_add(from, to)), divided));
  return sw_negate(sw_mul(sw_mul(sw_mul(s, from), to), slope));
}

/* The product of 1 + s / (l + k) for k from 1 to LARGE, less 1. The factors go in pairs from both
 * ends, which saves half of the divisions. */
static sw_value shift_less_one(sw_value l, sw_value s) {
  sw_value first = sw_div(1, sw_add(l, 1)), last = sw_div(1, sw_add(l, LARGE));
  sw_value near = sw_mul(s, first), far = sw_mul(s, last), both = sw_mul(first, last);
  sw_value outermost = sw_add(sw_add(near, far), sw_mul(near, far)), total = outermost;
  for (int k = 1; k < LARGE / 2; k++) {
    sw_value pair = sw_div(outermost, sw_add(sw_mul(both, k * (LARGE - 1 - k)), 1));
    total = sw_add(total, sw_mul(pair, sw_add(total, 1)));
  }
  return total;
}

/* The recurrence moves the greater operand to where Stirling's formula holds. */
sw_value swi_log_binomial(sw_value a, sw_value b) {
  sw_value ordered = sw_lt(a, b), s = sw_ifelse(ordered, a, b), l = sw_ifelse(ordered, b, a);
  sw_value z = sw_add(l, LARGE + 1);
  sw_value formula = sw_add(sw_mul(sw_sub(z, 0.5), sw_log1p(sw_div(s, z))),
                            sw_mul(s, sw_sub(sw_log(sw_add(z, s)), 1)));
  sw_value rise = sw_sub(sw_add(formula, stirling_change(z, s)), sw_log1p(shift_less_one(l, s)));
  return sw_sub(rise, swi_lgamma1p(s));
}

/* log1p(t) is 2 atanh(r) for r = t / (2 + t), whose series has only odd terms. */
sw_value swi_deviance_factor(sw_value t) {
  static const double odd[] = {2.0 / 3,  2.0 / 5,  2.0 / 7,  2.0 / 9,  2.0 / 11, 2.0 / 13,
                               2.0 / 15, 2.0 / 17, 2.0 / 19, 2.0 / 21, 2.0 / 23, 2.0 / 25};
  sw_value inverse = sw_div(1, sw_add(t, 2)), r = sw_mul(t, inverse);
  sw_value rest = sw_mul(r, swi_polynomial(sw_mul(r, r), SWI_COUNT_OF(odd), odd));
  return sw_mul(inverse, sw_sub(1, sw_mul(rest, inverse)));
}

static sw_value is_near(sw_value t) { return sw_le(sw_abs(t), SWI_NEAR_MEAN); }

sw_value swi_log1p_less(sw_value t) {
  sw_value near = sw_negate(sw_mul(sw_mul(t, t), swi_deviance_factor(t)));
  return sw_ifelse(is_near(t), near, sw_sub(sw_log1p(t), t));
}

/* `excess` is mean - x. `log_mean` serves only where their ratio is close to the ends of f64. */
static sw_value deviance(sw_value x, sw_value mean, sw_value log_mean, sw_value excess) {
  sw_value t = sw_div(excess, x), near = sw_mul(sw_mul(excess, t), swi_deviance_factor(t));
  sw_value log_ratio = sw_log(sw_div(mean, x));
  log_ratio = sw_ifelse(sw_lt(sw_abs(log_ratio), 100), log_ratio, sw_sub(log_mean, sw_log(x)));
  return sw_ifelse(is_near(t), near, sw_sub(excess, sw_mul(x, log_ratio)));
}

sw_value swi_deviance(sw_value x, sw_value mean) {
  return deviance(x, mean, sw_log(mean), sw_sub(mean, x));
}

swi_proportion swi_proportion_of(sw_value x, sw_value y) {
  sw_value ordered = sw_le(x, y), lesser = sw_ifelse(ordered, x, y);
  sw_value own = sw_log(lesser), other = sw_log1p(sw_negate(lesser));
  return (swi_proportion){x, y, sw_ifelse(ordered, own, other), sw_ifelse(ordered, other, own)};
}

/* The first 26 bits, so that a product of two such is exact. They have no derivative. */
static sw_value leading_half(sw_value x) {
  return swi_bitcast(sw_and(swi_bitcast(x, SW_I64), -(1 << 27)), SW_F64);
}

/* Near the mean the terms cancel, so the product is taken in parts (Dekker, 1971). */
sw_value swi_beta_excess(sw_value a, sw_value b, sw_value x, sw_value y) {
  sw_value n_high = leading_half(sw_add(a, b)), a_first = sw_gt(a, b);
  sw_value n_low = sw_add(sw_sub(sw_ifelse(a_first, a, b), n_high), sw_ifelse(a_first, b, a));
  sw_value ordered = sw_le(x, y), lesser = sw_ifelse(ordered, x, y), high = leading_half(lesser);
  sw_value rest = sw_add(sw_mul(n_high, sw_sub(lesser, high)), sw_mul(n_low, lesser));
  sw_value excess = sw_add(sw_sub(sw_mul(n_high, high), sw_ifelse(ordered, a, b)), rest);
  return sw_ifelse(ordered, excess, sw_negate(excess));
}

/* A small shape has no large terms to cancel, and there the plain formula is smooth down to 0. */
sw_value swi_log_gamma_kernel_at(sw_value a, sw_value x, sw_value log_x) {
  sw_value plain = sw_sub(sw_sub(sw_mul(a, log_x), x), swi_lgamma1p(a));
  sw_value peak = sw_sub(sw_sub(sw_mul(sw_log(a), -0.5), log_root_two_pi), stirling_series(a));
  return sw_ifelse(sw_lt(a, LARGE), plain, sw_sub(peak, deviance(a, x, log_x, sw_sub(x, a))));
}

sw_value swi_log_gamma_kernel(sw_value a, sw_value x) {
  return swi_log_gamma_kernel_at(a, x, sw_log(x));
}

sw_value swi_log_beta_kernel_at(sw_value a, sw_value b, swi_proportion at) {
  sw_value plain = sw_add(sw_add(sw_mul(a, at.log_x), sw_mul(b, at.log_y)), swi_log_binomial(a, b));

  sw_value n = sw_add(a, b), log_n = sw_log(n), excess = swi_beta_excess(a, b, at.x, at.y);
  sw_value errors = sw_sub(stirling_series(n), sw_add(stirling_series(a), stirling_series(b)));
  sw_value spread = sw_mul(sw_log(sw_add(sw_div(1, a), sw_div(1, b))), 0.5);
  sw_value peak = sw_add(sw_sub(spread, log_root_two_pi), errors);
  sw_value fall = sw_add(deviance(a, sw_mul(n, at.x), sw_add(log_n, at.log_x), excess),
                         deviance(b, sw_mul(n, at.y), sw_add(log_n, at.log_y), sw_negate(excess)));
  return sw_ifelse(sw_or(sw_lt(a, LARGE), sw_lt(b, LARGE)), plain, sw_sub(peak, fall));
}

sw_value swi_log_beta_kernel(sw_value a, sw_value b, sw_value x, sw_value y) {
  return swi_log_beta_kernel_at(a, b, swi_proportion_of(x, y));
}
