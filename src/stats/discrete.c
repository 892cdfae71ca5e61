/* The Poisson, binomial, negative binomial and geometric distributions.
 *
 * The tails of the first three are incomplete gamma and beta functions at a whole shape. Their
 * slope in a mean or a chance is a mass, which stays accurate where that parameter is 0. */
#include "stats/discrete.h"

#include <swage/discrete.h>

#include "numerics/incomplete.h"
#include "numerics/slopes.h"
#include "ops/elementwise.h"
#include "ops/numerics.h"
#include "stats/count_search.h"
#include "stats/masses.h"
#include "stats/near_poisson.h"

/* The parameters of the families that have two. */
enum { SIZE, PROB, MU = PROB };

static const swi_tail plain_lower = {.lower = true};

/* `formula`, but with the derivatives that `slopes` gives for the lower tail, at the count and the
 * parameters. Far out on the log scale they would cancel, and the formula keeps its own. */
static sw_value tail_with(swi_tail_formula formula, const swi_slopes *slopes, sw_value k,
                          const sw_value *p, swi_tail tail) {
  sw_value in[1 + SWI_MAX_PARAMETERS] = {k}, held[SWI_MAX_PARAMETERS] = {{0}};
  for (int i = 1; i < slopes->n_in; i++) held[i - 1] = sw_stop_gradient(in[i] = p[i - 1]);
  sw_value y = formula(k, tail.log ? p : held, tail), motion = swi_motion_with(slopes, in);
  if (!tail.lower) motion = sw_negate(motion);
  if (!tail.log) return sw_add(y, motion);
  sw_value value = sw_stop_gradient(y);
  return sw_ifelse(sw_gt(y, -3), sw_add(value, sw_log1p(sw_div(motion, sw_exp(value)))), y);
}

/* A quantile has no derivatives, and gets its parameters at the caller's dtype. */
static sw_value held_f64(sw_value x) { return sw_stop_gradient(swi_convert(x, SW_F64)); }

/* Counts that have no bound, unless their mean is 0. */
static sw_value bound_for(sw_value mean) {
  return sw_ifelse(sw_eq(mean, 0), sw_abs(mean), INFINITY);
}

/* Poisson */

static sw_value is_valid_mean(const sw_value *mean) { return sw_ge(*mean, 0); }

static sw_value dpois(sw_value x, const sw_value *mean, bool log) {
  return swi_poisson_mass(x, *mean, log);
}

static sw_value pois_tail(sw_value k, const sw_value *mean, swi_tail tail) {
  return swi_incomplete_gamma(sw_add(k, 1), *mean, !tail.lower, tail.log);
}

static sw_value pois_slope(int operand, const sw_value *in) {
  (void)operand;
  return sw_negate(swi_poisson_mass(in[0], in[1], false));
}

static sw_value ppois(sw_value k, const sw_value *mean, swi_tail tail) {
  static const swi_slopes slopes = {SWI_SLOPES_RULES, 2, pois_slope};
  return tail_with(pois_tail, &slopes, k, mean, tail);
}

static sw_value search_pois(const sw_value *in, int options) {
  return swi_search_element(pois_tail, in, options);
}

static sw_value qpois(sw_value probability, const sw_value *p, swi_tail tail) {
  static const swi_count_search search = {SWI_COUNT_SEARCH(search_pois), pois_tail, dpois, 0};
  sw_value mean = held_f64(*p), one = swi_full_like(mean, 1);
  swi_counts counts = {.p = {mean, mean},
                       .gain = mean,
                       .anchor = one,
                       .mean = mean,
                       .dispersion = one,
                       .greatest = bound_for(mean)};
  return swi_nan_where(sw_eq(mean, INFINITY),
                       swi_search_counts(&search, &counts, probability, tail));
}

const swi_family swi_pois_family = {
    .name = "pois",
    .n_parameters = 1,
    .parameters = {"lambda"},
    .discrete = true,
    .needs_f64 = true,
    .is_valid = is_valid_mean,
    .least = swi_from_zero,
    .density = dpois,
    .probability = ppois,
    .quantile = qpois,
};
SWI_DEFINE_FAMILY_1(pois, swi_pois_family, lambda)

/* Binomial */

static sw_value trials(const sw_value *p) { return sw_round(p[SIZE], SW_NEAREST_EVEN); }

static sw_value is_valid_binom(const sw_value *p) {
  sw_value is_whole = sw_or(swi_is_nearly(p[SIZE], trials(p)), sw_eq(p[SIZE], INFINITY));
  return sw_and(sw_and(sw_ge(p[SIZE], 0), is_whole), sw_and(sw_ge(p[PROB], 0), sw_le(p[PROB], 1)));
}

