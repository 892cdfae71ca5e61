/* Functions with steps and corners: rounding, flooring division, signs and bounds. */
#include <float.h>
#include <math.h>

#include <swage/construction.h>
#include <swage/prim.h>

#include "ops/arguments.h"
#include "ops/composite.h"
#include "ops/elementwise.h"
#include "ops/integers.h"
#include "ops/numerics.h"
#include "runtime/ensure.h"

static sw_value clamp(sw_value x, sw_value min, sw_value max) {
  sw_value operands[] = {x, min, max};
  SWI_NEED(swi_align(SWI_LIKE_FIRST, SWI_ANY, 3, operands));
  return swi_bind1(SWI_CLAMP, NULL, 3, operands);
}

sw_value(sw_clamp)(sw_value x, sw_value min, sw_value max) {
  return SWI_OP("clamp", clamp(x, min, max));
}

sw_value sw_abs(sw_value x) {
  return SWI_OP("abs", swi_bind_exact(SWI_ABS, NULL, 1, (sw_value[]){swi_countable(x)}));
}

static sw_value sign(sw_value x) {
  const swi_type *type = swi_take(&x, SWI_NUMERIC);
  if (!type) return swi_poison();
  return swi_dtype_in(type->dtype, SWI_SIGNED) ? swi_unary(SWI_SIGN, x) : sw_pmin(x, 1);
}

sw_value sw_sign(sw_value x) { return SWI_OP("sign", sign(x)); }

static sw_value to_whole(swi_prim prim, sw_value x) {
  const swi_type *type = swi_take(&x, SWI_NUMERIC);
  if (!type) return swi_poison();
  return swi_is_float(type->dtype) ? swi_unary(prim, x) : x;
}

sw_value sw_floor(sw_value x) { return SWI_OP("floor", to_whole(SWI_FLOOR, x)); }
sw_value sw_ceiling(sw_value x) { return SWI_OP("ceiling", to_whole(SWI_CEILING, x)); }

static sw_value towards_zero(sw_value x) {
  const swi_type *type = swi_take(&x, SWI_NUMERIC);
  if (!type) return swi_poison();
  return swi_is_float(type->dtype) ? sw_ifelse(sw_lt(x, 0), sw_ceiling(x), sw_floor(x)) : x;
}

sw_value sw_trunc(sw_value x) { return SWI_OP("trunc", towards_zero(x)); }

static sw_value to_nearest(sw_value x, sw_rounding method, unsigned allowed) {
  if (!swi_take(&x, allowed)) return swi_poison();
  switch (method) {
  case SW_NEAREST_EVEN: return to_whole(SWI_ROUND_EVEN, x);
  case SW_AWAY_FROM_ZERO: return to_whole(SWI_ROUND_AWAY, x);
  default: return swi_invalid("%d is no method of rounding", (int)method);
  }
}

sw_value sw_round(sw_value x, sw_rounding method) {
  return SWI_OP("round", to_nearest(x, method, SWI_NUMERIC));
}

sw_value sw_prim_round(sw_value x, sw_rounding method) {
  return SWI_OP("prim_round", to_nearest(x, method, SWI_FLOATS));
}

/* Where truncating and flooring division differ: the remainder and `b` have opposite signs. */
static sw_value opposite_signs(sw_value rest, sw_value b) {
  return sw_or(sw_and(sw_lt(rest, 0), sw_gt(b, 0)), sw_and(sw_gt(rest, 0), sw_lt(b, 0)));
}

static sw_status take_division(sw_value *operands) {
  SWI_TRY(swi_promote_to_numbers(2, operands));
  SWI_TRY(swi_broadcast_operands(2, operands));
  return swi_ensure_divisor(operands[0], operands[1]);
}

static sw_value mod(sw_value a, sw_value b) {
  sw_value operands[] = {a, b};
  SWI_NEED(take_division(operands));
  b = operands[1];
  sw_dtype dtype = sw_dtype_of(b);
  sw_value rest = swi_binary(SWI_REMAINDER, operands[0], b);
  if (!swi_dtype_in(dtype, SWI_SIGNED)) return rest;
  rest = sw_add(rest, sw_ifelse(opposite_signs(rest, b), b, 0));
  /* A tiny remainder of the other sign is lost in that sum, which leaves `b` itself. R then gives
   * 0, unless `b` is so large that whole numbers are lost too. */
  if (!swi_is_float(dtype)) return rest;
  sw_value is_lost = sw_and(sw_eq(rest, b), sw_le(sw_abs(b), 1 / DBL_EPSILON));
  return swi_snap(rest, is_lost, swi_full_like(rest, 0));
}

sw_value(sw_mod)(sw_value a, sw_value b) {
  SWI_RETURN_COMPOSITE("mod", SWI_MOST_ELEMENTS(a, b), mod(a, b));
}

