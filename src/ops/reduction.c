/* Sums, products and extremes, over axes or running along one. */
#include <swage/reduction.h>

#include <swage/prim.h>

#include "base/context.h"
#include "ops/arguments.h"
#include "ops/indices.h"
#include "ops/layout.h"
#include "ops/numerics.h"

enum { REDUCTION_FLAGS = SW_KEEP_AXES | SW_SKIP_NAN };

static sw_value reduce(swi_prim prim, unsigned dtypes, sw_value x, sw_ints axes, unsigned flags,
                       unsigned allowed_flags) {
  swi_reduction over;
  SWI_NEED(swi_reduction_init(&over, swi_take(&x, dtypes), axes));
  SWI_NEED(swi_require_flags(flags, allowed_flags));
  return swi_restore_axes(swi_reduce_by(prim, swi_replace_nan(x, prim, flags), &over), &over,
                          flags);
}

#define REDUCTION(name, prim, dtypes, operand, allowed_flags)                                      \
  sw_value sw_##name(sw_value x, sw_ints axes, unsigned flags) {                                   \
    return SWI_OP(#name, reduce(prim, dtypes, operand, axes, flags, allowed_flags));               \
  }

REDUCTION(sum, SWI_SUM, SWI_ANY, swi_countable(x), REDUCTION_FLAGS)
REDUCTION(prod, SWI_PROD, SWI_ANY, swi_countable(x), REDUCTION_FLAGS)
REDUCTION(max, SWI_MAX, SWI_ANY, x, REDUCTION_FLAGS)
REDUCTION(min, SWI_MIN, SWI_ANY, x, REDUCTION_FLAGS)
REDUCTION(any, SWI_MAX, SWI_BOOLS, x, REDUCTION_FLAGS)
REDUCTION(all, SWI_MIN, SWI_BOOLS, x, REDUCTION_FLAGS)
REDUCTION(prim_sum, SWI_SUM, SWI_ANY, x, SW_KEEP_AXES)
REDUCTION(prim_prod, SWI_PROD, SWI_ANY, x, SW_KEEP_AXES)
REDUCTION(prim_max, SWI_MAX, SWI_ANY, x, SW_KEEP_AXES)
REDUCTION(prim_min, SWI_MIN, SWI_ANY, x, SW_KEEP_AXES)
REDUCTION(prim_any, SWI_MAX, SWI_BOOLS, x, SW_KEEP_AXES)
REDUCTION(prim_all, SWI_MIN, SWI_BOOLS, x, SW_KEEP_AXES)

static sw_value range(sw_value x, sw_ints axes, unsigned flags) {
  sw_value ends[] = {swi_insert_axis(sw_min(x, axes, flags), 0, 1),
                     swi_insert_axis(sw_max(x, axes, flags), 0, 1)};
  return swi_concatenate(2, ends, 0);
}

sw_value sw_range(sw_value x, sw_ints axes, unsigned flags) {
  return SWI_OP("range", range(x, axes, flags));
}

/* The last position so far at which `x` was its own running extreme. */
static sw_value running_positions(sw_value x, sw_value extremes, int axis) {
  const swi_type *type = swi_type_of(x);
  if (!type) return swi_poison();
  int64_t size = type->shape[axis];
  sw_value is_extreme = sw_eq(x, extremes);
  if (swi_is_float(type->dtype)) is_extreme = sw_or(is_extreme, sw_is_nan(x));
  sw_value positions = swi_iota(swi_index_dtype(size), swi_shape_of(type), axis);
  return swi_returned_index(swi_along_axis(SWI_CUMMAX, sw_ifelse(is_extreme, positions, 0), axis),
                            size);
}

static sw_value accumulate(swi_prim prim, sw_value x, int axis, unsigned flags) {
  bool is_extreme = prim == SWI_CUMMAX || prim == SWI_CUMMIN;
  const swi_type *type = swi_take(&x, SWI_ANY);
  if (!type) return swi_poison();
  SWI_NEED(swi_require_flags(flags, is_extreme ? SW_SKIP_NAN | SW_WITH_INDICES : SW_SKIP_NAN));
  if (axis == SW_FLAT) {
    x = swi_flatten_as(x, swi_current.convention);
    axis = 0;
  } else {
    SWI_NEED(swi_resolve_axis(axis, type->rank, &axis));
  }
  x = swi_replace_nan(x, prim, flags);
  sw_value values = swi_along_axis(prim, x, axis);
  if (!(flags & SW_WITH_INDICES)) return values;
  return swi_with_indices(values, running_positions(x, values, axis));
}

sw_value sw_cumsum(sw_value x, int axis, unsigned flags) {
  return SWI_OP("cumsum", accumulate(SWI_CUMSUM, swi_countable(x), axis, flags));
}

sw_value sw_cumprod(sw_value x, int axis, unsigned flags) {
  return SWI_OP("cumprod", accumulate(SWI_CUMPROD, swi_countable(x), axis, flags));
}

sw_value sw_cummax(sw_value x, int axis, unsigned flags) {
  return SWI_OP("cummax", accumulate(SWI_CUMMAX, x, axis, flags));
}

sw_value sw_cummin(sw_value x, int axis, unsigned flags) {
  return SWI_OP("cummin", accumulate(SWI_CUMMIN, x, axis, flags));
}

sw_value sw_prim_cumsum(sw_value x, int axis) {
  return SWI_OP("prim_cumsum", accumulate(SWI_CUMSUM, x, axis, 0));
}

sw_value sw_prim_cumprod(sw_value x, int axis) {
  return SWI_OP("prim_cumprod", accumulate(SWI_CUMPROD, x, axis, 0));
}

sw_value sw_prim_cummax(sw_value x, int axis) {
  return SWI_OP("prim_cummax", accumulate(SWI_CUMMAX, x, axis, SW_WITH_INDICES));
}

sw_value sw_prim_cummin(sw_value x, int axis) {
  return SWI_OP("prim_cummin", accumulate(SWI_CUMMIN, x, axis, SW_WITH_INDICES));
}