static sw_value dbinom(sw_value x, const sw_value *p, bool log) {
  return swi_binomial_mass(x, trials(p), p[PROB], log);
}

static sw_value binom_tail(sw_value k, const sw_value *p, swi_tail tail) {
  return swi_incomplete_beta(sw_add(k, 1), sw_sub(p[SIZE], k), p[PROB], sw_sub(1, p[PROB]),
                             !tail.lower, tail.log);
}

static sw_value binom_slope(int operand, const sw_value *in) {
  (void)operand;
  sw_value size = in[1 + SIZE];
  return sw_mul(sw_negate(size), swi_binomial_mass(in[0], sw_sub(size, 1), in[1 + PROB], false));
}

static sw_value pbinom(sw_value k, const sw_value *p, swi_tail tail) {
  static const swi_slopes slopes = {SWI_SLOPES_RULES, 3, binom_slope};
  return swi_nan_where(sw_eq(p[SIZE], INFINITY),
                       tail_with(binom_tail, &slopes, k, SWI_PARAMETERS(trials(p), p[PROB]), tail));
}

static sw_value search_binom(const sw_value *in, int options) {
  return swi_search_element(binom_tail, in, options);
}

static sw_value qbinom(sw_value probability, const sw_value *p, swi_tail tail) {
  static const swi_count_search search = {SWI_COUNT_SEARCH(search_binom), binom_tail, dbinom, -1};
  sw_value size = held_f64(trials(p)), prob = held_f64(p[PROB]), rest = sw_sub(1, prob);
  swi_counts counts = {.p = {size, prob},
                       .gain = sw_div(prob, rest),
                       .anchor = size,
                       .mean = sw_mul(size, prob),
                       .dispersion = rest,
                       .greatest = size};
  return swi_nan_where(sw_eq(size, INFINITY),
                       swi_search_counts(&search, &counts, probability, tail));
}

const swi_family swi_binom_family = {
    .name = "binom",
    .n_parameters = 2,
    .parameters = {"size", "prob"},
    .discrete = true,
    .needs_f64 = true,
    .is_valid = is_valid_binom,
    .least = swi_from_zero,
    .greatest = trials,
    .density = dbinom,
    .probability = pbinom,
    .quantile = qbinom,
};

/* The mass of one trial is a chance itself, so it needs no saddle point. */
static sw_value dbinom_of_one(sw_value x, const sw_value *p, bool log) {
  sw_value succeeds = sw_eq(x, 1), rest = sw_sub(1, p[PROB]);
  sw_value chance = sw_ifelse(succeeds, p[PROB], rest);
  if (!log) return chance;
  /* Adding what rounding took from `rest` makes its logarithm log1p(-prob). */
  sw_value lost = sw_stop_gradient(sw_sub(sw_sub(1, rest), p[PROB]));
  return sw_add(sw_log(chance), sw_ifelse(succeeds, 0, lost));
}

/* Whether `x` is the number 1 in the program: a bare one, or a literal of a trace. */
static bool is_written_as_one(sw_value x) {
  const swi_node *node = sw_kind_of(x) == SW_KIND_TRACED ? swi_operand_of(x)->node : NULL;
  if (node && node->kind == SWI_NODE_LITERAL)
    return swi_scalar_to_double(node->literal, node->type->dtype) == 1;
  return swi_literal_value(x) == 1;
}

sw_value(sw_dbinom)(sw_value x, sw_value size, sw_value prob, bool log) {
  swi_family family = swi_binom_family;
  if (is_written_as_one(size)) family.density = dbinom_of_one;
  return swi_density(&family, x, SWI_PARAMETERS(size, prob), log);
}

sw_value(sw_pbinom)(sw_value q, sw_value size, sw_value prob, bool lower_tail, bool log_p) {
  return swi_probability(&swi_binom_family, q, SWI_PARAMETERS(size, prob),
                         (swi_tail){lower_tail, log_p});
}

sw_value(sw_qbinom)(sw_value p, sw_value size, sw_value prob, bool lower_tail, bool log_p) {
  return swi_quantile(&swi_binom_family, p, SWI_PARAMETERS(size, prob),
                      (swi_tail){lower_tail, log_p});
}

/* Negative binomial, by the chance of a success */

static sw_value is_valid_chance(const sw_value *prob) {
  return sw_and(sw_gt(*prob, 0), sw_le(*prob, 1));
}

static sw_value is_valid_nbinom(const sw_value *p) {
  return sw_and(sw_ge(p[SIZE], 0), is_valid_chance(p + PROB));
}

static sw_value dnbinom(sw_value x, const sw_value *p, bool log) {
  return swi_nbinom_mass(x, p[SIZE], p[PROB], log);
}

