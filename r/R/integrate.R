#' Integrals
#'
#' Integrates `f` by adaptive Gauss-Kronrod quadrature. A bound may be infinite, and `f` may be
#' singular at one. As with [stats::integrate()], a peak that is far narrower than the range, or far
#' from 0 in an infinite one, can be missed: split the range there.
#'
#' `f` is traced once, and may close over anything. The integral has derivatives of any order in
#' those values and in the bounds. Each is the integral of a derivative of `f`, to the same
#' tolerances, plus the motion of any jump or kink. It is `NaN` if that cannot be followed, as
#' inside a while loop.
#'
#' @param f A function that gives a number for each element of a vector. It is traced on a vector of
#'   one element.
#' @param lower,upper Scalars, which may be traced.
#' @param rtol,atol The estimated error is within `atol`, or `rtol` times the integral, or the
#'   integral of `abs(f)` times `1e-14` (in `f32`, `1e-4`).
#' @return A scalar. It is `NaN`, as are its derivatives, if the integral diverges or 512 panels do
#'   not reach the tolerance.
#' @examples
#' nv_integrate(\(x) exp(-x^2), -Inf, Inf)
#' gradient(\(a) nv_integrate(\(x) x^(a - 1) * exp(-x), 0, Inf))(0.5)
#' @export
nv_integrate <- function(f, lower, upper, rtol = 1e-8, atol = 0) {
  check_function("nv_integrate", f)
  run_task("nv_integrate", integrate_begin("nv_integrate", lower, upper, rtol, atol), f)
}
