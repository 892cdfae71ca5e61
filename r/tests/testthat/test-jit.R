test_that("a jitted function has the formals, and traces once for each key", {
  traces <- 0
  f <- function(x, y = 2 * x) {
    traces <<- traces + 1
    x + y
  }
  g <- jit(f)
  expect_s3_class(g, "JitFunction")
  expect_identical(formals(g), formals(f))
  expect_identical(jit_cache_size(g), 0L)
  expect_identical(plain(list(g(2), g(3), g(2L), g(nv_scalar(2)), g(y = 1, 2))),
                   list(6, 9, 6, 6, 3))
  expect_identical(c(traces, jit_cache_size(g)), c(4, 4))
  expect_identical(jit_cache_size(g, "pjrt"), 0L)
})

test_that("arguments are evaluated once, and may be trees, dots or any name", {
  count <- 0
  jit(\(x) x)(count <- count + 1)
  expect_identical(count, 1)
  f <- jit(\(first, ..., last = 0L) list(rest = list(...), total = first$a + last, none = NULL))
  expect_identical(plain(f(list(a = 1L, b = NULL), 2L, k = 3L, last = 4L)),
                   list(rest = list(2L, k = 3L), total = 5L, none = NULL))
  expect_identical(as.vector(jit(\(missing, list, f, args) missing + args)(1L, args = 2L)), 3L)
  expect_identical(as.vector(jit(exp)(0)), 1)
  expect_null(jit(\() NULL)())
})

test_that("static values reach the function, and are compared by identical()", {
  seen <- NULL
  f <- jit(function(x, s) {
    seen <<- s
    x
  }, static = 2L)
  closure <- function(k) function() k
  values <- list(0, -0, NA_real_, NaN, 0L, "a", NULL, list(1), quote(a), quote(a + b), closure(1),
                 closure(1), nv_device("cpu"), as_dtype("f32"), factor("a"))
  for (value in values) {
    f(1, value)
    expect_identical(seen, value)
  }
  gc()
  for (value in values) f(2, value)
  f(3, list(2 - 1))
  expect_identical(jit_cache_size(f), length(values))
  expect_refused(f(1, list(nv_scalar(1))), "static argument `s` cannot hold an array")
  expect_refused(f(1, new.env()), "environment")
})

test_that("the cache drops what was used least recently, and frees its keys", {
  traced <- character()
  f <- jit(function(key) {
    traced <<- c(traced, key)
    1
  }, "key", cache_size = 2)
  for (key in c("a", "b", "a", "c", "a", "b")) f(key)
  expect_identical(traced, c("a", "b", "c", "b"))

  freed <- FALSE
  g <- jit(\(h) h(), "h", cache_size = 1)
  local({
    reg.finalizer(environment(), function(frame) freed <<- TRUE)
    g(\() 1)
  })
  g(\() 2)
  count_handles()
  expect_true(freed)
})

test_that("each change of the options is noticed, also among others", {
  float <- \() dtype_name(nv_scalar(1))
  withr::local_options(anvl.default_dtypes = NULL, swage_test_last = 1)
  expect_identical(float(), "f64")
  options(swage_test_last = NULL, anvl.default_dtypes = c(float = "f32"))
  expect_identical(float(), "f32")
  options(anvl.default_dtypes = c(float = "f64"))
  expect_identical(float(), "f64")
  options(anvl.default_dtypes = NULL, swage_test_last = 1, anvl.default_dtypes = c(float = "f32"))
  expect_identical(float(), "f32")
  options(anvl.default_dtypes = NULL)
  expect_identical(float(), "f64")
})

test_that("identical static values are one key, however R holds them", {
  f <- jit(\(s) 1, "s")
  g <- \(x) x + 1
  pairs <- list(
    list(1:1000, 1:1000 + 0L), list("\u00e9", iconv("\u00e9", "UTF-8", "latin1")),
    list(as.character(1:2), c("1", "2")), list(g, compiler::cmpfun(g)),
    list(structure(1, a = 1, names = "b"), structure(1, names = "b", a = 1))
  )
  for (pair in pairs) lapply(pair, f)
  expect_identical(jit_cache_size(f), length(pairs))
  # The hash looks at only some elements.
  f(replace(1:1000, 2L, 0L))
  expect_identical(jit_cache_size(f), length(pairs) + 1L)
})

test_that("a large cache lets go of the keys that it evicts", {
  freed <- 0
  count <- \(frame) freed <<- freed + 1
  make <- function() {
    reg.finalizer(environment(), count)
    \() 1
  }
  f <- jit(\(h) h(), "h", cache_size = 20)
  for (i in 1:100) f(make())
  count_handles()
  expect_true(freed >= 60 && freed <= 80)
})

test_that("options are checked at once", {
  f <- function(x, ...) x
  expect_refused(jit(f, "y"), "`static` must name formals .* `x`; got `y`")
  expect_refused(jit(f, "..."))
  expect_refused(jit(f, 3))
  expect_refused(jit(f, cache_size = 0), "cache_size")
  expect_refused(jit(f, "x", donate = "x"), "both")
  expect_refused(jit(f, backend = "pjrt"), "with_backend")
  expect_refused(jit(f, character(), 1L, NULL, "x"), "by name")
  expect_refused(with_backend("quickr", 1), "quickr")
})

test_that("errors name the leaf", {
  expect_refused(jit(\(p) p)(list(a = list(1, "x"))), "jit: `p\\$a\\[\\[2\\]\\]` .* not text")
  expect_refused(jit(\(p) list(a = sum))(1), "`result\\$a` .* not a function")
})

test_that("inside a trace a jitted function is just the function", {
  inner <- jit(\(x, n) x * n, "n", donate = "x")
  expect_identical(as.vector(jit(\(x) inner(x, x) + x)(3)), 12)
  expect_identical(jit_cache_size(inner), 0L)
})

test_that("a traced value that outlives its trace is an error", {
  leaked <- NULL
  jit(\(x) leaked <<- x)(1)
  expect_refused(leaked + 1, "^[+]: .*trace has ended", "swage_error_stale")
})

test_that("donation spends an array that has a matching output, on each back end", {
  f <- jit(\(x, other) x + 1, donate = c("x", "other"))
  for (backend in backends) {
    x <- alias <- nv_array(c(1, 2))
    other <- nv_scalar(1L)
    expect_identical(as.vector(with_backend(backend, f(x, other))), c(2, 3))
    expect_refused(as_array(alias), "donated", "swage_error_stale")
    expect_refused(f(x, other), "donated")
    expect_identical(as.vector(other), 1L)
  }
})

test_that("jit_explain() tells what would run", {
  f <- jit(\(x, n) exp(x) * n, "n")
  facts <- with_backend("native", jit_explain(f, nv_array(c(1, 2)), n = 2))
  expect_named(facts, c("backend", "reason", "graph", "code", "tier", "unrolled"))
  expect_identical(facts$backend, "native")
  expect_match(facts$code, "#include <stdint.h>", fixed = TRUE)
  expect_identical(facts$graph$static_args_flat, list(2))
  expect_identical(facts$tier, "compiled")
  expect_identical(
    jit_explain(f, 1, 2)[c("backend", "tier")], list(backend = "native", tier = "interpreted")
  )
  expect_identical(jit_explain(jit(\(x) exp(x)), 1)$backend, "kernels")
})
