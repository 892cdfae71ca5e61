# Generated from tools/functions.def by tools/generate.R. Do not edit.

#' @rdname arithmetic
#' @export
nv_add <- function(lhs, rhs) {
  .Call(C_call, "nv_add", list(lhs, rhs))
}

#' @rdname arithmetic
#' @export
nv_sub <- function(lhs, rhs) {
  .Call(C_call, "nv_sub", list(lhs, rhs))
}

#' @rdname arithmetic
#' @export
nv_mul <- function(lhs, rhs) {
  .Call(C_call, "nv_mul", list(lhs, rhs))
}

#' @rdname arithmetic
#' @export
nv_div <- function(lhs, rhs) {
  .Call(C_call, "nv_div", list(lhs, rhs))
}

#' @rdname arithmetic
#' @export
nv_negate <- function(x) {
  .Call(C_call, "nv_negate", list(x))
}

#' @rdname arithmetic
#' @export
nv_pow <- function(x, y) {
  .Call(C_call, "nv_pow", list(x, y))
}

#' @rdname arithmetic
#' @export
nv_remainder <- function(x, y) {
  .Call(C_call, "nv_remainder", list(x, y))
}

#' @rdname arithmetic
#' @export
nv_pmax <- function(lhs, rhs) {
  .Call(C_call, "nv_pmax", list(lhs, rhs))
}

#' @rdname arithmetic
#' @export
nv_pmin <- function(lhs, rhs) {
  .Call(C_call, "nv_pmin", list(lhs, rhs))
}

#' @rdname comparison
#' @export
nv_eq <- function(lhs, rhs) {
  .Call(C_call, "nv_eq", list(lhs, rhs))
}

#' @rdname comparison
#' @export
nv_ne <- function(lhs, rhs) {
  .Call(C_call, "nv_ne", list(lhs, rhs))
}

#' @rdname comparison
#' @export
nv_gt <- function(lhs, rhs) {
  .Call(C_call, "nv_gt", list(lhs, rhs))
}

#' @rdname comparison
#' @export
nv_ge <- function(lhs, rhs) {
  .Call(C_call, "nv_ge", list(lhs, rhs))
}

#' @rdname comparison
#' @export
nv_lt <- function(lhs, rhs) {
  .Call(C_call, "nv_lt", list(lhs, rhs))
}

#' @rdname comparison
#' @export
nv_le <- function(lhs, rhs) {
  .Call(C_call, "nv_le", list(lhs, rhs))
}

#' @rdname logic
#' @export
nv_and <- function(lhs, rhs) {
  .Call(C_call, "nv_and", list(lhs, rhs))
}

#' @rdname logic
#' @export
nv_or <- function(lhs, rhs) {
  .Call(C_call, "nv_or", list(lhs, rhs))
}

#' @rdname logic
#' @export
nv_xor <- function(x, y) {
  .Call(C_call, "nv_xor", list(x, y))
}

#' @rdname logic
#' @export
nv_not <- function(x) {
  .Call(C_call, "nv_not", list(x))
}

#' @rdname logic
#' @export
nv_ifelse <- function(test, yes, no) {
  .Call(C_call, "nv_ifelse", list(test, yes, no))
}

#' @rdname elementary
#' @export
nv_sqrt <- function(x) {
  .Call(C_call, "nv_sqrt", list(x))
}

#' @rdname elementary
#' @export
nv_rsqrt <- function(x) {
  .Call(C_call, "nv_rsqrt", list(x))
}

#' @rdname elementary
#' @export
nv_cbrt <- function(x) {
  .Call(C_call, "nv_cbrt", list(x))
}

#' @rdname elementary
#' @export
nv_exp <- function(x) {
  .Call(C_call, "nv_exp", list(x))
}

#' @rdname elementary
#' @export
nv_expm1 <- function(x) {
  .Call(C_call, "nv_expm1", list(x))
}

#' @rdname elementary
#' @export
nv_log <- function(x) {
  .Call(C_call, "nv_log", list(x))
}

#' @rdname elementary
#' @export
nv_log1p <- function(x) {
  .Call(C_call, "nv_log1p", list(x))
}

