/* What the files that write C share: lines, names and expressions. Nothing here jumps; a failure
 * sticks to the text. */
#ifndef SWI_NATIVE_LISTING_H
#define SWI_NATIVE_LISTING_H

#include "backend/math/source.h"
#include "backend/native/emit/emit.h"

/* The numbers of values and slabs within the function of a nest, by id. They count from 1 in the
 * order of appearance, so that equal nests read alike. */
typedef struct {
  int *values, *slabs;
} swi_nest_names;

/* The text of one function. */
typedef struct {
  swi_text text;
  int depth;
  const swi_nest_names *in_nest; /* NULL elsewhere, where names are ids */
} swi_listing;

/* Appends indented text and a newline. Besides %d, %s and %L (an int64_t), the format takes
 *
 *   %T  a dtype, as its C type        %V  a value, as its name or its constant
 *   %A  an affine form                %P  a slab, as its pointer
 *   %E  a slab, then an affine form: that element
 *
 * A line that ends in "{" indents those after it, until one that starts with "}". */
void swi_line(swi_listing *w, const char *format, ...);
/* The same in pieces: the start of a line, and more of it. The last piece ends in "\n". */
void swi_line_start(swi_listing *w, const char *format, ...);
void swi_line_more(swi_listing *w, const char *format, ...);

/* Ends the name of a costly scalar function where it need not be inlined. The capital ends the
 * name that swi_math_define() looks for. */
#define SWI_WRAPPER_SUFFIX "Call"

/* Whether a nest has this as C's `?:`. Besides ifelse, it is how a bool becomes a float there: gcc
 * 12 has no vector form of that cast, and would leave the whole loop scalar. */
bool swi_selects_in_nest(const swi_instr *op);
/* A value's definition, or a plain store. */
void swi_write_scalar(swi_listing *w, const swi_instr *instr);
/* What an axis of a loop or nest ends at. */
swi_affine swi_axis_end(const swi_instr *owner, const swi_instr *axis, swi_term *room);
/* Opens the loop over an axis, and closes `count` loops. */
void swi_open_axis(swi_listing *w, const swi_instr *owner, const swi_instr *axis);
void swi_close_blocks(swi_listing *w, int count);

/* The statements of a nest's function. */
void swi_write_nest(swi_listing *w, const swi_instr *nest);
/* All that must come before `code`, which holds the functions. */
void swi_write_prelude(swi_text *source, const char *code, bool standalone);

#endif
