/* The crossing of a switch, as a map of y that changes no value but has the right derivatives.
 *
 * If the inputs change, the switch flips later by some delay. Steps stay where they are, so the map
 * follows the old slope f- for that long, and goes back as far along the new slope f+. To first
 * order that adds (f- - f+) d(delay), the saltation of hybrid systems (Hiskens and Pai 2000,
 * Trajectory sensitivity analysis of hybrid systems).
 *
 * Each way is a Runge-Kutta step whose size is 0 but has derivatives. The first takes the switch's
 * gap as its independent variable, so it needs no search for the delay (Henon 1982, On the
 * numerical computation of Poincare maps). */
#include "numerics/ode/crossing.h"

#include <math.h>

#include <swage/arithmetic.h>
#include <swage/elementary.h>

#include "ops/elementwise.h"
#include "runtime/control.h"
#include "transform/simplify.h"

enum { TIME, STATE, PARAMETERS };

/* A *point* is t and then y, as one vector. */
static sw_value point_of(sw_value t, sw_value y) {
  return swi_concatenate(2, (sw_value[]){swi_insert_axis(t, 0, 1), y}, 0);
}

static sw_value time_of(sw_value point) {
  return swi_remove_axis(swi_slice_axis(point, 0, 0, 1), 0);
}

static sw_value state_of(sw_value point) {
  return swi_failed(point) ? point : swi_slice_axis(point, 0, 1, sw_count(point));
}

static sw_value fixed(sw_value x) { return swi_unary(SWI_STOP_GRADIENT, x); }

typedef struct {
  swi_switches all;
  swi_values parameters;
  sw_value before, after; /* the points at the ends of the step, held fixed */
} crossing;

static const sw_value *inputs_at(const crossing *c, sw_value point) {
  return SWI_JOIN(swi_view((sw_value[]){time_of(point), state_of(point)}, PARAMETERS),
                  c->parameters)
      .items;
}

/* A step of size 0 from `base + shift`, per unit of time or of the gap of `cause`. */
typedef struct {
  const crossing *c;
  sw_value base, shift, forced, size;
  sw_value cause; /* or zeroed */
} leg;

static sw_value of_cause(const leg *l, sw_value vector) {
  return swi_convert(swi_index_axis(vector, 0, l->cause), sw_dtype_of(l->base));
}

enum { SLOPE, SUM, NODE, RK_OPERANDS };

static void bind_stage(void *context, const sw_value *in, sw_value *out) {
  const leg *l = context;
  sw_value shift = sw_add(l->shift, swi_scale(sw_mul(l->size, in[NODE]), in[SLOPE]));
  const sw_value *inputs = inputs_at(l->c, sw_add(l->base, shift));
  const sw_value *f = swi_read_switches(&l->c->all, inputs, l->forced).results.items;
  sw_value slope = f ? point_of(swi_full_like(l->size, 1), *f) : swi_poison();
  if (l->cause.id) slope = sw_div(slope, of_cause(l, swi_gap_rates(&l->c->all, inputs, l->forced)));
  out[SLOPE] = slope;
  out[SUM] = sw_add(in[SUM], sw_ifelse(sw_eq(in[NODE], 0.5), sw_mul(slope, 2), slope));
}

/* The shift after the classical step, whose nodes are 0, 1/2, 1/2 and 1. */
static sw_value follow(leg l) {
  SWI_NEED(sw_check(l.shift));
  sw_value halves = sw_mul(swi_iota(sw_dtype_of(l.shift), SW_INTS(SWI_CROSSING_ORDER), 0), 0.5);
  sw_value zeros = swi_full_like(l.shift, 0), last[NODE];
  const sw_value operands[RK_OPERANDS] = {zeros, zeros, sw_mul(sw_ceiling(halves), 0.5)};
  swi_scan_form form = {.n_carry = NODE, .n_xs = 1, .steps = SWI_CROSSING_ORDER};
  SWI_NEED(swi_scan(form, operands, bind_stage, &l, last));
  return sw_add(l.shift, swi_scale(sw_div(l.size, 6), last[SUM]));
}

/* The loop over the events */

enum { SHIFT, NEXT, IS_EXPLAINED, N_STATE };

static void has_events_left(void *context, const sw_value *state, sw_value *out) {
  *out = sw_lt(state[NEXT], ((const crossing *)context)->all.count);
}

/* Each slope is taken on its own side, where it is sure to be defined. Only between two events of
 * one step does it depend on forced switches. */
static void cross_event(void *context, const sw_value *state, sw_value *next) {
  const crossing *c = context;
  swi_event e =
      swi_next_event(&c->all, inputs_at(c, c->before), inputs_at(c, c->after), state[NEXT]);
  sw_value sides = fixed(swi_read_switches(&c->all, inputs_at(c, c->after), SWI_NOTHING).sides);
  leg there = {c, c->before, state[SHIFT], swi_force_first(sides, state[NEXT]), .cause = e.cause};
  const sw_value *start = inputs_at(c, sw_add(there.base, there.shift));
  sw_value gap = of_cause(&there, swi_read_switches(&c->all, start, there.forced).gaps);
  there.size = sw_ifelse(e.is_found, sw_sub(fixed(gap), gap), 0);

  sw_value beyond = sw_ifelse(sw_eq(e.end, c->all.count), c->after, c->before);
  leg back = {c, beyond, follow(there), .forced = swi_force_first(sides, e.end)};
  back.size = sw_negate(time_of(back.shift));
  next[SHIFT] = follow(back);
  next[NEXT] = e.end;
  next[IS_EXPLAINED] = e.is_found;
}

