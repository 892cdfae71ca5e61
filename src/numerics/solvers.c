/* General linear systems and determinants, by LU.
 *
 * Differentiating the factors costs nine times as much as computing them. So in a trace, a solution
 * and a log determinant are calls, whose derivatives follow from their definitions and
 * only use the factors. The determinant itself is in cofactors.c. */
#include "numerics/solvers.h"

#include <swage/function.h>
#include <swage/linalg.h>
#include <swage/tree.h>

#include "numerics/cofactors.h"
#include "ops/systems.h"
#include "transform/batch/rules.h"
#include "transform/call.h"
#include "transform/jvp/rules.h"
#include "transform/transpose/rules.h"

/* The operands of both operations: a matrix and its factors. A solution has a right-hand side too.
 */
enum { MATRIX, PACKED, PERMUTATION, SIDES, SOLVE_OPERANDS };

static sw_value solve_with(const sw_value *factored, sw_value b, bool transposed);

/* Pa = LU, so a' = U'L'P. */
static sw_value substitute(const sw_value *in, bool transposed) {
  enum { L = SWI_SOLVE_LOWER | SWI_SOLVE_UNIT, U = SWI_SOLVE_UPPER };
  if (!transposed) return swi_lu_solve(in[PACKED], in[PERMUTATION], in[SIDES]);
  sw_value halfway = swi_triangular_solve(in[PACKED], in[SIDES], U | SWI_SOLVE_TRANSPOSED);
  sw_value inverse_permutation = swi_sorting_order(in[PERMUTATION], false);
  return swi_take_rows(swi_triangular_solve(in[PACKED], halfway, L | SWI_SOLVE_TRANSPOSED),
                       inverse_permutation);
}

static sw_status body_solve(sw_value data, int n_in, const sw_value *in, sw_value *out) {
  (void)data, (void)n_in;
  *out = substitute(in, false);
  return sw_check(*out);
}

static sw_status body_solve_transposed(sw_value data, int n_in, const sw_value *in, sw_value *out) {
  (void)data, (void)n_in;
  *out = substitute(in, true);
  return sw_check(*out);
}

/* Whether the call solves a'X = b. */
static bool is_transposed(const swi_params *call) {
  return swi_callee_of(call).rules->body == body_solve_transposed;
}

/* a dX = db - da X */
static sw_status jvp_solve(const swi_jvp *d, sw_value *out, sw_value *d_out) {
  SWI_TRY(swi_bind_primal(d, out));
  sw_value change = d->d_in[SIDES];
  if (!swi_is_zero(d->d_in[MATRIX]))
    change = swi_subtract_tangents(
        change, (is_transposed(d->params) ? swi_crossprod : swi_matmul)(d->d_in[MATRIX], *out));
  if (swi_is_zero(change)) return SW_OK;
  *d_out = solve_with(d->in, change, is_transposed(d->params));
  return sw_check(*d_out);
}

static sw_status transpose_solve(const swi_transposition *t, sw_value *sums) {
  sums[SIDES] = swi_add_tangents(sums[SIDES], solve_with(t->in, t->ct, !is_transposed(t->params)));
  return sw_check(sums[SIDES]);
}

/* Slices that share the matrix become more columns of one right-hand side. */
static sw_status batch_solve(const swi_batching *b, sw_value *out) {
  if (b->mapped[MATRIX] || b->mapped[PACKED] || b->mapped[PERMUTATION])
    return swi_batch_call_leading(b, out);
  int columns = sw_rank(b->in[MATRIX]) - 1;
  sw_value sides = swi_fold_mapped(b->in[SIDES], columns, 1);
  *out = swi_unfold_mapped(solve_with(b->in, sides, is_transposed(b->params)), b->stmt->out->type,
                           b->size, columns, 1);
  return sw_check(*out);
}

static sw_value solve_with(const sw_value *factored, sw_value b, bool transposed) {
  static const swi_call_rules rules[] = {
      {body_solve, jvp_solve, transpose_solve, .batch = batch_solve},
      {body_solve_transposed, jvp_solve, transpose_solve, .batch = batch_solve}};
  const sw_value in[] = {factored[MATRIX], factored[PACKED], factored[PERMUTATION], b};
  return swi_call_or_run(transposed ? "solve_transposed" : "solve", &rules[transposed],
                         SOLVE_OPERANDS, in);
}

static sw_status body_log_modulus(sw_value data, int n_in, const sw_value *in, sw_value *out) {
  (void)data, (void)n_in;
  sw_value logs = sw_log(swi_unary(SWI_ABS, swi_diagonal_of(in[PACKED])));
  *out = swi_over_axes(SWI_SUM, logs, SW_INTS(sw_rank(logs) - 1));
  return sw_check(*out);
}

/* The gradient is the transposed inverse. */
static sw_status jvp_log_modulus(const swi_jvp *d, sw_value *out, sw_value *d_out) {
  SWI_TRY(swi_bind_primal(d, out));
  if (swi_is_zero(d->dx)) return SW_OK;
  sw_value gradient = swi_flip(solve_with(d->in, swi_identity_like(d->x), false));
  int rows = d->stmt->out->type->rank;
  *d_out = swi_over_axes(SWI_SUM, swi_scale(d->dx, gradient), SW_INTS(rows, rows + 1));
  return sw_check(*d_out);
}

static sw_value log_modulus_with(const sw_value *factored) {
  static const swi_call_rules rules = {
      .body = body_log_modulus, .jvp = jvp_log_modulus, .batch = swi_batch_call_leading};
  return swi_call_or_run("log_abs_det", &rules, SIDES, factored);
}

typedef struct {
  sw_value factored[SIDES], swaps;
} elimination;

static sw_status eliminate(sw_value x, elimination *steps) {
  sw_value out[SWI_LU_RESULTS];
  SWI_TRY(swi_require_square(x));
  SWI_TRY(swi_bind(SWI_LU, NULL, 1, &x, out));
  *steps = (elimination){{x, out[SWI_LU_FACTORS], out[SWI_LU_PERMUTATION]}, out[SWI_LU_SWAPS]};
  return SW_OK;
}

sw_status swi_factorise(sw_value a, sw_value factored[SWI_FACTORED]) {
  elimination steps;
  SWI_TRY(eliminate(a, &steps));
  for (int i = 0; i < SWI_FACTORED; i++) factored[i] = steps.factored[i];
  return SW_OK;
}

sw_value swi_solve_factored(const sw_value factored[SWI_FACTORED], sw_value b) {
  return solve_with(factored, b, false);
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

static sw_value determinant_of(const elimination *steps) {
  const sw_value *factored = steps->factored;
  return swi_determinant(factored[MATRIX], factored[PACKED], factored[PERMUTATION],
                         swi_lu_parity(factored[PACKED], steps->swaps));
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
  const sw_value items[] = {logarithm ? log_modulus_with(steps.factored)
                                      : swi_unary(SWI_ABS, determinant_of(&steps)),
                            swi_lu_sign(steps.factored[PACKED], steps.swaps)};
  return sw_list(2, items, (const char *const[]){"modulus", "sign"});
}

sw_value sw_determinant(sw_value x, bool logarithm) {
  return SWI_OP("determinant", determinant(swi_to_float(x), logarithm));
}
