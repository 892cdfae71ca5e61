/* Generated code on threads: its results do not depend on them, and the cancel hook stops it. */
#include "support/scrambled.h"

static sw_value log_likelihood(sw_value coefficients, void *x) {
  return sw_sum(sw_log1pexp(sw_matmul(*(sw_value *)x, coefficients)), SW_ALL, 0);
}

static sw_value oscillate(sw_value both, void *data) {
  sw_value x = sw_at(both, 0);
  return SW_LIST(sw_sin(sw_add(x, sw_rev(x, SW_ALL))), sw_null());
}

static sw_value trajectory(sw_value start, void *steps) {
  sw_fn step = sw_closure(oscillate, NULL);
  return sw_get(sw_scan(start, sw_null(), step, *(int64_t *)steps, false), "carry");
}

static sw_value trajectories(sw_value starts, void *steps) {
  return sw_call(sw_vectorize(sw_closure(trajectory, steps), sw_int(0), sw_int(0)), starts);
}

static sw_value sums_and_slices(sw_value inputs, void *data) {
  sw_value x = sw_at(inputs, 0);
  return SW_LIST(sw_call(sw_value_and_grad(sw_closure(log_likelihood, &x)), sw_at(inputs, 1)),
                 sw_var(x, SW_INTS(0), 1, 0), trajectories(sw_at(inputs, 2), &(int64_t){20}));
}

static sw_fn compiled_with_threads(sw_fn f, sw_value argument) {
  assert_ok(sw_use_backend(SW_NATIVE));
  f = sw_jit(f);
  sw_value code = sw_get(sw_executable_describe(sw_jit_lookup(f, argument)), "code");
  assert_ok(sw_check(code));
  assert_non_null(strstr(sw_text_of(code), "f->parallel("));
  return f;
}

static void results_do_not_depend_on_the_threads(void **state) {
  sw_value inputs =
      SW_LIST(scrambled_floats(SW_F64, SW_INTS(30011, 13)), scrambled_floats(SW_F64, SW_INTS(13)),
              scrambled_floats(SW_F64, SW_INTS(1001, 3)));
  sw_fn f = compiled_with_threads(sw_closure(sums_and_slices, NULL), inputs);
  assert_ok(sw_set_threads(1));
  sw_value alone = sw_call(f, inputs);
  assert_same(alone, sums_and_slices(inputs, NULL), 1e-9);
  for (int threads = 2; threads < 9; threads += 3) {
    assert_ok(sw_set_threads(threads));
    assert_same(sw_call(f, inputs), alone, 0);
  }
}

static bool at_third_call(void *calls) { return ++*(int *)calls >= 3; }

static void expect_cancelled(sw_fn f, sw_value argument) {
  int calls = 0;
  assert_ok(sw_check(sw_jit_lookup(f, argument)));
  sw_set_cancel_hook(at_third_call, &calls);
  sw_value result = sw_call(f, argument);
  sw_set_cancel_hook(NULL, NULL);
  assert_int_equal(sw_check(result), SW_ERR_CANCELLED);
}

static sw_value is_positive(sw_value x, void *data) { return sw_gt(x, 0); }
static sw_value root(sw_value x, void *data) { return sw_sqrt(x); }

static sw_value for_ever(sw_value x, void *data) {
  return sw_while(x, sw_closure(is_positive, NULL), sw_closure(root, NULL));
}

static void the_cancel_hook_stops_a_loop(void **state) {
  assert_ok(sw_use_backend(SW_NATIVE));
  expect_cancelled(sw_jit(sw_closure(for_ever, NULL)), SCALAR(SW_F64, 2));
}

static void the_cancel_hook_stops_a_loop_on_threads(void **state) {
  sw_value starts = scrambled_floats(SW_F64, SW_INTS(1001, 3));
  assert_ok(sw_set_threads(3));
  int64_t steps = (int64_t)1 << 40;
  expect_cancelled(compiled_with_threads(sw_closure(trajectories, &steps), starts), starts);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(results_do_not_depend_on_the_threads),
      TEST(the_cancel_hook_stops_a_loop),
      TEST(the_cancel_hook_stops_a_loop_on_threads),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
