/* The inverses of the incomplete gamma and beta functions.
 *
 * The unknown is s = log(x), or log(x / y). Its density is log-concave for all shapes, so the
 * logarithm f of a tail is concave, and far out it is a line or an exponential. Each step fits
 * c + d exp(k s) to f and two derivatives, and solves that: a method of third order, which is exact
 * at both ends. A bracket guards it.
 *
 * Derivatives come from f(s, shapes) = log(p), and never pass through the search. */
#include <float.h>
#include <math.h>

#include <swage/arithmetic.h>
#include <swage/elementary.h>

#include "numerics/incomplete.h"
#include "numerics/incomplete_parts.h"
#include "numerics/slopes.h"
#include "ops/numerics.h"
#include "runtime/control.h"
#include "runtime/tree.h"
#include "transform/pointwise.h"

/* The options */
enum { LOWER = 1, LOG = 2, BETA = 4 };
/* The operands. While the tail is differentiated, s takes the place of p, and the side follows. */
enum { P, A, B, IS_LOWER };

static swi_point point_at(sw_value s, const sw_value *in, int options) {
  if (!(options & BETA)) return (swi_point){.a = in[A], .at = {.x = sw_exp(s), .log_x = s}};
  sw_value left = sw_lt(s, 0), outward = sw_ifelse(left, s, sw_negate(s)), odds = sw_exp(outward);
  sw_value greater = sw_div(1, sw_add(odds, 1)), lesser = sw_mul(odds, greater);
  sw_value log_greater = sw_negate(sw_log1p(odds)), log_lesser = sw_add(outward, log_greater);
  return (swi_point){in[A],
                     in[B],
                     {sw_ifelse(left, lesser, greater), sw_ifelse(left, greater, lesser),
                      sw_ifelse(left, log_lesser, log_greater),
                      sw_ifelse(left, log_greater, log_lesser)}};
}

/* The equation to solve, which is that of the lesser tail. */
typedef struct {
  const sw_value *in;
  int options;
  sw_value log_below, log_above; /* the two tails at the solution */
  sw_value lower, target;
} equation;

static equation equation_of(const sw_value *in, int options) {
  sw_value given = options & LOG ? in[P] : sw_log(in[P]);
  sw_value other = sw_log1p(sw_negate(options & LOG ? sw_exp(in[P]) : in[P]));
  if (options & LOG) other = sw_ifelse(sw_lt(given, -1), other, sw_log(sw_negate(sw_expm1(given))));
  sw_value below = options & LOWER ? given : other, above = options & LOWER ? other : given;
  return (equation){in, options, below, above, sw_lt(below, above), sw_pmin(below, above)};
}

/* Where to start */

/* A bound on s, and how far inside it the solution is if that is little. */
typedef struct {
  sw_value s, gap;
} bound;

/* The lower tail is at most exp(a s + log_factor), and tends to that. */
static bound power_bound(sw_value log_tail, sw_value a, sw_value log_factor, sw_value total) {
  sw_value s = sw_div(sw_sub(log_tail, log_factor), a);
  return (bound){s, sw_div(sw_mul(sw_exp(s), total), sw_add(a, 1))};
}

static bound beta_bound(sw_value log_tail, sw_value a, sw_value b, sw_value binomial) {
  return power_bound(log_tail, a, sw_add(binomial, swi_log_share(b, a)), sw_add(a, b));
}

/* Chernoff's bound on -s: the tail above a + depth + sqrt(2 a depth) is at most exp(-depth). */
static bound gamma_bound(sw_value log_tail, sw_value a) {
  sw_value width = sw_mul(sw_sqrt(sw_mul(a, 2)), sw_sqrt(sw_negate(log_tail)));
  return (bound){sw_negate(sw_log(sw_add(sw_sub(a, log_tail), width))), swi_full_like(a, INFINITY)};
}

