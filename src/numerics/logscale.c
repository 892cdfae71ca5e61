/* Functions on the log scale, whose values and derivatives neither overflow nor cancel. */
#include <swage/logscale.h>

#include <math.h>

#include <swage/arithmetic.h>
#include <swage/elementary.h>

#include "numerics/motion.h"
#include "ops/arguments.h"
#include "ops/composite.h"
#include "ops/elementwise.h"
#include "ops/layout.h"

/* x - shift, whose exponential is at most 1. Results do not depend on the shift, so it may be held
 * constant, and ties for the maximum leave no mark on derivatives of any order. */
typedef struct {
  swi_reduction over;
  sw_value shift, shifted;
} shifted_values;

static void shift_by(sw_value x, sw_value shift, shifted_values *values) {
  values->shift = shift;
  values->shifted = sw_sub(x, swi_spread(shift, &values->over));
}

/* The sum of the exponentials, less the 1 of a maximum, which would absorb small terms. */
static sw_value excess(const shifted_values *values) {
  sw_value ones = sw_convert(sw_eq(values->shifted, 0), sw_dtype_of(values->shifted));
  sw_value terms = sw_sub(sw_exp(values->shifted), ones);
  sw_value ties = sw_sub(swi_reduce_by(SWI_SUM, ones, &values->over), 1);
  return sw_add(swi_reduce_by(SWI_SUM, terms, &values->over), ties);
}

/* The share p of a term that outweighs all others may round to 1, and a slope of the form 1 - p
 * would lose its digits. So there the shift moves with that term, which is left with no tangent. */
static sw_status shift_down(sw_value x, sw_ints axes, shifted_values *values) {
  x = swi_to_float(x);
  SWI_TRY(swi_reduction_init(&values->over, swi_take(&x, SWI_FLOATS), axes));
  sw_value top = swi_reduce_by(SWI_MAX, x, &values->over);
  shift_by(x, sw_ifelse(sw_is_finite(top), top, 0), values);
  if (!sw_tracing()) return SW_OK;
  /* That term is the one at 0, and nothing equals NaN. */
  sw_value level = sw_ifelse(sw_lt(excess(values), 1), swi_full_like(top, 0), NAN);
  sw_value dominant = sw_eq(values->shifted, swi_spread(level, &values->over));
  sw_value motion = swi_reduce_by(SWI_SUM, sw_ifelse(dominant, x, 0), &values->over);
  shift_by(x, swi_moving_with(values->shift, motion), values);
  return SW_OK;
}

static sw_value logsumexp(sw_value x, sw_ints axes, unsigned flags) {
  shifted_values values;
  SWI_NEED(shift_down(x, axes, &values));
  SWI_NEED(swi_require_flags(flags, SW_KEEP_AXES));
  return swi_restore_axes(sw_add(sw_log1p(excess(&values)), values.shift), &values.over, flags);
}

sw_value sw_logsumexp(sw_value x, sw_ints axes, unsigned flags) {
  SWI_RETURN_COMPOSITE("logsumexp", SWI_MOST_ELEMENTS(x), logsumexp(x, axes, flags));
}

static sw_value log_softmax(sw_value x, int axis) {
  shifted_values values;
  SWI_NEED(shift_down(x, SW_INTS(axis), &values));
  return sw_sub(values.shifted, swi_spread(sw_log1p(excess(&values)), &values.over));
}

sw_value sw_log_softmax(sw_value x, int axis) {
  SWI_RETURN_COMPOSITE("log_softmax", SWI_MOST_ELEMENTS(x), log_softmax(x, axis));
}

static sw_value softmax(sw_value x, int axis) {
  shifted_values values;
  SWI_NEED(shift_down(x, SW_INTS(axis), &values));
  sw_value weights = sw_exp(values.shifted);
  return sw_div(weights, swi_spread(swi_reduce_by(SWI_SUM, weights, &values.over), &values.over));
}

sw_value sw_softmax(sw_value x, int axis) {
  SWI_RETURN_COMPOSITE("softmax", SWI_MOST_ELEMENTS(x), softmax(x, axis));
}

/* max(x, 0) + log1p(exp(-|x|)), with one test for both corners. They then cancel at 0, where the
 * slopes of pmax and abs would give a second derivative of 0 for 1/4. */
static sw_value log1pexp(sw_value x) {
  x = swi_to_float(x);
  sw_value positive = sw_gt(x, 0);
  sw_value rest = sw_log1p(sw_exp(sw_ifelse(positive, sw_negate(x), x)));
  return sw_add(sw_ifelse(positive, x, 0), rest);
}

sw_value(sw_log1pexp)(sw_value x) {
  SWI_RETURN_COMPOSITE("log1pexp", SWI_MOST_ELEMENTS(x), log1pexp(x));
}

/* One test picks both operands, for the same reason. Equal infinities have a gap of 0. */
static sw_value logaddexp(sw_value a, sw_value b) {
  sw_value in[] = {a, b};
  SWI_NEED(swi_align(SWI_TO_FLOAT, SWI_FLOATS, 2, in));
  sw_value first = sw_gt(in[0], in[1]);
  sw_value high = sw_ifelse(first, in[0], in[1]), low = sw_ifelse(first, in[1], in[0]);
  sw_value gap = sw_ifelse(sw_and(sw_eq(low, high), sw_is_infinite(high)), 0, sw_sub(low, high));
  return sw_add(high, sw_log1p(sw_exp(gap)));
}

sw_value(sw_logaddexp)(sw_value a, sw_value b) {
  SWI_RETURN_COMPOSITE("logaddexp", SWI_MOST_ELEMENTS(a, b), logaddexp(a, b));
}
