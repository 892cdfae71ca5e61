#' Read or replace part of an array
#'
#' There is one subscript per axis, and axes left out at the end are taken whole: `m[2]` is the
#' second row. Several vectors combine as in base R. There is no `drop`.
#'
#' | Subscript | Selects | The axis |
#' |---|---|---|
#' | empty | everything | stays |
#' | one number, or an integer array with no axes | that position | goes |
#' | `a:b` written in place, also `2:2` | that range | stays |
#' | a vector, a factor, [arr()], or an integer array with one axis | those positions | stays |
#' | a matrix or larger array of indices | those positions | becomes its axes |
#' | negative R numbers | all other positions | stays |
#' | one logical or `bool` per position | those that are true | stays |
#'
#' So `table[tokens, ]` has a row of `table` for each element of the matrix `tokens`, along a third
#' axis. That comma is needed, since two more can be the only subscript, and give one axis: a mask
#' in the shape of `x`, and an integer matrix with a column for each axis of `x`.
#'
#' On a plain R argument of a traced function, `[` means what it does in R: `m[2]` is the second
#' element, names select, a matrix of indices on one axis counts as a vector, and axes of size 1 go
#' unless `drop = FALSE`.
#'
#' An R number out of range is an error. An index in an array or a traced value is known only at run
#' time. Out of range, a read of floats gives `NaN` and passes no gradient; any other read, and a
#' write, is an error. A negative subscript that leaves elements out must be `static`, and a traced
#' mask can only be assigned a scalar, since the size of the selection would be unknown; see
#' [nv_ifelse()].
#'
#' @param x An array.
#' @param ... Subscripts. In the `nv_` functions, `!!!` splices a list of them, or of quosures.
#' @param value A scalar, or values in the shape of the selection. It is brought to the type of `x`,
#'   and narrowing is an error. Among repeated indices the last wins.
#' @param inplace Whether to spend `x`, so that the result can reuse its memory. An error in a
#'   trace, where the compiler does so by itself.
#' @param axis,index One axis, and its subscript.
#' @param start_indices,end_indices,strides One entry per axis. Both ends are included.
#' @return An array of the type of `x`.
#' @examples
#' m <- nv_matrix(1:6, nrow = 2)
#' m[2, ]
#' m[, -1]
#' m[m > 4L]
#' m[, matrix(c(3, 1, 1, 2), 2)]
#' m[1, 2:3] <- 0L
#' nv_select(m, axis = -1, index = c(3, 1))
#' nv_static_slice(m, c(1, 1), c(2, 3), strides = c(1, 2))
#' @name subsetting
NULL

#' @rdname subsetting
#' @export
nv_subset <- function(x, ...) {
  read_part("nv_subset", x, spliced_subscripts(substitute(list(...)), environment()))
}

#' @rdname subsetting
#' @export
nv_subset_assign <- function(x, ..., value, inplace = FALSE) {
  subscripts <- spliced_subscripts(substitute(list(...)), environment())
  replace_part("nv_subset_assign", x, subscripts, value, inplace)
}

# On a small array each call of an R function adds a tenth to these two. So they skip their stubs,
# and first ask about their caller with a primitive in place of parent.frame().

#' @rdname subsetting
#' @export
`[.AnvlArray` <- function(x, ...) {
  subscripts <- .Call(C_subscripts, substitute(list(...)), environment())
  in_base <- .Call(C_in_base_r, pos.to.env(-1L))
  if (in_base && called_by_base_r() && !can_stay_traced(x, subscripts)) {
    subset_as_r(x, ...)
  } else if (!inherits(x, "GraphBox")) {
    .Call(C_call, "read_part", list("[", x, subscripts))
  } else if (needs_r_subscripts(x, subscripts)) {
    subset_plain(x, subscripts, ...)
  } else {
    keep_bare(read_part("[", x, subscripts), list(x))
  }
}

#' @rdname subsetting
#' @export
`[<-.AnvlArray` <- function(x, ..., inplace = FALSE, value) {
  subscripts <- .Call(C_subscripts, substitute(list(...)), environment())
  in_base <- .Call(C_in_base_r, pos.to.env(-1L))
  if (in_base && called_by_base_r() && !can_stay_traced(x, subscripts)) {
    replace_as_r(x, ..., value = value)
  } else if (is_bare(x)) {
    replace_plain(x, subscripts, value, inplace)
  } else {
    .Call(C_call, "replace_part", list("[<-", x, subscripts, value, inplace))
  }
}

# The code of base R, as in replace() and sample(), means by a subscript what R means: `m[2]` is an
# element, and positions and values recycle. So R applies the subscripts to an array of positions,
# and the result says which elements go where. What no array can hold comes back as R data.

# R cannot apply a traced subscript. The array can, if it takes that subscript as R would.
can_stay_traced <- function(x, subscripts) {
  traced <- vapply(subscripts, inherits, NA, "GraphBox")
  any(traced) && !any(are_grids(x, subscripts)) &&
    (length(subscripts) == naxes(x) || identical(dim(subscripts[[1L]]), dim(x)))
}

take <- function(elements, positions) {
  sizes <- dim(positions) %||% if (length(positions) == 1L) integer() else length(positions)
  nv_reshape(nv_subset(elements, array(positions)), sizes)
}

subset_as_r <- function(x, ...) {
  positions <- positions_in(x)[...]
  if (anyNA(positions)) {
    return(elements_of("[", x)[...])
  }
  part <- take(nv_flatten(x), positions)
  if (is_bare(x)) shaped_like(part, positions, attr(x, "unknown")) else part
}

replace_as_r <- function(x, ..., value) {
  positions <- positions_in(x)
  positions[...] <- length(x) + seq_along(value)
  fits <- is_array(value) || is.double(value) || is_arrayish(value) && !anyNA(value)
  if (fits && !anyNA(positions) && identical(names(positions), attr(x, "names"))) {
    whole <- take(c(nv_flatten(x), if (is_array(value)) nv_flatten(value) else c(value)), positions)
    return(if (is_bare(x)) shaped_like(whole, positions, attr(x, "unknown"), value) else whole)
  }
  x <- elements_of("[<-", x)
  x[...] <- if (is_array(value)) elements_of("[<-", value) else value
  x
}
