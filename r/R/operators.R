#' Arithmetic
#'
#' Element by element, at the operands' [common type][promotion]. The operators `+`, `-`, `*`, `/`,
#' `^`, `%%` and `%/%` call these functions. Logicals count as integers. Integer arrays wrap in `+`,
#' `-` and `*`. Dividing integers by 0 is an error, and so is a power that a signed type cannot
#' hold, such as `2L^-1L`. `nv_div()` is true division, which takes integers to the default float.
#' `nv_remainder()` has the sign of `x`, and `nv_mod()` that of `rhs`. `nv_clamp()` raises `x` to
#' `min`, then lowers it to `max`.
#'
#' Operands of different shapes line up from the first axis, and the result must have the shape of
#' one of them: `(n)` and `(1, p)` each go with `(n, p)`.
#'
#' @param lhs,rhs,x,y Arrays or R numbers.
#' @param min,max Bounds, which are brought to the type of `x`.
#' @return An array.
#' @examples
#' x <- nv_array(c(1, 2, 3))
#' x * 2 + 1
#' nv_pmax(x, 2)
#' nv_array(7L) / 2L
#' @name arithmetic
NULL

#' Signs and rounding
#'
#' Element by element; the type is kept. Base R's functions of the same name call these, and
#' `round()` also takes `digits`. `nv_abs()` refuses an unsigned type.
#'
#' @param x An array or R numbers.
#' @param method Where a tie goes: `"nearest_even"`, or `"afz"` for away from zero.
#' @return An array of the same shape.
#' @examples
#' x <- nv_array(c(-2.5, 0.5, 1.26))
#' floor(x)
#' nv_round(x, "afz")
#' round(x, 1)
#' @name rounding
NULL

#' Comparisons
#'
#' Element by element, with promotion and broadcasting as for [arithmetic]. The operators `==`,
#' `!=`, `>`, `>=`, `<` and `<=` call these functions. With `NaN` all are false but `nv_ne()`.
#' `is.finite()`, `is.infinite()`, `is.nan()` and `is.na()`, which is the same as `is.nan()`, call
#' the tests.
#'
#' @param lhs,rhs,x Arrays or R numbers.
#' @return An array of `bool`.
#' @examples
#' nv_array(c(1, 2, NaN)) > 1
#' @name comparison
NULL

#' Logic
#'
#' These are logical on `bool` and bitwise on integers; the operators `&`, `|` and `!` take `bool`
#' only. `nv_ifelse()` chooses element by element.
#'
#' @param lhs,rhs,x,y Arrays or R values, of `bool` or an integer type.
#' @param test An array of `bool`.
#' @param yes,no Arrays or R numbers, which are promoted to their common type.
#' @return An array.
#' @examples
#' x <- nv_array(1:4)
#' x > 1L & x < 4L
#' nv_and(x, 1L)
#' nv_ifelse(x > 2L, x, 0L)
#' @name logic
NULL

#' Bits
#'
#' Shifts and the number of bits set, for integers. To the right, a logical shift fills with zeros
#' and an arithmetic one with the top bit. `nv_bitcast_convert()` reads the same bits as another
#' type. A narrower type adds a first axis of pieces, low bytes first, and a wider one consumes it.
#'
#' @param x An array or R numbers.
#' @param shift The number of places, which is brought to the type of `x`.
#' @param dtype A [data type][as_dtype] other than `bool`.
#' @return An array.
#' @examples
#' nv_shift_left(nv_array(1:3), 4L)
#' nv_popcnt(255L)
#' nv_bitcast_convert(nv_scalar(1, "f32"), "ui8")
#' @name bits
NULL

#' Elementary and special functions
#'
#' Element by element. Floats keep their type, integers go to the default float, and `bool` is an
#' error. Outside a function's domain the result is `NaN`. Base R's functions of the same name call
#' these.
#'
#' @param x,y Arrays or R numbers.
#' @param deriv The order of the derivative of digamma, which may be an array.
#' @return An array of the same shape.
#' @examples
#' exp(nv_array(c(0, 1)))
#' log(nv_scalar(8), base = 2)
#' nv_erf(1)
#' @name elementary
NULL

#' @export
Ops.AnvlArray <- function(e1, e2) {
  if (missing(e2)) {
    return(apply_function(.Generic, e1))
  }
  # Not going through the stub saves a fifth of the time on a small array.
  .Call(C_call, "apply_operator", list(.Generic, e1, e2))
}

# Against an operand with methods of its own, such as a time series, the array's win. Those of a
# sparse matrix take arrays.
#' @export
chooseOpsMethod.AnvlArray <- function(x, y, mx, my, cl, reverse) {
  !is_sparse(y)
}

# A generic with further arguments has a method of its own.
#' @export
Math.AnvlArray <- function(x, ...) {
  result <- .Call(C_call, "apply_function", list(.Generic, x))
  if (...length()) check_no_dots(.Generic, ...)
  result
}

#' @export
log.AnvlArray <- function(x, base = exp(1)) {
  if (missing(base)) {
    return(apply_function("log", x))
  }
  # Given in the other order, R would hand each to a method under the other's name.
  if (identical(names(sys.call())[2L], "base")) refuse("log", "`base` must come after the array")
  name_elementwise(keep_bare(log_base(x, base), list(x, base)), x, base)
}

#' @export
round.AnvlArray <- function(x, digits = 0, ...) {
  check_no_dots("round", ...)
  if (missing(digits)) {
    return(apply_function("round", x))
  }
  name_elementwise(keep_bare(round_digits("round", x, digits), list(x)), x)
}

#' @export
is.finite.AnvlArray <- function(x) {
  apply_function("is.finite", x)
}

#' @export
is.infinite.AnvlArray <- function(x) {
  apply_function("is.infinite", x)
}

#' @export
is.nan.AnvlArray <- function(x) {
  apply_function("is.nan", x)
}

#' @export
is.na.AnvlArray <- function(x) {
  apply_function("is.na", x)
}

utils::globalVariables(".Generic")
