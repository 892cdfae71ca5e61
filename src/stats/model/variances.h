/* How much quantities vary with the random effects, if the point is taken as known. */
#ifndef SWI_STATS_MODEL_VARIANCES_H
#define SWI_STATS_MODEL_VARIANCES_H

#include "stats/model/quantities.h"

/* The quantities have effects, and the m elements `values` at `point`. Adds to their `variances`,
 * and unless it is NULL, to their m by m `covariance`. It adds NaN if there is no mode. */
sw_status swi_add_conditional_variances(const swi_quantities *quantities, const double *point,
                                        int64_t m, const double *values, double *variances,
                                        double *covariance);

#endif
