/* Showing arrays: as text now, or while a program runs.
 *
 * A vector is a column. From three axes on, each block covers the last two. The footer gives the
 * type. Under the R convention a header line names the class, and positions count from 1. */
#ifndef SWAGE_PRINT_H
#define SWAGE_PRINT_H

#include "value.h"

/* Zero means the default, and a negative limit none. See SW_OPTIONS(). */
typedef struct sw_format_options {
  size_t struct_size;
  int max_rows;       /* lines of elements in all; 30 by default */
  int max_rows_slice; /* in one block; max_rows by default */
  int max_width;      /* characters, past which a block is split by columns; 85 by default */
  bool omit_header;
} sw_format_options;

/* Text: the printed form of an array or a bare value, ending in a newline. `options` may be NULL.
 */
SW_API sw_value sw_format(sw_value x, const sw_format_options *options);

/* Prints `x` now, or in a trace each time that the program gets there, and returns it. Prints
 * appear in program order. */
SW_API sw_value sw_print(sw_value x);
#define sw_print(x) sw_print(SW_VALUE(x))

/* Receives the whole text of one print. It may be called from any thread, one call at a time, and
 * must not call the library. */
typedef void (*sw_printer)(const char *text, void *data);
/* Sets where sw_print() writes, for the whole process. NULL restores the default: standard output,
 * or nowhere in a library built with SWI_NO_STDIO. */
SW_API void sw_set_printer(sw_printer printer, void *data);
/* Sets the limits that sw_print() uses, for the whole process. NULL restores the defaults. */
SW_API sw_status sw_set_print_options(const sw_format_options *options);

#endif
