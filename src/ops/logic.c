/* Bools about numbers, and logic that takes nothing but bools. */
#include <swage/arithmetic.h>

#include <math.h>

#include <swage/construction.h>

#include "ops/arguments.h"
#include "ops/missing.h"

typedef enum { FINITE, INFINITE, NOT_A_NUMBER } number_class;

static sw_value is_of_class(sw_value x, number_class wanted) {
  if (swi_may_hold_na(x)) x = swi_convert(x, SW_F64);
  const swi_type *type = swi_take(&x, SWI_ANY);
  if (!type) return swi_poison();
  if (!swi_is_float(type->dtype))
    return sw_fill(sw_bool(wanted == FINITE), swi_shape_of(type), SW_BOOL);
  switch (wanted) {
  case FINITE: return swi_unary(SWI_IS_FINITE, x);
  case INFINITE: return sw_eq(swi_unary(SWI_ABS, x), INFINITY);
  default: return swi_binary(SWI_NE, x, x);
  }
}

sw_value sw_is_finite(sw_value x) { return SWI_OP("is_finite", is_of_class(x, FINITE)); }
sw_value sw_is_infinite(sw_value x) { return SWI_OP("is_infinite", is_of_class(x, INFINITE)); }
sw_value sw_is_nan(sw_value x) { return SWI_OP("is_nan", is_of_class(x, NOT_A_NUMBER)); }

static sw_value only_bool(sw_value x) {
  const swi_type *type = swi_type_of(x);
  if (!type) return swi_poison();
  if (type->dtype == SW_BOOL) return x;
  return swi_invalid("an operand must be bool, not %s", swi_value_name(x).text);
}

sw_value sw_logical_and(sw_value a, sw_value b) {
  return SWI_OP("logical_and", sw_and(only_bool(a), only_bool(b)));
}

sw_value sw_logical_or(sw_value a, sw_value b) {
  return SWI_OP("logical_or", sw_or(only_bool(a), only_bool(b)));
}

sw_value sw_logical_not(sw_value x) { return SWI_OP("logical_not", sw_not(only_bool(x))); }
