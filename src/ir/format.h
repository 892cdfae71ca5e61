/* The printed form of an array's elements, and where the print primitive sends it. */
#ifndef SWI_IR_FORMAT_H
#define SWI_IR_FORMAT_H

#include <swage/print.h>

#include "ir/params.h"

/* How an array is introduced and how much of it is shown. */
typedef struct {
  sw_format_options options;
  sw_convention convention;
  sw_dtype bare;        /* the storage type of a bare value, shown at the array's dtype */
  sw_platform platform; /* named in the footer, unless it is SW_NO_PLATFORM */
} swi_print_style;

/* Appends whole lines. A failure sticks in `text`. */
void swi_format_array(swi_text *text, const swi_type *type, const void *data,
                      const swi_print_style *style);

/* What a back end calls for the print primitive, from any thread. `data` is row-major, on the host.
 */
sw_status swi_print_array(const swi_type *type, const void *data, const swi_params *params);
/* Hands any text to the same printer, and frees it. */
sw_status swi_print_text(swi_text *text);

/* The limits under which it prints. */
void swi_set_print_options(const sw_format_options *options);

#endif
