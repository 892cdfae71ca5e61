/* The pool of CPU threads.
 *
 * The caller publishes a job with a number of open seats, and starts on it at once. A thread that
 * wakes in time takes a seat and helps. When no chunk is left the caller closes the seats and waits
 * only for those who sat down, so a thread that is slow to wake delays nobody. */
#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <swage/settings.h>

#include "base/context.h"
#include "base/error.h"

enum {
  MAX_THREADS = 1024,
  STACK_BYTES = 8 << 20,
  SPIN_NS = 100000 /* the gap between two parallel loops of one program */
};

static struct {
  atomic_bool busy; /* held by the caller whose job this is; guards the plain members below */
  void (*work)(void *context, int64_t chunk, int worker);
  void *context;
  int64_t chunks;
  int n_threads;
  pthread_t threads[MAX_THREADS];

  _Atomic int64_t next_chunk;
  atomic_int seats, finished;
  atomic_int sleepers;
  atomic_bool caller_sleeps, stopping;
  pthread_mutex_t lock;
  pthread_cond_t job_posted, seat_left;
} pool;

static atomic_int thread_count; /* 0 until it is first needed */

/* The cores' worth of time that a container allows, or 0 for no limit. */
static long container_quota(void) {
  FILE *file = fopen("/sys/fs/cgroup/cpu.max", "r");
  if (!file) return 0;
  char line[64], *rest = line;
  long quota = fgets(line, sizeof line, file) ? strtol(line, &rest, 10) : 0;
  fclose(file);
  long period = quota > 0 ? strtol(rest, NULL, 10) : 0;
  return period > 0 ? (quota - 1) / period + 1 : 0;
}

static long usable_cores(void) {
  long cores = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef CPU_COUNT
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) cores = CPU_COUNT(&allowed);
#endif
  long quota = container_quota();
  return quota > 0 && quota < cores ? quota : cores;
}

static int starting_count(void) {
  const char *text = getenv("SWAGE_NUM_THREADS");
  char *rest = NULL;
  long count = text ? strtol(text, &rest, 10) : 0;
  if (count < 1 || *rest) count = usable_cores();
  return count < 1 ? 1 : count > MAX_THREADS ? MAX_THREADS : (int)count;
}

int sw_threads(void) {
  int count = atomic_load_explicit(&thread_count, memory_order_relaxed);
  if (count > 0) return count;
  atomic_compare_exchange_strong(&thread_count, &count, starting_count());
  return atomic_load(&thread_count);
}

sw_status sw_set_threads(int count) {
  if (count < 1 || count > MAX_THREADS)
    return swi_refuse("the number of threads must be from 1 to %d, not %d", MAX_THREADS, count);
  atomic_store(&thread_count, count);
  return SW_OK;
}

static void relax(void) {
#if defined(__x86_64__) || defined(__i386__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __asm__ volatile("isb");
#endif
}

static void run_chunks(int worker) {
  for (int64_t chunk; (chunk = atomic_fetch_add(&pool.next_chunk, 1)) < pool.chunks;)
    pool.work(pool.context, chunk, worker);
}

static bool has_call(void) { return atomic_load(&pool.seats) > 0 || atomic_load(&pool.stopping); }

static void await_call(void) {
  for (int64_t end = swi_nanoseconds() + SPIN_NS; swi_nanoseconds() < end;) {
    if (has_call()) return;
    relax();
  }
  pthread_mutex_lock(&pool.lock);
  atomic_fetch_add(&pool.sleepers, 1);
  while (!has_call()) pthread_cond_wait(&pool.job_posted, &pool.lock);
  atomic_fetch_sub(&pool.sleepers, 1);
  pthread_mutex_unlock(&pool.lock);
}

/* Passing through the lock ensures that a thread about to sleep has seen the news or is asleep. */
static void wake(pthread_cond_t *condition, int threads) {
  pthread_mutex_lock(&pool.lock);
  pthread_mutex_unlock(&pool.lock);
  for (int i = 0; i < threads; i++) pthread_cond_signal(condition);
}

