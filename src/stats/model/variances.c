/* About their mode the effects have the covariance inv(H), so a quantity whose gradient in them is
 * r has the variance r' inv(H) r. There are three ways to that:
 *
 * - A random effect itself needs just the diagonal of the inverse.
 * - Any quantity can have a reverse pass for r, and a solve. That suits a few.
 * - Many quantities q, each of a few effects, need the inverse only where two effects meet in one.
 *   That is the pattern of the Hessian of sum(c (q - t)^2) / 2. Where q is t, that Hessian is
 *   sum(c r r'). So its product with the inverse is sum(c r' inv(H) r), whose gradient in c has all
 *   the variances, for one factorisation and one reverse pass. */
#include "stats/model/variances.h"

#include <math.h>
#include <string.h>

#include <swage/arithmetic.h>
#include <swage/derivatives.h>
#include <swage/reduction.h>

#include "backend/dense/dense.h"
#include "runtime/tree.h"
#include "stats/model/mode.h"

/* Up to this many elements of one array are not worth the search for a pattern. */
enum { FEW = 32 };
/* Nor is a pattern worth having with more entries than this for each element and each effect. */
enum { MOST_PAIRS = 100 };

typedef struct {
  const swi_quantities *quantities;
  swi_inner *inner;
  sw_value pullback; /* an executable */
  int64_t m;
  double *weights; /* for each element; zeros between uses */
  const double *values;
  double *variances;
} problem;

/* The elements of one output of derived quantities. */
typedef struct {
  const problem *problem;
  int leaf;
  int64_t first, count;
} range;

static sw_status pull_back(const problem *p, double *slopes) {
  return swi_model_apply(p->pullback, SWI_IN(p->inner->point, p->inner->mode, p->weights), &slopes);
}

/* Parameters */

/* Each effect moves one element, so one reverse pass gives all the slopes. */
static sw_status of_parameters(const problem *p) {
  const swi_inner *inner = p->inner;
  const swi_layout *layout = &inner->model->layout;
  const int64_t *diagonal = inner->marginal->pattern.starts;
  for (int64_t i = 0; i < p->m; i++) p->weights[i] = 1;
  SWI_TRY(pull_back(p, inner->slope));
  SWI_TRY(swi_factor_invert(inner->factor, inner->entries));
  int64_t element = 0, effect = 0;
  for (const swi_block *block = layout->blocks; block < layout->blocks + layout->n_blocks; block++)
    for (int64_t i = 0; i < block->count; i++, element++) {
      if (block->elements[i].role != SWI_ELEMENT_RANDOM) continue;
      p->variances[p->quantities->which == SW_MODEL_RANDOM ? effect : element] +=
          inner->slope[effect] * inner->slope[effect] * inner->entries[diagonal[effect]];
      effect++;
    }
  return SW_OK;
}

/* One element at a time */

/* Adds the element's variance, which is the sum of the squares that this writes to `row`. */
static sw_status by_solving(const problem *p, int64_t element, double *row) {
  SWI_TRY(swi_poll_cancel());
  p->weights[element] = 1;
  SWI_TRY(pull_back(p, row));
  p->weights[element] = 0;
  SWI_TRY(swi_factor_solve(p->inner->factor, SWI_BY_FACTOR, 1, row));
  double sum = 0;
  for (int64_t i = 0; i < p->inner->model->layout.n_effects; i++) sum += row[i] * row[i];
  p->variances[element] += sum;
  return SW_OK;
}

static sw_status with_covariance(const problem *p, double *covariance) {
  int64_t m = p->m, n = p->inner->model->layout.n_effects;
  double *rows = swi_scratch((size_t)m, (size_t)n * sizeof *rows);
  if (!rows) return swi_failure();
  for (int64_t i = 0; i < m; i++) SWI_TRY(by_solving(p, i, rows + i * n));
  return swi_gemm(&(swi_product){SW_F64, m, m, n, 1, 1, swi_row_major(rows, n),
                                 swi_column_major(rows, n), covariance, m});
}

/* Many at once */

