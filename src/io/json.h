/* As much of JSON (RFC 8259) as a file header needs: a strict reader that works in one pass, and a
 * writer of strings. Malformed text is SW_ERR_IO. */
#ifndef SWI_IO_JSON_H
#define SWI_IO_JSON_H

#include "base/text.h"
#include "io/stream.h"

enum { SWI_MAX_JSON_DEPTH = 64 };

/* Set the three pointers, and free `string` at the end. */
typedef struct {
  const char *start, *next, *end;
  swi_text string; /* the string or key last read, decoded */
} swi_json;

/* Each of these reads one value. An object or an array calls `visit` to read each of its own, which
 * for an object finds the key in json->string. */
typedef sw_status (*swi_json_visitor)(swi_json *json, void *context);
sw_status swi_json_object(swi_json *json, swi_json_visitor visit, void *context);
sw_status swi_json_array(swi_json *json, swi_json_visitor visit, void *context);
sw_status swi_json_string(swi_json *json);
/* A whole number, from 0 to INT64_MAX. */
sw_status swi_json_size(swi_json *json, int64_t *size);
sw_status swi_json_skip(swi_json *json);

/* Reads `size` bytes from `offset` that hold one object and nothing else. */
sw_status swi_json_read(const swi_source *source, int64_t offset, size_t size,
                        swi_json_visitor visit, void *context);

/* The first character of the next value, or -1. */
int swi_json_peek(swi_json *json);
/* Whether json->string is `word`. */
bool swi_json_is(const swi_json *json, const char *word);
/* Whether json->string holds a null character, so that C would take it to end early. */
bool swi_json_has_null(const swi_json *json);

/* Appends `string` in quotes; an error if it is not UTF-8. */
sw_status swi_json_put_string(swi_text *text, const char *string);
/* The same, and a colon. */
sw_status swi_json_put_key(swi_text *text, const char *key);

#endif
