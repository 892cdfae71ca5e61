/* Samplers of the continuous families. Each is a smooth function of its parameters and of uniform,
 * normal or gamma draws, so it has derivatives of any order. */
#include <swage/random.h>

#include "ops/composite.h"
#include "ops/elementwise.h"
#include "ops/generators.h"
#include "ops/numerics.h"
#include "stats/continuous.h"
#include "stats/gamma_draws.h"
#include "stats/terms.h"

/* The uniform and the normal are anvl's, which computes at the dtype of the sample. */

static bool is_standard(const swi_draw *d) {
  return swi_literal_value(d->p[0]) == 0 && swi_literal_value(d->p[1]) == 1;
}

static sw_value runif(swi_draw d, sw_ints shape, sw_dtype dtype) {
  bool standard = is_standard(&d);
  SWI_NEED(swi_prepare_draw(&d, &swi_unif_family, shape, dtype, false));
  sw_value values = swi_as_open_uniform(swi_random_words(&d.state, d.type.dtype, shape));
  if (!standard) {
    sw_value min = d.p[0], max = d.p[1];
    swi_check_interval(&min, &max);
    values = sw_add(sw_mul(values, sw_sub(max, min)), min);
  }
  return swi_with_state(d.state, values);
}

sw_value(sw_runif)(sw_ints shape, sw_value state, sw_value min, sw_value max, sw_dtype dtype) {
  SWI_RETURN_COMPOSITE("runif", swi_elements_in(shape),
                       runif((swi_draw){.state = state, .p = {min, max}}, shape, dtype));
}

/* Box and Muller's transform: all the sines, then as many cosines as are needed. */
static sw_value standard_normal(sw_value *state, sw_dtype dtype, int64_t count) {
  int64_t pairs = (count + 1) / 2;
  sw_value u = swi_as_open_uniform(swi_random_words(state, dtype, SW_INTS(pairs)));
  sw_value radius = sw_sqrt(sw_mul(sw_log(u), -2.0));
  sw_value angle =
      sw_mul(swi_as_uniform(swi_random_words(state, dtype, SW_INTS(pairs))), 2 * SWI_PI);
  sw_value sines = sw_mul(radius, sw_sin(angle));
  if (count == pairs) return sines;
  sw_value cosines = sw_mul(radius, sw_cos(angle));
  if (count % 2) cosines = swi_slice_axis(cosines, 0, 0, pairs - 1);
  return swi_concatenate(2, (sw_value[]){sines, cosines}, 0);
}

static sw_value next_normals(swi_draw *d, sw_dtype dtype) {
  return swi_shaped(standard_normal(&d->state, dtype, swi_element_count(&d->type)), &d->type);
}

/* `z` at the location and the scale that are the two parameters. */
static sw_value placed(sw_value z, const swi_draw *d) {
  sw_value scale = d->p[1], invalid = sw_or(sw_lt(scale, 0.0), sw_eq(scale, INFINITY));
  return sw_add(sw_mul(z, swi_nan_where(invalid, scale)), d->p[0]);
}

static sw_value rnorm(swi_draw d, sw_ints shape, sw_dtype dtype) {
  bool standard = is_standard(&d);
  SWI_NEED(swi_prepare_draw(&d, &swi_norm_family, shape, dtype, false));
  sw_value z = next_normals(&d, d.type.dtype);
  return swi_with_state(d.state, standard ? z : placed(z, &d));
}

sw_value(sw_rnorm)(sw_ints shape, sw_value state, sw_value mean, sw_value sd, sw_dtype dtype) {
  SWI_RETURN_COMPOSITE("rnorm", swi_elements_in(shape),
                       rnorm((swi_draw){.state = state, .p = {mean, sd}}, shape, dtype));
}

static sw_value draw_lnorm(swi_draw *d) { return sw_exp(placed(next_normals(d, SW_F64), d)); }
SWI_DEFINE_SAMPLER_2(rlnorm, swi_lnorm_family, draw_lnorm, meanlog, sdlog)

/* By inversion */

static sw_value next_exponentials(swi_draw *d) { return sw_negate(sw_log(swi_next_uniforms(d))); }

static sw_value draw_exp(swi_draw *d) { return sw_div(next_exponentials(d), sw_abs(d->p[0])); }
SWI_DEFINE_SAMPLER_1(rexp, swi_exp_family, draw_exp, rate)

static sw_value draw_weibull(swi_draw *d) {
  return sw_mul(sw_exp(sw_div(sw_log(next_exponentials(d)), d->p[0])), d->p[1]);
}
SWI_DEFINE_SAMPLER_2(rweibull, swi_weibull_family, draw_weibull, weibull_shape, scale)

static sw_value draw_cauchy(swi_draw *d) {
  return placed(sw_tan(sw_mul(sw_sub(swi_next_uniforms(d), 0.5), SWI_PI)), d);
}
SWI_DEFINE_SAMPLER_2(rcauchy, swi_cauchy_family, draw_cauchy, location, scale)

static sw_value draw_logis(swi_draw *d) {
  sw_value u = swi_next_uniforms(d);
  return placed(sw_log(sw_div(u, sw_sub(1, u))), d);
}
SWI_DEFINE_SAMPLER_2(rlogistic, swi_logis_family, draw_logis, location, scale)

/* From gamma draws */

static sw_value draw_gamma(swi_draw *d) {
  return swi_scale(sw_exp(swi_log_gamma_draws(d, d->p[0])), d->p[1]);
}
SWI_DEFINE_SAMPLER_2(rgamma, swi_gamma_family, draw_gamma, gamma_shape, scale)

static sw_value draw_chisq(swi_draw *d) {
  return sw_mul(sw_exp(swi_log_gamma_draws(d, sw_mul(d->p[0], 0.5))), 2);
}
SWI_DEFINE_SAMPLER_1(rchisq, swi_chisq_family, draw_chisq, df)

/* The share of one gamma draw in the sum of two. Under the least shape their logarithms might
 * both overflow, and with two infinite shapes all of the mass is at 1/2. */
static sw_value draw_beta(swi_draw *d) {
  const double least_shape = 0x1p-1000;
  sw_value first = swi_log_gamma_draws(d, sw_pmax(d->p[0], least_shape));
  sw_value second = swi_log_gamma_draws(d, sw_pmax(d->p[1], least_shape));
  return sw_plogis(sw_ifelse(sw_eq(sw_pmin(d->p[0], d->p[1]), INFINITY), 0, sw_sub(first, second)));
}
SWI_DEFINE_SAMPLER_2(rbeta, swi_beta_family, draw_beta, shape1, shape2)

/* The logarithm of a chi-squared draw over its degrees of freedom. */
static sw_value next_log_variances(swi_draw *d, sw_value df) {
  return swi_log_unit_gamma_draws(d, sw_mul(df, 0.5));
}

static sw_value draw_t(swi_draw *d) {
  sw_value z = next_normals(d, SW_F64);
  return swi_scale(z, sw_exp(sw_mul(next_log_variances(d, d->p[0]), -0.5)));
}
SWI_DEFINE_SAMPLER_1(rt, swi_t_family, draw_t, df)

static sw_value draw_f(swi_draw *d) {
  sw_value above = next_log_variances(d, d->p[0]);
  return sw_exp(sw_sub(above, next_log_variances(d, d->p[1])));
}
SWI_DEFINE_SAMPLER_2(rf, swi_f_family, draw_f, df1, df2)
