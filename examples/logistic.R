# Fits a logistic regression to R's `infert` data: swage compiles the likelihood and its gradient,
# and optim() does the rest.
library(swage)

negative_log_likelihood <- function(beta, x, y) {
  eta <- x %*% beta
  sum(nv_log1pexp(eta) - y * eta)
}
loss <- jit(negative_log_likelihood)
slope <- jit(gradient(negative_log_likelihood, wrt = "beta"))

# A plain R vector, such as `beta`, takes the type it meets.
design <- model.matrix(~ spontaneous + induced + age + parity, infert)
x <- nv_array(design)
y <- nv_array(infert$case, dtype = "f64")

fit <- optim(
  setNames(numeric(ncol(design)), colnames(design)),
  function(beta) as.double(loss(beta, x, y)),
  function(beta) as.double(slope(beta, x, y)$beta),
  method = "BFGS", control = list(reltol = 0)
)
print(fit$par)
