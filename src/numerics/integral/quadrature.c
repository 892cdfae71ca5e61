/* Globally adaptive quadrature: the panel with the largest error is bisected until the sum of the
 * errors is small enough (Piessens et al. 1983, QUADPACK).
 *
 * The range is cut into two *sides*. In each, u runs from 0 at the bound to 1 at the cut, so floats
 * are dense at both bounds. Towards an infinite bound, x grows as (1 - u) / u.
 *
 * At a singularity such as u^a log(u)^k, the error of the panel at the bound shrinks geometrically
 * with each bisection, but may outlast the floats. So its limit is extrapolated, by the epsilon
 * algorithm (Wynn 1956, On a device for computing the e_m(S_n) transformation).
 *
 * The elements of the integrand are its *components*, and lie along axis 0 of every table. */
#include "numerics/integral/quadrature.h"

#include <math.h>

#include <swage/arithmetic.h>
#include <swage/elementary.h>
#include <swage/settings.h>

#include "numerics/integral/kronrod.h"
#include "ops/matrices.h"
#include "ops/numerics.h"
#include "runtime/control.h"
#include "runtime/promote.h"
#include "transform/batch/batch.h"

/* The search begins with SEEDS panels that have no estimate, and bisects each. */
enum { SEEDS = 4, MOST_PANELS = 512, HISTORY = 15 };

enum {
  PANELS,  /* how many there are */
  EXCESS,  /* per component: its error over its tolerance; NaN once it is given up */
  OFFSETS, /* per panel: its least u */
  WIDTHS,  /* per panel; negative on the upper side */
  VALUES,  /* these three per component and panel */
  ERRORS,
  SIZES,
  LOWER_HISTORY, /* per component: successive estimates for the panel that is now at the bound */
  UPPER_HISTORY,
  N_STATE
};

typedef struct {
  const swi_problem *problem;
  sw_value low, high;
  sw_dtype dtype;
  int64_t components;
  double attainable; /* the least tolerance, relative to the integral of the absolute value */
} integral;

/* A panel, and its side. */
typedef struct {
  sw_value offset, width, is_upper, is_at_bound;
  sw_value bound, is_infinite;
  sw_value reach; /* from the bound to the cut, if that is finite; else 1 in that direction */
  sw_value cut;   /* if the bound is infinite */
} panel;

static panel panel_of(const integral *in, sw_value offset, sw_value width) {
  panel p = {offset, sw_abs(width), .is_upper = sw_lt(width, 0)};
  p.is_at_bound = sw_eq(p.offset, 0);
  p.bound = sw_ifelse(p.is_upper, in->high, in->low);
  p.is_infinite = sw_is_infinite(p.bound);
  sw_value other = sw_ifelse(p.is_upper, in->low, in->high);
  sw_value half = sw_sub(sw_mul(other, 0.5), sw_mul(p.bound, 0.5));
  p.reach = sw_ifelse(sw_is_infinite(half), sw_sign(half), half);
  p.cut = sw_ifelse(sw_is_infinite(other), 0, sw_sub(other, p.reach));
  return p;
}

static sw_value point_in(const panel *p, sw_value u) {
  return sw_ifelse(p->is_infinite, sw_sub(p->cut, sw_mul(p->reach, sw_div(sw_sub(1, u), u))),
                   sw_add(p->bound, sw_mul(p->reach, u)));
}

/* Sampling */

/* The integrand at the points `x` of two panels, as (component, panel, point). */
static sw_value evaluate(const integral *in, sw_value x) {
  enum { COUNT = 2 * SWI_KRONROD_POINTS };
  const swi_graph *f = in->problem->f;
  const sw_value *inputs = swi_problem_inputs(in->problem, swi_reshape(x, SW_INTS(COUNT)));
  bool *mapped = swi_new_flags(f->inputs.count);
  sw_value *results = swi_new_values(f->outputs.count);
  if (!inputs || !mapped || !results) return swi_poison();
  mapped[0] = true;
  SWI_NEED(swi_batch_graph(f, inputs, mapped, COUNT, results));
  for (int i = 0; i < f->outputs.count; i++) {
    int64_t count = swi_element_count(f->outputs.items[i]->type);
    results[i] = swi_flip(swi_reshape(swi_convert(results[i], in->dtype), SW_INTS(COUNT, count)));
  }
  return swi_reshape(swi_concatenate(f->outputs.count, results, 0),
                     SW_INTS(in->components, 2, SWI_KRONROD_POINTS));
}

