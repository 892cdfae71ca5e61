test_that("Bessel functions are base R's", {
  grid <- expand.grid(x = c(1e-6, 0.3, 2, 25, 31, 600), nu = c(-2.3, -1, 0, 0.2, 0.5, 1, 7.5, 33))
  for (scaled in c(FALSE, TRUE)) {
    i <- as.vector(nv_besselI(nv_array(grid$x), nv_array(grid$nu), scaled))
    k <- as.vector(nv_besselK(nv_array(grid$x), nv_array(grid$nu), scaled))
    expect_lt(max(abs(i / besselI(grid$x, grid$nu, scaled) - 1)), 1e-11)
    expect_lt(max(abs(k / besselK(grid$x, grid$nu, scaled) - 1)), 1e-11)
  }
})

test_that("Bessel functions have slopes in x and in the order", {
  slopes <- gradient(function(x, nu) nv_besselK(x, nu))(nv_scalar(2), nv_scalar(1))
  expect_equal(as.vector(slopes$x), -(besselK(2, 0) + besselK(2, 2)) / 2, tolerance = 1e-12)
  # DLMF 10.38.4
  expect_equal(as.vector(slopes$nu), besselK(2, 0) / 2, tolerance = 1e-12)
})
