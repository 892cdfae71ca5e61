/* Dispatch: the table from a primitive to its kernel, and the steps that surround every kernel.
 * A kernel is a precompiled function that runs one primitive on whole arrays.
 *
 *   sort(x), x a transposed view   ==>   t = a row-major copy of x; swi_kernel_sort(t); release t
 *
 * So a kernel may assume that its result is not empty, and, unless its row says that it takes
 * views, that its operands are row-major. It also assumes that inference has accepted their
 * types. */
#include "backend/kernels/table.h"

#include <assert.h>
#include <string.h>

#include "ir/failure.h"
#include "ir/format.h"

static sw_status kernel_check(const swi_kernel_args *args) {
  SWI_TRY(swi_make_row_major(args, 0));
  const char *ok = args->in[0]->data;
  size_t count = (size_t)swi_element_count(args->in_types[0]);
  const char *failed = count ? memchr(ok, false, count) : NULL;
  if (!failed) return SW_OK;
  double values[SWI_MAX_CHECK_VALUES] = {0};
  for (int i = 1; i < args->n_in; i++) {
    SWI_TRY(swi_make_row_major(args, i));
    sw_dtype dtype = args->in_types[i]->dtype;
    const char *element = (char *)args->in[i]->data + (size_t)(failed - ok) * sw_dtype_size(dtype);
    values[i - 1] = swi_scalar_to_double(swi_scalar_load(dtype, element), dtype);
  }
  return swi_fail_check(args->params, args->n_in - 1, values);
}

static sw_status kernel_print(const swi_kernel_args *args) {
  return swi_print_array(args->in_types[0], args->in[0]->data, args->params);
}

static const swi_kernel_info kernels[SWI_PRIM_COUNT] = {
    [SWI_STOP_GRADIENT] = {swi_kernel_identity, true},
    [SWI_BITCAST] = {swi_kernel_identity, true},
    [SWI_FILL] = {swi_kernel_fill, true},
    [SWI_IOTA] = {swi_kernel_iota, true},
    [SWI_BROADCAST] = {swi_kernel_broadcast, true},
    [SWI_RESHAPE] = {swi_kernel_reshape, true},
    [SWI_TRANSPOSE] = {swi_kernel_transpose, true},
    [SWI_REV] = {swi_kernel_rev, true},
    [SWI_CONCATENATE] = {swi_kernel_concatenate, true},
    [SWI_PAD] = {swi_kernel_pad, true},
    [SWI_SLICE] = {swi_kernel_slice, true},
    [SWI_DYNAMIC_SLICE] = {swi_kernel_dynamic_slice, true},
    [SWI_DYNAMIC_UPDATE_SLICE] = {swi_kernel_dynamic_update_slice, true},
    [SWI_GATHER] = {swi_kernel_gather, true},
    [SWI_SCATTER] = {swi_kernel_scatter, false},
    [SWI_SUM] = {swi_kernel_reduce, true},
    [SWI_PROD] = {swi_kernel_reduce, true},
    [SWI_MAX] = {swi_kernel_reduce, true},
    [SWI_MIN] = {swi_kernel_reduce, true},
    [SWI_CUMSUM] = {swi_kernel_cumulate, false},
    [SWI_CUMPROD] = {swi_kernel_cumulate, false},
    [SWI_CUMMAX] = {swi_kernel_cumulate, false},
    [SWI_CUMMIN] = {swi_kernel_cumulate, false},
    [SWI_SORT] = {swi_kernel_sort, false},
    [SWI_DOT_GENERAL] = {swi_kernel_dot_general, true},
    [SWI_CONVOLUTION] = {swi_kernel_convolution, true},
    [SWI_CHOLESKY] = {swi_kernel_cholesky, true},
    [SWI_TRIANGULAR_SOLVE] = {swi_kernel_triangular_solve, true},
    [SWI_LU] = {swi_kernel_lu, true},
    [SWI_QR] = {swi_kernel_qr, true},
    [SWI_SVD] = {swi_kernel_svd, true},
    [SWI_EIGH] = {swi_kernel_eigh, true},
    [SWI_SPARSE_DETERMINANT] = {swi_kernel_sparse, false},
    [SWI_SPARSE_INVERSE] = {swi_kernel_sparse, false},
    [SWI_SPARSE_SOLVE] = {swi_kernel_sparse, false},
    [SWI_CHECK] = {kernel_check, true},
    [SWI_PRINT] = {kernel_print, false},
};

swi_kernel_info swi_kernel_for(swi_prim prim) {
  if (!kernels[prim].run && swi_is_elementwise(prim))
    return (swi_kernel_info){swi_kernel_elementwise, true};
  return kernels[prim];
}

static bool gives_only_empty(const swi_kernel_args *args) {
  for (int i = 0; i < args->n_out; i++)
    if (swi_element_count(args->out_types[i]) > 0) return false;
  return args->n_out > 0;
}

sw_status swi_make_row_major(const swi_kernel_args *args, int index) {
  if (!args->in[index]->strides) return SW_OK;
  swi_buffer *compact = swi_buffer_compact(args->in[index], args->in_types[index]);
  if (!compact) return swi_failure();
  swi_buffer_release(args->in[index]);
  args->in[index] = compact;
  return SW_OK;
}

static sw_status prepare_and_run(swi_kernel_info kernel, const swi_kernel_args *args) {
  if (!kernel.run) return swi_refuse("%s has no kernel", swi_prims[args->prim].name);
  if (gives_only_empty(args)) {
    for (int i = 0; i < args->n_out; i++)
      if (!swi_new_result(args, i)) return swi_failure();
    return SW_OK;
  }
  for (int i = 0; i < args->n_in && !kernel.takes_views; i++) SWI_TRY(swi_make_row_major(args, i));
  return kernel.run(args);
}

sw_status swi_kernel_apply(swi_kernel_info kernel, const swi_kernel_args *args) {
  for (int i = 0; i < args->n_out; i++) args->out[i] = NULL;
  sw_status status = prepare_and_run(kernel, args);
  for (int i = 0; i < args->n_in; i++) swi_buffer_release(args->in[i]);
  for (int i = 0; i < args->n_out; i++) {
    assert(args->out[i] || status != SW_OK);
    if (status == SW_OK) continue;
    swi_buffer_release(args->out[i]);
    args->out[i] = NULL;
  }
  return status;
}

sw_status swi_kernel_run(const swi_kernel_args *args) {
  if (swi_has_trait(args->prim, SWI_TRAIT_NESTS)) return swi_run_control(args);
  return swi_kernel_apply(swi_kernel_for(args->prim), args);
}

void *swi_reuse_input(const swi_kernel_args *args) {
  swi_buffer *x = args->in[0];
  if (swi_buffer_is_unique(x)) {
    args->out[0] = swi_buffer_retain(x);
    return x->data;
  }
  void *copy = swi_new_result(args, 0);
  if (copy) swi_buffer_copy_out(x, args->in_types[0], copy);
  return copy;
}
