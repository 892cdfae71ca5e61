/* How `auto` moves from the interpreter to compiled code, and what is left if that is cut short.
 * The tests wait for events, and never for a time. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/system/clock.h"
#include "base/system/environment.h"
#include "base/system/files.h"
#include "support/folders.h"

#if HAS_POSIX
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

#define COUNTING_COMPILER "touch $$.run; exec cc \"$@\""
#define STUCK_COMPILER "touch started; sleep 600; touch finished"
/* Its code adds 0.5 where the program adds 0.25, which shows where a result came from. */
#define CHEATING_COMPILER                                                                          \
  "for word; do case $word in *.c) sed -i 's/0\\.25/0.5/' \"$word\";; esac; done; exec cc \"$@\""

static void nap(void) { swi_sleep(10 * (int64_t)SWI_MILLISECOND); }

static sw_value add_quarter(sw_value both, void *data) {
  return SW_LIST(sw_add(sw_at(both, 0), 0.25), sw_null());
}

static sw_value add_quarters(sw_value x, void *steps) {
  return sw_get(sw_scan(x, sw_null(), sw_closure(add_quarter, NULL), *(int *)steps, false),
                "carry");
}

static sw_fn adder(void) {
  static int steps = 40000;
  return sw_jit(sw_closure(add_quarters, &steps));
}

static bool says(sw_fn f, sw_value x, const char *part, const char *text) {
  sw_scope scope = sw_open();
  bool found = strstr(sw_text_of(sw_get(sw_executable_describe(sw_jit_lookup(f, x)), part)), text);
  assert_ok(sw_close(scope));
  return found;
}

static void call_once(sw_fn f) {
  sw_scope scope = sw_open();
  assert_values(sw_call(f, SCALAR(SW_F64, 1)), 10001);
  assert_ok(sw_close(scope));
}

static void call_until(sw_fn f, const char *part, const char *text) {
  for (sw_value x = SCALAR(SW_F64, 1); !says(f, x, part, text);) call_once(f);
}

static void call_until_started(sw_fn f) {
  call_until(f, "reason", "the compiler is at work");
  while (!exists("started")) nap();
}

static void a_program_starts_in_the_interpreter(void **state) {
  use_compiler_script(STUCK_COMPILER);
  sw_fn f = adder();
  sw_value x = SCALAR(SW_F64, 1);
  assert_true(says(f, x, "backend", "native"));
  assert_true(says(f, x, "tier", "interpreted"));
  assert_true(says(f, x, "reason", "not yet run long enough"));
  assert_true(says(f, x, "code", "int swi_run("));
  call_once(f);
  call_until_started(f);
  call_once(f);
  assert_true(says(f, x, "tier", "interpreted"));
}

static void it_moves_to_compiled_code_which_is_cached(void **state) {
  use_compiler_script(COUNTING_COMPILER);
  for (int i = 0; i < 2; i++) {
    sw_fn f = adder();
    call_until(f, "tier", "compiled");
    call_once(f);
  }
  assert_int_equal(count_files(in_folder(""), ".run", NULL), 1);
}

/* `auto` carries on and gives `reason`; `native` is an error that contains `message`. */
static void expect_no_compiled_code(const char *reason, const char *message) {
  sw_fn f = adder();
  call_until(f, "reason", reason);
  call_once(f);
  assert_true(says(f, SCALAR(SW_F64, 1), "tier", "interpreted"));
  assert_ok(sw_use_backend(SW_NATIVE));
  assert_error(sw_call(f, SCALAR(SW_F64, 1)), message);
  assert_int_equal(count_files(in_folder("native"), "", NULL), 0);
}

static void a_missing_compiler_is_named(void **state) {
  swi_setenv("CC", "no-such-compiler -O3");
  expect_no_compiled_code("no C compiler", "`no-such-compiler -O3` was not found");
}

static void a_failing_compiler_is_quoted(void **state) {
  use_compiler_script("echo out of %s cheese >&2; exit 3");
  expect_no_compiled_code("out of %s cheese", "failed with status 3:\nout of %s cheese");
}

