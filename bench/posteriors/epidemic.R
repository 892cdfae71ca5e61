# An SIR epidemic, with negative binomial counts of those who are ill.
loss <- function(p, d) {
  change <- function(t, state, p) {
    infections <- p$beta * state[1] * state[2] / d$people
    list(c(-infections, infections - p$gamma * state[2]))
  }
  states <- deSolve::ode(c(d$people - p$first, p$first), c(0, d$days), change, p,
                         rtol = 1e-6, atol = 1e-6)
  prior <- dlnorm(p$beta, 0, 0.5, log = TRUE) + dlnorm(p$gamma, -1, 0.5, log = TRUE) +
    dlnorm(p$first, 1, 1, log = TRUE) + dgamma(p$size, 2, 0.1, log = TRUE)
  -prior - sum(dnbinom(d$ill, size = p$size, mu = states[-1, 3], log = TRUE))
}
constraints <- c(0, Inf)
