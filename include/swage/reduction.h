/* Reductions, statistics and cumulative functions.
 *
 * `axes` may be SW_ALL. The reduced axes are dropped, and reducing no elements gives the identity
 * of the operation. NaN passes through; with SW_SKIP_NAN it is left out, also from derivatives.
 * A bool has no NaN, so with that flag one that comes from comparing floats is an error, unless a
 * NaN can only have made it false and false counts for nothing, as in a sum. */
#ifndef SWAGE_REDUCTION_H
#define SWAGE_REDUCTION_H

#include "value.h"

/* Flags, to be combined with |. One that a function has no use for is an error. */
enum {
  SW_KEEP_AXES = 1, /* reduced axes stay, at size 1 */
  SW_SKIP_NAN = 2,
  SW_WITH_INDICES = 4 /* the result is a list named "values" and "indices" */
};

/* The dtype is kept, but bool is counted at the default integer. A total that a signed integer
 * cannot hold is an error. */
SW_API sw_value sw_sum(sw_value x, sw_ints axes, unsigned flags);
SW_API sw_value sw_prod(sw_value x, sw_ints axes, unsigned flags);
SW_API sw_value sw_max(sw_value x, sw_ints axes, unsigned flags);
SW_API sw_value sw_min(sw_value x, sw_ints axes, unsigned flags);
/* The minimum and the maximum, along a new first axis. */
SW_API sw_value sw_range(sw_value x, sw_ints axes, unsigned flags);
/* Of bool only. */
SW_API sw_value sw_any(sw_value x, sw_ints axes, unsigned flags);
SW_API sw_value sw_all(sw_value x, sw_ints axes, unsigned flags);

/* Statistics keep a float dtype, and take the default float for any other. No values give NaN. */
SW_API sw_value sw_mean(sw_value x, sw_ints axes, unsigned flags);
/* The squared deviations from the mean, over max(0, n - correction). */
SW_API sw_value sw_var(sw_value x, sw_ints axes, double correction, unsigned flags);
SW_API sw_value sw_sd(sw_value x, sw_ints axes, double correction, unsigned flags);

/* What a quantile is when it falls between two values. */
typedef enum sw_quantile_method {
  SW_QUANTILE_LINEAR = 0, /* type 7 of Hyndman and Fan */
  SW_QUANTILE_LOWER,
  SW_QUANTILE_HIGHER,
  SW_QUANTILE_MIDPOINT,
  SW_QUANTILE_NEAREST /* the higher one from halfway on */
} sw_quantile_method;

/* `probs` holds known numbers in [0, 1]: a scalar, or one axis, which becomes the first axis of the
 * result. */
SW_API sw_value sw_quantile(sw_value x, sw_value probs, sw_ints axes, sw_quantile_method method,
                            unsigned flags);
SW_API sw_value sw_median(sw_value x, sw_ints axes, sw_quantile_method method, unsigned flags);

/* Sums the slices along axis 0 of `x` into `n` groups. `group` has one index per slice. One out of
 * range is an error. Dtypes are as for sw_sum(). */
SW_API sw_value sw_rowsum(sw_value x, sw_value group, int64_t n);

/* Running results along `axis`, or with SW_FLAT along the flattened array. Dtypes are as for the
 * reductions. NaN spreads forward; with SW_SKIP_NAN it counts as the identity. */
SW_API sw_value sw_cumsum(sw_value x, int axis, unsigned flags);
SW_API sw_value sw_cumprod(sw_value x, int axis, unsigned flags);
/* With SW_WITH_INDICES, ties report the last position. */
SW_API sw_value sw_cummax(sw_value x, int axis, unsigned flags);
SW_API sw_value sw_cummin(sw_value x, int axis, unsigned flags);

#define sw_quantile(x, probs, axes, method, flags)                                                 \
  sw_quantile(x, SW_VALUE(probs), axes, method, flags)

#endif
