/* The delta method. Near a minimum with the Hessian H = L L', the estimated point has the
 * covariance inv(H). Quantities whose Jacobian is J then have J inv(H) J', which is S S' for S = J
 * inv(L'). So a standard error is the length of a row of S, and needs no matrix of all covariances.
 * Random effects add a variance of their own; see variances.c. */
#include <math.h>
#include <string.h>

#include <swage/settings.h>

#include "backend/dense/dense.h"
#include "ops/arguments.h"
#include "runtime/task.h"
#include "stats/model/variances.h"

/* The square of a pivot over its diagonal element is the share of a coordinate's information that
 * the earlier ones do not explain. Rounding leaves up to this much where there is none. */
static const double least_share = 1e-12;

static double *new_doubles(int64_t rows, int64_t columns) {
  return swi_scratch((size_t)rows + 1, ((size_t)columns + 1) * sizeof(double));
}

/* Writes the lower Cholesky factor, or NaN throughout. */
static sw_status factorise(int64_t n, const double *hessian, double *factor) {
  SWI_TRY(swi_dense_cholesky(SW_F64, n, swi_row_major(hessian, n), factor));
  bool is_regular = true;
  for (int64_t i = 0; i < n * n; i += n + 1)
    is_regular &= factor[i] * factor[i] > least_share * hessian[i];
  for (int64_t i = 0; !is_regular && i < n * n; i++) factor[i] = NAN;
  return SW_OK;
}

/* The m rows of S, in scratch memory; NULL on failure. */
static const double *whiten(int64_t m, int64_t n, const double *jacobian, const double *factor) {
  double *rows = new_doubles(m, n);
  if (!rows || m == 0 || n == 0) return rows;
  swi_triangular_system system = {.dtype = SW_F64,
                                  .m = m,
                                  .n = n,
                                  .a = swi_column_major(factor, n),
                                  .b = swi_row_major(jacobian, n)};
  return swi_dense_triangular_solve(&system, rows) == SW_OK ? rows : NULL;
}

/* The sums of squares of m rows, in scratch memory; NULL on failure. */
static double *row_squares(int64_t m, int64_t n, const double *rows) {
  double *sums = rows ? new_doubles(m, 0) : NULL;
  for (int64_t i = 0; sums && i < m; i++)
    for (int64_t j = 0; j < n; j++) sums[i] += rows[i * n + j] * rows[i * n + j];
  return sums;
}

/* The same for the products of all pairs. */
static double *row_products(int64_t m, int64_t n, const double *rows) {
  double *products = new_doubles(m, m);
  if (!products || m == 0 || n == 0) return products;
  swi_product product = {SW_F64,   m, m, n, 1, 0, swi_row_major(rows, n), swi_column_major(rows, n),
                         products, m};
  return swi_gemm(&product) == SW_OK ? products : NULL;
}

static sw_value roots(int64_t m, double *squares, sw_ints shape) {
  if (!squares) return swi_poison();
  for (int64_t i = 0; i < m; i++) squares[i] = sqrt(squares[i]);
  return sw_array(squares, SW_F64, shape);
}

static sw_value symmetric(int64_t m, double *matrix) {
  for (int64_t i = 0; i < m; i++)
    for (int64_t j = 0; j < i; j++) matrix[j * m + i] = matrix[i * m + j];
  return sw_array(matrix, SW_F64, SW_INTS(m, m));
}

static sw_value delta_method(sw_model model, sw_quantities which, sw_value graph,
                             const double *point, const double *hessian, bool covariance) {
  swi_quantities quantities = {swi_model_of(model), which, graph};
  sw_value linear = swi_linear_quantities(&quantities, point), estimate = sw_get(linear, "value");
  const double *jacobian = swi_known_elements("the Jacobian", sw_get(linear, "jacobian"));
  const double *values = jacobian ? swi_known_elements("the estimates", estimate) : NULL;
  if (!values) return swi_poison();
  int64_t m = sw_count(estimate), n = sw_model_size(model);
  if (m < 0 || n < 0) return swi_poison();
  double *own = hessian ? NULL : new_doubles(n, n), *factor = new_doubles(n, n);
  double *gradient = new_doubles(n, 0), value = 0;
  if (!(hessian || own) || !factor || !gradient) return swi_poison();
  /* With the value, since that is the program that an optimiser has compiled. */
  SWI_NEED(sw_model_evaluate(model, point, &value, gradient));
  if (own) SWI_NEED(sw_model_hessian(model, point, own));
  if (n > 0) SWI_NEED(factorise(n, own ? own : hessian, factor));

  const double *rows = whiten(m, n, jacobian, factor);
  double *variances = row_squares(m, n, rows);
  double *products = variances && covariance ? row_products(m, n, rows) : NULL;
  if (!variances || (covariance && !products)) return swi_poison();
  if (swi_have_effects(&quantities))
    SWI_NEED(swi_add_conditional_variances(&quantities, point, m, values, variances, products));

  SWI_NEED(sw_use_device(SWI_HOST));
  static const char *const names[] = {"estimate", "std_error", "covariance", "distance"};
  sw_value items[] = {estimate, roots(m, variances, SW_INTS(m)),
                      covariance ? symmetric(m, products) : sw_null(),
                      roots(1, row_squares(1, n, whiten(1, n, gradient, factor)), SW_NONE)};
  return sw_list(SWI_COUNT_OF(items), items, names);
}

sw_value sw_model_estimates(sw_model model, const double *point, const double *hessian,
                            sw_quantities which, bool covariance) {
  return SWI_OP("model_estimates",
                delta_method(model, which, SWI_NOTHING, point, hessian, covariance));
}

typedef struct {
  swi_task task;
  sw_model model;
  const double *point, *hessian;
  bool covariance;
} report_task;

static sw_value resume_report(swi_task *task, sw_value graph) {
  const report_task *t = (report_task *)task;
  return delta_method(t->model, SW_MODEL_DERIVED, graph, t->point, t->hessian, t->covariance);
}

static sw_value report_begin(sw_model handle, const double *point, const double *hessian,
                             bool covariance) {
  const swi_model *model = swi_model_of(handle);
  if (!model || swi_model_require(model, "point", point) != SW_OK) return swi_poison();
  size_t n = (size_t)model->layout.size;
  sw_value task;
  report_task *t = swi_task_new(sizeof *t, &task);
  if (!t) return task;
  t->model = (sw_model){swi_task_hold(&t->task, SWI_VALUE_OF(handle)).id};
  SWI_NEED(sw_check(t->model));
  t->point = swi_task_copy(&t->task, point, n, sizeof *point);
  t->hessian = hessian ? swi_task_copy(&t->task, hessian, n * n, sizeof *hessian) : NULL;
  t->covariance = covariance;
  if (!t->point || (hessian && !t->hessian)) return swi_poison();
  return swi_task_start(
      task, swi_task_trace(&t->task, 0, model->layout.types, SWI_NOTHING, resume_report));
}

sw_task sw_model_report_begin(sw_model model, const double *point, const double *hessian,
                              bool covariance) {
  return SWI_BEGIN("model_report", report_begin(model, point, hessian, covariance));
}

static sw_value report(sw_model model, const double *point, const double *hessian, sw_fn g,
                       bool covariance) {
  SWI_NEED(sw_use_dtypes(SW_F64, SW_NO_DTYPE));
  return sw_task_run(sw_model_report_begin(model, point, hessian, covariance), 1, &g);
}

sw_value sw_model_report(sw_model model, const double *point, const double *hessian, sw_fn g,
                         bool covariance) {
  return SWI_OP("model_report", report(model, point, hessian, g, covariance));
}
