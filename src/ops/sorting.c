/* Sorting, and searching for extremes. */
#include <swage/sorting.h>

#include <inttypes.h>
#include <math.h>

#include <swage/prim.h>

#include "base/context.h"
#include "ops/arguments.h"
#include "ops/composite.h"
#include "ops/indices.h"
#include "ops/layout.h"
#include "ops/numerics.h"

/* Each of `operands` in the order of the first. On failure all of `sorted` is poison. */
static void sort_together(int count, const sw_value *operands, int axis, bool decreasing,
                          sw_value *sorted) {
  (void)swi_bind(SWI_SORT, &(swi_params){.sort = {axis, decreasing}}, count, operands, sorted);
}

static sw_value positions_along(sw_value x, int axis) {
  const swi_type *type = swi_type_of(x);
  if (!type) return swi_poison();
  return swi_iota(swi_index_dtype(type->shape[axis]), swi_shape_of(type), axis);
}

/* Resolves the axis to sort along. For SW_FLAT it flattens *x in the order of `convention`. */
static sw_status take_sort_axis(sw_value *x, int *axis, sw_convention convention) {
  const swi_type *type = swi_take(x, SWI_ANY);
  if (!type) return swi_failure();
  if (type->rank == 0)
    return swi_refuse("`x` must have an axis, not be %s", swi_type_name(type).text);
  if (*axis != SW_FLAT) return swi_resolve_axis(*axis, type->rank, axis);
  *x = swi_flatten_as(*x, convention);
  *axis = 0;
  return sw_check(*x);
}

static sw_value sort(sw_value x, int axis, bool decreasing) {
  /* The order in which values come in does not show, so the one that needs no copy will do. */
  SWI_NEED(take_sort_axis(&x, &axis, SW_C_CONVENTION));
  sw_value sorted;
  sort_together(1, &x, axis, decreasing, &sorted);
  return sorted;
}

sw_value sw_sort(sw_value x, int axis, bool decreasing) {
  return SWI_OP("sort", sort(x, axis, decreasing));
}

static sw_value order(sw_value x, int axis, bool decreasing) {
  SWI_NEED(take_sort_axis(&x, &axis, swi_current.convention));
  sw_value sorted[2];
  sort_together(2, (sw_value[]){x, positions_along(x, axis)}, axis, decreasing, sorted);
  return swi_returned_index(sorted[1], sw_size(x, axis));
}

sw_value sw_order(sw_value x, int axis, bool decreasing) {
  return SWI_OP("order", order(x, axis, decreasing));
}

static sw_value sort_list(sw_value list, int axis, bool decreasing) {
  swi_values operands;
  SWI_NEED(swi_take_list(list, &operands));
  const swi_type *key = swi_take(&operands.items[0], SWI_ANY);
  sw_value *sorted = key ? swi_new_values(operands.count) : NULL;
  if (!sorted) return swi_poison();
  SWI_NEED(swi_resolve_axis(axis, key->rank, &axis));
  sort_together(operands.count, operands.items, axis, decreasing, sorted);
  return swi_list_like(list, sorted);
}

sw_value sw_prim_sort(sw_value operands, int axis, bool decreasing) {
  return SWI_OP("prim_sort", sort_list(operands, axis, decreasing));
}

/* Integers in IEEE 754's total order of the floats `x`, where the sign of NaN counts: the bits of
 * `x`, with the magnitude flipped where it is negative. */
static sw_value total_order_key(sw_value x, sw_dtype dtype) {
  sw_value bits = swi_bitcast(x, dtype == SW_F32 ? SW_I32 : SW_I64);
  return sw_ifelse(sw_lt(bits, 0), sw_xor(bits, dtype == SW_F32 ? INT32_MAX : INT64_MAX), bits);
}

/* The first `k` along the last axis of a sorted pool, moved to where the pooled axes began. */
static sw_value leading(sw_value sorted, int64_t k, const swi_reduction *over) {
  int last = over->others.count;
  return swi_move_axis(swi_slice_axis(sorted, last, 0, k), last, (int)over->axes.items[0]);
}

/* Some positions in each row of the matrix `keys`, ascending, which include those of its `k`
 * largest. These lie in the k groups of neighbours with the greatest maxima, or after the last
 * whole group. */
static sw_value candidates(sw_value keys, int64_t k, int64_t group) {
  int64_t rows = sw_size(keys, 0), n = sw_size(keys, 1), groups = n / group, whole = groups * group;
  sw_dtype dtype = swi_index_dtype(n);
  sw_value grouped = swi_reshape(swi_slice_axis(keys, 1, 0, whole), SW_INTS(rows, groups, group));
  sw_value maxima = swi_over_axes(SWI_MAX, grouped, SW_INTS(2)), ranked[2], starts;
  sw_value all_starts = sw_mul(swi_iota(dtype, SW_INTS(rows, groups), 1), group);
  sort_together(2, (sw_value[]){maxima, all_starts}, 1, true, ranked);
  sort_together(1, (sw_value[]){swi_slice_axis(ranked[1], 1, 0, k)}, 1, false, &starts);

  sw_value members =
      sw_add(swi_insert_axis(starts, 2, group), swi_iota(dtype, SW_INTS(rows, k, group), 2));
  sw_value rest = sw_add(swi_iota(dtype, SW_INTS(rows, n - whole), 1), whole);
  return swi_concatenate(2, (sw_value[]){swi_reshape(members, SW_INTS(rows, k * group)), rest}, 1);
}

/* Where `k` is a small fraction of the last axis, keeps only candidates along it, so that the sort
 * is short. Gives the positions that the elements kept had there. */
