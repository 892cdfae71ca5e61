# The examples with random effects, against glmmTMB, or Laplace's approximation by hand in Matrix.

# For normal effects with the mean 0 and this `precision`, and data whose log density has the
# elementwise `terms(u)`: a list of the value, the slope and the negative curvature.
laplace_by_hand <- function(precision, terms) {
  u <- numeric(nrow(precision))
  repeat {
    at <- terms(u)
    hessian <- precision + Matrix::Diagonal(x = at[[3L]])
    step <- as.vector(Matrix::solve(hessian, at[[2L]] - precision %*% u))
    if (max(abs(step)) < 1e-10) break
    u <- u + step / max(1, abs(step))
  }
  half_log_det <- \(x) c(Matrix::determinant(x)$modulus) / 2
  sum(u * as.vector(precision %*% u)) / 2 - sum(at[[1L]]) + half_log_det(hessian) -
    half_log_det(precision)
}

# `loss` takes the parameters on their natural scale. helper.R defines expect_within().
# nolint start: object_usage_linter.
expect_minimum <- function(fit, loss) {
  expect_within(fit$value, loss(fit$coefficients), 1e-8)
  # A step of a hundredth of a standard error, in each of the directions that are independent.
  for (step in asplit(chol(fit$vcov) / 100, 1L)) {
    rises <- c(loss(fit$coefficients + step), loss(fit$coefficients - step)) - fit$value
    expect_within(c(mean(rises), diff(rises)), c(5e-5, 0), c(5e-8, 2e-6))
  }
}
# nolint end

test_that("glmm.R finds the estimates of glmmTMB", {
  example <- run_example("glmm.R", then = list(estimates(fit), file.size("glmm.png")))
  reference <- glmmTMB::glmmTMB(y ~ lbase + trt + lage + V4 + (1 | subject), MASS::epil, poisson)
  expect_within(example$then[[1L]][1:5, -1L], c(coef(summary(reference))$cond[, 1:2]), 1e-4)
  expect_within(example$patients[-1L], c(summary(reference$sdr, "random")), 1e-4)
  expect_gt(example$then[[2L]], 5000)
})

test_that("volatility.R finds the maximum of the approximation", {
  example <- run_example("volatility.R", then = file.size("volatility.png"))
  n <- length(example$returns)
  expect_minimum(example$fit, function(p) {
    root <- Matrix::bandSparse(n, k = 0:-1, diagonals = list(c(sqrt(1 - p[[2]]^2), rep(1, n - 1)),
                                                             rep(-p[[2]], n - 1)))
    laplace_by_hand(Matrix::crossprod(root) / p[[3]]^2, function(h) {
      half <- (example$returns / p[[1]])^2 * exp(-h) / 2
      list(dnorm(example$returns, 0, p[[1]] * exp(h / 2), log = TRUE), half - 0.5, half)
    })
  })
  expect_gt(example$then, 5000)
})

test_that("spatial_field.R finds the maximum of the approximation", {
  example <- run_example("spatial_field.R", then = file.size("spatial_field.png"))
  y <- as.vector(example$counts)
  neighbours <- as.matrix(dist(expand.grid(1:30, 1:30))) == 1
  laplacian <- Matrix::Matrix(diag(rowSums(neighbours)) - neighbours, sparse = TRUE)
  expect_minimum(example$fit, function(p) {
    laplace_by_hand((laplacian + Matrix::Diagonal(900) / p[[2]]^2) / p[[3]]^2, function(u) {
      rate <- exp(p[[1]] + u)
      list(dpois(y, rate, log = TRUE), y - rate, rate)
    })
  })
  expect_gt(example$then, 5000)
})
