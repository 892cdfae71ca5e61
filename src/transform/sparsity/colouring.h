/* Colouring the columns of a sparse matrix, so that its products with one vector for each colour
 * give all its entries. That vector is 1 at the columns of the colour, and 0 elsewhere. */
#ifndef SWI_TRANSFORM_SPARSITY_COLOURING_H
#define SWI_TRANSFORM_SPARSITY_COLOURING_H

#include "transform/sparsity/rows.h"

/* In scratch memory. */
typedef struct {
  int32_t n_colours, n_rows, n_columns;
  int32_t *colours; /* per column */
  int32_t *ranks;   /* per column of a symmetric matrix: when its turn came. Otherwise NULL. */
} swi_colouring;

/* Both can be cancelled. */
sw_status swi_colour(const swi_rows *rows, swi_colouring *colouring);
sw_status swi_colour_symmetric(const swi_rows *rows, swi_colouring *colouring);

/* The number of elements in all products. */
static inline int64_t swi_compressed_size(const swi_colouring *c) {
  return (int64_t)c->n_colours * c->n_rows;
}
/* Where an entry is among those. */
static inline int64_t swi_compressed_position(const swi_colouring *c, int32_t row, int32_t column) {
  bool mirrors = c->ranks && c->ranks[row] < c->ranks[column];
  return (int64_t)c->colours[mirrors ? row : column] * c->n_rows + (mirrors ? column : row);
}

#endif
