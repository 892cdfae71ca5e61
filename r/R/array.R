#' Make an array from R data
#'
#' Arrays are immutable, and survive [saveRDS()] and [parallel::mclapply()]. `nv_scalar()` makes one
#' with no axes. The `_like` functions take what is `NULL` from `like`. `arr()` makes a plain R
#' array.
#'
#' Doubles are truncated at an integer type, and a value out of the type's range is an error. `NA`
#' becomes `NaN` in a float, and is otherwise an error.
#'
#' @param data Numbers or logicals, `integer64`, a data frame of numeric columns, or little-endian
#'   raw bytes, which need `shape` and `dtype`. One value fills any shape. An array comes back as it
#'   is.
#' @param shape The size of each axis; by default `dim(data)`, or else `length(data)`.
#' @param dtype A [data type][as_dtype]; by default that of [default_dtypes()] for `data`.
#' @param device A [device][nv_device]; by default [default_device()].
#' @param byrow Whether `data` is in row-major order, not R's column-major.
#' @param nrow,ncol At least one of the two, unless `data` is one value.
#' @param like An array.
#' @param ... R values, which `c()` combines.
#' @return An `AnvlArray`; from `arr()` an R array.
#' @examples
#' nv_array(1:6, shape = c(2, 3))
#' nv_scalar(0.5, "f64")
#' x <- nv_matrix(1:4, nrow = 2, dtype = "f32", byrow = TRUE)
#' nv_scalar_like(x, 2L)
#' arr(3, 1)
#' @export
nv_array <- function(data, shape = NULL, dtype = NULL, device = NULL, byrow = FALSE) {
  if (is.data.frame(data)) data <- frame_matrix("nv_array", data)
  if (inherits(data, "AnvlArray")) check_device("nv_array", data, device)
  make_array("nv_array", data, shape, dtype, device, byrow)
}

frame_matrix <- function(caller, frame) {
  usable <- vapply(frame, \(column) is.numeric(column) && !inherits(column, "integer64"), NA)
  if (!all(usable)) {
    first <- which(!usable)[[1L]]
    refuse(
      caller, "column `", names(frame)[first], "` of `data` must be numeric, not ",
      class(frame[[first]])[[1L]]
    )
  }
  if (nrow(frame) && ncol(frame)) as.matrix(frame) else array(double(), dim(frame))
}

check_device <- function(caller, x, device) {
  if (!is.null(device) && device(x) != parse_device(caller, device)) {
    refuse(caller, "the array is on ", device(x)$name, ", not ", nv_device(device)$name,
           kind = "device")
  }
}

#' @rdname nv_array
#' @export
nv_scalar <- function(data, dtype = NULL, device = NULL) {
  if (inherits(data, "AnvlArray")) check_device("nv_scalar", data, device)
  make_array("nv_scalar", data, integer(), dtype, device, FALSE)
}

#' @rdname nv_array
#' @export
nv_matrix <- function(data, nrow = NULL, ncol = NULL, dtype = NULL, device = NULL, byrow = FALSE) {
  given <- c(nrow, ncol)
  if (is.data.frame(data)) data <- frame_matrix("nv_matrix", data)
  is_sized <- length(given) || length(data) == 1L
  if (!is_sized || !all(vapply(list(nrow %||% 0, ncol %||% 0), is_count, NA))) {
    refuse("nv_matrix", "`nrow` or `ncol` must be given, as a whole number")
  }
  if (inherits(data, "AnvlArray")) check_device("nv_matrix", data, device)
  other <- if (length(data) == 1L) 1 else ceiling(length(data) / max(given, 1))
  shape <- c(nrow %||% other, ncol %||% other)
  if (inherits(data, "AnvlArray") && length(data) == 1L) {
    data <- nv_broadcast_to(nv_reshape(data, integer()), shape)
    byrow <- FALSE
  }
  make_array("nv_matrix", data, shape, dtype, device, byrow)
}

#' @rdname nv_array
#' @export
nv_array_like <- function(like, data, shape = NULL, dtype = NULL, device = NULL) {
  if (is.data.frame(data)) data <- frame_matrix("nv_array_like", data)
  make_array_like("nv_array_like", like, data, shape, dtype, device)
}

