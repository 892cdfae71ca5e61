# A logistic model with a random intercept, which integrate() removes for each child.
bacteria <- transform(MASS::bacteria, y = y == "y", drug = trt != "placebo", late = week > 2)

nll <- function(par, data) {
  sigma <- exp(par[4])
  by_child <- sapply(split(data, data$ID), function(d) {
    eta <- par[1] + par[2] * d$drug + par[3] * d$late
    integrand <- function(u) {
      sapply(u, function(ui) prod(dbinom(d$y, 1, plogis(eta + sigma * ui)))) * dnorm(u)
    }
    integrate(integrand, -Inf, Inf)$value
  })
  -sum(log(by_child))
}

start <- c(2, 0, 0, 0)
inputs <- list(data = bacteria)
