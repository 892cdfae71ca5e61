/* The types of primitives that work along axes: reductions, running ones and sorting. */
#include "base/error.h"
#include "ir/infer/rules.h"

sw_status swi_infer_reduction(const swi_inference *op) {
  const swi_type *x = op->in[0];
  SWI_TRY(swi_require_axes(op->params->axes.axes, x->rank, true));
  swi_axes kept = swi_other_axes(x->rank, op->params->axes.axes, SW_NONE);
  *op->out = (swi_type){.dtype = x->dtype, .rank = kept.count};
  for (int i = 0; i < kept.count; i++) op->out->shape[i] = x->shape[kept.items[i]];
  return SW_OK;
}

sw_status swi_infer_cumulative(const swi_inference *op) {
  *op->out = *op->in[0];
  return swi_require_axis(op->params->axis.axis, op->out->rank);
}

sw_status swi_infer_sort(const swi_inference *op) {
  for (int i = 0; i < op->n_in; i++) {
    SWI_TRY(swi_require_same_shape(op->in[0], op->in[i]));
    op->out[i] = *op->in[i];
  }
  const swi_type *keys = op->in[0];
  SWI_TRY(swi_require_axis(op->params->sort.axis, keys->rank));
  /* The kernel numbers the elements in 32 bits. */
  if (keys->shape[op->params->sort.axis] <= UINT32_MAX || !swi_element_count(keys)) return SW_OK;
  return swi_fail(SW_ERR_LIMIT, "cannot sort an axis of more than %u elements", UINT32_MAX);
}
