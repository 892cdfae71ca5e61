/* Making the graphs of a problem and of its sensitivities, and keeping them in a call. */
#include "numerics/ode/system.h"

#include <string.h>

#include <swage/arithmetic.h>

#include "transform/batch/rules.h"
#include "transform/jvp/jvp.h"
#include "transform/simplify.h"

static swi_values inputs_for(const swi_ode *ode, const sw_value *step, const sw_value *blocks) {
  return SWI_JOIN(swi_view(step, SWI_STEP_SCALARS), swi_view(blocks, ode->start.count),
                  ode->parameters);
}

void swi_ode_apply(const swi_ode *ode, const swi_graph *graph,
                   const sw_value step[SWI_STEP_SCALARS], const sw_value *blocks, sw_value *out) {
  const sw_value *in = inputs_for(ode, step, blocks).items;
  if (!in || swi_graph_call(graph, in, out) != SW_OK) swi_poison_all(ode->start.count, out);
}

void swi_ode_cross(const swi_ode *ode, const sw_value step[SWI_STEP_SCALARS],
                   const sw_value *blocks, sw_value *out) {
  const swi_closed *crossing = swi_closed_of(ode->jumps.crossing);
  swi_ode with_constants = *ode;
  with_constants.parameters =
      SWI_JOIN(ode->parameters, swi_view(crossing->captures, crossing->graph->n_captures));
  swi_ode_apply(&with_constants, crossing->graph, step, blocks, out);
}

sw_value swi_ode_tolerance(const swi_ode *ode, sw_value magnitude) {
  SWI_NEED(sw_check(magnitude));
  sw_value atol = swi_broadcast(ode->atol, sw_shape(magnitude), SW_INTS(sw_rank(magnitude) - 1));
  return sw_add(atol, sw_mul(ode->rtol, magnitude));
}

/* Traces a body on the inputs that the graphs of `ode` take, with the type of `third` for the last
 * of a step's scalars. */
static sw_value trace(const swi_ode *ode, sw_value third, swi_body body, void *context) {
  swi_values like = inputs_for(ode, (sw_value[]){ode->rtol, ode->rtol, third}, ode->start.items);
  if (!like.items) return swi_poison();
  return swi_trace_flat(like.count, like.items, ode->start.count, body, context);
}

/* Gives `ode` two graphs that are fresh from trace(). What they closed over joins the parameters.
 */
static sw_status adopt(swi_ode *ode, sw_value stages, sw_value slopes) {
  swi_closed *first = swi_closed_of(stages), *second = first ? swi_closed_of(slopes) : NULL;
  if (!second) return swi_failure();
  SWI_TRY(swi_share_captures(first, second));
  ode->stages = first->graph;
  ode->slopes = second->graph;
  ode->parameters = SWI_JOIN(ode->parameters, swi_view(first->captures, first->graph->n_captures));
  return ode->parameters.items ? SW_OK : swi_failure();
}

/* The user's problem */

typedef struct {
  sw_ode_method method;
  sw_value f;
} definition;

enum { Y = SWI_STEP_SCALARS, DELAY };

static void bind_stages(void *context, const sw_value *in, sw_value *out) {
  const definition *d = context;
  const sw_value step[] = {sw_add(in[SWI_STEP_FROM], in[DELAY]), sw_add(in[SWI_STEP_TO], in[DELAY]),
                           in[SWI_STEP_SIZE]};
  *out = swi_ode_stages(d->method, d->f, step, in[Y]);
}

static void bind_slope(void *context, const sw_value *in, sw_value *out) {
  const definition *d = context;
  *out = swi_ode_slope(d->f, sw_add(in[SWI_STEP_FROM], in[DELAY]), in[Y]);
}

sw_status swi_ode_define(swi_ode *ode, sw_value f) {
  definition d = {ode->method, f};
  sw_value delay = swi_full_like(ode->rtol, 0);
  ode->parameters = SWI_JOIN(swi_view(&delay, 1));
  sw_value stages = trace(ode, ode->rtol, bind_stages, &d);
  SWI_TRY(sw_check(stages));
  return adopt(ode, stages, trace(ode, ode->rtol, bind_slope, &d));
}

