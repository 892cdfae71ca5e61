/* An array's elements on the host, for code that prints or stores them. */
#ifndef SWI_IO_HOST_H
#define SWI_IO_HOST_H

#include "runtime/array.h"

/* A new reference to the row-major elements of an array, on the host, and the array's type. NULL
 * for anything else: the error says what `x` is. */
swi_buffer *swi_host_elements(sw_value x, const swi_type **type);
/* An array on the default device from elements on the host. Takes over the reference; NULL gives
 * the last error as poison. */
sw_value swi_array_from_host(const swi_type *type, swi_buffer *elements);

#endif
