/* The matrix exponential, by scaling and squaring: exp(A) = exp(A / 2^s)^(2^s).
 *
 * See Higham (2005), The scaling and squaring method for the matrix exponential revisited. The
 * norms of powers of A decide s, since the norm of a non-normal A itself would ask for far too many
 * squarings (Al-Mohy and Higham 2009, A new scaling and squaring algorithm for the matrix
 * exponential). A Taylor polynomial takes the place of their Pade approximant: it costs two or
 * three more products, but no linear system, which for a small matrix costs more.
 *
 * The derivative along any number of directions is a call too, so reverse mode never meets the
 * loop. */
#include <swage/expm.h>

#include <math.h>

#include "ops/composite.h"
#include "ops/matrices.h"
#include "ops/numerics.h"
#include "runtime/control.h"
#include "transform/batch/rules.h"
#include "transform/call.h"
#include "transform/jvp/jvp.h"
#include "transform/jvp/rules.h"
#include "transform/transpose/rules.h"

/* For a norm up to 1, the first term that is left out is 2e-20, which leaves room for derivatives.
 */
enum { POWERS = 4, DEGREE = 20 };

/* The largest sum of a column, for each matrix. It has no derivative. */
static sw_value norm_of(sw_value a) {
  if (swi_failed(a)) return a;
  int rows = sw_rank(a) - 2;
  sw_value sums = swi_over_axes(SWI_SUM, sw_abs(swi_unary(SWI_STOP_GRADIENT, a)), SW_INTS(rows));
  return swi_over_axes(SWI_MAX, sums, SW_INTS(rows));
}

/* A number per matrix of `like`, in each of its elements. */
static sw_value throughout(sw_value numbers, sw_value like) {
  if (swi_failed(like)) return like;
  swi_axes batch = swi_axis_range(sw_rank(like) - 2);
  return swi_broadcast(numbers, sw_shape(like), swi_ints(&batch));
}

/* The least whole number that is at least 0 and `exponent`; 0 if that is not finite. */
static sw_value halvings_for(sw_value exponent) {
  return sw_ifelse(sw_is_finite(exponent), sw_pmax(sw_ceiling(exponent), 0), 0);
}

static sw_value log2_of_norm(sw_value a) { return sw_mul(sw_log(norm_of(a)), M_LOG2E); }

/* Sets powers[k] to (a / 2^s)^k for k from 1, and gives s. */
static sw_value scale_powers(sw_value a, sw_value *powers) {
  /* Up to 2^room, no power overflows. */
  double room = sw_dtype_of(a) == SW_F32 ? 24 : 200;
  sw_value first = halvings_for(sw_sub(log2_of_norm(a), room));
  powers[1] = sw_mul(a, throughout(sw_pow(0.5, first), a));
  for (int k = 2; k <= POWERS; k++) powers[k] = swi_matmul(powers[k - 1], powers[1]);
  /* Each high power is a product of cubes and fourth powers, which therefore bound it. */
  sw_value second =
      halvings_for(sw_pmax(sw_div(log2_of_norm(powers[3]), 3), sw_div(log2_of_norm(powers[4]), 4)));
  sw_value unit = sw_pow(0.5, second), factor = unit;
  for (int k = 1; k <= POWERS; k++, factor = sw_mul(factor, unit))
    powers[k] = sw_mul(powers[k], throughout(factor, a));
  return sw_add(first, second);
}

/* exp(a) - I, by Horner's rule in the highest power (Paterson and Stockmeyer 1973). */
static sw_value taylor_less_identity(const sw_value *powers) {
  double factorial = 1;
  for (int k = 2; k <= DEGREE; k++) factorial *= k;
  sw_value sum = SWI_NOTHING;
  for (int k = DEGREE; k > 0; factorial /= k--) {
    int power = (k - 1) % POWERS + 1;
    if (power == POWERS && k < DEGREE) sum = swi_matmul(powers[POWERS], sum);
    sum = swi_add_tangents(sum, sw_mul(powers[power], 1 / factorial));
  }
  return sum;
}

/* The matrix is held as REST + diag(ONES). A diagonal element near 1 keeps its 1 apart, or else a
 * slow rate beside a fast one would be rounded away. One that decays does not, and so keeps its own
 * digits. */
enum { REST, ONES, SQUARINGS, N_STATE };

static sw_value with_diagonal(sw_value a, sw_value diagonal) {
  sw_value rows = swi_in_each_row(diagonal, sw_size(a, -1));
  return sw_add(a, swi_where_diagonal(rows, SWI_EQ, 0, SWI_NOTHING));
}

static void has_squarings(void *context, const sw_value *state, sw_value *out) {
  (void)context;
  swi_axes batch = swi_axis_range(sw_rank(state[SQUARINGS]));
  *out = sw_gt(swi_over_axes(SWI_MAX, state[SQUARINGS], swi_ints(&batch)), 0);
}

