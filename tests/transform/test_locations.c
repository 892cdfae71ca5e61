/* Locations: which errors name them, that every pass hands them on, and what ignores them. */
#include <pthread.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "runtime/trace.h"
#include "support/check.h"

#define FUNCTION(name) static sw_value name(sw_value x, void *data)
#define I32(value) SCALAR(SW_I32, value)

static const sw_backend backends[] = {SW_KERNELS, SW_NATIVE,
#if HAS_XLA
                                      SW_PJRT
#endif
};

static void an_error_ends_in_the_location_of_its_scope(void **state) {
  sw_value two = VECTOR(SW_F64, 1, 2), three = VECTOR(SW_F64, 1, 2, 3);
  assert_ok(sw_use_location("outer"));
  sw_scope scope = sw_open();
  char text[] = "inner";
  assert_ok(sw_use_location(text));
  text[0] = 'x';
  sw_value poison = sw_close_with(scope, sw_add(two, three));
  assert_error(sw_exp(poison), "\n  at inner");
  assert_null(strstr(sw_last_error(), "outer"));

  scope = sw_open();
  assert_ok(sw_use_location("swept"));
  sw_sweep(scope, SWI_NOTHING);
  assert_error(sw_close_with(scope, sw_error("mine")), "mine\n  at swept");
  assert_error(sw_error("mine"), "mine\n  at outer");
  assert_ok(sw_use_location(NULL));
  assert_error(sw_error("mine"), "mine");
  assert_string_equal(sw_last_error(), "mine");
}

static void *fail_outside_all_scopes(void *found) {
  (void)sw_use_location("first");
  (void)sw_use_location("second");
  (void)sw_error("mine");
  *(bool *)found = strcmp(sw_last_error(), "mine\n  at second") == 0;
  return NULL;
}

static void a_location_belongs_to_its_thread(void **state) {
  pthread_t thread;
  bool found = false;
  assert_int_equal(pthread_create(&thread, NULL, fail_outside_all_scopes, &found), 0);
  assert_int_equal(pthread_join(thread, NULL), 0);
  assert_true(found);
  assert_error(sw_error("mine"), "mine");
  assert_string_equal(sw_last_error(), "mine");
}

static void a_task_keeps_its_location(void **state) {
  sw_scope scope = sw_open();
  assert_ok(sw_use_location("the branch"));
  sw_task task = sw_if_begin(SCALAR(SW_BOOL, 1));
  assert_ok(sw_keep(task));
  assert_ok(sw_close(scope));
  sw_request request;
  while (sw_task_next(task, &request))
    sw_task_answer(task, request.function ? I32(1) : VECTOR(SW_I32, 1, 2));
  assert_error(sw_task_end(task), "\n  at the branch");
  assert_ok(sw_release(task));
}

/* Checks */

static sw_value clear_at(const char *location, sw_value y, sw_value index) {
  sw_scope scope = sw_open();
  assert_ok(sw_use_location(location));
  return sw_close_with(scope, sw_subset_assign(y, SW_LIST(index), 0, false));
}

static const char *const lines[] = {"line 1", "line 2"};

/* Of (y, i, j), with two checks of one message. `data` is their locations. */
FUNCTION(clear_two) {
  const char *const *at = data ? data : (const void *)lines;
  sw_value y = clear_at(at[0], sw_at(x, 0), sw_at(x, 1));
  return sw_sum(sw_exp(clear_at(at[1], y, sw_at(x, 2))), SW_ALL, 0);
}

FUNCTION(clear_in_closure) {
  const sw_value *all = data;
  return clear_two(SW_LIST(x, sw_at(*all, 1), sw_at(*all, 2)), NULL);
}

FUNCTION(differentiated) {
  return sw_call(sw_value_and_grad(sw_closure(clear_in_closure, &x)), sw_at(x, 0));
}

FUNCTION(batched) {
  sw_value rows = sw_outer(VECTOR(SW_F64, 1, 2), sw_at(x, 0));
  return sw_call(sw_vectorize(sw_closure(clear_in_closure, &x), 0, 0), rows);
}

FUNCTION(step) {
  sw_value carry = sw_at(x, 0);
  return SW_LIST(sw_div(carry, clear_in_closure(carry, data)), sw_null());
}

FUNCTION(loop) {
  sw_value last = sw_get(sw_scan(x, sw_null(), sw_closure(step, data), 3, false), "carry");
  return sw_sum(last, SW_ALL, 0);
}

FUNCTION(looped) { return loop(sw_at(x, 0), &x); }
FUNCTION(looped_backwards) { return sw_call(sw_value_and_grad(sw_closure(loop, &x)), sw_at(x, 0)); }

static void a_failed_check_names_its_own_location(void **state) {
  static const sw_callback functions[] = {clear_two, differentiated, batched, looped,
                                          looped_backwards};
  sw_value y = VECTOR(SW_F64, 1, 2, 3);
  assert_ok(sw_use_location("the caller"));
  for (int i = 0; i < SWI_COUNT_OF(functions); i++) {
    sw_fn f = sw_closure(functions[i], NULL), jitted = sw_jit(f);
    for (int way = -1; way < SWI_COUNT_OF(backends); way++) {
      if (way >= 0) assert_ok(sw_use_backend(backends[way]));
      sw_fn run = way < 0 ? f : jitted;
      assert_error(sw_call(run, SW_LIST(y, I32(7), I32(0))), "counted from 0\n  at line 1");
      assert_error(sw_call(run, SW_LIST(y, I32(0), I32(7))), "counted from 0\n  at line 2");
      assert_null(strstr(sw_last_error(), "the caller"));
    }
  }
}