static sw_value narrow_pool(sw_value *pool, int64_t k, const swi_reduction *over) {
  enum { LEAST_GROUP = 8 };
  int64_t n = over->count, total = swi_element_count(over->type), rows = total / n;
  int64_t group = (int64_t)sqrt((double)n / (double)k); /* makes both sorts equally long */
  if (group < LEAST_GROUP || rows == 0) return positions_along(*pool, over->others.count);

  sw_value keys = swi_reshape(*pool, SW_INTS(rows, n));
  if (swi_is_float(over->type->dtype)) keys = total_order_key(keys, over->type->dtype);
  sw_value positions = candidates(keys, k, group);
  int64_t kept = k * group + n % group;
  sw_value row_starts = sw_mul(swi_iota(swi_index_dtype(total), SW_INTS(rows, kept), 0), n);
  sw_value flat = swi_reshape(sw_add(row_starts, positions), SW_INTS(rows * kept));

  swi_axes shape = swi_sizes_at(over->type, swi_ints(&over->others));
  shape.items[shape.count++] = kept;
  *pool = swi_reshape(swi_gather(swi_reshape(*pool, SW_INTS(total)), flat, 0), swi_ints(&shape));
  return swi_reshape(positions, swi_ints(&shape));
}

static sw_value top_k(sw_value x, int64_t k, sw_ints axes, unsigned flags) {
  swi_reduction over;
  SWI_NEED(swi_reduction_init(&over, swi_take(&x, SWI_NUMERIC), axes));
  SWI_NEED(swi_require_flags(flags, SW_WITH_INDICES));
  if (over.axes.count == 0)
    return swi_invalid("there is no axis of %s to choose from", swi_type_name(over.type).text);
  if (k < 1 || k > over.count)
    return swi_invalid("`k` must be from 1 to %" PRId64 ", not %" PRId64, over.count, k);
  int last = over.others.count, count = 0;
  sw_value pool = swi_pool(x, &over, swi_current.convention), operands[3], sorted[3];
  sw_value positions = narrow_pool(&pool, k, &over);
  if (swi_is_float(over.type->dtype)) operands[count++] = total_order_key(pool, over.type->dtype);
  int values_at = count;
  operands[count++] = pool;
  if (flags & SW_WITH_INDICES) operands[count++] = positions;
  sort_together(count, operands, last, true, sorted);
  sw_value values = leading(sorted[values_at], k, &over);
  if (!(flags & SW_WITH_INDICES)) return values;
  return swi_with_indices(values,
                          swi_returned_index(leading(sorted[count - 1], k, &over), over.count));
}

sw_value sw_top_k(sw_value x, int64_t k, sw_ints axes, unsigned flags) {
  return SWI_OP("top_k", top_k(x, k, axes, flags));
}

static sw_value top_k_list(sw_value x, int64_t k, unsigned flags) {
  sw_value top = top_k(x, k, SW_INTS(-1), flags);
  return flags & SW_WITH_INDICES ? top : sw_list(1, &top, (const char *[]){"values"});
}

sw_value sw_prim_top_k(sw_value x, int64_t k, unsigned flags) {
  return SWI_OP("prim_top_k", top_k_list(x, k, flags));
}

/* The least position at which the extreme occurs. Only the positions are laid out in the
 * convention's order, so `x` is read where it lies. */
static sw_value which(swi_prim extreme, sw_value x, sw_ints axes, unsigned flags) {
  swi_reduction over;
  SWI_NEED(swi_reduction_init(&over, swi_take(&x, SWI_ANY), axes));
  SWI_NEED(swi_require_flags(flags, SW_KEEP_AXES | SW_SKIP_NAN));
  if (over.count == 0)
    return swi_invalid("%s has no elements along the axes to search",
                       swi_type_name(over.type).text);
  bool skips = swi_skips_nan(over.type, flags);
  sw_value best = swi_reduce_by(extreme, swi_replace_nan(x, extreme, flags), &over);
  sw_value beaten = sw_ne(x, swi_spread(best, &over));
  if (swi_is_float(over.type->dtype) && !skips) beaten = sw_and(beaten, sw_eq(x, x));

  swi_axes sizes = swi_sizes_at(over.type, swi_ints(&over.axes));
  sw_value positions = swi_reshape_as(swi_iota(swi_index_dtype(over.count), SW_INTS(over.count), 0),
                                      swi_ints(&sizes), swi_current.convention);
  positions = swi_broadcast(positions, swi_shape_of(over.type), swi_ints(&over.axes));
  sw_value first = swi_reduce_by(SWI_MIN, sw_ifelse(beaten, over.count, positions), &over);
  /* A slice of nothing but skipped NaN gives its first position. */
  if (skips) first = sw_ifelse(sw_eq(first, over.count), 0, first);
  return swi_restore_axes(swi_returned_index(first, over.count), &over, flags);
}

sw_value sw_which_max(sw_value x, sw_ints axes, unsigned flags) {
  SWI_RETURN_COMPOSITE("which_max", SWI_MOST_ELEMENTS(x), which(SWI_MAX, x, axes, flags));
}

sw_value sw_which_min(sw_value x, sw_ints axes, unsigned flags) {
  SWI_RETURN_COMPOSITE("which_min", SWI_MOST_ELEMENTS(x), which(SWI_MIN, x, axes, flags));
}

sw_value sw_prim_which_max(sw_value x, int axis, unsigned flags) {
  SWI_RETURN_COMPOSITE("prim_which_max", SWI_MOST_ELEMENTS(x),
                       which(SWI_MAX, x, SW_INTS(axis), flags | SW_SKIP_NAN));
}

sw_value sw_prim_which_min(sw_value x, int axis, unsigned flags) {
  SWI_RETURN_COMPOSITE("prim_which_min", SWI_MOST_ELEMENTS(x),
                       which(SWI_MIN, x, SW_INTS(axis), flags | SW_SKIP_NAN));
}
