/* Noticing the names of plain R values, which R/naming.R hands on through a trace. */
#include "glue.h"

static SEXP attributes_of(SEXP x) {
  static SEXP primitive;
  if (!primitive) primitive = Rf_eval(Rf_install("attributes"), R_BaseEnv);
  SEXP attributes = Rf_eval(PROTECT(Rf_lang2(primitive, x)), R_BaseEnv);
  UNPROTECT(1);
  return attributes;
}

/* Whether `x` is R numbers, or the traced value for some, with more to it than a shape. */
static bool has_naming(SEXP x) {
  if (!ANY_ATTRIB(x) || Rf_inherits(x, "AnvlArray") || !Rf_isNumeric(x)) return false;
  int implied = (Rf_length(Rf_getAttrib(x, R_DimSymbol)) > 1) + Rf_inherits(x, "GraphBox");
  return Rf_length(attributes_of(x)) > implied;
}

SEXP swr_operate(const char *name, SEXP a, SEXP b) {
  bool is_unary = b == NULL;
  sw_value first = swr_leaf(a, SWR_OPERANDS, is_unary ? "x" : "e1");
  sw_value value =
      sw_operate(name, first, is_unary ? (sw_value){0} : swr_leaf(b, SWR_OPERANDS, "e2"));
  SEXP result = swr_value_result(value);
  if (!sw_bare_storage(value) || !(has_naming(a) || (!is_unary && has_naming(b)))) return result;
  PROTECT(result);
  result = swr_call_r("name_elementwise", is_unary ? Rf_list2(result, a) : Rf_list3(result, a, b));
  UNPROTECT(1);
  return result;
}

bool swr_needs_r_subscripts(SEXP x, SEXP subscripts) {
  sw_value value = swr_array_value(x);
  if (!sw_bare_storage(value)) return false;
  bool is_special = sw_rank(value) != 1 || has_naming(x);
  for (int i = 0; i < Rf_length(subscripts); i++) {
    SEXP subscript = VECTOR_ELT(subscripts, i);
    is_special |= Rf_isString(subscript) || subscript == R_DropSymbol ||
                  Rf_length(Rf_getAttrib(subscript, R_DimSymbol)) > 1;
  }
  return is_special;
}

/* Puts before the pairlist `found`, for each leaf that has a naming, its position and that. */
static SEXP collect(SEXP x, int *position, SEXP found) {
  if (TYPEOF(x) == VECSXP) {
    for (R_xlen_t i = 0; i < XLENGTH(x); i++) found = collect(VECTOR_ELT(x, i), position, found);
    return found;
  }
  ++*position;
  PROTECT(found);
  if (has_naming(x)) {
    found = PROTECT(Rf_cons(attributes_of(x), found));
    found = Rf_cons(Rf_ScalarInteger(*position), found);
    UNPROTECT(1);
  }
  UNPROTECT(1);
  return found;
}

sw_value swr_with_namings(sw_value list, int count, const sw_value *items, const SEXP *values) {
  SEXP found = R_NilValue;
  int position = 0;
  for (int i = 0; i < count; i++) {
    sw_kind kind = sw_kind_of(items[i]);
    if (kind == SW_KIND_ARRAY || kind == SW_KIND_STATIC)
      position++;
    else
      found = collect(values[i], &position, found);
  }
  if (found == R_NilValue) return list;
  list = swr_with_label(list, Rf_PairToVectorList(PROTECT(found)));
  UNPROTECT(1);
  return list;
}
