/* The data types: their names, sizes and categories, and which one two of them promote to. */
#include <string.h>

#include "base/alloc.h"
#include "base/context.h"
#include "base/error.h"
#include "ir/type.h"

static const struct {
  const char *name;
  size_t size;
  sw_category category;
} dtypes[SWI_DTYPE_END] = {
    [SW_NO_DTYPE] = {"?", 0, SW_NO_CATEGORY}, [SW_BOOL] = {"bool", 1, SW_BOOLEAN},
    [SW_I8] = {"i8", 1, SW_INTEGER},          [SW_I16] = {"i16", 2, SW_INTEGER},
    [SW_I32] = {"i32", 4, SW_INTEGER},        [SW_I64] = {"i64", 8, SW_INTEGER},
    [SW_U8] = {"ui8", 1, SW_INTEGER},         [SW_U16] = {"ui16", 2, SW_INTEGER},
    [SW_U32] = {"ui32", 4, SW_INTEGER},       [SW_U64] = {"ui64", 8, SW_INTEGER},
    [SW_F32] = {"f32", 4, SW_FLOAT},          [SW_F64] = {"f64", 8, SW_FLOAT},
};

static sw_dtype known(sw_dtype dtype) {
  return (unsigned)dtype < SWI_DTYPE_END ? dtype : SW_NO_DTYPE;
}

const char *sw_dtype_name(sw_dtype dtype) { return dtypes[known(dtype)].name; }
size_t sw_dtype_size(sw_dtype dtype) { return dtypes[known(dtype)].size; }
sw_category sw_dtype_category(sw_dtype dtype) { return dtypes[known(dtype)].category; }

sw_dtype sw_dtype_parse(const char *name) {
  if (!name) return SW_NO_DTYPE;
  if (strcmp(name, "pred") == 0 || strcmp(name, "i1") == 0) return SW_BOOL;
  for (sw_dtype dtype = SW_BOOL; dtype <= SW_F64; dtype++)
    if (strcmp(name, dtypes[dtype].name) == 0) return dtype;
  return SW_NO_DTYPE;
}

sw_dtype swi_join_dtypes(sw_dtype a, sw_dtype b) {
  sw_dtype low = a < b ? a : b, high = a < b ? b : a;
  if (!swi_dtype_in(low, SWI_SIGNED_INTS) || !swi_dtype_in(high, SWI_UNSIGNED_INTS)) return high;
  /* A signed type holds an unsigned one of half its width. */
  for (sw_dtype wider = low; wider <= SW_I64; wider++)
    if (dtypes[wider].size > dtypes[high].size) return wider;
  return SW_NO_DTYPE;
}

sw_status sw_common_dtype(sw_dtype a, sw_dtype b, sw_dtype *common) {
  SWI_TRY(swi_require_dtype("the first dtype", a, SWI_ANY));
  SWI_TRY(swi_require_dtype("the second dtype", b, SWI_ANY));
  sw_dtype joined = swi_join_dtypes(a, b);
  if (!joined)
    return swi_refuse("%s and %s have no common dtype: convert one of them", sw_dtype_name(a),
                      sw_dtype_name(b));
  if (common) *common = joined;
  return SW_OK;
}

static const char *set_name(unsigned set) {
  switch (set) {
  case SWI_BOOLS: return "bool";
  case SWI_FLOATS: return "a float";
  case SWI_DOUBLES: return "f64";
  case SWI_WORDS: return "ui64";
  case SWI_INTEGERS: return "an integer";
  case SWI_SIGNED_INTS: return "a signed integer";
  case SWI_UNSIGNED_INTS: return "an unsigned integer";
  case SWI_INTEGERISH: return "an integer or bool";
  case SWI_SIGNED: return "a float or a signed integer";
  case SWI_NUMERIC: return "numeric";
  default: return "of another dtype";
  }
}

sw_status swi_require_dtype(const char *what, sw_dtype dtype, unsigned set) {
  if (swi_dtype_in(dtype, set)) return SW_OK;
  if (!known(dtype)) return swi_refuse("%s needs a valid dtype, not code %d", what, (int)dtype);
  return swi_refuse("%s must be %s, not %s", what, set_name(set), sw_dtype_name(dtype));
}

sw_dtype swi_default_dtype(sw_category category) {
  switch (category) {
  case SW_FLOAT: return swi_current.default_float;
  case SW_INTEGER: return swi_current.default_int;
  case SW_BOOLEAN: return SW_BOOL;
  default: return SW_NO_DTYPE;
  }
}

const char *swi_storage_name(sw_dtype storage) {
  static const char *const names[] = {"?", "logical", "integer", "double"};
  return names[sw_dtype_category(storage)];
}
