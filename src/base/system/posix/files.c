/* Files and folders on POSIX systems. */
#include "base/system/files.h"

#ifndef _WIN32

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Symbolic links that are followed in a row, as in Linux. */
enum { MAX_LINKS = 40 };

const char swi_separators[] = "/";

bool swi_is_rooted(const char *path) { return *path == '/'; }

int swi_folder_length(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? (int)(slash + 1 - path) : 0;
}

/* Open files */

static int descriptor_of(swi_file file) { return (int)file.handle; }

bool swi_open_file(const char *path, swi_file *file) {
  file->handle = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  return file->handle >= 0;
}

bool swi_create_file(const char *path, swi_file *file) {
  file->handle = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  return file->handle >= 0;
}

bool swi_close_file(swi_file file) { return close(descriptor_of(file)) == 0; }

int64_t swi_read_some(swi_file file, int64_t offset, void *out, size_t size) {
  for (;;) {
    ssize_t count = pread(descriptor_of(file), out, size, offset);
    if (count >= 0 || errno != EINTR) return count;
  }
}

int64_t swi_write_some(swi_file file, const void *bytes, size_t size) {
  ssize_t count = write(descriptor_of(file), bytes, size);
  return count < 0 && errno == EINTR ? 0 : count;
}

bool swi_sync_file(swi_file file) { return fsync(descriptor_of(file)) == 0 || errno == EINVAL; }

void swi_take_after(swi_file file, const char *path) {
  struct stat old;
  if (stat(path, &old)) return;
  /* Only root can give a file away, but its owner can choose among their own groups. */
  bool same_group = fchown(descriptor_of(file), old.st_uid, old.st_gid) == 0 ||
                    fchown(descriptor_of(file), (uid_t)-1, old.st_gid) == 0;
  (void)fchmod(descriptor_of(file), old.st_mode & (same_group ? 0777 : 0707));
}

/* What is there */

static swi_file_facts facts_of(const struct stat *status) {
  return (swi_file_facts){.kind = S_ISREG(status->st_mode)   ? SWI_REGULAR_FILE
                                  : S_ISDIR(status->st_mode) ? SWI_FOLDER
                                                             : SWI_OTHER_FILE,
                          .write_protected = !(status->st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)),
                          .size = status->st_size,
                          .modified = status->st_mtime};
}

bool swi_describe_file(swi_file file, swi_file_facts *facts) {
  struct stat status;
  if (fstat(descriptor_of(file), &status)) return false;
  *facts = facts_of(&status);
  return true;
}

bool swi_describe_path(const char *path, swi_file_facts *facts) {
  struct stat status;
  if (stat(path, &status)) return false;
  *facts = facts_of(&status);
  return true;
}

bool swi_may_read(const char *path) { return access(path, R_OK) == 0; }
bool swi_may_write(const char *path) { return faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) == 0; }

bool swi_follow_links(const char *path, char end[SWI_PATH_SIZE]) {
  char target[SWI_PATH_SIZE];
  int kept = 0;
  for (int links = 0; links <= MAX_LINKS; links++) {
    if (snprintf(end + kept, (size_t)(SWI_PATH_SIZE - kept), "%s", path) >= SWI_PATH_SIZE - kept) {
      errno = ENAMETOOLONG;
      return false;
    }
    ssize_t length = readlink(end, target, sizeof target - 1);
    if (length < 0) return true;
    target[length] = '\0';
    path = target;
    kept = swi_is_rooted(target) ? 0 : swi_folder_length(end);
  }
  errno = ELOOP;
  return false;
}

void swi_list_folder(const char *path, swi_file_visitor *visit, void *data) {
  DIR *listing = opendir(path);
  if (!listing) return;
  for (const struct dirent *file; (file = readdir(listing));) {
    struct stat status;
    if (strcmp(file->d_name, ".") == 0 || strcmp(file->d_name, "..") == 0 ||
        fstatat(dirfd(listing), file->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
      continue;
    swi_file_facts facts = facts_of(&status);
    visit(file->d_name, &facts, data);
  }
  (void)closedir(listing);
}

/* Changes */

bool swi_rename(const char *from, const char *to) { return rename(from, to) == 0; }
bool swi_remove(const char *path) { return remove(path) == 0; }
bool swi_touch(const char *path) { return utimensat(AT_FDCWD, path, NULL, 0) == 0; }

/* Private folders */

bool swi_make_private_folder(const char *path) { return mkdir(path, 0700) == 0; }
bool swi_make_unique_folder(char *pattern) { return mkdtemp(pattern) != NULL; }

bool swi_is_private_folder(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
         (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

#endif
