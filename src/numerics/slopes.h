/* Derivatives in closed form, for a value whose own formula would give them slowly or badly.
 *
 * A *motion* is zero, but has the partial derivatives that are given for it. So
 * stop_gradient(value) + motion is the value, with those derivatives. Higher ones follow from the
 * formulas of the first. */
#ifndef SWI_NUMERICS_SLOPES_H
#define SWI_NUMERICS_SLOPES_H

#include "transform/pointwise.h"

typedef struct {
  swi_call_rules rules; /* SWI_SLOPES_RULES */
  int n_in;
  /* The partial derivative in operand `k`. It is asked only for operands
   * that move. */
  sw_value (*slope)(int k, const sw_value *in);
} swi_slopes;

#define SWI_SLOPES_RULES                                                                           \
  { .body = swi_slopes_body, .jvp = swi_slopes_jvp, .batch = swi_pointwise_batch }
sw_status swi_slopes_body(sw_value data, int n_in, const sw_value *in, sw_value *out);
sw_status swi_slopes_jvp(const struct swi_jvp *d, sw_value *out, sw_value *d_out);

/* The operands are f64. Each is a scalar or has the result's shape. `s` must be static. */
sw_value swi_motion_with(const swi_slopes *s, const sw_value *in);

/* The partial derivative in operand `k` of an elementwise formula, which closes over no value. */
sw_value swi_partial_of(swi_body formula, void *context, int n_in, const sw_value *in, int k);

#endif
