# Extracted from test-random.R:16

# setup ------------------------------------------------------------------------
library(testthat)
test_env <- simulate_test_env(package = "swage", path = "..")
attach(test_env, warn.conflicts = FALSE)

# test -------------------------------------------------------------------------
expect_cases(
    list(x = c(-30, -1, 0.5, 2), p = c(1e-100, 0.2, 0.9, 1)),
    nv_dnorm(x) ~ dnorm(x),
    nv_dnorm(x, 1, p + 1, log = TRUE) ~ dnorm(x, 1, p + 1, log = TRUE),
    nv_pnorm(x, sd = 2) ~ pnorm(x, sd = 2),
    nv_pnorm(x, log_p = TRUE) ~ pnorm(x, log.p = TRUE),
    nv_qnorm(p, 1, lower_tail = FALSE) ~ qnorm(p, 1, lower.tail = FALSE),
    nv_qnorm(x - 2, log_p = TRUE) ~ qnorm(x - 2, log.p = TRUE),
    nv_dunif(x, -1, 2) ~ dunif(x, -1, 2),
    nv_dunif(x, log = TRUE) ~ dunif(x, log = TRUE),
    nv_punif(x, -2, 1, lower_tail = FALSE) ~ punif(x, -2, 1, lower.tail = FALSE),
    nv_qunif(log(p), max = 3, log_p = TRUE) ~ qunif(log(p), max = 3, log.p = TRUE)
  )
expect_refused(nv_dnorm(nv_scalar(1L)), "nv_dnorm: .*i32")
expect_refused(nv_dnorm(nv_scalar(1), f64(0)), "nv_dnorm: .*f64")
