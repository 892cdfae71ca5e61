/* A *sketch* is what the analysis can tell of an array. Either all its elements are known, or it
 * has a set for each element. */
#ifndef SWI_TRANSFORM_SPARSITY_SKETCH_H
#define SWI_TRANSFORM_SPARSITY_SKETCH_H

#include "backend/kernels/table.h"
#include "ir/graph.h"
#include "transform/sparsity/sets.h"

/* A zeroed one has the set of zero throughout. */
typedef struct {
  /* A reference to the elements, or to their sets as i32. NULL if the sketch is *uniform*: all are
   * equal to `element`. That is always so for an array of one element, or of none. */
  swi_buffer *buffer;
  swi_scalar element;
  bool known;
  bool padding; /* no run reads the array, so any other sketch may stand for it */
  /* If not 0, both sides of the branch at that depth share the buffer. An update then unites the
   * old sets with the new ones, in place. To add to a set is safe whoever else reads it. */
  unsigned char shared_at;
} swi_sketch;

static inline swi_sketch swi_uniform_sets(swi_set set) {
  swi_sketch sketch = {0};
  sketch.element.i32 = set;
  return sketch;
}
static inline swi_sketch swi_uniformly_known(swi_scalar element) {
  return (swi_sketch){.element = element, .known = true};
}
static inline bool swi_same_sketch(const swi_sketch *a, const swi_sketch *b) {
  return a->known == b->known && a->buffer == b->buffer &&
         (a->buffer || a->element.bits == b->element.bits);
}

static inline swi_sketch swi_copy_sketch(const swi_sketch *x) {
  if (x->buffer) swi_buffer_retain(x->buffer);
  return *x;
}
/* Leaves `x` without its buffer. */
static inline swi_sketch swi_move_sketch(swi_sketch *x) {
  swi_sketch moved = *x;
  x->buffer = NULL;
  return moved;
}
/* Releases what `x` held. */
static inline void swi_replace_sketch(swi_sketch *x, swi_sketch other) {
  if (x->buffer) swi_buffer_release(x->buffer);
  *x = other;
}

/* The dtype of the buffer, for an array of `type`. */
static inline sw_dtype swi_stored_dtype(const swi_sketch *x, const swi_type *type) {
  return x->known ? type->dtype : SW_I32;
}
/* The set of a uniform sketch. */
static inline swi_set swi_only_set(const swi_sketch *x, sw_dtype dtype) {
  if (!x->known) return x->element.i32;
  bool is_zero = dtype == SW_F64 ? x->element.f64 == 0 : x->element.bits == 0;
  return is_zero ? SWI_SET_OF_ZERO : SWI_EMPTY_SET;
}
/* The set at a position of a sketch that has been through swi_as_sets(). */
static inline swi_set swi_set_at(const swi_sketch *x, int64_t position) {
  return x->buffer ? ((const swi_set *)x->buffer->data)[position] : x->element.i32;
}

/* Takes over the reference to a host buffer. */
swi_sketch swi_sketch_of(swi_buffer *buffer, bool known, const swi_type *type);
/* The element at an offset in the buffer, as a uniform sketch. */
swi_sketch swi_sketch_at(const swi_sketch *x, sw_dtype dtype, int64_t offset);

/* The rest change a sketch in place. It stays valid on failure. */

/* Gives it a buffer even if it is uniform, for a kernel. */
sw_status swi_expand_sketch(swi_sketch *x, const swi_type *type);
sw_status swi_compact_sketch(swi_sketch *x, const swi_type *type);
/* Makes it row-major sets. Of known elements that keeps only which are zero. */
sw_status swi_as_sets(swi_sketch *x, const swi_type *type);
/* Gives it a row-major buffer that may be written, and returns the memory; NULL on failure. */
void *swi_own_sketch(swi_sketch *x, const swi_type *type);
/* Makes it `count` sets that are yet to be written, and returns them; NULL on failure. */
swi_set *swi_blank_sets(swi_sketch *x, int64_t count);

/* These take row-major sets, and give them. */

/* Makes it uniform if it can be. */
void swi_settle_sets(swi_sketch *x, int64_t count);
/* From (outer, size, inner) to (outer, inner), as a sum. */
sw_status swi_fold_sets(swi_sets *sets, swi_sketch *x, swi_extents extents);
/* From (outer, inner) to (outer, size, inner), as a broadcast. */
sw_status swi_repeat_sets(swi_sketch *x, swi_extents extents);
/* Makes `x` the sum, or the product, of itself and `y`. */
sw_status swi_add_sets(swi_sets *sets, swi_sketch *x, const swi_sketch *y, int64_t count);
sw_status swi_multiply_sets(swi_sets *sets, swi_sketch *x, const swi_sketch *y, int64_t count);

/* Makes `x` a sketch that holds for either array. It may change `y` too. */
sw_status swi_merge_sketches(swi_sets *sets, swi_sketch *x, swi_sketch *y, const swi_type *type);

#endif
