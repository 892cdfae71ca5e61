/* Solutions and determinants of sparse matrices. The pattern is analysed here, while tracing, and
 * the statement carries the outcome to its kernel. */
#include <swage/tree.h>

#include "backend/sparse/system.h"
#include "numerics/sparse/matrix.h"
#include "runtime/promote.h"

/* `b` is for a solution alone. */
static sw_status bind_sparse(swi_prim prim, const swi_sparse *a, bool definite, sw_value b,
                             sw_value *out) {
  if (a->pattern.n_rows != a->pattern.n_columns)
    return swi_refuse("the sparse matrix must be square, not %d by %d", a->pattern.n_rows,
                      a->pattern.n_columns);
  swi_sparse_system *system = swi_sparse_system_new(&a->pattern, NULL);
  if (!system) return swi_failure();
  swi_params params = swi_sparse_params(system, definite);
  const sw_value in[] = {swi_convert(a->values, SW_F64), b};
  sw_status status = swi_bind(prim, &params, swi_prims[prim].n_operands, in, out);
  swi_attachment_release(&system->attachment);
  return status;
}

sw_status swi_sparse_determinant(const swi_sparse *a, bool definite, sw_value out[2]) {
  return bind_sparse(SWI_SPARSE_DETERMINANT, a, definite, SWI_NOTHING, out);
}

static sw_value determinant(sw_value given) {
  swi_sparse a;
  sw_value parts[2];
  SWI_NEED(swi_read_sparse("the operand", given, &a));
  SWI_NEED(swi_sparse_determinant(&a, false, parts));
  for (int i = 0; i < 2; i++) parts[i] = swi_convert(parts[i], sw_dtype_of(a.values));
  return sw_list(2, parts, (const char *const[]){"modulus", "sign"});
}

sw_value sw_sparse_determinant(sw_value a) { return SWI_OP("sparse_determinant", determinant(a)); }

static sw_value solve(sw_value given, sw_value b) {
  swi_sparse a;
  SWI_NEED(swi_read_sparse("the matrix", given, &a));
  SWI_NEED(swi_promote_with(&a, &b));
  if (sw_rank(b) < 1 || sw_rank(b) > 2 || sw_size(b, 0) != a.pattern.n_rows)
    return swi_invalid("the right-hand side must be a vector or a matrix with %d rows, not %s",
                       a.pattern.n_rows, swi_value_name(b).text);
  sw_value sides = sw_rank(b) == 1 ? swi_insert_axis(b, 1, 1) : b, x;
  SWI_NEED(bind_sparse(SWI_SPARSE_SOLVE, &a, false, swi_convert(sides, SW_F64), &x));
  return swi_convert(swi_reshape(x, sw_shape(b)), sw_dtype_of(b));
}

sw_value sw_sparse_solve(sw_value a, sw_value b) { return SWI_OP("sparse_solve", solve(a, b)); }
