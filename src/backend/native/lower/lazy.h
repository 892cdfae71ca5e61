/* Arrays as lowering sees them: a rule for getting the element at an index.
 *
 * Each is a strided view of a source, which is memory, a list of scalars, or a computation. So
 * broadcasts, transposes and slices cost nothing, and asking a computed array for an element inside
 * a loop fuses it into that loop. */
#ifndef SWI_NATIVE_LAZY_H
#define SWI_NATIVE_LAZY_H

#include "backend/native/form.h"

typedef struct swi_lazy swi_lazy;

typedef enum {
  /* These three have one axis. */
  SWI_SOURCE_SLAB,
  SWI_SOURCE_SCALARS,
  SWI_SOURCE_RANGE,   /* 0, 1, 2, ... */
  SWI_SOURCE_COMPUTED /* by an elementwise statement or a gather */
} swi_source_kind;

typedef struct {
  swi_source_kind kind;
  int rank;
  int depth;      /* of computations on computations */
  bool costly;    /* one of those is */
  swi_slab *slab; /* scalars get one too, once they are indexed at run time */
  int64_t count;
  swi_instr **scalars;
  swi_block *block; /* in which the scalars were made */
  const swi_stmt *stmt;
  swi_lazy *in[3];
  /* The element last computed, so that one with two uses is computed once. */
  const swi_affine *last_index;
  swi_block *last_block;
  swi_instr *last_element;
} swi_lazy_source;

/* One step along the axis is `step` along the source's axis `along`. */
typedef struct {
  int along;
  int64_t step;
} swi_lazy_axis;

struct swi_lazy {
  sw_dtype dtype;
  int rank;
  int64_t *shape;
  swi_lazy_axis *axes;
  swi_lazy_source *source;
  swi_affine *origin; /* the first element's index in the source */
};

typedef struct {
  swi_unit *unit;
  int64_t small; /* arrays with at most so many elements are scalars */
} swi_lowering;

static inline sw_ints swi_lazy_shape(const swi_lazy *x) { return (sw_ints){x->rank, x->shape}; }
int64_t swi_shape_count(sw_ints shape);
static inline int64_t swi_lazy_count(const swi_lazy *x) {
  return swi_shape_count(swi_lazy_shape(x));
}

/* Whether an array of this shape is kept as scalars. */
bool swi_is_small(const swi_lowering *l, sw_ints shape);
static inline bool swi_lazy_is_small(const swi_lowering *l, const swi_lazy *x) {
  return swi_is_small(l, swi_lazy_shape(x));
}

/* Sources */

swi_lazy *swi_lazy_over(swi_lowering *l, swi_slab *slab, sw_ints shape);
/* A new row-major array to put elements in: scalars, or else a slab. */
swi_lazy *swi_lazy_new(swi_lowering *l, sw_dtype dtype, sw_ints shape, bool scalars);
swi_lazy *swi_lazy_fill(swi_lowering *l, swi_instr *value, sw_ints shape);
swi_lazy *swi_lazy_iota(swi_lowering *l, sw_dtype dtype, sw_ints shape, int axis);
swi_lazy *swi_lazy_computed(swi_lowering *l, const swi_stmt *stmt, swi_lazy *const *in);

/* Views */

/* Axis i of `x` becomes axes[i], as in the broadcast primitive but in any order. */
swi_lazy *swi_lazy_broadcast(swi_lowering *l, const swi_lazy *x, sw_ints shape, sw_ints axes);
swi_lazy *swi_lazy_transpose(swi_lowering *l, const swi_lazy *x, sw_ints perm);
/* Along `axis`, the `size` elements at start, start + step, ... */
swi_lazy *swi_lazy_slice(swi_lowering *l, const swi_lazy *x, int axis, swi_affine start,
                         int64_t size, int64_t step);
/* The slice at `position` along axis 0, without that axis. */
swi_lazy *swi_lazy_row(swi_lowering *l, const swi_lazy *x, swi_affine position);
/* Copies `x` if no view will do. */
swi_lazy *swi_lazy_reshape(swi_lowering *l, swi_lazy *x, sw_ints shape);

/* Elements */

swi_instr *swi_lazy_get(swi_lowering *l, const swi_lazy *x, const swi_affine *index);
/* The first element. */
swi_instr *swi_lazy_item(swi_lowering *l, const swi_lazy *x);
/* Sets an element of a view of swi_lazy_new(), if `guard` is true or NULL. */
void swi_lazy_put(swi_lowering *l, const swi_lazy *x, const swi_affine *index, swi_instr *value,
                  swi_instr *guard);
/* Where an element is in a source with one axis. */
swi_affine swi_lazy_address(swi_lowering *l, const swi_lazy *x, const swi_affine *index);
/* An integer of any dtype as an i64 in [0, highest]. */
swi_instr *swi_clamp_index(swi_unit *unit, swi_instr *index, int64_t highest);

/* Whole arrays */

void swi_lazy_assign(swi_lowering *l, const swi_lazy *to, const swi_lazy *from);
/* A new row-major copy: scalars if it is small, else in a slab. */
swi_lazy *swi_lazy_copy(swi_lowering *l, const swi_lazy *x);
/* `x`, or a copy if it takes much to compute: for a nest that cannot be vectorised. */
swi_lazy *swi_lazy_ready(swi_lowering *l, swi_lazy *x);
/* `x` in a slab, row-major: itself if it is. */
swi_lazy *swi_lazy_dense(swi_lowering *l, swi_lazy *x);

/* Visits every index of a shape:
 *
 *   for (swi_tour tour = swi_tour_over(l, shape, unrolled); swi_tour_next(&tour);) ...
 *
 * The body runs once per index if `unrolled`, and else once, inside a new nest. */
typedef struct {
  swi_unit *unit;
  sw_ints shape;
  bool unrolled;
  int64_t visited;
  swi_instr *nest;
  const swi_affine *index;
} swi_tour;

swi_tour swi_tour_over(swi_lowering *l, sw_ints shape, bool unrolled);
bool swi_tour_next(swi_tour *tour);

#endif
