/* Tracing, tasks, and the graphs that they give. */
#include "support/graphs.h"

#include "ir/graph.h"

static sw_value scale_and_shift(sw_value args, void *b) {
  return sw_sub(sw_mul(sw_at(args, 0), sw_at(args, 1)), *(sw_value *)b);
}

static void a_graph_prints_its_constants_and_bare_inputs(void **state) {
  assert_ok(sw_use_convention(SW_R_CONVENTION));
  sw_value b = VECTOR(SW_F64, 1, 2, 3, 4, 5);
  sw_graph graph =
      sw_trace(sw_closure(scale_and_shift, &b), SW_LIST(b, sw_abstract_bare(SW_F64, SW_NONE)));
  assert_string_equal(
      printed(graph),
      "<AnvlGraph> [%c1: f64[5]] (%x1: f64[5], %x2: f64[] <- double) {\n"
      "  %1: f64[5] = broadcast_in_axes [shape = 5, broadcast_axes = integer(0)] (%x2)\n"
      "  %2: f64[5] = mul(%x1, %1)\n"
      "  %3: f64[5] = sub(%2, %c1)\n"
      "  return %3\n"
      "}");
  assert_values(sw_graph_call(graph, SW_LIST(b, sw_real(3))), 2, 4, 6, 8, 10);
  assert_error(sw_graph_call(graph, SW_LIST(b, b)), "input 2 must be f64[], not f64[5]");
  assert_non_null(
      strstr(sw_text_of(sw_graph_format(graph, SW_GRAPH_TEXT, 50)),
             "broadcast_in_axes [\n    shape = 5, broadcast_axes = integer(0)\n  ] (%x2)"));
  assert_non_null(strstr(sw_text_of(sw_graph_format(graph, SW_GRAPH_DOT, 0)), "[label=\"mul\"]"));

  sw_value description = sw_graph_describe(graph);
  assert_string_equal(sw_text_of(sw_get(sw_at(sw_get(description, "statements"), 2), "primitive")),
                      "sub");
  assert_values(sw_at(sw_get(description, "values"), 0), 1, 2, 3, 4, 5);
}

static sw_value use_at_two_widths(sw_value k, void *data) {
  sw_value narrow = sw_mul(k, sw_convert(3, SW_F32));
  return sw_add(narrow, sw_convert(k, SW_F64));
}

static void a_bare_input_arrives_at_its_widest_use(void **state) {
  sw_graph graph = sw_trace(sw_closure(use_at_two_widths, NULL), sw_abstract_bare(SW_F64, SW_NONE));
  assert_int_equal(
      occurrences(graph, "(%x1: f64[] <- double) {\n  %1: f32[] = convert [dtype = f32] (%x1)"), 1);
  assert_values(sw_graph_call(graph, sw_real(0.1)), (double)(0.1F * 3) + 0.1);
}

static sw_value tenth(sw_value x, void *data) { return sw_mul(x, 0.1); }

static void a_literal_leaves_no_wider_type(void **state) {
  sw_graph graph = sw_trace(sw_closure(tenth, NULL), SCALAR(SW_F32, 1));
  assert_int_equal(occurrences(graph, "mul(%x1, 0.1:f32)"), 1);
  assert_int_equal(occurrences(graph, "f64"), 0);
}

static sw_value smuggle(sw_value x, void *out) {
  *(sw_value *)out = x;
  sw_keep(x);
  return x;
}

static void a_traced_value_ends_with_its_trace(void **state) {
  sw_value escaped;
  assert_ok(sw_check(sw_trace(sw_closure(smuggle, &escaped), VECTOR(SW_F32, 1, 2))));
  assert_error(sw_exp(escaped), "exp: got a traced value after its trace has ended");
  assert_int_equal(sw_rank(escaped), -1);
  assert_ok(sw_release(escaped));
}

