/* Factorisations of matrices. */
#include <swage/arithmetic.h>
#include <swage/linalg.h>
#include <swage/settings.h>
#include <swage/tree.h>

#include "base/context.h"
#include "ops/elementwise.h"
#include "ops/matrices.h"
#include "ops/numerics.h"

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

/* Eigenvectors and singular vectors come with whichever signs the algorithm happens to give, which
 * depend on the device and on the LAPACK. So each is turned to make its largest element positive.
 * Elements within 0.1% count as equal, since symmetry makes many so up to rounding, and the last of
 * them decides. This gives, for each column, whether it must be negated. */
static sw_value points_backwards(sw_value vectors) {
  int down = sw_rank(vectors) - 2;
  sw_value sizes = swi_unary(SWI_ABS, vectors), rows = swi_iota(SW_I32, sw_shape(vectors), down);
  sw_value largest = swi_over_axes(SWI_MAX, sizes, SW_INTS(down));
  sw_value bar = swi_in_each_row(sw_mul(largest, 0.999), sw_size(vectors, down));
  sw_value last_above =
      swi_over_axes(SWI_MAX, sw_ifelse(sw_ge(vectors, bar), rows, -1), SW_INTS(down));
  sw_value last = swi_over_axes(SWI_MAX, sw_ifelse(sw_ge(sizes, bar), rows, -1), SW_INTS(down));
  return sw_gt(last, last_above);
}

/* Subtracting from zero makes no -0. */
static sw_value negate_columns(sw_value x, sw_value which) {
  return sw_ifelse(swi_in_each_row(which, sw_size(x, -2)), sw_sub(0, x), x);
}

static void orient_eigh(sw_value *out) {
  out[1] = negate_columns(out[1], points_backwards(out[1]));
}

/* A right vector follows its left one, unless their value is 0 up to rounding and ties them no
 * more.
 */
static void orient_svd(sw_value *out) {
  sw_value d = out[0], u = out[1], v = swi_flip(out[2]), backwards = points_backwards(u);
  int last = sw_rank(d) - 1;
  double rounding = 4 * swi_epsilon(sw_dtype_of(d));
  sw_value noise = sw_mul(swi_over_axes(SWI_MAX, d, SW_INTS(last)), rounding);
  sw_value tied = sw_gt(d, swi_insert_axis(noise, last, sw_size(d, last)));
  out[1] = negate_columns(u, backwards);
  out[2] = swi_flip(negate_columns(v, sw_ifelse(tied, backwards, points_backwards(v))));
}

static sw_value factors(swi_prim prim, sw_value x) {
  static const char *const names[SWI_PRIM_COUNT][3] = {
      [SWI_QR] = {"Q", "R"}, [SWI_SVD] = {"d", "u", "vt"}, [SWI_EIGH] = {"values", "vectors"}};
  sw_value out[3];
  SWI_NEED(swi_bind(prim, NULL, 1, &x, out));
  if (prim != SWI_QR && sw_count(x) > 0) (prim == SWI_SVD ? orient_svd : orient_eigh)(out);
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
  const sw_value items[] = {swi_lu_lower(out[SWI_LU_FACTORS]), swi_lu_upper(out[SWI_LU_FACTORS]),
                            callers_indices(out[SWI_LU_SWAPS]),
                            callers_indices(out[SWI_LU_PERMUTATION])};
  return sw_list(4, items, (const char *const[]){"L", "U", "pivots", "permutation"});
}

sw_value sw_lu(sw_value x) { return SWI_OP("lu", lu(swi_to_float(x))); }

static sw_value raw_lu(sw_value x) {
  sw_value out[SWI_LU_RESULTS];
  SWI_NEED(swi_bind(SWI_LU, NULL, 1, &x, out));
  if (sw_size(x, -1) == 0 || sw_size(x, -2) == 0)
    return swi_invalid("needs a matrix that is not empty, not %s", swi_value_name(x).text);
  out[SWI_LU_SWAPS] = callers_indices(out[SWI_LU_SWAPS]);
  out[SWI_LU_PERMUTATION] = callers_indices(out[SWI_LU_PERMUTATION]);
  return sw_list(SWI_LU_RESULTS, out, (const char *const[]){"LU", "pivots", "permutation"});
}

sw_value sw_prim_lu(sw_value x) { return SWI_OP("prim_lu", raw_lu(strictly_float(x))); }
