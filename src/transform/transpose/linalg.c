/* The transposes of products, convolutions and triangular solves, each in one operand. */
#include "transform/transpose/rules.h"

static swi_axes axes_from(int first, int count) {
  swi_axes axes = {.count = count};
  for (int i = 0; i < count; i++) axes.items[i] = first + i;
  return axes;
}

/* Contracts the cotangent with the other operand over that one's free axes. Which of them stands on
 * the left follows the order of the operand's own axes, so that a matrix needs no transpose. */
static sw_value transpose_dot_general(const swi_transposition *t, int operand) {
  const sw_ints inner[] = {t->params->dot.lhs_contracting, t->params->dot.rhs_contracting};
  const sw_ints batch[] = {t->params->dot.lhs_batch, t->params->dot.rhs_batch};
  int other = !operand, n_batch = batch[0].count, n_inner = inner[0].count;
  swi_axes free_axes[2];
  for (int i = 0; i < 2; i++)
    free_axes[i] = swi_other_axes(swi_operand_type(t, i)->rank, inner[i], batch[i]);
  sw_ints own_free = swi_ints(&free_axes[operand]), other_free = swi_ints(&free_axes[other]);
  swi_axes ct_batch = swi_axis_range(n_batch);
  swi_axes ct_inner = axes_from(n_batch + (operand == 0 ? own_free.count : 0), other_free.count);

  bool ct_first =
      n_inner == 0 || own_free.count == 0 || own_free.items[0] < inner[operand].items[0];
  swi_params params = *t->params;
  params.dot.lhs_contracting = ct_first ? swi_ints(&ct_inner) : other_free;
  params.dot.rhs_contracting = ct_first ? other_free : swi_ints(&ct_inner);
  params.dot.lhs_batch = ct_first ? swi_ints(&ct_batch) : batch[other];
  params.dot.rhs_batch = ct_first ? batch[other] : swi_ints(&ct_batch);
  const sw_value operands[] = {ct_first ? t->ct : t->in[other], ct_first ? t->in[other] : t->ct};
  sw_value product = swi_bind1(SWI_DOT_GENERAL, &params, 2, operands);

  /* The axes that were contracted come out in the order that they have in the other operand. */
  swi_axes order = {.count = swi_operand_type(t, operand)->rank};
  int first_free = n_batch + (ct_first ? 0 : n_inner);
  int first_inner = n_batch + (ct_first ? own_free.count : 0);
  for (int i = 0; i < n_batch; i++) order.items[batch[operand].items[i]] = i;
  for (int i = 0; i < own_free.count; i++) order.items[own_free.items[i]] = first_free + i;
  for (int i = 0; i < n_inner; i++) {
    int position = first_inner;
    for (int j = 0; j < n_inner; j++) position += inner[other].items[j] < inner[other].items[i];
    order.items[inner[operand].items[i]] = position;
  }
  return swi_transpose(product, swi_ints(&order));
}

static int64_t dilated(int64_t size, int64_t dilation) {
  return size == 0 ? 0 : (size - 1) * dilation + 1;
}

/* (groups * a, b, ...) becomes (groups * b, a, ...): a transpose within each group. */
static sw_value transpose_groups(sw_value x, int64_t groups) {
  const swi_type *type = swi_type_of(x);
  if (!type || groups == 1) return swi_move_axis(x, 0, 1);
  swi_type result = *type;
  int64_t a = type->shape[0] / groups, b = type->shape[1], rest = 1;
  for (int axis = 2; axis < type->rank; axis++) rest *= type->shape[axis];
  result.shape[0] = groups * b;
  result.shape[1] = a;
  sw_value swapped = swi_move_axis(swi_reshape(x, SW_INTS(groups, a, b, rest)), 1, 2);
  return swi_reshape(swapped, swi_shape_of(&result));
}