static sw_status silence(const swi_graph **graph) {
  if (!(*graph)->effects) return SW_OK;
  sw_value quiet = swi_closed_new(swi_drop_effects(*graph), NULL, NULL);
  SWI_TRY(sw_check(quiet));
  *graph = swi_held_graph(quiet);
  return SW_OK;
}

sw_status swi_ode_silence(swi_ode *ode) {
  SWI_TRY(silence(&ode->stages));
  return silence(&ode->slopes);
}

/* The larger problem */

typedef struct {
  const swi_ode *smaller;
  int64_t directions;
  swi_values constants; /* that the smaller graph closed over, beyond the parameters */
  swi_joint joint;
} enlargement;

static sw_status batch_joint(const enlargement *e, const sw_value *in, sw_value *out) {
  int n_blocks = e->smaller->start.count;
  swi_values rest = swi_view(in, e->joint.n_in + e->joint.n_d_in - e->constants.count);
  swi_values primal = swi_next(&rest, SWI_STEP_SCALARS + n_blocks);
  swi_values sensitivities = swi_next(&rest, n_blocks);
  swi_values parameters = swi_next(&rest, e->smaller->parameters.count), seeds = rest;
  swi_values all =
      SWI_JOIN(primal, parameters, e->constants, sensitivities, seeds, e->joint.captures);
  if (!all.items) return swi_failure();
  SWI_TRY(swi_batch_slices(e->joint.graph, all.items, (swi_slices){.size = e->directions}, out));
  for (int i = 0; i < n_blocks; i++)
    out[n_blocks + i] = swi_as_mapped(out[n_blocks + i], e->joint.d_out[i], e->directions);
  return SW_OK;
}

static void bind_enlarged(void *context, const sw_value *in, sw_value *out) {
  const enlargement *e = context;
  if (batch_joint(e, in, out) != SW_OK) swi_poison_all(2 * e->smaller->start.count, out);
}

static sw_value enlarge_graph(const swi_ode *larger, enlargement e, const swi_graph *graph,
                              const bool *moving) {
  const bool *every_block = moving + SWI_STEP_SCALARS;
  SWI_NEED(swi_trace_joint(graph, (swi_jvp_mode){0}, moving, every_block, &e.joint));
  const sw_value *third = swi_abstract_nodes(graph->inputs.items + SWI_STEP_SIZE, 1);
  return third ? trace(larger, *third, bind_enlarged, &e) : swi_poison();
}

static sw_value with_positions(sw_value list, int count, const bool *flags) {
  const swi_list *known = swi_as_list(list);
  swi_values all = SWI_JOIN(swi_view(known->items, known->count), swi_blank(count));
  if (!all.items) return swi_poison();
  all.count = known->count;
  for (int i = 0; i < count; i++)
    if (flags[i]) all.items[all.count++] = sw_static_int(i);
  return sw_list(all.count, all.items, NULL);
}

/* It comes last, when `larger` has all of its parameters. */
static sw_status enlarge_jumps(swi_ode *larger, enlargement e, const bool *moving) {
  const swi_closed *crossing = swi_closed_of(e.smaller->jumps.crossing);
  const swi_graph *graph = crossing->graph;
  bool *of_crossing = swi_new_flags(graph->inputs.count);
  if (!of_crossing) return swi_failure();
  memcpy(of_crossing, moving, (size_t)swi_own_inputs(graph));
  e.constants = swi_view(crossing->captures, graph->n_captures);
  larger->jumps.crossing = enlarge_graph(larger, e, graph, of_crossing);
  SWI_TRY(sw_check(larger->jumps.crossing));
  larger->jumps.moving = with_positions(larger->jumps.moving, e.smaller->parameters.count,
                                        moving + SWI_STEP_SCALARS + e.smaller->start.count);
  return sw_check(larger->jumps.moving);
}