/* Abramowitz and Stegun 26.2.23, for the normal quantile, and 26.5.22. For shapes from 1. */
static sw_value normal_guess(const equation *e) {
  static const double above[] = {2.515517, 0.802853, 0.010328},
                      below[] = {1, 1.432788, 0.189269, 0.001308};
  sw_value t = sw_sqrt(sw_mul(e->target, -2));
  sw_value z = sw_sub(t, sw_div(swi_polynomial(t, 3, above), swi_polynomial(t, 4, below)));
  sw_value from_a = sw_div(0.5, sw_sub(e->in[A], 0.5)), from_b = sw_int(0);
  sw_value mode = sw_log(e->in[A]);
  if (e->options & BETA) {
    from_b = sw_div(0.5, sw_sub(e->in[B], 0.5));
    mode = sw_sub(mode, sw_log(e->in[B]));
  }
  sw_value width = sw_mul(sw_add(from_a, from_b), 0.5), bend = sw_div(sw_sub(sw_mul(z, z), 3), 6);
  sw_value shift = sw_mul(z, sw_sqrt(sw_mul(width, sw_add(sw_mul(bend, width), 1))));
  sw_value skew =
      sw_mul(sw_sub(from_a, from_b), sw_sub(sw_add(bend, 5.0 / 6), sw_mul(width, 2.0 / 3)));
  return sw_sub(mode, sw_mul(sw_add(sw_ifelse(e->lower, shift, sw_negate(shift)), skew), 2));
}

enum { S, LOW, HIGH, STEPS_LEFT, CARRIED };

static void start_search(const equation *e, sw_value *state) {
  enum { MOST_STEPS = 100 };
  sw_value a = e->in[A], least_shape = a;
  bound left, right; /* the second is on -s */
  if (e->options & BETA) {
    sw_value b = e->in[B], binomial = swi_log_binomial(a, b);
    left = beta_bound(e->log_below, a, b, binomial);
    right = beta_bound(e->log_above, b, a, binomial);
    least_shape = sw_pmin(a, b);
  } else {
    left = power_bound(e->log_below, a, sw_negate(swi_lgamma1p(a)), sw_int(1));
    right = gamma_bound(e->log_above, a);
  }
  sw_value gap = sw_pmin(left.gap, right.gap), inward = sw_pmin(gap, 1);
  inward = sw_mul(inward, sw_add(inward, 1));
  sw_value low = left.s, high = sw_negate(right.s);
  sw_value from_end = sw_ifelse(sw_le(left.gap, gap), sw_add(low, inward), sw_sub(high, inward));
  sw_value guess =
      sw_ifelse(sw_or(sw_lt(gap, 0.15), sw_lt(least_shape, 1)), from_end, normal_guess(e));
  state[S] = sw_clamp(sw_ifelse(sw_eq(guess, guess), guess, from_end), low, high);
  /* The bounds have rounding errors. */
  state[LOW] = sw_sub(low, sw_add(sw_mul(sw_abs(low), 1e-9), 1));
  state[HIGH] = sw_add(high, sw_add(sw_mul(sw_abs(high), 1e-9), 1));
  state[STEPS_LEFT] = sw_ifelse(sw_is_finite(state[S]), swi_full_like(a, MOST_STEPS), 0);
}

/* The search */

static void is_searching(void *context, const sw_value *state, sw_value *out) {
  (void)context;
  *out = sw_gt(state[STEPS_LEFT], 0);
}

/* The step to the solution of the fitted curve, and whether it leaves no error. */
static sw_value fitted_step(const equation *e, swi_point point, swi_tail_at f, sw_value *is_last) {
  sw_value miss = sw_sub(e->target, f.log), newton = sw_div(miss, f.slope);
  sw_value pull = e->options & BETA
                      ? sw_sub(sw_mul(point.a, point.at.y), sw_mul(point.b, point.at.x))
                      : sw_sub(point.a, point.at.x);
  /* k = f'' / f' cancels far out, and its curve may miss the target. Then c is taken to be 0. */
  sw_value k = sw_sub(pull, f.slope), through_zero = sw_div(f.slope, f.log);
  sw_value fits = sw_and(sw_gt(f.log, -1e8), sw_gt(sw_mul(k, newton), -0.9));
  k = sw_ifelse(fits, k, through_zero);
  sw_value bend = sw_mul(k, newton);
  sw_value step = sw_ifelse(sw_eq(bend, 0), newton, sw_div(sw_log1p(bend), k));

  sw_value scale = sw_add(sw_add(sw_abs(k), sw_abs(through_zero)), 1);
  sw_value reach = sw_mul(sw_abs(step), sw_ifelse(fits, scale, sw_mul(scale, 1e3)));
  *is_last = sw_or(sw_lt(reach, 1e-5), sw_le(sw_abs(miss), sw_mul(f.log, -4 * DBL_EPSILON)));
  return step;
}

