#' Make an array from a rule
#'
#' `nv_fill()` repeats one value, and `nv_empty()` leaves the contents unspecified. `nv_iota()`
#' counts up along one axis. `nv_seq()` steps through whole numbers, `nv_linspace()` spaces floats
#' evenly, and `nv_eye()` is the identity matrix. The `_like` functions take what is `NULL` from
#' `like`.
#'
#' @param value One value that `dtype` can hold.
#' @param shape The size of each axis; `integer()` for a scalar.
#' @param dtype A [data type][as_dtype]. By default that of [default_dtypes()] for `value`, the
#'   default integer in `nv_seq()`, and otherwise the default float.
#' @param device A [device][nv_device]; by default [default_device()].
#' @param like An array.
#' @param axis,start The axis to count along, and the first count.
#' @param from,to The two ends, which are included.
#' @param by The step; by default 1 or -1.
#' @param length_out The number of values, at least 1.
#' @param n The number of rows and of columns.
#' @return An array.
#' @examples
#' x <- nv_fill(0.5, c(2, 3), "f64")
#' nv_iota_like(x, axis = 2)
#' nv_seq(10, 1, by = -3)
#' nv_linspace(0, 1, 5)
#' nv_eye(2)
#' @name construction
NULL
