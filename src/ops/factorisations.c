/* Factorisations, and the linear systems and determinants that rest on them. */
#include <swage/arithmetic.h>
#include <swage/elementary.h>
#include <swage/linalg.h>
#include <swage/settings.h>
#include <swage/tree.h>

#include "base/context.h"
#include "ops/elementwise.h"
#include "ops/matrices.h"

/* A primitive's operand, which must be a float already. */
static sw_value strictly_float(sw_value x) {
  SWI_NEED(swi_apply_promotion(SWI_BARE_COMMON, SWI_FLOATS, 1, &x));
  return x;
}

static sw_status require_square(sw_value x) {
  const swi_type *type = swi_type_of(x);
  if (!type) return swi_failure();
  if (type->rank >= 2 && type->shape[type->rank - 1] == type->shape[type->rank - 2]) return SW_OK;
  return swi_refuse("needs a square matrix, not %s", swi_value_name(x).text);
}

static sw_value chol(sw_value x, bool lower) {
  SWI_NEED(require_square(x));
  return lower ? swi_unary(SWI_CHOLESKY, x) : swi_flip(swi_unary(SWI_CHOLESKY, swi_flip(x)));
}

sw_value sw_chol(sw_value x, bool lower) { return SWI_OP("chol", chol(swi_to_float(x), lower)); }

sw_value sw_prim_chol(sw_value x, bool lower) {
  return SWI_OP("prim_chol", chol(strictly_float(x), lower));
}

static sw_value factors(swi_prim prim, sw_value x) {
  static const char *const names[SWI_PRIM_COUNT][3] = {
      [SWI_QR] = {"Q", "R"}, [SWI_SVD] = {"d", "u", "vt"}, [SWI_EIGH] = {"values", "vectors"}};
  sw_value out[3];
  SWI_NEED(swi_bind(prim, NULL, 1, &x, out));
  return sw_list(swi_result_count(prim, NULL, 1), out, names[prim]);
}

sw_value sw_qr(sw_value x) { return SWI_OP("qr", factors(SWI_QR, swi_to_float(x))); }
sw_value sw_svd(sw_value x) { return SWI_OP("svd", factors(SWI_SVD, swi_to_float(x))); }
sw_value sw_eigh(sw_value x) { return SWI_OP("eigh", factors(SWI_EIGH, swi_to_float(x))); }
sw_value sw_prim_qr(sw_value x) { return SWI_OP("prim_qr", factors(SWI_QR, strictly_float(x))); }
sw_value sw_prim_svd(sw_value x) { return SWI_OP("prim_svd", factors(SWI_SVD, strictly_float(x))); }
sw_value sw_prim_eigh(sw_value x) {
  return SWI_OP("prim_eigh", factors(SWI_EIGH, strictly_float(x)));
}

/* The results of the lu primitive. */
enum { PACKED, SWAPS, PERMUTATION, LU_RESULTS };

static sw_value callers_indices(sw_value indices) {
  indices = swi_convert(indices, sw_default_int());
  return swi_origin() == 0 ? indices : sw_add(indices, swi_origin());
}

static sw_value lu(sw_value x) {
  sw_value out[LU_RESULTS];
  SWI_NEED(swi_bind(SWI_LU, NULL, 1, &x, out));
  const sw_value items[] = {swi_lu_lower(out[PACKED]), swi_lu_upper(out[PACKED]),
                            callers_indices(out[SWAPS]), callers_indices(out[PERMUTATION])};
  return sw_list(4, items, (const char *const[]){"L", "U", "pivots", "permutation"});
}

sw_value sw_lu(sw_value x) { return SWI_OP("lu", lu(swi_to_float(x))); }

static sw_value packed_lu(sw_value x) {
  sw_value out[LU_RESULTS];
  SWI_NEED(swi_bind(SWI_LU, NULL, 1, &x, out));
  if (sw_size(x, -1) == 0 || sw_size(x, -2) == 0)
    return swi_invalid("needs a matrix that is not empty, not %s", swi_value_name(x).text);
  out[SWAPS] = callers_indices(out[SWAPS]);
  out[PERMUTATION] = callers_indices(out[PERMUTATION]);
  return sw_list(LU_RESULTS, out, (const char *const[]){"LU", "pivots", "permutation"});
}

sw_value sw_prim_lu(sw_value x) { return SWI_OP("prim_lu", packed_lu(strictly_float(x))); }

/* Linear systems */

typedef struct {
  sw_value a, b;  /* b as a matrix */
  int added_axis; /* that made it one, or -1 */
} linear_system;

static sw_status read_system(sw_value a, sw_value b, bool left, linear_system *system) {
  sw_value operands[] = {a, b};
  SWI_TRY(swi_apply_promotion(SWI_COMMON, SWI_NUMERIC, 2, operands));
  *system = (linear_system){swi_to_float(operands[0]), swi_to_float(operands[1]), -1};
  SWI_TRY(require_square(system->a));
  int rank = sw_rank(a), free_axis = left ? rank - 1 : rank - 2;
  if (sw_rank(b) == rank - 1) {
    system->b = swi_insert_axis(system->b, free_axis, 1);
    system->added_axis = free_axis;
  }
  if (swi_failed(system->b)) return swi_failure();
  bool fits = sw_rank(system->b) == rank;
  for (int axis = 0; fits && axis < rank; axis++)
    fits = axis == free_axis || sw_size(a, axis) == sw_size(system->b, axis);
  if (fits) return SW_OK;
  return swi_refuse("the matrix and the right-hand side do not match: %s and %s",
                    swi_value_name(a).text, swi_value_name(b).text);
}

