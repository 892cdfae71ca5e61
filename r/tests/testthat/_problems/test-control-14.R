# Extracted from test-control.R:14

# setup ------------------------------------------------------------------------
library(testthat)
test_env <- simulate_test_env(package = "swage", path = "..")
attach(test_env, warn.conflicts = FALSE)

# prequel ----------------------------------------------------------------------
expect_everywhere <- function(f, args, expected) {
  expect_equal(plain(do.call(f, args)), expected)
  for (backend in backends) {
    expect_equal(plain(with_backend(backend, do.call(jit(f), args))), expected, label = backend)
  }
}

# test -------------------------------------------------------------------------
f <- function(x) {
    lapply(list(x > 0, x < 0, TRUE), \(pred) nv_if(pred, \() list(y = x * 2), \() list(y = 0.1))$y)
  }
expect_everywhere(f, list(f64(3)), list(6, 0.1, 6))
expect_refused(nv_if(TRUE, \() f64(1), \() nv_scalar(1)), "nv_if: .*f64")
