/* Transposes of the primitives that rearrange, repeat or sum elements in a fixed pattern. */
#include "transform/transpose/rules.h"

static sw_value transpose_broadcast(const swi_transposition *t, int operand) {
  const swi_type *type = swi_operand_type(t, operand);
  sw_ints shape = t->params->broadcast.shape, axes = t->params->broadcast.axes;
  swi_axes summed = {0};
  for (int axis = 0; axis < shape.count; axis++) {
    int from = swi_ints_find(axes, axis);
    if (shape.items[axis] != (from < 0 ? 1 : type->shape[from]))
      summed.items[summed.count++] = axis;
  }
  sw_value sum = summed.count ? swi_over_axes(SWI_SUM, t->ct, swi_ints(&summed)) : t->ct;
  return swi_reshape(sum, swi_shape_of(type));
}

static sw_value transpose_sum(const swi_transposition *t, int operand) {
  const swi_type *type = swi_operand_type(t, operand);
  swi_axes kept = swi_other_axes(type->rank, t->params->axes.axes, SW_NONE);
  return swi_broadcast(t->ct, swi_shape_of(type), swi_ints(&kept));
}

static sw_value transpose_cumsum(const swi_transposition *t, int operand) {
  (void)operand;
  int axis = t->params->axis.axis;
  sw_value sums = swi_along_axis(SWI_CUMSUM, swi_over_axes(SWI_REV, t->ct, SW_INTS(axis)), axis);
  return swi_over_axes(SWI_REV, sums, SW_INTS(axis));
}

static sw_value transpose_reshape(const swi_transposition *t, int operand) {
  return swi_reshape(t->ct, swi_shape_of(swi_operand_type(t, operand)));
}

static sw_value transpose_transpose(const swi_transposition *t, int operand) {
  (void)operand;
  sw_ints perm = t->params->transpose.perm;
  swi_axes inverse = {.count = perm.count};
  for (int i = 0; i < perm.count; i++) inverse.items[perm.items[i]] = i;
  return swi_transpose(t->ct, swi_ints(&inverse));
}

static sw_value transpose_rev(const swi_transposition *t, int operand) {
  (void)operand;
  return swi_bind1(SWI_REV, t->params, 1, &t->ct);
}

static sw_status transpose_concatenate(const swi_transposition *t, sw_value *sums) {
  int axis = t->params->axis.axis;
  int64_t start = 0;
  for (int i = 0; i < t->stmt->n_in; i++) {
    int64_t limit = start + swi_operand_type(t, i)->shape[axis];
    if (swi_is_linear(t, i))
      sums[i] = swi_add_tangents(sums[i], swi_slice_axis(t->ct, axis, start, limit));
    start = limit;
  }
  return SW_OK;
}

/* The sum over the places that hold the padding value. */
static sw_value padding_cotangent(const swi_transposition *t) {
  swi_type mask = *swi_operand_type(t, 0);
  mask.dtype = SW_BOOL;
  sw_value operands[] = {swi_zeros(&mask), swi_scalar_value(SW_BOOL, swi_scalar_of(1, SW_BOOL))};
  sw_value is_padding = swi_bind1(SWI_PAD, t->params, 2, operands);
  swi_axes all = swi_axis_range(mask.rank);
  return swi_over_axes(SWI_SUM, swi_ternary(SWI_IFELSE, is_padding, t->ct, swi_full_like(t->ct, 0)),
                       swi_ints(&all));
}

static sw_value transpose_pad(const swi_transposition *t, int operand) {
  if (operand == 1) return padding_cotangent(t);
  const swi_type *type = swi_operand_type(t, 0);
  swi_axes none = {.count = type->rank}, low = none, high = none;
  swi_axes start = none, limit = none, strides = none;
  bool trimmed = false;
  for (int axis = 0; axis < type->rank; axis++) {
    int64_t before = t->params->pad.low.items[axis], after = t->params->pad.high.items[axis];
    /* What was trimmed comes back as zeros. */
    low.items[axis] = before < 0 ? -before : 0;
    high.items[axis] = after < 0 ? -after : 0;
    trimmed |= before < 0 || after < 0;
    start.items[axis] = before + low.items[axis];
    strides.items[axis] = type->shape[axis] > 1 ? t->params->pad.interior.items[axis] + 1 : 1;
    limit.items[axis] = start.items[axis] + (type->shape[axis] - 1) * strides.items[axis] + 1;
  }
  sw_value whole = t->ct;
  if (trimmed)
    whole = swi_pad(whole, swi_zeros(swi_scalar_type(type->dtype)), swi_ints(&low), swi_ints(&high),
                    swi_ints(&none));
  return swi_slice(whole, swi_ints(&start), swi_ints(&limit), swi_ints(&strides));
}

const swi_transpose_rule swi_transpose_structure[SWI_PRIM_COUNT] = {
    [SWI_BROADCAST] = {.each = transpose_broadcast},    [SWI_SUM] = {.each = transpose_sum},
    [SWI_CUMSUM] = {.each = transpose_cumsum},          [SWI_RESHAPE] = {.each = transpose_reshape},
    [SWI_TRANSPOSE] = {.each = transpose_transpose},    [SWI_REV] = {.each = transpose_rev},
    [SWI_CONCATENATE] = {.all = transpose_concatenate}, [SWI_PAD] = {.each = transpose_pad},
};
