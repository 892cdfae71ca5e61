/* The metric of a chain, as a change of variables: position = F z, for a diagonal or lower
 * triangular F. The sampler moves in the *whitened* z, in which the posterior is as near to a
 * standard normal as F can make it. The mass matrix of the literature is the inverse of F F'. */
#ifndef SWI_STATS_NUTS_METRIC_H
#define SWI_STATS_NUTS_METRIC_H

#include <swage/core.h>

typedef struct {
  int64_t size, width;
  bool is_dense;
  double *factor; /* the diagonal of F, or if it is dense, `width` rows of it */
} swi_metric;

/* A diagonal F to start with. It lasts as long as the innermost scope. All vectors here are those
 * of vectors.h. */
sw_status swi_metric_init(swi_metric *metric, int64_t size, bool is_dense, const double *scales);

/* position += step F momentum */
void swi_drift(const swi_metric *metric, double step, const double *momentum, double *position);
/* These work in place. F' x turns a gradient in the position into one in z. F^-1 x turns a
 * difference of positions into one of z. */
void swi_whiten_gradient(const swi_metric *metric, double *x);
void swi_whiten_offset(const swi_metric *metric, double *x);

/* F = F C, for a `change` C that is dense only if F is. Fails only if it is cancelled. */
sw_status swi_change_metric(swi_metric *metric, const swi_metric *change);

#endif
