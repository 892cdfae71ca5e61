/* Newton's method with a backtracking line search.
 *
 * A trial point is better if the step that the old Jacobian would take from it is shorter. This is
 * the natural monotonicity test (Deuflhard 2004, Newton Methods for Nonlinear Problems, chapter 3).
 * Unlike the size of the residual, it does not depend on the units of the equations. But near a
 * singular Jacobian it allows only tiny steps, so every other attempt also accepts the least
 * residual so far.
 *
 * Only a short step shows convergence, never a small residual, which exp(x) has too. Where the
 * Jacobian is singular, or no fraction of the step helps, a new attempt begins from a point
 * nearby: a *nudge*. Each is larger than the one before, and they are few. */
#include <math.h>

#include <swage/arithmetic.h>
#include <swage/elementary.h>

#include "numerics/root/search.h"
#include "ops/matrices.h"
#include "ops/numerics.h"

static sw_value inverse_of(sw_value jacobian) {
  if (sw_rank(jacobian) == 0) return sw_div(1, jacobian);
  return swi_solve_linearized(jacobian, swi_identity_like(jacobian));
}

static sw_value times(sw_value matrix, sw_value vector) {
  if (sw_rank(matrix) == 0) return sw_mul(matrix, vector);
  return swi_dot(matrix, vector, SW_INTS(1), SW_INTS(0), SW_NONE, SW_NONE);
}

enum {
  BASE = SWI_SEARCH_POINT, /* the last point that was accepted */
  STATUS = SWI_SEARCH_STATUS,
  STEP,       /* Newton's, from the base */
  INVERSE,    /* of the Jacobian there */
  ROUNDING,   /* how much of the step may be due to rounding */
  RECORD,     /* the least residual since the last nudge */
  TRIAL,      /* the next point */
  FRACTION,   /* of the step that leads to it; 0 at the start and after a nudge */
  NUDGE,      /* the relative size of the next one, with its sign */
  REJECTIONS, /* since the last nudge */
  TRIALS,
  N_STATE
};

enum { MOST_REJECTIONS = 100, MOST_TRIALS = 1500 };
static const double first_nudge = 0.01, nudge_growth = -3, largest_nudge = 1000;

typedef struct {
  const swi_search *search;
  sw_value unit; /* a typical size for each unknown: that of its start, or 1 */
  double epsilon;
} newton;

/* What is known at a trial point. */
typedef struct {
  sw_value residual, step, inverse, rounding;
  sw_value is_zero, is_usable;
} probe;

static sw_value scale_at(const newton *n, sw_value x) { return sw_add(sw_abs(x), n->unit); }

static sw_value confined(const newton *n, sw_value x) {
  return sw_pmin(sw_pmax(x, n->search->lower), n->search->upper);
}

static sw_value is_within(sw_value step, sw_value limit) {
  return swi_all(sw_le(sw_abs(step), limit));
}

static sw_status probe_trial(const newton *n, const sw_value *state, probe *p) {
  sw_value x = state[TRIAL], jacobian;
  SWI_TRY(swi_linearize_equations(&n->search->problem, x, &p->residual, &jacobian));
  p->inverse = inverse_of(jacobian);
  p->step = sw_negate(times(p->inverse, p->residual));
  sw_value spread = times(sw_abs(p->inverse), times(sw_abs(jacobian), sw_abs(x)));
  p->rounding = sw_pmin(sw_mul(spread, 4 * n->epsilon), sw_mul(scale_at(n, x), sqrt(n->epsilon)));
  p->is_usable = swi_all(sw_is_finite(sw_add(p->step, spread)));
  /* A zero that the search has run into, and that has no slope, is taken for underflow. */
  sw_value is_flat =
      swi_any(sw_lt(swi_largest_in_rows(jacobian), swi_least_normal(sw_dtype_of(x))));
  p->is_zero = sw_and(swi_all(sw_and(sw_eq(p->residual, 0), sw_is_finite(x))),
                      sw_or(sw_not(is_flat), sw_eq(state[TRIALS], 0)));
  return SW_OK;
}

