# Extracted from test-array.R:79

# setup ------------------------------------------------------------------------
library(testthat)
test_env <- simulate_test_env(package = "swage", path = "..")
attach(test_env, warn.conflicts = FALSE)

# test -------------------------------------------------------------------------
expect_identical(as.vector(f64(3) * 0.1), 3 * 0.1)
expect_identical(as.vector(jit(\(x, k) x * k * 0.1)(f64(3), 0.7)), 3 * 0.7 * 0.1)
expect_no_match(repr(stablehlo(trace_fn(\(x) x * 0.1, list(nv_scalar(1))))[[1]]), "f64")
mixed <- jit(\(v) v * 3 + f64(0))(0.1)
expect_identical(as.vector(mixed), round_f32(round_f32(0.1) * 3))
expect_identical(dtype_name(mixed), "f64")
both <- jit(\(v) list(v + nv_scalar(0), v + f64(0)))(0.1)
expect_identical(plain(both), list(round_f32(0.1), 0.1))
