# The last value of `lines`, read as the file model.R.
sourced <- function(lines, keep_source = TRUE) {
  file <- srcfilecopy("some/folder/model.R", lines)
  code <- parse(text = lines, keep.source = keep_source, srcfile = if (keep_source) file)
  eval(code, new.env(parent = globalenv()))
}

expect_located <- function(code, call, line = NULL) {
  error <- expect_refused(code)
  expect_identical(conditionCall(error), str2lang(call))
  ending <- paste0("\n  at ", if (!is.null(line)) paste0("model.R:", line, ": "), call)
  expect_true(endsWith(conditionMessage(error), ending), label = conditionMessage(error))
  invisible(error)
}

clear_two <- c(
  "function(y, i, j) {",
  "  z <- y",
  "  y[i] <- 0",
  "  z[j] <- 0",
  "  sum(y * z)",
  "}"
)

test_that("an error in a trace names the call and its line", {
  lines <- c(
    "product <- function(a, b) {",
    "  a %*% b",
    "}",
    "function(x) {",
    "  2 * product(x, x)",
    "}"
  )
  x <- nv_matrix(as.double(1:6), nrow = 2)
  error <- expect_located(jit(sourced(lines))(x), "a %*% b", 2)
  words <- conditionMessage(expect_refused(sourced(lines, FALSE)(x)))
  expect_identical(conditionMessage(error), paste0(words, "\n  at model.R:2: a %*% b"))
  expect_located(jit(sourced(lines, FALSE))(x), "a %*% b")
  expect_located(gradient(sourced(lines))(x), "a %*% b", 2)
  expect_located(jit(compiler::cmpfun(sourced(lines)))(x), "a %*% b", 2)
})

test_that("an argument has the line where it is written, not where it is used", {
  f <- sourced(c(
    "twice <- function(a) {",
    "  2 * a",
    "}",
    "function(x, y) {",
    "  twice(nv_exp(x + y))",
    "}"
  ))
  expect_located(jit(f)(f64(1:2), f64(1:3)), "x + y", 5)
  at_top <- c("twice <- function(a) {", "  2 * a", "}", "twice(nv_array(1:2) + nv_array(1:3))")
  expect_located(sourced(at_top), "nv_array(1:2) + nv_array(1:3)", 4)
})

test_that("outside a trace the message gains only a line", {
  lines <- c("function(x, y) {", "  nv_add(x, y)", "}")
  expect_located(sourced(lines)(f64(1:2), f64(1:3)), "nv_add(x, y)", 2)
  error <- expect_refused(sourced(lines, FALSE)(f64(1:2), f64(1:3)))
  expect_identical(conditionCall(error), quote(nv_add(x, y)))
  expect_no_match(conditionMessage(error), "\n")
})

test_that("two checks with one message are told apart on every back end", {
  for (backend in backends) {
    local_backend(backend)
    f <- jit(sourced(clear_two))
    error <- expect_located(f(f64(1:2), 3L, 1L), "y[i] <- 0", 3)
    expect_match(conditionMessage(error), "^\\[<-: index 3 is out of range for 2 positions")
    expect_located(f(f64(1:2), 1L, 3L), "z[j] <- 0", 4)
    expect_located(jit(sourced(clear_two, FALSE))(f64(1:2), 1L, 3L), "z[j] <- 0")
  }
})

test_that("a call that is traced again and again is written out once", {
  f <- sourced(c("function(y, i, j) {", "  for (k in 1:50) {", "    y[i] <- 0", "    y[j] <- 0",
                 "  }", "  y", "}"))
  written <- 0
  original <- format_location
  local_mocked_bindings(format_location = function(location) {
    written <<- written + 1
    original(location)
  })
  jitted <- jit(f)
  jitted(f64(1:2), 1L, 1L)
  expect_identical(written, 2)
  expect_located(jitted(f64(1:2), 1L, 3L), "y[j] <- 0", 4)
})

test_that("a check keeps its location through loops, derivatives and vectorize()", {
  f <- sourced(clear_two)
  looped <- function(y, js) {
    nv_scan(f64(0), js, \(total, j) list(carry = total + f(y, 1L, j), out = NULL))$carry
  }
  mapped <- \(y, js) vectorize(\(j) f(y, 1L, j))(js)
  for (g in list(looped, gradient(looped, wrt = "y"), mapped)) {
    expect_located(g(f64(1:2), nv_array(1:3)), "z[j] <- 0", 4)
    expect_located(jit(g)(f64(1:2), nv_array(1:3)), "z[j] <- 0", 4)
  }
})

test_that("a missing derivative names the call that has none", {
  f <- sourced(c("function(n) {", "  y <- nv_psigamma(2, n)", "  exp(y)", "}"))
  expect_located(gradient(f)(f64(1)), "nv_psigamma(2, n)", 2)
  call <- "prim_custom_gradient(list(x = x), sin, rule)"
  f <- sourced(c("rule <- function(...) list(x = NULL)", "function(x) {", call, "}"))
  expect_located(gradient(f)(f64(1)), call, 3)
})

test_that("calls that dispatch has changed come back as they were written", {
  big <- nv_array(c(.Machine$integer.max, 1L))
  totals <- c("function(x, y) {", "  a <- sum(x)", "  a + sum(y)", "}")
  expect_located(jit(sourced(totals))(nv_array(1:2), big), "sum(y)", 3)
  expect_located(jit(sourced(totals, FALSE))(nv_array(1:2), big), "sum(..., na.rm = FALSE)")

  twins <- c("function(y, z, i) {", "  y[i] <- 0", "  z[i] <- 0", "  list(y, z)", "}")
  expect_located(jit(sourced(twins))(f64(1:3), f64(1:2), 3L), "z[i] <- 0", 3)
  expect_located(jit(sourced(twins, FALSE))(f64(1:3), f64(1:2), 3L), "`*tmp*`[i] <- 0")
  by_value <- sourced("function(x, y) do.call(nv_add, list(x, y))", FALSE)
  expect_located(jit(by_value)(f64(1:2), f64(1:3)), "FUN(..., ...)")
})

test_that("a long call is shortened", {
  f <- sourced(c(
    "function(x) {",
    "  nv_if(x > 0, function() {",
    "    c(x, x)",
    "  }, function() x)",
    "}"
  ), FALSE)
  error <- expect_refused(jit(f)(f64(1)))
  expect_identical(conditionCall(error), body(f)[[2L]])
  expect_match(conditionMessage(error), "\n  at nv_if(x > 0, ..., function() x)", fixed = TRUE)
})

test_that("reading a traced value has a line too", {
  f <- sourced(c("function(x) {", "  y <- x + 1", "  if (y > 0) x else y", "}"))
  expect_refused(jit(f)(1), "^a traced value has no elements yet.*\n  at model.R:3$")
  f <- sourced(c("function(x) {", "  rowSums(x)", "}"))
  expect_located(jit(f)(diag(2)), "rowSums(x)", 2)
})

test_that("the header of exported C lists each check's location", {
  args <- list(y = nv_aval("f64", 2), i = nv_aval("i32", integer()), j = nv_aval("i32", integer()))
  header <- readLines(export_c(sourced(clear_two), args, "clear", withr::local_tempdir())[[1L]])
  expect_identical(
    grep("model.R", header, value = TRUE),
    c(" *     at model.R:3: y[i] <- 0", " *     at model.R:4: z[j] <- 0")
  )
})
