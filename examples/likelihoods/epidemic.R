# An SIR epidemic through deSolve, with Poisson counts of the infected.
sir <- function(t, state, parameters) {
  with(as.list(c(state, parameters)), {
    N <- S + I + R
    dS <- -beta * S * I / N
    dI <- beta * S * I / N - gamma * I
    dR <- gamma * I
    list(c(dS, dI, dR))
  })
}

set.seed(8)
init <- c(S = 9990, I = 10, R = 0)
cases <- data.frame(day = 1:60)
cases$count <- rpois(60, deSolve::ode(init, 0:60, sir, c(beta = 0.5, gamma = 0.2))[-1, "I"])

nll <- function(log_rates, cases) {
  out <- deSolve::ode(y = init, times = c(0, cases$day), func = sir, parms = exp(log_rates))
  out <- as.data.frame(out)
  -sum(dpois(cases$count, out$I[-1], log = TRUE))
}

start <- log(c(beta = 0.45, gamma = 0.22))
inputs <- list(cases = cases)
