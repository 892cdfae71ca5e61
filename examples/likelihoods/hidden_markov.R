# A hidden Markov model of counts with three states, by the scaled forward algorithm.
set.seed(4)
state <- 1
counts <- integer(1000)
for (i in seq_along(counts)) {
  state <- sample(3, 1, prob = 0.05 + 0.85 * (1:3 == state))
  counts[i] <- rpois(1, c(3, 10, 22)[state])
}

natural <- function(working, m) {
  Gamma <- diag(m)
  Gamma[!Gamma] <- exp(working[(m + 1):(m * m)])
  Gamma <- Gamma / apply(Gamma, 1, sum)
  delta <- solve(t(diag(m) - Gamma + 1), rep(1, m))
  list(lambda = exp(working[1:m]), Gamma = Gamma, delta = delta)
}

nll <- function(working, x, m) {
  model <- natural(working, m)
  phi <- model$delta
  lscale <- 0
  for (i in 1:length(x)) {
    if (i > 1) phi <- phi %*% model$Gamma
    phi <- phi * dpois(x[i], model$lambda)
    lscale <- lscale + log(sum(phi))
    phi <- phi / sum(phi)
  }
  -lscale
}

start <- c(log(c(4, 9, 20)), rep(-2.5, 6))
inputs <- list(x = counts, m = 3)
