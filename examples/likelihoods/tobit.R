# Tobit regression, one row of a data frame at a time.
set.seed(12)
spending <- data.frame(income = rnorm(500), size = rpois(500, 2))
spending$y <- pmax(0, 0.2 + spending$income + 0.3 * spending$size + rnorm(500, 0, 1.5))

nll <- function(par, data) {
  sigma <- exp(par[4])
  ll <- 0
  for (i in 1:nrow(data)) {
    mu <- par[1] + par[2] * data$income[i] + par[3] * data[i, "size"]
    if (data$y[i] > 0) {
      ll <- ll + dnorm(data$y[i], mu, sigma, log = TRUE)
    } else {
      ll <- ll + pnorm(0, mu, sigma, log.p = TRUE)
    }
  }
  -ll
}

start <- c(0, 0, 0, 0)
inputs <- list(data = spending)
