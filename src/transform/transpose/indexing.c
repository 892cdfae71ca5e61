/* Transposes of the primitives that read or write part of an array. */
#include <swage/arithmetic.h>

#include "runtime/promote.h"
#include "transform/transpose/rules.h"

static sw_value add_to_block(const swi_transposition *t, sw_value sum, const sw_value *starts) {
  if (swi_is_zero(sum))
    return swi_dynamic_update_slice(swi_zeros(swi_operand_type(t, 0)), t->ct, starts);
  sw_value block = swi_dynamic_slice(sum, starts, swi_shape_of(t->stmt->out[0].type));
  return swi_dynamic_update_slice(sum, swi_add_tangents(block, t->ct), starts);
}

static sw_value transpose_dynamic_slice(const swi_transposition *t, sw_value sum) {
  return add_to_block(t, sum, t->in + 1);
}

static sw_value transpose_slice(const swi_transposition *t, sw_value sum) {
  /* Padding fuses with what follows it, so an update in place must save much to be better. */
  enum { SAVING = 16 };
  const swi_type *whole = swi_operand_type(t, 0), *part = t->stmt->out[0].type;
  sw_ints start = t->params->slice.start;
  swi_axes high = {.count = whole->rank}, interior = high;
  bool contiguous = true;
  for (int axis = 0; axis < whole->rank; axis++) {
    int64_t size = part->shape[axis], stride = size > 1 ? t->params->slice.strides.items[axis] : 1;
    interior.items[axis] = stride - 1;
    high.items[axis] = whole->shape[axis] - start.items[axis] - (size - 1) * stride - 1;
    contiguous &= stride == 1;
  }
  if (swi_is_zero(sum) || !contiguous ||
      SAVING * swi_element_count(part) > swi_element_count(whole))
    return swi_add_tangents(sum, swi_pad(t->ct, swi_zeros(swi_scalar_type(whole->dtype)), start,
                                         swi_ints(&high), swi_ints(&interior)));
  sw_value starts[SWI_MAX_RANK];
  for (int axis = 0; axis < whole->rank; axis++)
    starts[axis] = swi_scalar_value(SW_I64, (swi_scalar){.i64 = start.items[axis]});
  return add_to_block(t, sum, starts);
}

static sw_value transpose_dynamic_update_slice(const swi_transposition *t, int operand) {
  const swi_type *update = swi_operand_type(t, 1);
  return operand == 0 ? swi_dynamic_update_slice(t->ct, swi_zeros(update), t->in + 2)
                      : swi_dynamic_slice(t->ct, t->in + 2, swi_shape_of(update));
}

/* Indices as gather takes them: clamped to an axis of `size`. */
static sw_value clamped(sw_value indices, sw_dtype dtype, int64_t size) {
  sw_value above = sw_pmax(indices, 0);
  bool can_overshoot = swi_scalar_fits((swi_scalar){.i64 = size}, SW_I64, dtype);
  return can_overshoot ? sw_pmin(above, size - 1) : above;
}

static sw_value transpose_gather(const swi_transposition *t, sw_value sum) {
  const swi_type *whole = swi_operand_type(t, 0), *indices = swi_operand_type(t, 1);
  int axis = t->params->axis.axis;
  return swi_scatter(swi_instantiate(sum, whole),
                     clamped(t->in[1], indices->dtype, whole->shape[axis]), t->ct, axis, true,
                     indices->shape[0] == 1);
}

/* Per index: whether no later one is equal to it. */
static sw_value is_last_of_its_kind(sw_value indices, int64_t count, int64_t size) {
  sw_ints square = SW_INTS(count, count);
  if (count <= size / count) {
    /* Few indices into a long axis: compare them in pairs, at a cost that does not grow with it. */
    sw_value equal = sw_eq(swi_broadcast(indices, square, SW_INTS(0)),
                           swi_broadcast(indices, square, SW_INTS(1)));
    sw_value later = sw_gt(swi_iota(SW_I32, square, 1), swi_iota(SW_I32, square, 0));
    return sw_not(swi_over_axes(SWI_MAX, sw_and(equal, later), SW_INTS(1)));
  }
  sw_dtype dtype = count > INT32_MAX ? SW_I64 : SW_I32;
  sw_value order = swi_iota(dtype, SW_INTS(count), 0);
  sw_value winners =
      swi_scatter(swi_zeros(&(swi_type){dtype, 1, {size}}), indices, order, 0, false, false);
  return sw_eq(swi_gather(winners, indices, 0), order);
}

static sw_value transpose_scatter(const swi_transposition *t, int operand) {
  const swi_type *update = swi_operand_type(t, 2);
  sw_value indices = t->in[1];
  int axis = t->params->scatter.axis;
  bool add = t->params->scatter.add, unique = t->params->scatter.unique;
  if (operand == 0)
    return add ? t->ct : swi_scatter(t->ct, indices, swi_zeros(update), axis, false, unique);

  int64_t size = swi_operand_type(t, 0)->shape[axis], count = update->shape[axis];
  sw_value wide = swi_convert(indices, SW_I64);
  sw_value lands = sw_and(sw_ge(wide, 0), sw_lt(wide, size));
  if (!add && !unique && count > 1)
    lands = sw_and(lands, is_last_of_its_kind(indices, count, size));
  return swi_ternary(SWI_IFELSE, swi_broadcast(lands, swi_shape_of(update), SW_INTS(axis)),
                     swi_gather(t->ct, indices, axis), swi_zeros(update));
}

const swi_transpose_rule swi_transpose_indexing[SWI_PRIM_COUNT] = {
    [SWI_SLICE] = {.in_place = transpose_slice},
    [SWI_DYNAMIC_SLICE] = {.in_place = transpose_dynamic_slice},
    [SWI_GATHER] = {.in_place = transpose_gather},
    [SWI_DYNAMIC_UPDATE_SLICE] = {.each = transpose_dynamic_update_slice},
    [SWI_SCATTER] = {.each = transpose_scatter},
};
