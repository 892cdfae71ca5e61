root <- function(...) as.vector(nv_root(...))

test_that("one unknown agrees with uniroot(), with a bracket or without", {
  f <- \(x) cos(x) - x
  expected <- uniroot(f, c(0, 1), tol = 1e-15)$root
  expect_equal(root(f, 0), expected, tolerance = 1e-14)
  expect_equal(root(f, 0L, -5, 5), expected, tolerance = 1e-14)
  expect_equal(root(\(x) x^3 - 2 * x + 2, 0, -3, 3), -1.7692923542386314, tolerance = 1e-14)
})

test_that("a bracket always closes on its root", {
  expect_equal(root(\(x) log(x) - 1, 1, 0, 1e300), exp(1), tolerance = 1e-14)
  expect_equal(root(\(x) tanh(1e9 * (x - 0.3)), 0, -1e10, 1e10), 0.3, tolerance = 1e-12)
  expect_equal(root(\(x) (x - 1)^9, 0, -2, 5), 1, tolerance = 1e-11)
  expect_equal(root(\(x) nv_cbrt(x - 0.3), 0, -2, 5), 0.3, tolerance = 1e-11)
  expect_equal(root(\(x) ((x - 3) * x + 3) * x - 1, 0, -2, 5), 1, tolerance = 1e-4)
  expect_equal(log(root(\(x) log(x) + 50, 1, 0, 1, atol = 0)), -50, tolerance = 1e-13)
  expect_equal(root(\(x) x - 3 + 0 * sqrt(abs(x) - 1), 0, -4, 4), 3)
  expect_identical(root(\(x) x - 1, 5, 1, 9), 1)
})

test_that("what is not a root is NaN", {
  for (f in list(\(x) x^2 + 1, exp, \(x) exp(-x^2), \(x) 1 / x, \(x) sqrt(abs(x)) + 1,
                 \(x) sign(x - 0.3) + 0.5, \(x) x + nv_ifelse(x > 0, 1e-3, -1e-3), \(x) x + NaN)) {
    expect_identical(c(root(f, 0.01), root(f, 0.5, -1, 2)), c(NaN, NaN))
  }
  expect_identical(root(tan, 1.5, 1, 2), NaN)
  expect_identical(root(exp, -1, -1000, 0), NaN)
  expect_identical(root(\(x) sqrt(x) + 1, 1, lower = 0), NaN)
  expect_identical(root(\(x) x - 3, 1, upper = 2), NaN)
  expect_identical(root(\(x) x, 0, 1, -1), NaN)
  expect_identical(root(\(x) c(sum(x^2) + 1, x[1] - x[2]), c(1, 2)), c(NaN, NaN))
})

test_that("an asymptote is no root, although the function rounds to 0 there", {
  for (f in list(\(x) tanh(x) - 1, \(x) nv_pnorm(x) - 1, \(x) atan(x) - pi / 2,
                 \(x) 1 + exp(x) - 1, \(x) tanh(1e9 * x) - 1)) {
    expect_identical(root(f, 0), NaN)
  }
  expect_identical(c(root(\(x) tanh(x) - 1, -3), root(\(x) tanh(x) - 1, 0, 0, 30)), c(NaN, NaN))
  expect_identical(root(\(x) c(tanh(x[1]) - 1, x[2]^3 - 8), c(17, 90)), c(NaN, NaN))
  # These are 0 on a range too, but truly, or only near a root.
  expect_identical(root(\(x) nv_pmax(1 - x, 0), 0), 1)
  expect_identical(root(\(x) nv_pmax(1 - x, 0), 5), 5)
  expect_lt(abs(root(\(x) x - nv_clamp(x, -90, 90), 95, -100, 200)), 90 + 1e-9)
  expect_lt(abs(root(\(x) x^5 + 1 - 1, 1)), 1e-3)
  expect_lt(root(\(x) 1 - cos(x), 1, lower = 0), 1e-7)
  expect_equal(root(\(x) c(expm1(x[1]), x[2]^2 - 4), c(0, 1), lower = 0), c(0, 2))
})

test_that("Newton's method gets past awkward points", {
  expect_equal(root(\(x) atan(x - 1), 50), 1, tolerance = 1e-14)
  expect_equal(root(\(x) exp(x) - 2, -50), log(2), tolerance = 1e-14)
  expect_equal(root(log, 10), 1, tolerance = 1e-14)
  expect_equal(root(log, 1e-20), 1, tolerance = 1e-14)
  expect_equal(abs(root(\(x) x^2 - 2, 0)), sqrt(2), tolerance = 1e-14)
  expect_equal(root(\(x) x^2 - 2, -1, lower = 0), sqrt(2), tolerance = 1e-14)
  expect_equal(root(\(x) x^3 - 2 * x + 2, 0), -1.7692923542386314, tolerance = 1e-14)
  expect_equal(tan(root(\(x) tan(x) - 1, pi / 2)), 1, tolerance = 1e-12)
})

