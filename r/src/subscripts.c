/* The subscripts of x[...], where how one is written matters: it may be empty, or a range. */
#include <stdio.h>

#include "arguments.h"

/* Also if it is a formal of the caller's that was not supplied, as in base R. */
static bool is_empty(SEXP written, SEXP dot, SEXP frame) {
  if (written == R_MissingArg) return true;
  if (!Rf_isSymbol(written)) return false;
  bool missing = Rf_asLogical(Rf_eval(PROTECT(Rf_lang2(Rf_install("missing"), dot)), frame));
  UNPROTECT(1);
  return missing;
}

static bool is_range(SEXP x) { return TYPEOF(x) == LANGSXP && CAR(x) == Rf_install(":"); }

static SEXP element(SEXP x, R_xlen_t i) {
  return Rf_isReal(x) ? Rf_ScalarReal(REAL_ELT(x, i)) : Rf_ScalarInteger(INTEGER_ELT(x, i));
}

/* R keeps a range as its two ends, and asking for those does not expand it. */
static SEXP range_call(SEXP range) {
  SEXP from = PROTECT(element(range, 0));
  SEXP to = PROTECT(element(range, XLENGTH(range) - 1));
  SEXP call = Rf_lang3(Rf_install(":"), from, to);
  UNPROTECT(2);
  return call;
}

/* The empty symbol, the call from:to, or the value. */
static SEXP subscript(SEXP written, int position, SEXP frame) {
  char name[16];
  snprintf(name, sizeof name, "..%d", position);
  SEXP dot = Rf_install(name);
  if (is_empty(written, dot, frame)) return R_MissingArg;
  /* The argument's promise protects this. */
  SEXP value = Rf_eval(dot, frame);
  bool has_ends =
      is_range(written) && (Rf_isInteger(value) || Rf_isReal(value)) && XLENGTH(value) > 0;
  return has_ends ? range_call(value) : value;
}

SEXP swr_subscripts(SEXP written, SEXP frame) {
  int count = Rf_length(written) - 1;
  SEXP subscripts = PROTECT(Rf_allocVector(VECSXP, count));
  for (int i = 0; i < count; i++) {
    written = CDR(written);
    bool is_drop = TAG(written) == R_DropSymbol;
    SET_VECTOR_ELT(subscripts, i, is_drop ? R_DropSymbol : subscript(CAR(written), i + 1, frame));
  }
  UNPROTECT(1);
  return subscripts;
}

sw_value swr_arg_index(SEXP x, const char *name) {
  if (!Rf_isFactor(x)) return swr_arg_array(x, name);
  bool scalar = XLENGTH(x) == 1 && !Rf_isArray(x);
  return swr_checked(sw_bare(INTEGER_RO(x), SW_I32, scalar ? SW_NONE : swr_data_shape(x)));
}

static sw_value convert_subscript(SEXP x, int position) {
  if (x == R_MissingArg) return sw_null();
  if (x == R_DropSymbol)
    swr_fail("there is no `drop`: a single index drops its axis, and i:i or arr(i) keeps it");
  if (Rf_isString(x)) swr_fail("an array has no names to select by; keep named parts in a list");
  char name[32];
  snprintf(name, sizeof name, "subscript %d", position);
  if (!is_range(x)) return swr_arg_index(x, name);
  int64_t from = swr_arg_whole(CADR(x), name), to = swr_arg_whole(CADDR(x), name);
  return sw_span(from, to, from <= to ? 1 : -1);
}

sw_value swr_arg_subscripts(SEXP x, const char *name) {
  (void)name;
  int count = Rf_length(x);
  sw_value *items = SWR_SCRATCH(sw_value, count);
  for (int i = 0; i < count; i++) items[i] = convert_subscript(VECTOR_ELT(x, i), i + 1);
  return swr_checked(sw_list(count, items, NULL));
}
