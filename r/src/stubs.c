/* Generated from tools/functions.def by tools/generate.R. Do not edit. */
/* clang-format off */
#include "arguments.h"

static SEXP run_nv_add(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_add(lhs, rhs));
}

static SEXP run_nv_sub(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_sub(lhs, rhs));
}

static SEXP run_nv_mul(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_mul(lhs, rhs));
}

static SEXP run_nv_div(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_div(lhs, rhs));
}

static SEXP run_nv_negate(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_negate(x));
}

static SEXP run_nv_pow(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value y = swr_arg_array(VECTOR_ELT(arguments, 1), "y");
  return SWR_RESULT(sw_pow(x, y));
}

static SEXP run_nv_remainder(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value y = swr_arg_array(VECTOR_ELT(arguments, 1), "y");
  return SWR_RESULT(sw_remainder(x, y));
}

static SEXP run_nv_mod(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_mod(lhs, rhs));
}

static SEXP run_nv_floor_div(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_floor_div(lhs, rhs));
}

static SEXP run_nv_pmax(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_pmax(lhs, rhs));
}

static SEXP run_nv_pmin(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_pmin(lhs, rhs));
}

static SEXP run_nv_clamp(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value min = swr_arg_array(VECTOR_ELT(arguments, 1), "min");
  sw_value max = swr_arg_array(VECTOR_ELT(arguments, 2), "max");
  return SWR_RESULT(sw_clamp(x, min, max));
}

static SEXP run_nv_abs(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_abs(x));
}

static SEXP run_nv_sign(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_sign(x));
}

static SEXP run_nv_floor(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_floor(x));
}

static SEXP run_nv_ceiling(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_ceiling(x));
}

static SEXP run_nv_trunc(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_trunc(x));
}

static SEXP run_nv_round(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_rounding method = swr_arg_rounding(VECTOR_ELT(arguments, 1), "method");
  return SWR_RESULT(sw_round(x, method));
}

static SEXP run_nv_eq(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_eq(lhs, rhs));
}

static SEXP run_nv_ne(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_ne(lhs, rhs));
}

static SEXP run_nv_gt(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_gt(lhs, rhs));
}

static SEXP run_nv_ge(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_ge(lhs, rhs));
}

static SEXP run_nv_lt(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_lt(lhs, rhs));
}

static SEXP run_nv_le(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_le(lhs, rhs));
}

static SEXP run_nv_is_finite(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_is_finite(x));
}

static SEXP run_nv_is_nan(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_is_nan(x));
}

static SEXP run_nv_is_infinite(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_is_infinite(x));
}

static SEXP run_nv_and(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_and(lhs, rhs));
}

static SEXP run_nv_or(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_or(lhs, rhs));
}

static SEXP run_nv_xor(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value y = swr_arg_array(VECTOR_ELT(arguments, 1), "y");
  return SWR_RESULT(sw_xor(x, y));
}

static SEXP run_nv_not(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_not(x));
}

static SEXP run_nv_ifelse(SEXP arguments) {
  sw_value test = swr_arg_array(VECTOR_ELT(arguments, 0), "test");
  sw_value yes = swr_arg_array(VECTOR_ELT(arguments, 1), "yes");
  sw_value no = swr_arg_array(VECTOR_ELT(arguments, 2), "no");
  return SWR_RESULT(sw_ifelse(test, yes, no));
}

static SEXP run_nv_shift_left(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value shift = swr_arg_array(VECTOR_ELT(arguments, 1), "shift");
  return SWR_RESULT(sw_shift_left(x, shift));
}

static SEXP run_nv_shift_right_logical(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value shift = swr_arg_array(VECTOR_ELT(arguments, 1), "shift");
  return SWR_RESULT(sw_shift_right_logical(x, shift));
}

static SEXP run_nv_shift_right_arithmetic(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value shift = swr_arg_array(VECTOR_ELT(arguments, 1), "shift");
  return SWR_RESULT(sw_shift_right_arithmetic(x, shift));
}

static SEXP run_nv_popcnt(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_popcnt(x));
}

static SEXP run_nv_bitcast_convert(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_dtype dtype = swr_arg_dtype(VECTOR_ELT(arguments, 1), "dtype");
  return SWR_RESULT(sw_bitcast_convert(x, dtype));
}

static SEXP run_nv_sqrt(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_sqrt(x));
}

static SEXP run_nv_rsqrt(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_rsqrt(x));
}

static SEXP run_nv_cbrt(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_cbrt(x));
}

static SEXP run_nv_exp(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_exp(x));
}

static SEXP run_nv_expm1(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_expm1(x));
}

static SEXP run_nv_log(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_log(x));
}

static SEXP run_nv_log1p(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_log1p(x));
}

static SEXP run_nv_sin(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_sin(x));
}

static SEXP run_nv_cos(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_cos(x));
}

static SEXP run_nv_tan(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_tan(x));
}

static SEXP run_nv_asin(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_asin(x));
}

static SEXP run_nv_acos(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_acos(x));
}

static SEXP run_nv_atan(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_atan(x));
}

static SEXP run_nv_sinh(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_sinh(x));
}

static SEXP run_nv_cosh(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_cosh(x));
}

static SEXP run_nv_tanh(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_tanh(x));
}

static SEXP run_nv_asinh(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_asinh(x));
}

static SEXP run_nv_acosh(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_acosh(x));
}

static SEXP run_nv_atanh(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_atanh(x));
}

static SEXP run_nv_lgamma(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_lgamma(x));
}

static SEXP run_nv_digamma(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_digamma(x));
}

static SEXP run_nv_erf(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_erf(x));
}

static SEXP run_nv_erfc(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_erfc(x));
}

static SEXP run_nv_erf_inv(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_erf_inv(x));
}

static SEXP run_nv_log2(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_log2(x));
}

static SEXP run_nv_log10(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_log10(x));
}

static SEXP run_nv_sinpi(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_sinpi(x));
}

static SEXP run_nv_cospi(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_cospi(x));
}

static SEXP run_nv_tanpi(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_tanpi(x));
}

static SEXP run_nv_gamma(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_gamma(x));
}

static SEXP run_nv_psigamma(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value deriv = swr_arg_array(VECTOR_ELT(arguments, 1), "deriv");
  return SWR_RESULT(sw_psigamma(x, deriv));
}

static SEXP run_nv_atan2(SEXP arguments) {
  sw_value y = swr_arg_array(VECTOR_ELT(arguments, 0), "y");
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 1), "x");
  return SWR_RESULT(sw_atan2(y, x));
}

static SEXP run_nv_besselI(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value nu = swr_arg_array(VECTOR_ELT(arguments, 1), "nu");
  bool expon_scaled = swr_arg_flag(VECTOR_ELT(arguments, 2), "expon_scaled");
  return SWR_RESULT(sw_bessel_i(x, nu, expon_scaled));
}

static SEXP run_nv_besselK(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value nu = swr_arg_array(VECTOR_ELT(arguments, 1), "nu");
  bool expon_scaled = swr_arg_flag(VECTOR_ELT(arguments, 2), "expon_scaled");
  return SWR_RESULT(sw_bessel_k(x, nu, expon_scaled));
}

static SEXP run_nv_logsumexp(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_ints axes = swr_arg_axes_or_all(VECTOR_ELT(arguments, 1), "axes");
  unsigned drop = swr_arg_drop(VECTOR_ELT(arguments, 2), "drop");
  return SWR_RESULT(sw_logsumexp(x, axes, drop));
}

static SEXP run_nv_softmax(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  int axis = swr_arg_axis(VECTOR_ELT(arguments, 1), "axis");
  return SWR_RESULT(sw_softmax(x, axis));
}

static SEXP run_nv_log_softmax(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  int axis = swr_arg_axis(VECTOR_ELT(arguments, 1), "axis");
  return SWR_RESULT(sw_log_softmax(x, axis));
}

static SEXP run_nv_log1pexp(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_log1pexp(x));
}

static SEXP run_nv_logaddexp(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value y = swr_arg_array(VECTOR_ELT(arguments, 1), "y");
  return SWR_RESULT(sw_logaddexp(x, y));
}

static SEXP run_nv_lbeta(SEXP arguments) {
  sw_value a = swr_arg_array(VECTOR_ELT(arguments, 0), "a");
  sw_value b = swr_arg_array(VECTOR_ELT(arguments, 1), "b");
  return SWR_RESULT(sw_lbeta(a, b));
}

static SEXP run_nv_lchoose(SEXP arguments) {
  sw_value n = swr_arg_array(VECTOR_ELT(arguments, 0), "n");
  sw_value k = swr_arg_array(VECTOR_ELT(arguments, 1), "k");
  return SWR_RESULT(sw_lchoose(n, k));
}

static SEXP run_nv_fill(SEXP arguments) {
  sw_value value = swr_arg_array(VECTOR_ELT(arguments, 0), "value");
  sw_ints shape = swr_arg_ints(VECTOR_ELT(arguments, 1), "shape");
  sw_dtype dtype = swr_arg_dtype_or_none(VECTOR_ELT(arguments, 2), "dtype");
  swr_arg_device(VECTOR_ELT(arguments, 3), "device");
  return SWR_RESULT(sw_fill(value, shape, dtype));
}

static SEXP run_nv_fill_like(SEXP arguments) {
  sw_value like = swr_arg_like(VECTOR_ELT(arguments, 0), "like");
  sw_value value = swr_arg_array(VECTOR_ELT(arguments, 1), "value");
  sw_ints shape = swr_arg_ints_or_all(VECTOR_ELT(arguments, 2), "shape");
  sw_dtype dtype = swr_arg_dtype_or_none(VECTOR_ELT(arguments, 3), "dtype");
  swr_arg_device(VECTOR_ELT(arguments, 4), "device");
  return SWR_RESULT(sw_fill(value, swr_shape_or(shape, like), swr_dtype_or(dtype, like)));
}

static SEXP run_nv_empty(SEXP arguments) {
  sw_ints shape = swr_arg_ints(VECTOR_ELT(arguments, 0), "shape");
  sw_dtype dtype = swr_arg_dtype(VECTOR_ELT(arguments, 1), "dtype");
  swr_arg_device(VECTOR_ELT(arguments, 2), "device");
  return SWR_RESULT(sw_empty(shape, dtype));
}

static SEXP run_nv_empty_like(SEXP arguments) {
  sw_value like = swr_arg_like(VECTOR_ELT(arguments, 0), "like");
  sw_ints shape = swr_arg_ints_or_all(VECTOR_ELT(arguments, 1), "shape");
  sw_dtype dtype = swr_arg_dtype_or_none(VECTOR_ELT(arguments, 2), "dtype");
  swr_arg_device(VECTOR_ELT(arguments, 3), "device");
  return SWR_RESULT(sw_empty(swr_shape_or(shape, like), swr_dtype_or(dtype, like)));
}

static SEXP run_nv_iota(SEXP arguments) {
  int axis = swr_arg_axis(VECTOR_ELT(arguments, 0), "axis");
  sw_ints shape = swr_arg_ints(VECTOR_ELT(arguments, 1), "shape");
  sw_dtype dtype = swr_arg_dtype(VECTOR_ELT(arguments, 2), "dtype");
  sw_value start = swr_arg_array(VECTOR_ELT(arguments, 3), "start");
  swr_arg_device(VECTOR_ELT(arguments, 4), "device");
  return SWR_RESULT(sw_iota(axis, shape, dtype, start));
}

static SEXP run_nv_iota_like(SEXP arguments) {
  sw_value like = swr_arg_like(VECTOR_ELT(arguments, 0), "like");
  int axis = swr_arg_axis(VECTOR_ELT(arguments, 1), "axis");
  sw_ints shape = swr_arg_ints_or_all(VECTOR_ELT(arguments, 2), "shape");
  sw_dtype dtype = swr_arg_dtype_or_none(VECTOR_ELT(arguments, 3), "dtype");
  sw_value start = swr_arg_array(VECTOR_ELT(arguments, 4), "start");
  swr_arg_device(VECTOR_ELT(arguments, 5), "device");
  return SWR_RESULT(sw_iota(axis, swr_shape_or(shape, like), swr_dtype_or(dtype, like), start));
}

static SEXP run_nv_seq(SEXP arguments) {
  sw_value from = swr_arg_array(VECTOR_ELT(arguments, 0), "from");
  sw_value to = swr_arg_array(VECTOR_ELT(arguments, 1), "to");
  sw_value by = swr_arg_array_or_none(VECTOR_ELT(arguments, 2), "by");
  sw_dtype dtype = swr_arg_dtype_or_none(VECTOR_ELT(arguments, 3), "dtype");
  swr_arg_device(VECTOR_ELT(arguments, 4), "device");
  return SWR_RESULT(sw_seq(from, to, by, dtype));
}

static SEXP run_nv_seq_like(SEXP arguments) {
  sw_value like = swr_arg_like(VECTOR_ELT(arguments, 0), "like");
  sw_value from = swr_arg_array(VECTOR_ELT(arguments, 1), "from");
  sw_value to = swr_arg_array(VECTOR_ELT(arguments, 2), "to");
  sw_value by = swr_arg_array_or_none(VECTOR_ELT(arguments, 3), "by");
  sw_dtype dtype = swr_arg_dtype_or_none(VECTOR_ELT(arguments, 4), "dtype");
  swr_arg_device(VECTOR_ELT(arguments, 5), "device");
  return SWR_RESULT(sw_seq(from, to, by, swr_dtype_or(dtype, like)));
}

static SEXP run_nv_linspace(SEXP arguments) {
  double from = swr_arg_number(VECTOR_ELT(arguments, 0), "from");
  double to = swr_arg_number(VECTOR_ELT(arguments, 1), "to");
  int64_t length_out = swr_arg_count(VECTOR_ELT(arguments, 2), "length_out");
  sw_dtype dtype = swr_arg_dtype_or_none(VECTOR_ELT(arguments, 3), "dtype");
  swr_arg_device(VECTOR_ELT(arguments, 4), "device");
  return SWR_RESULT(sw_linspace(from, to, length_out, dtype));
}

static SEXP run_nv_linspace_like(SEXP arguments) {
  sw_value like = swr_arg_like(VECTOR_ELT(arguments, 0), "like");
  double from = swr_arg_number(VECTOR_ELT(arguments, 1), "from");
  double to = swr_arg_number(VECTOR_ELT(arguments, 2), "to");
  int64_t length_out = swr_arg_count(VECTOR_ELT(arguments, 3), "length_out");
  sw_dtype dtype = swr_arg_dtype_or_none(VECTOR_ELT(arguments, 4), "dtype");
  swr_arg_device(VECTOR_ELT(arguments, 5), "device");
  return SWR_RESULT(sw_linspace(from, to, length_out, swr_dtype_or(dtype, like)));
}

static SEXP run_nv_eye(SEXP arguments) {
  int64_t n = swr_arg_count(VECTOR_ELT(arguments, 0), "n");
  sw_dtype dtype = swr_arg_dtype_or_none(VECTOR_ELT(arguments, 1), "dtype");
  swr_arg_device(VECTOR_ELT(arguments, 2), "device");
  return SWR_RESULT(sw_eye(n, dtype));
}

static SEXP run_nv_eye_like(SEXP arguments) {
  sw_value like = swr_arg_like(VECTOR_ELT(arguments, 0), "like");
  int64_t n = swr_arg_count(VECTOR_ELT(arguments, 1), "n");
  sw_dtype dtype = swr_arg_dtype_or_none(VECTOR_ELT(arguments, 2), "dtype");
  swr_arg_device(VECTOR_ELT(arguments, 3), "device");
  return SWR_RESULT(sw_eye(n, swr_dtype_or(dtype, like)));
}

static SEXP run_nv_reshape(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_ints shape = swr_arg_ints(VECTOR_ELT(arguments, 1), "shape");
  return SWR_RESULT(sw_reshape(x, shape));
}

static SEXP run_nv_flatten(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_flatten(x));
}

static SEXP run_nv_aperm(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_ints perm = swr_arg_axes_or_all(VECTOR_ELT(arguments, 1), "perm");
  return SWR_RESULT(sw_transpose(x, perm));
}

static SEXP run_nv_transpose(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_ints perm = swr_arg_axes_or_all(VECTOR_ELT(arguments, 1), "perm");
  return SWR_RESULT(sw_transpose(x, perm));
}

static SEXP run_nv_squeeze(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_ints axes = swr_arg_axes_or_all(VECTOR_ELT(arguments, 1), "axes");
  return SWR_RESULT(sw_squeeze(x, axes));
}

static SEXP run_nv_drop(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_ints axes = swr_arg_axes_or_all(VECTOR_ELT(arguments, 1), "axes");
  return SWR_RESULT(sw_squeeze(x, axes));
}

static SEXP run_nv_unsqueeze(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_ints axes = swr_arg_axes(VECTOR_ELT(arguments, 1), "axes");
  return SWR_RESULT(sw_unsqueeze(x, axes));
}

static SEXP run_nv_rev(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_ints axes = swr_arg_axes_or_all(VECTOR_ELT(arguments, 1), "axes");
  return SWR_RESULT(sw_rev(x, axes));
}

static SEXP run_nv_broadcast_to(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_ints shape = swr_arg_ints(VECTOR_ELT(arguments, 1), "shape");
  return SWR_RESULT(sw_broadcast_to(x, shape));
}

static SEXP run_nv_broadcast_arrays(SEXP arguments) {
  sw_value dots = swr_arg_dots(VECTOR_ELT(arguments, 0), "...");
  return SWR_RESULT(sw_broadcast_arrays(dots));
}

static SEXP run_nv_broadcast_scalars(SEXP arguments) {
  sw_value dots = swr_arg_dots(VECTOR_ELT(arguments, 0), "...");
  return SWR_RESULT(sw_broadcast_scalars(dots));
}

static SEXP run_nv_promote_to_common(SEXP arguments) {
  sw_value dots = swr_arg_dots(VECTOR_ELT(arguments, 0), "...");
  return SWR_RESULT(sw_promote_to_common(dots));
}

static SEXP run_nv_concatenate(SEXP arguments) {
  sw_value dots = swr_arg_dots(VECTOR_ELT(arguments, 0), "...");
  int axis = swr_arg_axis_or_flat(VECTOR_ELT(arguments, 1), "axis");
  return SWR_RESULT(sw_concatenate(dots, axis));
}

static SEXP run_nv_rbind(SEXP arguments) {
  sw_value dots = swr_arg_dots(VECTOR_ELT(arguments, 0), "...");
  return SWR_RESULT(sw_rbind(dots));
}

static SEXP run_nv_cbind(SEXP arguments) {
  sw_value dots = swr_arg_dots(VECTOR_ELT(arguments, 0), "...");
  return SWR_RESULT(sw_cbind(dots));
}

static SEXP run_nv_pad(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value value = swr_arg_array(VECTOR_ELT(arguments, 1), "value");
  sw_ints low = swr_arg_ints(VECTOR_ELT(arguments, 2), "low");
  sw_ints high = swr_arg_ints(VECTOR_ELT(arguments, 3), "high");
  sw_ints interior = swr_arg_ints(VECTOR_ELT(arguments, 4), "interior");
  return SWR_RESULT(sw_pad(x, value, low, high, interior));
}

static SEXP run_nv_select(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  int axis = swr_arg_axis(VECTOR_ELT(arguments, 1), "axis");
  sw_value index = swr_arg_array(VECTOR_ELT(arguments, 2), "index");
  return SWR_RESULT(sw_select(x, axis, index));
}

static SEXP run_nv_static_slice(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_ints start_indices = swr_arg_ints(VECTOR_ELT(arguments, 1), "start_indices");
  sw_ints end_indices = swr_arg_ints(VECTOR_ELT(arguments, 2), "end_indices");
  sw_ints strides = swr_arg_ints(VECTOR_ELT(arguments, 3), "strides");
  return SWR_RESULT(sw_static_slice(x, start_indices, end_indices, strides));
}

static SEXP run_nv_sum(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_ints axes = swr_arg_axes_or_all(VECTOR_ELT(arguments, 1), "axes");
  unsigned drop = swr_arg_drop(VECTOR_ELT(arguments, 2), "drop");
  unsigned nan_rm = swr_arg_nan_rm(VECTOR_ELT(arguments, 3), "nan_rm");
  return SWR_RESULT(sw_sum(x, axes, drop | nan_rm));
}

static SEXP run_nv_prod(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_ints axes = swr_arg_axes_or_all(VECTOR_ELT(arguments, 1), "axes");
  unsigned drop = swr_arg_drop(VECTOR_ELT(arguments, 2), "drop");
  unsigned nan_rm = swr_arg_nan_rm(VECTOR_ELT(arguments, 3), "nan_rm");
  return SWR_RESULT(sw_prod(x, axes, drop | nan_rm));
}

static SEXP run_nv_max(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_ints axes = swr_arg_axes_or_all(VECTOR_ELT(arguments, 1), "axes");
  unsigned drop = swr_arg_drop(VECTOR_ELT(arguments, 2), "drop");
  unsigned nan_rm = swr_arg_nan_rm(VECTOR_ELT(arguments, 3), "nan_rm");
  return SWR_RESULT(sw_max(x, axes, drop | nan_rm));
}

static SEXP run_nv_min(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_ints axes = swr_arg_axes_or_all(VECTOR_ELT(arguments, 1), "axes");
  unsigned drop = swr_arg_drop(VECTOR_ELT(arguments, 2), "drop");
  unsigned nan_rm = swr_arg_nan_rm(VECTOR_ELT(arguments, 3), "nan_rm");
  return SWR_RESULT(sw_min(x, axes, drop | nan_rm));
}

static SEXP run_nv_range(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_ints axes = swr_arg_axes_or_all(VECTOR_ELT(arguments, 1), "axes");
  unsigned nan_rm = swr_arg_nan_rm(VECTOR_ELT(arguments, 2), "nan_rm");
  return SWR_RESULT(sw_range(x, axes, nan_rm));
}

static SEXP run_nv_any(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_ints axes = swr_arg_axes_or_all(VECTOR_ELT(arguments, 1), "axes");
  unsigned drop = swr_arg_drop(VECTOR_ELT(arguments, 2), "drop");
  return SWR_RESULT(sw_any(x, axes, drop));
}

static SEXP run_nv_all(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_ints axes = swr_arg_axes_or_all(VECTOR_ELT(arguments, 1), "axes");
  unsigned drop = swr_arg_drop(VECTOR_ELT(arguments, 2), "drop");
  return SWR_RESULT(sw_all(x, axes, drop));
}

static SEXP run_nv_rowsum(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value group = swr_arg_index(VECTOR_ELT(arguments, 1), "group");
  int64_t n = swr_arg_count(VECTOR_ELT(arguments, 2), "n");
  return SWR_RESULT(sw_rowsum(x, group, n));
}

static SEXP run_nv_mean(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_ints axes = swr_arg_axes_or_all(VECTOR_ELT(arguments, 1), "axes");
  unsigned drop = swr_arg_drop(VECTOR_ELT(arguments, 2), "drop");
  unsigned nan_rm = swr_arg_nan_rm(VECTOR_ELT(arguments, 3), "nan_rm");
  return SWR_RESULT(sw_mean(x, axes, drop | nan_rm));
}

static SEXP run_nv_var(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_ints axes = swr_arg_axes_or_all(VECTOR_ELT(arguments, 1), "axes");
  unsigned drop = swr_arg_drop(VECTOR_ELT(arguments, 2), "drop");
  double correction = swr_arg_number(VECTOR_ELT(arguments, 3), "correction");
  unsigned nan_rm = swr_arg_nan_rm(VECTOR_ELT(arguments, 4), "nan_rm");
  return SWR_RESULT(sw_var(x, axes, correction, drop | nan_rm));
}

