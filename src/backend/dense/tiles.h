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
  SWI_VECTOR_BYTES = 64, /* the most of any instruction set */
  SWI_WIDEST_STRIP = 8,  /* in vectors */
  SWI_TALLEST_TILE = 8,
  SWI_FEWEST_DOTS = 4,      /* that are computed side by side */
  SWI_STRIP_ROWS = 24,      /* a multiple of the most rows of every width */
  SWI_WINDOW_ROWS = 6,      /* of a tile of a convolution */
  SWI_BLOCK_DEPTH = 256,    /* terms summed at a time, so that a tile's operands stay in cache */
  SWI_SHARED_WORK = 1 << 20 /* multiplications that are worth handing to another thread */
};

/* How partial sums reach a result: c = alpha sums + beta c. */
typedef struct {
  double alpha, beta;
} swi_blend;

/* A matrix (m, k) whose element (i, p) is data[rows[i] + terms[p]], as the windows of a convolution
 * are. */
typedef struct {
  const void *data;
  int64_t m, k;
  const int64_t *rows, *terms;
} swi_windows;

/* Computes a product on these addresses, in place of those in `shape`. */
typedef void swi_multiplier(const swi_product *shape, const void *a, const void *b, void *c);

/* The tiles of one width. tile[i] has i + 1 rows. */
typedef struct {
  int most_rows; /* 0 if there are none */
  swi_multiplier *tile[SWI_TALLEST_TILE];
} swi_tile_shapes;

typedef struct swi_tiles {
  int size, lanes; /* the bytes of an element, and the elements of a vector */
  int vectors;     /* across the tile that does most with each load */
  /* The loops for half a vector or less, which may be these. */
  const struct swi_tiles *narrow;

  /* These are for a product whose rows lie along memory in b. shapes[v] is for rows that end in
   * their vector v. `strip` takes any number of rows, of any width that has tiles. */
  swi_tile_shapes shapes[SWI_WIDEST_STRIP];
  swi_multiplier *strip;
  /* sums[j] = the sum over p of x[p] * b[j * stride + p], for j below n. The bits are the same for
   * any n from SWI_FEWEST_DOTS. */
  void (*dots)(int64_t k, int64_t n, const void *x, const void *b, int64_t stride, void *sums);
  /* The same as a product with one column, alpha 1 and beta 0. The second does not prefetch. The
   * third also starts faster, and needs SWI_FEWEST_DOTS rows. */
  swi_multiplier *column, *cached_column, *short_column;
  /* Copies x (m, n) to rows that lie `stride` apart. */
  void (*pack)(int64_t m, int64_t n, swi_matrix x, void *to, int64_t stride);
  /* Blends sums (m, n) into c. Both strides lie between rows. */
  void (*blend)(int64_t m, int64_t n, const void *sums, int64_t sums_stride, swi_blend blend,
                void *c, int64_t c_stride);

  /* Sets sums = a panel, or adds to them if it `resumes`. Both have rows of one or two vectors. The
   * rows of `a` and of the sums go on to a multiple of SWI_WINDOW_ROWS. */
  void (*windows)(const swi_windows *a, int vectors, const void *panel, bool resumes, void *sums);
  /* sums[j] = the sum over p of weights[p * stride] * b[depth[p] + j], for j below n. */
  void (*combine)(int64_t k, int64_t n, const void *weights, int64_t stride, const void *b,
                  const int64_t *depth, void *sums);
} swi_tiles;

/* For a float, or an integer of 32 or 64 bits. */
const swi_tiles *swi_tiles_for(sw_dtype dtype);

#endif
