# A tryCatch() in a traced function cannot swallow a failure to trace.

test_that("no transformation compiles the value of a handler", {
  careful <- function(x) tryCatch(if (sum(x) > 0) sum(x) else -sum(x), error = \(error) sum(x) * 0)
  x <- nv_array(c(1, 2))
  expect_equal(as.numeric(careful(x)), 3)
  transformed <- list(
    jit(careful), gradient(careful), jacobian(careful), hessian(careful), vectorize(careful),
    \(x) pullback(careful, x), \(x) nv_scan(0, x, \(s, x) list(carry = careful(x), out = NULL))
  )
  for (f in transformed) expect_error(f(x), "has no elements yet", class = "swage_error")
  expect_error(jit(\(x) if (is.character(try(x[x > 1], TRUE))) x else -x)(x), "mask")
})

test_that("a failure comes through inner transformations, and is the first", {
  x <- nv_scalar(2)
  around <- function(x) tryCatch(gradient(\(x) if (x > 0) x else -x)(x), error = \(error) x)
  expect_error(jit(around)(x), "has no elements yet")
  twice <- function(x) {
    try(seq_len(x), silent = TRUE)
    y <- nv_if(x > 0, \() x, \() -x)
    try(nv_matmul(y, "text"), silent = TRUE)
    y
  }
  expect_error(jit(twice)(x), "has no elements yet")
})

test_that("other errors can be caught, and a failure does not outlast its trace", {
  x <- nv_scalar(2)
  expect_error(jit(\(x) if (x > 0) x)(x), "has no elements yet")
  expect_equal(as.numeric(jit(\(x) x * tryCatch(stop("mine"), error = \(error) 3))(x)), 6)
  recovering <- function(x) {
    try(as_array(x), silent = TRUE)
    swage:::forget_failure()
    x + 1
  }
  expect_equal(as.numeric(jit(recovering)(x)), 3)
})