static SEXP run_nv_sd(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_ints axes = swr_arg_axes_or_all(VECTOR_ELT(arguments, 1), "axes");
  unsigned drop = swr_arg_drop(VECTOR_ELT(arguments, 2), "drop");
  double correction = swr_arg_number(VECTOR_ELT(arguments, 3), "correction");
  unsigned nan_rm = swr_arg_nan_rm(VECTOR_ELT(arguments, 4), "nan_rm");
  return SWR_RESULT(sw_sd(x, axes, correction, drop | nan_rm));
}

static SEXP run_nv_quantile(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value probs = swr_arg_array(VECTOR_ELT(arguments, 1), "probs");
  sw_ints axes = swr_arg_axes_or_all(VECTOR_ELT(arguments, 2), "axes");
  unsigned drop = swr_arg_drop(VECTOR_ELT(arguments, 3), "drop");
  sw_quantile_method method = swr_arg_quantile_method(VECTOR_ELT(arguments, 4), "method");
  unsigned nan_rm = swr_arg_nan_rm(VECTOR_ELT(arguments, 5), "nan_rm");
  return SWR_RESULT(sw_quantile(x, probs, axes, method, drop | nan_rm));
}

static SEXP run_nv_median(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_ints axes = swr_arg_axes_or_all(VECTOR_ELT(arguments, 1), "axes");
  unsigned drop = swr_arg_drop(VECTOR_ELT(arguments, 2), "drop");
  sw_quantile_method method = swr_arg_quantile_method(VECTOR_ELT(arguments, 3), "method");
  unsigned nan_rm = swr_arg_nan_rm(VECTOR_ELT(arguments, 4), "nan_rm");
  return SWR_RESULT(sw_median(x, axes, method, drop | nan_rm));
}

static SEXP run_nv_cumsum(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  int axis = swr_arg_axis_or_flat(VECTOR_ELT(arguments, 1), "axis");
  unsigned nan_rm = swr_arg_nan_rm(VECTOR_ELT(arguments, 2), "nan_rm");
  return SWR_RESULT(sw_cumsum(x, axis, nan_rm));
}

static SEXP run_nv_cumprod(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  int axis = swr_arg_axis_or_flat(VECTOR_ELT(arguments, 1), "axis");
  unsigned nan_rm = swr_arg_nan_rm(VECTOR_ELT(arguments, 2), "nan_rm");
  return SWR_RESULT(sw_cumprod(x, axis, nan_rm));
}

static SEXP run_nv_cummax(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  int axis = swr_arg_axis_or_flat(VECTOR_ELT(arguments, 1), "axis");
  unsigned indices = swr_arg_indices(VECTOR_ELT(arguments, 2), "indices");
  unsigned nan_rm = swr_arg_nan_rm(VECTOR_ELT(arguments, 3), "nan_rm");
  return SWR_RESULT(sw_cummax(x, axis, indices | nan_rm));
}

static SEXP run_nv_cummin(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  int axis = swr_arg_axis_or_flat(VECTOR_ELT(arguments, 1), "axis");
  unsigned indices = swr_arg_indices(VECTOR_ELT(arguments, 2), "indices");
  unsigned nan_rm = swr_arg_nan_rm(VECTOR_ELT(arguments, 3), "nan_rm");
  return SWR_RESULT(sw_cummin(x, axis, indices | nan_rm));
}

static SEXP run_nv_sort(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  int axis = swr_arg_axis_or_flat(VECTOR_ELT(arguments, 1), "axis");
  bool decreasing = swr_arg_flag(VECTOR_ELT(arguments, 2), "decreasing");
  swr_arg_flag(VECTOR_ELT(arguments, 3), "stable");
  return SWR_RESULT(sw_sort(x, axis, decreasing));
}

static SEXP run_nv_order(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  int axis = swr_arg_axis_or_flat(VECTOR_ELT(arguments, 1), "axis");
  bool decreasing = swr_arg_flag(VECTOR_ELT(arguments, 2), "decreasing");
  swr_arg_flag(VECTOR_ELT(arguments, 3), "stable");
  return SWR_RESULT(sw_order(x, axis, decreasing));
}

static SEXP run_nv_top_k(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  int64_t k = swr_arg_count(VECTOR_ELT(arguments, 1), "k");
  sw_ints axes = swr_arg_axes_or_all(VECTOR_ELT(arguments, 2), "axes");
  unsigned indices = swr_arg_indices(VECTOR_ELT(arguments, 3), "indices");
  return SWR_RESULT(sw_top_k(x, k, axes, indices));
}

static SEXP run_nv_which_max(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_ints axes = swr_arg_axes_or_all(VECTOR_ELT(arguments, 1), "axes");
  unsigned drop = swr_arg_drop(VECTOR_ELT(arguments, 2), "drop");
  unsigned nan_rm = swr_arg_nan_rm(VECTOR_ELT(arguments, 3), "nan_rm");
  return SWR_RESULT(sw_which_max(x, axes, drop | nan_rm));
}

static SEXP run_nv_which_min(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_ints axes = swr_arg_axes_or_all(VECTOR_ELT(arguments, 1), "axes");
  unsigned drop = swr_arg_drop(VECTOR_ELT(arguments, 2), "drop");
  unsigned nan_rm = swr_arg_nan_rm(VECTOR_ELT(arguments, 3), "nan_rm");
  return SWR_RESULT(sw_which_min(x, axes, drop | nan_rm));
}

static SEXP run_nv_matmul(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value y = swr_arg_array(VECTOR_ELT(arguments, 1), "y");
  sw_precision precision = swr_arg_precision(VECTOR_ELT(arguments, 2), "precision");
  return SWR_RESULT(sw_matmul_with(x, y, precision));
}

static SEXP run_nv_crossprod(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value y = swr_arg_array_or_none(VECTOR_ELT(arguments, 1), "y");
  return SWR_RESULT(sw_crossprod(x, y));
}

static SEXP run_nv_tcrossprod(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value y = swr_arg_array_or_none(VECTOR_ELT(arguments, 1), "y");
  return SWR_RESULT(sw_tcrossprod(x, y));
}

static SEXP run_nv_outer(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value y = swr_arg_array(VECTOR_ELT(arguments, 1), "y");
  return SWR_RESULT(sw_outer(x, y));
}

static SEXP run_nv_einsum(SEXP arguments) {
  const char *subscripts = swr_arg_string(VECTOR_ELT(arguments, 0), "subscripts");
  sw_value dots = swr_arg_dots(VECTOR_ELT(arguments, 1), "...");
  return SWR_RESULT(sw_einsum(subscripts, dots));
}

static SEXP run_nv_chol(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  bool lower = swr_arg_flag(VECTOR_ELT(arguments, 1), "lower");
  return SWR_RESULT(sw_chol(x, lower));
}

static SEXP run_nv_qr(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_qr(x));
}

static SEXP run_nv_lu(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_lu(x));
}

static SEXP run_nv_svd(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_svd(x));
}

static SEXP run_nv_eigh(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_eigh(x));
}

static SEXP run_nv_solve(SEXP arguments) {
  sw_value a = swr_arg_array(VECTOR_ELT(arguments, 0), "a");
  sw_value b = swr_arg_array(VECTOR_ELT(arguments, 1), "b");
  return SWR_RESULT(sw_solve(a, b));
}

static SEXP run_nv_inv(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_inv(x));
}

static SEXP run_nv_triangular_solve(SEXP arguments) {
  sw_value a = swr_arg_array(VECTOR_ELT(arguments, 0), "a");
  sw_value b = swr_arg_array(VECTOR_ELT(arguments, 1), "b");
  bool left = swr_arg_flag(VECTOR_ELT(arguments, 2), "left");
  bool lower = swr_arg_flag(VECTOR_ELT(arguments, 3), "lower");
  bool unit_diag = swr_arg_flag(VECTOR_ELT(arguments, 4), "unit_diag");
  bool transpose = swr_arg_flag(VECTOR_ELT(arguments, 5), "transpose");
  return SWR_RESULT(sw_triangular_solve(a, b, left, lower, unit_diag, transpose));
}

static SEXP run_nv_det(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_det(x));
}

static SEXP run_nv_determinant(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  bool logarithm = swr_arg_flag(VECTOR_ELT(arguments, 1), "logarithm");
  return SWR_RESULT(sw_determinant(x, logarithm));
}

static SEXP run_nv_expm(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_expm(x));
}

static SEXP run_nv_diag(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_diag(x));
}

static SEXP run_nv_extract_diag(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_extract_diag(x));
}

static SEXP run_nv_trace(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_matrix_trace(x));
}

static SEXP run_nv_tril(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  int64_t diagonal = swr_arg_whole(VECTOR_ELT(arguments, 1), "diagonal");
  return SWR_RESULT(sw_tril(x, diagonal));
}

static SEXP run_nv_triu(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  int64_t diagonal = swr_arg_whole(VECTOR_ELT(arguments, 1), "diagonal");
  return SWR_RESULT(sw_triu(x, diagonal));
}

static SEXP run_nv_lower_tri(SEXP arguments) {
  sw_ints shape = swr_arg_ints(VECTOR_ELT(arguments, 0), "shape");
  int64_t diagonal = swr_arg_whole(VECTOR_ELT(arguments, 1), "diagonal");
  swr_arg_device(VECTOR_ELT(arguments, 2), "device");
  return SWR_RESULT(sw_lower_tri(shape, diagonal));
}

static SEXP run_nv_upper_tri(SEXP arguments) {
  sw_ints shape = swr_arg_ints(VECTOR_ELT(arguments, 0), "shape");
  int64_t diagonal = swr_arg_whole(VECTOR_ELT(arguments, 1), "diagonal");
  swr_arg_device(VECTOR_ELT(arguments, 2), "device");
  return SWR_RESULT(sw_upper_tri(shape, diagonal));
}

static SEXP run_nv_lower_tri_like(SEXP arguments) {
  sw_value like = swr_arg_like(VECTOR_ELT(arguments, 0), "like");
  sw_ints shape = swr_arg_ints_or_all(VECTOR_ELT(arguments, 1), "shape");
  int64_t diagonal = swr_arg_whole(VECTOR_ELT(arguments, 2), "diagonal");
  swr_arg_device(VECTOR_ELT(arguments, 3), "device");
  return SWR_RESULT(sw_lower_tri(swr_shape_or(shape, like), diagonal));
}

static SEXP run_nv_upper_tri_like(SEXP arguments) {
  sw_value like = swr_arg_like(VECTOR_ELT(arguments, 0), "like");
  sw_ints shape = swr_arg_ints_or_all(VECTOR_ELT(arguments, 1), "shape");
  int64_t diagonal = swr_arg_whole(VECTOR_ELT(arguments, 2), "diagonal");
  swr_arg_device(VECTOR_ELT(arguments, 3), "device");
  return SWR_RESULT(sw_upper_tri(swr_shape_or(shape, like), diagonal));
}

static SEXP run_nv_conv1d(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value kernel = swr_arg_array(VECTOR_ELT(arguments, 1), "kernel");
  sw_ints stride = swr_arg_ints(VECTOR_ELT(arguments, 2), "stride");
  sw_ints padding = swr_arg_ints(VECTOR_ELT(arguments, 3), "padding");
  sw_ints dilation = swr_arg_ints(VECTOR_ELT(arguments, 4), "dilation");
  int groups = swr_arg_small_count(VECTOR_ELT(arguments, 5), "groups");
  sw_precision precision = swr_arg_precision(VECTOR_ELT(arguments, 6), "precision");
  return SWR_RESULT(sw_conv1d(x, kernel, stride, padding, dilation, groups, precision));
}

static SEXP run_nv_conv2d(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value kernel = swr_arg_array(VECTOR_ELT(arguments, 1), "kernel");
  sw_ints stride = swr_arg_ints(VECTOR_ELT(arguments, 2), "stride");
  sw_ints padding = swr_arg_ints(VECTOR_ELT(arguments, 3), "padding");
  sw_ints dilation = swr_arg_ints(VECTOR_ELT(arguments, 4), "dilation");
  int groups = swr_arg_small_count(VECTOR_ELT(arguments, 5), "groups");
  sw_precision precision = swr_arg_precision(VECTOR_ELT(arguments, 6), "precision");
  return SWR_RESULT(sw_conv2d(x, kernel, stride, padding, dilation, groups, precision));
}

static SEXP run_nv_conv3d(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value kernel = swr_arg_array(VECTOR_ELT(arguments, 1), "kernel");
  sw_ints stride = swr_arg_ints(VECTOR_ELT(arguments, 2), "stride");
  sw_ints padding = swr_arg_ints(VECTOR_ELT(arguments, 3), "padding");
  sw_ints dilation = swr_arg_ints(VECTOR_ELT(arguments, 4), "dilation");
  int groups = swr_arg_small_count(VECTOR_ELT(arguments, 5), "groups");
  sw_precision precision = swr_arg_precision(VECTOR_ELT(arguments, 6), "precision");
  return SWR_RESULT(sw_conv3d(x, kernel, stride, padding, dilation, groups, precision));
}

static SEXP run_nv_dnorm(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value mean = swr_arg_array(VECTOR_ELT(arguments, 1), "mean");
  sw_value sd = swr_arg_array(VECTOR_ELT(arguments, 2), "sd");
  bool log = swr_arg_flag(VECTOR_ELT(arguments, 3), "log");
  return SWR_RESULT(sw_dnorm(x, mean, sd, log));
}

static SEXP run_nv_pnorm(SEXP arguments) {
  sw_value q = swr_arg_array(VECTOR_ELT(arguments, 0), "q");
  sw_value mean = swr_arg_array(VECTOR_ELT(arguments, 1), "mean");
  sw_value sd = swr_arg_array(VECTOR_ELT(arguments, 2), "sd");
  bool lower_tail = swr_arg_flag(VECTOR_ELT(arguments, 3), "lower_tail");
  bool log_p = swr_arg_flag(VECTOR_ELT(arguments, 4), "log_p");
  return SWR_RESULT(sw_pnorm(q, mean, sd, lower_tail, log_p));
}

static SEXP run_nv_qnorm(SEXP arguments) {
  sw_value p = swr_arg_array(VECTOR_ELT(arguments, 0), "p");
  sw_value mean = swr_arg_array(VECTOR_ELT(arguments, 1), "mean");
  sw_value sd = swr_arg_array(VECTOR_ELT(arguments, 2), "sd");
  bool lower_tail = swr_arg_flag(VECTOR_ELT(arguments, 3), "lower_tail");
  bool log_p = swr_arg_flag(VECTOR_ELT(arguments, 4), "log_p");
  return SWR_RESULT(sw_qnorm(p, mean, sd, lower_tail, log_p));
}

static SEXP run_nv_dunif(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value min = swr_arg_array(VECTOR_ELT(arguments, 1), "min");
  sw_value max = swr_arg_array(VECTOR_ELT(arguments, 2), "max");
  bool log = swr_arg_flag(VECTOR_ELT(arguments, 3), "log");
  return SWR_RESULT(sw_dunif(x, min, max, log));
}

static SEXP run_nv_punif(SEXP arguments) {
  sw_value q = swr_arg_array(VECTOR_ELT(arguments, 0), "q");
  sw_value min = swr_arg_array(VECTOR_ELT(arguments, 1), "min");
  sw_value max = swr_arg_array(VECTOR_ELT(arguments, 2), "max");
  bool lower_tail = swr_arg_flag(VECTOR_ELT(arguments, 3), "lower_tail");
  bool log_p = swr_arg_flag(VECTOR_ELT(arguments, 4), "log_p");
  return SWR_RESULT(sw_punif(q, min, max, lower_tail, log_p));
}

static SEXP run_nv_qunif(SEXP arguments) {
  sw_value p = swr_arg_array(VECTOR_ELT(arguments, 0), "p");
  sw_value min = swr_arg_array(VECTOR_ELT(arguments, 1), "min");
  sw_value max = swr_arg_array(VECTOR_ELT(arguments, 2), "max");
  bool lower_tail = swr_arg_flag(VECTOR_ELT(arguments, 3), "lower_tail");
  bool log_p = swr_arg_flag(VECTOR_ELT(arguments, 4), "log_p");
  return SWR_RESULT(sw_qunif(p, min, max, lower_tail, log_p));
}

static SEXP run_nv_dlnorm(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value meanlog = swr_arg_array(VECTOR_ELT(arguments, 1), "meanlog");
  sw_value sdlog = swr_arg_array(VECTOR_ELT(arguments, 2), "sdlog");
  bool log = swr_arg_flag(VECTOR_ELT(arguments, 3), "log");
  return SWR_RESULT(sw_dlnorm(x, meanlog, sdlog, log));
}

static SEXP run_nv_plnorm(SEXP arguments) {
  sw_value q = swr_arg_array(VECTOR_ELT(arguments, 0), "q");
  sw_value meanlog = swr_arg_array(VECTOR_ELT(arguments, 1), "meanlog");
  sw_value sdlog = swr_arg_array(VECTOR_ELT(arguments, 2), "sdlog");
  bool lower_tail = swr_arg_flag(VECTOR_ELT(arguments, 3), "lower_tail");
  bool log_p = swr_arg_flag(VECTOR_ELT(arguments, 4), "log_p");
  return SWR_RESULT(sw_plnorm(q, meanlog, sdlog, lower_tail, log_p));
}

static SEXP run_nv_qlnorm(SEXP arguments) {
  sw_value p = swr_arg_array(VECTOR_ELT(arguments, 0), "p");
  sw_value meanlog = swr_arg_array(VECTOR_ELT(arguments, 1), "meanlog");
  sw_value sdlog = swr_arg_array(VECTOR_ELT(arguments, 2), "sdlog");
  bool lower_tail = swr_arg_flag(VECTOR_ELT(arguments, 3), "lower_tail");
  bool log_p = swr_arg_flag(VECTOR_ELT(arguments, 4), "log_p");
  return SWR_RESULT(sw_qlnorm(p, meanlog, sdlog, lower_tail, log_p));
}

static SEXP run_nv_dexp(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value rate = swr_arg_array(VECTOR_ELT(arguments, 1), "rate");
  bool log = swr_arg_flag(VECTOR_ELT(arguments, 2), "log");
  return SWR_RESULT(sw_dexp(x, rate, log));
}

static SEXP run_nv_pexp(SEXP arguments) {
  sw_value q = swr_arg_array(VECTOR_ELT(arguments, 0), "q");
  sw_value rate = swr_arg_array(VECTOR_ELT(arguments, 1), "rate");
  bool lower_tail = swr_arg_flag(VECTOR_ELT(arguments, 2), "lower_tail");
  bool log_p = swr_arg_flag(VECTOR_ELT(arguments, 3), "log_p");
  return SWR_RESULT(sw_pexp(q, rate, lower_tail, log_p));
}

static SEXP run_nv_qexp(SEXP arguments) {
  sw_value p = swr_arg_array(VECTOR_ELT(arguments, 0), "p");
  sw_value rate = swr_arg_array(VECTOR_ELT(arguments, 1), "rate");
  bool lower_tail = swr_arg_flag(VECTOR_ELT(arguments, 2), "lower_tail");
  bool log_p = swr_arg_flag(VECTOR_ELT(arguments, 3), "log_p");
  return SWR_RESULT(sw_qexp(p, rate, lower_tail, log_p));
}

static SEXP run_nv_dweibull(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value shape = swr_arg_array(VECTOR_ELT(arguments, 1), "shape");
  sw_value scale = swr_arg_array(VECTOR_ELT(arguments, 2), "scale");
  bool log = swr_arg_flag(VECTOR_ELT(arguments, 3), "log");
  return SWR_RESULT(sw_dweibull(x, shape, scale, log));
}

static SEXP run_nv_pweibull(SEXP arguments) {
  sw_value q = swr_arg_array(VECTOR_ELT(arguments, 0), "q");
  sw_value shape = swr_arg_array(VECTOR_ELT(arguments, 1), "shape");
  sw_value scale = swr_arg_array(VECTOR_ELT(arguments, 2), "scale");
  bool lower_tail = swr_arg_flag(VECTOR_ELT(arguments, 3), "lower_tail");
  bool log_p = swr_arg_flag(VECTOR_ELT(arguments, 4), "log_p");
  return SWR_RESULT(sw_pweibull(q, shape, scale, lower_tail, log_p));
}

static SEXP run_nv_qweibull(SEXP arguments) {
  sw_value p = swr_arg_array(VECTOR_ELT(arguments, 0), "p");
  sw_value shape = swr_arg_array(VECTOR_ELT(arguments, 1), "shape");
  sw_value scale = swr_arg_array(VECTOR_ELT(arguments, 2), "scale");
  bool lower_tail = swr_arg_flag(VECTOR_ELT(arguments, 3), "lower_tail");
  bool log_p = swr_arg_flag(VECTOR_ELT(arguments, 4), "log_p");
  return SWR_RESULT(sw_qweibull(p, shape, scale, lower_tail, log_p));
}

static SEXP run_nv_dcauchy(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value location = swr_arg_array(VECTOR_ELT(arguments, 1), "location");
  sw_value scale = swr_arg_array(VECTOR_ELT(arguments, 2), "scale");
  bool log = swr_arg_flag(VECTOR_ELT(arguments, 3), "log");
  return SWR_RESULT(sw_dcauchy(x, location, scale, log));
}

static SEXP run_nv_pcauchy(SEXP arguments) {
  sw_value q = swr_arg_array(VECTOR_ELT(arguments, 0), "q");
  sw_value location = swr_arg_array(VECTOR_ELT(arguments, 1), "location");
  sw_value scale = swr_arg_array(VECTOR_ELT(arguments, 2), "scale");
  bool lower_tail = swr_arg_flag(VECTOR_ELT(arguments, 3), "lower_tail");
  bool log_p = swr_arg_flag(VECTOR_ELT(arguments, 4), "log_p");
  return SWR_RESULT(sw_pcauchy(q, location, scale, lower_tail, log_p));
}

static SEXP run_nv_qcauchy(SEXP arguments) {
  sw_value p = swr_arg_array(VECTOR_ELT(arguments, 0), "p");
  sw_value location = swr_arg_array(VECTOR_ELT(arguments, 1), "location");
  sw_value scale = swr_arg_array(VECTOR_ELT(arguments, 2), "scale");
  bool lower_tail = swr_arg_flag(VECTOR_ELT(arguments, 3), "lower_tail");
  bool log_p = swr_arg_flag(VECTOR_ELT(arguments, 4), "log_p");
  return SWR_RESULT(sw_qcauchy(p, location, scale, lower_tail, log_p));
}

static SEXP run_nv_dlogis(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value location = swr_arg_array(VECTOR_ELT(arguments, 1), "location");
  sw_value scale = swr_arg_array(VECTOR_ELT(arguments, 2), "scale");
  bool log = swr_arg_flag(VECTOR_ELT(arguments, 3), "log");
  return SWR_RESULT(sw_dlogistic(x, location, scale, log));
}

static SEXP run_nv_plogis(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value location = swr_arg_array(VECTOR_ELT(arguments, 1), "location");
  sw_value scale = swr_arg_array(VECTOR_ELT(arguments, 2), "scale");
  bool lower_tail = swr_arg_flag(VECTOR_ELT(arguments, 3), "lower_tail");
  bool log_p = swr_arg_flag(VECTOR_ELT(arguments, 4), "log_p");
  return SWR_RESULT(sw_plogistic(x, location, scale, lower_tail, log_p));
}

static SEXP run_nv_qlogis(SEXP arguments) {
  sw_value p = swr_arg_array(VECTOR_ELT(arguments, 0), "p");
  sw_value location = swr_arg_array(VECTOR_ELT(arguments, 1), "location");
  sw_value scale = swr_arg_array(VECTOR_ELT(arguments, 2), "scale");
  bool lower_tail = swr_arg_flag(VECTOR_ELT(arguments, 3), "lower_tail");
  bool log_p = swr_arg_flag(VECTOR_ELT(arguments, 4), "log_p");
  return SWR_RESULT(sw_qlogistic(p, location, scale, lower_tail, log_p));
}

