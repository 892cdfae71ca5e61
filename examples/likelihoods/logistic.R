# Logistic regression in one line, on 5,000 simulated rows.
set.seed(1)
X <- cbind(1, matrix(rnorm(5000 * 9), 5000))
y <- rbinom(5000, 1, plogis(X %*% seq(-1, 1, length.out = 10)))

nll <- function(b, X, y) sum(log(1 + exp(X %*% b)) - y * (X %*% b))

start <- rep(0, 10)
inputs <- list(X = X, y = y)
