# Extracted from test-combine.R:14

# setup ------------------------------------------------------------------------
library(testthat)
test_env <- simulate_test_env(package = "swage", path = "..")
attach(test_env, warn.conflicts = FALSE)

# test -------------------------------------------------------------------------
expect_identical(as.vector(prim_reduce(f64(c(0.1, 0.2)), 0, 1, `+`)), 0.1 + 0.2)
expect_refused(prim_reduce(f64(1:2), 0L, 1, `+`), "prim_reduce")
expect_refused(prim_reduce(f64(1:2), nv_scalar(0), 1, `+`), "prim_reduce: .*f32")
