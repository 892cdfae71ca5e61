/* Functions on the log scale, whose values and derivatives do not overflow. */
#include <swage/logscale.h>

#include <swage/arithmetic.h>
#include <swage/elementary.h>

#include "ops/arguments.h"
#include "ops/elementwise.h"
#include "ops/layout.h"

/* x - shift, whose exponential is at most 1. Results do not depend on the shift, so it is held
 * constant, and ties for the maximum leave no mark on derivatives of any order. */
typedef struct {
  swi_reduction over;
  sw_value shift, shifted;
} shifted_values;

static sw_status shift_down(sw_value x, sw_ints axes, shifted_values *values) {
  x = swi_to_float(x);
  SWI_TRY(swi_reduction_init(&values->over, swi_take(&x, SWI_FLOATS), axes));
  sw_value top = swi_reduce_by(SWI_MAX, swi_unary(SWI_STOP_GRADIENT, x), &values->over);
  values->shift = sw_ifelse(sw_is_finite(top), top, 0);
  values->shifted = sw_sub(x, swi_spread(values->shift, &values->over));
  return SW_OK;
}

static sw_value log_total(const shifted_values *values) {
  return sw_log(swi_reduce_by(SWI_SUM, sw_exp(values->shifted), &values->over));
}

static sw_value logsumexp(sw_value x, sw_ints axes, unsigned flags) {
  shifted_values values;
  SWI_NEED(shift_down(x, axes, &values));
  SWI_NEED(swi_require_flags(flags, SW_KEEP_AXES));
  return swi_restore_axes(sw_add(log_total(&values), values.shift), &values.over, flags);
}

sw_value sw_logsumexp(sw_value x, sw_ints axes, unsigned flags) {
  return SWI_OP("logsumexp", logsumexp(x, axes, flags));
}

static sw_value log_softmax(sw_value x, int axis) {
  shifted_values values;
  SWI_NEED(shift_down(x, SW_INTS(axis), &values));
  return sw_sub(values.shifted, swi_spread(log_total(&values), &values.over));
}

sw_value sw_log_softmax(sw_value x, int axis) {
  return SWI_OP("log_softmax", log_softmax(x, axis));
}

static sw_value softmax(sw_value x, int axis) {
  shifted_values values;
  SWI_NEED(shift_down(x, SW_INTS(axis), &values));
  sw_value weights = sw_exp(values.shifted);
  return sw_div(weights, swi_spread(swi_reduce_by(SWI_SUM, weights, &values.over), &values.over));
}

sw_value sw_softmax(sw_value x, int axis) { return SWI_OP("softmax", softmax(x, axis)); }

/* max(x, 0) + log1p(exp(-|x|)), with one test for both corners. They then cancel at 0, where the
 * slopes of pmax and abs would give a second derivative of 0 for 1/4. */
static sw_value log1pexp(sw_value x) {
  x = swi_to_float(x);
  sw_value positive = sw_gt(x, 0);
  sw_value rest = sw_log1p(sw_exp(sw_ifelse(positive, sw_negate(x), x)));
  return sw_add(sw_ifelse(positive, x, 0), rest);
}

sw_value(sw_log1pexp)(sw_value x) { return SWI_OP("log1pexp", log1pexp(x)); }
