#' Derivatives of a function
#'
#' Each of these takes a function `f`, and gives a function with the same arguments that computes
#' its exact derivatives. They work through loops and branches, and can be nested in any order, with
#' each other and with [vectorize()]. Wrap the result in [jit()] for speed. If `f` uses R's own
#' `if`, loops or distributions, wrap it in [traceable()] first.
#'
#' The arguments in `wrt` must be R doubles, float arrays, or lists of those. An R double takes the
#' widest type with which `f` combines it. Other arguments, and variables from outside `f`, are
#' constants.
#'
#' @param f A function. Except for `jacobian()`, it gives one number: a float with no axes, or a 1
#'   by 1 matrix.
#' @param wrt The names or positions of the arguments to differentiate with respect to. `NULL` means
#'   all the arguments of a call.
#' @param mode `"backward"` passes through `f` once for each element of the result, and `"forward"`
#'   once for each element of the arguments. `"auto"` takes the one with fewer passes, but always
#'   goes backward through a [gradient of your own][prim_custom_gradient].
#' @return A function, whose result holds [arrays][nv_array]:
#'
#' * For `gradient()`, a list with an item for each argument in `wrt`, of that argument's form.
#' * For `value_and_gradient()`, `list(value, grad)`, where `grad` is that list.
#' * For `jacobian()`, such a list in place of each float array `y` that `f` gives. Its item for the
#'   argument `a` has the shape `c(shape(y), shape(a))`.
#' * For `hessian()`, a list of lists, with the part for the arguments `a` and `b` at `[[a]][[b]]`.
#' @seealso `vignette("arrays", "swage")`
#' @examples
#' f <- function(x, k) sum(k * x^3)
#' x <- nv_array(c(1, 2))
#' gradient(f, wrt = "x")(x, 2)
#' jit(value_and_gradient(f))(x, 2)$value
#' hessian(f, wrt = "x")(x, 2)$x$x
#' jacobian(function(x) x * sum(x))(x)$x
#' @export
gradient <- function(f, wrt = NULL) {
  new_derivative("gradient", f, wrt)
}

#' @rdname gradient
#' @export
value_and_gradient <- function(f, wrt = NULL) {
  new_derivative("value_and_gradient", f, wrt)
}

#' @rdname gradient
#' @export
jacobian <- function(f, wrt = NULL, mode = "auto") {
  if (!is_string(mode) || !mode %in% c("auto", "backward", "forward")) {
    refuse("jacobian", "`mode` must be \"auto\", \"backward\" or \"forward\"")
  }
  new_derivative("jacobian", f, wrt, mode = mode)
}

#' @rdname gradient
#' @export
hessian <- function(f, wrt = NULL) {
  new_derivative("hessian", f, wrt)
}

new_derivative <- function(kind, f, wrt, ...) {
  check_function(kind, f)
  new_wrapper(f, "call_derivative", kind = kind, wrt = select_formals(kind, f, wrt), ...)
}

# The library sees only the arguments in `wrt`, so the others reach `f` as they are.
call_derivative <- function(state, frame) {
  caller <- state$kind
  args <- supplied_arguments(state, frame)
  selected <- seq_along(args)
  if (length(state$wrt)) selected <- sort(argument_positions(caller, args, state$wrt, "wrt"))
  run_task(
    caller,
    switch(caller,
      gradient = gradient_begin(caller, args[selected]),
      value_and_gradient = value_and_gradient_begin(caller, args[selected]),
      jacobian = jacobian_begin(caller, args[selected], state$mode),
      hessian = hessian_begin(caller, args[selected])
    ),
    \(traced) invoke(state$f, replace(args, selected, with_namings_of(traced, args[selected])))
  )
}

#' Derivatives at a point, as linear functions
#'
#' These evaluate `f(...)`, and give its derivative there without forming the Jacobian. Leaves that
#' are not floats have no derivative, which shows as `NULL`.
#'
#' @param f,.f A function.
#' @param ... Its arguments.
#' @return `pullback()` gives a function from a cotangent, with the structure of the result, to a
#'   list named by argument. `pushforward()` gives a function that takes tangents as `.f` takes
#'   arguments, and gives the tangent of the result. `NULL`, or a tangent left out, stands for
#'   zeros. The `value_and_` forms give `list(value, pullback)` and `list(value, pushforward)`.
#' @examples
#' f <- function(x, y) x * y
#' x <- nv_array(c(1, 2))
#' pullback(f, x, x + 1)(c(1, 0))
#' pushforward(f, x, x + 1)(y = c(1, 1))
#' value_and_pullback(f, x, x)$value
#' @export
pullback <- function(f, ...) {
  linearize("pullback", "pullback", f, list(...))$pullback
}

#' @rdname pullback
#' @export
value_and_pullback <- function(f, ...) {
  linearize("value_and_pullback", "pullback", f, list(...))
}

#' @rdname pullback
#' @export
pushforward <- function(.f, ...) {
  linearize("pushforward", "pushforward", .f, list(...))$pushforward
}

#' @rdname pullback
#' @export
value_and_pushforward <- function(.f, ...) {
  linearize("value_and_pushforward", "pushforward", .f, list(...))
}

# list(value, handle of the linear function)
evaluate_point <- function(caller, point) {
  begin <- if (point$kind == "pullback") pullback_begin else pushforward_begin
  run_task(
    caller, begin(caller, point$args),
    \(traced) invoke(point$f, with_namings_of(traced, point$args))
  )
}

linearize <- function(caller, kind, f, args) {
  point <- list2env(list(kind = kind, f = f, args = match_arguments(caller, f, args)),
                    parent = emptyenv())
  result <- evaluate_point(caller, point)
  point$handle <- result[[kind]]
  signature <- if (kind == "pullback") as.function(alist(cotangent = , NULL), baseenv()) else f
  result[[kind]] <- new_wrapper(signature, "call_linear", point = point)
  result
}

call_linear <- function(state, frame) {
  point <- state$point
  args <- supplied_arguments(state, frame)
  if (is_restored(point$handle)) point$handle <- evaluate_point(point$kind, point)[[point$kind]]
  argument <- if (point$kind == "pullback") args$cotangent else if (length(args)) args
  call_function(point$kind, point$handle, argument)
}

#' Treat a value as a constant in derivatives
#'
#' @param x An array, or a [tree][trees] of them.
#' @return `x`, with derivative zero.
#' @examples
#' gradient(function(x) x * nv_stop_gradient(x))(3)
#' @name nv_stop_gradient
NULL