static sw_value give_text(sw_value x, void *data) { return SW_LIST(x, sw_text("no")); }
static sw_value read_traced(sw_value x, void *data) {
  return isnan(sw_item(x)) ? sw_error("%s", sw_last_error()) : x;
}

/* Leaves behind the sum of the array in `values[0]`, and that times the argument. */
static sw_value leave_values(sw_value x, void *data) {
  sw_value *values = data;
  values[1] = sw_add(sw_sum(values[0], SW_ALL, 0), 1);
  values[2] = sw_mul(values[1], x);
  for (int i = 1; i <= 2; i++) assert_ok(sw_keep(values[i]));
  return values[2];
}

static sw_value use_recomputed(sw_value x, void *value) {
  return sw_mul(x, sw_recompute(*(sw_value *)value));
}

static void a_value_that_needs_no_argument_can_be_recomputed(void **state) {
  sw_value values[3] = {VECTOR(SW_F64, 1, 2, 3)};
  assert_ok(
      sw_check(sw_trace(sw_closure(leave_values, values), sw_abstract_bare(SW_F64, SW_NONE))));
  assert_values(sw_recompute(values[1]), 7);
  assert_values(sw_call(sw_jit(sw_closure(use_recomputed, &values[1])), 2.0), 14);
  assert_error(sw_recompute(values[2]), "after its trace has ended");
  assert_values(sw_recompute(values[0]), 1, 2, 3);
  for (int i = 1; i <= 2; i++) assert_ok(sw_release(values[i]));
}

static void failures_end_the_trace(void **state) {
  assert_error(sw_trace(sw_closure(give_text, NULL), SCALAR(SW_F32, 1)),
               "trace: `[1]` of the result: needs an array, not text");
  assert_error(sw_trace(sw_closure(read_traced, NULL), SCALAR(SW_F32, 1)), "has no data");
  assert_false(sw_tracing());
}

static void ending_a_task_abandons_those_inside(void **state) {
  sw_request request;
  sw_task outer = sw_trace_begin(SCALAR(SW_F32, 1));
  assert_true(sw_task_next(outer, &request));
  sw_task inner = sw_while_begin(request.argument);
  assert_true(sw_task_next(inner, &request));
  assert_error(sw_task_end(outer), "trace: the task has no result");
  assert_false(sw_tracing());
  sw_task_answer(inner, request.argument);
  assert_error(sw_task_end(inner), "while: the trace has been abandoned");
}

static sw_value recurse(sw_value x, void *self) { return sw_call(*(sw_fn *)self, x); }

static void endless_recursion_is_an_error(void **state) {
  sw_fn f = sw_closure(recurse, &f);
  assert_int_equal(sw_check(sw_call(f, 1)), SW_ERR_LIMIT);
}

static void the_verifier_finds_a_use_before_its_node(void **state) {
  swi_graph *graph = swi_graph_new();
  const swi_node *x = swi_graph_add_input(graph, swi_scalar_type(SW_F32));
  const swi_node *y = swi_graph_add_stmt(graph, SWI_EXP, NULL, 1, &x)->out;
  assert_true(swi_graph_add_output(graph, swi_graph_add_stmt(graph, SWI_LOG, NULL, 1, &y)->out));
  assert_ok(swi_graph_verify(graph));
  swi_rotate(graph->stmts.items, 2, 1, sizeof(swi_stmt *));
  assert_fails(swi_graph_verify(graph), "used before it is made");
  swi_graph_release(graph);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(a_graph_prints_its_constants_and_bare_inputs),
      TEST(a_bare_input_arrives_at_its_widest_use),
      TEST(a_literal_leaves_no_wider_type),
      TEST(a_traced_value_ends_with_its_trace),
      TEST(a_value_that_needs_no_argument_can_be_recomputed),
      TEST(failures_end_the_trace),
      TEST(ending_a_task_abandons_those_inside),
      TEST(endless_recursion_is_an_error),
      TEST(the_verifier_finds_a_use_before_its_node),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
