/* Kernels that rearrange elements by a fixed pattern. Most give views, and copy nothing. */
#include "backend/kernels/table.h"

/* Up to this many elements, a copy costs no more than a view and is quicker for others to read. */
enum { FEW_ELEMENTS = 64 };

sw_status swi_strided_result(const swi_kernel_args *args, int64_t offset, const int64_t *strides) {
  swi_buffer *x = args->in[0];
  const swi_type *type = args->out_types[0];
  sw_ints shape = swi_shape_of(type);
  size_t width = sw_dtype_size(type->dtype);
  char *first = (char *)x->data + offset * (int64_t)width;
  int64_t count = swi_element_count(type), distinct = 1;
  for (int axis = 0; axis < type->rank; axis++)
    if (strides[axis] != 0) distinct *= type->shape[axis];

  bool row_major = swi_is_row_major(shape, strides);
  int64_t available = swi_element_count(args->in_types[0]);
  if (row_major && !x->strides && count == available) return swi_kernel_identity(args);

  /* A small slice is copied, so that it neither keeps the whole alive nor stops an update of the
   * whole in place. */
  size_t whole = x->base ? x->base->size : x->size;
  bool small_slice = count < available && (size_t)distinct * width < whole / 2;
  if (count > FEW_ELEMENTS && !small_slice) {
    args->out[0] = swi_buffer_view(x, first, type->rank, row_major ? NULL : strides);
    return args->out[0] ? SW_OK : swi_failure();
  }
  void *out = swi_new_result(args, 0);
  if (!out) return swi_failure();
  if (row_major)
    swi_copy_bytes(out, first, (size_t)count * width);
  else if (distinct == 1)
    swi_fill_elements(out, first, count, width);
  else
    swi_copy_strided(shape, width, out, NULL, first, strides);
  return SW_OK;
}

sw_status swi_kernel_broadcast(const swi_kernel_args *args) {
  const swi_type *type = args->in_types[0];
  int64_t from[SWI_MAX_RANK], strides[SWI_MAX_RANK];
  swi_buffer_strides(args->in[0], type, from);
  for (int axis = 0; axis < args->out_types[0]->rank; axis++) strides[axis] = 0;
  for (int axis = 0; axis < type->rank; axis++)
    if (type->shape[axis] != 1) strides[args->params->broadcast.axes.items[axis]] = from[axis];
  return swi_strided_result(args, 0, strides);
}

/* Finds strides for a new shape, which exist if it only subdivides the axes of the walk. */
static bool subdivide_axes(const swi_walk *walk, const swi_type *type, int64_t *strides) {
  int source = walk->rank;
  int64_t left = 1, stride = 0;
  for (int axis = type->rank - 1; axis >= 0; axis--) {
    if (left == 1 && source > 0) {
      left = walk->shape[--source];
      stride = walk->strides[0][source];
    }
    if (left % type->shape[axis] != 0) return false;
    strides[axis] = stride;
    stride *= type->shape[axis];
    left /= type->shape[axis];
  }
  return true;
}

sw_status swi_kernel_reshape(const swi_kernel_args *args) {
  const swi_buffer *x = args->in[0];
  if (!x->strides) return swi_kernel_identity(args);
  swi_walk walk;
  swi_walk_init(&walk, swi_shape_of(args->in_types[0]), 1, &x->strides);
  int64_t strides[SWI_MAX_RANK];
  if (subdivide_axes(&walk, args->out_types[0], strides))
    return swi_strided_result(args, 0, strides);
  return swi_reuse_input(args) ? SW_OK : swi_failure();
}

sw_status swi_kernel_transpose(const swi_kernel_args *args) {
  int64_t from[SWI_MAX_RANK], strides[SWI_MAX_RANK];
  swi_buffer_strides(args->in[0], args->in_types[0], from);
  sw_ints perm = args->params->transpose.perm;
  for (int axis = 0; axis < perm.count; axis++) strides[axis] = from[perm.items[axis]];
  return swi_strided_result(args, 0, strides);
}

sw_status swi_kernel_rev(const swi_kernel_args *args) {
  int64_t strides[SWI_MAX_RANK], offset = 0;
  swi_buffer_strides(args->in[0], args->in_types[0], strides);
  sw_ints axes = args->params->axes.axes;
  for (int i = 0; i < axes.count; i++) {
    int64_t axis = axes.items[i];
    offset += (args->in_types[0]->shape[axis] - 1) * strides[axis];
    strides[axis] = -strides[axis];
  }
  return swi_strided_result(args, offset, strides);
}

sw_status swi_kernel_slice(const swi_kernel_args *args) {
  const swi_type *type = args->out_types[0];
  int64_t strides[SWI_MAX_RANK], offset = 0;
  swi_buffer_strides(args->in[0], args->in_types[0], strides);
  for (int axis = 0; axis < type->rank; axis++) {
    offset += args->params->slice.start.items[axis] * strides[axis];
    if (type->shape[axis] > 1) strides[axis] *= args->params->slice.strides.items[axis];
  }
  return swi_strided_result(args, offset, strides);
}

sw_status swi_kernel_concatenate(const swi_kernel_args *args) {
  const swi_type *type = args->out_types[0];
  char *out = swi_new_result(args, 0);
  if (!out) return swi_failure();
  int axis = args->params->axis.axis;
  size_t width = sw_dtype_size(type->dtype);
  int64_t strides[SWI_MAX_RANK];
  swi_row_major_strides(swi_shape_of(type), strides);
  bool end_to_end = swi_extents_around(type, axis).outer == 1;
  for (int i = 0; i < args->n_in; i++) {
    const swi_type *piece = args->in_types[i];
    if (end_to_end)
      swi_buffer_copy_out(args->in[i], piece, out);
    else
      swi_copy_strided(swi_shape_of(piece), width, out, strides, args->in[i]->data,
                       args->in[i]->strides);
    out += (size_t)(piece->shape[axis] * strides[axis]) * width;
  }
  return SW_OK;
}

/* How many elements, `step` apart, an edge of padding trims. */
static int64_t trimmed(int64_t edge, int64_t step) { return edge < 0 ? -(edge + 1) / step + 1 : 0; }

sw_status swi_kernel_pad(const swi_kernel_args *args) {
  const swi_type *type = args->out_types[0], *operand = args->in_types[0];
  char *out = swi_new_result(args, 0);
  if (!out) return swi_failure();
  size_t width = sw_dtype_size(type->dtype);
  swi_fill_elements(out, args->in[1]->data, swi_element_count(type), width);

  int64_t kept[SWI_MAX_RANK], to[SWI_MAX_RANK], from[SWI_MAX_RANK];
  swi_row_major_strides(swi_shape_of(type), to);
  swi_buffer_strides(args->in[0], operand, from);
  const char *x = args->in[0]->data;
  for (int axis = 0; axis < type->rank; axis++) {
    int64_t size = operand->shape[axis], low = args->params->pad.low.items[axis];
    int64_t step = size > 1 ? args->params->pad.interior.items[axis] + 1 : 1;
    int64_t skipped = trimmed(low, step);
    if (skipped >= size) return SW_OK;
    kept[axis] = size - skipped - trimmed(args->params->pad.high.items[axis], step);
    if (kept[axis] <= 0) return SW_OK;
    x += skipped * from[axis] * (int64_t)width;
    out += (low + skipped * step) * to[axis] * (int64_t)width;
    if (kept[axis] > 1) to[axis] *= step;
  }
  swi_copy_strided((sw_ints){type->rank, kept}, width, out, to, x, from);
  return SW_OK;
}
