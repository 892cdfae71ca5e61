/* Estimates a metric from draws and their gradients.
 *
 * The covariance of the draws, A, says how far the posterior reaches. That of the gradients, P,
 * says how sharply it bends, and for a normal it is the inverse of A. The metric is the geometric
 * mean of A and inv(P), or for one coordinate the variance sqrt(A / P). That minimises the Fisher
 * divergence from a standard normal: Seyboldt, Carlson and Carpenter (2026), "Preconditioning
 * Hamiltonian Monte Carlo by minimizing Fisher divergence". For a normal the sampling errors of A
 * and P cancel, so a handful of draws does what A alone needs hundreds for.
 *
 * Both are whitened by the last metric. So the estimate is a change to that, and the identity is
 * the natural guess for whatever the draws do not show. */
#include "stats/nuts/window.h"

#include <math.h>

#include "backend/dense/dense.h"
#include "base/context.h"
#include "stats/nuts/vectors.h"

/* Shorter windows come while the chain is still on its way, and change only the scales. */
enum { SHORTEST_DENSE_WINDOW = 20 };

/* Moments */

static sw_status moments_init(swi_moments *moments, const swi_metric *metric) {
  int64_t width = metric->width;
  double *memory = swi_new_vectors(2 + (metric->is_dense ? width : 0), width);
  if (!memory) return swi_failure();
  *moments = (swi_moments){memory, memory + width, metric->is_dense ? memory + 2 * width : NULL};
  return SW_OK;
}

static void moments_clear(swi_moments *moments, int64_t width) {
  memset(moments->mean, 0,
         (size_t)((2 + (moments->products ? width : 0)) * width) * sizeof(double));
}

/* Welford's update by draw number `count`, which is overwritten. */
static void moments_add(swi_moments *moments, int64_t width, int64_t count, double *x) {
  double share = 1 / (double)count;
  for (int64_t i = 0; i < width; i++) {
    x[i] -= moments->mean[i];
    moments->mean[i] += share * x[i];
    moments->squares[i] += (1 - share) * x[i] * x[i];
  }
  for (int64_t i = 0; moments->products && i < width; i++)
    swi_add_multiple(width, moments->products + i * width, (1 - share) * x[i], x);
}

sw_status swi_window_init(swi_window *window, swi_metric *metric) {
  double *memory = swi_new_vectors(2, metric->width);
  if (!memory) return swi_failure();
  *window = (swi_window){.metric = metric, .origin = memory, .spare = memory + metric->width};
  SWI_TRY(moments_init(&window->positions, metric));
  return moments_init(&window->gradients, metric);
}

void swi_window_add(swi_window *window, const double *position, const double *gradient) {
  int64_t width = window->metric->width;
  double *x = window->spare;
  if (window->count++ == 0) swi_copy_vector(width, window->origin, position);
  for (int64_t i = 0; i < width; i++) x[i] = position[i] - window->origin[i];
  swi_whiten_offset(window->metric, x);
  moments_add(&window->positions, width, window->count, x);
  swi_copy_vector(width, x, gradient);
  moments_add(&window->gradients, width, window->count, x);
}

/* Scales */

/* The least P to believe, given A. A smooth density has P >= 1 / A, but one that ends at rejected
 * points may have no gradient at all. This keeps a scale near the standard deviation of the draws,
 * with room for a short window that has not seen all of it. */
static double least_bend(const swi_window *window, double variance) {
  double room = 1 + 100 / (double)window->count;
  return 1 / (room * room * room * room * variance);
}

static void estimate_scales(const swi_window *window, double *scales) {
  double count = (double)window->count;
  for (int64_t i = 0; i < window->metric->size; i++) {
    double variance = window->positions.squares[i] / count;
    double bend = window->gradients.squares[i] / count;
    bend = bend == 0 ? 1 / variance : fmax(bend, least_bend(window, variance));
    double scale = sqrt(sqrt(variance) / sqrt(bend));
    scales[i] = isnormal(scale) ? scale : 1; /* a chain that has not moved tells nothing */
  }
}

