# Extracted from test-dtype.R:78

# setup ------------------------------------------------------------------------
library(testthat)
test_env <- simulate_test_env(package = "swage", path = "..")
attach(test_env, warn.conflicts = FALSE)

# prequel ----------------------------------------------------------------------
defaults <- function() {
  paste(default_dtypes(), collapse = " ")
}

# test -------------------------------------------------------------------------
f <- jit(function() {
    list(outer = nv_scalar(1), inner = with_default_dtypes(c(int = "i8"), nv_scalar(1L)))
  })
expect_identical(lapply(f(), dtype_name), list(outer = "f32", inner = "i8"))
