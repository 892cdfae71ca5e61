# Runs a program of examples/ in an R process and a folder of its own, as a user would. Gives its
# global variables, with the value of the code `then`, run after it, as `then`.
run_example <- function(name, then = NULL, env = character()) {
  program <- normalizePath(testthat::test_path("..", "..", "examples", name))
  withr::local_dir(withr::local_tempdir())
  writeLines(con = "driver.R", deparse(bquote({
    source(.(program))
    then <- .(substitute(then))
    saveRDS(as.list(globalenv()), "variables.rds", compress = FALSE)
  })))
  withr::local_envvar(c(env, R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep)))
  status <- system2(file.path(R.home("bin"), "Rscript"), "driver.R", "log", "log", timeout = 120)
  log <- readLines("log")
  if (status != 0 || any(startsWith(log, "Warning"))) stop(paste(c(name, log), collapse = "\n"))
  readRDS("variables.rds")
}

# Each element by itself, where expect_equal() would take their mean.
expect_within <- function(actual, expected, distance) {
  testthat::expect_length(unlist(actual), length(unlist(expected)))
  testthat::expect_lt(max(abs(unlist(actual) - unlist(expected)) / distance), 1)
}

# The local-level model's negative log-likelihood without a filter: the changes of the series are
# normal, with a tridiagonal covariance.
local_level_loss <- function(variance, flow) {
  change <- diff(flow)
  by_lag <- c(variance[[1]] + 2 * variance[[2]], -variance[[2]], double(length(change) - 2))
  root <- chol(toeplitz(by_lag))
  sum(log(diag(root))) + sum(backsolve(root, change, transpose = TRUE)^2) / 2
}

# conda-forge's glmmTMB warns as it loads that it was built with an earlier TMB.
invisible(suppressWarnings(loadNamespace("glmmTMB")))
