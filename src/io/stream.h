/* Reading and writing bytes, in a file or in the caller's memory. */
#ifndef SWI_IO_STREAM_H
#define SWI_IO_STREAM_H

#include <swage/core.h>

#include "base/system/files.h"

/* Stored numbers are little-endian, and are copied as they lie in memory. */
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "swage needs a little-endian machine"
#endif

typedef struct {
  const char *memory; /* NULL for a file */
  swi_file file;
  int64_t size;
} swi_source;

sw_status swi_source_of_memory(swi_source *source, const void *bytes, size_t size);
/* Opens a regular file. After success, close it. */
sw_status swi_source_open(swi_source *source, const char *path);
void swi_source_close(swi_source *source);
/* Reading past the end is SW_ERR_IO. */
sw_status swi_source_read(const swi_source *source, int64_t offset, void *out, size_t size);

typedef struct swi_sink swi_sink;
typedef sw_status (*swi_writer)(swi_sink *sink, const void *context);
sw_status swi_sink_write(swi_sink *sink, const void *bytes, size_t size);

/* An error if `path` is there, but is write-protected or no regular file. */
sw_status swi_require_replaceable(const char *path);
/* Has `write` fill a new file, which replaces `path` only once it is whole and on disk. */
sw_status swi_write_file(const char *path, swi_writer write, const void *context);
/* Has `write` put `needed` bytes in `out`, under the contract of sw_serialize(). */
sw_status swi_write_memory(void *out, size_t capacity, size_t *size, size_t needed,
                           swi_writer write, const void *context);

#endif
