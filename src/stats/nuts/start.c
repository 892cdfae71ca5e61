/* Chains must start far enough apart that their agreement means something, and yet not where the
 * density overflows. No one distance suits both a mean of 1e6 and a slope of 1e-6. So a chain first
 * finds each coordinate's *scale*, the distance over which the potential bends by about 1. It
 * starts within ten of those from the centre, and takes them as its first metric. */
#include "stats/nuts/start.h"

#include <math.h>

#include "stats/nuts/vectors.h"

enum { MOST_TRIES = 60 };

/* How far from the centre a coordinate may go, however flat the potential. */
static double reach_of(double centre) { return fmax(2, fabs(centre) / 10); }

static sw_status evaluate(swi_chain *chain, swi_phase *z) {
  return swi_evaluate_potential(chain->evaluator, z->position, &z->potential, z->gradient);
}

/* Puts `z` at a random position within the radii, which shrink as long as it is rejected. Its
 * potential is NaN if that never ends. */
static sw_status scatter(swi_chain *chain, const double *centre, const double *radii,
                         swi_phase *z) {
  z->potential = NAN;
  for (int i = 0; i < MOST_TRIES && isnan(z->potential); i++) {
    double share = ldexp(1, -i / 2);
    for (int64_t j = 0; j < chain->evaluator->posterior->size; j++)
      z->position[j] = centre[j] + share * radii[j] * (2 * swi_next_uniform(&chain->stream) - 1);
    SWI_TRY(evaluate(chain, z));
  }
  return SW_OK;
}

/* The centre itself, or if that is rejected a position near it: sqrt(x^2) has no slope just at 0.
 */
static sw_status find_base(swi_chain *chain, const double *centre, double *radii, swi_phase *base) {
  const swi_posterior *posterior = chain->evaluator->posterior;
  swi_copy_vector(posterior->size, base->position, centre);
  SWI_TRY(evaluate(chain, base));
  if (!isnan(base->potential)) return SW_OK;
  for (int64_t j = 0; j < posterior->size; j++) radii[j] = reach_of(centre[j]);
  SWI_TRY(scatter(chain, centre, radii, base));
  if (!isnan(base->potential)) return SW_OK;
  if (chain->evaluator->has_raised) return swi_add_context("at the start and all around it");
  return swi_refuse("at the start and all around it, %sthe function or its gradient is not finite",
                    posterior->is_marginal ? "the random effects have no mode, or " : "");
}

/* Stochastic equilibration (Bradley and Murray, 2011), which needs a few gradients however many
 * coordinates there are. All move at once, each by its scale with a random sign. A scale is right
 * if the change of its slope, times itself, is 1. The last rounds average out the noise. */
static sw_status find_scales(swi_chain *chain, const swi_phase *base, double *scales) {
  enum { FULL_ROUNDS = 12, ROUNDS = 20 };
  int64_t size = chain->evaluator->posterior->size;
  const double *centre = base->position;
  swi_phase *trial = &chain->ends[0];
  for (int64_t j = 0; j < size; j++)
    scales[j] = centre[j] == 0 ? 0.01 : fmax(fabs(centre[j]) / 100, 1e-9);
  for (int round = 0; round < ROUNDS; round++) {
    for (int64_t j = 0; j < size; j++)
      trial->position[j] = centre[j] + copysign(scales[j], swi_next_uniform(&chain->stream) - 0.5);
    SWI_TRY(evaluate(chain, trial));
    double power = round < FULL_ROUNDS ? 0.5 : 0.5 / (2 + round - FULL_ROUNDS);
    for (int64_t j = 0; j < size; j++) {
      double bend = isnan(trial->potential)
                        ? INFINITY
                        : fabs(trial->gradient[j] - base->gradient[j]) * scales[j];
      scales[j] = fmin(scales[j] / pow(fmin(fmax(bend, 0.01), 100), power), reach_of(centre[j]));
    }
  }
  return SW_OK;
}

sw_status swi_start_chain(swi_chain *chain, const double *centre, bool is_dense) {
  const swi_posterior *posterior = chain->evaluator->posterior;
  double *scales = swi_new_vectors(2, posterior->width);
  if (!scales) return swi_failure();
  double *radii = scales + posterior->width;
  swi_phase *base = &chain->candidate, *current = &chain->current;
  SWI_TRY(find_base(chain, centre, radii, base));
  SWI_TRY(find_scales(chain, base, scales));
  for (int64_t j = 0; j < posterior->size; j++)
    radii[j] = fmin(10 * scales[j], reach_of(base->position[j]));
  SWI_TRY(scatter(chain, base->position, radii, current));
  if (isnan(current->potential))
    return swi_refuse("the function is finite at the start, but nowhere around it");
  SWI_TRY(swi_metric_init(&chain->metric, posterior->size, is_dense, scales));
  swi_whiten_gradient(&chain->metric, current->gradient);
  return SW_OK;
}
