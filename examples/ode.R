# Fits the rates at which one subject absorbs and eliminates a dose of theophylline. The model is a
# differential equation, which nv_ode() solves, with the derivatives that the fit needs.
library(swage)

# The amounts in the gut and in the body change at these rates.
flow <- function(amount, rate) {
  absorbed <- rate$absorption * amount[1]
  c(-absorbed, absorbed - rate$elimination * amount[2])
}

# With normal errors, and their variance profiled out.
negative_log_likelihood <- function(rate, time, concentration, dose) {
  amount <- nv_ode(\(t, amount) flow(amount, rate), c(dose, 0), time, rtol = 1e-8, atol = 1e-8)
  residual <- concentration[-1] - amount[-1, 2] * rate$elimination / rate$clearance
  length(residual) / 2 * log(sum(residual^2))
}

subject <- Theoph[Theoph$Subject == 1, ]
objective <- as_objective(
  negative_log_likelihood, list(elimination = 0.1, absorption = 1, clearance = 0.05),
  time = subject$Time, concentration = subject$conc, dose = subject$Dose[1],
  constraints = c(0, Inf)
)
rates <- estimates(fit_model(objective))
print(rates)
