/* Promotion: the rules by which operands come to share a dtype. See docs/types.md.
 *
 * Operands are the items of a list. `on` restricts a rule to some of them: a list of positions
 * (sw_int) or names (sw_text), or a zeroed handle for all. */
#ifndef SWAGE_PROMOTION_H
#define SWAGE_PROMOTION_H

#include "value.h"

typedef struct sw_rule {
  uint64_t id;
} sw_rule;

/* The arrays' common dtype, unless a bare value is of a higher category: then that category's
 * default. Bare values alone take `fallback`, if there is one and its category is not lower. */
SW_API sw_rule sw_promotion_common(sw_value on, sw_dtype fallback);
/* The dtype of the operand at the position or name `arg`. Without `coerce`, arrays must be
 * promotable to it, and bare values of its category or a lower one. */
SW_API sw_rule sw_promotion_like(sw_value arg, sw_value on, bool coerce);
/* The same for a given dtype. */
SW_API sw_rule sw_promotion_dtype(sw_dtype dtype, sw_value on, bool coerce);
/* The primitives' rule: the one dtype that all arrays have already, which bare values of exactly
 * its category take. */
SW_API sw_rule sw_promotion_bare_common(sw_value on);
/* Several rules, each on operands of its own: all by name or all by position. */
SW_API sw_rule sw_promotion_grouped(int count, const sw_rule *rules);

/* A rule of the caller's. It sets targets[i] for each operand that it covers, and returns a zeroed
 * handle or poison. `on` only declares which those are. */
typedef sw_value (*sw_promotion_callback)(sw_value operands, sw_dtype *targets, void *data);
SW_API sw_rule sw_promotion_custom(sw_promotion_callback callback, void *data, sw_value on);

/* One dtype per operand, SW_NO_DTYPE for those that `rule` leaves alone. */
SW_API sw_status sw_promotion_targets(sw_rule rule, sw_value operands, sw_dtype *targets);
/* The list with each covered operand at its target. The others are untouched, and stay bare. */
SW_API sw_value sw_apply_promotion(sw_value operands, sw_rule rule);
/* The list with no bare value left, and all arrays on one device. `rule` may be a zeroed handle. */
SW_API sw_value sw_as_arrays(sw_value operands, sw_rule rule);

/* `x` at `dtype`. Floats are truncated at an integer dtype. What `dtype` cannot hold is an error,
 * NaN too, but an integer that becomes unsigned wraps; sw_prim_convert() checks nothing. A bare
 * value is built at `dtype` with all its digits, and within its own category must fit. With
 * SW_NO_DTYPE an array stays as it is and a bare value takes its default.
 */
SW_API sw_value sw_convert(sw_value x, sw_dtype dtype);
#define sw_convert(x, dtype) sw_convert(SW_VALUE(x), dtype)

#endif
