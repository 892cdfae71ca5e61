/* Marching through time, with adaptive steps or with those of a mesh.
 *
 *   scan(times) { target -> while (elapsed < target) step;  interpolate back to the target }
 *
 * So a step may pass many times, and only the last is cut to end on one. The loops count the time
 * that has elapsed since the first, in f64 and always upwards. The choice of steps follows Hairer,
 * Norsett and Wanner (1993), "Solving Ordinary Differential Equations I", section II.4.
 *
 * A pulse could lie between the stages of a step, so a step ends soon after any switch has flipped
 * with the time. A march for derivatives also halves a step in which the slope jumps at a switch
 * that moves, until the step is *tiny*. It then passes through the crossing (crossing.h). */
#include "numerics/ode/march.h"

#include <float.h>
#include <math.h>

#include <swage/arithmetic.h>
#include <swage/elementary.h>

#include "numerics/ode/crossing.h"
#include "numerics/problem.h"
#include "ops/numerics.h"
#include "runtime/bind.h"
#include "runtime/control.h"
#include "runtime/promote.h"
#include "transform/tangent.h"

/* The first step, as a share of the whole way. It costs a few more to grow or shrink from there. */
static const double first_step = 1e-4;
/* A step is this share of the one that would just meet the tolerance, within these factors of the
 * one before. */
static const double safety = 0.8, most_shrinkage = 0.1, most_growth = 10;
/* The shortest pulse to look for, as a share of the whole way. Where switches flip with the time,
 * steps grow slowly, so that none passes over both ends of a pulse that comes again and again. */
static const double least_pulse = 1e-4, wary_growth = 2;
/* An error after which the next try is about half as long. */
static const double halving_error = 10;
/* A mesh has room for max_steps, up to 32 MiB. */
enum { LONGEST_MESH = 1 << 22 };

/* Why a march has stopped short. */
enum { NO_FAILURE, INVALID_INPUT, NOT_FINITE, STEP_UNDERFLOW, TOO_MANY_STEPS };

/* The carry is these, then the blocks, then the stages of each in the latest step. */
enum {
  ELAPSED,
  NOW,    /* the time then */
  LATEST, /* the size of the step that ended there */
  STEPS,
  REPLAY_OWN,
  /* Only where steps are adaptive: */
  PROPOSED = REPLAY_OWN, /* the size of the next step */
  GROWTH,                /* how many times larger the one after may be */
  TRIES,
  FAILURE,
  MESH,
  ADAPTIVE_OWN
};

typedef struct {
  const swi_ode *ode;
  int n_blocks, n_own, n_carry;
  sw_value first, last, direction; /* two of the times, and 1 or -1 */
  sw_value span, targets;          /* the time elapsed at the last, and at each */
  sw_value mesh;                   /* to replay, or zeroed */
  sw_value target, time;           /* that the inner loop is heading for */
  swi_switches timed, watched;
} march;

static sw_value real(double x) { return swi_scalar_value(SW_F64, (swi_scalar){.f64 = x}); }

static sw_value as_time(const march *m, sw_value x) {
  return swi_convert(x, sw_dtype_of(m->ode->times));
}

/* Times that are out of order, or not finite, get targets of NaN after the first. */
static march plan(const swi_ode *ode, sw_value mesh) {
  int n_blocks = ode->start.count, n_own = mesh.id ? REPLAY_OWN : ADAPTIVE_OWN;
  march m = {ode, n_blocks, n_own, n_own + 2 * n_blocks, .mesh = mesh};
  int64_t count = sw_count(ode->times);
  sw_value times = swi_convert(swi_unary(SWI_STOP_GRADIENT, ode->times), SW_F64);
  m.first = swi_remove_axis(swi_slice_axis(times, 0, 0, 1), 0);
  m.last = swi_remove_axis(swi_slice_axis(times, 0, count - 1, count), 0);
  m.direction = sw_ifelse(sw_lt(m.last, m.first), real(-1), real(1));
  m.span = sw_abs(sw_sub(m.last, m.first));
  sw_value elapsed = sw_mul(m.direction, sw_sub(times, m.first));
  sw_value rises =
      sw_ge(swi_slice_axis(elapsed, 0, 1, count), swi_slice_axis(elapsed, 0, 0, count - 1));
  sw_value in_order = sw_and(swi_all(rises), sw_is_finite(m.span));
  sw_value is_first = sw_eq(swi_iota(SW_I64, SW_INTS(count), 0), 0);
  m.targets = sw_ifelse(is_first, 0, sw_ifelse(in_order, elapsed, NAN));
  return m;
}

