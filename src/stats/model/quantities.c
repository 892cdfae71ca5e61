/* The values of a model's parameters and derived quantities, and their Jacobians.
 *
 * The mode moves with the point. So the Jacobian at the point x, where the mode is m and its own
 * Jacobian is M, is that of the function which takes y to the quantities at y and m + M (y - x). */
#include "stats/model/quantities.h"

#include <math.h>

#include <swage/arithmetic.h>
#include <swage/derivatives.h>
#include <swage/shape.h>

#include "compile/compile.h"
#include "runtime/tree.h"
#include "stats/model/mode.h"

bool swi_have_effects(const swi_quantities *quantities) {
  return quantities->model->layout.n_effects > 0 && quantities->which != SW_MODEL_ESTIMATED;
}

sw_value swi_graph_of(const swi_quantities *quantities) {
  return quantities->graph.id ? quantities->graph : quantities->model->derived;
}

static sw_value selected(const swi_block *block, sw_value leaf, unsigned roles) {
  int64_t *places = swi_scratch((size_t)block->count + 1, sizeof *places), count = 0;
  if (!places) return swi_poison();
  for (int64_t i = 0; i < block->count; i++)
    if (roles >> block->elements[i].role & 1) places[count++] = i;
  if (count == 0) return sw_null();
  if (count == block->count) return leaf;
  return swi_gather(sw_flatten(leaf), swi_constant(&(swi_type){SW_I64, 1, {count}}, places), 0);
}

sw_value swi_elements_with_roles(const swi_layout *layout, sw_value parameters, unsigned roles) {
  swi_values leaves;
  SWI_NEED(swi_flatten(parameters, &leaves));
  for (int i = 0; i < leaves.count; i++)
    leaves.items[i] = selected(&layout->blocks[i], leaves.items[i], roles);
  return swi_joined(sw_list(leaves.count, leaves.items, NULL));
}

sw_value swi_bind_quantities(const swi_quantities *quantities, sw_value point, sw_value effects) {
  const swi_layout *layout = &quantities->model->layout;
  sw_value parameters = swi_constrain(layout, swi_cut_point(layout, point), effects);
  if (quantities->which == SW_MODEL_PARAMETERS) return parameters;
  if (quantities->which == SW_MODEL_DERIVED)
    return sw_graph_call((sw_graph){swi_graph_of(quantities).id}, parameters);
  unsigned estimated = 1U << SWI_ELEMENT_FREE | 1U << SWI_ELEMENT_IMPLIED;
  return swi_elements_with_roles(layout, parameters,
                                 quantities->which == SW_MODEL_RANDOM ? 1U << SWI_ELEMENT_RANDOM
                                                                      : estimated);
}

/* The programs */

typedef struct {
  const swi_quantities *quantities;
  sw_value point, effects, third; /* the program's traced arguments, or zeroed */
} operands;

static operands operands_of(sw_value arguments, const swi_quantities *quantities) {
  sw_value items[3] = {0};
  for (int i = 0; i < sw_length(arguments); i++) items[i] = sw_at(arguments, i);
  return (operands){quantities, items[0], items[1], items[2]};
}

static sw_value values(sw_value arguments, void *quantities) {
  operands at = operands_of(arguments, quantities);
  return swi_bind_quantities(quantities, at.point, at.effects);
}

static sw_value elements_near(sw_value point, void *data) {
  const operands *at = data;
  sw_value effects = at->effects;
  if (effects.id)
    effects = sw_add(effects, swi_dot(sw_sub(point, at->point), at->third, SW_INTS(0), SW_INTS(0),
                                      SW_NONE, SW_NONE));
  return swi_joined(swi_bind_quantities(at->quantities, point, effects));
}

static sw_value linear(sw_value arguments, void *quantities) {
  operands at = operands_of(arguments, quantities);
  sw_value items[] = {
      swi_joined(values(arguments, quantities)),
      sw_call(sw_jacobian(sw_closure(elements_near, &at), SW_ALL, SW_AUTO_MODE), at.point)};
  return sw_list(2, items, (const char *const[]){"value", "jacobian"});
}

static sw_value elements_of_effects(sw_value effects, void *data) {
  const operands *at = data;
  return swi_joined(swi_bind_quantities(at->quantities, at->point, effects));
}

static sw_value pullback(sw_value arguments, void *quantities) {
  operands at = operands_of(arguments, quantities);
  return sw_call(sw_pullback(sw_closure(elements_of_effects, &at), at.effects), at.third);
}

