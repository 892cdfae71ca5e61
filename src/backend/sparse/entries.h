/* Putting the entries of a sparse matrix in order. */
#ifndef SWI_SPARSE_ENTRIES_H
#define SWI_SPARSE_ENTRIES_H

#include <swage/sparse.h>

/* A pattern with its own indices, ordered by columns and then by rows, with each place once. */
typedef struct {
  sw_sparse_pattern pattern;
  int32_t indices[];
} swi_entries;

/* The entries of `given`, for swi_free(); NULL on failure. Unless `places` is NULL, places[p] is
 * set to where entry p has gone. The time is linear in the entries, rows and columns. */
swi_entries *swi_sort_entries(sw_sparse_pattern given, int32_t *places);
/* Sets n_columns + 1 `starts`: where the entries of each column begin, and where the last end. */
void swi_find_starts(const sw_sparse_pattern *sorted, int64_t *starts);
/* An error if a pattern cannot have so many entries. */
sw_status swi_check_entry_count(int64_t count);

#endif
