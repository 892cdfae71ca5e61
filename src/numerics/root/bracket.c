/* A root of one unknown inside a bracket: Newton's method, safeguarded by bisection (Brent 1973,
 * Algorithms for Minimization without Derivatives, chapter 4).
 *
 * The first three trials are the two bounds and the start. Each later one is Newton's step from the
 * end with the smaller residual, if that stays inside and is at most half of the step before, and
 * otherwise the middle. The bracket closes on a change of sign, which may be a pole or a jump. It
 * is a root if the slope there leads across it. */
#include <math.h>

#include <swage/arithmetic.h>
#include <swage/elementary.h>

#include "numerics/root/search.h"
#include "ops/numerics.h"

/* An end of the bracket */
enum { X, Y, SLOPE, END_SIZE };

enum {
  ESTIMATE = SWI_SEARCH_POINT,
  STATUS = SWI_SEARCH_STATUS,
  TRIAL,
  TRIALS,
  LAST_STEP,
  HEIGHT, /* the smaller residual at the bounds */
  LOW,
  HIGH = LOW + END_SIZE,
  N_STATE = HIGH + END_SIZE
};

enum { LOWER_TRIAL, UPPER_TRIAL, START_TRIAL };
/* After the patient trials, every other one halves the number of floats in the bracket, which takes
 * about 64 of those. The rest are for trials that give NaN. */
enum { PATIENT_TRIALS = 16, MOST_TRIALS = 250 };

/* Puts the trial in place of the end whose sign it has. */
static sw_status narrow(const swi_search *search, const sw_value *state, sw_value *next) {
  sw_value at[END_SIZE] = {state[TRIAL]};
  SWI_TRY(swi_linearize_equations(&search->problem, at[X], &at[Y], &at[SLOPE]));
  sw_value is_inside = sw_ge(state[TRIALS], START_TRIAL), is_zero = sw_eq(at[Y], 0);
  /* At a bound, a zero with no slope may be underflow, and has no sign. */
  sw_value is_flat = sw_lt(sw_abs(at[SLOPE]), swi_least_normal(sw_dtype_of(at[X])));
  at[Y] = sw_ifelse(sw_and(sw_not(is_inside), sw_and(is_zero, is_flat)), NAN, at[Y]);
  for (int side = LOWER_TRIAL; side <= UPPER_TRIAL; side++) {
    int end = LOW + side * END_SIZE;
    sw_value agrees = sw_or(is_zero, sw_eq(sw_sign(at[Y]), sw_sign(state[end + Y])));
    sw_value replaces = sw_or(sw_eq(state[TRIALS], side), sw_and(is_inside, agrees));
    for (int i = 0; i < END_SIZE; i++) next[end + i] = sw_ifelse(replaces, at[i], state[end + i]);
  }
  next[HEIGHT] =
      sw_ifelse(is_inside, state[HEIGHT], sw_pmin(sw_abs(next[LOW + Y]), sw_abs(next[HIGH + Y])));
  return SW_OK;
}

/* A bracket, and Newton's step from its better end. */
typedef struct {
  sw_value low, high, middle, width;
  sw_value x, residual, step;
  sw_value leads_across, tolerance;
} bracket;

static bracket bracket_of(const swi_search *search, const sw_value *state) {
  const sw_value *low = state + LOW, *high = state + HIGH;
  sw_value best[END_SIZE], low_is_better = sw_le(sw_abs(low[Y]), sw_abs(high[Y]));
  for (int i = 0; i < END_SIZE; i++) best[i] = sw_ifelse(low_is_better, low[i], high[i]);
  swi_tolerances within = search->problem.within;
  double rtol = fmax(within.rtol, 4 * swi_epsilon(sw_dtype_of(search->start)));
  return (bracket){.low = low[X],
                   .high = high[X],
                   .middle = sw_add(sw_mul(low[X], 0.5), sw_mul(high[X], 0.5)),
                   .width = sw_sub(high[X], low[X]),
                   .x = best[X],
                   .residual = sw_abs(best[Y]),
                   .step = sw_negate(sw_div(best[Y], best[SLOPE])),
                   .leads_across = sw_gt(sw_mul(best[SLOPE], sw_sign(high[Y])), 0),
                   .tolerance = sw_add(sw_mul(sw_abs(best[X]), rtol), within.atol)};
}

static sw_value holds(const bracket *b, sw_value x) {
  return sw_and(sw_gt(x, b->low), sw_lt(x, b->high));
}

/* The middle by orders of magnitude. */
static sw_value geometric_middle(const bracket *b, double least) {
  sw_value size =
      sw_mul(sw_sqrt(sw_pmax(sw_abs(b->low), least)), sw_sqrt(sw_pmax(sw_abs(b->high), least)));
  return sw_mul(size, sw_sign(sw_add(sw_sign(b->low), sw_sign(b->high))));
}

