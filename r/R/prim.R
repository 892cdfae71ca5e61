#' Elementwise primitives
#'
#' The `prim_*()` functions are the strict layer under the `nv_*()` functions, and follow StableHLO
#' closely. They neither promote nor broadcast: arrays must agree in type and shape, and an R value
#' takes the type of the others only within its own category. Otherwise each does what its `nv_*()`
#' namesake does, except that `prim_div()` truncates integers, and that functions of real numbers,
#' rounding among them, take floats only.
#'
#' @param lhs,rhs,x,y,shift,deriv,yes,no Arrays or R numbers.
#' @param min,max Bounds, which may be scalars.
#' @param test An array of `bool`, which may be a scalar.
#' @param method Where a tie goes: `"nearest_even"`, or `"afz"` for away from zero.
#' @param dtype A [data type][as_dtype].
#' @return An array.
#' @examples
#' x <- nv_array(c(7L, -7L))
#' prim_div(x, nv_array(c(2L, 2L)))
#' prim_clamp(x, 0L, 5L)
#' try(prim_mul(x, 2L))
#' @name prim_elementwise
NULL

#' Primitives that make and rearrange arrays
#'
#' These are [strict][prim_elementwise] forms of the functions in [construction], [reshaping] and
#' [joining].
#'
#' @inheritParams construction
#' @param x,... Arrays or R numbers.
#' @param dtype A [data type][as_dtype].
#' @param axis,axes The axes to count, join or reverse along.
#' @param start The first count.
#' @param broadcast_axes For each axis of `x`, the axis of the result that it becomes.
#' @param perm The old axis for each new one.
#' @param padding_value A scalar.
#' @param edge_padding_low,edge_padding_high,interior_padding How much to add on each axis: before,
#'   after and between the elements.
#' @return An array.
#' @examples
#' x <- prim_iota(1, 3, "i32")
#' prim_broadcast_in_axes(x, c(2, 3), broadcast_axes = 2)
#' prim_pad(x, 0L, 1, -1, 0)
#' @name prim_layout
NULL

#' Primitives that read and replace windows
#'
#' `prim_dynamic_slice()` and `prim_dynamic_update_slice()` read and replace one block, whose start
#' is known at run time. `prim_gather()` reads many, as StableHLO's `gather` does, with axes and
#' indices that count from 1. Such starts are clamped so that the block fits. See also
#' [prim_scatter()] and [subsetting].
#'
#' @param x An array.
#' @param start_indices In `prim_static_slice()`, the first position on each axis. In
#'   `prim_gather()`, an array of integers that say where each window starts.
#' @param end_indices,strides The last position on each axis, and the steps.
#' @param ... One scalar integer per axis: where the block starts.
#' @param slice_sizes The size of a block on each axis of `x`.
#' @param update The new block.
#' @param offset_axes The axes of the result that lie within a window.
#' @param collapsed_slice_axes The axes of `x` on which a window has size 1 and the result no axis.
#' @param x_batching_axes,start_indices_batching_axes Pairs of axes that run together.
#' @param start_index_map The axis of `x` for each component of an index.
#' @param index_vector_axis The axis of `start_indices` that holds those components. One past the
#'   last makes each element an index.
#' @param indices_are_sorted Has no effect.
#' @param unique_indices Promises that no two windows overlap.
#' @return An array of the type of `x`.
#' @examples
#' x <- nv_array(c(10, 20, 30, 40))
#' prim_dynamic_slice(x, nv_scalar(2L), slice_sizes = 2)
#' prim_gather(
#'   x, nv_array(c(3L, 1L)), slice_sizes = 2, offset_axes = 2, collapsed_slice_axes = integer(),
#'   x_batching_axes = integer(), start_indices_batching_axes = integer(), start_index_map = 1,
#'   index_vector_axis = 2
#' )
#' @name prim_slices
NULL

#' Primitives that reduce, accumulate and sort
#'
#' These are [strict][prim_elementwise] forms of the functions in [reductions], [cumulative] and
#' [sorting]. Here `bool` stays `bool`: its sum is "or", and its product "and". `prim_which_max()`
#' and `prim_which_min()` pass over `NaN`. `prim_top_k()` works along the last axis.
#'
#' @inheritParams sorting
#' @param axes,axis The axes to work along.
#' @param xs A list of arrays of one shape and any types. The first is the key that orders them all.
#' @return An array. `prim_sort()` gives a list like `xs`. `prim_cummax()`, `prim_cummin()` and
#'   `prim_top_k()` give a list of `values` and, unless that is declined, `indices`.
#' @examples
#' x <- nv_array(c(3, 1, 2))
#' prim_sum(x, axes = 1)
#' prim_sort(list(x, nv_array(1:3)), axis = 1)
#' @name prim_reductions
NULL