static sw_value time_at(const march *m, sw_value elapsed) {
  sw_value time = sw_add(m->first, sw_mul(m->direction, elapsed));
  return as_time(m, sw_ifelse(sw_lt(elapsed, m->span), time, m->last));
}

/* The longest step from here that counts as tiny. */
static sw_value tiny_step(const march *m, const sw_value *carry) {
  sw_dtype dtype = sw_dtype_of(m->ode->times);
  sw_value way = sw_add(carry[ELAPSED], sw_mul(m->span, first_step));
  return sw_add(sw_mul(way, 4 * swi_switch_resolution(dtype)),
                sw_mul(swi_convert(sw_abs(carry[NOW]), SW_F64), 16 * swi_epsilon(dtype)));
}

/* Sets the carry as it is after a step to `end`, but for what only adaptive steps have. */
static void step_to(const march *m, sw_value end, const sw_value *in, sw_value *out) {
  out[ELAPSED] = end;
  out[LATEST] = sw_sub(end, in[ELAPSED]);
  out[STEPS] = sw_add(in[STEPS], 1);
  out[NOW] = time_at(m, end);
  if (m->ode->jumps.f.id) out[NOW] = sw_ifelse(sw_eq(end, m->target), m->time, out[NOW]);
  const sw_value step[] = {in[NOW], out[NOW], as_time(m, sw_mul(m->direction, out[LATEST]))};
  const sw_value *before = in + m->n_own;
  sw_value *after = out + m->n_own, *stages = after + m->n_blocks;
  swi_ode_apply(m->ode, m->ode->stages, step, before, stages);
  for (int i = 0; i < m->n_blocks; i++)
    after[i] = sw_add(before[i], swi_ode_change(m->ode->method, stages[i]));
}

/* Pulses. A bisection keeps the elapsed times on either side of the first flip. */

enum { UNFLIPPED, FLIPPED, N_ENDS };

typedef struct {
  const march *m;
  sw_value y, sides; /* at the start of the step */
} lookout;

static sw_value has_flipped_by(const lookout *l, sw_value elapsed) {
  const march *m = l->m;
  return swi_any(
      swi_flipped(l->sides, swi_ode_sides(m->ode, &m->timed, time_at(m, elapsed), l->y)));
}

static void is_wide(void *context, const sw_value *ends, sw_value *out) {
  const lookout *l = context;
  *out = sw_gt(sw_sub(ends[FLIPPED], ends[UNFLIPPED]), sw_mul(l->m->span, least_pulse));
}

static void bisect(void *context, const sw_value *ends, sw_value *next) {
  sw_value middle = sw_mul(sw_add(ends[UNFLIPPED], ends[FLIPPED]), 0.5);
  sw_value has_flipped = has_flipped_by(context, middle);
  next[UNFLIPPED] = sw_ifelse(has_flipped, ends[UNFLIPPED], middle);
  next[FLIPPED] = sw_ifelse(has_flipped, middle, ends[FLIPPED]);
}

/* `end`, or if a switch flips with the time before that, a time soon after it has. */
static sw_value up_to_flip(const march *m, const sw_value *carry, sw_value end) {
  lookout l = {m, carry[m->n_own], swi_ode_sides(m->ode, &m->timed, carry[NOW], carry[m->n_own])};
  sw_value first[N_ENDS] = {sw_ifelse(has_flipped_by(&l, end), carry[ELAPSED], end), end},
           last[N_ENDS];
  SWI_NEED(swi_while(N_ENDS, first, is_wide, bisect, &l, last));
  return last[FLIPPED];
}

/* Jumps */

typedef struct {
  const march *m;
  const sw_value *in, *out; /* the carry on either side of the step */
} step_taken;

/* The blocks after the step. A replay takes any tiny step for a crossing, since rounding may have
 * moved the flip from the step in which the mesh had it. */
