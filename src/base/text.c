/* Growing strings. */
#include "base/text.h"

#include <stdio.h>
#include <string.h>

#include "base/alloc.h"

/* Makes room for `extra` bytes and a NUL. */
static bool reserve(swi_text *text, size_t extra) {
  if (text->failed) return false;
  if (text->length + extra < text->capacity) return true;
  size_t capacity = 2 * text->capacity + extra + 64;
  char *data = swi_realloc(text->data, 1, capacity);
  if (!data) {
    text->failed = true;
    return false;
  }
  text->data = data;
  text->capacity = capacity;
  return true;
}

void swi_write(swi_text *text, const char *bytes, size_t length) {
  if (!reserve(text, length)) return;
  if (length) memcpy(text->data + text->length, bytes, length);
  text->length += length;
  text->data[text->length] = '\0';
}

void swi_puts(swi_text *text, const char *string) { swi_write(text, string, strlen(string)); }

void swi_vprintf(swi_text *text, const char *format, va_list args) {
  if (!reserve(text, 0)) return;
  va_list again;
  va_copy(again, args);
  size_t room = text->capacity - text->length;
  int length = vsnprintf(text->data + text->length, room, format, args);
  if (length < 0) text->failed = true;
  if (length >= 0 && (size_t)length >= room && reserve(text, (size_t)length))
    (void)vsnprintf(text->data + text->length, (size_t)length + 1, format, again);
  if (!text->failed) text->length += (size_t)length;
  va_end(again);
}

void swi_printf(swi_text *text, const char *format, ...) {
  va_list args;
  va_start(args, format);
  swi_vprintf(text, format, args);
  va_end(args);
}

void swi_fix_decimal_point(char *number) {
  static const char plain[] = "0123456789+-abcdefinpxABCDEFINPX";
  char *point = number + strspn(number, plain);
  if (!*point) return;
  const char *rest = point + strcspn(point, plain);
  *point = '.';
  memmove(point + 1, rest, strlen(rest) + 1);
}

void swi_put_double(swi_text *text, char conversion, int precision, double value) {
  char format[] = {'%', '.', '*', conversion, '\0'}, number[400];
  (void)snprintf(number, sizeof number, format, precision, value);
  swi_fix_decimal_point(number);
  swi_puts(text, number);
}

char *swi_text_take(swi_text *text) {
  swi_write(text, "", 0);
  char *data = text->data;
  if (text->failed) {
    swi_out_of_memory(text->capacity);
    swi_free(data);
    data = NULL;
  }
  *text = (swi_text){0};
  return data;
}

void swi_text_free(swi_text *text) {
  swi_free(text->data);
  *text = (swi_text){0};
}