test_that("double roots are found, and a start that is the root is kept", {
  expect_equal(root(\(x) (x - 1)^2, 3), 1, tolerance = 1e-11)
  expect_equal(root(\(x) (x - 1)^2, 3, 0, 4), 1, tolerance = 1e-11)
  expect_equal(root(\(x) x^2 - 2 * x + 1, 3.3), 1, tolerance = 1e-7)
  expect_identical(root(\(x) x^2, 0), 0)
  expect_equal(root(sin, pi), pi, tolerance = 1e-15)
  expect_equal(root(sin, 2 * pi, 2, 11), 2 * pi, tolerance = 1e-15)
})

test_that("systems may be badly scaled or singular", {
  # Problems of More, Garbow and Hillstrom (1981). The second is solved by mpmath.
  expect_equal(root(\(x) c(10 * (x[2] - x[1]^2), 1 - x[1]), c(-1.2, 1)), c(1, 1), tolerance = 1e-14)
  scaled <- \(x) c(1e4 * x[1] * x[2] - 1, sum(exp(-x)) - 1.0001)
  expected <- c(1.0981593296998e-5, 9.1061467398665)
  expect_equal(root(scaled, c(0, 1)) / expected, c(1, 1), tolerance = 1e-10)
  singular <- function(x) {
    c(x[1] + 10 * x[2], sqrt(5) * (x[3] - x[4]), (x[2] - 2 * x[3])^2, sqrt(10) * (x[1] - x[4])^2)
  }
  expect_lt(max(abs(root(singular, c(3, -1, 0, 1)))), 1e-10)
  units <- \(x) c(1e20 * (x[1] * x[2] - 2), 1e-20 * (x[1] / 1e9 + (x[2] * 1e9)^2 - 5))
  expect_equal(root(units, c(1e8, 3e-9)) * c(1e-9, 1e9), c(1, 2), tolerance = 1e-10)
  brown <- \(x) c((x + sum(x) - 11)[1:9], prod(x) - 1)
  expect_lt(max(abs(brown(root(brown, rep(0.5, 10))))), 1e-13)
  circle <- \(x) c(sum(x^2) - 2, x[1] - x[2])
  expect_equal(abs(root(circle, c(0, 0))), c(1, 1), tolerance = 1e-14)
  expect_equal(root(circle, c(-1, 2), upper = 0), c(-1, -1), tolerance = 1e-14)
  a <- matrix(c(4, 1, 2, 3), 2)
  half <- as.array(nv_root(\(x) x %*% x - a, diag(2)))
  expect_equal(half %*% half, a, tolerance = 1e-14)
})

test_that("f32 meets the default tolerances as far as it can", {
  a <- nv_scalar(2, "f32")
  expect_identical(dtype_name(nv_root(\(x) x * x - a, 1)), "f32")
  local_f32()
  f <- \(x) x^2 - 2
  expect_equal(c(root(f, 1), root(f, 1, 0, 9)), rep(sqrt(2), 2), tolerance = 1e-6)
  system <- \(x) c(exp(x[1]) + x[2] - 1.7, x[1] + x[2]^2 - 0.49)
  expect_equal(root(system, c(0.2, 0.9)), c(0, 0.7), tolerance = 1e-5)
  expect_identical(c(root(exp, 0), root(\(x) 1 / x, 1, -1, 2)), c(NaN, NaN))
})

test_that("each slice succeeds or fails by itself, in its derivatives too", {
  half <- \(a) nv_root(\(x) x^2 - a, 1, 0, 10)
  a <- c(4, -1, 9)
  expect_equal(as.vector(vectorize(half)(a)), c(2, NaN, 3))
  expect_equal(as.vector(vectorize(gradient(half))(a)$a), c(1 / 4, NaN, 1 / 6))
  expect_equal(as.vector(vectorize(hessian(half))(a)$a$a), c(-1 / 32, NaN, -1 / 108))
  flat <- \(a) nv_root(\(x) x^2 + 1 + nv_pmax(x, a), 1)
  expect_identical(as.vector(gradient(flat)(1)$a), NaN)
  outside <- \(a) sum(nv_root(\(x) x - a, c(0, 0), upper = 1))
  slopes <- list(gradient(outside)(2)$a, hessian(outside)(2)$a$a)
  expect_identical(unlist(plain(slopes)), c(NaN, NaN))
})

test_that("bad arguments are refused", {
  expect_refused(nv_root(1, 1), "`f` must be a function")
  expect_refused(nv_root(sum, c(1, 2)), "nv_root.*as many numbers as `start`")
  expect_refused(nv_root(\(x) list(x), 1), "must give an array")
  expect_refused(nv_root(sin, 1, lower = c(0, 0)), "`lower` must be a scalar")
  expect_refused(nv_root(sin, 1, rtol = -1), "`rtol` must be finite")
})
