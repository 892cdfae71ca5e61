/* The kernel of the sparse primitives: factorises each matrix of a batch in turn. */
#include <math.h>

#include "backend/dense/copy.h"
#include "backend/kernels/table.h"
#include "backend/sparse/system.h"

static sw_status run_item(const swi_kernel_args *args, swi_sparse_factors *factors, int64_t item) {
  int64_t size = args->params->sparse.size, count = args->params->sparse.count;
  const double *values = count ? (const double *)args->in[0]->data + item * count : NULL;
  double *out = args->out[0]->data;
  swi_signed_logarithm determinant;
  SWI_TRY(swi_factors_compute(factors, values, args->params->sparse.definite, &determinant));
  if (args->prim == SWI_SPARSE_DETERMINANT) {
    out[item] = determinant.modulus;
    ((double *)args->out[1]->data)[item] = determinant.sign;
    return SW_OK;
  }
  int64_t last = args->out_types[0]->shape[args->out_types[0]->rank - 1];
  int64_t length = args->prim == SWI_SPARSE_SOLVE ? size * last : last;
  out += item * length;
  if (!isfinite(determinant.modulus)) {
    swi_fill_nan(SW_F64, length, out);
    return SW_OK;
  }
  if (args->prim == SWI_SPARSE_INVERSE) return swi_factors_invert(factors, out);
  memcpy(out, (const double *)args->in[1]->data + item * length, (size_t)length * sizeof *out);
  return swi_factors_solve(factors, args->params->sparse.transpose, last, out);
}

sw_status swi_kernel_sparse(const swi_kernel_args *args) {
  for (int i = 0; i < args->n_out; i++)
    if (!swi_new_result(args, i)) return swi_failure();
  swi_sparse_factors *factors = swi_take_factors(swi_system_of(args->params));
  if (!factors) return swi_failure();
  int64_t items = swi_extents_around(args->in_types[0], args->in_types[0]->rank - 1).outer;
  sw_status status = SW_OK;
  for (int64_t item = 0; item < items && status == SW_OK; item++)
    status = run_item(args, factors, item);
  swi_give_back_factors(factors);
  return status;
}
