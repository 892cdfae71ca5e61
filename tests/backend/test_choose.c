/* The rule by which `auto` picks a back end. */
#include "backend/choose.h"
#include "runtime/trace.h"
#include "support/check.h"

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

static sw_value first_sorted(sw_value x, void *count) {
  return chain(sw_select(sw_sort(x, 0, false), 0, 0), count);
}

static void expect_choice(sw_callback f, int count, sw_ints shape, sw_backend wanted,
                          const char *why) {
  sw_graph graph = sw_trace(sw_closure(f, &count), sw_zeros(shape, SW_F32));
  assert_ok(sw_check(graph));
  const char *reason = NULL;
  const swi_graph *traced = swi_closed_of(sw_graph_value(graph))->graph;
  assert_int_equal(swi_choose_backend(traced, SWI_HOST, false, &reason), wanted);
  if (!strstr(reason, why)) fail_msg("the reason is: %s", reason);
}

static void loops_and_operations_to_fuse_go_to_native(void **state) {
  expect_choice(scan, 2, SW_INTS(4), SW_NATIVE, "a loop");
  expect_choice(repeat, 3, SW_NONE, SW_NATIVE, "a loop");
  expect_choice(chain, 2, SW_INTS(10), SW_NATIVE, "operations to fuse");
}

static void kernels_keep_what_has_nothing_to_fuse(void **state) {
  expect_choice(chain, 1, SW_INTS(1000000), SW_KERNELS, "no operations to fuse");
  expect_choice(sorted, 0, SW_INTS(1000000), SW_KERNELS, "no operations to fuse");
  expect_choice(first_sorted, 3, SW_INTS(1000), SW_KERNELS, "library calls");
}

static void kernels_keep_long_graphs_of_small_arrays(void **state) {
  expect_choice(chain, 499, SW_INTS(100), SW_NATIVE, "operations to fuse");
  expect_choice(chain, 500, SW_INTS(100), SW_KERNELS, "so many operations");
  expect_choice(chain, 500, SW_INTS(5000), SW_NATIVE, "operations to fuse");
  expect_choice(chain, 5000, SW_NONE, SW_NATIVE, "operations to fuse");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(loops_and_operations_to_fuse_go_to_native),
      TEST(kernels_keep_what_has_nothing_to_fuse),
      TEST(kernels_keep_long_graphs_of_small_arrays),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
