# Rubin's eight schools, non-centred.
loss <- function(p, d) {
  -sum(dnorm(p$mu, 0, 5, log = TRUE), dcauchy(p$tau, 0, 5, log = TRUE), dnorm(p$z, log = TRUE),
       dnorm(d$y, p$mu + p$tau * p$z, d$error, log = TRUE))
}
constraints <- list(tau = c(0, Inf))
