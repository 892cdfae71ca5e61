/* The kernels of factorisations: each runs a routine of dense/dense.h over a batch of matrices. */
#include "backend/dense/dense.h"
#include "backend/kernels/table.h"
#include "base/context.h"

enum { MAX_OPERANDS = 2, MAX_RESULTS = 3 };

/* One item of the batch. The sizes are those of the last operand. */
typedef struct {
  sw_dtype dtype;
  int64_t m, n;
  const swi_params *params;
  swi_matrix in[MAX_OPERANDS];
  void *out[MAX_RESULTS];
} item;

static sw_status for_each_matrix(const swi_kernel_args *args,
                                 sw_status (*factorise)(const item *)) {
  enum { WORK_PER_POLL = 1 << 16 };
  const swi_type *type = args->in_types[args->n_in - 1];
  sw_ints batch = {type->rank - 2, type->shape};
  int64_t count = 1, size = (int64_t)sw_dtype_size(type->dtype);
  for (int axis = 0; axis < batch.count; axis++) count *= batch.items[axis];
  item one = {.dtype = type->dtype,
              .m = type->shape[batch.count],
              .n = type->shape[batch.count + 1],
              .params = args->params};

  int64_t strides[MAX_OPERANDS][SWI_MAX_RANK];
  for (int i = 0; i < args->n_in; i++) {
    swi_buffer_strides(args->in[i], args->in_types[i], strides[i]);
    one.in[i] = (swi_matrix){NULL, strides[i][batch.count], strides[i][batch.count + 1]};
  }
  swi_walk walk;
  swi_walk_init(&walk, batch, args->n_in, (const int64_t *const[]){strides[0], strides[1]});
  size_t bytes[MAX_RESULTS];
  for (int i = 0; i < args->n_out; i++) {
    if (!swi_new_result(args, i)) return swi_failure();
    bytes[i] = swi_byte_size(args->out_types[i]) / (size_t)count;
  }

  int64_t per_poll = swi_divide_up(WORK_PER_POLL, one.m * one.n + 1);
  for (int64_t index = 0; index < count; index++) {
    for (int i = 0; i < args->n_in; i++)
      one.in[i].data = (const char *)args->in[i]->data + swi_walk_offset(&walk, i, index) * size;
    for (int i = 0; i < args->n_out; i++)
      one.out[i] = (char *)args->out[i]->data + (size_t)index * bytes[i];
    SWI_TRY(factorise(&one));
    if (index % per_poll == per_poll - 1) SWI_TRY(swi_poll_cancel());
  }
  return SW_OK;
}

static sw_status cholesky(const item *x) {
  return swi_dense_cholesky(x->dtype, x->n, x->in[0], x->out[0]);
}

static sw_status triangular_solve(const item *x) {
  bool transpose = x->params->triangular_solve.transpose;
  swi_triangular_system system = {
      .dtype = x->dtype,
      .m = x->m,
      .n = x->n,
      .a = transpose ? swi_matrix_transposed(x->in[0]) : x->in[0],
      .b = x->in[1],
      .left = x->params->triangular_solve.left,
      .lower = x->params->triangular_solve.lower != transpose,
      .unit_diagonal = x->params->triangular_solve.unit_diagonal,
  };
  return swi_dense_triangular_solve(&system, x->out[0]);
}

static sw_status lu(const item *x) {
  return swi_dense_lu(x->dtype, x->m, x->n, x->in[0], x->out[0], x->out[1], x->out[2]);
}

sw_status swi_kernel_cholesky(const swi_kernel_args *args) {
  SWI_TRY(for_each_matrix(args, cholesky));
  const swi_type *type = args->in_types[0];
  int rows = type->rank - 2, columns = type->rank - 1;
  int64_t strides[SWI_MAX_RANK], n = type->shape[rows];
  swi_buffer_strides(args->in[0], type, strides);
  if (!swi_cholesky_by_columns(n, (swi_matrix){NULL, strides[rows], strides[columns]}))
    return SW_OK;

  swi_row_major_strides(swi_shape_of(type), strides);
  strides[rows] = 1;
  strides[columns] = n;
  swi_buffer *factors = args->out[0];
  args->out[0] = swi_buffer_view(factors, factors->data, type->rank, strides);
  swi_buffer_release(factors);
  return args->out[0] ? SW_OK : swi_failure();
}

sw_status swi_kernel_triangular_solve(const swi_kernel_args *args) {
  return for_each_matrix(args, triangular_solve);
}
sw_status swi_kernel_lu(const swi_kernel_args *args) { return for_each_matrix(args, lu); }

#ifdef SWI_BLAS

static sw_status qr(const item *x) {
  return swi_dense_qr(x->dtype, x->m, x->n, x->in[0], x->out[0], x->out[1]);
}

static sw_status svd(const item *x) {
  return swi_dense_svd(x->dtype, x->m, x->n, x->in[0], x->out[0], x->out[1], x->out[2]);
}

static sw_status eigh(const item *x) {
  return swi_dense_eigh(x->dtype, x->n, x->in[0], x->out[0], x->out[1]);
}

sw_status swi_kernel_qr(const swi_kernel_args *args) { return for_each_matrix(args, qr); }
sw_status swi_kernel_svd(const swi_kernel_args *args) { return for_each_matrix(args, svd); }
sw_status swi_kernel_eigh(const swi_kernel_args *args) { return for_each_matrix(args, eigh); }

bool swi_kernel_factorises(swi_prim prim, sw_dtype dtype) {
  return swi_is_factorisation(prim) && swi_is_float(dtype);
}

#else

static sw_status needs_lapack(const swi_kernel_args *args) {
  return swi_fail(SW_ERR_UNAVAILABLE, "no kernel for %s: the library was built without LAPACK",
                  swi_prims[args->prim].name);
}

sw_status swi_kernel_qr(const swi_kernel_args *args) { return needs_lapack(args); }
sw_status swi_kernel_svd(const swi_kernel_args *args) { return needs_lapack(args); }
sw_status swi_kernel_eigh(const swi_kernel_args *args) { return needs_lapack(args); }

bool swi_kernel_factorises(swi_prim prim, sw_dtype dtype) {
  return (prim == SWI_CHOLESKY || prim == SWI_TRIANGULAR_SOLVE || prim == SWI_LU) &&
         swi_is_float(dtype);
}

#endif
