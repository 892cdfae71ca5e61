#' Compile a function
#'
#' `jit(f)` is a function that gives what `f` gives, but runs a compiled program in its place.
#' `jit_cache_size()` counts its programs, and `jit_explain()` shows how a call would run.
#'
#' The first call *traces* `f`: it runs `f` on placeholders (of class `GraphBox`), which have a type
#' and a shape but no numbers, and records each operation. So `if` cannot test a placeholder, and
#' each step of a `for` loop is recorded separately. Use [nv_if()] and [nv_scan()], or wrap `f` in
#' [traceable()]. Drawing from R's generator is an error too: use [swage's own][random], or pass the
#' draws as an argument.
#'
#' @section When it traces again:
#' A program is reused for arguments of the same structure, types, shapes and names. It also needs
#' the same values of the `static` arguments, and the same device, default data types and
#' [back end][backends].
#'
#' A variable that `f`, or a function of yours that it calls, reads from outside becomes a constant
#' of the program. If it has changed, the next call traces again. So pass as an argument whatever
#' changes often. swage does not notice changes in files or in the variables of packages, and
#' ignores what `f` itself assigns with `<<-`.
#'
#' A jitted function also traces again after [readRDS()]. Inside another trace it is just `f`.
#'
#' @param f For `jit()`, a function whose arguments are arrays, R numbers, or [nested lists][trees]
#'   of them. Otherwise, a jitted function.
#' @param static The names or positions of arguments that `f` gets as they are, and not as
#'   placeholders, such as a size or a string. They may not hold arrays, external pointers or
#'   environments, such as R6 and reference-class objects.
#' @param cache_size How many programs to keep for each back end.
#' @param device A [device][nv_device] to which inputs and constants are copied. By default the
#'   program runs where its arrays are.
#' @param ... For `jit()`, `donate`: the names of arguments whose arrays a result of the same type
#'   and shape may overwrite. They cannot be used after the call. For `jit_explain()`, the arguments
#'   of a call.
#' @param backend The name of a back end.
#' @return `jit()` gives a function of class `JitFunction`, with the arguments of `f`. Its results
#'   are [arrays][nv_array], which `as.double()` or [as_array()] turn into R's numbers.
#'   `jit_cache_size()` gives a number. `jit_explain()` gives a list:
#'
#' * `backend` and `reason`: the back end that the call would use, and why.
#' * `graph` and `code`: the recorded operations, and the StableHLO or C that is made from them.
#' * `tier`: whether the call would now run `"interpreted"` or `"compiled"`.
#' * `unrolled`: a data frame of the loops of [plain R][traceable] whose steps were traced
#'   separately, with the `line`, the `loop` and the `reason`.
#' @seealso `vignette("arrays", "swage")`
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
