/* Shared libraries on POSIX systems. */
#include "base/system/library.h"

#ifndef _WIN32

#include <dlfcn.h>

#include "base/locks.h"

const bool swi_loading_locks_files = false;

void *swi_load_library(const char *path) {
  swi_hold_forks();
  void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  swi_allow_forks();
  return library;
}

const char *swi_loader_error(void) { return dlerror(); }

void *swi_find_symbol(void *library, const char *name) {
  return dlsym(library ? library : RTLD_DEFAULT, name);
}

void swi_unload_library(void *library) {
  swi_hold_forks();
  (void)dlclose(library);
  swi_allow_forks();
}

void swi_unload_temporary(void *library) { swi_unload_library(library); }

/* The loader does not know the program itself by its name, and never unloads that. */
void swi_pin_own_code(void) {
  Dl_info self;
  if (dladdr(&swi_loading_locks_files, &self))
    (void)dlopen(self.dli_fname, RTLD_NOW | RTLD_NOLOAD | RTLD_NODELETE);
}

#endif
