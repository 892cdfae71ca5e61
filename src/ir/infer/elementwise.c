/* The types of elementwise results. */
#include "ir/infer/rules.h"

sw_status swi_infer_elementwise(const swi_inference *op) {
  const swi_type *operand = op->in[op->prim == SWI_IFELSE];
  for (int i = 1; i < op->n_in; i++) {
    SWI_TRY(swi_require_same_dtype(operand, op->in[i]));
    SWI_TRY(swi_require_same_shape(op->in[0], op->in[i]));
  }
  *op->out = *operand;
  if (swi_prims[op->prim].cls == SWI_CLASS_PREDICATE) op->out->dtype = SW_BOOL;
  if (op->prim == SWI_IFELSE) return swi_require_dtype("the test", op->in[0]->dtype, SWI_BOOLS);
  if (op->prim != SWI_CONVERT && op->prim != SWI_BITCAST) return SW_OK;

  op->out->dtype = op->params->convert.dtype;
  SWI_TRY(swi_require_dtype("the result", op->out->dtype, swi_prims[op->prim].dtypes));
  bool same_width = sw_dtype_size(operand->dtype) == sw_dtype_size(op->out->dtype);
  return swi_require_agreement(op->prim == SWI_CONVERT || same_width, "widths differ", operand,
                               op->out);
}
