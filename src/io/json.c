/* Reading JSON, and writing its strings. */
#include "io/json.h"

#include <string.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/utf8.h"

enum { END = -1 };
enum { HIGH_SURROGATE = 0xD800, LOW_SURROGATE = 0xDC00, PAST_SURROGATES = 0xE000 };

static int peek(const swi_json *json) {
  return json->next < json->end ? (unsigned char)*json->next : END;
}

static sw_status expected(const swi_json *json, const char *what) {
  return swi_fail(SW_ERR_IO, "expected %s at byte %td of the JSON text", what,
                  json->next - json->start);
}

/* Passes the next character if it is one of `set`. */
static bool take(swi_json *json, const char *set) {
  bool found = peek(json) > 0 && strchr(set, peek(json));
  json->next += found;
  return found;
}

static bool take_all(swi_json *json, const char *set) {
  const char *first = json->next;
  while (take(json, set)) continue;
  return json->next > first;
}

static bool take_word(swi_json *json, const char *word) {
  size_t length = strlen(word);
  if ((size_t)(json->end - json->next) < length || memcmp(json->next, word, length) != 0)
    return false;
  json->next += length;
  return true;
}

static void skip_space(swi_json *json) { take_all(json, " \t\n\r"); }

int swi_json_peek(swi_json *json) {
  skip_space(json);
  return peek(json);
}

static bool take_token(swi_json *json, const char *token) {
  skip_space(json);
  return take_word(json, token);
}

static void put_character(swi_text *text, uint32_t code) {
  static const unsigned char first_of_length[] = {0, 0, 0xC0, 0xE0, 0xF0};
  size_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
  char bytes[4];
  for (size_t i = length - 1; i > 0; i--, code >>= 6) bytes[i] = (char)(0x80 | (code & 0x3F));
  bytes[0] = (char)(first_of_length[length] | code);
  swi_write(text, bytes, length);
}

static sw_status read_code_unit(swi_json *json, uint32_t *unit) {
  *unit = 0;
  for (int i = 0; i < 4; i++) {
    int digit = peek(json);
    if (!take(json, "0123456789abcdefABCDEF")) return expected(json, "a hexadecimal digit");
    *unit = *unit << 4 | (uint32_t)(digit <= '9' ? digit - '0' : (digit | 0x20) - 'a' + 10);
  }
  return SW_OK;
}

/* What follows a backslash. */
static sw_status read_escape(swi_json *json) {
  static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
  int letter = peek(json);
  if (take(json, letters)) {
    swi_write(&json->string, &meanings[strchr(letters, letter) - letters], 1);
    return SW_OK;
  }
  if (!take(json, "u")) return expected(json, "an escape");
  uint32_t code, low = 0;
  SWI_TRY(read_code_unit(json, &code));
  if (code >= HIGH_SURROGATE && code < PAST_SURROGATES) {
    if (code < LOW_SURROGATE && take_word(json, "\\u")) SWI_TRY(read_code_unit(json, &low));
    if (low < LOW_SURROGATE || low >= PAST_SURROGATES) return expected(json, "a surrogate pair");
    code = 0x10000 + ((code - HIGH_SURROGATE) << 10) + (low - LOW_SURROGATE);
  }
  put_character(&json->string, code);
  return SW_OK;
}

sw_status swi_json_string(swi_json *json) {
  if (!take_token(json, "\"")) return expected(json, "a string");
  json->string.length = 0;
  while (!take(json, "\"")) {
    if (take(json, "\\")) {
      SWI_TRY(read_escape(json));
      continue;
    }
    if (peek(json) < ' ') return expected(json, "the end of a string");
    size_t length = swi_utf8_length(json->next, json->end);
    if (!length) return expected(json, "UTF-8");
    swi_write(&json->string, json->next, length);
    json->next += length;
  }
  swi_write(&json->string, "", 0); /* terminates an empty string */
  return json->string.failed ? swi_failure() : SW_OK;
}

bool swi_json_is(const swi_json *json, const char *word) {
  return json->string.length == strlen(word) && strcmp(json->string.data, word) == 0;
}