/* Of the effects, and of one vector with the point, then t, then c. */
static sw_value weighted_squares(sw_value arguments, void *data) {
  const range *r = data;
  int64_t p = r->problem->inner->model->layout.size;
  sw_value rest = sw_at(arguments, 1);
  swi_values leaves;
  SWI_NEED(swi_flatten(swi_bind_quantities(r->problem->quantities, swi_slice_axis(rest, 0, 0, p),
                                           sw_at(arguments, 0)),
                       &leaves));
  sw_value gaps =
      sw_sub(swi_joined(leaves.items[r->leaf]), swi_slice_axis(rest, 0, p, p + r->count));
  sw_value c = swi_slice_axis(rest, 0, p + r->count, p + 2 * r->count);
  return sw_sum(sw_mul(sw_mul(c, 0.5), sw_mul(gaps, gaps)), SW_ALL, 0);
}

static sw_value weighted_entries(sw_value arguments, void *graph) {
  sw_value entries = swi_call_on_effects(*(sw_value *)graph, arguments);
  return sw_sum(sw_mul(entries, sw_at(arguments, 2)), SW_ALL, 0);
}

static sw_value slopes_of_entries(sw_value arguments, void *graph) {
  return sw_call(sw_grad_wrt(sw_closure(weighted_entries, graph), SW_INTS(1)), arguments);
}

/* The union of two patterns, and where in it each entry of either lies. All is scratch memory. */
typedef struct {
  swi_pattern pattern;
  int64_t *places[2];
} merged;

static sw_status merge(swi_pattern a, swi_pattern b, merged *both) {
  size_t count_a = (size_t)a.starts[a.size], count_b = (size_t)b.starts[b.size];
  int64_t *starts = swi_scratch((size_t)a.size + 1, sizeof *starts), next = 0;
  int32_t *rows = swi_scratch(count_a + count_b, sizeof *rows);
  int64_t *places = swi_scratch(count_a + count_b, sizeof *places);
  if (!starts || !rows || !places) return swi_failure();
  *both = (merged){{a.size, starts, rows}, {places, places + count_a}};
  for (int64_t j = 0, i = 0, k = 0; j < a.size; starts[++j] = next)
    for (; i < a.starts[j + 1] || k < b.starts[j + 1]; next++) {
      int32_t row_a = i < a.starts[j + 1] ? a.rows[i] : INT32_MAX;
      int32_t row_b = k < b.starts[j + 1] ? b.rows[k] : INT32_MAX;
      rows[next] = row_a < row_b ? row_a : row_b;
      if (row_a == rows[next]) both->places[0][i++] = next;
      if (row_b == rows[next]) both->places[1][k++] = next;
    }
  return SW_OK;
}

/* Replaces the `values` on `pattern` by the inverse. A factor that would take more than about
 * `most_work` steps is SW_ERR_MEMORY. */
static sw_status invert(swi_pattern pattern, double most_work, double *values) {
  swi_symbolic *symbolic = NULL;
  swi_factor *factor = NULL;
  bool is_definite = false;
  sw_status status = swi_symbolic_new(pattern, NULL, &symbolic);
  if (status == SW_OK && pow((double)swi_symbolic_stored(symbolic), 1.5) / 100 > most_work)
    status = swi_fail(SW_ERR_MEMORY, "the factor is too large");
  if (status == SW_OK) status = swi_factor_new(symbolic, true, &factor);
  if (status == SW_OK) status = swi_factor_compute(factor, values, 0, &is_definite);
  if (status == SW_OK && is_definite) status = swi_factor_invert(factor, values);
  for (int64_t k = 0; !is_definite && k < pattern.starts[pattern.size]; k++) values[k] = NAN;
  swi_factor_free(factor);
  swi_symbolic_release(symbolic);
  return status;
}

/* For each entry of `wanted`, the element of inv(H), doubled below the diagonal. */
static sw_status inverse_on(const range *r, swi_pattern wanted, double *weights) {
  swi_inner *inner = r->problem->inner;
  swi_pattern own = inner->marginal->pattern;
  merged both;
  SWI_TRY(merge(own, wanted, &both));
  double *values = swi_scratch((size_t)both.pattern.starts[own.size], sizeof *values);
  if (!values) return swi_failure();
  SWI_TRY(swi_model_apply(swi_inner_executable(inner, SWI_PROGRAM_ENTRIES),
                          SWI_IN(inner->mode, inner->point), &inner->entries));
  for (int64_t k = 0; k < own.starts[own.size]; k++) values[both.places[0][k]] = inner->entries[k];
  double one_solve = (double)(swi_symbolic_stored(inner->marginal->symbolic) + r->problem->m);
  SWI_TRY(invert(both.pattern, (double)r->count * one_solve, values));
  for (int32_t j = 0; j < own.size; j++)
    for (int64_t k = wanted.starts[j]; k < wanted.starts[j + 1]; k++)
      weights[k] = values[both.places[1][k]] * (wanted.rows[k] == j ? 1 : 2);
  return SW_OK;
}

