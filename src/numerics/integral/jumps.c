/* Locating the flips of an integrand's switches, and measuring its jumps there.
 *
 * Quadrature closes in on every jump that matters, so no pair of them hides between the edges of
 * its panels. A sweep goes upwards from edge to edge. It cuts each interval into *cells*, and zooms
 * in on the first cell in which a switch flips. */
#include "numerics/integral/jumps.h"

#include <math.h>

#include <swage/arithmetic.h>
#include <swage/elementary.h>

#include "numerics/integral/quadrature.h"
#include "numerics/root/root.h"
#include "ops/matrices.h"
#include "runtime/control.h"
#include "runtime/promote.h"

enum { CELLS = 16, MOST_SITES = 1024, MOST_INTERVALS = 100000 };

/* A site: the points on either side, and the switches of its event. */
enum { BEFORE, AFTER, FIRST, CAUSE, END, SITE_SIZE };

static sw_dtype dtype_of(const swi_rough_integral *in) {
  return in->problem.f->inputs.items[0]->type->dtype;
}

static sw_value resolution_at(const swi_rough_integral *in, sw_value x) {
  sw_value least = sw_mul(sw_pmin(sw_abs(sw_sub(in->upper, in->lower)), 1), 1e-3);
  return sw_mul(sw_add(sw_abs(x), least), swi_switch_resolution(dtype_of(in)));
}

/* It is nearer than the margin of a flip, at which an outer integral may put this bound. */
static sw_value just_inside(const swi_rough_integral *in, sw_value bound, sw_value other) {
  return sw_add(bound, sw_mul(sw_div(resolution_at(in, bound), 8), sw_sign(sw_sub(other, bound))));
}

static swi_reading read_at(const swi_rough_integral *in, sw_value x, sw_value forced) {
  return swi_read_switches(&in->all, swi_problem_inputs(&in->problem, x), forced);
}

sw_status swi_limit_at(const swi_rough_integral *in, sw_value bound, sw_value other,
                       sw_value *out) {
  sw_value sides = read_at(in, just_inside(in, bound, other), SWI_NOTHING).sides;
  swi_reading limit = read_at(in, bound, swi_unary(SWI_STOP_GRADIENT, sides));
  SWI_TRY(swi_store(out, limit.results));
  sw_value is_unforced = swi_any(swi_flipped(sides, limit.sides));
  for (int i = 0; i < limit.results.count; i++) out[i] = sw_ifelse(is_unforced, NAN, out[i]);
  return swi_check_values(limit.results.count, out);
}

/* The sweep */

typedef struct {
  swi_rough_integral in;
  const swi_switches *watched;
  sw_value watches_all;
  sw_value sizes;      /* of the integral's elements, as a vector */
  sw_value edges, end; /* of the panels, and of the sweep */
} sweep;

/* The state begins with the results. */
enum {
  SITES = SWI_SITES,
  COUNT = SWI_SITE_COUNT,
  IS_COMPLETE = SWI_SITES_ARE_COMPLETE,
  LOW, /* the interval to cut next */
  HIGH,
  PASSED, /* the point after the latest flip */
  INTERVALS,
  N_STATE
};

static sw_value integer(int64_t value) {
  return swi_scalar_value(SW_I32, (swi_scalar){.i32 = (int32_t)value});
}

static sw_value next_edge(const sweep *s, sw_value x) {
  return sw_pmin(swi_over_all(SWI_MIN, sw_ifelse(sw_gt(s->edges, x), s->edges, s->end)), s->end);
}

/* Arrays that each have `rows` rows, as one matrix. */
static sw_value side_by_side(const swi_rough_integral *in, swi_values arrays, int64_t rows) {
  swi_values pieces = SWI_JOIN(arrays);
  if (!pieces.items) return swi_poison();
  for (int i = 0; i < pieces.count; i++) {
    int64_t count = swi_element_count(in->problem.f->outputs.items[i]->type);
    pieces.items[i] = swi_reshape(swi_convert(arrays.items[i], dtype_of(in)), SW_INTS(rows, count));
  }
  return swi_concatenate(pieces.count, pieces.items, 1);
}

