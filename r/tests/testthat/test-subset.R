assigned <- function(x, ..., value) {
  x[...] <- value
  x
}

test_that("subscripts select as in base R", {
  rows <- c(3, 1, 3)
  last_column <- \(x, i) x[i, ncol(x)]
  expect_cases(
    list(a = irregular(2, 3, 4), m = irregular(3, 4), v = c(10, 20, 30, 40), i = 2L, k = c(4L, 1L)),
    ~ m[2, 3], ~ m[2, ], ~ m[, 2L], ~ m[], ~ m[3:1, 2:3], ~ m[rows, c(2, 1)], ~ m[-1, -(2:3)],
    ~ m[c(TRUE, FALSE, TRUE), ], ~ m[cbind(rows, 1:3)], ~ m[row(matrix(0, 3, 4)) == 2],
    ~ a[2, , c(4, 1)], ~ v[-3:-2], ~ v[integer()], ~ m[i, k], ~ v[k], ~ m[cbind(i, k)],
    ~ last_column(m), ~ last_column(m, 2),
    m[2] ~ m[2, ],
    m[2:2, arr(1)] ~ m[2, 1, drop = FALSE],
    (\(...) m[...])(i, 3:3) ~ array(m[2, 3]),
    v[k * 2L - 1L] ~ c(NaN, 10),
    nv_subset(a, , 2) ~ a[, 2, ],
    nv_select(a, -1, i) ~ a[, , i],
    nv_select(m, 2, k) ~ m[, k]
  )
  m <- irregular(3, 4)
  expect_identical(as.vector(f64(m)[f64(m) > 0]), m[m > 0])
  expect_identical(as.vector(jit(\(x, i) x[i, 1])(f64(m), 3L)), m[3, 1])
})

test_that("assignments replace as in base R", {
  expect_cases(
    list(m = irregular(3, 4), v = c(10, 20, 30, 40), i = 2L, k = c(4L, 1L)),
    ~ assigned(m, 2, 3, value = 0.1), ~ assigned(m, i, , value = v),
    ~ assigned(v, 4:1, value = v), ~ assigned(v, -1, value = 1L),
    ~ assigned(m, c(3, 1), k, value = m[1:2, 1:2]), ~ assigned(m, cbind(i, k), value = c(1, 2)),
    ~ assigned(m, m > 0, value = 0), ~ assigned(v, v > 25, value = i),
    nv_subset_assign(m, 3, value = 0) ~ rbind(m[1:2, ], 0)
  )
})

test_that("`inplace` spends the array, and without it the array is unchanged", {
  x <- nv_array(1:3)
  original <- x
  x[1] <- 0L
  expect_identical(as.vector(original), 1:3)
  spent <- x
  x[2:3, inplace = TRUE] <- 9L
  expect_identical(as.vector(x), c(0L, 9L, 9L))
  expect_refused(as.vector(spent), class = "swage_error_stale")
  expect_refused(jit(\(x) nv_subset_assign(x, 1, value = 0L, inplace = TRUE))(x), "inplace")
})

test_that("a subscript is evaluated once, and its errors are its own", {
  x <- nv_array(1:3)
  calls <- 0
  x[calls <- calls + 1]
  expect_identical(calls, 1)
  expect_refused(x[nv_which_max(x, 2)], "^nv_which_max")
})

test_that("bad subscripts and values are refused", {
  local_f32()
  m <- nv_matrix(1:6, 2)
  expect_refused(m[3, ], "^\\[: axis 1 of i32\\[2,3\\]: index 3 is out of range")
  expect_refused(m[, 2:4], "out of range")
  expect_refused(m[1:2^50], "out of range")
  expect_refused(m[0], "out of range")
  expect_refused(m[1.5], "whole")
  expect_refused(m[NA], "NA")
  expect_refused(m[c(-1, 2)], "negative")
  expect_refused(m[, c(TRUE, FALSE)], "3 elements")
  expect_refused(m[1, 1, 1], "too many")
  expect_refused(m[, "a"], "no names")
  expect_refused(m[nv_scalar(1)], "f32")
  expect_refused(m[1, , drop = FALSE], "no `drop`")
  expect_refused(jit(\(x) x[x > 0L])(m), "traced mask")
  expect_refused(jit(\(x, n) x[1:n])(m, 2L), "ends of a range")
  expect_refused(m[1, 1] <- 1, "^\\[<-: ")
  expect_refused(m[1, ] <- 1:2, "^\\[<-: ")
  expect_identical(as.vector(m), 1:6)
})

test_that("primitives read and replace windows, with starts that count from 1 and are clamped", {
  expect_cases(
    list(m = irregular(3, 4), i = 2L, k = c(3L, 9L, 1L)),
    prim_dynamic_slice(m, i, 9L, slice_sizes = c(2, 2)) ~ m[2:3, 3:4],
    prim_dynamic_update_slice(m, matrix(0, 1, 2), i, 1L) ~ assigned(m, 2, 1:2, value = 0),
    prim_gather(m, k, c(3, 1), 1, 2, NULL, NULL, 2, 2) ~ m[, c(3, 4, 1)],
    prim_gather(m, k, c(1, 1), NULL, 2, 1, 1, 2, 2) ~ m[cbind(1:3, c(3, 4, 1))]
  )
})