#' @rdname elementary
#' @export
nv_sin <- function(x) {
  .Call(C_call, "nv_sin", list(x))
}

#' @rdname elementary
#' @export
nv_cos <- function(x) {
  .Call(C_call, "nv_cos", list(x))
}

#' @rdname elementary
#' @export
nv_tan <- function(x) {
  .Call(C_call, "nv_tan", list(x))
}

#' @rdname elementary
#' @export
nv_asin <- function(x) {
  .Call(C_call, "nv_asin", list(x))
}

#' @rdname elementary
#' @export
nv_acos <- function(x) {
  .Call(C_call, "nv_acos", list(x))
}

#' @rdname elementary
#' @export
nv_atan <- function(x) {
  .Call(C_call, "nv_atan", list(x))
}

#' @rdname elementary
#' @export
nv_sinh <- function(x) {
  .Call(C_call, "nv_sinh", list(x))
}

#' @rdname elementary
#' @export
nv_cosh <- function(x) {
  .Call(C_call, "nv_cosh", list(x))
}

#' @rdname elementary
#' @export
nv_tanh <- function(x) {
  .Call(C_call, "nv_tanh", list(x))
}

#' @rdname elementary
#' @export
nv_asinh <- function(x) {
  .Call(C_call, "nv_asinh", list(x))
}

#' @rdname elementary
#' @export
nv_acosh <- function(x) {
  .Call(C_call, "nv_acosh", list(x))
}

#' @rdname elementary
#' @export
nv_atanh <- function(x) {
  .Call(C_call, "nv_atanh", list(x))
}

#' @rdname elementary
#' @export
nv_plogis <- function(x) {
  .Call(C_call, "nv_plogis", list(x))
}

#' @rdname elementary
#' @export
nv_lgamma <- function(x) {
  .Call(C_call, "nv_lgamma", list(x))
}

#' @rdname elementary
#' @export
nv_digamma <- function(x) {
  .Call(C_call, "nv_digamma", list(x))
}

#' @rdname elementary
#' @export
nv_erf <- function(x) {
  .Call(C_call, "nv_erf", list(x))
}

#' @rdname elementary
#' @export
nv_erfc <- function(x) {
  .Call(C_call, "nv_erfc", list(x))
}

#' @rdname elementary
#' @export
nv_erf_inv <- function(x) {
  .Call(C_call, "nv_erf_inv", list(x))
}

#' @rdname nv_convert
#' @export
nv_convert <- function(x, dtype) {
  .Call(C_call, "nv_convert", list(x, dtype))
}

#' @rdname common_dtype
#' @export
common_dtype <- function(lhs_dtype, rhs_dtype) {
  .Call(C_call, "common_dtype", list(lhs_dtype, rhs_dtype))
}

#' @rdname attributes
#' @export
peek_dtype <- function(x) {
  .Call(C_call, "peek_dtype", list(x))
}

#' @rdname default_dtypes
#' @export
default_float <- function() {
  .Call(C_call, "default_float", list())
}

#' @rdname default_dtypes
#' @export
default_int <- function() {
  .Call(C_call, "default_int", list())
}

#' @rdname backends
#' @export
active_backend <- function() {
  .Call(C_call, "active_backend", list())
}

logical_and <- function(e1, e2) {
  .Call(C_call, "logical_and", list(e1, e2))
}

logical_or <- function(e1, e2) {
  .Call(C_call, "logical_or", list(e1, e2))
}

logical_not <- function(x) {
  .Call(C_call, "logical_not", list(x))
}

log_base <- function(x, base) {
  .Call(C_call, "log_base", list(x, base))
}

make_array <- function(caller, data, shape, dtype, device, byrow) {
  .Call(C_call, "make_array", list(caller, data, shape, dtype, device, byrow))
}

make_array_like <- function(caller, like, data, shape, dtype, device) {
  .Call(C_call, "make_array_like", list(caller, like, data, shape, dtype, device))
}

read_array <- function(caller, x, check, keep_dim) {
  .Call(C_call, "read_array", list(caller, x, check, keep_dim))
}

read_raw <- function(caller, x, row_major) {
  .Call(C_call, "read_raw", list(caller, x, row_major))
}

dtype_of <- function(caller, x) {
  .Call(C_call, "dtype_of", list(caller, x))
}

