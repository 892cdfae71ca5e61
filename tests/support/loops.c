/* Takes a function through the passes one by one, and has the interpreter run it at any point. */
#include "support/loops.h"

#include "backend/native/interpret/interpret.h"
#include "runtime/array.h"
#include "runtime/trace.h"
#include "runtime/tree.h"
#include "transform/decompose.h"

static void lower_graph(swi_unit *unit, void *graph) {
  swi_lower_to_loops(unit, graph);
  swi_verify_unit(unit, "lower");
}

void lower(lowered *program, sw_fn f, sw_value argument, bool standalone) {
  sw_value plain =
      swi_decompose(sw_graph_value(sw_trace(f, argument)),
                    standalone ? SWI_KEEP_NO_FACTORISATIONS : SWI_KEEP_LARGE_FACTORISATIONS);
  *program = (lowered){.unit = {.standalone = standalone},
                       .graph = sw_graph_value(sw_graph_simplify(sw_as_graph(plain), SW_PASS_ALL)),
                       .inputs = sw_tree_leaves(argument)};
  assert_ok(sw_check(program->graph));
  program->threaded = swi_thread_checks(swi_closed_of(program->graph)->graph, &program->checks);
  assert_non_null(program->threaded);
  assert_ok(swi_unit_try(&program->unit, lower_graph, program->threaded));
}

static void run_pass(swi_unit *unit, void *pass) {
  (*(void (**)(swi_unit *))pass)(unit);
  swi_verify_unit(unit, "a pass");
}

void apply_pass(lowered *program, void (*pass)(swi_unit *)) {
  assert_true(program->n_passes < SWI_COUNT_OF(program->passes));
  program->passes[program->n_passes++] = pass;
  assert_ok(swi_unit_try(&program->unit, run_pass, (void *)&pass));
}

void apply_passes(lowered *program) {
  for (const swi_pass *pass = swi_passes; pass->name; pass++)
    if (swi_pass_applies(pass, &program->unit)) apply_pass(program, pass->run);
}

/* A copy of the program, with those of the last passes that it lacks: the interpreter needs them.
 */
static void finish_copy(const lowered *program, lowered *copy) {
  *copy = (lowered){
      .unit = {.standalone = program->unit.standalone, .interpreted = program->unit.interpreted}};
  assert_ok(swi_unit_try(&copy->unit, lower_graph, program->threaded));
  for (int i = 0; i < program->n_passes; i++)
    if (program->passes[i] != swi_plan_memory) apply_pass(copy, program->passes[i]);
  apply_pass(copy, swi_settle);
  if (!copy->unit.outlined) apply_pass(copy, swi_outline);
  apply_pass(copy, swi_plan_memory);
}

static sw_value run(const lowered *program, swi_unit *unit) {
  const swi_closed *closed = swi_closed_of(program->graph);
  void **arrays = swi_scratch((size_t)unit->n_arguments + 1, sizeof *arrays);
  assert_non_null(arrays);
  for (int i = 0; i < unit->n_arguments; i++) {
    size_t size = swi_slab_bytes(unit->arguments[i]);
    arrays[i] = swi_scratch(size + 1, 1);
    assert_non_null(arrays[i]);
    memset(arrays[i], 0xFF, size);
  }
  for (int i = 0, own = swi_own_inputs(closed->graph); i < unit->n_inputs; i++) {
    sw_value input = i < own ? sw_at(program->inputs, i) : closed->captures[i - own];
    swi_buffer *buffer = swi_buffer_on(input, SWI_HOST);
    swi_buffer_copy_out(buffer, swi_type_of(input), arrays[i]);
    swi_buffer_release(buffer);
  }
  swi_code code;
  assert_ok(swi_translate_unit(unit, &code));
  assert_ok(swi_run_code(&code, arrays, &(swi_watch){0}));

  const swi_nodes outputs = closed->graph->outputs;
  if (program->threaded != closed->graph)
    SWI_NEED(swi_read_failure(&program->checks, arrays[unit->n_arguments - 1]));
  sw_value *results = swi_new_values(outputs.count);
  assert_ok(sw_use_convention(SW_C_CONVENTION));
  for (int i = 0; i < outputs.count; i++) {
    const swi_type *type = outputs.items[i]->type;
    results[i] = sw_array(arrays[unit->n_inputs + i], type->dtype, swi_shape_of(type));
  }
  return sw_tree_fill(swi_output_tree(closed), sw_list(outputs.count, results, NULL));
}

sw_value interpret(lowered *program) {
  lowered copy = {0};
  bool finished = program->unit.planned && (program->unit.outlined || program->unit.interpreted);
  if (!finished) finish_copy(program, &copy);
  sw_scope scope = sw_open();
  sw_value result = run(program, finished ? &program->unit : &copy.unit);
  swi_unit_free(&copy.unit);
  return sw_close_with(scope, result);
}

void release_lowered(lowered *program) {
  swi_unit_free(&program->unit);
  swi_graph_release(program->threaded);
  swi_free(program->checks.items);
  program->threaded = NULL;
  program->checks = (swi_checks){0};
}
