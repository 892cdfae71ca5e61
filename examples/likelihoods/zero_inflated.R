# Zero-inflated Poisson regression, with the zeros and the other counts apart.
set.seed(10)
visits <- data.frame(age = rnorm(2000), region = gl(4, 500, labels = c("N", "E", "S", "W")))
visits$y <- with(visits, rpois(2000, exp(0.5 + 0.3 * age + 0.2 * (region == "S"))) *
                   rbinom(2000, 1, plogis(1 - 0.5 * age)))

nll <- function(par, d) {
  by_region <- c(N = 0, E = par[[3]], S = par[[4]], W = par[[5]])
  lambda <- exp(par[1] + par[2] * d$age + by_region[as.character(d$region)])
  p0 <- plogis(par[6] + par[7] * d$age)
  zero <- d$y == 0
  ll <- numeric(nrow(d))
  ll[zero] <- log(p0[zero] + (1 - p0[zero]) * exp(-lambda[zero]))
  ll[!zero] <- log(1 - p0[!zero]) + dpois(d$y[!zero], lambda[!zero], log = TRUE)
  -sum(ll)
}

start <- rep(0, 7)
inputs <- list(d = visits)
