# The generalised extreme value distribution for the Nile's flow, with its limit at shape 0.
nll <- function(par, x) {
  mu <- par[1]
  sigma <- par[2]
  xi <- par[3]
  if (sigma <= 0) return(1e6)
  z <- (x - mu) / sigma
  if (abs(xi) < 1e-6) {
    return(length(x) * log(sigma) + sum(z) + sum(exp(-z)))
  }
  w <- 1 + xi * z
  if (any(w <= 0)) return(1e6)
  length(x) * log(sigma) + (1 + 1 / xi) * sum(log(w)) + sum(w^(-1 / xi))
}

start <- c(location = 8.5, scale = 1.5, shape = 0.1)
inputs <- list(x = as.numeric(Nile) / 100)
