/* Samplers of the discrete families, at a cost that does not grow with the parameters.
 *
 * A Poisson or binomial count with a mean under 10 is found by inversion. Above that it comes from
 * Hörmann's transformed rejection with squeeze: PTRS in "The transformed rejection method for
 * generating Poisson random variables" (1993), and BTRS in "The generation of binomial random
 * variates" (1993). Counts have no derivatives, so their parameters are held constant. */
#include <math.h>

#include <swage/arithmetic.h>
#include <swage/elementary.h>
#include <swage/random.h>
#include <swage/settings.h>

#include "numerics/saddle.h"
#include "ops/numerics.h"
#include "runtime/control.h"
#include "runtime/promote.h"
#include "stats/discrete.h"
#include "stats/gamma_draws.h"
#include "stats/sampler.h"
#include "transform/pointwise.h"

static const double least_rejection_mean = 10;

/* Inversion, where the mass at k + 1 is that at k times (start - decline k) / (k + 1) */

enum { COUNT, MASS, REST, WALK_STATE };

typedef struct {
  sw_value start, decline;
} mass_ratio;

/* The rounded masses may sum to less than the uniform draw, so the walk also ends with them. */
static void is_short(void *context, const sw_value *in, sw_value *out) {
  (void)context;
  *out = sw_and(sw_ge(in[REST], in[MASS]), sw_gt(in[MASS], 0x1p-60));
}

static void step_up(void *context, const sw_value *in, sw_value *out) {
  const mass_ratio *r = context;
  out[COUNT] = sw_add(in[COUNT], 1);
  out[MASS] = sw_mul(in[MASS], sw_div(sw_sub(r->start, sw_mul(r->decline, in[COUNT])), out[COUNT]));
  out[REST] = sw_sub(in[REST], in[MASS]);
}

static sw_value by_inversion(sw_value key, sw_value log_mass_at_0, mass_ratio ratio) {
  sw_value start[] = {swi_full_like(log_mass_at_0, 0), sw_exp(log_mass_at_0), swi_as_uniform(key)};
  sw_value end[WALK_STATE];
  SWI_NEED(swi_while(WALK_STATE, start, is_short, step_up, &ratio, end));
  return end[COUNT];
}

/* Transformed rejection */

/* With u uniform on (-1/2, 1/2) and its distance from the ends as `edge`, the candidate is
 * floor((2 a / edge + b) u + centre). The inverse slope of that map, times `height`, lies above the
 * masses. Most pairs (u, v) fall into a box of height `sure` that lies below them all. */
typedef struct {
  sw_value a, b, centre, height, sure, greatest;
  sw_value (*log_mass)(sw_value k, const sw_value *p);
  const sw_value *p;
  sw_value mode; /* where set, `height` is in units of the mass there */
} hat;

typedef struct {
  const hat *hat;
  sw_value k, v, edge;
} candidate;

static void bind_full_test(void *context, bool in_box, sw_value *rejected) {
  const candidate *c = context;
  const hat *h = c->hat;
  if (in_box) {
    *rejected = swi_materialize(sw_bool(false));
    return;
  }
  sw_value slope = sw_add(sw_div(h->a, sw_mul(c->edge, c->edge)), h->b);
  sw_value level = sw_log(sw_div(sw_mul(c->v, h->height), slope));
  if (h->mode.id) level = sw_add(level, h->log_mass(h->mode, h->p));
  sw_value outside = sw_or(sw_lt(c->k, 0), sw_gt(c->k, h->greatest));
  *rejected = sw_or(outside, sw_gt(level, h->log_mass(c->k, h->p)));
}

static sw_value attempt_under_hat(void *context, sw_value u, sw_value v, sw_value *rejected) {
  const hat *h = context;
  u = sw_sub(u, 0.5);
  sw_value edge = sw_sub(0.5, sw_abs(u));
  sw_value k = sw_floor(sw_add(sw_mul(sw_add(sw_div(sw_mul(h->a, 2), edge), h->b), u), h->centre));
  (void)swi_if(sw_and(sw_ge(edge, 0.07), sw_le(v, h->sure)), 1, bind_full_test,
               &(candidate){h, k, v, edge}, rejected);
  return k;
}

static sw_value linear(double intercept, double slope, sw_value x) {
  return sw_add(sw_mul(x, slope), intercept);
}

/* Poisson. The operands of its element are the key and the mean. */

static sw_value poisson_log_mass(sw_value k, const sw_value *p) {
  return swi_log_gamma_kernel(k, p[0]);
}

static void bind_poisson(void *context, bool is_small, sw_value *out) {
  const sw_value *in = context;
  sw_value mean = in[1];
  if (is_small) {
    *out = by_inversion(in[0], sw_negate(mean), (mass_ratio){mean, sw_real(0)});
    return;
  }
  sw_value b = linear(0.931, 2.53, sw_sqrt(mean));
  hat h = {.a = linear(-0.059, 0.02483, b),
           .b = b,
           .centre = sw_add(mean, 0.43),
           .height = sw_add(1.1239, sw_div(1.1328, sw_sub(b, 3.4))),
           .sure = sw_sub(0.9277, sw_div(3.6224, sw_sub(b, 2))),
           .greatest = sw_real(INFINITY),
           .log_mass = poisson_log_mass,
           .p = in + 1};
  *out = swi_first_accepted(in[0], attempt_under_hat, &h);
}

