/* Large blocks of host memory, straight from the system.
 *
 * Touching a fresh page costs more than most kernels spend on it, so blocks use huge pages where
 * they can, and freed ones wait in a cache. */
#ifndef SWI_BACKEND_PAGES_H
#define SWI_BACKEND_PAGES_H

#include <stddef.h>

/* The size from which malloc() tends to give memory back to the system. */
enum { SWI_LARGE_BYTES = 64 << 10 };

/* Aligned to a page and not initialised. NULL on failure, which it records. */
void *swi_pages_new(size_t size);
/* `size` is the one that the block was asked with. */
void swi_pages_free(void *memory, size_t size);

#endif
