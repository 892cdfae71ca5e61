/* The kernels of factorisations: each runs a routine of dense/dense.h over a batch of matrices. */
#include <limits.h>
#include <stdio.h>

#include <swage/settings.h>

#include "backend/dense/dense.h"
#include "backend/kernels/table.h"
#include "base/context.h"
#include "base/parallel.h"

enum { MAX_OPERANDS = 2, MAX_RESULTS = 3 };

/* All in elements. */
enum { CHUNK_ELEMENTS = 1 << 13, ITEM_COST = 64, LARGE_MATRIX = 1 << 16 };

/* One item of the batch. The sizes are those of the last operand. */
typedef struct {
  sw_dtype dtype;
  int64_t m, n;
  const swi_params *params;
  swi_matrix in[MAX_OPERANDS];
  void *out[MAX_RESULTS];
} item;

typedef struct {
  const swi_kernel_args *args;
  sw_status (*factorise)(const item *);
  item like;
  swi_walk walk;
  size_t bytes[MAX_RESULTS];
  int64_t count, per_chunk;
  /* The first failure. Its thread leaves the message here. */
  _Atomic sw_status status;
  char *message;
} batch;

static sw_status factorise_items(const batch *all, int64_t first, int64_t end) {
  const swi_kernel_args *args = all->args;
  item one = all->like;
  int64_t size = (int64_t)sw_dtype_size(one.dtype);
  for (int64_t index = first; index < end; index++) {
    for (int i = 0; i < args->n_in; i++)
      one.in[i].data =
          (const char *)args->in[i]->data + swi_walk_offset(&all->walk, i, index) * size;
    for (int i = 0; i < args->n_out; i++)
      one.out[i] = (char *)args->out[i]->data + (size_t)index * all->bytes[i];
    SWI_TRY(all->factorise(&one));
  }
  return SW_OK;
}

static void factorise_chunk(void *context, int64_t chunk, int worker) {
  batch *all = context;
  if (all->status != SW_OK) return;
  int64_t first = chunk * all->per_chunk, end = swi_smaller(first + all->per_chunk, all->count);
  sw_status status = factorise_items(all, first, end), none = SW_OK;
  if (status == SW_OK && worker == 0 && end < all->count) status = swi_poll_cancel();
  if (status != SW_OK && atomic_compare_exchange_strong(&all->status, &none, status))
    (void)snprintf(all->message, SWI_MESSAGE_SIZE, "%s", sw_last_error());
}

/* Threads share the batch, unless it has a few matrices that are large enough to share each. */
static int workers_for(const batch *all) {
  swi_prim prim = all->args->prim;
  bool in_lapack = prim == SWI_QR || prim == SWI_SVD || prim == SWI_EIGH; /* not always reentrant */
  bool is_large = all->like.m * all->like.n >= LARGE_MATRIX;
  return in_lapack || (is_large && all->count < sw_threads()) ? 1 : INT_MAX;
}

static sw_status for_each_matrix(const swi_kernel_args *args,
                                 sw_status (*factorise)(const item *)) {
  const swi_type *type = args->in_types[args->n_in - 1];
  int rank = type->rank - 2;
  char message[SWI_MESSAGE_SIZE];
  batch all = {
      .args = args,
      .factorise = factorise,
      .like = {type->dtype, type->shape[rank], type->shape[rank + 1], .params = args->params},
      .count = 1,
      .message = message};
  for (int axis = 0; axis < rank; axis++) all.count *= type->shape[axis];

  int64_t strides[MAX_OPERANDS][SWI_MAX_RANK];
  for (int i = 0; i < args->n_in; i++) {
    swi_buffer_strides(args->in[i], args->in_types[i], strides[i]);
    all.like.in[i] = (swi_matrix){NULL, strides[i][rank], strides[i][rank + 1]};
  }
  swi_walk_init(&all.walk, (sw_ints){rank, type->shape}, args->n_in,
                (const int64_t *const[]){strides[0], strides[1]});
  for (int i = 0; i < args->n_out; i++) {
    if (!swi_new_result(args, i)) return swi_failure();
    all.bytes[i] = swi_byte_size(args->out_types[i]) / (size_t)all.count;
  }

  int64_t rows = args->in_types[0]->shape[rank];
  all.per_chunk = swi_divide_up(CHUNK_ELEMENTS, rows * swi_larger(rows, all.like.n) + ITEM_COST);
  swi_parallel_for(swi_divide_up(all.count, all.per_chunk), workers_for(&all), factorise_chunk,
                   &all);
  if (all.status != SW_OK) swi_restore_error(all.status, message);
  return all.status;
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
  return for_each_matrix(args, cholesky);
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
