/* The R object for an array or a traced value, and the way back from it to the library's value.
 *
 * The object is the vector that R would use for the same data: logical, integer or double, with its
 * length and `dim`. So base R is right about it without a method. Its elements are fetched only
 * when R asks for them (elements.c). Two more attributes hold what R's type cannot: `dtype`, unless
 * that is bool, i32 or f64, and `bits`, the exact elements of i64 and ui64. So identical() and
 * hashes tell all arrays apart.
 *
 * R may change the `dim`, write to the elements, or give the attributes to a vector of its own.
 * What R sees is always the truth, and the handle is used only as far as it agrees. */
#include "array.h"

static SEXP array_class, traced_class, dtype_symbol, bits_symbol;

bool swr_is_array_object(SEXP x) {
  if (!Rf_isObject(x)) return false;
  SEXP class = Rf_getAttrib(x, R_ClassSymbol);
  return class == array_class || class == traced_class || Rf_inherits(x, "AnvlArray") ||
         Rf_inherits(x, "GraphBox");
}

/* From the library to R */

static sw_dtype plain_dtype(SEXPTYPE type) {
  return type == LGLSXP ? SW_BOOL : type == INTSXP ? SW_I32 : SW_F64;
}

static void set_attribute(SEXP x, SEXP name, SEXP value) {
  Rf_setAttrib(x, name, PROTECT(value));
  UNPROTECT(1);
}

static void name_dtype(SEXP x, sw_dtype dtype) {
  if (dtype != plain_dtype((SEXPTYPE)TYPEOF(x)))
    set_attribute(x, dtype_symbol, Rf_mkString(sw_dtype_name(dtype)));
}

static void attach_bits(SEXP x, sw_dtype dtype) {
  if (dtype == SW_I64 || dtype == SW_U64)
    set_attribute(x, bits_symbol, swr_lazy_vector(RAWSXP, swr_owner(swr_unwrapped(x))));
}

/* R's `dim` holds integers, and a plain vector that stays bare has none. */
static bool has_dim(sw_value value, SEXP sizes) {
  return TYPEOF(sizes) == INTSXP && (XLENGTH(sizes) > 1 || !sw_bare_storage(value));
}

/* An object like that for `value`, but with no handle and no `bits`. */
static SEXP new_blank(sw_value value) {
  sw_ints shape = sw_shape(value);
  SEXP sizes = PROTECT(shape.count ? swr_ints_result(shape) : R_NilValue);
  SEXP owner = PROTECT(R_MakeExternalPtr(NULL, sizes, R_NilValue));
  SEXP x = PROTECT(swr_lazy_vector(swr_r_type(value), owner));
  bool traced = sw_kind_of(value) == SW_KIND_TRACED;
  Rf_setAttrib(x, R_ClassSymbol, traced ? traced_class : array_class);
  if (has_dim(value, sizes)) Rf_setAttrib(x, R_DimSymbol, sizes);
  if (!traced) name_dtype(x, sw_dtype_of(value));
  UNPROTECT(3);
  return x;
}

/* Setting attributes would add a tenth to an operation on small arrays. So an array copies them
 * from a blank object of its type, and this cache keeps those of recent types. */
enum { BLANK_COUNT = 64, MAX_CACHED_RANK = 4 };

typedef struct {
  sw_dtype dtype;
  int rank;
  int64_t sizes[MAX_CACHED_RANK];
} blank_key;

static blank_key blank_keys[BLANK_COUNT];
static SEXP blanks;

static SEXP cached_blank(sw_value array, sw_dtype dtype) {
  sw_ints shape = sw_shape(array);
  if (shape.count > MAX_CACHED_RANK) return new_blank(array);
  blank_key key = {dtype, shape.count, {0}};
  uint64_t hash = dtype;
  for (int i = 0; i < shape.count; i++) {
    key.sizes[i] = shape.items[i];
    hash = hash * 31 + (uint64_t)shape.items[i];
  }
  int slot = (int)(hash % BLANK_COUNT);
  if (memcmp(&key, &blank_keys[slot], sizeof key) != 0) {
    SET_VECTOR_ELT(blanks, slot, new_blank(array));
    blank_keys[slot] = key;
  }
  return VECTOR_ELT(blanks, slot);
}

SEXP swr_array_object(sw_value value) {
  if (sw_kind_of(value) == SW_KIND_TRACED) {
    SEXP x = PROTECT(new_blank(value));
    swr_own(swr_owner(x), value);
    UNPROTECT(1);
    return x;
  }
  sw_dtype dtype = sw_dtype_of(value);
  SEXP blank = PROTECT(cached_blank(value, dtype));
  SEXP owner = PROTECT(swr_array_owner(value, swr_sizes(swr_owner(blank))));
  SEXP x = PROTECT(swr_lazy_vector((SEXPTYPE)TYPEOF(blank), owner));
  SHALLOW_DUPLICATE_ATTRIB(x, blank);
  attach_bits(x, dtype);
  UNPROTECT(3);
  return x;
}

