# One common factor behind six tests of ability, with the parameters packed by relist().
skeleton <- list(loadings = rep(0.5, 6), log_unique = rep(-0.7, 6))

nll <- function(par, S, n) {
  p <- relist(par, skeleton)
  Sigma <- tcrossprod(p$loadings) + diag(exp(p$log_unique))
  if (min(eigen(Sigma, symmetric = TRUE, only.values = TRUE)$values) < 1e-8) return(1e10)
  n / 2 * (log(det(Sigma)) + sum(diag(solve(Sigma) %*% S)))
}

start <- unlist(skeleton)
inputs <- list(S = cov2cor(ability.cov$cov), n = ability.cov$n.obs)
