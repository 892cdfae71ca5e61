expm <- function(x) as.array(nv_expm(x))

test_that("each element of a triangular matrix keeps its digits", {
  cases <- list(c(1, 1e8, -1), c(-1e-9, 1e-200, 0), c(-300, 1, 20), c(1, 1e100, 2), c(-49, 24, -1))
  for (case in cases) {
    corner <- case[2] * exp(case[3]) * expm1(case[1] - case[3]) / (case[1] - case[3])
    got <- expm(matrix(c(case[1], 0, case[2], case[3]), 2))
    expect_equal(got[-2] / c(exp(case[1]), corner, exp(case[3])), rep(1, 3), tolerance = 1e-13)
    expect_identical(got[2], 0)
  }
  expect_equal(expm(diag(c(-1e15, -1)))[4], exp(-1), tolerance = 1e-14)
})

test_that("the matrices of a batch are scaled, and fail, by themselves", {
  angles <- c(0, 1e-3, 2, 500, NaN, Inf)
  expected <- suppressWarnings(c(cos(angles), sin(angles), -sin(angles), cos(angles)))
  turns <- array(c(0 * 1:6, angles, -angles, 0 * 1:6), c(6, 2, 2))
  expect_equal(expm(turns), array(expected, c(6, 2, 2)), tolerance = 1e-12)
  expect_equal(as.array(vectorize(nv_expm)(aperm(turns))), aperm(expm(turns)))
  expect_identical(dim(expm(matrix(0, 0, 0))), c(0L, 0L))
  expect_refused(nv_expm(matrix(1, 2, 3)), "nv_expm.*square matrix")
})

test_that("derivatives at the zero matrix are those of the series", {
  a <- matrix(c(1, -2, 3, 0.5, 4, 1, 0, 2, -1), 3)
  f <- \(t) nv_expm(t * a)[1, 3]
  slope <- function(g) {
    force(g)
    \(t) gradient(g)(t)$t
  }
  power <- diag(3)
  for (order in 1:3) {
    f <- slope(f)
    power <- power %*% a
    expect_equal(as.vector(f(0)), power[1, 3], tolerance = 1e-14)
  }
})
