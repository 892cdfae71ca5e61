/* Shared libraries on Windows. */
#include "base/system/library.h"

#ifdef _WIN32

#include <stdio.h>
#include <wchar.h>

#include "base/alloc.h"
#include "base/system/windows/wide.h"

#include <psapi.h>

const bool swi_loading_locks_files = true;

static _Thread_local DWORD last_error;

/* A damaged file would otherwise open a dialog. What the library needs is not sought in the
 * working folder. */
void *swi_load_library(const char *path) {
  wchar_t wide[SWI_PATH_SIZE];
  DWORD mode = 0;
  SetThreadErrorMode(SEM_FAILCRITICALERRORS | SEM_NOOPENFILEERRORBOX, &mode);
  HMODULE library =
      swi_widen_path(path, wide)
          ? LoadLibraryExW(wide, NULL,
                           LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)
          : NULL;
  DWORD error = GetLastError();
  SetThreadErrorMode(mode, NULL);
  last_error = error;
  return library;
}

const char *swi_loader_error(void) {
  static _Thread_local char text[1024];
  wchar_t wide[256];
  DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL,
                                last_error, 0, wide, SWI_COUNT_OF(wide), NULL);
  while (length > 0 && wcschr(L" .\r\n", wide[length - 1])) wide[--length] = L'\0';
  if (length == 0 || !swi_narrow(wide, text, sizeof text))
    (void)snprintf(text, sizeof text, "error %lu of Windows", last_error);
  return text;
}

static void *symbol_in(HMODULE library, const char *name) {
  return (void *)(uintptr_t)GetProcAddress(library, name);
}

void *swi_find_symbol(void *library, const char *name) {
  if (library) return symbol_in(library, name);
  HMODULE loaded[1024];
  DWORD bytes = 0;
  if (!K32EnumProcessModules(GetCurrentProcess(), loaded, sizeof loaded, &bytes)) return NULL;
  void *symbol = NULL;
  for (int i = 0; !symbol && i < SWI_COUNT_OF(loaded) && i < (int)(bytes / sizeof *loaded); i++)
    symbol = symbol_in(loaded[i], name);
  return symbol;
}

void swi_unload_library(void *library) { FreeLibrary(library); }

void swi_unload_temporary(void *library) {
  wchar_t path[SWI_PATH_SIZE];
  DWORD length = GetModuleFileNameW(library, path, SWI_PATH_SIZE);
  swi_unload_library(library);
  if (length == 0 || length >= SWI_PATH_SIZE || !DeleteFileW(path)) return;
  *wcsrchr(path, L'\\') = L'\0';
  RemoveDirectoryW(path);
}

void swi_pin_own_code(void) {
  HMODULE self;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     (const void *)&swi_loading_locks_files, &self);
}

#endif
