/* Keeps OpenBLAS, and Apple's Accelerate, on the calling thread during our calls of LAPACK.
 *
 * The threads of OpenBLAS meet after each of a factorisation's thousands of steps, and spin until
 * all are there. On a busy machine that takes over ten times as long as one thread does, and on an
 * idle one they gain nothing below order 500. The bits of a result would also depend on their
 * number.
 *
 * The setting belongs to the whole process, so the last call to leave puts it back.
 *
 * The threads of Accelerate crash in the child of a fork. It has a setting from macOS 15 on, which
 * belongs to each thread. */
#include "backend/dense/fortran.h"

#ifdef SWI_BLAS

#include "base/locks.h"
#include "base/system/library.h"
#include "base/system/threads.h"

/* Under `lock`, which a fork never finds held: it waits for all calls to end. */
static struct {
  swi_mutex lock;
  bool looked;
  int (*get_threads)(void); /* NULL for another BLAS */
  void (*set_threads)(int);
  int calls, hosts_threads;
  int (*get_threading)(void); /* NULL but for Accelerate */
  int (*set_threading)(int);
} blas = {.lock = SWI_MUTEX_INIT};

enum { SINGLE_THREADED = 1 };
static _Thread_local int hosts_threading;

void swi_enter_lapack(void) {
  swi_hold_forks();
  swi_mutex_lock(&blas.lock);
  if (!blas.looked) {
    *(void **)&blas.get_threads = swi_find_symbol(NULL, "openblas_get_num_threads");
    *(void **)&blas.set_threads = swi_find_symbol(NULL, "openblas_set_num_threads");
    *(void **)&blas.get_threading = swi_find_symbol(NULL, "BLASGetThreading");
    *(void **)&blas.set_threading = swi_find_symbol(NULL, "BLASSetThreading");
    blas.looked = true;
  }
  if (blas.calls++ == 0 && blas.get_threads && blas.set_threads) {
    blas.hosts_threads = blas.get_threads();
    if (blas.hosts_threads > 1) blas.set_threads(1);
  }
  swi_mutex_unlock(&blas.lock);
  if (!blas.get_threading || !blas.set_threading) return;
  hosts_threading = blas.get_threading();
  blas.set_threading(SINGLE_THREADED);
}

void swi_leave_lapack(void) {
  if (blas.get_threading && blas.set_threading) blas.set_threading(hosts_threading);
  swi_mutex_lock(&blas.lock);
  if (--blas.calls == 0 && blas.hosts_threads > 1) blas.set_threads(blas.hosts_threads);
  swi_mutex_unlock(&blas.lock);
  swi_allow_forks();
}

#endif
