/* The derivatives of products and factorisations.
 *
 * Each follows from differentiating the equation that defines the factors, and splitting the result
 * by the structure that each factor's tangent must have: triangular, or skew-symmetric in the basis
 * of an orthogonal factor. ' is the transpose. */
#include "transform/jvp/rules.h"

#include <math.h>

#include "ops/matrices.h"
#include "ops/numerics.h"
#include "transform/simplify/liveness.h"

static sw_value jvp_bilinear(const swi_jvp *d) {
  sw_value sum = SWI_NOTHING;
  for (int i = 0; i < 2; i++) {
    if (swi_is_zero(d->d_in[i])) continue;
    sw_value operands[] = {d->in[0], d->in[1]};
    operands[i] = d->d_in[i];
    sum = swi_add_tangents(sum, swi_bind1(d->stmt->prim, d->params, 2, operands));
  }
  return sum;
}

/* L^-1 dA L^-T is a lower triangle, L^-1 dL, plus its transpose. The operand counts as symmetric,
 * so each triangle gets half of the gradient. */
static sw_value jvp_cholesky(const swi_jvp *d) {
  sw_value twice = sw_add(d->dx, swi_flip(d->dx));
  /* In this order, the first solve of reverse mode has a triangular result, at a third of the cost.
   */
  twice = swi_triangular_solve(d->y, twice, SWI_SOLVE_LOWER);
  twice =
      swi_triangular_solve(d->y, twice, SWI_SOLVE_LOWER | SWI_SOLVE_RIGHT | SWI_SOLVE_TRANSPOSED);
  sw_value shares =
      swi_where_diagonal(swi_full_like(d->y, 0.25), SWI_EQ, 0, swi_full_like(d->y, 0.5));
  return swi_matmul(d->y, swi_tril(sw_mul(twice, shares), 0));
}

/* A dX = db - dA X. The product comes first, which is cheap for few right-hand sides. */
static sw_value jvp_triangular_solve(const swi_jvp *d) {
  sw_value change = d->d_in[1];
  if (!swi_is_zero(d->dx)) {
    bool transpose = d->params->triangular_solve.transpose;
    int unread = d->params->triangular_solve.unit_diagonal;
    sw_value da =
        d->params->triangular_solve.lower ? swi_tril(d->dx, -unread) : swi_triu(d->dx, unread);
    sw_value product = d->params->triangular_solve.left
                           ? (transpose ? swi_crossprod : swi_matmul)(da, d->y)
                           : (transpose ? swi_tcrossprod : swi_matmul)(d->y, da);
    change = swi_subtract_tangents(change, product);
  }
  return swi_bind1(SWI_TRIANGULAR_SOLVE, d->params, 2, (sw_value[]){d->x, change});
}

typedef struct {
  int64_t m, n, k;
} sizes;

static sizes sizes_of(const swi_jvp *d) {
  const swi_type *type = d->stmt->in[0]->type;
  int64_t m = type->shape[type->rank - 2], n = type->shape[type->rank - 1];
  return (sizes){m, n, m < n ? m : n};
}

/* The square of U that the derivative divides by. The last pivot reaches only a column that is then
 * dropped, so 1 takes its place, and a matrix that is singular there keeps all its derivatives. */
static sw_value lu_divisor(sw_value square, int64_t k) {
  sw_value pivots = swi_diagonal_of(square);
  if (swi_failed(pivots)) return pivots;
  sw_value last = sw_eq(swi_iota(SW_I32, sw_shape(pivots), sw_rank(pivots) - 1), k - 1);
  return swi_where_diagonal(swi_in_each_row(sw_ifelse(last, 1, pivots), k), SWI_EQ, 0, square);
}

