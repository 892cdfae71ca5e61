/* StableHLO's general gather and scatter, reduced to those along one axis.
 *
 * Windows span some axes of `x` whole. Those at either end stay as they are, and the axes between
 * are merged into one, at no cost in row-major order. Each element of each window then has an
 * offset along that axis. */
#include "ops/scatter.h"

#include <inttypes.h>

#include "base/context.h"
#include "ops/arguments.h"
#include "ops/indices.h"
#include "ops/layout.h"

typedef struct {
  const swi_type *x, *index_type;
  sw_value indices;
  int vector_axis;
  swi_axes batch; /* the other axes of the indices */
  /* The members of sw_window_axes, resolved. */
  swi_axes window_axes, collapsed, x_batching, index_batching, indexed;
  bool unique;
  swi_axes spanned; /* the axes of `x` that are axes of a window too */
  swi_axes sizes;   /* of a window, one per axis of `x` */
  int first, end;   /* the axes of `x` that are merged */
} windows;

static bool has(const swi_axes *axes, int64_t axis) {
  return swi_ints_find(swi_ints(axes), axis) >= 0;
}

static sw_status resolve(const char *what, sw_ints axes, int rank, bool ascending, swi_axes *out) {
  if (swi_resolve_axes(axes, rank, out) != SW_OK) return swi_add_context("%s", what);
  for (int i = 1; ascending && i < out->count; i++)
    if (out->items[i] < out->items[i - 1]) return swi_refuse("%s must be in ascending order", what);
  return SW_OK;
}

static sw_status take_indices(windows *w, sw_value indices, int vector_axis) {
  w->indices = swi_materialize(indices);
  w->index_type = swi_type_of(w->indices);
  if (!w->index_type) return swi_failure();
  SWI_TRY(swi_require_dtype("the indices", w->index_type->dtype, SWI_INTEGERS));
  int rank = w->index_type->rank;
  w->vector_axis = vector_axis;
  if (vector_axis != rank && swi_resolve_axis(vector_axis, rank, &w->vector_axis) != SW_OK)
    return swi_add_context("the index vector axis");
  w->batch = swi_other_axes(rank, SW_INTS(w->vector_axis), SW_NONE);
  return SW_OK;
}

static sw_status check_batching(const windows *w) {
  if (w->x_batching.count != w->index_batching.count)
    return swi_refuse("`x` has %d batching axes, but the indices have %d", w->x_batching.count,
                      w->index_batching.count);
  for (int i = 0; i < w->x_batching.count; i++) {
    int axis = (int)w->x_batching.items[i], partner = (int)w->index_batching.items[i];
    if (has(&w->collapsed, axis) || has(&w->indexed, axis))
      return swi_refuse("batching axis %d of `x` is also collapsed or indexed",
                        axis + swi_origin());
    if (partner == w->vector_axis)
      return swi_refuse("the index vector axis is also a batching axis");
    if (w->x->shape[axis] != w->index_type->shape[partner])
      return swi_refuse("batching axis %d of %s and axis %d of %s differ in size",
                        axis + swi_origin(), swi_type_name(w->x).text, partner + swi_origin(),
                        swi_type_name(w->index_type).text);
  }
  return SW_OK;
}

/* Checks all that does not depend on the sizes of a window. */
static sw_status windows_init(windows *w, const swi_type *x, sw_value indices,
                              const sw_window_axes *given) {
  if (!x) return swi_failure();
  sw_window_axes axes;
  SWI_TRY(swi_read_options(given, &axes, sizeof axes));
  *w = (windows){.x = x, .unique = axes.unique_indices};
  SWI_TRY(take_indices(w, indices, axes.index_vector_axis));
  int index_rank = w->index_type->rank;
  SWI_TRY(resolve("the collapsed axes", axes.collapsed_axes, x->rank, true, &w->collapsed));
  SWI_TRY(resolve("the indexed axes", axes.indexed_axes, x->rank, false, &w->indexed));
  SWI_TRY(resolve("the batching axes of `x`", axes.x_batching_axes, x->rank, true, &w->x_batching));
  SWI_TRY(resolve("the batching axes of the indices", axes.index_batching_axes, index_rank, false,
                  &w->index_batching));
  SWI_TRY(check_batching(w));
  int64_t length = w->vector_axis == index_rank ? 1 : w->index_type->shape[w->vector_axis];
  if (length != w->indexed.count)
    return swi_refuse("the index vectors in %s have length %" PRId64 ", for %d indexed axes",
                      swi_type_name(w->index_type).text, length, w->indexed.count);
  w->spanned = swi_other_axes(x->rank, swi_ints(&w->collapsed), swi_ints(&w->x_batching));
  if (axes.window_axes.count != w->spanned.count)
    return swi_refuse("%s has %d axes that are neither collapsed nor batching, for %d window axes",
                      swi_type_name(x).text, w->spanned.count, axes.window_axes.count);
  return resolve("the window axes", axes.window_axes, w->batch.count + w->spanned.count, true,
                 &w->window_axes);
}

