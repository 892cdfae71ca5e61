/* The logarithms of the beta function and of binomial coefficients.
 *
 * In lgamma(a) + lgamma(b) - lgamma(a + b) the large terms cancel, and so do those of each
 * derivative if b dwarfs a. So lbeta is a call, and its slopes are calls of
 *
 *   rise(n, x, h) = psigamma(x + h, n) - psigamma(x, n)
 *
 * whose own slopes are rise(n + 1, x, h) in x, and psigamma(x + h, n + 1) in h. No order subtracts
 * numbers that are close. The formulas are those of the DLMF, sections 5.11 and 5.15. */
#include <swage/lbeta.h>

#include <math.h>

#include <swage/tree.h>

#include "numerics/saddle.h"
#include "ops/composite.h"
#include "ops/numerics.h"
#include "transform/batch/rules.h"
#include "transform/call.h"
#include "transform/jvp/rules.h"

/* The Bernoulli numbers B(0), B(1), ..., with the sign of B(1) that psigamma's series has. */
static const double bernoulli[] = {1,         1.0 / 2, 1.0 / 6,  0, -1.0 / 30,     0, 1.0 / 42, 0,
                                   -1.0 / 30, 0,       5.0 / 66, 0, -691.0 / 2730, 0, 7.0 / 6};

/* The asymptotic series of |psigamma(z, order)| has the term B(j) (order + j - 1)! / j! over
 * z^(order + j). This is its coefficient of 1 / z^power. */
static double series_coefficient(int order, int power) {
  int j = power - order;
  return j < 0 || power == 0 ? 0 : bernoulli[j] * tgamma(power) / tgamma(j + 1);
}

/* 1 / x and 1 / (x + h), and their difference by a formula that does not cancel. */
typedef struct {
  sw_value u, v, gap;
} reciprocals;

static reciprocals reciprocals_of(sw_value x, sw_value h) {
  sw_value u = sw_div(1, x), v = sw_div(1, sw_add(x, h));
  return (reciprocals){u, v, sw_mul(sw_mul(h, v), u)};
}

/* u^power - v^power */
static sw_value power_gap(reciprocals r, int power) {
  sw_value gap = r.gap, cross = r.gap;
  for (int i = 1; i < power; i++) {
    cross = sw_mul(cross, r.v);
    gap = sw_add(sw_mul(gap, r.u), cross);
  }
  return gap;
}

/* The series at u less that at v, by Horner's rule for a divided difference. */
static sw_value series_gap(reciprocals r, int order) {
  int degree = order + SWI_COUNT_OF(bernoulli) - 1;
  sw_value at_v = sw_real(series_coefficient(order, degree)), divided = at_v;
  for (int power = degree - 1; power > 0; power--) {
    at_v = sw_add(sw_mul(at_v, r.v), series_coefficient(order, power));
    divided = sw_add(sw_mul(divided, r.u), at_v);
  }
  return sw_mul(divided, r.gap);
}

/* The recurrence moves x up to where the series is good to 3e-13 or better. */
static sw_status body_rise(sw_value data, int n_in, const sw_value *in, sw_value *out) {
  (void)n_in;
  int64_t given = 0;
  SWI_TRY(sw_static_int_of(data, &given));
  int order = (int)given, steps = 8 + order;
  sw_value x = in[0], h = in[1], far = sw_add(x, steps);
  sw_value near = power_gap(reciprocals_of(x, h), order + 1);
  for (int k = 1; k < steps; k++)
    near = sw_add(near, power_gap(reciprocals_of(sw_add(x, k), h), order + 1));
  sw_value size =
      sw_add(sw_mul(near, tgamma(order + 1)), series_gap(reciprocals_of(far, h), order));
  *out = order == 0 ? sw_add(size, sw_log1p(sw_div(h, far))) : order % 2 ? sw_negate(size) : size;
  return sw_check(*out);
}

static sw_value rise(int64_t order, sw_value x, sw_value h);

static sw_status jvp_rise(const swi_jvp *d, sw_value *out, sw_value *d_out) {
  int64_t order = 0;
  SWI_TRY(sw_static_int_of(swi_callee_of(d->params).data, &order));
  SWI_TRY(swi_bind_primal(d, out));
  sw_value x = d->in[0], h = d->in[1];
  if (!swi_is_zero(d->dx)) *d_out = swi_scale(d->dx, rise(order + 1, x, h));
  if (!swi_is_zero(d->d_in[1]))
    *d_out = swi_add_tangents(*d_out, swi_scale(d->d_in[1], sw_psigamma(sw_add(x, h), order + 1)));
  return sw_check(*d_out);
}

static sw_value rise(int64_t order, sw_value x, sw_value h) {
  static const swi_call_rules rules = {
      .body = body_rise, .jvp = jvp_rise, .batch = swi_batch_call_leading};
  sw_value data = sw_static_int(order), result = SWI_NOTHING;
  SWI_NEED(sw_check(data));
  SWI_NEED(swi_trace_call((swi_callee){"psigamma_rise", &rules, data}, 2, (sw_value[]){x, h}, 1,
                          &result));
  return result;
}

