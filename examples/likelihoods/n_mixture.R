# Abundance from repeated counts: a sum over the unseen number of animals at each site.
set.seed(14)
cover <- rnorm(150)
counts <- matrix(rbinom(150 * 3, rpois(150, exp(1.2 + 0.5 * cover)), 0.5), 150)
counts[sample(450, 20)] <- NA

nll <- function(par, y, x, most = 50) {
  lambda <- exp(par[1] + par[2] * x)
  p <- plogis(par[3])
  N <- 0:most
  lik <- rep(NA, nrow(y))
  for (i in seq_len(nrow(y))) {
    given_n <- dpois(N, lambda[i])
    for (j in seq_len(ncol(y))) {
      if (!is.na(y[i, j])) given_n <- given_n * dbinom(y[i, j], N, p)
    }
    lik[i] <- sum(given_n)
  }
  -sum(log(lik))
}

start <- c(1, 0, 0)
inputs <- list(y = counts, x = cover)
