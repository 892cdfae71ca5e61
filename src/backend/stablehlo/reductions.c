/* Lowering the primitives that run along axes: reductions, their cumulative forms, and sorting. */
#include "backend/stablehlo/rules.h"

static const swi_prim combiners[SWI_PRIM_COUNT] = {
    [SWI_SUM] = SWI_ADD,     [SWI_PROD] = SWI_MUL,   [SWI_MAX] = SWI_PMAX,
    [SWI_MIN] = SWI_PMIN,    [SWI_CUMSUM] = SWI_ADD, [SWI_CUMPROD] = SWI_MUL,
    [SWI_CUMMAX] = SWI_PMAX, [SWI_CUMMIN] = SWI_PMIN};

static swi_hlo_value identity_of(swi_hlo *hlo, swi_prim combine, sw_dtype dtype) {
  swi_hlo_value scalar = swi_hlo_scalar(dtype);
  if (combine == SWI_PMAX) return swi_hlo_splat(hlo, scalar, swi_lowest(dtype));
  if (combine == SWI_PMIN) return swi_hlo_splat(hlo, scalar, swi_highest(dtype));
  return swi_hlo_integer(hlo, scalar, combine == SWI_MUL);
}

swi_hlo_value swi_hlo_reduce(swi_hlo *hlo, swi_hlo_value like, swi_prim combine, swi_hlo_value x,
                             sw_ints axes) {
  if (!axes.count) return x;
  swi_hlo_value identity = identity_of(hlo, combine, x.dtype);
  return swi_hlo_op(
      hlo, like, "stablehlo.reduce($v init: $v) applies stablehlo.$s across dimensions = [$l] : $f",
      x, identity, swi_hlo_name_of(combine, x.dtype), axes);
}

static void lower_reduction(swi_hlo *hlo, const swi_hlo_use *use) {
  use->out[0] = swi_hlo_reduce(hlo, use->out[0], combiners[use->stmt->prim], use->in[0],
                               use->params->axes.axes);
}

/* XLA knows a window as long as its axis for a scan, and does not take quadratic time. */
static void lower_cumulative(swi_hlo *hlo, const swi_hlo_use *use) {
  swi_prim combine = combiners[use->stmt->prim];
  swi_hlo_value x = use->in[0], identity = identity_of(hlo, combine, x.dtype);
  swi_axes window = {.count = x.shape.count};
  for (int i = 0; i < window.count; i++)
    window.items[i] = i == use->params->axis.axis ? x.shape.items[i] : 1;

  use->out[0] = swi_hlo_op(hlo, x, "\"stablehlo.reduce_window\"($v, $v) (", x, identity);
  swi_hlo_combiner(hlo, swi_hlo_name_of(combine, x.dtype), x.dtype);
  swi_hlo_put(hlo, ") {window_dimensions = $a, padding = dense<[", swi_ints(&window));
  for (int i = 0; i < window.count; i++)
    swi_hlo_put(hlo, "$s[$z, 0]", i ? ", " : "", window.items[i] - 1);
  swi_hlo_put(hlo, "]> : tensor<$dx2xi64>} : ($t, $t) -> $t", window.count, x, identity, x);
}

static swi_hlo_value sorts_before(swi_hlo *hlo, swi_hlo_value a, swi_hlo_value b) {
  swi_hlo_value less = swi_hlo_compare(hlo, "LT", a, b);
  if (!swi_is_float(a.dtype)) return less;
  swi_hlo_value a_is_number = swi_hlo_compare(hlo, "EQ", a, a);
  swi_hlo_value b_is_nan = swi_hlo_compare(hlo, "NE", b, b);
  return swi_hlo_binary(hlo, "or", less, swi_hlo_binary(hlo, "and", a_is_number, b_is_nan));
}

static void lower_sort(swi_hlo *hlo, const swi_hlo_use *use) {
  swi_hlo_values operands = swi_hlo_operands(use), pairs = swi_hlo_list(hlo, 2 * operands.count);
  if (hlo->failed) return;
  for (int i = 0; i < pairs.count; i++) pairs.items[i] = swi_hlo_scalar(use->in[i / 2].dtype);
  swi_hlo_name(hlo, pairs);

  swi_hlo_define(hlo, swi_hlo_results(use));
  swi_hlo_put(hlo, "\"stablehlo.sort\"($V) (", operands);
  swi_hlo_begin(hlo);
  swi_hlo_put(hlo, "\n^bb0($A):", pairs);
  int first = use->params->sort.decreasing;
  swi_hlo_value before = sorts_before(hlo, pairs.items[first], pairs.items[1 - first]);
  swi_hlo_end(hlo, swi_hlo_one(&before));
  swi_hlo_put(hlo, ") {dimension = $d : i64, is_stable = true} : ($T) -> ($T)",
              use->params->sort.axis, operands, operands);
}

swi_hlo_rules swi_hlo_reduction_rules = {
    [SWI_SUM] = lower_reduction,     [SWI_PROD] = lower_reduction,
    [SWI_MAX] = lower_reduction,     [SWI_MIN] = lower_reduction,
    [SWI_CUMSUM] = lower_cumulative, [SWI_CUMPROD] = lower_cumulative,
    [SWI_CUMMAX] = lower_cumulative, [SWI_CUMMIN] = lower_cumulative,
    [SWI_SORT] = lower_sort,
};
