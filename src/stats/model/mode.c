/* Newton's method for the mode of the effects.
 *
 * Each *round* factorises the Hessian H, damped if it is not positive definite, and searches along
 * Newton's step inv(H) g. Further steps with the same factor, *chord* steps, follow while they are
 * the cheaper way on. A chord step with the factor of the last point also moves its mode to first
 * order. A quadratic density has one factorisation, and needs one step from anywhere.
 *
 * Progress is Newton's decrement sqrt(g' inv(H) g), the *distance* to the mode in standard
 * deviations. It must become far smaller than the density alone would need, since log det(H)
 * changes with the effects to first order. A small distance does not suffice: on exp(-u), which has
 * no mode, it falls for ever while log det(H) drifts on. So that must have come to rest too. */
#include "stats/model/mode.h"

#include <math.h>
#include <string.h>

enum { MOST_ROUNDS = 200, MOST_BACKTRACKS = 100, MOST_DOUBLINGS = 30 };

/* Within this distance, a lack of progress is put down to rounding. */
static const double near_mode = 1e-3;

typedef struct {
  swi_inner *inner; /* whose `mode` is the current guess */
  int64_t n;
  sw_value density, entries; /* executables */
  double tolerance;          /* for the distance */
  double distance;           /* by the current factor, at the current guess */
  double trial_density;
  int damping; /* the level that last sufficed */
} search;

/* The order of a long sum is fixed, and lets the compiler use vectors. */
static double dot(int64_t n, const double *a, const double *b) {
  enum { LANES = 8 };
  double lanes[LANES] = {0}, sum = 0;
  int64_t i = 0;
  for (; i + LANES <= n; i += LANES)
    for (int k = 0; k < LANES; k++) lanes[k] += a[i + k] * b[i + k];
  for (; i < n; i++) sum += a[i] * b[i];
  for (int k = 0; k < LANES; k++) sum += lanes[k];
  return sum;
}

static void swap(double **a, double **b) {
  double *first = *a;
  *a = *b;
  *b = first;
}

/* Steps */

/* A check that fails counts as a density of NaN. */
static sw_status evaluate_trial(search *s) {
  swi_inner *inner = s->inner;
  SWI_TRY(swi_poll_cancel());
  sw_status status = swi_model_apply(s->density, SWI_IN(inner->trial, inner->point),
                                     SWI_OUT(&s->trial_density, inner->trial_slope));
  if (status == SW_ERR_ARGUMENT || !isfinite(s->trial_density)) s->trial_density = NAN;
  return status == SW_ERR_ARGUMENT ? SW_OK : status;
}

static sw_status try_step(search *s, double length) {
  const double *restrict mode = s->inner->mode, *restrict step = s->inner->step;
  double *restrict trial = s->inner->trial;
  for (int64_t i = 0; i < s->n; i++) trial[i] = mode[i] - length * step[i];
  return evaluate_trial(s);
}

static sw_status try_start(search *s) {
  swi_layout_start(&s->inner->model->layout, SWI_ELEMENT_RANDOM, s->inner->trial);
  return evaluate_trial(s);
}

static void accept(search *s) {
  swap(&s->inner->mode, &s->inner->trial);
  swap(&s->inner->slope, &s->inner->trial_slope);
  s->inner->density = s->trial_density;
}

/* Armijo's condition, with room for rounding. Near the mode the density can no longer tell which is
 * better, but its slope along the step can. */
static bool is_progress(const search *s, double length) {
  const swi_inner *inner = s->inner;
  double gain = s->distance * s->distance, rise = s->trial_density - inner->density;
  if (rise <= 1e-11 * (1 + fabs(inner->density)) - 1e-4 * length * gain) return true;
  return gain < near_mode && rise < near_mode &&
         fabs(dot(s->n, inner->trial_slope, inner->step)) <= gain / 2;
}

/* Sets the step and the distance. */
static sw_status aim(search *s) {
  swi_inner *inner = s->inner;
  memcpy(inner->step, inner->slope, (size_t)s->n * sizeof *inner->step);
  SWI_TRY(swi_factor_solve(inner->factor, SWI_BY_MATRIX, 1, inner->step));
  s->distance = sqrt(fabs(dot(s->n, inner->slope, inner->step)));
  return SW_OK;
}

