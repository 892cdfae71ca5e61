#' Compile a function
#'
#' `jit()` gives a function that traces and compiles `f` at the first call for each key, and runs
#' the compiled program from then on. The key is the structure of the arguments, the types and
#' shapes of their arrays and R numbers, the names of the latter, the static values, the device, the
#' default data types and the [back end][backends].
#'
#' The variables that `f` and your functions below it read from outside are constants of the
#' program. If one has changed, the next call drops the programs and traces again, so pass as an
#' argument what changes often. What `f` assigns with `<<-` is no change. The variables of packages,
#' and files, are read once. Drawing from R's generator in a trace is an error: use a
#' [sampler][random], or pass the draws.
#'
#' While it is traced, `f` receives traced values (class `GraphBox`) whose elements are not known. R
#' loops unroll and R's `if` needs static values: see [nv_if()] for control flow in the program.
#' Called inside another trace, a jitted function is just `f`.
#'
#' A jitted function survives [saveRDS()], and then compiles anew.
#'
#' @param f A function of arrays, R numbers, and [trees] of them. For the last two, a jitted one.
#' @param static The names or positions of formals whose values reach `f` as they are. They may not
#'   hold arrays, external pointers or environments, such as R6 and reference-class objects.
#' @param cache_size How many programs to keep for each back end.
#' @param device A [device][nv_device] to which inputs and constants are copied. By default the
#'   program runs where its arrays are.
#' @param ... For `jit()`, `donate`: the names of formals whose arrays may lend their memory to a
#'   result of the same type and shape, and cannot be used after that. For `jit_explain()`, the
#'   arguments of a call.
#' @param backend The name of a back end.
#' @return `jit()` gives a `JitFunction` with the formals of `f`, and `jit_cache_size()` the number
#'   of its programs. `jit_explain()` gives a list of the `backend` that the call would use, the
#'   `reason`, the `graph`, the `code` in StableHLO or C, and the `tier` that would run it now:
#'   `"interpreted"` or `"compiled"`. Its `unrolled` is a data frame of the loops of [plain
#'   R][traceable] that could not be traced once, with the `line`, the `loop` and the `reason`.
#' @examples
#' f <- jit(function(x, times) x * times, static = "times")
#' f(nv_array(1:3), times = 2L)
#' f(nv_array(4:6), times = 2L)
#' jit_cache_size(f)
#' jit_explain(f, nv_array(1:3), 2L)[c("backend", "graph")]
#' @export
jit <- function(f, static = character(), cache_size = 100L, device = NULL, ...) {
  check_function("jit", f)
  options <- list(...)
  if (length(options) && !identical(names(options), "donate")) {
    refuse(
      "jit", "`...` takes only `donate`, by name",
      if ("backend" %in% names(options)) "; choose a back end with with_backend()"
    )
  }
  static <- select_formals("jit", f, static)
  donate <- select_formals("jit", f, options$donate, "donate")
  if (any(donate %in% static)) {
    refuse("jit", ticks(intersect(donate, static)), " cannot be both static and donated")
  }
  if (!is_count(cache_size) || cache_size < 1) {
    refuse("jit", "`cache_size` must be a whole number of at least 1")
  }
  # src/jit.c knows these by their positions.
  jitted <- new_wrapper(
    f, "C_call_jitted",
    static = static, donate = donate, cache = empty_owner(), cache_size = cache_size,
    device = if (!is.null(device)) parse_device("jit", device)
  )
  class(jitted) <- "JitFunction"
  jitted
}

# The runner of the functions that the first release saved.
call_jitted <- function(state, frame) {
  .Call(C_call_jitted, state, frame)
}

# C calls this for a call whose program is not cached.
trace_jitted <- function(state, frame) {
  args <- supplied_arguments(state, frame)
  if (is_tracing()) invoke(state$f, args) else run_jit_task("jit", state, args, lookup = FALSE)
}

run_jit_task <- function(caller, state, args, lookup) {
  is_static <- names_or_blank(args) %in% state$static
  traced_keys <- NULL
  on.exit({
    if (!is.null(traced_keys)) {
      watch_programs(state, traced_keys, watch_variables(state$f, traced_keys))
    }
    trim_keys(caller, state)
  })
  run_task(caller, jit_begin(caller, state, args, lookup), function(traced) {
    keys <- latest_keys(state)
    traced[!is_static] <- with_namings_of(traced[!is_static], args[!is_static])
    the$unrolled <- NULL
    result <- invoke(state$f, traced)
    if (!is.null(the$unrolled)) `attr<-`(state$cache, "unrolls", TRUE)
    # The old watches do not cover the new program, and an interrupt may come before the next.
    traced_keys <<- keys
    distrust_programs(state)
    result
  })
}

jit_state <- function(caller, f) {
  if (!inherits(f, "JitFunction")) refuse(caller, "`f` must be a jitted function")
  wrapper_state(f)
}

#' @rdname jit
#' @export
jit_cache_size <- function(f, backend = active_backend()) {
  count_programs("jit_cache_size", jit_state("jit_cache_size", f), backend)
}

#' @rdname jit
#' @export
jit_explain <- function(f, ...) {
  caller <- "jit_explain"
  state <- jit_state(caller, f)
  args <- match_arguments(caller, f, list(...))
  the$unrolled <- NULL
  facts <- describe_executable(caller, run_jit_task(caller, state, args, lookup = TRUE))
  facts$graph <- new_graph(facts$graph)
  # A cached program does not hold the reasons, so a function that has had any is traced again.
  if (is.null(the$unrolled) && isTRUE(attr(state$cache, "unrolls"))) {
    run_jit_task(caller, replace(state, "cache", list(empty_owner())), args, lookup = TRUE)
  }
  none <- data.frame(line = character(), loop = character(), reason = character())
  c(facts[c("backend", "reason", "graph", "code", "tier")], list(unrolled = the$unrolled %||% none))
}

#' @export
print.JitFunction <- function(x, ...) {
  cat("<JitFunction>\n")
  print(wrapper_state(x)$f, ...)
  invisible(x)
}
