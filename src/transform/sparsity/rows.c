/* Transposing and searching patterns. */
#include "transform/sparsity/rows.h"

#include <string.h>

sw_status swi_rows_init(swi_rows *rows, int32_t n_rows, int32_t n_columns, int64_t count) {
  *rows = (swi_rows){n_rows, n_columns, count, swi_scratch((size_t)n_rows + 1, sizeof(int64_t)),
                     swi_scratch((size_t)count, sizeof(int32_t))};
  return rows->starts && rows->columns ? SW_OK : swi_failure();
}

/* A counting sort. While it fills, each row's start stands at its next free place. */
sw_status swi_transpose_rows(const swi_rows *rows, const int32_t *order, swi_entry_test test,
                             const void *context, swi_rows *transposed) {
  int64_t *starts = swi_scratch((size_t)rows->n_columns + 2, sizeof *starts), *next = starts;
  if (!starts) return swi_failure();
  for (int32_t i = 0; i < rows->n_rows; i++)
    for (int64_t e = rows->starts[i]; e < rows->starts[i + 1]; e++)
      starts[rows->columns[e] + 2] += !test || test(context, i, rows->columns[e]);
  for (int32_t j = 0; j < rows->n_columns; j++) starts[j + 2] += starts[j + 1];
  int64_t count = starts[rows->n_columns + 1];
  int32_t *columns = swi_scratch((size_t)count, sizeof *columns);
  if (!columns) return swi_failure();
  next++;
  for (int32_t k = 0; k < rows->n_rows; k++) {
    int32_t i = order ? order[k] : k;
    for (int64_t e = rows->starts[i]; e < rows->starts[i + 1]; e++)
      if (!test || test(context, i, rows->columns[e])) columns[next[rows->columns[e]]++] = i;
  }
  *transposed = (swi_rows){rows->n_columns, rows->n_rows, count, starts, columns};
  return SW_OK;
}

/* Gives the number of entries of the union, and writes them unless `united` is NULL. `seen` has a
 * zero for each column, before and after. */
static int64_t unite(const swi_rows both[2], bool diagonal, int32_t *seen, swi_rows *united) {
  int64_t count = 0;
  for (int32_t i = 0; i < both->n_rows; i++) {
    if (diagonal) {
      seen[i] = i + 1;
      if (united) united->columns[count] = i;
      count++;
    }
    for (const swi_rows *rows = both; rows < both + 2; rows++) {
      for (int64_t e = rows->starts[i]; e < rows->starts[i + 1]; e++) {
        int32_t j = rows->columns[e];
        if (seen[j] == i + 1) continue;
        seen[j] = i + 1;
        if (united) united->columns[count] = j;
        count++;
      }
    }
    if (united) united->starts[i + 1] = count;
  }
  memset(seen, 0, (size_t)both->n_rows * sizeof *seen);
  return count;
}

sw_status swi_symmetrise(const swi_rows *rows, bool diagonal, swi_rows *symmetric) {
  swi_rows both[2] = {*rows};
  int32_t n = rows->n_rows, *seen = swi_scratch((size_t)n, sizeof *seen);
  if (!seen) return swi_failure();
  SWI_TRY(swi_transpose_rows(rows, NULL, NULL, NULL, &both[1]));
  int64_t count = unite(both, diagonal, seen, NULL);
  *symmetric = both[0];
  if (count == both->count) return SW_OK;
  SWI_TRY(swi_rows_init(symmetric, n, n, count));
  (void)unite(both, diagonal, seen, symmetric);
  return SW_OK;
}

int64_t swi_find_entry(const swi_rows *rows, int32_t row, int32_t column) {
  int64_t low = rows->starts[row], high = rows->starts[row + 1];
  while (low < high) {
    int64_t middle = low + (high - low) / 2;
    if (rows->columns[middle] == column) return middle;
    if (rows->columns[middle] < column)
      low = middle + 1;
    else
      high = middle;
  }
  return -1;
}
