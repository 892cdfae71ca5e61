# Extracted from test-objective.R:20

# setup ------------------------------------------------------------------------
library(testthat)
test_env <- simulate_test_env(package = "swage", path = "..")
attach(test_env, warn.conflicts = FALSE)

# prequel ----------------------------------------------------------------------
normal_loss <- function(par, y) {
  length(y) * par$log_sd + sum((y - par$mean)^2) / exp(2 * par$log_sd) / 2
}

# test -------------------------------------------------------------------------
y <- c(0.1, 0.7, 2.3)
objective <- as_objective(normal_loss, list(mean = 0, log_sd = 0), y = y)
r <- y - 0.3
precision <- exp(-2 * 0.2)
for (backend in backends) {
    local_backend(backend)
    # The first call traces, and the second takes the short way.
    for (par in list(c(0.3, 0.2), c(a = 0.3, b = 0.2))) {
      expect_equal(objective$fn(par), 0.6 + sum(r^2) * precision / 2, tolerance = 1e-14)
      expect_equal(objective$gr(par), c(0, 3) - c(sum(r), sum(r^2)) * precision, tolerance = 1e-14)
      expect_equal(objective$he(par), matrix(c(3, 2 * sum(r), 2 * sum(r), 2 * sum(r^2)), 2) *
                     precision, tolerance = 1e-14)
    }
  }
expect_identical(as.character(default_float()), "f32")
