/* Motions, and partial derivatives of formulas. */
#include "numerics/slopes.h"

#include <assert.h>

#include "transform/jvp/jvp.h"
#include "transform/jvp/rules.h"

sw_status swi_slopes_body(sw_value data, int n_in, const sw_value *in, sw_value *out) {
  (void)data;
  sw_value widest = in[0];
  for (int i = 1; i < n_in; i++)
    if (sw_rank(in[i]) > 0) widest = in[i];
  *out = swi_full_like(widest, 0);
  return sw_check(*out);
}

sw_status swi_slopes_jvp(const swi_jvp *d, sw_value *out, sw_value *d_out) {
  SWI_TRY(swi_bind_primal(d, out));
  const swi_slopes *s = (const swi_slopes *)swi_callee_of(d->params).rules;
  for (int k = 0; k < s->n_in; k++) {
    if (swi_is_zero(d->d_in[k])) continue;
    sw_value term = swi_elementwise(SWI_SCALE, SWI_COMMON, d->d_in[k], s->slope(k, d->in));
    *d_out = swi_add_tangents(*d_out, swi_broadcast_to(term, sw_shape(*out), SW_C_CONVENTION));
  }
  return sw_check(*d_out);
}

sw_value swi_motion_with(const swi_slopes *s, const sw_value *in) {
  return swi_call_or_run("motion", &s->rules, s->n_in, in);
}

sw_value swi_partial_of(swi_body formula, void *context, int n_in, const sw_value *in, int k) {
  assert(n_in <= SWI_MAX_POINTWISE_OPERANDS);
  const swi_closed *traced = swi_closed_of(swi_trace_flat(n_in, in, 1, formula, context));
  if (!traced) return swi_poison();
  assert(traced->graph->n_captures == 0);
  sw_value d_in[SWI_MAX_POINTWISE_OPERANDS] = {{0}}, slope = SWI_NOTHING;
  d_in[k] = swi_full_like(in[k], 1);
  SWI_NEED(swi_push_forward(traced->graph, in, d_in, &slope));
  return slope;
}
