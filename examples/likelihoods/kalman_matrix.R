# A Kalman filter with matrices: two series share a trend, and either may be missing.
set.seed(6)
trend <- cumsum(stats::filter(rnorm(400, 0, 0.3), 0.8, "recursive"))
series <- cbind(trend + rnorm(400), 0.5 * trend + rnorm(400, 0, 0.7))
series[sample(800, 80)] <- NA

build <- function(par) {
  list(
    Tt = matrix(c(1, 0, 1, tanh(par[1])), 2), Z = rbind(c(1, 0), c(par[2], 0)),
    Q = diag(c(0, exp(par[3]))), H = diag(exp(par[4:5]))
  )
}

kalman <- function(y, model) {
  a <- matrix(0, 2, 1)
  P <- diag(10, 2)
  states <- matrix(NA, nrow(y), 2)
  loglik <- 0
  for (t in seq_len(nrow(y))) {
    seen <- !is.na(y[t, ])
    if (any(seen)) {
      Z <- model$Z[seen, , drop = FALSE]
      v <- y[t, seen] - Z %*% a
      S <- Z %*% P %*% t(Z) + model$H[seen, seen]
      K <- P %*% t(Z) %*% solve(S)
      a <- a + K %*% v
      P <- P - K %*% Z %*% P
      loglik <- loglik - 0.5 * (sum(seen) * log(2 * pi) + log(det(S)) + t(v) %*% solve(S, v))
    }
    states[t, ] <- a
    a <- model$Tt %*% a
    P <- model$Tt %*% P %*% t(model$Tt) + model$Q
  }
  list(loglik = as.numeric(loglik), states = states)
}

nll <- function(par, y) -kalman(y, build(par))$loglik

start <- c(0.5, 0.4, -1, 0, 0)
inputs <- list(y = series)
