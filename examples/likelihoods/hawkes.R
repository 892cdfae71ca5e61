# A self-exciting point process, simulated by generations, with a while loop.
set.seed(17)
events <- parents <- runif(rpois(1, 500), 0, 1000)
while (length(parents)) {
  parents <- rep(parents, rpois(length(parents), 0.5))
  parents <- parents + rexp(length(parents), 2)
  events <- c(events, parents)
}

nll <- function(par, times, end) {
  mu <- exp(par[1])
  alpha <- exp(par[2])
  beta <- exp(par[3])
  A <- 0
  ll <- log(mu)
  i <- 2
  while (i <= length(times)) {
    A <- exp(-beta * (times[i] - times[i - 1])) * (1 + A)
    ll <- ll + log(mu + alpha * A)
    i <- i + 1
  }
  mu * end + alpha / beta * sum(1 - exp(-beta * (end - times))) - ll
}

start <- c(0, -1, 0)
inputs <- list(times = sort(events[events < 1000]), end = 1000)
