/* The rule by which `auto` picks a back end, and what happens when the compiler lets it down. */
#include <stdlib.h>
#include <unistd.h>

#include "backend/choose.h"
#include "runtime/trace.h"
#include "support/folders.h"

/* `*count` operations in a row. */
static sw_value chain(sw_value x, void *count) {
  for (int i = 0; i < *(int *)count; i++) x = sw_add(x, 1);
  return x;
}

static sw_value step(sw_value both, void *data) {
  return SW_LIST(chain(sw_at(both, 0), &(int){10}), sw_null());
}

static sw_value scan(sw_value x, void *steps) {
  return sw_get(sw_scan(x, sw_null(), sw_closure(step, NULL), *(int *)steps, false), "carry");
}

static sw_value is_small(sw_value x, void *data) { return sw_lt(x, 100); }

static sw_value repeat(sw_value x, void *count) {
  return sw_while(x, sw_closure(is_small, NULL), sw_closure(chain, count));
}

static sw_value sorted(sw_value x, void *data) { return sw_cumsum(sw_sort(x, 0, false), 0, 0); }

static void expect_choice(sw_callback f, int count, sw_ints shape, sw_backend wanted,
                          const char *why) {
  sw_graph graph = sw_trace(sw_closure(f, &count), sw_zeros(shape, SW_F32));
  assert_ok(sw_check(graph));
  char reason[200];
  const swi_graph *traced = swi_closed_of(sw_graph_value(graph))->graph;
  assert_int_equal(swi_choose_backend(traced, SWI_HOST, reason, sizeof reason), wanted);
  if (!strstr(reason, why)) fail_msg("the reason is: %s", reason);
}

static void small_graphs_never_wait_for_a_compiler(void **state) {
  expect_choice(chain, 3, SW_INTS(33333), SW_KERNELS, "little work");
  expect_choice(chain, 900, SW_INTS(200), SW_KERNELS, "no large operations");
  expect_choice(scan, 10, SW_INTS(4), SW_KERNELS, "no long loop");
}

static void long_loops_and_large_arrays_are_compiled(void **state) {
  expect_choice(scan, 200, SW_INTS(4), SW_NATIVE, "long loop");
  expect_choice(repeat, 3, SW_NONE, SW_NATIVE, "long loop");
  expect_choice(chain, 3, SW_INTS(33334), SW_NATIVE, "large operations");
}

static void kernels_keep_what_has_nothing_to_fuse(void **state) {
  expect_choice(chain, 1, SW_INTS(1000000), SW_KERNELS, "no large operations");
  expect_choice(sorted, 0, SW_INTS(1000000), SW_KERNELS, "library calls");
}

static void long_graphs_are_not_compiled(void **state) {
  expect_choice(chain, 2000, SW_INTS(5000), SW_KERNELS, "so long");
  expect_choice(repeat, 100000, SW_NONE, SW_KERNELS, "so long");
}

static const char *described(sw_fn f, sw_value x, const char *part) {
  return sw_text_of(sw_get(sw_executable_describe(sw_jit_lookup(f, x)), part));
}

/* `auto` carries on and gives `reason`; `native` is an error that contains `message`. */
static void expect_no_compiled_code(const char *reason, const char *message) {
  sw_fn f = sw_jit(sw_closure(scan, &(int){300}));
  sw_value x = SCALAR(SW_F64, 1);
  assert_values(sw_call(f, x), 3001);
  assert_string_equal(described(f, x, "backend"), "kernels");
  assert_non_null(strstr(described(f, x, "reason"), reason));
  assert_ok(sw_use_backend(SW_NATIVE));
  assert_error(sw_call(f, x), message);
  assert_int_equal(count_files(in_folder("native"), "", NULL), 0);
}

static void a_missing_compiler_is_named(void **state) {
  setenv("CC", "no-such-compiler -O3", 1);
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

static bool compiler_has_started(void *path) { return access(path, F_OK) == 0; }

static void the_cancel_hook_ends_the_wait_for_a_compiler(void **state) {
  use_compiler_script("touch started; sleep 100; touch finished");
  sw_set_cancel_hook(compiler_has_started, (void *)in_folder("started"));
  sw_value result = sw_call(sw_jit(sw_closure(scan, &(int){300})), SCALAR(SW_F64, 1));
  sw_set_cancel_hook(NULL, NULL);
  assert_int_equal(sw_check(result), SW_ERR_CANCELLED);
  assert_int_equal(access(in_folder("finished"), F_OK), -1);
  assert_int_equal(count_files(in_folder("native"), "", NULL), 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(small_graphs_never_wait_for_a_compiler),
      TEST(long_loops_and_large_arrays_are_compiled),
      TEST(kernels_keep_what_has_nothing_to_fuse),
      TEST(long_graphs_are_not_compiled),
      TEST_IN_FOLDER(a_missing_compiler_is_named),
      TEST_IN_FOLDER(a_failing_compiler_is_quoted),
      TEST_IN_FOLDER(a_compiler_may_write_rubbish),
      TEST_IN_FOLDER(the_cancel_hook_ends_the_wait_for_a_compiler),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
