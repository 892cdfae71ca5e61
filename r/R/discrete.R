#' Distributions of counts
#'
#' Masses, distribution functions and quantiles, with base R's arguments and values. Types and
#' broadcasting are as for the [continuous distributions][distributions], so counts may be integers.
#' A parameter that is not valid gives `NaN`.
#'
#' There are derivatives of any order in `lambda`, `prob`, `mu` and the negative binomial's `size`.
#' Those in a count, and those of a quantile, are 0.
#'
#' @param x,q,p Arrays or R numbers. The mass at a number that is not whole is 0.
#' @param size The binomial's number of trials, or the successes that the negative binomial waits
#'   for, which need not be whole.
#' @param prob The chance of a success. The geometric and the negative binomial count failures.
#' @param lambda,mu The mean. The negative binomial takes either `prob` or `mu`, and with `mu` a
#'   `size` of `Inf` gives the Poisson.
#' @param log,log_p Whether masses and probabilities are on the log scale.
#' @param lower_tail Whether a probability is that of counts up to the quantile, or else above it.
#' @return An array of floats.
#' @seealso [random] for draws.
#' @examples
#' nv_pbinom(0:3, size = 3, prob = 0.5)
#' nv_qpois(c(0.025, 0.975), lambda = 20)
#'
#' y <- c(0L, 4L, 1L, 9L)
#' log_likelihood <- function(size, mu) sum(nv_dnbinom(y, size, mu = mu, log = TRUE))
#' gradient(log_likelihood)(1, 3)
#' @name discrete
NULL