static SEXP run_nv_dgamma(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value shape = swr_arg_array(VECTOR_ELT(arguments, 1), "shape");
  swr_arg_array(VECTOR_ELT(arguments, 2), "rate");
  sw_value scale = swr_arg_array(VECTOR_ELT(arguments, 3), "scale");
  bool log = swr_arg_flag(VECTOR_ELT(arguments, 4), "log");
  return SWR_RESULT(sw_dgamma(x, shape, scale, log));
}

static SEXP run_nv_pgamma(SEXP arguments) {
  sw_value q = swr_arg_array(VECTOR_ELT(arguments, 0), "q");
  sw_value shape = swr_arg_array(VECTOR_ELT(arguments, 1), "shape");
  swr_arg_array(VECTOR_ELT(arguments, 2), "rate");
  sw_value scale = swr_arg_array(VECTOR_ELT(arguments, 3), "scale");
  bool lower_tail = swr_arg_flag(VECTOR_ELT(arguments, 4), "lower_tail");
  bool log_p = swr_arg_flag(VECTOR_ELT(arguments, 5), "log_p");
  return SWR_RESULT(sw_pgamma(q, shape, scale, lower_tail, log_p));
}

static SEXP run_nv_qgamma(SEXP arguments) {
  sw_value p = swr_arg_array(VECTOR_ELT(arguments, 0), "p");
  sw_value shape = swr_arg_array(VECTOR_ELT(arguments, 1), "shape");
  swr_arg_array(VECTOR_ELT(arguments, 2), "rate");
  sw_value scale = swr_arg_array(VECTOR_ELT(arguments, 3), "scale");
  bool lower_tail = swr_arg_flag(VECTOR_ELT(arguments, 4), "lower_tail");
  bool log_p = swr_arg_flag(VECTOR_ELT(arguments, 5), "log_p");
  return SWR_RESULT(sw_qgamma(p, shape, scale, lower_tail, log_p));
}

static SEXP run_nv_dchisq(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value df = swr_arg_array(VECTOR_ELT(arguments, 1), "df");
  bool log = swr_arg_flag(VECTOR_ELT(arguments, 2), "log");
  return SWR_RESULT(sw_dchisq(x, df, log));
}

static SEXP run_nv_pchisq(SEXP arguments) {
  sw_value q = swr_arg_array(VECTOR_ELT(arguments, 0), "q");
  sw_value df = swr_arg_array(VECTOR_ELT(arguments, 1), "df");
  bool lower_tail = swr_arg_flag(VECTOR_ELT(arguments, 2), "lower_tail");
  bool log_p = swr_arg_flag(VECTOR_ELT(arguments, 3), "log_p");
  return SWR_RESULT(sw_pchisq(q, df, lower_tail, log_p));
}

static SEXP run_nv_qchisq(SEXP arguments) {
  sw_value p = swr_arg_array(VECTOR_ELT(arguments, 0), "p");
  sw_value df = swr_arg_array(VECTOR_ELT(arguments, 1), "df");
  bool lower_tail = swr_arg_flag(VECTOR_ELT(arguments, 2), "lower_tail");
  bool log_p = swr_arg_flag(VECTOR_ELT(arguments, 3), "log_p");
  return SWR_RESULT(sw_qchisq(p, df, lower_tail, log_p));
}

static SEXP run_nv_dbeta(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value shape1 = swr_arg_array(VECTOR_ELT(arguments, 1), "shape1");
  sw_value shape2 = swr_arg_array(VECTOR_ELT(arguments, 2), "shape2");
  bool log = swr_arg_flag(VECTOR_ELT(arguments, 3), "log");
  return SWR_RESULT(sw_dbeta(x, shape1, shape2, log));
}

static SEXP run_nv_pbeta(SEXP arguments) {
  sw_value q = swr_arg_array(VECTOR_ELT(arguments, 0), "q");
  sw_value shape1 = swr_arg_array(VECTOR_ELT(arguments, 1), "shape1");
  sw_value shape2 = swr_arg_array(VECTOR_ELT(arguments, 2), "shape2");
  bool lower_tail = swr_arg_flag(VECTOR_ELT(arguments, 3), "lower_tail");
  bool log_p = swr_arg_flag(VECTOR_ELT(arguments, 4), "log_p");
  return SWR_RESULT(sw_pbeta(q, shape1, shape2, lower_tail, log_p));
}

static SEXP run_nv_qbeta(SEXP arguments) {
  sw_value p = swr_arg_array(VECTOR_ELT(arguments, 0), "p");
  sw_value shape1 = swr_arg_array(VECTOR_ELT(arguments, 1), "shape1");
  sw_value shape2 = swr_arg_array(VECTOR_ELT(arguments, 2), "shape2");
  bool lower_tail = swr_arg_flag(VECTOR_ELT(arguments, 3), "lower_tail");
  bool log_p = swr_arg_flag(VECTOR_ELT(arguments, 4), "log_p");
  return SWR_RESULT(sw_qbeta(p, shape1, shape2, lower_tail, log_p));
}

static SEXP run_nv_dt(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value df = swr_arg_array(VECTOR_ELT(arguments, 1), "df");
  bool log = swr_arg_flag(VECTOR_ELT(arguments, 2), "log");
  return SWR_RESULT(sw_dt(x, df, log));
}

static SEXP run_nv_pt(SEXP arguments) {
  sw_value q = swr_arg_array(VECTOR_ELT(arguments, 0), "q");
  sw_value df = swr_arg_array(VECTOR_ELT(arguments, 1), "df");
  bool lower_tail = swr_arg_flag(VECTOR_ELT(arguments, 2), "lower_tail");
  bool log_p = swr_arg_flag(VECTOR_ELT(arguments, 3), "log_p");
  return SWR_RESULT(sw_pt(q, df, lower_tail, log_p));
}

static SEXP run_nv_qt(SEXP arguments) {
  sw_value p = swr_arg_array(VECTOR_ELT(arguments, 0), "p");
  sw_value df = swr_arg_array(VECTOR_ELT(arguments, 1), "df");
  bool lower_tail = swr_arg_flag(VECTOR_ELT(arguments, 2), "lower_tail");
  bool log_p = swr_arg_flag(VECTOR_ELT(arguments, 3), "log_p");
  return SWR_RESULT(sw_qt(p, df, lower_tail, log_p));
}

static SEXP run_nv_df(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value df1 = swr_arg_array(VECTOR_ELT(arguments, 1), "df1");
  sw_value df2 = swr_arg_array(VECTOR_ELT(arguments, 2), "df2");
  bool log = swr_arg_flag(VECTOR_ELT(arguments, 3), "log");
  return SWR_RESULT(sw_df(x, df1, df2, log));
}

static SEXP run_nv_pf(SEXP arguments) {
  sw_value q = swr_arg_array(VECTOR_ELT(arguments, 0), "q");
  sw_value df1 = swr_arg_array(VECTOR_ELT(arguments, 1), "df1");
  sw_value df2 = swr_arg_array(VECTOR_ELT(arguments, 2), "df2");
  bool lower_tail = swr_arg_flag(VECTOR_ELT(arguments, 3), "lower_tail");
  bool log_p = swr_arg_flag(VECTOR_ELT(arguments, 4), "log_p");
  return SWR_RESULT(sw_pf(q, df1, df2, lower_tail, log_p));
}

static SEXP run_nv_qf(SEXP arguments) {
  sw_value p = swr_arg_array(VECTOR_ELT(arguments, 0), "p");
  sw_value df1 = swr_arg_array(VECTOR_ELT(arguments, 1), "df1");
  sw_value df2 = swr_arg_array(VECTOR_ELT(arguments, 2), "df2");
  bool lower_tail = swr_arg_flag(VECTOR_ELT(arguments, 3), "lower_tail");
  bool log_p = swr_arg_flag(VECTOR_ELT(arguments, 4), "log_p");
  return SWR_RESULT(sw_qf(p, df1, df2, lower_tail, log_p));
}

static SEXP run_nv_dbinom(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value size = swr_arg_array(VECTOR_ELT(arguments, 1), "size");
  sw_value prob = swr_arg_array(VECTOR_ELT(arguments, 2), "prob");
  bool log = swr_arg_flag(VECTOR_ELT(arguments, 3), "log");
  return SWR_RESULT(sw_dbinom(x, size, prob, log));
}

static SEXP run_nv_pbinom(SEXP arguments) {
  sw_value q = swr_arg_array(VECTOR_ELT(arguments, 0), "q");
  sw_value size = swr_arg_array(VECTOR_ELT(arguments, 1), "size");
  sw_value prob = swr_arg_array(VECTOR_ELT(arguments, 2), "prob");
  bool lower_tail = swr_arg_flag(VECTOR_ELT(arguments, 3), "lower_tail");
  bool log_p = swr_arg_flag(VECTOR_ELT(arguments, 4), "log_p");
  return SWR_RESULT(sw_pbinom(q, size, prob, lower_tail, log_p));
}

static SEXP run_nv_qbinom(SEXP arguments) {
  sw_value p = swr_arg_array(VECTOR_ELT(arguments, 0), "p");
  sw_value size = swr_arg_array(VECTOR_ELT(arguments, 1), "size");
  sw_value prob = swr_arg_array(VECTOR_ELT(arguments, 2), "prob");
  bool lower_tail = swr_arg_flag(VECTOR_ELT(arguments, 3), "lower_tail");
  bool log_p = swr_arg_flag(VECTOR_ELT(arguments, 4), "log_p");
  return SWR_RESULT(sw_qbinom(p, size, prob, lower_tail, log_p));
}

static SEXP run_nv_dpois(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value lambda = swr_arg_array(VECTOR_ELT(arguments, 1), "lambda");
  bool log = swr_arg_flag(VECTOR_ELT(arguments, 2), "log");
  return SWR_RESULT(sw_dpois(x, lambda, log));
}

static SEXP run_nv_ppois(SEXP arguments) {
  sw_value q = swr_arg_array(VECTOR_ELT(arguments, 0), "q");
  sw_value lambda = swr_arg_array(VECTOR_ELT(arguments, 1), "lambda");
  bool lower_tail = swr_arg_flag(VECTOR_ELT(arguments, 2), "lower_tail");
  bool log_p = swr_arg_flag(VECTOR_ELT(arguments, 3), "log_p");
  return SWR_RESULT(sw_ppois(q, lambda, lower_tail, log_p));
}

static SEXP run_nv_qpois(SEXP arguments) {
  sw_value p = swr_arg_array(VECTOR_ELT(arguments, 0), "p");
  sw_value lambda = swr_arg_array(VECTOR_ELT(arguments, 1), "lambda");
  bool lower_tail = swr_arg_flag(VECTOR_ELT(arguments, 2), "lower_tail");
  bool log_p = swr_arg_flag(VECTOR_ELT(arguments, 3), "log_p");
  return SWR_RESULT(sw_qpois(p, lambda, lower_tail, log_p));
}

static SEXP run_nv_dnbinom(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value size = swr_arg_array(VECTOR_ELT(arguments, 1), "size");
  sw_value prob = swr_arg_array_or_none(VECTOR_ELT(arguments, 2), "prob");
  sw_value mu = swr_arg_array_or_none(VECTOR_ELT(arguments, 3), "mu");
  bool log = swr_arg_flag(VECTOR_ELT(arguments, 4), "log");
  return SWR_RESULT((mu.id ? sw_dnbinom_mu : sw_dnbinom)(x, size, mu.id ? mu : prob, log));
}

static SEXP run_nv_pnbinom(SEXP arguments) {
  sw_value q = swr_arg_array(VECTOR_ELT(arguments, 0), "q");
  sw_value size = swr_arg_array(VECTOR_ELT(arguments, 1), "size");
  sw_value prob = swr_arg_array_or_none(VECTOR_ELT(arguments, 2), "prob");
  sw_value mu = swr_arg_array_or_none(VECTOR_ELT(arguments, 3), "mu");
  bool lower_tail = swr_arg_flag(VECTOR_ELT(arguments, 4), "lower_tail");
  bool log_p = swr_arg_flag(VECTOR_ELT(arguments, 5), "log_p");
  return SWR_RESULT((mu.id ? sw_pnbinom_mu : sw_pnbinom)(q, size, mu.id ? mu : prob, lower_tail, log_p));
}

static SEXP run_nv_qnbinom(SEXP arguments) {
  sw_value p = swr_arg_array(VECTOR_ELT(arguments, 0), "p");
  sw_value size = swr_arg_array(VECTOR_ELT(arguments, 1), "size");
  sw_value prob = swr_arg_array_or_none(VECTOR_ELT(arguments, 2), "prob");
  sw_value mu = swr_arg_array_or_none(VECTOR_ELT(arguments, 3), "mu");
  bool lower_tail = swr_arg_flag(VECTOR_ELT(arguments, 4), "lower_tail");
  bool log_p = swr_arg_flag(VECTOR_ELT(arguments, 5), "log_p");
  return SWR_RESULT((mu.id ? sw_qnbinom_mu : sw_qnbinom)(p, size, mu.id ? mu : prob, lower_tail, log_p));
}

static SEXP run_nv_dgeom(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value prob = swr_arg_array(VECTOR_ELT(arguments, 1), "prob");
  bool log = swr_arg_flag(VECTOR_ELT(arguments, 2), "log");
  return SWR_RESULT(sw_dgeom(x, prob, log));
}

static SEXP run_nv_pgeom(SEXP arguments) {
  sw_value q = swr_arg_array(VECTOR_ELT(arguments, 0), "q");
  sw_value prob = swr_arg_array(VECTOR_ELT(arguments, 1), "prob");
  bool lower_tail = swr_arg_flag(VECTOR_ELT(arguments, 2), "lower_tail");
  bool log_p = swr_arg_flag(VECTOR_ELT(arguments, 3), "log_p");
  return SWR_RESULT(sw_pgeom(q, prob, lower_tail, log_p));
}

static SEXP run_nv_qgeom(SEXP arguments) {
  sw_value p = swr_arg_array(VECTOR_ELT(arguments, 0), "p");
  sw_value prob = swr_arg_array(VECTOR_ELT(arguments, 1), "prob");
  bool lower_tail = swr_arg_flag(VECTOR_ELT(arguments, 2), "lower_tail");
  bool log_p = swr_arg_flag(VECTOR_ELT(arguments, 3), "log_p");
  return SWR_RESULT(sw_qgeom(p, prob, lower_tail, log_p));
}

static SEXP run_nv_rng_state(SEXP arguments) {
  sw_value seed = swr_arg_array(VECTOR_ELT(arguments, 0), "seed");
  swr_arg_device(VECTOR_ELT(arguments, 1), "device");
  return SWR_RESULT(sw_rng_state(seed));
}

static SEXP run_nv_rng_split(SEXP arguments) {
  sw_value state = swr_arg_array(VECTOR_ELT(arguments, 0), "state");
  int64_t n = swr_arg_count(VECTOR_ELT(arguments, 1), "n");
  return SWR_RESULT(sw_rng_split(state, n));
}

static SEXP run_nv_runif(SEXP arguments) {
  sw_ints shape = swr_arg_ints(VECTOR_ELT(arguments, 0), "shape");
  sw_value state = swr_arg_array(VECTOR_ELT(arguments, 1), "state");
  sw_value min = swr_arg_array(VECTOR_ELT(arguments, 2), "min");
  sw_value max = swr_arg_array(VECTOR_ELT(arguments, 3), "max");
  sw_dtype dtype = swr_arg_dtype_or_none(VECTOR_ELT(arguments, 4), "dtype");
  return SWR_RESULT(sw_runif(shape, state, min, max, dtype));
}

static SEXP run_nv_rnorm(SEXP arguments) {
  sw_ints shape = swr_arg_ints(VECTOR_ELT(arguments, 0), "shape");
  sw_value state = swr_arg_array(VECTOR_ELT(arguments, 1), "state");
  sw_value mean = swr_arg_array(VECTOR_ELT(arguments, 2), "mean");
  sw_value sd = swr_arg_array(VECTOR_ELT(arguments, 3), "sd");
  sw_dtype dtype = swr_arg_dtype_or_none(VECTOR_ELT(arguments, 4), "dtype");
  return SWR_RESULT(sw_rnorm(shape, state, mean, sd, dtype));
}

static SEXP run_nv_rlnorm(SEXP arguments) {
  sw_ints shape = swr_arg_ints(VECTOR_ELT(arguments, 0), "shape");
  sw_value state = swr_arg_array(VECTOR_ELT(arguments, 1), "state");
  sw_value meanlog = swr_arg_array(VECTOR_ELT(arguments, 2), "meanlog");
  sw_value sdlog = swr_arg_array(VECTOR_ELT(arguments, 3), "sdlog");
  sw_dtype dtype = swr_arg_dtype_or_none(VECTOR_ELT(arguments, 4), "dtype");
  return SWR_RESULT(sw_rlnorm(shape, state, meanlog, sdlog, dtype));
}

static SEXP run_nv_rexp(SEXP arguments) {
  sw_ints shape = swr_arg_ints(VECTOR_ELT(arguments, 0), "shape");
  sw_value state = swr_arg_array(VECTOR_ELT(arguments, 1), "state");
  sw_value rate = swr_arg_array(VECTOR_ELT(arguments, 2), "rate");
  sw_dtype dtype = swr_arg_dtype_or_none(VECTOR_ELT(arguments, 3), "dtype");
  return SWR_RESULT(sw_rexp(shape, state, rate, dtype));
}

static SEXP run_nv_rgamma(SEXP arguments) {
  sw_ints shape = swr_arg_ints(VECTOR_ELT(arguments, 0), "shape");
  sw_value state = swr_arg_array(VECTOR_ELT(arguments, 1), "state");
  sw_value shape1 = swr_arg_array(VECTOR_ELT(arguments, 2), "shape1");
  swr_arg_array(VECTOR_ELT(arguments, 3), "rate");
  sw_value scale = swr_arg_array(VECTOR_ELT(arguments, 4), "scale");
  sw_dtype dtype = swr_arg_dtype_or_none(VECTOR_ELT(arguments, 5), "dtype");
  return SWR_RESULT(sw_rgamma(shape, state, shape1, scale, dtype));
}

static SEXP run_nv_rchisq(SEXP arguments) {
  sw_ints shape = swr_arg_ints(VECTOR_ELT(arguments, 0), "shape");
  sw_value state = swr_arg_array(VECTOR_ELT(arguments, 1), "state");
  sw_value df = swr_arg_array(VECTOR_ELT(arguments, 2), "df");
  sw_dtype dtype = swr_arg_dtype_or_none(VECTOR_ELT(arguments, 3), "dtype");
  return SWR_RESULT(sw_rchisq(shape, state, df, dtype));
}

static SEXP run_nv_rbeta(SEXP arguments) {
  sw_ints shape = swr_arg_ints(VECTOR_ELT(arguments, 0), "shape");
  sw_value state = swr_arg_array(VECTOR_ELT(arguments, 1), "state");
  sw_value shape1 = swr_arg_array(VECTOR_ELT(arguments, 2), "shape1");
  sw_value shape2 = swr_arg_array(VECTOR_ELT(arguments, 3), "shape2");
  sw_dtype dtype = swr_arg_dtype_or_none(VECTOR_ELT(arguments, 4), "dtype");
  return SWR_RESULT(sw_rbeta(shape, state, shape1, shape2, dtype));
}

static SEXP run_nv_rt(SEXP arguments) {
  sw_ints shape = swr_arg_ints(VECTOR_ELT(arguments, 0), "shape");
  sw_value state = swr_arg_array(VECTOR_ELT(arguments, 1), "state");
  sw_value df = swr_arg_array(VECTOR_ELT(arguments, 2), "df");
  sw_dtype dtype = swr_arg_dtype_or_none(VECTOR_ELT(arguments, 3), "dtype");
  return SWR_RESULT(sw_rt(shape, state, df, dtype));
}

static SEXP run_nv_rf(SEXP arguments) {
  sw_ints shape = swr_arg_ints(VECTOR_ELT(arguments, 0), "shape");
  sw_value state = swr_arg_array(VECTOR_ELT(arguments, 1), "state");
  sw_value df1 = swr_arg_array(VECTOR_ELT(arguments, 2), "df1");
  sw_value df2 = swr_arg_array(VECTOR_ELT(arguments, 3), "df2");
  sw_dtype dtype = swr_arg_dtype_or_none(VECTOR_ELT(arguments, 4), "dtype");
  return SWR_RESULT(sw_rf(shape, state, df1, df2, dtype));
}

static SEXP run_nv_rcauchy(SEXP arguments) {
  sw_ints shape = swr_arg_ints(VECTOR_ELT(arguments, 0), "shape");
  sw_value state = swr_arg_array(VECTOR_ELT(arguments, 1), "state");
  sw_value location = swr_arg_array(VECTOR_ELT(arguments, 2), "location");
  sw_value scale = swr_arg_array(VECTOR_ELT(arguments, 3), "scale");
  sw_dtype dtype = swr_arg_dtype_or_none(VECTOR_ELT(arguments, 4), "dtype");
  return SWR_RESULT(sw_rcauchy(shape, state, location, scale, dtype));
}

static SEXP run_nv_rlogis(SEXP arguments) {
  sw_ints shape = swr_arg_ints(VECTOR_ELT(arguments, 0), "shape");
  sw_value state = swr_arg_array(VECTOR_ELT(arguments, 1), "state");
  sw_value location = swr_arg_array(VECTOR_ELT(arguments, 2), "location");
  sw_value scale = swr_arg_array(VECTOR_ELT(arguments, 3), "scale");
  sw_dtype dtype = swr_arg_dtype_or_none(VECTOR_ELT(arguments, 4), "dtype");
  return SWR_RESULT(sw_rlogistic(shape, state, location, scale, dtype));
}

static SEXP run_nv_rweibull(SEXP arguments) {
  sw_ints shape = swr_arg_ints(VECTOR_ELT(arguments, 0), "shape");
  sw_value state = swr_arg_array(VECTOR_ELT(arguments, 1), "state");
  sw_value shape1 = swr_arg_array(VECTOR_ELT(arguments, 2), "shape1");
  sw_value scale = swr_arg_array(VECTOR_ELT(arguments, 3), "scale");
  sw_dtype dtype = swr_arg_dtype_or_none(VECTOR_ELT(arguments, 4), "dtype");
  return SWR_RESULT(sw_rweibull(shape, state, shape1, scale, dtype));
}

static SEXP run_nv_rbinom(SEXP arguments) {
  sw_ints shape = swr_arg_ints(VECTOR_ELT(arguments, 0), "shape");
  sw_value state = swr_arg_array(VECTOR_ELT(arguments, 1), "state");
  sw_value size = swr_arg_array(VECTOR_ELT(arguments, 2), "size");
  sw_value prob = swr_arg_array(VECTOR_ELT(arguments, 3), "prob");
  sw_dtype dtype = swr_arg_dtype_or_none(VECTOR_ELT(arguments, 4), "dtype");
  return SWR_RESULT(sw_rbinom(shape, state, size, prob, dtype));
}

static SEXP run_nv_rpois(SEXP arguments) {
  sw_ints shape = swr_arg_ints(VECTOR_ELT(arguments, 0), "shape");
  sw_value state = swr_arg_array(VECTOR_ELT(arguments, 1), "state");
  sw_value lambda = swr_arg_array(VECTOR_ELT(arguments, 2), "lambda");
  sw_dtype dtype = swr_arg_dtype_or_none(VECTOR_ELT(arguments, 3), "dtype");
  return SWR_RESULT(sw_rpois(shape, state, lambda, dtype));
}

