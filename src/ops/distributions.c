/* The normal and uniform distributions.
 *
 * Each regime has a formula of its own, and ifelse picks one. The others may be infinite or NaN
 * there, which derivatives ignore: a zero cotangent stays zero. An invalid parameter is replaced by
 * NaN, which then reaches values and slopes alike. */
#include <math.h>

#include <swage/arithmetic.h>
#include <swage/distributions.h>
#include <swage/elementary.h>

#include "ops/composite.h"
#include "ops/elementwise.h"
#include "ops/numerics.h"

static const double root_two = 1.414213562373095049, log_root_two_pi = 0.918938533204672742,
                    root_two_pi = 2.506628274631000502;

/* Brings a function's argument and its two parameters to one dtype and shape. A scalar parameter
 * stays one, so that the likes of log(sd) are computed once. */
static sw_status prepare(sw_value *x, sw_value *a, sw_value *b) {
  const swi_operand *first = swi_operand_of(*x);
  if (!first) return swi_failure();
  if (first->bare)
    *x = swi_to_float(*x);
  else
    SWI_TRY(swi_require_dtype("the first argument", first->type->dtype, SWI_FLOATS));
  sw_value typed[] = {*x, *a, *b};
  SWI_TRY(swi_apply_promotion(SWI_LIKE_FIRST, SWI_FLOATS, 3, typed));
  sw_value full[] = {typed[0], typed[1], typed[2]};
  SWI_TRY(swi_broadcast_operands(3, full));
  *x = full[0];
  *a = sw_rank(typed[1]) ? full[1] : typed[1];
  *b = sw_rank(typed[2]) ? full[2] : typed[2];
  return SW_OK;
}

/* Coefficients ascend in degree. */
static sw_value polynomial(sw_value x, int count, const double *coefficients) {
  sw_value sum = sw_real(coefficients[count - 1]);
  for (int degree = count - 2; degree >= 0; degree--)
    sum = sw_add(sw_mul(sum, x), coefficients[degree]);
  return sum;
}

static sw_value is_infinite(sw_value x) { return sw_eq(sw_abs(x), INFINITY); }
static sw_value checked_sd(sw_value sd) { return swi_nan_where(sw_lt(sd, 0), sd); }

/* Whether `sd` is known to be positive and finite at any dtype, as the usual literal 1 is. The care
 * for other values would be most of the work. */
static bool is_ordinary(sw_value sd) {
  double value = swi_literal_value(sd);
  return value >= FLT_MIN && value <= FLT_MAX;
}

/* Where a normal with no spread has all of its mass. */
static sw_value is_point_mass(sw_value distance, sw_value sd) {
  return sw_and(sw_eq(sd, 0), sw_eq(distance, 0));
}

/* distance / sd, where an infinite distance stays so, and an sd of -0 is 0. */
static sw_value standardised(sw_value distance, sw_value sd) {
  sw_value z = sw_div(distance, sw_ifelse(sw_eq(sd, 0), 0, checked_sd(sd)));
  return sw_ifelse(sw_and(sw_eq(sd, INFINITY), is_infinite(distance)), distance, z);
}

static sw_value density_at(sw_value z, sw_value sd, bool log) {
  sw_value exponent = sw_mul(sw_mul(z, -0.5), z);
  if (log) return sw_sub(exponent, sw_add(sw_log(sd), log_root_two_pi));
  return sw_div(sw_exp(exponent), sw_mul(sd, root_two_pi));
}

static sw_value dnorm(sw_value x, sw_value mean, sw_value sd, bool log) {
  bool ordinary = is_ordinary(sd);
  SWI_NEED(prepare(&x, &mean, &sd));
  if (ordinary) return density_at(sw_div(sw_sub(x, mean), sd), sd, log);
  /* An infinite sd leaves no density anywhere, not even at an infinite mean. */
  sw_value distance = sw_ifelse(sw_and(sw_eq(sd, INFINITY), sw_eq(x, mean)), 0, sw_sub(x, mean));
  sw_value density = density_at(standardised(distance, sd), sw_ifelse(sw_eq(sd, 0), 1, sd), log);
  return sw_ifelse(is_point_mass(distance, sd), INFINITY, density);
}

sw_value(sw_dnorm)(sw_value x, sw_value mean, sw_value sd, bool log) {
  SWI_RETURN_COMPOSITE("dnorm", SWI_MOST_ELEMENTS(x, mean, sd), dnorm(x, mean, sd, log));
}

static sw_value upper_tail(sw_value z) { return sw_mul(sw_erfc(sw_mul(z, 1 / root_two)), 0.5); }

/* log(z * upper_tail(z) / density(z)) for large z, from some terms of its series in 1 / z^2. */
static sw_value log_mills_factor(sw_value inverse_square, int terms) {
  static const double series[] = {-1,    3,       -15,     105,       -945,
                                  10395, -135135, 2027025, -34459425, 654729075};
  return sw_log1p(sw_mul(inverse_square, polynomial(inverse_square, terms, series)));
}

