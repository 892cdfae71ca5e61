/* An array's elements as bytes, for code that prints, stores or exports them. */
#ifndef SWI_IO_ELEMENTS_H
#define SWI_IO_ELEMENTS_H

#include "io/stream.h"
#include "runtime/array.h"

/* The type of an array that has data. NULL for anything else: the error says what `x` is. */
const swi_type *swi_array_type(sw_value x);
/* A new reference to the row-major elements of such an array, on the host; NULL on failure. */
swi_buffer *swi_host_elements(sw_value array);
sw_status swi_write_elements(swi_sink *sink, sw_value array);

/* Turns each nonzero byte into 1, which is what kernels take for true. */
void swi_make_bools(char *bytes, size_t count);

/* How elements are stored. The floats of 16 and 8 bits are read as f32. */
typedef enum {
  SWI_STORED_PLAIN,
  SWI_STORED_F16,
  SWI_STORED_BF16,
  SWI_STORED_E4M3,
  SWI_STORED_E5M2
} swi_storage;

int64_t swi_stored_size(const swi_type *type, swi_storage storage);
/* An array on the default device, from the row-major elements at `offset`. The caller has checked
 * that the source is long enough to back the memory that this takes. */
sw_value swi_read_elements(const swi_source *source, int64_t offset, const swi_type *type,
                           swi_storage storage);

#endif
