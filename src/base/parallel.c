/* The pool of CPU threads.
 *
 * The caller divides the chunks into one share for each worker, opens the gate and starts on its
 * own share at once. A helper that comes in time passes the gate and starts on its share, which
 * tends to be the data that its cache still holds from the loop before. Whoever runs out takes
 * chunks from the others (work stealing). When none is left the caller closes the gate and waits
 * only for those inside, so a helper that is late or absent delays nobody.
 *
 * Between jobs a helper spins for a moment and then sleeps. It also rests while other programs need
 * the cores; see congestion.h. */
#include "base/parallel.h"

#include <stdatomic.h>

#include <swage/settings.h>

#include "base/congestion.h"
#include "base/system/clock.h"
#include "base/system/machine.h"
#include "base/system/threads.h"

enum {
  LINE = 128,       /* bytes that cores pass between them as one: two cache lines on x86-64 */
  IDLE_NS = 250000, /* the gap between two parallel loops of one program */
  WAIT_NS = 100000, /* what it costs the caller to sleep and be woken */
  YIELD_NS = 5000,  /* of spinning, after which a helper offers its core to others */
  FAN_OUT = 4,      /* helpers that each worker wakes, since that is a system call for each */
  WATCH_NS = 10000000
};

/* Two atomic words hold a number of workers above another count. */
enum { WORKER = 1 << 16 };
static int workers_in(uint64_t word) { return (int)(word / WORKER % WORKER); }
static int count_in(uint64_t word) { return (int)(word % WORKER); }

typedef struct {
  _Alignas(LINE) _Atomic int64_t next; /* chunk of its share */
  int64_t end;

  _Alignas(LINE) atomic_bool asleep;
  _Atomic int64_t rests_until;
  swi_mutex lock;
  swi_condition alarm;
  swi_thread thread;
} worker;

static struct {
  _Alignas(LINE) atomic_bool busy; /* held by the caller whose job this is */
  uint64_t jobs;

  /* What helpers watch between jobs. */
  _Alignas(LINE) _Atomic uint64_t notice; /* the job's number, above its workers */
  void (*work)(void *context, int64_t chunk, int worker);
  void *context;
  atomic_int callers_core;
  atomic_bool stopping;

  _Alignas(LINE) _Atomic uint64_t gate; /* the job's workers or 0, above the helpers inside */

  _Alignas(LINE) atomic_int started; /* workers, of which the first is the caller */
  swi_backoff backoff;               /* under the first worker's lock */
  worker workers[SWI_MAX_THREADS];
} pool;

static worker *const caller = &pool.workers[0];

static int number_of(const worker *w) { return (int)(w - pool.workers); }

/* Waiting */

static void relax(void) {
#if defined(__x86_64__) || defined(__i386__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __asm__ volatile("isb");
#endif
}

/* Waits for the alarm, under the worker's lock. It may return early. */
static void doze(worker *self, int64_t nanoseconds) {
  swi_condition_wait_for(&self->alarm, &self->lock, nanoseconds);
}

/* A sleeper sets `asleep` and then looks for news, and a waker gives the news and then looks at
 * `asleep`. So at least one sees the other. */
static void rouse(worker *w) {
  swi_mutex_lock(&w->lock);
  atomic_store(&w->asleep, false);
  swi_mutex_unlock(&w->lock);
  swi_condition_signal(&w->alarm);
}

static void wake(worker *w) {
  if (atomic_load(&w->asleep)) rouse(w);
}

/* The workers form a tree, with the caller at its root. */
static void wake_children(int parent, int workers) {
  for (int i = FAN_OUT * parent + 1; i <= FAN_OUT * (parent + 1) && i < workers; i++)
    wake(&pool.workers[i]);
}

/* Working */

static void run_chunks(int number, int workers) {
  for (int i = 0; i < workers; i++) {
    worker *owner = &pool.workers[(number + i) % workers];
    /* To look first leaves an empty share in its owner's cache. */
    while (atomic_load_explicit(&owner->next, memory_order_relaxed) < owner->end) {
      int64_t chunk = atomic_fetch_add_explicit(&owner->next, 1, memory_order_relaxed);
      if (chunk < owner->end) pool.work(pool.context, chunk, number);
    }
  }
}