void swr_mark_spent(SEXP x) { set_attribute(x, dtype_symbol, Rf_ScalarString(NA_STRING)); }

/* From R to the library */

SWR_NORETURN static void refuse_spent(void) {
  swr_fail("this array has no data: it was traced or donated when it was saved");
}

sw_ints swr_shape_seen(SEXP x) {
  bool scalar = XLENGTH(x) == 1 && Rf_isNull(Rf_getAttrib(x, R_DimSymbol));
  return scalar ? SW_NONE : swr_data_shape(x);
}

/* The array of the dtype that `x` names, if that has exactly the elements `data`. Otherwise a
 * zeroed handle: dnorm() of an i8 array keeps the attribute, but gives fractions. */
static sw_value at_named_dtype(SEXP x, SEXP data) {
  SEXP name = Rf_getAttrib(x, dtype_symbol), bits = Rf_getAttrib(x, bits_symbol);
  if (!Rf_isString(name) || XLENGTH(name) != 1) return (sw_value){0};
  if (STRING_ELT(name, 0) == NA_STRING) refuse_spent();
  sw_dtype dtype = sw_dtype_parse(CHAR(STRING_ELT(name, 0)));
  if (!dtype || TYPEOF(data) == LGLSXP) return (sw_value){0};

  sw_ints shape = swr_shape_seen(x);
  if (TYPEOF(bits) == RAWSXP && XLENGTH(bits) == XLENGTH(x) * (R_xlen_t)sw_dtype_size(dtype)) {
    sw_value exact = swr_checked(sw_array(RAW_RO(bits), dtype, shape));
    if (swr_has_elements(exact, data)) return exact;
  }
  sw_dtype storage = plain_dtype((SEXPTYPE)TYPEOF(data));
  sw_value converted = sw_array_from(DATAPTR_RO(data), storage, shape, dtype);
  return sw_check(converted) == SW_OK && swr_has_elements(converted, data) ? converted
                                                                           : (sw_value){0};
}

static sw_value from_elements(SEXP x) {
  if (Rf_inherits(x, "GraphBox")) refuse_spent();
  SEXPTYPE type = (SEXPTYPE)TYPEOF(x);
  if (type != LGLSXP && type != INTSXP && type != REALSXP)
    swr_fail("this is a %s vector with the class of an array; unclass() it", Rf_type2char(type));
  SEXP data = PROTECT(Rf_allocVector(type, XLENGTH(x)));
  Rf_copyVector(data, x);
  sw_value value = at_named_dtype(x, data);
  if (!value.id) value = swr_make_array(data, swr_shape_seen(x), plain_dtype(type), false);
  UNPROTECT(1);
  return swr_checked(value);
}

static sw_value with_dim_of(SEXP x, sw_value value, SEXP sizes) {
  SEXP dim = Rf_getAttrib(x, R_DimSymbol);
  if (dim == sizes) return value;
  bool same = Rf_isNull(dim) ? !has_dim(value, sizes) : R_compute_identical(dim, sizes, 0);
  return same ? value : swr_checked(sw_reshape(value, swr_shape_seen(x)));
}

sw_value swr_revived(SEXP x, SEXP owner) {
  sw_value held = swr_thawed(owner);
  sw_value value = sw_recompute(held);
  if (value.id == held.id || sw_kind_of(value) != SW_KIND_ARRAY) return value;
  swr_own(owner, value);
  Rf_setAttrib(x, R_ClassSymbol, array_class);
  name_dtype(x, sw_dtype_of(value));
  attach_bits(x, sw_dtype_of(value));
  return value;
}

sw_value swr_array_value(SEXP x) {
  SEXP lazy = swr_unwrapped(x);
  if (!lazy) return from_elements(x);
  SEXP owner = swr_owner(lazy);
  sw_value value = swr_thawed(owner);
  if (!value.id) refuse_spent();
  if (sw_kind_of(value) != SW_KIND_ARRAY) value = swr_checked(swr_revived(x, owner));
  return swr_is_overwritten(lazy) ? from_elements(x) : with_dim_of(x, value, swr_sizes(owner));
}

static SEXP class_attribute(const char *name) {
  SEXP class = Rf_mkString(name);
  R_PreserveObject(class);
  MARK_NOT_MUTABLE(class);
  return class;
}

void swr_init_arrays(void) {
  array_class = class_attribute("AnvlArray");
  traced_class = class_attribute("GraphBox");
  blanks = Rf_allocVector(VECSXP, BLANK_COUNT);
  R_PreserveObject(blanks);
  dtype_symbol = Rf_install("dtype");
  bits_symbol = Rf_install("bits");
  swr_init_elements();
}
