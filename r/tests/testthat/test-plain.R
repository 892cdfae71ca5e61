# Plain R arguments: jit(f) gives what f gives, or an error.

# Compares on each back end. R's NA is NaN in a float.
expect_as_in_r <- function(f, ...) {
  expected <- suppressWarnings(f(...))
  if (is.double(expected)) expected[is.na(expected)] <- NaN
  for (backend in backends) {
    expect_equal(as.vector(with_backend(backend, jit(f)(...))), as.vector(expected),
                 tolerance = 1e-14, info = backend)
  }
}

expect_refused_everywhere <- function(f, ..., pattern) {
  for (backend in backends) expect_refused(with_backend(backend, jit(f)(...)), pattern)
}

test_that("doubles keep their digits", {
  expect_as_in_r(\(t) t - t[1], 1.7e9 + c(0, 30, 60, 90))
  expect_identical(as.vector(nv_array(123456789L) %% 10), 9)
})

test_that("arithmetic on plain arguments widens no array", {
  w <- nv_array(c(1, 2), dtype = "f32")
  decay <- \(w, rate) w * (1 - rate) * exp(-sum(rate)) * rate[1]
  expect_identical(dtype_name(decay(w, 0.1)), "f32")
  expect_equal(jit(decay)(w, 0.1), decay(w, 0.1))
  expect_identical(dtype_name(jit(\(x, n) x + (n + 1L))(nv_scalar(1L, "i8"), 2L)), "i8")
  expect_refused(jit(\(x, n) x + (n + 1L))(nv_scalar(1L, "i8"), 127L), "i8 cannot hold 128")
  # What is computed can still stand where an array is needed.
  expect_identical(plain(jit(\(x) nv_fill_like(x + 1, 7, shape = 2))(1)), c(7, 7))
})

test_that("plain integers follow R's rules", {
  expect_as_in_r(\(k) 10L^k, -2:1)
  expect_as_in_r(\(n) n^2L, 50000L)
  expect_as_in_r(\(n) 1 / (n * -1L), 0L)
  expect_as_in_r(\(n) n * n * 1, c(3L, 50000L))
  expect_as_in_r(\(a, b) c(a %/% b, a %% b * 1), c(-7L, 7L), c(2L, -2L))
  expect_as_in_r(\(a, b) 1 / (a %/% b), 0L, -2.5)
  expect_refused_everywhere(\(y) min(y > 0, na.rm = TRUE), NA_real_, pattern = "cannot hold")
  expect_as_in_r(\(k) min(k[-1]), 3L)
  expect_as_in_r(\(k) cumsum(k) / 1, c(2e9L, 2e9L, -2e9L))
  expect_refused_everywhere(\(n) n * n, 50000L, pattern = "i32 cannot hold NA")
  expect_refused_everywhere(\(k) k[1] * k[2], c(50000L, 50000L), pattern = "overflow")
  expect_refused_everywhere(\(n) 5L %/% n, 0L, pattern = "cannot hold NA")
})

test_that("an integer or logical NA is NaN in a float, and else an error", {
  ozone <- airquality$Ozone
  expect_as_in_r(\(y) mean(y, na.rm = TRUE), ozone)
  expect_as_in_r(\(y) sum(y, na.rm = TRUE), ozone)
  expect_as_in_r(\(y) mean(y > 50, na.rm = TRUE), ozone)
  expect_as_in_r(\(y) sum(!is.na(y) & y > 50), ozone)
  expect_as_in_r(\(y) all(y > 0, na.rm = TRUE), ozone)
  expect_as_in_r(\(flags) flags * 2, c(TRUE, NA))
  expect_as_in_r(\(d) sum(d$Wind), as.list(airquality))
  beside_array <- jit(\(y) mean(y * f64(1), na.rm = TRUE))
  expect_equal(as.vector(beside_array(ozone)), mean(ozone, na.rm = TRUE))
  expect_identical(as.vector(f64(1) * NA), NaN)
  expect_as_in_r(\(x, y) x^y, c(NA, 1, NA), c(0, NA, 1))
  expect_as_in_r(\(x, y) x^y, rep(c(NA, 1, NA), 50), rep(c(0, NA, 1), 50))
  expect_refused_everywhere(\(y) sum(y > 50), ozone, pattern = "comparison with NA")
  expect_refused_everywhere(\(y) nv_array(1:2) + y, c(1L, NA), pattern = "i32 cannot hold NA")
  expect_refused(nv_array(1:2) + c(1L, NA), "i32 cannot hold NA")
  expect_refused(nv_array(c(1L, NA)), "i32 cannot hold NA")
  expect_refused(nv_array(bit64::as.integer64(NA)), "i64 cannot hold NA")
})

test_that("na.rm on a comparison of arrays is right, or says how to mask", {
  ozone <- f64(airquality$Ozone)
  high <- sum(airquality$Ozone > 50, na.rm = TRUE)
  expect_identical(as.vector(sum(ozone > 50, na.rm = TRUE)), high)
  expect_refused(mean(ozone > 50, na.rm = TRUE), "sum\\(x > 0 & !is.na\\(x\\)\\)")
  expect_refused(all(ozone > 0, na.rm = TRUE), "Mask")
  expect_refused(jit(\(y) sum(y != 41, na.rm = TRUE))(ozone), "Mask")
})

test_that("arrays count logicals, and refuse totals that they cannot hold", {
  expect_cases(list(x = c(0, 1, 2)), ~ (x > 0) + (x > 1), ~ -(x > 0), ~ diff(x > 0))
  large <- nv_array(c(2e9L, 2e9L))
  for (f in list(sum, prod, cumsum, cumprod, \(x) x %*% x, \(x) x^2L, \(x) x^-1L, \(x) x %/% 0L)) {
    expect_refused(f(large), "integer")
    expect_refused_everywhere(\(x) f(x), large, pattern = "integer")
  }
  expect_refused(nv_convert(f64(NaN), "i32"), "cannot hold NaN")
})

