/* Telling R's own code from the user's, and finding a call in the user's. Subscripts ask for both,
 * so this is not written in R. */
#include "glue.h"

static bool comes_with_r(SEXP top) {
  static const char *const packages[] = {"base",    "graphics", "grDevices", "methods", "parallel",
                                         "splines", "stats",    "tools",     "utils"};
  if (!R_IsNamespaceEnv(top)) return false;
  const char *name = CHAR(STRING_ELT(R_NamespaceEnvSpec(top), 0));
  for (int i = 0; i < SWR_COUNT(packages); i++)
    if (strcmp(name, packages[i]) == 0) return true;
  return false;
}

SEXP swr_in_base_r(SEXP frame) {
  return Rf_ScalarLogical(comes_with_r(Rf_topenv(R_NilValue, frame)));
}

typedef struct {
  SEXP statement, name;
  bool assigned;
  SEXP found; /* the tail of this cell */
} search;

static bool is_call_of(SEXP code, SEXP name) {
  return TYPEOF(code) == LANGSXP && CAR(code) == name;
}

static bool is_sought(const search *s, SEXP code) {
  if (!s->assigned) return is_call_of(code, s->name);
  if (!is_call_of(CADR(code), s->name)) return false;
  return is_call_of(code, Rf_install("<-")) || is_call_of(code, Rf_install("=")) ||
         is_call_of(code, Rf_install("<<-"));
}

/* `statement` is the srcref of the innermost statement that `code` is part of. */
static void find_calls(const search *s, SEXP code, SEXP statement) {
  if (TYPEOF(code) != LANGSXP) return;
  R_CheckStack();
  if (is_sought(s, code) && (Rf_isNull(statement) || Rf_isNull(s->statement) ||
                             R_compute_identical(statement, s->statement, 0)))
    SETCDR(s->found, Rf_cons(code, CDR(s->found)));
  /* Braces have a list of srcrefs, one for each item. */
  SEXP srcrefs = PROTECT(Rf_getAttrib(code, Rf_install("srcref")));
  int n_srcrefs = TYPEOF(srcrefs) == VECSXP ? Rf_length(srcrefs) : 0;
  for (int i = 0; !Rf_isNull(code); i++, code = CDR(code))
    find_calls(s, CAR(code), i < n_srcrefs ? VECTOR_ELT(srcrefs, i) : statement);
  UNPROTECT(1);
}

SEXP swr_find_calls(SEXP code, SEXP statement, SEXP name, SEXP assigned) {
  search s = {statement, name, Rf_asLogical(assigned), PROTECT(Rf_list1(R_NilValue))};
  find_calls(&s, code, R_NilValue);
  SEXP found = Rf_PairToVectorList(CDR(s.found));
  UNPROTECT(1);
  return found;
}
