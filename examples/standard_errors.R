# The logistic regression of logistic.R through as_objective(), which converts the data, works in
# f64, and gives standard errors for the parameters or for any function of them.
library(swage)

negative_log_likelihood <- function(beta, x, y) {
  eta <- x %*% beta
  sum(nv_log1pexp(eta) - y * eta)
}

design <- model.matrix(~ spontaneous + induced + age + parity, infert)
start <- setNames(numeric(ncol(design)), colnames(design))
objective <- as_objective(negative_log_likelihood, start, x = design, y = infert$case)
fit <- nlminb(objective$par, objective$fn, objective$gr, objective$he)

coefficients <- objective$report(par = fit$par)
print(coefficients)

odds_ratios <- objective$report(\(beta) list(spontaneous = exp(beta[2]), induced = exp(beta[3])),
                                fit$par)
print(odds_ratios)
