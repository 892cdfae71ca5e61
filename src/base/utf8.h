/* Checking and mending UTF-8. */
#ifndef SWI_BASE_UTF8_H
#define SWI_BASE_UTF8_H

#include <stddef.h>

/* The bytes in the character at `text`; 0 if it is cut, overlong or no character. */
size_t swi_utf8_length(const char *text, const char *end);
/* Puts "?" for each broken character, such as one that a limit in bytes has cut. */
void swi_utf8_mend(char *text);

#endif
