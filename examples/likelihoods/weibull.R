# Weibull regression with right censoring, with named parameters and a data frame.
nll <- function(theta, d) {
  with(as.list(theta), {
    shape <- exp(-log_sigma)
    scale <- exp(b0 + b_age * d$age + b_sex * d$sex)
    dead <- d$status == 2
    ll <- ifelse(dead,
      dweibull(d$time, shape, scale, log = TRUE),
      pweibull(d$time, shape, scale, lower.tail = FALSE, log.p = TRUE)
    )
    -sum(ll)
  })
}

start <- c(b0 = 6, b_age = 0, b_sex = 0, log_sigma = 0)
inputs <- list(d = survival::lung)
