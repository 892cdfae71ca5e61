/* Recognising a strided view in a list of offsets. The list is split into *levels*, as the digits
 * of a number are, and each level is an axis of the view:
 *
 *   1 1 3 3 5 5 1 1 3 3 5 5     is 1 + (2 by 0) + (3 by 2) + (2 by 0),  a broadcast of x[1 : 6 : 2]
 */
#include "ops/views.h"

#include <stdlib.h>

/* The fastest comes first. Each has at least two steps, and offsets have 31 bits. */
typedef struct {
  int count;
  int64_t steps[SWI_MAX_RANK], strides[SWI_MAX_RANK];
} levels;

static bool find_levels(const int32_t *offsets, int64_t count, levels *found) {
  *found = (levels){0};
  for (int64_t unit = 1; unit < count; unit *= found->steps[found->count++]) {
    if (found->count == SWI_MAX_RANK - 2) return false;
    int64_t stride = (int64_t)offsets[unit] - offsets[0], steps = 2;
    while (steps * unit < count && offsets[steps * unit] - offsets[0] == steps * stride) steps++;
    if (count % (steps * unit)) return false;
    for (int64_t run = 0; run < count; run += steps * unit)
      for (int64_t i = 1; i < steps; i++)
        if (offsets[run + i * unit] - offsets[run] != i * stride) return false;
    found->steps[found->count] = steps;
    found->strides[found->count] = stride;
  }
  return true;
}

/* The least box of `x` that holds the offsets, which become offsets into it. Slicing that first
 * leaves a matrix its axes, and so keeps a back end from storing it to flatten it. */
static sw_value cropped(sw_value x, int64_t count, int32_t *offsets) {
  const swi_type *type = swi_type_of(x);
  swi_axes start = {.count = type->rank}, limit = start, strides = start;
  int32_t stride = 1;
  for (int axis = type->rank - 1; axis >= 0; axis--) {
    int32_t size = (int32_t)type->shape[axis], low = size, high = 0;
    for (int64_t i = 0; i < count; i++) {
      int32_t at = type->rank == 1 ? offsets[i] : offsets[i] / stride % size;
      low = at < low ? at : low;
      high = at > high ? at : high;
    }
    int32_t cut = size - (high + 1 - low);
    for (int64_t i = 0; cut && i < count; i++)
      offsets[i] -= (low + (axis ? offsets[i] / (stride * size) * cut : 0)) * stride;
    stride *= size - cut;
    start.items[axis] = low;
    limit.items[axis] = high + 1;
    strides.items[axis] = 1;
  }
  if (stride == swi_element_count(type)) return x;
  return swi_slice(x, swi_ints(&start), swi_ints(&limit), swi_ints(&strides));
}

/* The levels that move, from the longest stride to the shortest. */
static swi_axes by_stride(const levels *l) {
  swi_axes order = {0};
  for (int level = 0; level < l->count; level++) {
    if (l->strides[level] == 0) continue;
    int at = order.count++;
    for (; at > 0 && llabs(l->strides[order.items[at - 1]]) < llabs(l->strides[level]); at--)
      order.items[at] = order.items[at - 1];
    order.items[at] = level;
  }
  return order;
}

/* Sees `x` with an axis for each level of `order`, and one for what lies within the shortest
 * stride. Gives a zeroed handle if the levels overlap, or their strides do not divide each other.
 */
static sw_value with_axes(sw_value x, const levels *l, sw_ints order, int64_t lowest) {
  int64_t extent = sw_count(x);
  swi_axes shape = {.count = order.count + 1}, start = shape, limit = shape, strides = shape;
  if (order.count == 1 && extent % l->strides[order.items[0]])
    return swi_slice(
        swi_reshape(x, SW_INTS(extent)), SW_INTS(lowest),
        SW_INTS(lowest + 1 + (l->steps[order.items[0]] - 1) * llabs(l->strides[order.items[0]])),
        SW_INTS(llabs(l->strides[order.items[0]])));
  bool cuts = false;
  for (int axis = 0; axis <= order.count; axis++) {
    int64_t pitch = axis < order.count ? llabs(l->strides[order.items[axis]]) : 1;
    shape.items[axis] = extent / pitch;
    start.items[axis] = lowest / pitch;
    limit.items[axis] = start.items[axis] + (axis < order.count ? l->steps[order.items[axis]] : 1);
    strides.items[axis] = 1;
    if (extent % pitch || limit.items[axis] > shape.items[axis]) return SWI_NOTHING;
    cuts |= limit.items[axis] - start.items[axis] < shape.items[axis];
    lowest %= pitch;
    extent = pitch;
  }
  if (!cuts) return x;
  return swi_slice(swi_reshape(x, swi_ints(&shape)), swi_ints(&start), swi_ints(&limit),
                   swi_ints(&strides));
}

sw_value swi_view_at(sw_value x, const int32_t *offsets, sw_ints shape) {
  int64_t count = 1;
  for (int axis = 0; axis < shape.count; axis++) count *= shape.items[axis];
  int32_t *within = swi_scratch((size_t)count, sizeof *within);
  if (!within) return swi_poison();
  for (int64_t i = 0; i < count; i++) within[i] = offsets[i];
  x = cropped(x, count, within);
  SWI_NEED(sw_check(x));
  levels l;
  if (!find_levels(within, count, &l)) return SWI_NOTHING;

  swi_axes order = by_stride(&l), sizes = order, places = order, descending = {0};
  int64_t lowest = within[0];
  for (int axis = 0; axis < order.count; axis++) {
    int64_t level = order.items[axis];
    sizes.items[axis] = l.steps[level];
    places.items[axis] = l.count - 1 - level;
    if (l.strides[level] > 0) continue;
    lowest += (l.steps[level] - 1) * l.strides[level];
    descending.items[descending.count++] = axis;
  }
  x = with_axes(x, &l, swi_ints(&order), lowest);
  if (!x.id) return x;
  x = swi_reshape(x, swi_ints(&sizes));
  if (descending.count) x = swi_over_axes(SWI_REV, x, swi_ints(&descending));
  swi_axes all = {.count = l.count};
  for (int level = 0; level < l.count; level++) all.items[l.count - 1 - level] = l.steps[level];
  return swi_reshape(swi_broadcast(x, swi_ints(&all), swi_ints(&places)), shape);
}
