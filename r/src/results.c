/* Turning the library's values into R objects. */
#include <limits.h>

#include "glue.h"

SEXP swr_status_result(sw_status status) {
  swr_need(status);
  return R_NilValue;
}

SEXP swr_string_result(const char *text) {
  if (!text) swr_raise(SW_ERR_ARGUMENT);
  return Rf_ScalarString(swr_string(text));
}

/* Doubles, as for R's own lengths, if one is too large for an integer. */
SEXP swr_ints_result(sw_ints ints) {
  if (ints.count < 0) swr_raise(SW_ERR_ARGUMENT);
  bool fit = true;
  for (int i = 0; i < ints.count; i++) fit &= ints.items[i] > INT_MIN && ints.items[i] <= INT_MAX;
  SEXP result = Rf_allocVector(fit ? INTSXP : REALSXP, ints.count);
  for (int i = 0; i < ints.count; i++) {
    if (fit)
      INTEGER(result)[i] = (int)ints.items[i];
    else
      REAL(result)[i] = (double)ints.items[i];
  }
  return result;
}

SEXP swr_dtype_result(sw_dtype dtype) {
  if (dtype == SW_NO_DTYPE) swr_raise(SW_ERR_ARGUMENT);
  SEXP result = PROTECT(Rf_mkString(sw_dtype_name(dtype)));
  Rf_setAttrib(result, R_ClassSymbol, PROTECT(Rf_mkString("DataType")));
  UNPROTECT(2);
  return result;
}

/* Calls the package's constructor of a class. */
static SEXP construct(const char *constructor, SEXP first, SEXP second) {
  return swr_call_r(constructor, Rf_list2(first, second));
}

SEXP swr_device_result(sw_device device) {
  SEXP platform = PROTECT(Rf_mkString(sw_platform_name(device.platform)));
  SEXP result = construct("new_device", platform, Rf_ScalarInteger(device.index));
  UNPROTECT(1);
  return result;
}

static SEXP aval_result(sw_value type) {
  static const char *const r_types[] = {
      [SW_BOOLEAN] = "logical", [SW_INTEGER] = "integer", [SW_FLOAT] = "double"};
  SEXP shape = PROTECT(swr_ints_result(sw_shape(type)));
  sw_category bare = sw_dtype_category(sw_bare_storage(type));
  SEXP result = bare ? construct("new_rdata", shape, Rf_mkString(r_types[bare]))
                     : construct("new_aval", shape, swr_dtype_result(sw_dtype_of(type)));
  UNPROTECT(1);
  return result;
}

static SEXP list_result(sw_value list) {
  int count = sw_length(list);
  SEXP result = PROTECT(Rf_allocVector(VECSXP, count));
  for (int i = 0; i < count; i++) SET_VECTOR_ELT(result, i, swr_value_result(sw_at(list, i)));
  if (count && sw_name_at(list, 0)) {
    SEXP names = PROTECT(Rf_allocVector(STRSXP, count));
    for (int i = 0; i < count; i++) SET_STRING_ELT(names, i, swr_string(sw_name_at(list, i)));
    Rf_setAttrib(result, R_NamesSymbol, names);
    UNPROTECT(1);
  }
  SEXP label = swr_label(list);
  if (label) Rf_copyMostAttrib(label, result);
  UNPROTECT(1);
  return result;
}

static SEXP static_result(sw_value leaf) {
  SEXP object = swr_static_object(leaf);
  if (object) return object;
  int64_t number;
  if (sw_static_int_of(leaf, &number) == SW_OK) return swr_ints_result((sw_ints){1, &number});
  return swr_handle_object(leaf);
}

SEXP swr_value_result(sw_value value) {
  switch (sw_kind_of(value)) {
  case SW_KIND_POISON: swr_raise(sw_check(value));
  case SW_KIND_ARRAY:
  case SW_KIND_TRACED: return swr_array_object(value);
  case SW_KIND_BARE: return swr_read_array(value, Rf_ScalarLogical(FALSE), true);
  case SW_KIND_ABSTRACT: return aval_result(value);
  case SW_KIND_LIST: return list_result(value);
  case SW_KIND_NULL: return R_NilValue;
  case SW_KIND_STATIC: return static_result(value);
  case SW_KIND_TEXT: return swr_string_result(sw_text_of(value));
  default: return swr_handle_object(value);
  }
}
