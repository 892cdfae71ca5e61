/* Reading and writing bands, with slices and other views. */
#include "transform/loops/bands.h"

#include <math.h>
#include <stdlib.h>

#include <swage/arithmetic.h>

#include "backend/strided.h"
#include "runtime/promote.h"

swi_progression swi_advance_of(const swi_site *access, int axis) {
  const swi_node *start = swi_starts_of(access->stmt)[axis];
  swi_progression p = swi_progression_of(access->region, start);
  swi_range range = swi_range_of(access->region->flow, start);
  int64_t last = access->stmt->in[0]->type->shape[axis] - swi_block_of(access->stmt)->shape[axis];
  p.known &= p.stride && range.low >= 0 && range.high <= (double)last;
  return p;
}

bool swi_band_fits(const swi_graph_loop *loop, const swi_band *band, int64_t behind) {
  swi_range extent = swi_extent_of(loop, band->start, loop->nesting.steps);
  double size = (double)band->array->shape[band->axis], end = extent.high + (double)band->height;
  if (!band->start.scale) return 2 * (fmin(end, size) - fmax(extent.low, 0)) >= end - extent.low;
  if (band->start.stride > 0) return extent.low >= (double)behind && end <= size;
  return extent.low >= 0 && end + (double)behind <= size;
}

/* Positions on the band's axis, from its base. */
typedef struct {
  int64_t first, count;
} span;

static span span_of(const swi_graph_loop *loop, const swi_band *band) {
  int64_t travel = band->start.stride * (loop->nesting.steps - 1);
  return (span){band->start.offset + swi_smaller(travel, 0), llabs(travel) + band->height};
}

/* The part that lies in the array. */
static span inside(const swi_band *band, span all) {
  if (band->start.scale) return all;
  int64_t first = swi_larger(all.first, 0);
  return (span){first, swi_smaller(all.first + all.count, band->array->shape[band->axis]) - first};
}

static sw_value position(int64_t number) {
  return swi_scalar_value(SW_I64, (swi_scalar){.i64 = number});
}

/* The box of a span that lies in the array. */
typedef struct {
  sw_value starts[SWI_MAX_RANK];
  swi_axes sizes;
  bool is_static; /* no start but that on the band's axis matters, and it has no base */
} box;

static box box_of(const sw_value *in, const swi_band *band, span part) {
  const swi_type *block = band->site ? swi_block_of(band->site->stmt) : band->array;
  box b = {.sizes.count = block->rank, .is_static = !band->start.scale};
  for (int axis = 0; axis < block->rank; axis++) {
    b.sizes.items[axis] = axis == band->axis ? part.count : block->shape[axis];
    b.starts[axis] = position(axis == band->axis ? part.first : 0);
    if (axis == band->axis || block->shape[axis] == band->array->shape[axis]) continue;
    const swi_node *start = swi_starts_of(band->site->stmt)[axis];
    b.starts[axis] = swi_convert(swi_fixed_value(band->site->region, start, in), SW_I64);
    b.is_static = false;
  }
  if (band->start.scale) {
    sw_value base = sw_mul(swi_convert(in[band->start.base], SW_I64), band->start.scale);
    b.starts[band->axis] = sw_add(base, part.first);
  }
  return b;
}

/* With zeros before and after, on one axis. */
static sw_value padded(sw_value x, int axis, int64_t before, int64_t after) {
  if (swi_failed(x) || (!before && !after)) return x;
  swi_axes none = {.count = sw_rank(x)}, low = none, high = none;
  low.items[axis] = before;
  high.items[axis] = after;
  return swi_pad(x, swi_zeros(swi_scalar_type(sw_dtype_of(x))), swi_ints(&low), swi_ints(&high),
                 swi_ints(&none));
}

static sw_value read_span(const sw_value *in, const swi_band *band, span all, sw_value x) {
  span part = inside(band, all);
  if (part.count <= 0) {
    swi_type type = *(band->site ? swi_block_of(band->site->stmt) : band->array);
    type.shape[band->axis] = all.count;
    return swi_zeros(&type);
  }
  box b = box_of(in, band, part);
  x = b.is_static ? swi_slice_axis(x, band->axis, part.first, part.first + part.count)
                  : swi_dynamic_slice(x, b.starts, swi_ints(&b.sizes));
  int64_t before = part.first - all.first;
  return padded(x, band->axis, before, all.count - part.count - before);
}

