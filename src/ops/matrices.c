/* Compositions on batches of matrices, for operations, decompositions and derivative rules. */
#include "ops/matrices.h"

#include <swage/arithmetic.h>

#include "backend/strided.h"
#include "ops/indices.h"
#include "runtime/promote.h"

/* The type of `x`, whose rank the caller has checked. Of poison, that of some small matrix: what is
 * then bound to `x` gives the poison back. */
static const swi_type *type_of(sw_value x) {
  static const swi_type stand_in = {SW_F32, 2, {1, 1}};
  const swi_type *type = swi_type_of(x);
  return type ? type : &stand_in;
}

static int row_axis(sw_value x) { return type_of(x)->rank - 2; }
static int column_axis(sw_value x) { return type_of(x)->rank - 1; }
static int64_t row_count(sw_value x) { return type_of(x)->shape[row_axis(x)]; }
static int64_t column_count(sw_value x) { return type_of(x)->shape[column_axis(x)]; }
static int64_t diagonal_size(sw_value x) { return swi_smaller(row_count(x), column_count(x)); }

sw_status swi_require_square(sw_value x) {
  const swi_type *type = swi_type_of(x);
  if (!type) return swi_failure();
  if (type->rank >= 2 && row_count(x) == column_count(x)) return SW_OK;
  return swi_refuse("needs a square matrix, not %s", swi_value_name(x).text);
}

sw_value swi_flip(sw_value x) { return swi_move_axis(x, column_axis(x), row_axis(x)); }

static sw_value contract(sw_value a, int a_axis, sw_value b, int b_axis) {
  swi_axes batch = swi_axis_range(row_axis(a));
  return swi_dot(a, b, SW_INTS(a_axis), SW_INTS(b_axis), swi_ints(&batch), swi_ints(&batch));
}

sw_value swi_matmul(sw_value a, sw_value b) { return contract(a, column_axis(a), b, row_axis(b)); }
sw_value swi_crossprod(sw_value a, sw_value b) { return contract(a, row_axis(a), b, row_axis(b)); }
sw_value swi_tcrossprod(sw_value a, sw_value b) {
  return contract(a, column_axis(a), b, column_axis(b));
}

sw_value swi_rows(sw_value x, int64_t start, int64_t limit) {
  return start == 0 && limit == row_count(x) ? x : swi_slice_axis(x, row_axis(x), start, limit);
}

sw_value swi_columns(sw_value x, int64_t start, int64_t limit) {
  if (start == 0 && limit == column_count(x)) return x;
  return swi_slice_axis(x, column_axis(x), start, limit);
}

sw_value swi_stack_rows(sw_value top, sw_value bottom) {
  return swi_concatenate(2, (sw_value[]){top, bottom}, row_axis(top));
}

sw_value swi_stack_columns(sw_value left, sw_value right) {
  return swi_concatenate(2, (sw_value[]){left, right}, column_axis(left));
}

sw_value swi_take_rows(sw_value x, sw_value indices) {
  if (swi_failed(x) || swi_failed(indices)) return swi_poison();
  if (row_axis(x) == 0) return swi_gather(x, indices, 0);

  /* The batch becomes one tall matrix, in which each item's rows start further down. */
  swi_type result = *type_of(x);
  int64_t m = row_count(x), n = column_count(x), taken = column_count(indices), items = 1;
  for (int axis = 0; axis < result.rank - 2; axis++) items *= result.shape[axis];
  result.shape[result.rank - 2] = taken;
  sw_dtype dtype = swi_index_dtype(items * m);
  sw_value starts = sw_mul(swi_iota(dtype, SW_INTS(items, taken), 0), m);
  sw_value positions = sw_add(starts, swi_reshape(indices, SW_INTS(items, taken)));
  sw_value rows = swi_gather(swi_reshape(x, SW_INTS(items * m, n)),
                             swi_reshape(positions, SW_INTS(items * taken)), 0);
  return swi_reshape(rows, swi_shape_of(&result));
}

sw_value swi_sorting_order(sw_value vector, bool decreasing) {
  swi_params params = {.sort = {column_axis(vector), decreasing}};
  sw_value positions = swi_iota(SW_I32, swi_shape_of(type_of(vector)), params.sort.axis), out[2];
  SWI_NEED(swi_bind(SWI_SORT, &params, 2, (sw_value[]){vector, positions}, out));
  return out[1];
}

sw_value swi_in_each_row(sw_value vector, int64_t count) {
  return swi_insert_axis(vector, type_of(vector)->rank - 1, count);
}