static SEXP run_nv_rnbinom(SEXP arguments) {
  sw_ints shape = swr_arg_ints(VECTOR_ELT(arguments, 0), "shape");
  sw_value state = swr_arg_array(VECTOR_ELT(arguments, 1), "state");
  sw_value size = swr_arg_array(VECTOR_ELT(arguments, 2), "size");
  sw_value prob = swr_arg_array_or_none(VECTOR_ELT(arguments, 3), "prob");
  sw_value mu = swr_arg_array_or_none(VECTOR_ELT(arguments, 4), "mu");
  sw_dtype dtype = swr_arg_dtype_or_none(VECTOR_ELT(arguments, 5), "dtype");
  return SWR_RESULT((mu.id ? sw_rnbinom_mu : sw_rnbinom)(shape, state, size, mu.id ? mu : prob, dtype));
}

static SEXP run_nv_rgeom(SEXP arguments) {
  sw_ints shape = swr_arg_ints(VECTOR_ELT(arguments, 0), "shape");
  sw_value state = swr_arg_array(VECTOR_ELT(arguments, 1), "state");
  sw_value prob = swr_arg_array(VECTOR_ELT(arguments, 2), "prob");
  sw_dtype dtype = swr_arg_dtype_or_none(VECTOR_ELT(arguments, 3), "dtype");
  return SWR_RESULT(sw_rgeom(shape, state, prob, dtype));
}

static SEXP run_nv_sample_int(SEXP arguments) {
  sw_ints shape = swr_arg_ints(VECTOR_ELT(arguments, 0), "shape");
  sw_value state = swr_arg_array(VECTOR_ELT(arguments, 1), "state");
  int64_t n = swr_arg_count(VECTOR_ELT(arguments, 2), "n");
  sw_dtype dtype = swr_arg_dtype_or_none(VECTOR_ELT(arguments, 3), "dtype");
  bool replace = swr_arg_flag(VECTOR_ELT(arguments, 4), "replace");
  sw_value prob = swr_arg_array_or_none(VECTOR_ELT(arguments, 5), "prob");
  return SWR_RESULT(sw_sample_int_with(shape, state, n, dtype, replace, prob));
}

static SEXP run_nv_sample(SEXP arguments) {
  sw_ints shape = swr_arg_ints(VECTOR_ELT(arguments, 0), "shape");
  sw_value state = swr_arg_array(VECTOR_ELT(arguments, 1), "state");
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 2), "x");
  return SWR_RESULT(sw_sample(shape, state, x));
}

static SEXP run_prim_rng_bit_generator(SEXP arguments) {
  sw_value state = swr_arg_array(VECTOR_ELT(arguments, 0), "state");
  const char *rng_algorithm = swr_arg_string(VECTOR_ELT(arguments, 1), "rng_algorithm");
  sw_dtype dtype = swr_arg_dtype(VECTOR_ELT(arguments, 2), "dtype");
  sw_ints shape = swr_arg_ints(VECTOR_ELT(arguments, 3), "shape");
  return SWR_RESULT(sw_prim_rng_bit_generator(state, rng_algorithm, dtype, shape));
}

static SEXP run_nv_dmvnorm(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value mean = swr_arg_array(VECTOR_ELT(arguments, 1), "mean");
  sw_value sigma = swr_arg_array(VECTOR_ELT(arguments, 2), "sigma");
  bool log = swr_arg_flag(VECTOR_ELT(arguments, 3), "log");
  return SWR_RESULT(sw_dmvnorm(x, mean, sigma, log));
}

static SEXP run_nv_rmvnorm(SEXP arguments) {
  sw_ints shape = swr_arg_ints(VECTOR_ELT(arguments, 0), "shape");
  sw_value state = swr_arg_array(VECTOR_ELT(arguments, 1), "state");
  sw_value mean = swr_arg_array(VECTOR_ELT(arguments, 2), "mean");
  sw_value sigma = swr_arg_array(VECTOR_ELT(arguments, 3), "sigma");
  sw_dtype dtype = swr_arg_dtype_or_none(VECTOR_ELT(arguments, 4), "dtype");
  return SWR_RESULT(sw_rmvnorm(shape, state, mean, sigma, dtype));
}

static SEXP run_nv_dmultinom(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value prob = swr_arg_array(VECTOR_ELT(arguments, 1), "prob");
  bool log = swr_arg_flag(VECTOR_ELT(arguments, 2), "log");
  return SWR_RESULT(sw_dmultinom(x, prob, log));
}

static SEXP run_nv_ddirichlet(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value alpha = swr_arg_array(VECTOR_ELT(arguments, 1), "alpha");
  bool log = swr_arg_flag(VECTOR_ELT(arguments, 2), "log");
  return SWR_RESULT(sw_ddirichlet(x, alpha, log));
}

static SEXP run_nv_dlkj(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value eta = swr_arg_array(VECTOR_ELT(arguments, 1), "eta");
  bool log = swr_arg_flag(VECTOR_ELT(arguments, 2), "log");
  return SWR_RESULT(sw_dlkj(x, eta, log));
}

static SEXP run_nv_approx(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value y = swr_arg_array(VECTOR_ELT(arguments, 1), "y");
  sw_value xout = swr_arg_array(VECTOR_ELT(arguments, 2), "xout");
  return SWR_RESULT(sw_approx(x, y, xout));
}

static SEXP run_nv_spline(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value y = swr_arg_array(VECTOR_ELT(arguments, 1), "y");
  sw_value xout = swr_arg_array(VECTOR_ELT(arguments, 2), "xout");
  int method = swr_arg_choice(VECTOR_ELT(arguments, 3), "method", (const char *const[]){"fmm", "natural", "periodic", "hyman", NULL});
  return SWR_RESULT(sw_spline(x, y, xout, method));
}

static SEXP run_nv_read(SEXP arguments) {
  const char *path = swr_arg_path(VECTOR_ELT(arguments, 0), "path");
  swr_arg_device(VECTOR_ELT(arguments, 1), "device");
  return SWR_RESULT(swr_stored_result(sw_load(path)));
}

static SEXP run_nv_stop_gradient(SEXP arguments) {
  sw_value x = swr_arg_tree(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_stop_gradient(x));
}

static SEXP run_prim_add(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_prim("add", SW_LIST(lhs, rhs)));
}

static SEXP run_prim_sub(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_prim("sub", SW_LIST(lhs, rhs)));
}

static SEXP run_prim_mul(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_prim("mul", SW_LIST(lhs, rhs)));
}

static SEXP run_prim_div(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_prim("div", SW_LIST(lhs, rhs)));
}

static SEXP run_prim_pmax(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_prim("pmax", SW_LIST(lhs, rhs)));
}

static SEXP run_prim_pmin(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_prim("pmin", SW_LIST(lhs, rhs)));
}

static SEXP run_prim_eq(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_prim("eq", SW_LIST(lhs, rhs)));
}

static SEXP run_prim_ne(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_prim("ne", SW_LIST(lhs, rhs)));
}

static SEXP run_prim_gt(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_prim("gt", SW_LIST(lhs, rhs)));
}

static SEXP run_prim_ge(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_prim("ge", SW_LIST(lhs, rhs)));
}

static SEXP run_prim_lt(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_prim("lt", SW_LIST(lhs, rhs)));
}

static SEXP run_prim_le(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_prim("le", SW_LIST(lhs, rhs)));
}

static SEXP run_prim_and(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_prim("and", SW_LIST(lhs, rhs)));
}

static SEXP run_prim_or(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_prim("or", SW_LIST(lhs, rhs)));
}

static SEXP run_prim_pow(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value y = swr_arg_array(VECTOR_ELT(arguments, 1), "y");
  return SWR_RESULT(sw_prim("pow", SW_LIST(x, y)));
}

static SEXP run_prim_remainder(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value y = swr_arg_array(VECTOR_ELT(arguments, 1), "y");
  return SWR_RESULT(sw_prim("remainder", SW_LIST(x, y)));
}

static SEXP run_prim_xor(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value y = swr_arg_array(VECTOR_ELT(arguments, 1), "y");
  return SWR_RESULT(sw_prim("xor", SW_LIST(x, y)));
}

static SEXP run_prim_shift_left(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value shift = swr_arg_array(VECTOR_ELT(arguments, 1), "shift");
  return SWR_RESULT(sw_prim("shift_left", SW_LIST(x, shift)));
}

static SEXP run_prim_shift_right_logical(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value shift = swr_arg_array(VECTOR_ELT(arguments, 1), "shift");
  return SWR_RESULT(sw_prim("shift_right_logical", SW_LIST(x, shift)));
}

static SEXP run_prim_shift_right_arithmetic(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value shift = swr_arg_array(VECTOR_ELT(arguments, 1), "shift");
  return SWR_RESULT(sw_prim("shift_right_arithmetic", SW_LIST(x, shift)));
}

static SEXP run_prim_atan2(SEXP arguments) {
  sw_value y = swr_arg_array(VECTOR_ELT(arguments, 0), "y");
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 1), "x");
  return SWR_RESULT(sw_prim("atan2", SW_LIST(y, x)));
}

static SEXP run_prim_psigamma(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value deriv = swr_arg_array(VECTOR_ELT(arguments, 1), "deriv");
  return SWR_RESULT(sw_prim("psigamma", SW_LIST(x, deriv)));
}

static SEXP run_prim_negate(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_prim("negate", SW_LIST(x)));
}

static SEXP run_prim_not(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_prim("not", SW_LIST(x)));
}

static SEXP run_prim_popcnt(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_prim("popcnt", SW_LIST(x)));
}

static SEXP run_prim_abs(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_prim("abs", SW_LIST(x)));
}

static SEXP run_prim_sign(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_prim("sign", SW_LIST(x)));
}

static SEXP run_prim_sqrt(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_prim("sqrt", SW_LIST(x)));
}

static SEXP run_prim_rsqrt(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_prim("rsqrt", SW_LIST(x)));
}

static SEXP run_prim_cbrt(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_prim("cbrt", SW_LIST(x)));
}

static SEXP run_prim_exp(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_prim("exp", SW_LIST(x)));
}

static SEXP run_prim_expm1(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_prim("expm1", SW_LIST(x)));
}

static SEXP run_prim_log(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_prim("log", SW_LIST(x)));
}

static SEXP run_prim_log1p(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_prim("log1p", SW_LIST(x)));
}

static SEXP run_prim_sin(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_prim("sin", SW_LIST(x)));
}

static SEXP run_prim_cos(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_prim("cos", SW_LIST(x)));
}

static SEXP run_prim_tan(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_prim("tan", SW_LIST(x)));
}

static SEXP run_prim_asin(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_prim("asin", SW_LIST(x)));
}

static SEXP run_prim_acos(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_prim("acos", SW_LIST(x)));
}

static SEXP run_prim_atan(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_prim("atan", SW_LIST(x)));
}

static SEXP run_prim_sinh(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_prim("sinh", SW_LIST(x)));
}

static SEXP run_prim_cosh(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_prim("cosh", SW_LIST(x)));
}

static SEXP run_prim_tanh(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_prim("tanh", SW_LIST(x)));
}

static SEXP run_prim_asinh(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_prim("asinh", SW_LIST(x)));
}

static SEXP run_prim_acosh(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_prim("acosh", SW_LIST(x)));
}

static SEXP run_prim_atanh(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_prim("atanh", SW_LIST(x)));
}

static SEXP run_prim_plogis(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_prim("plogis", SW_LIST(x)));
}

static SEXP run_prim_lgamma(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_prim("lgamma", SW_LIST(x)));
}

static SEXP run_prim_digamma(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_prim("digamma", SW_LIST(x)));
}

static SEXP run_prim_erf(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_prim("erf", SW_LIST(x)));
}

static SEXP run_prim_erfc(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_prim("erfc", SW_LIST(x)));
}

static SEXP run_prim_erf_inv(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_prim("erf_inv", SW_LIST(x)));
}

static SEXP run_prim_floor(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_prim("floor", SW_LIST(x)));
}

static SEXP run_prim_ceiling(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_prim("ceiling", SW_LIST(x)));
}

static SEXP run_prim_is_finite(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_prim("is_finite", SW_LIST(x)));
}

static SEXP run_prim_round(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_rounding method = swr_arg_rounding(VECTOR_ELT(arguments, 1), "method");
  return SWR_RESULT(sw_prim_round(x, method));
}

static SEXP run_prim_clamp(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value min = swr_arg_array(VECTOR_ELT(arguments, 1), "min");
  sw_value max = swr_arg_array(VECTOR_ELT(arguments, 2), "max");
  return SWR_RESULT(sw_prim("clamp", SW_LIST(x, min, max)));
}

static SEXP run_prim_ifelse(SEXP arguments) {
  sw_value test = swr_arg_array(VECTOR_ELT(arguments, 0), "test");
  sw_value yes = swr_arg_array(VECTOR_ELT(arguments, 1), "yes");
  sw_value no = swr_arg_array(VECTOR_ELT(arguments, 2), "no");
  return SWR_RESULT(sw_prim("ifelse", SW_LIST(test, yes, no)));
}

static SEXP run_prim_convert(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_dtype dtype = swr_arg_dtype(VECTOR_ELT(arguments, 1), "dtype");
  return SWR_RESULT(sw_prim_convert(x, dtype));
}

static SEXP run_prim_bitcast_convert(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_dtype dtype = swr_arg_dtype(VECTOR_ELT(arguments, 1), "dtype");
  return SWR_RESULT(sw_prim_bitcast_convert(x, dtype));
}

static SEXP run_prim_fill(SEXP arguments) {
  sw_value value = swr_arg_array(VECTOR_ELT(arguments, 0), "value");
  sw_ints shape = swr_arg_ints(VECTOR_ELT(arguments, 1), "shape");
  sw_dtype dtype = swr_arg_dtype(VECTOR_ELT(arguments, 2), "dtype");
  swr_arg_device(VECTOR_ELT(arguments, 3), "device");
  return SWR_RESULT(sw_prim_fill(value, shape, dtype));
}

static SEXP run_prim_iota(SEXP arguments) {
  int axis = swr_arg_axis(VECTOR_ELT(arguments, 0), "axis");
  sw_ints shape = swr_arg_ints(VECTOR_ELT(arguments, 1), "shape");
  sw_dtype dtype = swr_arg_dtype(VECTOR_ELT(arguments, 2), "dtype");
  sw_value start = swr_arg_array(VECTOR_ELT(arguments, 3), "start");
  swr_arg_device(VECTOR_ELT(arguments, 4), "device");
  return SWR_RESULT(sw_prim_iota(axis, shape, dtype, start));
}

static SEXP run_prim_broadcast_in_axes(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_ints shape = swr_arg_ints(VECTOR_ELT(arguments, 1), "shape");
  sw_ints broadcast_axes = swr_arg_axes(VECTOR_ELT(arguments, 2), "broadcast_axes");
  return SWR_RESULT(sw_prim_broadcast_in_axes(x, shape, broadcast_axes));
}

static SEXP run_prim_reshape(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_ints shape = swr_arg_ints(VECTOR_ELT(arguments, 1), "shape");
  return SWR_RESULT(sw_prim_reshape(x, shape));
}

static SEXP run_prim_transpose(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_ints perm = swr_arg_axes(VECTOR_ELT(arguments, 1), "perm");
  return SWR_RESULT(sw_prim_transpose(x, perm));
}

static SEXP run_prim_rev(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_ints axes = swr_arg_axes(VECTOR_ELT(arguments, 1), "axes");
  return SWR_RESULT(sw_prim_rev(x, axes));
}

static SEXP run_prim_concatenate(SEXP arguments) {
  sw_value dots = swr_arg_dots(VECTOR_ELT(arguments, 0), "...");
  int axis = swr_arg_axis(VECTOR_ELT(arguments, 1), "axis");
  return SWR_RESULT(sw_prim_concatenate(dots, axis));
}

static SEXP run_prim_pad(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value padding_value = swr_arg_array(VECTOR_ELT(arguments, 1), "padding_value");
  sw_ints edge_padding_low = swr_arg_ints(VECTOR_ELT(arguments, 2), "edge_padding_low");
  sw_ints edge_padding_high = swr_arg_ints(VECTOR_ELT(arguments, 3), "edge_padding_high");
  sw_ints interior_padding = swr_arg_ints(VECTOR_ELT(arguments, 4), "interior_padding");
  return SWR_RESULT(sw_prim_pad(x, padding_value, edge_padding_low, edge_padding_high, interior_padding));
}

static SEXP run_prim_static_slice(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_ints start_indices = swr_arg_ints(VECTOR_ELT(arguments, 1), "start_indices");
  sw_ints end_indices = swr_arg_ints(VECTOR_ELT(arguments, 2), "end_indices");
  sw_ints strides = swr_arg_ints(VECTOR_ELT(arguments, 3), "strides");
  return SWR_RESULT(sw_prim_static_slice(x, start_indices, end_indices, strides));
}

static SEXP run_prim_dynamic_slice(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value dots = swr_arg_dots(VECTOR_ELT(arguments, 1), "...");
  sw_ints slice_sizes = swr_arg_ints(VECTOR_ELT(arguments, 2), "slice_sizes");
  return SWR_RESULT(sw_prim_dynamic_slice(x, dots, slice_sizes));
}

static SEXP run_prim_dynamic_update_slice(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value update = swr_arg_array(VECTOR_ELT(arguments, 1), "update");
  sw_value dots = swr_arg_dots(VECTOR_ELT(arguments, 2), "...");
  return SWR_RESULT(sw_prim_dynamic_update_slice(x, update, dots));
}

static SEXP run_prim_gather(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value start_indices = swr_arg_array(VECTOR_ELT(arguments, 1), "start_indices");
  sw_ints slice_sizes = swr_arg_ints(VECTOR_ELT(arguments, 2), "slice_sizes");
  sw_ints offset_axes = swr_arg_axes(VECTOR_ELT(arguments, 3), "offset_axes");
  sw_ints collapsed_slice_axes = swr_arg_axes(VECTOR_ELT(arguments, 4), "collapsed_slice_axes");
  sw_ints x_batching_axes = swr_arg_axes(VECTOR_ELT(arguments, 5), "x_batching_axes");
  sw_ints start_indices_batching_axes = swr_arg_axes(VECTOR_ELT(arguments, 6), "start_indices_batching_axes");
  sw_ints start_index_map = swr_arg_axes(VECTOR_ELT(arguments, 7), "start_index_map");
  int index_vector_axis = swr_arg_axis(VECTOR_ELT(arguments, 8), "index_vector_axis");
  swr_arg_flag(VECTOR_ELT(arguments, 9), "indices_are_sorted");
  bool unique_indices = swr_arg_flag(VECTOR_ELT(arguments, 10), "unique_indices");
  return SWR_RESULT(sw_prim_gather(x, start_indices, slice_sizes, SW_OPTIONS(sw_window_axes, .window_axes = offset_axes, .collapsed_axes = collapsed_slice_axes, .x_batching_axes = x_batching_axes, .index_batching_axes = start_indices_batching_axes, .indexed_axes = start_index_map, .index_vector_axis = index_vector_axis, .unique_indices = unique_indices)));
}

static SEXP run_prim_sum(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_ints axes = swr_arg_axes(VECTOR_ELT(arguments, 1), "axes");
  unsigned drop = swr_arg_drop(VECTOR_ELT(arguments, 2), "drop");
  return SWR_RESULT(sw_prim_sum(x, axes, drop));
}

static SEXP run_prim_prod(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_ints axes = swr_arg_axes(VECTOR_ELT(arguments, 1), "axes");
  unsigned drop = swr_arg_drop(VECTOR_ELT(arguments, 2), "drop");
  return SWR_RESULT(sw_prim_prod(x, axes, drop));
}

static SEXP run_prim_max(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_ints axes = swr_arg_axes(VECTOR_ELT(arguments, 1), "axes");
  unsigned drop = swr_arg_drop(VECTOR_ELT(arguments, 2), "drop");
  return SWR_RESULT(sw_prim_max(x, axes, drop));
}

static SEXP run_prim_min(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_ints axes = swr_arg_axes(VECTOR_ELT(arguments, 1), "axes");
  unsigned drop = swr_arg_drop(VECTOR_ELT(arguments, 2), "drop");
  return SWR_RESULT(sw_prim_min(x, axes, drop));
}

static SEXP run_prim_any(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_ints axes = swr_arg_axes(VECTOR_ELT(arguments, 1), "axes");
  unsigned drop = swr_arg_drop(VECTOR_ELT(arguments, 2), "drop");
  return SWR_RESULT(sw_prim_any(x, axes, drop));
}

static SEXP run_prim_all(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_ints axes = swr_arg_axes(VECTOR_ELT(arguments, 1), "axes");
  unsigned drop = swr_arg_drop(VECTOR_ELT(arguments, 2), "drop");
  return SWR_RESULT(sw_prim_all(x, axes, drop));
}

static SEXP run_prim_which_max(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  int axis = swr_arg_axis(VECTOR_ELT(arguments, 1), "axis");
  unsigned drop = swr_arg_drop(VECTOR_ELT(arguments, 2), "drop");
  return SWR_RESULT(sw_prim_which_max(x, axis, drop));
}

static SEXP run_prim_which_min(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  int axis = swr_arg_axis(VECTOR_ELT(arguments, 1), "axis");
  unsigned drop = swr_arg_drop(VECTOR_ELT(arguments, 2), "drop");
  return SWR_RESULT(sw_prim_which_min(x, axis, drop));
}

static SEXP run_prim_cumsum(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  int axis = swr_arg_axis(VECTOR_ELT(arguments, 1), "axis");
  return SWR_RESULT(sw_prim_cumsum(x, axis));
}

static SEXP run_prim_cumprod(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  int axis = swr_arg_axis(VECTOR_ELT(arguments, 1), "axis");
  return SWR_RESULT(sw_prim_cumprod(x, axis));
}

static SEXP run_prim_cummax(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  int axis = swr_arg_axis(VECTOR_ELT(arguments, 1), "axis");
  return SWR_RESULT(sw_prim_cummax(x, axis));
}

static SEXP run_prim_cummin(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  int axis = swr_arg_axis(VECTOR_ELT(arguments, 1), "axis");
  return SWR_RESULT(sw_prim_cummin(x, axis));
}

static SEXP run_prim_sort(SEXP arguments) {
  sw_value xs = swr_arg_dots(VECTOR_ELT(arguments, 0), "xs");
  int axis = swr_arg_axis(VECTOR_ELT(arguments, 1), "axis");
  bool decreasing = swr_arg_flag(VECTOR_ELT(arguments, 2), "decreasing");
  swr_arg_flag(VECTOR_ELT(arguments, 3), "stable");
  return SWR_RESULT(sw_prim_sort(xs, axis, decreasing));
}

static SEXP run_prim_top_k(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  int64_t k = swr_arg_count(VECTOR_ELT(arguments, 1), "k");
  unsigned indices = swr_arg_indices(VECTOR_ELT(arguments, 2), "indices");
  return SWR_RESULT(sw_prim_top_k(x, k, indices));
}

static SEXP run_prim_dot_general(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  swr_pair contracting_axes = swr_arg_axes_pair(VECTOR_ELT(arguments, 2), "contracting_axes");
  swr_pair batching_axes = swr_arg_axes_pair(VECTOR_ELT(arguments, 3), "batching_axes");
  sw_precision precision = swr_arg_precision(VECTOR_ELT(arguments, 4), "precision");
  return SWR_RESULT(sw_prim_dot_general(lhs, rhs, contracting_axes.first, contracting_axes.second, batching_axes.first, batching_axes.second, precision));
}

static SEXP run_prim_chol(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  bool lower = swr_arg_flag(VECTOR_ELT(arguments, 1), "lower");
  return SWR_RESULT(sw_prim_chol(x, lower));
}

