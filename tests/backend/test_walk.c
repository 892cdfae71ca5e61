/* The graph walker: memory that it reuses, and how it stops when cancelled or out of memory. */
#include "backend/backend.h"
#include "backend/layouts.h"
#include "ir/nesting.h"

enum { LENGTH = 300 };

static const swi_type vector = {SW_F64, 1, {LENGTH}};

#define ADD(graph, prim, params, ...)                                                              \
  swi_graph_add_stmt(graph, prim, params, SWI_COUNT_OF(((const swi_node *[]){__VA_ARGS__})),       \
                     (const swi_node *[]){__VA_ARGS__})                                            \
      ->out

static const swi_node *literal(swi_graph *graph, sw_dtype dtype, double value) {
  return swi_graph_add_literal(graph, dtype, swi_scalar_of(value, dtype));
}

/* A graph whose inputs, in `carry`, are a vector and a position. */
static swi_graph *new_graph(const swi_node *carry[2]) {
  swi_graph *graph = swi_graph_new();
  carry[0] = swi_graph_add_input(graph, &vector);
  carry[1] = swi_graph_add_input(graph, swi_scalar_type(SW_I32));
  return graph;
}

static swi_graph *with_outputs(swi_graph *graph, const swi_node *x, const swi_node *i) {
  assert_true(swi_graph_add_output(graph, x) && (!i || swi_graph_add_output(graph, i)));
  return graph;
}

/* x[i] = x[i - 1] + x[i], by reading a slice, an update or a scatter, and two reshapes. */
static swi_graph *step_graph(bool scatters) {
  const swi_node *carry[2];
  swi_graph *g = new_graph(carry);
  const swi_node *x = carry[0], *i = carry[1], *one = literal(g, SW_I32, 1);
  swi_params single = {.dynamic_slice = {SW_INTS(1)}};
  const swi_node *before = ADD(g, SWI_DYNAMIC_SLICE, &single, x, ADD(g, SWI_SUB, NULL, i, one));
  x = ADD(g, SWI_RESHAPE, &(swi_params){.reshape = {SW_INTS(3, LENGTH / 3)}}, x);
  x = ADD(g, SWI_RESHAPE, &(swi_params){.reshape = {SW_INTS(LENGTH)}}, x);
  if (scatters) {
    const swi_node *index = ADD(g, SWI_RESHAPE, &(swi_params){.reshape = {SW_INTS(1)}}, i);
    x = ADD(g, SWI_SCATTER, &(swi_params){.scatter.add = true}, x, index, before);
  } else {
    const swi_node *sum = ADD(g, SWI_ADD, NULL, before, ADD(g, SWI_DYNAMIC_SLICE, &single, x, i));
    x = ADD(g, SWI_DYNAMIC_UPDATE_SLICE, NULL, x, sum, i);
  }
  return with_outputs(g, x, ADD(g, SWI_ADD, NULL, i, one));
}

/* Wraps one statement over the carry in a graph, and releases its sub-graphs. */
static swi_graph *wrap(swi_prim prim, swi_params params) {
  const swi_node *carry[2];
  swi_graph *g = new_graph(carry), *inner[2];
  const swi_node *out =
      prim == SWI_IF ? ADD(g, prim, &params, ADD(g, SWI_GT, NULL, carry[1], literal(g, SW_I32, 9)),
                           carry[0], carry[1])
                     : ADD(g, prim, &params, carry[0], carry[1]);
  for (int i = swi_subgraphs(out->stmt, inner); i-- > 0;) swi_graph_release(inner[i]);
  return with_outputs(g, &out[0], &out[1]);
}

static swi_graph *either_step(void) {
  swi_graph *on_true = step_graph(true), *on_false = step_graph(false);
  on_true->n_captures = on_false->n_captures = 2;
  return wrap(SWI_IF, (swi_params){.branch = {on_true, on_false, 2}});
}

static swi_graph *while_below(int limit) {
  const swi_node *carry[2];
  swi_graph *cond = new_graph(carry);
  with_outputs(cond, ADD(cond, SWI_LT, NULL, carry[1], literal(cond, SW_I32, limit)), NULL);
  return wrap(SWI_WHILE, (swi_params){.loop = {cond, either_step(), 0}});
}

static swi_graph *scan_below(int limit) {
  return wrap(SWI_SCAN,
              (swi_params){.scan = {.body = either_step(), .steps = limit - 1, .n_carry = 2}});
}

/* Runs a graph from ones in `memory` and position 1, either as a program or as its one statement.
 */
