/* The process-wide locks, and what a fork does with them. */
#include "base/locks.h"

#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

/* Each on a cache line of its own. */
static struct {
  _Alignas(64) pthread_mutex_t mutex;
} locks[] = {{PTHREAD_MUTEX_INITIALIZER}, {PTHREAD_MUTEX_INITIALIZER}, {PTHREAD_MUTEX_INITIALIZER},
             {PTHREAD_MUTEX_INITIALIZER}, {PTHREAD_MUTEX_INITIALIZER}, {PTHREAD_MUTEX_INITIALIZER}};
_Static_assert(sizeof locks / sizeof *locks == SWI_LOCK_COUNT, "one mutex per name");

static atomic_int foreign_calls;

void swi_lock(swi_lock_name name) { pthread_mutex_lock(&locks[name].mutex); }
void swi_unlock(swi_lock_name name) { pthread_mutex_unlock(&locks[name].mutex); }

void swi_hold_forks(void) {
  swi_lock(SWI_LOCK_FOREIGN_CALLS);
  foreign_calls++;
  swi_unlock(SWI_LOCK_FOREIGN_CALLS);
}

void swi_allow_forks(void) { foreign_calls--; }

static void before_fork(void) {
  for (swi_lock_name name = 0; name < SWI_LOCK_COUNT; name++) {
    swi_lock(name);
    while (name == SWI_LOCK_FOREIGN_CALLS && foreign_calls > 0)
      nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
  }
}

static void after_fork(void) {
  for (swi_lock_name name = 0; name < SWI_LOCK_COUNT; name++) swi_unlock(name);
}

/* Later handlers run first, so ours waits for BLAS before that of BLAS stops its threads. */
__attribute__((constructor)) static void watch_forks(void) {
  pthread_atfork(before_fork, after_fork, after_fork);
}
