/* The sparse primitives as dense LU, which bounds the size of their matrices. */
#include "transform/decompose/sparse.h"

#include <math.h>

#include <swage/arithmetic.h>
#include <swage/elementary.h>

#include "backend/sparse/system.h"
#include "ops/entrywise.h"
#include "ops/matrices.h"

enum { LARGEST = 4096 };

static sw_value over_last(swi_prim reduction, sw_value x) {
  return swi_over_axes(reduction, x, SW_INTS(sw_rank(x) - 1));
}

/* `x`, with NaN throughout each item of the batch that is not `valid`. */
static sw_value nan_unless(sw_value valid, sw_value x) {
  if (swi_failed(valid) || swi_failed(x)) return swi_poison();
  swi_axes batch = swi_axis_range(sw_rank(valid));
  return sw_ifelse(swi_broadcast(valid, sw_shape(x), swi_ints(&batch)), x, NAN);
}

static sw_value is_definite(sw_value a, int64_t size) {
  sw_value roots = swi_diagonal_of(swi_unary(SWI_CHOLESKY, a));
  sw_value least = sw_mul(swi_diagonal_of(a), swi_least_pivot(size));
  sw_value gap = sw_abs(sw_sub(a, swi_flip(a)));
  sw_value mirrored = sw_le(gap, sw_mul(sw_abs(a), SWI_ASYMMETRY));
  return over_last(SWI_PROD,
                   sw_and(sw_gt(sw_mul(roots, roots), least), over_last(SWI_PROD, mirrored)));
}

sw_status swi_decompose_sparse(const swi_stmt *stmt, const sw_value *in, sw_value *out) {
  sw_sparse_pattern pattern = swi_system_of(stmt->params)->entries->pattern;
  if (pattern.n_rows > LARGEST)
    return swi_fail(SW_ERR_LIMIT,
                    "XLA and exported C factorise a sparse matrix as a dense one, and the order %d "
                    "is more than the limit of %d for that; use the back end \"native\" on cpu:0",
                    pattern.n_rows, LARGEST);
  sw_value a = swi_spread_entries(pattern, in[0]), lu[SWI_LU_RESULTS];
  if (stmt->prim == SWI_SPARSE_INVERSE || stmt->params->sparse.transpose) a = swi_flip(a);
  SWI_TRY(swi_bind(SWI_LU, NULL, 1, &a, lu));
  sw_value pivots = swi_diagonal_of(lu[SWI_LU_FACTORS]);
  sw_value modulus = over_last(SWI_SUM, sw_log(sw_abs(pivots)));
  if (stmt->params->sparse.definite) modulus = nan_unless(is_definite(a, pattern.n_rows), modulus);
  if (stmt->prim == SWI_SPARSE_DETERMINANT) {
    out[0] = modulus;
    out[1] = nan_unless(sw_eq(modulus, modulus), swi_lu_sign(lu[SWI_LU_FACTORS], lu[SWI_LU_SWAPS]));
    return sw_check(out[1]);
  }
  sw_value b = stmt->prim == SWI_SPARSE_SOLVE ? in[1] : swi_identity_like(a);
  sw_value x = swi_lu_solve(lu[SWI_LU_FACTORS], lu[SWI_LU_PERMUTATION], b);
  if (stmt->prim == SWI_SPARSE_INVERSE) x = swi_read_entries(pattern, x);
  *out = nan_unless(sw_is_finite(modulus), x);
  return sw_check(*out);
}
