/* Sources and sinks of bytes, and replacing a file in one step. */
#include "io/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/context.h"
#include "base/error.h"

/* Between two pieces, long work can be cancelled. */
enum { PIECE = 1 << 24 };

struct swi_sink {
  char *memory; /* the next byte; NULL for a file */
  int descriptor;
};

static sw_status system_failure(const char *action) {
  return swi_fail(SW_ERR_IO, "cannot %s: %s", action, strerror(errno));
}

static sw_status require_regular(const struct stat *file) {
  return S_ISREG(file->st_mode) ? SW_OK : swi_fail(SW_ERR_IO, "not a regular file");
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

/* A new file in the folder of `path`, since a rename cannot leave its file system. Gives -1 and
 * sets errno on failure. */
static int create_beside(const char *path, char name[PATH_MAX]) {
  static atomic_uint serial;
  const char *slash = strrchr(path, '/');
  int folder = slash ? (int)(slash + 1 - path) : 0, descriptor;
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

sw_status swi_write_file(const char *path, swi_writer write, const void *context) {
  /* Like a plain write, this goes through symbolic links and keeps a file's permissions. */
  char resolved[PATH_MAX], temporary[PATH_MAX];
  struct stat old;
  bool replacing = stat(path, &old) == 0;
  if (replacing) SWI_TRY(require_regular(&old));
  if (replacing && realpath(path, resolved)) path = resolved;

  swi_sink sink = {.descriptor = create_beside(path, temporary)};
  if (sink.descriptor < 0) return system_failure("create");
  if (replacing) (void)fchmod(sink.descriptor, old.st_mode & 0777);
  sw_status status = write(&sink, context);
  if (status == SW_OK && fsync(sink.descriptor) && errno != EINVAL)
    status = system_failure("write");
  if (close(sink.descriptor) && status == SW_OK) status = system_failure("write");
  if (status == SW_OK && rename(temporary, path)) status = system_failure("create");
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
