/* Sets of the inputs that a number depends on, which are united in constant time. */
#ifndef SWI_TRANSFORM_SPARSITY_SETS_H
#define SWI_TRANSFORM_SPARSITY_SETS_H

#include "base/alloc.h"

/* Two sets are empty: that of a number which is always zero, and that of any other. A float counts
 * as zero also where it might be 0 * Inf. The set of input `i` alone is SWI_FIRST_INPUT + i. */
typedef int32_t swi_set;
enum { SWI_SET_OF_ZERO, SWI_EMPTY_SET, SWI_FIRST_INPUT };

typedef struct swi_sets swi_sets;

/* NULL on failure. */
swi_sets *swi_sets_new(int32_t n_inputs);
void swi_sets_free(swi_sets *sets);
/* After a failure the sets mean nothing, but are safe to use. This tells of it. */
sw_status swi_sets_status(const swi_sets *sets);

swi_set swi_unite(swi_sets *sets, swi_set smaller, swi_set larger);
/* The set of a + b, and that of a * b. */
static inline swi_set swi_set_of_sum(swi_sets *sets, swi_set a, swi_set b) {
  swi_set smaller = a < b ? a : b, larger = a < b ? b : a;
  return smaller < SWI_FIRST_INPUT || a == b ? larger : swi_unite(sets, smaller, larger);
}
static inline swi_set swi_set_of_product(swi_sets *sets, swi_set a, swi_set b) {
  return a == SWI_SET_OF_ZERO || b == SWI_SET_OF_ZERO ? SWI_SET_OF_ZERO
                                                      : swi_set_of_sum(sets, a, b);
}

/* The set of a long sum. Equal sets come out as one, so a loop that takes the same sum at each step
 * leaves little behind. */
swi_set swi_set_of_total(swi_sets *sets, int64_t count, const swi_set *terms);

/* For the fixed point of a loop: a set that holds `first`, and will hold `later` once it has been
 * closed, even if that is made from the set itself. Each must be closed before any is listed. */
swi_set swi_open_set(swi_sets *sets, swi_set first);
void swi_close_set(swi_sets *sets, swi_set open, swi_set later);

/* Gives the number of members. Those are in *members, in no order, until `sets` is used again. */
int32_t swi_list_set(swi_sets *sets, swi_set set, const int32_t **members);

#endif
