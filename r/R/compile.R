#' Compile for XLA, step by step
#'
#' `compile_pjrt()` does what [jit()] does on a miss, for the back end `"pjrt"`, and
#' `pjrt_execute()` runs the result. They need a plugin from [install_swage()].
#'
#' @param f A function.
#' @param args_flat A list with an [aval][nv_aval] for each leaf of `in_tree`, or a static value.
#' @param in_tree The [structure][trees] of the named list of arguments.
#' @param donate The names of arguments that may lend their memory to a result.
#' @param device The [device][nv_device] to compile for. Without one, it is the one device among
#'   `arg_device`, the arrays that `f` closes over and the devices that it names.
#' @param arg_device,arg_devices Under either name, the devices of the array arguments: one device,
#'   a list, or `NULL`.
#' @param fallback_device The device if nothing else decides; by default [default_device()].
#' @param default_dtypes The [default_dtypes()] while `f` is traced; by default the active ones.
#' @param executable The `exec` that `compile_pjrt()` gives.
#' @param ... Arrays: the constants, then the inputs.
#' @param simplify Whether to give a lone result as it is, and not in a list.
#' @return `pjrt_execute()` gives a list of arrays. `compile_pjrt()` gives a list of
#'   * `exec`, the program, and its `device`;
#'   * `const_arrays`, the constants on that device;
#'   * `input_dtypes`, the type at which to pass each input that is an R value and `NA` for the
#'     others, or `NULL` if there is no such input;
#'   * `out_tree`, the structure of the result, and `out_avals`, a `list(dtype, shape)` per leaf;
#'   * `phantom_specs`, which is empty.
#' @examples
#' if (length(swage_info()$plugins)) {
#'   args <- list(x = nv_aval("f64", 3))
#'   program <- compile_pjrt(function(x) x * 2, flatten(args), build_tree(args))
#'   pjrt_execute(program$exec, nv_array(c(1, 2, 3)))
#' }
#' @export
compile_pjrt <- function(f, args_flat, in_tree, donate = character(), device = NULL,
                         arg_device = NULL, fallback_device = NULL, default_dtypes = NULL,
                         arg_devices = arg_device) {
  caller <- "compile_pjrt"
  check_function(caller, f)
  args <- fill_arguments(caller, in_tree, args_flat)
  if (!is_plain_list(args)) refuse(caller, "`in_tree` must be that of a list of arguments")
  donate <- argument_positions(caller, args, donate)
  arg_devices <- if (is_device(arg_devices)) list(arg_devices) else as.list(arg_devices)
  if (!is.null(default_dtypes)) local_default_dtypes(default_dtypes)

  handle <- run_task(
    caller, compile_begin(caller, args, donate, device, arg_devices, fallback_device),
    \(traced) invoke(f, traced)
  )
  facts <- describe_executable(caller, handle)
  bare <- as.logical(facts$bare)
  dtypes <- vapply(facts$inputs, \(aval) as.character(aval$dtype), "")
  list(
    exec = structure(list(handle = handle), class = "PJRTLoadedExecutable"),
    out_tree = build_tree(facts$out_tree),
    const_arrays = facts$constants,
    out_avals = lapply(flatten(facts$out_tree), \(aval) {
      list(dtype = as.character(peek_dtype(aval)), shape = shape(aval))
    }),
    input_dtypes = if (any(bare)) replace(dtypes, !bare, NA),
    device = nv_device(facts$device),
    phantom_specs = list()
  )
}

#' @rdname compile_pjrt
#' @export
pjrt_execute <- function(executable, ..., simplify = TRUE) {
  if (!inherits(executable, "PJRTLoadedExecutable")) {
    refuse("pjrt_execute", "`executable` must be the `exec` that compile_pjrt() gives")
  }
  check_flag("pjrt_execute", simplify)
  outputs <- execute("pjrt_execute", executable$handle, list(...))
  if (simplify && length(outputs) == 1L) outputs[[1L]] else outputs
}

#' @export
print.PJRTLoadedExecutable <- function(x, ...) {
  cat("<PJRTLoadedExecutable>\n")
  invisible(x)
}

