/* As much of JSON (RFC 8259) as a file header needs: a strict reader that works in one pass, and a
 * writer of strings. Malformed text is SW_ERR_IO. */
#ifndef SWI_IO_JSON_H
#define SWI_IO_JSON_H

#include "base/text.h"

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

/* Checks that only white space is left. */
sw_status swi_json_finish(swi_json *json);
/* Whether json->string is `word`. */
bool swi_json_is(const swi_json *json, const char *word);

/* Appends `string` in quotes. False if it is not UTF-8. */
bool swi_json_put_string(swi_text *text, const char *string);

#endif