static void *serve(void *unused) {
  while (!atomic_load(&pool.stopping)) {
    await_call();
    int seat = atomic_load(&pool.seats);
    if (seat == 0 || !atomic_compare_exchange_strong(&pool.seats, &seat, seat - 1)) continue;
    run_chunks(seat);
    atomic_fetch_add(&pool.finished, 1);
    if (atomic_load(&pool.caller_sleeps)) wake(&pool.seat_left, 1);
  }
  return unused;
}

static void await_helpers(int seated) {
  for (int64_t end = swi_nanoseconds() + SPIN_NS; swi_nanoseconds() < end;) {
    if (atomic_load(&pool.finished) == seated) return;
    relax();
  }
  pthread_mutex_lock(&pool.lock);
  atomic_store(&pool.caller_sleeps, true);
  while (atomic_load(&pool.finished) != seated) pthread_cond_wait(&pool.seat_left, &pool.lock);
  atomic_store(&pool.caller_sleeps, false);
  pthread_mutex_unlock(&pool.lock);
}

/* Also runs in the child of a fork, which has none of the threads and may have a held lock. */
static void reset_pool(void) {
  pool.n_threads = 0;
  atomic_store(&pool.seats, 0);
  atomic_store(&pool.sleepers, 0);
  atomic_store(&pool.caller_sleeps, false);
  atomic_store(&pool.busy, false);
  pthread_mutex_init(&pool.lock, NULL);
  pthread_cond_init(&pool.job_posted, NULL);
  pthread_cond_init(&pool.seat_left, NULL);
}

static void prepare_pool(void) {
  reset_pool();
  pthread_atfork(NULL, NULL, reset_pool);
}

/* The threads block every signal, so that the application's handlers run only on threads of its
 * own. */
static void start_threads(int wanted) {
  pthread_attr_t attributes;
  if (pthread_attr_init(&attributes) != 0) return;
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  sigset_t all, previous;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  while (pool.n_threads < wanted &&
         pthread_create(&pool.threads[pool.n_threads], &attributes, serve, NULL) == 0)
    pool.n_threads++;
  pthread_sigmask(SIG_SETMASK, &previous, NULL);
  pthread_attr_destroy(&attributes);
}

/* No thread may outlive the library's code, which an application can unload. The pool stays busy
 * after. */
__attribute__((destructor)) static void stop_threads(void) {
  if (atomic_exchange(&pool.busy, true) || pool.n_threads == 0) return;
  atomic_store(&pool.stopping, true);
  wake(&pool.job_posted, pool.n_threads);
  for (int i = 0; i < pool.n_threads; i++) pthread_join(pool.threads[i], NULL);
}

static bool claim_pool(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, prepare_pool);
  return !atomic_exchange(&pool.busy, true);
}

void swi_parallel_for(int64_t chunks, int max_workers,
                      void (*work)(void *context, int64_t chunk, int worker), void *context) {
  int workers = chunks < max_workers ? (int)chunks : max_workers;
  if (workers > 1) {
    int threads = sw_threads();
    if (workers > threads) workers = threads;
  }
  if (workers <= 1 || !claim_pool()) {
    for (int64_t chunk = 0; chunk < chunks; chunk++) work(context, chunk, 0);
    return;
  }

  int seats = workers - 1;
  if (pool.n_threads < seats) start_threads(seats);
  pool.work = work;
  pool.context = context;
  pool.chunks = chunks;
  atomic_store(&pool.next_chunk, 0);
  atomic_store(&pool.finished, 0);
  atomic_store(&pool.seats, seats);
  if (atomic_load(&pool.sleepers) > 0) wake(&pool.job_posted, seats);

  run_chunks(0);
  await_helpers(seats - atomic_exchange(&pool.seats, 0));
  atomic_store(&pool.busy, false);
}
