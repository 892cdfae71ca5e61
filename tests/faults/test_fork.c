/* The child of a fork compiles, runs and exits, whatever its parent has used or is in the midst of.
 */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "faults/programs.h"

enum { SIDE = 300, PATIENCE_SECONDS = 20 };

/* Takes the pool of threads, large blocks of memory and LAPACK. Gives 4 SIDE. */
static sw_value heavy(sw_value twice_identity, void *data) {
  sw_value root = sw_chol(sw_matmul(twice_identity, twice_identity), true);
  return total(sw_add(root, sw_abs(sw_get(sw_qr(twice_identity), "R"))));
}

static sw_value first_item(sw_value list, void *data) { return sw_at(list, 0); }

static struct {
  sw_value matrix, on_other_device;
  sw_fn jitted, keyed;
} parent;

static bool runs_on(sw_backend backend, sw_fn f) {
  return sw_use_backend(backend) == SW_OK && sw_item(sw_call(f, parent.matrix)) == 4 * SIDE;
}

static void use_everything(void) {
  assert_ok(sw_set_threads(3));
  parent.matrix = sw_mul(sw_eye(SIDE, SW_F64), 2);
  parent.on_other_device = sw_to_device(parent.matrix, (sw_device){SW_CPU, 1});
  parent.jitted = sw_jit(FN(heavy));
  parent.keyed = sw_jit(FN(first_item));
  for (EACH_BACKEND(backend, SW_AUTO)) assert_true(runs_on(backend, parent.jitted));
  assert_ok(sw_use_backend(SW_KERNELS));
}

static void discard(const char *text, void *data) {}

static bool refuses_xla(void) {
  return !runs_on(SW_PJRT, parent.jitted) && strstr(sw_last_error(), "forked child") &&
         sw_check(total(parent.on_other_device)) == SW_ERR_UNAVAILABLE;
}

static bool child_works(void) {
  sw_set_printer(discard, NULL);
  return refuses_xla() && runs_on(SW_AUTO, parent.jitted) && runs_on(SW_NATIVE, parent.jitted) &&
         runs_on(SW_KERNELS, parent.jitted) && runs_on(SW_KERNELS, sw_jit(FN(heavy))) &&
         sw_item(sw_call(parent.keyed, SW_LIST(sw_real(5)))) == 5 &&
         sw_item(total(sw_print(sw_call(sw_grad(FN(with_scan)), start_vector())))) == 7.75;
}

/* It exits as a program does, so that finalizers and destructors run. */
static void check_child(sw_scope inherited, bool (*works)(void)) {
  (void)fflush(NULL);
  pid_t child = fork();
  if (child == 0) {
    alarm(PATIENCE_SECONDS);
    bool worked = works();
    if (!worked) (void)fprintf(stderr, "%s\n", sw_last_error());
    (void)sw_close(inherited);
    exit(!worked);
  }
  int status = -1;
  assert_int_equal(waitpid(child, &status, 0), child);
  assert_int_equal(status, 0);
}

/* LeakSanitizer cannot see the stacks of the threads that a child has lost. */
int __lsan_is_turned_off(void); /* NOLINT(bugprone-reserved-identifier) */
static pid_t first_process;
__attribute__((visibility("default"))) int __lsan_is_turned_off(void) {
  return getpid() != first_process;
}

static sw_value scaled_by_process(sw_value x, void *data) { return sw_mul(total(x), getpid()); }

/* No cache has this program. */
static bool child_compiles(void) {
  return child_works() && sw_use_backend(SW_NATIVE) == SW_OK &&
         sw_item(sw_call(sw_jit(FN(scaled_by_process)), start_vector())) == 4.0 * getpid();
}

static void after_the_parent_has_used_everything(void **state) {
  sw_scope scope = sw_open();
  use_everything();
  check_child(scope, child_compiles);
  assert_true(runs_on(SW_PJRT, parent.jitted));
}

/* Another thread stops inside the library, and the fork comes while it is there. It stops for a
 * moment only, since the fork waits for any lock that it holds. */

static atomic_bool inside;

static void linger(void) {
  if (!atomic_exchange(&inside, true)) usleep(100 * 1000);
}

/* Each piece of work takes a 2 to a 2. NULL if it does not. */
static void *run_work(void *work) {
  return sw_item(sw_call(FN(*(sw_callback *)work), SCALAR(SW_F64, 2))) == 2 ? work : NULL;
}

static void check_fork_during(sw_callback work) {
  sw_scope scope = sw_open();
  use_everything();
  inside = false;
  pthread_t thread;
  void *right = NULL;
  assert_int_equal(pthread_create(&thread, NULL, run_work, &work), 0);
  while (!inside) usleep(1000);
  check_child(scope, child_works);
  pthread_join(thread, &right);
  assert_non_null(right);
}

static bool lingering_equal(const void *a, const void *b) {
  linger();
  return true;
}

static uint64_t same_hash(const void *payload) { return 0; }

static sw_value look_up_a_program(sw_value x, void *data) {
  static const sw_static_class slow = {sizeof slow, same_hash, lingering_equal, NULL};
  static char payloads[2];
  (void)sw_jit_lookup(parent.keyed, SW_LIST(x, sw_static(&slow, &payloads[0])));
  return sw_call(parent.keyed, SW_LIST(x, sw_static(&slow, &payloads[1])));
}

static void while_a_thread_searches_a_cache(void **state) { check_fork_during(look_up_a_program); }

static void lingering_printer(const char *text, void *data) { linger(); }

static sw_value print(sw_value x, void *data) {
  sw_set_printer(lingering_printer, NULL);
  return sw_print(x);
}

static void while_a_thread_prints(void **state) { check_fork_during(print); }

static sw_value lingering_total(sw_value x, void *data) {
  linger();
  return total(sw_mul(x, 2));
}

static sw_value trace(sw_value x, void *data) { return sw_call(sw_grad(FN(lingering_total)), x); }

static void while_a_thread_traces(void **state) { check_fork_during(trace); }

static sw_value factorise(sw_value x, void *data) {
  sw_value large = sw_mul(sw_eye(600, SW_F64), 4);
  inside = true;
  return sw_div(total(sw_abs(sw_get(sw_qr(large), "R"))), 1200);
}

static void while_a_thread_is_in_blas(void **state) { check_fork_during(factorise); }

int main(void) {
  first_process = getpid();
  const struct CMUnitTest tests[] = {
      TEST(after_the_parent_has_used_everything),
      TEST(while_a_thread_searches_a_cache),
      TEST(while_a_thread_prints),
      TEST(while_a_thread_traces),
      TEST(while_a_thread_is_in_blas),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
