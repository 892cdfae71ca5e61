/* What elementwise operations share: promoting and broadcasting their operands. */
#ifndef SWI_OPS_ELEMENTWISE_H
#define SWI_OPS_ELEMENTWISE_H

#include "runtime/bind.h"
#include "runtime/promote.h"

/* The shape that operands broadcast to under `convention`. */
sw_status swi_broadcast_shape(int count, const sw_value *operands, sw_convention convention,
                              swi_axes *shape);
/* `x` at `shape`, with its axes lined up as `convention` says. */
sw_value swi_broadcast_to(sw_value x, sw_ints shape, sw_convention convention);
/* Brings typed operands to one shape, as elementwise operations do under the convention in force.
 */
sw_status swi_broadcast_operands(int count, sw_value *operands);

/* Promotes by `promotion` to a dtype in `allowed`, then broadcasts. */
sw_status swi_align(swi_promotion promotion, unsigned allowed, int count, sw_value *operands);
/* A binary elementwise primitive on operands aligned by `promotion`. */
sw_value swi_elementwise(swi_prim prim, swi_promotion promotion, sw_value a, sw_value b);
/* A numeric operand as a float: integers go to the default float. */
sw_value swi_to_float(sw_value x);

/* The scale primitive, where either factor may be a scalar or a literal. */
sw_value swi_scale(sw_value t, sw_value s);
#define swi_scale(t, s) swi_scale(SW_VALUE(t), SW_VALUE(s))

#endif
