/* The sampler's programs, and running them. For parameters x(u) with the coordinates u,
 *
 *   potential(u) = f(x(u)) - log |det dx/du|,
 *
 * which is one program with its gradient. For the marginal, that program has only the Jacobian, and
 * Laplace's approximation takes the place of f. A second program gives the variables of a draw. */
#include "stats/nuts/posterior.h"

#include <math.h>

#include <swage/arithmetic.h>
#include <swage/derivatives.h>

#include "stats/model/mode.h"
#include "stats/model/quantities.h"
#include "stats/nuts/vectors.h"

/* The programs */

/* The list of the point's pieces and the effects. As in evaluate.c, gradients are taken for these.
 */
static sw_value parts_of(const swi_layout *layout, sw_value position) {
  return SW_LIST(swi_cut_point(layout, position),
                 swi_slice_axis(position, 0, layout->size, sw_count(position)));
}

static sw_value parameters_of(const swi_layout *layout, sw_value parts) {
  return swi_constrain(layout, sw_at(parts, 0), sw_at(parts, 1));
}

static sw_value jacobian_term(sw_value parts, void *data) {
  const swi_model *model = data;
  return sw_negate(swi_log_jacobian_of_point(&model->layout, sw_at(parts, 0)));
}

static sw_value joint_potential(sw_value parts, void *data) {
  const swi_model *model = data;
  sw_value f = sw_graph_call((sw_graph){model->density.id}, parameters_of(&model->layout, parts));
  return sw_sub(sw_add(f, jacobian_term(parts, data)),
                swi_log_jacobian(&model->layout, sw_at(parts, 1)));
}

static sw_value with_gradient(sw_callback f, sw_value position, swi_model *model) {
  sw_value both =
      sw_call(sw_value_and_grad(sw_closure(f, model)), parts_of(&model->layout, position));
  return SW_LIST(sw_get(both, "value"), swi_joined(sw_get(both, "grad")));
}

static sw_value jacobian_and_gradient(sw_value position, void *model) {
  return with_gradient(jacobian_term, position, model);
}

static sw_value potential_and_gradient(sw_value position, void *model) {
  return with_gradient(joint_potential, position, model);
}

static sw_value variables_of(sw_value position, void *data) {
  const swi_model *model = data;
  const swi_layout *layout = &model->layout;
  sw_value parameters = parameters_of(layout, parts_of(layout, position));
  return swi_joined(SW_LIST(swi_elements_with_roles(layout, parameters, ~(1U << SWI_ELEMENT_FIXED)),
                            sw_graph_call((sw_graph){model->derived.id}, parameters)));
}

static sw_value compile(swi_model *model, swi_model_program program) {
  static const sw_callback functions[] = {[SWI_PROGRAM_POTENTIAL] = potential_and_gradient,
                                          [SWI_PROGRAM_JACOBIAN] = jacobian_and_gradient,
                                          [SWI_PROGRAM_DRAW] = variables_of};
  const swi_layout *layout = &model->layout;
  int64_t size = layout->size + (program == SWI_PROGRAM_JACOBIAN ? 0 : layout->n_effects);
  sw_value graph = swi_model_trace(model, functions[program], model, swi_model_vector(size));
  return swi_model_compile_for(
      model, graph, program == SWI_PROGRAM_POTENTIAL ? SWI_FOR_MANY_RUNS : SWI_FOR_ANY_DATA);
}

/* What chains share */

sw_status swi_posterior_init(swi_posterior *posterior, swi_model *model, bool laplace) {
  const swi_layout *layout = &model->layout;
  int64_t size = layout->size + (laplace ? 0 : layout->n_effects), n_parameters = 0;
  if (size == 0)
    return swi_refuse("there is nothing to sample, since all parameters are fixed%s",
                      layout->n_effects > 0 ? " or integrated out" : "");
  for (const swi_block *block = layout->blocks; block < layout->blocks + layout->n_blocks; block++)
    for (int64_t i = 0; i < block->count; i++)
      n_parameters += block->elements[i].role != SWI_ELEMENT_FIXED;
  int64_t n_derived =
      swi_count_quantities(&(swi_quantities){.model = model, .which = SW_MODEL_DERIVED});
  *posterior = (swi_posterior){.model = model,
                               .is_marginal = laplace && layout->n_effects > 0,
                               .size = size,
                               .width = swi_width_of(size),
                               .n_parameters = n_parameters,
                               .n_variables = n_parameters + n_derived};
  return n_derived < 0 ? swi_failure() : SW_OK;
}

static sw_status compile_marginal(const swi_inner *inner) {
  SWI_TRY(sw_check(swi_inner_executable(inner, SWI_PROGRAM_INNER)));
  SWI_TRY(sw_check(swi_inner_executable(inner, SWI_PROGRAM_ENTRIES)));
  SWI_TRY(sw_check(swi_inner_executable(inner, SWI_PROGRAM_WEIGHTED)));
  if (inner->marginal->hessian.quadratic) return SW_OK;
  return sw_check(swi_inner_executable(inner, SWI_PROGRAM_COUPLING));
}

sw_status swi_posterior_compile(swi_posterior *posterior) {
  swi_model *model = posterior->model;
  if (posterior->is_marginal) {
    swi_inner *inner = swi_inner_borrow(model);
    if (!inner) return swi_failure();
    SWI_TRY(swi_inner_return(inner, compile_marginal(inner)));
  }
  posterior->potential = swi_model_executable(
      model, posterior->is_marginal ? SWI_PROGRAM_JACOBIAN : SWI_PROGRAM_POTENTIAL, compile);
  SWI_TRY(sw_check(posterior->potential));
  posterior->draw = swi_model_executable(model, SWI_PROGRAM_DRAW, compile);
  return sw_check(posterior->draw);
}