static sw_value failures_tail(sw_value k, sw_value size, sw_value prob, sw_value rest,
                              swi_tail tail) {
  sw_value y = swi_incomplete_beta(size, sw_add(k, 1), prob, rest, tail.lower, tail.log);
  return sw_ifelse(sw_eq(size, 0), swi_all_below(tail), y);
}

static sw_value nbinom_tail(sw_value k, const sw_value *p, swi_tail tail) {
  return failures_tail(k, p[SIZE], p[PROB], sw_sub(1, p[PROB]), tail);
}

static void bind_nbinom_tail(void *unused, const sw_value *in, sw_value *out) {
  (void)unused;
  *out = nbinom_tail(in[0], in + 1, plain_lower);
}

static sw_value nbinom_slope(int operand, const sw_value *in) {
  if (operand == 1 + SIZE) return swi_partial_of(bind_nbinom_tail, NULL, 3, in, operand);
  return sw_mul(sw_div(sw_add(in[1 + SIZE], in[0]), in[1 + PROB]), dnbinom(in[0], in + 1, false));
}

static sw_value pnbinom(sw_value k, const sw_value *p, swi_tail tail) {
  static const swi_slopes slopes = {SWI_SLOPES_RULES, 3, nbinom_slope};
  return swi_nan_where(sw_eq(p[SIZE], INFINITY), tail_with(nbinom_tail, &slopes, k, p, tail));
}

sw_value swi_nbinom_mean(const sw_value *p) {
  return swi_scale(p[SIZE], sw_div(sw_sub(1, p[PROB]), p[PROB]));
}

static swi_counts failures_of(const sw_value *p, sw_value mean) {
  return (swi_counts){.p = {p[0], p[1]},
                      .gain = sw_div(mean, sw_add(mean, p[SIZE])),
                      .anchor = p[SIZE],
                      .mean = mean,
                      .dispersion = sw_add(sw_div(mean, p[SIZE]), 1),
                      .greatest = bound_for(mean)};
}

static sw_value search_nbinom(const sw_value *in, int options) {
  return swi_search_element(nbinom_tail, in, options);
}

static sw_value qnbinom(sw_value probability, const sw_value *given, swi_tail tail) {
  static const swi_count_search search = {SWI_COUNT_SEARCH(search_nbinom), nbinom_tail, dnbinom, 1};
  sw_value p[] = {held_f64(given[SIZE]), held_f64(given[PROB])};
  swi_counts counts = failures_of(p, swi_nbinom_mean(p));
  return swi_search_counts(&search, &counts, probability, tail);
}

const swi_family swi_nbinom_family = {
    .name = "nbinom",
    .n_parameters = 2,
    .parameters = {"size", "prob"},
    .discrete = true,
    .needs_f64 = true,
    .is_valid = is_valid_nbinom,
    .least = swi_from_zero,
    .density = dnbinom,
    .probability = pnbinom,
    .quantile = qnbinom,
};
SWI_DEFINE_FAMILY_2(nbinom, swi_nbinom_family, size, prob)

/* Negative binomial, by its mean */

static sw_value is_valid_nbinom_mu(const sw_value *p) {
  return sw_and(sw_ge(p[SIZE], 0), sw_ge(p[MU], 0));
}

/* An infinite size gives Poisson's distribution, and to all digits so does this one. */
static sw_value finite_size(const sw_value *p) { return sw_pmin(p[SIZE], 0x1p200); }

static sw_value dnbinom_mu(sw_value x, const sw_value *p, bool log) {
  return swi_nbinom_mu_mass(x, finite_size(p), p[MU], log);
}

static sw_value nbinom_mu_tail(sw_value k, const sw_value *p, swi_tail tail) {
  return failures_tail(k, p[SIZE], swi_share_of(p[SIZE], p[MU]), swi_share_of(p[MU], p[SIZE]),
                       tail);
}

static sw_value nbinom_mu_mended(sw_value k, const sw_value *p, swi_tail tail) {
  sw_value y = nbinom_mu_tail(k, p, tail);
  return sw_tracing() ? swi_mend_size_slopes(y, k, p[SIZE], p[MU], tail) : y;
}

static void bind_nbinom_mu_tail(void *unused, const sw_value *in, sw_value *out) {
  (void)unused;
  *out = nbinom_mu_mended(in[0], in + 1, plain_lower);
}

