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
