/* A call that gives one of its operands, and the tangent of the other. */
#include "numerics/motion.h"

#include "transform/batch/rules.h"
#include "transform/call.h"
#include "transform/jvp/rules.h"

enum { VALUE, MOTION, OPERANDS };

static sw_status body_moving(sw_value data, int n_in, const sw_value *in, sw_value *out) {
  (void)data, (void)n_in;
  *out = in[VALUE];
  return SW_OK;
}

static sw_status jvp_moving(const swi_jvp *d, sw_value *out, sw_value *d_out) {
  *d_out = d->d_in[MOTION];
  return swi_bind_primal(d, out);
}

sw_value swi_moving_with(sw_value value, sw_value motion) {
  static const swi_call_rules rules = {
      .body = body_moving, .jvp = jvp_moving, .batch = swi_batch_call_leading};
  return swi_call_or_run("moving_with", &rules, OPERANDS, (sw_value[]){value, motion});
}
