/* The programs of a model: traced from its graphs and its layout, compiled at their first use, and
 * run on doubles.
 *
 *   point  --cut-->  a piece per block  --constrain-->  parameters  --graph-->  value
 *
 * The gradient is taken for the pieces, and then joined. Through the slices of the point, each
 * block would cost a pass over all the coordinates.
 *
 * A value and its gradient have three programs, since each can drop work that the other needs. None
 * remembers a point: a result then cannot depend on the calls before it, and threads share nothing
 * that changes. */
#include <swage/derivatives.h>
#include <swage/settings.h>
#include <swage/shape.h>

#include "compile/compile.h"
#include "runtime/promote.h"
#include "runtime/tree.h"
#include "stats/model/model.h"

/* The data of the callbacks below: a function of the parameters. */
typedef struct {
  const swi_layout *layout;
  sw_value graph; /* zeroed for the parameters themselves */
} source;

static sw_value of_pieces(sw_value pieces, void *data) {
  const source *s = data;
  sw_value parameters = swi_constrain(s->layout, pieces);
  return s->graph.id ? sw_graph_call((sw_graph){s->graph.id}, parameters) : parameters;
}

static sw_value pieces_of(sw_value point, const source *s) {
  return swi_cut_point(s->layout, point);
}

/* The elements of all leaves, as one f64 vector. */
static sw_value joined(sw_value tree) {
  swi_values leaves;
  SWI_NEED(swi_flatten(tree, &leaves));
  if (leaves.count == 0) return swi_zeros(&(swi_type){SW_F64, 1, {0}});
  for (int i = 0; i < leaves.count; i++)
    leaves.items[i] = sw_flatten(swi_convert(leaves.items[i], SW_F64));
  return swi_concatenate(leaves.count, leaves.items, 0);
}

static sw_value values(sw_value point, void *data) {
  return of_pieces(pieces_of(point, data), data);
}

static sw_value elements(sw_value point, void *data) { return joined(values(point, data)); }

static sw_value gradient(sw_value point, void *data) {
  return joined(sw_call(sw_grad(sw_closure(of_pieces, data)), pieces_of(point, data)));
}

static sw_value value_and_gradient(sw_value point, void *data) {
  sw_value both = sw_call(sw_value_and_grad(sw_closure(of_pieces, data)), pieces_of(point, data));
  return SW_LIST(sw_get(both, "value"), joined(sw_get(both, "grad")));
}

static sw_value hessian(sw_value point, void *data) {
  return sw_call(sw_jacobian(sw_closure(gradient, data), SW_ALL, SW_FORWARD_MODE), point);
}

static sw_value linearized(sw_value point, void *data) {
  sw_value value = elements(point, data);
  sw_value jacobian = sw_call(sw_jacobian(sw_closure(elements, data), SW_ALL, SW_AUTO_MODE), point);
  return sw_list(2, (sw_value[]){value, jacobian}, (const char *const[]){"value", "jacobian"});
}

static sw_value compile(const swi_model *model, sw_callback function, sw_value graph) {
  SWI_NEED(sw_use_convention(model->layout.convention));
  SWI_NEED(sw_use_dtypes(SW_F64, SW_NO_DTYPE));
  SWI_NEED(sw_use_checks(model->checks));
  sw_graph traced = sw_trace(sw_closure(function, &(source){&model->layout, graph}),
                             sw_abstract(SW_F64, SW_INTS(model->layout.size)));
  sw_compile_options options = {.fallback_device = model->device};
  /* The constraints alone are never worth the wait for a compiler. */
  if (!graph.id) options = (sw_compile_options){.backend = SW_KERNELS, .device = SWI_HOST};
  return swi_compile_graph(SWI_VALUE_OF(traced), &options, SWI_FOR_ANY_DATA);
}

sw_value swi_model_compile_linear(const swi_model *model, sw_value graph) {
  return SWI_OP(NULL, compile(model, linearized, graph));
}

static sw_value compile_program(const swi_model *model, swi_model_program program) {
  switch (program) {
  case SWI_PROGRAM_VALUE: return compile(model, values, model->density);
  case SWI_PROGRAM_GRADIENT: return compile(model, gradient, model->density);
  case SWI_PROGRAM_VALUE_AND_GRADIENT: return compile(model, value_and_gradient, model->density);
  case SWI_PROGRAM_HESSIAN: return compile(model, hessian, model->density);
  case SWI_PROGRAM_PARAMETERS: return compile(model, values, SWI_NOTHING);
  case SWI_PROGRAM_LINEAR_PARAMETERS: return compile(model, linearized, SWI_NOTHING);
  case SWI_PROGRAM_DERIVED: return compile(model, values, model->derived);
  default: return compile(model, linearized, model->derived);
  }
}

