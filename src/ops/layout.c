/* Rearranging the axes of typed values, for the functions that work along or over them. */
#include "ops/layout.h"

#include <swage/reduction.h>

/* Whether two shapes differ only by axes of size 1, so that element order plays no part. */
static bool same_but_for_ones(sw_ints a, sw_ints b) {
  for (int i = 0, j = 0;; i++, j++) {
    while (i < a.count && a.items[i] == 1) i++;
    while (j < b.count && b.items[j] == 1) j++;
    if (i == a.count || j == b.count) return i == a.count && j == b.count;
    if (a.items[i] != b.items[j]) return false;
  }
}

static swi_axes reversed(sw_ints list) {
  swi_axes result = {.count = list.count};
  for (int i = 0; i < list.count; i++) result.items[i] = list.items[list.count - 1 - i];
  return result;
}

static sw_value reverse_axes(sw_value x, int rank) {
  swi_axes axes = swi_axis_range(rank);
  swi_axes perm = reversed(swi_ints(&axes));
  return swi_transpose(x, swi_ints(&perm));
}

sw_value swi_reshape_as(sw_value x, sw_ints shape, sw_convention convention) {
  const swi_type *type = swi_type_of(x);
  if (!type) return swi_poison();
  if (convention == SW_C_CONVENTION || same_but_for_ones(swi_shape_of(type), shape))
    return swi_reshape(x, shape);
  /* Column-major order is the row-major order of the array with its axes reversed. */
  swi_axes backwards = reversed(shape);
  return reverse_axes(swi_reshape(reverse_axes(x, type->rank), swi_ints(&backwards)), shape.count);
}

sw_value swi_flatten_as(sw_value x, sw_convention convention) {
  const swi_type *type = swi_type_of(x);
  return type ? swi_reshape_as(x, SW_INTS(swi_element_count(type)), convention) : swi_poison();
}

sw_status swi_reduction_init(swi_reduction *over, const swi_type *type, sw_ints axes) {
  if (!type) return swi_failure();
  swi_axes named;
  SWI_TRY(swi_resolve_axes(axes, type->rank, &named));
  over->type = type;
  over->others = swi_other_axes(type->rank, swi_ints(&named), SW_NONE);
  over->axes = swi_other_axes(type->rank, swi_ints(&over->others), SW_NONE);
  over->count = 1;
  for (int i = 0; i < named.count; i++) over->count *= type->shape[named.items[i]];
  return SW_OK;
}

sw_value swi_reduce_by(swi_prim prim, sw_value x, const swi_reduction *over) {
  return over->axes.count ? swi_over_axes(prim, x, swi_ints(&over->axes)) : x;
}

sw_value swi_spread(sw_value reduced, const swi_reduction *over) {
  return swi_broadcast(reduced, swi_shape_of(over->type), swi_ints(&over->others));
}

sw_value swi_restore_axes(sw_value reduced, const swi_reduction *over, unsigned flags) {
  if (!(flags & SW_KEEP_AXES)) return reduced;
  const swi_type *type = swi_type_of(reduced);
  if (!type) return swi_poison();
  int own = type->rank - over->others.count;
  int64_t shape[2 * SWI_MAX_RANK];
  for (int axis = 0; axis < own; axis++) shape[axis] = type->shape[axis];
  for (int axis = 0; axis < over->type->rank; axis++)
    shape[own + axis] =
        swi_ints_find(swi_ints(&over->axes), axis) < 0 ? over->type->shape[axis] : 1;
  return swi_reshape(reduced, (sw_ints){own + over->type->rank, shape});
}

sw_value swi_pool(sw_value x, const swi_reduction *over, sw_convention convention) {
  if (over->axes.count == 0) return swi_insert_axis(x, over->others.count, 1);
  swi_axes pooled = convention == SW_C_CONVENTION ? over->axes : reversed(swi_ints(&over->axes));
  swi_axes perm = over->others;
  for (int i = 0; i < pooled.count; i++) perm.items[perm.count++] = pooled.items[i];
  swi_axes shape = swi_sizes_at(over->type, swi_ints(&over->others));
  shape.items[shape.count++] = over->count;
  return swi_reshape(swi_transpose(x, swi_ints(&perm)), swi_ints(&shape));
}

swi_axes swi_sizes_at(const swi_type *type, sw_ints axes) {
  swi_axes sizes = {.count = axes.count};
  for (int i = 0; i < axes.count; i++) sizes.items[i] = type->shape[axes.items[i]];
  return sizes;
}

swi_axes swi_merge_axes(const swi_type *type, int first, int end) {
  swi_axes shape = {0};
  int64_t merged = 1;
  for (int axis = 0; axis < first; axis++) shape.items[shape.count++] = type->shape[axis];
  for (int axis = first; axis < end; axis++) merged *= type->shape[axis];
  shape.items[shape.count++] = merged;
  for (int axis = end; axis < type->rank; axis++) shape.items[shape.count++] = type->shape[axis];
  return shape;
}
