/* Operations that are made of many primitives, run outside a trace in little memory.
 *
 * A scope keeps every temporary until it closes, which for qnorm() is a hundred times the operand.
 * So on large operands a composite is recorded first, and run as one program, which frees each
 * temporary after its last use. On small ones recording would take longer than the work. */
#ifndef SWI_OPS_COMPOSITE_H
#define SWI_OPS_COMPOSITE_H

#include "runtime/trace.h"

/* The whole body of a public function, in place of `return SWI_OP(name, expression)`. `size` is the
 * number of elements in a temporary. */
#define SWI_RETURN_COMPOSITE(name, size, expression)                                               \
  swi_trace *recording = swi_open_composite(name, size);                                           \
  return swi_leave_composite(recording, expression)
swi_trace *swi_open_composite(const char *name, double size);
sw_value swi_leave_composite(swi_trace *recording, sw_value result);

/* Sizes for that, of arguments that are not checked yet: the most elements in any of some operands,
 * and those in a shape. They record no error. */
#define SWI_MOST_ELEMENTS(...)                                                                     \
  swi_most_elements(SWI_COUNT_OF(((sw_value[]){__VA_ARGS__})), (sw_value[]){__VA_ARGS__})
double swi_most_elements(int count, const sw_value *operands);
double swi_elements_in(sw_ints shape);

#endif
