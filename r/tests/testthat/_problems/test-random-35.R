# Extracted from test-random.R:35

# setup ------------------------------------------------------------------------
library(testthat)
test_env <- simulate_test_env(package = "swage", path = "..")
attach(test_env, warn.conflicts = FALSE)

# test -------------------------------------------------------------------------
draw <- function(seed) {
    state <- nv_rng_state(seed)
    list(nv_runif(2:3, state), nv_rnorm(2:3, state), nv_rbinom(2:3, state),
         nv_sample_int(6, state, 6), nv_sample(6, state, nv_seq(10, 60, 10)))
  }
draws <- \(counter, values) list(state = c(42, counter), values = values)
expected <- list(
    draws(3, matrix(c(0.8690, 0.3103, 0.1506, 0.9928, 0.5203, 0.1065), 2)),
    draws(4, matrix(c(-0.0675, 0.9489, 1.9457, -0.5255, 1.2002, 0.0008), 2)),
    draws(6, matrix(c(0, 0, 1, 0, 1, 1), 2)),
    draws(6, c(4, 6, 2, 5, 1, 2)),
    draws(6, c(40, 60, 20, 50, 10, 20))
  )
rounded <- \(tree) map_tree(tree, \(x) drop(round(as_array(nv_convert(x, "f64")), 4)))
expected <- map_tree(expected, as.array)
expect_equal(rounded(draw(42)), expected)
