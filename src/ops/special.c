/* Elementary and special functions that are composed from others, or take two operands. */
#include <swage/elementary.h>

#include <math.h>

#include <swage/arithmetic.h>

#include "ops/composite.h"
#include "ops/elementwise.h"
#include "ops/numerics.h"

static const double PI = 3.14159265358979323846;

/* Promotes two numeric operands to one float dtype. */
static sw_status promote_to_floats(sw_value *operands) {
  sw_dtype common;
  SWI_TRY(swi_promotion_target(SWI_COMMON, 2, operands, &common));
  SWI_TRY(swi_require_dtype("the operands", common, SWI_NUMERIC));
  return swi_apply_promotion(SWI_TO_FLOAT, SWI_FLOATS, 2, operands);
}

static sw_value of_two_floats(swi_prim prim, sw_value a, sw_value b) {
  sw_value operands[] = {a, b};
  SWI_NEED(promote_to_floats(operands));
  SWI_NEED(swi_broadcast_operands(2, operands));
  return swi_bind1(prim, NULL, 2, operands);
}

sw_value(sw_atan2)(sw_value y, sw_value x) {
  return SWI_OP("atan2", of_two_floats(SWI_ATAN2, y, x));
}

sw_value(sw_psigamma)(sw_value x, sw_value order) {
  return SWI_OP("psigamma", of_two_floats(SWI_PSIGAMMA, x, order));
}

/* A ratio of logarithms within its rounding error of a whole number is taken to be that number, or
 * floor(log10(1000)) would be 2. */
static sw_value log_ratio(sw_value x, sw_value log_of_base) {
  sw_value y = sw_div(sw_log(x), log_of_base);
  sw_value whole = sw_round(y, SW_NEAREST_EVEN);
  double epsilon = swi_epsilon(sw_dtype_of(y));
  return swi_snap(y, sw_le(sw_abs(sw_sub(y, whole)), sw_mul(sw_abs(whole), 2 * epsilon)), whole);
}

sw_value(sw_log2)(sw_value x) {
  SWI_RETURN_COMPOSITE("log2", SWI_MOST_ELEMENTS(x), log_ratio(x, sw_real(log(2))));
}
sw_value(sw_log10)(sw_value x) {
  SWI_RETURN_COMPOSITE("log10", SWI_MOST_ELEMENTS(x), log_ratio(x, sw_real(log(10))));
}

static sw_value log_base(sw_value x, sw_value base) {
  sw_value operands[] = {x, base};
  SWI_NEED(promote_to_floats(operands));
  return log_ratio(operands[0], sw_log(operands[1]));
}

sw_value(sw_log_base)(sw_value x, sw_value base) {
  SWI_RETURN_COMPOSITE("log_base", SWI_MOST_ELEMENTS(x, base), log_base(x, base));
}

/* x = quarter / 2 + rest, up to whole turns and without rounding. `quarter` is whole, from -2 to 2,
 * and `rest` is at most 1/4 in size. */
typedef struct {
  sw_value quarter, rest;
} half_turns;

static half_turns reduce_turns(sw_value x) {
  x = swi_to_float(x);
  x = sw_sub(x, sw_mul(sw_round(sw_mul(x, 0.5), SW_NEAREST_EVEN), 2));
  sw_value quarter = sw_round(sw_mul(x, 2), SW_NEAREST_EVEN);
  return (half_turns){quarter, sw_sub(x, sw_mul(quarter, 0.5))};
}

/* The sine of pi * x plus `lead` quarter turns, which is 0 or 1. */
static sw_value sine_of_turns(sw_value x, int lead) {
  half_turns turns = reduce_turns(x);
  sw_value quarter = lead ? sw_add(turns.quarter, lead) : turns.quarter;
  sw_value angle = sw_mul(turns.rest, PI);
  sw_value size = sw_ifelse(swi_is_odd(quarter), sw_cos(angle), sw_sin(angle));
  /* Subtracting from 0, unlike negating, gives no -0. */
  return sw_ifelse(sw_or(sw_lt(quarter, 0), sw_gt(quarter, 1)), sw_sub(0, size), size);
}

sw_value(sw_sinpi)(sw_value x) {
  SWI_RETURN_COMPOSITE("sinpi", SWI_MOST_ELEMENTS(x), sine_of_turns(x, 0));
}
sw_value(sw_cospi)(sw_value x) {
  SWI_RETURN_COMPOSITE("cospi", SWI_MOST_ELEMENTS(x), sine_of_turns(x, 1));
}

static sw_value tangent_of_turns(sw_value x) {
  half_turns turns = reduce_turns(x);
  sw_value tangent = swi_snap(sw_tan(sw_mul(turns.rest, PI)), sw_eq(sw_abs(turns.rest), 0.25),
                              sw_sign(turns.rest));
  sw_value turned = sw_div(-1, swi_nan_where(sw_eq(turns.rest, 0), tangent));
  return sw_ifelse(swi_is_odd(turns.quarter), turned, tangent);
}

sw_value(sw_tanpi)(sw_value x) {
  SWI_RETURN_COMPOSITE("tanpi", SWI_MOST_ELEMENTS(x), tangent_of_turns(x));
}

static sw_value gamma_of(sw_value x) {
  x = swi_to_float(x);
  sw_value below = sw_floor(x), is_whole = sw_eq(below, x);
  sw_value size = sw_exp(sw_lgamma(x));
  /* Factorials are whole. */
  size = swi_snap(size, is_whole, sw_round(size, SW_NEAREST_EVEN));
  sw_value y = sw_ifelse(sw_and(sw_lt(x, 0), swi_is_odd(below)), sw_negate(size), size);
  return swi_nan_where(sw_and(is_whole, sw_le(x, 0)), y);
}

sw_value(sw_gamma)(sw_value x) { SWI_RETURN_COMPOSITE("gamma", SWI_MOST_ELEMENTS(x), gamma_of(x)); }
