/* Readings of switches, and the events between two of them. */
#include "numerics/events.h"

#include <math.h>

#include <swage/arithmetic.h>
#include <swage/elementary.h>

#include "numerics/problem.h"
#include "ops/numerics.h"
#include "transform/batch/batch.h"
#include "transform/jvp/jvp.h"

static int inputs_of(const swi_switches *s) { return s->graph->inputs.count - 1; }
static int results_of(const swi_switches *s) { return s->graph->outputs.count - 2; }

/* In scratch memory; NULL on failure, and if `in` is. */
static const sw_value *with_forced(const swi_switches *s, const sw_value *in, sw_value forced) {
  if (!forced.id) forced = swi_fill(&(swi_type){SW_F64, 1, {s->count}}, (swi_scalar){.f64 = NAN});
  swi_values all = SWI_JOIN(swi_view(in, inputs_of(s)), swi_view(&forced, 1));
  return all.items && swi_check_values(all.count, all.items) == SW_OK ? all.items : NULL;
}

static swi_reading reading_of(const swi_switches *s, sw_value *out) {
  int count = results_of(s);
  if (!out) return (swi_reading){{count, NULL}, swi_poison(), swi_poison()};
  return (swi_reading){{count, out}, out[count + SWI_GAPS], out[count + SWI_SIDES]};
}

swi_reading swi_read_switches(const swi_switches *s, const sw_value *in, sw_value forced) {
  sw_value *out = swi_new_values(s->graph->outputs.count);
  in = with_forced(s, in, forced);
  return reading_of(s, in && out && swi_graph_call(s->graph, in, out) == SW_OK ? out : NULL);
}

swi_reading swi_read_switches_at_each(const swi_switches *s, const sw_value *in, int64_t count) {
  sw_value *out = swi_new_values(s->graph->outputs.count);
  bool *mapped = swi_new_flags(s->graph->inputs.count);
  in = with_forced(s, in, SWI_NOTHING);
  if (!in || !out || !mapped) return reading_of(s, NULL);
  mapped[0] = true;
  return reading_of(s, swi_batch_graph(s->graph, in, mapped, count, out) == SW_OK ? out : NULL);
}

sw_value swi_gap_tangents(const swi_switches *s, bool split, const sw_value *in,
                          const sw_value *d_in, sw_value forced) {
  int n_out = s->graph->outputs.count, gaps = results_of(s) + SWI_GAPS;
  sw_value *out = swi_new_values(n_out), *d_out = swi_new_values(n_out);
  in = with_forced(s, in, forced);
  d_in = SWI_JOIN(swi_view(d_in, inputs_of(s)), swi_blank(1)).items;
  if (!in || !d_in || !out || !d_out) return swi_poison();
  SWI_NEED(swi_check_values(inputs_of(s), d_in));
  SWI_NEED(swi_jvp_graph(s->graph, (swi_jvp_mode){.split = split}, in, d_in, out, d_out));
  return swi_instantiate(d_out[gaps], s->graph->outputs.items[gaps]->type);
}

sw_value swi_gap_rates(const swi_switches *s, const sw_value *in, sw_value forced) {
  sw_value *way = swi_new_values(inputs_of(s));
  if (!in || !way) return swi_poison();
  way[0] = swi_full_like(in[0], 1);
  if (s->n_variables == 2) SWI_NEED(swi_store(way + 1, swi_read_switches(s, in, forced).results));
  return swi_gap_tangents(s, false, in, way, forced);
}

sw_value swi_flipped(sw_value before, sw_value after) {
  return sw_and(sw_ne(before, after), sw_not(sw_and(sw_is_nan(before), sw_is_nan(after))));
}

static sw_value positions_in(sw_value vector) {
  return swi_failed(vector) ? vector : swi_iota(SW_I32, sw_shape(vector), 0);
}

sw_value swi_force_first(sw_value sides, sw_value count) {
  return sw_ifelse(sw_lt(positions_in(sides), count), sides, NAN);
}

double swi_switch_resolution(sw_dtype dtype) { return pow(swi_epsilon(dtype), 0.75); }

/* Events */

/* The tangents of the gaps when all inputs but the first move, each in its own way. */
static sw_value probe_gaps(const swi_switches *s, const sw_value *in, sw_value forced) {
  sw_value *d_in = swi_new_values(inputs_of(s));
  if (!d_in) return swi_poison();
  for (int i = 1; i < inputs_of(s); i++)
    if (swi_can_have_tangent(s->graph->inputs.items[i]->type))
      d_in[i] = sw_mul(swi_irregular_like(in[i]), sqrt(i));
  return swi_gap_tangents(s, false, in, d_in, forced);
}

static sw_value first_among(const swi_switches *s, sw_value flags) {
  return swi_over_all(SWI_MIN, sw_ifelse(flags, positions_in(flags), s->count));
}

/* A switch may flip only because its gap jumps with an earlier one. A cause has a gap that changes
 * no more than its rate can explain, with a wide margin for rounding. */
swi_event swi_next_event(const swi_switches *s, const sw_value *before, const sw_value *after,
                         sw_value first) {
  enum { MARGIN = 4096 };
  before = swi_held_fixed(swi_view(before, inputs_of(s))).items;
  after = swi_held_fixed(swi_view(after, inputs_of(s))).items;
  if (!before || !after) return (swi_event){swi_poison(), swi_poison(), swi_poison()};
  swi_reading to = swi_read_switches(s, after, SWI_NOTHING);
  sw_value forced = swi_force_first(to.sides, first), rates = swi_gap_rates(s, before, forced);
  swi_reading from = swi_read_switches(s, before, forced);
  sw_value reach = sw_abs(sw_mul(rates, sw_mul(sw_sub(after[0], before[0]), MARGIN)));
  sw_value causes = sw_and(sw_and(swi_flipped(from.sides, to.sides), sw_is_finite(reach)),
                           sw_lt(sw_abs(sw_sub(to.gaps, from.gaps)), reach));
  sw_value cause = first_among(s, causes);

  sw_value speeds = sw_div(probe_gaps(s, before, forced), rates);
  sw_value own = swi_index_axis(speeds, 0, cause);
  sw_value slack =
      sw_mul(sw_abs(own), swi_least_difference(s->graph->inputs.items[0]->type->dtype));
  sw_value is_alike =
      sw_or(sw_le(sw_abs(sw_sub(speeds, own)), slack), sw_eq(positions_in(speeds), cause));
  return (swi_event){cause, first_among(s, sw_and(causes, sw_not(is_alike))), swi_any(causes)};
}
