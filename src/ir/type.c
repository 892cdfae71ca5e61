/* Shapes and axes: checking them, and naming them in messages. */
#include "ir/type.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include <swage/settings.h>

#include "base/context.h"
#include "base/error.h"
#include "base/map.h"

static sw_status check_rank(int rank) {
  if (rank <= SWI_MAX_RANK) return SW_OK;
  return swi_fail(SW_ERR_LIMIT, "%d axes are more than the limit of %d", rank, SWI_MAX_RANK);
}

sw_status swi_type_check(const swi_type *type) {
  SWI_TRY(swi_require_dtype("an array", type->dtype, SWI_ANY));
  SWI_TRY(check_rank(type->rank));
  int64_t count = 1;
  for (int axis = 0; axis < type->rank; axis++) {
    int64_t size = type->shape[axis];
    if (size < 0)
      return swi_refuse("shape %s has a negative size", swi_shape_name(swi_shape_of(type)).text);
    if (size && (__builtin_mul_overflow(count, size, &count) || count > SWI_MAX_ELEMENTS))
      return swi_fail(SW_ERR_LIMIT, "shape %s has more than the limit of 2^48 elements",
                      swi_shape_name(swi_shape_of(type)).text);
  }
  return SW_OK;
}

const int64_t swi_poison_sizes[1];

sw_status swi_type_init(swi_type *type, sw_dtype dtype, sw_ints shape) {
  if (shape.items == swi_poison_sizes) return swi_failure();
  if (shape.count < 0 || (shape.count && !shape.items)) return swi_refuse("the shape is missing");
  SWI_TRY(check_rank(shape.count));
  type->dtype = dtype;
  type->rank = shape.count;
  for (int axis = 0; axis < shape.count; axis++) type->shape[axis] = shape.items[axis];
  return swi_type_check(type);
}

const swi_type *swi_scalar_type(sw_dtype dtype) {
#define SCALAR(d) [d] = {.dtype = (d) }
  static const swi_type scalars[SWI_DTYPE_END] = {SCALAR(SW_BOOL), SCALAR(SW_I8),  SCALAR(SW_I16),
                                                  SCALAR(SW_I32),  SCALAR(SW_I64), SCALAR(SW_U8),
                                                  SCALAR(SW_U16),  SCALAR(SW_U32), SCALAR(SW_U64),
                                                  SCALAR(SW_F32),  SCALAR(SW_F64)};
#undef SCALAR
  return &scalars[(unsigned)dtype < SWI_DTYPE_END ? dtype : SW_NO_DTYPE];
}

uint64_t swi_type_hash(uint64_t hash, const swi_type *type) {
  hash = swi_mix(hash, (uint64_t)type->dtype << 8 | (uint64_t)type->rank);
  for (int axis = 0; axis < type->rank; axis++) hash = swi_mix(hash, (uint64_t)type->shape[axis]);
  return hash;
}

int swi_ints_find(sw_ints list, int64_t value) {
  for (int i = 0; i < list.count; i++)
    if (list.items[i] == value) return i;
  return -1;
}

swi_axes swi_axis_range(int count) { return swi_other_axes(count, SW_NONE, SW_NONE); }

swi_axes swi_other_axes(int rank, sw_ints a, sw_ints b) {
  swi_axes others = {0};
  for (int axis = 0; axis < rank && axis < SWI_MAX_RANK; axis++)
    if (swi_ints_find(a, axis) < 0 && swi_ints_find(b, axis) < 0)
      others.items[others.count++] = axis;
  return others;
}

sw_status swi_resolve_axis(int64_t axis, int rank, int *resolved) {
  if (axis < -rank || axis >= rank) {
    int64_t shown = axis < 0 || axis == INT64_MAX ? axis : axis + swi_origin();
    return swi_refuse("axis %" PRId64 " is out of range for %d %s", shown, rank,
                      rank == 1 ? "axis" : "axes");
  }
  *resolved = (int)(axis < 0 ? axis + rank : axis);
  return SW_OK;
}

sw_status swi_resolve_axes(sw_ints axes, int rank, swi_axes *resolved) {
  SWI_TRY(check_rank(rank));
  if (axes.count == -1) {
    *resolved = swi_axis_range(rank);
    return SW_OK;
  }
  if (axes.count < 0 || (axes.count && !axes.items)) return swi_refuse("the axes are missing");
  resolved->count = 0;
  for (int i = 0; i < axes.count; i++) {
    int axis = 0;
    SWI_TRY(swi_resolve_axis(axes.items[i], rank, &axis));
    if (swi_ints_find(swi_ints(resolved), axis) >= 0)
      return swi_refuse("axis %d is named twice", axis + swi_origin());
    resolved->items[resolved->count++] = axis;
  }
  return SW_OK;
}

static swi_name sizes_name(const char *before, sw_ints sizes, const char *after) {
  enum { ROOM_FOR_ONE_MORE = 32 };
  swi_name name;
  size_t used = (size_t)snprintf(name.text, sizeof name.text, "%.32s", before);
  for (int i = 0; i < sizes.count && sizes.items; i++) {
    if (used + ROOM_FOR_ONE_MORE > sizeof name.text) {
      used += (size_t)snprintf(name.text + used, sizeof name.text - used, ",...");
      break;
    }
    used += (size_t)snprintf(name.text + used, sizeof name.text - used, "%s%" PRId64, i ? "," : "",
                             sizes.items[i]);
  }
  (void)snprintf(name.text + used, sizeof name.text - used, "%s", after);
  return name;
}

swi_name swi_type_name_as(const char *element, const swi_type *type) {
  char before[32];
  (void)snprintf(before, sizeof before, "%s[", element);
  return sizes_name(before, swi_shape_of(type), "]");
}

swi_name swi_type_name(const swi_type *type) {
  return swi_type_name_as(sw_dtype_name(type->dtype), type);
}

swi_name swi_shape_name(sw_ints shape) { return sizes_name("(", shape, ")"); }

swi_name swi_device_name(sw_device device) {
  swi_name name;
  (void)snprintf(name.text, sizeof name.text, "%s:%d", sw_platform_name(device.platform),
                 device.index);
  return name;
}

const char *sw_platform_name(sw_platform platform) {
  return platform == SW_CPU ? "cpu" : platform == SW_CUDA ? "cuda" : "?";
}
