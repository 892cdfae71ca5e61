/* Putting the entries of a sparse matrix in order, by a radix sort on rows and then on columns. */
#include "backend/sparse/entries.h"

#include <string.h>

#include "base/alloc.h"
#include "base/error.h"

static bool is_sorted(sw_sparse_pattern a) {
  for (int32_t p = 1; p < a.count; p++)
    if (a.columns[p] != a.columns[p - 1] ? a.columns[p] < a.columns[p - 1]
                                         : a.rows[p] < a.rows[p - 1])
      return false;
  return true;
}

/* A stable counting sort of the entries listed in `from`. */
static bool sort_by(const int32_t *keys, int32_t limit, int32_t count, const int32_t *from,
                    int32_t *to) {
  int32_t *next = swi_calloc((size_t)limit + 1, sizeof *next);
  if (!next) return false;
  for (int32_t p = 0; p < count; p++) next[keys[p] + 1]++;
  for (int32_t key = 1; key < limit; key++) next[key] += next[key - 1];
  for (int32_t k = 0; k < count; k++) to[next[keys[from[k]]]++] = from[k];
  swi_free(next);
  return true;
}

static bool find_order(sw_sparse_pattern a, int32_t *order, int32_t *spare) {
  for (int32_t p = 0; p < a.count; p++) order[p] = p;
  return is_sorted(a) || (sort_by(a.rows, a.n_rows, a.count, order, spare) &&
                          sort_by(a.columns, a.n_columns, a.count, spare, order));
}

static bool repeats(sw_sparse_pattern a, const int32_t *order, int32_t k) {
  return k > 0 && a.rows[order[k]] == a.rows[order[k - 1]] &&
         a.columns[order[k]] == a.columns[order[k - 1]];
}

static swi_entries *in_order(sw_sparse_pattern a, const int32_t *order, int32_t *places) {
  int32_t count = 0;
  for (int32_t k = 0; k < a.count; k++) count += !repeats(a, order, k);
  swi_entries *sorted = swi_malloc(sizeof *sorted + 2 * (size_t)count * sizeof *sorted->indices);
  if (!sorted) return NULL;
  int32_t *rows = sorted->indices, *columns = rows + count;
  sorted->pattern = (sw_sparse_pattern){a.n_rows, a.n_columns, count, rows, columns};
  for (int32_t k = 0, place = -1; k < a.count; k++) {
    place += !repeats(a, order, k);
    rows[place] = a.rows[order[k]];
    columns[place] = a.columns[order[k]];
    if (places) places[order[k]] = place;
  }
  return sorted;
}

swi_entries *swi_sort_entries(sw_sparse_pattern given, int32_t *places) {
  int32_t *order = swi_calloc(2 * (size_t)given.count + 1, sizeof *order);
  bool found = order && find_order(given, order, order + given.count);
  swi_entries *sorted = found ? in_order(given, order, places) : NULL;
  swi_free(order);
  return sorted;
}

void swi_find_starts(const sw_sparse_pattern *sorted, int64_t *starts) {
  memset(starts, 0, ((size_t)sorted->n_columns + 1) * sizeof *starts);
  for (int32_t p = 0; p < sorted->count; p++) starts[sorted->columns[p] + 1]++;
  for (int32_t j = 0; j < sorted->n_columns; j++) starts[j + 1] += starts[j];
}

sw_status swi_check_entry_count(int64_t count) {
  if (count <= INT32_MAX) return SW_OK;
  return swi_fail(SW_ERR_LIMIT, "%lld entries of a sparse matrix are more than the limit of %d",
                  (long long)count, INT32_MAX);
}