/* Over the first k rows, F = L^-1 P dA is T U + dU, where T = L^-1 dL is strictly lower. */
static sw_status jvp_lu(const swi_jvp *d, sw_value *d_out) {
  sizes size = sizes_of(d);
  int64_t k = size.k;
  sw_value top = swi_rows(d->y, 0, k), square = swi_columns(top, 0, k);
  sw_value da = swi_take_rows(d->dx, d->out[SWI_LU_PERMUTATION]);
  sw_value f = swi_triangular_solve(square, swi_rows(da, 0, k), SWI_SOLVE_LOWER | SWI_SOLVE_UNIT);
  sw_value t = swi_tril(swi_triangular_solve(lu_divisor(square, k), swi_columns(f, 0, k),
                                             SWI_SOLVE_UPPER | SWI_SOLVE_RIGHT),
                        -1);
  sw_value du = sw_sub(f, swi_matmul(t, swi_lu_upper(top)));
  sw_value dl = swi_matmul(swi_lu_lower(square), t);
  if (size.n > k) dl = swi_stack_columns(dl, swi_full_like(swi_columns(top, k, size.n), 0));
  d_out[0] = swi_where_diagonal(dl, SWI_LT, 0, du);

  if (size.m > k) { /* The other rows of P dA are dL U + L dU. */
    sw_value rest =
        sw_sub(swi_rows(da, k, size.m), swi_matmul(swi_rows(d->y, k, size.m), swi_triu(du, 0)));
    rest = swi_triangular_solve(square, rest, SWI_SOLVE_UPPER | SWI_SOLVE_RIGHT);
    d_out[0] = swi_stack_rows(d_out[0], rest);
  }
  return sw_check(d_out[0]);
}

/* Over the first k columns, Q' dA R^-1 is the skew Q' dQ plus the upper dR R^-1. */
static sw_status jvp_qr(const swi_jvp *d, sw_value *d_out) {
  sizes size = sizes_of(d);
  sw_value q = d->out[0], r = swi_columns(d->out[1], 0, size.k);
  sw_value quotient =
      swi_triangular_solve(r, swi_columns(d->dx, 0, size.k), SWI_SOLVE_UPPER | SWI_SOLVE_RIGHT);
  sw_value projected = swi_crossprod(q, quotient);
  sw_value upper = sw_add(swi_triu(projected, 0), swi_flip(swi_tril(projected, -1)));
  d_out[0] = sw_sub(quotient, swi_matmul(q, upper));
  d_out[1] = swi_matmul(upper, r);

  if (size.n > size.k) { /* The other columns of R are Q'A. */
    sw_value rest = sw_add(swi_crossprod(d_out[0], swi_columns(d->x, size.k, size.n)),
                           swi_crossprod(q, swi_columns(d->dx, size.k, size.n)));
    d_out[1] = swi_stack_columns(d_out[1], rest);
  }
  return sw_check(d_out[1]);
}

/* The vectors of eigh and svd turn by a tangent over the gap between two values. Where that gap is
 * mere rounding error the quotient is noise, so NaN takes its place. It multiplies through scale,
 * so vectors that nothing uses do no harm. */

/* Per matrix, for each of `count` values: the largest gap that counts as a tie. It allows for the
 * error of the values, and for that of a quotient by a gap that is barely larger. */
static sw_value tie_tolerance(sw_value values, int64_t count) {
  double epsilon = swi_epsilon(sw_dtype_of(values));
  sw_value largest = swi_over_axes(SWI_MAX, sw_abs(values), SW_INTS(sw_rank(values) - 1));
  double relative = pow(epsilon, 0.75) + 4 * sqrt((double)count) * epsilon;
  return swi_in_each_column(sw_mul(largest, relative), count);
}

/* A matrix of the gaps between pairs of values, with NaN for ties and 1 on the diagonal. */
static sw_value checked_gaps(sw_value gaps, sw_value tolerance, int64_t count) {
  gaps = swi_nan_where(sw_le(sw_abs(gaps), swi_in_each_row(tolerance, count)), gaps);
  return swi_where_diagonal(gaps, SWI_NE, 0, swi_full_like(gaps, 1));
}

/* tangent / gaps off the diagonal, and 0 on it. */
static sw_value divide_off_diagonal(sw_value tangent, sw_value gaps) {
  return swi_scale(tangent, swi_where_diagonal(sw_div(1, gaps), SWI_NE, 0, SWI_NOTHING));
}

static sw_value column_sums(sw_value x, const swi_jvp *d) {
  return swi_over_axes(SWI_SUM, x, SW_INTS(d->stmt->in[0]->type->rank - 2));
}

/* The tangent of the values divides by no gap, and serves a function of them alone even at ties.
 * But beside the vectors, as in V log(values) V' at the identity, a factor of 0 can hide their NaN
 * and leave half of the derivative. So if the program uses the vectors, this adds NaN to the
 * tangent of each value whose column of `turns` is divided by a gap of NaN, and adds 0 to the
 * others. */
