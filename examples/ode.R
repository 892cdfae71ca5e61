# Fits the rates at which one subject absorbs and eliminates a dose of theophylline. The model is a
# differential equation, and its gradient goes through every step of the solver.
library(swage)

# The amounts in the gut and in the body change at these rates.
flow <- function(amount, rate) {
  absorbed <- rate$absorption * amount[1]
  c(-absorbed, absorbed - rate$elimination * amount[2])
}

# The classical Runge-Kutta method, with `steps` steps from each time to the next. It gives a row
# for each time after the first.
solve_ode <- function(f, start, time, steps = 50) {
  interval <- function(y, h) {
    step <- function(y, nothing) {
      k1 <- f(y)
      k2 <- f(y + h / 2 * k1)
      k3 <- f(y + h / 2 * k2)
      k4 <- f(y + h * k3)
      list(carry = y + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4), out = NULL)
    }
    y <- nv_scan(y, body = step, steps = steps)$carry
    list(carry = y, out = y)
  }
  nv_scan(start, (time[-1] - time[-length(time)]) / steps, interval)$out
}

# With normal errors, and their variance profiled out.
negative_log_likelihood <- function(par, time, concentration, dose) {
  rate <- lapply(par, exp)
  amount <- solve_ode(\(amount) flow(amount, rate), c(dose, 0), time)
  residual <- concentration[-1] - amount[, 2] * rate$elimination / rate$clearance
  length(residual) / 2 * log(sum(residual^2))
}

subject <- Theoph[Theoph$Subject == 1, ]
objective <- as_objective(
  negative_log_likelihood, list(elimination = -2, absorption = 0, clearance = -3),
  time = subject$Time, concentration = subject$conc, dose = subject$Dose[1]
)
fit <- nlminb(objective$par, objective$fn, objective$gr)

rates <- objective$report(\(par) lapply(par, exp), fit$par)
print(rates)