static sw_status run(swi_graph *graph, bool compiled, double *memory, bool writable,
                     swi_buffer **result) {
  static int32_t start = 1;
  for (int i = 0; i < LENGTH; i++) memory[i] = 1;
  swi_program *program =
      compiled ? swi_kernels_compile(graph, &(swi_target){.device = SWI_HOST}) : NULL;
  swi_buffer *out[2], *in[] = {swi_buffer_adopt(SWI_HOST, memory, 0, writable, NULL, NULL),
                               swi_buffer_adopt(SWI_HOST, &start, 0, false, NULL, NULL)};
  const swi_stmt *loop = graph->stmts.items[0];
  const swi_type *types[] = {&vector, swi_scalar_type(SW_I32)};
  sw_status status = SW_ERR_MEMORY;
  if (!in[0] || !in[1] || (compiled && !program)) {
    swi_buffer_release(in[0]);
    swi_buffer_release(in[1]);
  } else {
    status = compiled ? program->run(program, in, out)
                      : swi_kernel_run(&(swi_kernel_args){loop->prim, loop->params, 2, 2, types,
                                                          types, in, out});
  }
  if (program) program->destroy(program);
  if (status != SW_OK) return status;
  swi_buffer_release(out[1]);
  *result = out[0];
  return SW_OK;
}

/* A result that still lies in the caller's memory was never copied. */
static void loops_update_their_carry_in_place(void **state) {
  (void)state;
  double memory[LENGTH], counts[LENGTH];
  for (int i = 0; i < LENGTH; i++) counts[i] = i + 1;
  for (int way = 0; way < 8; way++) {
    swi_graph *graph = way & 1 ? while_below(LENGTH) : scan_below(LENGTH);
    bool writable = way & 4;
    swi_buffer *result = NULL;
    assert_ok(run(graph, way & 2, memory, writable, &result));
    assert_int_equal(result->data == memory, writable);
    assert_true(memory[LENGTH - 1] == (writable ? LENGTH : 1));
    expect_elements((array){vector, result}, counts);
    swi_graph_release(graph);
  }
}

static void an_operand_that_is_read_later_is_not_reused(void **state) {
  (void)state;
  const swi_node *carry[2];
  swi_graph *g = new_graph(carry);
  const swi_node *twice = ADD(g, SWI_ADD, NULL, carry[0], carry[0]);
  const swi_node *square = ADD(g, SWI_MUL, NULL, twice, twice);
  with_outputs(g, ADD(g, SWI_SUB, NULL, square, carry[0]), carry[1]);
  double memory[LENGTH], threes[LENGTH];
  for (int i = 0; i < LENGTH; i++) threes[i] = 3;
  swi_buffer *result = NULL;
  assert_ok(run(g, true, memory, true, &result));
  expect_elements((array){vector, result}, threes);
  swi_graph_release(g);
}

static bool cancel_at_once(void *calls) { return ++*(int *)calls > 0; }

static void the_cancel_hook_stops_a_long_loop(void **state) {
  (void)state;
  double memory[LENGTH];
  for (int way = 0; way < 4; way++) {
    swi_graph *graph = way & 1 ? while_below(INT32_MAX) : scan_below(INT32_MAX);
    int calls = 0;
    swi_buffer *result = NULL;
    sw_set_cancel_hook(cancel_at_once, &calls);
    sw_status status = run(graph, way & 2, memory, false, &result);
    sw_set_cancel_hook(NULL, NULL);
    assert_int_equal(status, SW_ERR_CANCELLED);
    assert_int_equal(calls, 1);
    swi_graph_release(graph);
  }
}

static void a_failed_allocation_leaks_nothing(void **state) {
  (void)state;
  double memory[LENGTH];
  for (int way = 0; way < 4; way++) {
    swi_graph *graph = way & 1 ? while_below(12) : scan_below(12);
    swi_buffer *result = NULL;
    for (int64_t countdown = 0; !result; countdown++) {
      swi_fail_allocation(countdown, false);
      sw_status status = run(graph, way & 2, memory, false, &result);
      assert_int_equal(status, swi_fail_allocation(-1, false) ? SW_ERR_MEMORY : SW_OK);
      assert_int_equal(sw_live_bytes(), result ? sizeof memory : 0);
    }
    swi_buffer_release(result);
    swi_graph_release(graph);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      KERNEL_TEST(loops_update_their_carry_in_place),
      KERNEL_TEST(an_operand_that_is_read_later_is_not_reused),
      KERNEL_TEST(the_cancel_hook_stops_a_long_loop),
      KERNEL_TEST(a_failed_allocation_leaks_nothing),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
