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

test_that("what reads elements works on an array and fails in a trace, also in byte code", {
  habits <- expression(
    for (element in x) x <- element, if (x[1] > 0) 1, while (x[1] > 0) break, identical(x, x + 0),
    ifelse(x > 1, 1, 0), c(1, x), unlist(list(x, x)), sapply(1:2, \(i) x[i]), isTRUE(x[1] > 0),
    isFALSE(any(x < 0)), stopifnot(all(x > 0)), is.unsorted(x), sort.list(x), sprintf("%.2f", x),
    `length<-`(x, 1), seq(x[1]), format(x / 7, digits = 3), values[x], max(1, x), dnorm(x)
  )
  for (habit in habits) {
    f <- as.function(c(alist(x = ), habit))
    for (g in list(f, compiler::cmpfun(f))) {
      expect_identical(as.vector(g(f64(values))), f(values), label = deparse(habit))
      expect_refused(jit(g)(f64(values)), "a traced value has no elements")
    }
  }
})

test_that("what needs only the type or the shape is right in a trace too, at any length", {
  habits <- expression(
    is.numeric(m), is.numeric(m > 0), is.logical(m > 0), is.matrix(m), is.matrix(m[1, ]), isTRUE(m),
    drop(m[1:1, ]), drop(m[1:1, 1:1]), `attr<-`(m, "dim", NULL), `attr<-`(m, "dim", rev(dim(m))),
    replace(m, 2, 0), replace(m, m > 3, 0), append(m, 0, 2), seq(m), outer(m, 1:2, "+")
  )
  for (data in list(table, matrix(1:300 / 2, 3))) {
    for (habit in habits) {
      f <- \(m) eval(habit) + 0L * sum(m)
      for (g in list(f, jit(f))) {
        actual <- g(f64(data))
        expect_identical(as.vector(actual), as.vector(f(data)), label = deparse(habit))
        expect_identical(if (naxes(actual) > 1) shape(actual), dim(f(data)))
      }
    }
  }
  expect_identical(as.vector(gradient(\(m) sum(replace(m, 2, 0)))(table)$m), c(1, 0, 1, 1, 1, 1))
})

test_that("a single subscript is a row for the user, and an element for base R", {
  m <- f64(table)
  expect_identical(as.vector(m[2]), table[2, ])
  expect_identical(as.vector(lapply(list(m), `[`, 2)[[1]]), table[2, ])
  expect_identical(as.vector(Map(`[`, list(m), 2)[[1]]), table[2, ])
  expect_identical(as.vector(do.call(`[`, list(m, 2))), table[2, ])
  expect_identical(as.vector(withr::with_seed(1, sample(m))), withr::with_seed(1, sample(table)))
  expect_identical(dtype_name(replace(nv_array(table, dtype = "f32"), 1, 0)), "f32")
  expect_identical(ecdf(f64(c(1, NaN, 3)))(2), 0.5)
})

test_that("R's changes to its copy reach the array that it makes, and no other", {
  for (size in c(3, 300)) {
    data <- seq_len(size) / 2
    x <- nv_array(data, dtype = "f32")
    copy <- unclass(x)
    copy[2] <- -1
    class(copy) <- class(x)
    expect_identical(copy * 2, nv_array(replace(data, 2, -1) * 2, dtype = "f32"))
    expect_identical(as.vector(x * 2), data * 2)
  }
  # These keep the attributes of their argument.
  expect_identical(as.vector(dnorm(nv_array(1:3, dtype = "i64")) + 0), dnorm(1:3))
  expect_identical(as.vector(dnorm(nv_array(1:3, dtype = "f32")) + 0), dnorm(1:3))
})

test_that("wide integers are read as their values, and told apart beyond a double's digits", {
  for (dtype in c("i64", "ui32", "ui64")) {
    x <- nv_array(c(3e9, 1, 2), dtype = dtype)
    expect_identical(order(x), c(2L, 3L, 1L))
    expect_identical(sapply(x, identity), c(3e9, 1, 2))
    expect_identical(mapply(identity, x), c(3e9, 1, 2))
  }
  x <- nv_array(bit64::as.integer64(c("9007199254740993", "-1", "9007199254740992", "-2")))
  expect_identical(order(x), c(4L, 2L, 3L, 1L))
  expect_refused(match(2^53, x), "2\\^53")
  expect_identical(match(c(1e5, 3), nv_array(c(3, 1e5), dtype = "i64")), 2:1)
  expect_false(0.3 %in% f64(c(0.1 + 0.2, 1)))
  expect_refused(sapply(x, identity), "2\\^53")
  expect_identical(as.vector(diff(nv_array(c(200L, 3L), dtype = "ui8"))), -197L)
  expect_identical(as.vector(weighted.mean(nv_array(c(100L, 50L), dtype = "i8"), c(3L, 2L))), 80)
})

test_that("an array has no names, fields or replaceable items", {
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

test_that("an error in a trace names the user's call, and what to write", {
  y <- c(1, 2, 3)
  expect_advice <- function(f, call, advice) {
    for (g in list(f, compiler::cmpfun(f))) {
      error <- expect_refused(jit(g)(f64(2), f64(table)))
      expect_true(startsWith(conditionMessage(error), call), label = conditionMessage(error))
      expect_match(conditionMessage(error), advice, fixed = TRUE)
    }
  }
  expect_advice(\(p, m) y[1] <- p, "y[1] <- p: ", "nv_array(x)")
  expect_advice(\(p, m) pmax(y - p, 0), "pmax(y - p, 0): ", "nv_pmax()")
  expect_advice(\(p, m) rowSums(m), "rowSums(m): ", "nv_sum(x, axes = 2)")
  expect_advice(\(p, m) base::colMeans(m), "base::colMeans(m): ", "nv_mean(x, axes = 1)")
  expect_advice(\(p, m) ifelse(TRUE, p, 0), "ifelse(TRUE, p, 0): ", "nv_ifelse()")
  expect_advice(\(p, m) ifelse(m > p, p, 0), "ifelse(m > p, p, 0): ", "nv_ifelse()")
  expect_advice(\(p, m) sum(dnorm(y, p)), "dnorm(y, p): ", "nv_dnorm()")
  expect_advice(\(p, m) sapply(y, `*`, p), "sapply(y, `*`, p): ", "vectorize()")
  expect_advice(\(p, m) all.equal(p, 2), "all.equal: ", "no elements")
  expect_advice(\(p, m) nv_sum(m, drop = p > 0), "nv_sum: `drop`", "`static`")
  expect_advice(\(p, m) sd(m), "sd(m): ", "nv_sd()")
  expect_advice(\(p, m) matrix(p, 2, 2), "matrix(p, 2, 2): ", "nv_reshape()")
  expect_advice(\(p, m) apply(m, 1, sum), "apply(m, 1, sum): ", "vectorize()")
  expect_refused(jit(\(n) nv_if(n > 0, \() 1:n, \() n))(2), "`static`")
  expect_error(jit(\(n) do.call(\(n) stop("mine"), list(n)))(2), "^mine$", class = "simpleError")
})

test_that("arrays can be compared and described", {
  x <- nv_array(values, dtype = "f32")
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
