# Extracted from test-derivatives.R:9

# setup ------------------------------------------------------------------------
library(testthat)
test_env <- simulate_test_env(package = "swage", path = "..")
attach(test_env, warn.conflicts = FALSE)

# test -------------------------------------------------------------------------
f <- function(p, unused, n, scale = 2) sum(p$w^2 * p$b) * n * scale
p <- list(w = f64(c(1, 2)), b = nv_scalar(3))
g <- gradient(f, c("unused", "p"))
expect_identical(formals(g), formals(f))
for (h in list(g, jit(g))) {
    result <- h(n = 5L, p, f64(c(1, 1)))
    expect_identical(plain(result), list(p = list(w = c(60, 120), b = 50), unused = c(0, 0)))
    expect_identical(dtype_name(result$p$b), "f32")
  }