static void choose_trial(const swi_search *search, const bracket *b, const sw_value *state,
                         sw_value *next) {
  sw_value trials = next[TRIALS], length = sw_abs(b->step);
  /* Newton's steps may all come from one side, so the last is made long enough to cross. */
  sw_value step = sw_mul(sw_sign(b->step), sw_pmax(length, sw_mul(b->tolerance, 0.5)));
  sw_value is_quick = sw_lt(length, sw_mul(state[LAST_STEP], 0.5));
  sw_value x = sw_ifelse(is_quick, sw_add(b->x, step), b->middle);
  x = sw_ifelse(sw_and(sw_gt(trials, PATIENT_TRIALS), swi_is_odd(trials)),
                geometric_middle(b, swi_least_normal(sw_dtype_of(search->start))), x);
  /* A trial that gave NaN is still inside. Multiples of the golden ratio look all around it. */
  sw_value turns = sw_mul(trials, 0.6180339887498949);
  x = sw_ifelse(holds(b, state[TRIAL]),
                sw_add(b->low, sw_mul(b->width, sw_sub(turns, sw_floor(turns)))), x);
  x = sw_ifelse(holds(b, x), x, b->middle);
  next[LAST_STEP] = sw_ifelse(sw_eq(x, sw_add(b->x, step)), length, b->width);
  x = sw_ifelse(sw_eq(trials, START_TRIAL), sw_clamp(search->start, b->low, b->high), x);
  next[TRIAL] = sw_ifelse(sw_eq(trials, UPPER_TRIAL), search->upper, x);
}

/* A start that is a root but for rounding may be on the wrong side of it, which leaves that root
 * just outside the bracket. */
static sw_value starts_at_other_root(const swi_search *search, const bracket *b) {
  sw_value is_close = sw_and(sw_ne(b->step, 0), sw_le(sw_abs(b->step), b->tolerance));
  return sw_and(sw_and(sw_eq(b->x, search->start), is_close), sw_not(b->leads_across));
}

static sw_value status_of(const swi_search *search, const bracket *b, const sw_value *state) {
  sw_dtype dtype = sw_dtype_of(search->start);
  double epsilon = swi_epsilon(dtype);
  sw_value length = sw_ifelse(b->leads_across, sw_abs(b->step), INFINITY);
  sw_value converged = sw_or(sw_eq(b->residual, 0), sw_le(sw_pmax(length, b->width), b->tolerance));
  /* Between neighbouring floats, a jump that is small enough is rounding in the function. */
  sw_value is_closed =
      sw_or(sw_not(holds(b, b->middle)), sw_le(b->width, 4 * swi_least_normal(dtype)));
  sw_value is_noise = sw_or(
      sw_le(length, sw_add(sw_mul(sw_abs(b->x), sqrt(epsilon)), b->tolerance)),
      sw_and(sw_is_finite(state[HEIGHT]), sw_le(b->residual, sw_mul(state[HEIGHT], 64 * epsilon))));
  sw_value changes_sign =
      sw_and(sw_le(sw_mul(sw_sign(state[LOW + Y]), sw_sign(state[HIGH + Y])), 0),
             sw_and(sw_is_finite(b->middle), sw_ge(b->width, 0)));

  sw_value status = sw_ifelse(sw_ge(state[TRIALS], MOST_TRIALS), SWI_OUT_OF_TRIALS, state[STATUS]);
  status = sw_ifelse(starts_at_other_root(search, b), SWI_START_IS_CLOSE, status);
  status = sw_ifelse(is_closed, SWI_DISCONTINUITY, status);
  status = sw_ifelse(sw_or(converged, sw_and(is_closed, is_noise)), SWI_ROOT_FOUND, status);
  status = sw_ifelse(changes_sign, status, SWI_NO_SIGN_CHANGE);
  return sw_ifelse(sw_gt(state[TRIALS], START_TRIAL), status, state[STATUS]);
}

static void bind_trial(void *context, const sw_value *state, sw_value *next) {
  const swi_search *search = context;
  if (narrow(search, state, next) != SW_OK) {
    swi_poison_all(N_STATE, next);
    return;
  }
  bracket b = bracket_of(search, next);
  next[TRIALS] = sw_add(state[TRIALS], 1);
  next[STATUS] = state[STATUS];
  next[STATUS] = status_of(search, &b, next);
  sw_value polished = sw_add(b.x, b.step);
  next[ESTIMATE] = sw_ifelse(holds(&b, polished), polished, b.x);
  choose_trial(search, &b, state, next);
}

sw_status swi_search_bracket(const swi_search *search, sw_value *out) {
  sw_value first[N_STATE];
  for (int i = 0; i < N_STATE; i++) first[i] = swi_full_like(search->start, 0);
  first[STATUS] = swi_scalar_value(SW_I32, (swi_scalar){.i32 = SWI_SEARCHING});
  first[TRIAL] = search->lower;
  return swi_run_search(N_STATE, first, bind_trial, (void *)search, out);
}
