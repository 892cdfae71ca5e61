# The exact likelihood of ARMA(1, 1) for Lake Huron, from its Toeplitz covariance.
nll <- function(par, y) {
  phi <- par[1]
  theta <- par[2]
  if (abs(phi) >= 1) return(1e10)
  n <- length(y)
  gamma0 <- (1 + 2 * phi * theta + theta^2) / (1 - phi^2)
  gamma1 <- (1 + phi * theta) * (phi + theta) / (1 - phi^2)
  Sigma <- exp(par[4]) * toeplitz(c(gamma0, gamma1 * phi^(0:(n - 2))))
  -mvtnorm::dmvnorm(y, rep(par[3], n), Sigma, log = TRUE)
}

start <- c(0.5, 0, 579, 0)
inputs <- list(y = as.vector(LakeHuron))