/* Threads that come at the same time each compile, and all use the executable of the first to end.
 * That needs no lock, which the child of a fork might find taken. */
sw_value swi_model_executable(swi_model *model, swi_model_program program) {
  _Atomic uint64_t *place = &model->programs[swi_current.backend][program];
  uint64_t kept = atomic_load(place);
  if (kept) return (sw_value){kept};
  sw_value executable = SWI_OP(NULL, compile_program(model, program));
  if (swi_failed(executable)) return executable;
  if (atomic_compare_exchange_strong(place, &kept, swi_retain(executable).id)) return executable;
  swi_release(executable);
  return (sw_value){kept};
}

sw_status swi_model_require(const swi_model *model, const char *name, const double *numbers) {
  return numbers || model->layout.size == 0 ? SW_OK : swi_refuse("`%s` is NULL", name);
}

static sw_status run(const swi_model *model, sw_value handle, const double *point, sw_value *out) {
  const swi_executable *executable = swi_object_of(handle, SW_KIND_EXECUTABLE);
  if (!executable) return swi_failure();
  SWI_TRY(swi_model_require(model, "point", point));
  sw_value input = swi_constant(&(swi_type){SW_F64, 1, {model->layout.size}}, point);
  return swi_run_executable(executable, &input, NULL, out);
}

sw_value swi_model_run(const swi_model *model, sw_value executable, const double *point) {
  const swi_executable *e = swi_object_of(executable, SW_KIND_EXECUTABLE);
  const swi_closed *closed = e ? swi_closed_of(e->closed) : NULL;
  sw_value *out = closed ? swi_new_values(closed->graph->outputs.count) : NULL;
  if (!out || run(model, executable, point, out) != SW_OK) return swi_poison();
  return swi_unflatten(closed->out_tree, out);
}

static sw_status read_doubles(sw_value array, double *out, int64_t count) {
  return count ? sw_read(array, out, (size_t)count * sizeof *out) : SW_OK;
}

static sw_status evaluate(swi_model *model, const double *point, double *value, double *slopes) {
  if (!model) return swi_failure();
  swi_model_program program = !slopes  ? SWI_PROGRAM_VALUE
                              : !value ? SWI_PROGRAM_GRADIENT
                                       : SWI_PROGRAM_VALUE_AND_GRADIENT;
  sw_value out[2] = {0};
  SWI_TRY(run(model, swi_model_executable(model, program), point, out));
  if (value) SWI_TRY(read_doubles(out[0], value, 1));
  return slopes ? read_doubles(out[value != NULL], slopes, model->layout.size) : SW_OK;
}

sw_status sw_model_evaluate(sw_model model, const double *point, double *value, double *gradient) {
  return SWI_ACT("model_evaluate", evaluate(swi_model_of(model), point, value, gradient));
}

static sw_status evaluate_hessian(swi_model *model, const double *point, double *matrix) {
  if (!model) return swi_failure();
  SWI_TRY(swi_model_require(model, "hessian", matrix));
  int64_t n = model->layout.size;
  sw_value out = SWI_NOTHING;
  SWI_TRY(run(model, swi_model_executable(model, SWI_PROGRAM_HESSIAN), point, &out));
  SWI_TRY(read_doubles(out, matrix, n * n));
  /* Rounding may differ on the two sides of the diagonal. */
  for (int64_t i = 0; i < n; i++)
    for (int64_t j = 0; j < i; j++)
      matrix[i * n + j] = matrix[j * n + i] = (matrix[i * n + j] + matrix[j * n + i]) / 2;
  return SW_OK;
}

sw_status sw_model_hessian(sw_model model, const double *point, double *hessian) {
  return SWI_ACT("model_hessian", evaluate_hessian(swi_model_of(model), point, hessian));
}

static sw_value quantities(swi_model *model, const double *point, sw_quantities which,
                           bool linear) {
  static const swi_model_program programs[][2] = {
      [SW_MODEL_PARAMETERS] = {SWI_PROGRAM_PARAMETERS, SWI_PROGRAM_LINEAR_PARAMETERS},
      [SW_MODEL_DERIVED] = {SWI_PROGRAM_DERIVED, SWI_PROGRAM_LINEAR_DERIVED}};
  if (!model) return swi_poison();
  if ((unsigned)which > SW_MODEL_DERIVED) return swi_invalid("%d is no sw_quantities", (int)which);
  return swi_model_run(model, swi_model_executable(model, programs[which][linear]), point);
}

sw_value sw_model_values(sw_model model, const double *point, sw_quantities which) {
  return SWI_OP("model_values", quantities(swi_model_of(model), point, which, false));
}

sw_value sw_model_linearize(sw_model model, const double *point, sw_quantities which) {
  return SWI_OP("model_linearize", quantities(swi_model_of(model), point, which, true));
}
