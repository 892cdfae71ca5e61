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

/* XLA updates an array in place, and computes the other operands within the same loop. It takes
 * care if they read that array, but not if a reshape stands between: x[2:6] <- x[1:5] then reads
 * what it has just written. A single element is read before it is written. */
static void store_all_but_target(swi_hlo *hlo, const swi_hlo_use *use, int update) {
  if (swi_element_count(use->stmt->in[update]->type) > 1)
    swi_hlo_store(hlo, swi_hlo_range(swi_hlo_operands(use), 1, use->stmt->n_in - 1));
}

static void lower_dynamic_update_slice(swi_hlo *hlo, const swi_hlo_use *use) {
  if (swi_hlo_is_empty(use->in[1])) {
    use->out[0] = use->in[0];
    return;
  }
  widen_starts(hlo, use, 2);
  store_all_but_target(hlo, use, 1);
  use->out[0] =
      swi_hlo_op(hlo, use->out[0], "stablehlo.dynamic_update_slice $V : $f", swi_hlo_operands(use));
}

/* The barrier keeps XLA from folding a gather of constants, which it can scramble. */
static swi_hlo_value index_column(swi_hlo *hlo, swi_hlo_value indices) {
  indices = widen_index(hlo, indices);
  indices = swi_hlo_reshape(hlo, indices, swi_hlo_keep(hlo, SW_INTS(indices.shape.items[0], 1)));
  return swi_hlo_barrier(hlo, indices);
}

static swi_hlo_value write_gather(swi_hlo *hlo, swi_hlo_value like, swi_hlo_value x,
                                  swi_hlo_value indices, int axis) {
  indices = index_column(hlo, indices);
  swi_axes others = swi_other_axes(x.shape.count, SW_INTS(axis), SW_NONE);
  swi_axes sizes = {.count = x.shape.count};
  for (int i = 0; i < sizes.count; i++) sizes.items[i] = i == axis ? 1 : x.shape.items[i];
  return swi_hlo_op(hlo, like,
                    "\"stablehlo.gather\"($v, $v) {dimension_numbers = #stablehlo.gather<"
                    "offset_dims = [$l], collapsed_slice_dims = [$d], "
                    "start_index_map = [$d], index_vector_dim = 1>, slice_sizes = $a} : $f",
                    x, indices, swi_ints(&others), axis, axis, swi_ints(&sizes));
}

static void lower_gather(swi_hlo *hlo, const swi_hlo_use *use) {
  use->out[0] = write_gather(hlo, use->out[0], use->in[0], use->in[1], use->params->axis.axis);
}

/* `combine` is as for swi_hlo_combiner(). */
static swi_hlo_value write_scatter(swi_hlo *hlo, const swi_hlo_value in[3], int axis,
                                   const char *combine, bool unique) {
  swi_hlo_value x = in[0], indices = index_column(hlo, in[1]), update = in[2];
  swi_axes others = swi_other_axes(x.shape.count, SW_INTS(axis), SW_NONE);
  swi_hlo_value result =
      swi_hlo_op(hlo, x, "\"stablehlo.scatter\"($v, $v, $v) (", x, indices, update);
  swi_hlo_combiner(hlo, combine, x.dtype);
  swi_hlo_put(hlo,
              ") {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [$l], "
              "inserted_window_dims = [$d], scatter_dims_to_operand_dims = [$d], "
              "index_vector_dim = 1>, unique_indices = $s} : ($t, $t, $t) -> $t",
              swi_ints(&others), axis, axis, unique ? "true" : "false", x, indices, update, x);
  return result;
}

/* `indices` into an axis of `size`, with -1 for each that comes again later. A GPU writes all
 * slices at once, and would mix the elements of those with one index. */
static swi_hlo_value last_of_each(swi_hlo *hlo, swi_hlo_value indices, sw_ints size) {
  indices = widen_index(hlo, indices);
  swi_hlo_value order = swi_hlo_op(hlo, indices, "stablehlo.iota dim = 0 : $r");
  swi_hlo_value none = swi_hlo_integer(hlo, (swi_hlo_value){.dtype = SW_I64, .shape = size}, 0);
  swi_hlo_value last =
      write_scatter(hlo, (swi_hlo_value[]){none, indices, order}, 0, "maximum", false);
  swi_hlo_value wins =
      swi_hlo_compare(hlo, "EQ", write_gather(hlo, order, last, indices, 0), order);
  return swi_hlo_select(hlo, wins, indices, swi_hlo_integer(hlo, indices, -1));
}

static void lower_scatter(swi_hlo *hlo, const swi_hlo_use *use) {
  if (swi_hlo_is_empty(use->in[2])) {
    use->out[0] = use->in[0];
    return;
  }
  const swi_params *p = use->params;
  int axis = p->scatter.axis;
  if (!swi_is_host(hlo->device) && !p->scatter.add && !p->scatter.unique)
    use->in[1] = last_of_each(hlo, use->in[1], (sw_ints){1, use->in[0].shape.items + axis});
  store_all_but_target(hlo, use, 2);
  const char *combine = p->scatter.add ? swi_hlo_name_of(SWI_ADD, use->in[0].dtype) : NULL;
  use->out[0] = write_scatter(hlo, use->in, axis, combine, p->scatter.unique);
}

swi_hlo_rules swi_hlo_indexing_rules = {
    [SWI_DYNAMIC_SLICE] = lower_dynamic_slice,
    [SWI_DYNAMIC_UPDATE_SLICE] = lower_dynamic_update_slice,
    [SWI_GATHER] = lower_gather,
    [SWI_SCATTER] = lower_scatter,
};