/* The logarithm of the second point over the first, in the first panel. */
static sw_value log_of_first_ratio(sw_value at_points) {
  sw_value first = swi_rows(at_points, 0, 1);
  return sw_log(sw_div(swi_columns(first, 1, 2), swi_columns(first, 0, 1)));
}

/* Near a bound that is not 0, rounding x changes u by much, which extrapolation would magnify. This
 * moves the samples back to `u`, along the power law that the nearest two follow. */
static sw_value undo_rounding(const panel *p, sw_value samples, sw_value u, sw_value x) {
  sw_value actual = sw_div(sw_sub(x, p->bound), p->reach);
  sw_value power = sw_clamp(sw_div(log_of_first_ratio(samples), log_of_first_ratio(actual)), -1, 1);
  sw_value change = sw_mul(power, sw_div(sw_sub(u, actual), actual));
  sw_value applies = sw_and(p->is_at_bound, sw_is_finite(change));
  return sw_mul(samples, sw_add(1, sw_ifelse(applies, change, 0)));
}

/* Far out, exp(x) * dnorm(x) is infinity times 0. So a NaN beyond a 0 counts as 0. */
static sw_value undo_overflow(sw_value samples, sw_value u) {
  sw_value first_zero = swi_over_axes(SWI_MAX, sw_ifelse(sw_eq(samples, 0), u, 0), SW_INTS(1, 2));
  sw_value is_beyond = sw_lt(u, swi_insert_axis(swi_insert_axis(first_zero, 1, 1), 2, 1));
  return sw_ifelse(sw_and(is_beyond, sw_is_nan(samples)), 0, samples);
}

/* Estimates for the two halves of a panel, along axis 1. */
static swi_estimate estimate_halves(const integral *in, const panel *p) {
  sw_value half = sw_mul(p->width, 0.5);
  sw_value steps = sw_add(swi_iota(in->dtype, SW_INTS(2, 1), 0), swi_kronrod_points(in->dtype));
  sw_value u = sw_add(p->offset, sw_mul(steps, half));
  sw_value x = point_in(p, u), samples = evaluate(in, x);
  samples = sw_ifelse(p->is_infinite, sw_div(undo_overflow(samples, u), sw_mul(u, u)),
                      undo_rounding(p, samples, u, x));
  return swi_kronrod_estimate(sw_mul(samples, sw_mul(sw_abs(p->reach), half)));
}

/* Extrapolation */

/* The column that is `back` places from the last. */
static sw_value latest(sw_value table, int back) {
  int64_t end = sw_size(table, 1) - back;
  return swi_columns(table, end - 1, end);
}

/* The history after a bisection into `halves`. It is forgotten unless the estimates draw together,
 * since the epsilon algorithm would give a divergent integral a finite value too. */
static sw_value remember(const integral *in, sw_value history, sw_value halves) {
  sw_value earlier = sw_sub(swi_columns(history, 1, HISTORY), latest(halves, 0));
  sw_value value = latest(halves, 1), change = sw_abs(sw_sub(value, latest(earlier, 0)));
  sw_value change_before = sw_abs(sw_sub(latest(earlier, 0), latest(earlier, 1)));
  sw_value forgets = sw_or(sw_ge(change, sw_mul(change_before, 0.999)),
                           sw_le(change, sw_mul(sw_abs(value), 64 * swi_epsilon(in->dtype))));
  return swi_stack_columns(sw_ifelse(forgets, NAN, earlier), value);
}

typedef struct {
  sw_value history, value, error; /* the last two are the rule's own, as columns */
} sequence;

enum { LIMIT, LIMIT_ERROR };

/* Each even column of the epsilon table removes one more geometric term. This takes the one whose
 * last three entries agree best, if that beats the rule's own error. */
