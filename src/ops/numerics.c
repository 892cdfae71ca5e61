/* Small compositions that keep values exact and derivatives clean. */
#include "ops/numerics.h"

#include <math.h>

#include <swage/arithmetic.h>
#include <swage/reduction.h>

#include "runtime/promote.h"

sw_value swi_snap(sw_value y, sw_value where, sw_value exact) {
  sw_value error = swi_unary(SWI_STOP_GRADIENT, sw_sub(y, exact));
  return sw_sub(y, sw_ifelse(sw_and(where, swi_unary(SWI_IS_FINITE, error)), error, 0));
}

sw_value swi_nan_where(sw_value invalid, sw_value x) {
  return sw_mul(x, sw_ifelse(invalid, swi_full_like(x, NAN), 1));
}

void swi_check_interval(sw_value *min, sw_value *max) {
  sw_value finite = sw_and(swi_unary(SWI_IS_FINITE, *min), swi_unary(SWI_IS_FINITE, *max));
  sw_value invalid = sw_not(sw_and(finite, sw_le(*min, *max)));
  *min = swi_nan_where(invalid, *min);
  *max = swi_nan_where(invalid, *max);
}

double swi_literal_value(sw_value x) {
  const swi_operand *operand = sw_kind_of(x) == SW_KIND_BARE ? swi_operand_of(x) : NULL;
  if (!operand || operand->type->rank != 0) return NAN;
  return swi_scalar_to_double(operand->scalar, operand->type->dtype);
}

sw_value swi_polynomial(sw_value x, int count, const double *coefficients) {
  sw_value sum = sw_real(coefficients[count - 1]);
  for (int degree = count - 2; degree >= 0; degree--)
    sum = sw_add(sw_mul(sum, x), coefficients[degree]);
  return sum;
}

sw_value swi_is_odd(sw_value whole) {
  sw_value half = sw_mul(whole, 0.5);
  return sw_ne(half, swi_unary(SWI_FLOOR, half));
}

sw_value swi_countable(sw_value x) {
  const swi_type *type = swi_type_of(x);
  if (!type) return swi_poison();
  return type->dtype == SW_BOOL ? swi_convert(x, swi_default_dtype(SW_INTEGER)) : x;
}

bool swi_skips_nan(const swi_type *type, unsigned flags) {
  return (flags & SW_SKIP_NAN) && swi_is_float(type->dtype);
}

static double identity_of(swi_prim prim) {
  switch (prim) {
  case SWI_PROD:
  case SWI_CUMPROD: return 1;
  case SWI_MAX:
  case SWI_CUMMAX: return -INFINITY;
  case SWI_MIN:
  case SWI_CUMMIN: return INFINITY;
  default: return 0;
  }
}

sw_value swi_replace_nan(sw_value x, swi_prim prim, unsigned flags) {
  const swi_type *type = swi_type_of(x);
  if (!type) return swi_poison();
  return swi_skips_nan(type, flags) ? sw_ifelse(sw_eq(x, x), x, identity_of(prim)) : x;
}
