/* The pool of threads, with callers on several threads. */
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

#include "base/parallel.h"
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

/* Returns only once both chunks are under way, so it takes a second thread. */
static void meet(void *context, int64_t chunk, int worker) {
  (void)chunk;
  atomic_int *counts = context;
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, NULL, &blocked);
  counts[1] += sigismember(&blocked, SIGINT) == (worker > 0);
  for (counts[0]++; counts[0] < 2;) sched_yield();
}

static void only_the_pools_threads_block_signals(void **state) {
  (void)state;
  assert_ok(sw_set_threads(2));
  atomic_int counts[2] = {0};
  swi_parallel_for(2, 2, meet, counts);
  assert_int_equal(counts[1], 2);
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
      TEST(only_the_pools_threads_block_signals),
      TEST(the_number_of_threads_is_checked),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
