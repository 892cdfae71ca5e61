/* How much memory there is. A system may promise more, and end the process that touches it. */
#ifndef SWI_BASE_MEMORY_H
#define SWI_BASE_MEMORY_H

/* The bytes that the machine has, or that a container allows if that is less. */
double swi_usable_memory(void);

#endif
