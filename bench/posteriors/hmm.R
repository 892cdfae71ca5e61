# A hidden Markov model with normal observations, by the scaled forward algorithm.
loss <- function(p, d) {
  total <- sum(dnorm(p$mu, d$guess, 1, log = TRUE), dlnorm(p$sigma, 0, 0.5, log = TRUE))
  belief <- rep(1 / d$K, d$K)
  for (t in seq_along(d$y)) {
    joint <- belief * dnorm(d$y[t], p$mu, p$sigma)
    total <- total + log(sum(joint))
    belief <- drop((joint / sum(joint)) %*% p$moves)
  }
  -total
}
constraints <- list(moves = "simplex", mu = "increasing", sigma = c(0, Inf))