/* The job that is open may be a later one than the helper had notice of. */
static void help(int number) {
  int workers = workers_in(atomic_fetch_add(&pool.gate, 1));
  if (number < workers) run_chunks(number, workers);
  if (atomic_fetch_sub(&pool.gate, 1) == 1) wake(caller);
}

static bool all_have_left(void) { return count_in(atomic_load(&pool.gate)) == 0; }

/* A helper that takes longer may have been descheduled, and may need the caller's core. */
static void await_helpers(void (*watch)(void *context), void *context) {
  for (int64_t end = swi_nanoseconds() + WAIT_NS; swi_nanoseconds() < end; relax())
    if (all_have_left()) return;
  for (bool done = false; !done;) {
    swi_mutex_lock(&caller->lock);
    atomic_store(&caller->asleep, true);
    if (!all_have_left()) doze(caller, WATCH_NS);
    atomic_store(&caller->asleep, false);
    swi_mutex_unlock(&caller->lock);
    done = all_have_left();
    if (!done && watch) watch(context);
  }
}

/* Giving way */

/* When a helper's review began, by both clocks. `start` moves on by the time that it sleeps. */
typedef struct {
  int64_t start, had;
} review;

static review begin_review(void) { return (review){swi_nanoseconds(), swi_thread_nanoseconds()}; }

/* The last helper at work goes to rest, and the scheduler can give its core to the one that was
 * starved. So those at work are always the top of the tree. */
static void give_way(int workers, int64_t now) {
  swi_mutex_lock(&caller->lock);
  swi_back_off(&pool.backoff, now);
  int last = workers - 1, started = atomic_load(&pool.started);
  while (last > 1 && atomic_load(&pool.workers[last].rests_until) > now) last--;
  for (int i = last; i < started; i++)
    atomic_store(&pool.workers[i].rests_until, swi_return_time(&pool.backoff, i - last + 1));
  swi_mutex_unlock(&caller->lock);
}

/* No job wakes a helper from this. When it ends, the helper joins any that is still open. */
static void rest(worker *self, int64_t nanoseconds) {
  swi_mutex_lock(&self->lock);
  if (!atomic_load(&pool.stopping)) doze(self, nanoseconds);
  swi_mutex_unlock(&self->lock);
}

/* A helper's life */

static bool has_notice(uint64_t known) {
  return atomic_load(&pool.notice) != known || atomic_load(&pool.stopping);
}

static void sleep_until_notice(worker *self, uint64_t known) {
  swi_mutex_lock(&self->lock);
  atomic_store(&self->asleep, true);
  if (has_notice(known)) atomic_store(&self->asleep, false);
  while (atomic_load(&self->asleep)) swi_condition_wait(&self->alarm, &self->lock);
  swi_mutex_unlock(&self->lock);
}

/* The scheduler may wake a helper on the caller's core although another is idle, above all in a
 * virtual machine. It would take milliseconds to mend that. */
static void avoid_caller(void) {
  swi_leave_core(atomic_load_explicit(&pool.callers_core, memory_order_relaxed));
}

/* If anything else wants the core, the helper is descheduled here, with no chunk in hand. */
static void offer_core(void) {
  avoid_caller();
  swi_yield();
}

static void await_notice(worker *self, uint64_t known, int64_t idle_since, review *current) {
  for (int64_t yield_at = idle_since + YIELD_NS; !has_notice(known);) {
    int64_t now = swi_nanoseconds();
    if (now > idle_since + IDLE_NS) {
      sleep_until_notice(self, known);
      current->start += swi_nanoseconds() - now;
      return;
    }
    if (now > yield_at) {
      offer_core();
      yield_at = now + YIELD_NS;
    }
    relax();
  }
}