static SEXP run_prim_triangular_solve(SEXP arguments) {
  sw_value a = swr_arg_array(VECTOR_ELT(arguments, 0), "a");
  sw_value b = swr_arg_array(VECTOR_ELT(arguments, 1), "b");
  bool left_side = swr_arg_flag(VECTOR_ELT(arguments, 2), "left_side");
  bool lower = swr_arg_flag(VECTOR_ELT(arguments, 3), "lower");
  bool unit_diagonal = swr_arg_flag(VECTOR_ELT(arguments, 4), "unit_diagonal");
  bool transpose_a = swr_arg_flag(VECTOR_ELT(arguments, 5), "transpose_a");
  return SWR_RESULT(sw_prim_triangular_solve(a, b, left_side, lower, unit_diagonal, transpose_a));
}

static SEXP run_prim_qr(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_prim_qr(x));
}

static SEXP run_prim_lu(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_prim_lu(x));
}

static SEXP run_prim_svd(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_prim_svd(x));
}

static SEXP run_prim_eigh(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_prim_eigh(x));
}

static SEXP run_prim_convolution(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value kernel = swr_arg_array(VECTOR_ELT(arguments, 1), "kernel");
  int x_batch_axis = swr_arg_axis(VECTOR_ELT(arguments, 2), "x_batch_axis");
  int x_feature_axis = swr_arg_axis(VECTOR_ELT(arguments, 3), "x_feature_axis");
  sw_ints x_spatial_axes = swr_arg_axes(VECTOR_ELT(arguments, 4), "x_spatial_axes");
  int kernel_input_feature_axis = swr_arg_axis(VECTOR_ELT(arguments, 5), "kernel_input_feature_axis");
  int kernel_output_feature_axis = swr_arg_axis(VECTOR_ELT(arguments, 6), "kernel_output_feature_axis");
  sw_ints kernel_spatial_axes = swr_arg_axes(VECTOR_ELT(arguments, 7), "kernel_spatial_axes");
  int output_batch_axis = swr_arg_axis(VECTOR_ELT(arguments, 8), "output_batch_axis");
  int output_feature_axis = swr_arg_axis(VECTOR_ELT(arguments, 9), "output_feature_axis");
  sw_ints output_spatial_axes = swr_arg_axes(VECTOR_ELT(arguments, 10), "output_spatial_axes");
  sw_ints window_strides = swr_arg_ints(VECTOR_ELT(arguments, 11), "window_strides");
  swr_pair padding = swr_arg_two_columns(VECTOR_ELT(arguments, 12), "padding");
  sw_ints x_dilation = swr_arg_ints(VECTOR_ELT(arguments, 13), "x_dilation");
  sw_ints kernel_dilation = swr_arg_ints(VECTOR_ELT(arguments, 14), "kernel_dilation");
  int feature_group_count = swr_arg_small_count(VECTOR_ELT(arguments, 15), "feature_group_count");
  int batch_group_count = swr_arg_small_count(VECTOR_ELT(arguments, 16), "batch_group_count");
  sw_precision precision = swr_arg_precision(VECTOR_ELT(arguments, 17), "precision");
  return SWR_RESULT(sw_prim_convolution(x, kernel, SW_OPTIONS(sw_convolution_options, .x_batch_axis = x_batch_axis, .x_feature_axis = x_feature_axis, .x_spatial_axes = x_spatial_axes, .kernel_input_feature_axis = kernel_input_feature_axis, .kernel_output_feature_axis = kernel_output_feature_axis, .kernel_spatial_axes = kernel_spatial_axes, .output_batch_axis = output_batch_axis, .output_feature_axis = output_feature_axis, .output_spatial_axes = output_spatial_axes, .window_strides = window_strides, .padding_low = padding.first, .padding_high = padding.second, .x_dilation = x_dilation, .kernel_dilation = kernel_dilation, .feature_group_count = feature_group_count, .batch_group_count = batch_group_count, .precision = precision)));
}

static SEXP run_hlo_add(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_prim("add", SW_LIST(lhs, rhs)));
}

static SEXP run_hlo_subtract(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_prim("sub", SW_LIST(lhs, rhs)));
}

static SEXP run_hlo_multiply(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_prim("mul", SW_LIST(lhs, rhs)));
}

static SEXP run_hlo_divide(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_prim("div", SW_LIST(lhs, rhs)));
}

static SEXP run_hlo_power(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_prim("pow", SW_LIST(lhs, rhs)));
}

static SEXP run_hlo_remainder(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_prim("remainder", SW_LIST(lhs, rhs)));
}

static SEXP run_hlo_maximum(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_prim("pmax", SW_LIST(lhs, rhs)));
}

static SEXP run_hlo_minimum(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_prim("pmin", SW_LIST(lhs, rhs)));
}

static SEXP run_hlo_atan2(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_prim("atan2", SW_LIST(lhs, rhs)));
}

static SEXP run_hlo_and(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_prim("and", SW_LIST(lhs, rhs)));
}

static SEXP run_hlo_or(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_prim("or", SW_LIST(lhs, rhs)));
}

static SEXP run_hlo_xor(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_prim("xor", SW_LIST(lhs, rhs)));
}

static SEXP run_hlo_shift_left(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_prim("shift_left", SW_LIST(lhs, rhs)));
}

static SEXP run_hlo_shift_right_logical(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_prim("shift_right_logical", SW_LIST(lhs, rhs)));
}

static SEXP run_hlo_shift_right_arithmetic(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  return SWR_RESULT(sw_prim("shift_right_arithmetic", SW_LIST(lhs, rhs)));
}

static SEXP run_hlo_negate(SEXP arguments) {
  sw_value operand = swr_arg_array(VECTOR_ELT(arguments, 0), "operand");
  return SWR_RESULT(sw_prim("negate", SW_LIST(operand)));
}

static SEXP run_hlo_not(SEXP arguments) {
  sw_value operand = swr_arg_array(VECTOR_ELT(arguments, 0), "operand");
  return SWR_RESULT(sw_prim("not", SW_LIST(operand)));
}

static SEXP run_hlo_popcnt(SEXP arguments) {
  sw_value operand = swr_arg_array(VECTOR_ELT(arguments, 0), "operand");
  return SWR_RESULT(sw_prim("popcnt", SW_LIST(operand)));
}

static SEXP run_hlo_abs(SEXP arguments) {
  sw_value operand = swr_arg_array(VECTOR_ELT(arguments, 0), "operand");
  return SWR_RESULT(sw_prim("abs", SW_LIST(operand)));
}

static SEXP run_hlo_sign(SEXP arguments) {
  sw_value operand = swr_arg_array(VECTOR_ELT(arguments, 0), "operand");
  return SWR_RESULT(sw_prim("sign", SW_LIST(operand)));
}

static SEXP run_hlo_sqrt(SEXP arguments) {
  sw_value operand = swr_arg_array(VECTOR_ELT(arguments, 0), "operand");
  return SWR_RESULT(sw_prim("sqrt", SW_LIST(operand)));
}

static SEXP run_hlo_rsqrt(SEXP arguments) {
  sw_value operand = swr_arg_array(VECTOR_ELT(arguments, 0), "operand");
  return SWR_RESULT(sw_prim("rsqrt", SW_LIST(operand)));
}

static SEXP run_hlo_cbrt(SEXP arguments) {
  sw_value operand = swr_arg_array(VECTOR_ELT(arguments, 0), "operand");
  return SWR_RESULT(sw_prim("cbrt", SW_LIST(operand)));
}

static SEXP run_hlo_exponential(SEXP arguments) {
  sw_value operand = swr_arg_array(VECTOR_ELT(arguments, 0), "operand");
  return SWR_RESULT(sw_prim("exp", SW_LIST(operand)));
}

static SEXP run_hlo_exponential_minus_one(SEXP arguments) {
  sw_value operand = swr_arg_array(VECTOR_ELT(arguments, 0), "operand");
  return SWR_RESULT(sw_prim("expm1", SW_LIST(operand)));
}

static SEXP run_hlo_log(SEXP arguments) {
  sw_value operand = swr_arg_array(VECTOR_ELT(arguments, 0), "operand");
  return SWR_RESULT(sw_prim("log", SW_LIST(operand)));
}

static SEXP run_hlo_log_plus_one(SEXP arguments) {
  sw_value operand = swr_arg_array(VECTOR_ELT(arguments, 0), "operand");
  return SWR_RESULT(sw_prim("log1p", SW_LIST(operand)));
}

static SEXP run_hlo_sine(SEXP arguments) {
  sw_value operand = swr_arg_array(VECTOR_ELT(arguments, 0), "operand");
  return SWR_RESULT(sw_prim("sin", SW_LIST(operand)));
}

static SEXP run_hlo_cosine(SEXP arguments) {
  sw_value operand = swr_arg_array(VECTOR_ELT(arguments, 0), "operand");
  return SWR_RESULT(sw_prim("cos", SW_LIST(operand)));
}

static SEXP run_hlo_tan(SEXP arguments) {
  sw_value operand = swr_arg_array(VECTOR_ELT(arguments, 0), "operand");
  return SWR_RESULT(sw_prim("tan", SW_LIST(operand)));
}

static SEXP run_hlo_asin(SEXP arguments) {
  sw_value operand = swr_arg_array(VECTOR_ELT(arguments, 0), "operand");
  return SWR_RESULT(sw_prim("asin", SW_LIST(operand)));
}

static SEXP run_hlo_acos(SEXP arguments) {
  sw_value operand = swr_arg_array(VECTOR_ELT(arguments, 0), "operand");
  return SWR_RESULT(sw_prim("acos", SW_LIST(operand)));
}

static SEXP run_hlo_atan(SEXP arguments) {
  sw_value operand = swr_arg_array(VECTOR_ELT(arguments, 0), "operand");
  return SWR_RESULT(sw_prim("atan", SW_LIST(operand)));
}

static SEXP run_hlo_sinh(SEXP arguments) {
  sw_value operand = swr_arg_array(VECTOR_ELT(arguments, 0), "operand");
  return SWR_RESULT(sw_prim("sinh", SW_LIST(operand)));
}

static SEXP run_hlo_cosh(SEXP arguments) {
  sw_value operand = swr_arg_array(VECTOR_ELT(arguments, 0), "operand");
  return SWR_RESULT(sw_prim("cosh", SW_LIST(operand)));
}

static SEXP run_hlo_tanh(SEXP arguments) {
  sw_value operand = swr_arg_array(VECTOR_ELT(arguments, 0), "operand");
  return SWR_RESULT(sw_prim("tanh", SW_LIST(operand)));
}

static SEXP run_hlo_asinh(SEXP arguments) {
  sw_value operand = swr_arg_array(VECTOR_ELT(arguments, 0), "operand");
  return SWR_RESULT(sw_prim("asinh", SW_LIST(operand)));
}

static SEXP run_hlo_acosh(SEXP arguments) {
  sw_value operand = swr_arg_array(VECTOR_ELT(arguments, 0), "operand");
  return SWR_RESULT(sw_prim("acosh", SW_LIST(operand)));
}

static SEXP run_hlo_atanh(SEXP arguments) {
  sw_value operand = swr_arg_array(VECTOR_ELT(arguments, 0), "operand");
  return SWR_RESULT(sw_prim("atanh", SW_LIST(operand)));
}

static SEXP run_hlo_logistic(SEXP arguments) {
  sw_value operand = swr_arg_array(VECTOR_ELT(arguments, 0), "operand");
  return SWR_RESULT(sw_prim("plogis", SW_LIST(operand)));
}

static SEXP run_hlo_lgamma(SEXP arguments) {
  sw_value operand = swr_arg_array(VECTOR_ELT(arguments, 0), "operand");
  return SWR_RESULT(sw_prim("lgamma", SW_LIST(operand)));
}

static SEXP run_hlo_digamma(SEXP arguments) {
  sw_value operand = swr_arg_array(VECTOR_ELT(arguments, 0), "operand");
  return SWR_RESULT(sw_prim("digamma", SW_LIST(operand)));
}

static SEXP run_hlo_erf(SEXP arguments) {
  sw_value operand = swr_arg_array(VECTOR_ELT(arguments, 0), "operand");
  return SWR_RESULT(sw_prim("erf", SW_LIST(operand)));
}

static SEXP run_hlo_erfc(SEXP arguments) {
  sw_value operand = swr_arg_array(VECTOR_ELT(arguments, 0), "operand");
  return SWR_RESULT(sw_prim("erfc", SW_LIST(operand)));
}

static SEXP run_hlo_erf_inv(SEXP arguments) {
  sw_value operand = swr_arg_array(VECTOR_ELT(arguments, 0), "operand");
  return SWR_RESULT(sw_prim("erf_inv", SW_LIST(operand)));
}

static SEXP run_hlo_floor(SEXP arguments) {
  sw_value operand = swr_arg_array(VECTOR_ELT(arguments, 0), "operand");
  return SWR_RESULT(sw_prim("floor", SW_LIST(operand)));
}

static SEXP run_hlo_ceil(SEXP arguments) {
  sw_value operand = swr_arg_array(VECTOR_ELT(arguments, 0), "operand");
  return SWR_RESULT(sw_prim("ceiling", SW_LIST(operand)));
}

static SEXP run_hlo_is_finite(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_prim("is_finite", SW_LIST(x)));
}

static SEXP run_hlo_polygamma(SEXP arguments) {
  sw_value n = swr_arg_array(VECTOR_ELT(arguments, 0), "n");
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 1), "x");
  return SWR_RESULT(sw_prim("psigamma", SW_LIST(x, n)));
}

static SEXP run_hlo_round_nearest_even(SEXP arguments) {
  sw_value operand = swr_arg_array(VECTOR_ELT(arguments, 0), "operand");
  return SWR_RESULT(sw_prim_round(operand, SW_NEAREST_EVEN));
}

static SEXP run_hlo_round_nearest_afz(SEXP arguments) {
  sw_value operand = swr_arg_array(VECTOR_ELT(arguments, 0), "operand");
  return SWR_RESULT(sw_prim_round(operand, SW_AWAY_FROM_ZERO));
}

static SEXP run_hlo_compare(SEXP arguments) {
  sw_value lhs = swr_arg_array(VECTOR_ELT(arguments, 0), "lhs");
  sw_value rhs = swr_arg_array(VECTOR_ELT(arguments, 1), "rhs");
  const char *comparison_direction = swr_arg_direction(VECTOR_ELT(arguments, 2), "comparison_direction");
  swr_arg_compare_type(VECTOR_ELT(arguments, 3), "compare_type");
  return SWR_RESULT(sw_prim(comparison_direction, SW_LIST(lhs, rhs)));
}

static SEXP run_hlo_clamp(SEXP arguments) {
  sw_value min = swr_arg_array(VECTOR_ELT(arguments, 0), "min");
  sw_value operand = swr_arg_array(VECTOR_ELT(arguments, 1), "operand");
  sw_value max = swr_arg_array(VECTOR_ELT(arguments, 2), "max");
  return SWR_RESULT(sw_prim("clamp", SW_LIST(operand, min, max)));
}

static SEXP run_hlo_select(SEXP arguments) {
  sw_value pred = swr_arg_array(VECTOR_ELT(arguments, 0), "pred");
  sw_value on_true = swr_arg_array(VECTOR_ELT(arguments, 1), "on_true");
  sw_value on_false = swr_arg_array(VECTOR_ELT(arguments, 2), "on_false");
  return SWR_RESULT(sw_prim("ifelse", SW_LIST(pred, on_true, on_false)));
}

static SEXP run_hlo_convert(SEXP arguments) {
  sw_value operand = swr_arg_array(VECTOR_ELT(arguments, 0), "operand");
  sw_dtype dtype = swr_arg_dtype(VECTOR_ELT(arguments, 1), "dtype");
  return SWR_RESULT(sw_prim_convert(operand, dtype));
}

static SEXP run_hlo_bitcast_convert(SEXP arguments) {
  sw_value operand = swr_arg_array(VECTOR_ELT(arguments, 0), "operand");
  sw_dtype dtype = swr_arg_dtype(VECTOR_ELT(arguments, 1), "dtype");
  return SWR_RESULT(SWR_AS_IN_C(sw_prim_bitcast_convert(operand, dtype)));
}

static SEXP run_hlo_concatenate(SEXP arguments) {
  sw_value dots = swr_arg_dots(VECTOR_ELT(arguments, 0), "...");
  int dimension = swr_arg_small_count(VECTOR_ELT(arguments, 1), "dimension");
  return SWR_RESULT(SWR_AS_IN_C(sw_prim_concatenate(dots, dimension)));
}

static SEXP run_hlo_reshape(SEXP arguments) {
  sw_value operand = swr_arg_array(VECTOR_ELT(arguments, 0), "operand");
  sw_ints shape = swr_arg_ints(VECTOR_ELT(arguments, 1), "shape");
  return SWR_RESULT(SWR_AS_IN_C(sw_prim_reshape(operand, shape)));
}

static SEXP run_hlo_transpose(SEXP arguments) {
  sw_value operand = swr_arg_array(VECTOR_ELT(arguments, 0), "operand");
  sw_ints permutation = swr_arg_ints(VECTOR_ELT(arguments, 1), "permutation");
  return SWR_RESULT(SWR_AS_IN_C(sw_prim_transpose(operand, permutation)));
}

static SEXP run_hlo_broadcast_in_dim(SEXP arguments) {
  sw_value operand = swr_arg_array(VECTOR_ELT(arguments, 0), "operand");
  sw_ints broadcast_dimensions = swr_arg_ints(VECTOR_ELT(arguments, 1), "broadcast_dimensions");
  sw_ints shape = swr_arg_ints(VECTOR_ELT(arguments, 2), "shape");
  return SWR_RESULT(SWR_AS_IN_C(sw_prim_broadcast_in_axes(operand, shape, broadcast_dimensions)));
}

static SEXP run_hlo_slice(SEXP arguments) {
  sw_value operand = swr_arg_array(VECTOR_ELT(arguments, 0), "operand");
  sw_ints start_indices = swr_arg_ints(VECTOR_ELT(arguments, 1), "start_indices");
  sw_ints limit_indices = swr_arg_ints(VECTOR_ELT(arguments, 2), "limit_indices");
  sw_ints strides = swr_arg_ints(VECTOR_ELT(arguments, 3), "strides");
  return SWR_RESULT(SWR_AS_IN_C(sw_prim_static_slice(operand, start_indices, limit_indices, strides)));
}

static SEXP run_hlo_reverse(SEXP arguments) {
  sw_value operand = swr_arg_array(VECTOR_ELT(arguments, 0), "operand");
  sw_ints dimensions = swr_arg_ints(VECTOR_ELT(arguments, 1), "dimensions");
  return SWR_RESULT(SWR_AS_IN_C(sw_prim_rev(operand, dimensions)));
}

static SEXP run_nv_convert(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_dtype dtype = swr_arg_dtype(VECTOR_ELT(arguments, 1), "dtype");
  return SWR_RESULT(sw_convert(x, dtype));
}

static SEXP run_common_dtype(SEXP arguments) {
  sw_dtype lhs_dtype = swr_arg_dtype(VECTOR_ELT(arguments, 0), "lhs_dtype");
  sw_dtype rhs_dtype = swr_arg_dtype(VECTOR_ELT(arguments, 1), "rhs_dtype");
  return SWR_RESULT(swr_common_dtype(lhs_dtype, rhs_dtype));
}

static SEXP run_peek_dtype(SEXP arguments) {
  sw_value x = swr_arg_typed(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(swr_dtype_result(sw_peek_dtype(x)));
}

static SEXP run_default_float(SEXP arguments) {
  (void)arguments;
  return SWR_RESULT(swr_dtype_result(sw_default_float()));
}

static SEXP run_default_int(SEXP arguments) {
  (void)arguments;
  return SWR_RESULT(swr_dtype_result(sw_default_int()));
}

static SEXP run_active_backend(SEXP arguments) {
  (void)arguments;
  return SWR_RESULT(sw_backend_name(sw_active_backend()));
}

static SEXP run_apply_operator(SEXP arguments) {
  const char *caller = swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  SEXP e1 = swr_arg_object(VECTOR_ELT(arguments, 1), "e1");
  SEXP e2 = swr_arg_object(VECTOR_ELT(arguments, 2), "e2");
  return SWR_RESULT(swr_operate(caller, e1, e2));
}

static SEXP run_apply_function(SEXP arguments) {
  const char *caller = swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  SEXP x = swr_arg_object(VECTOR_ELT(arguments, 1), "x");
  return SWR_RESULT(swr_operate(caller, x, NULL));
}

static SEXP run_needs_r_subscripts(SEXP arguments) {
  SEXP x = swr_arg_object(VECTOR_ELT(arguments, 0), "x");
  SEXP subscripts = swr_arg_object(VECTOR_ELT(arguments, 1), "subscripts");
  return SWR_RESULT(swr_needs_r_subscripts(x, subscripts));
}

static SEXP run_has_no_dtype(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT((bool)sw_bare_storage(x));
}

static SEXP run_keep_bare(SEXP arguments) {
  sw_value result = swr_arg_array(VECTOR_ELT(arguments, 0), "result");
  sw_value operands = swr_arg_dots(VECTOR_ELT(arguments, 1), "operands");
  return SWR_RESULT(sw_keep_bare(result, operands));
}

static SEXP run_any_of(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 1), "x");
  sw_ints axes = swr_arg_axes_or_all(VECTOR_ELT(arguments, 2), "axes");
  unsigned drop = swr_arg_drop(VECTOR_ELT(arguments, 3), "drop");
  unsigned nan_rm = swr_arg_nan_rm(VECTOR_ELT(arguments, 4), "nan_rm");
  return SWR_RESULT(sw_any(x, axes, drop | nan_rm));
}

static SEXP run_all_of(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 1), "x");
  sw_ints axes = swr_arg_axes_or_all(VECTOR_ELT(arguments, 2), "axes");
  unsigned drop = swr_arg_drop(VECTOR_ELT(arguments, 3), "drop");
  unsigned nan_rm = swr_arg_nan_rm(VECTOR_ELT(arguments, 4), "nan_rm");
  return SWR_RESULT(sw_all(x, axes, drop | nan_rm));
}

static SEXP run_log_base(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value base = swr_arg_array(VECTOR_ELT(arguments, 1), "base");
  return SWR_RESULT(sw_log_base(x, base));
}

static SEXP run_round_digits(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 1), "x");
  int64_t digits = swr_arg_whole(VECTOR_ELT(arguments, 2), "digits");
  return SWR_RESULT(sw_round_digits(x, (int)(digits > 999 ? 999 : digits < -999 ? -999 : digits)));
}

static SEXP run_transpose_matrix(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 1), "x");
  return SWR_RESULT(sw_t(x));
}

static SEXP run_join_vectors(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value operands = swr_arg_dots(VECTOR_ELT(arguments, 1), "operands");
  return SWR_RESULT(sw_concatenate(operands, SW_FLAT));
}

static SEXP run_join_rows(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value operands = swr_arg_dots(VECTOR_ELT(arguments, 1), "operands");
  return SWR_RESULT(sw_rbind(operands));
}

static SEXP run_join_columns(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value operands = swr_arg_dots(VECTOR_ELT(arguments, 1), "operands");
  return SWR_RESULT(sw_cbind(operands));
}

static SEXP run_promote_all(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value operands = swr_arg_dots(VECTOR_ELT(arguments, 1), "operands");
  return SWR_RESULT(sw_promote_to_common(operands));
}

static SEXP run_read_part(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 1), "x");
  sw_value subscripts = swr_arg_subscripts(VECTOR_ELT(arguments, 2), "subscripts");
  return SWR_RESULT(sw_subset(x, subscripts));
}