static sw_value floor_div(sw_value a, sw_value b) {
  sw_value operands[] = {a, b};
  SWI_NEED(take_division(operands));
  a = operands[0];
  b = operands[1];
  sw_dtype dtype = sw_dtype_of(a);
  sw_value quotient = swi_binary(SWI_DIV, a, b);
  if (!swi_dtype_in(dtype, SWI_SIGNED)) return quotient;
  if (!swi_is_float(dtype)) {
    sw_value fits = sw_or(sw_ne(b, -1), sw_ne(a, swi_scalar_value(dtype, swi_lowest(dtype))));
    SWI_NEED(swi_ensure(fits, 1, &a, "%s cannot hold {} divided by -1", sw_dtype_name(dtype)));
  }
  sw_value rest = swi_binary(SWI_REMAINDER, a, b);
  /* floor(a / b) would be one too many where the division rounds up to a whole number. */
  if (swi_is_float(dtype))
    quotient =
        swi_unary(SWI_ROUND_EVEN, sw_ifelse(sw_is_nan(rest), quotient, sw_div(sw_sub(a, rest), b)));
  return sw_sub(quotient, swi_convert(opposite_signs(rest, b), dtype));
}

sw_value(sw_floor_div)(sw_value a, sw_value b) {
  SWI_RETURN_COMPOSITE("floor_div", SWI_MOST_ELEMENTS(a, b), floor_div(a, b));
}

/* Whether to take the upper of two candidates, from the distances to them. */
static sw_value goes_up(sw_value down, sw_value up, sw_value lower_is_odd) {
  return sw_or(sw_lt(up, down), sw_and(sw_eq(up, down), lower_is_odd));
}

static sw_value round_integers(sw_value x, sw_dtype dtype, int digits) {
  if (digits >= 0) return x;
  double power = pow(10, -(double)digits);
  if (!swi_scalar_fits((swi_scalar){.f64 = power}, SW_F64, dtype)) return sw_zeros_like(x);
  sw_value unit = swi_scalar_value(dtype, swi_scalar_of(power, dtype));
  sw_value units = floor_div(x, unit), rest = mod(x, unit);
  sw_value up = goes_up(rest, sw_sub(unit, rest), sw_eq(sw_and(units, 1), 1));
  sw_value rounded = sw_mul(sw_add(units, swi_convert(up, dtype)), unit);
  SWI_NEED(swi_ensure(sw_eq(sw_gt(rounded, x), up), 1, &x, "%s cannot hold {} once it is rounded",
                      sw_dtype_name(dtype)));
  return rounded;
}

/* x * 10^exponent. Only positive powers of ten are exact. */
static sw_value shift_point(sw_value x, int exponent) {
  if (exponent > 0) return sw_mul(x, pow(10, exponent));
  /* XLA turns division by a constant into a product, and 3 * 0.1 is not 0.3. */
  return sw_div(x, sw_ifelse(sw_is_nan(x), x, pow(10, -exponent)));
}

static sw_value round_floats(sw_value x, sw_dtype dtype, int digits) {
  int widest = dtype == SW_F32 ? FLT_MAX_10_EXP : DBL_MAX_10_EXP;
  if (digits == 0) return swi_unary(SWI_ROUND_EVEN, x);
  x = swi_unary(SWI_STOP_GRADIENT, x);
  if (digits > widest) return x;
  if (digits < -widest) return sw_ifelse(sw_is_finite(x), 0, x);
  sw_value size = sw_abs(x), scaled = shift_point(size, digits), units = sw_floor(scaled);
  sw_value lower = shift_point(units, -digits), upper = shift_point(sw_ceiling(scaled), -digits);
  sw_value up = goes_up(sw_sub(size, lower), sw_sub(upper, size), swi_is_odd(units));
  /* From this power of two on, the dtype holds no digits that far down. */
  int significant = dtype == SW_F32 ? FLT_DIG + 1 : DBL_DIG;
  double too_large = exp2(floor((significant - digits) * log2(10) + 0.5));
  return sw_ifelse(sw_lt(size, too_large), sw_mul(sw_sign(x), sw_ifelse(up, upper, lower)), x);
}

static sw_value round_digits(sw_value x, int digits) {
  const swi_type *type = swi_take(&x, SWI_NUMERIC);
  if (!type) return swi_poison();
  return swi_is_float(type->dtype) ? round_floats(x, type->dtype, digits)
                                   : round_integers(x, type->dtype, digits);
}

sw_value sw_round_digits(sw_value x, int digits) {
  SWI_RETURN_COMPOSITE("round_digits", SWI_MOST_ELEMENTS(x), round_digits(x, digits));
}
