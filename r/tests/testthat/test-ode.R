# tests/numerics/test_ode.c has the closed forms and the failures. These models read the same for
# plain vectors and for arrays, also of complex numbers.
lotka_volterra <- function(y, p) c(p[1] - p[2] * y[2], p[4] * y[1] - p[3]) * y

robertson <- function(y, p) {
  decay <- p[1] * y[1] - p[3] * y[2] * y[3]
  growth <- p[2] * y[2]^2
  c(-decay, decay - growth, growth)
}

# deSolve's solution, and its first derivatives in the logs of `p`, from the sensitivity equations.
# Their right-hand side comes from a complex step, which is exact.
by_desolve <- function(model, y0, times, p, atol) {
  n <- length(y0)
  slopes <- function(t, state, nothing) {
    y <- state[1:n]
    along <- \(j) Im(model(y + 1e-30i * state[j * n + 1:n], p + 1e-30i * p * (seq_along(p) == j)))
    list(c(model(y, p), 1e30 * vapply(seq_along(p), along, y)))
  }
  start <- c(y0, double(n * length(p)))
  rows <- deSolve::lsoda(start, times, slopes, NULL, 1e-10, rep_len(atol, length(start)))[, -1]
  list(y = unname(rows[, 1:n]), slopes = array(rows[, -(1:n)], c(length(times), n, length(p))))
}

# Errors are relative to each element of the solution. Second derivatives are compared with central
# differences of deSolve's first ones, along one direction.
expect_as_desolve <- function(model, y0, times, p, method, atol) {
  solve <- function(log_p) {
    p <- exp(log_p)
    nv_ode(\(t, y) model(y, p), y0, times, method, rtol = 1e-8, atol = atol)
  }
  wanted <- by_desolve(model, y0, times, p, atol / 100)
  expect_near <- \(got, to, by) expect_lt(max(abs(got - to) / (abs(c(wanted$y)) + 1e-30)), by)
  expect_near(as_array(solve(log(p))), wanted$y, 1e-6)
  slopes <- \(log_p) jacobian(solve, mode = "backward")(log_p)$log_p
  expect_near(as_array(slopes(log(p))), wanted$slopes, 1e-5)

  direction <- sin(seq_along(p))
  moved <- \(by) by_desolve(model, y0, times, p * exp(by * direction), atol / 100)$slopes
  curvature <- pushforward(slopes, log(p))(direction)
  expect_near(as_array(curvature), (moved(1e-4) - moved(-1e-4)) / 2e-4, 1e-3)
}

test_that("Lotka-Volterra matches deSolve, with two derivatives", {
  for (method in c("explicit", "stiff")) {
    expect_as_desolve(lotka_volterra, c(1, 2), 0:6, c(1.5, 1, 3, 0.8), method, atol = 1e-10)
  }
})

test_that("Robertson's stiff problem matches deSolve, with two derivatives", {
  times <- c(0, 4 * 10^(-1:10))
  p <- c(0.04, 3e7, 1e4)
  expect_as_desolve(robertson, c(1, 0, 0), times, p, "stiff", atol = c(1e-14, 1e-19, 1e-14))
  loosely <- as_array(nv_ode(\(t, y) robertson(y, p), c(1, 0, 0), times, "stiff"))
  expect_lt(max(abs(loosely - by_desolve(robertson, c(1, 0, 0), times, p, 1e-16)$y)), 1e-5)
})

test_that("a matrix of rates gets the gradient of the matrix exponential", {
  withr::local_seed(1)
  rates <- matrix(rnorm(49, sd = 0.3), 7)
  exponential <- \(x) Reduce(\(k, rest) diag(nrow(x)) + x %*% rest / k, 1:30, diag(nrow(x)), TRUE)
  block <- exponential(rbind(cbind(t(rates), outer(rep(1, 7), 1:7)), cbind(0 * rates, t(rates))))
  for (method in c("explicit", "stiff")) {
    total <- \(rates) sum(nv_ode(\(t, y) rates %*% y, 1:7, 0:1, method)[2, ])
    expect_equal(as_array(jit(gradient(total))(rates)$rates), block[1:7, 8:14], tolerance = 1e-5)
  }
})

test_that("the function is traced once, and its effects happen only for the value", {
  traces <- 0
  left <- function(rate) {
    decay <- function(t, y) {
      traces <<- traces + 1
      nv_print(t)
      -rate * y
    }
    nv_ode(decay, 1, 0:1, "stiff", rtol = 0.01)[2]
  }
  printed <- capture.output(invisible(left(f64(2))))
  expect_gt(length(printed), 7)
  expect_identical(capture.output(invisible(hessian(left)(2))), printed)
  expect_identical(traces, 2)
})

test_that("a subscript in the function is checked, but never meets a failed step", {
  doses <- f64(c(1, 2, 3))
  day <- \(t) nv_convert(floor(t), "i32") + 1L
  expect_equal(as.vector(nv_ode(\(t, y) doses[day(t)], 0, c(0, 2.5, 4))), c(0, 4.5, NaN),
               tolerance = 1e-4)
  skipping <- function(i) {
    doses[i] <- 0
    sum(doses)
  }
  expect_refused(nv_ode(\(t, y) skipping(day(t)), 0, c(0, 4)), "out of range")
  drained <- \(t, y) 0 * sqrt(y) - skipping(nv_ifelse(is.na(y), 9L, 3L))
  expect_equal(as.vector(nv_ode(drained, 3, c(0, 0.5, 2))), c(3, 1.5, NaN))
})

test_that("tolerances may be traced, and wrong arguments are errors", {
  within <- jit(\(rtol) nv_ode(\(t, y) y, 1, 0:1, rtol = rtol, atol = 0)[2])
  expect_equal(as.vector(within(1e-13)), exp(1), tolerance = 1e-12)
  expect_identical(as.vector(within(-1)), NaN)
  expect_refused(nv_ode("f", 1, 0:1), "`f`")
  expect_refused(nv_ode(\(t, y) list(y), 1, 0:1), "nv_ode.*`f` must give an array")
  expect_refused(nv_ode(\(t, y) y, 1, 0:1, "rk4"), "`method`")
  expect_refused(nv_ode(\(t, y) y, 1, 0:1, max_steps = 0), "`max_steps`")
})
