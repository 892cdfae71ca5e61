test_that("no handle outlives its R object, also after an error in mid-trace", {
  work <- function() {
    x <- nv_array(c(1, 2))
    failing <- \(x) nv_while(list(x = x), \(x) stop("in a loop"), \(x) list(x = x))
    expect_error(jit(gradient(failing))(x), "in a loop")
    expect_refused(jit(\(x) list(x, "a"))(x))
    expect_refused(x + 1:3)
    expect_identical(callCC(\(escape) jit(\(x) escape(1))(x)), 1)
    expect_null(current_descriptor(silent = TRUE))
    # A static closure that refers back to the jitted function makes a cycle through the cache.
    f <- jit(\(x, g) g(x), "g")
    as.vector(f(x, \(x) x + 1))
  }
  before <- count_handles()
  expect_identical(work(), c(2, 3))
  expect_identical(count_handles(), before)
})

test_that("a trace carries on after an error caught inside it", {
  f <- jit(function(x) {
    try(nv_if(x > 0, \() stop("no"), \() x), silent = TRUE)
    x + 1
  })
  expect_identical(as.vector(f(1)), 2)
})

test_that("swage_info() and swage_threads() report", {
  former <- swage_threads(1)
  withr::defer(swage_threads(former))
  expect_output(info <- swage_info(), "threads: +1")
  expect_true("cpu:0" %in% info$devices && "f64" %in% info$blas)
  expect_refused(swage_threads(0), "swage_threads")
})

test_that("arrays that pile up are collected, however long that goes on", {
  # A quarter of the 80 MB that must stay under 1 GB.
  x <- nv_array(double(2.5e6), dtype = "f64")
  count_handles()
  before <- live_bytes()
  peak <- 0
  for (round in 1:80) {
    x <- x + 1
    peak <- max(peak, live_bytes() - before)
  }
  expect_lt(peak, 250e6)
  expect_identical(x[[1]], 80)
})
