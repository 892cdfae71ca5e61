/* Student's t distribution.
 *
 * With u = x^2 / df, the tail beyond |x| is half of a beta(df / 2, 1/2)'s below 1 / (1 + u). That
 * form has poor slopes in two places, which have formulas of their own. At the median it is the
 * root of a square. And for many degrees of freedom, its slope in them is a difference of two terms
 * that are df times as large. */
#include <swage/distributions.h>

#include "numerics/incomplete.h"
#include "ops/numerics.h"
#include "runtime/promote.h"
#include "stats/continuous.h"
#include "stats/terms.h"

/* The series in u hold below this. */
static const double small = 0.01;

static sw_value is_valid(const sw_value *df) { return sw_gt(*df, 0); }

static sw_value one_half(void) { return swi_convert(sw_real(0.5), SW_F64); }
static sw_value square(sw_value x) { return sw_mul(x, x); }

/* log1p(u) / u, for a small u. */
static sw_value log1p_ratio(sw_value u) {
  static const double series[] = {1,       -1.0 / 2, 1.0 / 3, -1.0 / 4,
                                  1.0 / 5, -1.0 / 6, 1.0 / 7, -1.0 / 8};
  return swi_polynomial(u, SWI_COUNT_OF(series), series);
}

/* The log density at 0. Its series in 1 / df follows from Stirling's. */
static sw_value log_peak(sw_value df) {
  static const double series[] = {-1.0 / 4,   1.0 / 24,   -1.0 / 20,   17.0 / 112,
                                  -31.0 / 36, 691.0 / 88, -5461.0 / 52};
  sw_value r = sw_div(1, df), half = sw_mul(df, 0.5);
  sw_value many = sw_mul(r, swi_polynomial(square(r), SWI_COUNT_OF(series), series));
  sw_value few = sw_sub(sw_lgamma(sw_add(half, 0.5)), sw_lgamma(half));
  few = sw_sub(few, sw_mul(sw_log(half), 0.5));
  return sw_sub(sw_ifelse(sw_gt(df, 30), many, few), SWI_LOG_ROOT_TWO_PI);
}

static sw_value dt(sw_value x, const sw_value *df, bool log) {
  sw_value root = sw_mul(x, sw_rsqrt(*df)), u = square(root);
  sw_value near = sw_mul(sw_add(square(x), u), log1p_ratio(u));
  sw_value far = sw_mul(sw_add(*df, 1), swi_log1p_square(root));
  sw_value y = sw_sub(log_peak(*df), sw_mul(sw_ifelse(sw_lt(u, small), near, far), 0.5));
  return log ? y : sw_exp(y);
}

/* Many degrees of freedom. For s = 1 / (df - 1/2) and v = log1p(u), the root of v / s is nearly
 * normal, and is so to all digits once it is stretched (Hill, "Algorithm 395", 1970). */

static sw_value is_nearly_normal(sw_value df, sw_value u) {
  return sw_and(sw_gt(df, 1000), sw_lt(u, small));
}

static sw_value stretch(sw_value v, sw_value s) {
  sw_value s2 = square(s), v2 = square(v);
  sw_value cubic = sw_add(sw_mul(v2, sw_add(sw_mul(v, 0.4), sw_mul(s, 3.3))),
                          sw_mul(s2, sw_add(sw_mul(v, 24), sw_mul(s, 85.5))));
  sw_value second = sw_div(cubic, sw_add(48, sw_add(sw_mul(v2, 0.8), sw_mul(s2, 100))));
  return sw_add(1, sw_mul(sw_div(s, 48), sw_sub(sw_add(v, sw_mul(s, 3)), second)));
}

static sw_value to_normal(sw_value x, sw_value u, sw_value df) {
  sw_value ratio = log1p_ratio(u), s = sw_div(1, sw_sub(df, 0.5));
  sw_value w = sw_mul(x, sw_sqrt(sw_mul(ratio, sw_sub(1, sw_div(0.5, df)))));
  return sw_mul(w, stretch(sw_mul(u, ratio), s));
}

static sw_value from_normal(sw_value z, sw_value df) {
  static const double expm1_ratio[] = {1,         1.0 / 2,   1.0 / 6,   1.0 / 24,
                                       1.0 / 120, 1.0 / 720, 1.0 / 5040};
  sw_value s = sw_div(1, sw_sub(df, 0.5)), w = z;
  /* Each round gains six digits. */
  for (int round = 0; round < 2; round++) w = sw_div(z, stretch(sw_mul(sw_mul(w, s), w), s));
  sw_value ratio = swi_polynomial(sw_mul(sw_mul(w, s), w), SWI_COUNT_OF(expm1_ratio), expm1_ratio);
  return sw_mul(w, sw_sqrt(sw_div(ratio, sw_sub(1, sw_div(0.5, df)))));
}

