/* Keeps OpenBLAS on the calling thread during our calls of LAPACK.
 *
 * Its threads meet after each of a factorisation's thousands of steps, and spin until all are
 * there. On a busy machine that takes over ten times as long as one thread does, and on an idle one
 * they gain nothing below order 500. The bits of a result would also depend on their number.
 *
 * The setting belongs to the whole process, so the last call to leave puts it back. */
#include "backend/dense/fortran.h"

#ifdef SWI_BLAS

#include <dlfcn.h>
#include <pthread.h>

#include "base/locks.h"

/* Under `lock`, which a fork never finds held: it waits for all calls to end. */
static struct {
  pthread_mutex_t lock;
  bool looked;
  int (*get_threads)(void); /* NULL for another BLAS */
  void (*set_threads)(int);
  int calls, hosts_threads;
} blas = {.lock = PTHREAD_MUTEX_INITIALIZER};

void swi_enter_lapack(void) {
  swi_hold_forks();
  pthread_mutex_lock(&blas.lock);
  if (!blas.looked) {
    *(void **)&blas.get_threads = dlsym(RTLD_DEFAULT, "openblas_get_num_threads");
    *(void **)&blas.set_threads = dlsym(RTLD_DEFAULT, "openblas_set_num_threads");
    blas.looked = true;
  }
  if (blas.calls++ == 0 && blas.get_threads && blas.set_threads) {
    blas.hosts_threads = blas.get_threads();
    if (blas.hosts_threads > 1) blas.set_threads(1);
  }
  pthread_mutex_unlock(&blas.lock);
}

void swi_leave_lapack(void) {
  pthread_mutex_lock(&blas.lock);
  if (--blas.calls == 0 && blas.hosts_threads > 1) blas.set_threads(blas.hosts_threads);
  pthread_mutex_unlock(&blas.lock);
  swi_allow_forks();
}

#endif
