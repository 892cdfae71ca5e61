#' Bring an array back to R
#'
#' Floats become doubles and `bool` logicals. `i64`, `ui32` and `ui64` become [bit64::integer64],
#' and the other integer types R's integers. `as_array()`, `as.array()` and `as.matrix()` keep the
#' shape as `dim`; `as.vector()`, `as.double()`, `as.integer()`, `as.logical()` (of `bool` only) and
#' `bit64::as.integer64()` (of integers only) give flat vectors. A traced value has no elements to
#' bring back.
#'
#' @param x An array.
#' @param check `"warn"`, `"err"` or `FALSE`: what to do about values that R misreads, which are the
#'   least `i32` and `i64`, and `ui64` from 2^63 on.
#' @param row_major Whether the last axis runs fastest, not the first.
#' @param ... Passed to methods.
#' @return R data; from `as_raw()` the little-endian bytes.
#' @examples
#' x <- nv_matrix(1:4, nrow = 2, dtype = "i8")
#' as_array(x)
#' as.double(x)
#' as_raw(x, row_major = TRUE)
#' @export
as_array <- function(x, ...) {
  UseMethod("as_array")
}

#' @rdname as_array
#' @export
as_array.AnvlArray <- function(x, check = "warn", ...) {
  read_array("as_array", x, check, TRUE)
}

#' @rdname as_array
#' @export
as_raw <- function(x, ...) {
  UseMethod("as_raw")
}

#' @rdname as_array
#' @export
as_raw.AnvlArray <- function(x, row_major = FALSE, ...) {
  read_raw("as_raw", x, row_major)
}

# bit64 takes long to load, so that waits until its methods are needed. Under R 4.6 it would
# announce that it replaces a method of the package tools.
mark_integer64 <- function(x) {
  if (!isNamespaceLoaded("bit64")) suppressPackageStartupMessages(loadNamespace("bit64"))
  oldClass(x) <- oldClass(bit64::integer64())
  x
}

# The elements for the code of base R: a vector, or with more than one axis an R array. They are
# never integer64, whose bits most of that code would take for doubles.
elements_of <- function(caller, x) {
  elements <- read_array(caller, x, "warn", naxes(x) > 1L)
  if (!inherits(elements, "integer64")) {
    return(elements)
  }
  doubles <- .subset(x, seq_along(x))
  if (any(abs(doubles) >= 2^53)) {
    refuse(caller, "R's doubles cannot hold integers from 2^53 on; as_array() gives integer64")
  }
  structure(doubles, dim = dim(elements))
}

#' @export
as.array.AnvlArray <- function(x, ...) {
  if (called_by_base_r()) as.array(elements_of("as.array", x)) else as_array(x, ...)
}

#' @export
as.matrix.AnvlArray <- function(x, ...) {
  if (called_by_base_r()) {
    return(as.matrix(elements_of("as.matrix", x)))
  }
  if (naxes(x) != 2L) refuse("as.matrix", "`x` must have two axes, not ", naxes(x))
  as_array(x, ...)
}

#' @export
as.vector.AnvlArray <- function(x, mode = "any") {
  values <- read_array("as.vector", x, "warn", FALSE)
  any_mode <- identical(mode, "any")
  if ((is.object(values) || !any_mode) && called_by_base_r()) {
    return(as.vector(elements_of("as.vector", x), mode))
  }
  if (!any_mode) refuse("as.vector", "`mode` must be \"any\"")
  values
}

#' @export
as.double.AnvlArray <- function(x, check = "warn", ...) {
  as.double(read_array("as.double", x, check, FALSE))
}

#' @export
as.integer.AnvlArray <- function(x, check = "warn", ...) {
  as.integer(read_array("as.integer", x, check, FALSE))
}

#' @export
as.logical.AnvlArray <- function(x, check = "warn", ...) {
  values <- read_array("as.logical", x, check, FALSE)
  if (!is.logical(values)) refuse("as.logical", "`x` must be bool, not ", dtype(x))
  values
}

#' @rawNamespace S3method(bit64::as.integer64, AnvlArray, as_integer64)
#' @rawNamespace S3method(bit64::as.integer64, GraphBox, as_integer64)
as_integer64 <- function(x, check = "warn", ...) {
  values <- read_array("as.integer64", x, check, FALSE)
  if (category_of(dtype(x)) != "int") {
    refuse("as.integer64", "`x` must be of an integer type, not ", dtype(x))
  }
  bit64::as.integer64(values)
}

#' @export
as.character.AnvlArray <- function(x, ...) {
  as.character(read_array("as.character", x, "warn", FALSE))
}

#' @export
as.list.AnvlArray <- function(x, ...) {
  as.list(elements_of("as.list", x))
}