static sw_value nbinom_mu_slope(int operand, const sw_value *in) {
  if (operand == 1 + SIZE) return swi_partial_of(bind_nbinom_mu_tail, NULL, 3, in, operand);
  sw_value k = in[0], size = in[1 + SIZE], mu = in[1 + MU];
  /* (size + k) / (size + mu), in terms whose derivatives do not cancel. */
  sw_value factor = sw_add(swi_share_of(size, mu), sw_div(k, sw_add(size, mu)));
  return sw_negate(sw_mul(factor, swi_nbinom_mu_mass(k, size, mu, false)));
}

static sw_value pnbinom_mu(sw_value k, const sw_value *p, swi_tail tail) {
  static const swi_slopes slopes = {SWI_SLOPES_RULES, 3, nbinom_mu_slope};
  sw_value y = tail_with(nbinom_mu_mended, &slopes, k, SWI_PARAMETERS(finite_size(p), p[MU]), tail);
  return swi_nan_where(sw_eq(p[MU], INFINITY), y);
}

static sw_value search_nbinom_mu(const sw_value *in, int options) {
  return swi_search_element(nbinom_mu_tail, in, options);
}

static sw_value qnbinom_mu(sw_value probability, const sw_value *given, swi_tail tail) {
  static const swi_count_search search = {SWI_COUNT_SEARCH(search_nbinom_mu), nbinom_mu_tail,
                                          dnbinom_mu, 1};
  sw_value p[] = {held_f64(given[SIZE]), held_f64(given[MU])};
  p[SIZE] = finite_size(p);
  swi_counts counts = failures_of(p, sw_ifelse(sw_eq(p[SIZE], 0), 0, p[MU]));
  return swi_search_counts(&search, &counts, probability, tail);
}

const swi_family swi_nbinom_mu_family = {
    .name = "nbinom_mu",
    .n_parameters = 2,
    .parameters = {"size", "mu"},
    .discrete = true,
    .needs_f64 = true,
    .is_valid = is_valid_nbinom_mu,
    .least = swi_from_zero,
    .density = dnbinom_mu,
    .probability = pnbinom_mu,
    .quantile = qnbinom_mu,
};
SWI_DEFINE_FAMILY_2(nbinom_mu, swi_nbinom_mu_family, size, mu)

/* Geometric */

/* The cumulative hazard of k failures in a row. */
static sw_value hazard_of(sw_value k, sw_value prob) {
  return swi_scale(k, sw_negate(sw_log1p(sw_negate(prob))));
}

/* From here 1 - prob is exact, and its powers have their slopes also at 0. */
static sw_value is_likely(sw_value prob) { return sw_gt(prob, 0.5); }

static sw_value dgeom(sw_value x, const sw_value *prob, bool log) {
  sw_value hazard = hazard_of(x, *prob);
  if (log) return sw_sub(sw_log(*prob), hazard);
  return sw_mul(
      *prob, sw_ifelse(is_likely(*prob), sw_pow(sw_sub(1, *prob), x), sw_exp(sw_negate(hazard))));
}

static sw_value pgeom(sw_value k, const sw_value *prob, swi_tail tail) {
  sw_value failures = sw_add(k, 1), y = swi_from_hazard(hazard_of(failures, *prob), tail);
  if (tail.log && !tail.lower) return y;
  sw_value power = sw_pow(sw_sub(1, *prob), failures);
  if (tail.lower) power = tail.log ? sw_log1p(sw_negate(power)) : sw_sub(1, power);
  return sw_ifelse(is_likely(*prob), power, y);
}

/* A probability that was computed at a count must give that count again, in spite of rounding. */
static sw_value qgeom(sw_value probability, const sw_value *p, swi_tail tail) {
  sw_dtype dtype = sw_dtype_of(probability);
  sw_value prob = held_f64(*p), x = held_f64(probability);
  if (dtype == SW_F32)
    x = sw_ifelse(sw_eq(x, 1), x,
                  sw_mul(x, 1 + (tail.lower == tail.log ? 0.5 : -0.5) * FLT_EPSILON));
  sw_value failures = sw_div(swi_to_hazard(x, tail), hazard_of(swi_full_like(prob, 1), prob));
  sw_value k = sw_ceiling(sw_sub(sw_mul(failures, 1 - 4 * DBL_EPSILON), 1 + 1e-12));
  return swi_convert(sw_ifelse(sw_or(sw_eq(prob, 1), sw_le(k, 0)), 0, k), dtype);
}

const swi_family swi_geom_family = {
    .name = "geom",
    .n_parameters = 1,
    .parameters = {"prob"},
    .discrete = true,
    .needs_f64 = true,
    .is_valid = is_valid_chance,
    .least = swi_from_zero,
    .density = dgeom,
    .probability = pgeom,
    .quantile = qgeom,
};
SWI_DEFINE_FAMILY_1(geom, swi_geom_family, prob)