shape_of <- function(caller, x) {
  .Call(C_call, "shape_of", list(caller, x))
}

count_of <- function(caller, x) {
  .Call(C_call, "count_of", list(caller, x))
}

aval_of <- function(caller, x) {
  .Call(C_call, "aval_of", list(caller, x))
}

device_of <- function(caller, x) {
  .Call(C_call, "device_of", list(caller, x))
}

await_array <- function(caller, x) {
  .Call(C_call, "await_array", list(caller, x))
}

is_operand <- function(x) {
  .Call(C_call, "is_operand", list(x))
}

format_array <- function(caller, x, omit_header) {
  .Call(C_call, "format_array", list(caller, x, omit_header))
}

print_value <- function(caller, x) {
  .Call(C_call, "print_value", list(caller, x))
}

parse_dtype <- function(caller, x) {
  .Call(C_call, "parse_dtype", list(caller, x))
}

parse_shape <- function(caller, shape) {
  .Call(C_call, "parse_shape", list(caller, shape))
}

dtype_category <- function(dtype) {
  .Call(C_call, "dtype_category", list(dtype))
}

parse_device <- function(caller, device) {
  .Call(C_call, "parse_device", list(caller, device))
}

parse_backend <- function(caller, backend) {
  .Call(C_call, "parse_backend", list(caller, backend))
}

current_device <- function(caller) {
  .Call(C_call, "current_device", list(caller))
}

is_tracing <- function() {
  .Call(C_call, "is_tracing", list())
}

thread_count <- function() {
  .Call(C_call, "thread_count", list())
}

set_threads <- function(caller, n) {
  .Call(C_call, "set_threads", list(caller, n))
}

library_info <- function(caller) {
  .Call(C_call, "library_info", list(caller))
}

live_handles <- function() {
  .Call(C_call, "live_handles", list())
}

live_bytes <- function() {
  .Call(C_call, "live_bytes", list())
}

common_targets <- function(caller, args, on, fallback) {
  .Call(C_call, "common_targets", list(caller, args, on, fallback))
}

like_targets <- function(caller, args, arg, on, coerce) {
  .Call(C_call, "like_targets", list(caller, args, arg, on, coerce))
}

dtype_targets <- function(caller, args, dtype, on, coerce) {
  .Call(C_call, "dtype_targets", list(caller, args, dtype, on, coerce))
}

rdata_targets <- function(caller, args, on) {
  .Call(C_call, "rdata_targets", list(caller, args, on))
}

check_group <- function(caller, selections) {
  .Call(C_call, "check_group", list(caller, selections))
}

apply_targets <- function(caller, operands, targets) {
  .Call(C_call, "apply_targets", list(caller, operands, targets))
}

as_arrays <- function(caller, operands, targets, device) {
  .Call(C_call, "as_arrays", list(caller, operands, targets, device))
}

tree_leaves <- function(caller, x) {
  .Call(C_call, "tree_leaves", list(caller, x))
}

tree_fill <- function(caller, tree, x) {
  .Call(C_call, "tree_fill", list(caller, tree, x))
}

tree_match <- function(caller, a, b) {
  .Call(C_call, "tree_match", list(caller, a, b))
}

leaf_path <- function(caller, tree, i) {
  .Call(C_call, "leaf_path", list(caller, tree, i))
}

format_tree <- function(tree) {
  .Call(C_call, "format_tree", list(tree))
}

task_next <- function(caller, depth) {
  .Call(C_call, "task_next", list(caller, depth))
}

task_answer <- function(caller, depth, result) {
  .Call(C_call, "task_answer", list(caller, depth, result))
}

task_end <- function(caller, depth) {
  .Call(C_call, "task_end", list(caller, depth))
}

task_depth <- function(caller) {
  .Call(C_call, "task_depth", list(caller))
}

trace_begin <- function(caller, args) {
  .Call(C_call, "trace_begin", list(caller, args))
}

simplify_graph <- function(caller, graph, scalars, prune) {
  .Call(C_call, "simplify_graph", list(caller, graph, scalars, prune))
}

describe_graph <- function(caller, graph) {
  .Call(C_call, "describe_graph", list(caller, graph))
}

