/* The process-wide locks, and what a fork does with them. */
#include "base/locks.h"

#include <stdatomic.h>

#include "base/system/clock.h"
#include "base/system/threads.h"

/* Each on a cache line of its own. */
static struct {
  _Alignas(64) swi_mutex mutex;
} locks[] = {{SWI_MUTEX_INIT}, {SWI_MUTEX_INIT}, {SWI_MUTEX_INIT},
             {SWI_MUTEX_INIT}, {SWI_MUTEX_INIT}, {SWI_MUTEX_INIT}};
_Static_assert(sizeof locks / sizeof *locks == SWI_LOCK_COUNT, "one mutex per name");

static atomic_int foreign_calls;

void swi_lock(swi_lock_name name) { swi_mutex_lock(&locks[name].mutex); }
void swi_unlock(swi_lock_name name) { swi_mutex_unlock(&locks[name].mutex); }

void swi_hold_forks(void) {
  swi_lock(SWI_LOCK_FOREIGN_CALLS);
  foreign_calls++;
  swi_unlock(SWI_LOCK_FOREIGN_CALLS);
}

void swi_allow_forks(void) { foreign_calls--; }

static void before_fork(void) {
  for (swi_lock_name name = 0; name < SWI_LOCK_COUNT; name++) {
    swi_lock(name);
    while (name == SWI_LOCK_FOREIGN_CALLS && foreign_calls > 0) swi_sleep(SWI_MILLISECOND / 10);
  }
}

static void after_fork(void) {
  for (swi_lock_name name = 0; name < SWI_LOCK_COUNT; name++) swi_unlock(name);
}

/* Later handlers run first, so ours waits for BLAS before that of BLAS stops its threads. */
__attribute__((constructor)) static void watch_forks(void) {
  swi_at_fork(before_fork, after_fork, after_fork);
}
