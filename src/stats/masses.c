/* The masses of the Poisson, binomial and negative binomial families.
 *
 * A logarithm comes from Loader's saddle-point form, in "Fast and accurate computation of binomial
 * probabilities" (2000), and its slopes from the textbook formula, which are cheap.
 *
 * Each mass has a factor m^x, where m is the mean or a chance. Through exp(x log m) the derivatives
 * of that would cancel for a small m, and be lost at 0. So there it is taken out as a power:
 *
 *   dpois(x, m) = m^x exp(log dpois(x, m) - x log m)
 *
 * and the slope of the exponent is that of the log mass without its pole x / m. */
#include "stats/masses.h"

#include <math.h>

#include <swage/arithmetic.h>
#include <swage/elementary.h>

#include "numerics/saddle.h"
#include "numerics/slopes.h"
#include "ops/numerics.h"
#include "stats/terms.h"

/* The operands of a law. POWER is the exponent of BASE, the m above, that was not taken out.
 * WAYS is a term of the log mass that no slope needs. */
enum { COUNT, POWER, BASE, OTHER, SIZE, WAYS, MOST_OPERANDS };

typedef struct {
  swi_slopes slopes;
  sw_value (*log_mass)(const sw_value *in);
} law;

/* x / y, where a count of 0 also leaves no slope. */
static sw_value count_over(sw_value x, sw_value y) {
  return sw_ifelse(sw_eq(x, 0), 0, sw_div(x, y));
}

/* x / mean - 1. Each form cancels somewhere: one in its value, the other in its derivatives. */
static sw_value excess(sw_value x, sw_value mean) {
  sw_value is_near = sw_gt(sw_mul(x, 2), mean);
  sw_value ratio = sw_div(sw_ifelse(is_near, sw_sub(x, mean), x), mean);
  return sw_ifelse(is_near, ratio, sw_sub(sw_ifelse(sw_eq(x, 0), 0, ratio), 1));
}

static sw_value is_proper(sw_value x) { return sw_and(sw_gt(x, 0), sw_lt(x, INFINITY)); }

/* lgamma(n + 1) - n log(n) + n: the part of a factorial that no power of a mean cancels. */
static sw_value factorial_rest(sw_value n) {
  sw_value rest =
      sw_add(swi_stirling_error(n), sw_add(sw_mul(sw_log(n), 0.5), SWI_LOG_ROOT_TWO_PI));
  return sw_ifelse(sw_eq(n, 0), 0, rest);
}

/* As swi_deviance(), with `gap` as mean - x. It takes half the work, since it needs no slopes. */
static sw_value deviance(sw_value x, sw_value mean, sw_value gap) {
  /* (t - log1p(t)) / t^2, as two series in t^2 that the processor can sum side by side. */
  static const double even[] = {1.0 / 2, 1.0 / 4, 1.0 / 6, 1.0 / 8, 1.0 / 10, 1.0 / 12};
  static const double odd[] = {1.0 / 3, 1.0 / 5, 1.0 / 7, 1.0 / 9, 1.0 / 11, 1.0 / 13};
  sw_value t = sw_div(gap, x), square = sw_mul(t, t);
  sw_value series = sw_sub(swi_polynomial(square, SWI_COUNT_OF(even), even),
                           sw_mul(t, swi_polynomial(square, SWI_COUNT_OF(odd), odd)));
  /* A ratio that would underflow is lifted by a power of 2. */
  sw_value is_tiny = sw_lt(mean, 0x1p-600);
  sw_value ratio = sw_div(sw_ifelse(is_tiny, sw_mul(mean, 0x1p300), mean), x),
           log_ratio = sw_log(ratio);
  sw_value far = sw_ifelse(is_tiny, sw_sub(sw_add(t, 300 * log(2)), log_ratio),
                           sw_sub(sw_sub(ratio, 1), log_ratio));
  sw_value per_count = sw_ifelse(sw_lt(square, 1.0 / 256), sw_mul(square, series), far);
  return sw_ifelse(sw_eq(x, 0), mean, sw_mul(x, per_count));
}

/* The deviances of `a` and `b` from their shares p and q of a + b. `gap` is (a + b) p - a. */
static sw_value deviances(sw_value a, sw_value b, sw_value p, sw_value q, sw_value gap) {
  sw_value n = sw_add(a, b);
  return sw_add(deviance(a, sw_mul(n, p), gap), deviance(b, sw_mul(n, q), sw_negate(gap)));
}

/* `log_mass` where the parameters are `ordinary`. Otherwise x is either `certain` or impossible. */
static sw_value or_limit(sw_value x, sw_value ordinary, sw_value log_mass, sw_value certain) {
  return sw_ifelse(ordinary, log_mass, sw_ifelse(certain, swi_full_like(x, 0), -INFINITY));
}

static void hold(const law *l, const sw_value *in, sw_value *held) {
  for (int i = 0; i < l->slopes.n_in; i++) held[i] = sw_stop_gradient(in[i]);
  held[WAYS] = in[WAYS];
}

