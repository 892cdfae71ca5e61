/* R's operators and mathematical functions by name, for a binding.
 *
 * Without jit, `1 - rate` on plain numbers never reaches the library, and is again a plain number.
 * These let a traced function behave the same: what is computed from bare values alone is bare. */
#ifndef SWAGE_OPERATORS_H
#define SWAGE_OPERATORS_H

#include "value.h"

/* Applies "+", "%/%", "==", "&", "!", "exp", "cumsum", "is.na" or another of R's groups Ops and
 * Math. `b` is a zeroed handle for a function of one operand.
 *
 * If all operands are bare and one is traced, the result is bare and has R's type and value:
 * integer overflow and a comparison with NaN give NA, which is NaN where it becomes a float and
 * elsewhere an error. Otherwise this is sw_add() or its like. */
SW_API sw_value sw_operate(const char *name, sw_value a, sw_value b);

/* `result` without its dtype, if it is traced and every leaf of the tree `operands` is bare. */
SW_API sw_value sw_keep_bare(sw_value result, sw_value operands);

/* In a trace, the float `x` as a bare traced value that stands for R's doubles, integers or
 * logicals: `storage` is SW_F64, SW_I32 or SW_BOOL. NaN stands for NA. */
SW_API sw_value sw_as_bare(sw_value x, sw_dtype storage);

#endif
