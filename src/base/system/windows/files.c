/* Files and folders on Windows. Their permissions are in privacy.c. */
#include "base/system/files.h"

#ifdef _WIN32

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

#include "base/system/clock.h"
#include "base/system/windows/wide.h"

enum {
  SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
  LONGEST_TRANSFER = 1 << 30,
  RENAME_TRIES = 8
};

const char swi_separators[] = "/\\";

static bool has_drive(const char *path) { return path[0] && path[1] == ':'; }

bool swi_is_rooted(const char *path) { return strspn(path, swi_separators) > 0 || has_drive(path); }

int swi_folder_length(const char *path) {
  int length = has_drive(path) ? 2 : 0;
  for (int i = length; path[i]; i++)
    if (strchr(swi_separators, path[i])) length = i + 1;
  return length;
}

/* Open files */

static HANDLE handle_of(swi_file file) { return (HANDLE)file.handle; }

/* The flag lets a folder be opened too. */
static bool open_existing(const char *path, DWORD access, swi_file *file) {
  wchar_t wide[SWI_PATH_SIZE];
  if (!swi_widen_path(path, wide)) return false;
  file->handle = (intptr_t)CreateFileW(wide, access, SHARE_ALL, NULL, OPEN_EXISTING,
                                       FILE_FLAG_BACKUP_SEMANTICS, NULL);
  return swi_succeeded(handle_of(*file) != INVALID_HANDLE_VALUE);
}

bool swi_open_file(const char *path, swi_file *file) {
  return open_existing(path, GENERIC_READ, file);
}

/* swi_take_after() needs the right to set permissions, which a shared drive may not grant. */
bool swi_create_file(const char *path, swi_file *file) {
  wchar_t wide[SWI_PATH_SIZE];
  if (!swi_widen_path(path, wide)) return false;
  HANDLE made = CreateFileW(wide, GENERIC_WRITE | WRITE_DAC, 0, NULL, CREATE_NEW, 0, NULL);
  if (made == INVALID_HANDLE_VALUE && GetLastError() == ERROR_ACCESS_DENIED)
    made = CreateFileW(wide, GENERIC_WRITE, 0, NULL, CREATE_NEW, 0, NULL);
  file->handle = (intptr_t)made;
  return swi_succeeded(made != INVALID_HANDLE_VALUE);
}

bool swi_close_file(swi_file file) { return swi_succeeded(CloseHandle(handle_of(file))); }

static DWORD transfer_of(size_t size) {
  return size < LONGEST_TRANSFER ? (DWORD)size : LONGEST_TRANSFER;
}

