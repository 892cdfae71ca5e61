/* The vectorised loops at the leaves of the recursive factorisations, for each dtype and
 * instruction set. All the rest of their arithmetic is in products.
 *
 * Each works in place on *lines*, which are rows or columns that were copied to scratch memory and
 * padded with zeros to whole vectors. Strides count elements. */
#ifndef SWI_DENSE_LEAVES_H
#define SWI_DENSE_LEAVES_H

#include "backend/dense/dense.h"

enum { SWI_LEAF = 32 }; /* the most lines */

typedef struct {
  int lanes;
  /* Forward substitution with the lower triangle of `a`, on a line of sides for each unknown. */
  void (*substitute)(int64_t order, int64_t sides, swi_matrix a, bool unit_diagonal, void *lines,
                     int64_t stride);
  /* The same for one side, where it lies. */
  void (*substitute_one)(int64_t order, swi_matrix a, bool unit_diagonal, void *side, int64_t step);
  /* Makes the columns of a lower triangle those of its Cholesky factor, with zeros above. False if
   * there is none. */
  bool (*cholesky)(int64_t order, void *lines, int64_t stride);
  /* The LU factors of n columns of m >= n elements. As in LAPACK, a column with no pivot is left as
   * it is. */
  void (*lu)(int64_t m, int64_t n, void *lines, int64_t stride, int32_t *swaps);
  /* Exchanges two runs of elements. These need no padding. */
  void (*swap)(int64_t count, void *a, void *b);
} swi_leaves;

/* For a float. */
const swi_leaves *swi_leaves_for(sw_dtype dtype);

#endif