static void bind_crossing(void *context, bool crosses, sw_value *blocks) {
  const step_taken *s = context;
  const march *m = s->m;
  const sw_value *before = s->in + m->n_own, *after = s->out + m->n_own;
  if (crosses) swi_ode_cross(m->ode, (sw_value[]){s->in[NOW], s->out[NOW], *after}, before, blocks);
  for (int i = 0; i < m->n_blocks; i++) {
    sw_value gain = crosses ? sw_sub(blocks[i], before[i]) : SWI_NOTHING;
    if (crosses && m->mesh.id) gain = sw_ifelse(sw_is_nan(gain), 0, gain);
    if (crosses && m->n_blocks > 1 << SWI_CROSSING_ORDER) gain = swi_full_like(gain, NAN);
    blocks[i] = swi_add_tangents(after[i], gain);
  }
}

static void cross_if(sw_value crosses, const march *m, const sw_value *in, sw_value *out) {
  sw_value *after = out + m->n_own, *blocks = swi_new_values(m->n_blocks);
  if (!blocks ||
      swi_if(crosses, m->n_blocks, bind_crossing, &(step_taken){m, in, out}, blocks) != SW_OK ||
      swi_store(after, swi_view(blocks, m->n_blocks)) != SW_OK)
    swi_poison_all(m->n_blocks, after);
}

static sw_value sides_at(const march *m, sw_value t, sw_value y) {
  return swi_ode_sides(m->ode, &m->watched, t, y);
}

/* Whether the slopes of the smaller problem, at `t` and `y`, differ from those at the carry by so
 * much that it would matter over the whole way. */
static sw_value slopes_differ(const march *m, const sw_value *carry, sw_value t, sw_value y) {
  sw_value now = carry[NOW], *here = swi_new_values(m->n_blocks),
           *there = swi_new_values(m->n_blocks);
  const sw_value *blocks = carry + m->n_own;
  const sw_value *moved = SWI_JOIN(swi_view(&y, 1), swi_view(blocks + 1, m->n_blocks - 1)).items;
  if (!here || !there || !moved) return swi_poison();
  swi_ode_apply(m->ode, m->ode->slopes, (sw_value[]){now, now, now}, blocks, here);
  swi_ode_apply(m->ode, m->ode->slopes, (sw_value[]){t, t, t}, moved, there);
  sw_value span = as_time(m, m->span), differ = swi_zeros(swi_scalar_type(SW_BOOL));
  for (int i = 0; i < m->n_blocks / 2; i++) {
    sw_value way = sw_mul(sw_abs(here[i]), span);
    sw_value noise =
        sw_mul(sw_add(way, sw_abs(blocks[i])), sqrt(swi_epsilon(sw_dtype_of(m->ode->times))));
    sw_value change = sw_mul(sw_abs(sw_sub(there[i], here[i])), span);
    differ = sw_or(differ, swi_any(sw_gt(change, sw_add(swi_ode_tolerance(m->ode, way), noise))));
  }
  return differ;
}

typedef struct {
  step_taken step;
  sw_value beyond; /* a y that has other sides, at the time of the step's end */
} flip;

/* A harmless switch is let go long before the step is tiny, but not while a pulse may lie between
 * the two ends. One that guards an element which has decayed is let go at once: it flips with the
 * changes that are within the tolerance, so the slopes are compared across those alone. */
static void may_jump(void *context, bool has_flip, sw_value *out) {
  const flip *f = context;
  const march *m = f->step.m;
  const sw_value *in = f->step.in;
  *out = swi_zeros(swi_scalar_type(SW_BOOL));
  if (!has_flip) return;
  sw_value y = in[m->n_own], then = f->step.out[NOW];
  sw_value is_small = sw_le(sw_abs(sw_sub(f->beyond, y)), swi_ode_tolerance(m->ode, sw_abs(y)));
  sw_value near = sw_ifelse(is_small, f->beyond, y);
  sw_value is_far = swi_any(swi_flipped(sides_at(m, in[NOW], near), sides_at(m, then, f->beyond)));
  *out = sw_or(
      sw_and(is_far, sw_gt(f->step.out[LATEST], sw_mul(m->span, least_pulse))),
      slopes_differ(m, in, sw_ifelse(is_far, then, in[NOW]), sw_ifelse(is_far, f->beyond, near)));
}

/* Crosses a jump if the step is tiny. Gives whether the step has one and is too long for that.
 *
 * Where both slopes push y onto a switch, it *slides*, and steps may end on the side where they
 * began. Euler's step shows that flip. Then all steps are tiny, and the march runs out of them. */