/* The length of a step, less its rounding, which would hide the progress of smaller unknowns. */
static sw_value length_of(const newton *n, const sw_value *state, sw_value step) {
  sw_value excess = sw_pmax(sw_sub(sw_abs(step), state[ROUNDING]), 0);
  return swi_over_all(SWI_SUM, sw_div(excess, scale_at(n, state[BASE])));
}

/* Whether `step` is at most `limit`, and leaves the bounds by no more than the tolerance. */
static sw_value is_last_step(const newton *n, sw_value x, sw_value step, sw_value limit) {
  swi_tolerances within = n->search->problem.within;
  sw_value end = sw_add(x, step);
  sw_value slack = sw_add(sw_mul(sw_abs(x), within.rtol + 4 * n->epsilon), within.atol);
  return sw_and(is_within(step, limit), is_within(sw_sub(end, confined(n, end)), slack));
}

/* A step next to a pole is short too, but longer than the one before. */
static sw_value has_converged(const newton *n, const sw_value *state, const probe *p,
                              sw_value before, sw_value after) {
  swi_tolerances within = n->search->problem.within;
  sw_value tolerance = sw_add(sw_mul(sw_abs(state[TRIAL]), within.rtol), within.atol);
  sw_value contracts =
      sw_and(sw_le(after, sw_mul(before, 0.9)), sw_le(length_of(n, state, p->step), before));
  return sw_and(sw_and(sw_ge(state[FRACTION], 0.5), contracts),
                is_last_step(n, state[TRIAL], p->step, sw_add(tolerance, p->rounding)));
}

/* A step that fails and is no longer than this is put down to rounding in the function. At a double
 * root that leaves only half of the digits. */
static sw_value noise_at_base(const newton *n, const sw_value *state) {
  sw_value relative = sw_mul(sw_abs(state[BASE]), 2 * sqrt(n->epsilon));
  sw_value absolute = sw_mul(sw_pmin(n->unit, 1), 64 * n->epsilon);
  return sw_add(sw_add(relative, sw_mul(state[ROUNDING], 16)),
                sw_add(absolute, n->search->problem.within.atol));
}

/* After a whole step has failed, none goes further than ten times the scale. */
static sw_value shorter_fraction(const newton *n, const sw_value *state) {
  sw_value fraction = state[FRACTION];
  sw_value reach = swi_over_all(SWI_MAX, sw_div(sw_abs(state[STEP]), scale_at(n, state[BASE])));
  return sw_pmin(sw_ifelse(sw_eq(fraction, 1), 0.5, sw_mul(fraction, 0.25)), sw_div(10, reach));
}

/* Each unknown moves differently, since symmetry is a common reason for a singular Jacobian. */
static sw_value nudge_from(const newton *n, sw_value x, sw_value size) {
  sw_value nudge = sw_mul(scale_at(n, x), size);
  if (sw_rank(x) != 1) return nudge;
  return sw_mul(nudge, sw_cos(swi_iota(sw_dtype_of(x), sw_shape(x), 0)));
}

