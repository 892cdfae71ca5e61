# R's types and attributes as the oracle for the functions that traceable() substitutes.

# The type and the attributes of `x`, and of all that it lists, without any number.
outline <- function(x) {
  kept <- attributes(x)
  kept <- kept[sort(setdiff(names(kept), c("call", "scaled:center", "scaled:scale")))]
  list(typeof(x), kept, if (is.list(x)) lapply(unclass(x), outline))
}

# As expect_as_r(), and the outline of the result must be R's too.
expect_all_as_r <- function(f, p = usual_points[[1L]], ...) {
  expect_as_r(f, p, ...)
  traced <- NULL
  with_backend("kernels", jit(function(p) {
    traced <<- outline(trace_plain(f, list(p))$value)
    p
  })(p))
  expect_identical(traced, outline(suppressWarnings(f(p))))
}