static sw_value overshoots_jump(const march *m, const sw_value *in, sw_value *out) {
  sw_value y = in[m->n_own], end = out[m->n_own], sides = sides_at(m, in[NOW], y);
  sw_value guess = sw_add(y, swi_ode_first_guess(m->ode->method, out[m->n_own + m->n_blocks]));
  /* A loop in the function must not meet the NaN of a step that fails. */
  end = sw_ifelse(sw_is_finite(end), end, y);
  guess = sw_ifelse(sw_is_finite(guess), guess, y);
  sw_value passes = swi_any(swi_flipped(sides, sides_at(m, out[NOW], end)));
  sw_value has_flip = sw_or(passes, swi_any(swi_flipped(sides, sides_at(m, out[NOW], guess))));
  sw_value jumps = SWI_NOTHING, is_tiny = sw_le(out[LATEST], tiny_step(m, in));
  SWI_NEED(
      swi_if(has_flip, 1, may_jump, &(flip){{m, in, out}, sw_ifelse(passes, end, guess)}, &jumps));
  cross_if(sw_and(sw_and(jumps, passes), is_tiny), m, in, out);
  return sw_and(jumps, sw_not(is_tiny));
}

/* Adaptive steps */

static sw_value root_mean_square(sw_value x) {
  return sw_sqrt(sw_div(swi_over_axes(SWI_SUM, sw_mul(x, x), SW_INTS(0)), sw_size(x, 0)));
}

/* The largest error of that step in units of the tolerance, or NaN. In a mean, one element could
 * hide among many. Only its few directions are averaged: one of those is nearly always crossing 0,
 * where the tolerance is least. */
static sw_value worst_error(const march *m, const sw_value *in, const sw_value *out) {
  const sw_value *before = in + m->n_own, *after = out + m->n_own, *stages = after + m->n_blocks;
  sw_value worst = SWI_NOTHING;
  for (int i = 0; i < m->n_blocks; i++) {
    sw_value allowed = swi_ode_tolerance(m->ode, sw_pmax(sw_abs(before[i]), sw_abs(after[i])));
    sw_value errors = sw_div(swi_ode_error(m->ode->method, stages[i]), allowed);
    errors = sw_ifelse(sw_is_finite(after[i]), errors, NAN);
    sw_value error = swi_over_all(SWI_MAX, sw_rank(errors) > 1 ? root_mean_square(errors) : errors);
    worst = i ? sw_pmax(worst, error) : error;
  }
  return swi_convert(worst, SW_F64);
}

static sw_value reason(int failure) {
  return swi_scalar_value(SW_I32, (swi_scalar){.i32 = failure});
}

static sw_value failure_at_start(const march *m) {
  const swi_ode *ode = m->ode;
  sw_value valid = sw_and(swi_all(sw_is_finite(m->targets)), sw_is_finite(ode->rtol));
  valid = sw_and(valid, swi_all(sw_is_finite(ode->atol)));
  valid = sw_and(valid, swi_all(sw_is_finite(ode->start.items[0])));
  return sw_ifelse(valid, reason(NO_FAILURE), reason(INVALID_INPUT));
}

/* A NaN from f only shortens the step, since a shorter one may stay inside its domain. If none
 * does, or the solution blows up, steps shrink until they no longer move the time. */
static sw_value failure_after(const march *m, const sw_value *carry, sw_value error) {
  sw_value moves = sw_gt(carry[PROPOSED], sw_mul(carry[ELAPSED], 4 * DBL_EPSILON));
  sw_value stuck = sw_ifelse(sw_is_finite(error), reason(STEP_UNDERFLOW), reason(NOT_FINITE));
  sw_value may_try = sw_lt(carry[TRIES], m->ode->max_steps);
  return sw_ifelse(moves, sw_ifelse(may_try, reason(NO_FAILURE), reason(TOO_MANY_STEPS)), stuck);
}

static void can_try(void *context, const sw_value *in, sw_value *out) {
  const march *m = context;
  *out = sw_and(sw_lt(in[ELAPSED], m->target), sw_eq(in[FAILURE], NO_FAILURE));
}

/* A step that is rejected leaves its stages in the carry. No row reads them: the loop goes on until
 * it accepts one that passes the target, or else the target is not reached. */
