/* Gathers and scatters at known indices. Those that move nothing are left out, and a scatter that
 * only permutes becomes a gather, which fuses. So a product with a diagonal matrix is elementwise,
 * and one with an indicator matrix is a gather. */
#include "ops/entrywise.h"

#include "backend/sparse/entries.h"
#include "ops/layout.h"

int32_t *swi_new_indices(int64_t count) {
  if (swi_check_entry_count(count) != SW_OK) return NULL;
  return swi_scratch((size_t)count + 1, sizeof(int32_t));
}

static sw_value index_vector(int64_t count, const int32_t *indices) {
  return swi_constant(&(swi_type){SW_I32, 1, {count}}, indices);
}

sw_value swi_take_at(sw_value x, int axis, int64_t count, const int32_t *indices) {
  if (swi_failed(x)) return x;
  axis += sw_rank(x);
  int64_t same = 0;
  while (same < count && indices[same] == same) same++;
  if (same < count) return swi_gather(x, index_vector(count, indices), axis);
  return count == sw_size(x, axis) ? x : swi_slice_axis(x, axis, 0, count);
}

/* Sets the inverse, and tells whether there is one. */
static bool invert(int64_t count, const int32_t *indices, int32_t *inverse) {
  for (int64_t p = 0; p < count; p++) inverse[indices[p]] = (int32_t)p;
  for (int64_t p = 0; p < count; p++)
    if (inverse[indices[p]] != p) return false;
  return true;
}

sw_value swi_add_at(sw_value x, int axis, int64_t size, const int32_t *indices) {
  if (swi_failed(x)) return x;
  int64_t count = sw_size(x, axis);
  if (count == size) {
    int32_t *inverse = swi_new_indices(count);
    if (!inverse) return swi_poison();
    if (invert(count, indices, inverse)) return swi_take_at(x, axis, count, inverse);
  }
  swi_type sums = *swi_type_of(x);
  sums.shape[sums.rank + axis] = size;
  return swi_scatter(swi_zeros(&sums), index_vector(count, indices), x, sums.rank + axis, true,
                     false);
}

/* Where each entry lies in a row-major matrix. */
static int32_t *offsets_of(sw_sparse_pattern a) {
  if ((int64_t)a.n_rows * a.n_columns > INT32_MAX) {
    swi_record(SW_ERR_LIMIT, "a sparse matrix of %d by %d is too large to make dense", a.n_rows,
               a.n_columns);
    return NULL;
  }
  int32_t *offsets = swi_new_indices(a.count);
  for (int32_t p = 0; offsets && p < a.count; p++)
    offsets[p] = a.rows[p] * a.n_columns + a.columns[p];
  return offsets;
}

sw_value swi_spread_entries(sw_sparse_pattern a, sw_value values) {
  const swi_type *type = swi_type_of(values);
  const int32_t *offsets = type ? offsets_of(a) : NULL;
  if (!offsets) return swi_poison();
  if (type->rank == SWI_MAX_RANK)
    return swi_error(SW_ERR_LIMIT, "an array has at most %d axes", SWI_MAX_RANK);
  swi_type matrices = *type;
  matrices.shape[matrices.rank - 1] = a.n_rows;
  matrices.shape[matrices.rank++] = a.n_columns;
  return swi_reshape(swi_add_at(values, -1, (int64_t)a.n_rows * a.n_columns, offsets),
                     swi_shape_of(&matrices));
}

sw_value swi_read_entries(sw_sparse_pattern a, sw_value matrices) {
  const swi_type *type = swi_type_of(matrices);
  const int32_t *offsets = type ? offsets_of(a) : NULL;
  if (!offsets) return swi_poison();
  swi_axes flat = swi_merge_axes(type, type->rank - 2, type->rank);
  return swi_take_at(swi_reshape(matrices, swi_ints(&flat)), -1, a.count, offsets);
}

sw_value swi_multiply_entries(sw_sparse_pattern a, sw_value values, sw_value x) {
  if (swi_failed(values) || swi_failed(x)) return swi_poison();
  int rank = sw_rank(values), axis = rank - 1 - sw_rank(x);
  if (axis == -2) values = swi_insert_axis(values, rank, sw_size(x, -1));
  sw_value terms = swi_binary(SWI_MUL, values, swi_take_at(x, axis, a.count, a.columns));
  return swi_add_at(terms, axis, a.n_rows, a.rows);
}
