# A Markov chain in continuous time (well, ill, dead) seen at irregular visits, by Matrix::expm().
generator <- function(q) {
  Q <- rbind(c(0, q[1], q[2]), c(q[3], 0, q[4]), c(0, 0, 0))
  diag(Q) <- -rowSums(Q)
  Q
}

set.seed(15)
visits <- data.frame(from = sample(2, 300, replace = TRUE), gap = runif(300, 0.5, 2))
visits$to <- mapply(function(from, gap) {
  sample(3, 1, prob = Matrix::expm(generator(c(0.3, 0.1, 0.2, 0.4)) * gap)[from, ])
}, visits$from, visits$gap)

nll <- function(log_q, visits) {
  Q <- generator(exp(log_q))
  ll <- 0
  for (k in seq_len(nrow(visits))) {
    P <- as.matrix(Matrix::expm(Q * visits$gap[k]))
    ll <- ll + log(P[visits$from[k], visits$to[k]])
  }
  -ll
}

start <- rep(log(0.25), 4)
inputs <- list(visits = visits)
