/* What the readers and the writer of safetensors share. docs/formats.md describes the format.
 * Everything here needs a scope. */
#ifndef SWI_IO_SAFETENSORS_H
#define SWI_IO_SAFETENSORS_H

#include "io/elements.h"
#include "io/json.h"
#include "io/names.h"

/* The limit on a header's bytes is that of the format's own library. */
enum { SWI_MAX_HEADER_SIZE = 100000000, SWI_HEADER_LENGTH_SIZE = 8 };

/* The one key of a header that names no tensor. */
#define SWI_METADATA_KEY "__metadata__"
/* The key in the metadata whose value says how the tensors nest. */
#define SWI_OUTLINE_KEY "swage.tree"

/* safetensors_write.c */

/* "BOOL", "I8", ... */
extern const char *const swi_tensor_tags[SWI_DTYPE_END];
/* An error with `status` if a tensor's name occurs twice. */
sw_status swi_require_distinct(int count, const char *const *names, sw_status status);
/* Puts the tensor's name before the last error. */
sw_status swi_blame_tensor(const char *name);

/* safetensors_read.c */

/* Checks a header against its source, and adds the entries of its metadata. Then reads the arrays
 * into the named list *tensors, unless that is NULL. */
sw_status swi_read_tensors(const swi_source *source, swi_entries *metadata, sw_value *tensors);

/* recognise.c */

/* SW_OK if the source may be safetensors. Otherwise the error says what it is. *is_json, if given,
 * tells whether it is JSON text, which is then no error. */
sw_status swi_recognise(const swi_source *source, bool *is_json);

/* shards.c */

/* As swi_read_tensors(), for all the shards of the index that was opened from `path`. */
sw_status swi_read_shards(const swi_source *index, const char *path, swi_entries *metadata,
                          sw_value *tensors);

/* nesting.c */

/* A named list of the leaves of `tree`, under dotted names. *outline becomes JSON text that says
 * how they nest, or NULL if they do not. */
sw_value swi_unnest(const swi_list *tree, const char **outline);
/* The inverse. An outline that does not fit the tensors leaves them flat. */
sw_value swi_nest(sw_value tensors, const char *outline);

#endif