static sw_value log_upper_tail(sw_value z) {
  sw_value negative = sw_lt(z, 0.0);
  /* Not abs(), whose slope at 0 is 0. */
  sw_value lesser = upper_tail(sw_ifelse(negative, sw_negate(z), z));
  sw_value near = sw_ifelse(negative, sw_log1p(sw_negate(lesser)), sw_log(lesser));

  sw_value inverse = sw_div(1.0, z);
  sw_value far = sw_sub(sw_mul(sw_mul(z, -0.5), z), sw_add(sw_log(z), log_root_two_pi));
  far = sw_add(far, log_mills_factor(sw_mul(inverse, inverse), 10));
  /* The series is exact from here, and up to here the second derivative of log(lesser) is finite.
   */
  return sw_ifelse(sw_gt(z, sw_dtype_of(z) == SW_F32 ? 7.0 : 20.0), far, near);
}

static sw_value pnorm(sw_value q, sw_value mean, sw_value sd, bool lower_tail, bool log_p) {
  bool ordinary = is_ordinary(sd);
  SWI_NEED(prepare(&q, &mean, &sd));
  sw_value distance = lower_tail ? sw_sub(mean, q) : sw_sub(q, mean);
  sw_value z = ordinary ? sw_div(distance, sd)
                        : sw_ifelse(is_point_mass(distance, sd), lower_tail ? -INFINITY : INFINITY,
                                    standardised(distance, sd));
  return log_p ? log_upper_tail(z) : upper_tail(z);
}

sw_value(sw_pnorm)(sw_value q, sw_value mean, sw_value sd, bool lower_tail, bool log_p) {
  SWI_RETURN_COMPOSITE("pnorm", SWI_MOST_ELEMENTS(q, mean, sd),
                       pnorm(q, mean, sd, lower_tail, log_p));
}

enum { RATIONAL_TERMS = 8 };
typedef struct {
  double numerator[RATIONAL_TERMS], denominator[RATIONAL_TERMS];
} rational;

/* The coefficients of Wichura's algorithm AS 241 (1988), good to about 1e-16. */
static const rational central_quantile = {
    {3.387132872796366608, 133.14166789178437745, 1971.5909503065514427, 13731.693765509461125,
     45921.953931549871457, 67265.770927008700853, 33430.575583588128105, 2509.0809287301226727},
    {1, 42.313330701600911252, 687.1870074920579083, 5394.1960214247511077, 21213.794301586595867,
     39307.89580009271061, 28729.085735721942674, 5226.495278852545925}};
static const rational near_quantile = {
    {1.42343711074968357734, 4.6303378461565452959, 5.7694972214606914055, 3.64784832476320460504,
     1.27045825245236838258, 0.24178072517745061177, 0.0227238449892691845833,
     7.7454501427834140764e-4},
    {1, 2.05319162663775882187, 1.6763848301838038494, 0.68976733498510000455,
     0.14810397642748007459, 0.0151986665636164571966, 5.475938084995344946e-4,
     1.05075007164441684324e-9}};
static const rational far_quantile = {
    {6.6579046435011037772, 5.4637849111641143699, 1.7848265399172913358, 0.29656057182850489123,
     0.026532189526576123093, 0.0012426609473880784386, 2.71155556874348757815e-5,
     2.01033439929228813265e-7},
    {1, 0.59983220655588793769, 0.13692988092273580531, 0.0148753612908506148525,
     7.868691311456132591e-4, 1.8463183175100546818e-5, 1.4215117583164458887e-7,
     2.04426310338993978564e-15}};

static sw_value evaluate(const rational *f, sw_value x) {
  return sw_div(polynomial(x, RATIONAL_TERMS, f->numerator),
                polynomial(x, RATIONAL_TERMS, f->denominator));
}

/* The z whose upper tail is exp(-depth), for a depth over 700. It solves the series of
 * log_upper_tail() for z^2 / 2, which cannot overflow; each round gains three digits. */
static sw_value remote_quantile(sw_value depth) {
  sw_value target = sw_sub(depth, log_root_two_pi + log(root_two)), half_square = depth;
  for (int round = 0; round < (sw_dtype_of(depth) == SW_F32 ? 2 : 5); round++)
    half_square = sw_add(sw_sub(target, sw_mul(sw_log(half_square), 0.5)),
                         log_mills_factor(sw_div(0.5, half_square), 4));
  return sw_mul(sw_sqrt(half_square), root_two);
}

/* The same for any tail under 0.075. Only a probability on the log scale can be remote. */
static sw_value tail_quantile(sw_value depth, bool may_be_remote) {
  sw_value r = sw_sqrt(depth);
  sw_value z = sw_ifelse(sw_le(r, 5.0), evaluate(&near_quantile, sw_sub(r, 1.6)),
                         evaluate(&far_quantile, sw_sub(r, 5.0)));
  return may_be_remote ? sw_ifelse(sw_gt(r, 27.0), remote_quantile(depth), z) : z;
}

/* 1 - p, for a probability that may be on the log scale. */
static sw_value complement(sw_value p, bool log_p) {
  return log_p ? sw_negate(sw_expm1(p)) : sw_sub(1.0, p);
}