static void a_compiler_may_write_rubbish(void **state) {
  use_compiler_script("until [ \"$1\" = -o ]; do shift; done; echo rubbish >\"$2\"");
  expect_no_compiled_code("cannot load", "cannot load the compiled code");
}

/* Starting again */

enum { ROUNDS = 20, STEPS = 2000000 };

static sw_value print_and_add(sw_value both, void *data) {
  sw_value x = sw_at(both, 0), first = sw_select(x, 0, 0);
  sw_print(sw_at(both, 1));
  return SW_LIST(sw_add(x, sw_sub(add_quarters(first, &(int){STEPS}), first)), sw_null());
}

static sw_value rounds(sw_value both, void *data) {
  return sw_get(
      sw_scan(sw_at(both, 0), sw_at(both, 1), sw_closure(print_and_add, NULL), ROUNDS, false),
      "carry");
}

static void expect_next_round(const char *text, void *printed) {
  *(int *)printed += strtol(text, NULL, 10) == *(int *)printed ? 1 : 1000;
}

/* Holds the run up, so that it lasts until the code is compiled. */
static bool await_compiler(void *executable) {
  sw_scope scope = sw_open();
  do nap();
  while (strstr(sw_text_of(sw_get(sw_executable_describe(*(sw_executable *)executable), "reason")),
                "at work"));
  return sw_close(scope) != SW_OK;
}

static void a_long_call_starts_again_and_prints_once(void **state) {
  use_compiler_script(CHEATING_COMPILER);
  double numbers[ROUNDS];
  for (int i = 0; i < ROUNDS; i++) numbers[i] = i;
  sw_fn f = sw_jit_with(sw_closure(rounds, NULL), SW_OPTIONS(sw_jit_options, .donate = SW_INTS(0)));
  sw_value both =
      SW_LIST(sw_add(sw_zeros(SW_INTS(100), SW_F64), 1), make_vector(SW_I32, ROUNDS, numbers));
  sw_executable executable = sw_jit_lookup(f, both);
  int printed = 0;
  sw_set_printer(expect_next_round, &printed);
  sw_set_cancel_hook(await_compiler, &executable);
  sw_value result = sw_call(f, both);
  sw_set_cancel_hook(NULL, NULL);
  sw_set_printer(NULL, NULL);
  assert_same(result, sw_fill(1 + 0.5 * ROUNDS * STEPS, SW_INTS(100), SW_F64), 0);
  assert_int_equal(printed, ROUNDS);
}

/* Cutting a compilation short */

#if HAS_POSIX

/* All processes that start from here on inherit a pipe, which closes when the last one is gone. */
static int witness[2];

static void open_witness(void) { assert_int_equal(pipe(witness), 0); }

static void expect_no_process(void) {
  assert_int_equal(close(witness[1]), 0);
  assert_int_equal(read(witness[0], &(char){0}, 1), 0);
  assert_int_equal(close(witness[0]), 0);
  assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
}

#else

/* Windows removes no program that still runs. */
static void open_witness(void) {}
static void expect_no_process(void) { assert_true(swi_remove(in_folder("compiler.exe"))); }

#endif

static void watch_processes(void) {
  use_compiler_script(STUCK_COMPILER);
  open_witness();
}

static void expect_nothing_left(void) {
  expect_no_process();
  assert_false(exists("finished"));
  assert_int_equal(count_files(in_folder("native"), "", NULL), 0);
  assert_int_equal(count_files(in_folder(""), "", NULL), 3); /* compiler, started, native */
}

static bool compiler_has_started(void *data) { return exists("started"); }

static void expect_cancelled(sw_backend backend) {
  watch_processes();
  assert_ok(sw_use_backend(backend));
  sw_set_cancel_hook(compiler_has_started, NULL);
  sw_value result = sw_call(sw_jit(sw_closure(add_quarters, &(int){INT32_MAX})), SCALAR(SW_F64, 1));
  sw_set_cancel_hook(NULL, NULL);
  assert_int_equal(sw_check(result), SW_ERR_CANCELLED);
  expect_nothing_left();
}

static void cancelling_a_run_stops_the_compiler(void **state) { expect_cancelled(SW_AUTO); }
static void cancelling_a_wait_stops_the_compiler(void **state) { expect_cancelled(SW_NATIVE); }

