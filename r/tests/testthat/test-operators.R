test_that("operators agree with base R, eagerly and traced", {
  a <- c(-1.5, 0.25, 2, 7)
  b <- c(2, 0.25, -3, 0.5)
  for (name in c("+", "-", "*", "/", "==", "!=", ">", ">=", "<", "<=")) {
    op <- get(name)
    expect_identical(as.vector(op(f64(a), b)), op(a, b))
    expect_identical(as.vector(op(a, f64(b))), op(a, b))
    closed_over <- f64(b)
    expect_identical(as.vector(jit(\(x) op(x, closed_over))(f64(a))), op(a, b))
  }
  expect_equal(as.vector(f64(abs(a))^b), abs(a)^b)
  expect_identical(as.vector(-f64(a)), -a)
  expect_identical(as.vector(+f64(a)), a)
  expect_identical(as.vector(nv_ifelse(f64(a) > b, a, f64(b))), pmax(a, b))
})

test_that("logical operators take bool only, and nv_and() takes bits", {
  p <- c(TRUE, TRUE, FALSE, FALSE)
  q <- c(TRUE, FALSE, TRUE, FALSE)
  expect_identical(plain(list(nv_array(p) & q, p | nv_array(q), !nv_array(p), xor(nv_array(p), q))),
                   list(p & q, p | q, !p, xor(p, q)))
  expect_refused(nv_array(1L) & TRUE, "bool.*i32")
  expect_refused(!nv_array(1L), "bool")
  expect_identical(as.vector(nv_and(12L, 10L)), bitwAnd(12L, 10L))
  expect_identical(as.vector(nv_not(12L)), -13L)
})

test_that("Math generics agree with base R", {
  x <- c(0.1, 0.5, 0.9)
  names <- c("sqrt", "exp", "expm1", "log", "log1p", "sin", "cos", "tan", "asin", "acos", "atan",
             "sinh", "cosh", "tanh", "asinh", "atanh", "lgamma", "digamma")
  for (name in names) expect_equal(as.vector(get(name)(f64(x))), get(name)(x), tolerance = 1e-13)
  expect_equal(as.vector(log(f64(x), 3)), log(x, 3), tolerance = 1e-14)
  expect_equal(as.vector(log(f64(x), base = f64(3))), log(x, 3), tolerance = 1e-14)
  expect_refused(log(base = 3, f64(x)), "log: `base` must come after")
  expect_refused(signif(f64(x)), "signif: not available")
})

test_that("operations promote as documented", {
  local_f32()
  n <- nv_scalar(7L)
  results <- list(n^2L, n^2, n / 2L, n - 1, exp(n), nv_scalar(TRUE) + TRUE)
  expect_identical(vapply(results, dtype_name, ""), c("i32", "f32", "f32", "f32", "f32", "i32"))
  expect_identical(as.vector(n / 2L), 3.5)
  expect_refused(exp(nv_scalar(TRUE)), "^exp: .*bool")
})

test_that("shapes line up from the first axis", {
  m <- matrix(1:6, 2)
  expect_identical(as_array(nv_array(m) + 1:2), m + 1:2)
  expect_identical(as_array(nv_array(m) * matrix(1:3, 1)), sweep(m, 2, 1:3, "*"))
  expect_refused(nv_array(m) + 1:3, "^[+]: .*2,3")
  expect_refused(nv_array(1:2) + matrix(1:2, 1), "neither has")
})