/* SW_ERR_MEMORY if the quantities are too dense for this way. */
static sw_status by_pattern(range *r) {
  const swi_inner *inner = r->problem->inner;
  const swi_model *model = inner->model;
  int64_t n = model->layout.n_effects, p = model->layout.size, size = p + 2 * r->count;
  sw_value effects = swi_model_vector(n), rest = swi_model_vector(size);
  sw_value squares = swi_model_trace(model, weighted_squares, r, SW_LIST(effects, rest));
  swi_sparse_hessian hessian;
  SWI_TRY(sw_check(squares));
  SWI_TRY(swi_find_sparse_hessian(squares, MOST_PAIRS * (r->count + n), &hessian));
  swi_pattern wanted = swi_pattern_of(&hessian);
  if (!wanted.starts || !wanted.rows) return swi_failure();
  double *weights = swi_scratch((size_t)wanted.starts[n], sizeof *weights);
  double *at = swi_scratch((size_t)size, 2 * sizeof *at);
  if (!weights || !at) return swi_failure();
  SWI_TRY(inverse_on(r, wanted, weights));

  double *slopes = at + size;
  memcpy(at, inner->point, (size_t)p * sizeof *at);
  memcpy(at + p, r->problem->values + r->first, (size_t)r->count * sizeof *at);
  sw_value graph = swi_model_trace(model, slopes_of_entries, &hessian.entries,
                                   SW_LIST(effects, rest, swi_model_vector(wanted.starts[n])));
  SWI_TRY(
      swi_model_apply(swi_model_compile(model, graph), SWI_IN(inner->mode, at, weights), &slopes));
  /* The terms of a difference may cancel to just below 0. */
  for (int64_t i = 0; i < r->count; i++) {
    double variance = slopes[p + r->count + i];
    r->problem->variances[r->first + i] += variance < 0 ? 0 : variance;
  }
  return SW_OK;
}

static sw_status of_derived(const problem *p) {
  const swi_graph *graph = swi_closed_of(swi_graph_of(p->quantities))->graph;
  range r = {.problem = p};
  for (; r.leaf < graph->outputs.count; r.leaf++, r.first += r.count) {
    r.count = swi_element_count(graph->outputs.items[r.leaf]->type);
    sw_status status = r.count > FEW ? SWI_ACT(NULL, by_pattern(&r)) : SW_ERR_MEMORY;
    if (status == SW_OK) continue;
    if (status != SW_ERR_MEMORY) return status;
    for (int64_t i = r.first; i < r.first + r.count; i++) SWI_TRY(by_solving(p, i, p->inner->step));
  }
  return SW_OK;
}

static sw_status add_variances(problem *p, const double *point, double *covariance) {
  SWI_TRY(swi_find_mode(p->inner, point));
  if (!p->inner->has_mode) {
    for (int64_t i = 0; i < p->m; i++) p->variances[i] = NAN;
    for (int64_t i = 0; covariance && i < p->m * p->m; i++) covariance[i] = NAN;
    return SW_OK;
  }
  p->pullback = swi_quantities_executable(p->quantities, SWI_FORM_PULLBACK);
  p->weights = swi_scratch((size_t)p->m, sizeof *p->weights);
  SWI_TRY(sw_check(p->pullback));
  if (!p->weights) return swi_failure();
  if (covariance) return with_covariance(p, covariance);
  return p->quantities->which == SW_MODEL_DERIVED ? of_derived(p) : of_parameters(p);
}

sw_status swi_add_conditional_variances(const swi_quantities *quantities, const double *point,
                                        int64_t m, const double *values, double *variances,
                                        double *covariance) {
  if (m == 0) return SW_OK;
  problem p = {.quantities = quantities,
               .inner = swi_inner_borrow(quantities->model),
               .m = m,
               .values = values};
  if (!p.inner) return swi_failure();
  p.variances = variances;
  return swi_inner_return(p.inner, SWI_ACT(NULL, add_variances(&p, point, covariance)));
}
