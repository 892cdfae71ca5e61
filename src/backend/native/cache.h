/* Compiled code, kept on disk between processes. */
#ifndef SWI_NATIVE_CACHE_H
#define SWI_NATIVE_CACHE_H

#include <swage/core.h>

/* One source on its way to being loaded. */
typedef struct swi_build swi_build;

/* Finds the compiler, and copies the environment. So the other functions read none of it, and may
 * run while another thread changes it. NULL on failure. The source must outlive the build. */
swi_build *swi_build_new(const char *source);
void swi_build_free(swi_build *build);
/* A handle for swi_find_symbol(), if the cache has the code. Otherwise NULL, which is no failure.
 */
void *swi_load_cached(swi_build *build);
/* Runs the compiler, and puts its output in the cache. */
sw_status swi_compile_build(swi_build *build);
/* A handle on that output; NULL on failure. */
void *swi_load_build(swi_build *build);

/* All of that in turn, as far as is needed. */
void *swi_load_compiled(const char *source);
void swi_unload_compiled(void *library);
/* Removes the entries of a cache folder that were used longest ago, until the rest take at most
 * `limit` bytes, and whatever killed processes left there. */
void swi_trim_compiled(const char *folder, int64_t limit);

#endif
