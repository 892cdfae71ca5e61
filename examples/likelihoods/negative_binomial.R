# Negative binomial regression of days absent from school, from a formula and a data frame.
nll <- function(par, formula, data) {
  X <- model.matrix(formula, data)
  y <- model.response(model.frame(formula, data))
  k <- ncol(X)
  mu <- exp(X %*% par[1:k])
  -sum(dnbinom(y, mu = mu, size = exp(par[k + 1]), log = TRUE))
}

start <- c(2, rep(0, 6), 0)
inputs <- list(formula = Days ~ Eth + Sex + Age + Lrn, data = MASS::quine)