static bool is_whole(const windows *w, int axis) {
  return has(&w->spanned, axis) && !has(&w->indexed, axis) &&
         w->sizes.items[axis] == w->x->shape[axis];
}

static sw_status check_window_sizes(windows *w) {
  for (int i = 0; i < w->spanned.count; i++) {
    int64_t axis = w->spanned.items[i];
    if (w->sizes.items[axis] < 0 || w->sizes.items[axis] > w->x->shape[axis])
      return swi_refuse("a window of sizes %s does not fit in %s",
                        swi_shape_name(swi_ints(&w->sizes)).text, swi_type_name(w->x).text);
  }
  w->end = w->x->rank;
  while (w->end > 1 && is_whole(w, w->end - 1)) w->end--;
  while (w->first < w->end - 1 && is_whole(w, w->first)) w->first++;
  return SW_OK;
}

/* The shape of all windows together, as the caller has them: window axes among batch axes. */
static swi_type windows_type(const windows *w) {
  swi_type type = {.dtype = w->x->dtype, .rank = w->batch.count + w->spanned.count};
  for (int axis = 0, batch = 0, window = 0; axis < type.rank; axis++)
    type.shape[axis] = has(&w->window_axes, axis) ? w->sizes.items[w->spanned.items[window++]]
                                                  : w->index_type->shape[w->batch.items[batch++]];
  return type;
}

/* The axes of that shape in the order of the one-axis form: the whole axes before the merged ones,
 * the batch, and the remaining window axes. */
static swi_axes flat_order(const windows *w) {
  swi_axes batch =
      swi_other_axes(w->batch.count + w->spanned.count, swi_ints(&w->window_axes), SW_NONE);
  swi_axes order = {0};
  for (int i = 0; i < w->first; i++) order.items[order.count++] = w->window_axes.items[i];
  for (int i = 0; i < batch.count; i++) order.items[order.count++] = batch.items[i];
  for (int i = w->first; i < w->spanned.count; i++)
    order.items[order.count++] = w->window_axes.items[i];
  return order;
}

/* Entry `position` of each index vector, in the shape of the batch. */
static sw_value index_component(const windows *w, int position) {
  if (w->vector_axis == w->index_type->rank) return w->indices;
  return swi_remove_axis(swi_slice_axis(w->indices, w->vector_axis, position, position + 1),
                         w->vector_axis);
}

static void add_starts(swi_offsets *offsets, const windows *w, bool for_writing) {
  swi_axes batch = swi_axis_range(w->batch.count);
  for (int i = 0; i < w->indexed.count; i++) {
    int axis = (int)w->indexed.items[i];
    int64_t size = w->x->shape[axis], last = size - w->sizes.items[axis];
    sw_value start = index_component(w, i);
    start =
        for_writing ? swi_write_index(start, size) : sw_clamp(swi_read_index(start, size), 0, last);
    if (for_writing) swi_offsets_require(offsets, start, swi_ints(&batch), last);
    swi_offsets_add(offsets, start, swi_ints(&batch), swi_stride_within(w->x, axis, w->end));
  }
}

/* The offsets along the merged axis, over the grid of the batch and the merged window axes. */
static sw_value window_offsets(const windows *w, bool for_writing) {
  swi_axes grid = swi_sizes_at(w->index_type, swi_ints(&w->batch));
  int64_t walker[SWI_MAX_RANK]; /* the axis of the grid that runs along an axis of `x`, or -1 */
  for (int axis = w->first; axis < w->end; axis++) {
    int pair = swi_ints_find(swi_ints(&w->x_batching), axis);
    walker[axis] =
        pair < 0 ? -1 : swi_ints_find(swi_ints(&w->batch), w->index_batching.items[pair]);
    if (!has(&w->spanned, axis)) continue;
    walker[axis] = grid.count;
    grid.items[grid.count++] = w->sizes.items[axis];
  }
  swi_offsets offsets =
      swi_offsets_begin(swi_stride_within(w->x, w->first - 1, w->end), swi_ints(&grid));
  add_starts(&offsets, w, for_writing);
  for (int axis = w->first; axis < w->end; axis++) {
    if (walker[axis] < 0) continue;
    sw_value steps = swi_iota(offsets.dtype, SW_INTS(grid.items[walker[axis]]), 0);
    swi_offsets_add(&offsets, steps, SW_INTS(walker[axis]), swi_stride_within(w->x, axis, w->end));
  }
  return swi_offsets_end(&offsets);
}

