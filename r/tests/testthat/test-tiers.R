smoothing_error <- function(weight, y) {
  step <- \(level, y) list(carry = level + weight * (y - level), out = log1p((y - level)^2))
  sum(nv_scan(y[1], y, step)$out)
}

test_that("both tiers give the same bits, and base R's numbers", {
  withr::local_envvar(SWAGE_CACHE_DIR = withr::local_tempdir())
  y <- rep(as.double(Nile), 100)
  f <- jit(value_and_gradient(smoothing_error, "weight"))
  expect_identical(jit_explain(f, 0.25, y)$tier, "interpreted")
  first <- unlist(lapply(flatten(f(0.25, y)), as.double))
  level <- stats::filter(0.25 * y, 0.75, "recursive", init = y[1])
  expect_equal(first[[1]], sum(log1p((y - c(y[1], level[-length(y)]))^2)))
  is_coming <- \(facts) facts$tier == "interpreted" && grepl("not yet|at work", facts$reason)
  while (is_coming(jit_explain(f, 0.25, y))) f(0.25, y)
  expect_identical(jit_explain(f, 0.25, y)$tier, "compiled")
  expect_identical(unlist(lapply(flatten(f(0.25, y)), as.double)), first)
})

test_that("with no compiler a loop runs, and jit_explain() says why it is interpreted", {
  withr::local_envvar(CC = "no-such-compiler")
  f <- jit(smoothing_error)
  expect_equal(as.double(f(1, c(1, 3, 4))), log(5) + log(2))
  expect_match(jit_explain(f, 1, c(1, 3, 4))$reason, "there is no C compiler")
})
