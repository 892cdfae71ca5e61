/* Writing the loop form as C. */
#ifndef SWI_NATIVE_EMIT_H
#define SWI_NATIVE_EMIT_H

#include "backend/native/form.h"

typedef SWI_VEC(const swi_stmt *) swi_calls;

/* Appends to `source` a translation unit that defines the entry of frame.h, which is static if the
 * unit is standalone. Lists in `calls` the statements that it has the host run. Memory must have
 * been planned. A failure shows in source->failed. */
void swi_emit_c(swi_unit *unit, swi_text *source, swi_calls *calls);

#endif
