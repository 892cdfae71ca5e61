# Logistic regression.
loss <- function(p, d) {
  chance <- plogis(p$alpha + d$X %*% p$beta)
  -dnorm(p$alpha, 0, 5, log = TRUE) - sum(dnorm(p$beta, 0, 2.5, log = TRUE)) -
    sum(dbinom(d$y, 1, chance, log = TRUE))
}
