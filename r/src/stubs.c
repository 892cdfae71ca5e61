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

static SEXP run_nv_plogis(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_plogis(x));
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

static SEXP run_logical_and(SEXP arguments) {
  sw_value e1 = swr_arg_array(VECTOR_ELT(arguments, 0), "e1");
  sw_value e2 = swr_arg_array(VECTOR_ELT(arguments, 1), "e2");
  return SWR_RESULT(sw_logical_and(e1, e2));
}

static SEXP run_logical_or(SEXP arguments) {
  sw_value e1 = swr_arg_array(VECTOR_ELT(arguments, 0), "e1");
  sw_value e2 = swr_arg_array(VECTOR_ELT(arguments, 1), "e2");
  return SWR_RESULT(sw_logical_or(e1, e2));
}

static SEXP run_logical_not(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  return SWR_RESULT(sw_logical_not(x));
}

static SEXP run_log_base(SEXP arguments) {
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 0), "x");
  sw_value base = swr_arg_array(VECTOR_ELT(arguments, 1), "base");
  return SWR_RESULT(sw_log_base(x, base));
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
  return SWR_RESULT((bool)(swr_is_array_object(x) || swr_is_bare(x)));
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
  return SWR_RESULT((double)sw_live_handles());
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
  return SWR_RESULT(swr_task_end(depth));
}

static SEXP run_task_depth(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  return SWR_RESULT(swr_task_depth());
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

static SEXP run_describe_graph(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value graph = swr_arg_handle(VECTOR_ELT(arguments, 1), "graph");
  return SWR_RESULT(sw_graph_describe(sw_as_graph(graph)));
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

static SEXP run_hold_keys(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  SEXP state = swr_arg_object(VECTOR_ELT(arguments, 1), "state");
  SEXP values = swr_arg_object(VECTOR_ELT(arguments, 2), "values");
  return SWR_RESULT(swr_hold_keys(state, values));
}

static SEXP run_trim_keys(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  SEXP state = swr_arg_object(VECTOR_ELT(arguments, 1), "state");
  return SWR_RESULT(swr_trim_keys(state));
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

static SEXP run_reduce_begin(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value x = swr_arg_array(VECTOR_ELT(arguments, 1), "x");
  sw_value init = swr_arg_array(VECTOR_ELT(arguments, 2), "init");
  sw_ints axes = swr_arg_axes(VECTOR_ELT(arguments, 3), "axes");
  bool drop = swr_arg_flag(VECTOR_ELT(arguments, 4), "drop");
  return SWR_RESULT(sw_reduce_begin(x, init, axes, drop ? 0 : SW_KEEP_AXES));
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
  int mode = swr_arg_choice(VECTOR_ELT(arguments, 2), "mode", (const char *const[]){"backward", "forward", NULL});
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
  sw_value args = swr_arg_dots(VECTOR_ELT(arguments, 5), "args");
  sw_value params = swr_arg_items(VECTOR_ELT(arguments, 6), "params");
  sw_value types = swr_arg_mixed(VECTOR_ELT(arguments, 7), "types");
  swr_arg_device(VECTOR_ELT(arguments, 8), "device");
  return SWR_RESULT(sw_primitive_apply( sw_primitive_new(name, SW_OPTIONS(sw_primitive_rules, .decompose = decompose, .reverse = reverse, .forward = forward)), args, params, types));
}

static SEXP run_custom_gradient_begin(SEXP arguments) {
  swr_arg_caller(VECTOR_ELT(arguments, 0), "caller");
  sw_value args = swr_arg_mixed(VECTOR_ELT(arguments, 1), "args");
  sw_fn rule = swr_arg_callback(VECTOR_ELT(arguments, 2), "rule");
  sw_fn forward = swr_arg_callback(VECTOR_ELT(arguments, 3), "forward");
  return SWR_RESULT(sw_custom_gradient_begin(args, rule, forward));
}

const swr_row swr_rows[] = {
    {"nv_add", true, 2, run_nv_add},
    {"nv_sub", true, 2, run_nv_sub},
    {"nv_mul", true, 2, run_nv_mul},
    {"nv_div", true, 2, run_nv_div},
    {"nv_negate", true, 1, run_nv_negate},
    {"nv_pow", true, 2, run_nv_pow},
    {"nv_remainder", true, 2, run_nv_remainder},
    {"nv_pmax", true, 2, run_nv_pmax},
    {"nv_pmin", true, 2, run_nv_pmin},
    {"nv_eq", true, 2, run_nv_eq},
    {"nv_ne", true, 2, run_nv_ne},
    {"nv_gt", true, 2, run_nv_gt},
    {"nv_ge", true, 2, run_nv_ge},
    {"nv_lt", true, 2, run_nv_lt},
    {"nv_le", true, 2, run_nv_le},
    {"nv_and", true, 2, run_nv_and},
    {"nv_or", true, 2, run_nv_or},
    {"nv_xor", true, 2, run_nv_xor},
    {"nv_not", true, 1, run_nv_not},
    {"nv_ifelse", true, 3, run_nv_ifelse},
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
    {"nv_plogis", true, 1, run_nv_plogis},
    {"nv_lgamma", true, 1, run_nv_lgamma},
    {"nv_digamma", true, 1, run_nv_digamma},
    {"nv_erf", true, 1, run_nv_erf},
    {"nv_erfc", true, 1, run_nv_erfc},
    {"nv_erf_inv", true, 1, run_nv_erf_inv},
    {"nv_convert", true, 2, run_nv_convert},
    {"common_dtype", true, 2, run_common_dtype},
    {"peek_dtype", true, 1, run_peek_dtype},
    {"default_float", true, 0, run_default_float},
    {"default_int", true, 0, run_default_int},
    {"active_backend", true, 0, run_active_backend},
    {"logical_and", true, 2, run_logical_and},
    {"logical_or", true, 2, run_logical_or},
    {"logical_not", true, 1, run_logical_not},
    {"log_base", true, 2, run_log_base},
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
    {"task_end", false, 2, run_task_end},
    {"task_depth", false, 1, run_task_depth},
    {"trace_begin", false, 2, run_trace_begin},
    {"simplify_graph", false, 4, run_simplify_graph},
    {"describe_graph", false, 2, run_describe_graph},
    {"format_graph", false, 4, run_format_graph},
    {"lower_graph", false, 5, run_lower_graph},
    {"export_graph", false, 4, run_export_graph},
    {"compile_begin", false, 6, run_compile_begin},
    {"describe_executable", false, 2, run_describe_executable},
    {"execute", false, 3, run_execute},
    {"jit_begin", false, 4, run_jit_begin},
    {"empty_owner", true, 0, run_empty_owner},
    {"hold_keys", false, 3, run_hold_keys},
    {"trim_keys", false, 2, run_trim_keys},
    {"count_programs", false, 3, run_count_programs},
    {"if_begin", false, 2, run_if_begin},
    {"while_begin", false, 2, run_while_begin},
    {"scan_begin", false, 5, run_scan_begin},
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
    {"graph_gradient", false, 3, run_graph_gradient},
    {"apply_primitive", false, 9, run_apply_primitive},
    {"custom_gradient_begin", false, 4, run_custom_gradient_begin},
    {0},
};
