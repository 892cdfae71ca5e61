/* The determinant as an operation whose derivatives of every order hold where it is singular.
 *
 * A determinant is a polynomial, but the derivatives of its factors divide by pivots, and so do the
 * usual formulas in the inverse. Here nothing does. Each of three calls is the
 * derivative of the one before, and the last is also its own: the determinant, its gradient (the
 * matrix of cofactors), and the derivative of that along any number of directions. */
#include "numerics/cofactors.h"

#include <swage/linalg.h>

#include "transform/batch/rules.h"
#include "transform/call.h"
#include "transform/decompose/sweep.h"
#include "transform/jvp/rules.h"
#include "transform/part.h"
#include "transform/transpose/rules.h"

/* The operands. The matrix is among them only for its tangent; those of its factors are ignored. */
enum { MATRIX, PACKED, PERMUTATION, PARITY, LU_OPERANDS };
/* For higher derivatives, LEFT' MATRIX RIGHT is diagonal, with PIVOTS, and SIGN is the determinant
 * of LEFT RIGHT. The directions come last. */
enum { LEFT = MATRIX + 1, RIGHT, PIVOTS, SIGN, DIRECTIONS };

/* Higher derivatives */

/* Where two axes of `like` have the same index. */
static sw_value same_index(sw_value like, int a, int b) {
  if (swi_failed(like)) return like;
  return sw_eq(swi_iota(SW_I32, sw_shape(like), a), swi_iota(SW_I32, sw_shape(like), b));
}

/* Along `order` axes in place of that of the pivots: at (i, j, ...), the product of all pivots but
 * those. It is 0 where an index repeats. */
static sw_value other_pivots(sw_value pivots, int order) {
  int first = sw_rank(pivots) - 1, last = first + order - 1;
  for (int axis = first; axis < last; axis++) {
    pivots = swi_insert_axis(pivots, axis, sw_size(pivots, -1));
    pivots = sw_ifelse(same_index(pivots, axis, axis + 1), 1, pivots);
  }
  sw_value products = swi_product_of_other_rows(swi_move_axis(pivots, last, 0));
  products = swi_move_axis(products, 0, last);
  for (int a = first; a < last; a++)
    for (int b = a + 1; b <= last; b++)
      products = sw_ifelse(same_index(products, a, b), 0, products);
  return products;
}

/* Leibniz's formula for the derivative of a diagonal matrix's determinant along E0, E1, ...: the
 * sum, over distinct indices i0, i1, ... and over the ways to permute them into j0, j1, ..., of
 *
 *   sign(permutation) * (the product of the other pivots) * E0[i0, j0] * E1[i1, j1] * ...
 *
 * The cofactors' derivative is what multiplies E0 there. */
typedef struct {
  int order, first_axis;
  sw_value weights;           /* the other pivots, with an axis per index */
  const sw_value *directions; /* from E1 on */
  int partner[SWI_MAX_RANK];  /* the permutation: jk is the index at this position */
} expansion;

/* The batch, then the axes of index k and of its partner, which may be one and the same. */
static swi_axes axes_of_index(const expansion *e, int k) {
  swi_axes axes = swi_axis_range(e->first_axis);
  axes.items[axes.count++] = e->first_axis + k;
  if (e->partner[k] != k) axes.items[axes.count++] = e->first_axis + e->partner[k];
  return axes;
}

static sw_value term_of(const expansion *e) {
  sw_value term = e->weights;
  for (int k = 1; k < e->order; k++) {
    swi_axes axes = axes_of_index(e, k);
    sw_value entries = e->directions[k - 1];
    if (e->partner[k] == k) entries = swi_diagonal_of(entries);
    term = sw_mul(term, swi_broadcast(entries, sw_shape(e->weights), swi_ints(&axes)));
  }
  swi_axes kept = axes_of_index(e, 0);
  swi_axes summed = swi_other_axes(e->first_axis + e->order, swi_ints(&kept), SW_NONE);
  term = swi_over_axes(SWI_SUM, term, swi_ints(&summed));
  if (e->partner[0] != 0) return term;
  return swi_where_diagonal(swi_in_each_row(term, sw_size(e->weights, -1)), SWI_EQ, 0, SWI_NOTHING);
}

static void swap_partners(expansion *e, int a, int b) {
  int kept = e->partner[a];
  e->partner[a] = e->partner[b];
  e->partner[b] = kept;
}

