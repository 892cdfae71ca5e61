/* A product on one thread: picks a method by the sizes and strides, and cuts the work into blocks
 * that fit the caches.
 *
 * The method fixes the order of each element's sum. So once it is picked for a whole product, the
 * result may be cut in any way, and no bit changes. */
#ifndef SWI_DENSE_BLOCKS_H
#define SWI_DENSE_BLOCKS_H

#include "backend/dense/tiles.h"

/* Scratch memory that is fit for the stack, and enough for any product. */
enum { SWI_LEAST_SCRATCH = 32 << 10 };

typedef struct {
  /* The product, or with `transposed` the one that gives c' from b' and a'. */
  swi_product shape;
  bool transposed;
  int64_t c_step; /* between the columns of that product's result */
  /* If not NULL, this computes all of `shape`, and needs no scratch memory. */
  swi_multiplier *at_once;

  const swi_tiles *tiles;
  bool by_dots, packs_a, packs_b;
  bool lower;            /* elements above the diagonal may be left out */
  int64_t width;         /* of a strip */
  int64_t rows, columns; /* the most of a block */
  int64_t depth;         /* terms that are summed before they are added to c */
  size_t scratch_size;   /* in whole vectors, to which that memory is best aligned */
} swi_method;

/* Picks a method that needs at most `room` bytes of scratch memory. It reads no address. */
void swi_pick_method(const swi_product *product, size_t room, swi_method *method);
/* Says that the factors will be in a cache. That changes no bit. */
void swi_expect_in_cache(swi_method *method);
/* The most that any method needs, for a product of this dtype and at most these sizes. */
size_t swi_most_scratch(const swi_product *product);

/* Before any of the following, the caller may shrink `rows`, `columns` and the sizes in `shape`. */

/* These use the addresses that the method was picked with. */
int64_t swi_block_count(const swi_method *method);
void swi_multiply_block(const swi_method *method, int64_t block, void *scratch);
/* All blocks in turn, of any product that is laid out like that one. */
void swi_multiply_blocks(const swi_method *method, const void *a, const void *b, void *c,
                         void *scratch);

/* The same bits by the fastest way, if the sizes are as they were. */
static inline void swi_multiply(const swi_method *method, const void *a, const void *b, void *c,
                                void *scratch) {
  if (method->at_once)
    method->at_once(&method->shape, method->transposed ? b : a, method->transposed ? a : b, c);
  else
    swi_multiply_blocks(method, a, b, c, scratch);
}

#endif
