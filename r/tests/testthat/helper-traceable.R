# Base R as the oracle for traceable().

# A test on any one element, such as `p[1] > 0` or `p[2] > 1`, goes each way at one of these.
usual_points <- list(c(a = 0.3, b = 1.7, c = -0.8), c(a = -1.2, b = 0.4, c = 2.1))

# The numbers in a result of R's or of a program, with NaN for NA.
numbers_among <- function(x) {
  if (is.list(x)) {
    return(as.double(unlist(lapply(x, numbers_among))))
  }
  numbers <- as.double(if (is.factor(x)) unclass(x) else x)
  replace(numbers, is.na(numbers), NaN)
}

# The `dim` of each matrix or array in a result, and the length of each vector.
sizes_among <- function(x) {
  if (is.list(x)) unname(lapply(x, sizes_among)) else if (length(dim(x)) > 1L) dim(x) else length(x)
}

# A function with one number for a result, whose slope shows that of each number of `f`.
weighted_total <- function(f) {
  force(f)
  function(p) {
    numbers <- as.double(unlist(f(p)))
    sum(cos(seq_along(numbers)) * numbers)
  }
}

# What R gives, or its error.
result_in_r <- function(f, p) {
  tryCatch(suppressWarnings(f(p)), error = identity)
}

# Expects `f`, a function of one argument, to give in a trace what it gives in R at each of the
# points in `...`: the same numbers in the same shape, with the same `dim` and names before they
# leave traceable(). Where R raises an error, so must the program. jit_explain() must list
# `unrolled` loops. With `slopes`, the gradient must be numDeriv's wherever the result is finite, so
# keep off the kinks.
expect_as_r <- function(f, ..., unrolled = 0L, slopes = TRUE, tolerance = 1e-10,
                        backend = "kernels") {
  label <- gsub("\\s+", " ", deparse1(body(f)))
  points <- if (...length()) list(...) else usual_points
  faults <- tryCatch(
    with_backend(backend, differences_from_r(f, points, unrolled, slopes, tolerance)),
    error = conditionMessage
  )
  expect(!length(faults), paste(c(label, faults), collapse = "\n  "))
}

differences_from_r <- function(f, points, unrolled, slopes, tolerance) {
  labels <- NULL
  program <- jit(traceable(function(p) {
    value <- f(p)
    labels <<- labels_of(value)
    value
  }))
  slope <- jit(gradient(traceable(weighted_total(f))))
  faults <- lapply(points, function(p) {
    expected <- result_in_r(f, p)
    if (inherits(expected, "error")) {
      is_raised <- inherits(try(numbers_among(program(p)), silent = TRUE), "try-error")
      return(if (!is_raised) paste("R raises an error:", conditionMessage(expected)))
    }
    actual <- program(p)
    is_certain <- !any(grepl("known at run time", unlist(labels), fixed = TRUE))
    size <- sum(abs(numbers_among(expected)))
    c(
      difference("value", numbers_among(actual), numbers_among(expected), tolerance),
      difference("shape", sizes_among(actual), sizes_among(expected)),
      if (is_certain) difference("labels", labels, labels_of(expected)),
      if (slopes && is.finite(size)) {
        difference("slope", numbers_among(slope(p)), numerical_slope(f, p), 1e-6 + 1e-9 * size)
      }
    )
  })
  reasons <- jit_explain(program, points[[1L]])$unrolled$reason
  c(unlist(faults), if (length(reasons) != unrolled) c(paste(length(reasons), "unrolled"), reasons))
}

# Only R's own code may see the markers of uncertain names.
labels_of <- function(x) {
  list(attr(x, "names"), attr(x, "dim"), attr(x, "dimnames"))
}
environment(labels_of) <- asNamespace("base")

numerical_slope <- function(f, p) {
  total <- weighted_total(f)
  numDeriv::grad(\(values) suppressWarnings(total(replace(p, TRUE, values))), as.vector(p))
}

# Text for a difference, or NULL. Numbers below 1 may differ by `tolerance` itself.
difference <- function(what, actual, expected, tolerance = NULL) {
  agrees <- if (is.null(tolerance) || length(actual) != length(expected)) {
    identical(actual, expected)
  } else {
    is_near <- abs(actual - expected) <= tolerance * pmax(1, abs(expected)) & is.finite(expected)
    isTRUE(all(is_near | actual == expected | is.nan(actual) & is.nan(expected)))
  }
  shown <- \(x) deparse(x, width.cutoff = 200L, nlines = 1L)
  if (!agrees) paste0(what, ": ", shown(actual), ", but R has ", shown(expected))
}

# Expects tracing `f`, or running it at `p`, to raise an error that matches `pattern`.
expect_untraceable <- function(f, pattern, p = usual_points[[1L]]) {
  expect_error(with_backend("kernels", numbers_among(jit(traceable(f))(p))), pattern)
}

# Data for the tables of idioms.
idiom_data <- function(envir = parent.frame()) {
  z <- c(1.25, -0.45, 2.2, 0.1, 0.7, 1.9)
  ch <- c("a", "b", "c", "a", "b", "a")
  k <- c(2L, 0L, 3L, 1L, 5L, 1L)
  list2env(envir = envir, list(
    z = z, y = replace(z, 4L, NA), k = k, n = 6L, ch = ch, g = factor(ch), id = c(1, 1, 2, 3, 3, 3),
    m = cbind(one = 1, z = z, square = z^2), d = data.frame(z = z, k = k, g = factor(ch), ch = ch)
  ))
}
