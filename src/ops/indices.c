/* Run-time indices: between the caller's convention and the primitives, and from coordinates on
 * several axes to offsets on one. */
#include "ops/indices.h"

#include <inttypes.h>

#include <swage/arithmetic.h>
#include <swage/tree.h>

#include "base/context.h"
#include "ops/layout.h"
#include "runtime/promote.h"

static sw_value widen(sw_value index, int64_t extent) {
  index = swi_materialize(index);
  const swi_type *type = swi_type_of(index);
  if (!type) return swi_poison();
  SWI_NEED(swi_require_dtype("an index", type->dtype, SWI_INTEGERS));
  if (type->dtype == SW_U64) index = sw_pmin(index, INT64_MAX);
  bool wide = swi_dtype_in(type->dtype, 1 << SW_I64 | 1 << SW_U32 | 1 << SW_U64);
  return swi_convert(index, wide ? SW_I64 : swi_index_dtype(extent));
}

sw_value swi_write_index(sw_value index, int64_t extent) {
  index = widen(index, extent);
  return swi_r_convention() ? sw_sub(index, 1) : index;
}

sw_value swi_read_index(sw_value index, int64_t extent) {
  index = widen(index, extent);
  /* The least integer, which is R's NA, would wrap around to the greatest. */
  return swi_r_convention() ? sw_sub(sw_pmax(index, 1), 1) : index;
}

sw_value swi_returned_index(sw_value index, int64_t extent) {
  sw_dtype dtype = swi_default_dtype(SW_INTEGER);
  if (extent > 0 && !swi_scalar_fits((swi_scalar){.i64 = extent - 1 + swi_origin()}, SW_I64, dtype))
    return swi_invalid("the default integer, %s, cannot index %" PRId64 " elements",
                       sw_dtype_name(dtype), extent);
  index = swi_convert(index, dtype);
  return swi_r_convention() ? sw_add(index, 1) : index;
}

sw_value swi_with_indices(sw_value values, sw_value indices) {
  return sw_list(2, (sw_value[]){values, indices}, (const char *[]){"values", "indices"});
}

sw_value swi_index_is_within(sw_value index, int64_t last) {
  return sw_and(sw_ge(index, 0), sw_le(index, last));
}

swi_offsets swi_offsets_begin(int64_t extent, sw_ints grid) {
  swi_offsets offsets = {.dtype = swi_index_dtype(extent), .grid.count = grid.count};
  for (int axis = 0; axis < grid.count; axis++) offsets.grid.items[axis] = grid.items[axis];
  return offsets;
}

static void accumulate(sw_value *total, swi_prim prim, sw_value term) {
  *total = total->id ? swi_binary(prim, *total, term) : term;
}

void swi_offsets_add(swi_offsets *offsets, sw_value coordinates, sw_ints axes, int64_t stride) {
  sw_value term = swi_convert(coordinates, offsets->dtype);
  if (stride != 1)
    term = sw_mul(term,
                  swi_scalar_value(offsets->dtype, swi_scalar_of((double)stride, offsets->dtype)));
  accumulate(&offsets->sum, SWI_ADD, swi_broadcast(term, swi_ints(&offsets->grid), axes));
}

void swi_offsets_require(swi_offsets *offsets, sw_value coordinates, sw_ints axes, int64_t last) {
  sw_value within = swi_index_is_within(coordinates, last);
  accumulate(&offsets->valid, SWI_AND, swi_broadcast(within, swi_ints(&offsets->grid), axes));
}

sw_value swi_offsets_end(const swi_offsets *offsets) {
  sw_value sum = offsets->sum;
  if (!sum.id)
    sum = swi_broadcast(swi_convert(sw_int(0), offsets->dtype), swi_ints(&offsets->grid), SW_NONE);
  if (offsets->valid.id) sum = sw_ifelse(offsets->valid, sum, -1);
  return swi_flatten_as(sum, SW_C_CONVENTION);
}

int64_t swi_stride_within(const swi_type *type, int axis, int end) {
  int64_t stride = 1;
  for (int later = axis + 1; later < end; later++) stride *= type->shape[later];
  return stride;
}
