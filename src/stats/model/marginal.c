/* Laplace's approximation. With the joint density f(u, x) of n effects u and the point x, the mode
 * m(x) that minimises it, and its Hessian H in u there,
 *
 *   -log integral exp(-f(u, x)) du   ~   f(m, x) + log det(H) / 2 - n log(2 pi) / 2.
 *
 * The log determinant changes by trace(inv(H) dH), which needs the inverse only on the pattern of
 * H. So with that inverse held constant as weights w for the entries h, the formula has the slopes
 * of f + w'h, which one reverse pass gives: s in u, and t in x. The mode moves with the point so
 * that df/du stays 0. By the implicit function theorem the whole gradient is then
 *
 *   t - (d2f / dx du) inv(H) s.
 *
 * If f is quadratic in u, s is 0. See Kristensen and others (2016), "TMB: automatic differentiation
 * and Laplace approximation". */
#include "stats/model/marginal.h"

#include <math.h>
#include <string.h>

#include <swage/arithmetic.h>
#include <swage/derivatives.h>
#include <swage/reduction.h>

#include "stats/model/mode.h"
#include "stats/model/usage.h"

/* Finding the structure */

static sw_value joint_density(sw_value arguments, void *data) {
  const swi_model *model = data;
  const swi_layout *layout = &model->layout;
  sw_value effects = sw_at(arguments, 0), pieces = swi_cut_point(layout, sw_at(arguments, 1));
  return sw_sub(
      sw_graph_call((sw_graph){model->density.id}, swi_constrain(layout, pieces, effects)),
      swi_log_jacobian(layout, effects));
}

/* The integral over an effect that the density does not use is infinite. */
static sw_status require_used(const swi_model *model) {
  const swi_layout *layout = &model->layout;
  bool *used = swi_scratch((size_t)layout->count, sizeof *used);
  if (!used) return swi_failure();
  SWI_TRY(swi_find_used(layout, model->density, used));
  for (int b = 0; b < layout->n_blocks; b++)
    for (int64_t i = 0; i < layout->blocks[b].count; i++) {
      if (*used++ || layout->blocks[b].elements[i].role != SWI_ELEMENT_RANDOM) continue;
      swi_record(SW_ERR_ARGUMENT, "the function does not use this random effect");
      return swi_layout_blame(layout, b, i);
    }
  return SW_OK;
}

swi_pattern swi_pattern_of(const swi_sparse_hessian *hessian) {
  return (swi_pattern){(int32_t)sw_count(hessian->starts) - 1, sw_data(hessian->starts),
                       sw_data(hessian->rows)};
}

static sw_status analyse(swi_model *model, swi_marginal *marginal) {
  SWI_TRY(require_used(model));
  sw_value f = swi_model_trace(
      model, joint_density, model,
      SW_LIST(swi_model_vector(model->layout.n_effects), swi_model_vector(model->layout.size)));
  swi_sparse_hessian found;
  SWI_TRY(sw_check(f));
  SWI_TRY(swi_find_sparse_hessian(f, INT64_MAX, &found));
  marginal->hessian = (swi_sparse_hessian){.starts = swi_retain(found.starts),
                                           .rows = swi_retain(found.rows),
                                           .entries = swi_retain(found.entries),
                                           .function = swi_retain(found.function),
                                           .quadratic = found.quadratic};
  marginal->pattern = swi_pattern_of(&found);
  if (!marginal->pattern.starts || !marginal->pattern.rows) return swi_failure();
  return swi_symbolic_new(marginal->pattern, NULL, &marginal->symbolic);
}

void swi_marginal_free(swi_marginal *marginal) {
  if (!marginal) return;
  for (int i = 0; i < SWI_INNER_SLOTS; i++) swi_inner_free(marginal->idle[i]);
  swi_symbolic_release(marginal->symbolic);
  swi_release(marginal->hessian.starts);
  swi_release(marginal->hessian.rows);
  swi_release(marginal->hessian.entries);
  swi_release(marginal->hessian.function);
  swi_free(marginal);
}

/* As for a program, the first thread to end decides. NULL on failure. */
static const swi_marginal *marginal_of(swi_model *model) {
  swi_marginal *kept = atomic_load(&model->marginal);
  if (kept) return kept;
  swi_marginal *made = swi_calloc(1, sizeof *made);
  if (made && SWI_ACT(NULL, analyse(model, made)) == SW_OK &&
      atomic_compare_exchange_strong(&model->marginal, &kept, made))
    return made;
  swi_marginal_free(made);
  return kept;
}

/* The programs. Their arguments are (u, x) and perhaps a third; see swi_model_program. */

