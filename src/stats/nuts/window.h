/* A window of the warm-up: the draws from which the next metric is estimated. It keeps only their
 * moments, and those of their gradients, both whitened by the metric in force. */
#ifndef SWI_STATS_NUTS_WINDOW_H
#define SWI_STATS_NUTS_WINDOW_H

#include "stats/nuts/metric.h"

/* Sums over the draws, of deviations from the mean. */
typedef struct {
  double *mean, *squares;
  double *products; /* a matrix, for a dense metric; else NULL */
} swi_moments;

typedef struct {
  swi_metric *metric;
  int64_t count;
  swi_moments positions, gradients;
  double *origin, *spare;
} swi_window;

/* The matrices that a dense metric and its window need at once. */
enum { SWI_DENSE_MATRICES = 8 };

/* It lasts as long as the innermost scope. */
sw_status swi_window_init(swi_window *window, swi_metric *metric);
/* `gradient` is whitened. */
void swi_window_add(swi_window *window, const double *position, const double *gradient);
/* Improves the metric, whitens `gradient` by it, and empties the window. *stretch is the largest
 * ratio by which a scale has grown or shrunk. */
sw_status swi_window_close(swi_window *window, double *gradient, double *stretch);

#endif
