/* Promoting and broadcasting the operands of elementwise operations. */
#include "ops/elementwise.h"

/* Where the axes of an operand of `rank` begin among those of a result. */
static int first_axis(int rank, int result_rank, sw_convention convention) {
  return convention == SW_R_CONVENTION ? 0 : result_rank - rank;
}

sw_status swi_broadcast_shape(int count, const sw_value *operands, sw_convention convention,
                              swi_axes *shape) {
  shape->count = 0;
  for (int i = 0; i < count; i++) {
    const swi_type *type = swi_type_of(operands[i]);
    if (!type) return swi_failure();
    while (shape->count < type->rank) shape->items[shape->count++] = 1;
  }
  int decided_by[SWI_MAX_RANK] = {0};
  for (int i = 0; i < count; i++) {
    const swi_type *type = swi_type_of(operands[i]);
    int first = first_axis(type->rank, shape->count, convention);
    for (int axis = first; axis < first + type->rank; axis++) {
      int64_t size = type->shape[axis - first];
      if (size == 1 || size == shape->items[axis]) continue;
      if (shape->items[axis] != 1)
        return swi_refuse("the shapes do not broadcast: %s and %s",
                          swi_value_name(operands[decided_by[axis]]).text,
                          swi_value_name(operands[i]).text);
      shape->items[axis] = size;
      decided_by[axis] = i;
    }
  }
  return SW_OK;
}

sw_value swi_broadcast_to(sw_value x, sw_ints shape, sw_convention convention) {
  const swi_type *type = swi_type_of(x);
  if (!type) return swi_poison();
  if (type->rank > shape.count)
    return swi_invalid("cannot broadcast %s to shape %s", swi_value_name(x).text,
                       swi_shape_name(shape).text);
  int64_t axes[SWI_MAX_RANK];
  for (int axis = 0; axis < type->rank; axis++)
    axes[axis] = (int64_t)first_axis(type->rank, shape.count, convention) + axis;
  return swi_broadcast(x, shape, (sw_ints){type->rank, axes});
}

sw_status swi_broadcast_operands(int count, sw_value *operands) {
  swi_axes shape;
  SWI_TRY(swi_broadcast_shape(count, operands, swi_current.convention, &shape));
  int complete = 0;
  for (int i = 0; i < count; i++)
    complete += swi_ints_equal(sw_shape(operands[i]), swi_ints(&shape));
  if (complete == count) return SW_OK;
  /* To R's users a vector that meets a row is far more often a slip than an outer product. */
  if (!complete && swi_r_convention())
    return swi_refuse("the shapes of %s and %s would broadcast to %s, which neither has: broadcast "
                      "explicitly",
                      swi_value_name(operands[0]).text, swi_value_name(operands[count - 1]).text,
                      swi_shape_name(swi_ints(&shape)).text);
  for (int i = 0; i < count; i++) {
    operands[i] = swi_broadcast_to(operands[i], swi_ints(&shape), swi_current.convention);
    SWI_TRY(sw_check(operands[i]));
  }
  return SW_OK;
}

sw_status swi_align(swi_promotion promotion, unsigned allowed, int count, sw_value *operands) {
  SWI_TRY(swi_apply_promotion(promotion, allowed, count, operands));
  return swi_broadcast_operands(count, operands);
}

sw_value swi_to_float(sw_value x) {
  const swi_type *type = swi_type_of(x);
  if (!type) return swi_poison();
  SWI_NEED(swi_require_dtype("the operand", type->dtype, SWI_NUMERIC));
  SWI_NEED(swi_apply_promotion(SWI_TO_FLOAT, SWI_FLOATS, 1, &x));
  return x;
}

sw_value swi_elementwise(swi_prim prim, swi_promotion promotion, sw_value a, sw_value b) {
  sw_value operands[] = {a, b};
  SWI_NEED(swi_align(promotion, swi_prims[prim].dtypes, 2, operands));
  return swi_bind1(prim, NULL, 2, operands);
}

sw_value(swi_scale)(sw_value t, sw_value s) {
  return SWI_OP("scale", swi_elementwise(SWI_SCALE, SWI_COMMON, t, s));
}
