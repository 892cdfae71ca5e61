/* The normal and log-normal distributions.
 *
 * The normal's formulas answer everywhere, as R's do. An invalid sd is replaced by NaN, which then
 * reaches values and slopes alike. */
#include <swage/distributions.h>

#include "ops/numerics.h"
#include "stats/continuous.h"
#include "stats/terms.h"

enum { MEAN, SD };

static const double root_two = 1.414213562373095049, root_two_pi = 2.506628274631000502;

static sw_value is_valid(const sw_value *p) {
  return sw_and(sw_eq(p[MEAN], p[MEAN]), sw_ge(p[SD], 0));
}

static sw_value is_infinite(sw_value x) { return sw_eq(sw_abs(x), INFINITY); }
static sw_value checked_sd(sw_value sd) { return swi_nan_where(sw_lt(sd, 0), sd); }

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
  if (log) return sw_sub(exponent, sw_add(sw_log(sd), SWI_LOG_ROOT_TWO_PI));
  return sw_div(sw_exp(exponent), sw_mul(sd, root_two_pi));
}

static sw_value ordinary_dnorm(sw_value x, const sw_value *p, bool log) {
  return density_at(sw_div(sw_sub(x, p[MEAN]), p[SD]), p[SD], log);
}

static sw_value dnorm(sw_value x, const sw_value *p, bool log) {
  sw_value distance = sw_sub(x, p[MEAN]), sd = p[SD], flat = sw_eq(sd, INFINITY);
  sw_value density = density_at(sw_div(distance, checked_sd(sd)), sd, log);
  /* An infinite sd leaves no density anywhere, not even at an infinite mean. */
  sw_value vanishes = sw_or(sw_and(sw_or(flat, sw_eq(sd, 0)), sw_eq(distance, distance)),
                            sw_and(flat, sw_eq(x, p[MEAN])));
  density = sw_ifelse(vanishes, log ? -INFINITY : 0, density);
  return sw_ifelse(is_point_mass(distance, sd), INFINITY, density);
}

static sw_value upper_tail(sw_value z) { return sw_mul(sw_erfc(sw_mul(z, 1 / root_two)), 0.5); }

/* log(z * upper_tail(z) / density(z)) for large z, from some terms of its series in 1 / z^2. */
static sw_value log_mills_factor(sw_value inverse_square, int terms) {
  static const double series[] = {-1,    3,       -15,     105,       -945,
                                  10395, -135135, 2027025, -34459425, 654729075};
  return sw_log1p(sw_mul(inverse_square, swi_polynomial(inverse_square, terms, series)));
}

static sw_value log_upper_tail(sw_value z) {
  sw_value negative = sw_lt(z, 0.0);
  sw_value lesser = upper_tail(swi_negate_where(negative, z));
  sw_value near = sw_ifelse(negative, sw_log1p(sw_negate(lesser)), sw_log(lesser));

  sw_value inverse = sw_div(1.0, z);
  sw_value far = sw_sub(sw_mul(sw_mul(z, -0.5), z), sw_add(sw_log(z), SWI_LOG_ROOT_TWO_PI));
  far = sw_add(far, log_mills_factor(sw_mul(inverse, inverse), 10));
  /* The series is exact from here, and up to here the second derivative of log(lesser) is finite.
   */
  return sw_ifelse(sw_gt(z, sw_dtype_of(z) == SW_F32 ? 7.0 : 20.0), far, near);
}

sw_value swi_normal_tail(sw_value z, bool log) { return log ? log_upper_tail(z) : upper_tail(z); }

static sw_value distance_into(swi_tail tail, sw_value q, sw_value mean) {
  return tail.lower ? sw_sub(mean, q) : sw_sub(q, mean);
}

static sw_value ordinary_pnorm(sw_value q, const sw_value *p, swi_tail tail) {
  return swi_normal_tail(sw_div(distance_into(tail, q, p[MEAN]), p[SD]), tail.log);
}

static sw_value pnorm(sw_value q, const sw_value *p, swi_tail tail) {
  sw_value distance = distance_into(tail, q, p[MEAN]);
  sw_value z = sw_ifelse(is_point_mass(distance, p[SD]), tail.lower ? -INFINITY : INFINITY,
                         standardised(distance, p[SD]));
  return swi_normal_tail(z, tail.log);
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
  return sw_div(swi_polynomial(x, RATIONAL_TERMS, f->numerator),
                swi_polynomial(x, RATIONAL_TERMS, f->denominator));
}

/* The z whose upper tail is exp(-depth), for a depth over 700. It solves the series of
 * log_upper_tail() for z^2 / 2, which cannot overflow; each round gains three digits. */
