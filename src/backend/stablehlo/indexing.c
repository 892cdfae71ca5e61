/* Lowering the primitives that take positions at run time. */
#include "backend/stablehlo/rules.h"

/* XLA wants one dtype for all starts, and computes its bounds in that dtype. */
static swi_hlo_value widen_index(swi_hlo *hlo, swi_hlo_value index) {
  if (index.dtype == SW_U64)
    index = swi_hlo_binary(hlo, "minimum", index, swi_hlo_integer(hlo, index, INT64_MAX));
  return swi_hlo_convert(hlo, index, SW_I64);
}

static void widen_starts(swi_hlo *hlo, const swi_hlo_use *use, int first) {
  for (int i = first; i < use->stmt->n_in; i++) use->in[i] = widen_index(hlo, use->in[i]);
}

static void lower_dynamic_slice(swi_hlo *hlo, const swi_hlo_use *use) {
  if (use->stmt->n_in == 1) {
    use->out[0] = use->in[0];
    return;
  }
  widen_starts(hlo, use, 1);
  use->out[0] = swi_hlo_op(hlo, use->out[0], "stablehlo.dynamic_slice $V, sizes = [$l] : $f",
                           swi_hlo_operands(use), use->out[0].shape);
}

static void lower_dynamic_update_slice(swi_hlo *hlo, const swi_hlo_use *use) {
  if (swi_hlo_is_empty(use->in[1])) {
    use->out[0] = use->in[0];
    return;
  }
  widen_starts(hlo, use, 2);
  use->out[0] =
      swi_hlo_op(hlo, use->out[0], "stablehlo.dynamic_update_slice $V : $f", swi_hlo_operands(use));
}

/* The barrier keeps XLA from folding a gather of constants, which it can scramble. */
static swi_hlo_value index_column(swi_hlo *hlo, swi_hlo_value indices) {
  indices = widen_index(hlo, indices);
  indices = swi_hlo_reshape(hlo, indices, swi_hlo_keep(hlo, SW_INTS(indices.shape.items[0], 1)));
  return swi_hlo_op(hlo, indices, "stablehlo.optimization_barrier $v : $r", indices);
}

static void lower_gather(swi_hlo *hlo, const swi_hlo_use *use) {
  swi_hlo_value x = use->in[0], indices = index_column(hlo, use->in[1]);
  int axis = use->params->axis.axis;
  swi_axes others = swi_other_axes(x.shape.count, SW_INTS(axis), SW_NONE);
  swi_axes sizes = {.count = x.shape.count};
  for (int i = 0; i < sizes.count; i++) sizes.items[i] = i == axis ? 1 : x.shape.items[i];
  use->out[0] = swi_hlo_op(hlo, use->out[0],
                           "\"stablehlo.gather\"($v, $v) {dimension_numbers = #stablehlo.gather<"
                           "offset_dims = [$l], collapsed_slice_dims = [$d], "
                           "start_index_map = [$d], index_vector_dim = 1>, slice_sizes = $a} : $f",
                           x, indices, swi_ints(&others), axis, axis, swi_ints(&sizes));
}

static void lower_scatter(swi_hlo *hlo, const swi_hlo_use *use) {
  swi_hlo_value x = use->in[0], update = use->in[2];
  if (swi_hlo_is_empty(update)) {
    use->out[0] = x;
    return;
  }
  const swi_params *p = use->params;
  swi_hlo_value indices = index_column(hlo, use->in[1]);
  swi_axes others = swi_other_axes(x.shape.count, SW_INTS(p->scatter.axis), SW_NONE);
  use->out[0] = swi_hlo_op(hlo, x, "\"stablehlo.scatter\"($v, $v, $v) (", x, indices, update);
  swi_hlo_combiner(hlo, p->scatter.add ? swi_hlo_name_of(SWI_ADD, x.dtype) : NULL, x.dtype);
  swi_hlo_put(hlo,
              ") {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [$l], "
              "inserted_window_dims = [$d], scatter_dims_to_operand_dims = [$d], "
              "index_vector_dim = 1>, unique_indices = $s} : ($t, $t, $t) -> $t",
              swi_ints(&others), p->scatter.axis, p->scatter.axis,
              p->scatter.unique ? "true" : "false", x, indices, update, x);
}

swi_hlo_rules swi_hlo_indexing_rules = {
    [SWI_DYNAMIC_SLICE] = lower_dynamic_slice,
    [SWI_DYNAMIC_UPDATE_SLICE] = lower_dynamic_update_slice,
    [SWI_GATHER] = lower_gather,
    [SWI_SCATTER] = lower_scatter,
};
