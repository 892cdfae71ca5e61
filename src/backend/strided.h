/* Walking and copying strided host memory. Strides count elements, and may be zero or negative. */
#ifndef SWI_BACKEND_STRIDED_H
#define SWI_BACKEND_STRIDED_H

#include <string.h>

#include "backend/buffer.h"

static inline int64_t swi_smaller(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t swi_larger(int64_t a, int64_t b) { return a > b ? a : b; }
static inline int64_t swi_divide_up(int64_t a, int64_t b) { return (a + b - 1) / b; }

void swi_row_major_strides(sw_ints shape, int64_t *strides);
/* The strides of a host buffer, whether or not it is a view. */
void swi_buffer_strides(const swi_buffer *buffer, const swi_type *type, int64_t *strides);
/* Whether `strides` reach the same elements as row-major ones. */
bool swi_is_row_major(sw_ints shape, const int64_t *strides);

/* Copies an array of elements that are `width` bytes wide: 1, 2, 4 or 8. NULL strides mean
 * row-major. The two must not overlap. Large copies are tiled and threaded. */
void swi_copy_strided(sw_ints shape, size_t width, void *to, const int64_t *to_strides,
                      const void *from, const int64_t *from_strides);
/* memcpy(), threaded if it is large. */
void swi_copy_bytes(void *to, const void *from, size_t size);
/* Stores `count` copies of one element, threaded if they are many. */
void swi_fill_elements(void *to, const void *element, int64_t count, size_t width);
/* Copies along one axis, on the calling thread. */
void swi_copy_row(int64_t count, size_t width, void *to, int64_t to_stride, const void *from,
                  int64_t from_stride);
/* Copies the elements at `offsets` to consecutive places, on the calling thread. */
void swi_copy_from(int64_t count, size_t width, void *to, const void *from, const int64_t *offsets);

enum { SWI_WALK_ARRAYS = 3 };

/* Several arrays of one shape, seen with as few axes as their strides allow, but at least one. */
typedef struct {
  int rank, n_arrays;
  int64_t shape[SWI_MAX_RANK];
  int64_t strides[SWI_WALK_ARRAYS][SWI_MAX_RANK];
} swi_walk;

/* Keeps the order of the elements. A NULL among `strides` means row-major. */
void swi_walk_init(swi_walk *walk, sw_ints shape, int n_arrays, const int64_t *const *strides);
/* The offset in one array of the element at a row-major position. */
int64_t swi_walk_offset(const swi_walk *walk, int array, int64_t position);
/* The same for `count` positions in a row. */
void swi_walk_offsets(const swi_walk *walk, int array, int64_t position, int64_t count,
                      int64_t *offsets);

#endif
