/* Tracing, compiling, keeping and running the programs of a model. None of them remembers a point,
 * so threads share them freely. */
#include "stats/model/programs.h"

#include <assert.h>

#include <swage/shape.h>

#include "runtime/promote.h"
#include "runtime/tree.h"

enum { MOST_OPERANDS = 3 };

sw_value swi_model_vector(int64_t size) { return sw_abstract(SW_F64, SW_INTS(size)); }

sw_value swi_joined(sw_value tree) {
  swi_values leaves;
  SWI_NEED(swi_flatten(tree, &leaves));
  if (leaves.count == 0) return swi_zeros(&(swi_type){SW_F64, 1, {0}});
  for (int i = 0; i < leaves.count; i++)
    leaves.items[i] = sw_flatten(swi_convert(leaves.items[i], SW_F64));
  return swi_concatenate(leaves.count, leaves.items, 0);
}

sw_value swi_model_trace(const swi_model *model, sw_callback function, void *data,
                         sw_value argument) {
  SWI_NEED(sw_use_convention(model->layout.convention));
  SWI_NEED(sw_use_dtypes(SW_F64, SW_NO_DTYPE));
  SWI_NEED(sw_use_checks(model->checks));
  return SWI_VALUE_OF(sw_trace(sw_closure(function, data), argument));
}

sw_value swi_model_compile_for(const swi_model *model, sw_value graph, swi_purpose purpose) {
  sw_compile_options options = {.fallback_device = model->device};
  /* The sparse factorisation is there, between any two runs. */
  if (model->layout.n_effects > 0) options.device = SWI_HOST;
  return swi_compile_graph(graph, &options, purpose);
}

/* Threads that come at the same time each compile, and all use the executable of the first to end.
 * That needs no lock, which the child of a fork might find taken. */
sw_value swi_model_executable(swi_model *model, swi_model_program program,
                              swi_program_maker *make) {
  _Atomic uint64_t *place = &model->programs[swi_current.backend][program];
  uint64_t kept = atomic_load(place);
  if (kept) return (sw_value){kept};
  sw_value executable = SWI_OP(NULL, make(model, program));
  if (swi_failed(executable)) return executable;
  if (atomic_compare_exchange_strong(place, &kept, swi_retain(executable).id)) return executable;
  swi_release(executable);
  return (sw_value){kept};
}

/* An array over the caller's own memory. */
static sw_value borrowed(const swi_type *type, const void *data) {
  if (swi_element_count(type) == 0) return swi_constant(type, data);
  return swi_array_new(type, swi_buffer_adopt(SWI_HOST, (void *)data, 0, false, NULL, NULL));
}

static sw_status run(const swi_executable *executable, const double *const *in,
                     sw_value (*array_of)(const swi_type *type, const void *data), sw_value *out) {
  const swi_graph *graph = swi_closed_of(executable->closed)->graph;
  sw_value inputs[MOST_OPERANDS];
  assert(swi_own_inputs(graph) <= MOST_OPERANDS);
  for (int i = 0; i < swi_own_inputs(graph); i++)
    inputs[i] = array_of(graph->inputs.items[i]->type, in[i]);
  return swi_run_executable(executable, inputs, NULL, out);
}

/* An output may be one of the inputs, so these are copies. */
sw_value swi_model_run(sw_value executable, const double *const *in) {
  const swi_executable *e = swi_object_of(executable, SW_KIND_EXECUTABLE);
  const swi_closed *closed = e ? swi_closed_of(e->closed) : NULL;
  sw_value *out = closed ? swi_new_values(closed->graph->outputs.count) : NULL;
  if (!out || run(e, in, swi_constant, out) != SW_OK) return swi_poison();
  return swi_unflatten(closed->out_tree, out);
}

static sw_status apply(const swi_executable *executable, const double *const *in,
                       double *const *out) {
  if (!executable) return swi_failure();
  const swi_graph *graph = swi_closed_of(executable->closed)->graph;
  sw_value outputs[MOST_OPERANDS];
  assert(graph->outputs.count <= MOST_OPERANDS);
  SWI_TRY(run(executable, in, borrowed, outputs));
  for (int i = 0; i < graph->outputs.count; i++) {
    size_t size = swi_byte_size(graph->outputs.items[i]->type);
    if (size > 0 && out[i]) SWI_TRY(sw_read(outputs[i], out[i], size));
  }
  return SW_OK;
}

sw_status swi_model_apply(sw_value executable, const double *const *in, double *const *out) {
  return SWI_ACT(NULL, apply(swi_object_of(executable, SW_KIND_EXECUTABLE), in, out));
}