sw_status swi_ode_enlarge(const swi_ode *ode, int64_t directions, const sw_value *seeds,
                          swi_ode *larger) {
  int n_blocks = ode->start.count, n_seeds = n_blocks + ode->parameters.count;
  bool *moving = swi_new_flags(SWI_STEP_SCALARS + n_seeds);
  swi_values sensitivities = SWI_JOIN(swi_view(seeds, n_blocks));
  if (!moving || !sensitivities.items) return swi_failure();
  bool *seeded = moving + SWI_STEP_SCALARS;
  for (int i = 0; i < n_seeds; i++) seeded[i] = i < n_blocks || !swi_is_zero(seeds[i]);
  for (int i = 0; i < n_blocks; i++)
    if (swi_is_zero(seeds[i]))
      sensitivities.items[i] =
          swi_insert_axis(swi_full_like(ode->start.items[i], 0), 0, directions);

  swi_values of_parameters = swi_view(seeds + n_blocks, ode->parameters.count);
  *larger = *ode;
  larger->start = SWI_JOIN(ode->start, sensitivities);
  larger->parameters = SWI_JOIN(ode->parameters, swi_chosen(of_parameters, seeded + n_blocks));
  if (!larger->start.items || !larger->parameters.items) return swi_failure();
  enlargement e = {ode, directions, .constants = swi_view(NULL, 0)};
  sw_value stages = enlarge_graph(larger, e, ode->stages, moving);
  SWI_TRY(sw_check(stages));
  SWI_TRY(adopt(larger, stages, enlarge_graph(larger, e, ode->slopes, moving)));
  return ode->jumps.f.id ? enlarge_jumps(larger, e, moving) : SW_OK;
}

/* Calls */

enum { STAGES, SLOPES, METHOD, MAX_STEPS, HAS_FIXED_TIMES, JUMPS };

sw_status swi_ode_call(const char *name, const swi_call_rules *rules, const swi_ode *ode, int n_out,
                       sw_value *out) {
  const swi_ode_jumps *j = &ode->jumps;
  sw_value data =
      SW_LIST(swi_hold_graph(ode->stages), swi_hold_graph(ode->slopes), sw_static_int(ode->method),
              sw_static_int(ode->max_steps), sw_static_int(ode->has_fixed_times),
              j->f.id ? SW_LIST(j->f, j->crossing, j->moving) : sw_null());
  const sw_value leading[] = {ode->times, ode->rtol, ode->atol};
  swi_values in = SWI_JOIN(swi_view(leading, SWI_ODE_START), ode->start, ode->parameters);
  SWI_TRY(sw_check(data));
  if (!in.items) return swi_failure();
  return swi_trace_call((swi_callee){name, rules, data}, in.count, in.items, n_out, out);
}

sw_status swi_ode_of_call(sw_value data, const sw_value *in, swi_ode *ode) {
  const sw_value *items = swi_as_list(data)->items;
  int64_t method = 0, max_steps = 0, has_fixed_times = 0;
  SWI_TRY(sw_static_int_of(items[METHOD], &method));
  SWI_TRY(sw_static_int_of(items[MAX_STEPS], &max_steps));
  SWI_TRY(sw_static_int_of(items[HAS_FIXED_TIMES], &has_fixed_times));
  const swi_graph *stages = swi_held_graph(items[STAGES]);
  swi_values rest = swi_view(in + SWI_ODE_START, stages->inputs.count - SWI_STEP_SCALARS);
  swi_values start = swi_next(&rest, stages->outputs.count);
  *ode = (swi_ode){.method = (sw_ode_method)method,
                   .max_steps = max_steps,
                   .has_fixed_times = has_fixed_times,
                   .stages = stages,
                   .slopes = swi_held_graph(items[SLOPES]),
                   .times = in[SWI_ODE_TIMES],
                   .rtol = in[SWI_ODE_RTOL],
                   .atol = in[SWI_ODE_ATOL],
                   .start = start,
                   .parameters = rest};
  const swi_list *jumps = swi_as_list(items[JUMPS]);
  if (jumps) ode->jumps = (swi_ode_jumps){jumps->items[0], jumps->items[1], jumps->items[2]};
  return SW_OK;
}