static sw_value remote_quantile(sw_value depth) {
  sw_value target = sw_sub(depth, SWI_LOG_ROOT_TWO_PI + log(root_two)), half_square = depth;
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

sw_value swi_normal_quantile(sw_value p, bool log_p) {
  sw_value offset = sw_sub(log_p ? sw_exp(p) : p, 0.5), below = sw_lt(offset, 0.0);
  sw_value margin = sw_sub(0.425 * 0.425, sw_mul(offset, offset));
  sw_value central = sw_mul(offset, evaluate(&central_quantile, margin));

  sw_value rest = swi_complement(p, log_p);
  sw_value log_tail = log_p ? sw_ifelse(below, p, sw_log(rest)) : sw_log(sw_ifelse(below, p, rest));
  /* An empty tail takes the depth itself, for its infinite slope in p. Only towards a logarithm of
   * -Inf does the quantile flatten, as the root does. */
  sw_value depth = sw_negate(log_tail);
  sw_value end = log_p ? sw_ifelse(below, sw_sqrt(depth), depth) : depth;
  sw_value tail = sw_ifelse(sw_eq(depth, INFINITY), end, tail_quantile(depth, log_p));
  return sw_ifelse(sw_ge(margin, 0.0), central, sw_ifelse(below, sw_negate(tail), tail));
}

static sw_value qnorm(sw_value probability, const sw_value *p, swi_tail tail) {
  /* As in R, probabilities of 0 and 1 are infinitely far out, whatever the parameters. */
  sw_value z = swi_normal_quantile(probability, tail.log), at_end = is_infinite(z), sd = p[SD];
  sw_value mean = sw_ifelse(sw_and(at_end, is_infinite(p[MEAN])), 0, p[MEAN]);
  sw_value distance = sw_mul(z, sw_ifelse(sw_and(at_end, sw_le(sd, 0)), 1, checked_sd(sd)));
  return tail.lower ? sw_add(mean, distance) : sw_sub(mean, distance);
}

const swi_family swi_norm_family = {
    .name = "norm",
    .n_parameters = 2,
    .parameters = {"mean", "sd"},
    .answers_everywhere = true,
    .is_valid = is_valid,
    .density = dnorm,
    .probability = pnorm,
    .quantile = qnorm,
};

/* The family without its care for an sd that is not positive and finite, which is most of the work,
 * if `sd` is known to be so at any dtype. The usual literal 1 is. */
static swi_family normal_with(sw_value sd) {
  swi_family family = swi_norm_family;
  double value = swi_literal_value(sd);
  if (value >= FLT_MIN && value <= FLT_MAX) {
    family.density = ordinary_dnorm;
    family.probability = ordinary_pnorm;
  }
  return family;
}

sw_value(sw_dnorm)(sw_value x, sw_value mean, sw_value sd, bool log) {
  swi_family family = normal_with(sd);
  return swi_density(&family, x, SWI_PARAMETERS(mean, sd), log);
}

sw_value(sw_pnorm)(sw_value q, sw_value mean, sw_value sd, bool lower_tail, bool log_p) {
  swi_family family = normal_with(sd);
  return swi_probability(&family, q, SWI_PARAMETERS(mean, sd), (swi_tail){lower_tail, log_p});
}

sw_value(sw_qnorm)(sw_value p, sw_value mean, sw_value sd, bool lower_tail, bool log_p) {
  return swi_quantile(&swi_norm_family, p, SWI_PARAMETERS(mean, sd), (swi_tail){lower_tail, log_p});
}

/* The log-normal */

static sw_value dlnorm(sw_value x, const sw_value *p, bool log) {
  sw_value log_x = sw_log(x);
  sw_value y = sw_ifelse(sw_eq(x, 0), -INFINITY, sw_sub(dnorm(log_x, p, true), log_x));
  return log ? y : sw_exp(y);
}

static sw_value plnorm(sw_value q, const sw_value *p, swi_tail tail) {
  return sw_ifelse(sw_eq(q, 0), swi_none_below(tail), pnorm(sw_log(q), p, tail));
}

static sw_value qlnorm(sw_value probability, const sw_value *p, swi_tail tail) {
  return sw_exp(qnorm(probability, p, tail));
}

const swi_family swi_lnorm_family = {
    .name = "lnorm",
    .n_parameters = 2,
    .parameters = {"meanlog", "sdlog"},
    .is_valid = is_valid,
    .least = swi_from_zero,
    .density = dlnorm,
    .probability = plnorm,
    .quantile = qlnorm,
};
SWI_DEFINE_FAMILY_2(lnorm, swi_lnorm_family, meanlog, sdlog)
