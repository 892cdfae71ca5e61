/* The vectorised inner loops of products, for each dtype and instruction set.
 *
 * A tile is a few rows of the result, each a few vectors wide, whose sums stay in registers: every
 * term adds a multiple of a row of b to each of them. A strip is a column of tiles. An element's
 * terms are added in their order, so its bits do not depend on the tile that it falls in. Strides
 * and offsets count elements. */
#ifndef SWI_DENSE_TILES_H
#define SWI_DENSE_TILES_H

#include "backend/dense/dense.h"
#include "backend/strided.h"

enum {
  SWI_VECTOR_BYTES = 64,    /* the most of any instruction set */
  SWI_WIDEST_STRIP = 8,     /* in vectors */
  SWI_STRIP_ROWS = 24,      /* a multiple of the height of every tile */
  SWI_WINDOW_ROWS = 6,      /* of a tile of a convolution */
  SWI_BLOCK_DEPTH = 256,    /* terms summed at a time, so that a tile's operands stay in cache */
  SWI_SHARED_WORK = 1 << 20 /* multiplications that are worth handing to another thread */
};

/* How partial sums reach a result: c = alpha sums + beta c. */
typedef struct {
  double alpha, beta;
} swi_blend;

/* Computes a product on these addresses, in place of those in `shape`. */
typedef void swi_multiplier(const swi_product *shape, const void *a, const void *b, void *c);

typedef struct swi_tiles {
  int size, lanes; /* the bytes of an element, and the elements of a vector */
  int vectors;     /* across the tile that does most with each load */
  /* The loops for half a vector or less, which may be these. */
  const struct swi_tiles *narrow;

  /* strips[v] is for a product whose rows end in their vector v, and lie along memory in b. Those
   * up to `vectors` exist, and the wider ones if `has_wide_strips`. */
  swi_multiplier *strips[SWI_WIDEST_STRIP];
  bool has_wide_strips;
  /* sums[j] = the sum over p of x[p] * b[j * stride + p], for j below n. The bits are the same for
   * any n above 1. */
  void (*dots)(int64_t k, int64_t n, const void *x, const void *b, int64_t stride, void *sums);
  /* The same as a product with one column, alpha 1 and beta 0. */
  swi_multiplier *column;
  /* Copies x (m, n) to rows that lie `stride` apart. */
  void (*pack)(int64_t m, int64_t n, swi_matrix x, void *to, int64_t stride);
  /* Blends sums (m, n) into c. Both strides lie between rows. */
  void (*blend)(int64_t m, int64_t n, const void *sums, int64_t sums_stride, swi_blend blend,
                void *c, int64_t c_stride);

  /* These find elements through lists of offsets, and so read the windows of a convolution where
   * they lie. A panel has k rows of two vectors. */

  /* Copies b[depth[p] + j * stride], for j below `columns`, into a panel, and zeroes the rest. */
  void (*fill_panel)(int64_t k, int columns, const void *b, const int64_t *depth, int64_t stride,
                     void *panel);
  /* sums = A panel, where A[i, p] is a[rows[i] + depth[p]] for i below SWI_WINDOW_ROWS. Only the
   * first `columns` are sure to be set. */
  void (*windows)(int64_t k, int columns, const void *a, const int64_t *rows, const int64_t *depth,
                  const void *panel, void *sums);
  /* sums[j] = the sum over p of weights[p * stride] * b[depth[p] + j], for j below n. */
  void (*combine)(int64_t k, int64_t n, const void *weights, int64_t stride, const void *b,
                  const int64_t *depth, void *sums);
  /* c[rows[i] + j * stride] = sums[i, j], for m rows of two vectors and j below `columns`. */
  void (*scatter)(int64_t m, int columns, const void *sums, void *c, const int64_t *rows,
                  int64_t stride);
} swi_tiles;

/* For a float, or an integer of 32 or 64 bits. */
const swi_tiles *swi_tiles_for(sw_dtype dtype);

#endif
