#' Rearrange axes and elements
#'
#' `nv_reshape()`, which `dim<-` calls, and `nv_flatten()` keep the elements in column-major order.
#' `nv_aperm()` or `nv_transpose()` permutes the axes, as do `aperm()` and, for a matrix, `t()`.
#' `nv_squeeze()` or `nv_drop()` removes axes of size 1, and `nv_unsqueeze()` adds them. `nv_rev()`
#' and `rev()` reverse the elements along axes, and keep the shape.
#'
#' @param x An array or R numbers.
#' @param shape The new sizes. One may be -1, and is then inferred.
#' @param perm The old axis for each new one; `NULL` reverses them.
#' @param axes Axes, where -1 is the last and `NULL` all that apply. For `nv_unsqueeze()` they are
#'   positions in the result.
#' @return An array of the type of `x`.
#' @examples
#' x <- nv_reshape(nv_seq(1, 6), c(2, -1))
#' t(x)
#' nv_rev(x, axes = 2)
#' shape(nv_unsqueeze(x, c(1, -1)))
#' @name reshaping
NULL

#' @export
`dim<-.AnvlArray` <- function(x, value) {
  like_operands(if (is.null(value)) nv_flatten(x) else nv_reshape(x, value), x)
}

#' @export
aperm.AnvlArray <- function(a, perm = NULL, ...) {
  check_no_dots("aperm", ...)
  like_operands(nv_aperm(a, perm), a)
}

#' @export
t.AnvlArray <- function(x) {
  like_operands(transpose_matrix("t", x), x)
}

#' @export
rev.AnvlArray <- function(x) {
  like_operands(nv_rev(if (called_by_base_r() || is_bare(x)) nv_flatten(x) else x), x)
}

#' Bring arrays to one shape or type
#'
#' Shapes line up from the first axis, so a vector acts as a column, and sizes must agree or be 1.
#' `nv_broadcast_scalars()` changes only scalars, to the one shape that all other operands must
#' have. `nv_promote_to_common()` changes no shape, and gives all their [common type][promotion].
#'
#' @param x,... Arrays or R numbers, at least one.
#' @param shape The shape of the result.
#' @return From `nv_broadcast_to()` an array; otherwise a list of arrays, named like `...`.
#' @examples
#' nv_broadcast_to(nv_array(1:3), c(3, 2))
#' nv_broadcast_arrays(row = matrix(1:2, 1), column = 1:3)
#' nv_promote_to_common(nv_scalar(1L), 0.5)
#' @name broadcasting
NULL

#' Join or pad arrays
#'
#' Joined arrays take their [common type][promotion], and must agree in size on all other axes. A
#' scalar becomes one slice. `nv_rbind()` and `nv_cbind()` join along the first and the second axis,
#' with vectors as rows and as columns. `rbind()`, `cbind()` and, if its first argument is an array,
#' `c()` do the same, and skip `NULL`.
#'
#' @param ... Arrays or R numbers, at least one.
#' @param axis The axis to join along. `NULL` allows scalars and vectors only.
#' @param x An array.
#' @param value A scalar, which is brought to the type of `x`.
#' @param low,high,interior How much to add on each axis: before, after and between the elements. A
#'   negative `low` or `high` trims.
#' @return An array.
#' @examples
#' x <- nv_array(1:3)
#' c(x, 10L)
#' cbind(1L, x)
#' nv_pad(x, 0L, low = 1, high = 0, interior = 1)
#' @name joining
NULL

without_nulls <- function(...) {
  operands <- list(...)
  operands[!vapply(operands, is.null, NA)]
}

#' @export
c.AnvlArray <- function(..., recursive = FALSE, use.names = TRUE) {
  # R's own code, as in det(), calls c() on one number to strip its attributes.
  if (...length() == 1L && !naxes(..1) && called_by_base_r()) {
    return(like_operands(..1, ...))
  }
  like_operands(join_vectors("c", without_nulls(...)), ...)
}

#' @export
rbind.AnvlArray <- function(..., deparse.level = 1L) {
  like_operands(join_rows("rbind", without_nulls(...)), ..., .unknown = "names")
}

#' @export
cbind.AnvlArray <- function(..., deparse.level = 1L) {
  like_operands(join_columns("cbind", without_nulls(...)), ..., .unknown = "names")
}
