/* The arithmetic, comparisons and logic that are one primitive each. */
#include <swage/arithmetic.h>

#include "ops/composite.h"
#include "ops/elementwise.h"
#include "ops/integers.h"
#include "ops/numerics.h"

static sw_value arithmetic(swi_prim prim, sw_value a, sw_value b) {
  sw_value operands[] = {a, b};
  SWI_NEED(swi_promote_to_numbers(2, operands));
  SWI_NEED(swi_broadcast_operands(2, operands));
  if (prim == SWI_REMAINDER) SWI_NEED(swi_ensure_divisor(operands[0], operands[1]));
  return (prim == SWI_POW ? swi_bind_exact : swi_bind1)(prim, NULL, 2, operands);
}

#define ARITHMETIC(name, prim)                                                                     \
  sw_value(sw_##name)(sw_value a, sw_value b) { return SWI_OP(#name, arithmetic(prim, a, b)); }
#define BINARY(name, prim, promotion)                                                              \
  sw_value(sw_##name)(sw_value a, sw_value b) {                                                    \
    return SWI_OP(#name, swi_elementwise(prim, promotion, a, b));                                  \
  }

ARITHMETIC(add, SWI_ADD)
ARITHMETIC(sub, SWI_SUB)
ARITHMETIC(mul, SWI_MUL)
ARITHMETIC(remainder, SWI_REMAINDER)
BINARY(div, SWI_DIV, SWI_TO_FLOAT)
BINARY(pmax, SWI_PMAX, SWI_COMMON)
BINARY(pmin, SWI_PMIN, SWI_COMMON)
BINARY(eq, SWI_EQ, SWI_COMMON)
BINARY(ne, SWI_NE, SWI_COMMON)
BINARY(gt, SWI_GT, SWI_COMMON)
BINARY(ge, SWI_GE, SWI_COMMON)
BINARY(lt, SWI_LT, SWI_COMMON)
BINARY(le, SWI_LE, SWI_COMMON)
BINARY(and, SWI_AND, SWI_COMMON)
BINARY(or, SWI_OR, SWI_COMMON)
BINARY(xor, SWI_XOR, SWI_COMMON)

/* The check of an integer power takes many steps. */
sw_value(sw_pow)(sw_value a, sw_value b) {
  SWI_RETURN_COMPOSITE("pow", SWI_MOST_ELEMENTS(a, b), arithmetic(SWI_POW, a, b));
}

sw_value(sw_negate)(sw_value x) {
  return SWI_OP("negate", swi_unary(SWI_NEGATE, swi_countable(x)));
}
sw_value(sw_not)(sw_value x) { return SWI_OP("not", swi_unary(SWI_NOT, x)); }

static sw_value ifelse(sw_value test, sw_value yes, sw_value no) {
  sw_value operands[] = {swi_materialize(test), yes, no};
  SWI_NEED(sw_check(operands[0]));
  SWI_NEED(swi_require_dtype("`test`", sw_dtype_of(operands[0]), SWI_BOOLS));
  SWI_NEED(swi_apply_promotion(SWI_COMMON, SWI_ANY, 2, operands + 1));
  SWI_NEED(swi_broadcast_operands(3, operands));
  return swi_bind1(SWI_IFELSE, NULL, 3, operands);
}

sw_value(sw_ifelse)(sw_value test, sw_value yes, sw_value no) {
  return SWI_OP("ifelse", ifelse(test, yes, no));
}
