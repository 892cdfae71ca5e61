#' Random numbers
#'
#' A sampler takes a state, and gives the next one with its draws. Equal states give equal draws, on
#' every back end, and R's own generator plays no part. `nv_rng_state()` makes a state from a seed,
#' and `nv_rng_split()` makes independent ones to [vectorize()] over.
#'
#' Each [continuous][distributions] and [discrete] family has a sampler, with base R's parameters.
#' The time that it takes does not grow with them, and the next state does not depend on them.
#' Continuous draws have derivatives of any order in their parameters, shapes included.
#'
#' A parameter that is not valid gives `NaN`. So counts are floats, unless `dtype` asks for
#' integers, as that of `nv_rbinom()` does by default. An integer has no `NaN`, so there such a
#' parameter is an error, as is a count that does not fit.
#'
#' `nv_sample_int()` draws from `1:n`, and `nv_sample()` from the elements of `x`, uniformly and
#' with replacement. `prim_rng_bit_generator()` gives raw bits, laid out as XLA does.
#'
#' @param seed A whole number.
#' @param device A [device][nv_device]; by default [default_device()].
#' @param state A `ui64` array of a key and a counter.
#' @param n The number of states, or the greatest value to draw.
#' @param shape The shape of the draws.
#' @param min,max,mean,sd,meanlog,sdlog,location,df,df1,df2,lambda Parameters: arrays or R numbers
#'   that broadcast to `shape`.
#' @param shape1,shape2 The beta's shapes. `shape1` is also that of the gamma and the Weibull.
#' @param rate,scale A scale, and its reciprocal. The gamma takes either, but not both.
#' @param size,prob,mu As for the [discrete] families. For `nv_sample_int()`, `prob` is `NULL` or
#'   `n` weights, which are finite and not negative.
#' @param replace Whether a value may come twice. Unlike in base R, it may by default.
#' @param x An array with one axis.
#' @param dtype A [data type][as_dtype]; by default that of the parameters, else the default float.
#'   For `nv_rbinom()` and `nv_sample_int()` it is the default integer.
#' @param rng_algorithm `"THREE_FRY"`, or `"PHILOX"` (also `"DEFAULT"`), whose state may have a
#'   third entry.
#' @return A sampler gives a list of `state` and `values`. `nv_rng_split()` gives a state in each
#'   column of a `(2, n)` array.
#' @examples
#' first <- nv_rnorm(c(2, 3), nv_rng_state(42L))
#' first$values
#' nv_sample_int(5, first$state, n = 6, replace = FALSE)$values
#' nv_rpois(3, first$state, lambda = c(1, 100, 1e4))$values
#'
#' # The mean of a gamma is its shape, so this is near 1.
#' gradient(function(a) mean(nv_rgamma(1000, first$state, a)$values))(2)
#'
#' draw <- vectorize(function(state) nv_runif(2, state)$values)
#' draw(nv_rng_split(first$state, 3))
#' @name random
NULL
