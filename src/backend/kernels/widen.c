/* Sums of products at the dtypes that dense/tiles.h has no loops for. */
#include "backend/kernels/widen.h"

static sw_status convert(swi_buffer *x, const swi_type *from, const swi_type *to,
                         swi_buffer **out) {
  swi_params params = {.convert = {to->dtype}};
  swi_buffer_retain(x);
  return swi_kernel_run(&(swi_kernel_args){SWI_CONVERT, &params, 1, 1, &from, &to, &x, out});
}

sw_status swi_run_widened(swi_kernel *kernel, const swi_kernel_args *args) {
  if (sw_dtype_size(args->out_types[0]->dtype) >= sizeof(uint32_t)) return kernel(args);

  /* The operands, then the result. A count of true terms must not wrap. */
  swi_type types[] = {*args->in_types[0], *args->in_types[1], *args->out_types[0]};
  const swi_type *wide_types[] = {&types[0], &types[1], &types[2]};
  swi_buffer *wide[] = {NULL, NULL, NULL};
  sw_dtype dtype = swi_element_count(args->in_types[1]) > UINT32_MAX ? SW_U64 : SW_U32;
  for (int i = 0; i < 3; i++) types[i].dtype = dtype;

  sw_status status = SW_OK;
  for (int i = 0; i < 2 && status == SW_OK; i++)
    status = convert(args->in[i], args->in_types[i], &types[i], &wide[i]);
  if (status == SW_OK)
    status = kernel(&(swi_kernel_args){args->prim, args->params, 2, 1, wide_types, wide_types + 2,
                                       wide, wide + 2});
  if (status == SW_OK) status = convert(wide[2], &types[2], args->out_types[0], args->out);
  for (int i = 0; i < 3; i++) swi_buffer_release(wide[i]);
  return status;
}
