/* The functions of one float that are one primitive each. */
#include <swage/elementary.h>

#include "ops/elementwise.h"

#define FLOAT_FUNCTION(name, prim)                                                                 \
  sw_value(sw_##name)(sw_value x) { return SWI_OP(#name, swi_unary(prim, swi_to_float(x))); }

FLOAT_FUNCTION(sqrt, SWI_SQRT)
FLOAT_FUNCTION(rsqrt, SWI_RSQRT)
FLOAT_FUNCTION(cbrt, SWI_CBRT)
FLOAT_FUNCTION(exp, SWI_EXP)
FLOAT_FUNCTION(expm1, SWI_EXPM1)
FLOAT_FUNCTION(log, SWI_LOG)
FLOAT_FUNCTION(log1p, SWI_LOG1P)
FLOAT_FUNCTION(sin, SWI_SIN)
FLOAT_FUNCTION(cos, SWI_COS)
FLOAT_FUNCTION(tan, SWI_TAN)
FLOAT_FUNCTION(asin, SWI_ASIN)
FLOAT_FUNCTION(acos, SWI_ACOS)
FLOAT_FUNCTION(atan, SWI_ATAN)
FLOAT_FUNCTION(sinh, SWI_SINH)
FLOAT_FUNCTION(cosh, SWI_COSH)
FLOAT_FUNCTION(tanh, SWI_TANH)
FLOAT_FUNCTION(asinh, SWI_ASINH)
FLOAT_FUNCTION(acosh, SWI_ACOSH)
FLOAT_FUNCTION(atanh, SWI_ATANH)
FLOAT_FUNCTION(plogis, SWI_PLOGIS)
FLOAT_FUNCTION(lgamma, SWI_LGAMMA)
FLOAT_FUNCTION(digamma, SWI_DIGAMMA)
FLOAT_FUNCTION(erf, SWI_ERF)
FLOAT_FUNCTION(erfc, SWI_ERFC)
FLOAT_FUNCTION(erf_inv, SWI_ERF_INV)
