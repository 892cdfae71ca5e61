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

/* The other families of distributions.h. The parameters broadcast to `shape`, and where they are
 * not valid the value is NaN. The cost does not grow with them, and the next state depends only on
 * `shape`. Draws are made in f64 and then rounded. They have derivatives in all parameters. */
SW_API sw_value sw_rlnorm(sw_ints shape, sw_value state, sw_value meanlog, sw_value sdlog,
                          sw_dtype dtype);
SW_API sw_value sw_rexp(sw_ints shape, sw_value state, sw_value rate, sw_dtype dtype);
SW_API sw_value sw_rweibull(sw_ints shape, sw_value state, sw_value weibull_shape, sw_value scale,
                            sw_dtype dtype);
SW_API sw_value sw_rcauchy(sw_ints shape, sw_value state, sw_value location, sw_value scale,
                           sw_dtype dtype);
SW_API sw_value sw_rlogistic(sw_ints shape, sw_value state, sw_value location, sw_value scale,
                             sw_dtype dtype);
SW_API sw_value sw_rgamma(sw_ints shape, sw_value state, sw_value gamma_shape, sw_value scale,
                          sw_dtype dtype);
SW_API sw_value sw_rchisq(sw_ints shape, sw_value state, sw_value df, sw_dtype dtype);
SW_API sw_value sw_rbeta(sw_ints shape, sw_value state, sw_value shape1, sw_value shape2,
                         sw_dtype dtype);
SW_API sw_value sw_rt(sw_ints shape, sw_value state, sw_value df, sw_dtype dtype);
SW_API sw_value sw_rf(sw_ints shape, sw_value state, sw_value df1, sw_value df2, sw_dtype dtype);

/* The same for the families of discrete.h, whose derivatives are 0. `dtype` may also be an integer,
 * and for sw_rbinom() it is by default. Then a parameter that is not valid is an error, as is a
 * draw that does not fit. In a trace, the program raises it when it runs. */
SW_API sw_value sw_rbinom(sw_ints shape, sw_value state, sw_value size, sw_value prob,
                          sw_dtype dtype);
SW_API sw_value sw_rpois(sw_ints shape, sw_value state, sw_value lambda, sw_dtype dtype);
SW_API sw_value sw_rnbinom(sw_ints shape, sw_value state, sw_value size, sw_value prob,
                           sw_dtype dtype);
SW_API sw_value sw_rnbinom_mu(sw_ints shape, sw_value state, sw_value size, sw_value mu,
                              sw_dtype dtype);
SW_API sw_value sw_rgeom(sw_ints shape, sw_value state, sw_value prob, sw_dtype dtype);

/* Uniform over the first `n` indices of the convention, with replacement, at a numeric dtype. */
SW_API sw_value sw_sample_int(sw_ints shape, sw_value state, int64_t n, sw_dtype dtype);
/* The same, but unless `replace` no index comes twice. `prob` is a zeroed handle, or `n` weights
 * that are finite and not negative, with enough of them above 0. Any others give NaN, or at an
 * integer dtype an error. Without weights the cost does not grow with `n`. */
SW_API sw_value sw_sample_int_with(sw_ints shape, sw_value state, int64_t n, sw_dtype dtype,
                                   bool replace, sw_value prob);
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
#define sw_rlnorm(shape, state, meanlog, sdlog, dtype)                                             \
  sw_rlnorm(shape, state, SW_VALUE(meanlog), SW_VALUE(sdlog), dtype)
#define sw_rexp(shape, state, rate, dtype) sw_rexp(shape, state, SW_VALUE(rate), dtype)
#define sw_rweibull(shape, state, weibull_shape, scale, dtype)                                     \
  sw_rweibull(shape, state, SW_VALUE(weibull_shape), SW_VALUE(scale), dtype)
#define sw_rcauchy(shape, state, location, scale, dtype)                                           \
  sw_rcauchy(shape, state, SW_VALUE(location), SW_VALUE(scale), dtype)
#define sw_rlogistic(shape, state, location, scale, dtype)                                         \
  sw_rlogistic(shape, state, SW_VALUE(location), SW_VALUE(scale), dtype)
#define sw_rgamma(shape, state, gamma_shape, scale, dtype)                                         \
  sw_rgamma(shape, state, SW_VALUE(gamma_shape), SW_VALUE(scale), dtype)
#define sw_rchisq(shape, state, df, dtype) sw_rchisq(shape, state, SW_VALUE(df), dtype)
#define sw_rbeta(shape, state, shape1, shape2, dtype)                                              \
  sw_rbeta(shape, state, SW_VALUE(shape1), SW_VALUE(shape2), dtype)
#define sw_rt(shape, state, df, dtype) sw_rt(shape, state, SW_VALUE(df), dtype)
#define sw_rf(shape, state, df1, df2, dtype)                                                       \
  sw_rf(shape, state, SW_VALUE(df1), SW_VALUE(df2), dtype)
#define sw_rbinom(shape, state, size, prob, dtype)                                                 \
  sw_rbinom(shape, state, SW_VALUE(size), SW_VALUE(prob), dtype)
#define sw_rpois(shape, state, lambda, dtype) sw_rpois(shape, state, SW_VALUE(lambda), dtype)
#define sw_rnbinom(shape, state, size, prob, dtype)                                                \
  sw_rnbinom(shape, state, SW_VALUE(size), SW_VALUE(prob), dtype)
#define sw_rnbinom_mu(shape, state, size, mu, dtype)                                               \
  sw_rnbinom_mu(shape, state, SW_VALUE(size), SW_VALUE(mu), dtype)
#define sw_rgeom(shape, state, prob, dtype) sw_rgeom(shape, state, SW_VALUE(prob), dtype)

#endif
