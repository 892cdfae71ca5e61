/* Arithmetic, comparisons and logic, element by element.
 *
 * Operands are promoted to their common dtype and broadcast as in sw_broadcast_arrays(). Under the
 * R convention the result must have the shape of one of them. In arithmetic, bools alone count as
 * the default integer.
 *
 * Integers wrap in sw_add(), sw_sub(), sw_mul() and sw_negate(), and unsigned ones everywhere. Any
 * other result that a signed dtype cannot hold is an error, as is dividing integers by 0. In a
 * trace, the program raises it when it runs. */
#ifndef SWAGE_ARITHMETIC_H
#define SWAGE_ARITHMETIC_H

#include "value.h"

SW_API sw_value sw_add(sw_value a, sw_value b);
SW_API sw_value sw_mul(sw_value a, sw_value b);
SW_API sw_value sw_sub(sw_value a, sw_value b);
SW_API sw_value sw_negate(sw_value x);
/* True division: integers and bools go to the default float. */
SW_API sw_value sw_div(sw_value a, sw_value b);
SW_API sw_value sw_pow(sw_value x, sw_value y);
/* Truncating: the result has the sign of `a`. */
SW_API sw_value sw_remainder(sw_value a, sw_value b);
/* Flooring: the result has the sign of `b`, and is smaller in size. */
SW_API sw_value sw_mod(sw_value a, sw_value b);
/* The quotient that goes with sw_mod(). Integers stay integers. */
SW_API sw_value sw_floor_div(sw_value a, sw_value b);
/* NaN in either operand gives NaN. */
SW_API sw_value sw_pmax(sw_value a, sw_value b);
SW_API sw_value sw_pmin(sw_value a, sw_value b);
/* Raises `x` to `min`, then lowers it to `max`. The bounds are brought to its dtype. */
SW_API sw_value sw_clamp(sw_value x, sw_value min, sw_value max);

/* These keep a numeric dtype. sw_abs() refuses an unsigned one. */
SW_API sw_value sw_abs(sw_value x);
SW_API sw_value sw_sign(sw_value x);
SW_API sw_value sw_floor(sw_value x);
SW_API sw_value sw_ceiling(sw_value x);
SW_API sw_value sw_trunc(sw_value x);
/* Where a tie goes. */
typedef enum sw_rounding { SW_NEAREST_EVEN = 0, SW_AWAY_FROM_ZERO } sw_rounding;
SW_API sw_value sw_round(sw_value x, sw_rounding method);
/* To `digits` decimal places, or if that is negative to a power of ten, as R rounds: to the nearer
 * of the two candidates as the dtype holds them, and on a tie to the even one. */
SW_API sw_value sw_round_digits(sw_value x, int digits);

/* These take any dtype and give bool. */
SW_API sw_value sw_is_finite(sw_value x);
SW_API sw_value sw_is_infinite(sw_value x);
SW_API sw_value sw_is_nan(sw_value x);

/* These give bool. With NaN all are false but sw_ne(). */
SW_API sw_value sw_eq(sw_value a, sw_value b);
SW_API sw_value sw_ne(sw_value a, sw_value b);
SW_API sw_value sw_gt(sw_value a, sw_value b);
SW_API sw_value sw_ge(sw_value a, sw_value b);
SW_API sw_value sw_lt(sw_value a, sw_value b);
SW_API sw_value sw_le(sw_value a, sw_value b);

/* Logical on bool, bitwise on integers. */
SW_API sw_value sw_and(sw_value a, sw_value b);
SW_API sw_value sw_or(sw_value a, sw_value b);
SW_API sw_value sw_xor(sw_value a, sw_value b);
SW_API sw_value sw_not(sw_value x);
/* The same for bool alone: a number is an error. */
SW_API sw_value sw_logical_and(sw_value a, sw_value b);
SW_API sw_value sw_logical_or(sw_value a, sw_value b);
SW_API sw_value sw_logical_not(sw_value x);

/* On integers; `shift` is brought to the dtype of `x`. A shift that is negative or too wide gives
 * 0, or the top bit throughout if it is arithmetic. */
SW_API sw_value sw_shift_left(sw_value x, sw_value shift);
SW_API sw_value sw_shift_right_logical(sw_value x, sw_value shift);
SW_API sw_value sw_shift_right_arithmetic(sw_value x, sw_value shift);
/* The number of bits set, at the dtype of `x`. */
SW_API sw_value sw_popcnt(sw_value x);

/* `test` is bool; only `yes` and `no` are promoted. */
SW_API sw_value sw_ifelse(sw_value test, sw_value yes, sw_value no);
/* `x`, with derivative zero. It may be a tree. */
SW_API sw_value sw_stop_gradient(sw_value x);

#define sw_add(a, b) sw_add(SW_VALUE(a), SW_VALUE(b))
#define sw_mul(a, b) sw_mul(SW_VALUE(a), SW_VALUE(b))
#define sw_sub(a, b) sw_sub(SW_VALUE(a), SW_VALUE(b))
#define sw_div(a, b) sw_div(SW_VALUE(a), SW_VALUE(b))
#define sw_pow(a, b) sw_pow(SW_VALUE(a), SW_VALUE(b))
#define sw_remainder(a, b) sw_remainder(SW_VALUE(a), SW_VALUE(b))
#define sw_pmax(a, b) sw_pmax(SW_VALUE(a), SW_VALUE(b))
#define sw_pmin(a, b) sw_pmin(SW_VALUE(a), SW_VALUE(b))
#define sw_eq(a, b) sw_eq(SW_VALUE(a), SW_VALUE(b))
#define sw_ne(a, b) sw_ne(SW_VALUE(a), SW_VALUE(b))
#define sw_gt(a, b) sw_gt(SW_VALUE(a), SW_VALUE(b))
#define sw_ge(a, b) sw_ge(SW_VALUE(a), SW_VALUE(b))
#define sw_lt(a, b) sw_lt(SW_VALUE(a), SW_VALUE(b))
#define sw_le(a, b) sw_le(SW_VALUE(a), SW_VALUE(b))
#define sw_and(a, b) sw_and(SW_VALUE(a), SW_VALUE(b))
#define sw_or(a, b) sw_or(SW_VALUE(a), SW_VALUE(b))
#define sw_xor(a, b) sw_xor(SW_VALUE(a), SW_VALUE(b))
#define sw_mod(a, b) sw_mod(SW_VALUE(a), SW_VALUE(b))
#define sw_floor_div(a, b) sw_floor_div(SW_VALUE(a), SW_VALUE(b))
#define sw_shift_left(a, b) sw_shift_left(SW_VALUE(a), SW_VALUE(b))
#define sw_shift_right_logical(a, b) sw_shift_right_logical(SW_VALUE(a), SW_VALUE(b))
#define sw_shift_right_arithmetic(a, b) sw_shift_right_arithmetic(SW_VALUE(a), SW_VALUE(b))
#define sw_clamp(x, min, max) sw_clamp(SW_VALUE(x), SW_VALUE(min), SW_VALUE(max))
#define sw_negate(x) sw_negate(SW_VALUE(x))
#define sw_not(x) sw_not(SW_VALUE(x))
#define sw_ifelse(test, yes, no) sw_ifelse(SW_VALUE(test), SW_VALUE(yes), SW_VALUE(no))

#endif