static sw_value at_starts(sw_value rows) { return swi_slice_axis(rows, 0, 0, CELLS); }
static sw_value at_ends(sw_value rows) { return swi_slice_axis(rows, 0, 1, CELLS + 1); }
static sw_value any_in_rows(sw_value flags) { return swi_over_axes(SWI_MAX, flags, SW_INTS(1)); }

/* Per cell: whether the integrand changes there unlike in the others. Only this tells a blind
 * switch that matters from one such as the test of a series for convergence. */
static sw_value may_jump(const sweep *s, swi_values results, sw_value x) {
  sw_value f = side_by_side(&s->in, results, CELLS + 1), changes = sw_sub(at_ends(f), at_starts(f));
  sw_value mean = sw_div(swi_over_axes(SWI_SUM, changes, SW_INTS(0)), CELLS);
  sw_value range = sw_abs(sw_sub(s->in.upper, s->in.lower));
  sw_value height = sw_div(s->sizes, sw_ifelse(sw_is_finite(range), range, sw_add(sw_abs(x), 1)));
  sw_value size = sw_add(sw_abs(at_starts(f)), swi_in_each_row(height, CELLS));
  return any_in_rows(sw_gt(sw_abs(sw_sub(changes, swi_in_each_row(mean, CELLS))),
                           sw_mul(size, swi_least_difference(dtype_of(&s->in)))));
}

/* Per cell: whether a switch flips there that may matter. */
static sw_value has_flip(swi_reading at_points, sw_value jumps) {
  sw_value flips = swi_flipped(at_starts(at_points.sides), at_ends(at_points.sides));
  sw_value has_gap = sw_is_finite(sw_sub(at_ends(at_points.gaps), at_starts(at_points.gaps)));
  return sw_or(any_in_rows(sw_and(flips, has_gap)), sw_and(any_in_rows(flips), jumps));
}

/* The events between two points. Their loop carries the results, and then this: */
enum { NEXT = SWI_SITE_RESULTS, N_RECORDING };

typedef struct {
  const swi_rough_integral *in;
  sw_value before, after, jumps;
} flip;

static void has_events_left(void *context, const sw_value *state, sw_value *out) {
  *out = sw_lt(state[NEXT], ((const flip *)context)->in->all.count);
}

static void record_event(void *context, const sw_value *state, sw_value *next) {
  const flip *f = context;
  swi_event e = swi_next_event(&f->in->all, swi_problem_inputs(&f->in->problem, f->before),
                               swi_problem_inputs(&f->in->problem, f->after), state[NEXT]);
  sw_value site[SITE_SIZE] = {f->before, f->after, state[NEXT], e.cause, e.end};
  for (int i = 0; i < SITE_SIZE; i++) site[i] = swi_insert_axis(swi_convert(site[i], SW_F64), 0, 1);
  next[SITES] = swi_update_axis(state[SITES], 0, state[COUNT], swi_concatenate(SITE_SIZE, site, 0));
  next[COUNT] = sw_add(state[COUNT], swi_convert(e.is_found, SW_I32));
  next[IS_COMPLETE] = sw_and(sw_and(state[IS_COMPLETE], sw_lt(next[COUNT], MOST_SITES)),
                             sw_or(e.is_found, sw_not(f->jumps)));
  next[NEXT] = e.end;
}

