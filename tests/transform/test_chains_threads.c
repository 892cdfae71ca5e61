/* Separating the few chains of a loop: which loops it takes, and that their results stay. */
#include "ops/matrices.h"
#include "runtime/trace.h"
#include "support/scrambled.h"
#include "transform/chains.h"
#include "transform/decompose.h"

enum { CHAINS = 3, WIDTH = 40, STEPS = 200 };

/* A step on the state of all chains, (CHAINS, WIDTH). */
typedef sw_value stepper(sw_value x);

static sw_value weights, table;

static sw_value take_step(sw_value both, void *step) {
  sw_value carry = sw_at(both, 0), x = sw_at(carry, 0);
  x = sw_add(sw_mul(0.5, sw_sin((*(stepper **)step)(x))), sw_at(both, 1));
  return SW_LIST(SW_LIST(x, sw_add(sw_at(carry, 1), 1)), sw_sum(x, SW_INTS(1), 0));
}

/* The carry has a counter too, which belongs to no chain. */
static sw_value run_loop(sw_value inputs, void *step) {
  sw_value init = SW_LIST(sw_at(inputs, 0), SCALAR(SW_I32, 0));
  return sw_scan(init, sw_at(inputs, 1), sw_closure(take_step, step), -1, false);
}

/* As the compiler's driver hands it to the pass. */
static sw_value prepared(sw_value traced) {
  sw_graph inlined = {swi_decompose(traced, SWI_KEEP_FACTORISATIONS).id};
  return SWI_VALUE_OF(sw_graph_simplify(inlined, SW_PASS_ALL));
}

static bool is_separated(sw_fn f, sw_value argument) {
  sw_value traced = SWI_VALUE_OF(sw_trace(f, argument)), graph = prepared(traced);
  sw_value separated = swi_separate_chains(graph);
  assert_ok(sw_check(separated));
  assert_same(sw_graph_call((sw_graph){separated.id}, argument),
              sw_graph_call((sw_graph){traced.id}, argument), 1e-12);
  return separated.id != graph.id;
}

static bool separates(stepper *step) {
  sw_scope scope = sw_open();
  weights = sw_div(scrambled_floats(SW_F64, SW_INTS(WIDTH, WIDTH)), WIDTH);
  table = scrambled_floats(SW_F64, SW_INTS(CHAINS, WIDTH));
  sw_value inputs = SW_LIST(scrambled_floats(SW_F64, SW_INTS(CHAINS, WIDTH)),
                            scrambled_floats(SW_F64, SW_INTS(STEPS, CHAINS, WIDTH)));
  bool separated = is_separated(sw_closure(run_loop, &step), inputs);
  assert_ok(sw_close(scope));
  return separated;
}

static sw_value with_views(sw_value x) {
  sw_value cube = swi_reshape(swi_flip(x), SW_INTS(2, WIDTH / 2, CHAINS));
  x = swi_flip(
      swi_reshape(sw_cos(swi_over_axes(SWI_REV, cube, SW_INTS(0))), SW_INTS(WIDTH, CHAINS)));
  sw_value tail = swi_pad(swi_columns(x, 3, WIDTH), SCALAR(SW_F64, 1), SW_INTS(0, 1), SW_INTS(0, 0),
                          SW_INTS(0, 0));
  return swi_stack_columns(tail, swi_columns(sw_mul(x, table), 0, 2));
}

static sw_value with_sums(sw_value x) {
  sw_value square = swi_dot(x, x, SW_INTS(1), SW_INTS(1), SW_INTS(0), SW_INTS(0));
  x = sw_add(swi_matmul(x, weights), swi_flip(swi_tcrossprod(weights, x)));
  x = sw_add(swi_along_axis(SWI_CUMMAX, x, 1), swi_iota(SW_F64, SW_INTS(CHAINS, WIDTH), 1));
  return sw_add(x, swi_in_each_column(sw_div(square, WIDTH), WIDTH));
}

static sw_value with_indices(sw_value x) {
  sw_value at = ARRAY(SW_I32, SW_NONE, 5), some = ARRAY(SW_I32, SW_INTS(2), 7, 2);
  sw_value own = sw_prim_convert(sw_mul(sw_abs(swi_index_axis(x, 1, at)), 9), SW_I32);
  x = swi_update_axis(x, 1, at, swi_over_axes(SWI_MAX, x, SW_INTS(1)));
  x = swi_scatter(x, some, swi_gather(x, sw_add(some, 1), 1), 1, true, false);
  return sw_add(x, swi_gather(weights, own, 0));
}

static void chains_that_never_meet_are_separated(void **state) {
  assert_true(separates(with_views));
  assert_true(separates(with_sums));
  assert_true(separates(with_indices));
}

/* Each of these joins the chains, and the sum in take_step() joins the columns. */
static sw_value centred(sw_value x) {
  return sw_sub(x, swi_in_each_row(sw_mean(x, SW_INTS(0), 0), CHAINS));
}
static sw_value reversed(sw_value x) { return swi_over_axes(SWI_REV, x, SW_INTS(0)); }
static sw_value cumulated(sw_value x) { return swi_along_axis(SWI_CUMSUM, x, 0); }
static sw_value numbered(sw_value x) { return sw_add(x, swi_iota(SW_F64, sw_shape(x), 0)); }
static sw_value picked(sw_value x) { return swi_gather(x, ARRAY(SW_I32, SW_INTS(3), 2, 0, 1), 0); }
static sw_value folded(sw_value x) { return swi_flip(swi_reshape(x, SW_INTS(WIDTH, CHAINS))); }
static sw_value rotated(sw_value x) { return swi_stack_rows(swi_rows(x, 1, 3), swi_rows(x, 0, 1)); }
static sw_value shifted(sw_value x) {
  return swi_pad(x, SCALAR(SW_F64, 0), SW_INTS(1, 0), SW_INTS(-1, 0), SW_INTS(0, 0));
}
static sw_value paired(sw_value x) {
  sw_value cube = swi_insert_axis(x, 0, CHAINS);
  sw_value pairs = sw_mul(cube, swi_transpose(cube, SW_INTS(1, 0, 2)));
  return swi_over_axes(SWI_MAX, pairs, SW_INTS(0));
}

