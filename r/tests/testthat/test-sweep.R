# Each function of base R gives on an array what it gives on the same data in R, or an error.

swept_inputs <- list(
  list(c(3.5, -1, 0.25, 3.5), "f64"),
  list(c(0.5, NaN, 2, 0.25, 0.5), "f64"),
  list(matrix(c(4, 1, 2, 5, 7, 3), 3), "f64"),
  list(matrix(c(4, NaN, 2, 5, 7, 3), 3), "f64"),
  list(matrix(c(4, 1, 1, 3), 2), "f32"),
  list(array(c(3L, 1L, 2L, 2L), c(2, 1, 2)), "i32"),
  list(c(100L, -100L, 120L, 7L), "i8"),
  list(c(NaN, NaN, 2, 2, Inf), "f64"),
  list(matrix(c(1, 4, 2), 1), "f64"),
  list(c(3, -1, 2, 2), "i64"),
  list(matrix(c(3, 1, 2, 6), 2), "ui32"),
  list(c(TRUE, FALSE, TRUE), "bool"),
  list(2, "f64"),
  list(TRUE, "bool"),
  list(double(), "f64")
)

# Where the manual gives arrays a meaning of their own.
is_documented <- function(call, data) {
  name <- deparse(call[[1L]])
  joins <- name %in% c("cbind", "rbind", "do.call")
  multiplies <- name %in% c("crossprod", "tcrossprod")
  compares <- name %in% c("==", "!=", "<", "<=", ">", ">=")
  joins && (length(dim(data)) > 2L || !length(data)) || multiplies && !is.matrix(data) ||
    compares && anyNA(data)
}

# What must agree: the values and the shape. R is not consistent about one axis, or about NaN.
essence <- function(x) {
  if (inherits(x, "AnvlArray")) x <- if (is_arrayish(x)) as_array(x) else unclass(x)
  if (inherits(x, "integer64")) x <- structure(as.double(x), dim = dim(x))
  if (is.factor(x)) x <- as.character(x)
  values <- if (is.list(x)) lapply(unclass(x), essence) else c(unclass(x), use.names = FALSE)
  if (is.logical(values) || is.numeric(values)) values <- replace(values + 0, is.na(values), NA)
  list(values = values, dim = if (length(dim(x)) > 1L) unname(dim(x)))
}

outcome <- function(code) {
  set.seed(1)
  tryCatch(suppressWarnings(essence(code)), error = \(error) NULL)
}

# What is not traced in the result cannot be returned from the program, and goes round it.
in_trace <- function(f, x) {
  result <- NULL
  traced <- jit(\(x) {
    result <<- list(f(x))
    rapply(result, identity, "GraphBox", how = "list")
  })(x)
  fill <- \(a, b) if (inherits(a, "GraphBox")) b else if (is_plain_list(a)) Map(fill, a, b) else a
  fill(result, traced)[[1L]]
}

# For each way of calling that gave no error, whether it gave R's answer.
verdicts <- function(call, data, x) {
  f <- as.function(c(alist(x = ), call), globalenv())
  expected <- outcome(f(data))
  if (is.null(expected) || is_documented(call, data)) {
    return(logical())
  }
  actuals <- list(
    eager = outcome(f(x)), traced = outcome(in_trace(f, x)),
    plain = if (dtype_name(x) %in% c("f64", "i32", "bool")) outcome(in_trace(f, data))
  )
  agrees <- \(actual) isTRUE(all.equal(actual, expected, tolerance = 1e-5))
  vapply(actuals[lengths(actuals) > 0L], agrees, NA)
}

test_that("base R gives R's answer or an error: eagerly, traced, and on plain arguments", {
  withr::local_preserve_seed()
  local_backend("kernels")
  # Compiling each function to byte code would take a fifth of the time.
  level <- compiler::enableJIT(0)
  withr::defer(compiler::enableJIT(level))
  wrong <- character()
  answered <- cbind(eager = logical(length(swept_calls)), traced = FALSE, plain = FALSE)
  for (input in swept_inputs) {
    data <- input[[1L]]
    x <- nv_array(data, dim(data) %||% length(data)[length(data) != 1L], input[[2L]])
    for (i in seq_along(swept_calls)) {
      right <- verdicts(swept_calls[[i]], data, x)
      answered[i, names(right)] <- TRUE
      for (way in names(right)[!right]) {
        wrong <- c(wrong, paste(way, deparse1(swept_calls[[i]]), "of", deparse1(input)))
      }
    }
  }
  expect_identical(wrong, character())
  # Errors alone would keep the promise too.
  expect_gt(sum(answered[, "eager"]), 440)
  expect_gt(min(colSums(answered)), 200)
})
