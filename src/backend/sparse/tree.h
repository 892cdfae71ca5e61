/* What an order of elimination makes of a pattern: the elimination tree, and the number of nonzeros
 * in each column of the factor. Time and memory are near-linear in the pattern's size, however
 * large the factor would be.
 *
 * A *step* is a position in the order. The parent of a step is the first row below the diagonal in
 * its column of the factor, and all other rows of that column are its further ancestors. */
#ifndef SWI_SPARSE_TREE_H
#define SWI_SPARSE_TREE_H

#include "backend/sparse/sparse.h"

enum { SWI_NO_STEP = -1 };

typedef struct {
  int32_t size;
  /* Both triangles without the diagonal, by columns. */
  int64_t *starts;
  int32_t *neighbours;
  /* The column of each step, and the step of each column. */
  int32_t *order, *step;
  /* For each step. `below` counts the nonzeros under the diagonal. */
  int32_t *parent, *below;
  int32_t *spare[2];
} swi_elimination;

/* Also on failure, it is for swi_elimination_free(). */
sw_status swi_elimination_new(swi_pattern pattern, swi_elimination *e);
void swi_elimination_free(swi_elimination *e);

/* An error unless `order` has each column once. */
sw_status swi_check_order(swi_elimination *e);
/* Fills in all else from `order`. It rearranges that into a postorder of the tree, in which each
 * subtree is a run of steps; the factor keeps its nonzeros. */
void swi_eliminate(swi_elimination *e);
/* Moves each step k to to[k], which must keep children before parents, and may be spare[0]. */
void swi_move_steps(swi_elimination *e, const int32_t *to);

#endif