/* Passes */

static sw_value exp_then_sin(sw_value x, void *data) {
  assert_ok(sw_use_location("exp"));
  sw_value y = sw_exp(x);
  assert_ok(sw_use_location("sin"));
  return sw_sin(y);
}

static const swi_graph *graph_of(sw_graph graph) {
  assert_ok(sw_check(graph));
  return swi_closed_of(sw_graph_value(graph))->graph;
}

/* The gradient is cos(exp(x)) exp(x): each of its two products comes from one of the lines. */
static void a_derivative_has_the_locations_of_its_function(void **state) {
  sw_fn slope = sw_vectorize(sw_grad(sw_closure(exp_then_sin, NULL)), 0, 0);
  sw_graph traced = sw_trace(slope, VECTOR(SW_F64, 1, 2));
  const swi_graph *graph = graph_of(sw_graph_simplify(traced, SW_PASS_ALL));
  const swi_stmt *product = graph->outputs.items[0]->stmt;
  bool exp_is_first = swi_made_by(product->in[0], SWI_EXP) != NULL;
  const swi_stmt *exp = product->in[!exp_is_first]->stmt, *cos = product->in[exp_is_first]->stmt;
  assert_int_equal(cos->prim, SWI_COS);
  assert_string_equal(cos->location, "sin");
  assert_string_equal(product->location, "exp");
  assert_ptr_equal(product->location, exp->location);
}

FUNCTION(of_order) {
  assert_ok(sw_use_location("the order"));
  sw_value y = sw_psigamma(2, x);
  assert_ok(sw_use_location("later"));
  return sw_exp(y);
}

static void a_missing_derivative_names_its_location(void **state) {
  sw_fn f = sw_closure(of_order, NULL);
  sw_value x = SCALAR(SW_F64, 1);
  assert_error(sw_call(sw_grad(f), x), "\n  at the order");
  assert_error(sw_call(sw_pushforward(f, x), x), "\n  at the order");
}

/* What ignores them */

FUNCTION(exp_twice) {
  assert_ok(sw_use_location("first"));
  sw_value y = sw_exp(x);
  assert_ok(sw_use_location("second"));
  return sw_add(y, sw_exp(x));
}

static void equal_statements_merge(void **state) {
  sw_graph traced = sw_trace(sw_closure(exp_twice, NULL), SCALAR(SW_F64, 1));
  const swi_graph *graph = graph_of(sw_graph_simplify(traced, SW_PASS_ALL));
  assert_int_equal(graph->stmts.count, 2);
  assert_string_equal(graph->stmts.items[1]->location, "second");
}

static const char *code_with(const char *const *locations, sw_backend backend) {
  sw_executable executable = sw_compile(sw_closure(clear_two, (void *)locations),
                                        SW_LIST(VECTOR(SW_F64, 1, 2), I32(0), I32(0)),
                                        SW_OPTIONS(sw_compile_options, .backend = backend));
  return sw_text_of(sw_get(sw_executable_describe(executable), "code"));
}

static void code_that_has_moved_compiles_to_the_same_text(void **state) {
  static const char *const moved[] = {"other.c:30", "other.c:20"};
  for (int i = 1; i < SWI_COUNT_OF(backends); i++) {
    assert_true(strlen(code_with(lines, backends[i])) > 0);
    assert_string_equal(code_with(lines, backends[i]), code_with(moved, backends[i]));
  }
}

static void the_cache_ignores_the_location_of_a_call(void **state) {
  sw_fn jitted = sw_jit(sw_closure(exp_twice, NULL));
  for (int i = 0; i < SWI_COUNT_OF(lines); i++) {
    assert_ok(sw_use_location(lines[i]));
    assert_values(sw_call(jitted, SCALAR(SW_F64, 0)), 2);
  }
  assert_int_equal(sw_jit_cache_size(jitted, SW_AUTO), 1);
}

/* Locators */

static const char *count_and_locate(void *count) {
  ++*(int *)count;
  return "found";
}

FUNCTION(with_locator) {
  assert_ok(sw_use_locator(count_and_locate, data));
  return sw_subset_assign(sw_exp(sw_at(x, 0)), SW_LIST(sw_at(x, 1)), 0, false);
}

static void a_locator_is_asked_only_about_what_may_fail(void **state) {
  int count = 0;
  sw_fn jitted = sw_jit(sw_closure(with_locator, &count));
  assert_error(sw_call(jitted, SW_LIST(VECTOR(SW_F64, 1, 2), I32(2))), "\n  at found");
  assert_int_equal(count, 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(an_error_ends_in_the_location_of_its_scope),
      TEST(a_location_belongs_to_its_thread),
      TEST(a_task_keeps_its_location),
      TEST(a_failed_check_names_its_own_location),
      TEST(a_derivative_has_the_locations_of_its_function),
      TEST(a_missing_derivative_names_its_location),
      TEST(equal_statements_merge),
      TEST(code_that_has_moved_compiles_to_the_same_text),
      TEST(the_cache_ignores_the_location_of_a_call),
      TEST(a_locator_is_asked_only_about_what_may_fail),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