static void take_step(void *context, const sw_value *state, sw_value *next) {
  const equation *e = context;
  sw_value s = state[S], is_last = SWI_NOTHING;
  swi_point point = point_at(s, e->in, e->options);
  swi_tail_at f = swi_tail_of(point, e->lower);
  sw_value fitted = sw_add(s, fitted_step(e, point, f, &is_last));
  is_last = sw_or(is_last, sw_le(sw_abs(sw_sub(fitted, s)), DBL_EPSILON));

  sw_value is_left = sw_eq(sw_lt(f.log, e->target), e->lower);
  next[LOW] = sw_ifelse(is_left, s, state[LOW]);
  next[HIGH] = sw_ifelse(is_left, state[HIGH], s);
  sw_value inside = sw_and(sw_gt(fitted, next[LOW]), sw_lt(fitted, next[HIGH]));
  sw_value middle = sw_mul(sw_add(sw_pmax(next[LOW], -DBL_MAX), sw_pmin(next[HIGH], DBL_MAX)), 0.5);
  sw_value moved = sw_ifelse(inside, fitted, sw_ifelse(is_last, s, middle));

  sw_value found = sw_eq(moved, s), left = sw_sub(state[STEPS_LEFT], 1);
  found = sw_or(found, is_last);
  sw_value failed = sw_or(sw_ne(f.log, f.log), sw_and(sw_eq(left, 0), sw_not(found)));
  next[S] = sw_ifelse(failed, NAN, moved);
  next[STEPS_LEFT] = sw_ifelse(sw_or(found, failed), 0, left);
}

static sw_value search(const sw_value *in, int options) {
  equation e = equation_of(in, options);
  sw_value start[CARRIED], end[CARRIED];
  start_search(&e, start);
  SWI_NEED(swi_while(CARRIED, start, is_searching, take_step, &e, end));
  return end[S];
}

/* Derivatives */

static void bind_log_tail(void *options, const sw_value *in, sw_value *out) {
  *out = swi_tail_of(point_at(in[P], in, *(const int *)options), in[IS_LOWER]).log;
}

static sw_value log_tail_slope(equation *e, sw_value s, int shape) {
  sw_value in[] = {s, e->in[A], e->in[e->options & BETA ? B : A], e->lower};
  return swi_partial_of(bind_log_tail, &e->options, SWI_COUNT_OF(in), in, shape);
}

/* The inverse function rule. `run` is the slope of p in the target. */
static sw_value slope_of_solution(int k, const sw_value *in, sw_value s, int options) {
  equation e = equation_of(in, options);
  sw_value steepness = swi_tail_of(point_at(s, in, options), e.lower).slope;
  if (k != P) return sw_negate(sw_div(log_tail_slope(&e, s, k), steepness));
  sw_value is_given = options & LOWER ? e.lower : sw_not(e.lower);
  sw_value run = options & LOG ? sw_ifelse(is_given, 1, sw_negate(sw_expm1(sw_negate(in[P]))))
                               : sw_ifelse(is_given, in[P], sw_sub(in[P], 1));
  return sw_div(1, sw_mul(run, steepness));
}

static int options_for(bool lower, bool log) { return (lower ? LOWER : 0) | (log ? LOG : 0); }

sw_value swi_inverse_gamma(sw_value a, sw_value p, bool lower, bool log) {
  static const swi_pointwise inverse = {SWI_POINTWISE_RULES, "inverse_gamma", 2, search,
                                        .slope = slope_of_solution};
  return sw_exp(swi_apply_pointwise(&inverse, options_for(lower, log), (sw_value[]){p, a}));
}

sw_value swi_inverse_beta_logit(sw_value a, sw_value b, sw_value p, bool lower, bool log) {
  static const swi_pointwise inverse = {SWI_POINTWISE_RULES, "inverse_beta", 3, search,
                                        .slope = slope_of_solution};
  return swi_apply_pointwise(&inverse, options_for(lower, log) | BETA, (sw_value[]){p, a, b});
}
