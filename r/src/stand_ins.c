/* Stand-ins: the traced values of plain R. R/plain-values.R says what they are for.
 *
 * A stand-in is a lazy vector (elements.c) for a traced f64, without the class of an array. Its R
 * type and its attributes are those of the vector that it stands for. */
#include "array.h"

bool swr_is_stand_in(SEXP x) {
  SEXP lazy = swr_unwrapped(x);
  return lazy && sw_kind_of(swr_owned(swr_owner(lazy))) == SW_KIND_TRACED &&
         !swr_is_array_object(x);
}

SEXP swr_test_stand_in(SEXP x) { return Rf_ScalarLogical(swr_is_stand_in(x)); }

SEXP swr_stand_in(sw_value value, SEXP type) {
  value = swr_checked(sw_convert(sw_as_bare(value, SW_F64), SW_F64));
  sw_ints shape = sw_shape(value);
  SEXP sizes = PROTECT(shape.count ? swr_ints_result(shape) : R_NilValue);
  SEXP owner = PROTECT(R_MakeExternalPtr(NULL, sizes, R_NilValue));
  SEXP x = PROTECT(swr_lazy_vector(Rf_str2type(CHAR(STRING_ELT(type, 0))), owner));
  swr_own(owner, value);
  UNPROTECT(3);
  return x;
}

SEXP swr_owner_of(SEXP x) { return swr_owner(swr_unwrapped(x)); }

sw_value swr_stood_for(SEXP x) {
  sw_value value = swr_checked(sw_recompute(swr_owned(swr_owner_of(x))));
  return sw_convert(sw_reshape(value, swr_shape_seen(x)), SW_F64);
}

sw_value swr_operate_on_numbers(const char *name, sw_value a, sw_value b) {
  swr_need(sw_use_dtypes(SW_F64, SW_NO_DTYPE));
  return sw_convert(sw_operate(name, sw_as_bare(a, SW_F64), b.id ? sw_as_bare(b, SW_F64) : b),
                    SW_F64);
}
