# Beta regression for the share of men in agriculture, with the density written out.
nll <- function(par, y, X, link = "logit") {
  stopifnot(all(y > 0 & y < 1), length(par) == ncol(X) + 1)
  eta <- X %*% par[-length(par)]
  mu <- switch(link, logit = 1 / (1 + exp(-eta)), probit = pnorm(eta), stop("unknown link"))
  phi <- exp(par[length(par)])
  ll <- lgamma(phi) - lgamma(mu * phi) - lgamma((1 - mu) * phi) +
    (mu * phi - 1) * log(y) + ((1 - mu) * phi - 1) * log(1 - y)
  -sum(ll)
}

start <- c(0, 0, 0, 1)
inputs <- list(y = swiss$Agriculture / 100, X = cbind(1, scale(swiss[c("Education", "Catholic")])))
