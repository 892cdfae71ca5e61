/* Factorisations of matrices. */
#include <swage/arithmetic.h>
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

static sw_value chol(sw_value x, bool lower) {
  SWI_NEED(swi_require_square(x));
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

static sw_value callers_indices(sw_value indices) {
  indices = swi_convert(indices, sw_default_int());
  return swi_origin() == 0 ? indices : sw_add(indices, swi_origin());
}

static sw_value lu(sw_value x) {
  sw_value out[SWI_LU_RESULTS];
  SWI_NEED(swi_bind(SWI_LU, NULL, 1, &x, out));
  const sw_value items[] = {swi_lu_lower(out[SWI_LU_PACKED]), swi_lu_upper(out[SWI_LU_PACKED]),
                            callers_indices(out[SWI_LU_SWAPS]),
                            callers_indices(out[SWI_LU_PERMUTATION])};
  return sw_list(4, items, (const char *const[]){"L", "U", "pivots", "permutation"});
}

sw_value sw_lu(sw_value x) { return SWI_OP("lu", lu(swi_to_float(x))); }

static sw_value packed_lu(sw_value x) {
  sw_value out[SWI_LU_RESULTS];
  SWI_NEED(swi_bind(SWI_LU, NULL, 1, &x, out));
  if (sw_size(x, -1) == 0 || sw_size(x, -2) == 0)
    return swi_invalid("needs a matrix that is not empty, not %s", swi_value_name(x).text);
  out[SWI_LU_SWAPS] = callers_indices(out[SWI_LU_SWAPS]);
  out[SWI_LU_PERMUTATION] = callers_indices(out[SWI_LU_PERMUTATION]);
  return sw_list(SWI_LU_RESULTS, out, (const char *const[]){"LU", "pivots", "permutation"});
}

sw_value sw_prim_lu(sw_value x) { return SWI_OP("prim_lu", packed_lu(strictly_float(x))); }
