/* Clocks on POSIX systems. */
#include "base/system/clock.h"

#ifndef _WIN32

#include <time.h>

static int64_t time_on(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return (int64_t)time.tv_sec * SWI_SECOND + time.tv_nsec;
}

int64_t swi_nanoseconds(void) { return time_on(CLOCK_MONOTONIC); }
int64_t swi_thread_nanoseconds(void) { return time_on(CLOCK_THREAD_CPUTIME_ID); }

void swi_sleep(int64_t nanoseconds) {
  nanosleep(&(struct timespec){nanoseconds / SWI_SECOND, nanoseconds % SWI_SECOND}, NULL);
}

#endif