static void chains_that_meet_stay_together(void **state) {
  stepper *const steps[] = {centred, reversed, cumulated, numbered, picked,
                            folded,  rotated,  shifted,   paired};
  for (int i = 0; i < SWI_COUNT_OF(steps); i++) assert_false(separates(steps[i]));
}

/* Loops of unequal length, which count down from x[0]. */
static sw_value has_steps_left(sw_value carry, void *data) { return sw_gt(sw_at(carry, 0), 0); }
static sw_value count_down(sw_value carry, void *data) {
  return SW_LIST(sw_sub(sw_at(carry, 0), 1), sw_cos(sw_cumsum(sw_at(carry, 1), 0, 0)));
}
static sw_value one_chain(sw_value carry, void *data) {
  return sw_while(carry, sw_closure(has_steps_left, NULL), sw_closure(count_down, NULL));
}
static sw_fn all_chains(void) {
  return sw_vectorize(sw_closure(one_chain, NULL), sw_int(0), sw_int(0));
}

static sw_value starts(sw_value steps, int64_t width) {
  return SW_LIST(steps, sw_div(scrambled_floats(SW_F64, SW_INTS(sw_count(steps), width)), width));
}

static void each_chain_ends_by_itself(void **state) {
  sw_value argument = starts(ARRAY(SW_F64, SW_INTS(4), 3, 0, 1, 2), WIDTH);
  assert_true(is_separated(all_chains(), argument));
}

static sw_value any_steps_left(sw_value carry, void *data) {
  return sw_gt(sw_max(sw_at(carry, 0), SW_ALL, 0), 0);
}
static sw_value count_all_down(sw_value carry, void *data) {
  sw_value x = sw_add(sw_at(carry, 1), swi_in_each_column(sw_at(carry, 0), WIDTH));
  return SW_LIST(sw_sub(sw_at(carry, 0), 1), sw_cos(x));
}
static sw_value until_all_end(sw_value carry, void *data) {
  return sw_while(carry, sw_closure(any_steps_left, NULL), sw_closure(count_all_down, NULL));
}

static void a_shared_end_joins_the_chains(void **state) {
  sw_value argument = starts(ARRAY(SW_F64, SW_INTS(4), 3, 0, 1, 2), WIDTH);
  assert_false(is_separated(sw_closure(until_all_end, NULL), argument));
}

static void light_chains_stay_together(void **state) {
  assert_false(is_separated(all_chains(), starts(ARRAY(SW_F64, SW_INTS(2), 3, 1), 2)));
}

static void any_allocation_may_fail(void **state) {
  sw_value argument = starts(ARRAY(SW_F64, SW_INTS(2), 3, 1), WIDTH);
  sw_value graph = prepared(SWI_VALUE_OF(sw_trace(all_chains(), argument)));
  bool failed = true;
  for (int64_t count = 0; failed; count++) {
    sw_scope scope = sw_open();
    swi_fail_allocation(count, false);
    sw_status status = sw_check(swi_separate_chains(graph));
    failed = swi_fail_allocation(-1, false);
    assert_int_equal(status, failed ? SW_ERR_MEMORY : SW_OK);
    assert_int_equal(sw_close(scope), status);
  }
}

static bool at_third_call(void *calls) { return ++*(int *)calls >= 3; }

static void separated_chains_run_on_threads(void **state) {
  assert_ok(sw_use_backend(SW_NATIVE));
  sw_fn f = sw_jit(all_chains());
  sw_value argument = starts(ARRAY(SW_F64, SW_INTS(4), 3, 0, 1, 2), WIDTH);
  sw_value code = sw_get(sw_executable_describe(sw_jit_lookup(f, argument)), "code");
  assert_ok(sw_check(code));
  assert_non_null(strstr(sw_text_of(code), "f->parallel("));
  assert_ok(sw_set_threads(1));
  sw_value alone = sw_call(f, argument);
  assert_same(alone, sw_call(all_chains(), argument), 1e-10);
  assert_ok(sw_set_threads(2));
  assert_same(sw_call(f, argument), alone, 0);

  /* The caller's chains end, and a helper's does not. */
  argument = starts(ARRAY(SW_F64, SW_INTS(4), 2000, 0, INFINITY, 0), WIDTH);
  int calls = 0;
  sw_set_cancel_hook(at_third_call, &calls);
  sw_value result = sw_call(f, argument);
  sw_set_cancel_hook(NULL, NULL);
  assert_int_equal(sw_check(result), SW_ERR_CANCELLED);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(chains_that_never_meet_are_separated),
      TEST(chains_that_meet_stay_together),
      TEST(each_chain_ends_by_itself),
      TEST(a_shared_end_joins_the_chains),
      TEST(light_chains_stay_together),
      TEST(any_allocation_may_fail),
      TEST(separated_chains_run_on_threads),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
