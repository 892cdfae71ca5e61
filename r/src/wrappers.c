/* The C side of the functions that stand in for a user's (R/wrapper.R): reading the arguments from
 * their frames, and handing a call on to R. */
#include "glue.h"

SEXP swr_frame_of(SEXP site) { return TYPEOF(site) == CLOSXP ? R_ClosureEnv(site) : site; }

SEXP swr_call_runner(const char *runner, SEXP frame) {
  SEXP own_frame = PROTECT(Rf_lang1(Rf_install("environment")));
  SEXP result =
      Rf_eval(PROTECT(Rf_lang3(Rf_install(runner), Rf_install(".state"), own_frame)), frame);
  UNPROTECT(2);
  return result;
}

SEXP swr_supplied(SEXP formal, SEXP frame) {
  /* One call serves for all. It has the primitive itself, since a formal may hide its name. */
  static SEXP is_missing;
  if (!is_missing) {
    is_missing = Rf_lang2(Rf_eval(Rf_install("missing"), R_BaseEnv), R_NilValue);
    R_PreserveObject(is_missing);
  }
  SETCADR(is_missing, formal);
  return LOGICAL_ELT(Rf_eval(is_missing, frame), 0) ? NULL : Rf_eval(formal, frame);
}

static SEXP evaluate_dots(SEXP frame) {
  SEXP list = Rf_eval(Rf_install("list"), R_BaseEnv);
  SEXP dots = Rf_eval(PROTECT(Rf_lang2(list, R_DotsSymbol)), frame);
  UNPROTECT(1);
  return dots;
}

SEXP swr_supplied_arguments(SEXP formals, SEXP frame) {
  SEXP first = PROTECT(Rf_cons(R_NilValue, R_NilValue)), last = first;
  for (int i = 0; i < Rf_length(formals); i++) {
    SEXP symbol = Rf_installTrChar(STRING_ELT(formals, i));
    SEXP value = symbol == R_DotsSymbol ? NULL : swr_supplied(symbol, frame);
    if (value) {
      last = SETCDR(last, Rf_cons(value, R_NilValue));
      SET_TAG(last, symbol);
    } else if (symbol == R_DotsSymbol) {
      SETCDR(last, Rf_VectorToPairList(PROTECT(evaluate_dots(frame))));
      UNPROTECT(1);
      while (!Rf_isNull(CDR(last))) last = CDR(last);
    }
  }
  SEXP arguments = Rf_PairToVectorList(CDR(first));
  UNPROTECT(1);
  return arguments;
}
