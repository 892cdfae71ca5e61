/* The types of primitives that make arrays or rearrange them. */
#include "base/context.h"
#include "ir/infer/rules.h"

sw_status swi_infer_fill(const swi_inference *op) {
  return swi_type_init(op->out, op->params->fill.dtype, op->params->fill.shape);
}

sw_status swi_infer_iota(const swi_inference *op) {
  SWI_TRY(swi_require_dtype("the result", op->params->iota.dtype, SWI_NUMERIC));
  SWI_TRY(swi_type_init(op->out, op->params->iota.dtype, op->params->iota.shape));
  return swi_require_axis(op->params->iota.axis, op->out->rank);
}

sw_status swi_infer_broadcast(const swi_inference *op) {
  const swi_type *x = op->in[0];
  sw_ints axes = op->params->broadcast.axes;
  SWI_TRY(swi_type_init(op->out, x->dtype, op->params->broadcast.shape));
  SWI_TRY(swi_require_entries("the list of axes", axes, x->rank, 0));
  SWI_TRY(swi_require_axes(axes, op->out->rank, true));
  for (int axis = 0; axis < x->rank; axis++)
    if (x->shape[axis] != 1 && x->shape[axis] != op->out->shape[axes.items[axis]])
      return swi_refuse("cannot broadcast %s to shape %s", swi_type_name(x).text,
                        swi_shape_name(swi_shape_of(op->out)).text);
  return SW_OK;
}

sw_status swi_infer_reshape(const swi_inference *op) {
  SWI_TRY(swi_type_init(op->out, op->in[0]->dtype, op->params->reshape.shape));
  return swi_require_agreement(swi_element_count(op->in[0]) == swi_element_count(op->out),
                               "the numbers of elements differ", op->in[0], op->out);
}

sw_status swi_infer_transpose(const swi_inference *op) {
  const swi_type *x = op->in[0];
  sw_ints perm = op->params->transpose.perm;
  SWI_TRY(swi_require_entries("the permutation", perm, x->rank, 0));
  SWI_TRY(swi_require_axes(perm, x->rank, false));
  *op->out = *x;
  for (int axis = 0; axis < x->rank; axis++) op->out->shape[axis] = x->shape[perm.items[axis]];
  return SW_OK;
}

sw_status swi_infer_rev(const swi_inference *op) {
  *op->out = *op->in[0];
  return swi_require_axes(op->params->axes.axes, op->out->rank, true);
}

sw_status swi_infer_concatenate(const swi_inference *op) {
  const swi_type *first = op->in[0];
  int along = op->params->axis.axis;
  SWI_TRY(swi_require_axis(along, first->rank));
  *op->out = *first;
  for (int i = 1; i < op->n_in; i++) {
    const swi_type *part = op->in[i];
    SWI_TRY(swi_require_same_dtype(first, part));
    bool fits = part->rank == first->rank;
    for (int axis = 0; fits && axis < first->rank; axis++)
      fits = axis == along || part->shape[axis] == first->shape[axis];
    if (!fits)
      return swi_refuse("cannot join %s and %s along axis %d", swi_type_name(first).text,
                        swi_type_name(part).text, along + swi_origin());
    op->out->shape[along] += part->shape[along];
    SWI_TRY(swi_type_check(op->out));
  }
  return SW_OK;
}

sw_status swi_infer_pad(const swi_inference *op) {
  const swi_type *x = op->in[0], *value = op->in[1];
  sw_ints low = op->params->pad.low, high = op->params->pad.high;
  sw_ints interior = op->params->pad.interior;
  SWI_TRY(swi_require_same_dtype(x, value));
  if (value->rank)
    return swi_refuse("the padding value must be a scalar, not %s", swi_type_name(value).text);
  SWI_TRY(swi_require_entries("the low padding", low, x->rank, -SWI_MAX_ELEMENTS));
  SWI_TRY(swi_require_entries("the high padding", high, x->rank, -SWI_MAX_ELEMENTS));
  SWI_TRY(swi_require_entries("the interior padding", interior, x->rank, 0));
  *op->out = *x;
  for (int axis = 0; axis < x->rank; axis++) {
    op->out->shape[axis] =
        swi_padded_size(x->shape[axis], interior.items[axis], low.items[axis], high.items[axis]);
    if (op->out->shape[axis] < 0)
      return swi_refuse("the padding leaves axis %d of %s no valid size", axis + swi_origin(),
                        swi_type_name(x).text);
  }
  return SW_OK;
}