static SEXP run_replace_part(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 1), "x");
  sw_value subscripts = swr_arg_subscripts(VECTOR_ELT(arguments, 2), "subscripts");
  sw_value value = swr_arg_array(VECTOR_ELT(arguments, 3), "value");
  bool inplace = swr_arg_flag(VECTOR_ELT(arguments, 4), "inplace");
  return SWR_RESULT(sw_subset_assign(x, subscripts, value, inplace));
}

static SEXP run_sparse_normal_form(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value a = swr_arg_matrix(VECTOR_ELT(arguments, 1), "a");
  return SWR_RESULT(swr_matrix_result(a));
}

static SEXP run_sparse_dense(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value a = swr_arg_matrix(VECTOR_ELT(arguments, 1), "a");
  return SWR_RESULT(sw_sparse_dense(a));
}

static SEXP run_sparse_diagonal(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value a = swr_arg_matrix(VECTOR_ELT(arguments, 1), "a");
  return SWR_RESULT(sw_sparse_diagonal(a));
}

static SEXP run_sparse_transpose(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value a = swr_arg_matrix(VECTOR_ELT(arguments, 1), "a");
  return SWR_RESULT(swr_matrix_result(sw_sparse_transpose(a)));
}

static SEXP run_sparse_add(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value a = swr_arg_matrix(VECTOR_ELT(arguments, 1), "a");
  sw_value b = swr_arg_matrix(VECTOR_ELT(arguments, 2), "b");
  return SWR_RESULT(swr_matrix_result(sw_sparse_add(a, b)));
}

static SEXP run_sparse_sub(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value a = swr_arg_matrix(VECTOR_ELT(arguments, 1), "a");
  sw_value b = swr_arg_matrix(VECTOR_ELT(arguments, 2), "b");
  return SWR_RESULT(swr_matrix_result(sw_sparse_sub(a, b)));
}

static SEXP run_sparse_mul(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value a = swr_arg_matrix(VECTOR_ELT(arguments, 1), "a");
  sw_value b = swr_arg_matrix(VECTOR_ELT(arguments, 2), "b");
  return SWR_RESULT(swr_matrix_result(sw_sparse_mul(a, b)));
}

static SEXP run_sparse_matmul(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value x = swr_arg_matrix(VECTOR_ELT(arguments, 1), "x");
  sw_value y = swr_arg_matrix(VECTOR_ELT(arguments, 2), "y");
  return SWR_RESULT(swr_matrix_result(sw_sparse_matmul(x, y)));
}

static SEXP run_sparse_crossprod(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value x = swr_arg_matrix(VECTOR_ELT(arguments, 1), "x");
  sw_value y = swr_arg_matrix(VECTOR_ELT(arguments, 2), "y");
  return SWR_RESULT(swr_matrix_result(sw_sparse_crossprod(x, y)));
}

static SEXP run_sparse_solve(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value a = swr_arg_matrix(VECTOR_ELT(arguments, 1), "a");
  sw_value b = swr_arg_array(VECTOR_ELT(arguments, 2), "b");
  return SWR_RESULT(sw_sparse_solve(a, b));
}

static SEXP run_sparse_determinant(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value x = swr_arg_matrix(VECTOR_ELT(arguments, 1), "x");
  return SWR_RESULT(sw_sparse_determinant(x));
}

static SEXP run_dgmrf(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 1), "x");
  sw_value precision = swr_arg_matrix(VECTOR_ELT(arguments, 2), "precision");
  sw_value mean = swr_arg_array(VECTOR_ELT(arguments, 3), "mean");
  bool log = swr_arg_flag(VECTOR_ELT(arguments, 4), "log");
  return SWR_RESULT(sw_dgmrf(x, precision, mean, log));
}

static SEXP run_known_value(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(swr_if_known(sw_known(x)));
}

static SEXP run_known_at(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value input = swr_arg_array(VECTOR_ELT(arguments, 1), "input");
  sw_value values = swr_arg_array(VECTOR_ELT(arguments, 2), "values");
  return SWR_RESULT(swr_if_known(sw_known_at(x, input, values)));
}

static SEXP run_rehearse_graph(SEXP arguments) {
  sw_value graph = swr_arg_handle(VECTOR_ELT(arguments, 0), "graph");
  return SWR_RESULT(swr_rehearse(graph));
}

static SEXP run_new_stand_in(SEXP arguments) {
  sw_value value = swr_arg_array(VECTOR_ELT(arguments, 0), "value");
  SEXP type = swr_arg_object(VECTOR_ELT(arguments, 1), "type");
  return SWR_RESULT(swr_stand_in(value, type));
}

static SEXP run_stood_for(SEXP arguments) {
  SEXP x = swr_arg_object(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(swr_stood_for(x));
}

static SEXP run_owner_of(SEXP arguments) {
  SEXP x = swr_arg_object(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(swr_owner_of(x));
}

static SEXP run_as_bare(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_dtype storage = swr_arg_dtype(VECTOR_ELT(arguments, 1), "storage");
  return SWR_RESULT(sw_as_bare(x, storage));
}

static SEXP run_operate_on_numbers(SEXP arguments) {
  const char *caller = swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value a = swr_arg_array(VECTOR_ELT(arguments, 1), "a");
  sw_value b = swr_arg_array_or_none(VECTOR_ELT(arguments, 2), "b");
  return SWR_RESULT(swr_operate_on_numbers(caller, a, b));
}

static SEXP run_rearrange(SEXP arguments) {
  sw_value sources = swr_arg_dots(VECTOR_ELT(arguments, 0), "sources");
  SEXP positions = swr_arg_object(VECTOR_ELT(arguments, 1), "positions");
  sw_ints shape = swr_arg_ints(VECTOR_ELT(arguments, 2), "shape");
  return SWR_RESULT(sw_rearrange(sources, INTEGER_RO(positions), shape));
}

static SEXP run_ensure(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value ok = swr_arg_array(VECTOR_ELT(arguments, 1), "ok");
  const char *message = swr_arg_string(VECTOR_ELT(arguments, 2), "message");
  return SWR_RESULT(swr_status_result(sw_ensure(ok, message)));
}

static SEXP run_save_arrays(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value arrays = swr_arg_stored(VECTOR_ELT(arguments, 1), "arrays");
  const char *path = swr_arg_path(VECTOR_ELT(arguments, 2), "path");
  return SWR_RESULT(swr_status_result(sw_save(arrays, path)));
}

static SEXP run_serialize_arrays(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value arrays = swr_arg_stored(VECTOR_ELT(arguments, 1), "arrays");
  return SWR_RESULT(swr_serialize(arrays));
}

static SEXP run_unserialize_arrays(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  SEXP bytes = swr_arg_object(VECTOR_ELT(arguments, 1), "bytes");
  swr_arg_device(VECTOR_ELT(arguments, 2), "device");
  return SWR_RESULT(swr_stored_result(sw_unserialize(RAW_RO(bytes), (size_t)XLENGTH(bytes))));
}

static SEXP run_make_array(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  SEXP data = swr_arg_object(VECTOR_ELT(arguments, 1), "data");
  sw_ints shape = swr_arg_ints_or_all(VECTOR_ELT(arguments, 2), "shape");
  sw_dtype dtype = swr_arg_dtype_or_none(VECTOR_ELT(arguments, 3), "dtype");
  swr_arg_device(VECTOR_ELT(arguments, 4), "device");
  bool byrow = swr_arg_flag(VECTOR_ELT(arguments, 5), "byrow");
  return SWR_RESULT(swr_make_array(data, shape, dtype, byrow));
}

static SEXP run_make_array_like(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value like = swr_arg_like(VECTOR_ELT(arguments, 1), "like");
  SEXP data = swr_arg_object(VECTOR_ELT(arguments, 2), "data");
  sw_ints shape = swr_arg_ints_or_all(VECTOR_ELT(arguments, 3), "shape");
  sw_dtype dtype = swr_arg_dtype_or_none(VECTOR_ELT(arguments, 4), "dtype");
  swr_arg_device(VECTOR_ELT(arguments, 5), "device");
  return SWR_RESULT(swr_make_array(data, swr_shape_or(shape, like), swr_dtype_or(dtype, like), false));
}

static SEXP run_read_array(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 1), "x");
  SEXP check = swr_arg_object(VECTOR_ELT(arguments, 2), "check");
  bool keep_dim = swr_arg_flag(VECTOR_ELT(arguments, 3), "keep_dim");
  return SWR_RESULT(swr_read_array(x, check, keep_dim));
}

static SEXP run_read_raw(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 1), "x");
  bool row_major = swr_arg_flag(VECTOR_ELT(arguments, 2), "row_major");
  return SWR_RESULT(swr_read_raw(x, row_major));
}

static SEXP run_dtype_of(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value x = swr_arg_typed(VECTOR_ELT(arguments, 1), "x");
  return SWR_RESULT(swr_dtype_result(sw_dtype_of(x)));
}

static SEXP run_shape_of(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value x = swr_arg_typed(VECTOR_ELT(arguments, 1), "x");
  return SWR_RESULT(sw_shape(x));
}

static SEXP run_count_of(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value x = swr_arg_typed(VECTOR_ELT(arguments, 1), "x");
  return SWR_RESULT(swr_ints_result(SW_INTS(sw_count(x))));
}

static SEXP run_aval_of(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value x = swr_arg_typed(VECTOR_ELT(arguments, 1), "x");
  return SWR_RESULT(sw_abstract_of(x));
}

static SEXP run_device_of(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 1), "x");
  return SWR_RESULT(swr_device_of(x));
}

static SEXP run_await_array(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 1), "x");
  return SWR_RESULT(swr_status_result(sw_await(x)));
}

static SEXP run_is_operand(SEXP arguments) {
  SEXP x = swr_arg_object(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT((bool)(swr_is_array_object(x) || !swr_not_numbers(x)));
}

static SEXP run_format_array(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 1), "x");
  bool omit_header = swr_arg_flag(VECTOR_ELT(arguments, 2), "omit_header");
  return SWR_RESULT(swr_format(x, omit_header));
}

static SEXP run_print_value(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 1), "x");
  return SWR_RESULT(swr_print(x));
}

static SEXP run_parse_dtype(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_dtype x = swr_arg_dtype(VECTOR_ELT(arguments, 1), "x");
  return SWR_RESULT(swr_dtype_result(x));
}

static SEXP run_parse_shape(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_ints shape = swr_arg_ints(VECTOR_ELT(arguments, 1), "shape");
  return SWR_RESULT(shape);
}

static SEXP run_dtype_category(SEXP arguments) {
  sw_dtype dtype = swr_arg_dtype(VECTOR_ELT(arguments, 0), "dtype");
  return SWR_RESULT((int)sw_dtype_category(dtype));
}

static SEXP run_parse_device(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_device device = swr_arg_device_value(VECTOR_ELT(arguments, 1), "device");
  return SWR_RESULT(device);
}

static SEXP run_parse_backend(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_backend backend = swr_arg_backend(VECTOR_ELT(arguments, 1), "backend");
  return SWR_RESULT(sw_backend_name(backend));
}

static SEXP run_current_device(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  return SWR_RESULT(sw_default_device());
}

static SEXP run_is_tracing(SEXP arguments) {
  (void)arguments;
  return SWR_RESULT(sw_tracing());
}

static SEXP run_stop_compiler(SEXP arguments) {
  (void)arguments;
  return SWR_RESULT((sw_stop_compiler(), R_NilValue));
}

static SEXP run_thread_count(SEXP arguments) {
  (void)arguments;
  return SWR_RESULT(sw_threads());
}

static SEXP run_set_threads(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  int n = swr_arg_small_count(VECTOR_ELT(arguments, 1), "n");
  return SWR_RESULT(swr_status_result(sw_set_threads(n)));
}

static SEXP run_library_info(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  return SWR_RESULT(sw_info());
}

static SEXP run_live_handles(SEXP arguments) {
  (void)arguments;
  return SWR_RESULT((double)swr_live_handles());
}

static SEXP run_live_bytes(SEXP arguments) {
  (void)arguments;
  return SWR_RESULT((double)sw_live_bytes());
}

static SEXP run_common_targets(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value args = swr_arg_operands(VECTOR_ELT(arguments, 1), "args");
  sw_value on = swr_arg_selection(VECTOR_ELT(arguments, 2), "on");
  sw_dtype fallback = swr_arg_dtype_or_none(VECTOR_ELT(arguments, 3), "fallback");
  return SWR_RESULT(swr_promotion_targets(sw_promotion_common(on, fallback), args));
}

static SEXP run_like_targets(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value args = swr_arg_operands(VECTOR_ELT(arguments, 1), "args");
  sw_value arg = swr_arg_selection(VECTOR_ELT(arguments, 2), "arg");
  sw_value on = swr_arg_selection(VECTOR_ELT(arguments, 3), "on");
  bool coerce = swr_arg_flag(VECTOR_ELT(arguments, 4), "coerce");
  return SWR_RESULT(swr_promotion_targets(sw_promotion_like(sw_at(arg, 0), on, coerce), args));
}

static SEXP run_dtype_targets(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value args = swr_arg_operands(VECTOR_ELT(arguments, 1), "args");
  sw_dtype dtype = swr_arg_dtype(VECTOR_ELT(arguments, 2), "dtype");
  sw_value on = swr_arg_selection(VECTOR_ELT(arguments, 3), "on");
  bool coerce = swr_arg_flag(VECTOR_ELT(arguments, 4), "coerce");
  return SWR_RESULT(swr_promotion_targets(sw_promotion_dtype(dtype, on, coerce), args));
}

static SEXP run_rdata_targets(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value args = swr_arg_operands(VECTOR_ELT(arguments, 1), "args");
  sw_value on = swr_arg_selection(VECTOR_ELT(arguments, 2), "on");
  return SWR_RESULT(swr_promotion_targets(sw_promotion_bare_common(on), args));
}

static SEXP run_check_group(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  SEXP selections = swr_arg_object(VECTOR_ELT(arguments, 1), "selections");
  return SWR_RESULT(swr_status_result(swr_check_group(selections)));
}

static SEXP run_apply_targets(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value operands = swr_arg_dots(VECTOR_ELT(arguments, 1), "operands");
  SEXP targets = swr_arg_object(VECTOR_ELT(arguments, 2), "targets");
  return SWR_RESULT(sw_apply_promotion(operands, swr_fixed_rule(targets)));
}

static SEXP run_as_arrays(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value operands = swr_arg_dots(VECTOR_ELT(arguments, 1), "operands");
  SEXP targets = swr_arg_object(VECTOR_ELT(arguments, 2), "targets");
  swr_arg_device(VECTOR_ELT(arguments, 3), "device");
  return SWR_RESULT(sw_as_arrays(operands, swr_fixed_rule(targets)));
}

static SEXP run_tree_leaves(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value x = swr_arg_structure(VECTOR_ELT(arguments, 1), "x");
  return SWR_RESULT(sw_tree_leaves(x));
}

static SEXP run_tree_fill(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value tree = swr_arg_structure(VECTOR_ELT(arguments, 1), "tree");
  sw_value x = swr_arg_items(VECTOR_ELT(arguments, 2), "x");
  return SWR_RESULT(sw_tree_fill(tree, x));
}

static SEXP run_tree_match(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value a = swr_arg_structure(VECTOR_ELT(arguments, 1), "a");
  sw_value b = swr_arg_structure(VECTOR_ELT(arguments, 2), "b");
  return SWR_RESULT(swr_status_result(sw_tree_match(a, b)));
}

static SEXP run_leaf_path(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value tree = swr_arg_structure(VECTOR_ELT(arguments, 1), "tree");
  int i = swr_arg_small_count(VECTOR_ELT(arguments, 2), "i");
  return SWR_RESULT(sw_tree_path(tree, i - 1));
}

static SEXP run_format_tree(SEXP arguments) {
  sw_value tree = swr_arg_structure(VECTOR_ELT(arguments, 0), "tree");
  return SWR_RESULT(sw_tree_format(tree));
}

static SEXP run_task_next(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  int depth = swr_arg_small_count(VECTOR_ELT(arguments, 1), "depth");
  return SWR_RESULT(swr_task_next(depth));
}

static SEXP run_task_answer(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  int depth = swr_arg_small_count(VECTOR_ELT(arguments, 1), "depth");
  SEXP result = swr_arg_object(VECTOR_ELT(arguments, 2), "result");
  return SWR_RESULT(swr_task_answer(depth, result));
}

static SEXP run_task_end(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  int depth = swr_arg_small_count(VECTOR_ELT(arguments, 1), "depth");
  SEXP again = swr_arg_object(VECTOR_ELT(arguments, 2), "again");
  return SWR_RESULT(swr_task_end(depth, again));
}

static SEXP run_task_depth(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  return SWR_RESULT(swr_task_depth());
}

static SEXP run_model_begin(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value start = swr_arg_tree(VECTOR_ELT(arguments, 1), "start");
  SEXP fixed = swr_arg_object(VECTOR_ELT(arguments, 2), "fixed");
  SEXP constraints = swr_arg_object(VECTOR_ELT(arguments, 3), "constraints");
  SEXP random = swr_arg_object(VECTOR_ELT(arguments, 4), "random");
  SEXP terms = swr_arg_object(VECTOR_ELT(arguments, 5), "terms");
  return SWR_RESULT(swr_model_begin(start, fixed, constraints, random, terms));
}

static SEXP run_model_joint(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_model model = swr_arg_model(VECTOR_ELT(arguments, 1), "model");
  return SWR_RESULT((sw_value){sw_model_joint(model).id});
}

static SEXP run_unsaved(SEXP arguments) {
  SEXP handle = swr_arg_object(VECTOR_ELT(arguments, 0), "handle");
  return SWR_RESULT(swr_unsaved(handle));
}

static SEXP run_model_start(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_model model = swr_arg_model(VECTOR_ELT(arguments, 1), "model");
  return SWR_RESULT(swr_model_start(model));
}

static SEXP run_model_describe(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_model model = swr_arg_model(VECTOR_ELT(arguments, 1), "model");
  return SWR_RESULT(swr_numbers(sw_model_describe(model)));
}

static SEXP run_model_evaluate(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_model model = swr_arg_model(VECTOR_ELT(arguments, 1), "model");
  SEXP point = swr_arg_object(VECTOR_ELT(arguments, 2), "point");
  int what = swr_arg_choice(VECTOR_ELT(arguments, 3), "what", (const char *const[]){"fn", "gr", "he", "both", NULL});
  return SWR_RESULT(swr_model_evaluate(model, point, what));
}

static SEXP run_model_values(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_model model = swr_arg_model(VECTOR_ELT(arguments, 1), "model");
  SEXP point = swr_arg_object(VECTOR_ELT(arguments, 2), "point");
  int which = swr_arg_choice(VECTOR_ELT(arguments, 3), "which", (const char *const[]){"parameters", "derived", "estimated", "random", NULL});
  return SWR_RESULT(swr_numbers(sw_model_values(model, swr_model_doubles(model, point, 1), (sw_quantities)which)));
}

static SEXP run_model_linearize(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_model model = swr_arg_model(VECTOR_ELT(arguments, 1), "model");
  SEXP point = swr_arg_object(VECTOR_ELT(arguments, 2), "point");
  int which = swr_arg_choice(VECTOR_ELT(arguments, 3), "which", (const char *const[]){"parameters", "derived", "estimated", "random", NULL});
  return SWR_RESULT(swr_numbers(sw_model_linearize(model, swr_model_doubles(model, point, 1), (sw_quantities)which)));
}

static SEXP run_model_estimates(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_model model = swr_arg_model(VECTOR_ELT(arguments, 1), "model");
  SEXP point = swr_arg_object(VECTOR_ELT(arguments, 2), "point");
  SEXP hessian = swr_arg_object(VECTOR_ELT(arguments, 3), "hessian");
  int which = swr_arg_choice(VECTOR_ELT(arguments, 4), "which", (const char *const[]){"parameters", "derived", "estimated", "random", NULL});
  bool covariance = swr_arg_flag(VECTOR_ELT(arguments, 5), "covariance");
  return SWR_RESULT(swr_numbers(sw_model_estimates(model, swr_model_doubles(model, point, 1), swr_model_doubles(model, hessian, 2), (sw_quantities)which, covariance)));
}

static SEXP run_model_report_begin(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_model model = swr_arg_model(VECTOR_ELT(arguments, 1), "model");
  SEXP point = swr_arg_object(VECTOR_ELT(arguments, 2), "point");
  return SWR_RESULT(sw_model_report_begin(model, swr_model_doubles(model, point, 1), NULL, false));
}

static SEXP run_model_sample(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_model model = swr_arg_model(VECTOR_ELT(arguments, 1), "model");
  SEXP start = swr_arg_object(VECTOR_ELT(arguments, 2), "start");
  int chains = swr_arg_small_count(VECTOR_ELT(arguments, 3), "chains");
  int64_t warmup = swr_arg_count(VECTOR_ELT(arguments, 4), "warmup");
  int draws = swr_arg_small_count(VECTOR_ELT(arguments, 5), "draws");
  int64_t seed = swr_arg_whole(VECTOR_ELT(arguments, 6), "seed");
  double target_accept = swr_arg_number(VECTOR_ELT(arguments, 7), "target_accept");
  int max_depth = swr_arg_small_count(VECTOR_ELT(arguments, 8), "max_depth");
  int metric = swr_arg_choice(VECTOR_ELT(arguments, 9), "metric", (const char *const[]){"diagonal", "dense", NULL});
  bool laplace = swr_arg_flag(VECTOR_ELT(arguments, 10), "laplace");
  SEXP variables = swr_arg_object(VECTOR_ELT(arguments, 11), "variables");
  SEXP statistics = swr_arg_object(VECTOR_ELT(arguments, 12), "statistics");
  SEXP progress = swr_arg_object(VECTOR_ELT(arguments, 13), "progress");
  return SWR_RESULT(swr_model_sample(model, SW_OPTIONS(sw_sampler_options, .chains = chains, .warmup = warmup ? warmup : -1, .draws = draws, .seed = (uint64_t)seed, .target_accept = target_accept, .max_depth = max_depth, .dense_metric = metric, .laplace = laplace, .start = swr_model_doubles(model, start, 1)), variables, statistics, progress));
}

static SEXP run_disagreement(SEXP arguments) {
  SEXP draws = swr_arg_object(VECTOR_ELT(arguments, 0), "draws");
  return SWR_RESULT(swr_disagreement(draws));
}

static SEXP run_trace_begin(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value args = swr_arg_inputs(VECTOR_ELT(arguments, 1), "args");
  return SWR_RESULT(sw_trace_begin(args));
}

static SEXP run_simplify_graph(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value graph = swr_arg_handle(VECTOR_ELT(arguments, 1), "graph");
  bool scalars = swr_arg_flag(VECTOR_ELT(arguments, 2), "scalars");
  bool prune = swr_arg_flag(VECTOR_ELT(arguments, 3), "prune");
  return SWR_RESULT(sw_graph_simplify(sw_as_graph(graph), scalars * SW_PASS_INLINE_SCALARS | prune * SW_PASS_UNUSED_CONSTANTS));
}

static SEXP run_rewrite_loops(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value graph = swr_arg_handle(VECTOR_ELT(arguments, 1), "graph");
  return SWR_RESULT(sw_graph_rewrite_loops(sw_as_graph(graph)));
}

static SEXP run_describe_graph(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value graph = swr_arg_handle(VECTOR_ELT(arguments, 1), "graph");
  return SWR_RESULT(swr_handle_object(swr_checked(sw_graph_describe(sw_as_graph(graph)))));
}

static SEXP run_graph_fact(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value facts = swr_arg_handle(VECTOR_ELT(arguments, 1), "facts");
  const char *name = swr_arg_string(VECTOR_ELT(arguments, 2), "name");
  return SWR_RESULT(sw_get(facts, name));
}

