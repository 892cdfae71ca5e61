# GARCH(1, 1) for the daily returns of the DAX, with a guard for stationarity.
nll <- function(p, r) {
  mu <- p[1]
  omega <- p[2]
  alpha <- p[3]
  beta <- p[4]
  if (omega <= 0 || alpha < 0 || beta < 0 || alpha + beta >= 1) return(1e10)
  n <- length(r)
  e <- r - mu
  sigma2 <- rep(NA, n)
  sigma2[1] <- var(r)
  for (t in 2:n) {
    sigma2[t] <- omega + alpha * e[t - 1]^2 + beta * sigma2[t - 1]
  }
  0.5 * sum(log(2 * pi) + log(sigma2) + e^2 / sigma2)
}

start <- c(mu = 0, omega = 0.1, alpha = 0.1, beta = 0.8)
inputs <- list(r = 100 * diff(log(EuStockMarkets[, "DAX"])))
