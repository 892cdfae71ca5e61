/* SW_SKIP_NAN on what is not a float. */
#include "ops/missing.h"

#include <swage/arithmetic.h>
#include <swage/reduction.h>

#include "runtime/promote.h"

bool swi_may_hold_na(sw_value x) {
  sw_dtype storage = sw_bare_storage(x);
  return swi_r_convention() && storage && !swi_is_float(storage);
}

static sw_status require_bools(sw_value x, unsigned flags, swi_nan_trace least) {
  const swi_operand *operand = swi_operand_of(x);
  if (!operand) return swi_failure();
  bool is_safe = operand->bare || operand->type->dtype != SW_BOOL || operand->nan >= least;
  if (is_safe || !(flags & SW_SKIP_NAN)) return SW_OK;
  return swi_refuse(
      "cannot leave missing values out of a bool, which has none: a comparison with NaN "
      "is simply false or true. Mask them instead, as in %s",
      swi_r_convention() ? "sum(x > 0 & !is.na(x)) / sum(!is.na(x))"
                         : "sw_and(test, sw_not(sw_is_nan(x)))");
}

sw_status swi_require_countable(sw_value x, unsigned flags) {
  return require_bools(x, flags, SWI_NO_NAN);
}

sw_value swi_skip_missing(sw_value x, swi_prim prim, unsigned flags) {
  if (!(flags & SW_SKIP_NAN)) return x;
  bool adds = prim == SWI_SUM || prim == SWI_CUMSUM;
  bool multiplies = prim == SWI_PROD || prim == SWI_CUMPROD;
  bool ignores_false = adds || prim == SWI_MAX || prim == SWI_CUMMAX;
  SWI_NEED(require_bools(x, flags, ignores_false ? SWI_NAN_IS_FALSE : SWI_NO_NAN));
  /* The extremes of integers have no identity to stand in, so there an NA stays an error. */
  sw_dtype dtype = sw_peek_dtype(x);
  if (!swi_may_hold_na(x) || !(adds || multiplies || dtype == SW_BOOL)) return x;
  sw_value numbers = swi_convert(x, SW_F64);
  return swi_convert(sw_ifelse(sw_eq(numbers, numbers), numbers, ignores_false ? 0 : 1), dtype);
}