sw_value swi_in_each_column(sw_value vector, int64_t count) {
  return swi_insert_axis(vector, type_of(vector)->rank, count);
}

sw_value swi_diagonal_mask(sw_ints shape, swi_prim relation, int64_t diagonal) {
  int last = shape.count - 1;
  int64_t m = shape.items[last - 1], n = shape.items[last];
  sw_dtype dtype = swi_index_dtype(m + n);
  diagonal = swi_smaller(swi_larger(diagonal, -m), n);
  sw_value rows = sw_add(swi_iota(dtype, SW_INTS(m), 0), diagonal);
  sw_value columns = swi_iota(dtype, SW_INTS(n), 0);
  sw_value mask = swi_binary(relation, swi_in_each_row(columns, m), swi_in_each_column(rows, n));
  return swi_broadcast(mask, shape, SW_INTS(last - 1, last));
}

sw_value swi_where_diagonal(sw_value x, swi_prim relation, int64_t diagonal, sw_value other) {
  sw_value mask = swi_diagonal_mask(swi_shape_of(type_of(x)), relation, diagonal);
  return swi_ternary(SWI_IFELSE, mask, x, other.id ? other : swi_full_like(x, 0));
}

sw_value swi_identity_like(sw_value like) {
  return swi_where_diagonal(swi_full_like(like, 1), SWI_EQ, 0, SWI_NOTHING);
}

sw_value swi_diagonal_of(sw_value x) {
  swi_type flat = *type_of(x);
  int64_t n = column_count(x), k = diagonal_size(x);
  int last = --flat.rank - 1;
  flat.shape[last] *= n;
  int64_t start[SWI_MAX_RANK] = {0}, strides[SWI_MAX_RANK];
  for (int axis = 0; axis <= last; axis++) strides[axis] = axis == last ? n + 1 : 1;
  sw_value elements = swi_reshape(x, swi_shape_of(&flat));
  flat.shape[last] = k == 0 ? 0 : (k - 1) * (n + 1) + 1;
  return swi_slice(elements, (sw_ints){flat.rank, start}, swi_shape_of(&flat),
                   (sw_ints){flat.rank, strides});
}

sw_value swi_mirror_lower(sw_value x) { return swi_where_diagonal(x, SWI_LE, 0, swi_flip(x)); }

sw_value swi_triangular_solve(sw_value a, sw_value b, unsigned options) {
  swi_params params = {.triangular_solve = {.left = !(options & SWI_SOLVE_RIGHT),
                                            .lower = options & SWI_SOLVE_LOWER,
                                            .unit_diagonal = options & SWI_SOLVE_UNIT,
                                            .transpose = options & SWI_SOLVE_TRANSPOSED}};
  return swi_bind1(SWI_TRIANGULAR_SOLVE, &params, 2, (sw_value[]){a, b});
}

sw_value swi_lu_lower(sw_value factors) {
  sw_value tall = swi_columns(factors, 0, diagonal_size(factors));
  return swi_where_diagonal(tall, SWI_LT, 0, swi_identity_like(tall));
}

sw_value swi_lu_upper(sw_value factors) {
  return swi_triu(swi_rows(factors, 0, diagonal_size(factors)), 0);
}

static sw_value product_of(sw_value vectors) {
  return swi_over_axes(SWI_PROD, vectors, SW_INTS(sw_rank(vectors) - 1));
}

/* Each swap of two rows changes it. */
sw_value swi_lu_parity(sw_value factors, sw_value swaps) {
  sw_value positions = swi_iota(SW_I32, sw_shape(swaps), sw_rank(swaps) - 1);
  sw_value signs = sw_ifelse(sw_eq(swaps, positions), swi_full_like(positions, 1), -1);
  return product_of(swi_convert(signs, sw_dtype_of(factors)));
}

sw_value swi_lu_sign(sw_value factors, sw_value swaps) {
  sw_value signs = swi_unary(SWI_SIGN, swi_diagonal_of(factors));
  sw_value sign = sw_mul(product_of(signs), swi_lu_parity(factors, swaps));
  return sw_ifelse(sw_eq(sign, 0), 1, sign);
}

sw_value swi_lu_solve(sw_value factors, sw_value permutation, sw_value b) {
  sw_value halfway = swi_triangular_solve(factors, swi_take_rows(b, permutation),
                                          SWI_SOLVE_LOWER | SWI_SOLVE_UNIT);
  return swi_triangular_solve(factors, halfway, SWI_SOLVE_UPPER);
}
