/* Checking that the variables which a program read are as they were. Every cached call does this.
 */
#include "glue.h"

/* As `lookups` and note_lookup() in R/variables.R have them. */
typedef enum { VARIABLE = 1, FUNCTION, FIELD, SIZE, SETTING } lookup;
enum { HOW, WHAT, WHERE, VALUE };

static SEXP find_function(SEXP symbol, SEXP env, SEXP absent) {
  for (; env != R_EmptyEnv; env = R_ParentEnv(env)) {
    SEXP value = R_getVarEx(symbol, env, TRUE, absent);
    if (value == absent || Rf_isFunction(value)) return value;
  }
  return absent;
}

static SEXP look_up(SEXP note) {
  static SEXP absent;
  if (!absent) absent = Rf_install("<absent>");
  SEXP what = VECTOR_ELT(note, WHAT), where = VECTOR_ELT(note, WHERE);
  switch ((lookup)INTEGER(VECTOR_ELT(note, HOW))[0]) {
  case VARIABLE: return R_getVarEx(what, where, TRUE, absent);
  case FUNCTION: return find_function(what, where, absent);
  case FIELD: return R_getVarEx(what, where, FALSE, absent);
  case SIZE: return Rf_ScalarInteger(Rf_length(where));
  case SETTING: break;
  }
  return Rf_eval(what, where);
}

/* Holding the old value makes R copy it before any change, so its address stands for its contents.
 * A plain vector may also have been made anew with the same elements, as by an active binding. */
static bool holds(SEXP note) {
  SEXP value = look_up(note), former = VECTOR_ELT(note, VALUE);
  if (value == former) return true;
  PROTECT(value);
  bool same = Rf_isVectorAtomic(value) && !swr_is_array_object(value) &&
              !swr_is_array_object(former) &&
              R_compute_identical(value, former, SWR_IDENTICAL_BITS);
  if (same) SET_VECTOR_ELT(note, VALUE, value);
  UNPROTECT(1);
  return same;
}

bool swr_unchanged(SEXP watch) {
  if (Rf_isNull(watch)) return false;
  PROTECT(watch);
  R_xlen_t held = 0, count = XLENGTH(watch);
  while (held < count && holds(VECTOR_ELT(watch, held))) held++;
  UNPROTECT(1);
  return held == count;
}

bool swr_accept_changes(SEXP watch) {
  PROTECT(watch);
  for (R_xlen_t i = 0; i < XLENGTH(watch); i++)
    SET_VECTOR_ELT(VECTOR_ELT(watch, i), VALUE, look_up(VECTOR_ELT(watch, i)));
  UNPROTECT(1);
  return true;
}