static sw_value standard_quantile(sw_value p, bool log_p) {
  sw_value offset = sw_sub(log_p ? sw_exp(p) : p, 0.5), below = sw_lt(offset, 0.0);
  sw_value margin = sw_sub(0.425 * 0.425, sw_mul(offset, offset));
  sw_value central = sw_mul(offset, evaluate(&central_quantile, margin));

  sw_value rest = complement(p, log_p);
  sw_value log_tail = log_p ? sw_ifelse(below, p, sw_log(rest)) : sw_log(sw_ifelse(below, p, rest));
  /* An empty tail takes the depth itself, for its infinite slope in p. Only towards a logarithm of
   * -Inf does the quantile flatten, as the root does. */
  sw_value depth = sw_negate(log_tail);
  sw_value end = log_p ? sw_ifelse(below, sw_sqrt(depth), depth) : depth;
  sw_value tail = sw_ifelse(sw_eq(depth, INFINITY), end, tail_quantile(depth, log_p));
  return sw_ifelse(sw_ge(margin, 0.0), central, sw_ifelse(below, sw_negate(tail), tail));
}

static sw_value qnorm(sw_value p, sw_value mean, sw_value sd, bool lower_tail, bool log_p) {
  SWI_NEED(prepare(&p, &mean, &sd));
  /* As in R, probabilities of 0 and 1 are infinitely far out, whatever the parameters. */
  sw_value z = standard_quantile(p, log_p), at_end = is_infinite(z);
  mean = sw_ifelse(sw_and(at_end, is_infinite(mean)), 0, mean);
  sw_value distance = sw_mul(z, sw_ifelse(sw_and(at_end, sw_le(sd, 0)), 1, checked_sd(sd)));
  return lower_tail ? sw_add(mean, distance) : sw_sub(mean, distance);
}

sw_value(sw_qnorm)(sw_value p, sw_value mean, sw_value sd, bool lower_tail, bool log_p) {
  SWI_RETURN_COMPOSITE("qnorm", SWI_MOST_ELEMENTS(p, mean, sd),
                       qnorm(p, mean, sd, lower_tail, log_p));
}

static sw_value dunif(sw_value x, sw_value min, sw_value max, bool log) {
  SWI_NEED(prepare(&x, &min, &max));
  sw_value outside = sw_and(sw_lt(min, max), sw_or(sw_lt(x, min), sw_gt(x, max)));
  sw_value invalid = sw_or(sw_ge(min, max), sw_ne(x, x));
  sw_value width = swi_nan_where(invalid, sw_sub(max, min));
  return log ? sw_ifelse(outside, -INFINITY, sw_negate(sw_log(width)))
             : sw_ifelse(outside, 0.0, sw_div(1.0, width));
}

sw_value(sw_dunif)(sw_value x, sw_value min, sw_value max, bool log) {
  SWI_RETURN_COMPOSITE("dunif", SWI_MOST_ELEMENTS(x, min, max), dunif(x, min, max, log));
}

static sw_value punif(sw_value q, sw_value min, sw_value max, bool lower_tail, bool log_p) {
  SWI_NEED(prepare(&q, &min, &max));
  swi_check_interval(&min, &max);
  sw_value width = sw_sub(max, min);
  sw_value below = sw_div(sw_sub(q, min), width), above = sw_div(sw_sub(max, q), width);
  sw_value p = lower_tail ? below : above, rest = lower_tail ? above : below;
  if (log_p) p = sw_ifelse(sw_lt(p, 0.5), sw_log(p), sw_log1p(sw_negate(rest)));

  double never = log_p ? -INFINITY : 0, always = log_p ? 0 : 1;
  p = sw_ifelse(sw_le(q, min), lower_tail ? never : always, p);
  return sw_ifelse(sw_ge(q, max), lower_tail ? always : never, p);
}

sw_value(sw_punif)(sw_value q, sw_value min, sw_value max, bool lower_tail, bool log_p) {
  SWI_RETURN_COMPOSITE("punif", SWI_MOST_ELEMENTS(q, min, max),
                       punif(q, min, max, lower_tail, log_p));
}

static sw_value qunif(sw_value p, sw_value min, sw_value max, bool lower_tail, bool log_p) {
  SWI_NEED(prepare(&p, &min, &max));
  swi_check_interval(&min, &max);
  p = swi_nan_where(log_p ? sw_gt(p, 0.0) : sw_or(sw_lt(p, 0.0), sw_gt(p, 1.0)), p);
  sw_value below = lower_tail ? (log_p ? sw_exp(p) : p) : complement(p, log_p);
  return sw_add(min, sw_mul(below, sw_sub(max, min)));
}

sw_value(sw_qunif)(sw_value p, sw_value min, sw_value max, bool lower_tail, bool log_p) {
  SWI_RETURN_COMPOSITE("qunif", SWI_MOST_ELEMENTS(p, min, max),
                       qunif(p, min, max, lower_tail, log_p));
}
