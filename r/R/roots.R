#' Roots of equations
#'
#' Finds the `x` at which `f(x)` is 0, by Newton's method with a line search. For one unknown,
#' finite bounds at which `f` has opposite signs are a bracket, in which the search cannot get lost.
#'
#' `f` is traced once, and may close over anything. The root has derivatives of any order in those
#' values. They are implicit, and not taken through the iterations.
#'
#' @param f A differentiable function of an array like `start`, which gives as many numbers.
#' @param start Where the search begins: an array or R numbers.
#' @param lower,upper Bounds that the search stays within: `NULL`, a scalar, or an array like
#'   `start`.
#' @param rtol,atol The root is within `atol + rtol * abs(x)`, or as near as rounding allows.
#' @return An array with the shape of `start`. If no root is found it is `NaN`, as are its
#'   derivatives. A pole, a jump or an asymptote is not a root.
#' @examples
#' nv_root(\(x) cos(x) - x, 0)
#' nv_root(\(x) c(sum(x^2) - 2, x[1] - x[2]), c(1, 2))
#' gradient(\(a) nv_root(\(x) x * exp(x) - a, 1, lower = 0, upper = 10))(2)
#' @export
nv_root <- function(f, start, lower = NULL, upper = NULL, rtol = 1e-12, atol = 1e-12) {
  check_function("nv_root", f)
  run_task("nv_root", root_begin("nv_root", start, lower, upper, rtol, atol), f)
}
