/* A function for each form of primitive, and the smallest compositions of them. */
#include "runtime/bind.h"
#include "runtime/promote.h"

sw_value swi_unary(swi_prim prim, sw_value x) { return swi_bind1(prim, NULL, 1, &x); }

sw_value swi_binary(swi_prim prim, sw_value a, sw_value b) {
  return swi_bind1(prim, NULL, 2, (sw_value[]){a, b});
}

sw_value swi_ternary(swi_prim prim, sw_value a, sw_value b, sw_value c) {
  return swi_bind1(prim, NULL, 3, (sw_value[]){a, b, c});
}

sw_value swi_bitcast(sw_value x, sw_dtype dtype) {
  return swi_bind1(SWI_BITCAST, &(swi_params){.convert = {dtype}}, 1, &x);
}

sw_value swi_fill(const swi_type *type, swi_scalar value) {
  if (!type) return swi_poison();
  swi_params params = {
      .fill = {type->dtype, swi_scalar_load(type->dtype, &value), swi_shape_of(type)}};
  return swi_bind1(SWI_FILL, &params, 0, NULL);
}

sw_value swi_iota(sw_dtype dtype, sw_ints shape, int axis) {
  return swi_bind1(SWI_IOTA, &(swi_params){.iota = {dtype, axis, shape}}, 0, NULL);
}

static bool is_well_formed(sw_ints list) {
  return list.count >= 0 && list.count <= SWI_MAX_RANK && (list.items || !list.count);
}

static bool is_identity(sw_ints list, int rank) {
  if (list.count != rank || !is_well_formed(list)) return false;
  for (int i = 0; i < rank; i++)
    if (list.items[i] != i) return false;
  return true;
}

static bool has_shape(const swi_type *type, sw_ints shape) {
  return is_well_formed(shape) && swi_ints_equal(swi_shape_of(type), shape);
}

/* Sorts a well-formed list. `order` gets the position that each entry came from. */
static swi_axes sorted(sw_ints list, swi_axes *order) {
  swi_axes result = {.count = list.count};
  order->count = list.count;
  for (int i = 0; i < list.count; i++) {
    int at = i;
    for (; at > 0 && result.items[at - 1] > list.items[i]; at--) {
      result.items[at] = result.items[at - 1];
      order->items[at] = order->items[at - 1];
    }
    result.items[at] = list.items[i];
    order->items[at] = i;
  }
  return result;
}

sw_value swi_broadcast(sw_value x, sw_ints shape, sw_ints axes) {
  const swi_type *type = swi_type_of(x);
  if (!type) return swi_poison();
  if (has_shape(type, shape) && is_identity(axes, type->rank)) return swi_materialize(x);
  swi_axes ascending, order;
  if (axes.count > 1 && axes.count == type->rank && is_well_formed(axes)) {
    ascending = sorted(axes, &order);
    x = swi_transpose(x, swi_ints(&order));
    axes = swi_ints(&ascending);
  }
  return swi_bind1(SWI_BROADCAST, &(swi_params){.broadcast = {shape, axes}}, 1, &x);
}

sw_value swi_reshape(sw_value x, sw_ints shape) {
  const swi_type *type = swi_type_of(x);
  if (!type) return swi_poison();
  if (has_shape(type, shape)) return swi_materialize(x);
  return swi_bind1(SWI_RESHAPE, &(swi_params){.reshape = {shape}}, 1, &x);
}

sw_value swi_transpose(sw_value x, sw_ints perm) {
  const swi_type *type = swi_type_of(x);
  if (!type) return swi_poison();
  if (is_identity(perm, type->rank)) return swi_materialize(x);
  return swi_bind1(SWI_TRANSPOSE, &(swi_params){.transpose = {perm}}, 1, &x);
}

sw_value swi_over_axes(swi_prim prim, sw_value x, sw_ints axes) {
  swi_axes ascending, order;
  if (is_well_formed(axes)) {
    ascending = sorted(axes, &order);
    axes = swi_ints(&ascending);
  }
  return swi_bind1(prim, &(swi_params){.axes = {axes}}, 1, &x);
}

sw_value swi_along_axis(swi_prim prim, sw_value x, int axis) {
  return swi_bind1(prim, &(swi_params){.axis = {axis}}, 1, &x);
}

sw_value swi_concatenate(int count, const sw_value *pieces, int axis) {
  return swi_bind1(SWI_CONCATENATE, &(swi_params){.axis = {axis}}, count, pieces);
}

sw_value swi_pad(sw_value x, sw_value value, sw_ints low, sw_ints high, sw_ints interior) {
  return swi_bind1(SWI_PAD, &(swi_params){.pad = {low, high, interior}}, 2, (sw_value[]){x, value});
}

sw_value swi_slice(sw_value x, sw_ints start, sw_ints limit, sw_ints strides) {
  return swi_bind1(SWI_SLICE, &(swi_params){.slice = {start, limit, strides}}, 1, &x);
}

sw_value swi_dynamic_slice(sw_value x, const sw_value *starts, sw_ints sizes) {
  const swi_type *type = swi_type_of(x);
  if (!type) return swi_poison();
  sw_value in[1 + SWI_MAX_RANK] = {x};
  for (int axis = 0; axis < type->rank; axis++) in[1 + axis] = starts[axis];
  return swi_bind1(SWI_DYNAMIC_SLICE, &(swi_params){.dynamic_slice = {sizes}}, 1 + type->rank, in);
}

