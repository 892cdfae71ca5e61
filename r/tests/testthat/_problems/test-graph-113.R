# Extracted from test-graph.R:113

# setup ------------------------------------------------------------------------
library(testthat)
test_env <- simulate_test_env(package = "swage", path = "..")
attach(test_env, warn.conflicts = FALSE)

# prequel ----------------------------------------------------------------------
compile <- function(f, args, ...) {
  compile_pjrt(f, flatten(args), build_tree(args), ...)
}

# test -------------------------------------------------------------------------
program <- compile(\(x) x + 1, list(x = nv_aval("f32", 2)), donate = "x")
expect_null(program$input_dtypes)
x <- nv_array(c(1, 2))
expect_identical(plain(pjrt_execute(program$exec, x, simplify = FALSE)), list(c(2, 3)))
