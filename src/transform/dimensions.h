/* Dimension analysis: finds the axes along which a loop can be cut into loops that never meet.
 *
 * Each statement ties axes of its operands to axes of its results, as `y = x + z` does for all of
 * them and `y = x w` does for the rows of x and y. A *dimension* is a class of axes that are tied
 * together (by union-find, as in sharding propagation). A statement that works along an axis, such
 * as a sum or a slice, *fixes* its dimension. Along one that nothing fixes, position i of each
 * array depends only on position i of the others, and on arrays that lack the dimension. */
#ifndef SWI_TRANSFORM_DIMENSIONS_H
#define SWI_TRANSFORM_DIMENSIONS_H

#include "ir/graph.h"

typedef struct swi_dimension swi_dimension;

/* It starts as zeros. */
typedef struct {
  swi_map axes; /* by node */
  swi_arena arena;
} swi_dimensions;

/* For the operands and results of one statement, and all the nodes inside it. */
sw_status swi_find_dimensions(swi_dimensions *found, const swi_stmt *stmt);
void swi_dimensions_free(swi_dimensions *found);

/* NULL if it is fixed, or if some array has it twice. */
const swi_dimension *swi_free_dimension(const swi_dimensions *found, const swi_node *node,
                                        int axis);
/* The axis of `node` that belongs to a free dimension, or -1. */
int swi_axis_in(const swi_dimensions *found, const swi_dimension *dimension, const swi_node *node);

#endif