sw_value swi_dynamic_update_slice(sw_value x, sw_value update, const sw_value *starts) {
  const swi_type *type = swi_type_of(x);
  if (!type) return swi_poison();
  sw_value in[2 + SWI_MAX_RANK] = {x, update};
  for (int axis = 0; axis < type->rank; axis++) in[2 + axis] = starts[axis];
  return swi_bind1(SWI_DYNAMIC_UPDATE_SLICE, NULL, 2 + type->rank, in);
}

sw_value swi_gather(sw_value x, sw_value indices, int axis) {
  return swi_bind1(SWI_GATHER, &(swi_params){.axis = {axis}}, 2, (sw_value[]){x, indices});
}

sw_value swi_scatter(sw_value x, sw_value indices, sw_value update, int axis, bool add,
                     bool unique) {
  return swi_bind1(SWI_SCATTER, &(swi_params){.scatter = {axis, add, unique}}, 3,
                   (sw_value[]){x, indices, update});
}

sw_value swi_dot(sw_value lhs, sw_value rhs, sw_ints lhs_contracting, sw_ints rhs_contracting,
                 sw_ints lhs_batch, sw_ints rhs_batch) {
  swi_params params = {
      .dot = {lhs_contracting, rhs_contracting, lhs_batch, rhs_batch, SWI_PRECISION_HIGHEST}};
  return swi_bind1(SWI_DOT_GENERAL, &params, 2, (sw_value[]){lhs, rhs});
}

static sw_value filled(const swi_type *type, swi_scalar value) {
  return type && type->rank == 0 ? swi_scalar_value(type->dtype, value) : swi_fill(type, value);
}

sw_value swi_zeros(const swi_type *type) { return filled(type, (swi_scalar){0}); }

sw_value swi_full_like(sw_value like, double value) {
  const swi_operand *operand = swi_typed_of(like);
  if (!operand) return swi_poison();
  swi_type type = *operand->type;
  type.dtype = sw_peek_dtype(like);
  return filled(&type, swi_scalar_of(value, type.dtype));
}

/* The type of `x`, if `axis` is one of its axes or of `extra` more; else NULL. */
static const swi_type *type_with_axis(sw_value x, int *axis, int extra) {
  const swi_type *type = swi_type_of(x);
  return type && swi_resolve_axis(*axis, type->rank + extra, axis) == SW_OK ? type : NULL;
}

sw_value swi_move_axis(sw_value x, int from, int to) {
  const swi_type *type = type_with_axis(x, &from, 0);
  if (!type || !type_with_axis(x, &to, 0)) return swi_poison();
  swi_axes perm = {.count = type->rank};
  for (int axis = 0, next = 0; axis < type->rank; axis++) {
    next += next == from;
    perm.items[axis] = axis == to ? from : next++;
  }
  return swi_transpose(x, swi_ints(&perm));
}

sw_value swi_insert_axis(sw_value x, int axis, int64_t size) {
  const swi_type *type = type_with_axis(x, &axis, 1);
  if (!type) return swi_poison();
  int64_t sizes[SWI_MAX_RANK + 1], axes[SWI_MAX_RANK];
  sizes[axis] = size;
  for (int i = 0; i < type->rank; i++) {
    axes[i] = i + (i >= axis);
    sizes[axes[i]] = type->shape[i];
  }
  sw_ints shape = {type->rank + 1, sizes};
  return size == 1 ? swi_reshape(x, shape) : swi_broadcast(x, shape, (sw_ints){type->rank, axes});
}

sw_value swi_remove_axis(sw_value x, int axis) {
  const swi_type *type = type_with_axis(x, &axis, 0);
  if (!type) return swi_poison();
  swi_axes shape = {.count = type->rank - 1};
  for (int i = 0; i < shape.count; i++) shape.items[i] = type->shape[i + (i >= axis)];
  return swi_reshape(x, swi_ints(&shape));
}

sw_value swi_slice_axis(sw_value x, int axis, int64_t start, int64_t limit) {
  const swi_type *type = type_with_axis(x, &axis, 0);
  if (!type) return swi_poison();
  if (start == 0 && limit == type->shape[axis]) return swi_materialize(x);
  swi_axes starts = {.count = type->rank}, limits = starts, strides = starts;
  for (int i = 0; i < type->rank; i++) {
    starts.items[i] = i == axis ? start : 0;
    limits.items[i] = i == axis ? limit : type->shape[i];
    strides.items[i] = 1;
  }
  return swi_slice(x, swi_ints(&starts), swi_ints(&limits), swi_ints(&strides));
}

/* Starts that are `index` on one axis and 0 on the others. */
static sw_status starts_at(sw_value index, int axis, int rank, sw_value *starts) {
  index = swi_materialize(index);
  SWI_TRY(sw_check(index));
  sw_value zero = rank > 1 ? swi_full_like(index, 0) : index;
  for (int i = 0; i < rank; i++) starts[i] = i == axis ? index : zero;
  return SW_OK;
}

sw_value swi_index_axis(sw_value x, int axis, sw_value index) {
  const swi_type *type = type_with_axis(x, &axis, 0);
  sw_value starts[SWI_MAX_RANK] = {{0}};
  if (!type || starts_at(index, axis, type->rank, starts) != SW_OK) return swi_poison();
  swi_type block = *type;
  block.shape[axis] = 1;
  return swi_remove_axis(swi_dynamic_slice(x, starts, swi_shape_of(&block)), axis);
}

sw_value swi_update_axis(sw_value x, int axis, sw_value index, sw_value slice) {
  const swi_type *type = type_with_axis(x, &axis, 0);
  sw_value starts[SWI_MAX_RANK] = {{0}};
  if (!type || starts_at(index, axis, type->rank, starts) != SW_OK) return swi_poison();
  return swi_dynamic_update_slice(x, swi_insert_axis(slice, axis, 1), starts);
}
