/* A growing string. A zeroed one is empty. A failure sticks, so writers check once, at the end. */
#ifndef SWI_BASE_TEXT_H
#define SWI_BASE_TEXT_H

#include <stdarg.h>

#include <swage/core.h>

typedef struct {
  char *data; /* NUL-terminated once anything has been written */
  size_t length, capacity;
  bool failed;
} swi_text;

void swi_write(swi_text *text, const char *bytes, size_t length);
void swi_puts(swi_text *text, const char *string);
/* Not for floats: printf follows the locale's decimal point. See swi_put_double(). */
void swi_printf(swi_text *text, const char *format, ...) SW_PRINTF(2);
void swi_vprintf(swi_text *text, const char *format, va_list args);
/* As printf's "%.*<conversion>" in the C locale. */
void swi_put_double(swi_text *text, char conversion, int precision, double value);
/* Replaces the locale's decimal point in a printed number by ".". */
void swi_fix_decimal_point(char *number);
/* Hands over the string, for swi_free(), and leaves `text` empty. NULL if a write failed. */
char *swi_text_take(swi_text *text);
void swi_text_free(swi_text *text);

#endif
