# GARCH(1, 1).
loss <- function(p, d) {
  h <- numeric(d$N)
  h[1] <- var(d$y)
  for (t in 2:d$N) h[t] <- p$omega + p$alpha * (d$y[t - 1] - p$mu)^2 + p$beta * h[t - 1]
  prior <- dnorm(p$mu, log = TRUE) + dnorm(p$omega, log = TRUE) +
    dbeta(p$alpha, 2, 5, log = TRUE) + dbeta(p$beta, 5, 2, log = TRUE)
  -prior - sum(dnorm(d$y, p$mu, sqrt(h), log = TRUE))
}
constraints <- list(omega = c(0, Inf), alpha = c(0, 1), beta = c(0, 1))
