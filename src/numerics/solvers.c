/* General linear systems and determinants, by LU.
 *
 * Differentiating the factors costs nine times as much as computing them. So in a trace, a solution
 * and a log determinant are opaque operations, whose derivatives follow from their definitions and
 * only use the factors. The determinant itself is in cofactors.c. */
#include <swage/function.h>
#include <swage/linalg.h>
#include <swage/tree.h>

#include "numerics/cofactors.h"
#include "ops/systems.h"
#include "transform/batch/rules.h"
#include "transform/jvp/rules.h"
#include "transform/opaque.h"
#include "transform/transpose/rules.h"

/* The operands of both operations: a matrix and its factors. A solution has a right-hand side too.
 */
enum { MATRIX, PACKED, PERMUTATION, SIDES, SOLVE_OPERANDS };

typedef struct {
  swi_opaque op;
  bool transposed; /* it solves a'X = b */
} solution;

static sw_value solve_with(const sw_value *factored, sw_value b, bool transposed);

/* Pa = LU, so a' = U'L'P. */
static sw_value substitute(const sw_value *in, bool transposed) {
  enum { L = SWI_SOLVE_LOWER | SWI_SOLVE_UNIT, U = SWI_SOLVE_UPPER };
  if (!transposed) {
    sw_value halfway =
        swi_triangular_solve(in[PACKED], swi_take_rows(in[SIDES], in[PERMUTATION]), L);
    return swi_triangular_solve(in[PACKED], halfway, U);
  }
  sw_value halfway = swi_triangular_solve(in[PACKED], in[SIDES], U | SWI_SOLVE_TRANSPOSED);
  sw_value inverse_permutation = swi_sorting_order(in[PERMUTATION], false);
  return swi_take_rows(swi_triangular_solve(in[PACKED], halfway, L | SWI_SOLVE_TRANSPOSED),
                       inverse_permutation);
}

static bool is_transposed(const swi_opaque *op) { return ((const solution *)op)->transposed; }

static sw_status expand_solve(swi_opaque *op, int n_in, const sw_value *in, sw_value *out) {
  (void)n_in;
  *out = substitute(in, is_transposed(op));
  return sw_check(*out);
}

/* a dX = db - da X */
static sw_status jvp_solve(swi_opaque *op, const swi_jvp *d, sw_value *out, sw_value *d_out) {
  SWI_TRY(swi_bind(SWI_OPAQUE, d->params, SOLVE_OPERANDS, d->in, out));
  sw_value change = d->d_in[SIDES];
  if (!swi_is_zero(d->d_in[MATRIX]))
    change = swi_subtract_tangents(
        change, (is_transposed(op) ? swi_crossprod : swi_matmul)(d->d_in[MATRIX], *out));
  if (swi_is_zero(change)) return SW_OK;
  *d_out = solve_with(d->in, change, is_transposed(op));
  return sw_check(*d_out);
}

static sw_status transpose_solve(swi_opaque *op, const swi_transposition *t, sw_value *sums) {
  sums[SIDES] = swi_add_tangents(sums[SIDES], solve_with(t->in, t->ct, !is_transposed(op)));
  return sw_check(sums[SIDES]);
}

static sw_status batch_solve(swi_opaque *op, int n_in, const sw_value *in, const bool *mapped,
                             int64_t size, sw_value *out) {
  if (mapped[MATRIX] || mapped[PACKED] || mapped[PERMUTATION]) {
    sw_value all[SOLVE_OPERANDS];
    for (int i = 0; i < n_in; i++) all[i] = mapped[i] ? in[i] : swi_insert_axis(in[i], 0, size);
    *out = solve_with(all, all[SIDES], is_transposed(op));
  } else {
    int columns = sw_rank(in[MATRIX]) - 1;
    sw_value folded = solve_with(in, swi_fold_mapped(in[SIDES], columns, 1), is_transposed(op));
    *out = swi_unfold_mapped(folded, op->result_types, size, columns, 1);
  }
  return sw_check(*out);
}

static sw_value solve_with(const sw_value *factored, sw_value b, bool transposed) {
  static const struct swi_opaque_rules rules = {expand_solve, jvp_solve, transpose_solve,
                                                batch_solve};
  const sw_value in[] = {factored[MATRIX], factored[PACKED], factored[PERMUTATION], b};
  if (!sw_tracing()) return substitute(in, transposed);
  solution *solve =
      swi_opaque_new(sizeof *solve, &rules, transposed ? "solve_transposed" : "solve", 1, &b, NULL);
  if (!solve) return swi_poison();
  solve->transposed = transposed;
  sw_value x;
  swi_opaque_bind(&solve->op, SOLVE_OPERANDS, in, &x);
  return x;
}

