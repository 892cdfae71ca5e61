# A Kalman filter for the level of tree rings, of which a tenth are missing.
set.seed(5)
rings <- as.numeric(treering)
rings[sample(2:length(rings), 800)] <- NA

nll <- function(par, y) {
  Q <- exp(par[1])
  H <- exp(par[2])
  a <- y[1]
  P <- H
  loglik <- 0
  used <- 0
  for (t in 2:length(y)) {
    P <- P + Q
    if (is.na(y[t])) next
    v <- y[t] - a
    f <- P + H
    K <- P / f
    a <- a + K * v
    P <- P * (1 - K)
    loglik <- loglik - 0.5 * (log(f) + v^2 / f)
    used <- used + 1
  }
  -loglik + used / 2 * log(2 * pi)
}

start <- c(log_q = -5, log_h = -2)
inputs <- list(y = rings)
