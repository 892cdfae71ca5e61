/* Lets rlang and vctrs, as built for R 4.5, load in R 4.6, which hides these three functions. They
 * shorten a vector in place. R CMD check would still report a use of them by swage. */
#include <stddef.h>
#include <stdint.h>

/* The start of a vector, in both versions of R, on a little-endian machine. */
typedef struct {
  uint64_t flags;
  void *attributes, *next, *previous;
  ptrdiff_t length, capacity;
} vector;

void SETLENGTH(vector *x, ptrdiff_t length);
void SET_TRUELENGTH(vector *x, ptrdiff_t capacity);
void SET_GROWABLE_BIT(vector *x);

void SETLENGTH(vector *x, ptrdiff_t length) { x->length = length; }
void SET_TRUELENGTH(vector *x, ptrdiff_t capacity) { x->capacity = capacity; }
/* Bit 5 of the sixteen general ones, which start at bit 8. */
void SET_GROWABLE_BIT(vector *x) { x->flags |= UINT64_C(1) << (8 + 5); }
