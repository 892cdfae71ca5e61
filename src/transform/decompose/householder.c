/* QR in terms of other primitives, by the reflections I - tau v v' that LAPACK chooses. */
#include "transform/decompose/sweep.h"

/* Column j of VECTORS and of WEIGHTS holds v and tau of step j. */
enum { REDUCED, VECTORS, WEIGHTS, QR_STATE };

static sw_value reflect(sw_value x, sw_value v, sw_value tau) {
  return sw_sub(x, sw_mul(v, sw_mul(tau, swi_crossprod(v, x))));
}

/* Maps a column, from the diagonal down, to a multiple of its first axis. The multiple has the
 * opposite sign to the first element, so that nothing cancels. With only zeros below, tau is 0. */
static void reduce_column(const void *context, swi_step at, sw_value *state) {
  sw_value rows = *(const sw_value *)context, on_diagonal = sw_eq(rows, at.index);
  sw_value column = swi_line_at(state[REDUCED], SWI_COLUMN, at);
  sw_value part = sw_ifelse(sw_ge(rows, at.index), column, 0),
           scale = swi_binary_scale(part, false);
  part = sw_div(part, scale);
  sw_value first = swi_line_at(part, SWI_ROW, at), below = sw_ifelse(on_diagonal, 0, part);
  sw_value reflects = swi_reduce_lines(SWI_SUM, sw_ne(below, 0), SWI_ROW);
  sw_value norm = sw_sqrt(swi_reduce_lines(SWI_SUM, sw_mul(part, part), SWI_ROW));
  sw_value image = sw_ifelse(reflects, sw_ifelse(sw_lt(first, 0), norm, sw_negate(norm)), first);

  sw_value gap = sw_sub(first, image);
  sw_value tau = sw_ifelse(reflects, sw_div(sw_negate(gap), image), 0);
  sw_value v = sw_ifelse(on_diagonal, 1, sw_ifelse(reflects, sw_div(below, gap), 0));
  column = sw_ifelse(on_diagonal, sw_mul(image, scale), column);
  state[REDUCED] = swi_replace_line(reflect(state[REDUCED], v, tau), SWI_COLUMN, at, column);
  state[VECTORS] = swi_replace_line(state[VECTORS], SWI_COLUMN, at, v);
  state[WEIGHTS] = swi_replace_line(state[WEIGHTS], SWI_COLUMN, at, tau);
}

static void accumulate(const void *context, swi_step at, sw_value *q) {
  const sw_value *state = context;
  *q = reflect(*q, swi_line_at(state[VECTORS], SWI_COLUMN, at),
               swi_line_at(state[WEIGHTS], SWI_COLUMN, at));
}

sw_status swi_decompose_qr(sw_value x, sw_value *out) {
  SWI_TRY(sw_check(x));
  int64_t m = sw_size(x, SWI_ROW), n = sw_size(x, SWI_COLUMN), k = m < n ? m : n;
  sw_value rows = swi_line_numbers(SWI_ROW, m), tall = swi_zero_matrices(x, sw_dtype_of(x), m, k);
  sw_value state[QR_STATE] = {x, tall, swi_zero_matrices(x, sw_dtype_of(x), 1, k)};
  SWI_TRY(swi_sweep(k, false, QR_STATE, state, reduce_column, &rows));
  out[0] = swi_identity_like(tall);
  out[1] = swi_triu(swi_rows(state[REDUCED], 0, k), 0);
  return swi_sweep(k, true, 1, &out[0], accumulate, state);
}
