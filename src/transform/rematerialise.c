/* The rules of a call that is rematerialised. Its linear part is one statement, and the transpose
 * of that is the whole pullback of the graph, forward pass included:
 *
 *   y = f(x)     ==>     y = f(x); dy = linear(x, dx)     ==>     ct_x = pullback(f, x)(ct_y)
 */
#include "transform/rematerialise.h"

#include "transform/call.h"
#include "transform/jvp/jvp.h"
#include "transform/jvp/rules.h"
#include "transform/simplify.h"
#include "transform/transpose/rules.h"
#include "transform/transpose/transpose.h"

/* The linear call takes the operands, then a tangent for each. An operand that has none stands in
 * for it. The data is the graph, without effects. */
static sw_status transpose_rematerialised(const swi_transposition *t, sw_value *sums) {
  const swi_graph *graph = swi_held_graph(swi_callee_of(t->params).data);
  int n_in = graph->inputs.count;
  bool *moving_in = swi_new_flags(n_in), *moving_out = swi_differentiable_outputs(graph);
  swi_values given = swi_view(t->ct_out, t->stmt->n_out), ct_out = swi_blank(graph->outputs.count);
  sw_value *ct_in = swi_new_values(n_in);
  if (!moving_in || !moving_out || !ct_out.items || !ct_in) return swi_failure();
  for (int i = 0; i < n_in; i++) moving_in[i] = swi_is_linear(t, n_in + i);
  swi_deal(&given, moving_out, ct_out);
  SWI_TRY(swi_pull_back(graph, t->in, moving_in, ct_out.items, NULL, ct_in));
  for (int i = 0; i < n_in; i++) sums[n_in + i] = swi_add_tangents(sums[n_in + i], ct_in[i]);
  return SW_OK;
}

static sw_status jvp_rematerialised(const swi_jvp *d, sw_value *out, sw_value *d_out) {
  static const swi_call_rules rules = {.transpose = transpose_rematerialised};
  const swi_graph *graph = d->params->call.graph;
  if (!d->split) return swi_jvp_graph(graph, (swi_jvp_mode){0}, d->in, d->d_in, out, d_out);

  SWI_TRY(swi_bind_primal(d, out));
  int n_in = d->stmt->n_in, n_out = d->stmt->n_out;
  const bool *moving_out = swi_differentiable_outputs(graph);
  if (!moving_out) return swi_failure();
  swi_values in = SWI_JOIN(swi_view(d->in, n_in), swi_view(d->in, n_in));
  swi_values like = swi_chosen(swi_view(out, n_out), moving_out), tangents = swi_blank(n_out);
  if (!in.items || !like.items || !tangents.items) return swi_failure();
  if (like.count == 0) return SW_OK;
  for (int i = 0; i < n_in; i++)
    if (!swi_is_zero(d->d_in[i])) in.items[n_in + i] = d->d_in[i];
  swi_callee callee = {"rematerialised_tangent", &rules,
                       swi_closed_new(swi_drop_effects(graph), NULL, NULL)};
  SWI_TRY(
      swi_bind_transposable(callee, in.count, in.items, like.count, like.items, tangents.items));
  swi_deal(&tangents, moving_out, swi_view(d_out, n_out));
  return SW_OK;
}

sw_status swi_rematerialise(int n_in, const sw_value *in, int n_out, swi_body body, void *context,
                            sw_value *out) {
  static const swi_call_rules rules = {.jvp = jvp_rematerialised};
  return swi_bind_call((swi_callee){"rematerialised", &rules, SWI_NOTHING},
                       swi_trace_flat(n_in, in, n_out, body, context), in, out);
}
