/* Checking and mending UTF-8. */
#include "base/utf8.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static bool is_continuation(char byte) { return (byte & 0xC0) == 0x80; }

size_t swi_utf8_length(const char *text, const char *end) {
  static const uint32_t least_of_length[] = {0, 0, 0x80, 0x800, 0x10000};
  uint32_t code = (unsigned char)text[0];
  if (code < 0x80) return 1;
  size_t length = code >= 0xF0 ? 4 : code >= 0xE0 ? 3 : 2;
  if (code < 0xC0 || code >= 0xF8 || (size_t)(end - text) < length) return 0;
  code &= 0x7FU >> length;
  for (size_t i = 1; i < length; i++) {
    if (!is_continuation(text[i])) return 0;
    code = code << 6 | (text[i] & 0x3F);
  }
  bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  return code >= least_of_length[length] && code <= 0x10FFFF && !surrogate ? length : 0;
}

void swi_utf8_mend(char *text) {
  const char *next = text, *end = text + strlen(text);
  while (next < end) {
    size_t length = swi_utf8_length(next, end);
    if (length) {
      while (length--) *text++ = *next++;
    } else {
      *text++ = '?';
      while (is_continuation(*++next)) continue;
    }
  }
  *text = '\0';
}