#' Lower a graph to StableHLO
#'
#' The function takes the graph's constants, then its inputs. It needs nothing of swage's, so JAX
#' and other users of StableHLO can run it: factorisations are written out, and prints are dropped.
#' If the graph checks an index or an integer total, there is one more result, of three doubles. The
#' first of them is 0 unless a check failed.
#'
#' @param graph An `AnvlGraph` from [trace_fn()].
#' @param id The function's name.
#' @param captured Must be empty: swage lowers whole functions, not regions.
#' @param donate The names of arguments that may lend their memory to a result.
#' @param donate_unaliased_outputs Has no effect: swage needs no extra parameters to own results.
#' @param platform `"cpu"` or `"cuda"`; by default that of [default_device()].
#' @param x The function that `stablehlo()` gives, or a data type.
#' @param envir The frame until whose exit the setting lasts.
#' @return `stablehlo()` gives a list of the function, the graph's constants, and an empty list.
#'   `repr()` gives the function's MLIR text. `current_platform()` gives the platform for which the
#'   rule of a [user's primitive][new_primitive] is running, and otherwise `NULL`.
#' @examples
#' graph <- trace_fn(function(x) x * 2, list(x = nv_aval("f32", 3)))
#' cat(repr(stablehlo(graph)[[1]]))
#' current_platform()
#' @export
stablehlo <- function(graph, id = "main", captured = list(), donate = character(),
                      donate_unaliased_outputs = FALSE, platform = NULL) {
  caller <- "stablehlo"
  handle <- graph_handle(caller, graph)
  if (length(captured) || identical(id, "")) {
    refuse(caller, "regions are not offered; in a rule, use nv_if(), nv_while() or nv_scan()")
  }
  check_flag(caller, donate_unaliased_outputs)
  local_platform(platform %||% lowering_platform())
  donate <- if (length(donate)) argument_positions(caller, graph$in_tree$skeleton, donate)
  text <- lower_graph(caller, handle, id, donate, current_platform())
  list(structure(list(id = id, text = text), class = "Func"), graph$constants, list())
}

#' @rdname stablehlo
#' @export
repr <- function(x) {
  if (!inherits(x, c("Func", "DataType"))) {
    refuse("repr", "`x` must be the first item of what stablehlo() gives")
  }
  format(x)
}

#' @export
format.Func <- function(x, ...) {
  x$text
}

#' @export
print.Func <- function(x, ...) {
  print_formatted(x)
}

#' @rdname stablehlo
#' @export
current_platform <- function() {
  the$platform
}

lowering_platform <- function() {
  current_platform() %||% default_device()$platform
}

#' @rdname stablehlo
#' @export
local_platform <- function(platform, envir = parent.frame()) {
  if (!is.null(platform) && !is_string(platform)) {
    refuse("local_platform", "`platform` must be a string or NULL")
  }
  former <- the$platform
  the$platform <- platform
  defer(as.call(list(assign, "platform", former, the)), envir)
  invisible(former)
}

#' Export a function as C
#'
#' Writes `name.h` and `name.c`, which need only a C compiler and libm. They define
#' `int name(const T *in..., T *out..., void *work)`, with a pointer for each input leaf and then
#' for each output leaf, all row-major. It returns 0 on success and allocates nothing; the header
#' gives the shapes and `NAME_WORK_BYTES`.
#'
#' @param f A function.
#' @param args A named list of arrays or [avals][nv_aval].
#' @param name A C identifier.
#' @param dir A folder, which is made if need be.
#' @return The paths of the two files.
#' @examples
#' paths <- export_c(function(x) sum(x^2), list(x = nv_aval("f64", 3)), "norm2", tempfile())
#' writeLines(readLines(paths[[1]]))
#' @export
export_c <- function(f, args, name, dir) {
  if (!is_string(dir)) refuse("export_c", "`dir` must be a string")
  graph <- trace_handle("export_c", f, args)
  dir.create(dir, showWarnings = FALSE, recursive = TRUE)
  export_graph("export_c", graph, name, path.expand(dir))
  file.path(dir, paste0(name, c(".h", ".c")))
}
