# Extracted from test-habits.R:72

# setup ------------------------------------------------------------------------
library(testthat)
test_env <- simulate_test_env(package = "swage", path = "..")
attach(test_env, warn.conflicts = FALSE)

# prequel ----------------------------------------------------------------------
values <- c(3, 1, 3, 2)
table <- matrix(c(4, 1, 2, 5, 7, 3), 3)

# test -------------------------------------------------------------------------
x <- nv_array(values)
expect_true(all.equal(list(x), list(x + 0)))
expect_match(all.equal(x, x + 1), "difference")
expect_match(all.equal(x, nv_convert(x, "f64")), "f64")
