/* PJRT plugins, as the rest of the library sees them: devices, and moving data to and from them. */
#ifndef SWI_PJRT_PJRT_H
#define SWI_PJRT_PJRT_H

#include "backend/buffer.h"

/* Where a plugin's file is looked for. For swi_free(); NULL on failure. */
char *swi_pjrt_path(sw_platform platform);
/* Whether a plugin's file is there, and this process may use it. Loads nothing. */
bool swi_pjrt_installed(sw_platform platform);
/* Loads the plugin. The error says what is missing and how to get it. */
sw_status swi_pjrt_device_count(sw_platform platform, int *count);

/* A copy on `device` of a buffer that lies on another, and is no view. Either may be the host. */
swi_buffer *swi_pjrt_transfer(swi_buffer *buffer, const swi_type *type, sw_device device);
/* Waits for a buffer that is not on the host. */
sw_status swi_pjrt_await(swi_buffer *buffer);

#endif
