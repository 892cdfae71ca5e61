# Failures to trace, which a tryCatch() in the traced function must not swallow. The program would
# hold the handler's value for all inputs, although on numbers the handler might never run.

note_failure <- function(error) {
  if (isTRUE(the$in_traced_function) && .Call(C_tracing)) the$failure <- the$failure %||% error
}

# For code of the package that has caught an error while tracing, and has found another way. To keep
# a failure that was swallowed before its attempt, it passes what `the$failure` was then.
forget_failure <- function(earlier = NULL) {
  the$failure <- earlier
}

# Evaluates the call of a function that is being traced, and raises again the first error of the
# package that was caught inside it.
without_swallowing <- function(call) {
  is_outermost <- !isTRUE(the$in_traced_function)
  earlier <- the$failure
  on.exit({
    the$failure <- if (!is_outermost) earlier %||% the$failure
    the$in_traced_function <- !is_outermost
  })
  the$in_traced_function <- TRUE
  the$failure <- NULL
  force(call)
  if (!is.null(the$failure)) stop(the$failure)
  call
}
