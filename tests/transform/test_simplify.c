/* Simplification. */
#include "support/graphs.h"

static sw_value wasteful(sw_value x, void *data) {
  sw_log(x);
  return sw_add(sw_exp(sw_t(sw_t(x))), sw_mul(sw_exp(x), 1));
}

static void dead_code_twins_and_transposes_go(void **state) {
  assert_string_equal(printed(simplified(wasteful, NULL, sw_abstract(SW_F32, SW_INTS(2, 3)))),
                      "graph (%x1: f32[2,3]) {\n"
                      "  %1: f32[2,3] = exp(%x1)\n"
                      "  %2: f32[2,3] = add(%1, %1)\n"
                      "  return %2\n"
                      "}");
}

static sw_value in_either_order(sw_value x, void *sine_first) {
  sw_value sine = sine_first ? sw_sin(x) : x, cosine = sw_cos(x);
  return sw_sub(sine_first ? sine : sw_sin(x), cosine);
}

static void the_order_of_tracing_does_not_show(void **state) {
  sw_value x = SCALAR(SW_F32, 1);
  assert_string_equal(printed(simplified(in_either_order, NULL, x)),
                      printed(simplified(in_either_order, &x, x)));
}

static sw_value use_constants(sw_value x, void *data) {
  const sw_value *constants = data;
  sw_add(x, constants[1]);
  return sw_mul(x, sw_sqrt(constants[0]));
}

static void passes_can_be_chosen(void **state) {
  sw_value constants[] = {SCALAR(SW_F64, 9), VECTOR(SW_F64, 1, 2)}, x = VECTOR(SW_F64, 1, 2);
  sw_graph graph = sw_trace(sw_closure(use_constants, constants), x);
  assert_int_equal(occurrences(graph, "%c2:"), 1);
  sw_graph inlined = sw_graph_simplify(graph, SW_PASS_INLINE_SCALARS | SW_PASS_UNUSED_CONSTANTS);
  assert_int_equal(occurrences(inlined, "sqrt(9:f64)"), 1);
  assert_int_equal(occurrences(inlined, "add(%x1, %c1)"), 1);
  sw_graph all = sw_graph_simplify(graph, SW_PASS_ALL);
  assert_int_equal(occurrences(all, "%c"), 0);
  assert_int_equal(occurrences(all, "(3:f64)"), 1);
  assert_values(sw_graph_call(all, x), 3, 6);
}

static sw_value not_identities(sw_value x, void *data) {
  return SW_LIST(sw_div(1, sw_add(x, 0)), sw_mul(x, 0), sw_sub(x, x), sw_log(sw_exp(x)),
                 sw_pow(x, 2));
}

static void special_values_survive(void **state) {
  sw_value x = VECTOR(SW_F64, -0.0, INFINITY, 1000);
  sw_value y = sw_graph_call(simplified(not_identities, NULL, x), x);
  assert_values(sw_at(y, 0), INFINITY, 0, 0.001);
  assert_values(sw_at(y, 1), 0, NAN, 0);
  assert_values(sw_at(y, 2), 0, NAN, 0);
  assert_values(sw_at(y, 3), 0, INFINITY, INFINITY);
  assert_values(sw_at(y, 4), 0, INFINITY, 1e6);
}

/* Of the carry (a, b, c), a needs b, and nothing needs c or the outputs. */
static sw_value step(sw_value args, void *data) {
  sw_value carry = sw_at(args, 0), a = sw_at(carry, 0), b = sw_at(carry, 1), c = sw_at(carry, 2);
  return SW_LIST(SW_LIST(sw_add(a, b), sw_mul(b, 2), sw_exp(sw_add(c, sw_at(args, 1)))), sw_sin(a));
}

static sw_value first_carry(sw_value x, void *data) {
  sw_value result =
      sw_scan(SW_LIST(x, x, x), VECTOR(SW_F64, 1, 2, 3), sw_closure(step, NULL), -1, false);
  return sw_at(sw_get(result, "carry"), 0);
}

static void a_loop_carries_only_what_is_needed(void **state) {
  sw_graph graph = simplified(first_carry, NULL, SCALAR(SW_F64, 1));
  assert_int_equal(occurrences(graph, "n_carry = 2"), 1);
  assert_int_equal(occurrences(graph, "exp") + occurrences(graph, "sin") + occurrences(graph, "%c"),
                   0);
  assert_values(sw_graph_call(graph, SCALAR(SW_F64, 1)), 1 + 1 + 2 + 4);
}

static sw_value print_twice(sw_value x, void *data) {
  sw_print(sw_exp(x));
  sw_print(x);
  sw_print(x);
  return x;
}

static void prints_stay_in_order(void **state) {
  sw_graph graph = simplified(print_twice, NULL, SCALAR(SW_F64, 1));
  assert_int_equal(occurrences(graph, "print(%1)\n  print(%x1)\n  print(%x1)"), 1);
}

static sw_value swap_element(sw_value args, void *data) {
  sw_value x = sw_at(args, 0), at = SW_LIST(sw_at(args, 1));
  sw_value old = sw_prim_dynamic_slice(x, at, SW_INTS(1));
  return SW_LIST(sw_prim_dynamic_update_slice(x, sw_ones(SW_INTS(1), SW_F64), at), old);
}

static void a_read_stays_before_an_update(void **state) {
  const char *text =
      printed(simplified(swap_element, NULL, SW_LIST(VECTOR(SW_F64, 1, 2), SCALAR(SW_I32, 0))));
  assert_true(strstr(text, "dynamic_slice") < strstr(text, "dynamic_update_slice"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(dead_code_twins_and_transposes_go),
      TEST(the_order_of_tracing_does_not_show),
      TEST(passes_can_be_chosen),
      TEST(special_values_survive),
      TEST(a_loop_carries_only_what_is_needed),
      TEST(prints_stay_in_order),
      TEST(a_read_stays_before_an_update),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