bool swi_json_has_null(const swi_json *json) {
  return strlen(json->string.data) < json->string.length;
}

static const char digits[] = "0123456789";

sw_status swi_json_size(swi_json *json, int64_t *size) {
  *size = 0;
  if (take_token(json, "0")) return SW_OK;
  const char *digit = json->next;
  if (!take_all(json, digits)) return expected(json, "a whole number that is not negative");
  for (; digit < json->next; digit++) {
    if (*size > (INT64_MAX - (*digit - '0')) / 10) return expected(json, "a number below 2^63");
    *size = *size * 10 + (*digit - '0');
  }
  return SW_OK;
}

sw_status swi_json_object(swi_json *json, swi_json_visitor visit, void *context) {
  if (!take_token(json, "{")) return expected(json, "an object");
  if (take_token(json, "}")) return SW_OK;
  do {
    SWI_TRY(swi_json_string(json));
    if (!take_token(json, ":")) return expected(json, "':'");
    SWI_TRY(visit(json, context));
  } while (take_token(json, ","));
  return take_token(json, "}") ? SW_OK : expected(json, "',' or '}'");
}

sw_status swi_json_array(swi_json *json, swi_json_visitor visit, void *context) {
  if (!take_token(json, "[")) return expected(json, "an array");
  if (take_token(json, "]")) return SW_OK;
  do {
    SWI_TRY(visit(json, context));
  } while (take_token(json, ","));
  return take_token(json, "]") ? SW_OK : expected(json, "',' or ']'");
}

static sw_status skip_number(swi_json *json) {
  take(json, "-");
  if (!take(json, "0") && !take_all(json, digits)) return expected(json, "a value");
  if (take(json, ".") && !take_all(json, digits)) return expected(json, "a digit");
  if (!take(json, "eE")) return SW_OK;
  take(json, "+-");
  return take_all(json, digits) ? SW_OK : expected(json, "a digit");
}

static sw_status skip_at_depth(swi_json *json, void *context) {
  int depth = *(const int *)context + 1;
  if (depth > SWI_MAX_JSON_DEPTH)
    return swi_fail(SW_ERR_LIMIT, "the JSON text nests more than %d deep", SWI_MAX_JSON_DEPTH);
  skip_space(json);
  if (peek(json) == '{') return swi_json_object(json, skip_at_depth, &depth);
  if (peek(json) == '[') return swi_json_array(json, skip_at_depth, &depth);
  if (peek(json) == '"') return swi_json_string(json);
  if (take_word(json, "true") || take_word(json, "false") || take_word(json, "null")) return SW_OK;
  return skip_number(json);
}

sw_status swi_json_skip(swi_json *json) { return skip_at_depth(json, &(int){0}); }

sw_status swi_json_read(const swi_source *source, int64_t offset, size_t size,
                        swi_json_visitor visit, void *context) {
  char *text = swi_malloc(size + 1);
  if (!text) return swi_failure();
  swi_json json = {.start = text, .next = text, .end = text + size};
  sw_status status = swi_source_read(source, offset, text, size);
  if (status == SW_OK) status = swi_json_object(&json, visit, context);
  if (status == SW_OK && swi_json_peek(&json) != END) status = expected(&json, "the end");
  swi_text_free(&json.string);
  swi_free(text);
  return status;
}

sw_status swi_json_put_string(swi_text *text, const char *string) {
  const char *end = string + strlen(string);
  swi_puts(text, "\"");
  for (const char *next = string; next < end;) {
    size_t length = swi_utf8_length(next, end);
    if (!length) return swi_refuse("\"%.200s\" is not UTF-8", string);
    if (*next == '"' || *next == '\\') swi_puts(text, "\\");
    if ((unsigned char)*next < ' ')
      swi_printf(text, "\\u%04x", (unsigned)*next);
    else
      swi_write(text, next, length);
    next += length;
  }
  swi_puts(text, "\"");
  return SW_OK;
}

sw_status swi_json_put_key(swi_text *text, const char *key) {
  SWI_TRY(swi_json_put_string(text, key));
  swi_puts(text, ":");
  return SW_OK;
}
