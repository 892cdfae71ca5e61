/* Random numbers from an explicit state, with the same bits on every back end.
 *
 * A state is a ui64 array of shape (2): a key and a counter. Each sampler gives a list named
 * "state" and "values"; draw next from the new state, since equal states give equal draws. With
 * SW_NO_DTYPE a sampler takes the dtype of its parameters, else the default. */
#ifndef SWAGE_RANDOM_H
#define SWAGE_RANDOM_H

#include "value.h"

/* `seed` is a scalar integer, narrowed to i32, or a bare whole number. */
SW_API sw_value sw_rng_state(sw_value seed);
/* `n` states whose streams are independent of each other and of `state`, to map over: shape (n, 2),
 * or (2, n) under the R convention. */
SW_API sw_value sw_rng_split(sw_value state, int64_t n);

/* Uniform on the open interval. The bounds broadcast to `shape`; where one is not finite, or
 * max < min, the value is NaN. */
SW_API sw_value sw_runif(sw_ints shape, sw_value state, sw_value min, sw_value max, sw_dtype dtype);
/* Normal. The value is NaN where `mean` is, or where `sd` is negative or not finite. */
SW_API sw_value sw_rnorm(sw_ints shape, sw_value state, sw_value mean, sw_value sd, sw_dtype dtype);
/* Successes in `size` trials, at a numeric dtype. Each trial costs one uniform draw. */
SW_API sw_value sw_rbinom(sw_ints shape, sw_value state, int64_t size, double prob, sw_dtype dtype);
/* Uniform over the first `n` indices of the convention, with replacement, at a numeric dtype. */
SW_API sw_value sw_sample_int(sw_ints shape, sw_value state, int64_t n, sw_dtype dtype);
/* Uniform over the elements of the one-axis `x`, with replacement. */
SW_API sw_value sw_sample(sw_ints shape, sw_value state, sw_value x);

/* Raw bits, laid out as by XLA's RngBitGenerator. `algorithm` is "THREE_FRY", or "PHILOX" (also
 * "DEFAULT"), whose state may have a third entry. `dtype` is numeric; a float holds the value of
 * the unsigned integer of its width. */
SW_API sw_value sw_prim_rng_bit_generator(sw_value state, const char *algorithm, sw_dtype dtype,
                                          sw_ints shape);

#define sw_rng_state(seed) sw_rng_state(SW_VALUE(seed))
#define sw_runif(shape, state, min, max, dtype)                                                    \
  sw_runif(shape, state, SW_VALUE(min), SW_VALUE(max), dtype)
#define sw_rnorm(shape, state, mean, sd, dtype)                                                    \
  sw_rnorm(shape, state, SW_VALUE(mean), SW_VALUE(sd), dtype)

#endif
