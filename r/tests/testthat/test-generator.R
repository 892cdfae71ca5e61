test_that("a draw from R's generator in a trace is an error", {
  withr::local_seed(1)
  x <- f64(c(1, 2))
  noisy <- \(x) sum(x * runif(1))
  with_rule <- function(x) {
    prim_custom_gradient(list(x = x), \(x) sum(x), \(x, grad, ...) list(x = x * grad * rnorm(1)))
  }
  draws <- alist(
    jit(\(y) y[sample(2, 1)])(x), gradient(noisy)(x), hessian(noisy)(x), pullback(noisy, x),
    vectorize(noisy)(x), trace_fn(noisy, list(x)), as_objective(noisy, 1)$fn(1),
    nv_if(TRUE, \() 0, \() noisy(x)), nv_while(list(s = 0), \(s) s < 1, \(s) list(s = noisy(s))),
    nv_scan(0, x, \(s, x) list(carry = noisy(x), out = NULL)), jit(gradient(with_rule))(x)
  )
  for (draw in draws) expect_refused(eval(draw), "R's generator.*nv_runif")
  f <- jit(noisy)
  for (attempt in 1:2) expect_refused(f(x), "^jit: .*R's generator")
  expect_identical(jit_cache_size(f), 0L)
})

test_that("a draw that R makes once, for an argument, is none of the trace's", {
  make <- \(w) jit(\(x) nv_print(x) * w)
  withr::local_seed(1)
  expected <- withr::with_preserve_seed(runif(3))
  f <- make(runif(1))
  printed <- capture.output(result <- f(f64(runif(1) * 0 + 2)))
  expect_identical(printed, capture.output(invisible(nv_print(f64(2)))))
  expect_identical(c(as.vector(result), runif(1)), expected[2:3] * c(2, 1))
})

test_that("a generator that has no seed may be opened, and a draw is still noticed", {
  withr::local_seed(1)
  rm(".Random.seed", envir = globalenv())
  # This opens the generator and draws nothing, as any function made with Rcpp does.
  expect_identical(as.vector(jit(\(x) x + length(runif(0)) + sum(sample.int(1, 0)))(1)), 1)
  rm(".Random.seed", envir = globalenv())
  expect_refused(jit(\(x) x + runif(1))(1), "R's generator")
})