#' @rdname nv_array
#' @export
nv_scalar_like <- function(like, data, dtype = NULL, device = NULL) {
  make_array_like("nv_scalar_like", like, data, integer(), dtype, device)
}

#' @rdname nv_array
#' @export
arr <- function(..., shape = NULL) {
  values <- c(...)
  if (is.null(values) || !is.atomic(values) || is_array(values)) {
    refuse("arr", "`...` must hold R values")
  }
  shape <- parse_shape("arr", shape %||% length(values))
  if (length(values) != 1L && length(values) != prod(shape)) {
    refuse("arr", "`shape` has room for ", prod(shape), " values, not ", length(values))
  }
  array(values, shape)
}

#' Convert to another data type
#'
#' Floats are truncated at an integer type. A value that the type cannot hold is an error, as `NaN`
#' is, but an integer array that becomes unsigned wraps. An R value is built at `dtype` with all its
#' digits. [prim_convert()] checks nothing.
#'
#' @param x An array or R numbers.
#' @param dtype A [data type][as_dtype].
#' @return An array of the same shape.
#' @examples
#' nv_convert(nv_array(c(-2.7, 2.7)), "i32")
#' nv_convert(0.1, "f64")
#' @name nv_convert
NULL

#' Attributes of an array
#'
#' These also work on a traced value, which has no device, and on an [aval][nv_aval]. An R value has
#' a shape but no data type: `peek_dtype()` gives the default that it would take.
#'
#' @param x An array.
#' @param ... Not used.
#' @param convert_ok Whether R values count.
#' @return `dtype()` and `peek_dtype()` give a `DataType`; `shape()`, like `dim()`, the sizes of the
#'   axes; `naxes()` their number and `axes()` their positions; `device()` a [device][nv_device];
#'   `platform()` `"cpu"` or `"cuda"`; `backend()` the active [back end][backends], since arrays
#'   work with all. `is_arrayish()` tells whether `x` can be an operand. `await()` waits until `x`
#'   has been computed, and returns it invisibly.
#' @examples
#' x <- nv_matrix(1:6, nrow = 2)
#' dtype(x)
#' shape(x)
#' device(x)
#' peek_dtype(0.5)
#' is_arrayish("a")
#' @name attributes
NULL

#' @rdname attributes
#' @export
dtype <- function(x, ...) {
  UseMethod("dtype")
}

#' @export
dtype.default <- function(x, ...) {
  dtype_of("dtype", x)
}

#' @rdname attributes
#' @export
shape <- function(x, ...) {
  UseMethod("shape")
}

#' @export
shape.default <- function(x, ...) {
  shape_of("shape", x)
}

#' @export
dim.AnvlArray <- function(x) {
  shape_of("dim", x)
}

#' @export
length.AnvlArray <- function(x) {
  count_of("length", x)
}

#' @rdname attributes
#' @export
naxes <- function(x) {
  length(shape(x))
}

#' @rdname attributes
#' @export
axes <- function(x) {
  seq_len(naxes(x))
}

#' @rdname attributes
#' @export
device <- function(x, ...) {
  UseMethod("device")
}

#' @export
device.default <- function(x, ...) {
  device_of("device", x)
}

#' @rdname attributes
#' @export
platform <- function(x, ...) {
  UseMethod("platform")
}

#' @export
platform.default <- function(x, ...) {
  (if (is_device(x)) x else device_of("platform", x))$platform
}

#' @rdname attributes
#' @export
backend <- function(x, ...) {
  UseMethod("backend")
}

#' @export
backend.default <- function(x, ...) {
  if (!is_array(x) && !is_device(x)) refuse("backend", "`x` must be an array or a device")
  active_backend()
}

#' @rdname attributes
#' @export
await <- function(x, ...) {
  UseMethod("await")
}

#' @export
await.default <- function(x, ...) {
  await_array("await", x)
  invisible(x)
}

#' @rdname attributes
#' @export
is_arrayish <- function(x, convert_ok = TRUE) {
  check_flag("is_arrayish", convert_ok)
  if (convert_ok) is_operand(x) else is_array(x)
}

is_array <- function(x) {
  inherits(x, c("AnvlArray", "GraphBox"))
}

# Whether `x` is a traced value that has no data type yet.
is_bare <- function(x) {
  inherits(x, "GraphBox") && has_no_dtype(x)
}
