#' Reduce or scatter with a function of your own
#'
#' `prim_reduce()` combines the elements along `axes`. `prim_scatter()` writes windows of `update`
#' into `x` as StableHLO's `scatter` does, with axes and indices that count from 1; a window that
#' does not fit is dropped. `x` must agree in type with `init` or `update`, and an R value takes
#' that type only within its own category. Both can be differentiated, whatever the function.
#'
#' @param x An array.
#' @param init The scalar that `reducer` leaves any value unchanged with.
#' @param axes The axes to reduce.
#' @param reducer An associative function of two scalars.
#' @param drop Whether the reduced axes go, or stay at size 1.
#' @param scatter_indices Integers that say where each window starts.
#' @param update The new values.
#' @param update_window_axes The axes of `update` that lie within a window.
#' @param inserted_window_axes The axes of `x` on which a window has size 1 and `update` no axis.
#' @param x_batching_axes,scatter_indices_batching_axes Pairs of axes that run together.
#' @param scatter_axes_to_x_axes The axis of `x` for each component of an index.
#' @param index_vector_axis The axis of `scatter_indices` that holds those components. One past the
#'   last makes each element an index.
#' @param indices_are_sorted Has no effect.
#' @param unique_indices Promises that no two windows overlap.
#' @param update_fn A function of the old and the new scalar; `NULL` takes the new one.
#' @return An array of the type of `x`.
#' @examples
#' prim_reduce(nv_array(c(12L, 10L, 14L)), -1L, axes = 1, reducer = nv_and)
#' prim_scatter(
#'   nv_array(c(0, 0, 0)), nv_array(c(1L, 3L, 3L)), nv_array(c(1, 2, 4)),
#'   update_window_axes = integer(), inserted_window_axes = 1, x_batching_axes = integer(),
#'   scatter_indices_batching_axes = integer(), scatter_axes_to_x_axes = 1, index_vector_axis = 2,
#'   update_fn = `+`
#' )
#' @export
prim_reduce <- function(x, init, axes, reducer, drop = TRUE) {
  caller <- "prim_reduce"
  check_function(caller, reducer)
  run_task(caller, reduce_begin(caller, x, init, axes, drop), \(pair) invoke(reducer, pair))
}

#' @rdname prim_reduce
#' @export
prim_scatter <- function(x, scatter_indices, update, update_window_axes, inserted_window_axes,
                         x_batching_axes, scatter_indices_batching_axes, scatter_axes_to_x_axes,
                         index_vector_axis, indices_are_sorted = FALSE, unique_indices = FALSE,
                         update_fn = NULL) {
  caller <- "prim_scatter"
  check_flag(caller, indices_are_sorted)
  update_fn <- update_fn %||% \(old, new) new
  check_function(caller, update_fn)
  run_task(
    caller,
    scatter_begin(
      caller, x, scatter_indices, update, update_window_axes, inserted_window_axes, x_batching_axes,
      scatter_indices_batching_axes, scatter_axes_to_x_axes, index_vector_axis, unique_indices
    ),
    \(pair) invoke(update_fn, pair)
  )
}
