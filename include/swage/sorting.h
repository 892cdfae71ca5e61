/* Sorting and searching.
 *
 * Indices have the default integer dtype, and follow the convention in force: where several axes
 * are pooled, they count through them in its element order. */
#ifndef SWAGE_SORTING_H
#define SWAGE_SORTING_H

#include "reduction.h"

/* Along `axis`, or with SW_FLAT the flattened array; a scalar is an error. Sorts are stable, NaN is
 * the greatest value, and -0 equals 0. */
SW_API sw_value sw_sort(sw_value x, int axis, bool decreasing);
/* The permutation that does so. */
SW_API sw_value sw_order(sw_value x, int axis, bool decreasing);

/* The `k` largest numbers, descending, on one axis where the lowest of `axes` stood. Ties keep
 * their order. NaN ranks highest, or lowest if its sign is negative. Takes SW_WITH_INDICES. */
SW_API sw_value sw_top_k(sw_value x, int64_t k, sw_ints axes, unsigned flags);

/* The index of the first extreme, or unless SW_SKIP_NAN is given, of the first NaN. Takes
 * SW_KEEP_AXES. An empty axis among `axes` is an error. */
SW_API sw_value sw_which_max(sw_value x, sw_ints axes, unsigned flags);
SW_API sw_value sw_which_min(sw_value x, sw_ints axes, unsigned flags);

#endif