static sw_value spoilt_by_ties(const swi_jvp *d, sw_value d_values, sw_value turns, sw_value gaps) {
  swi_arena arena = {0};
  swi_liveness *liveness = swi_find_live(d->graph, NULL, &arena);
  bool failed = !liveness, uses_vectors = false;
  for (int i = 1; liveness && i < d->stmt->n_out; i++)
    uses_vectors |= liveness->live[d->stmt->out[i].id];
  swi_liveness_free(liveness);
  swi_arena_free(&arena);
  if (failed) return swi_poison();
  if (!uses_vectors) return d_values;
  return sw_add(d_values, column_sums(swi_scale(turns, sw_ifelse(sw_eq(gaps, gaps), 0, gaps)), d));
}

static sw_status jvp_eigh(const swi_jvp *d, sw_value *d_out) {
  int64_t n = sizes_of(d).n;
  sw_value values = d->out[0], vectors = d->out[1];
  sw_value moved = swi_matmul(swi_mirror_lower(d->dx), vectors);
  sw_value turns = swi_crossprod(vectors, moved);
  sw_value gaps = checked_gaps(sw_sub(swi_in_each_row(values, n), swi_in_each_column(values, n)),
                               tie_tolerance(values, n), n);
  d_out[0] = spoilt_by_ties(d, column_sums(sw_mul(vectors, moved), d), turns, gaps);
  d_out[1] = swi_matmul(vectors, divide_off_diagonal(turns, gaps));
  return sw_check(d_out[1]);
}

/* With S = U' dA V, the symmetric part of S turns U and V together and its skew part apart. A
 * factor that is not square also moves out of its own span, where the values are zeros. */
static sw_status jvp_svd(const swi_jvp *d, sw_value *d_out) {
  sizes size = sizes_of(d);
  sw_value values = d->out[0], u = d->out[1], vt = d->out[2];
  sw_value moved = swi_tcrossprod(d->dx, vt), s = swi_crossprod(u, moved);
  sw_value across = swi_in_each_row(values, size.k), down = swi_in_each_column(values, size.k);
  sw_value tolerance = tie_tolerance(values, size.k);
  sw_value gaps = checked_gaps(sw_sub(across, down), tolerance, size.k);
  sw_value sums = checked_gaps(sw_add(across, down), tolerance, size.k);
  sw_value together = divide_off_diagonal(sw_mul(sw_add(s, swi_flip(s)), 0.5), gaps);
  sw_value apart = divide_off_diagonal(sw_mul(sw_sub(s, swi_flip(s)), 0.5), sums);
  d_out[0] = spoilt_by_ties(d, column_sums(sw_mul(u, moved), d), s, gaps);
  d_out[1] = swi_matmul(u, sw_add(together, apart));
  d_out[2] = swi_crossprod(sw_sub(together, apart), vt);
  if (size.m == size.n) return sw_check(d_out[2]);

  bool tall = size.m > size.n;
  sw_value outside = tall ? sw_sub(moved, swi_matmul(u, s))
                          : swi_flip(sw_sub(swi_crossprod(u, d->dx), swi_matmul(s, vt)));
  gaps = swi_in_each_row(swi_nan_where(sw_le(values, tolerance), values), tall ? size.m : size.n);
  d_out[0] = spoilt_by_ties(d, d_out[0], outside, gaps);
  outside = swi_scale(outside, sw_div(1, gaps));
  if (tall)
    d_out[1] = sw_add(d_out[1], outside);
  else
    d_out[2] = sw_add(d_out[2], swi_flip(outside));
  return sw_check(d_out[2]);
}

const swi_jvp_rule swi_jvp_linalg[SWI_PRIM_COUNT] = {
    [SWI_DOT_GENERAL] = {.one = jvp_bilinear},
    [SWI_CONVOLUTION] = {.one = jvp_bilinear},
    [SWI_CHOLESKY] = {.one = jvp_cholesky},
    [SWI_TRIANGULAR_SOLVE] = {.one = jvp_triangular_solve},
    [SWI_LU] = {.many = jvp_lu},
    [SWI_QR] = {.many = jvp_qr},
    [SWI_SVD] = {.many = jvp_svd},
    [SWI_EIGH] = {.many = jvp_eigh},
};
