/* The cancel hook stops loops on the kernels that would never end, and the next call works. A
 * save that is cancelled or killed leaves the old file. */
#include <stdio.h>
#include <stdlib.h>

#include "faults/programs.h"
#include "support/folders.h"

#if HAS_POSIX
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

static bool after_two_polls(void *polls) { return ++*(int *)polls > 2; }

static void check_cancels(sw_fn f, sw_value endless, sw_value finite, sw_value expected) {
  assert_ok(sw_use_backend(SW_KERNELS));
  assert_same(sw_call(f, finite), expected, 0);
  int64_t bytes = sw_live_bytes();
  int polls = 0;
  sw_set_cancel_hook(after_two_polls, &polls);
  sw_status status = sw_check(sw_call(f, endless));
  sw_set_cancel_hook(NULL, NULL);
  assert_int_equal(status, SW_ERR_CANCELLED);
  assert_int_equal(polls, 3);
  assert_int_equal(sw_live_bytes(), bytes);
  assert_same(sw_call(f, finite), expected, 0);
}

/* Squaring never takes these to a sum of 10. */
static sw_value halves(void) { return VECTOR(SW_F64, 0.5, 0.5, 0.5); }

static void an_eager_loop(void **state) {
  check_cancels(FN(with_while), halves(), start_vector(), SCALAR(SW_F64, 21.125));
}

static void a_jitted_loop(void **state) {
  check_cancels(sw_jit(FN(with_while)), halves(), start_vector(), SCALAR(SW_F64, 21.125));
}

static void the_gradient_of_a_loop(void **state) {
  check_cancels(sw_grad(FN(with_while)), halves(), start_vector(), VECTOR(SW_F64, 0.5, 13.5, 32));
}

static void one_slice_of_a_mapped_loop(void **state) {
  check_cancels(sw_vectorize(FN(with_while), 0, 0), ARRAY(SW_F64, SW_INTS(2, 1), 4, 0.5),
                ARRAY(SW_F64, SW_INTS(2, 1), 4, 2), VECTOR(SW_F64, 16, 16));
}

static sw_value count_step(sw_value argument, void *data) {
  return SW_LIST(sw_add(sw_at(argument, 0), 1), sw_null());
}

static sw_value count_to(sw_value steps, void *data) {
  return sw_get(
      sw_scan(SCALAR(SW_I64, 0), sw_null(), FN(count_step), (int64_t)sw_item(steps), false),
      "carry");
}

static void a_scan(void **state) {
  check_cancels(FN(count_to), SCALAR(SW_I64, 1e14), SCALAR(SW_I64, 5), SCALAR(SW_I64, 5));
}

static bool at_once(void *data) { return true; }

static sw_status save_with_hook(sw_value x, const char *path, bool (*hook)(void *)) {
  sw_set_cancel_hook(hook, NULL);
  sw_status status = sw_save(sw_list(1, &x, (const char *[]){"x"}), path);
  sw_set_cancel_hook(NULL, NULL);
  return status;
}

static void a_cancelled_save_leaves_the_old_file(void **state) {
  const char *path = in_folder("arrays");
  assert_ok(save_with_hook(start_vector(), path, NULL));
  assert_int_equal(save_with_hook(halves(), path, at_once), SW_ERR_CANCELLED);
  assert_int_equal(count_files(in_folder(""), "", NULL), 1);
  assert_same(sw_get(sw_load(path), "x"), start_vector(), 0);
}

#if HAS_POSIX
static bool kill_self(void *data) { return raise(SIGKILL); }

static void a_killed_save_leaves_the_old_file(void **state) {
  const char *path = in_folder("arrays");
  assert_ok(save_with_hook(start_vector(), path, NULL));
  pid_t child = fork();
  if (child == 0) _exit(save_with_hook(halves(), path, kill_self));
  int status = 0;
  assert_int_equal(waitpid(child, &status, 0), child);
  assert_true(WIFSIGNALED(status));
  assert_int_equal(count_files(in_folder(""), ".tmp", NULL), 1);
  assert_same(sw_get(sw_load(path), "x"), start_vector(), 0);
}
#endif

int main(void) {
  const struct CMUnitTest tests[] = {
    TEST(an_eager_loop),
    TEST(a_jitted_loop),
    TEST(the_gradient_of_a_loop),
    TEST(one_slice_of_a_mapped_loop),
    TEST(a_scan),
    TEST_IN_FOLDER(a_cancelled_save_leaves_the_old_file),
#if HAS_POSIX
    TEST_IN_FOLDER(a_killed_save_leaves_the_old_file),
#endif
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
