/* Windows's API, and the translation of its UTF-16 text and its errors. */
#ifndef SWI_SYSTEM_WINDOWS_WIDE_H
#define SWI_SYSTEM_WINDOWS_WIDE_H

#include "base/system/files.h"

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* The most characters in a command line, or in a variable of the environment. */
enum { SWI_LONGEST_TEXT = 32768 };

/* These fail, with errno, on text that is malformed or does not fit in `size` items. */
bool swi_widen(const char *text, wchar_t *out, int size);
bool swi_narrow(const wchar_t *text, char *out, int size);
/* Makes the path absolute too, and a long one fit to pass the limit of MAX_PATH. */
bool swi_widen_path(const char *path, wchar_t out[SWI_PATH_SIZE]);

/* Gives `succeeded`. If that is false, it sets errno from the thread's last error. */
bool swi_succeeded(bool succeeded);

#endif

#endif
