# Smooths the level of Lake Huron with a Gaussian process. Its three hyperparameters maximise the
# marginal likelihood, whose gradient goes through a Cholesky factorisation.
library(swage)

# The squared-exponential covariance between the times `a` and `b`.
covariance <- function(par, a, b) {
  distance <- nv_broadcast_to(a, c(length(a), length(b))) - nv_unsqueeze(b, 1)
  exp(2 * par$log_scale - (distance / exp(par$log_length))^2 / 2)
}

# The lower Cholesky factor of the covariance of the observations.
noisy_root <- function(par, year) {
  chol(covariance(par, year, year) + exp(2 * par$log_noise) * nv_eye(length(year)), lower = TRUE)
}

negative_log_likelihood <- function(par, year, level) {
  root <- noisy_root(par, year)
  sum(nv_triangular_solve(root, level)^2) / 2 + sum(log(nv_extract_diag(root)))
}

posterior <- jit(function(par, year, level, new_year) {
  root <- noisy_root(par, year)
  weights <- nv_triangular_solve(root, covariance(par, year, new_year))
  list(
    mean = crossprod(weights, nv_triangular_solve(root, level)),
    sd = sqrt(exp(2 * par$log_scale) - nv_sum(weights^2, axes = 1))
  )
})

year <- time(LakeHuron)
level <- LakeHuron - mean(LakeHuron)
start <- list(log_scale = 0, log_length = 1, log_noise = -1)
objective <- as_objective(negative_log_likelihood, start, year = year, level = level)
fit <- nlminb(objective$par, objective$fn, objective$gr)
print(objective$report(\(par) setNames(lapply(par, exp), c("scale", "length", "noise")), fit$par))

new_year <- 1970:1976 + 0.5
forecast <- posterior(objective$relist(fit$par), year, level, new_year)
forecast <- data.frame(year = new_year, lapply(forecast, as.vector))
print(forecast)
