/* Lists of values, for passes that put the operands of a new statement together and take its
 * results apart. They name each piece, and leave the offsets to this file:
 *
 *   swi_values operands = SWI_JOIN(carry, swi_chosen(captures, moving));
 *   ...
 *   swi_values carry = swi_next(&results, n_carry), ys = results;
 *
 * New lists are in scratch memory. One that could not be made has NULL items, as has any made from
 * it, so that a chain needs one test, at its end. */
#ifndef SWI_TRANSFORM_VALUES_H
#define SWI_TRANSFORM_VALUES_H

#include "ir/graph.h"
#include "runtime/tree.h"

/* Existing values as a list, without a copy. */
static inline swi_values swi_view(const sw_value *items, int count) {
  static sw_value none;
  return (swi_values){count, count ? (sw_value *)items : &none};
}
/* Splits off the first `count` of `rest`. */
swi_values swi_next(swi_values *rest, int count);

/* Zeroed handles. */
static inline swi_values swi_blank(int count) { return (swi_values){count, swi_new_values(count)}; }
swi_values swi_join(int count, const swi_values *lists);
#define SWI_JOIN(...)                                                                              \
  swi_join(SWI_COUNT_OF(((swi_values[]){__VA_ARGS__})), (swi_values[]){__VA_ARGS__})
/* Those that `flags` selects. */
swi_values swi_chosen(swi_values list, const bool *flags);
/* With an array of zeros, of its node's type, for each zeroed handle that `flags` selects; and
 * without the others. */
swi_values swi_chosen_arrays(swi_values tangents, const swi_node *const *nodes, const bool *flags);

/* The inverse of swi_chosen(): takes from `rest` a value for each place that `flags` selects, and
 * leaves the other places as they are. */
void swi_deal(swi_values *rest, const bool *flags, swi_values places);
/* Copies the list, or fails if it could not be made. */
sw_status swi_store(sw_value *to, swi_values from);

/* Scratch memory; NULL on failure. */
static inline bool *swi_new_flags(int count) { return swi_scratch((size_t)count, sizeof(bool)); }
int swi_count_flags(int count, const bool *flags);

/* SW_OK unless one of the values is poison. Zeroed handles pass. */
sw_status swi_check_values(int count, const sw_value *values);

#endif
