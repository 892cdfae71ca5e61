/* Rearranging the axes of typed values, for the functions that work along or over them. Axes are
 * resolved already. */
#ifndef SWI_OPS_LAYOUT_H
#define SWI_OPS_LAYOUT_H

#include "runtime/bind.h"

/* The reshape primitive, in the element order of `convention`. */
sw_value swi_reshape_as(sw_value x, sw_ints shape, sw_convention convention);
sw_value swi_flatten_as(sw_value x, sw_convention convention);

/* The axes that a function reduces, and what is left of the array. */
typedef struct {
  const swi_type *type;  /* of the whole array */
  swi_axes axes, others; /* both ascending */
  int64_t count;         /* of the elements that go into each result */
} swi_reduction;

/* Resolves a caller's `axes`. NULL for `type` passes on the last error. */
sw_status swi_reduction_init(swi_reduction *over, const swi_type *type, sw_ints axes);
sw_value swi_reduce_by(swi_prim prim, sw_value x, const swi_reduction *over);
/* Repeats a reduced value along the reduced axes, to the shape of the whole array. */
sw_value swi_spread(sw_value reduced, const swi_reduction *over);
/* With SW_KEEP_AXES, gives a reduced value the reduced axes back at size 1. It may have axes of its
 * own in front. */
sw_value swi_restore_axes(sw_value reduced, const swi_reduction *over, unsigned flags);
/* The other axes of `x`, then one that pools the reduced ones in the order of `convention`. */
sw_value swi_pool(sw_value x, const swi_reduction *over, sw_convention convention);

/* The sizes of some axes. */
swi_axes swi_sizes_at(const swi_type *type, sw_ints axes);
/* The shape of `type` with the axes [first, end) merged into one. */
swi_axes swi_merge_axes(const swi_type *type, int first, int end);

#endif
