# Extracted from test-dtype.R:57

# setup ------------------------------------------------------------------------
library(testthat)
test_env <- simulate_test_env(package = "swage", path = "..")
attach(test_env, warn.conflicts = FALSE)

# prequel ----------------------------------------------------------------------
defaults <- function() {
  paste(default_dtypes(), collapse = " ")
}

# test -------------------------------------------------------------------------
with_default_dtypes(c(float = "f64"), {
    expect_identical(with_default_dtypes(list(int = as_dtype("i64")), defaults()), "f64 i64")
    expect_identical(defaults(), "f64 i32")
  })
expect_null(getOption("anvl.default_dtypes"))
local({
    local_default_dtypes(c(float = "i8"))
    expect_refused(nv_scalar(1), "\"i8\" cannot be the default float")
  })
expect_identical(defaults(), "f32 i32")
