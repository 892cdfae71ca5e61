/* Threads on POSIX systems. */
#include "base/system/threads.h"

#ifndef _WIN32

#include <sched.h>
#include <signal.h>

bool swi_start_thread(swi_thread *thread, void *(*run)(void *data), void *data) {
  pthread_attr_t attributes;
  if (pthread_attr_init(&attributes) != 0) return false;
  pthread_attr_setstacksize(&attributes, SWI_STACK_BYTES);
  sigset_t all, previous;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  int error = pthread_create(thread, &attributes, run, data);
  pthread_sigmask(SIG_SETMASK, &previous, NULL);
  pthread_attr_destroy(&attributes);
  return error == 0;
}

void swi_yield(void) { sched_yield(); }

void swi_at_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void)) {
  pthread_atfork(before, in_parent, in_child);
}

#endif
