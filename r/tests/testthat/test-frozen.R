test_that("small arrays need no handles, unless they stay in use", {
  before <- count_handles()
  small <- lapply(1:1000, \(i) f64(c(i, 0)) + 1)
  large <- f64(1:1000)
  expect_identical(count_handles(), before + 1)
  for (round in 1:3) {
    expect_identical(vapply(small, \(x) as.vector(sum(x)), 0), 1:1000 + 2)
  }
  expect_gt(count_handles(), before + 700)
  rm(small, large)
  expect_identical(count_handles(), before)
})

test_that("a donated array stays spent, however much happens before and after", {
  f <- jit(donate = "x", function(x) {
    use_many()
    x + 1
  })
  for (is_cached in c(FALSE, TRUE)) {
    x <- alias <- f64(c(1, 2))
    expect_identical(as.vector(f(x)), c(2, 3))
    for (round in 1:3) {
      expect_refused(alias + 1, "f64\\[2\\] that has been donated", "swage_error_stale")
      expect_identical(shape(alias), 2L)
      use_many()
    }
  }
})
