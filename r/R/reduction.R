#' Reductions
#'
#' The type is kept, except that `bool` is summed and multiplied at the default integer. `nv_any()`
#' and `nv_all()` take `bool` only. Reducing no elements gives the operation's identity.
#' `nv_range()` stacks the minimum and the maximum along a new first axis.
#'
#' `sum()`, `prod()`, `max()`, `min()`, `range()`, `any()` and `all()` call these functions if their
#' first argument is an array, with `na.rm` for `nan_rm`. They reduce several arguments to one
#' result, or take `axes` and `drop` for a single one.
#'
#' @param x An array or R numbers.
#' @param axes The axes to reduce, where -1 is the last; `NULL` is all.
#' @param drop Whether the reduced axes go, or stay at size 1.
#' @param nan_rm Whether to leave out `NaN`, which otherwise reaches the result.
#' @return An array.
#' @examples
#' x <- nv_matrix(c(1, 2, NaN, 4), nrow = 2)
#' nv_sum(x, axes = 2)
#' max(x, axes = 1, na.rm = TRUE)
#' any(x > 3)
#' @name reductions
NULL

#' @export
Summary.AnvlArray <- function(..., na.rm = FALSE) {
  reduce <- switch(.Generic,
    sum = nv_sum, prod = nv_prod, max = nv_max, min = nv_min, range = nv_range,
    any = \(...) any_of("any", ...), all = \(...) all_of("all", ...)
  )
  if (inherits(..1, "GraphBox")) reduce <- as_r_reduces(.Generic, reduce)
  if (...length() == 1L || is_one_array_with_options(.Generic, ...names())) {
    return(reduce(..., nan_rm = na.rm))
  }
  if (.Generic == "range") {
    return(c(min(..., na.rm = na.rm), max(..., na.rm = na.rm)))
  }
  # Reduced by itself, an R value would be rounded to its default type.
  operands <- without_nulls(...)
  bare <- vapply(operands, \(x) !is_array(x) || is_bare(x), NA)
  if (any(bare)) operands[bare] <- promote_all(.Generic, operands)[bare]
  result <- reduce(join_vectors(.Generic, lapply(operands, reduce, nan_rm = na.rm)))
  like_operands(result, ...)
}

# R multiplies plain integers as doubles, and compares plain logicals as integers. The extreme of no
# numbers is an infinite double.
as_r_reduces <- function(generic, reduce) {
  force(reduce)
  is_extreme <- generic %in% c("max", "min", "range")
  function(x, ...) {
    if (is_bare(x) && is_extreme) x <- if (length(x)) +x else x * 1
    if (is_bare(x) && generic == "prod") x <- x * 1
    like_operands(reduce(x, ...), x)
  }
}

# Whether any argument has a name. If so, all but the first must be options.
is_one_array_with_options <- function(caller, names) {
  if (!is.null(names) && !all(names[-1L] %in% c("axes", "drop"))) {
    refuse(caller, "only `axes`, `drop` and `na.rm` may be named, the first two for a single array")
  }
  !is.null(names)
}

#' Sum rows by group
#'
#' @param x An array, whose first axis runs over the rows.
#' @param group For each row, a whole number from 1 to `n`. Any other is an error.
#' @param n The number of groups.
#' @return An array like `x` with `n` rows. A group with no rows gives 0.
#' @examples
#' nv_rowsum(nv_array(c(1, 2, 4)), group = c(3, 1, 3), n = 3)
#' @name nv_rowsum
NULL

#' Means, variances and quantiles
#'
#' Floats keep their type, and all else goes to the default float. Several axes are pooled, so the
#' variance of a matrix is one number. No values give `NaN`. `mean()`, `median()` and `quantile()`
#' call these functions, with `na.rm` for `nan_rm`, and take `axes`, `drop` and `method` by name.
#'
#' @inheritParams reductions
#' @param correction The squared deviations are divided by the count less this.
#' @param probs R numbers from 0 to 1. A vector gives the result a new first axis.
#' @param method What to take between two values: `"linear"` (R's type 7), `"lower"`, `"higher"`,
#'   `"midpoint"` or `"nearest"`.
#' @return An array.
#' @examples
#' x <- nv_matrix(c(1, 2, 3, 5, 8, 13), nrow = 3)
#' mean(x, axes = 1)
#' nv_sd(x)
#' quantile(x, c(0.1, 0.9))
#' @name statistics
NULL