test_that("a subscript out of range gives NaN or an error", {
  y <- c(10, 20, 30)
  expect_as_in_r(\(y, i) y[i], y, c(3L, 4L, 1L))
  expect_as_in_r(\(y, i) y[i + 1], y, 1.7)
  expect_refused_everywhere(\(y, i) sum(y[-i]), y, 3L, pattern = "`static`")
  expect_refused_everywhere(\(y, i) sum(y[-i]), f64(y), nv_scalar(3L), pattern = "`static`")
  expect_identical(as.vector(jit(\(y, i) sum(y[-i]), static = "i")(y, 3L)), 30)
  expect_refused_everywhere(\(y, i) y[i], 1:3, 4L, pattern = "index 4 is out of range")
  expect_refused_everywhere(\(y, i) `[<-`(y, i, value = 0), y, 0L, pattern = "index 0 is out")

  lagged <- function(y) {
    step <- \(carry, t) list(carry = carry + nv_ifelse(t > 2L, y[t - 2L], 0), out = NULL)
    nv_scan(0, 1:3, step)$carry
  }
  for (backend in backends) {
    result <- with_backend(backend, jit(value_and_gradient(lagged))(y))
    expect_identical(plain(result), list(value = 10, grad = list(y = c(1, 0, 0))))
  }
  expect_identical(as.vector(jit(\(y, t) nv_ifelse(t > 1L, y[t - 1L], 0))(y, 1L)), 0)
})

pick <- function(items) items[[sample.int(length(items), 1L)]]

draw_arguments <- function() {
  # Half of the draws are tame, so that errors do not hide the rest.
  wild <- pick(c(TRUE, FALSE))
  doubles <- c(0, 1, -1, 0.5, -2.5, 3, 7, 1.7e9 + 30, 1e150, -1e-290, if (wild) c(Inf, -Inf, NA))
  integers <- c(0:3, -1L, -7L, 50000L, if (wild) c(.Machine$integer.max, NA))
  list(
    x = sample(doubles, 3L, replace = TRUE),
    p = c(a = pick(doubles), b = pick(doubles), c = pick(doubles)),
    k = sample(integers, 3L, replace = TRUE),
    n = pick(integers),
    l = sample(c(TRUE, FALSE, NA), 3L, replace = TRUE, prob = c(4, 4, wild)),
    i = pick(c(1:3, if (wild) c(5L, -1L, NA)))
  )
}

leaves <- alist(x, x, p, k, k, n, l, p[["b"]], p["c"], 2L, -1L, 0.5, length(names(p)))
subscripts <- alist(i, i, i, -i)

draw_expression <- function(depth) {
  if (depth == 0L) {
    return(pick(leaves))
  }
  a <- draw_expression(depth - 1L)
  b <- draw_expression(sample.int(depth, 1L) - 1L)
  operator <- pick(c("+", "-", "*", "/", "^", "%%", "%/%", "==", "!=", "<", ">=", "&", "|", "c"))
  f <- pick(c(
    "-", "!", "abs", "sign", "floor", "round", "sqrt", "log", "exp", "cumsum", "cumprod", "cummax",
    "is.na", "is.finite", "rev", "sort", "diff", "sum", "prod", "max", "mean", "range", "any"
  ))
  skipping <- pick(c("sum", "mean", "min", "all"))
  pick(list(
    call(operator, a, b), call(operator, b, a), call(operator, a, b), call(f, a), call(f, a),
    call(skipping, a, na.rm = TRUE), call("[", a, pick(subscripts))
  ))
}

# Where a quotient is large, R's `%%` loses digits that swage keeps.
has_inexact_remainder <- function(f, arguments) {
  found <- FALSE
  environment(f) <- list2env(list("%%" = function(a, b) {
    found <<- found || any(is.finite(a / b) & abs(a / b) > 1e6 & b != round(b), na.rm = TRUE) ||
      any(abs(a / b) > 2^52 & is.finite(a) & b != 0, na.rm = TRUE)
    base::`%%`(a, b)
  }))
  suppressWarnings(do.call(f, arguments))
  found
}

test_that("random functions of plain arguments give R's result or an error", {
  withr::local_seed(1)
  answered <- 0L
  wrong <- NULL
  rounds <- as.integer(Sys.getenv("SWAGE_TEST_FUNCTIONS", "600"))
  for (round in seq_len(rounds)) {
    arguments <- draw_arguments()
    f <- \(x, p, k, n, l, i) NULL
    body(f) <- draw_expression(pick(1:3))
    expected <- suppressWarnings(do.call(f, arguments))
    if (has_inexact_remainder(f, arguments)) next
    backend <- pick(if (round %% 20L == 0L) setdiff(backends, "kernels") else c("kernels", "auto"))
    got <- tryCatch(suppressWarnings(with_backend(backend, do.call(jit(f), arguments))),
                    swage_error = \(error) NULL)
    if (is.null(got)) next
    answered <- answered + 1L
    expected <- as.vector(expected)
    same_type <- typeof(as.vector(got)) == typeof(expected)
    if (!same_type || !isTRUE(all.equal(as.double(got), as.double(expected), tolerance = 1e-12))) {
      wrong <- c(wrong, paste(deparse1(body(f)), "on", backend, "gives", deparse1(as.vector(got)),
                              "and not", deparse1(expected), "for", deparse1(arguments)))
    }
  }
  expect(is.null(wrong), paste(wrong, collapse = "\n"))
  expect_gt(answered, rounds / 2)
})
