/* The settings that R/system.R makes as the package loads. These are no entries, since an entry
 * reads the options: a bad one would stop the loading, and a default device would look for its
 * plugin before the library knows where. */
#include "glue.h"

SEXP swr_configure(SEXP name, SEXP value) {
  if (sw_configure(CHAR(Rf_asChar(name)), swr_file_name(STRING_ELT(value, 0))) != SW_OK)
    Rf_error("%s", sw_last_error());
  return R_NilValue;
}

SEXP swr_limit_threads(SEXP most) {
  if (sw_threads() > Rf_asInteger(most)) sw_set_threads(Rf_asInteger(most));
  return R_NilValue;
}