static sw_status cut_interval(const sweep *s, const sw_value *state, sw_value *next) {
  sw_value cells = swi_iota(SW_I32, SW_INTS(CELLS), 0);
  sw_value shares = sw_div(swi_iota(dtype_of(&s->in), SW_INTS(CELLS + 1), 0), CELLS);
  sw_value points = sw_add(state[LOW], sw_mul(shares, sw_sub(state[HIGH], state[LOW])));
  points = sw_ifelse(sw_eq(shares, 1), state[HIGH], points);
  const sw_value *in = swi_problem_inputs(&s->in.problem, points);
  swi_reading all = swi_read_switches_at_each(&s->in.all, in, CELLS + 1);
  sw_value jumps = may_jump(s, all.results, state[LOW]);
  sw_value flips = sw_and(has_flip(all, jumps), s->watches_all);
  if (s->watched->count)
    flips = sw_or(flips, has_flip(swi_read_switches_at_each(s->watched, in, CELLS + 1), jumps));

  sw_value cell = swi_over_all(SWI_MIN, sw_ifelse(flips, cells, CELLS));
  sw_value low = swi_index_axis(at_starts(points), 0, cell), margin = resolution_at(&s->in, low);
  sw_value high = swi_index_axis(at_ends(points), 0, cell);
  sw_value is_located = sw_and(swi_any(flips), sw_le(sw_sub(high, low), margin));
  /* The margin keeps both points off a tie, where the integrand may have neither of its limits. */
  flip f = {&s->in, sw_pmax(sw_sub(low, margin), state[PASSED]),
            sw_pmin(sw_add(high, margin), s->end), swi_index_axis(jumps, 0, cell)};
  sw_value first[N_RECORDING] = {state[SITES], state[COUNT], state[IS_COMPLETE],
                                 sw_ifelse(is_located, integer(0), s->in.all.count)};
  sw_value last[N_RECORDING];
  SWI_TRY(swi_while(N_RECORDING, first, has_events_left, record_event, &f, last));
  SWI_TRY(swi_store(next, swi_view(last, SWI_SITE_RESULTS)));

  sw_value zooms = sw_and(swi_any(flips), sw_not(is_located));
  next[PASSED] = sw_ifelse(is_located, f.after, state[PASSED]);
  next[LOW] = sw_ifelse(zooms, low, sw_ifelse(is_located, f.after, state[HIGH]));
  next[HIGH] = sw_ifelse(zooms, high, next_edge(s, next[LOW]));
  next[INTERVALS] = sw_add(state[INTERVALS], 1);
  next[IS_COMPLETE] = sw_and(next[IS_COMPLETE], sw_lt(next[INTERVALS], MOST_INTERVALS));
  return SW_OK;
}

static void bind_cut(void *context, const sw_value *state, sw_value *next) {
  if (cut_interval(context, state, next) != SW_OK) swi_poison_all(N_STATE, next);
}

static void is_sweeping(void *context, const sw_value *state, sw_value *out) {
  *out = sw_and(state[IS_COMPLETE], sw_lt(state[LOW], ((const sweep *)context)->end));
}

/* Where the sweep begins or ends. Towards an infinite bound that is the outermost edge. */
static sw_value limit_of(const sweep *s, sw_value bound, sw_value other, swi_prim outermost) {
  return sw_ifelse(sw_is_finite(bound), just_inside(&s->in, bound, other),
                   swi_over_all(outermost, s->edges));
}

static void bind_sweep(void *context, bool wanted, sw_value *out) {
  sweep s = *(const sweep *)context;
  sw_value first[N_STATE] = {[SITES] = swi_zeros(&(swi_type){SW_F64, 2, {MOST_SITES, SITE_SIZE}}),
                             [COUNT] = integer(0),
                             [IS_COMPLETE] = swi_convert(integer(1), SW_BOOL),
                             [INTERVALS] = integer(0)};
  sw_value last[N_STATE];
  if (wanted) {
    sw_value low = sw_pmin(s.in.lower, s.in.upper), high = sw_pmax(s.in.lower, s.in.upper);
    s.edges = swi_quadrature_edges(&s.in.problem, low, high);
    s.end = limit_of(&s, high, low, SWI_MAX);
    first[LOW] = first[PASSED] = limit_of(&s, low, high, SWI_MIN);
    first[HIGH] = next_edge(&s, first[LOW]);
    (void)swi_while(N_STATE, first, is_sweeping, bind_cut, &s, last);
  }
  (void)swi_store(out, swi_view(wanted ? last : first, SWI_SITE_RESULTS));
}

