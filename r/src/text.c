/* Text on its way between R and the library, which takes UTF-8.
 *
 * In the C locale, as under cron or in a bare container, R cannot translate what is not ASCII, and
 * writes escapes such as "<c3><a9>". Such text passes as the bytes that it is. R also does not find
 * those bytes equal to the same bytes marked as UTF-8, so text comes back in the form in which it
 * last went in. */
#include "glue.h"
#include "platform.h"

/* An environment with a variable for each text that last passed as bytes. */
static SEXP untranslated;

void swr_init_text(void) {
  untranslated = R_NewEnv(R_EmptyEnv, TRUE, 0);
  R_PreserveObject(untranslated);
}

static bool is_ascii(const char *text) {
  while (*text && (unsigned char)*text < 128) text++;
  return !*text;
}

/* Whether R has written escapes in `translation` for all that is not ASCII in `string`. */
static bool is_escaped(SEXP string, const char *translation) {
  return translation != CHAR(string) && is_ascii(translation) && !is_ascii(CHAR(string));
}

static bool has_passed_as_bytes(const char *text) {
  return !is_ascii(text) && Rf_length(untranslated) &&
         R_existsVarInFrame(untranslated, Rf_install(text));
}

const char *swr_text(SEXP string) {
  const char *text = Rf_translateCharUTF8(string);
  if (is_escaped(string, text)) {
    text = CHAR(string);
    Rf_defineVar(Rf_install(text), R_NilValue, untranslated);
  } else if (has_passed_as_bytes(text)) {
    R_removeVarFromFrame(Rf_install(text), untranslated);
  }
  return text;
}

const char *swr_file_name(SEXP string) {
  if (SWR_PATHS_ARE_UTF8) return Rf_translateCharUTF8(string);
  const char *name = Rf_translateChar(string);
  return is_escaped(string, name) ? Rf_translateCharUTF8(string) : name;
}

SEXP swr_string(const char *text) {
  return Rf_mkCharCE(text, has_passed_as_bytes(text) ? CE_NATIVE : CE_UTF8);
}
