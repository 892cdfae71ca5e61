# Extracted from test-elementwise.R:105

# setup ------------------------------------------------------------------------
library(testthat)
test_env <- simulate_test_env(package = "swage", path = "..")
attach(test_env, warn.conflicts = FALSE)

# test -------------------------------------------------------------------------
expect_identical(as.vector(prim_ifelse(FALSE, f64(1), 0.1)), 0.1)
expect_identical(dtype_name(jit(prim_ifelse)(TRUE, 1L, nv_scalar(2L, "i8"))), "i8")
expect_identical(as.vector(prim_ifelse(nv_scalar(TRUE), arr(1, 2), f64(3:4))), c(1, 2))
expect_refused(prim_ifelse(TRUE, f64(1), 1L), "prim_ifelse")
expect_refused(prim_ifelse(TRUE, f64(1), nv_scalar(1)), "prim_ifelse: .*f32")
