/* Distributions of vectors and of matrices.
 *
 * A vector is the last axis under both conventions, so a matrix `x` has an observation in each row.
 * The axes before it line up from the last and broadcast, and are those of a density. A parameter
 * that is a vector may be a scalar, which is repeated. Dtypes are as for sw_div().
 *
 * An invalid parameter gives NaN, and outside the support a density is 0. A sum or a diagonal
 * counts as 1 within the root of the epsilon of its dtype. A matrix counts as its symmetric part if
 * its two triangles, as correlations, are within 1e-4. */
#ifndef SWAGE_MULTIVARIATE_H
#define SWAGE_MULTIVARIATE_H

#include "value.h"

/* The normal whose covariance is the one positive definite matrix `sigma`. */
SW_API sw_value sw_dmvnorm(sw_value x, sw_value mean, sw_value sigma, bool log);
/* A sampler as in random.h. Its values have `shape`, and then an axis for the vector. */
SW_API sw_value sw_rmvnorm(sw_ints shape, sw_value state, sw_value mean, sw_value sigma,
                           sw_dtype dtype);

/* Of the whole counts `x` in sum(x) trials. `prob` is finite, not negative and not all 0, and is
 * divided by its sum. */
SW_API sw_value sw_dmultinom(sw_value x, sw_value prob, bool log);
/* Of shares `x` that sum to 1, for a positive and finite `alpha`. */
SW_API sw_value sw_ddirichlet(sw_value x, sw_value alpha, bool log);
/* Of the correlation matrices in the last two axes of `x`: det(x)^(eta - 1), normalised over the
 * elements below the diagonal. `eta` is positive and finite. */
SW_API sw_value sw_dlkj(sw_value x, sw_value eta, bool log);

#define sw_dmvnorm(x, mean, sigma, log) sw_dmvnorm(x, SW_VALUE(mean), sigma, log)
#define sw_rmvnorm(shape, state, mean, sigma, dtype)                                               \
  sw_rmvnorm(shape, state, SW_VALUE(mean), sigma, dtype)
#define sw_dmultinom(x, prob, log) sw_dmultinom(x, SW_VALUE(prob), log)
#define sw_ddirichlet(x, alpha, log) sw_ddirichlet(x, SW_VALUE(alpha), log)
#define sw_dlkj(x, eta, log) sw_dlkj(x, SW_VALUE(eta), log)

#endif
