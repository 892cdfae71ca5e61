/* The environment on Windows, where getenv() would answer in the local code page. */
#include "base/system/environment.h"

#ifdef _WIN32

#include <stdlib.h>

#include "base/lasting.h"
#include "base/system/windows/wide.h"

enum { NAME_SIZE = 256 };

/* A UTF-16 unit takes at most three bytes. */
static const char *lasting_text_of(const wchar_t *wide) {
  int size = 3 * lstrlenW(wide) + 1;
  char *text = malloc((size_t)size);
  const char *kept = text && swi_narrow(wide, text, size) ? swi_lasting_text(text) : NULL;
  free(text);
  return kept;
}

const char *swi_getenv(const char *name) {
  wchar_t wide_name[NAME_SIZE];
  DWORD size =
      swi_widen(name, wide_name, NAME_SIZE) ? GetEnvironmentVariableW(wide_name, NULL, 0) : 0;
  wchar_t *value = size > 1 ? calloc(size, sizeof *value) : NULL;
  if (value) GetEnvironmentVariableW(wide_name, value, size);
  const char *text = value && *value ? lasting_text_of(value) : NULL;
  free(value);
  return text;
}

/* This changes both the C library's copy and the system's. */
bool swi_setenv(const char *name, const char *value) {
  wchar_t wide_name[NAME_SIZE], wide_value[SWI_PATH_SIZE];
  return swi_widen(name, wide_name, NAME_SIZE) &&
         swi_widen(value ? value : "", wide_value, SWI_PATH_SIZE) &&
         _wputenv_s(wide_name, wide_value) == 0;
}

const char *swi_home_folder(void) {
  const char *home = swi_getenv("HOME");
  return home ? home : swi_getenv("USERPROFILE");
}

const char *swi_caches_folder(void) { return swi_getenv("LOCALAPPDATA"); }

const char *swi_temporary_folder(void) {
  const char *folder = swi_getenv("TMPDIR");
  wchar_t standard[MAX_PATH + 1];
  if (!folder && GetTempPathW(MAX_PATH + 1, standard) > 0) folder = lasting_text_of(standard);
  return folder ? folder : ".";
}

#endif
