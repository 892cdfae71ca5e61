# Samples the yearly rate of great discoveries with a random-walk Metropolis chain. The whole chain
# is one nv_scan(), so it compiles once and runs without returning to R.
library(swage)

# Poisson counts under a Gamma(2, 1) prior, as a density of the rate's logarithm.
log_posterior <- function(log_rate, counts) {
  (sum(counts) + 2) * log_rate - (length(counts) + 1) * exp(log_rate)
}

metropolis <- jit(static = "steps", function(state, start, counts, steps) {
  step <- function(chain, nothing) {
    jump <- nv_rnorm(integer(), chain$state, sd = 0.14)
    coin <- nv_runif(integer(), jump$state)
    proposal <- chain$position + jump$values
    density <- log_posterior(proposal, counts)
    accept <- log(coin$values) < density - chain$density
    position <- nv_ifelse(accept, proposal, chain$position)
    density <- nv_ifelse(accept, density, chain$density)
    list(
      carry = list(state = coin$state, position = position, density = density),
      out = list(rate = exp(position), accept = accept)
    )
  }
  chain <- list(state = state, position = start, density = log_posterior(start, counts))
  nv_scan(chain, body = step, steps = steps)$out
})

draws <- metropolis(nv_rng_state(1), start = 0, counts = discoveries, steps = 200000)
rate <- as.vector(draws$rate)[-(1:1000)]
cat("accepted:", mean(as.vector(draws$accept)), "\n")
print(quantile(rate, c(0.025, 0.5, 0.975)))
