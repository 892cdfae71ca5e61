/* Passing between our buffers and a plugin's. */
#ifndef SWI_PJRT_BUFFERS_H
#define SWI_PJRT_BUFFERS_H

#include "backend/pjrt/plugin.h"

/* SW_NO_DTYPE for one that we do not have. */
sw_dtype swi_pjrt_dtype(int element);

/* A plugin's buffer from row-major host memory. Unless `semantics` is PJRT_HOST_COPY, the memory
 * must outlive it. NULL on failure. */
pjrt_buffer *swi_pjrt_from_host(const swi_plugin *plugin, sw_device device, const void *data,
                                sw_dtype dtype, sw_ints shape, int semantics);
/* The memory of a finished buffer on a CPU. */
sw_status swi_pjrt_address(const swi_plugin *plugin, pjrt_buffer *buffer, void **address);
/* Takes over `buffer`, also on failure. On the host it must be finished. */
swi_buffer *swi_pjrt_adopt(const swi_plugin *plugin, sw_device device, pjrt_buffer *buffer,
                           size_t size);

#endif
