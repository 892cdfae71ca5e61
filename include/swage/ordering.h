/* The order in which a sparse factorisation eliminates columns. It decides the time and memory that
 * the factor takes, and changes results only by rounding.
 *
 * Where a plain order causes little fill, as in a band, the library takes that. Otherwise it asks
 * the hook below, or else SuiteSparse's AMD if it was built with that. */
#ifndef SWAGE_ORDERING_H
#define SWAGE_ORDERING_H

#include "core.h"

/* The pattern is a lower triangle: column j has rows[starts[j]] to rows[starts[j + 1] - 1], which
 * ascend from j itself. Set order[k] to the column that is eliminated k-th. All count from 0. To
 * fail, return sw_check(sw_error(...)). */
typedef sw_status sw_ordering(void *data, int32_t size, const int64_t *starts, const int32_t *rows,
                              int32_t *order);

/* For the calling thread. NULL removes it. */
SW_API void sw_set_sparse_ordering(sw_ordering *hook, void *data);

#endif