static sw_value shaped_as_given(const linear_system *system, sw_value solution) {
  return system->added_axis < 0 ? solution : swi_remove_axis(solution, system->added_axis);
}

static sw_value solve_by_lu(sw_value a, sw_value b) {
  sw_value out[LU_RESULTS];
  SWI_NEED(swi_bind(SWI_LU, NULL, 1, &a, out));
  sw_value reordered = swi_take_rows(b, out[PERMUTATION]);
  sw_value halfway = swi_triangular_solve(out[PACKED], reordered, SWI_SOLVE_LOWER | SWI_SOLVE_UNIT);
  return swi_triangular_solve(out[PACKED], halfway, SWI_SOLVE_UPPER);
}

static sw_value solve(sw_value a, sw_value b) {
  linear_system system;
  SWI_NEED(read_system(a, b, true, &system));
  return shaped_as_given(&system, solve_by_lu(system.a, system.b));
}

sw_value sw_solve(sw_value a, sw_value b) { return SWI_OP("solve", solve(a, b)); }

static sw_value inverse(sw_value x) {
  SWI_NEED(require_square(x));
  return solve_by_lu(x, swi_identity_like(x));
}

sw_value sw_inv(sw_value x) { return SWI_OP("inv", inverse(swi_to_float(x))); }

static sw_value triangular_solve(sw_value a, sw_value b, const swi_params *params) {
  linear_system system;
  SWI_NEED(read_system(a, b, params->triangular_solve.left, &system));
  const sw_value operands[] = {system.a, system.b};
  return shaped_as_given(&system, swi_bind1(SWI_TRIANGULAR_SOLVE, params, 2, operands));
}

sw_value sw_triangular_solve(sw_value a, sw_value b, bool left, bool lower, bool unit_diag,
                             bool transpose) {
  swi_params params = {.triangular_solve = {left, lower, unit_diag, transpose}};
  return SWI_OP("triangular_solve", triangular_solve(a, b, &params));
}

static sw_value prim_triangular_solve(sw_value a, sw_value b, const swi_params *params) {
  sw_value operands[] = {a, b};
  SWI_NEED(swi_apply_promotion(SWI_BARE_COMMON, SWI_FLOATS, 2, operands));
  return swi_bind1(SWI_TRIANGULAR_SOLVE, params, 2, operands);
}

sw_value sw_prim_triangular_solve(sw_value a, sw_value b, bool left_side, bool lower,
                                  bool unit_diagonal, bool transpose_a) {
  swi_params params = {.triangular_solve = {left_side, lower, unit_diagonal, transpose_a}};
  return SWI_OP("prim_triangular_solve", prim_triangular_solve(a, b, &params));
}

/* Determinants */

typedef struct {
  sw_value packed, pivots;
  sw_value flips; /* -1 for each pivot that swapped two rows, else 1 */
  int64_t axis;   /* of the pivots */
} elimination;

static sw_status eliminate(sw_value x, elimination *steps) {
  sw_value out[LU_RESULTS];
  SWI_TRY(require_square(x));
  SWI_TRY(swi_bind(SWI_LU, NULL, 1, &x, out));
  int axis = sw_rank(x) - 2;
  sw_value pivots = swi_diagonal_of(out[PACKED]);
  sw_value stayed = sw_eq(out[SWAPS], swi_iota(SW_I32, sw_shape(out[SWAPS]), axis));
  *steps =
      (elimination){out[PACKED], pivots, sw_ifelse(stayed, swi_full_like(pivots, 1), -1), axis};
  return SW_OK;
}

static sw_value over_pivots(const elimination *steps, swi_prim reduction, sw_value x) {
  return swi_over_axes(reduction, x, SW_INTS(steps->axis));
}

/* With a nudged pivot the product gives only the derivative: the determinant is 0. */
static sw_value signed_product(const elimination *steps) {
  sw_value nudges = swi_pivot_nudges(steps->packed);
  sw_value product =
      over_pivots(steps, SWI_PROD, sw_mul(sw_add(steps->pivots, nudges), steps->flips));
  sw_value nudged = over_pivots(steps, SWI_SUM, sw_gt(nudges, 0));
  return sw_sub(product, sw_ifelse(nudged, swi_unary(SWI_STOP_GRADIENT, product), 0));
}

static sw_value det(sw_value x) {
  elimination steps;
  SWI_NEED(eliminate(x, &steps));
  return signed_product(&steps);
}

sw_value sw_det(sw_value x) { return SWI_OP("det", det(swi_to_float(x))); }

static sw_value determinant(sw_value x, bool logarithm) {
  elimination steps;
  SWI_NEED(eliminate(x, &steps));
  sw_value sizes = swi_unary(SWI_ABS, steps.pivots);
  sw_value signs = sw_mul(swi_unary(SWI_SIGN, steps.pivots), steps.flips);
  sw_value sign = over_pivots(&steps, SWI_PROD, signs);
  const sw_value items[] = {logarithm ? over_pivots(&steps, SWI_SUM, sw_log(sizes))
                                      : over_pivots(&steps, SWI_PROD, sizes),
                            sw_ifelse(sw_eq(sign, 0), 1, sign)};
  return sw_list(2, items, (const char *const[]){"modulus", "sign"});
}

sw_value sw_determinant(sw_value x, bool logarithm) {
  return SWI_OP("determinant", determinant(swi_to_float(x), logarithm));
}
