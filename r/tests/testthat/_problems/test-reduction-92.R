# Extracted from test-reduction.R:92

# setup ------------------------------------------------------------------------
library(testthat)
test_env <- simulate_test_env(package = "swage", path = "..")
attach(test_env, warn.conflicts = FALSE)

# test -------------------------------------------------------------------------
sorted <- jit(prim_sort, static = "axis")(list(f64(2:1), c(0.1, 0.2), 3:4), 1)
expect_identical(vapply(sorted, dtype_name, ""), c("f64", "f32", "i32"))
expect_identical(plain(sorted), list(c(1, 2), round_f32(c(0.2, 0.1)), 4:3))
