/* An interpreter of the loop form, which follows the comments in form.h to the letter. */
#include "support/loops.h"

#include "backend/kernels/loops.h"
#include "backend/native/services.h"
#include "runtime/array.h"
#include "runtime/trace.h"
#include "runtime/tree.h"
#include "transform/decompose.h"

typedef struct {
  swi_scalar *values; /* by id */
  char **memory;      /* of each slab, by id */
} machine;

static swi_scalar value_of(const machine *m, const swi_instr *value) {
  return value->kind == SWI_INSTR_CONSTANT ? value->constant : m->values[value->id];
}

static int64_t affine_value(const machine *m, swi_affine at) {
  int64_t sum = at.constant;
  for (int i = 0; i < at.n_terms; i++)
    sum += at.terms[i].factor * value_of(m, at.terms[i].value).i64;
  return sum;
}

static void *address_of(const machine *m, const swi_instr *access) {
  const swi_slab *slab = access->slab;
  int64_t index = affine_value(m, access->at);
  if (index < 0 || (index >= slab->count && slab->count > 0))
    fail_msg("element %lld of a slab of %lld", (long long)index, (long long)slab->count);
  return m->memory[slab->id] + (size_t)index * sw_dtype_size(slab->dtype);
}

static swi_scalar apply(swi_prim prim, sw_dtype last, sw_dtype dtype, const swi_scalar in[3]) {
  swi_scalar out = {0};
  if (prim == SWI_BITCAST || prim == SWI_STOP_GRADIENT) return in[0];
  swi_loop_for(prim, last, dtype)(1, &out, &in[0], &in[1], &in[2]);
  return out;
}

static swi_scalar combine(swi_prim prim, sw_dtype dtype, swi_scalar a, swi_scalar b) {
  return apply(prim, dtype, dtype, (swi_scalar[3]){a, b});
}

static swi_scalar compute(const machine *m, const swi_instr *instr) {
  if (instr->kind == SWI_INSTR_AFFINE) return (swi_scalar){.i64 = affine_value(m, instr->at)};
  if (instr->kind == SWI_INSTR_LOAD) return swi_scalar_load(instr->dtype, address_of(m, instr));
  swi_scalar in[3] = {{0}};
  sw_dtype last = instr->dtype;
  for (int k = 0; k < 3 && instr->arg[k]; k++) {
    in[k] = value_of(m, instr->arg[k]);
    last = instr->arg[k]->dtype;
  }
  if (instr->kind == SWI_INSTR_OP) return apply(instr->prim, last, instr->dtype, in);
  return combine(SWI_ADD, last, combine(SWI_MUL, last, in[0], in[1]), in[2]);
}

static void store(const machine *m, const swi_instr *access, swi_scalar value) {
  memcpy(address_of(m, access), &value, sw_dtype_size(access->slab->dtype));
}

static int64_t end_of(const machine *m, const swi_instr *owner, const swi_instr *axis) {
  if (axis != owner->limited) return axis->extent;
  int64_t end = value_of(m, owner->arg[0]).i64;
  assert_true(end <= axis->extent);
  return end;
}

static bool run_block(const machine *m, const swi_block *block);

static void start_total(const machine *m, const swi_instr *nest) {
  const swi_instr *total = nest->body->last;
  store(m, total, swi_identity(nest->prim, total->slab->dtype));
}

static void run_point(const machine *m, const swi_instr *nest) {
  if (!swi_is_reduction(nest)) {
    run_block(m, nest->body);
    return;
  }
  const swi_instr *total = nest->body->last;
  for (const swi_instr *instr = nest->body->first; instr != total; instr = instr->next)
    m->values[instr->id] = compute(m, instr);
  sw_dtype dtype = total->slab->dtype;
  swi_scalar so_far = swi_scalar_load(dtype, address_of(m, total));
  store(m, total, combine(nest->prim, dtype, so_far, value_of(m, total->arg[0])));
}

static void each_point(const machine *m, const swi_instr *nest, int depth,
                       void (*visit)(const machine *, const swi_instr *nest)) {
  if (depth == nest->n_axes) {
    visit(m, nest);
    return;
  }
  const swi_instr *axis = nest->axes[depth];
  for (int64_t i = 0, end = end_of(m, nest, axis); i < end; i++) {
    m->values[axis->id].i64 = i;
    each_point(m, nest, depth + 1, visit);
  }
}

static void run_loop(const machine *m, const swi_instr *loop) {
  const swi_instr *step = loop->axes[0];
  for (int64_t i = 0, end = end_of(m, loop, step); i < end; i++) {
    m->values[step->id].i64 = loop->parallel ? end - 1 - i : i;
    if (!run_block(m, loop->body)) return;
  }
}

