# Functions of deSolve, Matrix and mvtnorm in plain R.

epidemic <- function(t, y, parms) {
  with(as.list(c(y, parms)), {
    list(c(-b * S * I, b * S * I - abs(a) * I), cases = b * S * I, c(u = S + I, v = 1))
  })
}

test_that("ode() gives deSolve's matrix", {
  start <- c(S = 0.9, I = 0.1)
  expect_as_r(\(p) deSolve::ode(start, 0:4, epidemic, p, rtol = 1e-11, atol = 1e-11),
              usual_points[[1L]], tolerance = 1e-8)
  expect_as_r(function(p) {
    out <- deSolve::lsoda(y = start * p[2], times = 0:3, func = epidemic, parms = p)
    out[-1, "I"] + as.data.frame(out)$cases[-1] + data.frame(out)$time[-1]
  }, tolerance = 1e-5, slopes = FALSE)
  decay <- \(t, y, parms, rate) list(-rate * y + sin(t), 2 * y[1])
  expect_as_r(\(p) deSolve::rk4(p[1:2], c(0, 0.5, 2), decay, NULL, rate = p[2]))
  expect_as_r(\(p) deSolve::ode(1, 0:3 * p[[2]], decay, NULL, "euler", rate = 0.3))
})

test_that("the times of a solution stay known, so that they can pick rows", {
  seen <- c(0.3, 0.5)
  expect_as_r(function(p) {
    out <- deSolve::rk4(c(S = 0.9, I = 0.1), 0:4, epidemic, p)
    later <- as.data.frame(out[-1, ])
    c(seen - out[out[, "time"] %in% c(1, 3), "I"], seen - later[later$time > 2, ]$S,
      seen - subset(later, time < 3)$cases, later$I[match(4:3, later$time)])
  })
})

test_that("a stiff equation is solved, and a pulse is seen", {
  stiff <- \(t, y, p) list(c(-1e6 * p[2] * (y[1] - y[2]), -p[2] * y[2]))
  expect_as_r(\(p) deSolve::ode(c(0, 1), c(0, 1, 5), stiff, p, rtol = 1e-11, atol = 1e-11),
              usual_points[[1L]], tolerance = 1e-8)
  pulse <- \(t, y, p) list(if (t > 70 && t < 71.5) p[2] else 0)
  expect_as_r(\(p) deSolve::ode(0, 0:100, pulse, p)[101, 2], tolerance = 1e-4, slopes = FALSE)
  expect_as_r(\(p) deSolve::ode(0, c(0, 100), pulse, p, hmax = 1), tolerance = 1e-4, slopes = FALSE)
})

test_that("what ode() cannot follow is an error", {
  decay <- \(t, y, p) list(-p[2] * y)
  events <- list(func = \(t, y, p) y + 1, time = 1)
  expect_untraceable(\(p) deSolve::ode(1, 0:2, decay, p, events = events), "with `events`")
  expect_untraceable(\(p) deSolve::ode(1, 0:2, decay, p, "rk4", hini = 0.1), "with `hini`")
  expect_untraceable(\(p) deSolve::ode(1, 0:2, decay, p, "iteration"), "must name an adaptive")
  expect_untraceable(\(p) deSolve::ode(1:2, 0:2, \(t, y, p) list(p), p), "number of derivatives")
})

test_that("Matrix::expm() gives a matrix, also where Matrix is attached", {
  rates <- \(p) matrix(c(-1, 1, 1, -1) * exp(p[1:2]), 2, dimnames = rep(list(c("well", "ill")), 2))
  expect_as_r(function(p) {
    moves <- Matrix::expm(rates(p))
    list(as.matrix(moves), moves["well", 2], as.vector(c(1, 0) %*% moves))
  })
  sparse <- Matrix::sparseMatrix(1:3, c(2, 1, 3), x = c(2, -1, 4))
  expect_as_r(\(p) as.vector(sparse %*% p))
  withr::local_package("Matrix")
  f <- function(p) {
    s <- crossprod(rates(p)) + diag(2)
    list(as.matrix(expm(s)), solve(s, p[1:2]), t(chol(s)), det(s), rowSums(s), mean(s), norm(s),
         drop(p %*% p), diag(s), chol2inv(s), diff(p), toeplitz(p), kronecker(s, s), cov2cor(s))
  }
  environment(f) <- list2env(list(rates = rates), parent = globalenv())
  expect_as_r(f, usual_points[[2L]])
})

test_that("dmvnorm() is mvtnorm's", {
  x <- matrix(c(1, 0.5, -1, 2, 0, 1), 2, dimnames = list(c("u", "v"), NULL))
  expect_all_as_r(function(p) {
    sigma <- tcrossprod(p) + diag(3)
    list(mvtnorm::dmvnorm(x, p, sigma, log = TRUE), mvtnorm::dmvnorm(p), mvtnorm::dmvnorm(x, p))
  })
  expect_as_r(\(p) mvtnorm::dmvnorm(x, sigma = diag(p), log = TRUE))
  expect_untraceable(\(p) mvtnorm::dmvnorm(x, sigma = matrix(p, 3, 3)), "must be a symmetric")
})
