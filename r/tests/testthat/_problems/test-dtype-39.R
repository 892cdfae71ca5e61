# Extracted from test-dtype.R:39

# setup ------------------------------------------------------------------------
library(testthat)
test_env <- simulate_test_env(package = "swage", path = "..")
attach(test_env, warn.conflicts = FALSE)

# prequel ----------------------------------------------------------------------
defaults <- function() {
  paste(default_dtypes(), collapse = " ")
}

# test -------------------------------------------------------------------------
expect_identical(default_dtypes(), list(float = as_dtype("f32"), int = as_dtype("i32")))
