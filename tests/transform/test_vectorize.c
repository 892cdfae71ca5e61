/* vectorize: its options, and control flow that differs by slice. The table of cases checks each
 * primitive's rule. */
#include "support/graphs.h"

#include "transform/batch/rules.h"

static void every_primitive_with_operands_has_a_rule(void **state) {
  for (swi_prim prim = 0; prim < SWI_PRIM_COUNT; prim++) {
    swi_batch_rule rule = swi_batch_rule_of(prim);
    if (swi_prims[prim].n_operands && !rule.one && !rule.all) fail_msg("%s", swi_prims[prim].name);
  }
}

static sw_value weigh(sw_value args, void *data) {
  sw_value product = sw_mul(sw_at(args, 0), sw_at(args, 1));
  return SW_LIST(product, sw_sum(product, SW_ALL, 0), sw_real(7));
}

static void axes_are_chosen_per_argument_and_result(void **state) {
  sw_value x = ARRAY(SW_F64, SW_INTS(2, 3), 1, 2, 3, 4, 5, 6), w = VECTOR(SW_F64, 10, 100);
  sw_value args = sw_list(2, (sw_value[]){x, w}, (const char *[]){"x", "w"});
  sw_value in_axes = sw_list(1, (sw_value[]){sw_int(-1)}, (const char *[]){"x"});
  sw_fn f = sw_closure(weigh, NULL);
  sw_value y = sw_call(sw_vectorize(f, in_axes, -1), args);
  assert_values(sw_at(y, 0), 10, 20, 30, 400, 500, 600);
  assert_values(sw_at(y, 1), 410, 520, 630);
  assert_values(sw_at(y, 2), 7, 7, 7);
  assert_values(sw_at(sw_call(sw_vectorize(f, 0, 0), args), 1), 60, 1500);
  assert_values(sw_at(sw_call(sw_vectorize(f, 0, 0), SW_LIST(x, sw_real(0.5))), 1), 3, 7.5);
  assert_type(
      sw_at(sw_call(sw_vectorize(f, 0, 0), SW_LIST(sw_zeros(SW_INTS(0, 3), SW_F32), sw_int(2))), 0),
      "f32[0,3]");

  assert_error(sw_call(sw_vectorize(f, -1, 0), args),
               "vectorize: cannot map `w`: axis 0 of f64[2] differs from the mapped size 3");
  assert_error(sw_call(sw_vectorize(f, sw_null(), 0), args), "no argument has an axis");
  assert_error(sw_call(sw_vectorize(f, 0, 1), args),
               "`out_axes` for `[1]`: axis 1 is out of range");
  assert_error(sw_call(sw_vectorize(f, in_axes, 0), SW_LIST(x, w)), "nothing named \"x\"");
}

static sw_value halve(sw_value unused, void *n) { return sw_floor_div(*(sw_value *)n, 2); }
static sw_value triple(sw_value unused, void *n) { return sw_add(sw_mul(*(sw_value *)n, 3), 1); }
static sw_value above_one(sw_value s, void *data) { return sw_gt(sw_at(s, 0), 1); }
static sw_value collatz_step(sw_value s, void *data) {
  sw_value n = sw_at(s, 0);
  sw_value next =
      sw_if(sw_eq(sw_remainder(n, 2), 0), sw_closure(halve, &n), sw_closure(triple, &n));
  return SW_LIST(next, sw_add(sw_at(s, 1), 1));
}
static sw_value collatz(sw_value n, void *data) {
  return sw_at(
      sw_while(SW_LIST(n, sw_int(0)), sw_closure(above_one, NULL), sw_closure(collatz_step, NULL)),
      1);
}

static void each_slice_stops_in_its_own_time(void **state) {
  sw_fn f = sw_vectorize(sw_closure(collatz, NULL), 0, 0);
  assert_values(sw_call(f, VECTOR(SW_I32, 1, 6, 27, 2)), 0, 8, 111, 1);
  sw_value grid = ARRAY(SW_I32, SW_INTS(2, 2), 1, 6, 27, 2);
  assert_values(sw_call(sw_jit(sw_vectorize(f, 1, 1)), grid), 0, 8, 111, 1);
}

static sw_value below_three(sw_value s, void *data) { return sw_lt(sw_at(s, 0), 3); }
/* What is mapped reaches the last of the state only at the second step. */
static sw_value pass_along(sw_value s, void *x) {
  return SW_LIST(sw_add(sw_at(s, 0), 1), sw_add(sw_at(s, 1), *(sw_value *)x), sw_at(s, 1));
}
static sw_value counted_loop(sw_value x, void *data) {
  sw_value init = SW_LIST(sw_int(0), sw_real(0), sw_real(0));
  return sw_at(sw_while(init, sw_closure(below_three, NULL), sw_closure(pass_along, &x)), 2);
}

static void a_shared_counter_needs_no_mask(void **state) {
  sw_fn f = sw_vectorize(sw_closure(counted_loop, NULL), 0, 0);
  assert_values(sw_call(f, VECTOR(SW_F64, 1, 10)), 2, 20);
  assert_int_equal(occurrences(sw_trace(f, VECTOR(SW_F64, 1, 10)), "ifelse"), 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(every_primitive_with_operands_has_a_rule),
      TEST(axes_are_chosen_per_argument_and_result),
      TEST(each_slice_stops_in_its_own_time),
      TEST(a_shared_counter_needs_no_mask),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
