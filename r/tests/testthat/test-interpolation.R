expect_as_base_r <- function(x, y, xout, methods = c("fmm", "natural", "periodic")) {
  for (method in methods) {
    expected <- suppressWarnings(spline(x, y, xout = xout, method = method)$y)
    expect_equal(as.double(nv_spline(x, y, xout, method)), expected, tolerance = 1e-12)
  }
}

test_that("splines are base R's, inside and outside the range", {
  withr::local_seed(1)
  for (n in c(1:6, 17, 300)) {
    x <- sample(cumsum(rexp(n)))
    xout <- c(x, runif(20, min(x) - 2, max(x) + 2))
    expect_as_base_r(x, rnorm(n), xout)
    if (n == 1L) next
    rising <- cumsum(rexp(n)^3 * rbinom(n, 1, 0.8))[rank(x)]
    expect_as_base_r(x, rising, xout, "hyman")
    expect_as_base_r(x, -rising, xout, "hyman")
  }
  expect_as_base_r(2^(1:150), rnorm(150), 1.5 * 2^(1:20), c("fmm", "natural"))
})

test_that("ties are averaged and missing points left out, as in base R", {
  withr::local_seed(2)
  x <- c(sample(8, 20, replace = TRUE), NA, 4.5)
  y <- c(rnorm(21), NA)
  xout <- seq(0, 9, by = 0.25)
  expect_as_base_r(x, y, xout)
  expected <- approx(x, y, xout, ties = mean)$y
  expect_equal(as.double(nv_approx(x, y, xout)), expected, tolerance = 1e-14)
  expect_equal(as.double(jit(nv_approx)(x, y, xout)), expected, tolerance = 1e-14)
})

test_that("derivatives in xout are those of splinefun()", {
  x <- c(0, 3, 1, 4.5, 2)
  y <- c(1, -1, 2, 1, 0)
  for (method in c("fmm", "natural", "periodic")) {
    f <- function(at) sum(nv_spline(x, y, at, method))
    at <- c(0.4, 2.5, 5)
    expected <- splinefun(x, y, method)
    expect_equal(as.double(gradient(f)(at)$at), expected(at, 1), tolerance = 1e-12)
    expect_equal(diag(as_array(hessian(f)(at)$at$at)), expected(at, 2), tolerance = 1e-12)
  }
})

test_that("the result has the shape of xout, and mistakes are refused", {
  expect_identical(shape(nv_approx(1:2, 3:4, matrix(1.5, 2, 3))), c(2L, 3L))
  expect_refused(nv_spline(1:3, 1:3, 2, method = "cubic"), "method")
  expect_refused(nv_approx(1:3, 1:2, 2), "nv_approx.*one length")
})