static SEXP run_node_facts(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value facts = swr_arg_handle(VECTOR_ELT(arguments, 1), "facts");
  int position = swr_arg_small_count(VECTOR_ELT(arguments, 2), "position");
  return SWR_RESULT(sw_at(sw_get(facts, "nodes"), position));
}

static SEXP run_node_count(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value facts = swr_arg_handle(VECTOR_ELT(arguments, 1), "facts");
  return SWR_RESULT(sw_length(sw_get(facts, "nodes")));
}

static SEXP run_format_graph(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value graph = swr_arg_handle(VECTOR_ELT(arguments, 1), "graph");
  int style = swr_arg_choice(VECTOR_ELT(arguments, 2), "style", (const char *const[]){"text", "dot", NULL});
  int width = swr_arg_small_count(VECTOR_ELT(arguments, 3), "width");
  return SWR_RESULT(sw_graph_format(sw_as_graph(graph), (sw_graph_style)style, width));
}

static SEXP run_lower_graph(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value graph = swr_arg_handle(VECTOR_ELT(arguments, 1), "graph");
  const char *id = swr_arg_string(VECTOR_ELT(arguments, 2), "id");
  sw_ints donate = swr_arg_axes(VECTOR_ELT(arguments, 3), "donate");
  int platform = swr_arg_choice(VECTOR_ELT(arguments, 4), "platform", (const char *const[]){"cpu", "cuda", NULL});
  return SWR_RESULT(sw_graph_stablehlo(sw_as_graph(graph), id, donate, (sw_platform)(SW_CPU + platform)));
}

static SEXP run_export_graph(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value graph = swr_arg_handle(VECTOR_ELT(arguments, 1), "graph");
  const char *name = swr_arg_string(VECTOR_ELT(arguments, 2), "name");
  const char *dir = swr_arg_string(VECTOR_ELT(arguments, 3), "dir");
  return SWR_RESULT(swr_status_result(sw_export_c(sw_as_graph(graph), name, dir)));
}

static SEXP run_compile_begin(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value args = swr_arg_inputs(VECTOR_ELT(arguments, 1), "args");
  sw_ints donate = swr_arg_axes(VECTOR_ELT(arguments, 2), "donate");
  sw_device device = swr_arg_device_value(VECTOR_ELT(arguments, 3), "device");
  SEXP arg_devices = swr_arg_object(VECTOR_ELT(arguments, 4), "arg_devices");
  sw_device fallback_device = swr_arg_device_value(VECTOR_ELT(arguments, 5), "fallback_device");
  return SWR_RESULT(swr_compile_begin(args, donate, device, arg_devices, fallback_device));
}

static SEXP run_describe_executable(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value executable = swr_arg_handle(VECTOR_ELT(arguments, 1), "executable");
  return SWR_RESULT(sw_executable_describe(sw_as_executable(executable)));
}

static SEXP run_execute(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value executable = swr_arg_handle(VECTOR_ELT(arguments, 1), "executable");
  sw_value operands = swr_arg_dots(VECTOR_ELT(arguments, 2), "operands");
  return SWR_RESULT(sw_execute(sw_as_executable(executable), operands));
}

static SEXP run_jit_begin(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  SEXP state = swr_arg_object(VECTOR_ELT(arguments, 1), "state");
  SEXP args = swr_arg_object(VECTOR_ELT(arguments, 2), "args");
  bool lookup = swr_arg_flag(VECTOR_ELT(arguments, 3), "lookup");
  return SWR_RESULT(swr_jit_begin(state, args, lookup));
}

static SEXP run_empty_owner(SEXP arguments) {
  (void)arguments;
  return SWR_RESULT(R_MakeExternalPtr(NULL, R_NilValue, R_NilValue));
}

static SEXP run_latest_keys(SEXP arguments) {
  SEXP state = swr_arg_object(VECTOR_ELT(arguments, 0), "state");
  return SWR_RESULT(swr_latest_keys(state));
}

static SEXP run_distrust_programs(SEXP arguments) {
  SEXP state = swr_arg_object(VECTOR_ELT(arguments, 0), "state");
  return SWR_RESULT(swr_distrust_programs(state));
}

static SEXP run_watch_programs(SEXP arguments) {
  SEXP state = swr_arg_object(VECTOR_ELT(arguments, 0), "state");
  SEXP keys = swr_arg_object(VECTOR_ELT(arguments, 1), "keys");
  SEXP watches = swr_arg_object(VECTOR_ELT(arguments, 2), "watches");
  return SWR_RESULT(swr_watch_programs(state, keys, watches));
}

static SEXP run_trim_keys(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  SEXP state = swr_arg_object(VECTOR_ELT(arguments, 1), "state");
  return SWR_RESULT(swr_trim_keys(state));
}

static SEXP run_free_names(SEXP arguments) {
  SEXP code = swr_arg_object(VECTOR_ELT(arguments, 0), "code");
  return SWR_RESULT(swr_free_names(code));
}

static SEXP run_count_programs(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  SEXP state = swr_arg_object(VECTOR_ELT(arguments, 1), "state");
  sw_backend backend = swr_arg_backend(VECTOR_ELT(arguments, 2), "backend");
  return SWR_RESULT(sw_jit_cache_size(swr_jitted(state), backend));
}

static SEXP run_if_begin(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value pred = swr_arg_array(VECTOR_ELT(arguments, 1), "pred");
  return SWR_RESULT(sw_if_begin(pred));
}

static SEXP run_while_begin(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value init = swr_arg_tree(VECTOR_ELT(arguments, 1), "init");
  return SWR_RESULT(sw_while_begin(init));
}

static SEXP run_scan_begin(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value init = swr_arg_tree(VECTOR_ELT(arguments, 1), "init");
  sw_value xs = swr_arg_tree(VECTOR_ELT(arguments, 2), "xs");
  int64_t steps = swr_arg_count_or_none(VECTOR_ELT(arguments, 3), "steps");
  bool reverse = swr_arg_flag(VECTOR_ELT(arguments, 4), "reverse");
  return SWR_RESULT(sw_scan_begin(init, xs, steps, reverse));
}

static SEXP run_root_begin(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value start = swr_arg_array(VECTOR_ELT(arguments, 1), "start");
  sw_value lower = swr_arg_array_or_none(VECTOR_ELT(arguments, 2), "lower");
  sw_value upper = swr_arg_array_or_none(VECTOR_ELT(arguments, 3), "upper");
  double rtol = swr_arg_number(VECTOR_ELT(arguments, 4), "rtol");
  double atol = swr_arg_number(VECTOR_ELT(arguments, 5), "atol");
  return SWR_RESULT(sw_root_begin(start, lower, upper, rtol, atol));
}

static SEXP run_integrate_begin(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value lower = swr_arg_array(VECTOR_ELT(arguments, 1), "lower");
  sw_value upper = swr_arg_array(VECTOR_ELT(arguments, 2), "upper");
  double rtol = swr_arg_number(VECTOR_ELT(arguments, 3), "rtol");
  double atol = swr_arg_number(VECTOR_ELT(arguments, 4), "atol");
  return SWR_RESULT(sw_integrate_begin(lower, upper, rtol, atol));
}

static SEXP run_ode_begin(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value y0 = swr_arg_array(VECTOR_ELT(arguments, 1), "y0");
  sw_value times = swr_arg_array(VECTOR_ELT(arguments, 2), "times");
  int method = swr_arg_choice(VECTOR_ELT(arguments, 3), "method", (const char *const[]){"explicit", "stiff", NULL});
  sw_value rtol = swr_arg_array(VECTOR_ELT(arguments, 4), "rtol");
  sw_value atol = swr_arg_array(VECTOR_ELT(arguments, 5), "atol");
  int64_t max_steps = swr_arg_count(VECTOR_ELT(arguments, 6), "max_steps");
  return SWR_RESULT(sw_ode_begin(y0, times, method, rtol, atol, max_steps));
}

static SEXP run_reduce_begin(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 1), "x");
  sw_value init = swr_arg_array(VECTOR_ELT(arguments, 2), "init");
  sw_ints axes = swr_arg_axes(VECTOR_ELT(arguments, 3), "axes");
  unsigned drop = swr_arg_drop(VECTOR_ELT(arguments, 4), "drop");
  return SWR_RESULT(sw_reduce_begin(x, init, axes, drop));
}

static SEXP run_scatter_begin(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 1), "x");
  sw_value scatter_indices = swr_arg_array(VECTOR_ELT(arguments, 2), "scatter_indices");
  sw_value update = swr_arg_array(VECTOR_ELT(arguments, 3), "update");
  sw_ints update_window_axes = swr_arg_axes(VECTOR_ELT(arguments, 4), "update_window_axes");
  sw_ints inserted_window_axes = swr_arg_axes(VECTOR_ELT(arguments, 5), "inserted_window_axes");
  sw_ints x_batching_axes = swr_arg_axes(VECTOR_ELT(arguments, 6), "x_batching_axes");
  sw_ints scatter_indices_batching_axes = swr_arg_axes(VECTOR_ELT(arguments, 7), "scatter_indices_batching_axes");
  sw_ints scatter_axes_to_x_axes = swr_arg_axes(VECTOR_ELT(arguments, 8), "scatter_axes_to_x_axes");
  int index_vector_axis = swr_arg_axis(VECTOR_ELT(arguments, 9), "index_vector_axis");
  bool unique_indices = swr_arg_flag(VECTOR_ELT(arguments, 10), "unique_indices");
  return SWR_RESULT(sw_scatter_with_begin(x, scatter_indices, update, SW_OPTIONS(sw_window_axes, .window_axes = update_window_axes, .collapsed_axes = inserted_window_axes, .x_batching_axes = x_batching_axes, .index_batching_axes = scatter_indices_batching_axes, .indexed_axes = scatter_axes_to_x_axes, .index_vector_axis = index_vector_axis, .unique_indices = unique_indices)));
}

static SEXP run_check_axis_trees(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  swr_arg_axis_tree(VECTOR_ELT(arguments, 1), "in_axes");
  swr_arg_axis_tree(VECTOR_ELT(arguments, 2), "out_axes");
  return SWR_RESULT(R_NilValue);
}

static SEXP run_vectorize_begin(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value args = swr_arg_mixed(VECTOR_ELT(arguments, 1), "args");
  sw_value in_axes = swr_arg_axis_tree(VECTOR_ELT(arguments, 2), "in_axes");
  sw_value out_axes = swr_arg_axis_tree(VECTOR_ELT(arguments, 3), "out_axes");
  return SWR_RESULT(sw_vectorize_begin(args, in_axes, out_axes));
}

static SEXP run_gradient_begin(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value args = swr_arg_arguments(VECTOR_ELT(arguments, 1), "args");
  return SWR_RESULT(sw_grad_begin(args, SW_ALL));
}

static SEXP run_value_and_gradient_begin(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value args = swr_arg_arguments(VECTOR_ELT(arguments, 1), "args");
  return SWR_RESULT(sw_value_and_grad_begin(args, SW_ALL));
}

static SEXP run_jacobian_begin(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value args = swr_arg_arguments(VECTOR_ELT(arguments, 1), "args");
  int mode = swr_arg_choice(VECTOR_ELT(arguments, 2), "mode", (const char *const[]){"backward", "forward", "auto", NULL});
  return SWR_RESULT(sw_jacobian_begin(args, SW_ALL, (sw_mode)mode));
}

static SEXP run_hessian_begin(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value args = swr_arg_arguments(VECTOR_ELT(arguments, 1), "args");
  return SWR_RESULT(sw_hessian_begin(args, SW_ALL));
}

static SEXP run_pullback_begin(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value args = swr_arg_mixed(VECTOR_ELT(arguments, 1), "args");
  return SWR_RESULT(sw_value_and_pullback_begin(args));
}

static SEXP run_pushforward_begin(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value args = swr_arg_mixed(VECTOR_ELT(arguments, 1), "args");
  return SWR_RESULT(sw_value_and_pushforward_begin(args));
}

static SEXP run_call_function(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value f = swr_arg_handle(VECTOR_ELT(arguments, 1), "f");
  sw_value argument = swr_arg_tree(VECTOR_ELT(arguments, 2), "argument");
  return SWR_RESULT(sw_call(sw_as_fn(f), argument));
}

