#' Logarithms of the beta function and of binomial coefficients
#'
#' As `lbeta()` and `lchoose()`, which are not generic and so cannot take a traced value. Values and
#' derivatives keep their digits for huge and tiny arguments, where a difference of `lgamma()` loses
#' them. The arguments broadcast as in [arithmetic], and integers go to the default float.
#'
#' @param a,b Arrays or R numbers. A negative one gives `NaN`.
#' @param n Any real numbers. For a negative coefficient the result is the logarithm of its size.
#' @param k Numbers, which are rounded to whole ones.
#' @return An array.
#' @examples
#' nv_lbeta(c(1e-10, 2, 1e10), 3)
#' exp(nv_lchoose(5, 0:5))
#' @name log_beta
NULL
