# Hamilton's filter for two regimes of volatility, with loops over the states as in a textbook.
nll <- function(theta, y) {
  mu <- theta[1:2]
  sigma <- exp(theta[3:4])
  stay <- 1 / (1 + exp(-theta[5:6]))
  P <- matrix(c(stay[1], 1 - stay[1], 1 - stay[2], stay[2]), 2, 2, byrow = TRUE)
  n <- length(y)
  filtered <- matrix(0, n + 1, 2)
  filtered[1, ] <- c(1 - stay[2], 1 - stay[1]) / (2 - sum(stay))
  lik <- numeric(n)
  for (t in 1:n) {
    for (j in 1:2) {
      predicted <- 0
      for (i in 1:2) predicted <- predicted + filtered[t, i] * P[i, j]
      filtered[t + 1, j] <- predicted * dnorm(y[t], mu[j], sigma[j])
    }
    lik[t] <- sum(filtered[t + 1, ])
    filtered[t + 1, ] <- filtered[t + 1, ] / lik[t]
  }
  -sum(log(lik))
}

start <- c(0.1, -0.1, -0.5, 0.5, 3, 3)
inputs <- list(y = as.numeric(100 * diff(log(EuStockMarkets[, "SMI"]))))
