/* Writing the loop form as C, or for people to read. */
#ifndef SWI_NATIVE_EMIT_H
#define SWI_NATIVE_EMIT_H

#include "backend/native/form.h"

/* Appends to `source` a translation unit that defines the entry of frame.h, which is static if the
 * unit is standalone. The unit must have had all passes. */
sw_status swi_emit_c(swi_unit *unit, swi_text *source);

/* Appends the loop form as text, at any point between passes. It surveys the unit. */
void swi_print_unit(swi_unit *unit, swi_text *text);

#endif
