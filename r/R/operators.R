#' Arithmetic
#'
#' Element by element, at the operands' [common type][promotion]. The operators `+`, `-`, `*`, `/`
#' and `^` call these functions. Integer overflow wraps. `nv_div()` is true division, which takes
#' integers to the default float; `nv_remainder()` has the sign of `x`.
#'
#' Operands of different shapes line up from the first axis, and the result must have the shape of
#' one of them: `(n)` and `(1, p)` each go with `(n, p)`.
#'
#' @param lhs,rhs,x,y Arrays or R numbers.
#' @return An array.
#' @examples
#' x <- nv_array(c(1, 2, 3))
#' x * 2 + 1
#' nv_pmax(x, 2)
#' nv_array(7L) / 2L
#' @name arithmetic
NULL

#' Comparisons
#'
#' Element by element, with promotion and broadcasting as for [arithmetic]. The operators `==`, `!=`,
#' `>`, `>=`, `<` and `<=` call these functions. With `NaN` all are false but `nv_ne()`.
#'
#' @param lhs,rhs Arrays or R numbers.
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

#' Elementary and special functions
#'
#' Element by element. Floats keep their type, integers go to the default float, and `bool` is an
#' error. Outside a function's domain the result is `NaN`. Base R's functions of the same name call
#' these.
#'
#' @param x An array or R numbers.
#' @return An array of the same shape.
#' @examples
#' exp(nv_array(c(0, 1)))
#' log(nv_scalar(8), base = 2)
#' nv_plogis(0)
#' @name elementary
NULL

#' @export
Ops.AnvlArray <- function(e1, e2) {
  if (missing(e2)) {
    return(switch(.Generic,
      "+" = e1,
      "-" = nv_negate(e1),
      "!" = logical_not("!", e1)
    ))
  }
  switch(.Generic,
    "+" = nv_add(e1, e2),
    "-" = nv_sub(e1, e2),
    "*" = nv_mul(e1, e2),
    "/" = nv_div(e1, e2),
    "^" = nv_pow(e1, e2),
    "%%" = nv_mod(e1, e2),
    "%/%" = nv_floor_div(e1, e2),
    "==" = nv_eq(e1, e2),
    "!=" = nv_ne(e1, e2),
    ">" = nv_gt(e1, e2),
    ">=" = nv_ge(e1, e2),
    "<" = nv_lt(e1, e2),
    "<=" = nv_le(e1, e2),
    "&" = logical_and("&", e1, e2),
    "|" = logical_or("|", e1, e2)
  )
}

# Against an operand with methods of its own, such as a time series, the array's win.
#' @export
chooseOpsMethod.AnvlArray <- function(x, y, mx, my, cl, reverse) {
  TRUE
}

# foo(x) is nv_foo(x). A generic that means something else has a method of its own, as log() has.
#' @export
Math.AnvlArray <- function(x, ...) {
  f <- topenv()[[paste0("nv_", .Generic)]]
  if (is.null(f)) refuse(.Generic, "not available for arrays")
  if (...length()) refuse(.Generic, "takes no further arguments for an array")
  f(x)
}

#' @export
log.AnvlArray <- function(x, base = exp(1)) {
  if (missing(base)) {
    return(nv_log(x))
  }
  # The logarithm of an R number keeps all its digits until it meets the array.
  nv_log(x) / log(base)
}

utils::globalVariables(".Generic")
