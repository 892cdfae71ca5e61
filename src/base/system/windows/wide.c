/* Translating Windows's text and errors. */
#include "base/system/windows/wide.h"

#ifdef _WIN32

#include <errno.h>
#include <wchar.h>

static int errno_of(DWORD error) {
  switch (error) {
  case ERROR_FILE_NOT_FOUND:
  case ERROR_PATH_NOT_FOUND:
  case ERROR_INVALID_DRIVE:
  case ERROR_BAD_NETPATH:
  case ERROR_BAD_NET_NAME: return ENOENT;
  case ERROR_ACCESS_DENIED:
  case ERROR_PRIVILEGE_NOT_HELD: return EACCES;
  case ERROR_SHARING_VIOLATION:
  case ERROR_LOCK_VIOLATION:
  case ERROR_USER_MAPPED_FILE: return EBUSY;
  case ERROR_FILE_EXISTS:
  case ERROR_ALREADY_EXISTS: return EEXIST;
  case ERROR_DISK_FULL:
  case ERROR_HANDLE_DISK_FULL: return ENOSPC;
  case ERROR_NOT_ENOUGH_MEMORY:
  case ERROR_OUTOFMEMORY: return ENOMEM;
  case ERROR_INSUFFICIENT_BUFFER:
  case ERROR_FILENAME_EXCED_RANGE: return ENAMETOOLONG;
  case ERROR_INVALID_NAME:
  case ERROR_INVALID_PARAMETER: return EINVAL;
  case ERROR_BAD_EXE_FORMAT:
  case ERROR_EXE_MACHINE_TYPE_MISMATCH: return ENOEXEC;
  case ERROR_DIRECTORY: return ENOTDIR;
  case ERROR_DIR_NOT_EMPTY: return ENOTEMPTY;
  case ERROR_WRITE_PROTECT: return EROFS;
  case ERROR_TOO_MANY_OPEN_FILES: return EMFILE;
  case ERROR_NO_UNICODE_TRANSLATION: return EILSEQ;
  default: return EIO;
  }
}

bool swi_succeeded(bool succeeded) {
  if (!succeeded) errno = errno_of(GetLastError());
  return succeeded;
}

bool swi_widen(const char *text, wchar_t *out, int size) {
  return swi_succeeded(MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, out, size) > 0);
}

bool swi_narrow(const wchar_t *text, char *out, int size) {
  return swi_succeeded(
      WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, text, -1, out, size, NULL, NULL) > 0);
}

/* A long C:\a becomes \\?\C:\a, and \\host\a becomes \\?\UNC\host\a. */
bool swi_widen_path(const char *path, wchar_t out[SWI_PATH_SIZE]) {
  enum { LONGEST_PREFIX = 8, LONGEST_PLAIN = MAX_PATH - 13 }; /* a folder leaves room for a name */
  wchar_t given[SWI_PATH_SIZE];
  if (!*path) return errno = ENOENT, false;
  if (!swi_widen(path, given, SWI_PATH_SIZE)) return false;
  DWORD length = GetFullPathNameW(given, SWI_PATH_SIZE - LONGEST_PREFIX, out, NULL);
  if (!swi_succeeded(length > 0)) return false;
  if (length >= SWI_PATH_SIZE - LONGEST_PREFIX) return errno = ENAMETOOLONG, false;

  bool remote = out[0] == L'\\';
  if (length <= LONGEST_PLAIN || (remote && (out[2] == L'?' || out[2] == L'.'))) return true;
  const wchar_t *prefix = remote ? L"\\\\?\\UNC" : L"\\\\?\\";
  wmemmove(out + wcslen(prefix), out + remote, length + 1 - remote);
  wmemcpy(out, prefix, wcslen(prefix));
  return true;
}

#endif
