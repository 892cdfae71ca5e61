# The Cormack-Jolly-Seber model, with loops over the animals and the occasions.
set.seed(13)
histories <- t(replicate(300, {
  first <- sample(6, 1)
  alive <- cumprod(c(1, rbinom(7 - first, 1, 0.75)))
  c(rep(0, first - 1), alive * c(1, rbinom(7 - first, 1, 0.6)))
}))

nll <- function(par, ch) {
  K <- ncol(ch)
  phi <- plogis(par[1:(K - 1)])
  p <- plogis(par[K])
  # The chance of never being seen again.
  chi <- rep(1, K)
  for (t in (K - 1):1) chi[t] <- 1 - phi[t] + phi[t] * (1 - p) * chi[t + 1]
  ll <- 0
  for (i in 1:nrow(ch)) {
    first <- min(which(ch[i, ] == 1))
    last <- max(which(ch[i, ] == 1))
    if (last > first) {
      for (t in (first + 1):last) {
        ll <- ll + log(phi[t - 1]) + ch[i, t] * log(p) + (1 - ch[i, t]) * log(1 - p)
      }
    }
    ll <- ll + log(chi[last])
  }
  -ll
}

start <- rep(0, 7)
inputs <- list(ch = histories)
