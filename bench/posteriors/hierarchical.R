# A line for each group, with non-centred intercepts and slopes.
loss <- function(p, d) {
  a <- p$mu[1] + p$tau[1] * p$za
  b <- p$mu[2] + p$tau[2] * p$zb
  prior <- sum(dnorm(p$mu, 0, 5, log = TRUE), dnorm(p$tau, log = TRUE), dexp(p$sigma, log = TRUE),
               dnorm(p$za, log = TRUE), dnorm(p$zb, log = TRUE))
  -prior - sum(dnorm(d$y, a[d$group] + b[d$group] * d$x, p$sigma, log = TRUE))
}
constraints <- list(tau = c(0, Inf), sigma = c(0, Inf))
