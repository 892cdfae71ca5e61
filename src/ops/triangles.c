/* The triangles and the diagonal of a matrix. */
#include <swage/linalg.h>
#include <swage/settings.h>

#include <swage/reduction.h>

#include "ops/elementwise.h"
#include "ops/matrices.h"

/* `x` at its own dtype, or poison unless it has two axes. */
static sw_value one_matrix(sw_value x) {
  sw_value typed = swi_materialize(x);
  if (swi_failed(typed) || sw_rank(typed) == 2) return typed;
  return swi_invalid("needs a matrix, not %s", swi_value_name(x).text);
}

sw_value sw_extract_diag(sw_value x) {
  return SWI_OP("extract_diag", swi_diagonal_of(one_matrix(x)));
}

static sw_value trace(sw_value x) { return sw_sum(swi_diagonal_of(one_matrix(x)), SW_ALL, 0); }

sw_value sw_matrix_trace(sw_value x) { return SWI_OP("trace", trace(x)); }

sw_value sw_tril(sw_value x, int64_t diagonal) {
  return SWI_OP("tril", swi_tril(one_matrix(x), diagonal));
}

sw_value sw_triu(sw_value x, int64_t diagonal) {
  return SWI_OP("triu", swi_triu(one_matrix(x), diagonal));
}

static sw_value mask(sw_ints shape, swi_prim relation, int64_t diagonal) {
  swi_type type;
  SWI_NEED(swi_type_init(&type, SW_BOOL, shape));
  if (type.rank != 2)
    return swi_invalid("`shape` needs two sizes, not %s", swi_shape_name(shape).text);
  return swi_diagonal_mask(shape, relation, diagonal);
}

sw_value sw_lower_tri(sw_ints shape, int64_t diagonal) {
  return SWI_OP("lower_tri", mask(shape, SWI_LE, diagonal));
}

sw_value sw_upper_tri(sw_ints shape, int64_t diagonal) {
  return SWI_OP("upper_tri", mask(shape, SWI_GE, diagonal));
}