static void square(void *context, const sw_value *state, sw_value *next) {
  (void)context;
  int64_t n = sw_size(state[REST], -1);
  sw_value ones = sw_ifelse(sw_lt(swi_diagonal_of(state[REST]), -0.5), 0, state[ONES]);
  sw_value rest = with_diagonal(state[REST], sw_sub(state[ONES], ones));
  sw_value cross = sw_add(swi_in_each_row(ones, n), swi_in_each_column(ones, n));
  sw_value squared = sw_add(swi_matmul(rest, rest), swi_scale(rest, cross));
  next[REST] = sw_ifelse(throughout(sw_gt(state[SQUARINGS], 0), rest), squared, rest);
  next[ONES] = ones;
  next[SQUARINGS] = sw_sub(state[SQUARINGS], 1);
}

static sw_value exponential(sw_value a) {
  sw_value powers[POWERS + 1], first[N_STATE], last[N_STATE];
  first[SQUARINGS] = scale_powers(a, powers);
  first[REST] = taylor_less_identity(powers);
  first[ONES] = swi_full_like(swi_diagonal_of(a), 1);
  SWI_NEED(swi_while(N_STATE, first, has_squarings, square, NULL, last));
  return with_diagonal(last[REST], last[ONES]);
}

/* Derivatives. The operands are the matrix, and then the directions. */

/* A swi_body over a list of directions: the derivative of exponential() along them all. */
static void bind_derivative(void *context, const sw_value *a, sw_value *out) {
  swi_values directions = *(const swi_values *)context;
  if (directions.count == 0) {
    *out = exponential(*a);
    return;
  }
  swi_values first = swi_next(&directions, 1);
  const swi_closed *lower = swi_closed_of(swi_trace_flat(1, a, 1, bind_derivative, &directions));
  const sw_value *in = lower ? swi_closed_operands(lower, a) : NULL;
  const sw_value *d_in = in ? SWI_JOIN(first, swi_blank(lower->graph->n_captures)).items : NULL;
  if (!d_in || swi_push_forward(lower->graph, in, d_in, out) != SW_OK) *out = swi_poison();
}

static sw_status body_expm(sw_value data, int n_in, const sw_value *in, sw_value *out) {
  (void)data;
  swi_values directions = swi_view(in + 1, n_in - 1);
  bind_derivative(&directions, in, out);
  *out = sw_ifelse(throughout(sw_is_finite(norm_of(*in)), *in), *out, NAN);
  /* As everywhere, a tangent of zero stays zero. */
  for (int i = 1; i < n_in; i++)
    *out = sw_ifelse(throughout(sw_eq(norm_of(in[i]), 0), *in), 0, *out);
  return sw_check(*out);
}

static sw_value call_expm(swi_values in);

/* The call with `direction` as the operand at `place`, which may be one past the last. */
static sw_value along(swi_values in, int place, sw_value direction) {
  if (swi_is_zero(direction)) return direction;
  in = SWI_JOIN(in, swi_blank(place == in.count));
  if (!in.items || swi_failed(direction)) return swi_poison();
  in.items[place] = direction;
  return call_expm(in);
}

static sw_status jvp_expm(const swi_jvp *d, sw_value *out, sw_value *d_out) {
  swi_values in = swi_view(d->in, swi_own_inputs(d->params->call.graph));
  SWI_TRY(swi_bind_primal(d, out));
  for (int i = 0; i < in.count; i++)
    *d_out = swi_add_tangents(*d_out, along(in, i ? i : in.count, d->d_in[i]));
  return SW_OK;
}

/* trace(H exp'(A)[E]) is a second derivative of trace(exp(A)), so H and E can change places. */
static sw_status transpose_expm(const swi_transposition *t, sw_value *sums) {
  swi_values in = swi_view(t->in, swi_own_inputs(t->params->call.graph));
  int place = 1;
  while (!swi_is_linear(t, place)) place++;
  sums[place] = swi_add_tangents(sums[place], swi_flip(along(in, place, swi_flip(t->ct))));
  return sw_check(sums[place]);
}

static sw_value call_expm(swi_values in) {
  static const swi_call_rules rules = {.body = body_expm,
                                       .jvp = jvp_expm,
                                       .transpose = transpose_expm,
                                       .batch = swi_batch_call_leading};
  return swi_call_or_run(in.count == 1 ? "expm" : "expm_derivative", &rules, in.count, in.items);
}

static sw_value expm(sw_value x) {
  SWI_NEED(swi_require_square(x));
  return sw_count(x) > 0 ? call_expm(swi_view(&x, 1)) : x;
}

sw_value sw_expm(sw_value x) {
  SWI_RETURN_COMPOSITE("expm", SWI_MOST_ELEMENTS(x), expm(swi_to_float(x)));
}
