/* Giving the elements of one array other axes or another order. */
#include <swage/shape.h>

#include <inttypes.h>

#include <swage/prim.h>
#include <swage/settings.h>

#include "base/context.h"
#include "ops/arguments.h"
#include "ops/layout.h"

/* `shape` with its -1, if it has one, replaced so that it holds the elements of `from`. */
static sw_status infer_shape(const swi_type *from, sw_ints shape, swi_type *to) {
  int open = shape.items && shape.count <= SWI_MAX_RANK ? swi_ints_find(shape, -1) : -1;
  swi_axes known = {.count = shape.count};
  for (int axis = 0; open >= 0 && axis < shape.count; axis++) {
    if (axis > open && shape.items[axis] == -1)
      return swi_refuse("shape %s has more than one -1", swi_shape_name(shape).text);
    known.items[axis] = axis == open ? 1 : shape.items[axis];
  }
  SWI_TRY(swi_type_init(to, from->dtype, open < 0 ? shape : swi_ints(&known)));
  int64_t count = swi_element_count(from), rest = swi_element_count(to);
  if (open >= 0 && rest == 0)
    return swi_refuse("the -1 in shape %s could be any size", swi_shape_name(shape).text);
  if (open >= 0) to->shape[open] = count / rest;
  if (swi_element_count(to) == count) return SW_OK;
  return swi_refuse("the %" PRId64 " elements of %s do not make shape %s", count,
                    swi_type_name(from).text, swi_shape_name(shape).text);
}

static sw_value reshape(sw_value x, sw_ints shape, sw_convention convention) {
  const swi_type *type = swi_take(&x, SWI_ANY);
  if (!type) return swi_poison();
  SWI_NEED(sw_use_convention(convention));
  swi_type result;
  SWI_NEED(infer_shape(type, shape, &result));
  return swi_reshape_as(x, swi_shape_of(&result), convention);
}

sw_value sw_reshape_as(sw_value x, sw_ints shape, sw_convention convention) {
  return SWI_OP("reshape", reshape(x, shape, convention));
}

sw_value sw_reshape(sw_value x, sw_ints shape) {
  return sw_reshape_as(x, shape, swi_current.convention);
}

sw_value sw_prim_reshape(sw_value x, sw_ints shape) {
  return SWI_OP("prim_reshape", sw_reshape(x, shape));
}

sw_value sw_flatten(sw_value x) { return SWI_OP("flatten", sw_reshape(x, SW_INTS(-1))); }

static sw_value squeeze(sw_value x, sw_ints axes) {
  const swi_type *type = swi_take(&x, SWI_ANY);
  if (!type) return swi_poison();
  swi_axes named, shape = {0};
  SWI_NEED(swi_resolve_axes(axes, type->rank, &named));
  for (int axis = 0; axis < type->rank; axis++) {
    bool goes = swi_ints_find(swi_ints(&named), axis) >= 0;
    if (goes && type->shape[axis] == 1) continue;
    if (goes && axes.count >= 0)
      return swi_invalid("axis %d of %s does not have size 1", axis + swi_origin(),
                         swi_type_name(type).text);
    shape.items[shape.count++] = type->shape[axis];
  }
  return swi_reshape(x, swi_ints(&shape));
}

sw_value sw_squeeze(sw_value x, sw_ints axes) { return SWI_OP("squeeze", squeeze(x, axes)); }

static sw_value unsqueeze(sw_value x, sw_ints axes) {
  const swi_type *type = swi_take(&x, SWI_ANY);
  if (!type) return swi_poison();
  if (axes.count < 0) return swi_invalid("the new axes must be listed");
  if (axes.count > SWI_MAX_RANK - type->rank)
    return swi_error(SW_ERR_LIMIT, "%d more axes take %s past the limit of %d", axes.count,
                     swi_type_name(type).text, SWI_MAX_RANK);
  swi_axes added, shape = {.count = type->rank + axes.count};
  SWI_NEED(swi_resolve_axes(axes, shape.count, &added));
  for (int axis = 0, old = 0; axis < shape.count; axis++)
    shape.items[axis] = swi_ints_find(swi_ints(&added), axis) >= 0 ? 1 : type->shape[old++];
  return swi_reshape(x, swi_ints(&shape));
}

sw_value sw_unsqueeze(sw_value x, sw_ints axes) { return SWI_OP("unsqueeze", unsqueeze(x, axes)); }

static sw_value transpose(sw_value x, sw_ints perm) {
  const swi_type *type = swi_take(&x, SWI_ANY);
  if (!type) return swi_poison();
  swi_axes order = {.count = type->rank};
  if (perm.count == -1) {
    for (int axis = 0; axis < type->rank; axis++) order.items[axis] = type->rank - 1 - axis;
  } else {
    SWI_NEED(swi_resolve_axes(perm, type->rank, &order));
    if (order.count != type->rank)
      return swi_invalid("`perm` must name every axis of %s, not %d of them",
                         swi_type_name(type).text, order.count);
  }
  return swi_transpose(x, swi_ints(&order));
}

sw_value sw_transpose(sw_value x, sw_ints perm) { return SWI_OP("transpose", transpose(x, perm)); }

sw_value sw_prim_transpose(sw_value x, sw_ints perm) {
  return SWI_OP("prim_transpose", transpose(x, perm));
}

static sw_value transpose_matrix(sw_value x) {
  SWI_NEED(swi_require_rank("`x`", x, 2));
  return transpose(x, SW_ALL);
}

sw_value sw_t(sw_value x) { return SWI_OP("t", transpose_matrix(x)); }

static sw_value rev(sw_value x, sw_ints axes) {
  const swi_type *type = swi_take(&x, SWI_ANY);
  if (!type) return swi_poison();
  swi_axes named;
  SWI_NEED(swi_resolve_axes(axes, type->rank, &named));
  return named.count ? swi_over_axes(SWI_REV, x, swi_ints(&named)) : x;
}

sw_value sw_rev(sw_value x, sw_ints axes) { return SWI_OP("rev", rev(x, axes)); }
sw_value sw_prim_rev(sw_value x, sw_ints axes) { return SWI_OP("prim_rev", rev(x, axes)); }