void swi_posterior_start(const swi_posterior *posterior, const double *point, double *position) {
  const swi_layout *layout = &posterior->model->layout;
  if (point)
    swi_copy_vector(layout->size, position, point);
  else
    swi_layout_start(layout, SWI_ELEMENT_FREE, position);
  if (!posterior->is_marginal)
    swi_layout_start(layout, SWI_ELEMENT_RANDOM, position + layout->size);
}

/* Evaluating */

sw_status swi_evaluator_init(swi_evaluator *evaluator) {
  const swi_posterior *posterior = evaluator->posterior;
  const swi_layout *layout = &posterior->model->layout;
  SWI_TRY(swi_direct_init(&evaluator->potential, posterior->potential));
  SWI_TRY(swi_direct_init(&evaluator->draw, posterior->draw));
  evaluator->value = swi_new_vectors(1, 1);
  evaluator->variables = swi_new_vectors(1, posterior->n_variables);
  if (!evaluator->value || !evaluator->variables) return swi_failure();
  if (!posterior->is_marginal) return SW_OK;
  evaluator->spare = swi_new_vectors(1, swi_width_of(layout->size + layout->n_effects));
  /* A new state, since one that had been used would start its searches from another mode. */
  evaluator->inner = evaluator->spare ? swi_inner_new(posterior->model) : NULL;
  return evaluator->inner ? SW_OK : swi_failure();
}

void swi_evaluator_free(swi_evaluator *evaluator) { swi_inner_free(evaluator->inner); }

static sw_status run(const swi_direct *direct, sw_value executable, const double *position,
                     double *const *out) {
  return direct->program ? swi_direct_run(direct, &position, out)
                         : swi_model_apply(executable, &position, out);
}

static sw_status add_marginal(swi_evaluator *evaluator, const double *point, double *gradient) {
  double value = NAN;
  SWI_TRY(swi_evaluate_marginal(evaluator->inner, point, &value, evaluator->spare));
  *evaluator->value += value;
  for (int64_t i = 0; i < evaluator->posterior->size; i++) gradient[i] += evaluator->spare[i];
  return SW_OK;
}

/* x * 0 is 0 if x is finite, and else NaN. */
static bool are_finite(int64_t width, const double *x) {
  double lanes[SWI_LANES] = {0};
  for (int64_t i = 0; i < width; i += SWI_LANES)
    for (int k = 0; k < SWI_LANES; k++) lanes[k] += x[i + k] * 0;
  return swi_sum_of_lanes(lanes) == 0;
}

sw_status swi_evaluate_potential(swi_evaluator *evaluator, const double *position,
                                 double *potential, double *gradient) {
  const swi_posterior *posterior = evaluator->posterior;
  SWI_TRY(evaluator->attend(evaluator->attend_data));
  evaluator->evaluations++;
  sw_status status = run(&evaluator->potential, posterior->potential, position,
                         SWI_OUT(evaluator->value, gradient));
  if (status == SW_OK && evaluator->inner) status = add_marginal(evaluator, position, gradient);
  evaluator->has_raised = status == SW_ERR_ARGUMENT;
  bool is_valid =
      status == SW_OK && isfinite(*evaluator->value) && are_finite(posterior->width, gradient);
  *potential = is_valid ? *evaluator->value : NAN;
  return evaluator->has_raised ? SW_OK : status;
}

static sw_status find_variables(swi_evaluator *evaluator, const double *position) {
  return run(&evaluator->draw, evaluator->posterior->draw, position, &evaluator->variables);
}

/* The mode alone would leave out the effects' own variance, so they are drawn from the normal that
 * Laplace's approximation integrates. Where the function raises an error they are drawn again. */
static sw_status draw_with_effects(swi_evaluator *evaluator, const double *point,
                                   swi_stream *stream) {
  enum { MOST_TRIES = 1000 };
  swi_inner *inner = evaluator->inner;
  int64_t size = evaluator->posterior->size, n_effects = inner->model->layout.n_effects;
  double *effects = evaluator->spare + size;
  SWI_TRY(swi_find_mode(inner, point));
  if (!inner->has_mode)
    return swi_refuse("the mode of the random effects was lost at a draw, so there may be several. "
                      "Sample without Laplace's approximation");
  swi_copy_vector(size, evaluator->spare, point);
  sw_status status = SW_ERR_ARGUMENT;
  for (int i = 0; i < MOST_TRIES && status == SW_ERR_ARGUMENT; i++) {
    swi_next_normals(stream, n_effects, effects);
    SWI_TRY(swi_factor_solve(inner->factor, SWI_BY_TRANSPOSE, 1, effects));
    for (int64_t j = 0; j < n_effects; j++) effects[j] += inner->mode[j];
    status = find_variables(evaluator, evaluator->spare);
  }
  return status;
}

sw_status swi_evaluate_draw(swi_evaluator *evaluator, const double *position, swi_stream *stream) {
  SWI_TRY(evaluator->inner ? draw_with_effects(evaluator, position, stream)
                           : find_variables(evaluator, position));
  return swi_check_reach(evaluator->posterior->n_parameters, evaluator->variables);
}

/* Overflow would stop a chain before it got to infinity itself. */
sw_status swi_check_reach(int64_t count, const double *x) {
  for (int64_t i = 0; i < count; i++)
    if (fabs(x[i]) > 1e100) return swi_refuse_improper();
  return SW_OK;
}

sw_status swi_refuse_improper(void) {
  return swi_refuse("the posterior seems improper, since a chain ran off to infinity. The function "
                    "must be the negative log density, with a prior for what the data leaves open");
}
