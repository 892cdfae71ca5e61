# A linear model with random intercepts and slopes, from each chick's covariance matrix.
chicks <- split(ChickWeight[c("Time", "weight")], ChickWeight$Chick)

nll <- function(par) {
  L <- matrix(0, 2, 2)
  L[lower.tri(L, diag = TRUE)] <- par[3:5]
  G <- L %*% t(L)
  total <- 0
  for (chick in chicks) {
    Z <- cbind(1, chick$Time / 10)
    V <- Z %*% G %*% t(Z) + exp(2 * par[6]) * diag(nrow(chick))
    r <- log(chick$weight) - Z %*% par[1:2]
    total <- total + determinant(V)$modulus + t(r) %*% solve(V) %*% r + nrow(chick) * log(2 * pi)
  }
  as.numeric(total) / 2
}

start <- c(3.8, 0.7, 0.05, 0, 0.2, -2)
