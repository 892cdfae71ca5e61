/* The elements of arrays: copying them from and to R vectors, and showing them. */
#include "arguments.h"

/* Going in */

static bool has_least_i32(const int *elements, R_xlen_t count) {
  bool found = false;
  for (R_xlen_t i = 0; i < count; i++) found |= elements[i] == INT32_MIN;
  return found;
}

/* integer64 keeps its elements in the bits of doubles. */
static bool has_i64_below(const double *elements, R_xlen_t count, int64_t bound) {
  bool found = false;
  for (R_xlen_t i = 0; i < count; i++) {
    int64_t element;
    memcpy(&element, elements + i, sizeof element);
    found |= element < bound;
  }
  return found;
}

/* As a double, so that a product too large to be a length compares as unequal. */
static double element_count(sw_ints shape) {
  double count = 1;
  for (int i = 0; i < shape.count; i++) {
    if (shape.items[i] < 0) swr_fail("`shape` must not have a negative size");
    count *= (double)shape.items[i];
  }
  return count;
}

static sw_value from_raw(SEXP data, sw_ints shape, sw_dtype dtype) {
  double needed = element_count(shape) * (double)sw_dtype_size(dtype);
  if (needed != (double)XLENGTH(data))
    swr_fail("this shape and dtype need %.0f bytes, but `data` has %.0f", needed,
             (double)XLENGTH(data));
  return sw_array(RAW_RO(data), dtype, shape);
}

static sw_value from_integer64(SEXP data, sw_ints shape, sw_dtype dtype) {
  if (!dtype) dtype = SW_I64;
  if (dtype != SW_I64 && dtype != SW_U64)
    swr_fail("integer64 data needs dtype i64 or ui64, not %s", sw_dtype_name(dtype));
  return sw_array_from(REAL_RO(data), SW_I64, shape, dtype);
}

static sw_value from_numbers(SEXP data, sw_ints shape, sw_dtype dtype) {
  if (Rf_inherits(data, "integer64")) return from_integer64(data, shape, dtype);
  if (TYPEOF(data) == REALSXP) return sw_array_from(REAL_RO(data), SW_F64, shape, dtype);
  if (TYPEOF(data) == LGLSXP) {
    /* R's logicals are integers, with the same NA. */
    if (sw_dtype_category(dtype) == SW_FLOAT)
      return sw_array_from(LOGICAL_RO(data), SW_I32, shape, dtype);
    return sw_array_from(swr_bools(data, "data"), SW_BOOL, shape, dtype);
  }
  return sw_array_from(INTEGER_RO(data), SW_I32, shape, dtype);
}

static sw_value from_data(SEXP data, sw_ints shape, sw_dtype dtype) {
  if (TYPEOF(data) == RAWSXP) return from_raw(data, shape, dtype);
  double count = element_count(shape);
  if (count == (double)XLENGTH(data)) return from_numbers(data, shape, dtype);
  if (XLENGTH(data) != 1)
    swr_fail("`shape` has room for %.0f elements, but `data` has %.0f", count,
             (double)XLENGTH(data));
  return sw_broadcast_to(from_numbers(data, SW_NONE, dtype), shape);
}

/* The R convention reads NA, and the C convention fills by row, so this takes both in turn. */
static sw_value from_rows(SEXP data, sw_ints shape, sw_dtype dtype) {
  sw_scope on_host = sw_open();
  swr_need(sw_use_device((sw_device){SW_CPU, 0}));
  int64_t count = element_count(shape) < 0x1p62 ? (int64_t)element_count(shape) : INT64_MAX;
  sw_value flat = swr_checked(sw_close_with(on_host, from_data(data, SW_INTS(count), dtype)));
  const void *elements = sw_data(flat);
  sw_use_convention(SW_C_CONVENTION);
  return sw_array(elements, sw_dtype_of(flat), shape);
}

static sw_value existing_array(sw_value x, sw_ints shape, sw_dtype dtype, bool byrow) {
  if (sw_kind_of(x) == SW_KIND_TRACED)
    swr_fail("`data` is a traced value; use nv_convert() or nv_reshape()");
  if (byrow) swr_fail("`byrow` cannot apply to an existing array");
  if (dtype && dtype != sw_dtype_of(x))
    swr_fail("`data` is an array of %s, not %s; use nv_convert()", sw_dtype_name(sw_dtype_of(x)),
             sw_dtype_name(dtype));
  sw_ints own = sw_shape(x);
  bool same = shape.count == own.count;
  for (int i = 0; same && i < own.count; i++) same = shape.items[i] == own.items[i];
  if (shape.count >= 0 && !same) swr_fail("`data` is an array of another shape; use nv_reshape()");
  /* A new array, so that donating it leaves `data` alone. */
  return sw_convert(x, sw_dtype_of(x));
}

