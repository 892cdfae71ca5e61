# Extracted from test-control.R:34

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
loop <- \(a) prim_while(list(a = a), \(a) FALSE, \(a) list(a = a + f64(1)))$a
expect_identical(as.vector(loop(0.1)), 0.1)
expect_refused(loop(nv_scalar(0.1)), "prim_while: .*f32")
