/* The no-U-turn sampler of Hoffman and Gelman (2014), in the multinomial form of Betancourt (2017),
 * "A conceptual introduction to Hamiltonian Monte Carlo", appendix A.
 *
 * A transition draws a momentum, and follows Hamilton's equations by leapfrog steps. The trajectory
 * doubles again and again, each time at a random end, until it turns back on itself. The draw is
 * one of its points, chosen with the weights exp(-energy). Here a third doubling goes backwards
 * from the start 0, and numbers give the order of the steps:
 *
 *     7   6   5   4     0   1   2   3
 *     \___/   \___/     \___/   \___/      Each bracket is a *span*, and must not have turned.
 *       \_______/         \_______/        If one in the new half has, that half is dropped, since
 *           \_________________/            a trajectory from there would have been shorter.
 *
 * Spans are joined as the digits of a binary counter carry, so memory grows only with the depth. */
#include "stats/nuts/trajectory.h"

#include <math.h>

#include "stats/nuts/vectors.h"

/* A rise of the energy that shows that the steps no longer follow the exact path. */
static const double divergent_rise = 1000;

sw_status swi_chain_allocate(swi_chain *chain) {
  int64_t width = chain->evaluator->posterior->width;
  double *next = swi_new_vectors(swi_chain_vectors(chain->max_depth), width);
  if (!next) return swi_failure();
  swi_phase *phases[] = {&chain->current, &chain->ends[0], &chain->ends[1], &chain->candidate};
  for (int i = 0; i < SWI_COUNT_OF(phases); i++, next += 3 * width)
    *phases[i] =
        (swi_phase){.position = next, .gradient = next + width, .momentum = next + 2 * width};
  for (int i = 0; i <= chain->max_depth; i++, next += 3 * width)
    chain->spans[i] = (swi_span){next, next + width, next + 2 * width};
  return SW_OK;
}

/* Steps */

/* Without the momentum, which a draw does not need. */
static void copy_place(int64_t width, swi_phase *to, const swi_phase *from) {
  swi_copy_vector(2 * width, to->position, from->position);
  to->potential = from->potential;
  to->energy = from->energy;
}

static void copy_phase(int64_t width, swi_phase *to, const swi_phase *from) {
  copy_place(width, to, from);
  swi_copy_vector(width, to->momentum, from->momentum);
}

static void find_energy(int64_t width, swi_phase *z) {
  z->energy = z->potential + swi_inner_product(width, z->momentum, z->momentum) / 2;
}

static void draw_momentum(swi_chain *chain) {
  swi_next_normals(&chain->stream, chain->metric.size, chain->current.momentum);
  find_energy(chain->metric.width, &chain->current);
}

/* A negative step goes back in time. At a rejected point only the energy is set, to NaN. */
static sw_status leapfrog(swi_chain *chain, swi_phase *z, double step) {
  int64_t width = chain->metric.width;
  swi_add_multiple(width, z->momentum, -step / 2, z->gradient);
  swi_drift(&chain->metric, step, z->momentum, z->position);
  SWI_TRY(swi_evaluate_potential(chain->evaluator, z->position, &z->potential, z->gradient));
  z->energy = NAN;
  if (isnan(z->potential)) return SW_OK;
  swi_whiten_gradient(&chain->metric, z->gradient);
  swi_add_multiple(width, z->momentum, -step / 2, z->gradient);
  find_energy(width, z);
  return SW_OK;
}

sw_status swi_try_step(swi_chain *chain, double *rise) {
  draw_momentum(chain);
  copy_phase(chain->metric.width, &chain->ends[0], &chain->current);
  SWI_TRY(leapfrog(chain, &chain->ends[0], chain->step_size));
  *rise = chain->ends[0].energy - chain->current.energy;
  return SW_OK;
}

/* Spans */

static void begin_span(int64_t width, swi_span *span, const double *momentum) {
  swi_copy_vector(width, span->first, momentum);
  swi_copy_vector(width, span->last, momentum);
  swi_copy_vector(width, span->sum, momentum);
}

/* The generalised criterion, for the momenta at two ends and the sum a + b from one to the other.
 */
static bool has_turned(int64_t width, const double *first, const double *last, const double *a,
                       const double *b) {
  double at_first[SWI_LANES] = {0}, at_last[SWI_LANES] = {0};
  for (int64_t i = 0; i < width; i += SWI_LANES)
#pragma GCC unroll 4 /* or gcc keeps the totals in memory */
    for (int k = 0; k < SWI_LANES; k++) {
      double sum = a[i + k] + b[i + k];
      at_first[k] += first[i + k] * sum;
      at_last[k] += last[i + k] * sum;
    }
  return !(swi_sum_of_lanes(at_first) > 0 && swi_sum_of_lanes(at_last) > 0);
}