/* Near the median. The mass from 0 to x, by the integral of the density's binomial series. */
static sw_value central_mass(sw_value x, sw_value u, sw_value df) {
  sw_value x2 = square(x), sum = sw_real(1);
  for (int k = 8; k >= 0; k--) {
    double odd = 2 * k + 1;
    sw_value ratio = sw_mul(sw_add(x2, sw_mul(u, odd)), odd / ((odd + 1) * (odd + 2)));
    sum = sw_sub(1, sw_mul(ratio, sum));
  }
  return sw_mul(sw_mul(x, sw_exp(log_peak(df))), sum);
}

/* The reversion of that series, where `linear` is the mass over the density at 0. Each row is a
 * polynomial in r = 1 / df, to be divided by a factorial. */
static sw_value central_quantile(sw_value linear, sw_value r) {
  enum { TERMS = 5 };
  static const double rows[TERMS][TERMS] = {
      {1}, {7, 1}, {127, 8, 1}, {4369, -537, 135, 1}, {243649, -90488, 26238, -2504, 1}};
  sw_value linear2 = square(linear), sum = sw_real(0);
  for (int k = TERMS; k > 0; k--) {
    sum = sw_add(sum, swi_polynomial(r, k, rows[k - 1]));
    sum = sw_mul(sum, sw_div(linear2, 2 * k * (2 * k + 1)));
  }
  return sw_mul(linear, sw_add(1, sw_mul(sum, sw_add(1, r))));
}

/* The tail beyond `size`. The incomplete beta function gets a NaN where its result is not used, for
 * which it takes no time. */
static sw_value lesser_tail(sw_value size, sw_value u, sw_value df, sw_value unused, bool log) {
  sw_value remote = sw_gt(u, 1e30);
  u = sw_ifelse(sw_or(unused, remote), NAN, u);
  sw_value w = sw_div(1, sw_add(1, u)), rest = sw_ifelse(sw_gt(u, 1), sw_sub(1, w), sw_mul(u, w));
  sw_value both = swi_incomplete_beta(sw_mul(df, 0.5), one_half(), w, rest, true, log);
  /* Where u may overflow, the density is a power. */
  sw_value log_root_df = sw_mul(sw_log(df), 0.5);
  sw_value power =
      sw_sub(sw_sub(log_peak(df), log_root_df), sw_mul(df, sw_sub(sw_log(size), log_root_df)));
  return log ? sw_ifelse(remote, power, sw_sub(both, SWI_LOG_TWO))
             : sw_ifelse(remote, sw_exp(power), sw_mul(both, 0.5));
}

static sw_value pt(sw_value q, const sw_value *df, swi_tail tail) {
  sw_value x = tail.lower ? sw_negate(q) : q, u = sw_mul(sw_div(x, *df), x);
  sw_value normal = is_nearly_normal(*df, u), central = sw_lt(sw_add(square(x), u), small);

  sw_value lesser = lesser_tail(sw_abs(x), u, *df, sw_or(normal, central), tail.log);
  sw_value greater = tail.log ? sw_log1p(sw_negate(sw_exp(lesser))) : sw_sub(1, lesser);
  sw_value middle = sw_sub(0.5, central_mass(x, u, *df));
  sw_value y = sw_ifelse(central, tail.log ? sw_log(middle) : middle,
                         sw_ifelse(sw_lt(x, 0), greater, lesser));
  return sw_ifelse(normal, swi_normal_tail(to_normal(x, u, *df), tail.log), y);
}

/* The search's result chooses among the formulas, so that all their work comes after it, and few
 * arrays must outlive it. It has none at the median, or for infinite degrees of freedom. */
static sw_value qt(sw_value probability, const sw_value *df, swi_tail tail) {
  swi_folded folded = swi_fold(probability, tail);
  sw_value both = tail.log ? sw_add(folded.log_lesser, SWI_LOG_TWO) : sw_mul(folded.lesser, 2);
  sw_value logit = swi_inverse_beta_logit(sw_mul(*df, 0.5), one_half(), both, true, tail.log);
  logit = sw_ifelse(sw_or(sw_eq(folded.offset, 0), sw_eq(*df, INFINITY)), INFINITY, logit);
  sw_value size = sw_exp(sw_mul(sw_sub(sw_log(*df), logit), 0.5));

  sw_value r = sw_div(1, *df), linear = sw_div(folded.offset, sw_exp(log_peak(*df)));
  sw_value central = sw_lt(sw_mul(square(size), sw_add(1, r)), 0.003);
  sw_value x = sw_ifelse(central, central_quantile(linear, r),
                         swi_negate_where(sw_lt(folded.offset, 0), size));

  sw_value z = swi_normal_quantile(probability, tail.log);
  if (!tail.lower) z = sw_negate(z);
  return sw_ifelse(is_nearly_normal(*df, sw_exp(sw_negate(logit))), from_normal(z, *df), x);
}

const swi_family swi_t_family = {
    .name = "t",
    .n_parameters = 1,
    .parameters = {"df"},
    .needs_f64 = true,
    .is_valid = is_valid,
    .density = dt,
    .probability = pt,
    .quantile = qt,
};
SWI_DEFINE_FAMILY_1(t, swi_t_family, df)
