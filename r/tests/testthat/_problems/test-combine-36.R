# Extracted from test-combine.R:36

# setup ------------------------------------------------------------------------
library(testthat)
test_env <- simulate_test_env(package = "swage", path = "..")
attach(test_env, warn.conflicts = FALSE)

# prequel ----------------------------------------------------------------------
scatter <- function(x, indices, update, ...) {
  prim_scatter(x, indices, update, NULL, 1, NULL, NULL, 1, 2, ...)
}

# test -------------------------------------------------------------------------
expect_identical(as.vector(scatter(f64(1:2), nv_array(2L, dtype = "ui8"), arr(0.1))), c(1, 0.1))
expect_identical(dtype_name(scatter(c(1L, 2L), arr(2L), nv_array(0L, dtype = "i8"))), "i8")
expect_refused(scatter(f64(1:2), arr(2L), arr(1L)), "prim_scatter")
expect_refused(scatter(f64(1:2), arr(2L), nv_array(1)), "prim_scatter: .*f32")