static sw_value merge(sw_value x, const windows *w) {
  swi_axes shape = swi_merge_axes(w->x, w->first, w->end);
  return swi_reshape(x, swi_ints(&shape));
}

static sw_status take_slice_sizes(windows *w, sw_ints sizes) {
  SWI_TRY(swi_require_per_axis("the slice sizes", sizes, w->x->rank));
  for (int axis = 0; axis < sizes.count; axis++) {
    int64_t size = w->sizes.items[w->sizes.count++] = sizes.items[axis];
    bool empty = w->x->shape[axis] == 0;
    if ((has(&w->collapsed, axis) && (size != 1 || empty)) ||
        (has(&w->x_batching, axis) && size != 1 && !(empty && size == 0)))
      return swi_refuse("the slice sizes %s must take one position of axis %d of %s",
                        swi_shape_name(sizes).text, axis + swi_origin(), swi_type_name(w->x).text);
  }
  return check_window_sizes(w);
}

static sw_value gather(sw_value x, sw_value indices, sw_ints sizes, const sw_window_axes *axes) {
  windows w;
  SWI_NEED(windows_init(&w, swi_take(&x, SWI_ANY), indices, axes));
  SWI_NEED(take_slice_sizes(&w, sizes));
  swi_type result = windows_type(&w);
  SWI_NEED(swi_type_check(&result));
  if (swi_element_count(&result) == 0) return swi_zeros(&result);
  swi_axes order = flat_order(&w), back = {.count = order.count};
  for (int i = 0; i < order.count; i++) back.items[order.items[i]] = i;
  swi_axes shape = swi_sizes_at(&result, swi_ints(&order));
  sw_value slices = swi_gather(merge(x, &w), window_offsets(&w, false), w.first);
  return swi_transpose(swi_reshape(slices, swi_ints(&shape)), swi_ints(&back));
}

sw_value sw_prim_gather(sw_value x, sw_value indices, sw_ints slice_sizes,
                        const sw_window_axes *axes) {
  return SWI_OP("prim_gather", gather(x, indices, slice_sizes, axes));
}

static sw_status take_update_sizes(windows *w, const swi_type *update) {
  if (update->rank != w->batch.count + w->spanned.count)
    return swi_refuse("the update must have %d window axes and %d more, not be %s",
                      w->spanned.count, w->batch.count, swi_type_name(update).text);
  for (int axis = 0; axis < w->x->rank; axis++) w->sizes.items[w->sizes.count++] = 1;
  for (int i = 0; i < w->spanned.count; i++)
    w->sizes.items[w->spanned.items[i]] = update->shape[w->window_axes.items[i]];
  swi_type expected = windows_type(w);
  if (!swi_same_shape(update, &expected))
    return swi_refuse("for indices %s the update must be %s, not %s",
                      swi_type_name(w->index_type).text, swi_type_name(&expected).text,
                      swi_type_name(update).text);
  return check_window_sizes(w);
}

sw_status swi_flatten_scatter(sw_value x, sw_value indices, sw_value update,
                              const sw_window_axes *axes, swi_flat_scatter *flat) {
  sw_value operands[] = {x, update};
  SWI_TRY(swi_apply_promotion(SWI_BARE_COMMON, SWI_ANY, 2, operands));
  windows w;
  SWI_TRY(windows_init(&w, swi_take(&operands[0], SWI_ANY), indices, axes));
  SWI_TRY(take_update_sizes(&w, swi_type_of(operands[1])));
  *flat = (swi_flat_scatter){.x = merge(operands[0], &w),
                             .indices = window_offsets(&w, true),
                             .axis = w.first,
                             .unique = w.unique,
                             .result = *w.x};
  SWI_TRY(sw_check(flat->x));
  SWI_TRY(sw_check(flat->indices));
  swi_axes order = flat_order(&w), shape = swi_merge_axes(w.x, w.first, w.end);
  shape.items[w.first] = sw_count(flat->indices);
  flat->update = swi_reshape(swi_transpose(operands[1], swi_ints(&order)), swi_ints(&shape));
  return sw_check(flat->update);
}

sw_value swi_unflatten_scatter(const swi_flat_scatter *flat, sw_value scattered) {
  return swi_reshape(scattered, swi_shape_of(&flat->result));
}

static sw_value scatter(sw_value x, sw_value indices, sw_value update, const sw_window_axes *axes,
                        bool add) {
  swi_flat_scatter flat;
  SWI_NEED(swi_flatten_scatter(x, indices, update, axes, &flat));
  return swi_unflatten_scatter(
      &flat, swi_scatter(flat.x, flat.indices, flat.update, flat.axis, add, flat.unique));
}

sw_value sw_prim_scatter(sw_value x, sw_value indices, sw_value update, const sw_window_axes *axes,
                         bool add) {
  return SWI_OP("prim_scatter", scatter(x, indices, update, axes, add));
}
