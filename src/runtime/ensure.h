/* Errors that depend on the elements of arrays: raised at once outside a trace, and by the program
 * when it runs inside one. */
#ifndef SWI_RUNTIME_ENSURE_H
#define SWI_RUNTIME_ENSURE_H

#include "runtime/bind.h"

/* Binds a check that every element of `ok` is true. `values` have its shape, and each "{}" in the
 * message stands for the next of them at the first element that is not. */
sw_status swi_ensure(sw_value ok, int n_values, const sw_value *values, const char *format, ...)
    SW_PRINTF(4);
/* Whether every element of `ok` is known to be true, which in a trace it never is. */
bool swi_holds_now(sw_value ok);

/* Whether each element of the typed `x`, truncated, is among the values of an integer `dtype`. */
sw_value swi_fits(sw_value x, sw_dtype dtype);
/* An error unless they all are, or for bool, unless none is NaN. */
sw_status swi_ensure_fits(sw_value x, sw_dtype dtype);
/* As swi_convert(), but what would come out as another number is an error: NaN in all but a float,
 * and a value out of range. Only an integer that becomes unsigned wraps. */
sw_value swi_convert_checked(sw_value x, sw_dtype dtype);

#endif
