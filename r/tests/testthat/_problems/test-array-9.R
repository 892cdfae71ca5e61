# Extracted from test-array.R:9

# setup ------------------------------------------------------------------------
library(testthat)
test_env <- simulate_test_env(package = "swage", path = "..")
attach(test_env, warn.conflicts = FALSE)

# test -------------------------------------------------------------------------
expect_identical(shape(nv_array(1)), 1L)
expect_identical(shape(nv_scalar(1)), integer())
expect_identical(shape(nv_array(1, integer())), integer())
expect_identical(dim(nv_array(array(0, 2:4))), 2:4)
expect_identical(length(nv_array(array(0, 2:4))), 24L)
expect_identical(shape(nv_array(double(), c(0, 2))), c(0L, 2L))
expect_identical(vapply(list(1, 1L, TRUE), \(x) dtype_name(nv_array(x)), ""),
                   c("f32", "i32", "bool"))
