integral <- function(...) as.vector(nv_integrate(...))

expect_integral <- function(f, lower, upper, expected, tolerance = 1e-8) {
  expect_equal(integral(f, lower, upper) / expected, 1, tolerance = tolerance, label = deparse1(f))
}

# The value, both modes of the slope, and the curvature.
orders <- function(f, a) {
  all <- list(f(a), gradient(f)(a), jacobian(f, mode = "forward")(a), hessian(f)(a))
  unname(unlist(plain(all)))
}

test_that("ranges may be infinite, reversed or empty", {
  f <- \(x) exp(-x^2) * (2 + sin(x))
  for (range in list(c(-1, 2), c(2, -1), c(-Inf, 1), c(1, Inf), c(-Inf, Inf))) {
    expect_integral(f, range[1], range[2], integrate(f, range[1], range[2], rel.tol = 1e-11)$value)
  }
  expect_integral(f, Inf, -Inf, -2 * sqrt(pi))
  expect_integral(\(x) x^-1.1, 1, Inf, 10)
  expect_integral(\(x) exp(x) * nv_dnorm(x), -Inf, Inf, exp(0.5))
  expect_identical(c(integral(log, 0, 0), integral(sin, Inf, Inf)), c(0, 0))
  expect_identical(integral(\(x) 1, 0, NaN), NaN)
})

test_that("the integrand may be singular at a bound", {
  expect_integral(\(x) 1 / sqrt(x), 0, 1, 2)
  expect_integral(log, 0, 1, -1)
  expect_integral(\(x) 1 / sqrt(x - 100), 100, 101, 2)
  expect_integral(\(x) log(1 - x) / sqrt(1 - x), 0, 1, -4)
  expect_integral(\(x) 1 / sqrt(1 - x^2), -1, 1, pi)
  expect_integral(\(x) x^-0.95 * (1 - x)^-0.9, 0, 1, beta(0.05, 0.1))
  expect_integral(\(x) exp(-x) / sqrt(x - 2), 2, Inf, sqrt(pi) * exp(-2))
  expect_integral(\(x) 1 / sqrt(x + 1e-10), 0, 1, 2 * sqrt(1 + 1e-10) - 2e-5)
  expect_integral(\(x) (1 - cos(x)) / x^2, 0, 1, 0.48638537623532274)
})

test_that("zeros, kinks, jumps, peaks and waves are resolved", {
  expect_lt(abs(integral(sin, 0, 2 * pi)), 1e-14)
  expect_identical(integral(\(x) 0 * x, 0, 1), 0)
  expect_integral(\(x) nv_dnorm(x, 0.3, 1e-3), 0, 1, 1)
  expect_integral(\(x) nv_dnorm(x, 30, 1), -Inf, Inf, 1)
  expect_integral(\(x) exp(-x), 0, 1e7, 1)
  expect_integral(\(x) sin(200 * x), 0, 3, (1 - cos(600)) / 200)
  at <- withr::with_seed(1, runif(50))
  kinks <- vectorize(\(a) nv_integrate(\(x) abs(x - a), 0, 1))(at)
  expect_lt(max(abs(as.vector(kinks) / (at^2 - at + 0.5) - 1)), 1e-8)
  jumps <- vectorize(\(a) nv_integrate(\(x) x < a, 0, 1))(at)
  expect_lt(max(abs(as.vector(jumps) / at - 1)), 1e-8)
})

test_that("a divergent integral is NaN", {
  divergent <- c(
    integral(\(x) 1 / x, 0, 1), integral(\(x) x^-1.5, 0, 1), integral(\(x) 1 / (1 - x), 0, 1),
    integral(\(x) 1 / x, 1, Inf), integral(\(x) 1 / x, -1, 1), integral(\(x) 1 / x^2, -1, 2),
    integral(\(x) x / (1 + x^2), -Inf, Inf), integral(sin, 0, Inf), integral(sqrt, -1, 1),
    integral(\(x) 1 / (x * log(x)), 2, Inf)
  )
  expect_identical(divergent, rep(NaN, 10))
  expect_identical(orders(\(a) nv_integrate(\(x) a + 1 / x, 0, 1), 2), rep(NaN, 4))
})

test_that("derivatives meet the tolerance by themselves", {
  expect_orders <- function(f, a, value, slope, curvature) {
    expect_equal(orders(f, a) / c(value, slope, slope, curvature), rep(1, 4), tolerance = 1e-8)
  }
  # The integrand is constant, and its derivatives are singular.
  expect_orders(\(a) nv_integrate(\(x) x^a, 0, 1), 0, 1, -1, 2)
  expect_orders(\(a) nv_integrate(\(x) (1 - x)^a, 0, 1), -0.5, 2, -4, 16)
  expect_orders(\(a) nv_integrate(\(x) exp(-a * x), a, Inf), 1, exp(-1), -3 * exp(-1), 8 * exp(-1))
  expect_orders(\(a) nv_integrate(\(x) nv_ifelse(x > 1, x, 0), 0, a), 3, 4, 3, 1)
  expect_orders(\(a) nv_integrate(\(x) 1 / sqrt(a - x), 0, a), 4, 4, 1 / 2, -1 / 16)
  kink <- gradient(\(a) nv_integrate(\(x) abs(x - a), 0, 1))(0.3)
  expect_equal(as.vector(kink$a), -0.4, tolerance = 1e-8)
  # The slope in a singular bound has no value, and spoils no other.
  both <- gradient(\(a, b) nv_integrate(\(x) b / sqrt(x), a, 1))(0, 3)
  expect_equal(plain(both), list(a = NaN, b = 2), tolerance = 1e-8)
})

test_that("solvers nest, and read what they close over", {
  expect_integral(\(x) vectorize(\(b) nv_integrate(\(y) y * b, 0, b))(x), 0, 2, 2)
  quantile <- \(p) nv_root(\(q) nv_integrate(nv_dnorm, -Inf, q) - p, 0)
  expect_equal(as.vector(gradient(quantile)(0.9)$p), 1 / dnorm(qnorm(0.9)), tolerance = 1e-8)
  second <- \(rate) nv_integrate(\(x) exp(-rate[2] * x), 0, Inf)
  expect_equal(as.vector(gradient(second)(c(1, 2, 3))$rate), c(0, -1 / 4, 0), tolerance = 1e-8)
})

test_that("f32 meets the default tolerances as far as it can", {
  local_f32()
  expect_identical(dtype_name(nv_integrate(sin, 0, 1)), "f32")
  expect_integral(\(x) exp(-x^2), -Inf, Inf, sqrt(pi), 1e-6)
  expect_integral(\(x) 1 / sqrt(x), 0, 1, 2, 1e-4)
  expect_integral(\(x) 1 / sqrt(1 - x), 0, 1, 2, 1e-4)
  expect_integral(\(x) log(x - 2), 2, 3, -1, 1e-4)
  expect_identical(c(integral(\(x) 1 / x, 0, 1), integral(\(x) x / (1 + x^2), 0, Inf)), c(NaN, NaN))
})

test_that("bad arguments are refused", {
  expect_refused(nv_integrate(\(x) c(x, x), 0, 1), "nv_integrate.*one number for each point")
  expect_refused(nv_integrate(sin, c(0, 1), 2), "`lower` must be one number")
  expect_refused(nv_integrate(sin, 0, 1, atol = NaN), "`atol`")
})
