/* Compiled code, kept on disk between processes. */
#ifndef SWI_NATIVE_CACHE_H
#define SWI_NATIVE_CACHE_H

#include <stdint.h>

/* A handle for dlsym() on the compiled `source`; NULL on failure. */
void *swi_load_compiled(const char *source);
void swi_unload_compiled(void *library);
/* Removes the entries of a cache folder that were used longest ago, until the rest take at most
 * `limit` bytes, and whatever killed processes left there. */
void swi_trim_compiled(const char *folder, int64_t limit);

#endif
