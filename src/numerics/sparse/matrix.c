/* Making and reading sparse matrices. Each is a list of its values, with its pattern for a label.
 */
#include "numerics/sparse/matrix.h"

#include <string.h>

#include <swage/tree.h>

#include "backend/sparse/entries.h"
#include "ops/elementwise.h"
#include "runtime/tree.h"

static size_t bytes_of(const swi_entries *entries) {
  return 2 * (size_t)entries->pattern.count * sizeof *entries->indices;
}

/* A jitted call hashes its arguments each time, so this reads only the sizes. */
static uint64_t hash_entries(const void *entries) {
  const sw_sparse_pattern *a = entries;
  return swi_mix_bytes(0, (int32_t[]){a->n_rows, a->n_columns, a->count}, 3 * sizeof(int32_t));
}

static bool equal_entries(const void *first, const void *second) {
  const swi_entries *a = first, *b = second;
  return a == b ||
         (a->pattern.n_rows == b->pattern.n_rows && a->pattern.n_columns == b->pattern.n_columns &&
          a->pattern.count == b->pattern.count && memcmp(a->indices, b->indices, bytes_of(a)) == 0);
}

static const sw_static_class patterns = {sizeof patterns, hash_entries, equal_entries, swi_free};

const sw_sparse_pattern *sw_sparse_pattern_of(sw_value a) {
  const swi_list *list = swi_as_list(a);
  if (!list || list->count != 1 || !list->label.id) return NULL;
  const swi_entries *entries = sw_static_payload(list->label, &patterns);
  return entries ? &entries->pattern : NULL;
}

static sw_status read_values(sw_value *values, int32_t count) {
  *values = swi_to_float(*values);
  SWI_TRY(sw_check(*values));
  if (sw_rank(*values) == 0) *values = swi_insert_axis(*values, 0, count);
  SWI_TRY(sw_check(*values));
  if (sw_rank(*values) == 1 && sw_size(*values, 0) == count) return SW_OK;
  return swi_refuse(
      "the values of a sparse matrix with %d entries must be a vector of as many, not %s", count,
      swi_value_name(*values).text);
}

sw_status swi_read_sparse(const char *what, sw_value given, swi_sparse *a) {
  SWI_TRY(sw_check(given));
  const sw_sparse_pattern *pattern = sw_sparse_pattern_of(given);
  if (!pattern)
    return swi_refuse("%s must be a sparse matrix, not %s", what, swi_value_name(given).text);
  const swi_list *list = swi_as_list(given);
  *a = (swi_sparse){*pattern, list->items[0], list->label};
  return read_values(&a->values, pattern->count);
}

sw_value swi_with_values(const swi_sparse *a, sw_value values) {
  return sw_with_label(sw_list(1, &values, (const char *const[]){"values"}), a->label);
}

sw_value swi_assemble(sw_sparse_pattern pattern, sw_value values) {
  int32_t *places = swi_new_indices(pattern.count);
  swi_entries *sorted = places ? swi_sort_entries(pattern, places) : NULL;
  if (!sorted) return swi_poison();
  swi_sparse a = {.pattern = sorted->pattern};
  a.label = sw_static(&patterns, sorted);
  return swi_with_values(&a, swi_add_at(values, -1, a.pattern.count, places));
}

sw_status swi_promote_with(swi_sparse *a, sw_value *x) {
  sw_value both[] = {a->values, *x};
  SWI_TRY(swi_apply_promotion(SWI_TO_FLOAT, SWI_FLOATS, 2, both));
  a->values = both[0];
  *x = both[1];
  return SW_OK;
}

static sw_value sparse(const sw_sparse_pattern *a, sw_value values) {
  if (!a || (a->count > 0 && (!a->rows || !a->columns)))
    return swi_invalid("the pattern is missing");
  if (a->n_rows < 0 || a->n_columns < 0 || a->count < 0)
    return swi_invalid("the pattern has a negative size");
  for (int32_t p = 0; p < a->count; p++)
    if (a->rows[p] < 0 || a->rows[p] >= a->n_rows || a->columns[p] < 0 ||
        a->columns[p] >= a->n_columns)
      return swi_invalid("the entry (%lld, %lld) is outside a matrix of %d by %d",
                         (long long)a->rows[p] + swi_origin(),
                         (long long)a->columns[p] + swi_origin(), a->n_rows, a->n_columns);
  SWI_NEED(read_values(&values, a->count));
  return swi_assemble(*a, values);
}

sw_value sw_sparse(const sw_sparse_pattern *pattern, sw_value values) {
  return SWI_OP("sparse", sparse(pattern, values));
}

static sw_value values_of(sw_value given) {
  swi_sparse a;
  SWI_NEED(swi_read_sparse("the operand", given, &a));
  return swi_share(a.values);
}

sw_value sw_sparse_values(sw_value a) { return SWI_OP("sparse_values", values_of(a)); }

static sw_value dense(sw_value given) {
  swi_sparse a;
  SWI_NEED(swi_read_sparse("the operand", given, &a));
  return swi_spread_entries(a.pattern, a.values);
}

sw_value sw_sparse_dense(sw_value a) { return SWI_OP("sparse_dense", dense(a)); }

static sw_value diagonal(sw_value given) {
  swi_sparse a;
  SWI_NEED(swi_read_sparse("the operand", given, &a));
  int32_t size = a.pattern.n_rows < a.pattern.n_columns ? a.pattern.n_rows : a.pattern.n_columns;
  int32_t *entries = swi_new_indices(size), *rows = swi_new_indices(size), count = 0;
  if (!entries || !rows) return swi_poison();
  for (int32_t p = 0; p < a.pattern.count; p++) {
    if (a.pattern.rows[p] != a.pattern.columns[p]) continue;
    rows[count] = a.pattern.rows[p];
    entries[count++] = p;
  }
  return swi_add_at(swi_take_at(a.values, -1, count, entries), -1, size, rows);
}

sw_value sw_sparse_diagonal(sw_value a) { return SWI_OP("sparse_diagonal", diagonal(a)); }
