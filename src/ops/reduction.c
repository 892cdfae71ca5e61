/* Sums, products and extremes, over axes or running along one. */
#include <swage/reduction.h>

#include <swage/prim.h>

#include "base/context.h"
#include "ops/arguments.h"
#include "ops/indices.h"
#include "ops/integers.h"
#include "ops/layout.h"
#include "ops/missing.h"
#include "ops/numerics.h"

/* The functions that users call count bools and check integers, which the primitives do not. */
typedef enum { FOR_USERS, AS_PRIMITIVE } manner;

/* `x` is typed, and `params` name the axes. */
static sw_value bind_total(swi_prim prim, const swi_params *params, sw_value x, manner how) {
  SWI_NEED(sw_check(x));
  bool is_extreme = prim == SWI_MAX || prim == SWI_MIN || prim == SWI_CUMMAX || prim == SWI_CUMMIN;
  if (is_extreme || how == AS_PRIMITIVE) return swi_bind1(prim, params, 1, &x);
  bool is_safe =
      sw_dtype_of(x) == SW_BOOL &&
      swi_scalar_fits((swi_scalar){.i64 = sw_count(x)}, SW_I64, swi_default_dtype(SW_INTEGER));
  x = swi_countable(x);
  return (is_safe ? swi_bind1 : swi_bind_exact)(prim, params, 1, &x);
}

static sw_value reduce(swi_prim prim, unsigned dtypes, sw_value x, sw_ints axes, unsigned flags,
                       manner how) {
  SWI_NEED(swi_require_flags(flags, how == FOR_USERS ? SW_KEEP_AXES | SW_SKIP_NAN : SW_KEEP_AXES));
  x = swi_skip_missing(x, prim, flags);
  swi_reduction over;
  SWI_NEED(swi_reduction_init(&over, swi_take(&x, dtypes), axes));
  swi_params params = {.axes = {swi_ints(&over.axes)}};
  return swi_restore_axes(bind_total(prim, &params, swi_replace_nan(x, prim, flags), how), &over,
                          flags);
}

#define REDUCTION(name, prim, dtypes)                                                              \
  sw_value sw_##name(sw_value x, sw_ints axes, unsigned flags) {                                   \
    return SWI_OP(#name, reduce(prim, dtypes, x, axes, flags, FOR_USERS));                         \
  }                                                                                                \
  sw_value sw_prim_##name(sw_value x, sw_ints axes, unsigned flags) {                              \
    return SWI_OP("prim_" #name, reduce(prim, dtypes, x, axes, flags, AS_PRIMITIVE));              \
  }

REDUCTION(sum, SWI_SUM, SWI_ANY)
REDUCTION(prod, SWI_PROD, SWI_ANY)
REDUCTION(max, SWI_MAX, SWI_ANY)
REDUCTION(min, SWI_MIN, SWI_ANY)
REDUCTION(any, SWI_MAX, SWI_BOOLS)
REDUCTION(all, SWI_MIN, SWI_BOOLS)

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

static sw_value accumulate(swi_prim prim, sw_value x, int axis, unsigned flags, manner how) {
  bool is_extreme = prim == SWI_CUMMAX || prim == SWI_CUMMIN;
  x = swi_skip_missing(x, prim, flags);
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
  sw_value values = bind_total(prim, &(swi_params){.axis = {axis}}, x, how);
  if (!(flags & SW_WITH_INDICES)) return values;
  return swi_with_indices(values, running_positions(x, values, axis));
}

sw_value sw_cumsum(sw_value x, int axis, unsigned flags) {
  return SWI_OP("cumsum", accumulate(SWI_CUMSUM, x, axis, flags, FOR_USERS));
}

sw_value sw_cumprod(sw_value x, int axis, unsigned flags) {
  return SWI_OP("cumprod", accumulate(SWI_CUMPROD, x, axis, flags, FOR_USERS));
}

sw_value sw_cummax(sw_value x, int axis, unsigned flags) {
  return SWI_OP("cummax", accumulate(SWI_CUMMAX, x, axis, flags, FOR_USERS));
}

sw_value sw_cummin(sw_value x, int axis, unsigned flags) {
  return SWI_OP("cummin", accumulate(SWI_CUMMIN, x, axis, flags, FOR_USERS));
}

sw_value sw_prim_cumsum(sw_value x, int axis) {
  return SWI_OP("prim_cumsum", accumulate(SWI_CUMSUM, x, axis, 0, AS_PRIMITIVE));
}

sw_value sw_prim_cumprod(sw_value x, int axis) {
  return SWI_OP("prim_cumprod", accumulate(SWI_CUMPROD, x, axis, 0, AS_PRIMITIVE));
}

sw_value sw_prim_cummax(sw_value x, int axis) {
  return SWI_OP("prim_cummax", accumulate(SWI_CUMMAX, x, axis, SW_WITH_INDICES, AS_PRIMITIVE));
}

sw_value sw_prim_cummin(sw_value x, int axis) {
  return SWI_OP("prim_cummin", accumulate(SWI_CUMMIN, x, axis, SW_WITH_INDICES, AS_PRIMITIVE));
}