/* Down a wall like exp(u), Newton's steps have the length 1 however far the mode is. */
static sw_status go_further(search *s) {
  if (!(dot(s->n, s->inner->slope, s->inner->step) > 0.3 * s->distance * s->distance)) return SW_OK;
  for (int k = 0; k < MOST_DOUBLINGS; k++) {
    SWI_TRY(try_step(s, ldexp(1, k)));
    if (!(s->trial_density < s->inner->density)) break;
    accept(s);
  }
  return SW_OK;
}

static sw_status search_line(search *s, bool *has_moved) {
  double length = 1;
  for (int k = 0; k < MOST_BACKTRACKS; k++) {
    SWI_TRY(try_step(s, length));
    *has_moved = is_progress(s, length);
    if (*has_moved) {
      accept(s);
      return k == 0 && s->distance > near_mode ? go_further(s) : SW_OK;
    }
    length *= k < 3 ? 0.5 : 0.1;
  }
  return SW_OK;
}

/* After a step from the distance `before`, takes chord steps while those that remain at their rate
 * cost less than a round. A round costs about three, and more as the factor fills in. */
static sw_status follow_chords(search *s, double before) {
  double worth = 3 + (double)swi_symbolic_stored(s->inner->marginal->symbolic) / (double)s->n / 20;
  for (;;) {
    SWI_TRY(aim(s));
    double rate = s->distance / before;
    if (!(s->distance > s->tolerance && rate < 0.5 &&
          s->distance * pow(rate, worth) <= s->tolerance))
      return SW_OK;
    SWI_TRY(try_step(s, 1));
    if (!is_progress(s, 1)) return SW_OK;
    accept(s);
    before = s->distance;
  }
}

/* Factorising */

/* Turns the diagonal positive, and adds a rising share of each row's absolute sum. The last share
 * makes any finite matrix diagonally dominant. */
static sw_status factorise_damped(search *s, bool *is_definite) {
  static const double shares[] = {1e-6, 1e-4, 1e-3, 1e-2, 0.1, 0.3, 1};
  swi_inner *inner = s->inner;
  swi_pattern pattern = inner->marginal->pattern;
  double *entries = inner->entries, *sums = inner->trial, *diagonal = inner->trial_slope;
  memset(sums, 0, (size_t)s->n * sizeof *sums);
  for (int64_t j = 0; j < s->n; j++) {
    for (int64_t k = pattern.starts[j] + 1; k < pattern.starts[j + 1]; k++) {
      sums[j] += fabs(entries[k]);
      sums[pattern.rows[k]] += fabs(entries[k]);
    }
    diagonal[j] = fabs(entries[pattern.starts[j]]);
    /* With no curvature at all, the step gets the length 1. */
    if (sums[j] + diagonal[j] == 0) diagonal[j] = inner->slope[j] == 0 ? 1 : fabs(inner->slope[j]);
    sums[j] += diagonal[j];
  }
  if (s->damping > 0) s->damping--;
  for (; s->damping < SWI_COUNT_OF(shares); s->damping++) {
    for (int64_t j = 0; j < s->n; j++)
      entries[pattern.starts[j]] = diagonal[j] + shares[s->damping] * sums[j];
    SWI_TRY(swi_factor_compute(inner->factor, entries, 0, is_definite));
    if (*is_definite) break;
  }
  return SW_OK;
}

typedef enum { DEFINITE, DAMPED, BROKEN } curvature;

static sw_status factorise(search *s, curvature *found) {
  swi_inner *inner = s->inner;
  bool is_definite = false;
  SWI_TRY(swi_model_apply(s->entries, SWI_IN(inner->mode, inner->point), &inner->entries));
  SWI_TRY(swi_factor_compute(inner->factor, inner->entries, 0, &is_definite));
  *found = is_definite ? DEFINITE : BROKEN;
  if (!is_definite && !inner->marginal->hessian.quadratic) {
    SWI_TRY(factorise_damped(s, &is_definite));
    if (is_definite) *found = DAMPED;
  }
  return is_definite ? aim(s) : SW_OK;
}

/* The search */

/* What the last round found. A distance of 0 tells nothing. */
typedef struct {
  double distance, log_determinant;
  bool is_at_point; /* and not at the last one */
} milestone;

