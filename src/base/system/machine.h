/* The machine's cores and memory. */
#ifndef SWI_SYSTEM_MACHINE_H
#define SWI_SYSTEM_MACHINE_H

#include <stddef.h>

#include "base/text.h"

/* Writes the kind of system, as in "Linux x86_64". */
void swi_name_system(swi_text *text);

/* What this process may use: the machine's, or less if its affinity or a container says so. Each
 * call asks the system again. */
int swi_count_cores(void);
double swi_count_memory(void);

/* The number of the calling thread's core. Only Linux tells them apart; elsewhere it is -1. */
int swi_current_core(void);
/* Moves the calling thread to another core, if it is on this one and may run elsewhere. */
void swi_leave_core(int core);

/* Fresh pages, huge ones where they can be had. `size` is a multiple of 64 kB. NULL on failure,
 * which it does not record. */
void *swi_map_pages(size_t size);
/* Takes the whole of one such block. */
void swi_unmap_pages(void *memory, size_t size);

#endif
