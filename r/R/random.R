#' Normal and uniform distributions
#'
#' Densities, distribution functions and quantiles, as base R has them. Values and derivatives stay
#' accurate far into both tails. The first argument must be a float, and the parameters are brought
#' to its type. All broadcast as in [arithmetic].
#'
#' @param x,q,p Arrays or R numbers. A probability out of range gives `NaN`.
#' @param mean,sd The normal's parameters. A negative `sd` gives `NaN`, and 0 is a point mass.
#' @param min,max The ends of the uniform's interval. A `max` below `min` gives `NaN`.
#' @param log,log_p Whether densities and probabilities are on the log scale.
#' @param lower_tail Whether a probability is that of values up to the quantile, or else above it.
#' @return An array.
#' @examples
#' x <- nv_array(c(-40, 0, 1.96), dtype = "f64")
#' nv_dnorm(x, log = TRUE)
#' nv_qnorm(nv_pnorm(x, log_p = TRUE), log_p = TRUE)
#' nv_punif(x, min = -2, max = 2)
#' @name distributions
NULL

#' Random numbers
#'
#' A sampler takes a state, and gives the next one with its draws. Equal states give equal draws, on
#' every back end, and R's own generator plays no part. `nv_rng_state()` makes a state from a seed,
#' and `nv_rng_split()` makes independent ones to [vectorize()] over.
#'
#' `nv_sample_int()` draws from `1:n` and `nv_sample()` from the elements of `x`, both uniformly and
#' with replacement. `prim_rng_bit_generator()` gives raw bits, laid out as XLA does.
#'
#' @param seed A whole number.
#' @param device A [device][nv_device]; by default [default_device()].
#' @param state A `ui64` array of a key and a counter.
#' @param n The number of states, or the greatest value to draw.
#' @param shape The shape of the draws.
#' @param min,max,mean,sd Arrays or R numbers that broadcast to `shape`. Where they make no
#'   distribution, the draw is `NaN`.
#' @param size,prob R numbers: the trials in one draw, and the chance of success in each. The time
#'   taken grows with `size`.
#' @param x An array with one axis.
#' @param dtype A [data type][as_dtype]; by default that of the parameters, else the default float
#'   or integer.
#' @param rng_algorithm `"THREE_FRY"`, or `"PHILOX"` (also `"DEFAULT"`), whose state may have a
#'   third entry.
#' @return A sampler gives a list of `state` and `values`. `nv_rng_split()` gives a state in each
#'   column of a `(2, n)` array.
#' @examples
#' first <- nv_rnorm(c(2, 3), nv_rng_state(42L))
#' first$values
#' nv_sample_int(5, first$state, n = 6)$values
#'
#' draw <- vectorize(function(state) nv_runif(2, state)$values)
#' draw(nv_rng_split(first$state, 3))
#' @name random
NULL