sw_value swi_call_on_effects(sw_value graph, sw_value arguments) {
  sw_value both = SW_LIST(sw_at(arguments, 0), sw_at(arguments, 1));
  return sw_at(sw_tree_leaves(sw_graph_call((sw_graph){graph.id}, both)), 0);
}

static sw_value density(sw_value arguments, void *hessian) {
  return swi_call_on_effects(((const swi_sparse_hessian *)hessian)->function, arguments);
}

static sw_value entries(sw_value arguments, void *hessian) {
  return swi_call_on_effects(((const swi_sparse_hessian *)hessian)->entries, arguments);
}

static sw_value value_and_slope(sw_value arguments, void *hessian) {
  return sw_call(sw_value_and_grad_wrt(sw_closure(density, hessian), SW_INTS(0)), arguments);
}

static sw_value weighted_sum(sw_value arguments, void *hessian) {
  return sw_add(density(arguments, hessian),
                sw_sum(sw_mul(sw_at(arguments, 2), entries(arguments, hessian)), SW_ALL, 0));
}

static sw_value weighted(sw_value arguments, void *hessian) {
  sw_fn sum = sw_closure(weighted_sum, hessian);
  if (((const swi_sparse_hessian *)hessian)->quadratic)
    return sw_call(sw_grad_wrt(sum, SW_INTS(1)), arguments);
  sw_value slopes = sw_call(sw_grad_wrt(sum, SW_INTS(0, 1)), arguments);
  return SW_LIST(sw_at(slopes, 1), sw_at(slopes, 0));
}

/* How the gradient in one of u and x changes as the other moves along the third argument. */
static sw_value mixed_derivative(sw_value arguments, void *hessian, int moving) {
  sw_value tangents[] = {sw_null(), sw_null()};
  tangents[moving] = sw_at(arguments, 2);
  sw_fn slope = sw_grad_wrt(sw_closure(density, hessian), SW_INTS(1 - moving));
  return sw_call(sw_pushforward(slope, SW_LIST(sw_at(arguments, 0), sw_at(arguments, 1))),
                 sw_list(2, tangents, NULL));
}

static sw_value coupling(sw_value arguments, void *hessian) {
  return mixed_derivative(arguments, hessian, 0);
}

static sw_value pull(sw_value arguments, void *hessian) {
  return mixed_derivative(arguments, hessian, 1);
}

static sw_value compile_inner(swi_model *model, swi_model_program program) {
  swi_marginal *marginal = model->marginal;
  sw_value u = swi_model_vector(model->layout.n_effects), x = swi_model_vector(model->layout.size);
  sw_value w = swi_model_vector(sw_count(marginal->hessian.rows));
  const struct {
    sw_callback function;
    sw_value third;
  } programs[] = {[SWI_PROGRAM_INNER] = {value_and_slope, SWI_NOTHING},
                  [SWI_PROGRAM_ENTRIES] = {entries, SWI_NOTHING},
                  [SWI_PROGRAM_WEIGHTED] = {weighted, w},
                  [SWI_PROGRAM_COUPLING] = {coupling, u},
                  [SWI_PROGRAM_PULL] = {pull, x}};
  sw_value third = programs[program].third;
  return swi_model_compile(model,
                           swi_model_trace(model, programs[program].function, &marginal->hessian,
                                           third.id ? SW_LIST(u, x, third) : SW_LIST(u, x)));
}

sw_value swi_inner_executable(const swi_inner *inner, swi_model_program program) {
  return swi_model_executable(inner->model, program, compile_inner);
}

/* States */

/* Programs read these vectors in place, which needs each to be aligned. */
static sw_status allocate_vectors(swi_inner *inner) {
  int64_t n = inner->model->layout.n_effects, p = inner->model->layout.size;
  const struct {
    double **vector;
    int64_t count;
  } vectors[] = {{&inner->point, p},       {&inner->gradient, p},
                 {&inner->mode, n},        {&inner->slope, n},
                 {&inner->step, n},        {&inner->trial, n},
                 {&inner->trial_slope, n}, {&inner->entries, inner->marginal->pattern.starts[n]}};
  size_t offsets[SWI_COUNT_OF(vectors) + 1] = {0};
  for (int i = 0; i < SWI_COUNT_OF(vectors); i++)
    offsets[i + 1] = offsets[i] + ((size_t)vectors[i].count * sizeof(double) / SWI_ALIGNMENT + 1) *
                                      SWI_ALIGNMENT;
  inner->memory = swi_buffer_new(offsets[SWI_COUNT_OF(vectors)]);
  if (!inner->memory) return swi_failure();
  for (int i = 0; i < SWI_COUNT_OF(vectors); i++)
    *vectors[i].vector = (double *)inner->memory->data + offsets[i] / sizeof(double);
  return SW_OK;
}

