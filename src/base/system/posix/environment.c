/* The environment on POSIX systems. */
#include "base/system/environment.h"

#ifndef _WIN32

#include <stdlib.h>

const char *swi_getenv(const char *name) {
  const char *value = getenv(name);
  return value && *value ? value : NULL;
}

bool swi_setenv(const char *name, const char *value) {
  return (value ? setenv(name, value, 1) : unsetenv(name)) == 0;
}

const char *swi_home_folder(void) { return swi_getenv("HOME"); }

/* The XDG Base Directory Specification says to ignore a relative path. */
const char *swi_caches_folder(void) {
  const char *folder = swi_getenv("XDG_CACHE_HOME");
  return folder && *folder == '/' ? folder : NULL;
}

const char *swi_temporary_folder(void) {
  const char *folder = swi_getenv("TMPDIR");
  return folder ? folder : "/tmp";
}

#endif
