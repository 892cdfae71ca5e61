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

static sw_value with_known_tests(sw_value x, void *data) {
  sw_value test = sw_gt(x, 0), yes = sw_bool(true), no = sw_bool(false);
  return SW_LIST(sw_ifelse(sw_and(test, no), sw_exp(x), x),
                 sw_ifelse(sw_or(yes, test), x, sw_log(x)), sw_or(sw_and(yes, test), no));
}

static void a_known_bool_decides_or_drops_out(void **state) {
  sw_value x = VECTOR(SW_F64, -1, 2);
  sw_graph graph = simplified(with_known_tests, NULL, x);
  assert_int_equal(
      occurrences(graph, "ifelse(") + occurrences(graph, "and(") + occurrences(graph, "or("), 0);
  assert_same(sw_graph_call(graph, x), with_known_tests(x, NULL), 0);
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

static sw_value same_terms(sw_value x, void *data) {
  sw_value y = sw_exp(x);
  return SW_LIST(sw_sum(sw_mul(x, y), SW_ALL, 0), sw_sum(sw_negate(sw_mul(y, x)), SW_ALL, 0),
                 sw_sum(sw_mul(-1, sw_mul(x, y)), SW_ALL, 0),
                 sw_mean(sw_reshape(sw_mul(x, y), SW_INTS(4)), SW_ALL, 0));
}

static void a_sum_of_the_same_terms_is_shared(void **state) {
  sw_value x = ARRAY(SW_F64, SW_INTS(2, 2), 0, 1, 0, 0);
  sw_graph graph = simplified(same_terms, NULL, x);
  assert_int_equal(occurrences(graph, "sum"), 1);
  sw_value totals = sw_graph_call(graph, x);
  const double factors[] = {1, -1, -1, 0.25};
  for (int i = 0; i < 4; i++) assert_near(sw_at(totals, i), 1e-15, factors[i] * exp(1));
  totals = sw_graph_call(graph, sw_zeros(SW_INTS(2, 2), SW_F64));
  assert_values(sw_div(1, sw_at(totals, 1)), INFINITY);
}

static sw_value reduce_repeated(sw_value x, void *data) {
  sw_value repeated = sw_broadcast_to(sw_unsqueeze(x, SW_INTS(1)), SW_INTS(3, 4, 7, 5));
  return SW_LIST(sw_sum(repeated, SW_INTS(2), 0), sw_sum(repeated, SW_INTS(0, 3), 0),
                 sw_max(repeated, SW_INTS(0, 2), 0), sw_min(repeated, SW_ALL, 0));
}

static void repeated_terms_are_counted(void **state) {
  sw_value x = ARRAY(SW_F64, SW_INTS(4, 5), 1, 2, 3, 4, 5, -0.0, -0.0, -0.0, -0.0, -0.0, INFINITY,
                     1, 2, 3, 4, 1e308, -6, 7, 8, -INFINITY);
  sw_graph graph = simplified(reduce_repeated, NULL, x);
  assert_int_equal(occurrences(graph, "[3,4,7,5]"), 0);
  sw_value got = sw_graph_call(graph, x), eager = reduce_repeated(x, NULL);
  assert_same(got, eager, 0);
  /* As in R, a sum starts from 0. */
  assert_values(sw_div(1, sw_subset(sw_at(got, 0), SW_LIST(0, 1, 0))), INFINITY);
}

static sw_value tests_of_a_logical(sw_value x, void *data) {
  sw_value above = sw_ifelse(sw_is_nan(x), NAN, sw_convert(sw_gt(x, 0), SW_F64));
  return SW_LIST(sw_is_nan(above), sw_ne(above, 0), sw_eq(sw_sub(1, above), 1), sw_le(above, 5),
                 sw_gt(sw_abs(sw_sub(0, above)), 0));
}

static void a_logical_with_na_is_tested_as_bools(void **state) {
  sw_value x = VECTOR(SW_F64, -1, NAN, 2);
  sw_graph graph = simplified(tests_of_a_logical, NULL, x);
  assert_int_equal(occurrences(graph, "ifelse(") + occurrences(graph, "convert"), 0);
  assert_same(sw_graph_call(graph, x), tests_of_a_logical(x, NULL), 0);
}

static sw_value grown_and_filled(sw_value x, void *data) {
  sw_value grown = x, filled = sw_zeros_like(sw_broadcast_to(x, SW_INTS(40)));
  for (int i = 0; i < 39; i++) {
    sw_value next = sw_sin(sw_subset(grown, SW_LIST(sw_span(i / 2, i / 2 + 1, 1))));
    grown = sw_concatenate(SW_LIST(grown, next), 0);
    filled = sw_subset_assign(filled, SW_LIST(i + 1), sw_cos(sw_subset(filled, SW_LIST(i))), false);
  }
  return SW_LIST(grown, filled);
}

static void a_vector_is_joined_once_and_its_pieces_are_read(void **state) {
  sw_value x = VECTOR(SW_F64, 0.5);
  sw_graph graph = simplified(grown_and_filled, NULL, x);
  assert_int_equal(occurrences(graph, "concatenate"), 1);
  assert_int_equal(occurrences(graph, "static_slice"), 0);
  assert_same(sw_graph_call(graph, x), grown_and_filled(x, NULL), 1e-15);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(dead_code_twins_and_transposes_go),
      TEST(a_known_bool_decides_or_drops_out),
      TEST(the_order_of_tracing_does_not_show),
      TEST(passes_can_be_chosen),
      TEST(special_values_survive),
      TEST(a_loop_carries_only_what_is_needed),
      TEST(prints_stay_in_order),
      TEST(a_read_stays_before_an_update),
      TEST(a_sum_of_the_same_terms_is_shared),
      TEST(repeated_terms_are_counted),
      TEST(a_logical_with_na_is_tested_as_bools),
      TEST(a_vector_is_joined_once_and_its_pieces_are_read),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
