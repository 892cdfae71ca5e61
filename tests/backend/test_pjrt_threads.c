/* Threads that load the plugin, compile and launch at the same time. */
#include <pthread.h>

#include "support/check.h"

enum { THREADS = 4, ROUNDS = 50 };

typedef struct {
  sw_fn step;
  int number;
  double result;
} worker;

static sw_value plus_one(sw_value x, void *data) {
  (void)data;
  return sw_add(x, 1);
}

static void *work(void *data) {
  worker *w = data;
  sw_scope scope = sw_open();
  sw_use_backend(SW_PJRT);
  sw_value x = sw_to_device(SCALAR(SW_F64, w->number), (sw_device){SW_CPU, w->number % 2});
  for (int i = 0; i < ROUNDS; i++) x = sw_sweep(scope, plus_one(sw_call(w->step, x), NULL));
  w->result = sw_item(x);
  sw_close(scope);
  return NULL;
}

static void threads_share_a_plugin_and_a_program(void **state) {
  (void)state;
  sw_fn step = sw_jit(sw_closure(plus_one, NULL));
  pthread_t threads[THREADS];
  worker workers[THREADS];
  for (int i = 0; i < THREADS; i++) {
    workers[i] = (worker){.step = step, .number = i};
    assert_int_equal(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
  }
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
  for (int i = 0; i < THREADS; i++) assert_true(workers[i].result == i + 2 * ROUNDS);
}

int main(void) {
  const struct CMUnitTest tests[] = {TEST(threads_share_a_plugin_and_a_program)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
