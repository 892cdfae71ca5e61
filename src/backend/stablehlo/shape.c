/* Lowering the primitives that make arrays or move elements to static positions. */
#include "backend/stablehlo/rules.h"

static void lower_fill(swi_hlo *hlo, const swi_hlo_use *use) {
  use->out[0] = swi_hlo_splat(hlo, use->out[0], use->params->fill.value);
}

static void lower_iota(swi_hlo *hlo, const swi_hlo_use *use) {
  use->out[0] =
      swi_hlo_op(hlo, use->out[0], "stablehlo.iota dim = $d : $r", use->params->iota.axis);
}

static void lower_broadcast(swi_hlo *hlo, const swi_hlo_use *use) {
  use->out[0] = swi_hlo_op(hlo, use->out[0], "stablehlo.broadcast_in_dim $v, dims = [$l] : $f",
                           use->in[0], use->params->broadcast.axes);
}

static void lower_reshape(swi_hlo *hlo, const swi_hlo_use *use) {
  use->out[0] = swi_hlo_reshape(hlo, use->in[0], use->out[0].shape);
}

static void lower_transpose(swi_hlo *hlo, const swi_hlo_use *use) {
  use->out[0] = swi_hlo_op(hlo, use->out[0], "stablehlo.transpose $v, dims = [$l] : $f", use->in[0],
                           use->params->transpose.perm);
}

static void lower_rev(swi_hlo *hlo, const swi_hlo_use *use) {
  use->out[0] = swi_hlo_op(hlo, use->out[0], "stablehlo.reverse $v, dims = [$l] : $r", use->in[0],
                           use->params->axes.axes);
}

static void lower_concatenate(swi_hlo *hlo, const swi_hlo_use *use) {
  use->out[0] = swi_hlo_op(hlo, use->out[0], "stablehlo.concatenate $V, dim = $d : $f",
                           swi_hlo_operands(use), use->params->axis.axis);
}

static void lower_pad(swi_hlo *hlo, const swi_hlo_use *use) {
  const swi_params *p = use->params;
  use->out[0] = swi_hlo_op(hlo, use->out[0],
                           "stablehlo.pad $V, low = [$l], high = [$l], interior = [$l] : $f",
                           swi_hlo_operands(use), p->pad.low, p->pad.high, p->pad.interior);
}

static void lower_slice(swi_hlo *hlo, const swi_hlo_use *use) {
  const swi_params *p = use->params;
  use->out[0] = swi_hlo_op(hlo, use->out[0], "stablehlo.slice $v [", use->in[0]);
  for (int axis = 0; axis < p->slice.start.count; axis++) {
    /* XLA's arithmetic overflows on a huge stride, which means nothing for one element. */
    int64_t start = p->slice.start.items[axis];
    bool single = use->out[0].shape.items[axis] == 1;
    swi_hlo_put(hlo, "$s$z:$z:$z", axis ? ", " : "", start,
                single ? start + 1 : p->slice.limit.items[axis],
                single ? (int64_t)1 : p->slice.strides.items[axis]);
  }
  swi_hlo_put(hlo, "] : ($t) -> $t", use->in[0], use->out[0]);
}

swi_hlo_rules swi_hlo_shape_rules = {
    [SWI_FILL] = lower_fill,
    [SWI_IOTA] = lower_iota,
    [SWI_BROADCAST] = lower_broadcast,
    [SWI_RESHAPE] = lower_reshape,
    [SWI_TRANSPOSE] = lower_transpose,
    [SWI_REV] = lower_rev,
    [SWI_CONCATENATE] = lower_concatenate,
    [SWI_PAD] = lower_pad,
    [SWI_SLICE] = lower_slice,
};
