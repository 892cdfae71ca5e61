/* Picks the decomposition of a factorisation, and settles the cases that they all share. */
#include "transform/decompose/factorisations.h"

#include <swage/settings.h>

#include "transform/decompose/sweep.h"

/* Beyond the tiniest, the code repays its compilation only if it runs across many matrices. */
bool swi_factorisation_unrolls(swi_prim prim, const swi_type *matrix) {
  enum { TINY = 4, MANY = 64 };
  int64_t m = matrix->shape[matrix->rank - 2], n = matrix->shape[matrix->rank - 1];
  int64_t largest = swi_element_count(matrix) / MANY >= m * n ? SWI_UNROLLED_STEPS : TINY;
  return prim != SWI_SVD && prim != SWI_EIGH && m <= largest && n <= largest;
}

static sw_status decompose(swi_prim prim, const swi_params *params, const sw_value *in,
                           sw_value *out) {
  int n_in = swi_prims[prim].n_operands;
  const swi_type *types[2];
  swi_type results[3];
  for (int i = 0; i < n_in; i++)
    if (!(types[i] = swi_type_of(in[i]))) return swi_failure();
  SWI_TRY(swi_infer(prim, params, n_in, types, results));

  if (swi_element_count(types[n_in - 1]) == 0) {
    for (int i = 0; i < swi_result_count(prim, params, n_in); i++) out[i] = swi_zeros(&results[i]);
    if (prim == SWI_LU) out[2] = swi_iota(SW_I32, swi_shape_of(&results[2]), results[2].rank - 1);
    return SW_OK;
  }
  switch (prim) {
  case SWI_CHOLESKY: return swi_decompose_cholesky(in[0], out);
  case SWI_TRIANGULAR_SOLVE: return swi_decompose_triangular_solve(params, in[0], in[1], out);
  case SWI_LU: return swi_decompose_lu(in[0], out);
  case SWI_QR: return swi_decompose_qr(in[0], out);
  case SWI_SVD: return swi_decompose_svd(in[0], out);
  default: return swi_decompose_eigh(in[0], out);
  }
}

sw_status swi_decompose_factorisation(swi_prim prim, const swi_params *params, const sw_value *in,
                                      sw_value *out) {
  int n_out = swi_result_count(prim, params, swi_prims[prim].n_operands);
  sw_scope scope = sw_open();
  sw_status status = sw_use_convention(SW_C_CONVENTION);
  if (status == SW_OK) status = decompose(prim, params, in, out);
  for (int i = 0; i < n_out && status == SW_OK; i++) status = sw_check(out[i]);
  if (status != SW_OK) swi_poison_all(n_out, out);
  swi_close_with_all(scope, n_out, out);
  return status;
}