static sw_status expand_log_modulus(swi_opaque *op, int n_in, const sw_value *in, sw_value *out) {
  (void)op, (void)n_in;
  sw_value logs = sw_log(swi_unary(SWI_ABS, swi_diagonal_of(in[PACKED])));
  *out = swi_over_axes(SWI_SUM, logs, SW_INTS(sw_rank(logs) - 1));
  return sw_check(*out);
}

/* The gradient is the transposed inverse. */
static sw_status jvp_log_modulus(swi_opaque *op, const swi_jvp *d, sw_value *out, sw_value *d_out) {
  SWI_TRY(swi_bind(SWI_OPAQUE, d->params, SIDES, d->in, out));
  if (swi_is_zero(d->dx)) return SW_OK;
  sw_value gradient = swi_flip(solve_with(d->in, swi_identity_like(d->x), false));
  int rows = op->result_types->rank;
  *d_out = swi_over_axes(SWI_SUM, swi_scale(d->dx, gradient), SW_INTS(rows, rows + 1));
  return sw_check(*d_out);
}

static sw_value log_modulus_with(const sw_value *factored) {
  static const struct swi_opaque_rules rules = {
      .expand = expand_log_modulus, .jvp = jvp_log_modulus, .batch = swi_opaque_batch_all};
  const swi_type *type = swi_type_of(factored[MATRIX]);
  if (!type) return swi_poison();
  sw_value result = sw_abstract(type->dtype, (sw_ints){type->rank - 2, type->shape});
  SWI_NEED(swi_opaque_apply(&rules, "log_abs_det", SIDES, factored, 1, &result));
  return result;
}

typedef struct {
  sw_value factored[SIDES], swaps;
} elimination;

static sw_status eliminate(sw_value x, elimination *steps) {
  sw_value out[SWI_LU_RESULTS];
  SWI_TRY(swi_require_square(x));
  SWI_TRY(swi_bind(SWI_LU, NULL, 1, &x, out));
  *steps = (elimination){{x, out[SWI_LU_PACKED], out[SWI_LU_PERMUTATION]}, out[SWI_LU_SWAPS]};
  return SW_OK;
}

static sw_value solve(sw_value a, sw_value b) {
  swi_system system;
  elimination steps;
  SWI_NEED(swi_read_system(a, b, true, &system));
  SWI_NEED(eliminate(system.a, &steps));
  return swi_shaped_as_given(&system, solve_with(steps.factored, system.b, false));
}

sw_value sw_solve(sw_value a, sw_value b) { return SWI_OP("solve", solve(a, b)); }

static sw_value inverse(sw_value x) {
  elimination steps;
  SWI_NEED(eliminate(x, &steps));
  return solve_with(steps.factored, swi_identity_like(x), false);
}

sw_value sw_inv(sw_value x) { return SWI_OP("inv", inverse(swi_to_float(x))); }

static sw_value over_pivots(swi_prim reduction, sw_value x) {
  return swi_over_axes(reduction, x, SW_INTS(sw_rank(x) - 1));
}

/* The sign of the permutation, which each swap of two rows changes. */
static sw_value parity_of(const elimination *steps) {
  sw_value positions = swi_iota(SW_I32, sw_shape(steps->swaps), sw_rank(steps->swaps) - 1);
  sw_value signs = sw_ifelse(sw_eq(steps->swaps, positions), swi_full_like(positions, 1), -1);
  return over_pivots(SWI_PROD, swi_convert(signs, sw_dtype_of(steps->factored[PACKED])));
}

static sw_value determinant_of(const elimination *steps) {
  const sw_value *factored = steps->factored;
  return swi_determinant(factored[MATRIX], factored[PACKED], factored[PERMUTATION],
                         parity_of(steps));
}

static sw_value det(sw_value x) {
  elimination steps;
  SWI_NEED(eliminate(x, &steps));
  return determinant_of(&steps);
}

sw_value sw_det(sw_value x) { return SWI_OP("det", det(swi_to_float(x))); }

static sw_value determinant(sw_value x, bool logarithm) {
  elimination steps;
  SWI_NEED(eliminate(x, &steps));
  sw_value signs = swi_unary(SWI_SIGN, swi_diagonal_of(steps.factored[PACKED]));
  sw_value sign = sw_mul(over_pivots(SWI_PROD, signs), parity_of(&steps));
  const sw_value items[] = {logarithm ? log_modulus_with(steps.factored)
                                      : swi_unary(SWI_ABS, determinant_of(&steps)),
                            sw_ifelse(sw_eq(sign, 0), 1, sign)};
  return sw_list(2, items, (const char *const[]){"modulus", "sign"});
}

sw_value sw_determinant(sw_value x, bool logarithm) {
  return SWI_OP("determinant", determinant(swi_to_float(x), logarithm));
}
