/* Broadcasting and promoting on request. */
#include <swage/prim.h>
#include <swage/settings.h>
#include <swage/shape.h>

#include "base/context.h"
#include "ops/arguments.h"
#include "ops/elementwise.h"

static sw_status require_reach(const swi_type *type, sw_ints shape, sw_ints axes) {
  for (int axis = 0; axis < type->rank; axis++)
    if (type->shape[axis] != 1 && type->shape[axis] != shape.items[axes.items[axis]])
      return swi_refuse("%s does not broadcast to %s: its axis %d meets axis %d",
                        swi_type_name(type).text, swi_shape_name(shape).text, axis + swi_origin(),
                        (int)axes.items[axis] + swi_origin());
  return SW_OK;
}

static sw_value broadcast_in_axes(sw_value x, sw_ints shape, sw_ints axes) {
  const swi_type *type = swi_take(&x, SWI_ANY);
  if (!type) return swi_poison();
  swi_type result;
  swi_axes targets;
  SWI_NEED(swi_type_init(&result, type->dtype, shape));
  SWI_NEED(swi_resolve_axes(axes, result.rank, &targets));
  if (targets.count != type->rank)
    return swi_invalid("each axis of %s needs one axis to go to, and %d are given",
                       swi_type_name(type).text, targets.count);
  SWI_NEED(require_reach(type, shape, swi_ints(&targets)));
  return swi_broadcast(x, shape, swi_ints(&targets));
}

sw_value sw_prim_broadcast_in_axes(sw_value x, sw_ints shape, sw_ints axes) {
  return SWI_OP("prim_broadcast_in_axes", broadcast_in_axes(x, shape, axes));
}

static sw_value broadcast_to(sw_value x, sw_ints shape, sw_convention convention) {
  const swi_type *type = swi_take(&x, SWI_ANY);
  if (!type) return swi_poison();
  swi_type result;
  SWI_NEED(sw_use_convention(convention));
  SWI_NEED(swi_type_init(&result, type->dtype, shape));
  return swi_broadcast_to(x, shape, convention);
}

sw_value sw_broadcast_to_as(sw_value x, sw_ints shape, sw_convention convention) {
  return SWI_OP("broadcast_to", broadcast_to(x, shape, convention));
}

sw_value(sw_broadcast_to)(sw_value x, sw_ints shape) {
  return sw_broadcast_to_as(x, shape, swi_current.convention);
}

static sw_status require_one_shape(swi_values operands) {
  const swi_type *shared = NULL;
  for (int i = 0; i < operands.count; i++) {
    const swi_type *type = swi_type_of(operands.items[i]);
    if (!type) return swi_failure();
    if (type->rank == 0) continue;
    if (shared && !swi_same_shape(shared, type))
      return swi_refuse("what is not a scalar must have one shape, not %s and %s",
                        swi_type_name(shared).text, swi_type_name(type).text);
    shared = type;
  }
  return SW_OK;
}

static sw_value broadcast_together(sw_value list, bool scalars_only) {
  swi_values operands;
  SWI_NEED(swi_take_list(sw_as_arrays(list, (sw_rule){0}), &operands));
  if (scalars_only) SWI_NEED(require_one_shape(operands));
  swi_axes shape;
  SWI_NEED(swi_broadcast_shape(operands.count, operands.items, swi_current.convention, &shape));
  for (int i = 0; i < operands.count; i++)
    operands.items[i] =
        swi_broadcast_to(operands.items[i], swi_ints(&shape), swi_current.convention);
  return swi_list_like(list, operands.items);
}

sw_value sw_broadcast_arrays(sw_value operands) {
  return SWI_OP("broadcast_arrays", broadcast_together(operands, false));
}

sw_value sw_broadcast_scalars(sw_value operands) {
  return SWI_OP("broadcast_scalars", broadcast_together(operands, true));
}

static sw_value promote_to_common(sw_value list) {
  swi_values operands;
  SWI_NEED(swi_take_list(list, &operands));
  return sw_as_arrays(list, sw_promotion_common(SWI_NOTHING, SW_NO_DTYPE));
}

sw_value sw_promote_to_common(sw_value operands) {
  return SWI_OP("promote_to_common", promote_to_common(operands));
}
