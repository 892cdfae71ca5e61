# The logistic regression of logistic.R in plain R, with standard errors for its parameters and for
# quantities that are derived from them.
library(swage)

negative_log_likelihood <- function(beta, x, y) {
  loss <- -sum(dbinom(y, 1, plogis(x %*% beta), log = TRUE))
  list(loss, spontaneous_odds = exp(beta["spontaneous"]), induced_odds = exp(beta["induced"]))
}

design <- model.matrix(~ spontaneous + induced + age + parity, infert)
start <- setNames(numeric(ncol(design)), colnames(design))
fit <- fit_model(as_objective(negative_log_likelihood, start, x = design, y = infert$case))
print(summary(fit))

coefficients <- estimates(fit)
odds_ratios <- estimates(fit, "derived")