sw_value swr_make_array(SEXP data, sw_ints shape, sw_dtype dtype, bool byrow) {
  if (swr_is_array_object(data)) return existing_array(swr_array_value(data), shape, dtype, byrow);
  if (TYPEOF(data) == RAWSXP) {
    if (shape.count < 0 || !dtype) swr_fail("raw data needs `shape` and `dtype`");
  } else if (swr_not_numbers(data) && !(Rf_isReal(data) && Rf_inherits(data, "integer64"))) {
    swr_fail("`data` must be numbers, logicals or raw bytes, not %s", swr_not_numbers(data));
  }
  if (shape.count < 0) {
    if (XLENGTH(data) == 0 && !Rf_isArray(data)) swr_fail("empty data needs `shape`");
    shape = swr_data_shape(data);
  }
  bool order_shows = shape.count > 1 && (XLENGTH(data) > 1 || TYPEOF(data) == RAWSXP);
  return byrow && order_shows ? from_rows(data, shape, dtype) : from_data(data, shape, dtype);
}

/* Coming out */

static void need_data(sw_value x) {
  if (sw_kind_of(x) == SW_KIND_TRACED)
    swr_fail("a traced value has no elements yet; return it from the function, branch on it with "
             "nv_if(), or show it with nv_print()");
}

/* The dtype in which R holds the elements. */
static sw_dtype r_dtype(sw_dtype dtype) {
  switch (dtype) {
  case SW_F32:
  case SW_F64: return SW_F64;
  case SW_U32:
  case SW_I64: return SW_I64;
  case SW_U64: return SW_U64;
  default: return SW_I32;
  }
}

static const char *misread(SEXP vector, sw_dtype dtype) {
  R_xlen_t count = XLENGTH(vector);
  if (dtype == SW_I32 && has_least_i32(INTEGER_RO(vector), count))
    return "the least i32 reads as NA in R";
  if (dtype == SW_I64 && has_i64_below(REAL_RO(vector), count, INT64_MIN + 1))
    return "the least i64 reads as NA in R";
  if (dtype == SW_U64 && has_i64_below(REAL_RO(vector), count, 0))
    return "ui64 values from 2^63 on read as NA or wrap to negative numbers in R";
  return NULL;
}

static void check_reading(SEXP vector, sw_dtype dtype, SEXP check) {
  if (Rf_isLogical(check) && XLENGTH(check) == 1 && LOGICAL_ELT(check, 0) == FALSE) return;
  if (!Rf_isString(check)) swr_fail("`check` must be \"warn\", \"err\" or FALSE");
  bool strict = swr_arg_choice(check, "check", (const char *const[]){"warn", "err", NULL});
  const char *problem = misread(vector, dtype);
  if (problem && strict) swr_fail("%s", problem);
  if (problem) swr_warn(problem);
}

SEXP swr_read_array(sw_value x, SEXP check, bool keep_dim) {
  need_data(x);
  bool bare = sw_kind_of(x) == SW_KIND_BARE;
  sw_dtype dtype = bare ? sw_bare_storage(x) : sw_dtype_of(x);
  sw_dtype held = bare && sw_dtype_category(dtype) == SW_INTEGER ? SW_I32 : r_dtype(dtype);
  if (dtype == SW_NO_DTYPE) swr_raise(SW_ERR_ARGUMENT);

  SEXPTYPE type = held != SW_I32 ? REALSXP : dtype == SW_BOOL ? LGLSXP : INTSXP;
  SEXP vector = PROTECT(Rf_allocVector(type, (R_xlen_t)sw_count(x)));
  void *elements = type == REALSXP ? (void *)REAL(vector) : (void *)INTEGER(vector);
  swr_need(sw_read_as(x, held, elements, (size_t)XLENGTH(vector) * sw_dtype_size(held)));
  check_reading(vector, bare ? SW_NO_DTYPE : dtype, check);

  if (keep_dim && sw_rank(x) > 0) {
    Rf_setAttrib(vector, R_DimSymbol, PROTECT(swr_ints_result(sw_shape(x))));
    UNPROTECT(1);
  }
  if (held == SW_I64 || held == SW_U64) vector = swr_call_r("mark_integer64", Rf_list1(vector));
  UNPROTECT(1);
  return vector;
}

SEXP swr_read_raw(sw_value x, bool row_major) {
  need_data(x);
  size_t size = (size_t)sw_count(x) * sw_dtype_size(sw_dtype_of(x));
  SEXP bytes = PROTECT(Rf_allocVector(RAWSXP, (R_xlen_t)size));
  if (row_major) sw_use_convention(SW_C_CONVENTION);
  swr_need(sw_read(x, RAW(bytes), size));
  UNPROTECT(1);
  return bytes;
}

sw_device swr_device_of(sw_value x) {
  sw_device device;
  swr_need(sw_device_of(x, &device));
  return device;
}

/* Showing */

sw_value swr_format(sw_value x, bool omit_header) {
  sw_format_options options = swr_print_options();
  options.omit_header = omit_header;
  return sw_format(x, &options);
}

SEXP swr_print(sw_value x) {
  sw_format_options options = swr_print_options();
  swr_need(sw_set_print_options(&options));
  return swr_status_result(sw_check(sw_print(x)));
}
