/* Callers on several threads share arrays, functions and graphs. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "faults/programs.h"

enum { THREADS = 4, SIZES = 5 };

typedef struct crowd {
  /* Tells whether the answer was right. It cannot assert, since cmocka has one thread. */
  bool (*round)(const struct crowd *shared, int number);
  int rounds;
  sw_backend backend;
  sw_fn f;
  sw_value arrays[SIZES];
  atomic_int started, wrong;
} crowd;

static void *take_part(void *context) {
  crowd *shared = context;
  int thread = shared->started++;
  while (shared->started < THREADS) sched_yield();
  for (int i = 0; i < shared->rounds; i++) {
    sw_scope scope = sw_open();
    (void)sw_use_backend(shared->backend);
    bool right = shared->round(shared, thread + i);
    if (sw_close(scope) != SW_OK || !right) shared->wrong++;
  }
  return NULL;
}

static void run_crowd(crowd *shared) {
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++)
    assert_int_equal(pthread_create(&threads[i], NULL, take_part, shared), 0);
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
  assert_int_equal(shared->wrong, 0);
}

static bool call_at_some_size(const crowd *shared, int number) {
  int index = number * number % 7 % SIZES;
  return sw_item(sw_call(shared->f, shared->arrays[index])) == 9 * (index + 1) &&
         sw_length(sw_jit_cache_keys(shared->f)) <= 2;
}

/* Programs are evicted while other threads run them. */
static void share_a_small_cache(sw_backend backend, int rounds) {
  crowd shared = {call_at_some_size, rounds, backend,
                  .f =
                      sw_jit_with(FN(sum_of_squares), SW_OPTIONS(sw_jit_options, .cache_size = 2))};
  for (int i = 0; i < SIZES; i++) shared.arrays[i] = sw_fill(3, SW_INTS(i + 1), SW_F64);
  run_crowd(&shared);
  assert_int_equal(sw_jit_cache_size(shared.f, backend), 2);
}

static void kernels_with_an_evicting_cache(void **state) { share_a_small_cache(SW_KERNELS, 300); }
static void native_with_an_evicting_cache(void **state) { share_a_small_cache(SW_NATIVE, 20); }
static void pjrt_with_an_evicting_cache(void **state) { share_a_small_cache(SW_PJRT, 10); }

static bool differentiate(const crowd *shared, int number) {
  static const struct {
    sw_callback f;
    double slopes;
  } cases[] = {{with_scan, 7.75}, {with_while, 46}, {with_if, 8}, {with_custom_rule, 21}};
  sw_fn gradient = sw_grad(FN(cases[number % 4].f));
  return sw_item(total(sw_call(gradient, shared->arrays[0]))) == cases[number % 4].slopes;
}

static void threads_trace_and_differentiate_at_once(void **state) {
  run_crowd(&(crowd){differentiate, 12, .arrays = {start_vector()}});
}

static bool use_graph_and_pullback(const crowd *shared, int number) {
  sw_graph gradient = sw_graph_gradient(sw_as_graph(shared->arrays[1]), SW_ALL);
  sw_value slopes = sw_graph_call(gradient, SW_LIST(shared->arrays[0]));
  return sw_item(total(sw_at(sw_tree_leaves(slopes), 0))) == 21 &&
         sw_item(total(sw_call(shared->f, (double)number))) == 7.75 * number;
}

static void threads_share_a_graph_and_a_pullback(void **state) {
  sw_value x = start_vector();
  run_crowd(&(crowd){use_graph_and_pullback, 20, .f = sw_pullback(FN(with_scan), x),
                     .arrays = {x, sw_graph_value(sw_trace(FN(with_custom_rule), x))}});
}

static bool evaluate_a_model(const crowd *shared, int number) {
  double value = 0, gradient[3] = {0};
  const double point[] = {number, 1, 2};
  sw_status status = sw_model_evaluate(sw_as_model(shared->arrays[0]), point, &value, gradient);
  return status == SW_OK && value == 4 * number && gradient[0] == 4;
}

/* They also race to compile its program. */
static void threads_share_a_model(void **state) {
  sw_model model = sw_model_new(FN(with_scan), start_vector(), NULL);
  run_crowd(&(crowd){evaluate_a_model, 100, .arrays = {{model.id}}});
}

enum { SIDE = 400 };

/* The first to need a view's elements in order makes a copy, which the others then use. */
static bool read_a_large_view(const crowd *shared, int number) {
  sw_value view = shared->arrays[number % SIZES];
  const double *elements = sw_data(view);
  return elements && elements[SIDE - 1] == SIDE - 1 &&
         sw_item(total(sw_add(view, view))) == (double)SIDE * SIDE * (SIDE - 1);
}

static void threads_share_views_and_the_pool(void **state) {
  assert_ok(sw_set_threads(3));
  crowd shared = {read_a_large_view, .rounds = SIZES};
  for (int i = 0; i < SIZES; i++)
    shared.arrays[i] = sw_t(sw_iota(0, SW_INTS(SIDE, SIDE), SW_F64, 0));
  run_crowd(&shared);
}

static bool keep_settings_and_errors(const crowd *shared, int number) {
  sw_dtype dtype = number % 2 ? SW_F64 : SW_F32;
  (void)sw_use_dtypes(dtype, SW_NO_DTYPE);
  bool refused = sw_set_threads(-number) != SW_OK;
  sched_yield();
  return refused && strtol(strrchr(sw_last_error(), ' '), NULL, 10) == -number &&
         sw_dtype_of(sw_call(shared->f, 2.0)) == dtype;
}

static void settings_and_errors_belong_to_a_thread(void **state) {
  run_crowd(&(crowd){keep_settings_and_errors, 200, .f = sw_jit(FN(squared))});
}

int main(void) {
  const struct CMUnitTest tests[] = {
    TEST(kernels_with_an_evicting_cache),
    TEST(native_with_an_evicting_cache),

#if HAS_XLA
    TEST(pjrt_with_an_evicting_cache),
#endif
    TEST(threads_trace_and_differentiate_at_once),
    TEST(threads_share_a_graph_and_a_pullback),
    TEST(threads_share_a_model),
    TEST(threads_share_views_and_the_pool),
    TEST(settings_and_errors_belong_to_a_thread),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
