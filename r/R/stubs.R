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
nv_mod <- function(lhs, rhs) {
  .Call(C_call, "nv_mod", list(lhs, rhs))
}

#' @rdname arithmetic
#' @export
nv_floor_div <- function(lhs, rhs) {
  .Call(C_call, "nv_floor_div", list(lhs, rhs))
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

#' @rdname arithmetic
#' @export
nv_clamp <- function(x, min, max) {
  .Call(C_call, "nv_clamp", list(x, min, max))
}

#' @rdname rounding
#' @export
nv_abs <- function(x) {
  .Call(C_call, "nv_abs", list(x))
}

#' @rdname rounding
#' @export
nv_sign <- function(x) {
  .Call(C_call, "nv_sign", list(x))
}

#' @rdname rounding
#' @export
nv_floor <- function(x) {
  .Call(C_call, "nv_floor", list(x))
}

#' @rdname rounding
#' @export
nv_ceiling <- function(x) {
  .Call(C_call, "nv_ceiling", list(x))
}

#' @rdname rounding
#' @export
nv_trunc <- function(x) {
  .Call(C_call, "nv_trunc", list(x))
}

#' @rdname rounding
#' @export
nv_round <- function(x, method = "nearest_even") {
  .Call(C_call, "nv_round", list(x, method))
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

#' @rdname comparison
#' @export
nv_is_finite <- function(x) {
  .Call(C_call, "nv_is_finite", list(x))
}

#' @rdname comparison
#' @export
nv_is_nan <- function(x) {
  .Call(C_call, "nv_is_nan", list(x))
}

#' @rdname comparison
#' @export
nv_is_infinite <- function(x) {
  .Call(C_call, "nv_is_infinite", list(x))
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

#' @rdname bits
#' @export
nv_shift_left <- function(x, shift) {
  .Call(C_call, "nv_shift_left", list(x, shift))
}

#' @rdname bits
#' @export
nv_shift_right_logical <- function(x, shift) {
  .Call(C_call, "nv_shift_right_logical", list(x, shift))
}

#' @rdname bits
#' @export
nv_shift_right_arithmetic <- function(x, shift) {
  .Call(C_call, "nv_shift_right_arithmetic", list(x, shift))
}

#' @rdname bits
#' @export
nv_popcnt <- function(x) {
  .Call(C_call, "nv_popcnt", list(x))
}

#' @rdname bits
#' @export
nv_bitcast_convert <- function(x, dtype) {
  .Call(C_call, "nv_bitcast_convert", list(x, dtype))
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

#' @rdname elementary
#' @export
nv_log2 <- function(x) {
  .Call(C_call, "nv_log2", list(x))
}

#' @rdname elementary
#' @export
nv_log10 <- function(x) {
  .Call(C_call, "nv_log10", list(x))
}

#' @rdname elementary
#' @export
nv_sinpi <- function(x) {
  .Call(C_call, "nv_sinpi", list(x))
}

#' @rdname elementary
#' @export
nv_cospi <- function(x) {
  .Call(C_call, "nv_cospi", list(x))
}

#' @rdname elementary
#' @export
nv_tanpi <- function(x) {
  .Call(C_call, "nv_tanpi", list(x))
}

#' @rdname elementary
#' @export
nv_gamma <- function(x) {
  .Call(C_call, "nv_gamma", list(x))
}

#' @rdname elementary
#' @export
nv_psigamma <- function(x, deriv = 0L) {
  .Call(C_call, "nv_psigamma", list(x, deriv))
}

#' @rdname elementary
#' @export
nv_atan2 <- function(y, x) {
  .Call(C_call, "nv_atan2", list(y, x))
}

#' @rdname bessel
#' @export
nv_besselI <- function(x, nu, expon_scaled = FALSE) {
  .Call(C_call, "nv_besselI", list(x, nu, expon_scaled))
}

#' @rdname bessel
#' @export
nv_besselK <- function(x, nu, expon_scaled = FALSE) {
  .Call(C_call, "nv_besselK", list(x, nu, expon_scaled))
}

#' @rdname log_scale
#' @export
nv_logsumexp <- function(x, axes = NULL, drop = TRUE) {
  .Call(C_call, "nv_logsumexp", list(x, axes, drop))
}

#' @rdname log_scale
#' @export
nv_softmax <- function(x, axis = -1L) {
  .Call(C_call, "nv_softmax", list(x, axis))
}

#' @rdname log_scale
#' @export
nv_log_softmax <- function(x, axis = -1L) {
  .Call(C_call, "nv_log_softmax", list(x, axis))
}

#' @rdname log_scale
#' @export
nv_log1pexp <- function(x) {
  .Call(C_call, "nv_log1pexp", list(x))
}

#' @rdname log_scale
#' @export
nv_logaddexp <- function(x, y) {
  .Call(C_call, "nv_logaddexp", list(x, y))
}

#' @rdname log_beta
#' @export
nv_lbeta <- function(a, b) {
  .Call(C_call, "nv_lbeta", list(a, b))
}

#' @rdname log_beta
#' @export
nv_lchoose <- function(n, k) {
  .Call(C_call, "nv_lchoose", list(n, k))
}

#' @rdname construction
#' @export
nv_fill <- function(value, shape, dtype = NULL, device = NULL) {
  .Call(C_call, "nv_fill", list(value, shape, dtype, device))
}

#' @rdname construction
#' @export
nv_fill_like <- function(like, value, shape = NULL, dtype = NULL, device = NULL) {
  .Call(C_call, "nv_fill_like", list(like, value, shape, dtype, device))
}

#' @rdname construction
#' @export
nv_empty <- function(shape, dtype, device = NULL) {
  .Call(C_call, "nv_empty", list(shape, dtype, device))
}

#' @rdname construction
#' @export
nv_empty_like <- function(like, shape = NULL, dtype = NULL, device = NULL) {
  .Call(C_call, "nv_empty_like", list(like, shape, dtype, device))
}

#' @rdname construction
#' @export
nv_iota <- function(axis, shape, dtype, start = 1L, device = NULL) {
  .Call(C_call, "nv_iota", list(axis, shape, dtype, start, device))
}

#' @rdname construction
#' @export
nv_iota_like <- function(like, axis, shape = NULL, dtype = NULL, start = 1L, device = NULL) {
  .Call(C_call, "nv_iota_like", list(like, axis, shape, dtype, start, device))
}

#' @rdname construction
#' @export
nv_seq <- function(from, to, by = NULL, dtype = NULL, device = NULL) {
  .Call(C_call, "nv_seq", list(from, to, by, dtype, device))
}

#' @rdname construction
#' @export
nv_seq_like <- function(like, from, to, by = NULL, dtype = NULL, device = NULL) {
  .Call(C_call, "nv_seq_like", list(like, from, to, by, dtype, device))
}

#' @rdname construction
#' @export
nv_linspace <- function(from, to, length_out, dtype = NULL, device = NULL) {
  .Call(C_call, "nv_linspace", list(from, to, length_out, dtype, device))
}

#' @rdname construction
#' @export
nv_linspace_like <- function(like, from, to, length_out, dtype = NULL, device = NULL) {
  .Call(C_call, "nv_linspace_like", list(like, from, to, length_out, dtype, device))
}

#' @rdname construction
#' @export
nv_eye <- function(n, dtype = NULL, device = NULL) {
  .Call(C_call, "nv_eye", list(n, dtype, device))
}

#' @rdname construction
#' @export
nv_eye_like <- function(like, n, dtype = NULL, device = NULL) {
  .Call(C_call, "nv_eye_like", list(like, n, dtype, device))
}

#' @rdname reshaping
#' @export
nv_reshape <- function(x, shape) {
  .Call(C_call, "nv_reshape", list(x, shape))
}

#' @rdname reshaping
#' @export
nv_flatten <- function(x) {
  .Call(C_call, "nv_flatten", list(x))
}

#' @rdname reshaping
#' @export
nv_aperm <- function(x, perm = NULL) {
  .Call(C_call, "nv_aperm", list(x, perm))
}

#' @rdname reshaping
#' @export
nv_transpose <- function(x, perm = NULL) {
  .Call(C_call, "nv_transpose", list(x, perm))
}

#' @rdname reshaping
#' @export
nv_squeeze <- function(x, axes = NULL) {
  .Call(C_call, "nv_squeeze", list(x, axes))
}

#' @rdname reshaping
#' @export
nv_drop <- function(x, axes = NULL) {
  .Call(C_call, "nv_drop", list(x, axes))
}

#' @rdname reshaping
#' @export
nv_unsqueeze <- function(x, axes) {
  .Call(C_call, "nv_unsqueeze", list(x, axes))
}

#' @rdname reshaping
#' @export
nv_rev <- function(x, axes = NULL) {
  .Call(C_call, "nv_rev", list(x, axes))
}

#' @rdname broadcasting
#' @export
nv_broadcast_to <- function(x, shape) {
  .Call(C_call, "nv_broadcast_to", list(x, shape))
}

#' @rdname broadcasting
#' @export
nv_broadcast_arrays <- function(...) {
  .Call(C_call, "nv_broadcast_arrays", list(list(...)))
}

#' @rdname broadcasting
#' @export
nv_broadcast_scalars <- function(...) {
  .Call(C_call, "nv_broadcast_scalars", list(list(...)))
}

#' @rdname broadcasting
#' @export
nv_promote_to_common <- function(...) {
  .Call(C_call, "nv_promote_to_common", list(list(...)))
}

#' @rdname joining
#' @export
nv_concatenate <- function(..., axis = NULL) {
  .Call(C_call, "nv_concatenate", list(list(...), axis))
}

#' @rdname joining
#' @export
nv_rbind <- function(...) {
  .Call(C_call, "nv_rbind", list(list(...)))
}

#' @rdname joining
#' @export
nv_cbind <- function(...) {
  .Call(C_call, "nv_cbind", list(list(...)))
}

#' @rdname joining
#' @export
nv_pad <- function(x, value, low, high, interior = NULL) {
  .Call(C_call, "nv_pad", list(x, value, low, high, interior))
}

#' @rdname subsetting
#' @export
nv_select <- function(x, axis, index) {
  .Call(C_call, "nv_select", list(x, axis, index))
}

#' @rdname subsetting
#' @export
nv_static_slice <- function(x, start_indices, end_indices, strides) {
  .Call(C_call, "nv_static_slice", list(x, start_indices, end_indices, strides))
}

#' @rdname reductions
#' @export
nv_sum <- function(x, axes = NULL, drop = TRUE, nan_rm = FALSE) {
  .Call(C_call, "nv_sum", list(x, axes, drop, nan_rm))
}

#' @rdname reductions
#' @export
nv_prod <- function(x, axes = NULL, drop = TRUE, nan_rm = FALSE) {
  .Call(C_call, "nv_prod", list(x, axes, drop, nan_rm))
}

#' @rdname reductions
#' @export
nv_max <- function(x, axes = NULL, drop = TRUE, nan_rm = FALSE) {
  .Call(C_call, "nv_max", list(x, axes, drop, nan_rm))
}

#' @rdname reductions
#' @export
nv_min <- function(x, axes = NULL, drop = TRUE, nan_rm = FALSE) {
  .Call(C_call, "nv_min", list(x, axes, drop, nan_rm))
}

#' @rdname reductions
#' @export
nv_range <- function(x, axes = NULL, nan_rm = FALSE) {
  .Call(C_call, "nv_range", list(x, axes, nan_rm))
}

#' @rdname reductions
#' @export
nv_any <- function(x, axes = NULL, drop = TRUE) {
  .Call(C_call, "nv_any", list(x, axes, drop))
}

#' @rdname reductions
#' @export
nv_all <- function(x, axes = NULL, drop = TRUE) {
  .Call(C_call, "nv_all", list(x, axes, drop))
}

#' @rdname nv_rowsum
#' @export
nv_rowsum <- function(x, group, n) {
  .Call(C_call, "nv_rowsum", list(x, group, n))
}

#' @rdname statistics
#' @export
nv_mean <- function(x, axes = NULL, drop = TRUE, nan_rm = FALSE) {
  .Call(C_call, "nv_mean", list(x, axes, drop, nan_rm))
}

#' @rdname statistics
#' @export
nv_var <- function(x, axes = NULL, drop = TRUE, correction = 1L, nan_rm = FALSE) {
  .Call(C_call, "nv_var", list(x, axes, drop, correction, nan_rm))
}

#' @rdname statistics
#' @export
nv_sd <- function(x, axes = NULL, drop = TRUE, correction = 1L, nan_rm = FALSE) {
  .Call(C_call, "nv_sd", list(x, axes, drop, correction, nan_rm))
}

#' @rdname statistics
#' @export
nv_quantile <- function(x, probs, axes = NULL, drop = TRUE, method = "linear", nan_rm = FALSE) {
  .Call(C_call, "nv_quantile", list(x, probs, axes, drop, method, nan_rm))
}

#' @rdname statistics
#' @export
nv_median <- function(x, axes = NULL, drop = TRUE, method = "linear", nan_rm = FALSE) {
  .Call(C_call, "nv_median", list(x, axes, drop, method, nan_rm))
}

#' @rdname cumulative
#' @export
nv_cumsum <- function(x, axis = NULL, nan_rm = FALSE) {
  .Call(C_call, "nv_cumsum", list(x, axis, nan_rm))
}

#' @rdname cumulative
#' @export
nv_cumprod <- function(x, axis = NULL, nan_rm = FALSE) {
  .Call(C_call, "nv_cumprod", list(x, axis, nan_rm))
}

#' @rdname cumulative
#' @export
nv_cummax <- function(x, axis = NULL, indices = FALSE, nan_rm = FALSE) {
  .Call(C_call, "nv_cummax", list(x, axis, indices, nan_rm))
}

#' @rdname cumulative
#' @export
nv_cummin <- function(x, axis = NULL, indices = FALSE, nan_rm = FALSE) {
  .Call(C_call, "nv_cummin", list(x, axis, indices, nan_rm))
}

#' @rdname sorting
#' @export
nv_sort <- function(x, axis = NULL, decreasing = FALSE, stable = FALSE) {
  .Call(C_call, "nv_sort", list(x, axis, decreasing, stable))
}

#' @rdname sorting
#' @export
nv_order <- function(x, axis = NULL, decreasing = FALSE, stable = FALSE) {
  .Call(C_call, "nv_order", list(x, axis, decreasing, stable))
}

#' @rdname sorting
#' @export
nv_top_k <- function(x, k, axes = NULL, indices = FALSE) {
  .Call(C_call, "nv_top_k", list(x, k, axes, indices))
}

#' @rdname sorting
#' @export
nv_which_max <- function(x, axes = NULL, drop = TRUE, nan_rm = FALSE) {
  .Call(C_call, "nv_which_max", list(x, axes, drop, nan_rm))
}

#' @rdname sorting
#' @export
nv_which_min <- function(x, axes = NULL, drop = TRUE, nan_rm = FALSE) {
  .Call(C_call, "nv_which_min", list(x, axes, drop, nan_rm))
}

#' @rdname products
#' @export
nv_matmul <- function(x, y, precision = "highest") {
  .Call(C_call, "nv_matmul", list(x, y, precision))
}

#' @rdname products
#' @export
nv_crossprod <- function(x, y = NULL) {
  .Call(C_call, "nv_crossprod", list(x, y))
}

#' @rdname products
#' @export
nv_tcrossprod <- function(x, y = NULL) {
  .Call(C_call, "nv_tcrossprod", list(x, y))
}

#' @rdname products
#' @export
nv_outer <- function(x, y) {
  .Call(C_call, "nv_outer", list(x, y))
}

#' @rdname nv_einsum
#' @export
nv_einsum <- function(subscripts, ...) {
  .Call(C_call, "nv_einsum", list(subscripts, list(...)))
}

#' @rdname factorisations
#' @export
nv_chol <- function(x, lower = FALSE) {
  .Call(C_call, "nv_chol", list(x, lower))
}

#' @rdname factorisations
#' @export
nv_qr <- function(x) {
  .Call(C_call, "nv_qr", list(x))
}

#' @rdname factorisations
#' @export
nv_lu <- function(x) {
  .Call(C_call, "nv_lu", list(x))
}

#' @rdname factorisations
#' @export
nv_svd <- function(x) {
  .Call(C_call, "nv_svd", list(x))
}

#' @rdname factorisations
#' @export
nv_eigh <- function(x) {
  .Call(C_call, "nv_eigh", list(x))
}

#' @rdname linear_systems
#' @export
nv_solve <- function(a, b) {
  .Call(C_call, "nv_solve", list(a, b))
}

#' @rdname linear_systems
#' @export
nv_inv <- function(x) {
  .Call(C_call, "nv_inv", list(x))
}

#' @rdname linear_systems
#' @export
nv_triangular_solve <- function(a, b, left = TRUE, lower = TRUE, unit_diag = FALSE,
                                transpose = FALSE) {
  .Call(C_call, "nv_triangular_solve", list(a, b, left, lower, unit_diag, transpose))
}

#' @rdname linear_systems
#' @export
nv_det <- function(x) {
  .Call(C_call, "nv_det", list(x))
}

#' @rdname linear_systems
#' @export
nv_determinant <- function(x, logarithm = TRUE) {
  .Call(C_call, "nv_determinant", list(x, logarithm))
}

#' @rdname matrix_exponential
#' @export
nv_expm <- function(x) {
  .Call(C_call, "nv_expm", list(x))
}

#' @rdname triangles
#' @export
nv_diag <- function(x) {
  .Call(C_call, "nv_diag", list(x))
}

#' @rdname triangles
#' @export
nv_extract_diag <- function(x) {
  .Call(C_call, "nv_extract_diag", list(x))
}

#' @rdname triangles
#' @export
nv_trace <- function(x) {
  .Call(C_call, "nv_trace", list(x))
}

#' @rdname triangles
#' @export
nv_tril <- function(x, diagonal = 0L) {
  .Call(C_call, "nv_tril", list(x, diagonal))
}

#' @rdname triangles
#' @export
nv_triu <- function(x, diagonal = 0L) {
  .Call(C_call, "nv_triu", list(x, diagonal))
}

#' @rdname triangles
#' @export
nv_lower_tri <- function(shape, diagonal = -1L, device = NULL) {
  .Call(C_call, "nv_lower_tri", list(shape, diagonal, device))
}

#' @rdname triangles
#' @export
nv_upper_tri <- function(shape, diagonal = 1L, device = NULL) {
  .Call(C_call, "nv_upper_tri", list(shape, diagonal, device))
}

#' @rdname triangles
#' @export
nv_lower_tri_like <- function(like, shape = NULL, diagonal = -1L, device = NULL) {
  .Call(C_call, "nv_lower_tri_like", list(like, shape, diagonal, device))
}

#' @rdname triangles
#' @export
nv_upper_tri_like <- function(like, shape = NULL, diagonal = 1L, device = NULL) {
  .Call(C_call, "nv_upper_tri_like", list(like, shape, diagonal, device))
}

#' @rdname convolution
#' @export
nv_conv1d <- function(x, kernel, stride = 1L, padding = 0L, dilation = 1L, groups = 1L,
                      precision = "highest") {
  .Call(C_call, "nv_conv1d", list(x, kernel, stride, padding, dilation, groups, precision))
}

#' @rdname convolution
#' @export
nv_conv2d <- function(x, kernel, stride = 1L, padding = 0L, dilation = 1L, groups = 1L,
                      precision = "highest") {
  .Call(C_call, "nv_conv2d", list(x, kernel, stride, padding, dilation, groups, precision))
}

#' @rdname convolution
#' @export
nv_conv3d <- function(x, kernel, stride = 1L, padding = 0L, dilation = 1L, groups = 1L,
                      precision = "highest") {
  .Call(C_call, "nv_conv3d", list(x, kernel, stride, padding, dilation, groups, precision))
}

#' @rdname distributions
#' @export
nv_dnorm <- function(x, mean = 0, sd = 1, log = FALSE) {
  .Call(C_call, "nv_dnorm", list(x, mean, sd, log))
}

#' @rdname distributions
#' @export
nv_pnorm <- function(q, mean = 0, sd = 1, lower_tail = TRUE, log_p = FALSE) {
  .Call(C_call, "nv_pnorm", list(q, mean, sd, lower_tail, log_p))
}

#' @rdname distributions
#' @export
nv_qnorm <- function(p, mean = 0, sd = 1, lower_tail = TRUE, log_p = FALSE) {
  .Call(C_call, "nv_qnorm", list(p, mean, sd, lower_tail, log_p))
}

#' @rdname distributions
#' @export
nv_dunif <- function(x, min = 0, max = 1, log = FALSE) {
  .Call(C_call, "nv_dunif", list(x, min, max, log))
}

#' @rdname distributions
#' @export
nv_punif <- function(q, min = 0, max = 1, lower_tail = TRUE, log_p = FALSE) {
  .Call(C_call, "nv_punif", list(q, min, max, lower_tail, log_p))
}

#' @rdname distributions
#' @export
nv_qunif <- function(p, min = 0, max = 1, lower_tail = TRUE, log_p = FALSE) {
  .Call(C_call, "nv_qunif", list(p, min, max, lower_tail, log_p))
}

#' @rdname distributions
#' @export
nv_dlnorm <- function(x, meanlog = 0, sdlog = 1, log = FALSE) {
  .Call(C_call, "nv_dlnorm", list(x, meanlog, sdlog, log))
}

#' @rdname distributions
#' @export
nv_plnorm <- function(q, meanlog = 0, sdlog = 1, lower_tail = TRUE, log_p = FALSE) {
  .Call(C_call, "nv_plnorm", list(q, meanlog, sdlog, lower_tail, log_p))
}

#' @rdname distributions
#' @export
nv_qlnorm <- function(p, meanlog = 0, sdlog = 1, lower_tail = TRUE, log_p = FALSE) {
  .Call(C_call, "nv_qlnorm", list(p, meanlog, sdlog, lower_tail, log_p))
}

#' @rdname distributions
#' @export
nv_dexp <- function(x, rate = 1, log = FALSE) {
  .Call(C_call, "nv_dexp", list(x, rate, log))
}

#' @rdname distributions
#' @export
nv_pexp <- function(q, rate = 1, lower_tail = TRUE, log_p = FALSE) {
  .Call(C_call, "nv_pexp", list(q, rate, lower_tail, log_p))
}

#' @rdname distributions
#' @export
nv_qexp <- function(p, rate = 1, lower_tail = TRUE, log_p = FALSE) {
  .Call(C_call, "nv_qexp", list(p, rate, lower_tail, log_p))
}

#' @rdname distributions
#' @export
nv_dweibull <- function(x, shape, scale = 1, log = FALSE) {
  .Call(C_call, "nv_dweibull", list(x, shape, scale, log))
}

#' @rdname distributions
#' @export
nv_pweibull <- function(q, shape, scale = 1, lower_tail = TRUE, log_p = FALSE) {
  .Call(C_call, "nv_pweibull", list(q, shape, scale, lower_tail, log_p))
}

#' @rdname distributions
#' @export
nv_qweibull <- function(p, shape, scale = 1, lower_tail = TRUE, log_p = FALSE) {
  .Call(C_call, "nv_qweibull", list(p, shape, scale, lower_tail, log_p))
}

#' @rdname distributions
#' @export
nv_dcauchy <- function(x, location = 0, scale = 1, log = FALSE) {
  .Call(C_call, "nv_dcauchy", list(x, location, scale, log))
}

#' @rdname distributions
#' @export
nv_pcauchy <- function(q, location = 0, scale = 1, lower_tail = TRUE, log_p = FALSE) {
  .Call(C_call, "nv_pcauchy", list(q, location, scale, lower_tail, log_p))
}

#' @rdname distributions
#' @export
nv_qcauchy <- function(p, location = 0, scale = 1, lower_tail = TRUE, log_p = FALSE) {
  .Call(C_call, "nv_qcauchy", list(p, location, scale, lower_tail, log_p))
}

#' @rdname distributions
#' @export
nv_dlogis <- function(x, location = 0, scale = 1, log = FALSE) {
  .Call(C_call, "nv_dlogis", list(x, location, scale, log))
}

#' @rdname distributions
#' @export
nv_plogis <- function(x, location = 0, scale = 1, lower_tail = TRUE, log_p = FALSE) {
  .Call(C_call, "nv_plogis", list(x, location, scale, lower_tail, log_p))
}

#' @rdname distributions
#' @export
nv_qlogis <- function(p, location = 0, scale = 1, lower_tail = TRUE, log_p = FALSE) {
  .Call(C_call, "nv_qlogis", list(p, location, scale, lower_tail, log_p))
}

#' @rdname distributions
#' @export
nv_dgamma <- function(x, shape, rate = 1, scale = 1 / rate, log = FALSE) {
  if (!missing(rate) && !missing(scale)) {
    refuse("nv_dgamma", "give `rate` or `scale`, not both")
  }
  .Call(C_call, "nv_dgamma", list(x, shape, rate, scale, log))
}

#' @rdname distributions
#' @export
nv_pgamma <- function(q, shape, rate = 1, scale = 1 / rate, lower_tail = TRUE, log_p = FALSE) {
  if (!missing(rate) && !missing(scale)) {
    refuse("nv_pgamma", "give `rate` or `scale`, not both")
  }
  .Call(C_call, "nv_pgamma", list(q, shape, rate, scale, lower_tail, log_p))
}

#' @rdname distributions
#' @export
nv_qgamma <- function(p, shape, rate = 1, scale = 1 / rate, lower_tail = TRUE, log_p = FALSE) {
  if (!missing(rate) && !missing(scale)) {
    refuse("nv_qgamma", "give `rate` or `scale`, not both")
  }
  .Call(C_call, "nv_qgamma", list(p, shape, rate, scale, lower_tail, log_p))
}

#' @rdname distributions
#' @export
nv_dchisq <- function(x, df, log = FALSE) {
  .Call(C_call, "nv_dchisq", list(x, df, log))
}

#' @rdname distributions
#' @export
nv_pchisq <- function(q, df, lower_tail = TRUE, log_p = FALSE) {
  .Call(C_call, "nv_pchisq", list(q, df, lower_tail, log_p))
}

#' @rdname distributions
#' @export
nv_qchisq <- function(p, df, lower_tail = TRUE, log_p = FALSE) {
  .Call(C_call, "nv_qchisq", list(p, df, lower_tail, log_p))
}

#' @rdname distributions
#' @export
nv_dbeta <- function(x, shape1, shape2, log = FALSE) {
  .Call(C_call, "nv_dbeta", list(x, shape1, shape2, log))
}

#' @rdname distributions
#' @export
nv_pbeta <- function(q, shape1, shape2, lower_tail = TRUE, log_p = FALSE) {
  .Call(C_call, "nv_pbeta", list(q, shape1, shape2, lower_tail, log_p))
}

#' @rdname distributions
#' @export
nv_qbeta <- function(p, shape1, shape2, lower_tail = TRUE, log_p = FALSE) {
  .Call(C_call, "nv_qbeta", list(p, shape1, shape2, lower_tail, log_p))
}

#' @rdname distributions
#' @export
nv_dt <- function(x, df, log = FALSE) {
  .Call(C_call, "nv_dt", list(x, df, log))
}

#' @rdname distributions
#' @export
nv_pt <- function(q, df, lower_tail = TRUE, log_p = FALSE) {
  .Call(C_call, "nv_pt", list(q, df, lower_tail, log_p))
}

#' @rdname distributions
#' @export
nv_qt <- function(p, df, lower_tail = TRUE, log_p = FALSE) {
  .Call(C_call, "nv_qt", list(p, df, lower_tail, log_p))
}

#' @rdname distributions
#' @export
nv_df <- function(x, df1, df2, log = FALSE) {
  .Call(C_call, "nv_df", list(x, df1, df2, log))
}

#' @rdname distributions
#' @export
nv_pf <- function(q, df1, df2, lower_tail = TRUE, log_p = FALSE) {
  .Call(C_call, "nv_pf", list(q, df1, df2, lower_tail, log_p))
}

#' @rdname distributions
#' @export
nv_qf <- function(p, df1, df2, lower_tail = TRUE, log_p = FALSE) {
  .Call(C_call, "nv_qf", list(p, df1, df2, lower_tail, log_p))
}

#' @rdname discrete
#' @export
nv_dbinom <- function(x, size, prob, log = FALSE) {
  .Call(C_call, "nv_dbinom", list(x, size, prob, log))
}

#' @rdname discrete
#' @export
nv_pbinom <- function(q, size, prob, lower_tail = TRUE, log_p = FALSE) {
  .Call(C_call, "nv_pbinom", list(q, size, prob, lower_tail, log_p))
}

#' @rdname discrete
#' @export
nv_qbinom <- function(p, size, prob, lower_tail = TRUE, log_p = FALSE) {
  .Call(C_call, "nv_qbinom", list(p, size, prob, lower_tail, log_p))
}

#' @rdname discrete
#' @export
nv_dpois <- function(x, lambda, log = FALSE) {
  .Call(C_call, "nv_dpois", list(x, lambda, log))
}

#' @rdname discrete
#' @export
nv_ppois <- function(q, lambda, lower_tail = TRUE, log_p = FALSE) {
  .Call(C_call, "nv_ppois", list(q, lambda, lower_tail, log_p))
}

#' @rdname discrete
#' @export
nv_qpois <- function(p, lambda, lower_tail = TRUE, log_p = FALSE) {
  .Call(C_call, "nv_qpois", list(p, lambda, lower_tail, log_p))
}

#' @rdname discrete
#' @export
nv_dnbinom <- function(x, size, prob, mu, log = FALSE) {
  if (missing(prob) == missing(mu)) {
    refuse("nv_dnbinom", "give `prob` or `mu`, not both")
  }
  .Call(C_call, "nv_dnbinom", list(x, size, if (!missing(prob)) prob, if (!missing(mu)) mu, log))
}

#' @rdname discrete
#' @export
nv_pnbinom <- function(q, size, prob, mu, lower_tail = TRUE, log_p = FALSE) {
  if (missing(prob) == missing(mu)) {
    refuse("nv_pnbinom", "give `prob` or `mu`, not both")
  }
  .Call(
    C_call, "nv_pnbinom",
    list(q, size, if (!missing(prob)) prob, if (!missing(mu)) mu, lower_tail, log_p)
  )
}

#' @rdname discrete
#' @export
nv_qnbinom <- function(p, size, prob, mu, lower_tail = TRUE, log_p = FALSE) {
  if (missing(prob) == missing(mu)) {
    refuse("nv_qnbinom", "give `prob` or `mu`, not both")
  }
  .Call(
    C_call, "nv_qnbinom",
    list(p, size, if (!missing(prob)) prob, if (!missing(mu)) mu, lower_tail, log_p)
  )
}

#' @rdname discrete
#' @export
nv_dgeom <- function(x, prob, log = FALSE) {
  .Call(C_call, "nv_dgeom", list(x, prob, log))
}

#' @rdname discrete
#' @export
nv_pgeom <- function(q, prob, lower_tail = TRUE, log_p = FALSE) {
  .Call(C_call, "nv_pgeom", list(q, prob, lower_tail, log_p))
}

#' @rdname discrete
#' @export
nv_qgeom <- function(p, prob, lower_tail = TRUE, log_p = FALSE) {
  .Call(C_call, "nv_qgeom", list(p, prob, lower_tail, log_p))
}

#' @rdname random
#' @export
nv_rng_state <- function(seed, device = NULL) {
  .Call(C_call, "nv_rng_state", list(seed, device))
}

#' @rdname random
#' @export
nv_rng_split <- function(state, n) {
  .Call(C_call, "nv_rng_split", list(state, n))
}

#' @rdname random
#' @export
nv_runif <- function(shape, state, min = 0, max = 1, dtype = NULL) {
  .Call(C_call, "nv_runif", list(shape, state, min, max, dtype))
}

#' @rdname random
#' @export
nv_rnorm <- function(shape, state, mean = 0, sd = 1, dtype = NULL) {
  .Call(C_call, "nv_rnorm", list(shape, state, mean, sd, dtype))
}

#' @rdname random
#' @export
nv_rlnorm <- function(shape, state, meanlog = 0, sdlog = 1, dtype = NULL) {
  .Call(C_call, "nv_rlnorm", list(shape, state, meanlog, sdlog, dtype))
}

#' @rdname random
#' @export
nv_rexp <- function(shape, state, rate = 1, dtype = NULL) {
  .Call(C_call, "nv_rexp", list(shape, state, rate, dtype))
}

#' @rdname random
#' @export
nv_rgamma <- function(shape, state, shape1, rate = 1, scale = 1 / rate, dtype = NULL) {
  if (!missing(rate) && !missing(scale)) {
    refuse("nv_rgamma", "give `rate` or `scale`, not both")
  }
  .Call(C_call, "nv_rgamma", list(shape, state, shape1, rate, scale, dtype))
}

#' @rdname random
#' @export
nv_rchisq <- function(shape, state, df, dtype = NULL) {
  .Call(C_call, "nv_rchisq", list(shape, state, df, dtype))
}

#' @rdname random
#' @export
nv_rbeta <- function(shape, state, shape1, shape2, dtype = NULL) {
  .Call(C_call, "nv_rbeta", list(shape, state, shape1, shape2, dtype))
}

#' @rdname random
#' @export
nv_rt <- function(shape, state, df, dtype = NULL) {
  .Call(C_call, "nv_rt", list(shape, state, df, dtype))
}

#' @rdname random
#' @export
nv_rf <- function(shape, state, df1, df2, dtype = NULL) {
  .Call(C_call, "nv_rf", list(shape, state, df1, df2, dtype))
}

#' @rdname random
#' @export
nv_rcauchy <- function(shape, state, location = 0, scale = 1, dtype = NULL) {
  .Call(C_call, "nv_rcauchy", list(shape, state, location, scale, dtype))
}

#' @rdname random
#' @export
nv_rlogis <- function(shape, state, location = 0, scale = 1, dtype = NULL) {
  .Call(C_call, "nv_rlogis", list(shape, state, location, scale, dtype))
}

#' @rdname random
#' @export
nv_rweibull <- function(shape, state, shape1, scale = 1, dtype = NULL) {
  .Call(C_call, "nv_rweibull", list(shape, state, shape1, scale, dtype))
}

#' @rdname random
#' @export
nv_rbinom <- function(shape, state, size = 1L, prob = 0.5, dtype = NULL) {
  .Call(C_call, "nv_rbinom", list(shape, state, size, prob, dtype))
}

#' @rdname random
#' @export
nv_rpois <- function(shape, state, lambda, dtype = NULL) {
  .Call(C_call, "nv_rpois", list(shape, state, lambda, dtype))
}

#' @rdname random
#' @export
nv_rnbinom <- function(shape, state, size, prob, mu, dtype = NULL) {
  if (missing(prob) == missing(mu)) {
    refuse("nv_rnbinom", "give `prob` or `mu`, not both")
  }
  .Call(
    C_call, "nv_rnbinom",
    list(shape, state, size, if (!missing(prob)) prob, if (!missing(mu)) mu, dtype)
  )
}

#' @rdname random
#' @export
nv_rgeom <- function(shape, state, prob, dtype = NULL) {
  .Call(C_call, "nv_rgeom", list(shape, state, prob, dtype))
}

#' @rdname random
#' @export
nv_sample_int <- function(shape, state, n, dtype = NULL, replace = TRUE, prob = NULL) {
  .Call(C_call, "nv_sample_int", list(shape, state, n, dtype, replace, prob))
}

#' @rdname random
#' @export
nv_sample <- function(shape, state, x) {
  .Call(C_call, "nv_sample", list(shape, state, x))
}

#' @rdname random
#' @export
prim_rng_bit_generator <- function(state, rng_algorithm = "THREE_FRY", dtype, shape) {
  .Call(C_call, "prim_rng_bit_generator", list(state, rng_algorithm, dtype, shape))
}

#' @rdname multivariate
#' @export
nv_dmvnorm <- function(x, mean, sigma, log = FALSE) {
  .Call(C_call, "nv_dmvnorm", list(x, mean, sigma, log))
}

#' @rdname multivariate
#' @export
nv_rmvnorm <- function(shape, state, mean, sigma, dtype = NULL) {
  .Call(C_call, "nv_rmvnorm", list(shape, state, mean, sigma, dtype))
}

#' @rdname multivariate
#' @export
nv_dmultinom <- function(x, prob, log = FALSE) {
  .Call(C_call, "nv_dmultinom", list(x, prob, log))
}

#' @rdname multivariate
#' @export
nv_ddirichlet <- function(x, alpha, log = FALSE) {
  .Call(C_call, "nv_ddirichlet", list(x, alpha, log))
}

#' @rdname multivariate
#' @export
nv_dlkj <- function(x, eta, log = FALSE) {
  .Call(C_call, "nv_dlkj", list(x, eta, log))
}

#' @rdname interpolation
#' @export
nv_approx <- function(x, y, xout) {
  .Call(C_call, "nv_approx", list(x, y, xout))
}

#' @rdname interpolation
#' @export
nv_spline <- function(x, y, xout, method = "fmm") {
  .Call(C_call, "nv_spline", list(x, y, xout, method))
}

#' @rdname nv_save
#' @export
nv_read <- function(path, device = NULL) {
  .Call(C_call, "nv_read", list(path, device))
}

#' @rdname nv_stop_gradient
#' @export
nv_stop_gradient <- function(x) {
  .Call(C_call, "nv_stop_gradient", list(x))
}

#' @rdname prim_elementwise
#' @export
prim_add <- function(lhs, rhs) {
  .Call(C_call, "prim_add", list(lhs, rhs))
}

#' @rdname prim_elementwise
#' @export
prim_sub <- function(lhs, rhs) {
  .Call(C_call, "prim_sub", list(lhs, rhs))
}

#' @rdname prim_elementwise
#' @export
prim_mul <- function(lhs, rhs) {
  .Call(C_call, "prim_mul", list(lhs, rhs))
}

#' @rdname prim_elementwise
#' @export
prim_div <- function(lhs, rhs) {
  .Call(C_call, "prim_div", list(lhs, rhs))
}

#' @rdname prim_elementwise
#' @export
prim_pmax <- function(lhs, rhs) {
  .Call(C_call, "prim_pmax", list(lhs, rhs))
}

#' @rdname prim_elementwise
#' @export
prim_pmin <- function(lhs, rhs) {
  .Call(C_call, "prim_pmin", list(lhs, rhs))
}

#' @rdname prim_elementwise
#' @export
prim_eq <- function(lhs, rhs) {
  .Call(C_call, "prim_eq", list(lhs, rhs))
}

#' @rdname prim_elementwise
#' @export
prim_ne <- function(lhs, rhs) {
  .Call(C_call, "prim_ne", list(lhs, rhs))
}

#' @rdname prim_elementwise
#' @export
prim_gt <- function(lhs, rhs) {
  .Call(C_call, "prim_gt", list(lhs, rhs))
}

#' @rdname prim_elementwise
#' @export
prim_ge <- function(lhs, rhs) {
  .Call(C_call, "prim_ge", list(lhs, rhs))
}

#' @rdname prim_elementwise
#' @export
prim_lt <- function(lhs, rhs) {
  .Call(C_call, "prim_lt", list(lhs, rhs))
}

#' @rdname prim_elementwise
#' @export
prim_le <- function(lhs, rhs) {
  .Call(C_call, "prim_le", list(lhs, rhs))
}

#' @rdname prim_elementwise
#' @export
prim_and <- function(lhs, rhs) {
  .Call(C_call, "prim_and", list(lhs, rhs))
}

#' @rdname prim_elementwise
#' @export
prim_or <- function(lhs, rhs) {
  .Call(C_call, "prim_or", list(lhs, rhs))
}

#' @rdname prim_elementwise
#' @export
prim_pow <- function(x, y) {
  .Call(C_call, "prim_pow", list(x, y))
}

#' @rdname prim_elementwise
#' @export
prim_remainder <- function(x, y) {
  .Call(C_call, "prim_remainder", list(x, y))
}

#' @rdname prim_elementwise
#' @export
prim_xor <- function(x, y) {
  .Call(C_call, "prim_xor", list(x, y))
}

#' @rdname prim_elementwise
#' @export
prim_shift_left <- function(x, shift) {
  .Call(C_call, "prim_shift_left", list(x, shift))
}

#' @rdname prim_elementwise
#' @export
prim_shift_right_logical <- function(x, shift) {
  .Call(C_call, "prim_shift_right_logical", list(x, shift))
}

#' @rdname prim_elementwise
#' @export
prim_shift_right_arithmetic <- function(x, shift) {
  .Call(C_call, "prim_shift_right_arithmetic", list(x, shift))
}

#' @rdname prim_elementwise
#' @export
prim_atan2 <- function(y, x) {
  .Call(C_call, "prim_atan2", list(y, x))
}

#' @rdname prim_elementwise
#' @export
prim_psigamma <- function(x, deriv) {
  .Call(C_call, "prim_psigamma", list(x, deriv))
}

#' @rdname prim_elementwise
#' @export
prim_negate <- function(x) {
  .Call(C_call, "prim_negate", list(x))
}

#' @rdname prim_elementwise
#' @export
prim_not <- function(x) {
  .Call(C_call, "prim_not", list(x))
}

#' @rdname prim_elementwise
#' @export
prim_popcnt <- function(x) {
  .Call(C_call, "prim_popcnt", list(x))
}

#' @rdname prim_elementwise
#' @export
prim_abs <- function(x) {
  .Call(C_call, "prim_abs", list(x))
}

#' @rdname prim_elementwise
#' @export
prim_sign <- function(x) {
  .Call(C_call, "prim_sign", list(x))
}

#' @rdname prim_elementwise
#' @export
prim_sqrt <- function(x) {
  .Call(C_call, "prim_sqrt", list(x))
}

#' @rdname prim_elementwise
#' @export
prim_rsqrt <- function(x) {
  .Call(C_call, "prim_rsqrt", list(x))
}

#' @rdname prim_elementwise
#' @export
prim_cbrt <- function(x) {
  .Call(C_call, "prim_cbrt", list(x))
}

#' @rdname prim_elementwise
#' @export
prim_exp <- function(x) {
  .Call(C_call, "prim_exp", list(x))
}

#' @rdname prim_elementwise
#' @export
prim_expm1 <- function(x) {
  .Call(C_call, "prim_expm1", list(x))
}

#' @rdname prim_elementwise
#' @export
prim_log <- function(x) {
  .Call(C_call, "prim_log", list(x))
}

#' @rdname prim_elementwise
#' @export
prim_log1p <- function(x) {
  .Call(C_call, "prim_log1p", list(x))
}

#' @rdname prim_elementwise
#' @export
prim_sin <- function(x) {
  .Call(C_call, "prim_sin", list(x))
}

#' @rdname prim_elementwise
#' @export
prim_cos <- function(x) {
  .Call(C_call, "prim_cos", list(x))
}

#' @rdname prim_elementwise
#' @export
prim_tan <- function(x) {
  .Call(C_call, "prim_tan", list(x))
}

#' @rdname prim_elementwise
#' @export
prim_asin <- function(x) {
  .Call(C_call, "prim_asin", list(x))
}

#' @rdname prim_elementwise
#' @export
prim_acos <- function(x) {
  .Call(C_call, "prim_acos", list(x))
}

#' @rdname prim_elementwise
#' @export
prim_atan <- function(x) {
  .Call(C_call, "prim_atan", list(x))
}

#' @rdname prim_elementwise
#' @export
prim_sinh <- function(x) {
  .Call(C_call, "prim_sinh", list(x))
}

#' @rdname prim_elementwise
#' @export
prim_cosh <- function(x) {
  .Call(C_call, "prim_cosh", list(x))
}

#' @rdname prim_elementwise
#' @export
prim_tanh <- function(x) {
  .Call(C_call, "prim_tanh", list(x))
}

#' @rdname prim_elementwise
#' @export
prim_asinh <- function(x) {
  .Call(C_call, "prim_asinh", list(x))
}

#' @rdname prim_elementwise
#' @export
prim_acosh <- function(x) {
  .Call(C_call, "prim_acosh", list(x))
}

#' @rdname prim_elementwise
#' @export
prim_atanh <- function(x) {
  .Call(C_call, "prim_atanh", list(x))
}

#' @rdname prim_elementwise
#' @export
prim_plogis <- function(x) {
  .Call(C_call, "prim_plogis", list(x))
}

#' @rdname prim_elementwise
#' @export
prim_lgamma <- function(x) {
  .Call(C_call, "prim_lgamma", list(x))
}

#' @rdname prim_elementwise
#' @export
prim_digamma <- function(x) {
  .Call(C_call, "prim_digamma", list(x))
}

#' @rdname prim_elementwise
#' @export
prim_erf <- function(x) {
  .Call(C_call, "prim_erf", list(x))
}

#' @rdname prim_elementwise
#' @export
prim_erfc <- function(x) {
  .Call(C_call, "prim_erfc", list(x))
}

#' @rdname prim_elementwise
#' @export
prim_erf_inv <- function(x) {
  .Call(C_call, "prim_erf_inv", list(x))
}

#' @rdname prim_elementwise
#' @export
prim_floor <- function(x) {
  .Call(C_call, "prim_floor", list(x))
}

#' @rdname prim_elementwise
#' @export
prim_ceiling <- function(x) {
  .Call(C_call, "prim_ceiling", list(x))
}

#' @rdname prim_elementwise
#' @export
prim_is_finite <- function(x) {
  .Call(C_call, "prim_is_finite", list(x))
}

#' @rdname prim_elementwise
#' @export
prim_round <- function(x, method = "nearest_even") {
  .Call(C_call, "prim_round", list(x, method))
}

#' @rdname prim_elementwise
#' @export
prim_clamp <- function(x, min, max) {
  .Call(C_call, "prim_clamp", list(x, min, max))
}

#' @rdname prim_elementwise
#' @export
prim_ifelse <- function(test, yes, no) {
  .Call(C_call, "prim_ifelse", list(test, yes, no))
}

#' @rdname prim_elementwise
#' @export
prim_convert <- function(x, dtype) {
  .Call(C_call, "prim_convert", list(x, dtype))
}

#' @rdname prim_elementwise
#' @export
prim_bitcast_convert <- function(x, dtype) {
  .Call(C_call, "prim_bitcast_convert", list(x, dtype))
}

#' @rdname prim_layout
#' @export
prim_fill <- function(value, shape, dtype, device = NULL) {
  .Call(C_call, "prim_fill", list(value, shape, dtype, device))
}

#' @rdname prim_layout
#' @export
prim_iota <- function(axis, shape, dtype, start = 1L, device = NULL) {
  .Call(C_call, "prim_iota", list(axis, shape, dtype, start, device))
}

#' @rdname prim_layout
#' @export
prim_broadcast_in_axes <- function(x, shape, broadcast_axes) {
  .Call(C_call, "prim_broadcast_in_axes", list(x, shape, broadcast_axes))
}

#' @rdname prim_layout
#' @export
prim_reshape <- function(x, shape) {
  .Call(C_call, "prim_reshape", list(x, shape))
}

#' @rdname prim_layout
#' @export
prim_transpose <- function(x, perm) {
  .Call(C_call, "prim_transpose", list(x, perm))
}

#' @rdname prim_layout
#' @export
prim_rev <- function(x, axes) {
  .Call(C_call, "prim_rev", list(x, axes))
}

#' @rdname prim_layout
#' @export
prim_concatenate <- function(..., axis) {
  .Call(C_call, "prim_concatenate", list(list(...), axis))
}

#' @rdname prim_layout
#' @export
prim_pad <- function(x, padding_value, edge_padding_low, edge_padding_high, interior_padding) {
  .Call(
    C_call, "prim_pad",
    list(x, padding_value, edge_padding_low, edge_padding_high, interior_padding)
  )
}

#' @rdname prim_slices
#' @export
prim_static_slice <- function(x, start_indices, end_indices, strides) {
  .Call(C_call, "prim_static_slice", list(x, start_indices, end_indices, strides))
}

#' @rdname prim_slices
#' @export
prim_dynamic_slice <- function(x, ..., slice_sizes) {
  .Call(C_call, "prim_dynamic_slice", list(x, list(...), slice_sizes))
}

#' @rdname prim_slices
#' @export
prim_dynamic_update_slice <- function(x, update, ...) {
  .Call(C_call, "prim_dynamic_update_slice", list(x, update, list(...)))
}

#' @rdname prim_slices
#' @export
prim_gather <- function(x, start_indices, slice_sizes, offset_axes, collapsed_slice_axes,
                        x_batching_axes, start_indices_batching_axes, start_index_map,
                        index_vector_axis, indices_are_sorted = FALSE, unique_indices = FALSE) {
  .Call(
    C_call, "prim_gather",
    list(x, start_indices, slice_sizes, offset_axes, collapsed_slice_axes, x_batching_axes,
         start_indices_batching_axes, start_index_map, index_vector_axis, indices_are_sorted,
         unique_indices)
  )
}

#' @rdname prim_reductions
#' @export
prim_sum <- function(x, axes, drop = TRUE) {
  .Call(C_call, "prim_sum", list(x, axes, drop))
}

#' @rdname prim_reductions
#' @export
prim_prod <- function(x, axes, drop = TRUE) {
  .Call(C_call, "prim_prod", list(x, axes, drop))
}

#' @rdname prim_reductions
#' @export
prim_max <- function(x, axes, drop = TRUE) {
  .Call(C_call, "prim_max", list(x, axes, drop))
}

#' @rdname prim_reductions
#' @export
prim_min <- function(x, axes, drop = TRUE) {
  .Call(C_call, "prim_min", list(x, axes, drop))
}

#' @rdname prim_reductions
#' @export
prim_any <- function(x, axes, drop = TRUE) {
  .Call(C_call, "prim_any", list(x, axes, drop))
}

#' @rdname prim_reductions
#' @export
prim_all <- function(x, axes, drop = TRUE) {
  .Call(C_call, "prim_all", list(x, axes, drop))
}

#' @rdname prim_reductions
#' @export
prim_which_max <- function(x, axis, drop = TRUE) {
  .Call(C_call, "prim_which_max", list(x, axis, drop))
}

#' @rdname prim_reductions
#' @export
prim_which_min <- function(x, axis, drop = TRUE) {
  .Call(C_call, "prim_which_min", list(x, axis, drop))
}

#' @rdname prim_reductions
#' @export
prim_cumsum <- function(x, axis) {
  .Call(C_call, "prim_cumsum", list(x, axis))
}

#' @rdname prim_reductions
#' @export
prim_cumprod <- function(x, axis) {
  .Call(C_call, "prim_cumprod", list(x, axis))
}

#' @rdname prim_reductions
#' @export
prim_cummax <- function(x, axis) {
  .Call(C_call, "prim_cummax", list(x, axis))
}

#' @rdname prim_reductions
#' @export
prim_cummin <- function(x, axis) {
  .Call(C_call, "prim_cummin", list(x, axis))
}

#' @rdname prim_reductions
#' @export
prim_sort <- function(xs, axis, decreasing = FALSE, stable = FALSE) {
  .Call(C_call, "prim_sort", list(xs, axis, decreasing, stable))
}

#' @rdname prim_reductions
#' @export
prim_top_k <- function(x, k, indices) {
  .Call(C_call, "prim_top_k", list(x, k, indices))
}

#' @rdname prim_linalg
#' @export
prim_dot_general <- function(lhs, rhs, contracting_axes, batching_axes, precision = "highest") {
  .Call(C_call, "prim_dot_general", list(lhs, rhs, contracting_axes, batching_axes, precision))
}

#' @rdname prim_linalg
#' @export
prim_chol <- function(x, lower = FALSE) {
  .Call(C_call, "prim_chol", list(x, lower))
}

#' @rdname prim_linalg
#' @export
prim_triangular_solve <- function(a, b, left_side, lower, unit_diagonal, transpose_a) {
  .Call(C_call, "prim_triangular_solve", list(a, b, left_side, lower, unit_diagonal, transpose_a))
}

#' @rdname prim_linalg
#' @export
prim_qr <- function(x) {
  .Call(C_call, "prim_qr", list(x))
}

#' @rdname prim_linalg
#' @export
prim_lu <- function(x) {
  .Call(C_call, "prim_lu", list(x))
}

#' @rdname prim_linalg
#' @export
prim_svd <- function(x) {
  .Call(C_call, "prim_svd", list(x))
}

#' @rdname prim_linalg
#' @export
prim_eigh <- function(x) {
  .Call(C_call, "prim_eigh", list(x))
}

#' @rdname prim_convolution
#' @export
prim_convolution <- function(x, kernel, x_batch_axis, x_feature_axis, x_spatial_axes,
                             kernel_input_feature_axis, kernel_output_feature_axis,
                             kernel_spatial_axes, output_batch_axis, output_feature_axis,
                             output_spatial_axes, window_strides, padding, x_dilation,
                             kernel_dilation, feature_group_count = 1L, batch_group_count = 1L,
                             precision = "highest") {
  .Call(
    C_call, "prim_convolution",
    list(x, kernel, x_batch_axis, x_feature_axis, x_spatial_axes, kernel_input_feature_axis,
         kernel_output_feature_axis, kernel_spatial_axes, output_batch_axis, output_feature_axis,
         output_spatial_axes, window_strides, padding, x_dilation, kernel_dilation,
         feature_group_count, batch_group_count, precision)
  )
}

#' @rdname hlo
#' @export
hlo_add <- function(lhs, rhs) {
  .Call(C_call, "hlo_add", list(lhs, rhs))
}

#' @rdname hlo
#' @export
hlo_subtract <- function(lhs, rhs) {
  .Call(C_call, "hlo_subtract", list(lhs, rhs))
}

#' @rdname hlo
#' @export
hlo_multiply <- function(lhs, rhs) {
  .Call(C_call, "hlo_multiply", list(lhs, rhs))
}

#' @rdname hlo
#' @export
hlo_divide <- function(lhs, rhs) {
  .Call(C_call, "hlo_divide", list(lhs, rhs))
}

#' @rdname hlo
#' @export
hlo_power <- function(lhs, rhs) {
  .Call(C_call, "hlo_power", list(lhs, rhs))
}

#' @rdname hlo
#' @export
hlo_remainder <- function(lhs, rhs) {
  .Call(C_call, "hlo_remainder", list(lhs, rhs))
}

#' @rdname hlo
#' @export
hlo_maximum <- function(lhs, rhs) {
  .Call(C_call, "hlo_maximum", list(lhs, rhs))
}

#' @rdname hlo
#' @export
hlo_minimum <- function(lhs, rhs) {
  .Call(C_call, "hlo_minimum", list(lhs, rhs))
}

#' @rdname hlo
#' @export
hlo_atan2 <- function(lhs, rhs) {
  .Call(C_call, "hlo_atan2", list(lhs, rhs))
}

#' @rdname hlo
#' @export
hlo_and <- function(lhs, rhs) {
  .Call(C_call, "hlo_and", list(lhs, rhs))
}

#' @rdname hlo
#' @export
hlo_or <- function(lhs, rhs) {
  .Call(C_call, "hlo_or", list(lhs, rhs))
}

#' @rdname hlo
#' @export
hlo_xor <- function(lhs, rhs) {
  .Call(C_call, "hlo_xor", list(lhs, rhs))
}

#' @rdname hlo
#' @export
hlo_shift_left <- function(lhs, rhs) {
  .Call(C_call, "hlo_shift_left", list(lhs, rhs))
}

#' @rdname hlo
#' @export
hlo_shift_right_logical <- function(lhs, rhs) {
  .Call(C_call, "hlo_shift_right_logical", list(lhs, rhs))
}

#' @rdname hlo
#' @export
hlo_shift_right_arithmetic <- function(lhs, rhs) {
  .Call(C_call, "hlo_shift_right_arithmetic", list(lhs, rhs))
}

#' @rdname hlo
#' @export
hlo_negate <- function(operand) {
  .Call(C_call, "hlo_negate", list(operand))
}

#' @rdname hlo
#' @export
hlo_not <- function(operand) {
  .Call(C_call, "hlo_not", list(operand))
}

#' @rdname hlo
#' @export
hlo_popcnt <- function(operand) {
  .Call(C_call, "hlo_popcnt", list(operand))
}

#' @rdname hlo
#' @export
hlo_abs <- function(operand) {
  .Call(C_call, "hlo_abs", list(operand))
}

#' @rdname hlo
#' @export
hlo_sign <- function(operand) {
  .Call(C_call, "hlo_sign", list(operand))
}

#' @rdname hlo
#' @export
hlo_sqrt <- function(operand) {
  .Call(C_call, "hlo_sqrt", list(operand))
}

#' @rdname hlo
#' @export
hlo_rsqrt <- function(operand) {
  .Call(C_call, "hlo_rsqrt", list(operand))
}

#' @rdname hlo
#' @export
hlo_cbrt <- function(operand) {
  .Call(C_call, "hlo_cbrt", list(operand))
}

#' @rdname hlo
#' @export
hlo_exponential <- function(operand) {
  .Call(C_call, "hlo_exponential", list(operand))
}

#' @rdname hlo
#' @export
hlo_exponential_minus_one <- function(operand) {
  .Call(C_call, "hlo_exponential_minus_one", list(operand))
}

#' @rdname hlo
#' @export
hlo_log <- function(operand) {
  .Call(C_call, "hlo_log", list(operand))
}

#' @rdname hlo
#' @export
hlo_log_plus_one <- function(operand) {
  .Call(C_call, "hlo_log_plus_one", list(operand))
}

#' @rdname hlo
#' @export
hlo_sine <- function(operand) {
  .Call(C_call, "hlo_sine", list(operand))
}

#' @rdname hlo
#' @export
hlo_cosine <- function(operand) {
  .Call(C_call, "hlo_cosine", list(operand))
}

#' @rdname hlo
#' @export
hlo_tan <- function(operand) {
  .Call(C_call, "hlo_tan", list(operand))
}

#' @rdname hlo
#' @export
hlo_asin <- function(operand) {
  .Call(C_call, "hlo_asin", list(operand))
}

#' @rdname hlo
#' @export
hlo_acos <- function(operand) {
  .Call(C_call, "hlo_acos", list(operand))
}

#' @rdname hlo
#' @export
hlo_atan <- function(operand) {
  .Call(C_call, "hlo_atan", list(operand))
}

#' @rdname hlo
#' @export
hlo_sinh <- function(operand) {
  .Call(C_call, "hlo_sinh", list(operand))
}

#' @rdname hlo
#' @export
hlo_cosh <- function(operand) {
  .Call(C_call, "hlo_cosh", list(operand))
}

#' @rdname hlo
#' @export
hlo_tanh <- function(operand) {
  .Call(C_call, "hlo_tanh", list(operand))
}

#' @rdname hlo
#' @export
hlo_asinh <- function(operand) {
  .Call(C_call, "hlo_asinh", list(operand))
}

#' @rdname hlo
#' @export
hlo_acosh <- function(operand) {
  .Call(C_call, "hlo_acosh", list(operand))
}

#' @rdname hlo
#' @export
hlo_atanh <- function(operand) {
  .Call(C_call, "hlo_atanh", list(operand))
}

#' @rdname hlo
#' @export
hlo_logistic <- function(operand) {
  .Call(C_call, "hlo_logistic", list(operand))
}

#' @rdname hlo
#' @export
hlo_lgamma <- function(operand) {
  .Call(C_call, "hlo_lgamma", list(operand))
}

#' @rdname hlo
#' @export
hlo_digamma <- function(operand) {
  .Call(C_call, "hlo_digamma", list(operand))
}

#' @rdname hlo
#' @export
hlo_erf <- function(operand) {
  .Call(C_call, "hlo_erf", list(operand))
}

#' @rdname hlo
#' @export
hlo_erfc <- function(operand) {
  .Call(C_call, "hlo_erfc", list(operand))
}

#' @rdname hlo
#' @export
hlo_erf_inv <- function(operand) {
  .Call(C_call, "hlo_erf_inv", list(operand))
}

#' @rdname hlo
#' @export
hlo_floor <- function(operand) {
  .Call(C_call, "hlo_floor", list(operand))
}

#' @rdname hlo
#' @export
hlo_ceil <- function(operand) {
  .Call(C_call, "hlo_ceil", list(operand))
}

#' @rdname hlo
#' @export
hlo_is_finite <- function(x) {
  .Call(C_call, "hlo_is_finite", list(x))
}

#' @rdname hlo
#' @export
hlo_polygamma <- function(n, x) {
  .Call(C_call, "hlo_polygamma", list(n, x))
}

#' @rdname hlo
#' @export
hlo_round_nearest_even <- function(operand) {
  .Call(C_call, "hlo_round_nearest_even", list(operand))
}

#' @rdname hlo
#' @export
hlo_round_nearest_afz <- function(operand) {
  .Call(C_call, "hlo_round_nearest_afz", list(operand))
}

#' @rdname hlo
#' @export
hlo_compare <- function(lhs, rhs, comparison_direction, compare_type = NULL) {
  .Call(C_call, "hlo_compare", list(lhs, rhs, comparison_direction, compare_type))
}

#' @rdname hlo
#' @export
hlo_clamp <- function(min, operand, max) {
  .Call(C_call, "hlo_clamp", list(min, operand, max))
}

#' @rdname hlo
#' @export
hlo_select <- function(pred, on_true, on_false) {
  .Call(C_call, "hlo_select", list(pred, on_true, on_false))
}

#' @rdname hlo
#' @export
hlo_convert <- function(operand, dtype) {
  .Call(C_call, "hlo_convert", list(operand, dtype))
}

#' @rdname hlo
#' @export
hlo_bitcast_convert <- function(operand, dtype) {
  .Call(C_call, "hlo_bitcast_convert", list(operand, dtype))
}

#' @rdname hlo
#' @export
hlo_concatenate <- function(..., dimension) {
  .Call(C_call, "hlo_concatenate", list(list(...), dimension))
}

#' @rdname hlo
#' @export
hlo_reshape <- function(operand, shape) {
  .Call(C_call, "hlo_reshape", list(operand, shape))
}

#' @rdname hlo
#' @export
hlo_transpose <- function(operand, permutation) {
  .Call(C_call, "hlo_transpose", list(operand, permutation))
}

#' @rdname hlo
#' @export
hlo_broadcast_in_dim <- function(operand, broadcast_dimensions, shape) {
  .Call(C_call, "hlo_broadcast_in_dim", list(operand, broadcast_dimensions, shape))
}

#' @rdname hlo
#' @export
hlo_slice <- function(operand, start_indices, limit_indices, strides) {
  .Call(C_call, "hlo_slice", list(operand, start_indices, limit_indices, strides))
}

#' @rdname hlo
#' @export
hlo_reverse <- function(operand, dimensions) {
  .Call(C_call, "hlo_reverse", list(operand, dimensions))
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

apply_operator <- function(caller, e1, e2) {
  .Call(C_call, "apply_operator", list(caller, e1, e2))
}

apply_function <- function(caller, x) {
  .Call(C_call, "apply_function", list(caller, x))
}

needs_r_subscripts <- function(x, subscripts) {
  .Call(C_call, "needs_r_subscripts", list(x, subscripts))
}

has_no_dtype <- function(x) {
  .Call(C_call, "has_no_dtype", list(x))
}

keep_bare <- function(result, operands) {
  .Call(C_call, "keep_bare", list(result, operands))
}

any_of <- function(caller, x, axes = NULL, drop = TRUE, nan_rm = FALSE) {
  .Call(C_call, "any_of", list(caller, x, axes, drop, nan_rm))
}

all_of <- function(caller, x, axes = NULL, drop = TRUE, nan_rm = FALSE) {
  .Call(C_call, "all_of", list(caller, x, axes, drop, nan_rm))
}

log_base <- function(x, base) {
  .Call(C_call, "log_base", list(x, base))
}

round_digits <- function(caller, x, digits) {
  .Call(C_call, "round_digits", list(caller, x, digits))
}

transpose_matrix <- function(caller, x) {
  .Call(C_call, "transpose_matrix", list(caller, x))
}

join_vectors <- function(caller, operands) {
  .Call(C_call, "join_vectors", list(caller, operands))
}

join_rows <- function(caller, operands) {
  .Call(C_call, "join_rows", list(caller, operands))
}

join_columns <- function(caller, operands) {
  .Call(C_call, "join_columns", list(caller, operands))
}

promote_all <- function(caller, operands) {
  .Call(C_call, "promote_all", list(caller, operands))
}

read_part <- function(caller, x, subscripts) {
  .Call(C_call, "read_part", list(caller, x, subscripts))
}

replace_part <- function(caller, x, subscripts, value, inplace) {
  .Call(C_call, "replace_part", list(caller, x, subscripts, value, inplace))
}

sparse_normal_form <- function(caller, a) {
  .Call(C_call, "sparse_normal_form", list(caller, a))
}

sparse_dense <- function(caller, a) {
  .Call(C_call, "sparse_dense", list(caller, a))
}

sparse_diagonal <- function(caller, a) {
  .Call(C_call, "sparse_diagonal", list(caller, a))
}

sparse_transpose <- function(caller, a) {
  .Call(C_call, "sparse_transpose", list(caller, a))
}

sparse_add <- function(caller, a, b) {
  .Call(C_call, "sparse_add", list(caller, a, b))
}

sparse_sub <- function(caller, a, b) {
  .Call(C_call, "sparse_sub", list(caller, a, b))
}

sparse_mul <- function(caller, a, b) {
  .Call(C_call, "sparse_mul", list(caller, a, b))
}

sparse_matmul <- function(caller, x, y) {
  .Call(C_call, "sparse_matmul", list(caller, x, y))
}

sparse_crossprod <- function(caller, x, y) {
  .Call(C_call, "sparse_crossprod", list(caller, x, y))
}

sparse_solve <- function(caller, a, b) {
  .Call(C_call, "sparse_solve", list(caller, a, b))
}

sparse_determinant <- function(caller, x) {
  .Call(C_call, "sparse_determinant", list(caller, x))
}

dgmrf <- function(caller, x, precision, mean, log) {
  .Call(C_call, "dgmrf", list(caller, x, precision, mean, log))
}

known_value <- function(x) {
  .Call(C_call, "known_value", list(x))
}

known_at <- function(x, input, values) {
  .Call(C_call, "known_at", list(x, input, values))
}

rehearse_graph <- function(graph) {
  .Call(C_call, "rehearse_graph", list(graph))
}

new_stand_in <- function(value, type) {
  .Call(C_call, "new_stand_in", list(value, type))
}

stood_for <- function(x) {
  .Call(C_call, "stood_for", list(x))
}

owner_of <- function(x) {
  .Call(C_call, "owner_of", list(x))
}

as_bare <- function(x, storage) {
  .Call(C_call, "as_bare", list(x, storage))
}

operate_on_numbers <- function(caller, a, b = NULL) {
  .Call(C_call, "operate_on_numbers", list(caller, a, b))
}

rearrange <- function(sources, positions, shape) {
  .Call(C_call, "rearrange", list(sources, positions, shape))
}

ensure <- function(caller, ok, message) {
  .Call(C_call, "ensure", list(caller, ok, message))
}

save_arrays <- function(caller, arrays, path) {
  .Call(C_call, "save_arrays", list(caller, arrays, path))
}

serialize_arrays <- function(caller, arrays) {
  .Call(C_call, "serialize_arrays", list(caller, arrays))
}

unserialize_arrays <- function(caller, bytes, device) {
  .Call(C_call, "unserialize_arrays", list(caller, bytes, device))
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

stop_compiler <- function() {
  .Call(C_call, "stop_compiler", list())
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

task_end <- function(caller, depth, again) {
  .Call(C_call, "task_end", list(caller, depth, again))
}

task_depth <- function(caller) {
  .Call(C_call, "task_depth", list(caller))
}

model_begin <- function(caller, start, fixed, constraints, random, terms) {
  .Call(C_call, "model_begin", list(caller, start, fixed, constraints, random, terms))
}

model_joint <- function(caller, model) {
  .Call(C_call, "model_joint", list(caller, model))
}

unsaved <- function(handle) {
  .Call(C_call, "unsaved", list(handle))
}

model_start <- function(caller, model) {
  .Call(C_call, "model_start", list(caller, model))
}

model_describe <- function(caller, model) {
  .Call(C_call, "model_describe", list(caller, model))
}

model_evaluate <- function(caller, model, point, what) {
  .Call(C_call, "model_evaluate", list(caller, model, point, what))
}

model_values <- function(caller, model, point, which) {
  .Call(C_call, "model_values", list(caller, model, point, which))
}

model_linearize <- function(caller, model, point, which) {
  .Call(C_call, "model_linearize", list(caller, model, point, which))
}

model_estimates <- function(caller, model, point, hessian, which, covariance) {
  .Call(C_call, "model_estimates", list(caller, model, point, hessian, which, covariance))
}

model_report_begin <- function(caller, model, point) {
  .Call(C_call, "model_report_begin", list(caller, model, point))
}

model_sample <- function(caller, model, start, chains, warmup, draws, seed, target_accept,
                         max_depth, metric, laplace, variables, statistics, progress) {
  .Call(
    C_call, "model_sample",
    list(caller, model, start, chains, warmup, draws, seed, target_accept, max_depth, metric,
         laplace, variables, statistics, progress)
  )
}

disagreement <- function(draws) {
  .Call(C_call, "disagreement", list(draws))
}

trace_begin <- function(caller, args) {
  .Call(C_call, "trace_begin", list(caller, args))
}

simplify_graph <- function(caller, graph, scalars, prune) {
  .Call(C_call, "simplify_graph", list(caller, graph, scalars, prune))
}

rewrite_loops <- function(caller, graph) {
  .Call(C_call, "rewrite_loops", list(caller, graph))
}

describe_graph <- function(caller, graph) {
  .Call(C_call, "describe_graph", list(caller, graph))
}

graph_fact <- function(caller, facts, name) {
  .Call(C_call, "graph_fact", list(caller, facts, name))
}

node_facts <- function(caller, facts, position) {
  .Call(C_call, "node_facts", list(caller, facts, position))
}

node_count <- function(caller, facts) {
  .Call(C_call, "node_count", list(caller, facts))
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

latest_keys <- function(state) {
  .Call(C_call, "latest_keys", list(state))
}

distrust_programs <- function(state) {
  .Call(C_call, "distrust_programs", list(state))
}

watch_programs <- function(state, keys, watches) {
  .Call(C_call, "watch_programs", list(state, keys, watches))
}

trim_keys <- function(caller, state) {
  .Call(C_call, "trim_keys", list(caller, state))
}

free_names <- function(code) {
  .Call(C_call, "free_names", list(code))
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

root_begin <- function(caller, start, lower, upper, rtol, atol) {
  .Call(C_call, "root_begin", list(caller, start, lower, upper, rtol, atol))
}

integrate_begin <- function(caller, lower, upper, rtol, atol) {
  .Call(C_call, "integrate_begin", list(caller, lower, upper, rtol, atol))
}

ode_begin <- function(caller, y0, times, method, rtol, atol, max_steps) {
  .Call(C_call, "ode_begin", list(caller, y0, times, method, rtol, atol, max_steps))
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

call_graph <- function(caller, graph, inputs) {
  .Call(C_call, "call_graph", list(caller, graph, inputs))
}

graph_gradient <- function(caller, graph, wrt) {
  .Call(C_call, "graph_gradient", list(caller, graph, wrt))
}

apply_primitive <- function(caller, name, decompose, reverse, forward, tangent, args, params, types,
                            device) {
  .Call(
    C_call, "apply_primitive",
    list(caller, name, decompose, reverse, forward, tangent, args, params, types, device)
  )
}

custom_gradient_begin <- function(caller, args, rule, forward) {
  .Call(C_call, "custom_gradient_begin", list(caller, args, rule, forward))
}

custom_tangent_begin <- function(caller, args, rule) {
  .Call(C_call, "custom_tangent_begin", list(caller, args, rule))
}
