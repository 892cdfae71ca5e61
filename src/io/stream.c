/* Sources and sinks of bytes, and replacing a file in one step. */
#include "io/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/context.h"
#include "base/error.h"

/* Between two pieces, long work can be cancelled. */
enum { PIECE = 1 << 24 };
/* Symbolic links that are followed in a row, as in Linux. */
enum { MAX_LINKS = 40 };

struct swi_sink {
  char *memory; /* the next byte; NULL for a file */
  int descriptor;
};

static sw_status system_failure(const char *action) {
  return swi_fail(SW_ERR_IO, "cannot %s: %s", action, strerror(errno));
}

static sw_status require_regular(const struct stat *file) {
  if (S_ISREG(file->st_mode)) return SW_OK;
  return swi_fail(SW_ERR_IO, "%snot a regular file", S_ISDIR(file->st_mode) ? "a folder, " : "");
}

sw_status swi_source_of_memory(swi_source *source, const void *bytes, size_t size) {
  if ((!bytes && size) || size > INT64_MAX)
    return swi_refuse("there are no %zu bytes to read", size);
  *source = (swi_source){.memory = bytes ? bytes : "", .descriptor = -1, .size = (int64_t)size};
  return SW_OK;
}

sw_status swi_source_open(swi_source *source, const char *path) {
  /* Without O_NONBLOCK, a named pipe would hang here rather than be refused. */
  *source = (swi_source){.descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
  if (source->descriptor < 0) return system_failure("open");
  struct stat file;
  sw_status status =
      fstat(source->descriptor, &file) ? system_failure("open") : require_regular(&file);
  if (status == SW_OK)
    source->size = file.st_size;
  else
    swi_source_close(source);
  return status;
}

void swi_source_close(swi_source *source) { (void)close(source->descriptor); }

sw_status swi_source_read(const swi_source *source, int64_t offset, void *out, size_t size) {
  if (offset > source->size || size > (uint64_t)(source->size - offset))
    return swi_fail(SW_ERR_IO, "cut short: it has only %lld bytes", (long long)source->size);
  if (source->memory) {
    if (size) memcpy(out, source->memory + offset, size);
    return SW_OK;
  }
  for (size_t done = 0; done < size;) {
    SWI_TRY(swi_poll_cancel());
    ssize_t count = pread(source->descriptor, (char *)out + done,
                          size - done < PIECE ? size - done : PIECE, offset + (off_t)done);
    if (count == 0) return swi_fail(SW_ERR_IO, "cut short while it was being read");
    if (count < 0 && errno != EINTR) return system_failure("read");
    if (count > 0) done += (size_t)count;
  }
  return SW_OK;
}

sw_status swi_sink_write(swi_sink *sink, const void *bytes, size_t size) {
  if (sink->memory) {
    if (size) memcpy(sink->memory, bytes, size);
    sink->memory += size;
    return SW_OK;
  }
  for (size_t done = 0; done < size;) {
    SWI_TRY(swi_poll_cancel());
    ssize_t count = write(sink->descriptor, (const char *)bytes + done,
                          size - done < PIECE ? size - done : PIECE);
    if (count < 0 && errno != EINTR) return system_failure("write");
    if (count > 0) done += (size_t)count;
  }
  return SW_OK;
}

/* The length of `path` up to and including its last slash. */
static int folder_length(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? (int)(slash + 1 - path) : 0;
}

/* A new file in the folder of `path`, since a rename cannot leave its file system. Gives -1 and
 * sets errno on failure. */
static int create_beside(const char *path, char name[PATH_MAX]) {
  static atomic_uint serial;
  int folder = folder_length(path), descriptor;
  do {
    if (snprintf(name, PATH_MAX, "%.*s.swage-%ld-%u.tmp", folder, path, (long)getpid(),
                 atomic_fetch_add(&serial, 1)) >= PATH_MAX) {
      errno = ENAMETOOLONG;
      return -1;
    }
    descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  } while (descriptor < 0 && errno == EEXIST);
  return descriptor;
}

/* Where symbolic links lead from `path`. Unlike realpath(), this needs no file at their end. Gives
 * false and sets errno on failure. */
static bool follow_links(const char *path, char end[PATH_MAX]) {
  char target[PATH_MAX];
  int kept = 0;
  for (int links = 0; links <= MAX_LINKS; links++) {
    if (snprintf(end + kept, (size_t)(PATH_MAX - kept), "%s", path) >= PATH_MAX - kept) {
      errno = ENAMETOOLONG;
      return false;
    }
    ssize_t length = readlink(end, target, sizeof target - 1);
    if (length < 0) return true;
    target[length] = '\0';
    path = target;
    kept = *target == '/' ? 0 : folder_length(end);
  }
  errno = ELOOP;
  return false;
}

/* A rename asks only whether the folder may be written. Root may write to any file, but one that
 * nobody may write to is meant to stay. */
sw_status swi_require_replaceable(const char *path) {
  struct stat file;
  if (stat(path, &file)) return errno == ENOENT ? SW_OK : system_failure("create");
  SWI_TRY(require_regular(&file));
  if (!(file.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)))
    return swi_fail(SW_ERR_IO, "cannot write: the file is write-protected");
  return faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) ? system_failure("write") : SW_OK;
}

/* Gives a new file the owner and permissions of the one at `path`, as far as the system allows. */
static void take_after(int descriptor, const char *path) {
  struct stat old;
  if (stat(path, &old)) return;
  /* Only root can give a file away, but its owner can choose among their own groups. */
  bool same_group = fchown(descriptor, old.st_uid, old.st_gid) == 0 ||
                    fchown(descriptor, (uid_t)-1, old.st_gid) == 0;
  (void)fchmod(descriptor, old.st_mode & (same_group ? 0777 : 0707));
}

sw_status swi_write_file(const char *path, swi_writer write, const void *context) {
  SWI_TRY(swi_require_replaceable(path));
  char end[PATH_MAX], temporary[PATH_MAX];
  swi_sink sink = {.descriptor = follow_links(path, end) ? create_beside(end, temporary) : -1};
  if (sink.descriptor < 0) return system_failure("create");
  take_after(sink.descriptor, end);
  sw_status status = write(&sink, context);
  if (status == SW_OK && fsync(sink.descriptor) && errno != EINVAL)
    status = system_failure("write");
  if (close(sink.descriptor) && status == SW_OK) status = system_failure("write");
  if (status == SW_OK && rename(temporary, end)) status = system_failure("create");
  if (status != SW_OK) (void)unlink(temporary);
  return status;
}

sw_status swi_write_memory(void *out, size_t capacity, size_t *size, size_t needed,
                           swi_writer write, const void *context) {
  if (size) *size = needed;
  if (!out) return SW_OK;
  if (capacity < needed)
    return swi_refuse("needs %zu bytes, but has room for %zu", needed, capacity);
  return write(&(swi_sink){.memory = out}, context);
}
