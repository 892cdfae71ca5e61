/* Lets a Windows program under wine run a program of Linux, such as the cross compiler.
 *
 * Wine can start one, but gives no handle to wait on. So this is built for Windows and copied to
 * NAME.exe, from where it runs the shell script NAME beside it, and exits with its status. The
 * script gets Linux's paths for files, writes to this program's output, which must be a file, and
 * is stopped if this is. */
#ifdef _WIN32

#include <stdbool.h>
#include <stdlib.h>
#include <wchar.h>
#include <windows.h>

static void (*function_of(const char *library, const char *name))(void) {
  return (void (*)(void))GetProcAddress(GetModuleHandleA(library), name);
}

static char *linux_path(const wchar_t *path) {
  return ((char *(*)(const wchar_t *))function_of("kernel32", "wine_get_unix_file_name"))(path);
}

static char *utf8(const wchar_t *text) {
  int size = 3 * (int)wcslen(text) + 1;
  char *bytes = malloc((size_t)size);
  WideCharToMultiByte(CP_UTF8, 0, text, -1, bytes, size, NULL, NULL);
  return bytes;
}

int wmain(int count, wchar_t **given) {
  enum { MOST = 128 };
  wchar_t self[4096], log[4096];
  GetFinalPathNameByHandleW(GetStdHandle(STD_OUTPUT_HANDLE), log, 4096, 0);
  self[GetModuleFileNameW(NULL, self, 4096) - wcslen(L".exe")] = L'\0';
  /* At this program's death `timeout` gets a signal, which it passes to all of the script. */
  char *arguments[MOST + 16] = {"setpriv",
                                "--pdeathsig",
                                "TERM",
                                "timeout",
                                "0",
                                "sh",
                                "-c",
                                "exec sh \"$@\" >>\"$0\" 2>&1",
                                linux_path(log),
                                linux_path(self)};
  for (int i = 1; i < count && i < MOST; i++) {
    bool is_file =
        wcscmp(given[i - 1], L"-o") == 0 || GetFileAttributesW(given[i]) != INVALID_FILE_ATTRIBUTES;
    arguments[9 + i] = is_file ? linux_path(given[i]) : utf8(given[i]);
  }
  return ((int (*)(char **, int))function_of("ntdll", "__wine_unix_spawnvp"))(arguments, TRUE);
}

#endif
