/* Telling R's own code from the user's. Every subscript asks, so this is not written in R. */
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
