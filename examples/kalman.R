# Fits a local-level model to the flow of the Nile: a level that drifts, observed with noise. The
# likelihood is a Kalman filter in nv_scan(), which swage differentiates twice for standard errors.
library(swage)

negative_log_likelihood <- function(variance, flow) {
  filter_step <- function(state, observed) {
    spread <- state$spread + variance$level
    error <- observed - state$level
    error_variance <- spread + variance$noise
    gain <- spread / error_variance
    list(
      carry = list(level = state$level + gain * error, spread = spread * (1 - gain)),
      out = nv_dnorm(error, sd = sqrt(error_variance), log = TRUE)
    )
  }
  # The filter starts from the first year's flow.
  start <- list(level = flow[1], spread = variance$noise)
  -sum(nv_scan(start, flow[-1], filter_step)$out)
}

objective <- as_objective(negative_log_likelihood, list(level = 1e3, noise = 1e4), flow = Nile,
                          constraints = c(0, Inf))
variances <- estimates(fit_model(objective))
print(variances)