/* The terms of the permutations that leave the positions before `k` as they are. */
static sw_value terms_from(expansion *e, int k) {
  if (k == e->order) return term_of(e);
  sw_value sum = terms_from(e, k + 1);
  for (int other = k + 1; other < e->order; other++) {
    swap_partners(e, k, other);
    sum = sw_sub(sum, terms_from(e, k + 1));
    swap_partners(e, k, other);
  }
  return sum;
}

static sw_status body_change(sw_value data, int n_in, const sw_value *in, sw_value *out) {
  (void)data;
  int count = n_in - DIRECTIONS, batch = sw_rank(in[SIGN]);
  sw_value *directions = swi_new_values(count);
  if (!directions) return swi_failure();
  for (int i = 0; i < count; i++)
    directions[i] = swi_matmul(swi_crossprod(in[LEFT], in[DIRECTIONS + i]), in[RIGHT]);
  expansion e = {count + 1, batch, other_pivots(in[PIVOTS], count + 1), directions, {0}};
  SWI_TRY(sw_check(e.weights));
  for (int k = 0; k < e.order; k++) e.partner[k] = k;

  swi_axes batch_axes = swi_axis_range(batch);
  sw_value sign = swi_broadcast(in[SIGN], sw_shape(in[MATRIX]), swi_ints(&batch_axes));
  *out = swi_tcrossprod(swi_matmul(in[LEFT], sw_mul(terms_from(&e, 0), sign)), in[RIGHT]);
  return sw_check(*out);
}

static sw_value change_of_cofactors(int n_in, const sw_value *in, int place, sw_value direction);

/* It is linear in each direction, and the matrix's tangent is one direction more. */
static sw_status jvp_change(const swi_jvp *d, sw_value *out, sw_value *d_out) {
  int n_in = swi_own_inputs(d->params->call.graph);
  SWI_TRY(swi_bind_primal(d, out));
  sw_value sum = change_of_cofactors(n_in, d->in, n_in, d->dx);
  for (int i = DIRECTIONS; i < n_in; i++)
    sum = swi_add_tangents(sum, change_of_cofactors(n_in, d->in, i, d->d_in[i]));
  *d_out = sum;
  return SW_OK;
}

/* Mixed derivatives are symmetric, so a cotangent can take the place of a direction. */
static sw_status transpose_change(const swi_transposition *t, sw_value *sums) {
  int place = DIRECTIONS;
  while (!swi_is_linear(t, place)) place++;
  sums[place] = swi_add_tangents(
      sums[place], change_of_cofactors(swi_own_inputs(t->params->call.graph), t->in, place, t->ct));
  return swi_check_values(1, &sums[place]);
}

/* With `direction` as the operand at `place`, which may be one past the last. The result is zeroed
 * if the direction is, or if the order is past the polynomial's degree. */
static sw_value change_of_cofactors(int n_in, const sw_value *in, int place, sw_value direction) {
  static const swi_call_rules rules = {.body = body_change,
                                       .jvp = jvp_change,
                                       .transpose = transpose_change,
                                       .batch = swi_batch_call_leading};
  int count = n_in + (place == n_in);
  if (swi_is_zero(direction) || count - DIRECTIONS >= sw_size(in[MATRIX], -1)) return SWI_NOTHING;
  sw_value *operands = SWI_JOIN(swi_view(in, n_in), swi_blank(1)).items;
  if (!operands) return swi_poison();
  operands[place] = direction;
  return swi_call_or_run("cofactor_derivative", &rules, count, operands);
}

/* The cofactors */

static sw_value side_by_side(sw_value a, sw_value b) {
  return swi_concatenate(2, (sw_value[]){swi_insert_axis(a, 0, 1), swi_insert_axis(b, 0, 1)}, 0);
}

static sw_value side_of(sw_value pair, int which) {
  return swi_remove_axis(swi_slice_axis(pair, 0, which, which + 1), 0);
}

static sw_value square_block(sw_value x, int64_t start, int64_t limit) {
  return swi_columns(swi_rows(x, start, limit), start, limit);
}

/* The adjugate of the upper triangle of `u`, whose size is `n`. It is made of those of its halves,
 *
 *   adj [A B] = [det(D) adj(A)   -adj(A) B adj(D)]
 *       [0 D]   [      0           det(A) adj(D) ]
 *
 * which are found as one batch. An odd size gains a pivot of 1, which changes nothing. */
