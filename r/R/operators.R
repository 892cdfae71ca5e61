#' Arithmetic
#'
#' Element by element, at the operands' [common type][promotion]. The operators `+`, `-`, `*`, `/`,
#' `^`, `%%` and `%/%` call these functions. Integer overflow wraps. `nv_div()` is true division,
#' which takes integers to the default float. `nv_remainder()` has the sign of `x`, and `nv_mod()`
#' that of `rhs`. `nv_clamp()` raises `x` to `min`, then lowers it to `max`.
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
#' nv_plogis(0)
#' @name elementary
NULL

# The row of each binary operator. Calling it here, and not through its stub, saves a fifth of the
# time on a small array.
operator_rows <- list(
  "+" = "nv_add", "-" = "nv_sub", "*" = "nv_mul", "/" = "nv_div", "^" = "nv_pow",
  "%%" = "nv_mod", "%/%" = "nv_floor_div",
  "==" = "nv_eq", "!=" = "nv_ne", ">" = "nv_gt", ">=" = "nv_ge", "<" = "nv_lt", "<=" = "nv_le",
  "&" = "logical_and", "|" = "logical_or"
)

#' @export
Ops.AnvlArray <- function(e1, e2) {
  if (!missing(e2)) {
    return(.Call(C_call, operator_rows[[.Generic]], list(e1, e2)))
  }
  switch(.Generic,
    "+" = if (inherits(e1, "AnvlArray")) nv_array(e1) else e1,
    "-" = nv_negate(e1),
    "!" = logical_not(e1)
  )
}

# Against an operand with methods of its own, such as a time series, the array's win. A factor's
# codes are no numbers, though.
#' @export
chooseOpsMethod.AnvlArray <- function(x, y, mx, my, cl, reverse) {
  !inherits(y, "swage_factor")
}

# A generic with further arguments has a method of its own.
#' @export
Math.AnvlArray <- function(x, ...) {
  f <- switch(.Generic,
    abs = nv_abs, sign = nv_sign, sqrt = nv_sqrt, floor = nv_floor, ceiling = nv_ceiling,
    trunc = nv_trunc, exp = nv_exp, expm1 = nv_expm1, log1p = nv_log1p, log2 = nv_log2,
    log10 = nv_log10, cos = nv_cos, sin = nv_sin, tan = nv_tan, cospi = nv_cospi, sinpi = nv_sinpi,
    tanpi = nv_tanpi, acos = nv_acos, asin = nv_asin, atan = nv_atan, cosh = nv_cosh,
    sinh = nv_sinh, tanh = nv_tanh, acosh = nv_acosh, asinh = nv_asinh, atanh = nv_atanh,
    lgamma = nv_lgamma, gamma = nv_gamma, digamma = nv_digamma, cumsum = nv_cumsum,
    cumprod = nv_cumprod, cummax = nv_cummax, cummin = nv_cummin,
    trigamma = \(x) nv_psigamma(x, 1L),
    refuse(.Generic, "not available for arrays")
  )
  check_no_dots(.Generic, ...)
  f(x)
}

#' @export
log.AnvlArray <- function(x, base = exp(1)) {
  if (missing(base)) {
    return(nv_log(x))
  }
  # Given in the other order, R would hand each to a method under the other's name.
  if (identical(names(sys.call())[2L], "base")) refuse("log", "`base` must come after the array")
  log_base(x, base)
}

#' @export
round.AnvlArray <- function(x, digits = 0, ...) {
  check_no_dots("round", ...)
  round_digits("round", x, digits)
}

#' @export
is.finite.AnvlArray <- function(x) {
  nv_is_finite(x)
}

#' @export
is.infinite.AnvlArray <- function(x) {
  nv_is_infinite(x)
}

#' @export
is.nan.AnvlArray <- function(x) {
  nv_is_nan(x)
}

#' @export
is.na.AnvlArray <- function(x) {
  nv_is_nan(x)
}

utils::globalVariables(".Generic")
