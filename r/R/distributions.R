#' Continuous distributions
#'
#' Densities, distribution functions and quantiles, with base R's arguments and values. Values and
#' derivatives stay accurate far into both tails, and there are derivatives of any order in every
#' argument. A parameter that is not valid gives `NaN`, and so do the derivatives there.
#'
#' If the first argument is a float array, the parameters are brought to its type. It may also hold
#' integers or logicals. All broadcast as in [arithmetic].
#'
#' @param x,q,p Arrays or R numbers. A probability out of range gives `NaN`.
#' @param mean,sd The normal's parameters. An `sd` of 0 is a point mass.
#' @param meanlog,sdlog Those of the log-normal's logarithm.
#' @param min,max The ends of the uniform's interval.
#' @param location The median.
#' @param rate,scale A scale, and its reciprocal. The gamma takes either, but not both.
#' @param shape,shape1,shape2 Shapes. Those of the gamma and the beta may be 0.
#' @param df,df1,df2 Degrees of freedom, which need not be whole. Those of t and F may be `Inf`.
#' @param log,log_p Whether densities and probabilities are on the log scale.
#' @param lower_tail Whether a probability is that of values up to the quantile, or else above it.
#' @return An array.
#' @seealso [random] for draws.
#' @examples
#' x <- nv_array(c(-40, 0, 1.96), dtype = "f64")
#' nv_dnorm(x, log = TRUE)
#' nv_qnorm(nv_pnorm(x, log_p = TRUE), log_p = TRUE)
#' nv_pt(x, df = 4, lower_tail = FALSE)
#'
#' waits <- c(0.8, 2.9, 1.4)
#' log_likelihood <- function(shape, rate) sum(nv_dgamma(waits, shape, rate, log = TRUE))
#' gradient(log_likelihood)(2, 1)
#' @name distributions
NULL