format_graph <- function(caller, graph, style, width) {
  .Call(C_call, "format_graph", list(caller, graph, style, width))
}

lower_graph <- function(caller, graph, id, donate, platform) {
  .Call(C_call, "lower_graph", list(caller, graph, id, donate, platform))
}

export_graph <- function(caller, graph, name, dir) {
  .Call(C_call, "export_graph", list(caller, graph, name, dir))
}

compile_begin <- function(caller, args, donate, device, arg_devices, fallback_device) {
  .Call(C_call, "compile_begin", list(caller, args, donate, device, arg_devices, fallback_device))
}

describe_executable <- function(caller, executable) {
  .Call(C_call, "describe_executable", list(caller, executable))
}

execute <- function(caller, executable, operands) {
  .Call(C_call, "execute", list(caller, executable, operands))
}

jit_begin <- function(caller, state, args, lookup) {
  .Call(C_call, "jit_begin", list(caller, state, args, lookup))
}

empty_owner <- function() {
  .Call(C_call, "empty_owner", list())
}

hold_keys <- function(caller, state, values) {
  .Call(C_call, "hold_keys", list(caller, state, values))
}

trim_keys <- function(caller, state) {
  .Call(C_call, "trim_keys", list(caller, state))
}

count_programs <- function(caller, state, backend) {
  .Call(C_call, "count_programs", list(caller, state, backend))
}

if_begin <- function(caller, pred) {
  .Call(C_call, "if_begin", list(caller, pred))
}

while_begin <- function(caller, init) {
  .Call(C_call, "while_begin", list(caller, init))
}

scan_begin <- function(caller, init, xs, steps, reverse) {
  .Call(C_call, "scan_begin", list(caller, init, xs, steps, reverse))
}

reduce_begin <- function(caller, x, init, axes, drop) {
  .Call(C_call, "reduce_begin", list(caller, x, init, axes, drop))
}

scatter_begin <- function(caller, x, scatter_indices, update, update_window_axes,
                          inserted_window_axes, x_batching_axes, scatter_indices_batching_axes,
                          scatter_axes_to_x_axes, index_vector_axis, unique_indices) {
  .Call(
    C_call, "scatter_begin",
    list(caller, x, scatter_indices, update, update_window_axes, inserted_window_axes,
         x_batching_axes, scatter_indices_batching_axes, scatter_axes_to_x_axes, index_vector_axis,
         unique_indices)
  )
}

check_axis_trees <- function(caller, in_axes, out_axes) {
  .Call(C_call, "check_axis_trees", list(caller, in_axes, out_axes))
}

vectorize_begin <- function(caller, args, in_axes, out_axes) {
  .Call(C_call, "vectorize_begin", list(caller, args, in_axes, out_axes))
}

gradient_begin <- function(caller, args) {
  .Call(C_call, "gradient_begin", list(caller, args))
}

value_and_gradient_begin <- function(caller, args) {
  .Call(C_call, "value_and_gradient_begin", list(caller, args))
}

jacobian_begin <- function(caller, args, mode) {
  .Call(C_call, "jacobian_begin", list(caller, args, mode))
}

hessian_begin <- function(caller, args) {
  .Call(C_call, "hessian_begin", list(caller, args))
}

pullback_begin <- function(caller, args) {
  .Call(C_call, "pullback_begin", list(caller, args))
}

pushforward_begin <- function(caller, args) {
  .Call(C_call, "pushforward_begin", list(caller, args))
}

call_function <- function(caller, f, argument) {
  .Call(C_call, "call_function", list(caller, f, argument))
}

is_restored <- function(x) {
  .Call(C_call, "is_restored", list(x))
}

graph_gradient <- function(caller, graph, wrt) {
  .Call(C_call, "graph_gradient", list(caller, graph, wrt))
}

apply_primitive <- function(caller, name, decompose, reverse, forward, args, params, types,
                            device) {
  .Call(
    C_call, "apply_primitive",
    list(caller, name, decompose, reverse, forward, args, params, types, device)
  )
}

custom_gradient_begin <- function(caller, args, rule, forward) {
  .Call(C_call, "custom_gradient_begin", list(caller, args, rule, forward))
}
