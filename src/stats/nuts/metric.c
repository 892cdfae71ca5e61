/* Products with a metric's factor. A dense one is read by rows, each as far as its diagonal. */
#include "stats/nuts/metric.h"

#include "base/context.h"
#include "stats/nuts/vectors.h"

static double *row_of(const swi_metric *metric, int64_t i) {
  return metric->factor + i * metric->width;
}

/* The whole lanes that hold the elements of row i. */
static int64_t reach_of(int64_t i) { return (i / SWI_LANES + 1) * SWI_LANES; }

sw_status swi_metric_init(swi_metric *metric, int64_t size, bool is_dense, const double *scales) {
  int64_t width = swi_width_of(size);
  *metric = (swi_metric){size, width, is_dense, swi_new_vectors(is_dense ? width : 1, width)};
  if (!metric->factor) return swi_failure();
  for (int64_t i = 0; i < size; i++) metric->factor[is_dense ? i * width + i : i] = scales[i];
  return SW_OK;
}

static void drift_by_scales(int64_t width, double step, const double *restrict scales,
                            const double *restrict momentum, double *restrict position) {
  for (int64_t i = 0; i < width; i += SWI_LANES)
    for (int k = 0; k < SWI_LANES; k++) position[i + k] += step * scales[i + k] * momentum[i + k];
}

void swi_drift(const swi_metric *metric, double step, const double *momentum, double *position) {
  if (!metric->is_dense) {
    drift_by_scales(metric->width, step, metric->factor, momentum, position);
    return;
  }
  for (int64_t i = 0; i < metric->size; i++)
    position[i] += step * swi_inner_product(reach_of(i), row_of(metric, i), momentum);
}

static void multiply(int64_t width, const double *restrict scales, double *restrict x) {
  for (int64_t i = 0; i < width; i += SWI_LANES)
    for (int k = 0; k < SWI_LANES; k++) x[i + k] *= scales[i + k];
}

/* Row i adds nothing to the elements after i, which so keep their values until their own turn. */
void swi_whiten_gradient(const swi_metric *metric, double *x) {
  if (!metric->is_dense) {
    multiply(metric->width, metric->factor, x);
    return;
  }
  for (int64_t i = 0; i < metric->size; i++) {
    double weight = x[i];
    swi_add_multiple(reach_of(i), x, weight, row_of(metric, i));
    x[i] = weight * row_of(metric, i)[i];
  }
}

void swi_whiten_offset(const swi_metric *metric, double *x) {
  for (int64_t i = 0; i < metric->size; i++) {
    if (!metric->is_dense) {
      x[i] /= metric->factor[i];
      continue;
    }
    double given = x[i];
    x[i] = 0;
    x[i] = (given - swi_inner_product(reach_of(i), row_of(metric, i), x)) / row_of(metric, i)[i];
  }
}

/* Each row of F C is C' times that row of F. */
sw_status swi_change_metric(swi_metric *metric, const swi_metric *change) {
  for (int64_t i = 0; i < (metric->is_dense ? metric->size : 1); i++) {
    SWI_TRY(swi_poll_cancel());
    swi_whiten_gradient(change, row_of(metric, i));
  }
  return SW_OK;
}