/* A dense factor. All matrices are (n, n), and the padding in them is a multiple of the identity.
 */

/* NaN unless x is positive definite. */
static sw_status invert(int64_t n, const double *x, double *inverse, double *spare) {
  double *identity = spare, *factor = inverse, *root = spare + n * n;
  SWI_TRY(swi_poll_cancel());
  memset(identity, 0, (size_t)(n * n) * sizeof *identity);
  for (int64_t i = 0; i < n; i++) identity[i * n + i] = 1;
  SWI_TRY(swi_dense_cholesky(SW_F64, n, swi_row_major(x, n), factor));
  SWI_TRY(swi_dense_triangular_solve(
      &(swi_triangular_system){SW_F64, n, n, swi_row_major(factor, n), swi_row_major(identity, n),
                               .left = true, .lower = true},
      root));
  return swi_gemm(&(swi_product){SW_F64, n, n, n, 1, 0, swi_column_major(root, n),
                                 swi_row_major(root, n), inverse, n});
}

/* The iteration of Denman and Beavers, (A, P) = ((A + inv(P)) / 2, (P + inv(A)) / 2), which takes A
 * to the geometric mean and P to its inverse. Each round at least halves their distance. */
static sw_status take_geometric_mean(int64_t n, double *a, double *p) {
  enum { MOST_ROUNDS = 40 };
  double *inverse_a = swi_new_vectors(4 * n, n);
  if (!inverse_a) return swi_failure();
  double *inverse_p = inverse_a + n * n, *spare = inverse_p + n * n;
  for (int round = 0; round < MOST_ROUNDS; round++) {
    SWI_TRY(invert(n, a, inverse_a, spare));
    SWI_TRY(invert(n, p, inverse_p, spare));
    for (int64_t i = 0; i < n * n; i++) {
      a[i] = (a[i] + inverse_p[i]) / 2;
      p[i] = (p[i] + inverse_a[i]) / 2;
    }
    /* After a round no eigenvalue of A P is below 1, so its trace bounds them all. */
    if (!(swi_inner_product(n * n, a, p) > (double)n + 0.01)) break;
  }
  return SW_OK;
}

/* Sets change->factor, unless the moments are too extreme to have one. */
static sw_status estimate_factor(swi_window *window, swi_metric *change) {
  int64_t n = window->metric->width;
  double *a = window->positions.products, *p = window->gradients.products;
  /* The ridge pulls towards the last metric, the more the fewer draws there are for its size. */
  double count = (double)window->count, ridge = 0.1 * (double)change->size / count;
  for (int64_t i = 0; i < n * n; i++) a[i] /= count, p[i] /= count;
  for (int64_t i = 0; i < n * n; i += n + 1) {
    a[i] += ridge;
    p[i] = fmax(p[i] + ridge, least_bend(window, a[i]));
  }
  SWI_TRY(SWI_ACT(NULL, take_geometric_mean(n, a, p)));
  SWI_TRY(swi_dense_cholesky(SW_F64, n, swi_row_major(a, n), p));
  if (!isfinite(swi_inner_product(n * n, p, p))) return SW_OK;
  change->is_dense = true;
  change->factor = p;
  return SW_OK;
}

sw_status swi_window_close(swi_window *window, double *gradient, double *stretch) {
  swi_metric *metric = window->metric;
  swi_metric change = {metric->size, metric->width, false, window->spare};
  estimate_scales(window, change.factor);
  if (metric->is_dense && window->count >= SHORTEST_DENSE_WINDOW)
    SWI_TRY(estimate_factor(window, &change));
  SWI_TRY(swi_change_metric(metric, &change));
  swi_whiten_gradient(&change, gradient);

  *stretch = 1;
  for (int64_t i = 0; i < change.size; i++) {
    double ratio = change.factor[change.is_dense ? i * change.width + i : i];
    *stretch = fmax(*stretch, fmax(ratio, 1 / ratio));
  }
  window->count = 0;
  moments_clear(&window->positions, metric->width);
  moments_clear(&window->gradients, metric->width);
  return SW_OK;
}
