/* The derivatives of products and of triangular factorisations.
 *
 * Each follows from differentiating the equation that defines the factors, and splitting the result
 * by the structure that each factor's tangent must have: triangular, or skew-symmetric in the basis
 * of an orthogonal factor. ' is the transpose. */
#include "transform/jvp/rules.h"

#include "ops/matrices.h"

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
static sw_value cholesky_tangent(sw_value l, sw_value da) {
  sw_value twice = sw_add(da, swi_flip(da));
  /* In this order, the first solve of reverse mode has a triangular result, at a third of the cost.
   */
  twice = swi_triangular_solve(l, twice, SWI_SOLVE_LOWER);
  twice = swi_triangular_solve(l, twice, SWI_SOLVE_LOWER | SWI_SOLVE_RIGHT | SWI_SOLVE_TRANSPOSED);
  sw_value shares = swi_where_diagonal(swi_full_like(l, 0.25), SWI_EQ, 0, swi_full_like(l, 0.5));
  return swi_matmul(l, swi_tril(sw_mul(twice, shares), 0));
}

typedef struct {
  sw_value top_left, top_right, bottom_left, bottom_right;
} quarters;

static quarters quarters_of(sw_value x, int64_t half, int64_t n) {
  sw_value top = swi_rows(x, 0, half), bottom = swi_rows(x, half, n);
  return (quarters){swi_columns(top, 0, half), swi_columns(top, half, n),
                    swi_columns(bottom, 0, half), swi_columns(bottom, half, n)};
}

/* That formula takes twelve times the multiplications of the factorisation. For a large matrix it
 * is cheaper to differentiate one step by blocks, which halves them, and then once more:
 *
 *   L11 = chol(A11),   L21 = A21 L11^-T,   L22 = chol(A22 - L21 L21') */
static sw_value blocked_cholesky_tangent(sw_value factor, sw_value change, int levels) {
  enum { LEAST_HALF = 128 };
  int64_t n = swi_failed(factor) ? 0 : sw_size(factor, -1), half = n / 2;
  if (levels == 0 || half < LEAST_HALF) return cholesky_tangent(factor, change);
  quarters l = quarters_of(factor, half, n), da = quarters_of(change, half, n);
  sw_value d11 = blocked_cholesky_tangent(l.top_left, da.top_left, levels - 1);
  sw_value da21 = sw_mul(sw_add(da.bottom_left, swi_flip(da.top_right)), 0.5);
  sw_value d21 = swi_triangular_solve(l.top_left, sw_sub(da21, swi_tcrossprod(l.bottom_left, d11)),
                                      SWI_SOLVE_LOWER | SWI_SOLVE_RIGHT | SWI_SOLVE_TRANSPOSED);
  /* Only the symmetric part counts, so one product serves for dL21 L21' and its transpose. */
  sw_value rest = sw_sub(da.bottom_right, swi_tcrossprod(sw_mul(d21, 2), l.bottom_left));
  sw_value d22 = blocked_cholesky_tangent(l.bottom_right, rest, levels - 1);
  return swi_stack_rows(swi_stack_columns(d11, swi_full_like(l.top_right, 0)),
                        swi_stack_columns(d21, d22));
}

static sw_value jvp_cholesky(const swi_jvp *d) { return blocked_cholesky_tangent(d->y, d->dx, 2); }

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

const swi_jvp_rule swi_jvp_linalg[SWI_PRIM_COUNT] = {
    [SWI_DOT_GENERAL] = {.one = jvp_bilinear},
    [SWI_CONVOLUTION] = {.one = jvp_bilinear},
    [SWI_CHOLESKY] = {.one = jvp_cholesky},
    [SWI_TRIANGULAR_SOLVE] = {.one = jvp_triangular_solve},
    [SWI_LU] = {.many = jvp_lu},
    [SWI_QR] = {.many = jvp_qr},
};
