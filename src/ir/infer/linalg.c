/* The types of products, convolutions and factorisations. */
#include "base/error.h"
#include "ir/infer/rules.h"

static sw_status check_precision(int precision) {
  if (precision >= SWI_PRECISION_HIGHEST && precision <= SWI_PRECISION_DEFAULT) return SW_OK;
  return swi_refuse("%d is no precision", precision);
}

static sw_status check_dot_axes(const swi_type *x, sw_ints contracting, sw_ints batch) {
  SWI_TRY(swi_require_axes(contracting, x->rank, false));
  SWI_TRY(swi_require_axes(batch, x->rank, false));
  for (int i = 0; i < batch.count; i++)
    if (swi_ints_find(contracting, batch.items[i]) >= 0)
      return swi_refuse("an axis of %s is both contracted and a batch", swi_type_name(x).text);
  return SW_OK;
}

static bool sizes_pair_up(const swi_type *a, sw_ints a_axes, const swi_type *b, sw_ints b_axes) {
  if (a_axes.count != b_axes.count) return false;
  for (int i = 0; i < a_axes.count; i++)
    if (a->shape[a_axes.items[i]] != b->shape[b_axes.items[i]]) return false;
  return true;
}

static void append_sizes(sw_ints axes, const swi_type *from, int64_t *sizes, int *count) {
  for (int i = 0; i < axes.count; i++) sizes[(*count)++] = from->shape[axes.items[i]];
}

sw_status swi_infer_dot_general(const swi_inference *op) {
  const swi_type *lhs = op->in[0], *rhs = op->in[1];
  sw_ints lhs_inner = op->params->dot.lhs_contracting, lhs_batch = op->params->dot.lhs_batch;
  sw_ints rhs_inner = op->params->dot.rhs_contracting, rhs_batch = op->params->dot.rhs_batch;
  SWI_TRY(check_precision(op->params->dot.precision));
  SWI_TRY(swi_require_same_dtype(lhs, rhs));
  SWI_TRY(check_dot_axes(lhs, lhs_inner, lhs_batch));
  SWI_TRY(check_dot_axes(rhs, rhs_inner, rhs_batch));
  SWI_TRY(swi_require_agreement(sizes_pair_up(lhs, lhs_inner, rhs, rhs_inner), "inner sizes differ",
                                lhs, rhs));
  SWI_TRY(swi_require_agreement(sizes_pair_up(lhs, lhs_batch, rhs, rhs_batch), "batch sizes differ",
                                lhs, rhs));

  swi_axes lhs_free = swi_other_axes(lhs->rank, lhs_inner, lhs_batch);
  swi_axes rhs_free = swi_other_axes(rhs->rank, rhs_inner, rhs_batch);
  int64_t sizes[2 * SWI_MAX_RANK];
  int rank = 0;
  append_sizes(lhs_batch, lhs, sizes, &rank);
  append_sizes(swi_ints(&lhs_free), lhs, sizes, &rank);
  append_sizes(swi_ints(&rhs_free), rhs, sizes, &rank);
  return swi_type_init(op->out, lhs->dtype, (sw_ints){rank, sizes});
}

static sw_status check_groups(const swi_type *x, const swi_type *kernel, int64_t features,
                              int64_t batches) {
  if (features < 1 || batches < 1 || (features > 1 && batches > 1))
    return swi_refuse("group counts must be positive, and only one may exceed 1");
  bool channels_fit = x->shape[1] % features == 0 && x->shape[1] / features == kernel->shape[1];
  SWI_TRY(swi_require_agreement(channels_fit, "input channels and groups do not match", x, kernel));
  bool divides = x->shape[0] % batches == 0 && kernel->shape[0] % (features * batches) == 0;
  return swi_require_agreement(divides, "the groups do not divide the batch and output channels", x,
                               kernel);
}

sw_status swi_infer_convolution(const swi_inference *op) {
  const swi_type *x = op->in[0], *kernel = op->in[1];
  const swi_params *p = op->params;
  int spatial = x->rank - 2;
  SWI_TRY(check_precision(p->convolution.precision));
  SWI_TRY(swi_require_same_dtype(x, kernel));
  SWI_TRY(swi_require_agreement(spatial >= 0 && kernel->rank == x->rank,
                                "the operands need equal ranks of at least 2", x, kernel));
  SWI_TRY(swi_require_entries("the list of strides", p->convolution.strides, spatial, 1));
  SWI_TRY(swi_require_entries("the low padding", p->convolution.low, spatial, -SWI_MAX_ELEMENTS));
  SWI_TRY(swi_require_entries("the high padding", p->convolution.high, spatial, -SWI_MAX_ELEMENTS));
  SWI_TRY(swi_require_entries("the input's dilation", p->convolution.x_dilation, spatial, 1));
  SWI_TRY(swi_require_entries("the kernel's dilation", p->convolution.kernel_dilation, spatial, 1));
  SWI_TRY(check_groups(x, kernel, p->convolution.feature_groups, p->convolution.batch_groups));

  swi_type padded = *x; /* which the kernel makes, so it must be within the limits too */
  *op->out = *x;
  op->out->shape[0] /= p->convolution.batch_groups;
  op->out->shape[1] = kernel->shape[0];
  for (int i = 0; i < spatial; i++) {
    int64_t size = swi_padded_size(x->shape[2 + i], p->convolution.x_dilation.items[i] - 1,
                                   p->convolution.low.items[i], p->convolution.high.items[i]);
    int64_t window =
        swi_padded_size(kernel->shape[2 + i], p->convolution.kernel_dilation.items[i] - 1, 0, 0);
    SWI_TRY(swi_require_agreement(size >= 0 && window >= 0,
                                  "padding or dilation leaves no valid size", x, kernel));
    op->out->shape[2 + i] =
        size == 0 || size < window ? 0 : (size - window) / p->convolution.strides.items[i] + 1;
    padded.shape[2 + i] = size;
  }
  return swi_type_check(&padded);
}