static SEXP run_is_restored(SEXP arguments) {
  SEXP x = swr_arg_object(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT((bool)!swr_owned(x).id);
}

static SEXP run_call_graph(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value graph = swr_arg_handle(VECTOR_ELT(arguments, 1), "graph");
  sw_value inputs = swr_arg_dots(VECTOR_ELT(arguments, 2), "inputs");
  return SWR_RESULT(sw_graph_call(sw_as_graph(graph), inputs));
}

static SEXP run_graph_gradient(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value graph = swr_arg_handle(VECTOR_ELT(arguments, 1), "graph");
  sw_ints wrt = swr_arg_axes_or_all(VECTOR_ELT(arguments, 2), "wrt");
  return SWR_RESULT(sw_graph_gradient(sw_as_graph(graph), wrt));
}

static SEXP run_apply_primitive(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  const char *name = swr_arg_string(VECTOR_ELT(arguments, 1), "name");
  sw_fn decompose = swr_arg_callback(VECTOR_ELT(arguments, 2), "decompose");
  sw_fn reverse = swr_arg_callback(VECTOR_ELT(arguments, 3), "reverse");
  sw_fn forward = swr_arg_callback(VECTOR_ELT(arguments, 4), "forward");
  sw_fn tangent = swr_arg_callback(VECTOR_ELT(arguments, 5), "tangent");
  sw_value args = swr_arg_dots(VECTOR_ELT(arguments, 6), "args");
  sw_value params = swr_arg_items(VECTOR_ELT(arguments, 7), "params");
  sw_value types = swr_arg_mixed(VECTOR_ELT(arguments, 8), "types");
  swr_arg_device(VECTOR_ELT(arguments, 9), "device");
  return SWR_RESULT(sw_primitive_apply( sw_primitive_new(name, SW_OPTIONS(sw_primitive_rules, .decompose = decompose, .reverse = reverse, .forward = forward, .tangent = tangent)), args, params, types));
}

static SEXP run_custom_gradient_begin(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value args = swr_arg_mixed(VECTOR_ELT(arguments, 1), "args");
  sw_fn rule = swr_arg_callback(VECTOR_ELT(arguments, 2), "rule");
  sw_fn forward = swr_arg_callback(VECTOR_ELT(arguments, 3), "forward");
  return SWR_RESULT(sw_custom_gradient_begin(args, rule, forward));
}

static SEXP run_custom_tangent_begin(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value args = swr_arg_mixed(VECTOR_ELT(arguments, 1), "args");
  sw_fn rule = swr_arg_callback(VECTOR_ELT(arguments, 2), "rule");
  return SWR_RESULT(sw_custom_tangent_begin(args, rule));
}

const swr_row swr_rows[] = {
    {"nv_add", true, 2, run_nv_add},
    {"nv_sub", true, 2, run_nv_sub},
    {"nv_mul", true, 2, run_nv_mul},
    {"nv_div", true, 2, run_nv_div},
    {"nv_negate", true, 1, run_nv_negate},
    {"nv_pow", true, 2, run_nv_pow},
    {"nv_remainder", true, 2, run_nv_remainder},
    {"nv_mod", true, 2, run_nv_mod},
    {"nv_floor_div", true, 2, run_nv_floor_div},
    {"nv_pmax", true, 2, run_nv_pmax},
    {"nv_pmin", true, 2, run_nv_pmin},
    {"nv_clamp", true, 3, run_nv_clamp},
    {"nv_abs", true, 1, run_nv_abs},
    {"nv_sign", true, 1, run_nv_sign},
    {"nv_floor", true, 1, run_nv_floor},
    {"nv_ceiling", true, 1, run_nv_ceiling},
    {"nv_trunc", true, 1, run_nv_trunc},
    {"nv_round", true, 2, run_nv_round},
    {"nv_eq", true, 2, run_nv_eq},
    {"nv_ne", true, 2, run_nv_ne},
    {"nv_gt", true, 2, run_nv_gt},
    {"nv_ge", true, 2, run_nv_ge},
    {"nv_lt", true, 2, run_nv_lt},
    {"nv_le", true, 2, run_nv_le},
    {"nv_is_finite", true, 1, run_nv_is_finite},
    {"nv_is_nan", true, 1, run_nv_is_nan},
    {"nv_is_infinite", true, 1, run_nv_is_infinite},
    {"nv_and", true, 2, run_nv_and},
    {"nv_or", true, 2, run_nv_or},
    {"nv_xor", true, 2, run_nv_xor},
    {"nv_not", true, 1, run_nv_not},
    {"nv_ifelse", true, 3, run_nv_ifelse},
    {"nv_shift_left", true, 2, run_nv_shift_left},
    {"nv_shift_right_logical", true, 2, run_nv_shift_right_logical},
    {"nv_shift_right_arithmetic", true, 2, run_nv_shift_right_arithmetic},
    {"nv_popcnt", true, 1, run_nv_popcnt},
    {"nv_bitcast_convert", true, 2, run_nv_bitcast_convert},
    {"nv_sqrt", true, 1, run_nv_sqrt},
    {"nv_rsqrt", true, 1, run_nv_rsqrt},
    {"nv_cbrt", true, 1, run_nv_cbrt},
    {"nv_exp", true, 1, run_nv_exp},
    {"nv_expm1", true, 1, run_nv_expm1},
    {"nv_log", true, 1, run_nv_log},
    {"nv_log1p", true, 1, run_nv_log1p},
    {"nv_sin", true, 1, run_nv_sin},
    {"nv_cos", true, 1, run_nv_cos},
    {"nv_tan", true, 1, run_nv_tan},
    {"nv_asin", true, 1, run_nv_asin},
    {"nv_acos", true, 1, run_nv_acos},
    {"nv_atan", true, 1, run_nv_atan},
    {"nv_sinh", true, 1, run_nv_sinh},
    {"nv_cosh", true, 1, run_nv_cosh},
    {"nv_tanh", true, 1, run_nv_tanh},
    {"nv_asinh", true, 1, run_nv_asinh},
    {"nv_acosh", true, 1, run_nv_acosh},
    {"nv_atanh", true, 1, run_nv_atanh},
    {"nv_lgamma", true, 1, run_nv_lgamma},
    {"nv_digamma", true, 1, run_nv_digamma},
    {"nv_erf", true, 1, run_nv_erf},
    {"nv_erfc", true, 1, run_nv_erfc},
    {"nv_erf_inv", true, 1, run_nv_erf_inv},
    {"nv_log2", true, 1, run_nv_log2},
    {"nv_log10", true, 1, run_nv_log10},
    {"nv_sinpi", true, 1, run_nv_sinpi},
    {"nv_cospi", true, 1, run_nv_cospi},
    {"nv_tanpi", true, 1, run_nv_tanpi},
    {"nv_gamma", true, 1, run_nv_gamma},
    {"nv_psigamma", true, 2, run_nv_psigamma},
    {"nv_atan2", true, 2, run_nv_atan2},
    {"nv_besselI", true, 3, run_nv_besselI},
    {"nv_besselK", true, 3, run_nv_besselK},
    {"nv_logsumexp", true, 3, run_nv_logsumexp},
    {"nv_softmax", true, 2, run_nv_softmax},
    {"nv_log_softmax", true, 2, run_nv_log_softmax},
    {"nv_log1pexp", true, 1, run_nv_log1pexp},
    {"nv_logaddexp", true, 2, run_nv_logaddexp},
    {"nv_lbeta", true, 2, run_nv_lbeta},
    {"nv_lchoose", true, 2, run_nv_lchoose},
    {"nv_fill", true, 4, run_nv_fill},
    {"nv_fill_like", true, 5, run_nv_fill_like},
    {"nv_empty", true, 3, run_nv_empty},
    {"nv_empty_like", true, 4, run_nv_empty_like},
    {"nv_iota", true, 5, run_nv_iota},
    {"nv_iota_like", true, 6, run_nv_iota_like},
    {"nv_seq", true, 5, run_nv_seq},
    {"nv_seq_like", true, 6, run_nv_seq_like},
    {"nv_linspace", true, 5, run_nv_linspace},
    {"nv_linspace_like", true, 6, run_nv_linspace_like},
    {"nv_eye", true, 3, run_nv_eye},
    {"nv_eye_like", true, 4, run_nv_eye_like},
    {"nv_reshape", true, 2, run_nv_reshape},
    {"nv_flatten", true, 1, run_nv_flatten},
    {"nv_aperm", true, 2, run_nv_aperm},
    {"nv_transpose", true, 2, run_nv_transpose},
    {"nv_squeeze", true, 2, run_nv_squeeze},
    {"nv_drop", true, 2, run_nv_drop},
    {"nv_unsqueeze", true, 2, run_nv_unsqueeze},
    {"nv_rev", true, 2, run_nv_rev},
    {"nv_broadcast_to", true, 2, run_nv_broadcast_to},
    {"nv_broadcast_arrays", true, 1, run_nv_broadcast_arrays},
    {"nv_broadcast_scalars", true, 1, run_nv_broadcast_scalars},
    {"nv_promote_to_common", true, 1, run_nv_promote_to_common},
    {"nv_concatenate", true, 2, run_nv_concatenate},
    {"nv_rbind", true, 1, run_nv_rbind},
    {"nv_cbind", true, 1, run_nv_cbind},
    {"nv_pad", true, 5, run_nv_pad},
    {"nv_select", true, 3, run_nv_select},
    {"nv_static_slice", true, 4, run_nv_static_slice},
    {"nv_sum", true, 4, run_nv_sum},
    {"nv_prod", true, 4, run_nv_prod},
    {"nv_max", true, 4, run_nv_max},
    {"nv_min", true, 4, run_nv_min},
    {"nv_range", true, 3, run_nv_range},
    {"nv_any", true, 3, run_nv_any},
    {"nv_all", true, 3, run_nv_all},
    {"nv_rowsum", true, 3, run_nv_rowsum},
    {"nv_mean", true, 4, run_nv_mean},
    {"nv_var", true, 5, run_nv_var},
    {"nv_sd", true, 5, run_nv_sd},
    {"nv_quantile", true, 6, run_nv_quantile},
    {"nv_median", true, 5, run_nv_median},
    {"nv_cumsum", true, 3, run_nv_cumsum},
    {"nv_cumprod", true, 3, run_nv_cumprod},
    {"nv_cummax", true, 4, run_nv_cummax},
    {"nv_cummin", true, 4, run_nv_cummin},
    {"nv_sort", true, 4, run_nv_sort},
    {"nv_order", true, 4, run_nv_order},
    {"nv_top_k", true, 4, run_nv_top_k},
    {"nv_which_max", true, 4, run_nv_which_max},
    {"nv_which_min", true, 4, run_nv_which_min},
    {"nv_matmul", true, 3, run_nv_matmul},
    {"nv_crossprod", true, 2, run_nv_crossprod},
    {"nv_tcrossprod", true, 2, run_nv_tcrossprod},
    {"nv_outer", true, 2, run_nv_outer},
    {"nv_einsum", true, 2, run_nv_einsum},
    {"nv_chol", true, 2, run_nv_chol},
    {"nv_qr", true, 1, run_nv_qr},
    {"nv_lu", true, 1, run_nv_lu},
    {"nv_svd", true, 1, run_nv_svd},
    {"nv_eigh", true, 1, run_nv_eigh},
    {"nv_solve", true, 2, run_nv_solve},
    {"nv_inv", true, 1, run_nv_inv},
    {"nv_triangular_solve", true, 6, run_nv_triangular_solve},
    {"nv_det", true, 1, run_nv_det},
    {"nv_determinant", true, 2, run_nv_determinant},
    {"nv_expm", true, 1, run_nv_expm},
    {"nv_diag", true, 1, run_nv_diag},
    {"nv_extract_diag", true, 1, run_nv_extract_diag},
    {"nv_trace", true, 1, run_nv_trace},
    {"nv_tril", true, 2, run_nv_tril},
    {"nv_triu", true, 2, run_nv_triu},
    {"nv_lower_tri", true, 3, run_nv_lower_tri},
    {"nv_upper_tri", true, 3, run_nv_upper_tri},
    {"nv_lower_tri_like", true, 4, run_nv_lower_tri_like},
    {"nv_upper_tri_like", true, 4, run_nv_upper_tri_like},
    {"nv_conv1d", true, 7, run_nv_conv1d},
    {"nv_conv2d", true, 7, run_nv_conv2d},
    {"nv_conv3d", true, 7, run_nv_conv3d},
    {"nv_dnorm", true, 4, run_nv_dnorm},
    {"nv_pnorm", true, 5, run_nv_pnorm},
    {"nv_qnorm", true, 5, run_nv_qnorm},
    {"nv_dunif", true, 4, run_nv_dunif},
    {"nv_punif", true, 5, run_nv_punif},
    {"nv_qunif", true, 5, run_nv_qunif},
    {"nv_dlnorm", true, 4, run_nv_dlnorm},
    {"nv_plnorm", true, 5, run_nv_plnorm},
    {"nv_qlnorm", true, 5, run_nv_qlnorm},
    {"nv_dexp", true, 3, run_nv_dexp},
    {"nv_pexp", true, 4, run_nv_pexp},
    {"nv_qexp", true, 4, run_nv_qexp},
    {"nv_dweibull", true, 4, run_nv_dweibull},
    {"nv_pweibull", true, 5, run_nv_pweibull},
    {"nv_qweibull", true, 5, run_nv_qweibull},
    {"nv_dcauchy", true, 4, run_nv_dcauchy},
    {"nv_pcauchy", true, 5, run_nv_pcauchy},
    {"nv_qcauchy", true, 5, run_nv_qcauchy},
    {"nv_dlogis", true, 4, run_nv_dlogis},
    {"nv_plogis", true, 5, run_nv_plogis},
    {"nv_qlogis", true, 5, run_nv_qlogis},
    {"nv_dgamma", true, 5, run_nv_dgamma},
    {"nv_pgamma", true, 6, run_nv_pgamma},
    {"nv_qgamma", true, 6, run_nv_qgamma},
    {"nv_dchisq", true, 3, run_nv_dchisq},
    {"nv_pchisq", true, 4, run_nv_pchisq},
    {"nv_qchisq", true, 4, run_nv_qchisq},
    {"nv_dbeta", true, 4, run_nv_dbeta},
    {"nv_pbeta", true, 5, run_nv_pbeta},
    {"nv_qbeta", true, 5, run_nv_qbeta},
    {"nv_dt", true, 3, run_nv_dt},
    {"nv_pt", true, 4, run_nv_pt},
    {"nv_qt", true, 4, run_nv_qt},
    {"nv_df", true, 4, run_nv_df},
    {"nv_pf", true, 5, run_nv_pf},
    {"nv_qf", true, 5, run_nv_qf},
    {"nv_dbinom", true, 4, run_nv_dbinom},
    {"nv_pbinom", true, 5, run_nv_pbinom},
    {"nv_qbinom", true, 5, run_nv_qbinom},
    {"nv_dpois", true, 3, run_nv_dpois},
    {"nv_ppois", true, 4, run_nv_ppois},
    {"nv_qpois", true, 4, run_nv_qpois},
    {"nv_dnbinom", true, 5, run_nv_dnbinom},
    {"nv_pnbinom", true, 6, run_nv_pnbinom},
    {"nv_qnbinom", true, 6, run_nv_qnbinom},
    {"nv_dgeom", true, 3, run_nv_dgeom},
    {"nv_pgeom", true, 4, run_nv_pgeom},
    {"nv_qgeom", true, 4, run_nv_qgeom},
    {"nv_rng_state", true, 2, run_nv_rng_state},
    {"nv_rng_split", true, 2, run_nv_rng_split},
    {"nv_runif", true, 5, run_nv_runif},
    {"nv_rnorm", true, 5, run_nv_rnorm},
    {"nv_rlnorm", true, 5, run_nv_rlnorm},
    {"nv_rexp", true, 4, run_nv_rexp},
    {"nv_rgamma", true, 6, run_nv_rgamma},
    {"nv_rchisq", true, 4, run_nv_rchisq},
    {"nv_rbeta", true, 5, run_nv_rbeta},
    {"nv_rt", true, 4, run_nv_rt},
    {"nv_rf", true, 5, run_nv_rf},
    {"nv_rcauchy", true, 5, run_nv_rcauchy},
    {"nv_rlogis", true, 5, run_nv_rlogis},
    {"nv_rweibull", true, 5, run_nv_rweibull},
    {"nv_rbinom", true, 5, run_nv_rbinom},
    {"nv_rpois", true, 4, run_nv_rpois},
    {"nv_rnbinom", true, 6, run_nv_rnbinom},
    {"nv_rgeom", true, 4, run_nv_rgeom},
    {"nv_sample_int", true, 6, run_nv_sample_int},
    {"nv_sample", true, 3, run_nv_sample},
    {"prim_rng_bit_generator", true, 4, run_prim_rng_bit_generator},
    {"nv_dmvnorm", true, 4, run_nv_dmvnorm},
    {"nv_rmvnorm", true, 5, run_nv_rmvnorm},
    {"nv_dmultinom", true, 3, run_nv_dmultinom},
    {"nv_ddirichlet", true, 3, run_nv_ddirichlet},
    {"nv_dlkj", true, 3, run_nv_dlkj},
    {"nv_approx", true, 3, run_nv_approx},
    {"nv_spline", true, 4, run_nv_spline},
    {"nv_read", true, 2, run_nv_read},
    {"nv_stop_gradient", true, 1, run_nv_stop_gradient},
    {"prim_add", true, 2, run_prim_add},
    {"prim_sub", true, 2, run_prim_sub},
    {"prim_mul", true, 2, run_prim_mul},
    {"prim_div", true, 2, run_prim_div},
    {"prim_pmax", true, 2, run_prim_pmax},
    {"prim_pmin", true, 2, run_prim_pmin},
    {"prim_eq", true, 2, run_prim_eq},
    {"prim_ne", true, 2, run_prim_ne},
    {"prim_gt", true, 2, run_prim_gt},
    {"prim_ge", true, 2, run_prim_ge},
    {"prim_lt", true, 2, run_prim_lt},
    {"prim_le", true, 2, run_prim_le},
    {"prim_and", true, 2, run_prim_and},
    {"prim_or", true, 2, run_prim_or},
    {"prim_pow", true, 2, run_prim_pow},
    {"prim_remainder", true, 2, run_prim_remainder},
    {"prim_xor", true, 2, run_prim_xor},
    {"prim_shift_left", true, 2, run_prim_shift_left},
    {"prim_shift_right_logical", true, 2, run_prim_shift_right_logical},
    {"prim_shift_right_arithmetic", true, 2, run_prim_shift_right_arithmetic},
    {"prim_atan2", true, 2, run_prim_atan2},
    {"prim_psigamma", true, 2, run_prim_psigamma},
    {"prim_negate", true, 1, run_prim_negate},
    {"prim_not", true, 1, run_prim_not},
    {"prim_popcnt", true, 1, run_prim_popcnt},
    {"prim_abs", true, 1, run_prim_abs},
    {"prim_sign", true, 1, run_prim_sign},
    {"prim_sqrt", true, 1, run_prim_sqrt},
    {"prim_rsqrt", true, 1, run_prim_rsqrt},
    {"prim_cbrt", true, 1, run_prim_cbrt},
    {"prim_exp", true, 1, run_prim_exp},
    {"prim_expm1", true, 1, run_prim_expm1},
    {"prim_log", true, 1, run_prim_log},
    {"prim_log1p", true, 1, run_prim_log1p},
    {"prim_sin", true, 1, run_prim_sin},
    {"prim_cos", true, 1, run_prim_cos},
    {"prim_tan", true, 1, run_prim_tan},
    {"prim_asin", true, 1, run_prim_asin},
    {"prim_acos", true, 1, run_prim_acos},
    {"prim_atan", true, 1, run_prim_atan},
    {"prim_sinh", true, 1, run_prim_sinh},
    {"prim_cosh", true, 1, run_prim_cosh},
    {"prim_tanh", true, 1, run_prim_tanh},
    {"prim_asinh", true, 1, run_prim_asinh},
    {"prim_acosh", true, 1, run_prim_acosh},
    {"prim_atanh", true, 1, run_prim_atanh},
    {"prim_plogis", true, 1, run_prim_plogis},
    {"prim_lgamma", true, 1, run_prim_lgamma},
    {"prim_digamma", true, 1, run_prim_digamma},
    {"prim_erf", true, 1, run_prim_erf},
    {"prim_erfc", true, 1, run_prim_erfc},
    {"prim_erf_inv", true, 1, run_prim_erf_inv},
    {"prim_floor", true, 1, run_prim_floor},
    {"prim_ceiling", true, 1, run_prim_ceiling},
    {"prim_is_finite", true, 1, run_prim_is_finite},
    {"prim_round", true, 2, run_prim_round},
    {"prim_clamp", true, 3, run_prim_clamp},
    {"prim_ifelse", true, 3, run_prim_ifelse},
    {"prim_convert", true, 2, run_prim_convert},
    {"prim_bitcast_convert", true, 2, run_prim_bitcast_convert},
    {"prim_fill", true, 4, run_prim_fill},
    {"prim_iota", true, 5, run_prim_iota},
    {"prim_broadcast_in_axes", true, 3, run_prim_broadcast_in_axes},
    {"prim_reshape", true, 2, run_prim_reshape},
    {"prim_transpose", true, 2, run_prim_transpose},
    {"prim_rev", true, 2, run_prim_rev},
    {"prim_concatenate", true, 2, run_prim_concatenate},
    {"prim_pad", true, 5, run_prim_pad},
    {"prim_static_slice", true, 4, run_prim_static_slice},
    {"prim_dynamic_slice", true, 3, run_prim_dynamic_slice},
    {"prim_dynamic_update_slice", true, 3, run_prim_dynamic_update_slice},
    {"prim_gather", true, 11, run_prim_gather},
    {"prim_sum", true, 3, run_prim_sum},
    {"prim_prod", true, 3, run_prim_prod},
    {"prim_max", true, 3, run_prim_max},
    {"prim_min", true, 3, run_prim_min},
    {"prim_any", true, 3, run_prim_any},
    {"prim_all", true, 3, run_prim_all},
    {"prim_which_max", true, 3, run_prim_which_max},
    {"prim_which_min", true, 3, run_prim_which_min},
    {"prim_cumsum", true, 2, run_prim_cumsum},
    {"prim_cumprod", true, 2, run_prim_cumprod},
    {"prim_cummax", true, 2, run_prim_cummax},
    {"prim_cummin", true, 2, run_prim_cummin},
    {"prim_sort", true, 4, run_prim_sort},
    {"prim_top_k", true, 3, run_prim_top_k},
    {"prim_dot_general", true, 5, run_prim_dot_general},
    {"prim_chol", true, 2, run_prim_chol},
    {"prim_triangular_solve", true, 6, run_prim_triangular_solve},
    {"prim_qr", true, 1, run_prim_qr},
    {"prim_lu", true, 1, run_prim_lu},
    {"prim_svd", true, 1, run_prim_svd},
    {"prim_eigh", true, 1, run_prim_eigh},
    {"prim_convolution", true, 18, run_prim_convolution},
    {"hlo_add", true, 2, run_hlo_add},
    {"hlo_subtract", true, 2, run_hlo_subtract},
    {"hlo_multiply", true, 2, run_hlo_multiply},
    {"hlo_divide", true, 2, run_hlo_divide},
    {"hlo_power", true, 2, run_hlo_power},
    {"hlo_remainder", true, 2, run_hlo_remainder},
    {"hlo_maximum", true, 2, run_hlo_maximum},
    {"hlo_minimum", true, 2, run_hlo_minimum},
    {"hlo_atan2", true, 2, run_hlo_atan2},
    {"hlo_and", true, 2, run_hlo_and},
    {"hlo_or", true, 2, run_hlo_or},
    {"hlo_xor", true, 2, run_hlo_xor},
    {"hlo_shift_left", true, 2, run_hlo_shift_left},
    {"hlo_shift_right_logical", true, 2, run_hlo_shift_right_logical},
    {"hlo_shift_right_arithmetic", true, 2, run_hlo_shift_right_arithmetic},
    {"hlo_negate", true, 1, run_hlo_negate},
    {"hlo_not", true, 1, run_hlo_not},
    {"hlo_popcnt", true, 1, run_hlo_popcnt},
    {"hlo_abs", true, 1, run_hlo_abs},
    {"hlo_sign", true, 1, run_hlo_sign},
    {"hlo_sqrt", true, 1, run_hlo_sqrt},
    {"hlo_rsqrt", true, 1, run_hlo_rsqrt},
    {"hlo_cbrt", true, 1, run_hlo_cbrt},
    {"hlo_exponential", true, 1, run_hlo_exponential},
    {"hlo_exponential_minus_one", true, 1, run_hlo_exponential_minus_one},
    {"hlo_log", true, 1, run_hlo_log},
    {"hlo_log_plus_one", true, 1, run_hlo_log_plus_one},
    {"hlo_sine", true, 1, run_hlo_sine},
    {"hlo_cosine", true, 1, run_hlo_cosine},
    {"hlo_tan", true, 1, run_hlo_tan},
    {"hlo_asin", true, 1, run_hlo_asin},
    {"hlo_acos", true, 1, run_hlo_acos},
    {"hlo_atan", true, 1, run_hlo_atan},
    {"hlo_sinh", true, 1, run_hlo_sinh},
    {"hlo_cosh", true, 1, run_hlo_cosh},
    {"hlo_tanh", true, 1, run_hlo_tanh},
    {"hlo_asinh", true, 1, run_hlo_asinh},
    {"hlo_acosh", true, 1, run_hlo_acosh},
    {"hlo_atanh", true, 1, run_hlo_atanh},
    {"hlo_logistic", true, 1, run_hlo_logistic},
    {"hlo_lgamma", true, 1, run_hlo_lgamma},
    {"hlo_digamma", true, 1, run_hlo_digamma},
    {"hlo_erf", true, 1, run_hlo_erf},
    {"hlo_erfc", true, 1, run_hlo_erfc},
    {"hlo_erf_inv", true, 1, run_hlo_erf_inv},
    {"hlo_floor", true, 1, run_hlo_floor},
    {"hlo_ceil", true, 1, run_hlo_ceil},
    {"hlo_is_finite", true, 1, run_hlo_is_finite},
    {"hlo_polygamma", true, 2, run_hlo_polygamma},
    {"hlo_round_nearest_even", true, 1, run_hlo_round_nearest_even},
    {"hlo_round_nearest_afz", true, 1, run_hlo_round_nearest_afz},
    {"hlo_compare", true, 4, run_hlo_compare},
    {"hlo_clamp", true, 3, run_hlo_clamp},
    {"hlo_select", true, 3, run_hlo_select},
    {"hlo_convert", true, 2, run_hlo_convert},
    {"hlo_bitcast_convert", true, 2, run_hlo_bitcast_convert},
    {"hlo_concatenate", true, 2, run_hlo_concatenate},
    {"hlo_reshape", true, 2, run_hlo_reshape},
    {"hlo_transpose", true, 2, run_hlo_transpose},
    {"hlo_broadcast_in_dim", true, 3, run_hlo_broadcast_in_dim},
    {"hlo_slice", true, 4, run_hlo_slice},
    {"hlo_reverse", true, 2, run_hlo_reverse},
    {"nv_convert", true, 2, run_nv_convert},
    {"common_dtype", true, 2, run_common_dtype},
    {"peek_dtype", true, 1, run_peek_dtype},
    {"default_float", true, 0, run_default_float},
    {"default_int", true, 0, run_default_int},
    {"active_backend", true, 0, run_active_backend},
    {"apply_operator", false, 3, run_apply_operator},
    {"apply_function", false, 2, run_apply_function},
    {"needs_r_subscripts", true, 2, run_needs_r_subscripts},
    {"has_no_dtype", true, 1, run_has_no_dtype},
    {"keep_bare", true, 2, run_keep_bare},
    {"any_of", false, 5, run_any_of},
    {"all_of", false, 5, run_all_of},
    {"log_base", true, 2, run_log_base},
    {"round_digits", false, 3, run_round_digits},
    {"transpose_matrix", false, 2, run_transpose_matrix},
    {"join_vectors", false, 2, run_join_vectors},
    {"join_rows", false, 2, run_join_rows},
    {"join_columns", false, 2, run_join_columns},
    {"promote_all", false, 2, run_promote_all},
    {"read_part", false, 3, run_read_part},
    {"replace_part", false, 5, run_replace_part},
    {"sparse_normal_form", false, 2, run_sparse_normal_form},
    {"sparse_dense", false, 2, run_sparse_dense},
    {"sparse_diagonal", false, 2, run_sparse_diagonal},
    {"sparse_transpose", false, 2, run_sparse_transpose},
    {"sparse_add", false, 3, run_sparse_add},
    {"sparse_sub", false, 3, run_sparse_sub},
    {"sparse_mul", false, 3, run_sparse_mul},
    {"sparse_matmul", false, 3, run_sparse_matmul},
    {"sparse_crossprod", false, 3, run_sparse_crossprod},
    {"sparse_solve", false, 3, run_sparse_solve},
    {"sparse_determinant", false, 2, run_sparse_determinant},
    {"dgmrf", false, 5, run_dgmrf},
    {"known_value", true, 1, run_known_value},
    {"known_at", true, 3, run_known_at},
    {"rehearse_graph", true, 1, run_rehearse_graph},
    {"new_stand_in", true, 2, run_new_stand_in},
    {"stood_for", true, 1, run_stood_for},
    {"owner_of", true, 1, run_owner_of},
    {"as_bare", true, 2, run_as_bare},
    {"operate_on_numbers", false, 3, run_operate_on_numbers},
    {"rearrange", true, 3, run_rearrange},
    {"ensure", false, 3, run_ensure},
    {"save_arrays", false, 3, run_save_arrays},
    {"serialize_arrays", false, 2, run_serialize_arrays},
    {"unserialize_arrays", false, 3, run_unserialize_arrays},
    {"make_array", false, 6, run_make_array},
    {"make_array_like", false, 6, run_make_array_like},
    {"read_array", false, 4, run_read_array},
    {"read_raw", false, 3, run_read_raw},
    {"dtype_of", false, 2, run_dtype_of},
    {"shape_of", false, 2, run_shape_of},
    {"count_of", false, 2, run_count_of},
    {"aval_of", false, 2, run_aval_of},
    {"device_of", false, 2, run_device_of},
    {"await_array", false, 2, run_await_array},
    {"is_operand", true, 1, run_is_operand},
    {"format_array", false, 3, run_format_array},
    {"print_value", false, 2, run_print_value},
    {"parse_dtype", false, 2, run_parse_dtype},
    {"parse_shape", false, 2, run_parse_shape},
    {"dtype_category", true, 1, run_dtype_category},
    {"parse_device", false, 2, run_parse_device},
    {"parse_backend", false, 2, run_parse_backend},
    {"current_device", false, 1, run_current_device},
    {"is_tracing", true, 0, run_is_tracing},
    {"stop_compiler", true, 0, run_stop_compiler},
    {"thread_count", true, 0, run_thread_count},
    {"set_threads", false, 2, run_set_threads},
    {"library_info", false, 1, run_library_info},
    {"live_handles", true, 0, run_live_handles},
    {"live_bytes", true, 0, run_live_bytes},
    {"common_targets", false, 4, run_common_targets},
    {"like_targets", false, 5, run_like_targets},
    {"dtype_targets", false, 5, run_dtype_targets},
    {"rdata_targets", false, 3, run_rdata_targets},
    {"check_group", false, 2, run_check_group},
    {"apply_targets", false, 3, run_apply_targets},
    {"as_arrays", false, 4, run_as_arrays},
    {"tree_leaves", false, 2, run_tree_leaves},
    {"tree_fill", false, 3, run_tree_fill},
    {"tree_match", false, 3, run_tree_match},
    {"leaf_path", false, 3, run_leaf_path},
    {"format_tree", true, 1, run_format_tree},
    {"task_next", false, 2, run_task_next},
    {"task_answer", false, 3, run_task_answer},
    {"task_end", false, 3, run_task_end},
    {"task_depth", false, 1, run_task_depth},
    {"model_begin", false, 6, run_model_begin},
    {"model_joint", false, 2, run_model_joint},
    {"unsaved", true, 1, run_unsaved},
    {"model_start", false, 2, run_model_start},
    {"model_describe", false, 2, run_model_describe},
    {"model_evaluate", false, 4, run_model_evaluate},
    {"model_values", false, 4, run_model_values},
    {"model_linearize", false, 4, run_model_linearize},
    {"model_estimates", false, 6, run_model_estimates},
    {"model_report_begin", false, 3, run_model_report_begin},
    {"model_sample", false, 14, run_model_sample},
    {"disagreement", true, 1, run_disagreement},
    {"trace_begin", false, 2, run_trace_begin},
    {"simplify_graph", false, 4, run_simplify_graph},
    {"rewrite_loops", false, 2, run_rewrite_loops},
    {"describe_graph", false, 2, run_describe_graph},
    {"graph_fact", false, 3, run_graph_fact},
    {"node_facts", false, 3, run_node_facts},
    {"node_count", false, 2, run_node_count},
    {"format_graph", false, 4, run_format_graph},
    {"lower_graph", false, 5, run_lower_graph},
    {"export_graph", false, 4, run_export_graph},
    {"compile_begin", false, 6, run_compile_begin},
    {"describe_executable", false, 2, run_describe_executable},
    {"execute", false, 3, run_execute},
    {"jit_begin", false, 4, run_jit_begin},
    {"empty_owner", true, 0, run_empty_owner},
    {"latest_keys", true, 1, run_latest_keys},
    {"distrust_programs", true, 1, run_distrust_programs},
    {"watch_programs", true, 3, run_watch_programs},
    {"trim_keys", false, 2, run_trim_keys},
    {"free_names", true, 1, run_free_names},
    {"count_programs", false, 3, run_count_programs},
    {"if_begin", false, 2, run_if_begin},
    {"while_begin", false, 2, run_while_begin},
    {"scan_begin", false, 5, run_scan_begin},
    {"root_begin", false, 6, run_root_begin},
    {"integrate_begin", false, 5, run_integrate_begin},
    {"ode_begin", false, 7, run_ode_begin},
    {"reduce_begin", false, 5, run_reduce_begin},
    {"scatter_begin", false, 11, run_scatter_begin},
    {"check_axis_trees", false, 3, run_check_axis_trees},
    {"vectorize_begin", false, 4, run_vectorize_begin},
    {"gradient_begin", false, 2, run_gradient_begin},
    {"value_and_gradient_begin", false, 2, run_value_and_gradient_begin},
    {"jacobian_begin", false, 3, run_jacobian_begin},
    {"hessian_begin", false, 2, run_hessian_begin},
    {"pullback_begin", false, 2, run_pullback_begin},
    {"pushforward_begin", false, 2, run_pushforward_begin},
    {"call_function", false, 3, run_call_function},
    {"is_restored", true, 1, run_is_restored},
    {"call_graph", false, 3, run_call_graph},
    {"graph_gradient", false, 3, run_graph_gradient},
    {"apply_primitive", false, 10, run_apply_primitive},
    {"custom_gradient_begin", false, 4, run_custom_gradient_begin},
    {"custom_tangent_begin", false, 3, run_custom_tangent_begin},
    {0},
};