sw_status swi_find_sites(const swi_rough_integral *in, const swi_switches *watched,
                         sw_value watches_all, const sw_value *values, sw_value *out) {
  sw_value sizes = side_by_side(in, swi_view(values, in->problem.f->outputs.count), 1);
  sweep s = {*in, watched, watches_all,
             .sizes = swi_unary(SWI_STOP_GRADIENT, sw_abs(swi_remove_axis(sizes, 0)))};
  s.in.lower = swi_unary(SWI_STOP_GRADIENT, in->lower);
  s.in.upper = swi_unary(SWI_STOP_GRADIENT, in->upper);
  s.in.problem.parameters = swi_held_fixed(in->problem.parameters);
  if (!s.in.problem.parameters.items) return swi_failure();
  if (watched->count == 0) return swi_if(watches_all, SWI_SITE_RESULTS, bind_sweep, &s, out);
  bind_sweep(&s, true, out);
  return swi_check_values(SWI_SITE_RESULTS, out);
}

/* The jump at a site */

typedef struct {
  const swi_rough_integral *in;
  const swi_jump *jump;
} cause;

static void bind_gap(void *context, const sw_value *x, sw_value *out) {
  const cause *c = context;
  sw_value gaps = read_at(c->in, *x, c->jump->forced).gaps;
  *out = swi_convert(swi_index_axis(gaps, 0, c->jump->cause), dtype_of(c->in));
}

/* Each limit is taken on its own side, where it is sure to be defined. Only between two events of
 * one flip does the integrand depend on forced switches. */
sw_status swi_jump_at(const swi_rough_integral *in, sw_value site, swi_jump *jump) {
  sw_value at[SITE_SIZE];
  for (int i = 0; i < SITE_SIZE; i++)
    at[i] = swi_convert(swi_remove_axis(swi_slice_axis(site, 0, i, i + 1), 0),
                        i < FIRST ? dtype_of(in) : SW_I32);
  sw_value sides = swi_unary(SWI_STOP_GRADIENT, read_at(in, at[AFTER], SWI_NOTHING).sides);
  *jump = (swi_jump){.cause = at[CAUSE], .forced = swi_force_first(sides, at[FIRST])};
  jump->x =
      swi_known_root(swi_trace_flat(1, &at[BEFORE], 1, bind_gap, &(cause){in, jump}), at[BEFORE]);
  sw_value rates = swi_gap_rates(&in->all, swi_problem_inputs(&in->problem, jump->x), jump->forced);
  jump->rate = swi_index_axis(rates, 0, jump->cause);

  sw_value is_last = sw_eq(at[END], in->all.count), is_only = sw_and(is_last, sw_eq(at[FIRST], 0));
  sw_value beyond = sw_ifelse(is_last, sw_add(at[AFTER], sw_sub(jump->x, at[BEFORE])), jump->x);
  swi_values after = read_at(in, beyond, swi_force_first(sides, at[END])).results;
  jump->weights = read_at(in, jump->x, jump->forced).results;
  if (!after.items || !jump->weights.items) return swi_failure();
  sw_value direction = sw_sign(sw_sub(in->upper, in->lower));
  for (int i = 0; i < after.count; i++) {
    sw_value drop = sw_sub(jump->weights.items[i], after.items[i]);
    /* If the integrand itself is NaN, so is the integral, or else that is overflow far out. */
    drop = sw_ifelse(sw_and(is_only, sw_is_nan(drop)), 0, drop);
    jump->weights.items[i] = sw_mul(drop, swi_convert(direction, sw_dtype_of(drop)));
  }
  return swi_check_values(after.count, jump->weights.items);
}
