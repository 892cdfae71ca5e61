/* The vectorised inner loops of products, for each dtype and instruction set.
 *
 * They find an operand's elements through lists of offsets, not strides. So the same loops read a
 * matrix, and the windows of a convolution where they lie. Offsets and strides count elements. */
#ifndef SWI_DENSE_TILES_H
#define SWI_DENSE_TILES_H

#include "backend/dense/dense.h"
#include "backend/strided.h"

enum {
  SWI_TILE_ROWS = 6,     /* by two vectors: 12 sums, which leave 4 of 16 registers for operands */
  SWI_PANEL_BYTES = 64,  /* the most that two vectors take */
  SWI_BLOCK_DEPTH = 256, /* terms summed at a time, so that a tile's operands stay in cache */
  SWI_SHARED_WORK = 1 << 20 /* multiplications that are worth handing to another thread */
};

/* How partial sums reach a result: c = alpha sums + beta c. */
typedef struct {
  double alpha, beta;
} swi_blend;

typedef struct {
  int size;  /* of an element, in bytes */
  int width; /* the columns of a panel: two vectors */

  /* Copies b[depth[p] + j * stride], for p below k and j below `columns`, into a panel (k, width),
   * and zeroes its other columns. */
  void (*fill_panel)(int64_t k, int columns, const void *b, const int64_t *depth, int64_t stride,
                     void *panel);
  /* sums (SWI_TILE_ROWS, width) = A panel, where A[i, p] is a[rows[i] + depth[p]]. Only the first
   * `columns` are sure to be set. */
  void (*tile)(int64_t k, int columns, const void *a, const int64_t *rows, const int64_t *depth,
               const void *panel, void *sums);
  /* sums[j] = the sum over p of weights[p * stride] * b[depth[p] + j], for j below n. */
  void (*combine)(int64_t k, int64_t n, const void *weights, int64_t stride, const void *b,
                  const int64_t *depth, void *sums);
  /* sums[j] = the sum over p of x[p] * b[j * stride + p], for j below n. */
  void (*dots)(int64_t k, int64_t n, const void *x, const void *b, int64_t stride, void *sums);
  /* Blends sums (m, n) into c. Both strides lie between rows. */
  void (*blend)(int64_t m, int64_t n, const void *sums, int64_t sums_stride, swi_blend blend,
                void *c, int64_t c_stride);
  /* c[rows[i] + j * stride] = sums[i, j], for sums (m, width) and j below `columns`. */
  void (*scatter)(int64_t m, int columns, const void *sums, void *c, const int64_t *rows,
                  int64_t stride);
  /* A whole product in three plain loops. */
  void (*direct)(const swi_product *product);
} swi_tiles;

/* For a float, or an integer of 32 or 64 bits. */
const swi_tiles *swi_tiles_for(sw_dtype dtype);

#endif
