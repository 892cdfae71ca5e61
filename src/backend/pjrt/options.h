/* The options with which XLA compiles. */
#ifndef SWI_PJRT_OPTIONS_H
#define SWI_PJRT_OPTIONS_H

#include "backend/pjrt/pjrt.h"
#include "base/text.h"

/* Appends a CompileOptions message, in the wire format of protocol buffers. */
sw_status swi_put_compile_options(swi_text *message, sw_platform platform);

#endif
