/* Functions on the log scale, whose values and derivatives do not overflow. */
#include <swage/logscale.h>

#include <swage/arithmetic.h>
#include <swage/elementary.h>

#include "ops/arguments.h"
#include "ops/composite.h"
#include "ops/elementwise.h"
#include "ops/layout.h"

/* x - shift, whose exponential is at most 1. The shift is the maximum, and moves with it, so the
 * largest term has no tangent: its share p of the total may round to 1, and slopes that took the
 * form 1 - p would lose their digits. Results do not depend on the shift, so ties for the maximum
 * leave no mark on derivatives of any order. */
typedef struct {
  swi_reduction over;
  sw_value shift, shifted;
  sw_value leads; /* where x is the maximum */
} shifted_values;

static sw_status shift_down(sw_value x, sw_ints axes, shifted_values *values) {
  x = swi_to_float(x);
  SWI_TRY(swi_reduction_init(&values->over, swi_take(&x, SWI_FLOATS), axes));
  sw_value top = swi_reduce_by(SWI_MAX, x, &values->over);
  values->shift = sw_ifelse(sw_is_finite(top), top, 0);
  values->shifted = sw_sub(x, swi_spread(values->shift, &values->over));
  values->leads = sw_eq(x, swi_spread(top, &values->over));
  return SW_OK;
}

/* The 1 that a maximum adds to the total is left to log1p(), since it would absorb small terms. */
static sw_value log_total(const shifted_values *values) {
  sw_value terms = sw_exp(values->shifted);
  terms = sw_ifelse(values->leads, sw_sub(terms, 1), terms);
  sw_value ones = sw_ifelse(values->leads, swi_full_like(terms, 1), 0);
  sw_value ties = sw_sub(swi_reduce_by(SWI_SUM, ones, &values->over), 1);
  return sw_log1p(sw_add(swi_reduce_by(SWI_SUM, terms, &values->over), ties));
}

static sw_value logsumexp(sw_value x, sw_ints axes, unsigned flags) {
  shifted_values values;
  SWI_NEED(shift_down(x, axes, &values));
  SWI_NEED(swi_require_flags(flags, SW_KEEP_AXES));
  return swi_restore_axes(sw_add(log_total(&values), values.shift), &values.over, flags);
}

sw_value sw_logsumexp(sw_value x, sw_ints axes, unsigned flags) {
  SWI_RETURN_COMPOSITE("logsumexp", SWI_MOST_ELEMENTS(x), logsumexp(x, axes, flags));
}

static sw_value log_softmax(sw_value x, int axis) {
  shifted_values values;
  SWI_NEED(shift_down(x, SW_INTS(axis), &values));
  return sw_sub(values.shifted, swi_spread(log_total(&values), &values.over));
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