#' @export
mean.AnvlArray <- function(x, trim = 0, na.rm = FALSE, ..., axes = NULL, drop = TRUE) {
  if (!is.numeric(trim) || !identical(as.double(trim), 0)) refuse("mean", "`trim` must be 0")
  check_no_dots("mean", ...)
  like_operands(nv_mean(x, axes, drop, na.rm), x)
}

#' @importFrom stats median
#' @export
median.AnvlArray <- function(x, na.rm = FALSE, ..., axes = NULL, drop = TRUE, method = "linear") {
  check_no_dots("median", ...)
  like_operands(nv_median(x, axes, drop, method, na.rm), x)
}

#' @importFrom stats quantile
#' @export
quantile.AnvlArray <- function(x, probs = array(seq(0, 1, 0.25)), na.rm = FALSE, ..., axes = NULL,
                               drop = TRUE, method = "linear") {
  check_no_dots("quantile", ...)
  like_operands(nv_quantile(x, probs, axes, drop, method, na.rm), x, .unknown = "names")
}

#' Running sums, products and extremes
#'
#' Types are as for [reductions]. `cumsum()`, `cumprod()`, `cummax()` and `cummin()` call these
#' functions.
#'
#' @param x An array or R numbers.
#' @param axis The axis to run along; `NULL` flattens `x` first.
#' @param nan_rm Whether to pass over `NaN`, which otherwise spreads forward.
#' @param indices Whether to give each extreme's position too. Among ties it is the last.
#' @return An array, or with `indices` a list of `values` and `indices`.
#' @examples
#' x <- nv_matrix(c(3, 1, 4, 1, 5, 9), nrow = 2)
#' cumsum(x)
#' nv_cummax(x, axis = 2, indices = TRUE)
#' @name cumulative
NULL

#' Sorting and searching
#'
#' `nv_sort()`, which `sort()` calls, keeps `NaN` as the greatest value; `nv_order()` gives the
#' permutation. `nv_top_k()` gives the `k` largest values, descending, on one axis where the lowest
#' of `axes` stood. `nv_which_max()` and `nv_which_min()` give the position of the first extreme.
#' Positions have the default integer type, and count through several axes in column-major order.
#'
#' @inheritParams reductions
#' @param axis The axis to sort along; `NULL` flattens `x` first.
#' @param decreasing Whether the greatest value comes first.
#' @param stable Has no effect: ties always keep their order.
#' @param k How many values to take.
#' @param axes The axes to search together; `NULL` is all.
#' @param indices Whether to give the values' positions too.
#' @param nan_rm Whether to pass over `NaN`. Otherwise the first `NaN` is the answer.
#' @return An array, or with `indices` a list of `values` and `indices`.
#' @examples
#' x <- nv_matrix(c(3, 1, 4, 1, 5, 9), nrow = 2)
#' sort(x, axis = 2, decreasing = TRUE)
#' nv_top_k(x, 2, indices = TRUE)
#' nv_which_min(x)
#' @name sorting
NULL

#' @export
sort.AnvlArray <- function(x, decreasing = FALSE, ..., axis = NULL) {
  # R's own code counts on NaN being dropped.
  if (called_by_base_r()) {
    return(sort(elements_of("sort", x), decreasing, ...))
  }
  # From plain numbers R would drop NA, which changes the shape. This makes the program refuse one.
  if (is_bare(x)) nv_convert(x == x, "bool")
  like_operands(nv_sort(x, axis = axis, decreasing = decreasing, ...), x)
}

#' Functions on the log scale
#'
#' `log(sum(exp(x)))`, `exp(x)` over its sum, the logarithm of that, `log(1 + exp(x))` and
#' `log(exp(x) + exp(y))`, with values and derivatives that do not overflow. Integers go to the
#' default float.
#'
#' @inheritParams reductions
#' @param y An array or R numbers, which broadcast with `x` as in [arithmetic].
#' @param axis The axis to sum along.
#' @return An array.
#' @examples
#' x <- nv_array(c(1000, 1001, -Inf))
#' nv_logsumexp(x)
#' nv_softmax(x)
#' nv_log1pexp(x)
#' nv_logaddexp(x, 1000)
#' @name log_scale
NULL