enum { Y = SWI_STEP_SCALARS };

static void bind_crossing(void *context, const sw_value *in, sw_value *out) {
  crossing *c = context;
  c->parameters.items = (sw_value *)in + Y + 1;
  c->before = fixed(point_of(in[SWI_STEP_FROM], in[Y]));
  c->after = fixed(point_of(in[SWI_STEP_TO], in[SWI_STEP_END]));
  sw_value first[N_STATE] = {point_of(swi_full_like(in[0], 0), sw_sub(in[Y], fixed(in[Y]))),
                             swi_zeros(swi_scalar_type(SW_I32)),
                             swi_zeros(swi_scalar_type(SW_BOOL))};
  sw_value last[N_STATE];
  (void)swi_while(N_STATE, first, has_events_left, cross_event, c, last);
  *out = sw_ifelse(last[IS_EXPLAINED], sw_add(fixed(in[Y]), state_of(last[SHIFT])), NAN);
}

/* The problem's switches */

static void bind_function(void *context, const sw_value *in, sw_value *out) {
  swi_ode ode = *(const swi_ode *)context;
  ode.parameters.items = (sw_value *)in + PARAMETERS;
  swi_ode_apply(&ode, ode.slopes, (sw_value[]){in[TIME], in[TIME], in[TIME]}, &in[STATE], out);
}

static const swi_switch_query every_switch = {PARAMETERS, NULL, true};

sw_status swi_ode_find_jumps(swi_ode *ode) {
  swi_ode quiet = *ode;
  SWI_TRY(swi_ode_silence(&quiet));
  swi_values like = SWI_JOIN(swi_view(&ode->rtol, 1), ode->start, ode->parameters);
  if (!like.items) return swi_failure();
  sw_value f = swi_trace_flat(like.count, like.items, 1, bind_function, &quiet);
  swi_switches all;
  SWI_TRY(sw_check(f));
  SWI_TRY(swi_find_switches(swi_held_graph(f), every_switch, &all));
  if (all.count == 0) return SW_OK;
  ode->jumps = (swi_ode_jumps){f, sw_null(), sw_list(0, NULL, NULL)};
  return sw_check(ode->jumps.moving);
}

sw_status swi_ode_define_crossing(swi_ode *ode) {
  if (!ode->jumps.f.id || ode->start.count > 1) return SW_OK;
  sw_value t = ode->rtol, y = ode->start.items[0];
  swi_values like = SWI_JOIN(swi_view((sw_value[]){t, t, y, y}, Y + 1), ode->parameters);
  if (!like.items) return swi_failure();
  crossing c = {.parameters = ode->parameters};
  SWI_TRY(swi_find_switches(swi_held_graph(ode->jumps.f), every_switch, &c.all));
  const swi_closed *map =
      swi_closed_of(swi_trace_flat(like.count, like.items, 1, bind_crossing, &c));
  if (!map) return swi_failure();
  ode->jumps.crossing = swi_closed_new(swi_simplify(map->graph, NULL), map->captures, NULL);
  return sw_check(ode->jumps.crossing);
}

/* A kink makes the slope of the sensitivities jump, so it matters from the second derivative on. */
sw_status swi_ode_watch(const swi_ode *ode, swi_switches *timed, swi_switches *watched) {
  *timed = *watched = (swi_switches){0};
  if (!ode->jumps.f.id) return SW_OK;
  const swi_graph *f = swi_held_graph(ode->jumps.f);
  SWI_TRY(swi_find_switches(f, (swi_switch_query){TIME + 1, NULL, true}, timed));
  if (ode->start.count == 1) return SW_OK;
  const swi_list *positions = swi_as_list(ode->jumps.moving);
  bool *moving = swi_new_flags(f->inputs.count);
  if (!moving) return swi_failure();
  moving[STATE] = true;
  for (int i = 0; i < positions->count; i++) {
    int64_t position = 0;
    SWI_TRY(sw_static_int_of(positions->items[i], &position));
    if (PARAMETERS + position < f->inputs.count) moving[PARAMETERS + position] = true;
  }
  return swi_find_switches(f, (swi_switch_query){PARAMETERS, moving, ode->start.count > 2},
                           watched);
}

sw_value swi_ode_sides(const swi_ode *ode, const swi_switches *switches, sw_value t, sw_value y) {
  swi_values in = SWI_JOIN(swi_view((sw_value[]){t, y}, PARAMETERS), ode->parameters);
  return swi_read_switches(switches, in.items, SWI_NOTHING).sides;
}
