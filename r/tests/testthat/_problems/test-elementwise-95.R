# Extracted from test-elementwise.R:95

# setup ------------------------------------------------------------------------
library(testthat)
test_env <- simulate_test_env(package = "swage", path = "..")
attach(test_env, warn.conflicts = FALSE)

# test -------------------------------------------------------------------------
expect_identical(as.vector(prim_div(nv_scalar(-7L), 2L)), -3L)
expect_identical(as.vector(prim_mul(f64(3), 0.1)), 3 * 0.1)
expect_refused(prim_mul(f64(3), 2L), "prim_mul")
expect_refused(prim_mul(f64(1:2), 2), "prim_mul: shapes differ")
expect_refused(prim_add(f64(1), nv_scalar(1)), "prim_add: .*f32")
