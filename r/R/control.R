#' Branches and loops in a program
#'
#' These work on traced values, where R's `if`, `while` and `for` do not, and also outside a trace.
#' Each function is traced, not run step by step, and may close over anything. Nothing is promoted:
#' the [trees], data types and shapes of the two branches must agree, as must those of a loop's
#' state before and after a step. An R value takes the type that the other branch or the body gives
#' it. The `prim_` functions are the same.
#'
#' @param pred A scalar `bool`.
#' @param true,false Functions without arguments.
#' @param init The state before the first step: for `nv_while()` a named list, for `nv_scan()` any
#'   tree.
#' @param cond A function that takes the items of the state by name, and gives a scalar `bool`.
#' @param body For `nv_while()`, a function like `cond` that gives the next state. For `nv_scan()`,
#'   a function of the state and one slice of `xs` that gives `list(carry = , out = )`, where `out`
#'   is a tree or `NULL`.
#' @param xs A tree of arrays to step through along their first axis, or `NULL`.
#' @param steps The number of steps; by default the size of that axis.
#' @param reverse Whether to step from the last position to the first.
#' @return `nv_if()` gives the result of a branch, and `nv_while()` the last state. `nv_scan()`
#'   gives `list(carry, out)`, with each step's `out` stacked along a new first axis.
#' @examples
#' x <- nv_scalar(-2)
#' nv_if(x > 0, function() x, function() -x)
#' nv_while(list(n = 1L), function(n) n < 100L, function(n) list(n = n * 2L))
#' nv_scan(0, c(1, 2, 3), function(total, x) list(carry = total + x, out = total))
#' @name control_flow
NULL

run_if <- function(caller, pred, true, false) {
  check_function(caller, true)
  check_function(caller, false)
  run_task(caller, if_begin(caller, pred), \(nothing) true(), \(nothing) false())
}

run_while <- function(caller, init, cond, body) {
  if (!is.list(init) || !length(init) || !is_uniquely_named(init)) {
    refuse(caller, "`init` must be a list of one or more items with distinct names")
  }
  check_function(caller, cond)
  check_function(caller, body)
  run_task(
    caller, while_begin(caller, init), \(state) invoke(cond, state), \(state) invoke(body, state)
  )
}

run_scan <- function(caller, init, xs, body, steps, reverse) {
  check_function(caller, body)
  if (!length(tree_leaves(caller, xs))) xs <- NULL
  step <- function(argument) {
    result <- body(argument[[1L]], argument[[2L]])
    if (!is_plain_list(result) || !identical(sort(names(result)), c("carry", "out"))) {
      refuse(caller, "`body` must return list(carry = , out = )")
    }
    result[c("carry", "out")]
  }
  run_task(caller, scan_begin(caller, init, xs, steps, reverse), step)
}

#' @rdname control_flow
#' @export
nv_if <- function(pred, true, false) {
  run_if("nv_if", pred, true, false)
}

#' @rdname control_flow
#' @export
nv_while <- function(init, cond, body) {
  run_while("nv_while", init, cond, body)
}

#' @rdname control_flow
#' @export
nv_scan <- function(init, xs = NULL, body, steps = NULL, reverse = FALSE) {
  run_scan("nv_scan", init, xs, body, steps, reverse)
}

#' @rdname control_flow
#' @export
prim_if <- function(pred, true, false) {
  run_if("prim_if", pred, true, false)
}

#' @rdname control_flow
#' @export
prim_while <- function(init, cond, body) {
  run_while("prim_while", init, cond, body)
}

#' @rdname control_flow
#' @export
prim_scan <- function(init, xs, body, steps, reverse = FALSE) {
  run_scan("prim_scan", init, xs, body, steps, reverse)
}
