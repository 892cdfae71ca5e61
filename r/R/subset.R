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
#' | a vector, [arr()], or an integer array with one axis | those positions | stays |
#' | negative R numbers | all other positions | stays |
#' | one logical or `bool` per position | those that are true | stays |
#'
#' Two more can be the only subscript, and give one axis: a mask in the shape of `x`, and an integer
#' matrix with a column for each axis of `x`.
#'
#' An R number out of range is an error. An index in an array or a traced value is known only at run
#' time: out of range, a read takes the nearest position and a write is dropped. A traced mask can
#' only be assigned a scalar, since the size of its selection is unknown; see [nv_ifelse()].
#'
#' @param x An array.
#' @param ... Subscripts.
#' @param value A scalar, or values in the shape of the selection. It is brought to the type of `x`,
#'   and narrowing is an error. Among repeated indices the last wins on a CPU, and any on a GPU.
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
#' m[1, 2:3] <- 0L
#' nv_select(m, axis = -1, index = c(3, 1))
#' nv_static_slice(m, c(1, 1), c(2, 3), strides = c(1, 2))
#' @name subsetting
NULL

#' @rdname subsetting
#' @export
nv_subset <- function(x, ...) {
  read_part("nv_subset", x, .Call(C_subscripts, substitute(list(...)), environment()))
}

#' @rdname subsetting
#' @export
nv_subset_assign <- function(x, ..., value, inplace = FALSE) {
  subscripts <- .Call(C_subscripts, substitute(list(...)), environment())
  replace_part("nv_subset_assign", x, subscripts, value, inplace)
}

#' @rdname subsetting
#' @export
`[.AnvlArray` <- function(x, ...) {
  read_part("[", x, .Call(C_subscripts, substitute(list(...)), environment()))
}

#' @rdname subsetting
#' @export
`[<-.AnvlArray` <- function(x, ..., inplace = FALSE, value) {
  subscripts <- .Call(C_subscripts, substitute(list(...)), environment())
  replace_part("[<-", x, subscripts, value, inplace)
}

# `:` has no methods. Given an array, R complains of the raw byte that the object seems to hold.
explain_range_error <- function(error) {
  if (grepl("raw.*asReal", conditionMessage(error))) {
    refuse(
      "[", "the ends of a range must be R numbers, not arrays or traced values. Make them ",
      "`static`, or add to a range of fixed length, as in `x[i + 0:2]`"
    )
  }
}
