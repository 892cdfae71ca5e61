/* A general scatter, reduced to one that works along a single axis. */
#ifndef SWI_OPS_SCATTER_H
#define SWI_OPS_SCATTER_H

#include <swage/prim.h>

#include "ir/type.h"

/* Slice i of `update` along `axis` goes to slice indices[i] of `x`. An index is -1 where the write
 * is dropped, and in range otherwise. `x` and `update` are typed, and differ only in the size of
 * that axis. */
typedef struct {
  sw_value x, indices, update;
  int axis;
  bool unique;
  swi_type result; /* the type of the caller's `x` */
} swi_flat_scatter;

/* Checks the arguments of sw_prim_scatter() in full. It needs the scope of a SWI_OP(). */
sw_status swi_flatten_scatter(sw_value x, sw_value indices, sw_value update,
                              const sw_window_axes *axes, swi_flat_scatter *flat);
/* The way back: a value in the shape of flat->x as the caller's result. */
sw_value swi_unflatten_scatter(const swi_flat_scatter *flat, sw_value scattered);

#endif
