# Roots, integrals and interpolation in plain R.

test_that("uniroot() gives the root that R finds", {
  expect_as_r(function(p) {
    found <- uniroot(\(x, a) x^3 + x - a, c(5, -5), a = p[1], tol = 1e-13)
    cubic <- \(x) if (x > 0) x^3 - p[2] else x - p[2]
    c(found$root, found$f.root, uniroot(cubic, lower = -1, upper = 2 + p[2], tol = 1e-13)$root)
  })
  one_of_many <- \(k, p) uniroot(\(x) sin(k * x + p[[1]]) + x / 9, c(-10, 11), tol = 1e-13)$root
  expect_as_r(\(p) sapply(1:12, one_of_many, p), slopes = FALSE)
  root_at <- \(shift) uniroot(\(x) x - shift, c(-5, 5))
  expect_as_r(\(p) (if (p[1] > 0) root_at(p[[2]]) else root_at(p[[3]]))$root)
  for (way in c("yes", "upX")) {
    expect_as_r(\(p) uniroot(\(x) x - 9 * p[[1]], 0:1, extendInt = way, tol = 1e-13)$root)
  }
  expect_identical(as.double(jit(traceable(\(p) uniroot(\(x) x^2 - p, c(-2, 2))$root))(1)), NaN)
})

test_that("integrate() takes a vectorised integrand", {
  expect_as_r(function(p) {
    each <- \(x) if (x > 0) exp(-x * p[2]) else 0
    c(
      integrate(dnorm, -Inf, p[1], sd = p[2], rel.tol = 1e-12)$value,
      integrate(Vectorize(each), 0, Inf, rel.tol = 1e-12)$value,
      integrate(\(x) sapply(x, \(v) sum(dnorm(p, v))), 2, 1)$value
    )
  }, tolerance = 1e-8)
  expect_untraceable(\(p) integrate(\(x) max(x, 0) * x * p[1], 0, 1)$value, "each element")
  expect_untraceable(\(p) integrate(\(x) p[1], 0, 1)$value, "incorrect length")
})

test_that("a solver that reaches no traced value is R's own", {
  expect_as_r(function(p) {
    count <- 0
    found <- uniroot(function(x, ...) {
      count <<- count + 1
      exp(x) - 2
    }, 0:1)
    p * found$root * found$iter + count + integrate(\(x) ptukey(x, 2, 9), 0, 1)$abs.error
  }, tolerance = 1e-14)
})

test_that("what a traced solver cannot give is an error", {
  expect_untraceable(\(p) uniroot(\(x) x - p[1], c(-9, 9))$iter, "`iter` of a solver is not known")
  expect_untraceable(function(p) {
    count <- 0
    integrate(\(x) (count <<- count + 1) * x * p[1], 0, 1)$value + count
  }, "cannot assign to `count`")
})

x <- c(2, 0, 1, 4, 3.5)
y <- c(1, 3, -1, 3, 0.5)
at <- c(-1, 0, 0.4, 2, 3.7, 4, 6)

test_that("lines and steps through points are R's", {
  expect_all_as_r(function(p) {
    list(
      approx(x, y * p[1], at, rule = 2), approx(x * p[2], y, n = 4)$y[2:3],
      approx(x, y, p, yleft = p[1], rule = 1:2), approxfun(c(x, 1), c(y, p[1]), rule = 2)(at),
      approx(x, y * p[1], at, "constant", rule = 2, f = 0.25)$y
    )
  })
  line <- approxfun(x, y, rule = 2:1)
  stairs <- stepfun(1:3, c(5, 2, 7, 1))
  expect_as_r(\(p) list(line(p), line(p + 3), stairs(p + 1), ecdf(y)(p), approx(x, y * p[1], at)$y))
  expect_untraceable(\(p) approx(c(1, 1, 2), p, 1.5, ties = max)$y, "`ties` can only be `mean`")
})

test_that("splines are R's", {
  for (method in c("fmm", "natural", "periodic")) {
    known <- splinefun(x, y, method)
    expect_all_as_r(function(p) {
      curve <- splinefun(x, y * p[1], method)
      list(curve(at), curve(p, 1), known(3 * p), known(3 * p, deriv = 2))
    })
  }
  expect_all_as_r(function(p) {
    list(spline(x, y * p[1]), spline(x, y, xout = p), spline(1:3, p, 4, xmin = 0))
  })
})
