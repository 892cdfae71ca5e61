/* Branches and loops over trees. */
#include "support/graphs.h"

static sw_value constant(sw_value unused, void *value) { return *(sw_value *)value; }
static sw_fn giving(const sw_value *value) { return sw_closure(constant, (void *)value); }

static void a_branch_takes_the_dtype_of_the_other(void **state) {
  use_f32();
  sw_value wide = SCALAR(SW_F64, 2), tenth = sw_real(0.1), one = sw_int(1),
           count = SCALAR(SW_I8, 3);
  assert_values(sw_if(sw_bool(true), giving(&tenth), giving(&wide)), 0.1);
  assert_values(sw_if(sw_bool(false), giving(&wide), giving(&tenth)), 0.1);
  assert_type(sw_if(sw_bool(true), giving(&one), giving(&tenth)), "f32[]");
  assert_type(sw_if(sw_bool(true), giving(&one), giving(&count)), "i8[]");
  assert_error(sw_if(sw_bool(true), giving(&tenth), giving(&count)),
               "if: the branches differ: the value is f32[], then i8[]");
  assert_error(sw_if(wide, giving(&wide), giving(&wide)), "scalar bool, not f64[]");
  sw_value pair = SW_LIST(wide, wide);
  assert_error(sw_if(sw_bool(true), giving(&pair), giving(&wide)), "the trees differ");
}

static sw_value below_four(sw_value s, void *data) { return sw_lt(sw_at(s, 0), 4); }
static sw_value accumulate(sw_value s, void *x) {
  sw_value count = sw_add(sw_at(s, 0), 1);
  return SW_LIST(count, sw_add(sw_at(s, 1), *(sw_value *)x));
}
static sw_value add_four_times(sw_value x, void *init) {
  return sw_while(SW_LIST(sw_int(0), *(sw_value *)init), sw_closure(below_four, NULL),
                  sw_closure(accumulate, &x));
}

static void a_bare_state_takes_the_dtype_of_the_body(void **state) {
  sw_value init = sw_real(0.1), x = SCALAR(SW_F64, 0.25);
  assert_values(sw_at(add_four_times(x, &init), 1), 0.1 + 0.25 + 0.25 + 0.25 + 0.25);
  assert_same(sw_call(sw_jit(sw_closure(add_four_times, &init)), x), add_four_times(x, &init), 0);
  assert_error(add_four_times(VECTOR(SW_F64, 1, 2), &init),
               "while: the body changes the state: `[1]` is f64[], then f64[2]");
  init = SCALAR(SW_F32, 0);
  assert_error(add_four_times(x, &init), "`[1]` is f32[], then f64[]");
}

static void a_loop_captures_what_it_closes_over(void **state) {
  use_f32();
  sw_value init = sw_real(0);
  assert_string_equal(printed(sw_trace(sw_closure(add_four_times, &init), SCALAR(SW_F32, 1))),
                      "graph (%x1: f32[]) {\n"
                      "  (%1, %2): (i32[], f32[]) = while [\n"
                      "    cond = (%x2: i32[], %x3: f32[], %x4: f32[]) {\n"
                      "      %3: bool[] = lt(%x2, 4:i32)\n"
                      "      return %3\n"
                      "    },\n"
                      "    body = (%x5: i32[], %x6: f32[], %x7: f32[]) {\n"
                      "      %4: i32[] = add(%x5, 1:i32)\n"
                      "      %5: f32[] = add(%x6, %x7)\n"
                      "      return (%4, %5)\n"
                      "    },\n"
                      "    n_captures = 1\n"
                      "  ] (0:i32, 0:f32, %x1)\n"
                      "  return (%1, %2)\n"
                      "}");
}

static sw_value running_sum(sw_value args, void *out_first) {
  sw_value sum = sw_add(sw_at(args, 0), sw_at(args, 1));
  if (!out_first) return SW_LIST(sum, sum);
  return sw_list(2, (sw_value[]){SW_LIST(sw_negate(sum), sum), sum},
                 (const char *[]){"out", "carry"});
}

static void a_scan_reads_and_writes_its_own_position(void **state) {
  sw_value xs = VECTOR(SW_I64, 1, 2, 3);
  sw_fn body = sw_closure(running_sum, NULL);
  sw_value forward = sw_scan(0, xs, body, -1, false);
  assert_type(sw_get(forward, "carry"), "i64[]");
  assert_values(sw_get(forward, "out"), 1, 3, 6);
  assert_values(sw_get(sw_scan(0, xs, body, 3, true), "out"), 6, 5, 3);
  assert_type(sw_get(sw_scan(7, sw_zeros(SW_INTS(0), SW_I32), body, -1, false), "out"), "i32[0]");

  sw_value swapped = sw_scan(0, xs, sw_closure(running_sum, &xs), -1, false);
  assert_values(sw_get(swapped, "carry"), 6);
  assert_values(sw_at(sw_get(swapped, "out"), 0), -1, -3, -6);
}

static void a_scan_checks_its_arguments(void **state) {
  sw_value xs = VECTOR(SW_F32, 1, 2, 3);
  sw_fn body = sw_closure(running_sum, NULL);
  assert_error(sw_scan(0, xs, body, 2, false),
               "scan: the value of `xs` is f32[3], but the scan has 2 steps");
  assert_error(sw_scan(0, sw_null(), body, -1, false), "`steps` is needed");
  assert_error(sw_scan(0, SCALAR(SW_F32, 1), body, -1, false), "cannot step along f32[]");
  assert_error(sw_scan(0, xs, giving(&xs), -1, false), "must return list(carry = , out = )");
}

static sw_value nest(sw_value x, void *depth) {
  if (--*(int *)depth < 0) return SW_LIST(sw_mul(sw_at(x, 0), 2), sw_null());
  return sw_scan(sw_at(x, 0), sw_null(), sw_closure(nest, depth), 1, false);
}

static void loops_nest_up_to_the_limit(void **state) {
  int depth = 100;
  assert_values(sw_at(nest(SW_LIST(SCALAR(SW_F64, 3)), &depth), 0), 6);
  depth = 101;
  assert_error(nest(SW_LIST(SCALAR(SW_F64, 3)), &depth), "nest deeper than the limit of 100");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(a_branch_takes_the_dtype_of_the_other), TEST(a_bare_state_takes_the_dtype_of_the_body),
      TEST(a_loop_captures_what_it_closes_over),   TEST(a_scan_reads_and_writes_its_own_position),
      TEST(a_scan_checks_its_arguments),           TEST(loops_nest_up_to_the_limit),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
