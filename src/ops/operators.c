/* R's operators and mathematical functions by name, and what they do with bare values.
 *
 * Bare values are computed as floats, in which NaN can stand for NA: integers at f64, which holds
 * them exactly, and doubles and logicals at the default float. */
#include <swage/operators.h>

#include <math.h>
#include <string.h>

#include <swage/arithmetic.h>
#include <swage/elementary.h>
#include <swage/reduction.h>

#include "ops/numerics.h"
#include "runtime/promote.h"
#include "runtime/trace.h"
#include "runtime/tree.h"

/* The type of R's result. */
typedef enum {
  DOUBLE,
  NUMBER,     /* an integer unless an operand is a double */
  COMPARISON, /* a logical, NA if an operand is */
  TEST,       /* a logical that is never NA */
  LOGIC       /* a logical from logicals */
} outcome;

typedef sw_value unary(sw_value x);
typedef sw_value binary(sw_value a, sw_value b);

typedef struct {
  const char *name;
  outcome gives;
  unary *of_one;
  binary *of_two;
  /* For bare values as floats, where the functions above would not give R's answer. */
  unary *bare_of_one;
  binary *bare_of_two;
} operation;

static sw_value trigamma(sw_value x) { return sw_psigamma(x, 1); }
static sw_value round_even(sw_value x) { return sw_round(x, SW_NEAREST_EVEN); }
static sw_value cumsum(sw_value x) { return sw_cumsum(x, SW_FLAT, 0); }
static sw_value cumprod(sw_value x) { return sw_cumprod(x, SW_FLAT, 0); }
static sw_value cummax(sw_value x) { return sw_cummax(x, SW_FLAT, 0); }
static sw_value cummin(sw_value x) { return sw_cummin(x, SW_FLAT, 0); }

/* To an infinite or fractional power, R has no value for any negative base, -Inf included. */
static sw_value bare_pow(sw_value x, sw_value y) {
  sw_value is_whole = sw_eq(sw_sub(y, sw_floor(y)), 0);
  return sw_ifelse(sw_and(sw_lt(x, 0), sw_not(is_whole)), NAN, sw_pow(x, y));
}

/* R's quotient is never -0. */
static sw_value bare_floor_div(sw_value x, sw_value y) {
  sw_value quotient = sw_floor_div(x, y);
  return sw_ifelse(sw_eq(quotient, 0), 0.0, quotient);
}

/* Three-valued logic: 1 or 0 where that is certain, else NaN. */
static sw_value decide(sw_value yes, sw_value no) {
  return sw_ifelse(yes, 1.0, sw_ifelse(no, 0.0, NAN));
}

static sw_value is_true(sw_value x) { return sw_gt(sw_abs(x), 0); }
static sw_value is_false(sw_value x) { return sw_eq(x, 0); }
static sw_value bare_not(sw_value x) { return decide(is_false(x), is_true(x)); }

static sw_value bare_and(sw_value a, sw_value b) {
  return decide(sw_and(is_true(a), is_true(b)), sw_or(is_false(a), is_false(b)));
}

static sw_value bare_or(sw_value a, sw_value b) {
  return decide(sw_or(is_true(a), is_true(b)), sw_and(is_false(a), is_false(b)));
}

