# Multinomial logit with four choices, which a matrix of subscripts picks.
set.seed(11)
X <- cbind(1, matrix(rnorm(1500 * 3), 1500))
utility <- X %*% cbind(0, matrix(rnorm(12, 0, 0.7), 4)) - log(rexp(1500 * 4))
choice <- max.col(utility)

nll <- function(par, X, choice) {
  B <- cbind(0, matrix(par, ncol(X)))
  V <- exp(X %*% B)
  P <- V / rowSums(V)
  -sum(log(P[cbind(seq_along(choice), choice)]))
}

start <- numeric(12)
inputs <- list(X = X, choice = choice)
