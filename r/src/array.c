/* The R object for an array: an ALTREP raw vector of length 1 over the owner of a handle.
 *
 * Its one byte cannot be read, so R code that would take the object for its elements fails. */
#include "glue.h"

#include <R_ext/Altrep.h>

static R_altrep_class_t arrays;
static SEXP array_class, traced_class;

bool swr_is_array_object(SEXP x) { return ALTREP(x) && R_altrep_inherits(x, arrays); }

static SEXP new_object(void) {
  SEXP x =
      R_new_altrep(arrays, PROTECT(R_MakeExternalPtr(NULL, R_NilValue, R_NilValue)), R_NilValue);
  UNPROTECT(1);
  return x;
}

SEXP swr_array_object(sw_value value) {
  SEXP x = PROTECT(new_object());
  swr_own(R_altrep_data1(x), value);
  Rf_setAttrib(x, R_ClassSymbol, sw_kind_of(value) == SW_KIND_TRACED ? traced_class : array_class);
  UNPROTECT(1);
  return x;
}

sw_value swr_array_value(SEXP x) {
  sw_value value = swr_owned(R_altrep_data1(x));
  if (!value.id) swr_fail("this array has no data: it was traced or donated when it was saved");
  return value;
}

static R_xlen_t length(SEXP x) {
  (void)x;
  return 1;
}

static void *data_pointer(SEXP x, Rboolean writeable) {
  (void)writeable;
  static Rbyte placeholder;
  bool traced = sw_kind_of(swr_owned(R_altrep_data1(x))) == SW_KIND_TRACED;
  swr_call_r("refuse_elements", Rf_list1(Rf_ScalarLogical(traced)));
  return &placeholder;
}

static SEXP duplicate(SEXP x, Rboolean deep) {
  (void)deep;
  return R_new_altrep(arrays, R_altrep_data1(x), R_NilValue);
}

/* A value without data is stored as no bytes, so that it cannot stop a workspace being saved. */
static SEXP pack(void *x) {
  sw_value value = swr_owned(R_altrep_data1(x));
  if (sw_kind_of(value) != SW_KIND_ARRAY) return Rf_allocVector(RAWSXP, 0);
  size_t size;
  sw_status status = sw_pack(value, NULL, 0, &size);
  if (status == SW_ERR_STALE) return Rf_allocVector(RAWSXP, 0);
  swr_need(status);
  SEXP bytes = PROTECT(Rf_allocVector(RAWSXP, (R_xlen_t)size));
  swr_need(sw_pack(value, RAW(bytes), size, &size));
  UNPROTECT(1);
  return bytes;
}

static SEXP unpack(void *bytes) {
  if (TYPEOF(bytes) != RAWSXP) swr_fail("a stored array must be bytes");
  size_t size = (size_t)XLENGTH(bytes);
  return size ? swr_array_object(swr_checked(sw_unpack(RAW(bytes), size))) : new_object();
}

static SEXP serialized_state(SEXP x) { return swr_enter("serialize", pack, x); }

static SEXP unserialize(SEXP class, SEXP state) {
  (void)class;
  return swr_enter("unserialize", unpack, state);
}

static SEXP class_attribute(const char *name) {
  SEXP class = Rf_mkString(name);
  R_PreserveObject(class);
  MARK_NOT_MUTABLE(class);
  return class;
}

void swr_init_arrays(DllInfo *dll) {
  array_class = class_attribute("AnvlArray");
  traced_class = class_attribute("GraphBox");
  /* Saved arrays hold these two names. */
  arrays = R_make_altraw_class("array", "swage", dll);
  R_set_altrep_Length_method(arrays, length);
  R_set_altrep_Duplicate_method(arrays, duplicate);
  R_set_altrep_Serialized_state_method(arrays, serialized_state);
  R_set_altrep_Unserialize_method(arrays, unserialize);
  R_set_altvec_Dataptr_method(arrays, data_pointer);
}
