/* Batching the primitives that only need to be told of one more axis. */
#include "runtime/tree.h"
#include "transform/batch/rules.h"

static sw_status bind_mapped(const swi_batching *b, const swi_params *params, sw_value *out) {
  sw_value few[3];
  int count = b->stmt->n_in;
  sw_value *in = count <= SWI_COUNT_OF(few) ? few : swi_new_values(count);
  if (!in) return swi_failure();
  for (int i = 0; i < count; i++) in[i] = swi_mapped_operand(b, i);
  return swi_bind(b->stmt->prim, params, count, in, out);
}

/* For primitives that treat any leading axes alike. */
sw_status swi_batch_leading(const swi_batching *b, sw_value *out) {
  return bind_mapped(b, b->params, out);
}

/* For those whose parameters name the axes that they work on, in one field. */
sw_status swi_batch_shifted(const swi_batching *b, sw_value *out) {
  const swi_field *field = swi_prims[b->stmt->prim].fields;
  swi_params params = *b->params;
  swi_axes axes;
  if (field->kind == SWI_FIELD_AXIS) {
    ++*(int *)((char *)&params + field->offset);
  } else {
    axes = swi_prepend(0, params.axes.axes, 1);
    params.axes.axes.items = axes.items + 1;
  }
  return bind_mapped(b, &params, out);
}

static swi_axes result_shape(const swi_batching *b) {
  return swi_prepend(b->size, swi_shape_of(b->stmt->out->type), 0);
}

sw_value swi_batch_broadcast(const swi_batching *b) {
  swi_axes shape = result_shape(b), axes = swi_prepend(0, b->params->broadcast.axes, 1);
  return swi_broadcast(b->in[0], swi_ints(&shape), swi_ints(&axes));
}

sw_value swi_batch_reshape(const swi_batching *b) {
  swi_axes shape = result_shape(b);
  return swi_reshape(b->in[0], swi_ints(&shape));
}

sw_value swi_batch_transpose(const swi_batching *b) {
  swi_axes perm = swi_prepend(0, b->params->transpose.perm, 1);
  return swi_transpose(b->in[0], swi_ints(&perm));
}

sw_value swi_batch_slice(const swi_batching *b) {
  swi_axes start = swi_prepend(0, b->params->slice.start, 0);
  swi_axes limit = swi_prepend(b->size, b->params->slice.limit, 0);
  swi_axes strides = swi_prepend(1, b->params->slice.strides, 0);
  return swi_slice(b->in[0], swi_ints(&start), swi_ints(&limit), swi_ints(&strides));
}

static sw_value pad_slices(const swi_batching *b, sw_value x, sw_value value) {
  swi_axes low = swi_prepend(0, b->params->pad.low, 0),
           high = swi_prepend(0, b->params->pad.high, 0);
  swi_axes interior = swi_prepend(0, b->params->pad.interior, 0);
  return swi_pad(x, value, swi_ints(&low), swi_ints(&high), swi_ints(&interior));
}

sw_value swi_batch_pad(const swi_batching *b) {
  sw_value x = swi_mapped_operand(b, 0);
  if (!b->mapped[1]) return pad_slices(b, x, b->in[1]);
  SWI_NEED(sw_check(x));
  /* Each slice has a value of its own: a padded mask says where it goes. */
  swi_type flags = *swi_type_of(x);
  flags.dtype = SW_BOOL;
  sw_value is_padding = pad_slices(b, swi_zeros(&flags), sw_bool(true));
  sw_value padded = pad_slices(b, x, swi_zeros(b->stmt->in[1]->type));
  swi_axes shape = result_shape(b);
  return swi_ternary(SWI_IFELSE, is_padding, swi_broadcast(b->in[1], swi_ints(&shape), SW_INTS(0)),
                     padded);
}
