#' Ordinary differential equations
#'
#' Solves `dy/dt = f(t, y)` from `y0` at the first of `times`. Steps are adaptive, and need not end
#' on the times. The result has derivatives of any order in `y0`, in `times` and in whatever `f`
#' closes over. They are held to the same tolerances as the solution.
#'
#' `f` is traced, not run step by step. The program evaluates it between the first time and the
#' last, at trial states as well as on the solution, so [nv_print()] there prints seven times for
#' each try at a step, and a write out of range is an error. Derivatives add no print.
#'
#' `f` may jump at a time or a state, and derivatives include the motion of that point. They are
#' `NaN` if it cannot be followed: where the solution slides along it, or it is in a while loop. A
#' pulse such as `t > 5 & t < 6` is found. A smooth one that is shorter than a step can be missed:
#' solve up to it, and start again from there.
#'
#' @param f A function of a scalar time and a state like `y0`, that gives the state's slope.
#' @param y0 The state at the first time: a number, a vector or an array.
#' @param times A vector that never decreases, or never increases.
#' @param method `"explicit"` is Dormand and Prince's Runge-Kutta method of order 5. `"stiff"` is
#'   the Rosenbrock method RODAS, of order 4, for problems with rates far faster than the solution
#'   changes. It differentiates `f`, and factorises a dense matrix with a row for each element of
#'   `y0`.
#' @param rtol,atol A step may add an error of `atol + rtol * abs(y)` to each element. `atol` is one
#'   number, or one for each element. `rtol` counts as at least four units of rounding, which in
#'   `f32` is 5e-7.
#' @param max_steps How many steps may be tried in all.
#' @return The state at each time, stacked along a new first axis: for a vector `y0`, a matrix with
#'   a row per time, of which the first is `y0`. A row that the solver does not reach is `NaN`, as
#'   are its derivatives: after a blow-up, a `NaN` from `f` or too many steps, and if the times are
#'   out of order.
#' @references Dormand and Prince (1980). A family of embedded Runge-Kutta formulae. *Journal of
#'   Computational and Applied Mathematics* 6, 19-26.
#'
#'   Hairer and Wanner (1996). *Solving Ordinary Differential Equations II*. Springer.
#' @examples
#' nv_ode(function(t, y) c(y[2], -y[1]), c(0, 1), c(0, pi / 2, pi))
#'
#' left <- function(rate) nv_ode(function(t, y) -rate * y, 1, c(0, 2))[2]
#' gradient(left)(0.5)
#' @export
nv_ode <- function(f, y0, times, method = "explicit", rtol = 1e-6, atol = 1e-6, max_steps = 1e5) {
  check_function("nv_ode", f)
  run_task(
    "nv_ode", ode_begin("nv_ode", y0, times, method, rtol, atol, max_steps),
    \(argument) f(argument[[1L]], argument[[2L]])
  )
}
