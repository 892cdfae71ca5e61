#' Find the operation that makes a NaN
#'
#' `with_checks()` evaluates `expr` so that the first operation to make a `NaN` from numbers, or to
#' index out of range, is an error. The error names the operation that you called, with its file and
#' line. This holds in jitted functions, in derivatives, and for operations outside a trace.
#'
#' * An `NA` or `NaN` that only passes through is no fault, and nor is one that a function such as
#'   [nv_dgamma()] makes on its way and does not return.
#' * If a derivative makes the `NaN`, the error names the line of the forward operation.
#' * A solver that fails says why. The function that it is given may make `NaN` at the points that
#'   the solver tries.
#' * Both sides of `ifelse()` are computed, so a `NaN` on the side that is not chosen counts.
#'
#' It is a debugger, not a safeguard. Jitted functions are traced again, and run slower. Their
#' programs without checks are kept, and cost no more than before.
#'
#' @param expr Code to run with checks.
#' @return The value of `expr`.
#' @examples
#' f <- jit(function(x) sum(sqrt(x - 2)))
#' f(c(3, 1))
#' try(with_checks(f(c(3, 1))))
#' @export
with_checks <- function(expr) {
  local_checks("nan")
  expr
}

# Until the frame `envir` exits. With "finite", an infinity from finite numbers is an error too, and
# "none" turns the checks off.
local_checks <- function(level, envir = parent.frame()) {
  local_option("swage.checks", if (level != "none") level, envir)
}

active_checks <- function() {
  getOption("swage.checks", "none")
}
