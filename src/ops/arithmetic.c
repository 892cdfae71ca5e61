/* The arithmetic, comparisons and logic that are one primitive each. */
#include <swage/arithmetic.h>

#include "ops/elementwise.h"

#define UNARY(name, prim)                                                                          \
  sw_value(sw_##name)(sw_value x) { return SWI_OP(#name, swi_unary(prim, x)); }
#define BINARY(name, prim, rule)                                                                   \
  sw_value(sw_##name)(sw_value a, sw_value b) {                                                    \
    return SWI_OP(#name, swi_elementwise(prim, rule, a, b));                                       \
  }

UNARY(negate, SWI_NEGATE)
UNARY(not, SWI_NOT)
BINARY(div, SWI_DIV, SWI_TO_FLOAT)
BINARY(add, SWI_ADD, SWI_COMMON)
BINARY(sub, SWI_SUB, SWI_COMMON)
BINARY(mul, SWI_MUL, SWI_COMMON)
BINARY(pow, SWI_POW, SWI_COMMON)
BINARY(remainder, SWI_REMAINDER, SWI_COMMON)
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