static bool has_converged(const search *s, milestone last, milestone now) {
  double drift = fabs(now.log_determinant - last.log_determinant);
  if (s->inner->marginal->hessian.quadratic) drift = 0;
  /* The drift that is still to come shrinks with the distance. */
  if (now.distance <= s->tolerance && drift * now.distance <= 1e-10 * last.distance) return true;
  return last.is_at_point && now.distance < near_mode && now.distance > last.distance / 2 &&
         drift <= 1e-6;
}

static sw_status descend(search *s, milestone last) {
  swi_inner *inner = s->inner;
  curvature found = DEFINITE;
  for (int round = 0; round < MOST_ROUNDS && !isnan(inner->density); round++) {
    if (round == 0 || !inner->marginal->hessian.quadratic) SWI_TRY(factorise(s, &found));
    if (found == BROKEN || !isfinite(s->distance)) break;
    milestone now = {0};
    if (found == DEFINITE) {
      now = (milestone){s->distance, swi_factor_log_determinant(inner->factor), true};
      inner->has_mode = has_converged(s, last, now);
      if (inner->has_mode) break;
    } else if (s->distance <= s->tolerance) {
      break; /* a saddle, or a plateau */
    }
    last = now;
    bool has_moved = false;
    SWI_TRY(search_line(s, &has_moved));
    if (!has_moved && !(found == DEFINITE && s->distance < near_mode)) break;
    if (found == DEFINITE) SWI_TRY(follow_chords(s, now.distance));
  }
  return SW_OK;
}

static sw_status search_from_start(search *s) {
  SWI_TRY(try_start(s));
  accept(s);
  return descend(s, (milestone){0});
}

/* If the first-order move does not help, the point is far from the last. The start may be better.
 */
static sw_status search_from_last_mode(search *s) {
  swi_inner *inner = s->inner;
  swap(&inner->mode, &inner->trial);
  SWI_TRY(evaluate_trial(s));
  accept(s);
  if (isnan(inner->density)) return SW_OK;
  SWI_TRY(aim(s));
  milestone last = {s->distance, swi_factor_log_determinant(inner->factor), false};
  SWI_TRY(try_step(s, 1));
  if (is_progress(s, 1)) {
    accept(s);
    SWI_TRY(follow_chords(s, last.distance));
    return descend(s, last);
  }
  SWI_TRY(try_start(s));
  return s->trial_density < inner->density ? SW_OK : descend(s, (milestone){0});
}

/* Under checks, whoever asks wants to know what went wrong at the start. */
static sw_status explain_failure(search *s) {
  swi_inner *inner = s->inner;
  swi_layout_start(&inner->model->layout, SWI_ELEMENT_RANDOM, inner->trial);
  return swi_model_apply(s->density, SWI_IN(inner->trial, inner->point), SWI_OUT(NULL, NULL));
}

sw_status swi_find_mode(swi_inner *inner, const double *point) {
  const swi_layout *layout = &inner->model->layout;
  size_t size = (size_t)layout->size * sizeof *point;
  if (inner->has_mode && (size == 0 || memcmp(point, inner->point, size) == 0)) return SW_OK;
  /* Each effect adds its error to the log determinant, and its rounding to the distance. */
  double root = sqrt((double)layout->n_effects);
  bool is_quadratic = inner->marginal->hessian.quadratic;
  search s = {.inner = inner,
              .n = layout->n_effects,
              .density = swi_inner_executable(inner, SWI_PROGRAM_INNER),
              .entries = swi_inner_executable(inner, SWI_PROGRAM_ENTRIES),
              .tolerance = is_quadratic ? 1e-9 : 2e-10 / root + 2e-15 * root};
  SWI_TRY(sw_check(s.density));
  SWI_TRY(sw_check(s.entries));

  bool is_warm = inner->has_mode && !is_quadratic;
  inner->has_mode = inner->has_gradient = false;
  if (size > 0) memcpy(inner->point, point, size);
  if (is_warm) SWI_TRY(search_from_last_mode(&s));
  s.damping = 0;
  if (!inner->has_mode) SWI_TRY(search_from_start(&s));
  return inner->has_mode || inner->model->checks == SW_NO_CHECKS ? SW_OK : explain_failure(&s);
}