int64_t swi_read_some(swi_file file, int64_t offset, void *out, size_t size) {
  OVERLAPPED place = {.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
  DWORD count = 0;
  bool read = ReadFile(handle_of(file), out, transfer_of(size), &count, &place);
  return swi_succeeded(read || GetLastError() == ERROR_HANDLE_EOF) ? (int64_t)count : -1;
}

int64_t swi_write_some(swi_file file, const void *bytes, size_t size) {
  DWORD count = 0;
  bool written = WriteFile(handle_of(file), bytes, transfer_of(size), &count, NULL);
  return swi_succeeded(written) ? (int64_t)count : -1;
}

bool swi_sync_file(swi_file file) {
  return swi_succeeded(FlushFileBuffers(handle_of(file)) ||
                       GetLastError() == ERROR_INVALID_FUNCTION ||
                       GetLastError() == ERROR_NOT_SUPPORTED);
}

/* What is there */

/* A FILETIME counts tenths of microseconds from the year 1601. */
static swi_file_facts facts_of(DWORD attributes, DWORD size_high, DWORD size_low, FILETIME time) {
  int64_t ticks = (int64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;
  return (swi_file_facts){.kind =
                              attributes & FILE_ATTRIBUTE_DIRECTORY ? SWI_FOLDER : SWI_REGULAR_FILE,
                          .write_protected = attributes & FILE_ATTRIBUTE_READONLY,
                          .size = (int64_t)size_high << 32 | size_low,
                          .modified = ticks / 10000000 - INT64_C(11644473600)};
}

bool swi_describe_file(swi_file file, swi_file_facts *facts) {
  BY_HANDLE_FILE_INFORMATION about;
  *facts = (swi_file_facts){.kind = SWI_OTHER_FILE};
  if (GetFileType(handle_of(file)) != FILE_TYPE_DISK) return true;
  if (!swi_succeeded(GetFileInformationByHandle(handle_of(file), &about))) return false;
  *facts = facts_of(about.dwFileAttributes, about.nFileSizeHigh, about.nFileSizeLow,
                    about.ftLastWriteTime);
  return true;
}

bool swi_describe_path(const char *path, swi_file_facts *facts) {
  swi_file file;
  if (!open_existing(path, FILE_READ_ATTRIBUTES, &file)) return false;
  bool described = swi_describe_file(file, facts);
  return swi_close_file(file) && described;
}

static bool may(const char *path, DWORD access) {
  swi_file file;
  return open_existing(path, access, &file) && swi_close_file(file);
}

bool swi_may_read(const char *path) { return may(path, GENERIC_READ); }
bool swi_may_write(const char *path) { return may(path, GENERIC_WRITE); }

/* Not every drive can name its files in full, so only a link is looked up. */
bool swi_follow_links(const char *path, char end[SWI_PATH_SIZE]) {
  wchar_t wide[SWI_PATH_SIZE];
  swi_file file;
  if (!swi_widen_path(path, wide)) return false;
  DWORD attributes = GetFileAttributesW(wide);
  if (attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_REPARSE_POINT) {
    if (!open_existing(path, FILE_READ_ATTRIBUTES, &file)) return false;
    DWORD length = GetFinalPathNameByHandleW(handle_of(file), wide, SWI_PATH_SIZE, 0);
    (void)swi_close_file(file);
    if (length > 0 && length < SWI_PATH_SIZE) return swi_narrow(wide, end, SWI_PATH_SIZE);
  }
  return snprintf(end, SWI_PATH_SIZE, "%s", path) < SWI_PATH_SIZE || (errno = ENAMETOOLONG, false);
}

void swi_list_folder(const char *path, swi_file_visitor *visit, void *data) {
  char name[SWI_PATH_SIZE];
  wchar_t pattern[SWI_PATH_SIZE];
  if (!*path || snprintf(name, sizeof name, "%s/*", path) >= SWI_PATH_SIZE ||
      !swi_widen_path(name, pattern))
    return;
  WIN32_FIND_DATAW found;
  HANDLE listing = FindFirstFileW(pattern, &found);
  if (listing == INVALID_HANDLE_VALUE) return;
  do {
    if (!swi_narrow(found.cFileName, name, sizeof name) || strcmp(name, ".") == 0 ||
        strcmp(name, "..") == 0)
      continue;
    swi_file_facts facts = facts_of(found.dwFileAttributes, found.nFileSizeHigh, found.nFileSizeLow,
                                    found.ftLastWriteTime);
    if (found.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT &&
        IsReparseTagNameSurrogate(found.dwReserved0))
      facts.kind = SWI_OTHER_FILE;
    visit(name, &facts, data);
  } while (FindNextFileW(listing, &found));
  FindClose(listing);
}

/* Changes */

/* A virus scanner or an indexer holds a new file open for a moment. */
bool swi_rename(const char *from, const char *to) {
  wchar_t wide_from[SWI_PATH_SIZE], wide_to[SWI_PATH_SIZE];
  if (!swi_widen_path(from, wide_from) || !swi_widen_path(to, wide_to)) return false;
  for (int tries = 1;; tries++) {
    if (swi_succeeded(MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING))) return true;
    if (tries == RENAME_TRIES || (errno != EACCES && errno != EBUSY)) return false;
    swi_sleep((int64_t)SWI_MILLISECOND << tries);
  }
}

bool swi_remove(const char *path) {
  wchar_t wide[SWI_PATH_SIZE];
  return swi_widen_path(path, wide) && swi_succeeded(DeleteFileW(wide) || RemoveDirectoryW(wide));
}

bool swi_touch(const char *path) {
  swi_file file;
  if (!open_existing(path, FILE_WRITE_ATTRIBUTES, &file)) return false;
  FILETIME now;
  GetSystemTimeAsFileTime(&now);
  bool touched = swi_succeeded(SetFileTime(handle_of(file), NULL, NULL, &now));
  return swi_close_file(file) && touched;
}

#endif