static void try_step(void *context, const sw_value *in, sw_value *out) {
  const march *m = context;
  sw_value wanted = sw_pmin(sw_add(in[ELAPSED], in[PROPOSED]), m->span);
  sw_value end = m->timed.count ? up_to_flip(m, in, wanted) : wanted;
  /* A row must be on the same side of a jump as its time is, so a tiny step stops at the target. */
  if (m->watched.count)
    end =
        sw_ifelse(sw_le(sw_sub(end, in[ELAPSED]), tiny_step(m, in)), sw_pmin(end, m->target), end);
  step_to(m, end, in, out);
  sw_value overshoots = m->watched.count ? overshoots_jump(m, in, out) : SWI_NOTHING;
  sw_value error = worst_error(m, in, out);
  if (m->watched.count) error = sw_ifelse(overshoots, sw_pmax(error, halving_error), error);
  sw_value accepted = sw_le(error, 1);
  sw_value ideal = sw_mul(sw_pow(error, -1.0 / swi_ode_error_order(m->ode->method)), safety);
  sw_value factor = sw_ifelse(sw_gt(ideal, most_shrinkage), ideal, most_shrinkage);
  out[PROPOSED] = sw_mul(out[LATEST], sw_pmin(factor, in[GROWTH]));
  if (m->ode->jumps.f.id)
    out[PROPOSED] = sw_ifelse(sw_and(sw_lt(end, wanted), accepted), in[PROPOSED], out[PROPOSED]);
  out[GROWTH] = sw_ifelse(accepted, real(m->timed.count ? wary_growth : most_growth), real(1));
  out[TRIES] = sw_add(in[TRIES], 1);
  out[MESH] = swi_update_axis(in[MESH], 0, in[STEPS], sw_ifelse(accepted, end, NAN));

  for (int i = 0; i < REPLAY_OWN; i++) out[i] = sw_ifelse(accepted, out[i], in[i]);
  for (int i = m->n_own; i < m->n_own + m->n_blocks; i++)
    out[i] = sw_ifelse(accepted, out[i], in[i]);
  out[FAILURE] = failure_after(m, out, error);
}

/* The steps of a mesh */

static void can_follow(void *context, const sw_value *in, sw_value *out) {
  const march *m = context;
  *out = sw_and(sw_lt(in[ELAPSED], m->target), sw_is_finite(swi_index_axis(m->mesh, 0, in[STEPS])));
}

static void follow_mesh(void *context, const sw_value *in, sw_value *out) {
  const march *m = context;
  step_to(m, swi_index_axis(m->mesh, 0, in[STEPS]), in, out);
  if (m->ode->jumps.f.id)
    cross_if(sw_le(out[LATEST], sw_mul(tiny_step(m, in), most_growth)), m, in, out);
}

/* A replay holds the times fixed, so a step joins each real time to its fixed copy. That step has
 * size 0 and changes no value, but it has the solution's derivatives in the time, up to the order
 * of the method. */
static sw_status bridge(const march *m, sw_value time, bool to_fixed, sw_value *blocks) {
  if (!m->mesh.id || m->ode->has_fixed_times) return SW_OK;
  sw_value fixed = swi_unary(SWI_STOP_GRADIENT, time), *stages = swi_new_values(m->n_blocks);
  if (!stages) return swi_failure();
  sw_value from = to_fixed ? time : fixed, to = to_fixed ? fixed : time;
  swi_ode_apply(m->ode, m->ode->stages, (sw_value[]){from, to, sw_sub(to, from)}, blocks, stages);
  for (int i = 0; i < m->n_blocks; i++)
    blocks[i] = sw_add(blocks[i], swi_ode_change(m->ode->method, stages[i]));
  return SW_OK;
}

/* The scan over the times */

enum { TARGET, TIME, PER_TIME };

static sw_status reach_time(march m, const sw_value *in, sw_value *out) {
  const sw_value *given = in + m.n_carry;
  m.target = given[TARGET];
  m.time = swi_unary(SWI_STOP_GRADIENT, given[TIME]);
  SWI_TRY(m.mesh.id ? swi_while(m.n_carry, in, can_follow, follow_mesh, &m, out)
                    : swi_while(m.n_carry, in, can_try, try_step, &m, out));
  sw_value reached = sw_le(m.target, out[ELAPSED]);
  sw_value back = sw_div(sw_sub(out[ELAPSED], m.target), out[LATEST]);
  back = as_time(&m, sw_ifelse(reached, back, 0));
  sw_value *ends = out + m.n_own, *stages = ends + m.n_blocks, *rows = out + m.n_carry;
  for (int i = 0; i < m.n_blocks; i++)
    rows[i] = sw_add(ends[i], swi_ode_way_back(m.ode->method, stages[i], back));
  SWI_TRY(bridge(&m, given[TIME], false, rows));
  for (int i = 0; i < m.n_blocks; i++) rows[i] = sw_ifelse(reached, rows[i], NAN);
  return SW_OK;
}

