values <- c(3, 1, 3, 2)
table <- matrix(c(4, 1, 2, 5, 7, 3), 3)

test_that("base R's functions on arrays give what they give on R data", {
  habits <- expression(
    sapply(x, sqrt), Map(`+`, x, 1), Reduce(`-`, x), seq_along(x), x[[2]], m[[2, 2]], m[[5]],
    NROW(x), ncol(m), apply(m, 1, sum), paste(x), x %in% 3, anyNA(x), order(x), unique(x),
    duplicated(x), anyDuplicated(x), summary(x), data.frame(a = 1:4, x), as.data.frame(m),
    as.data.frame(x)
  )
  arrays <- list(x = f64(values), m = f64(table))
  for (habit in habits) {
    expect_identical(eval(habit, arrays), eval(habit, list(x = values, m = table)),
                     label = deparse(habit))
  }
})

test_that("some also give arrays, in a trace as outside one", {
  habits <- expression(
    x[[2]], m[[2, 2]], m[[5]], rep(x, 2), rep(m, each = 2), rep(x[1], 1), rep(x, length.out = 0),
    diff(x), diff(x, 3), diff(x, 4), diff(x, differences = 2), diff(m), diff(x[1]), head(x, 2),
    tail(m, 1), unname(m), Reduce(`+`, Map(`*`, x, 1:4))
  )
  for (habit in habits) {
    f <- \(x, m) eval(habit)
    expected <- f(values, table)
    for (g in list(f, jit(f))) {
      actual <- g(f64(values), f64(table))
      expect_identical(as.vector(actual), as.vector(expected), label = deparse(habit))
      if (is.matrix(expected)) expect_identical(dim(actual), dim(expected))
    }
  }
  slope <- gradient(\(x) sum(rep(diff(x), 2)) + x[[2]])(values)$x
  expect_identical(as.vector(slope), c(-2, 1, 0, 2))
})

test_that("the rest fail and point the way, also in byte code", {
  habits <- expression(
    for (element in x) NULL, if (x[1] > 0) 1, while (x[1] > 0) break, identical(x, x + 0),
    ifelse(x > 1, 1, 0), c(1, x), unlist(list(x, x)), sapply(1:2, \(i) x[i]), cat(x)
  )
  for (habit in habits) {
    f <- as.function(c(alist(x = ), habit))
    for (g in list(f, compiler::cmpfun(f))) {
      expect_refused(g(f64(values)), "in place.*as_array")
      expect_refused(jit(g)(values), "traced.*nv_if")
    }
  }
  x <- f64(values)
  expect_refused(jit(summary)(x), "summary: a traced value has no elements")
  expect_refused(names(x) <- "a", "no names")
  expect_refused(x$a, "no field `a`")
  expect_refused(x[[1]] <- 0, "`\\[<-`")
  expect_refused(x[[1:2]], "one element")
  expect_refused(x[[5]], "\\[\\[: .*5")
  expect_refused(f64(table)[[7]], "\\[\\[: .*7")
  expect_refused(diff(x, 0), "`lag`")
})

test_that("in a trace, R's complaints about the object's type are explained", {
  withr::local_language("en")
  for (f in list(\(n) 1:n, \(n) values[n], \(n) max(1, n), \(n) dnorm(n))) {
    expect_refused(jit(\(n) nv_if(n > 0, \() f(n), \() n))(2), "^[^?]*`static`. See \\?base_r.$")
  }
  expect_error(jit(\(n) stop("raw data"))(2), "^raw data$", class = "simpleError")
})

test_that("arrays can be compared and described", {
  x <- nv_array(values)
  expect_true(all.equal(list(x), list(x + 0)))
  expect_match(all.equal(x, x + 1), "difference")
  expect_match(all.equal(x, nv_convert(x, "f64")), "f64")
  expect_match(all.equal(x, values), "current is numeric")
  expect_output(str(list(a = x)), "a: AnvlArray(dtype=f32, shape=4)", fixed = TRUE)
  expect_match(try(do.call(\(x) stop("mine"), list(x)), silent = TRUE), "mine")
})

test_that("factors, dates, text and data frames are not taken for numbers", {
  others <- list(
    factor = factor(2), Date = Sys.Date(), "date-time" = Sys.time(), text = "1",
    "data frame" = data.frame(a = 1)
  )
  for (name in names(others)) {
    expect_refused(nv_scalar(1) + others[[name]], name)
    expect_refused(others[[name]] * nv_scalar(1), name)
    expect_refused(jit(\(data) data$a)(list(a = others[[name]])), paste0("`data\\$a`.*", name))
  }
  expect_identical(as.vector(f64(1) + Nile), as.vector(Nile) + 1)
})
