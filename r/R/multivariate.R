#' Multivariate distributions
#'
#' The densities of the multivariate normal, the multinomial, the Dirichlet and the LKJ
#' distribution, and a sampler for the first. An invalid parameter gives `NaN`, and outside the
#' support a density is 0. Large counts and a large `alpha` or `eta` lose no digits.
#'
#' A vector is the last axis, so a matrix `x` has an observation in each row. `mean`, `prob` and
#' `alpha` are one vector for all rows, a matrix with a row for each, or a number to repeat.
#'
#' A sum or a diagonal counts as 1 within `1.5e-8`, or `3.5e-4` in `f32`. A matrix counts as its
#' symmetric part if its two triangles, as correlations, are within `1e-4`.
#'
#' @param x Observations: vectors; whole counts; shares that sum to 1; or for `nv_dlkj()`, positive
#'   definite correlation matrices, in the last two axes.
#' @param mean,sigma The normal's mean, and its one positive definite covariance matrix. For
#'   several, use [vectorize()].
#' @param prob Weights, which are divided by their sum, as in [dmultinom()].
#' @param alpha Positive concentrations.
#' @param eta A positive number, or one for each matrix. The density is `det(x)^(eta - 1)`,
#'   normalised over the elements below the diagonal.
#' @param log Whether to give the logarithm.
#' @param shape How many vectors to draw: a number, or a shape.
#' @inheritParams random
#' @return A density has an element for each observation. `nv_rmvnorm()` gives a list of `state` and
#'   `values`, whose shape is `c(shape, nrow(sigma))`.
#' @examples
#' sigma <- matrix(c(1, 0.5, 0.5, 1), 2)
#' x <- nv_rmvnorm(3, nv_rng_state(1L), c(0, 10), sigma)$values
#' nv_dmvnorm(x, c(0, 10), sigma, log = TRUE)
#' nv_dmultinom(c(1, 2, 1), c(1, 3, 1))
#' nv_ddirichlet(c(0.2, 0.3, 0.5), c(2, 3, 5))
#' nv_dlkj(sigma, eta = 2)
#' @name multivariate
NULL