#' Primitives of linear algebra
#'
#' `prim_dot_general()` sums products over pairs of axes. The others are [strict][prim_elementwise]
#' forms, for floats, of the functions in [factorisations] and [linear_systems].
#'
#' @inheritParams products
#' @param lhs,rhs,x,a,b Arrays or R numbers. `a` and `b` have the same number of axes.
#' @param contracting_axes,batching_axes Each a list of axes of `lhs` and as many of `rhs`: those to
#'   sum over, and those that run together.
#' @param lower Whether the triangle in use is the lower one.
#' @param left_side Whether to solve `a %*% X = b`, or else `X %*% a = b`.
#' @param unit_diagonal Whether to take the diagonal of `a` as ones.
#' @param transpose_a Whether to solve with `t(a)`.
#' @return The axes from `prim_dot_general()` are the batch, the rest of `lhs`, and the rest of
#'   `rhs`. `prim_lu()` gives both factors in one matrix, `LU`, with `pivots` and `permutation`.
#' @examples
#' x <- nv_matrix(c(1, 2, 3, 4), nrow = 2)
#' prim_dot_general(x, x, contracting_axes = list(2, 2), batching_axes = list(1, 1))
#' prim_lu(x)$LU
#' @name prim_linalg
NULL

#' The general convolution
#'
#' StableHLO's `convolution`, with axes that count from 1. See [convolution] for the usual forms.
#'
#' @inheritParams products
#' @param x,kernel Arrays of one type.
#' @param x_batch_axis,x_feature_axis,x_spatial_axes What each axis of `x` is for.
#' @param kernel_input_feature_axis,kernel_output_feature_axis,kernel_spatial_axes The same for
#'   `kernel`.
#' @param output_batch_axis,output_feature_axis,output_spatial_axes The same for the result.
#' @param window_strides The step between windows on each spatial axis.
#' @param padding A matrix with a row per spatial axis: the zeros before and after the dilated `x`.
#' @param x_dilation,kernel_dilation The distance between elements on each spatial axis.
#' @param feature_group_count,batch_group_count The kernel's output features fall into this many
#'   groups, and each sees only its part of the features of `x`, or of its batch.
#' @return An array.
#' @examples
#' prim_convolution(
#'   nv_array(c(1, 4, 9), c(1, 1, 3)), nv_array(c(-1, 1), c(1, 1, 2)),
#'   x_batch_axis = 1, x_feature_axis = 2, x_spatial_axes = 3,
#'   kernel_input_feature_axis = 2, kernel_output_feature_axis = 1, kernel_spatial_axes = 3,
#'   output_batch_axis = 1, output_feature_axis = 2, output_spatial_axes = 3,
#'   window_strides = 1, padding = cbind(1, 0), x_dilation = 1, kernel_dilation = 1
#' )
#' @name prim_convolution
NULL

#' StableHLO's operations
#'
#' For the `"stablehlo"` rule of a [primitive of your own][new_primitive]. Each records one of
#' swage's [primitives][prim_elementwise] under StableHLO's name and conventions: axes and positions
#' count from 0, and elements are in row-major order. So one rule serves every back end, and can be
#' differentiated.
#'
#' @param lhs,rhs,operand,x,min,max,on_true,on_false,... Traced values, arrays or R numbers.
#' @param n The order of the derivative of digamma, as a float.
#' @param comparison_direction `"EQ"`, `"NE"`, `"GT"`, `"GE"`, `"LT"` or `"LE"`.
#' @param compare_type `"FLOAT"`, `"SIGNED"` or `"UNSIGNED"`. Has no effect: the operands' type
#'   decides.
#' @param pred Where to take `on_true`.
#' @param dtype A [data type][as_dtype].
#' @param dimension,dimensions The axes to join or reverse along.
#' @param shape The shape of the result.
#' @param permutation The old axis for each new one.
#' @param broadcast_dimensions For each axis of `operand`, the axis of the result that it becomes.
#' @param start_indices,limit_indices,strides One entry per axis. The limit is excluded.
#' @return An array or a traced value.
#' @examples
#' prim_mirror <- new_primitive("mirror", function(x) {
#'   graph_desc_add(self, list(x = x), infer_fn = function(x) list(x))[[1]]
#' })
#' prim_mirror[["stablehlo"]] <- function(x) list(hlo_add(x, hlo_reverse(x, dimensions = 0)))
#' prim_mirror(nv_array(c(1, 2, 4)))
#' @name hlo
NULL
