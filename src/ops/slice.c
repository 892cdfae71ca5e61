/* Blocks of an array: cutting them out, putting them back, and padding around them. */
#include <inttypes.h>

#include <swage/prim.h>
#include <swage/shape.h>

#include "base/context.h"
#include "ops/arguments.h"
#include "ops/indices.h"

static sw_value static_slice(sw_value x, sw_ints start, sw_ints end, sw_ints strides) {
  const swi_type *type = swi_take(&x, SWI_ANY);
  if (!type) return swi_poison();
  SWI_NEED(swi_require_per_axis("the starts", start, type->rank));
  SWI_NEED(swi_require_per_axis("the ends", end, type->rank));
  SWI_NEED(swi_require_per_axis("the strides", strides, type->rank));
  int origin = swi_origin();
  swi_axes first = {.count = type->rank}, steps = first;
  for (int axis = 0; axis < type->rank; axis++) {
    int64_t from = start.items[axis], to = end.items[axis];
    /* An included end that counts from 1 is the same number as an excluded one that counts from 0.
     */
    if (from < origin || from - origin > to || to > type->shape[axis])
      return swi_invalid("%" PRId64 " to %" PRId64 " is no slice of axis %d of %s", from, to,
                         axis + origin, swi_type_name(type).text);
    if (strides.items[axis] < 1)
      return swi_invalid("the strides must be at least 1, not %s", swi_shape_name(strides).text);
    first.items[axis] = from - origin;
    steps.items[axis] = strides.items[axis] > to ? to + 1 : strides.items[axis];
  }
  return swi_slice(x, swi_ints(&first), end, swi_ints(&steps));
}

sw_value sw_static_slice(sw_value x, sw_ints start, sw_ints end, sw_ints strides) {
  return SWI_OP("static_slice", static_slice(x, start, end, strides));
}

sw_value sw_prim_static_slice(sw_value x, sw_ints start, sw_ints end, sw_ints strides) {
  return SWI_OP("prim_static_slice", static_slice(x, start, end, strides));
}

static sw_value pad(swi_promotion promotion, sw_value x, sw_value value, sw_ints low, sw_ints high,
                    sw_ints interior) {
  static const int64_t none[SWI_MAX_RANK];
  sw_value operands[] = {x, value};
  SWI_NEED(swi_apply_promotion(promotion, SWI_ANY, 2, operands));
  SWI_NEED(swi_require_rank("the padding value", value, 0));
  int rank = sw_rank(x);
  if (interior.count == 0 || interior.count == -1) interior = (sw_ints){rank, none};
  SWI_NEED(swi_require_per_axis("the low padding", low, rank));
  SWI_NEED(swi_require_per_axis("the high padding", high, rank));
  SWI_NEED(swi_require_per_axis("the interior padding", interior, rank));
  return swi_pad(operands[0], operands[1], low, high, interior);
}

sw_value(sw_pad)(sw_value x, sw_value value, sw_ints low, sw_ints high, sw_ints interior) {
  return SWI_OP("pad", pad(SWI_LIKE_FIRST, x, value, low, high, interior));
}

sw_value sw_prim_pad(sw_value x, sw_value value, sw_ints low, sw_ints high, sw_ints interior) {
  return SWI_OP("prim_pad", pad(SWI_BARE_COMMON, x, value, low, high, interior));
}

/* The caller's list of starts as the primitives take them. */
static sw_status take_starts(sw_value list, const swi_type *type, sw_value *starts) {
  const swi_list *given = type ? swi_object_of(list, SW_KIND_LIST) : NULL;
  if (!given) return swi_failure();
  if (given->count != type->rank)
    return swi_refuse("%s needs one start per axis, not %d", swi_type_name(type).text,
                      given->count);
  if (type->rank == 0) return SW_OK;
  for (int axis = 0; axis < type->rank; axis++) {
    starts[axis] = given->items[axis];
    SWI_TRY(swi_require_rank("a start", starts[axis], 0));
  }
  SWI_TRY(swi_apply_promotion(SWI_BARE_COMMON, SWI_INTEGERS, type->rank, starts));
  for (int axis = 0; axis < type->rank; axis++)
    starts[axis] = swi_read_index(starts[axis], swi_element_count(type));
  return SW_OK;
}

static sw_value dynamic_slice(sw_value x, sw_value list, sw_ints sizes) {
  const swi_type *type = swi_take(&x, SWI_ANY);
  if (!type) return swi_poison();
  sw_value starts[SWI_MAX_RANK];
  SWI_NEED(take_starts(list, type, starts));
  SWI_NEED(swi_require_per_axis("the slice sizes", sizes, type->rank));
  return swi_dynamic_slice(x, starts, sizes);
}

sw_value sw_prim_dynamic_slice(sw_value x, sw_value starts, sw_ints sizes) {
  return SWI_OP("prim_dynamic_slice", dynamic_slice(x, starts, sizes));
}

static sw_value dynamic_update_slice(sw_value x, sw_value update, sw_value list) {
  sw_value operands[] = {x, update}, starts[SWI_MAX_RANK];
  SWI_NEED(swi_apply_promotion(SWI_BARE_COMMON, SWI_ANY, 2, operands));
  SWI_NEED(take_starts(list, swi_type_of(operands[0]), starts));
  return swi_dynamic_update_slice(operands[0], operands[1], starts);
}

sw_value sw_prim_dynamic_update_slice(sw_value x, sw_value update, sw_value starts) {
  return SWI_OP("prim_dynamic_update_slice", dynamic_update_slice(x, update, starts));
}
