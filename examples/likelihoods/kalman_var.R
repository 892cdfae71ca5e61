# A Kalman filter for a vector autoregression seen with noise, which skips the missing rows.
set.seed(7)
x <- matrix(0, 500, 2)
for (t in 2:500) x[t, ] <- matrix(c(0.8, -0.2, 0.3, 0.6), 2) %*% x[t - 1, ] + rnorm(2)
observed <- x + rnorm(1000, 0, 0.8)
observed[sample(500, 50), ] <- NA

nll <- function(par, Y) {
  A <- matrix(par[1:4], 2, 2)
  Q <- exp(par[5]) * diag(2)
  R <- exp(par[6]) * diag(2)
  m <- c(0, 0)
  V <- diag(2)
  total <- 0
  for (i in 1:nrow(Y)) {
    m <- A %*% m
    V <- A %*% V %*% t(A) + Q
    if (!anyNA(Y[i, ])) {
      e <- Y[i, ] - m
      Sinv <- solve(V + R)
      total <- total + log(2 * pi) + 0.5 * (log(det(V + R)) + drop(crossprod(e, Sinv %*% e)))
      G <- V %*% Sinv
      m <- m + G %*% e
      V <- (diag(2) - G) %*% V
    }
  }
  total
}

start <- c(0.5, 0, 0, 0.5, 0, 0)
inputs <- list(Y = observed)