static sw_value log_mass_of(const law *l, sw_value *in) {
  sw_value held[MOST_OPERANDS];
  in[POWER] = in[COUNT] = sw_stop_gradient(in[COUNT]);
  hold(l, in, held);
  return sw_add(l->log_mass(held), swi_motion_with(&l->slopes, in));
}

/* `reach` is a factor with (reach m)^x above the mass, so that neither part of it can overflow. */
static sw_value mass_of(const law *l, sw_value *in, sw_value reach) {
  enum { LAST_POWER = 1000 }; /* 4^-x has long underflowed */
  sw_value x = in[COUNT] = sw_stop_gradient(in[COUNT]), held[MOST_OPERANDS];
  reach = sw_stop_gradient(reach);
  sw_value base = sw_mul(reach, in[BASE]), is_small = sw_lt(base, 0.25);
  sw_value taken = sw_ifelse(sw_and(is_small, sw_le(x, LAST_POWER)), x, 0);
  in[POWER] = sw_sub(x, taken);
  hold(l, in, held);
  /* The exponent is smooth, so at 0 it has the value that it has very near 0. */
  held[BASE] = sw_ifelse(sw_eq(base, 0), sw_div(0x1p-200, reach), held[BASE]);
  sw_value log_power = sw_ifelse(is_small, sw_mul(taken, sw_log(sw_mul(reach, held[BASE]))), 0);
  sw_value exponent = sw_add(sw_sub(l->log_mass(held), log_power), swi_motion_with(&l->slopes, in));
  return sw_mul(sw_pow(sw_ifelse(is_small, base, 1), taken), sw_exp(exponent));
}

/* Poisson: BASE is the mean. */

static sw_value poisson_log_mass(const sw_value *in) {
  sw_value x = in[COUNT], mean = in[BASE];
  sw_value log_mass = sw_sub(sw_sub(0, factorial_rest(x)), deviance(x, mean, sw_sub(mean, x)));
  return or_limit(x, is_proper(mean), log_mass, sw_eq(sw_add(x, mean), 0));
}

static sw_value poisson_slope(int k, const sw_value *in) {
  (void)k;
  return excess(in[POWER], in[BASE]);
}

sw_value swi_poisson_mass(sw_value x, sw_value mean, bool log) {
  static const law poisson = {{SWI_SLOPES_RULES, BASE + 1, poisson_slope}, poisson_log_mass};
  sw_value in[MOST_OPERANDS] = {[COUNT] = x, [BASE] = mean};
  return log ? log_mass_of(&poisson, in) : mass_of(&poisson, in, sw_real(1));
}

/* Binomial: BASE is the chance of what is counted, and OTHER its complement. */

static sw_value binomial_log_mass(const sw_value *in) {
  sw_value x = in[COUNT], p = in[BASE], q = in[OTHER], n = in[SIZE];
  sw_value ordinary = sw_and(sw_and(sw_gt(p, 0), sw_gt(q, 0)), is_proper(n));
  sw_value others = sw_sub(n, x);
  sw_value log_mass =
      sw_sub(in[WAYS], deviances(x, others, p, q, swi_beta_excess(x, others, p, q)));
  return or_limit(x, ordinary, log_mass, sw_eq(x, sw_ifelse(sw_eq(p, 0), 0, n)));
}

static sw_value binomial_slope(int k, const sw_value *in) {
  return k == BASE ? count_over(in[POWER], in[BASE])
                   : count_over(sw_sub(in[SIZE], in[COUNT]), in[OTHER]);
}

sw_value swi_binomial_mass(sw_value x, sw_value size, sw_value prob, bool log) {
  static const law binomial = {{SWI_SLOPES_RULES, SIZE + 1, binomial_slope}, binomial_log_mass};
  sw_value rest = sw_sub(1, prob);
  size = sw_stop_gradient(size);
  sw_value in[MOST_OPERANDS] = {[COUNT] = x, [BASE] = prob, [OTHER] = rest, [SIZE] = size};
  /* It is the same for either outcome. Taken before the swap below, it depends only on the data. */
  sw_value count = sw_stop_gradient(x);
  in[WAYS] = sw_sub(factorial_rest(size),
                    sw_add(factorial_rest(count), factorial_rest(sw_sub(size, count))));
  if (log) return log_mass_of(&binomial, in);
  /* Counts the rarer outcome. */
  sw_value swap = sw_and(sw_gt(prob, rest), sw_lt(size, INFINITY));
  in[COUNT] = sw_ifelse(swap, sw_sub(size, x), x);
  in[BASE] = sw_ifelse(swap, rest, prob);
  in[OTHER] = sw_ifelse(swap, prob, rest);
  return mass_of(&binomial, in, sw_add(size, 1));
}

/* Negative binomial, of x failures at a chance of q each, before `size` successes. */