static void run_kernel(const machine *m, const swi_instr *kernel) {
  void *arrays[16];
  int count = 0;
  SWI_EACH(access, kernel->body) {
    assert_true(count < SWI_COUNT_OF(arrays));
    arrays[count++] = address_of(m, access);
  }
  assert_ok(swi_run_kernel_on(kernel->stmt, arrays));
}

static void run_sort(const machine *m, const swi_instr *sort) {
  const uint64_t *keys = address_of(m, sort->body->first);
  int64_t *order = address_of(m, sort->body->first->next), n = sort->axes[1]->extent;
  for (int64_t row = 0; row < sort->axes[0]->extent; row++, keys += n, order += n)
    for (int64_t i = 0; i < n; i++) {
      int64_t place = i;
      for (; place > 0 && keys[order[place - 1]] > keys[i]; place--)
        order[place] = order[place - 1];
      order[place] = i;
    }
}

/* False if it left by an exit. */
static bool run_block(const machine *m, const swi_block *block) {
  SWI_EACH(instr, block) {
    switch (instr->kind) {
    case SWI_INSTR_STORE:
      if (!instr->arg[1] || value_of(m, instr->arg[1]).b)
        store(m, instr, value_of(m, instr->arg[0]));
      break;
    case SWI_INSTR_EXIT:
      if (!value_of(m, instr->arg[0]).b) return false;
      break;
    case SWI_INSTR_NEST:
      if (swi_is_reduction(instr) && !instr->resumes) each_point(m, instr, 0, start_total);
      each_point(m, instr, 0, run_point);
      break;
    case SWI_INSTR_LOOP: run_loop(m, instr); break;
    case SWI_INSTR_IF:
      run_block(m, value_of(m, instr->arg[0]).b ? instr->body : instr->otherwise);
      break;
    case SWI_INSTR_KERNEL: run_kernel(m, instr); break;
    case SWI_INSTR_SORT: run_sort(m, instr); break;
    case SWI_INSTR_FUNCTION: run_block(m, instr->body); break;
    default: m->values[instr->id] = compute(m, instr);
    }
  }
  return true;
}

static void *undefined_memory(size_t size) {
  void *memory = swi_scratch(size + 1, 1);
  assert_non_null(memory);
  return memset(memory, 0xFF, size);
}

static sw_value run(lowered *program) {
  const swi_unit *unit = &program->unit;
  const swi_closed *closed = swi_closed_of(program->graph);
  machine m = {undefined_memory((size_t)unit->n_instrs * sizeof(swi_scalar)),
               undefined_memory((size_t)unit->n_slabs * sizeof(char *))};
  char *work[] = {[SWI_SLAB_SHARED] = undefined_memory(unit->shared_bytes),
                  [SWI_SLAB_PRIVATE] = undefined_memory(unit->private_bytes)};
  for (const swi_slab *slab = unit->slabs; slab; slab = slab->next)
    m.memory[slab->id] = unit->planned && slab->home <= SWI_SLAB_PRIVATE
                             ? work[slab->home] + slab->offset
                             : undefined_memory(swi_slab_bytes(slab));
  for (int i = 0, own = swi_own_inputs(closed->graph); i < unit->n_inputs; i++) {
    const swi_slab *slab = unit->arguments[i];
    sw_value input = i < own ? sw_at(program->inputs, i) : closed->captures[i - own];
    swi_buffer *buffer = swi_buffer_on(input, SWI_HOST);
    swi_buffer_copy_out(buffer, swi_type_of(input), m.memory[slab->id]);
    swi_buffer_release(buffer);
  }
  run_block(&m, &unit->top);

  const swi_nodes outputs = closed->graph->outputs;
  if (program->threaded != closed->graph)
    SWI_NEED(swi_read_failure(&program->checks,
                              (double *)m.memory[unit->arguments[unit->n_arguments - 1]->id]));
  sw_value *results = swi_new_values(outputs.count);
  assert_ok(sw_use_convention(SW_C_CONVENTION));
  for (int i = 0; i < outputs.count; i++) {
    const swi_type *type = outputs.items[i]->type;
    const char *elements = m.memory[unit->arguments[unit->n_inputs + i]->id];
    results[i] = sw_array(elements, type->dtype, swi_shape_of(type));
  }
  return sw_tree_fill(swi_output_tree(closed), sw_list(outputs.count, results, NULL));
}

sw_value interpret(lowered *program) {
  sw_scope scope = sw_open();
  return sw_close_with(scope, run(program));
}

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
  assert_ok(swi_unit_try(&program->unit, run_pass, (void *)&pass));
}

void apply_passes(lowered *program) {
  for (const swi_pass *pass = swi_passes; pass->name; pass++)
    if (!pass->needs_services || !program->unit.standalone) apply_pass(program, pass->run);
}

void release_lowered(lowered *program) {
  swi_unit_free(&program->unit);
  swi_graph_release(program->threaded);
  swi_free(program->checks.items);
  program->threaded = NULL;
  program->checks = (swi_checks){0};
}
