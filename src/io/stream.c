/* Sources and sinks of bytes, and replacing a file in one step. */
#include "io/stream.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "base/context.h"
#include "base/error.h"
#include "base/system/process.h"

/* Between two pieces, long work can be cancelled. */
enum { PIECE = 1 << 24 };

struct swi_sink {
  char *memory; /* the next byte; NULL for a file */
  swi_file file;
};

static sw_status system_failure(const char *action) {
  return swi_fail(SW_ERR_IO, "cannot %s: %s", action, strerror(errno));
}

static sw_status require_regular(const swi_file_facts *facts) {
  if (facts->kind == SWI_REGULAR_FILE) return SW_OK;
  return swi_fail(SW_ERR_IO, "%snot a regular file", facts->kind == SWI_FOLDER ? "a folder, " : "");
}

sw_status swi_source_of_memory(swi_source *source, const void *bytes, size_t size) {
  if ((!bytes && size) || size > INT64_MAX)
    return swi_refuse("there are no %zu bytes to read", size);
  *source = (swi_source){.memory = bytes ? bytes : "", .size = (int64_t)size};
  return SW_OK;
}

sw_status swi_source_open(swi_source *source, const char *path) {
  *source = (swi_source){0};
  if (!swi_open_file(path, &source->file)) return system_failure("open");
  swi_file_facts facts;
  sw_status status =
      swi_describe_file(source->file, &facts) ? require_regular(&facts) : system_failure("open");
  if (status == SW_OK)
    source->size = facts.size;
  else
    swi_source_close(source);
  return status;
}

void swi_source_close(swi_source *source) {
  if (!source->memory) (void)swi_close_file(source->file);
}

sw_status swi_source_read(const swi_source *source, int64_t offset, void *out, size_t size) {
  if (offset > source->size || size > (uint64_t)(source->size - offset))
    return swi_fail(SW_ERR_IO, "cut short: it has only %lld bytes", (long long)source->size);
  if (source->memory) {
    if (size) memcpy(out, source->memory + offset, size);
    return SW_OK;
  }
  for (size_t done = 0; done < size;) {
    SWI_TRY(swi_poll_cancel());
    int64_t count = swi_read_some(source->file, offset + (int64_t)done, (char *)out + done,
                                  size - done < PIECE ? size - done : PIECE);
    if (count == 0) return swi_fail(SW_ERR_IO, "cut short while it was being read");
    if (count < 0) return system_failure("read");
    done += (size_t)count;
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
    int64_t count = swi_write_some(sink->file, (const char *)bytes + done,
                                   size - done < PIECE ? size - done : PIECE);
    if (count < 0) return system_failure("write");
    done += (size_t)count;
  }
  return SW_OK;
}

/* A new file in the folder of `path`, since a rename cannot leave its file system. Sets errno on
 * failure. */
static bool create_beside(const char *path, char name[SWI_PATH_SIZE], swi_file *file) {
  static atomic_uint serial;
  do {
    if (snprintf(name, SWI_PATH_SIZE, "%.*s.swage-%lld-%u.tmp", swi_folder_length(path), path,
                 (long long)swi_process_id(), atomic_fetch_add(&serial, 1)) >= SWI_PATH_SIZE)
      return errno = ENAMETOOLONG, false;
    if (swi_create_file(name, file)) return true;
  } while (errno == EEXIST);
  return false;
}

/* A rename asks only whether the folder may be written. Root may write to any file, but one that
 * nobody may write to is meant to stay. */
sw_status swi_require_replaceable(const char *path) {
  swi_file_facts facts;
  if (!swi_describe_path(path, &facts)) return errno == ENOENT ? SW_OK : system_failure("create");
  SWI_TRY(require_regular(&facts));
  if (facts.write_protected)
    return swi_fail(SW_ERR_IO, "cannot write: the file is write-protected");
  return swi_may_write(path) ? SW_OK : system_failure("write");
}

sw_status swi_write_file(const char *path, swi_writer write, const void *context) {
  SWI_TRY(swi_require_replaceable(path));
  char end[SWI_PATH_SIZE], temporary[SWI_PATH_SIZE];
  swi_sink sink = {0};
  if (!swi_follow_links(path, end) || !create_beside(end, temporary, &sink.file))
    return system_failure("create");
  swi_take_after(sink.file, end);
  sw_status status = write(&sink, context);
  if (status == SW_OK && !swi_sync_file(sink.file)) status = system_failure("write");
  if (!swi_close_file(sink.file) && status == SW_OK) status = system_failure("write");
  if (status == SW_OK && !swi_rename(temporary, end)) status = system_failure("create");
  if (status != SW_OK) (void)swi_remove(temporary);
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