static void bind_time(void *context, const sw_value *in, sw_value *out) {
  const march *m = context;
  if (reach_time(*m, in, out) != SW_OK) swi_poison_all(m->n_carry + m->n_blocks, out);
}

static sw_status explain(const march *m, const sw_value *last) {
  static const char *const reasons[] = {
      [INVALID_INPUT] = "needs finite times in order, a finite start and valid tolerances",
      [NOT_FINITE] = "cannot go on from time {}, where the slopes or the solution are not finite",
      [STEP_UNDERFLOW] = "cannot go on from time {}: its steps no longer move the time",
      [TOO_MANY_STEPS] = "has used up `max_steps` at time {}"};
  const swi_ode *ode = m->ode;
  swi_values operands = SWI_JOIN(swi_view(&ode->times, 1), ode->start, ode->parameters);
  /* The step that reaches the end may also be the last one allowed. */
  sw_value stops_short = sw_not(swi_all(sw_le(m->targets, last[ELAPSED])));
  for (int failure = INVALID_INPUT; failure < SWI_COUNT_OF(reasons); failure++)
    SWI_TRY(swi_explain_failure(sw_and(stops_short, sw_eq(last[FAILURE], failure)), operands,
                                time_at(m, last[ELAPSED]), reasons[failure]));
  return SW_OK;
}

/* Gives the last carry and then the rows, in scratch memory; NULL on failure. */
static sw_value *run(march *m, int64_t mesh_size) {
  const swi_ode *ode = m->ode;
  sw_value *in = swi_new_values(m->n_carry + PER_TIME);
  sw_value *out = swi_new_values(m->n_carry + m->n_blocks);
  if (!in || !out) return NULL;
  in[ELAPSED] = real(0);
  in[NOW] = as_time(m, m->first);
  in[LATEST] = real(1);
  in[STEPS] = swi_zeros(swi_scalar_type(SW_I64));
  if (!m->mesh.id) {
    if (swi_ode_watch(ode, &m->timed, &m->watched) != SW_OK) return NULL;
    in[PROPOSED] = sw_mul(m->span, first_step);
    in[GROWTH] = real(most_growth);
    in[TRIES] = in[STEPS];
    in[FAILURE] = failure_at_start(m);
    in[MESH] = swi_insert_axis(real(NAN), 0, mesh_size);
  }
  sw_value *blocks = in + m->n_own, *stages = blocks + m->n_blocks, *per_time = in + m->n_carry;
  for (int i = 0; i < m->n_blocks; i++) {
    blocks[i] = ode->start.items[i];
    stages[i] = swi_zeros(ode->stages->outputs.items[i]->type);
  }
  per_time[TARGET] = m->targets;
  per_time[TIME] = ode->times;
  if (bridge(m, swi_remove_axis(swi_slice_axis(ode->times, 0, 0, 1), 0), true, blocks) != SW_OK)
    return NULL;
  swi_scan_form form = {m->n_carry, PER_TIME, m->n_blocks, sw_count(ode->times), false};
  if (swi_scan(form, in, bind_time, m, out) != SW_OK) return NULL;
  return !swi_current.checks || m->mesh.id || explain(m, out) == SW_OK ? out : NULL;
}

/* Nothing reads the mesh of this march, so the simplifier drops it. */
static sw_status give_rows(march m, sw_value *rows) {
  const sw_value *out = run(&m, 1);
  return out ? swi_store(rows, swi_view(out + m.n_carry, m.n_blocks)) : swi_failure();
}

sw_status swi_ode_march(const swi_ode *ode, sw_value *rows) {
  return give_rows(plan(ode, SWI_NOTHING), rows);
}

sw_status swi_ode_replay(const swi_ode *ode, sw_value mesh, sw_value *rows) {
  SWI_TRY(sw_check(mesh));
  return give_rows(plan(ode, mesh), rows);
}

sw_value swi_ode_mesh(const swi_ode *ode) {
  swi_ode bounded = *ode;
  if (bounded.max_steps > LONGEST_MESH) bounded.max_steps = LONGEST_MESH;
  march m = plan(&bounded, SWI_NOTHING);
  const sw_value *out = run(&m, bounded.max_steps + 1);
  return out ? out[MESH] : swi_poison();
}