static void *serve(void *data) {
  worker *self = data;
  int number = number_of(self), workers = number + 1;
  uint64_t known = 0;
  review current = begin_review();
  for (int64_t idle_since = current.start; !atomic_load(&pool.stopping);) {
    int64_t now = swi_nanoseconds();
    if (now - current.start > SWI_REVIEW_NS) {
      review next = begin_review();
      if (swi_is_starved(next.start - current.start, next.had - current.had))
        give_way(workers, now);
      current = next;
    }
    int64_t rest_left = atomic_load(&self->rests_until) - now;
    uint64_t notice = atomic_load(&pool.notice);
    if (rest_left > 0) {
      rest(self, rest_left);
      current = begin_review();
      offer_core();
    } else if (notice == known) {
      await_notice(self, known, idle_since, &current);
    } else {
      known = notice;
      if (number >= workers_in(notice)) continue;
      workers = workers_in(notice);
      avoid_caller();
      wake_children(number, workers);
      help(number);
      idle_since = swi_nanoseconds();
    }
  }
  return NULL;
}

/* Starting and stopping */

static void prepare_worker(worker *w) {
  atomic_store(&w->asleep, false);
  atomic_store(&w->rests_until, 0);
  swi_mutex_init(&w->lock);
  swi_condition_init(&w->alarm);
}

/* Also runs in the child of a fork, which has none of the threads and may have a held lock. */
static void reset_pool(void) {
  prepare_worker(caller);
  pool.backoff = (swi_backoff){0};
  atomic_store(&pool.started, 1);
  atomic_store(&pool.gate, 0);
  atomic_store(&pool.busy, false);
}

static void prepare_pool(void) {
  reset_pool();
  swi_at_fork(NULL, NULL, reset_pool);
}

static void start_helpers(int workers) {
  for (; pool.started < workers; pool.started++) {
    worker *helper = &pool.workers[pool.started];
    prepare_worker(helper);
    if (!swi_start_thread(&helper->thread, serve, helper)) break;
  }
}

/* No thread may outlive the library's code, which an application can unload. The pool stays busy
 * after. */
SWI_AT_UNLOAD static void stop_helpers(void) {
  if (atomic_exchange(&pool.busy, true)) return;
  atomic_store(&pool.stopping, true);
  for (int i = 1; i < pool.started; i++) rouse(&pool.workers[i]);
  for (int i = 1; i < pool.started; i++) swi_join_thread(pool.workers[i].thread);
}

static bool claim_pool(void) {
  static swi_once_flag once = SWI_ONCE_INIT;
  swi_once(&once, prepare_pool);
  return !atomic_exchange(&pool.busy, true);
}

static void deal_shares(int64_t chunks, int workers) {
  int64_t each = chunks / workers, longer = chunks % workers, first = 0;
  for (int i = 0; i < workers; i++) {
    atomic_store_explicit(&pool.workers[i].next, first, memory_order_relaxed);
    pool.workers[i].end = first += each + (i < longer);
  }
}

void swi_parallel_for_watched(int64_t chunks, int max_workers,
                              void (*work)(void *context, int64_t chunk, int worker),
                              void (*watch)(void *context), void *context) {
  int workers = chunks < max_workers ? (int)chunks : max_workers;
  if (workers > 1) {
    int threads = sw_threads();
    if (workers > threads) workers = threads;
  }
  if (workers <= 1 || !claim_pool()) {
    for (int64_t chunk = 0; chunk < chunks; chunk++) work(context, chunk, 0);
    return;
  }
  if (pool.started < workers) start_helpers(workers);
  if (pool.started < workers) workers = pool.started;

  uint64_t open = (uint64_t)workers * WORKER;
  deal_shares(chunks, workers);
  pool.work = work;
  pool.context = context;
  atomic_store_explicit(&pool.callers_core, swi_current_core(), memory_order_relaxed);
  atomic_fetch_add(&pool.gate, open);
  atomic_store(&pool.notice, ++pool.jobs * WORKER * WORKER + open);
  wake_children(0, workers);

  run_chunks(0, workers);
  if (atomic_fetch_sub(&pool.gate, open) != open) await_helpers(watch, context);
  atomic_store_explicit(&pool.busy, false, memory_order_release);
}

void swi_parallel_for(int64_t chunks, int max_workers,
                      void (*work)(void *context, int64_t chunk, int worker), void *context) {
  swi_parallel_for_watched(chunks, max_workers, work, NULL, context);
}