/* The reversed kernel slides over the cotangent, spread out by the strides. */
static sw_value transpose_convolution_input(const swi_transposition *t, const swi_type *ct) {
  const swi_type *x = swi_operand_type(t, 0), *kernel = swi_operand_type(t, 1);
  const swi_params *p = t->params;
  swi_axes spatial = axes_from(2, x->rank - 2), low = spatial, high = spatial;
  for (int i = 0; i < spatial.count; i++) {
    int64_t reach = dilated(kernel->shape[2 + i], p->convolution.kernel_dilation.items[i]) - 1;
    low.items[i] = reach - p->convolution.low.items[i];
    high.items[i] = dilated(x->shape[2 + i], p->convolution.x_dilation.items[i]) -
                    dilated(ct->shape[2 + i], p->convolution.strides.items[i]) +
                    p->convolution.low.items[i];
  }
  int batch_groups = p->convolution.batch_groups;
  swi_params params = *p;
  params.convolution.strides = p->convolution.x_dilation;
  params.convolution.x_dilation = p->convolution.strides;
  params.convolution.low = swi_ints(&low);
  params.convolution.high = swi_ints(&high);
  params.convolution.feature_groups *= batch_groups;
  params.convolution.batch_groups = 1;

  sw_value reversed = swi_over_axes(SWI_REV, t->in[1], swi_ints(&spatial));
  const sw_value operands[] = {t->ct,
                               transpose_groups(reversed, params.convolution.feature_groups)};
  sw_value result = swi_bind1(SWI_CONVOLUTION, &params, 2, operands);
  /* Each group of the batch has come out as a group of features. */
  return batch_groups == 1 ? result : transpose_groups(swi_move_axis(result, 0, 1), batch_groups);
}

/* The cotangent slides over x, with batch and features trading roles in both. */
static sw_value transpose_convolution_kernel(const swi_transposition *t, const swi_type *ct) {
  const swi_type *x = swi_operand_type(t, 0), *kernel = swi_operand_type(t, 1);
  const swi_params *p = t->params;
  swi_axes high = {.count = x->rank - 2};
  for (int i = 0; i < high.count; i++)
    high.items[i] = dilated(ct->shape[2 + i], p->convolution.strides.items[i]) +
                    dilated(kernel->shape[2 + i], p->convolution.kernel_dilation.items[i]) - 1 -
                    dilated(x->shape[2 + i], p->convolution.x_dilation.items[i]) -
                    p->convolution.low.items[i];
  swi_params params = *p;
  params.convolution.strides = p->convolution.kernel_dilation;
  params.convolution.kernel_dilation = p->convolution.strides;
  params.convolution.high = swi_ints(&high);
  params.convolution.feature_groups = p->convolution.batch_groups;
  params.convolution.batch_groups = p->convolution.feature_groups;
  const sw_value operands[] = {swi_move_axis(t->in[0], 0, 1), swi_move_axis(t->ct, 0, 1)};
  return swi_move_axis(swi_bind1(SWI_CONVOLUTION, &params, 2, operands), 0, 1);
}

static sw_value transpose_convolution(const swi_transposition *t, int operand) {
  const swi_type *ct = swi_type_of(t->ct);
  if (!ct) return swi_poison();
  if (swi_element_count(ct) == 0 || swi_element_count(swi_operand_type(t, !operand)) == 0)
    return swi_zeros(swi_operand_type(t, operand));
  return operand == 0 ? transpose_convolution_input(t, ct) : transpose_convolution_kernel(t, ct);
}

/* Only the right-hand side is ever linear. */
static sw_value transpose_triangular_solve(const swi_transposition *t, int operand) {
  (void)operand;
  swi_params params = *t->params;
  params.triangular_solve.transpose = !params.triangular_solve.transpose;
  return swi_bind1(SWI_TRIANGULAR_SOLVE, &params, 2, (sw_value[]){t->in[0], t->ct});
}

static sw_value transpose_sparse_solve(const swi_transposition *t, int operand) {
  (void)operand;
  swi_params params = *t->params;
  params.sparse.transpose = !params.sparse.transpose;
  return swi_bind1(SWI_SPARSE_SOLVE, &params, 2, (sw_value[]){t->in[0], t->ct});
}

const swi_transpose_rule swi_transpose_linalg[SWI_PRIM_COUNT] = {
    [SWI_DOT_GENERAL] = {.each = transpose_dot_general},
    [SWI_CONVOLUTION] = {.each = transpose_convolution},
    [SWI_TRIANGULAR_SOLVE] = {.each = transpose_triangular_solve},
    [SWI_SPARSE_SOLVE] = {.each = transpose_sparse_solve},
};
