# The value and gradient of two ODE likelihoods, as versions for programs.R. See odes.py.

ode_versions <- function(slope, method, atol) {
  with_swage <- function(backend) {
    function(log_rates, start, times, observed) {
      local_backend(backend, globalenv())
      both <- jit(value_and_gradient(function(log_rates) {
        rates <- exp(log_rates)
        sum((nv_ode(\(t, y) slope(y, rates), start, times, method, atol = atol) - observed)^2) / 2
      }))
      \() both(log_rates)
    }
  }
  # Central differences, as optim() takes them.
  with_desolve <- function(log_rates, start, times, observed) {
    listed <- \(t, y, rates) list(slope(y, rates))
    loss <- function(log_rates) {
      rows <- deSolve::lsoda(start, times, listed, exp(log_rates), rtol = 1e-6, atol = atol)
      sum((rows[, -1] - observed)^2) / 2
    }
    moved <- \(by) apply(log_rates + diag(by, length(log_rates)), 2, loss)
    \() list(loss(log_rates), (moved(1e-3) - moved(-1e-3)) / 2e-3)
  }
  list(base = with_desolve, native = with_swage("native"), interpreted = with_swage("auto"))
}

versions$lotka_volterra <- ode_versions(method = "explicit", atol = 1e-6, function(y, rates) {
  c(rates[1] - rates[2] * y[2], rates[4] * y[1] - rates[3]) * y
})

versions$robertson <- ode_versions(method = "stiff", atol = 1e-10, function(y, rates) {
  decay <- rates[1] * y[1] - rates[3] * y[2] * y[3]
  growth <- rates[2] * y[2]^2
  c(-decay, decay - growth, growth)
})
