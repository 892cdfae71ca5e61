/* What the reader and the writer of safetensors share. docs/formats.md describes the format. */
#ifndef SWI_IO_SAFETENSORS_H
#define SWI_IO_SAFETENSORS_H

#include "io/elements.h"

/* The limit on a header's bytes is that of the format's own library. */
enum { SWI_MAX_HEADER_SIZE = 100000000, SWI_HEADER_LENGTH_SIZE = 8 };

/* The one key of a header that names no tensor. */
#define SWI_METADATA_KEY "__metadata__"

/* "BOOL", "I8", ... */
extern const char *const swi_tensor_tags[SWI_DTYPE_END];

/* An error if a name occurs twice. Needs a scope. */
sw_status swi_require_distinct(int count, const char *const *names, sw_status status);
/* Puts the tensor's name before the last error. */
sw_status swi_blame_tensor(const char *name);

#endif