static sw_status check_matrices(const swi_type *x, bool square) {
  if (x->rank >= 2 && (!square || x->shape[x->rank - 2] == x->shape[x->rank - 1])) return SW_OK;
  return swi_refuse("needs a %smatrix, not %s", square ? "square " : "", swi_type_name(x).text);
}

sw_status swi_infer_triangular_solve(const swi_inference *op) {
  const swi_type *a = op->in[0], *b = op->in[1];
  SWI_TRY(swi_require_same_dtype(a, b));
  SWI_TRY(check_matrices(a, true));
  int free_axis = op->params->triangular_solve.left ? a->rank - 1 : a->rank - 2;
  bool fits = a->rank == b->rank;
  for (int axis = 0; fits && axis < a->rank; axis++)
    fits = axis == free_axis || a->shape[axis] == b->shape[axis];
  *op->out = *b;
  return swi_require_agreement(fits, "the matrix and the right-hand side do not match", a, b);
}

static swi_type matrices(const swi_type *batch, int64_t rows, int64_t columns) {
  swi_type type = *batch;
  type.shape[type.rank - 2] = rows;
  type.shape[type.rank - 1] = columns;
  return type;
}

static swi_type vectors(const swi_type *batch, sw_dtype dtype, int64_t size) {
  swi_type type = matrices(batch, size, 0);
  type.dtype = dtype;
  type.rank--;
  return type;
}

static sw_status require_at_most(const char *what, int64_t size, int64_t limit) {
  if (size <= limit) return SW_OK;
  return swi_fail(SW_ERR_LIMIT, "%lld %s are more than the limit of %lld", (long long)size, what,
                  (long long)limit);
}

/* Rows and columns are numbered in i32. LAPACK counts its work memory in an int too, and asks for
 * up to 128 n elements for QR, 4 k^2 + 384 k for the SVD, and 2 n^2 + 128 n for eigh. */
static sw_status check_factorisation_size(swi_prim prim, int64_t m, int64_t n) {
  SWI_TRY(require_at_most("rows", m, INT32_MAX));
  SWI_TRY(require_at_most("columns", n, prim == SWI_QR ? INT32_MAX / 128 : INT32_MAX));
  if (prim == SWI_SVD) return require_at_most("singular values", m < n ? m : n, 23122);
  return prim == SWI_EIGH ? require_at_most("eigenvalues", n, 32736) : SW_OK;
}

sw_status swi_infer_factorisation(const swi_inference *op) {
  const swi_type *x = op->in[0];
  SWI_TRY(check_matrices(x, op->prim == SWI_CHOLESKY || op->prim == SWI_EIGH));
  int64_t m = x->shape[x->rank - 2], n = x->shape[x->rank - 1], k = m < n ? m : n;
  SWI_TRY(check_factorisation_size(op->prim, m, n));
  swi_type *out = op->out;
  switch (op->prim) {
  case SWI_LU:
    out[0] = *x;
    out[1] = vectors(x, SW_I32, k);
    out[2] = vectors(x, SW_I32, m);
    break;
  case SWI_QR:
    out[0] = matrices(x, m, k);
    out[1] = matrices(x, k, n);
    break;
  case SWI_SVD:
    out[0] = vectors(x, x->dtype, k);
    out[1] = matrices(x, m, k);
    out[2] = matrices(x, k, n);
    break;
  case SWI_EIGH:
    out[0] = vectors(x, x->dtype, n);
    out[1] = *x;
    break;
  default: out[0] = *x;
  }
  return SW_OK;
}

sw_status swi_infer_sparse(const swi_inference *op) {
  const swi_type *values = op->in[0], *last = op->in[op->n_in - 1];
  int batch = values->rank - 1;
  if (batch < 0 || values->shape[batch] != op->params->sparse.count)
    return swi_refuse("the pattern has %lld entries, but the values are %s",
                      (long long)op->params->sparse.count, swi_type_name(values).text);
  op->out[0] = *last;
  if (op->prim == SWI_SPARSE_DETERMINANT) {
    op->out[0].rank = batch;
    op->out[1] = op->out[0];
  }
  if (op->prim != SWI_SPARSE_SOLVE) return SW_OK;
  SWI_TRY(swi_require_same_dtype(values, last));
  bool fits = last->rank == batch + 2 && last->shape[batch] == op->params->sparse.size;
  for (int axis = 0; fits && axis < batch; axis++) fits = values->shape[axis] == last->shape[axis];
  return swi_require_agreement(fits, "the values and the right-hand side do not match", values,
                               last);
}
