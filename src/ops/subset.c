/* Reading the elements of an array that subscripts select. */
#include <swage/subset.h>

#include <math.h>
#include <stdlib.h>

#include <swage/arithmetic.h>

#include "ops/arguments.h"
#include "ops/subscripts.h"
#include "runtime/bind.h"

/* Applies the spans and positions, and leaves the axes of lists whole. A box that moves is cut
 * straight from `x`, so that in a loop neither it nor its transpose touches the rest. */
static sw_value cut_box(sw_value x, const swi_selection *selection) {
  swi_box box;
  swi_box_init(&box, selection);
  if (box.moves) {
    SWI_NEED(swi_box_place(&box, selection));
    x = swi_dynamic_slice(x, box.starts, swi_ints(&box.sizes));
    SWI_NEED(sw_check(x));
  }
  swi_axes start = box.start, limit = box.sizes, strides = box.sizes;
  bool cuts = !swi_ints_equal(swi_ints(&box.sizes), sw_shape(x));
  for (int axis = 0; axis < start.count; axis++) {
    const swi_subscript *s = &selection->axes[axis];
    if (box.moves) start.items[axis] = 0;
    limit.items[axis] += start.items[axis];
    strides.items[axis] = s->form == SWI_BY_SPAN ? llabs(s->step) : 1;
    cuts |= strides.items[axis] > 1;
  }
  if (cuts) x = swi_slice(x, swi_ints(&start), swi_ints(&limit), swi_ints(&strides));
  return box.descending.count ? swi_over_axes(SWI_REV, x, swi_ints(&box.descending)) : x;
}

/* The primitives clamp an index that is out of range. This puts NaN in place of what they read. */
static sw_value mark_missing(sw_value block, const swi_selection *selection) {
  for (int axis = 0; axis < selection->type.rank; axis++) {
    const swi_subscript *s = &selection->axes[axis];
    if (!s->within.id) continue;
    sw_value within = swi_broadcast(s->within, swi_shape_of(&selection->block),
                                    s->form == SWI_BY_LIST ? SW_INTS(axis) : SW_NONE);
    block = sw_ifelse(within, block, NAN);
  }
  return block;
}

static sw_value read_selection(sw_value x, swi_values subscripts) {
  const swi_type *type = swi_take(&x, SWI_ANY);
  if (!type) return swi_poison();
  swi_selection selection;
  SWI_NEED(swi_selection_init(&selection, type, subscripts,
                              swi_is_float(type->dtype) ? SWI_TO_READ_FLOATS : SWI_TO_READ));
  if (swi_element_count(&selection.block) == 0) return swi_zeros(&selection.result);
  x = swi_reshape(x, swi_shape_of(&selection.type));
  SWI_NEED(sw_check(x));
  x = cut_box(x, &selection);
  for (int axis = 0; axis < selection.type.rank; axis++)
    if (selection.axes[axis].form == SWI_BY_LIST)
      x = swi_gather(x, selection.axes[axis].indices, axis);
  return swi_reshape(mark_missing(x, &selection), swi_shape_of(&selection.result));
}

static sw_value subset(sw_value x, sw_value list) {
  swi_values subscripts;
  SWI_NEED(swi_take_subscripts(list, &subscripts));
  return read_selection(x, subscripts);
}

sw_value sw_subset(sw_value x, sw_value subscripts) {
  return SWI_OP("subset", subset(x, subscripts));
}

static sw_value select_along(sw_value x, int axis, sw_value index) {
  const swi_type *type = swi_type_of(x);
  if (!type) return swi_poison();
  SWI_NEED(swi_resolve_axis(axis, type->rank, &axis));
  sw_value subscripts[SWI_MAX_RANK] = {{0}};
  subscripts[axis] = index;
  return read_selection(x, (swi_values){type->rank, subscripts});
}

sw_value(sw_select)(sw_value x, int axis, sw_value index) {
  return SWI_OP("select", select_along(x, axis, index));
}
