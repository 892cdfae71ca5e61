/* The Hessian of a negative log-likelihood, by central differences of its exact gradient. */
#ifndef SWI_STATS_MODEL_DIFFERENCES_H
#define SWI_STATS_MODEL_DIFFERENCES_H

#include <swage/core.h>

typedef sw_status swi_gradient_function(void *context, const double *point, double *gradient);

/* Writes to row j of the n by n `hessian` how the gradient changes with coordinate j. */
sw_status swi_difference_gradient(swi_gradient_function *function, void *context, int64_t n,
                                  const double *point, double *hessian);

#endif
