# Extracted from test-operators.R:42

# setup ------------------------------------------------------------------------
library(testthat)
test_env <- simulate_test_env(package = "swage", path = "..")
attach(test_env, warn.conflicts = FALSE)

# test -------------------------------------------------------------------------
n <- nv_scalar(7L)
results <- list(n^2L, n^2, n / 2L, n - 1, exp(n), nv_scalar(TRUE) + TRUE)
expect_identical(vapply(results, dtype_name, ""), c("i32", "f32", "f32", "f32", "f32", "bool"))
