/* The types of primitives that read or write part of an array. */
#include "base/context.h"
#include "ir/infer/rules.h"

sw_status swi_infer_slice(const swi_inference *op) {
  const swi_type *x = op->in[0];
  sw_ints start = op->params->slice.start, limit = op->params->slice.limit;
  sw_ints strides = op->params->slice.strides;
  SWI_TRY(swi_require_entries("the start", start, x->rank, 0));
  SWI_TRY(swi_require_entries("the end", limit, x->rank, 0));
  SWI_TRY(swi_require_entries("the list of strides", strides, x->rank, 1));
  *op->out = *x;
  for (int axis = 0; axis < x->rank; axis++) {
    int64_t span = limit.items[axis] - start.items[axis];
    if (span < 0 || limit.items[axis] > x->shape[axis])
      return swi_refuse("the slice does not lie within axis %d of %s", axis + swi_origin(),
                        swi_type_name(x).text);
    op->out->shape[axis] = (span + strides.items[axis] - 1) / strides.items[axis];
  }
  return SW_OK;
}

/* A block of x, whose starts are the operands from `first_start` on. */
static sw_status check_block(const swi_inference *op, int first_start, sw_ints sizes) {
  const swi_type *x = op->in[0];
  if (op->n_in - first_start != x->rank)
    return swi_refuse("%s needs %d start indices, not %d", swi_type_name(x).text, x->rank,
                      op->n_in - first_start);
  SWI_TRY(swi_require_entries("the block's shape", sizes, x->rank, 0));
  for (int axis = 0; axis < x->rank; axis++) {
    const swi_type *start = op->in[first_start + axis];
    if (start->rank || !swi_dtype_in(start->dtype, SWI_INTEGERS))
      return swi_refuse("a start index must be a scalar integer, not %s",
                        swi_type_name(start).text);
    if (sizes.items[axis] > x->shape[axis])
      return swi_refuse("a block of shape %s does not fit in %s", swi_shape_name(sizes).text,
                        swi_type_name(x).text);
  }
  return SW_OK;
}

sw_status swi_infer_dynamic_slice(const swi_inference *op) {
  SWI_TRY(check_block(op, 1, op->params->dynamic_slice.sizes));
  return swi_type_init(op->out, op->in[0]->dtype, op->params->dynamic_slice.sizes);
}

sw_status swi_infer_dynamic_update_slice(const swi_inference *op) {
  if (op->n_in < 2) return swi_refuse("the update is missing");
  SWI_TRY(swi_require_same_dtype(op->in[0], op->in[1]));
  *op->out = *op->in[0];
  return check_block(op, 2, swi_shape_of(op->in[1]));
}

static sw_status selection_type(const swi_inference *op, int axis, swi_type *selection) {
  const swi_type *indices = op->in[1];
  SWI_TRY(swi_require_axis(axis, op->in[0]->rank));
  if (indices->rank != 1 || !swi_dtype_in(indices->dtype, SWI_INTEGERS))
    return swi_refuse("indices must be integers with one axis, not %s",
                      swi_type_name(indices).text);
  *selection = *op->in[0];
  selection->shape[axis] = indices->shape[0];
  return SW_OK;
}

sw_status swi_infer_gather(const swi_inference *op) {
  int axis = op->params->axis.axis;
  SWI_TRY(selection_type(op, axis, op->out));
  SWI_TRY(swi_type_check(op->out));
  if (op->in[0]->shape[axis] == 0 && swi_element_count(op->out))
    return swi_refuse("cannot take elements from the empty %s", swi_type_name(op->in[0]).text);
  return SW_OK;
}

sw_status swi_infer_scatter(const swi_inference *op) {
  swi_type selection;
  SWI_TRY(selection_type(op, op->params->scatter.axis, &selection));
  *op->out = *op->in[0];
  return swi_require_agreement(swi_same_type(&selection, op->in[2]),
                               "the selection and the update differ", &selection, op->in[2]);
}
