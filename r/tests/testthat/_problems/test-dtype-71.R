# Extracted from test-dtype.R:71

# setup ------------------------------------------------------------------------
library(testthat)
test_env <- simulate_test_env(package = "swage", path = "..")
attach(test_env, warn.conflicts = FALSE)

# prequel ----------------------------------------------------------------------
defaults <- function() {
  paste(default_dtypes(), collapse = " ")
}

# test -------------------------------------------------------------------------
variables <- c("ANVL_DEFAULT_DTYPES=float=f64,int=i64", "ANVL_DEFAULT_DEVICE=cpu:1")
output <- in_new_process(env = variables, {
    Sys.setenv(ANVL_DEFAULT_DTYPES = "float=f32")
    cat(unlist(default_dtypes()), format(device(nv_scalar(1))), "\n")
    cat(unlist(with_default_dtypes(c(int = "i16"), default_dtypes())), "\n")
    options(anvl.default_dtypes = c(int = "i16"), anvl.default_device = "cpu")
    cat(unlist(default_dtypes()), format(default_device()), "\n")
  })
expect_identical(trimws(output),
                   c("f64 i64 <CpuDevice(id=1)>", "f64 i16", "f32 i16 <CpuDevice(id=0)>"))