static void extrapolate(void *context, bool wanted, sw_value *out) {
  const sequence *s = context;
  out[LIMIT] = s->value;
  out[LIMIT_ERROR] = s->error;
  sw_value column = s->history, before = swi_full_like(column, 0);
  for (int size = HISTORY - 1; wanted && size >= 3; size--) {
    sw_value steps = sw_sub(swi_columns(column, 1, size + 1), swi_columns(column, 0, size));
    sw_value next = sw_add(swi_columns(before, 1, size + 1), sw_div(1, steps));
    before = column;
    column = next;
    if ((HISTORY - size) % 2 || swi_failed(column)) continue;
    sw_value limit = latest(column, 0);
    sw_value error = sw_mul(
        sw_add(sw_abs(sw_sub(limit, latest(column, 1))), sw_abs(sw_sub(limit, latest(column, 2)))),
        2);
    sw_value is_better = sw_lt(error, out[LIMIT_ERROR]);
    out[LIMIT] = sw_ifelse(is_better, limit, out[LIMIT]);
    out[LIMIT_ERROR] = sw_ifelse(is_better, error, out[LIMIT_ERROR]);
  }
}

/* The size of a finite bound in units of u, which is what limits the digits of x - bound. */
static sw_value distance_from_zero(const panel *p) {
  return sw_ifelse(p->is_infinite, 0, sw_abs(sw_div(p->bound, p->reach)));
}

/* 1 / sqrt(x + 1e-9) looks singular from afar, so extrapolation waits as long as floats allow. */
static sw_status refine_at_bound(const integral *in, const panel *p, const sw_value *state,
                                 swi_estimate *halves, sw_value *next) {
  sw_value history = remember(
      in, sw_ifelse(p->is_upper, state[UPPER_HISTORY], state[LOWER_HISTORY]), halves->value);
  next[LOWER_HISTORY] =
      sw_ifelse(sw_and(p->is_at_bound, sw_not(p->is_upper)), history, state[LOWER_HISTORY]);
  next[UPPER_HISTORY] =
      sw_ifelse(sw_and(p->is_at_bound, p->is_upper), history, state[UPPER_HISTORY]);

  sw_value near = sw_pmax(sw_mul(distance_from_zero(p), 0x1p-6), sqrt(swi_epsilon(in->dtype)));
  sequence s = {history, latest(halves->value, 1), latest(halves->error, 1)};
  sw_value best[2];
  SWI_TRY(swi_if(sw_and(p->is_at_bound, sw_le(p->width, near)), 2, extrapolate, &s, best));
  halves->value = swi_stack_columns(best[LIMIT], latest(halves->value, 0));
  halves->error = swi_stack_columns(best[LIMIT_ERROR], latest(halves->error, 0));
  return SW_OK;
}

/* The loop */

static sw_value positions_in(sw_value vector) { return swi_iota(SW_I32, sw_shape(vector), 0); }

static sw_value position_of_largest(sw_value vector) {
  if (swi_failed(vector)) return vector;
  sw_value is_largest = sw_eq(vector, swi_over_all(SWI_MAX, vector));
  return swi_over_all(SWI_MAX, sw_ifelse(is_largest, positions_in(vector), 0));
}

static sw_value is_seeding(const sw_value *state) { return sw_lt(state[PANELS], 2 * SEEDS); }

static sw_value is_too_narrow(const integral *in, const panel *p) {
  double epsilon = swi_epsilon(in->dtype);
  sw_value size = sw_add(sw_add(p->offset, distance_from_zero(p)), epsilon);
  return sw_le(p->width, sw_mul(size, 4 * epsilon));
}

static sw_value total(sw_value table) { return swi_over_axes(SWI_SUM, table, SW_INTS(1)); }

static sw_value excess_of(const integral *in, const sw_value *state) {
  swi_tolerances within = in->problem->within;
  sw_value tolerance = sw_pmax(sw_mul(sw_abs(total(state[VALUES])), within.rtol),
                               sw_mul(total(state[SIZES]), in->attainable));
  return sw_div(total(state[ERRORS]),
                sw_pmax(tolerance, fmax(within.atol, swi_least_normal(in->dtype))));
}