/* `gap` is (x + size) q - x. */
static sw_value failures_log_mass(sw_value x, sw_value size, sw_value p, sw_value q, sw_value gap) {
  sw_value ordinary = sw_and(sw_and(sw_gt(p, 0), sw_gt(q, 0)), is_proper(size));
  sw_value n = sw_add(x, size);
  sw_value rise =
      sw_sub(sw_sub(factorial_rest(n), sw_log(n)), sw_sub(factorial_rest(size), sw_log(size)));
  sw_value log_mass = sw_sub(sw_sub(rise, factorial_rest(x)), deviances(x, size, q, p, gap));
  return or_limit(x, ordinary, log_mass, sw_and(sw_eq(x, 0), sw_or(sw_eq(size, 0), sw_eq(q, 0))));
}

static void bind_stirling_error(void *unused, const sw_value *in, sw_value *out) {
  (void)unused;
  *out = swi_stirling_error(*in);
}

/* digamma(size + x) - digamma(size) - log1p(x / size). For a large size those terms are of the
 * order of 1 / size and their sum of 1 / size^2, so it comes from Stirling's series. */
static sw_value digamma_gap(sw_value x, sw_value size) {
  sw_value sum = sw_add(x, size);
  sw_value errors = sw_sub(swi_partial_of(bind_stirling_error, NULL, 1, &sum, 0),
                           swi_partial_of(bind_stirling_error, NULL, 1, &size, 0));
  return sw_ifelse(sw_eq(x, 0), 0, sw_add(sw_div(x, sw_mul(sw_mul(size, 2), sum)), errors));
}

/* By `prob`: BASE is q, and OTHER is `prob`. */

static sw_value nbinom_log_mass(const sw_value *in) {
  sw_value x = in[COUNT], size = in[SIZE], p = in[OTHER], q = in[BASE];
  return failures_log_mass(x, size, p, q, swi_beta_excess(x, size, q, p));
}

static sw_value nbinom_slope(int k, const sw_value *in) {
  sw_value x = in[COUNT], size = in[SIZE];
  if (k == BASE) return count_over(in[POWER], in[BASE]);
  if (k == OTHER) return sw_div(size, in[OTHER]);
  return sw_add(digamma_gap(x, size), sw_add(sw_log1p(count_over(x, size)), sw_log(in[OTHER])));
}

sw_value swi_nbinom_mass(sw_value x, sw_value size, sw_value prob, bool log) {
  static const law nbinom = {{SWI_SLOPES_RULES, SIZE + 1, nbinom_slope}, nbinom_log_mass};
  sw_value in[MOST_OPERANDS] = {
      [COUNT] = x, [BASE] = sw_sub(1, prob), [OTHER] = prob, [SIZE] = size};
  return log ? log_mass_of(&nbinom, in) : mass_of(&nbinom, in, sw_add(size, 1));
}

/* By `mu`: BASE is the mean, and OTHER the size. */

sw_value swi_share_of(sw_value a, sw_value b) {
  sw_value is_most = sw_gt(a, b);
  sw_value ratio = sw_div(sw_ifelse(is_most, b, a), sw_ifelse(is_most, a, b));
  return sw_div(sw_ifelse(is_most, 1, ratio), sw_add(ratio, 1));
}

static sw_value nbinom_mu_log_mass(const sw_value *in) {
  sw_value mu = in[BASE], size = in[OTHER], total = sw_add(size, mu);
  sw_value x = in[COUNT], p = sw_div(size, total);
  return failures_log_mass(x, size, p, sw_div(mu, total), sw_mul(sw_sub(mu, x), p));
}

static sw_value nbinom_mu_slope(int k, const sw_value *in) {
  sw_value x = in[COUNT], mu = in[BASE], size = in[OTHER], total = sw_add(size, mu);
  if (k == BASE)
    return sw_sub(sw_mul(excess(in[POWER], mu), swi_share_of(size, mu)),
                  count_over(sw_sub(x, in[POWER]), total));
  /* log1p(t) - t, where 1 + t is known to more digits than t if it is small. */
  sw_value t = sw_div(sw_sub(x, mu), total);
  sw_value far_below = sw_sub(sw_log(sw_div(sw_add(x, size), total)), t);
  return sw_add(digamma_gap(x, size), sw_ifelse(sw_lt(t, -0.5), far_below, swi_log1p_less(t)));
}

sw_value swi_nbinom_mu_mass(sw_value x, sw_value size, sw_value mu, bool log) {
  static const law nbinom = {{SWI_SLOPES_RULES, OTHER + 1, nbinom_mu_slope}, nbinom_mu_log_mass};
  sw_value in[MOST_OPERANDS] = {[COUNT] = x, [BASE] = mu, [OTHER] = size};
  return log ? log_mass_of(&nbinom, in)
             : mass_of(&nbinom, in, sw_div(sw_add(size, 1), sw_add(size, mu)));
}
