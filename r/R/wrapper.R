# Functions that stand in for a user's function, and the tasks that call that one.

formals_of <- function(f) {
  signature <- if (is.primitive(f)) args(f) %||% function(...) NULL else f
  as.list(formals(signature))
}

formal_names <- function(f) {
  as.character(names(formals_of(f)))
}

# A function with the formals of `f` that calls `runner(state, its own frame)`. A runner in C
# spares a third of a cached call. It gets the frame from a closure, which is quicker to make than a
# call of environment().
#
# saveRDS() stores the runner's name and the state, and no other code of the package. So a later
# release must keep each runner, and read each version of its state.
new_wrapper <- function(f, runner, ...) {
  state <- list(version = 1L, formals = formal_names(f), f = f, ...)
  body <- if (startsWith(runner, "C_")) {
    as.call(list(.Call, as.name(runner), quote(.state), call("function", NULL, NULL)))
  } else {
    call(runner, quote(.state), quote(environment()))
  }
  as.function(c(formals_of(f), body), list2env(list(.state = state), parent = topenv()))
}

wrapper_state <- function(wrapper) {
  environment(wrapper)$.state
}

# What the call with this frame was given, evaluated and named, in the order of the formals.
supplied_arguments <- function(state, frame) {
  check_version(state)
  .Call(C_supplied_arguments, state$formals, frame)
}

check_version <- function(state) {
  if (state$version != 1L) raise_error("this function was saved by a later version of swage")
}

# The same for a call of `f` with the list `args`.
match_arguments <- function(caller, f, args) {
  check_function(caller, f)
  if (!is_plain_list(args)) refuse(caller, "the arguments must be a list")
  tryCatch(
    invoke(new_wrapper(f, "supplied_arguments"), args),
    error = \(error) refuse(caller, conditionMessage(error))
  )
}

# The names of the formals of `f` that `selection` gives by name or by position.
select_formals <- function(caller, f, selection, name = deparse(substitute(selection))) {
  known <- formal_names(f)
  by_position <- is.numeric(selection) && all(selection %in% seq_along(known))
  names <- if (by_position) known[selection] else selection %||% character()
  if (!is.character(names) || !all(names %in% setdiff(known, "..."))) {
    refuse(
      caller, "`", name, "` must name formals of the function, which has ",
      ticks(setdiff(known, "...")), "; got ", ticks(setdiff(selection, setdiff(known, "...")))
    )
  }
  unique(names)
}

# Drives the task that evaluating `begin` starts. `...` are its functions, each of one tree. They
# run here, so an error or an interrupt in one crosses no frame of the library.
run_task <- function(caller, begin, ...) {
  use_r_compiler()
  depth <- task_depth(caller)
  on.exit({
    .Call(C_abandon_tasks, depth)
    if (!depth) the$locations <- NULL
  })
  force(begin)
  # A task that lacked memory, which garbage held, ends in the marker `the` and runs once more.
  for (again in list(the, NULL)) {
    while (!is.null(request <- task_next(caller, depth))) {
      result <- call_traced(caller, ...elt(request[[1L]]), request[[2L]])
      task_answer(caller, depth, result)
    }
    result <- task_end(caller, depth, again)
    if (!is.environment(result) || !identical(result, the)) break
    eval(substitute(begin), parent.frame())
  }
  result
}
