# with_checks(): the first operation to make a NaN, or to index out of range, is an error.

model <- function(...) {
  lines <- c(...)
  code <- parse(text = lines, keep.source = TRUE, srcfile = srcfilecopy("model.R", lines))
  eval(code, new.env(parent = globalenv()))
}

expect_fault <- function(code, what, where) {
  message <- conditionMessage(expect_refused(with_checks(code)))
  expect_identical(message, paste0(what, " (found by the checks)\n  at model.R:", where))
}

test_that("the error names the user's call and its line, however the function is run", {
  f <- model(
    "function(x) {",
    "  shape <- x - 2",
    "  sum(nv_dgamma(c(-1, 1, NA), shape[1]), na.rm = TRUE)",
    "}"
  )
  x <- nv_array(c(1, 5))
  runs <- list(f, jit(f), gradient(f), jit(hessian(f)), \(x) vectorize(f)(nv_cbind(x + 5, x)))
  for (run in runs) {
    expect_fault(
      run(x), "nv_dgamma: makes NaN from numbers", "3: nv_dgamma(c(-1, 1, NA), shape[1])"
    )
  }
  expect_equal(as.numeric(with_checks(jit(f)(x + 3))), dgamma(1, 2))
})

test_that("the setting lasts for its expression, and programs without it are kept", {
  traces <- 0
  f <- jit(function(x) {
    traces <<- traces + 1
    log(x)
  })
  for (round in 1:2) {
    expect_identical(as.numeric(f(-1)), NaN)
    expect_refused(with_checks(f(-1)), "log: makes NaN from -1")
  }
  expect_identical(traces, 2)
  shown <- \() paste(capture.output(print(jit_explain(f, -1)$graph)), collapse = "")
  expect_no_match(shown(), "check")
  expect_match(with_checks(shown()), "check")
})

test_that("NA in plain data passes through", {
  f <- jit(\(p, y, n) list(p * y, y > p, sqrt(n), n + 1L, nv_dpois(n, p), cumsum(y), n / y))
  args <- list(nv_scalar(2), c(NA, 1), c(4L, NA))
  values <- \(result) lapply(result, as.numeric)
  g <- jit(\(p, y, n) lapply(f(p, y, n), \(x) x * 1))
  expect_identical(values(with_checks(do.call(g, args))), values(do.call(g, args)))
  expect_refused(with_checks(g(nv_scalar(2), c(NA, 1), c(NA, -4L))), "sqrt: makes NaN from -4")
})

test_that("a read out of range is an error, and a gradient names the forward line", {
  f <- model(
    "function(p, y, i) {",
    "  base <- y[i]",
    "  power <- base^p",
    "  2 * power",
    "}"
  )
  y <- nv_array(c(-2, 3))
  slope <- jit(gradient(f, wrt = "p"))
  expect_refused(with_checks(slope(2, y, nv_scalar(3L))), "out of range.*model.R:2: y\\[i\\]")
  expect_fault(slope(2, y, nv_scalar(1L)), "^: its derivative makes NaN", "3: base^p")
  expect_equal(as.numeric(with_checks(slope(2, y, nv_scalar(2L)))$p), 18 * log(3))
})

test_that("a solver that fails says why, and where it was called", {
  f <- model(
    "function(a) {",
    "  g <- function(x) x^2 + a",
    "  nv_root(g, 1, 0, 3)",
    "}"
  )
  why <- "finds no root: `f` does not change its sign between the bounds"
  for (run in list(jit(f), gradient(f))) {
    expect_fault(run(nv_scalar(1)), paste("nv_root:", why), "3: nv_root(g, 1, 0, 3)")
  }
  expect_equal(as.numeric(with_checks(gradient(f)(nv_scalar(-4)))$a), -1 / 4)
})

test_that("a traceable function names its own line", {
  f <- traceable(model(
    "function(p) {",
    "  h <- 1",
    "  for (y in c(2, NA, 1, 3)) {",
    "    if (p > 100) stop('too large')",
    "    if (!is.na(y)) h <- sqrt(h * y - p)",
    "  }",
    "  h",
    "}"
  ))
  expect_fault(jit(f)(1.75), "sqrt: makes NaN from -1.25", "5: sqrt(h * y - p)")
  expect_equal(as.numeric(with_checks(jit(f)(-2))), sqrt(8))
})

test_that("an infinity counts on request", {
  zero <- nv_scalar(0)
  expect_identical(as.numeric(with_checks(log(zero))), -Inf)
  swage:::local_checks("finite")
  expect_refused(nv_dpois(2, zero, log = TRUE), "nv_dpois: makes -Inf from finite numbers")
})
