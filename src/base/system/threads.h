/* Threads, and what they wait on. These are POSIX threads everywhere, since MinGW has them too. */
#ifndef SWI_SYSTEM_THREADS_H
#define SWI_SYSTEM_THREADS_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#include "base/system/clock.h"

typedef pthread_t swi_thread;
enum { SWI_STACK_BYTES = 8 << 20 };

/* Runs run(data) on a new thread with such a stack and the caller's floating-point settings. It
 * takes no signals, so the application's handlers run only on threads of its own. False if the
 * system has no thread to give; that records no error. */
bool swi_start_thread(swi_thread *thread, void *(*run)(void *data), void *data);
static inline void swi_join_thread(swi_thread thread) { pthread_join(thread, NULL); }
static inline swi_thread swi_this_thread(void) { return pthread_self(); }
static inline bool swi_is_this_thread(swi_thread t) { return pthread_equal(t, pthread_self()); }
/* Offers the core to any other thread that wants it. */
void swi_yield(void);

/* Marks a function that joins threads at exit, and when the library is unloaded. Windows allows
 * that at neither time. There it never runs, and the library is never unloaded. */
#ifdef _WIN32
#define SWI_AT_UNLOAD __attribute__((unused))
#else
#define SWI_AT_UNLOAD __attribute__((destructor))
#endif

/* A static one starts as SWI_MUTEX_INIT. Any other needs swi_mutex_init(), and then the free. */
typedef pthread_mutex_t swi_mutex;
#define SWI_MUTEX_INIT PTHREAD_MUTEX_INITIALIZER
static inline void swi_mutex_init(swi_mutex *mutex) { pthread_mutex_init(mutex, NULL); }
static inline void swi_mutex_free(swi_mutex *mutex) { pthread_mutex_destroy(mutex); }
static inline void swi_mutex_lock(swi_mutex *mutex) { pthread_mutex_lock(mutex); }
static inline void swi_mutex_unlock(swi_mutex *mutex) { pthread_mutex_unlock(mutex); }

/* A condition variable. A wait gives up the mutex meanwhile, and may end for no reason. */
typedef pthread_cond_t swi_condition;
static inline void swi_condition_init(swi_condition *c) { pthread_cond_init(c, NULL); }
static inline void swi_condition_free(swi_condition *c) { pthread_cond_destroy(c); }
static inline void swi_condition_signal(swi_condition *c) { pthread_cond_signal(c); }
static inline void swi_condition_wait(swi_condition *c, swi_mutex *m) { pthread_cond_wait(c, m); }
static inline void swi_condition_wait_for(swi_condition *c, swi_mutex *m, int64_t nanoseconds) {
  struct timespec end;
  clock_gettime(CLOCK_REALTIME, &end);
  nanoseconds += end.tv_nsec;
  end.tv_sec += nanoseconds / SWI_SECOND;
  end.tv_nsec = (long)(nanoseconds % SWI_SECOND);
  pthread_cond_timedwait(c, m, &end);
}

/* The first call with a flag runs `run`, and the others wait until that has returned. */
typedef pthread_once_t swi_once_flag;
#define SWI_ONCE_INIT PTHREAD_ONCE_INIT
static inline void swi_once(swi_once_flag *flag, void (*run)(void)) { pthread_once(flag, run); }

/* Has end(data) called at the end of each thread that has set a `data`. On macOS and Windows the
 * thread's _Thread_local variables may be freed first, and then start again from their first
 * values. So `data` must not point into one. */
typedef pthread_key_t swi_thread_end;
static inline bool swi_thread_end_init(swi_thread_end *key, void (*end)(void *data)) {
  return pthread_key_create(key, end) == 0;
}
static inline void swi_at_thread_end(swi_thread_end key, void *data) {
  pthread_setspecific(key, data);
}

/* Has these called before each fork(), and after it on either side. Any may be NULL. */
void swi_at_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void));

#endif
