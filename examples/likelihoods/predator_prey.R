# Lotka and Volterra's equations by hand-written Runge-Kutta steps.
slope <- function(z, k) c(k[1] * z[1] - k[2] * z[1] * z[2], k[3] * z[1] * z[2] - k[4] * z[2])

rk4 <- function(f, z, steps, h, ...) {
  path <- matrix(NA_real_, steps + 1, length(z))
  path[1, ] <- z
  for (i in 1:steps) {
    k1 <- f(z, ...)
    k2 <- f(z + h / 2 * k1, ...)
    k3 <- f(z + h / 2 * k2, ...)
    k4 <- f(z + h * k3, ...)
    z <- z + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4)
    path[i + 1, ] <- z
  }
  path
}

set.seed(9)
yearly <- seq(1, 401, by = 20)
pelts <- rk4(slope, c(30, 4), 400, 0.05, c(0.55, 0.028, 0.024, 0.8))[yearly, ] * rlnorm(42, 0, 0.2)

nll <- function(par) {
  par <- exp(par)
  path <- rk4(slope, par[5:6], 400, 0.05, k = par[1:4])
  -sum(dlnorm(pelts, log(path[yearly, ]), par[7], log = TRUE))
}

start <- log(c(0.5, 0.025, 0.025, 0.85, 30, 4, 0.3))
