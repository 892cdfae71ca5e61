# Hamiltonian Monte Carlo for the regression of stopping distance on speed in `cars`. The sampler is
# written for one chain; vectorize() runs four in one program. Rscript draws into Rplots.pdf.
library(swage)

speed <- as.vector(scale(cars$speed))
distance <- as.vector(scale(cars$dist))

# The negative log posterior of the intercept, the slope and the log of sigma, under flat priors.
potential <- function(theta) {
  -sum(nv_dnorm(distance - theta[1] - theta[2] * speed, sd = exp(theta[3]), log = TRUE))
}
force_at <- function(theta) -gradient(potential)(theta)$theta
energy <- function(point) potential(point$theta) + sum(point$momentum^2) / 2

leapfrog <- function(point, size, steps) {
  step <- function(point, nothing) {
    momentum <- point$momentum + size / 2 * point$force
    theta <- point$theta + size * momentum
    force <- force_at(theta)
    list(carry = list(theta = theta, momentum = momentum + size / 2 * force, force = force),
         out = NULL)
  }
  nv_scan(c(point, list(force = force_at(point$theta))), body = step, steps = steps)$carry
}

chain <- function(state, theta) {
  transition <- function(current, nothing) {
    push <- nv_rnorm(3, current$state)
    coin <- nv_runif(integer(), push$state)
    from <- list(theta = current$theta, momentum = push$values)
    to <- leapfrog(from, size = 0.03, steps = 5)
    theta <- nv_ifelse(log(coin$values) < energy(from) - energy(to), to$theta, from$theta)
    list(carry = list(state = coin$state, theta = theta), out = theta)
  }
  nv_scan(list(state = state, theta = theta), body = transition, steps = 5000)$out
}

# Each argument has a column for each chain, and the chains are the last axis of the result.
starts <- rbind(c(-1, -1, 1, 1), c(-1, 1, -1, 1), 0)
draws <- as_array(jit(vectorize(chain))(nv_rng_split(nv_rng_state(1), 4), starts))
dimnames(draws) <- list(NULL, c("intercept", "slope", "log sigma"), NULL)
kept <- draws[-(1:500), , ]
print(cbind(mean = apply(kept, 2, mean), sd = apply(kept, 2, sd)))

par(mfrow = c(3, 2), mar = c(4, 4, 1, 1))
for (name in colnames(draws)) {
  matplot(draws[1:300, name, ], type = "l", lty = 1, xlab = "iteration", ylab = name)
  plot(density(kept[, name, ]), main = "", xlab = name)
  for (i in 1:4) lines(density(kept[, name, i]), col = i)
}
