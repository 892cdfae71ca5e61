/* The pool of threads, with callers on several threads. */
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

#include "base/congestion.h"
#include "base/parallel.h"
#include "base/system/clock.h"
#include "support/check.h"

enum { CHUNKS = 61, WORKERS = 3 };

typedef struct {
  int visits[CHUNKS];
  atomic_bool occupied[WORKERS], wrong;
  bool nests;
} tally;

static bool each_chunk_runs_once(bool nests);

static void visit(void *context, int64_t chunk, int worker) {
  tally *t = context;
  if (worker < 0 || worker >= WORKERS || atomic_exchange(&t->occupied[worker], true)) {
    t->wrong = true;
    return;
  }
  t->visits[chunk]++;
  if (t->nests && !each_chunk_runs_once(false)) t->wrong = true;
  t->occupied[worker] = false;
}

static bool each_chunk_runs_once(bool nests) {
  tally t = {.nests = nests};
  swi_parallel_for(CHUNKS, WORKERS, visit, &t);
  for (int i = 0; i < CHUNKS; i++)
    if (t.visits[i] != 1) return false;
  return !t.wrong;
}

static void *call_often(void *right) {
  for (int i = 0; i < 300; i++) *(bool *)right &= each_chunk_runs_once(i % 10 == 0);
  return NULL;
}

static void callers_share_the_pool(void **state) {
  (void)state;
  assert_ok(sw_set_threads(5));
  pthread_t callers[3];
  bool right[] = {true, true, true};
  for (int i = 0; i < 3; i++)
    assert_int_equal(pthread_create(&callers[i], NULL, call_often, &right[i]), 0);
  for (int i = 0; i < 3; i++) pthread_join(callers[i], NULL);
  assert_true(right[0] && right[1] && right[2]);
}

typedef struct {
  atomic_int arrived, blocking;
  int expected;
} meeting;

/* Returns only once all chunks are under way, so it takes a thread for each. No other caller may
 * have the pool. */
static void meet(void *context, int64_t chunk, int worker) {
  (void)chunk;
  meeting *m = context;
#if HAS_POSIX
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, NULL, &blocked);
  m->blocking += sigismember(&blocked, SIGINT) == (worker > 0);
#else
  m->blocking++;
#endif
  for (m->arrived++; m->arrived < m->expected;) swi_sleep(100000);
}

/* Seven are more than the caller wakes itself. */
static void every_helper_comes_and_blocks_signals(void **state) {
  (void)state;
  assert_ok(sw_set_threads(7));
  for (int round = 0; round < 3; round++) {
    meeting m = {.expected = 7};
    swi_parallel_for(7, 7, meet, &m);
    assert_int_equal(m.blocking, 7);
    swi_sleep(1000000);
  }
}

/* Chunk 0 ends last, so the rest of the caller's share is left to the helper. */
static void outlast_the_others(void *done, int64_t chunk, int worker) {
  (void)worker;
  while (chunk == 0 && *(atomic_int *)done < CHUNKS - 1) swi_sleep(100000);
  ++*(atomic_int *)done;
}

static void a_slow_workers_chunks_are_taken_over(void **state) {
  (void)state;
  assert_ok(sw_set_threads(2));
  atomic_int done = 0;
  swi_parallel_for(CHUNKS, 2, outlast_the_others, &done);
  assert_int_equal(done, CHUNKS);
}

typedef struct {
  meeting start;
  atomic_bool stopped;
} vigil;

/* The caller's chunk is short, and the helper's lasts until it is stopped. */
static void work_until_stopped(void *context, int64_t chunk, int worker) {
  vigil *v = context;
  meet(&v->start, chunk, worker);
  while (worker > 0 && !v->stopped) swi_sleep(100000);
}

static void stop(void *context) { ((vigil *)context)->stopped = true; }

static void a_waiting_caller_can_stop_its_helpers(void **state) {
  (void)state;
  assert_ok(sw_set_threads(2));
  vigil v = {.start.expected = 2};
  swi_parallel_for_watched(2, 2, work_until_stopped, stop, &v);
  assert_true(v.stopped);
}

static const int64_t MS = 1000000, LATER = (int64_t)1 << 40;

static void only_a_shared_core_starves_a_helper(void **state) {
  (void)state;
  assert_true(swi_is_starved(8 * MS, 4 * MS));
  assert_false(swi_is_starved(100 * MS, 96 * MS));
}

/* Each trial of a machine that stays busy loses a time slice, which is taken to be 4 ms. */
static void rests_grow_while_the_cores_stay_taken(void **state) {
  (void)state;
  swi_backoff backoff = {0};
  int trials = 0;
  for (int64_t now = LATER; now < LATER + 2000 * MS; trials++) {
    swi_back_off(&backoff, now);
    int64_t end = swi_return_time(&backoff, 1);
    assert_in_range(end - now, 1, 200 * MS);
    swi_back_off(&backoff, now + 1); /* a second helper's report of the same trouble */
    assert_int_equal(swi_return_time(&backoff, 1), end);
    now = end + 4 * MS;
  }
  assert_in_range(trials, 10, 25);

  swi_back_off(&backoff, 2 * LATER);
  assert_in_range(swi_return_time(&backoff, 1) - 2 * LATER, 1, 4 * MS);
}

static void helpers_come_back_in_doubling_groups(void **state) {
  (void)state;
  swi_backoff backoff = {0};
  swi_back_off(&backoff, LATER);
  for (int place = 2; place < 64; place++) {
    bool starts_group = (place & (place - 1)) == 0;
    assert_int_equal(swi_return_time(&backoff, place) > swi_return_time(&backoff, place - 1),
                     starts_group);
  }
}

static void the_number_of_threads_is_checked(void **state) {
  (void)state;
  assert_ok(sw_set_threads(3));
  assert_fails(sw_set_threads(0), "from 1 to 1024, not 0");
  assert_fails(sw_set_threads(1025), "not 1025");
  assert_int_equal(sw_threads(), 3);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(callers_share_the_pool),
      TEST(every_helper_comes_and_blocks_signals),
      TEST(a_slow_workers_chunks_are_taken_over),
      TEST(a_waiting_caller_can_stop_its_helpers),
      TEST(only_a_shared_core_starves_a_helper),
      TEST(rests_grow_while_the_cores_stay_taken),
      TEST(helpers_come_back_in_doubling_groups),
      TEST(the_number_of_threads_is_checked),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
