test_that("the log beta function and log binomial coefficients are base R's", {
  sizes <- c(0, 10^seq(-300, 300, by = 60), 10^seq(-8, 8, by = 0.7), 9.99, 10, Inf)
  with(expand.grid(a = sizes, b = sizes), {
    ours <- as.double(nv_lbeta(a, b))
    expect_true(all(ours == lbeta(a, b) | abs(ours / lbeta(a, b) - 1) < 1e-12))
  })
  with(expand.grid(n = c(-1e9, -7, -2.5, -0.3, 0:6, 0.3, 3.7, 50.5, 1e9), k = c(-1:7, 40, 900)), {
    ours <- as.double(nv_lchoose(n, k))
    expect_true(all(ours == lchoose(n, k) | abs(ours / lchoose(n, k) - 1) < 1e-11))
  })
  expect_equal(as.double(nv_logaddexp(c(-1, 2), 1L)), log(exp(c(-1, 2)) + exp(1)))
})

test_that("base R's lbeta() and lchoose() read an array, and point from a traced value to ours", {
  x <- nv_array(c(4, 9))
  expect_equal(as.double(lbeta(x, 2)), lbeta(c(4, 9), 2))
  expect_equal(as.double(lchoose(x, 2)), lchoose(c(4, 9), 2))
  expect_refused(jit(function(x) lbeta(x, 2))(x), "nv_lbeta")
  expect_refused(jit(function(x) lchoose(x, 2))(x), "nv_lchoose")
})

test_that("a parameter goes with each row, also of a square matrix", {
  x <- matrix(c(1, 0, 4, 2, 2, 0, 3, 5, 1), 3)
  p <- c(1, 2, 5)
  sigma <- crossprod(x) + diag(3)
  expect_equal(as.double(nv_dmvnorm(x, p, sigma, log = TRUE)),
               -(mahalanobis(x, p, sigma) + log(det(2 * pi * sigma))) / 2)
  expect_equal(as.double(jit(nv_dmultinom)(x, p)), apply(x, 1, dmultinom, prob = p))
  shares <- (x + 1) / rowSums(x + 1)
  expect_equal(as.double(nv_ddirichlet(shares, p)),
               apply(shares, 1, \(s) prod(s^(p - 1) / gamma(p)) * gamma(sum(p))))
  drawn <- nv_rmvnorm(3, nv_rng_state(1L), p, diag(1e-20, 3))$values
  expect_equal(as_array(drawn), matrix(p, 3, 3, byrow = TRUE))
})

test_that("with two components they are base R's binomial and beta", {
  for (n in c(8, 2^20, 2^40)) {
    k <- n / 4 + round(sqrt(n))
    expect_equal(as.double(nv_dmultinom(c(k, n - k), c(1, 3))), dbinom(k, n, 0.25),
                 tolerance = 1e-12)
    expect_equal(as.double(nv_ddirichlet(c(0.25, 0.75), c(k, n - k))), dbeta(0.25, k, n - k),
                 tolerance = 1e-9)
  }
  r <- c(-0.9, 0.1, 0.5)
  matrices <- array(c(r^0, r, r, r^0), c(3, 2, 2))
  eta <- c(0.5, 3, 40)
  expect_equal(as.double(nv_dlkj(matrices, eta)), dbeta((r + 1) / 2, eta, eta) / 2,
               tolerance = 1e-12)
})
