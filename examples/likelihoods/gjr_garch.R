# An asymmetric GARCH with Student's errors, all in one loop, on 5,000 simulated returns.
set.seed(3)
returns <- numeric(5000)
h <- 1
for (i in seq_along(returns)) {
  returns[i] <- sqrt(h * 5 / 7) * rt(1, 7)
  h <- 0.05 + (0.04 + 0.1 * (returns[i] < 0)) * returns[i]^2 + 0.86 * h
}

nll <- function(par) {
  omega <- exp(par["omega"])
  alpha <- exp(par["alpha"])
  gamma <- exp(par["gamma"])
  beta <- plogis(par["beta"])
  nu <- 2 + exp(par["nu"])
  h <- mean(returns^2)
  ll <- 0
  for (r in returns) {
    s <- sqrt(h * (nu - 2) / nu)
    ll <- ll + dt(r / s, df = nu, log = TRUE) - log(s)
    if (r < 0) {
      h <- omega + (alpha + gamma) * r^2 + beta * h
    } else {
      h <- omega + alpha * r^2 + beta * h
    }
  }
  return(-ll)
}

start <- c(omega = -2.5, alpha = -3, gamma = -3, beta = 1.5, nu = 1.5)
