/* The patterns of sparse matrices, by rows. All of their memory is scratch. */
#ifndef SWI_TRANSFORM_SPARSITY_ROWS_H
#define SWI_TRANSFORM_SPARSITY_ROWS_H

#include "runtime/handle.h"

typedef struct {
  int32_t n_rows, n_columns;
  int64_t count;    /* of entries */
  int64_t *starts;  /* where each row begins among them, and then `count` */
  int32_t *columns; /* of each entry */
} swi_rows;

static inline int64_t swi_row_length(const swi_rows *rows, int32_t row) {
  return rows->starts[row + 1] - rows->starts[row];
}

/* With zeroed `starts`, and room for `count` entries. */
sw_status swi_rows_init(swi_rows *rows, int32_t n_rows, int32_t n_columns, int64_t count);

/* Which entries to keep, given the row and the column of one. */
typedef bool (*swi_entry_test)(const void *context, int32_t row, int32_t column);

/* The transpose of the entries that pass `test`, or with NULL of all. Each of its rows is in the
 * order of `order`, a permutation of the old rows; with NULL it ascends. */
sw_status swi_transpose_rows(const swi_rows *rows, const int32_t *order, swi_entry_test test,
                             const void *context, swi_rows *transposed);
/* The union of a square pattern and its transpose, and if asked of the diagonal. Its rows are in no
 * order. */
sw_status swi_symmetrise(const swi_rows *rows, bool diagonal, swi_rows *symmetric);
/* The position of an entry in rows that ascend; -1 if there is none. */
int64_t swi_find_entry(const swi_rows *rows, int32_t row, int32_t column);

#endif
