/* Clocks, which count nanoseconds from some start and never go back. */
#ifndef SWI_SYSTEM_CLOCK_H
#define SWI_SYSTEM_CLOCK_H

#include <stdint.h>

enum { SWI_MILLISECOND = 1000000, SWI_SECOND = 1000000000 };

int64_t swi_nanoseconds(void);
/* The time for which the calling thread has had a core. Windows counts that in ticks of 16 ms,
 * which is too coarse to use, so there a thread seems never to have been without one. */
int64_t swi_thread_nanoseconds(void);
/* Sleeps for about that long, or until a signal comes. */
void swi_sleep(int64_t nanoseconds);

#endif
