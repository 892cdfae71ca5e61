# The sweeps over parameters, tails and slopes are in the repository's tests/distributions/.

test_that("the continuous families take base R's arguments, eagerly and on every back end", {
  expect_cases(
    list(x = c(-1, 0, 0.5, 30), p = c(0, 1e-100, 0.6, 1), a = c(0.5, 1, 2, 40), n = 0:3),
    nv_dlnorm(x, sdlog = a) ~ dlnorm(x, sdlog = a),
    nv_pexp(x, a, lower_tail = FALSE) ~ pexp(x, a, lower.tail = FALSE),
    nv_qweibull(p, a) ~ qweibull(p, a),
    nv_qcauchy(log(p), scale = a, log_p = TRUE) ~ qcauchy(log(p), scale = a, log.p = TRUE),
    nv_plogis(x) ~ plogis(x),
    nv_plogis(x, 1, a, FALSE, TRUE) ~ plogis(x, 1, a, FALSE, TRUE),
    nv_dgamma(x, a) ~ dgamma(x, a),
    nv_dgamma(x, 2, a) ~ dgamma(x, 2, a),
    nv_dgamma(n, 2, scale = a, log = TRUE) ~ dgamma(n, 2, scale = a, log = TRUE),
    nv_dt(n, a) ~ dt(n, a)
  )
  expect_equal(as.double(nv_pgamma(1, 2, rate = 3L)), pgamma(1, 2, 3))
  expect_equal(as.double(nv_qgamma(0.2, 2, scale = 3)), qgamma(0.2, 2, scale = 3))
  expect_equal(as.double(nv_dexp(c(2L, NA), log = TRUE)), c(-2, NaN))
})

test_that("the gamma takes a rate or a scale", {
  expect_identical(as.character(dtype(nv_dgamma(nv_scalar(1, "f32"), 2, rate = 3))), "f32")
  expect_equal(as.double(gradient(\(rate) nv_dgamma(2, 3, rate, log = TRUE))(4)$rate), 3 / 4 - 2)
  expect_refused(nv_pgamma(1, 2, rate = 2, scale = 3), "nv_pgamma: give `rate` or `scale`")
  expect_refused(nv_qgamma(0.5, 2, scale = "long"), "nv_qgamma: `scale`")
  expect_identical(as.character(dtype(jit(nv_dgamma)(nv_scalar(1, "f32"), 2, 3))), "f32")
})

test_that("a quantile has the derivatives from inside at an end of the support", {
  three <- function(f, p) {
    slope <- \(f) \(p) gradient(f)(p)$p
    vapply(Reduce(\(f, i) slope(f), 1:3, f, accumulate = TRUE)[-1], \(f) as.double(f(p)), 0)
  }
  # In turn these are -log(1 - p) / 2, -2 log(p), 1 - sqrt(1 - p), exp(p / 2) and p / (1 - p).
  expect_equal(three(\(p) nv_qgamma(p, 1, 2), 0), c(1, 1, 2) / 2)
  expect_equal(three(\(p) nv_qchisq(p, 2, lower_tail = FALSE), 1), c(-2, 2, -4))
  expect_equal(three(\(p) nv_qbeta(p, 1, 2), 0), c(1 / 2, 1 / 4, 3 / 8))
  expect_equal(three(\(p) nv_qbeta(p, 2, 1, log_p = TRUE), 0), c(1 / 2, 1 / 4, 1 / 8))
  expect_equal(three(\(p) nv_qf(p, 2, 2), 0), c(1, 2, 6))
  expect_identical(as.double(gradient(\(p) sum(nv_qgamma(p, c(0.5, 2))))(c(0, 0))$p), c(0, Inf))
})
