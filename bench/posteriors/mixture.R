# A mixture of normals. As in the rivals' versions, the components are added on the log scale.
loss <- function(p, d) {
  terms <- sapply(seq_len(d$K), \(k) log(p$share[k]) + dnorm(d$y, p$mu[k], p$sigma[k], log = TRUE))
  most <- apply(terms, 1, max)
  prior <- sum(log(p$share), dnorm(p$mu, d$guess, 1, log = TRUE),
               dlnorm(p$sigma, 0, 0.5, log = TRUE))
  -prior - sum(most + log(rowSums(exp(terms - most))))
}
constraints <- list(share = "simplex", mu = "increasing", sigma = c(0, Inf))
