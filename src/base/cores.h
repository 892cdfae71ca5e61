/* The cores that threads run on. Only Linux tells them apart; elsewhere these do nothing. */
#ifndef SWI_BASE_CORES_H
#define SWI_BASE_CORES_H

/* The number of the calling thread's core, or -1. */
int swi_current_core(void);
/* Moves the calling thread to another core, if it is on this one and may run elsewhere. */
void swi_leave_core(int core);

#endif