#define MATH(function)                                                                             \
  { #function, DOUBLE, .of_one = sw_##function }

/* The commonest come first. */
static const operation operations[] = {
    {"+", NUMBER, .of_one = swi_countable, .of_two = sw_add},
    {"*", NUMBER, .of_two = sw_mul},
    {"-", NUMBER, .of_one = sw_negate, .of_two = sw_sub},
    {"/", DOUBLE, .of_two = sw_div},
    {"^", DOUBLE, .of_two = sw_pow, .bare_of_two = bare_pow},
    {"%%", NUMBER, .of_two = sw_mod},
    {"%/%", NUMBER, .of_two = sw_floor_div, .bare_of_two = bare_floor_div},
    {"==", COMPARISON, .of_two = sw_eq},
    {"!=", COMPARISON, .of_two = sw_ne},
    {"<", COMPARISON, .of_two = sw_lt},
    {"<=", COMPARISON, .of_two = sw_le},
    {">", COMPARISON, .of_two = sw_gt},
    {">=", COMPARISON, .of_two = sw_ge},
    {"&", LOGIC, .of_two = sw_logical_and, .bare_of_two = bare_and},
    {"|", LOGIC, .of_two = sw_logical_or, .bare_of_two = bare_or},
    {"!", LOGIC, .of_one = sw_logical_not, .bare_of_one = bare_not},
    /* clang-format off */
    MATH(exp), MATH(log), MATH(sqrt), MATH(sin), MATH(cos), MATH(tan), MATH(tanh), MATH(expm1),
    MATH(log1p), MATH(log2), MATH(log10), MATH(sinpi), MATH(cospi), MATH(tanpi), MATH(asin),
    MATH(acos), MATH(atan), MATH(sinh), MATH(cosh), MATH(asinh), MATH(acosh), MATH(atanh),
    MATH(gamma), MATH(lgamma), MATH(digamma), MATH(sign), MATH(floor), MATH(ceiling), MATH(trunc),
    /* clang-format on */
    {"trigamma", DOUBLE, .of_one = trigamma},
    {"abs", NUMBER, .of_one = sw_abs},
    {"round", DOUBLE, .of_one = round_even},
    {"cumsum", NUMBER, .of_one = cumsum},
    {"cumprod", DOUBLE, .of_one = cumprod},
    {"cummax", NUMBER, .of_one = cummax},
    {"cummin", NUMBER, .of_one = cummin},
    {"is.na", TEST, .of_one = sw_is_nan},
    {"is.nan", TEST, .of_one = sw_is_nan},
    {"is.finite", TEST, .of_one = sw_is_finite},
    {"is.infinite", TEST, .of_one = sw_is_infinite},
};

/* R's integers from whole floats. This also turns -0, which they lack, into 0. */
static sw_value as_integers(sw_value x) {
  return sw_ifelse(sw_le(sw_abs(x), INT32_MAX), swi_convert(swi_convert(x, SW_I32), SW_F64), NAN);
}

static sw_value on_bare_values(const operation *op, sw_value a, sw_value b) {
  bool has_double = swi_is_float(sw_bare_storage(a)) || (b.id && swi_is_float(sw_bare_storage(b)));
  sw_dtype dtype = has_double || op->gives == DOUBLE ? swi_current.default_float : SW_F64;
  a = swi_convert(a, dtype);
  if (b.id) b = swi_convert(b, dtype);
  sw_value y = b.id ? (op->bare_of_two ? op->bare_of_two : op->of_two)(a, b)
                    : (op->bare_of_one ? op->bare_of_one : op->of_one)(a);
  if (op->gives == DOUBLE || (op->gives == NUMBER && has_double))
    return swi_trace_as_bare(y, SW_F64);
  if (op->gives == NUMBER) {
    y = as_integers(y);
    /* A running total that has overflowed stays NA. */
    if (op->of_one == cumsum) y = sw_add(y, cumsum(sw_sub(y, y)));
    return swi_trace_as_bare(y, SW_I32);
  }
  if (op->gives == COMPARISON)
    y = sw_ifelse(sw_or(sw_is_nan(a), sw_is_nan(b)), NAN,
                  swi_convert(y, swi_current.default_float));
  return swi_trace_as_bare(y, SW_BOOL);
}

/* Whether it is a bare value that R could hold. */
static bool is_plain(sw_value x) {
  sw_kind kind = sw_kind_of(x);
  return (kind == SW_KIND_BARE || kind == SW_KIND_TRACED) &&
         swi_dtype_in(sw_bare_storage(x), 1 << SW_BOOL | 1 << SW_I32 | SWI_FLOATS);
}

static sw_value operate(const char *name, sw_value a, sw_value b) {
  const operation *op = operations, *end = operations + SWI_COUNT_OF(operations);
  while (op < end && strcmp(op->name, name ? name : "") != 0) op++;
  if (op == end || (b.id ? !op->of_two : !op->of_one))
    return swi_invalid("not available for %s", b.id ? "two arrays" : "an array");
  bool traced = sw_kind_of(a) == SW_KIND_TRACED || sw_kind_of(b) == SW_KIND_TRACED;
  if (traced && is_plain(a) && (!b.id || is_plain(b))) return on_bare_values(op, a, b);
  return b.id ? op->of_two(a, b) : op->of_one(a);
}

sw_value sw_operate(const char *name, sw_value a, sw_value b) {
  return SWI_OP(name, operate(name, a, b));
}

static sw_value keep_bare(sw_value result, sw_value operands) {
  swi_values leaves;
  SWI_NEED(swi_flatten(operands, &leaves));
  for (int i = 0; i < leaves.count; i++)
    if (!is_plain(leaves.items[i])) return result;
  if (sw_kind_of(result) != SW_KIND_TRACED || sw_bare_storage(result)) return result;
  sw_dtype dtype = sw_dtype_of(result);
  return swi_trace_as_bare(result, swi_is_float(dtype) ? SW_F64 : dtype);
}

sw_value sw_keep_bare(sw_value result, sw_value operands) {
  return SWI_OP("keep_bare", keep_bare(result, operands));
}

static sw_value as_bare(sw_value x, sw_dtype storage) {
  if (!sw_tracing()) return swi_invalid("no function is being traced");
  SWI_NEED(swi_require_dtype("`storage`", storage, 1 << SW_BOOL | 1 << SW_I32 | 1 << SW_F64));
  return swi_trace_as_bare(swi_trace_lift(swi_convert(x, SW_F64)), storage);
}

sw_value sw_as_bare(sw_value x, sw_dtype storage) { return SWI_OP("as_bare", as_bare(x, storage)); }