swi_inner *swi_inner_new(swi_model *model) {
  const swi_marginal *marginal = marginal_of(model);
  swi_inner *inner = marginal ? swi_calloc(1, sizeof *inner) : NULL;
  if (!inner) return NULL;
  inner->model = model;
  inner->marginal = marginal;
  if (allocate_vectors(inner) == SW_OK &&
      swi_factor_new(marginal->symbolic, true, &inner->factor) == SW_OK)
    return inner;
  swi_inner_free(inner);
  return NULL;
}

void swi_inner_free(swi_inner *inner) {
  if (!inner) return;
  swi_factor_free(inner->factor);
  swi_buffer_release(inner->memory);
  swi_free(inner);
}

/* Threads take the slots in turn, so that a model keeps few states however many come and go. Two
 * that meet in one slot are still right, since a state is taken out while it is in use. */
static int own_slot(void) {
  static atomic_uint threads;
  static _Thread_local int slot = -1;
  if (slot < 0) slot = (int)(atomic_fetch_add(&threads, 1) % SWI_INNER_SLOTS);
  return slot;
}

swi_inner *swi_inner_borrow(swi_model *model) {
  swi_trace *suspended = swi_suspend_traces();
  swi_marginal *marginal = model->marginal;
  swi_inner *inner = marginal ? atomic_exchange(&marginal->idle[own_slot()], NULL) : NULL;
  if (!inner) inner = swi_inner_new(model);
  if (inner)
    inner->suspended = suspended;
  else
    swi_resume_traces(suspended);
  return inner;
}

sw_status swi_inner_return(swi_inner *inner, sw_status status) {
  swi_resume_traces(inner->suspended);
  swi_marginal *marginal = inner->model->marginal;
  swi_inner_free(atomic_exchange(&marginal->idle[own_slot()], inner));
  return status;
}

/* The value and the gradient */

static sw_status apply_at_mode(swi_inner *inner, swi_model_program program, const double *third,
                               double *const *out) {
  return swi_model_apply(swi_inner_executable(inner, program),
                         SWI_IN(inner->mode, inner->point, third), out);
}

static sw_status find_gradient(swi_inner *inner) {
  swi_pattern pattern = inner->marginal->pattern;
  double *weights = inner->entries, *slope = inner->slope;
  SWI_TRY(swi_factor_invert(inner->factor, weights));
  /* An entry below the diagonal stands for two, which cancels the half in the formula. */
  for (int32_t j = 0; j < pattern.size; j++) weights[pattern.starts[j]] /= 2;
  SWI_TRY(apply_at_mode(inner, SWI_PROGRAM_WEIGHTED, weights, SWI_OUT(inner->gradient, slope)));
  if (inner->marginal->hessian.quadratic) return SW_OK;

  int64_t p = inner->model->layout.size;
  double *implicit = swi_scratch((size_t)p, sizeof *implicit);
  if (!implicit) return swi_failure();
  SWI_TRY(swi_factor_solve(inner->factor, SWI_BY_MATRIX, 1, slope));
  SWI_TRY(apply_at_mode(inner, SWI_PROGRAM_COUPLING, slope, &implicit));
  for (int64_t j = 0; j < p; j++) inner->gradient[j] -= implicit[j];
  return SW_OK;
}

sw_status swi_evaluate_marginal(swi_inner *inner, const double *point, double *value,
                                double *gradient) {
  const swi_layout *layout = &inner->model->layout;
  SWI_TRY(swi_find_mode(inner, point));
  if (value)
    *value = !inner->has_mode ? NAN
                              : inner->density + (swi_factor_log_determinant(inner->factor) -
                                                  (double)layout->n_effects * log(2 * M_PI)) /
                                                     2;
  if (!gradient || layout->size == 0) return SW_OK;
  if (inner->has_mode && !inner->has_gradient) {
    SWI_TRY(SWI_ACT(NULL, find_gradient(inner)));
    inner->has_gradient = true;
  }
  for (int64_t j = 0; j < layout->size; j++)
    gradient[j] = inner->has_mode ? inner->gradient[j] : NAN;
  return SW_OK;
}

sw_status swi_mode_moves(swi_inner *inner, double *moves) {
  int64_t n = inner->model->layout.n_effects, p = inner->model->layout.size;
  double *direction = swi_scratch((size_t)p + 1, sizeof *direction);
  if (!direction) return swi_failure();
  for (int64_t j = 0; j < p; j++) {
    double *row = moves + j * n;
    direction[j] = -1;
    SWI_TRY(apply_at_mode(inner, SWI_PROGRAM_PULL, direction, &row));
    direction[j] = 0;
    SWI_TRY(swi_factor_solve(inner->factor, SWI_BY_MATRIX, 1, row));
  }
  return SW_OK;
}
