#' Modified Bessel functions
#'
#' As [besselI()] and [besselK()], element by element, with derivatives of any order in `x` and in
#' `nu`. A negative `x` or an infinite `nu` gives `NaN`.
#'
#' @param x An array or R numbers.
#' @param nu The order, which may be any real number, or an array that broadcasts with `x`.
#' @param expon_scaled Whether to give `exp(-x) * I` and `exp(x) * K`, which stay in range at a
#'   large `x`.
#' @return An array of floats.
#' @examples
#' nv_besselI(c(0, 1, 10), 0)
#'
#' # The slope of a Matern correlation in its smoothness
#' matern <- function(nu) 2^(1 - nu) / gamma(nu) * 0.7^nu * nv_besselK(0.7, nu)
#' gradient(matern)(nv_scalar(1.5))
#' @name bessel
NULL