static sw_status take_trial(const newton *n, const sw_value *state, sw_value *next) {
  probe p;
  SWI_TRY(probe_trial(n, state, &p));
  sw_value x = state[TRIAL], fraction = state[FRACTION], is_fresh = sw_eq(fraction, 0);
  sw_value before = length_of(n, state, state[STEP]);
  sw_value after = length_of(n, state, times(state[INVERSE], p.residual));
  sw_value gain = sw_sub(1, sw_mul(fraction, 0.01)),
           residual = swi_over_all(SWI_SUM, sw_abs(p.residual));
  sw_value is_better =
      sw_or(sw_and(sw_le(after, sw_mul(before, gain)), swi_any(sw_ne(x, state[BASE]))),
            sw_and(sw_lt(state[NUDGE], 0), sw_lt(residual, sw_mul(state[RECORD], gain))));
  sw_value accepts = sw_and(p.is_usable, sw_or(is_fresh, is_better));
  sw_value converged = sw_and(accepts, has_converged(n, state, &p, before, after));

  sw_value noise = noise_at_base(n, state);
  sw_value is_stuck = sw_and(sw_and(sw_not(accepts), sw_lt(fraction, 1e-3)),
                             sw_or(is_fresh, is_within(sw_mul(state[STEP], fraction), noise)));
  sw_value settled =
      sw_and(sw_and(is_stuck, sw_not(is_fresh)), is_last_step(n, state[BASE], state[STEP], noise));
  /* A fresh point with no step to take is at a root or at a pole. From just beside it, the search
   * comes back to the one and runs from the other. */
  sw_value is_idle = sw_and(sw_and(is_fresh, accepts), is_within(p.step, p.rounding));
  sw_value nudges = sw_or(sw_or(is_stuck, is_idle), sw_ge(state[REJECTIONS], MOST_REJECTIONS));

  sw_value base = sw_ifelse(sw_or(accepts, p.is_zero), x, state[BASE]);
  next[STEP] = sw_ifelse(accepts, p.step, state[STEP]);
  next[INVERSE] = sw_ifelse(accepts, p.inverse, state[INVERSE]);
  next[ROUNDING] = sw_ifelse(accepts, p.rounding, state[ROUNDING]);
  next[RECORD] = sw_ifelse(is_fresh, residual,
                           sw_ifelse(accepts, sw_pmin(residual, state[RECORD]), state[RECORD]));
  next[FRACTION] = sw_ifelse(nudges, 0, sw_ifelse(accepts, 1, shorter_fraction(n, state)));
  sw_value nudge = sw_ifelse(is_idle, sw_mul(p.rounding, sw_mul(sw_sign(state[NUDGE]), 256)),
                             nudge_from(n, base, state[NUDGE]));
  next[TRIAL] =
      confined(n, sw_add(base, sw_ifelse(nudges, nudge, sw_mul(next[STEP], next[FRACTION]))));
  next[BASE] = sw_ifelse(converged, confined(n, sw_add(x, p.step)), base);
  next[NUDGE] = sw_ifelse(nudges, sw_mul(state[NUDGE], nudge_growth), state[NUDGE]);
  next[REJECTIONS] =
      sw_ifelse(nudges, 0, sw_ifelse(accepts, state[REJECTIONS], sw_add(state[REJECTIONS], 1)));
  next[TRIALS] = sw_add(state[TRIALS], 1);

  sw_value status = sw_ifelse(sw_ge(next[TRIALS], MOST_TRIALS), SWI_OUT_OF_TRIALS, state[STATUS]);
  status = sw_ifelse(sw_gt(sw_abs(next[NUDGE]), largest_nudge), SWI_NO_DESCENT, status);
  next[STATUS] = sw_ifelse(sw_or(p.is_zero, sw_or(converged, settled)), SWI_ROOT_FOUND, status);
  return SW_OK;
}

static void bind_trial(void *context, const sw_value *state, sw_value *next) {
  if (take_trial(context, state, next) != SW_OK) swi_poison_all(N_STATE, next);
}

sw_status swi_search_by_newton(const swi_search *search, sw_value *out) {
  sw_dtype dtype = sw_dtype_of(search->start);
  newton n = {search, .epsilon = swi_epsilon(dtype)};
  sw_value start = sw_ifelse(sw_le(search->lower, search->upper), confined(&n, search->start), NAN);
  SWI_TRY(sw_check(start));
  n.unit = sw_ifelse(sw_eq(start, 0), 1, sw_abs(start));
  sw_value zeros = swi_full_like(start, 0), zero = swi_zeros(swi_scalar_type(dtype));
  sw_value none = swi_zeros(swi_scalar_type(SW_I32));
  const sw_value first[N_STATE] = {
      [BASE] = start,
      [STATUS] = swi_full_like(none, SWI_SEARCHING),
      [STEP] = zeros,
      [INVERSE] = sw_rank(start) ? swi_in_each_row(zeros, sw_count(start)) : zeros,
      [ROUNDING] = zeros,
      [RECORD] = zero,
      [TRIAL] = start,
      [FRACTION] = zero,
      [NUDGE] = swi_full_like(zero, first_nudge),
      [REJECTIONS] = none,
      [TRIALS] = none};
  return swi_run_search(N_STATE, first, bind_trial, &n, out);
}
