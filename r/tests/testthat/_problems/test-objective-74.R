# Extracted from test-objective.R:74

# setup ------------------------------------------------------------------------
library(testthat)
test_env <- simulate_test_env(package = "swage", path = "..")
attach(test_env, warn.conflicts = FALSE)

# prequel ----------------------------------------------------------------------
normal_loss <- function(par, y) {
  length(y) * par$log_sd + sum((y - par$mean)^2) / exp(2 * par$log_sd) / 2
}

# test -------------------------------------------------------------------------
seen <- NULL
objective <- as_objective(
    function(par, ..., family) {
      seen <<- list(data = list(...), family = family, float = dtype_name(nv_scalar(1)))
      par
    },
    0, 0.1, count = 1:2, flag = matrix(TRUE), kept = nv_scalar(1), series = Nile, nothing = NULL,
    frame = data.frame(g = factor(c("b", "a")), y = c(NA, 1)), family = "poisson", static = "family"
  )
objective$fn(0)
expect_identical(map_tree(seen$data, \(x) paste(dtype(x), toString(shape(x)))), list(
    "f64 ", count = "i32 2", flag = "bool 1, 1", kept = "f32 ", series = "f64 100", nothing = NULL,
    frame = list(g = "i32 2", y = "f64 2")
  ))
