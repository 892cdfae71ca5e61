/* The scalar functions of entries.def, as text for generated C. */
#ifndef SWI_MATH_SOURCE_H
#define SWI_MATH_SOURCE_H

#include "base/text.h"
#include "ir/prim.h"

/* The C type of an element in these functions: uint8_t for bool. */
const char *swi_math_type(sw_dtype dtype);

/* The function that computes an elementwise primitive, from its operands in their order. `dtype`
 * is that of the last operand. `result` matters only to the two conversions. */
swi_name swi_math_function(swi_prim prim, sw_dtype dtype, sw_dtype result);

/* Appends what must come before `code`: <stdint.h>, and the functions that it calls, directly or
 * not. They need gcc or clang, and libm. They vectorise under -fno-math-errno -fno-trapping-math.
 */
void swi_math_define(swi_text *text, const char *code);

#endif
