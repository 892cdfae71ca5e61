#' Map a function over an axis
#'
#' Gives a function that does what `f` would on each slice of its arguments, and stacks the results.
#' `f` is traced once, so this is far faster than a loop. Where slices disagree on a condition both
#' branches run for all of them, and a loop runs until the last is done. Slices whose
#' intermediates would take over 512 MiB together run in batches.
#'
#' @param f A function.
#' @param in_axes The axis along which to slice all the arrays among the arguments, where -1 is the
#'   last; or a list of axes by argument name, where those left out are not mapped.
#' @param out_axes The position of the new axis in each result, or a list of positions with the
#'   structure of the result.
#' @return A function with the formals of `f`.
#' @examples
#' m <- nv_matrix(1:6, nrow = 2, dtype = "f32")
#' vectorize(function(column) sum(column^2))(m)
#' vectorize(function(row, w) sum(row * w), in_axes = list(row = 1))(m, c(1, 0, -1))
#' @export
vectorize <- function(f, in_axes = -1L, out_axes = -1L) {
  check_function("vectorize", f)
  if (!is.null(names(in_axes))) in_axes <- as.list(in_axes)
  if (is.list(in_axes)) {
    if (!is_uniquely_named(in_axes)) refuse("vectorize", "a list `in_axes` must name arguments")
    if (!"..." %in% formal_names(f)) select_formals("vectorize", f, names(in_axes), "in_axes")
    in_axes <- Filter(Negate(is.null), in_axes)
  }
  check_axis_trees("vectorize", in_axes, out_axes)
  new_wrapper(f, "call_vectorized", in_axes = in_axes, out_axes = out_axes)
}

# The library sees only the arguments that may be mapped, so the others reach `f` as they are.
call_vectorized <- function(state, frame) {
  caller <- "vectorize"
  args <- supplied_arguments(state, frame)
  in_axes <- state$in_axes
  selected <- seq_along(args)
  if (is.list(in_axes)) selected <- argument_positions(caller, args, names(in_axes), "in_axes")
  run_task(
    caller, vectorize_begin(caller, args[selected], in_axes, state$out_axes),
    function(traced) {
      invoke(state$f, replace(args, selected, with_slice_names(traced, args[selected], in_axes)))
    }
  )
}

# A slice of a plain array has the names of the other axes (naming.R). `axes` is one, or a tree.
with_slice_names <- function(traced, given, axes) {
  if (typeof(traced) == "list") {
    for (i in seq_along(traced)) {
      own <- if (is.list(axes)) axes[[names(traced)[i] %||% i]] else axes
      traced[i] <- list(with_slice_names(traced[[i]], given[[i]], own))
    }
    return(traced)
  }
  labels <- attr(given, "dimnames")
  if (!is_bare(traced) || length(labels) < 2L || is.null(axes)) {
    return(traced)
  }
  others <- labels[-(if (axes < 0) length(labels) + 1L + axes else axes)]
  naming <- if (length(others) == 1L) list(names = others[[1L]]) else list(dimnames = others)
  with_naming(traced, naming)
}
