/* The value of a model, with its gradient and its Hessian. With random effects those are the
 * marginal's. Without, each is one program:
 *
 *   point  --cut-->  a piece per block  --constrain-->  parameters  --density-->  value
 *
 * The gradient is taken for the pieces, and then joined. Through the slices of the point, each
 * block would cost a pass over all the coordinates. A value and its gradient have three programs,
 * since each can drop work that the other needs. */
#include "stats/model/evaluate.h"

#include <swage/derivatives.h>

#include "stats/model/differences.h"
#include "stats/model/marginal.h"

static sw_value of_pieces(sw_value pieces, void *data) {
  const swi_model *model = data;
  return sw_graph_call((sw_graph){model->density.id},
                       swi_constrain(&model->layout, pieces, SWI_NOTHING));
}

static sw_value pieces_of(sw_value point, const swi_model *model) {
  return swi_cut_point(&model->layout, point);
}

static sw_value value_of(sw_value point, void *data) {
  return of_pieces(pieces_of(point, data), data);
}

static sw_value gradient_of(sw_value point, void *data) {
  return swi_joined(sw_call(sw_grad(sw_closure(of_pieces, data)), pieces_of(point, data)));
}

static sw_value value_and_gradient_of(sw_value point, void *data) {
  sw_value both = sw_call(sw_value_and_grad(sw_closure(of_pieces, data)), pieces_of(point, data));
  return SW_LIST(sw_get(both, "value"), swi_joined(sw_get(both, "grad")));
}

static sw_value hessian_of(sw_value point, void *data) {
  return sw_call(sw_jacobian(sw_closure(gradient_of, data), SW_ALL, SW_FORWARD_MODE), point);
}

sw_value swi_compile_density(swi_model *model, swi_model_program program) {
  static const sw_callback functions[] = {[SWI_PROGRAM_VALUE] = value_of,
                                          [SWI_PROGRAM_GRADIENT] = gradient_of,
                                          [SWI_PROGRAM_VALUE_AND_GRADIENT] = value_and_gradient_of,
                                          [SWI_PROGRAM_HESSIAN] = hessian_of};
  return swi_model_compile(model, swi_model_trace(model, functions[program], model,
                                                  swi_model_vector(model->layout.size)));
}

static sw_status apply(swi_model *model, swi_model_program program, const double *point,
                       double *const *out) {
  return swi_model_apply(swi_model_executable(model, program, swi_compile_density), &point, out);
}

static sw_status evaluate(swi_model *model, const double *point, double *value, double *gradient) {
  if (!model) return swi_failure();
  SWI_TRY(swi_model_require(model, "point", point));
  if (model->layout.n_effects > 0) {
    swi_inner *inner = swi_inner_borrow(model);
    if (!inner) return swi_failure();
    return swi_inner_return(inner, swi_evaluate_marginal(inner, point, value, gradient));
  }
  if (!gradient) return apply(model, SWI_PROGRAM_VALUE, point, &value);
  if (!value) return apply(model, SWI_PROGRAM_GRADIENT, point, &gradient);
  return apply(model, SWI_PROGRAM_VALUE_AND_GRADIENT, point, SWI_OUT(value, gradient));
}

sw_status sw_model_evaluate(sw_model model, const double *point, double *value, double *gradient) {
  return SWI_ACT("model_evaluate", evaluate(swi_model_of(model), point, value, gradient));
}

static sw_status gradient_at(void *model, const double *point, double *gradient) {
  return evaluate(model, point, NULL, gradient);
}

static sw_status evaluate_hessian(swi_model *model, const double *point, double *matrix) {
  if (!model) return swi_failure();
  SWI_TRY(swi_model_require(model, "point", point));
  SWI_TRY(swi_model_require(model, "hessian", matrix));
  int64_t n = model->layout.size;
  SWI_TRY(model->layout.n_effects > 0
              ? swi_difference_gradient(gradient_at, model, n, point, matrix)
              : apply(model, SWI_PROGRAM_HESSIAN, point, &matrix));
  /* The error may differ on the two sides of the diagonal. */
  for (int64_t i = 0; i < n; i++)
    for (int64_t j = 0; j < i; j++)
      matrix[i * n + j] = matrix[j * n + i] = (matrix[i * n + j] + matrix[j * n + i]) / 2;
  return SW_OK;
}

sw_status sw_model_hessian(sw_model model, const double *point, double *hessian) {
  return SWI_ACT("model_hessian", evaluate_hessian(swi_model_of(model), point, hessian));
}