int64_t swi_count_quantities(const swi_quantities *quantities) {
  const swi_layout *layout = &quantities->model->layout;
  if (quantities->which != SW_MODEL_DERIVED)
    return quantities->which == SW_MODEL_RANDOM ? layout->n_effects : layout->count;
  const swi_closed *closed = swi_closed_of(swi_graph_of(quantities));
  if (!closed) return -1;
  int64_t count = 0;
  for (int i = 0; i < closed->graph->outputs.count; i++)
    count += swi_element_count(closed->graph->outputs.items[i]->type);
  return count;
}

static sw_value compile(const swi_quantities *quantities, swi_model_form form) {
  static const sw_callback functions[] = {
      [SWI_FORM_VALUES] = values, [SWI_FORM_LINEAR] = linear, [SWI_FORM_PULLBACK] = pullback};
  const swi_model *model = quantities->model;
  int64_t n = model->layout.n_effects, p = model->layout.size;
  sw_value arguments[] = {swi_model_vector(p), swi_model_vector(n),
                          form == SWI_FORM_PULLBACK
                              ? swi_model_vector(swi_count_quantities(quantities))
                              : sw_abstract(SW_F64, SW_INTS(p, n))};
  int count = !swi_have_effects(quantities) ? 1 : form == SWI_FORM_VALUES ? 2 : 3;
  sw_value graph =
      swi_model_trace(model, functions[form], (void *)quantities, sw_list(count, arguments, NULL));
  if (quantities->which == SW_MODEL_DERIVED) return swi_model_compile(model, graph);
  /* The constraints alone are never worth the wait for a compiler. */
  return swi_compile_graph(graph, &(sw_compile_options){.backend = SW_KERNELS, .device = SWI_HOST},
                           SWI_FOR_ANY_DATA);
}

static sw_value compile_own(swi_model *model, swi_model_program program) {
  int place = (int)program - SWI_PROGRAM_QUANTITIES;
  return compile(&(swi_quantities){.model = model, .which = place / SWI_FORM_COUNT},
                 place % SWI_FORM_COUNT);
}

sw_value swi_quantities_executable(const swi_quantities *quantities, swi_model_form form) {
  if (quantities->graph.id) return SWI_OP(NULL, compile(quantities, form));
  return swi_model_executable(quantities->model,
                              SWI_PROGRAM_QUANTITIES + quantities->which * SWI_FORM_COUNT + form,
                              compile_own);
}

/* Running them */

/* Writes the mode and, unless `moves` is NULL, how it moves. Both are NaN if there is none. */
static sw_status locate(swi_inner *inner, const double *point, double *mode, double *moves) {
  int64_t n = inner->model->layout.n_effects, p = inner->model->layout.size;
  SWI_TRY(swi_find_mode(inner, point));
  for (int64_t i = 0; i < n; i++) mode[i] = inner->has_mode ? inner->mode[i] : NAN;
  if (!moves) return SW_OK;
  if (inner->has_mode) return swi_mode_moves(inner, moves);
  for (int64_t i = 0; i < p * n; i++) moves[i] = NAN;
  return SW_OK;
}

static sw_value run(const swi_quantities *quantities, const double *point, swi_model_form form) {
  swi_model *model = quantities->model;
  if (!model) return swi_poison();
  if ((unsigned)quantities->which > SW_MODEL_RANDOM)
    return swi_invalid("%d is no sw_quantities", (int)quantities->which);
  SWI_NEED(swi_model_require(model, "point", point));
  double *mode = NULL, *moves = NULL;
  if (swi_have_effects(quantities)) {
    size_t n = (size_t)model->layout.n_effects, p = (size_t)model->layout.size;
    mode = swi_scratch(n, (form == SWI_FORM_LINEAR ? p + 1 : 1) * sizeof *mode);
    swi_inner *inner = mode ? swi_inner_borrow(model) : NULL;
    if (!inner) return swi_poison();
    if (form == SWI_FORM_LINEAR) moves = mode + n;
    SWI_NEED(swi_inner_return(inner, locate(inner, point, mode, moves)));
  }
  return swi_model_run(swi_quantities_executable(quantities, form), SWI_IN(point, mode, moves));
}

sw_value sw_model_values(sw_model model, const double *point, sw_quantities which) {
  return SWI_OP("model_values", run(&(swi_quantities){.model = swi_model_of(model), .which = which},
                                    point, SWI_FORM_VALUES));
}

sw_value swi_linear_quantities(const swi_quantities *quantities, const double *point) {
  return SWI_OP(NULL, run(quantities, point, SWI_FORM_LINEAR));
}

sw_value sw_model_linearize(sw_model model, const double *point, sw_quantities which) {
  return SWI_OP("model_linearize",
                swi_linear_quantities(
                    &(swi_quantities){.model = swi_model_of(model), .which = which}, point));
}
