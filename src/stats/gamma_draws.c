/* Gamma draws, by Marsaglia and Tsang, "A simple method for generating gamma variables" (2000).
 *
 * Whether a candidate is accepted depends on the shape, so the derivative of the method is not that
 * of its distribution. A draw x moves instead so that P(shape, x) stays the same: Figurnov, Mohamed
 * and Mnih, "Implicit reparameterization gradients" (2018). */
#include "stats/gamma_draws.h"

#include <math.h>

#include <swage/arithmetic.h>
#include <swage/elementary.h>

#include "numerics/incomplete.h"
#include "numerics/saddle.h"
#include "numerics/slopes.h"

enum { KEY, SHAPE };

/* The candidate is d (1 + c z)^3, for a normal z. */
typedef struct {
  sw_value shape, is_small, d, c;
} cubed_normal;

static sw_value attempt(void *context, sw_value u, sw_value v, sw_value *rejected) {
  const cubed_normal *n = context;
  sw_value z = sw_mul(sw_erf_inv(sw_sub(sw_mul(u, 2), 1)), sqrt(2));
  sw_value t = sw_mul(n->c, z), log_base = sw_log1p(t);
  /* 1 - w + log(w) for w = (1 + t)^3 */
  sw_value loss = sw_sub(sw_mul(sw_sub(log_base, t), 3), sw_mul(sw_mul(t, t), sw_add(t, 3)));
  sw_value margin = sw_sub(sw_log(v), sw_add(sw_mul(sw_mul(z, z), 0.5), sw_mul(n->d, loss)));
  *rejected = sw_or(sw_le(t, -1), sw_ge(margin, 0));
  /* A shape under 1 takes a draw at shape + 1, times uniform^(1 / shape). Once the candidate is
   * accepted, its margin is the logarithm of a uniform draw that is independent of it. */
  return sw_add(sw_mul(log_base, 3), sw_ifelse(n->is_small, sw_div(margin, n->shape), 0));
}

static sw_value log_draw(const sw_value *in, int options) {
  (void)options;
  cubed_normal n = {.shape = sw_abs(in[SHAPE]), .is_small = sw_lt(in[SHAPE], 1)};
  n.d = sw_sub(sw_ifelse(n.is_small, sw_add(n.shape, 1), n.shape), 1.0 / 3);
  n.c = sw_div(1.0 / 3, sw_sqrt(n.d));
  return sw_add(swi_first_accepted(in[KEY], attempt, &n), sw_log(n.d));
}

static void bind_probability(void *unused, const sw_value *in, sw_value *out) {
  (void)unused;
  *out = swi_incomplete_gamma(in[0], in[1], true, false);
}

/* -(dP / da) / (dP / dlog x). Where x is lost beside 1, P is x^a / Gamma(a + 1). */
static sw_value slope(int k, const sw_value *in, sw_value log_x, int options) {
  (void)k, (void)options;
  sw_value a = in[SHAPE], x = sw_exp(log_x);
  sw_value in_shape = swi_partial_of(bind_probability, NULL, 2, (sw_value[]){a, x}, 0);
  sw_value ordinary = sw_div(sw_negate(in_shape), sw_exp(swi_log_gamma_kernel(a, x)));
  return sw_div(sw_ifelse(sw_lt(log_x, -50), sw_sub(sw_digamma(sw_add(a, 1)), log_x), ordinary), a);
}

sw_value swi_log_gamma_draws(swi_draw *d, sw_value shape) {
  static const swi_pointwise gamma = {SWI_POINTWISE_RULES, .name = "log_gamma_draw", .n_in = 2,
                                      .element = log_draw, .slope = slope};
  return swi_apply_pointwise(&gamma, 0, (sw_value[]){swi_next_keys(d), shape});
}

sw_value swi_log_unit_gamma_draws(swi_draw *d, sw_value shape) {
  return sw_ifelse(sw_eq(shape, INFINITY), 0, sw_sub(swi_log_gamma_draws(d, shape), sw_log(shape)));
}