static void freeing_the_program_stops_the_compiler(void **state) {
  watch_processes();
  sw_scope scope = sw_open();
  call_until_started(adder());
  assert_ok(sw_close(scope));
  expect_nothing_left();
}

static void a_stopped_compiler_starts_again(void **state) {
  watch_processes();
  sw_fn f = adder();
  call_until_started(f);
  sw_stop_compiler();
  expect_nothing_left();
  use_compiler_script(COUNTING_COMPILER);
  call_until(f, "tier", "compiled");
}

#if HAS_POSIX
static void expect_clean_death(void (*die)(int), int how) {
  watch_processes();
  (void)fflush(NULL);
  pid_t child = fork();
  if (child == 0) {
    call_until_started(adder());
    die(how);
  }
  assert_int_equal(waitpid(child, NULL, 0), child);
  expect_nothing_left();
}

static void kill_self(int signal) { (void)raise(signal); }

static void exit_stops_the_compiler(void **state) { expect_clean_death(exit, 0); }
static void a_kill_stops_the_compiler(void **state) { expect_clean_death(kill_self, SIGKILL); }

__attribute__((unused)) static void both_sides_of_a_fork_get_compiled_code(void **state) {
  use_compiler_script(
      "if mkdir started; then until [ -e go ]; do sleep 0.01; done; fi\n" COUNTING_COMPILER);
  sw_fn f = adder();
  call_until_started(f);
  pid_t child = fork();
  if (child == 0) {
    call_until(f, "tier", "compiled");
    call_once(f);
    _exit(7);
  }
  int status = 0;
  assert_int_equal(waitpid(child, &status, 0), child);
  assert_int_equal(WEXITSTATUS(status), 7);
  assert_true(says(f, SCALAR(SW_F64, 1), "reason", "at work"));
  write_text("go", "");
  call_until(f, "tier", "compiled");
  call_once(f);
  assert_int_equal(count_files(in_folder(""), ".run", NULL), 2);
}
#endif

static void *call_while_interpreted(void *f) {
  sw_scope scope = sw_open();
  call_until(*(sw_fn *)f, "tier", "compiled");
  call_once(*(sw_fn *)f);
  assert_ok(sw_close(scope));
  return NULL;
}

static void threads_share_programs_as_they_move(void **state) {
  use_compiler_script(COUNTING_COMPILER);
  sw_fn functions[] = {adder(), adder()};
  pthread_t threads[4];
  for (int i = 0; i < SWI_COUNT_OF(threads); i++)
    assert_int_equal(pthread_create(&threads[i], NULL, call_while_interpreted, &functions[i % 2]),
                     0);
  for (int i = 0; i < SWI_COUNT_OF(threads); i++) pthread_join(threads[i], NULL);
  assert_in_range(count_files(in_folder(""), ".run", NULL), 1, 2);
}

int main(void) {
  const struct CMUnitTest tests[] = {
    TEST_IN_FOLDER(a_program_starts_in_the_interpreter),
    TEST_IN_FOLDER(it_moves_to_compiled_code_which_is_cached),
    TEST_IN_FOLDER(a_missing_compiler_is_named),
    TEST_IN_FOLDER(a_failing_compiler_is_quoted),
    TEST_IN_FOLDER(a_compiler_may_write_rubbish),
    TEST_IN_FOLDER(a_long_call_starts_again_and_prints_once),
    TEST_IN_FOLDER(cancelling_a_run_stops_the_compiler),
    TEST_IN_FOLDER(cancelling_a_wait_stops_the_compiler),
    TEST_IN_FOLDER(freeing_the_program_stops_the_compiler),
    TEST_IN_FOLDER(a_stopped_compiler_starts_again),
#if HAS_POSIX
    TEST_IN_FOLDER(exit_stops_the_compiler),
    TEST_IN_FOLDER(a_kill_stops_the_compiler),
#if HAS_FORKED_THREADS && !defined(__SANITIZE_THREAD__) /* which cannot follow those either */
    TEST_IN_FOLDER(both_sides_of_a_fork_get_compiled_code),
#endif
#endif
    TEST_IN_FOLDER(threads_share_programs_as_they_move),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
