/* The delta method. Near a minimum with the Hessian H = L L', the estimated point has the
 * covariance inv(H). Quantities whose Jacobian is J then have J inv(H) J', which is S S' for S = J
 * inv(L'). So a standard error is the length of a row of S, and needs no matrix of all covariances.
 */
#include <math.h>
#include <string.h>

#include <swage/settings.h>

#include "backend/dense/dense.h"
#include "ops/arguments.h"
#include "runtime/task.h"
#include "stats/model/model.h"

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

static sw_value row_lengths(int64_t m, int64_t n, const double *rows, sw_ints shape) {
  double *lengths = rows ? new_doubles(m, 0) : NULL;
  if (!lengths) return swi_poison();
  for (int64_t i = 0; i < m; i++) {
    for (int64_t j = 0; j < n; j++) lengths[i] += rows[i * n + j] * rows[i * n + j];
    lengths[i] = sqrt(lengths[i]);
  }
  return sw_array(lengths, SW_F64, shape);
}

static sw_value row_products(int64_t m, int64_t n, const double *rows) {
  double *products = rows ? new_doubles(m, m) : NULL;
  if (!products) return swi_poison();
  if (m > 0 && n > 0)
    SWI_NEED(swi_gemm(&(swi_product){SW_F64, m, m, n, 1, 0, swi_row_major(rows, n),
                                     swi_column_major(rows, n), products, m}));
  for (int64_t i = 0; i < m; i++)
    for (int64_t j = 0; j < i; j++) products[j * m + i] = products[i * m + j];
  return sw_array(products, SW_F64, SW_INTS(m, m));
}

/* `linear` is what sw_model_linearize() gives. */
static sw_value delta_method(sw_model model, const double *point, const double *hessian,
                             sw_value linear, bool covariance) {
  const double *jacobian = swi_known_elements("the Jacobian", sw_get(linear, "jacobian"));
  if (!jacobian) return swi_poison();
  sw_value estimate = sw_get(linear, "value");
  int64_t m = sw_count(estimate), n = sw_model_size(model);
  if (m < 0 || n < 0) return swi_poison();
  double *own = hessian ? NULL : new_doubles(n, n), *factor = new_doubles(n, n);
  double *gradient = new_doubles(n, 0), value = 0;
  if (!(hessian || own) || !factor || !gradient) return swi_poison();
  if (own) SWI_NEED(sw_model_hessian(model, point, own));
  /* With the value, since that is the program that an optimiser has compiled. */
  SWI_NEED(sw_model_evaluate(model, point, &value, gradient));
  if (n > 0) SWI_NEED(factorise(n, own ? own : hessian, factor));

  SWI_NEED(sw_use_device(SWI_HOST));
  const double *rows = whiten(m, n, jacobian, factor);
  if (!rows) return swi_poison();
  static const char *const names[] = {"estimate", "std_error", "covariance", "distance"};
  sw_value items[] = {estimate, row_lengths(m, n, rows, SW_INTS(m)),
                      covariance ? row_products(m, n, rows) : sw_null(),
                      row_lengths(1, n, whiten(1, n, gradient, factor), SW_NONE)};
  return sw_list(SWI_COUNT_OF(items), items, names);
}

sw_value sw_model_estimates(sw_model model, const double *point, const double *hessian,
                            sw_quantities which, bool covariance) {
  return SWI_OP(
      "model_estimates",
      delta_method(model, point, hessian, sw_model_linearize(model, point, which), covariance));
}

typedef struct {
  swi_task task;
  sw_model model;
  const double *point, *hessian;
  bool covariance;
} report_task;

static sw_value resume_report(swi_task *task, sw_value graph) {
  const report_task *t = (report_task *)task;
  const swi_model *model = swi_model_of(t->model);
  if (!model) return swi_poison();
  sw_value linear = swi_model_run(model, swi_model_compile_linear(model, graph), t->point);
  return delta_method(t->model, t->point, t->hessian, linear, t->covariance);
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
