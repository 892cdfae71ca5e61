/* Arithmetic on integers that gives the true result or an error, where the primitives would wrap.
 */
#ifndef SWI_OPS_INTEGERS_H
#define SWI_OPS_INTEGERS_H

#include "runtime/bind.h"

/* As swi_bind1(), for a sum, a product, a power or abs. If the operands are signed integers, a
 * result that their dtype cannot hold is an error. */
sw_value swi_bind_exact(swi_prim prim, const swi_params *params, int n_in, const sw_value *in);
/* An error if typed integers of one shape have no quotient. Floats always have one. */
sw_status swi_ensure_divisor(sw_value a, sw_value b);

/* Brings operands of arithmetic to their common dtype, or from bool to the default integer. */
sw_status swi_promote_to_numbers(int count, sw_value *operands);

#endif