static sw_value poisson_element(const sw_value *in, int options) {
  (void)options;
  sw_value count;
  (void)swi_if(sw_lt(in[1], least_rejection_mean), 1, bind_poisson, (sw_value[]){in[0], in[1]},
               &count);
  return count;
}

static sw_value poisson_counts(swi_draw *d, sw_value mean) {
  static const swi_pointwise poisson = {SWI_POINTWISE_RULES, .name = "poisson_draw", .n_in = 2,
                                        .element = poisson_element};
  mean = sw_stop_gradient(swi_nan_where(sw_eq(mean, INFINITY), mean));
  return swi_apply_pointwise(&poisson, 0, (sw_value[]){swi_next_keys(d), mean});
}

static sw_value draw_pois(swi_draw *d) { return poisson_counts(d, d->p[0]); }
SWI_DEFINE_SAMPLER_1(rpois, swi_pois_family, draw_pois, lambda)

/* Binomial. The operands are the key, the size, and a chance of at most 1/2. */

static sw_value binomial_log_mass(sw_value k, const sw_value *p) {
  return swi_log_beta_kernel(k, sw_sub(p[0], k), p[1], sw_sub(1, p[1]));
}

static void bind_binomial(void *context, bool is_small, sw_value *out) {
  const sw_value *in = context;
  sw_value size = in[1], chance = in[2], mean = sw_mul(size, chance), rest = sw_sub(1, chance);
  if (is_small) {
    sw_value odds = sw_div(chance, rest), none = sw_mul(size, sw_log1p(sw_negate(chance)));
    *out = sw_pmin(by_inversion(in[0], none, (mass_ratio){sw_mul(odds, size), odds}), size);
    return;
  }
  sw_value sd = sw_sqrt(sw_mul(mean, rest)), b = linear(1.15, 2.53, sd);
  hat h = {.a = sw_add(linear(-0.0873, 0.0248, b), sw_mul(chance, 0.01)),
           .b = b,
           .centre = sw_add(mean, 0.5),
           .height = sw_mul(sw_add(2.83, sw_div(5.1, b)), sd),
           .sure = sw_sub(0.92, sw_div(4.2, b)),
           .greatest = size,
           .log_mass = binomial_log_mass,
           .p = in + 1,
           .mode = sw_floor(sw_add(mean, chance))};
  *out = swi_first_accepted(in[0], attempt_under_hat, &h);
}

static sw_value binomial_element(const sw_value *in, int options) {
  (void)options;
  sw_value count;
  (void)swi_if(sw_lt(sw_mul(in[1], in[2]), least_rejection_mean), 1, bind_binomial,
               (sw_value[]){in[0], in[1], in[2]}, &count);
  return count;
}

/* One trial succeeds if a uniform draw is below its chance, as in anvl. */
static sw_value trial(sw_value keys, sw_value chance) {
  return swi_convert(sw_lt(swi_as_uniform(keys), chance), SW_F64);
}

static sw_value draw_trials(swi_draw *d) { return trial(swi_next_keys(d), d->p[1]); }

static sw_value draw_binom(swi_draw *d) {
  static const swi_pointwise binomial = {SWI_POINTWISE_RULES, .name = "binomial_draw", .n_in = 3,
                                         .element = binomial_element};
  sw_value size = sw_round(swi_nan_where(sw_eq(d->p[0], INFINITY), d->p[0]), SW_NEAREST_EVEN);
  sw_value chance = sw_stop_gradient(d->p[1]);
  sw_value keys = swi_next_keys(d), rest = sw_sub(1, chance);
  sw_value rarer =
      swi_apply_pointwise(&binomial, 0, (sw_value[]){keys, size, sw_pmin(chance, rest)});
  sw_value counts = sw_ifelse(sw_gt(chance, rest), sw_sub(size, rarer), rarer);
  return sw_ifelse(sw_eq(size, 1), trial(keys, chance), counts);
}

sw_value(sw_rbinom)(sw_ints shape, sw_value state, sw_value size, sw_value prob, sw_dtype dtype) {
  return swi_sample(
      "rbinom", &swi_binom_family, swi_literal_value(size) == 1 ? draw_trials : draw_binom,
      (swi_draw){.state = state, .p = {size, prob}}, shape, dtype ? dtype : sw_default_int());
}

/* Negative binomial: a Poisson count, whose mean is `mean` times a gamma draw with a mean of 1. */

static sw_value mixed_counts(swi_draw *d, sw_value size, sw_value mean) {
  sw_value factor = sw_exp(swi_log_unit_gamma_draws(d, size));
  return poisson_counts(d, sw_ifelse(sw_eq(size, 0), 0, sw_mul(mean, factor)));
}

static sw_value draw_nbinom_mu(swi_draw *d) { return mixed_counts(d, d->p[0], d->p[1]); }
SWI_DEFINE_SAMPLER_2(rnbinom_mu, swi_nbinom_mu_family, draw_nbinom_mu, size, mu)

static sw_value draw_nbinom(swi_draw *d) { return mixed_counts(d, d->p[0], swi_nbinom_mean(d->p)); }
SWI_DEFINE_SAMPLER_2(rnbinom, swi_nbinom_family, draw_nbinom, size, prob)

/* Geometric, by inversion */

static sw_value draw_geom(swi_draw *d) {
  sw_value log_u = sw_log(swi_next_uniforms(d));
  return sw_floor(sw_div(log_u, sw_log1p(sw_negate(d->p[0]))));
}
SWI_DEFINE_SAMPLER_1(rgeom, swi_geom_family, draw_geom, prob)
