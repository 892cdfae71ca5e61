# Extracted from test-subset.R:72

# setup ------------------------------------------------------------------------
library(testthat)
test_env <- simulate_test_env(package = "swage", path = "..")
attach(test_env, warn.conflicts = FALSE)

# prequel ----------------------------------------------------------------------
assigned <- function(x, ..., value) {
  x[...] <- value
  x
}

# test -------------------------------------------------------------------------
m <- nv_matrix(1:6, 2)
expect_refused(m[3, ], "^\\[: axis 1 of i32\\[2,3\\]: index 3 is out of range")
expect_refused(m[, 2:4], "out of range")
expect_refused(m[1:2^50], "out of range")
expect_refused(m[0], "out of range")
expect_refused(m[1.5], "whole")
expect_refused(m[NA], "NA")
expect_refused(m[c(-1, 2)], "negative")
expect_refused(m[, c(TRUE, FALSE)], "3 elements")
expect_refused(m[1, 1, 1], "too many")
expect_refused(m[, "a"], "no names")
expect_refused(m[nv_scalar(1)], "f32")
