/* The process-wide locks that the child of a fork may need. A fork waits until no other thread
 * holds one, so the child finds whole what they guard. */
#ifndef SWI_BASE_LOCKS_H
#define SWI_BASE_LOCKS_H

/* A thread that holds one may take only later ones. The user's code runs under the first two. */
typedef enum {
  SWI_LOCK_JIT_CACHES,
  SWI_LOCK_PRINTER,
  SWI_LOCK_TIERS,
  SWI_LOCK_FOREIGN_CALLS,
  SWI_LOCK_PAGES,
  SWI_LOCK_HANDLES,
  SWI_LOCK_COUNT
} swi_lock_name;

void swi_lock(swi_lock_name name);
void swi_unlock(swi_lock_name name);

/* These enclose a call of another library that a fork must not interrupt: OpenBLAS stops its
 * threads at a fork even in the midst of a job, and the loader's lists may be half written. Any
 * number of threads may be inside. The call must not come back into this library. */
void swi_hold_forks(void);
void swi_allow_forks(void);

#endif