/* Puts the first of two halves in place of their panel, and the second after the last panel. */
static sw_value enter(sw_value table, sw_value halves, sw_value index, sw_value end) {
  int axis = sw_rank(table) - 1;
  for (int i = 0; i < 2; i++) {
    sw_value half = swi_remove_axis(swi_slice_axis(halves, axis, i, i + 1), axis);
    table = swi_update_axis(table, axis, i ? end : index, half);
  }
  return table;
}

/* The component that is nearest to its tolerance goes first, so that one which diverges cannot use
 * up the panels of the others. */
static sw_status bisect(const integral *in, const sw_value *state, sw_value *next) {
  sw_value excess = state[EXCESS], end = state[PANELS];
  sw_value component = position_of_largest(sw_ifelse(sw_gt(excess, 1), sw_div(1, excess), -1));
  sw_value index = sw_ifelse(is_seeding(state), sw_sub(end, SEEDS),
                             position_of_largest(swi_index_axis(state[ERRORS], 0, component)));
  panel p = panel_of(in, swi_index_axis(state[OFFSETS], 0, index),
                     swi_index_axis(state[WIDTHS], 0, index));
  swi_estimate halves = estimate_halves(in, &p);
  SWI_TRY(sw_check(halves.value));
  SWI_TRY(sw_check(halves.error));
  SWI_TRY(refine_at_bound(in, &p, state, &halves, next));
  sw_value gives_up = sw_and(sw_and(is_too_narrow(in, &p), sw_not(is_seeding(state))),
                             sw_eq(positions_in(excess), component));
  halves.error = sw_ifelse(swi_in_each_column(gives_up, 2), NAN, halves.error);

  sw_value half = swi_insert_axis(sw_mul(p.width, 0.5), 0, 2);
  sw_value offsets = sw_add(p.offset, sw_mul(half, swi_iota(in->dtype, SW_INTS(2), 0)));
  next[OFFSETS] = enter(state[OFFSETS], offsets, index, end);
  next[WIDTHS] = enter(state[WIDTHS], sw_ifelse(p.is_upper, sw_negate(half), half), index, end);
  next[VALUES] = enter(state[VALUES], halves.value, index, end);
  next[ERRORS] = enter(state[ERRORS], halves.error, index, end);
  next[SIZES] = enter(state[SIZES], halves.size, index, end);
  next[PANELS] = sw_add(end, 1);
  next[EXCESS] =
      sw_ifelse(sw_and(sw_is_nan(excess), sw_not(is_seeding(state))), NAN, excess_of(in, next));
  return SW_OK;
}

static void bind_bisection(void *context, const sw_value *state, sw_value *next) {
  if (bisect(context, state, next) != SW_OK) swi_poison_all(N_STATE, next);
}

static void is_unfinished(void *context, const sw_value *state, sw_value *out) {
  (void)context;
  *out = sw_or(is_seeding(state),
               sw_and(swi_any(sw_gt(state[EXCESS], 1)), sw_lt(state[PANELS], MOST_PANELS)));
}

/* Gives the last state, for the range from the lesser bound to the greater. */
static sw_status refine(integral *in, sw_value *last) {
  sw_value table = swi_zeros(&(swi_type){in->dtype, 2, {in->components, MOST_PANELS}});
  sw_value unknown = swi_full_like(swi_columns(table, 0, HISTORY), NAN);
  /* The seeds are the two halves of the lower side, then of the upper. */
  sw_value positions = swi_iota(in->dtype, SW_INTS(MOST_PANELS), 0);
  sw_value half = swi_full_like(positions, 0.5);
  const sw_value first[N_STATE] = {[PANELS] = swi_scalar_value(SW_I32, (swi_scalar){.i32 = SEEDS}),
                                   [EXCESS] =
                                       swi_zeros(&(swi_type){in->dtype, 1, {in->components}}),
                                   [OFFSETS] = sw_ifelse(swi_is_odd(positions), half, 0),
                                   [WIDTHS] = sw_ifelse(sw_lt(positions, 2), half, -0.5),
                                   [VALUES] = table,
                                   [ERRORS] = table,
                                   [SIZES] = table,
                                   [LOWER_HISTORY] = unknown,
                                   [UPPER_HISTORY] = unknown};
  return swi_while(N_STATE, first, is_unfinished, bind_bisection, in, last);
}

