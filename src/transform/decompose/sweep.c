/* What the decompositions of the factorisations share: stepping along the diagonal of a matrix. */
#include "transform/decompose/sweep.h"

#include <string.h>

#include "runtime/control.h"

typedef struct {
  int n_state;
  swi_step_function *step;
  const void *context;
} looped_sweep;

static void take_step(void *context, const sw_value *in, sw_value *out) {
  const looped_sweep *sweep = context;
  memcpy(out, in, (size_t)sweep->n_state * sizeof *in);
  sweep->step(sweep->context, (swi_step){in[sweep->n_state], -1}, out);
}

static sw_value index_value(int64_t index) {
  return swi_scalar_value(SW_I32, swi_scalar_of((double)index, SW_I32));
}

sw_status swi_sweep(int64_t steps, bool reverse, int n_state, sw_value *state,
                    swi_step_function *step, const void *context) {
  if (steps > SWI_UNROLLED_STEPS) {
    sw_value operands[SWI_SWEEP_STATE + 1];
    memcpy(operands, state, (size_t)n_state * sizeof *state);
    operands[n_state] = swi_iota(SW_I32, SW_INTS(steps), 0);
    swi_scan_form form = {.n_carry = n_state, .n_xs = 1, .steps = steps, .reverse = reverse};
    return swi_scan(form, operands, take_step, &(looped_sweep){n_state, step, context}, state);
  }
  for (int64_t taken = 0; taken < steps; taken++) {
    int64_t index = reverse ? steps - 1 - taken : taken;
    step(context, (swi_step){index_value(index), index}, state);
  }
  for (int i = 0; i < n_state; i++) SWI_TRY(sw_check(state[i]));
  return SW_OK;
}

static int axis_of(sw_value x, swi_line line) { return sw_rank(x) + line; }

sw_value swi_line_at(sw_value x, swi_line line, swi_step at) {
  if (swi_failed(x)) return x;
  int axis = axis_of(x, line);
  if (at.known >= 0) return swi_slice_axis(x, axis, at.known, at.known + 1);
  return swi_insert_axis(swi_index_axis(x, axis, at.index), axis, 1);
}

sw_value swi_replace_line(sw_value x, swi_line line, swi_step at, sw_value replacement) {
  if (swi_failed(x)) return x;
  if (at.known < 0)
    return swi_update_axis(x, axis_of(x, line), at.index, swi_drop_line(replacement, line));
  return sw_ifelse(sw_eq(swi_line_numbers(line, sw_size(x, line)), at.index), replacement, x);
}

sw_value swi_line_numbers(swi_line line, int64_t count) {
  return line == SWI_ROW ? swi_iota(SW_I32, SW_INTS(count, 1), 0)
                         : swi_iota(SW_I32, SW_INTS(1, count), 1);
}

sw_value swi_reduce_lines(swi_prim reduction, sw_value x, swi_line line) {
  if (swi_failed(x)) return x;
  int axis = axis_of(x, line);
  return swi_insert_axis(swi_over_axes(reduction, x, SW_INTS(axis)), axis, 1);
}

sw_value swi_drop_line(sw_value x, swi_line line) {
  return swi_failed(x) ? x : swi_remove_axis(x, axis_of(x, line));
}

sw_value swi_zero_matrices(sw_value like, sw_dtype dtype, int64_t m, int64_t n) {
  if (swi_failed(like)) return like;
  swi_type type = *swi_type_of(like);
  type.dtype = dtype;
  type.shape[type.rank - 2] = m;
  type.shape[type.rank - 1] = n;
  return swi_zeros(&type);
}

sw_value swi_binary_scale(sw_value x, bool whole) {
  if (swi_failed(x)) return x;
  sw_dtype dtype = sw_dtype_of(x);
  bool single = dtype == SW_F32;
  sw_value largest = swi_reduce_lines(SWI_MAX, swi_unary(SWI_ABS, x), SWI_ROW);
  if (whole) largest = swi_reduce_lines(SWI_MAX, largest, SWI_COLUMN);
  sw_value bits = swi_bitcast(largest, single ? SW_I32 : SW_I64);
  sw_value power = swi_bitcast(sw_and(bits, single ? 0x7f800000 : INT64_C(0x7ff) << 52), dtype);
  /* A back end may multiply by the reciprocal, so that must be a normal number too. */
  double limit = single ? 0x1p125 : 0x1p1021;
  return sw_pmin(sw_pmax(power, 1 / limit), limit);
}
