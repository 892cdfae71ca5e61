# Three latent classes for eight binary items, with apply() and a log-sum-exp helper.
set.seed(2)
truth <- rbind(rep(0.15, 8), rep(c(0.85, 0.2), each = 4), rep(0.85, 8))
answers <- matrix(rbinom(600 * 8, 1, truth[sample(3, 600, replace = TRUE), ]), 600)

logsumexp <- function(x) {
  m <- max(x)
  m + log(sum(exp(x - m)))
}
softmax <- function(x) exp(x) / sum(exp(x))

nll <- function(par, Y, K) {
  share <- softmax(c(0, par[seq_len(K - 1)]))
  P <- matrix(plogis(par[-seq_len(K - 1)]), nrow = K)
  joint <- Y %*% t(log(P)) + (1 - Y) %*% t(log(1 - P))
  joint <- sweep(joint, 2, log(share), "+")
  -sum(apply(joint, 1, logsumexp))
}

start <- c(0, 0, qlogis(0.25 + truth / 2))
inputs <- list(Y = answers, K = 3)
