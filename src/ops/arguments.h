/* Checking the arguments of array functions. All of these need the scope of a SWI_OP(). */
#ifndef SWI_OPS_ARGUMENTS_H
#define SWI_OPS_ARGUMENTS_H

#include "runtime/promote.h"
#include "runtime/tree.h"

/* Gives the main operand of a function a dtype, which must be in `allowed`, and returns its type;
 * NULL on failure. Until the scope closes, new arrays go to the device of *x. */
const swi_type *swi_take(sw_value *x, unsigned allowed);
/* The items of a list of at least one operand, in scratch memory. */
sw_status swi_take_list(sw_value list, swi_values *operands);
/* A list of `items`, with the names of the list `like`. */
sw_value swi_list_like(sw_value like, const sw_value *items);

/* Whether an optional argument is a zeroed handle or sw_null(). */
bool swi_is_omitted(sw_value argument);
sw_status swi_require_flags(unsigned flags, unsigned allowed);
sw_status swi_require_rank(const char *what, sw_value x, int rank);
sw_status swi_require_per_axis(const char *what, sw_ints list, int rank);

/* The row-major elements of an array or a bare value, on the host. NULL on failure. */
const void *swi_known_elements(const char *what, sw_value x);
/* One of them as a double. */
double swi_element_at(const void *elements, sw_dtype dtype, int64_t position);

#endif