static sw_value triangular_adjugate(sw_value u, int64_t n) {
  if (n == 1 || swi_failed(u)) return swi_full_like(u, 1);
  int rank = sw_rank(u);
  int64_t half = (n + 1) / 2;
  swi_axes none = {.count = rank}, extra = none;
  extra.items[rank - 2] = extra.items[rank - 1] = n % 2;
  sw_value one = swi_scalar_value(sw_dtype_of(u), swi_scalar_of(1, sw_dtype_of(u)));
  u = swi_pad(u, one, swi_ints(&none), swi_ints(&extra), swi_ints(&none));

  sw_value halves = side_by_side(square_block(u, 0, half), square_block(u, half, 2 * half));
  sw_value adjugates = triangular_adjugate(halves, half);
  sw_value corner = swi_columns(swi_rows(u, 0, half), half, 2 * half);
  corner = sw_negate(swi_matmul(swi_matmul(side_of(adjugates, 0), corner), side_of(adjugates, 1)));
  sw_value other = swi_over_axes(SWI_PROD, swi_diagonal_of(halves), SW_INTS(rank - 1));
  other = swi_in_each_column(swi_over_axes(SWI_REV, other, SW_INTS(0)), half);
  sw_value blocks = sw_mul(adjugates, swi_in_each_column(other, half));
  sw_value whole = swi_stack_rows(swi_stack_columns(side_of(blocks, 0), corner),
                                  swi_stack_columns(swi_full_like(corner, 0), side_of(blocks, 1)));
  return square_block(whole, 0, n);
}

/* Pa = LU, so the adjugate, which is the cofactors' transpose, is det(P) adj(U) L^-1 P. */
static sw_status body_cofactors(sw_value data, int n_in, const sw_value *in, sw_value *out) {
  (void)data, (void)n_in;
  int64_t n = sw_size(in[PACKED], -1);
  sw_value rows = swi_triangular_solve(in[PACKED], swi_flip(triangular_adjugate(in[PACKED], n)),
                                       SWI_SOLVE_LOWER | SWI_SOLVE_UNIT | SWI_SOLVE_TRANSPOSED);
  *out = sw_mul(swi_take_rows(rows, swi_sorting_order(in[PERMUTATION], false)),
                swi_in_each_column(swi_in_each_column(in[PARITY], n), n));
  return sw_check(*out);
}

/* Higher derivatives need a diagonal form, which LU cannot give if a pivot is small but its row is
 * not. Complete pivoting can, and unlike the SVD it minds no rows or columns of unlike scales. */
static sw_status jvp_cofactors(const swi_jvp *d, sw_value *out, sw_value *d_out) {
  SWI_TRY(swi_bind_primal(d, out));
  swi_ldu factors;
  SWI_TRY(swi_decompose_ldu(swi_unary(SWI_STOP_GRADIENT, d->x), &factors));
  const sw_value in[] = {[MATRIX] = d->x,
                         [LEFT] = swi_flip(sw_inv(factors.lower)),
                         [RIGHT] = sw_inv(factors.upper),
                         [PIVOTS] = factors.pivots,
                         [SIGN] = sw_sign(sw_mul(sw_det(factors.lower), sw_det(factors.upper)))};
  *d_out = change_of_cofactors(DIRECTIONS, in, DIRECTIONS, d->dx);
  return SW_OK;
}

/* The determinant */

static sw_status body_determinant(sw_value data, int n_in, const sw_value *in, sw_value *out) {
  (void)data, (void)n_in;
  sw_value pivots = swi_diagonal_of(in[PACKED]);
  *out = sw_mul(swi_over_axes(SWI_PROD, pivots, SW_INTS(sw_rank(in[PARITY]))), in[PARITY]);
  return sw_check(*out);
}

static sw_status jvp_determinant(const swi_jvp *d, sw_value *out, sw_value *d_out) {
  static const swi_call_rules rules = {
      .body = body_cofactors, .jvp = jvp_cofactors, .batch = swi_batch_call_leading};
  SWI_TRY(swi_bind_primal(d, out));
  if (swi_is_zero(d->dx)) return SW_OK;
  sw_value cofactors = swi_call_or_run("cofactors", &rules, LU_OPERANDS, d->in);
  int rows = d->stmt->out->type->rank;
  *d_out = swi_over_axes(SWI_SUM, swi_scale(d->dx, cofactors), SW_INTS(rows, rows + 1));
  return sw_check(*d_out);
}

sw_value swi_determinant(sw_value matrix, sw_value packed, sw_value permutation, sw_value parity) {
  static const swi_call_rules rules = {
      .body = body_determinant, .jvp = jvp_determinant, .batch = swi_batch_call_leading};
  const sw_value in[] = {matrix, packed, permutation, parity};
  return swi_call_or_run("det", &rules, LU_OPERANDS, in);
}