/* Extends `span` by the one that follows it, unless they turn. Two halves that have gone nearly a
 * whole orbit together seem not to have turned. So each half is also tested with the nearest step
 * of the other, which for single steps would be the same test. */
static bool join(int64_t width, swi_span *span, const swi_span *next, bool are_steps) {
  if (has_turned(width, span->first, next->last, span->sum, next->sum)) return false;
  if (!are_steps && (has_turned(width, span->first, next->first, span->sum, next->first) ||
                     has_turned(width, span->last, next->last, span->last, next->sum)))
    return false;
  swi_add_multiple(width, span->sum, 1, next->sum);
  swi_copy_vector(width, span->last, next->last);
  return true;
}

/* Adds step `number`, from 0, of a new half whose spans are those from 1 to *top. */
static bool push_step(swi_chain *chain, int *top, int64_t number, double *momentum) {
  int64_t width = chain->metric.width;
  swi_span *spans = chain->spans;
  if (number % 2 == 0) {
    begin_span(width, &spans[++*top], momentum);
    return true;
  }
  if (!join(width, &spans[*top], &(swi_span){momentum, momentum, momentum}, true)) return false;
  for (number /= 2; number % 2 == 1; number /= 2, --*top)
    if (!join(width, &spans[*top - 1], &spans[*top], false)) return false;
  return true;
}

/* The transition */

typedef struct {
  swi_chain *chain;
  swi_transition *transition;
  double start_energy;
  /* The sums of weights before this doubling and in it. They are relative to the lowest energy so
   * far, since on the way to the posterior it can fall by more than exp() can take. */
  double lowest_energy, old_weight, new_weight;
} trajectory;

/* Keeps as the candidate one point of the new half, each with a chance in proportion to its weight.
 */
static void consider(trajectory *t, const swi_phase *z, bool is_first) {
  swi_chain *chain = t->chain;
  double weight = 1;
  if (z->energy < t->lowest_energy) {
    double shrink = exp(z->energy - t->lowest_energy);
    t->old_weight *= shrink;
    t->new_weight *= shrink;
    t->lowest_energy = z->energy;
  } else {
    weight = exp(t->lowest_energy - z->energy);
  }
  t->new_weight += weight;
  if (is_first || swi_next_uniform(&chain->stream) * t->new_weight < weight)
    copy_place(chain->metric.width, &chain->candidate, z);
}

/* Builds the new half from `end`, and leaves its span in spans[1] if it `is_valid`. */
static sw_status extend(trajectory *t, swi_phase *end, double step, bool *is_valid) {
  swi_transition *transition = t->transition;
  int top = 0;
  t->new_weight = 0;
  *is_valid = true;
  for (int64_t i = 0; *is_valid && i < INT64_C(1) << transition->depth; i++) {
    SWI_TRY(leapfrog(t->chain, end, step));
    transition->steps++;
    double rise = end->energy - t->start_energy;
    if (!(rise < divergent_rise)) {
      transition->is_divergent = true;
      transition->is_rejected = isnan(end->potential);
      *is_valid = false;
      break;
    }
    transition->acceptance += rise > 0 ? exp(-rise) : 1;
    consider(t, end, i == 0);
    *is_valid = push_step(t->chain, &top, i, end->momentum);
  }
  return SW_OK;
}

static void reverse(swi_span *span) { *span = (swi_span){span->last, span->first, span->sum}; }

sw_status swi_take_transition(swi_chain *chain, swi_transition *transition) {
  int64_t width = chain->metric.width;
  swi_phase *current = &chain->current;
  swi_span *whole = &chain->spans[0];
  draw_momentum(chain);
  for (int side = 0; side < 2; side++) copy_phase(width, &chain->ends[side], current);
  begin_span(width, whole, current->momentum);
  *transition = (swi_transition){0};
  trajectory t = {chain, transition, current->energy, current->energy, .old_weight = 1};

  for (bool goes_on = true, was_forward = true; goes_on && transition->depth < chain->max_depth;) {
    bool is_forward = swi_next_uniform(&chain->stream) < 0.5;
    if (is_forward != was_forward) reverse(whole);
    was_forward = is_forward;
    SWI_TRY(extend(&t, &chain->ends[is_forward], is_forward ? chain->step_size : -chain->step_size,
                   &goes_on));
    if (!goes_on) break;
    /* The chance is new / old and not new / (old + new), which favours points far from the start.
     */
    if (swi_next_uniform(&chain->stream) * t.old_weight < t.new_weight)
      copy_place(width, current, &chain->candidate);
    t.old_weight += t.new_weight;
    goes_on = join(width, whole, &chain->spans[1], transition->depth++ == 0);
  }
  transition->acceptance /= (double)transition->steps;
  return SW_OK;
}