static sw_status explain(const integral *in, const sw_value *last) {
  swi_values operands =
      SWI_JOIN(swi_view((sw_value[]){in->low, in->high}, 2), in->problem->parameters);
  sw_value has_range = sw_lt(in->low, in->high), panels = last[PANELS];
  sw_value is_finite = swi_all(sw_is_finite(total(last[VALUES])));
  SWI_TRY(swi_explain_failure(sw_and(has_range, sw_not(is_finite)), operands, panels,
                              "the integrand is not finite somewhere between the bounds"));
  SWI_TRY(swi_explain_failure(sw_and(has_range, swi_any(sw_is_nan(last[EXCESS]))), operands, panels,
                              "the integral seems to diverge: a panel is too narrow to be halved"));
  return swi_explain_failure(sw_and(has_range, swi_any(sw_gt(last[EXCESS], 1))), operands, panels,
                             "the integral does not reach its tolerance with {} panels");
}

static sw_value integrate_components(integral *in) {
  sw_value last[N_STATE];
  SWI_NEED(refine(in, last));
  if (swi_current.checks) SWI_NEED(explain(in, last));
  /* The one place where a failure becomes NaN. An excess above 1 means that the panels ran out, and
   * NaN that the integrand was not finite or a panel too narrow. */
  return sw_ifelse(sw_le(last[EXCESS], 1), total(last[VALUES]), NAN);
}

static integral integral_of(const swi_problem *problem, sw_value lower, sw_value upper) {
  const swi_nodes *results = &problem->f->outputs;
  integral in = {problem, sw_pmin(lower, upper), sw_pmax(lower, upper),
                 .dtype = problem->f->inputs.items[0]->type->dtype};
  bool has_f32 = in.dtype == SW_F32;
  for (int i = 0; i < results->count; i++) {
    in.components += swi_element_count(results->items[i]->type);
    has_f32 |= results->items[i]->type->dtype == SW_F32;
  }
  in.attainable = has_f32 ? 1e-4 : 1e-14;
  return in;
}

static sw_status integrate(const swi_problem *problem, sw_value lower, sw_value upper,
                           sw_value *out) {
  SWI_TRY(sw_use_convention(SW_C_CONVENTION));
  const swi_nodes *results = &problem->f->outputs;
  integral in = integral_of(problem, lower, upper);
  sw_value all = sw_mul(integrate_components(&in), sw_sign(sw_sub(upper, lower)));
  all = sw_ifelse(sw_eq(lower, upper), 0, all);
  for (int64_t i = 0, start = 0; i < results->count; i++) {
    const swi_type *type = results->items[i]->type;
    sw_value elements = swi_slice_axis(all, 0, start, start + swi_element_count(type));
    out[i] = swi_convert(swi_reshape(elements, swi_shape_of(type)), type->dtype);
    start += swi_element_count(type);
  }
  return swi_check_values(results->count, out);
}

sw_status swi_quadrature(const swi_problem *problem, sw_value lower, sw_value upper,
                         sw_value *out) {
  int count = problem->f->outputs.count;
  sw_scope scope = sw_open();
  sw_status status = integrate(problem, lower, upper, out);
  if (status != SW_OK) swi_poison_all(count, out);
  swi_close_with_all(scope, count, out);
  return status;
}

/* Slots that are not in use repeat the seeds. */
static sw_value find_edges(integral in) {
  sw_value last[N_STATE];
  SWI_NEED(sw_use_convention(SW_C_CONVENTION));
  SWI_NEED(refine(&in, last));
  panel each = panel_of(&in, last[OFFSETS], last[WIDTHS]);
  return point_in(&each, sw_add(each.offset, sw_mul(each.width, SWI_KRONROD_INSET)));
}

sw_value swi_quadrature_edges(const swi_problem *problem, sw_value lower, sw_value upper) {
  sw_scope scope = sw_open();
  sw_value edges = find_edges(integral_of(problem, lower, upper));
  swi_close_with_all(scope, 1, &edges);
  return edges;
}
