# Extracted from test-graph.R:80

# setup ------------------------------------------------------------------------
library(testthat)
test_env <- simulate_test_env(package = "swage", path = "..")
attach(test_env, warn.conflicts = FALSE)

# test -------------------------------------------------------------------------
b <- nv_array(c(1, 2))
lowered <- stablehlo(trace_fn(\(x) x + b, list(nv_aval("f32", 2))), "plus", donate = "x")
expect_match(repr(lowered[[1]]), "@plus.*tf.aliasing_output.*stablehlo.add")