static sw_value in_order_of_steps(const swi_band *band, sw_value blocks) {
  return band->start.stride > 0 ? blocks : swi_over_axes(SWI_REV, blocks, SW_INTS(0));
}

/* Blocks that overlap are put together from a band for each of their positions. */
static sw_value read_overlapping(const swi_graph_loop *loop, const sw_value *in,
                                 const swi_band *band, sw_value x) {
  sw_value *layers = swi_new_values((int)band->height);
  if (!layers) return swi_poison();
  swi_band layer = *band;
  layer.height = 1;
  for (int i = 0; i < band->height; i++, layer.start.offset++)
    layers[i] = swi_read_band(loop, in, &layer, x);
  return swi_concatenate((int)band->height, layers, band->axis + 1);
}

sw_value swi_read_band(const swi_graph_loop *loop, const sw_value *in, const swi_band *band,
                       sw_value x) {
  int64_t pitch = llabs(band->start.stride);
  if (band->height > pitch) return read_overlapping(loop, in, band, x);
  int axis = band->axis;
  x = padded(read_span(in, band, span_of(loop, band), x), axis, 0, pitch - band->height);
  const swi_type *type = swi_type_of(x);
  if (!type) return swi_poison();
  swi_axes split = {.count = type->rank + 1};
  for (int i = 0; i < type->rank; i++) split.items[i + (i > axis)] = type->shape[i];
  split.items[axis] = loop->nesting.steps;
  split.items[axis + 1] = pitch;
  x = swi_slice_axis(swi_reshape(x, swi_ints(&split)), axis + 1, 0, band->height);
  return in_order_of_steps(band, swi_move_axis(x, axis, 0));
}

sw_value swi_read_behind(const sw_value *in, const swi_band *band, int64_t behind, sw_value x) {
  int64_t first = band->start.offset + (band->start.stride > 0 ? -behind : band->height);
  return read_span(in, band, (span){first, behind}, x);
}

static sw_value write_span(const sw_value *in, const swi_band *band, span all, sw_value x,
                           sw_value values) {
  int axis = band->axis;
  span part = inside(band, all);
  if (part.count <= 0) return x;
  values =
      swi_slice_axis(values, axis, part.first - all.first, part.first - all.first + part.count);
  box b = box_of(in, band, part);
  int64_t size = band->array->shape[axis], end = part.first + part.count;
  if (!b.is_static || 2 * part.count < size) return swi_dynamic_update_slice(x, values, b.starts);
  /* Most of the array is replaced, so a join spares making what it held before. */
  sw_value pieces[3];
  int count = 0;
  if (part.first > 0) pieces[count++] = swi_slice_axis(x, axis, 0, part.first);
  pieces[count++] = values;
  if (end < size) pieces[count++] = swi_slice_axis(x, axis, end, size);
  return swi_concatenate(count, pieces, axis);
}

sw_value swi_write_band(const swi_graph_loop *loop, const sw_value *in, const swi_band *band,
                        sw_value x, sw_value blocks, sw_value tail) {
  span all = span_of(loop, band);
  swi_type type = *band->array;
  type.shape[band->axis] = all.count;
  blocks = swi_move_axis(in_order_of_steps(band, blocks), 0, band->axis);
  blocks = swi_reshape(blocks, swi_shape_of(&type));
  SWI_NEED(sw_check(tail));
  int64_t behind = sw_size(tail, band->axis);
  if (behind > 0) blocks = swi_join_along(band, blocks, tail);
  all.count += behind;
  if (band->start.stride > 0) all.first -= behind;
  return write_span(in, band, all, x, blocks);
}

sw_value swi_join_along(const swi_band *band, sw_value earlier, sw_value later) {
  bool ascends = band->start.stride > 0;
  sw_value pieces[] = {ascends ? earlier : later, ascends ? later : earlier};
  return swi_concatenate(2, pieces, band->axis);
}