/* Stirling's formula for each lgamma, with the large terms cancelled by hand. For a <= b. */
static sw_value by_stirling(sw_value a, sw_value b) {
  const double log_sqrt_two_pi = 0.91893853320467274178;
  sw_value log_b = sw_log(b), growth = sw_log1p(sw_div(a, b)), a_less = sw_sub(a, 0.5);
  sw_value errors = sw_sub(sw_add(swi_stirling_error(a), swi_stirling_error(b)),
                           swi_stirling_error(sw_pmin(sw_add(a, b), DBL_MAX)));
  sw_value leading = sw_sub(sw_mul(a_less, sw_sub(sw_log(a), log_b)),
                            sw_add(sw_mul(a_less, growth), sw_mul(b, growth)));
  return sw_add(sw_sub(leading, sw_mul(log_b, 0.5)), sw_add(errors, log_sqrt_two_pi));
}

static sw_status body_lbeta(sw_value data, int n_in, const sw_value *in, sw_value *out) {
  (void)data, (void)n_in;
  sw_value a = sw_pmin(in[0], in[1]), b = sw_pmax(in[0], in[1]);
  sw_value direct = sw_add(sw_lgamma(a), sw_sub(sw_lgamma(b), sw_lgamma(sw_add(a, b))));
  sw_value y = sw_ifelse(sw_lt(b, 10), direct, by_stirling(a, b));
  *out = sw_ifelse(sw_eq(a, 0), INFINITY, sw_ifelse(sw_eq(b, INFINITY), -INFINITY, y));
  return sw_check(*out);
}

static sw_status jvp_lbeta(const swi_jvp *d, sw_value *out, sw_value *d_out) {
  SWI_TRY(swi_bind_primal(d, out));
  for (int k = 0; k < 2; k++)
    if (!swi_is_zero(d->d_in[k]))
      *d_out = swi_subtract_tangents(*d_out, swi_scale(d->d_in[k], rise(0, d->in[k], d->in[!k])));
  return sw_check(*d_out);
}

/* This and the next take f64 of one shape. */
static sw_value lbeta(sw_value a, sw_value b) {
  static const swi_call_rules rules = {
      .body = body_lbeta, .jvp = jvp_lbeta, .batch = swi_batch_call_leading};
  const sw_value in[] = {swi_nan_where(sw_lt(a, 0), a), swi_nan_where(sw_lt(b, 0), b)};
  return swi_call_or_run("lbeta", &rules, 2, in);
}

/* For a positive k, the size of the coefficient is one of these:
 *
 *   n > k - 1    1 / (k B(n - k + 1, k))
 *   n < 0        1 / (k B(-n, k))
 *   between      B(n + 1, k - n) |sin(pi n)| / pi, by the reflection formula */
static sw_value lchoose(sw_value n, sw_value k) {
  const double pi = 3.14159265358979323846;
  k = sw_round(k, SW_NEAREST_EVEN);
  /* A tiny n would not survive n - 1 + 1, nor would the 1 survive a huge k - 1. */
  sw_value excess = sw_ifelse(sw_eq(k, 1), n, sw_add(sw_sub(n, k), 1));
  sw_value negative = sw_lt(n, 0), between = sw_and(sw_ge(n, 0), sw_le(excess, 0));
  sw_value first = sw_ifelse(between, sw_add(n, 1), sw_ifelse(negative, sw_negate(n), excess));
  sw_value log_beta = lbeta(first, sw_ifelse(between, sw_sub(k, n), k));
  sw_value log_factor = sw_log(sw_ifelse(between, sw_div(sw_abs(sw_sinpi(n)), pi), k));
  sw_value sum = sw_add(log_beta, log_factor);
  sw_value y = sw_ifelse(between, sum, swi_snap(sw_negate(sum), sw_eq(first, 1), sw_int(0)));
  y = swi_nan_where(sw_and(sw_is_infinite(n), sw_gt(k, 1)), y);
  sw_value known = sw_eq(n, n);
  sw_value is_zero = sw_or(sw_lt(k, 0), sw_and(between, sw_eq(n, sw_floor(n))));
  y = sw_ifelse(sw_and(known, is_zero), -INFINITY, y);
  return sw_ifelse(sw_and(known, sw_eq(k, 0)), 0, y);
}

static sw_value through_f64(sw_value (*f)(sw_value, sw_value), sw_value a, sw_value b) {
  sw_value in[] = {a, b};
  SWI_NEED(swi_align(SWI_TO_FLOAT, SWI_FLOATS, 2, in));
  return swi_convert(f(swi_convert(in[0], SW_F64), swi_convert(in[1], SW_F64)), sw_dtype_of(in[0]));
}

sw_value(sw_lbeta)(sw_value a, sw_value b) {
  SWI_RETURN_COMPOSITE("lbeta", SWI_MOST_ELEMENTS(a, b), through_f64(lbeta, a, b));
}

sw_value(sw_lchoose)(sw_value n, sw_value k) {
  SWI_RETURN_COMPOSITE("lchoose", SWI_MOST_ELEMENTS(n, k), through_f64(lchoose, n, k));
}
