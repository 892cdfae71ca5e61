/* Batching products, solves and convolutions. */
#include <limits.h>

#include "transform/batch/rules.h"

/* The axes of an operand, behind the mapped one if it has that, which is then included if `join`.
 */
static sw_ints operand_axes(swi_axes *room, sw_ints axes, bool mapped, bool join) {
  *room = swi_prepend(0, axes, mapped);
  return (sw_ints){axes.count + join, room->items + !join};
}

sw_value swi_batch_dot_general(const swi_batching *b) {
  bool lhs = b->mapped[0], rhs = b->mapped[1], both = lhs && rhs;
  const swi_params *old = b->params;
  swi_axes room[4];
  swi_params params = {.dot = {operand_axes(&room[0], old->dot.lhs_contracting, lhs, false),
                               operand_axes(&room[1], old->dot.rhs_contracting, rhs, false),
                               operand_axes(&room[2], old->dot.lhs_batch, lhs, both),
                               operand_axes(&room[3], old->dot.rhs_batch, rhs, both),
                               old->dot.precision}};
  sw_value product = swi_bind1(SWI_DOT_GENERAL, &params, 2, b->in);
  if (both) return product;
  /* The mapped axis is the first free one of its operand. */
  int lhs_axes = b->stmt->in[0]->type->rank - old->dot.lhs_contracting.count;
  return swi_move_axis(product, lhs ? old->dot.lhs_batch.count : lhs_axes, 0);
}

sw_value swi_fold_mapped(sw_value x, int axis, int64_t groups) {
  const swi_type *type = swi_type_of(x);
  if (!type) return swi_poison();
  swi_type slice = {.rank = type->rank - 1};
  int64_t before = 1;
  for (int i = 0; i < slice.rank; i++) slice.shape[i] = type->shape[i + 1];
  for (int i = 0; i < axis; i++) before *= slice.shape[i];
  int64_t outer = before * groups, size = type->shape[0];
  x = swi_reshape(x, SW_INTS(size, outer, outer ? swi_element_count(&slice) / outer : 0));
  slice.shape[axis] *= size;
  return swi_reshape(swi_transpose(x, SW_INTS(1, 0, 2)), swi_shape_of(&slice));
}

sw_value swi_unfold_mapped(sw_value y, const swi_type *slice, int64_t size, int axis,
                           int64_t groups) {
  int64_t outer = groups;
  for (int i = 0; i < axis; i++) outer *= slice->shape[i];
  y = swi_reshape(y, SW_INTS(outer, size, outer ? swi_element_count(slice) / outer : 0));
  swi_axes shape = swi_prepend(size, swi_shape_of(slice), 0);
  return swi_reshape(swi_transpose(y, SW_INTS(1, 0, 2)), swi_ints(&shape));
}

static sw_value unfold_from(const swi_batching *b, sw_value y, int axis, int64_t groups) {
  return swi_unfold_mapped(y, b->stmt->out->type, b->size, axis, groups);
}

/* With one matrix for all slices, as in a Jacobian, theirs become further right-hand sides. */
sw_status swi_batch_solve(const swi_batching *b, sw_value *out) {
  if (b->mapped[0]) return swi_batch_leading(b, out);
  bool left = b->stmt->prim == SWI_SPARSE_SOLVE || b->params->triangular_solve.left;
  int axis = b->stmt->out->type->rank - (left ? 1 : 2);
  const sw_value in[] = {b->in[0], swi_fold_mapped(b->in[1], axis, 1)};
  *out = unfold_from(b, swi_bind1(b->stmt->prim, b->params, 2, in), axis, 1);
  return sw_check(*out);
}

static sw_value convolve(const swi_params *params, sw_value x, sw_value kernel) {
  return swi_bind1(SWI_CONVOLUTION, params, 2, (sw_value[]){x, kernel});
}

sw_value swi_batch_convolution(const swi_batching *b) {
  swi_params params = *b->params;
  int batch_groups = params.convolution.batch_groups;
  int64_t groups = (int64_t)batch_groups * params.convolution.feature_groups;
  sw_value x = b->in[0], kernel = b->in[1];
  if (!b->mapped[1])
    return unfold_from(b, convolve(&params, swi_fold_mapped(x, 0, batch_groups), kernel), 0, 1);
  if (!b->mapped[0])
    return unfold_from(b, convolve(&params, x, swi_fold_mapped(kernel, 0, groups)), 1, groups);

  /* Each slice becomes groups of its own. */
  if (b->size > INT_MAX / groups)
    return swi_error(SW_ERR_LIMIT, "a convolution has too many groups");
  bool by_batch = batch_groups > 1;
  *(by_batch ? &params.convolution.batch_groups : &params.convolution.feature_groups) *=
      (int)b->size;
  x = swi_fold_mapped(x, by_batch ? 0 : 1, 1);
  return unfold_from(b, convolve(&params, x, swi_fold_mapped(kernel, 0, 1)), 1, 1);
}
