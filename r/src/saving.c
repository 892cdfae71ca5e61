/* How R's serialization stores the object for an array, and brings it back. docs/formats.md has
 * the details. Version 2 of R's format knows no ALTREP, and stores the elements as R sees them. */
#include "array.h"

/* A value without data is stored as its shape, so that it cannot stop a workspace being saved. */
static SEXP pack(void *x) {
  SEXP owner = swr_owner(x);
  if (!sw_tracing()) swr_revived(x, owner);
  size_t size;
  sw_value held = swr_thawed(owner);
  if (sw_kind_of(held) != SW_KIND_ARRAY || sw_pack(held, NULL, 0, &size) == SW_ERR_STALE)
    return swr_sizes(owner);
  /* What R has unclassed or written to is R's own data, and opens without the package. */
  if (!swr_is_array_object(x) || swr_is_overwritten(x)) return R_UnboundValue;

  sw_value array = swr_array_value(x);
  swr_need(sw_pack(array, NULL, 0, &size));
  SEXP bytes = PROTECT(Rf_allocVector(RAWSXP, (R_xlen_t)size));
  swr_need(sw_pack(array, RAW(bytes), size, &size));
  UNPROTECT(1);
  return bytes;
}

static SEXP serialized_state(SEXP x) {
  SEXP state = swr_enter("serialize", pack, x);
  return state == R_UnboundValue ? NULL : state;
}

static SEXP unpack(void *bytes) {
  if (TYPEOF(bytes) != RAWSXP) swr_fail("a stored array must be bytes");
  return swr_array_object(swr_checked(sw_unpack(RAW(bytes), (size_t)XLENGTH(bytes))));
}

static SEXP without_data(SEXP sizes) {
  SEXP x = swr_lazy_vector(LGLSXP, PROTECT(R_MakeExternalPtr(NULL, sizes, R_NilValue)));
  UNPROTECT(1);
  return x;
}

static SEXP unserialize(SEXP class, SEXP state) {
  (void)class;
  bool is_shape = Rf_isNull(state) || Rf_isInteger(state) || Rf_isReal(state);
  return is_shape ? without_data(state) : swr_enter("unserialize", unpack, state);
}

void swr_set_saving_methods(R_altrep_class_t class) {
  R_set_altrep_Serialized_state_method(class, serialized_state);
  R_set_altrep_Unserialize_method(class, unserialize);
}

/* swage 0.1.0 stored a raw vector of length 1, with no bytes for a value without data. Its
 * attributes join those that the object needs, where R would put them in their place. */
static SEXP unserialize_raw(SEXP class, SEXP state, SEXP attributes, int is_object, int levels) {
  (void)is_object, (void)levels;
  SEXP x = PROTECT(unserialize(class, Rf_xlength(state) ? state : R_NilValue));
  for (; TYPEOF(attributes) == LISTSXP; attributes = CDR(attributes))
    if (TAG(attributes) != R_DimSymbol) Rf_setAttrib(x, TAG(attributes), CAR(attributes));
  UNPROTECT(1);
  return x;
}

void swr_init_saving(void) {
  R_set_altrep_UnserializeEX_method(R_make_altraw_class("array", "swage", NULL), unserialize_raw);
}
