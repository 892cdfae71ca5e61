/* Noticing the names of plain R values, which R/naming.R hands on through a trace. */
#include "glue.h"

static SEXP attributes_of(SEXP x) {
  SEXP function = Rf_eval(Rf_install("attributes"), R_BaseEnv);
  SEXP attributes = Rf_eval(PROTECT(Rf_lang2(function, x)), R_BaseEnv);
  UNPROTECT(1);
  return attributes;
}

/* Whether `x` is R numbers, or the traced value for some, with more to it than a shape. */
static bool has_naming(SEXP x) {
  if (!Rf_isNumeric(x) || !ANY_ATTRIB(x) || Rf_inherits(x, "AnvlArray")) return false;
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

/* Adds to the tail of the cell `found`: for each leaf that has a naming, its position and that. */
static void collect(SEXP x, int *position, SEXP found) {
  if (TYPEOF(x) == VECSXP) {
    for (R_xlen_t i = 0; i < XLENGTH(x); i++) collect(VECTOR_ELT(x, i), position, found);
    return;
  }
  ++*position;
  if (!has_naming(x)) return;
  SETCDR(found, Rf_cons(attributes_of(x), CDR(found)));
  SETCDR(found, Rf_cons(Rf_ScalarInteger(*position), CDR(found)));
}

sw_value swr_with_namings(sw_value list, SEXP arguments) {
  SEXP found = PROTECT(Rf_list1(R_NilValue));
  int position = 0;
  for (int i = 0; i < Rf_length(arguments); i++)
    if (!swr_static_object(sw_at(list, i))) collect(VECTOR_ELT(arguments, i), &position, found);
  if (!Rf_isNull(CDR(found))) list = swr_with_label(list, Rf_PairToVectorList(CDR(found)));
  UNPROTECT(1);
  return list;
}
