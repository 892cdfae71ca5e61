# Extracted from test-array.R:172

# setup ------------------------------------------------------------------------
library(testthat)
test_env <- simulate_test_env(package = "swage", path = "..")
attach(test_env, warn.conflicts = FALSE)

# test -------------------------------------------------------------------------
expect_identical(
    capture.output(f64(matrix(c(0.25, -3, 12, NaN), 2))),
    c("AnvlArray", "  0.2500 12.0000", " -3.0000     nan", "[ CPUf64{2,2} ] ")
  )
withr::with_options(list(pjrt.print_max_rows = 2),
                      expect_output(print(nv_array(1:5)), "truncated"))
expect_output(str(list(a = nv_array(1:2))), "a: AnvlArray\\(dtype=i32, shape=2\\)")
expect_output(expect_identical(nv_print(2), 2), "RData.*printed at f32")
