/* The two methods of multiplying, and the choice between them.
 *
 * By strips is the usual one, after Goto and van de Geijn. A block of b stays in the second-level
 * cache while the rows of a pass over it. An operand is packed, that is copied in the order in
 * which the tiles read it, only if it is read often and lies badly.
 *
 * By dots is for a few columns, which would leave most lanes of a tile idle. Its vectors run along
 * the rows of a instead. */
#include "backend/dense/blocks.h"

#include <assert.h>
#include <stdlib.h>

enum {
  BLOCK_BYTES = 1024,               /* of a row of a packed block of b */
  BLOCK_ROWS = 40 * SWI_STRIP_ROWS, /* for which that block is packed once */
  CACHED_BYTES = 128 << 10,         /* a matrix up to this size is fast to read in any order, ... */
  NEAR_BYTES = 512,                 /* ... as is one whose lines lie no further apart */
  PAGE_BYTES = 4096,                /* lines that lie whole pages apart evict one another */
  UNCACHED_BYTES = 16 << 20,        /* a matrix of this size comes from memory, ... */
  STREAMS = 8,                      /* ... in which the prefetcher can follow so many lines */
  NEAREST_BYTES = 16 << 10,         /* what stays in the first-level cache while more passes */
  DOT_ROWS = 512,                   /* inner products that are computed together */
  FEW_COLUMNS = 3,                  /* that may go by dots */
  FEW_TERMS = 256                   /* in all, up to which starting quickly matters most */
};

static int64_t round_up(int64_t x, int64_t step) { return swi_divide_up(x, step) * step; }

/* swi_matrix_from(), for a size that is known. */
static swi_matrix from(swi_matrix x, int64_t i, int64_t j, int size) {
  x.data = (const char *)x.data + (i * x.row_stride + j * x.column_stride) * size;
  return x;
}

static void *result_at(const swi_method *method, int64_t i, int64_t j) {
  const swi_product *p = &method->shape;
  return (char *)p->c + (i * p->c_stride + j * method->c_step) * method->tiles->size;
}

/* What computes a product that is no wider than a strip. */
static swi_multiplier *multiplier_for(const swi_tiles *tiles, int64_t m, int64_t n) {
  if (2 * n <= tiles->lanes) tiles = tiles->narrow;
  const swi_tile_shapes *shapes = &tiles->shapes[(n - 1) >> __builtin_ctz((unsigned)tiles->lanes)];
  return m <= shapes->most_rows ? shapes->tile[m - 1] : tiles->strip;
}

/* Choosing */

static swi_product transpose_of(const swi_product *p) {
  swi_product transpose = *p;
  transpose.m = p->n;
  transpose.n = p->m;
  transpose.a = swi_matrix_transposed(p->b);
  transpose.b = swi_matrix_transposed(p->a);
  transpose.c_stride = 1;
  return transpose;
}

/* With several columns, the rows must be long enough to repay adding up their lanes. */
static bool suits_dots(const swi_product *p, const swi_tiles *tiles) {
  if (p->a.column_stride != 1 || p->n > p->m) return false;
  if (p->n == 1) return true;
  bool repays_packing = p->b.row_stride == 1 || p->m >= SWI_STRIP_ROWS;
  return p->n <= FEW_COLUMNS && 2 * p->n <= tiles->lanes && p->k >= 8 * p->n && repays_packing;
}

/* With a vector for a factor, loads set the pace. A load that straddles two cache lines counts
 * double, and all of the widest do unless rows are whole vectors apart. */
static void suit_loads(swi_method *method, int64_t stride, int64_t length) {
  const swi_tiles *tiles = method->tiles;
  if (stride % tiles->lanes != 0 || length <= tiles->lanes) method->tiles = tiles->narrow;
}

static void plan_dots(swi_method *method) {
  const swi_product *p = &method->shape;
  suit_loads(method, p->m > 1 ? p->a.row_stride : 0, p->k);
  int size = method->tiles->size;
  method->by_dots = true;
  method->packs_b = p->b.row_stride != 1;
  method->width = method->columns = p->n;
  method->depth = NEAREST_BYTES / size / p->n;
  method->rows = DOT_ROWS;
  if (method->packs_b)
    method->scratch_size = (size_t)(swi_smaller(p->k, method->depth) * p->n * size);
  bool plain = p->n == 1 && p->alpha == 1 && p->beta == 0 && p->c_stride == 1;
  bool few = p->m >= SWI_FEWEST_DOTS && p->m * p->k <= FEW_TERMS;
  if (plain && !method->packs_b && p->k <= method->depth)
    method->at_once = few ? method->tiles->short_column : method->tiles->column;
}

/* Whether so many lines of a matrix, `stride` apart, are slow to read across. */
static bool lie_far(int64_t lines, int64_t stride, int size) {
  int64_t bytes = llabs(stride) * size;
  return bytes > NEAR_BYTES && lines > CACHED_BYTES / bytes;
}

/* Few rows make wide tiles, though the prefetcher keeps up with long rows only in short steps. A
 * single strip is better than two, if its tiles are nearly as good. */
static int64_t strip_vectors(const swi_product *p, const swi_tiles *tiles) {
  int64_t vectors = swi_divide_up(p->n, tiles->lanes);
  if (tiles->shapes[SWI_WIDEST_STRIP - 1].most_rows == 0) return tiles->vectors;
  if (p->m == 1 && p->n * tiles->size < 2 * PAGE_BYTES)
    return swi_divide_up(vectors, swi_divide_up(vectors, SWI_WIDEST_STRIP));
  return p->m <= 2 ? SWI_WIDEST_STRIP / 2 : vectors == 3 ? 3 : tiles->vectors;
}

/* The terms to take at a time from a large matrix that is read once, where it lies. More of them
 * spare passes over c, and fewer suit the prefetcher. */
static int64_t streamed_depth(const swi_product *p, int size) {
  int64_t reuse = swi_smaller(p->m, p->n);
  bool from_memory = p->k > UNCACHED_BYTES / size / swi_larger(p->m, p->n);
  return reuse <= 2 || (from_memory && reuse <= SWI_STRIP_ROWS / 2) ? STREAMS : 4 * STREAMS;
}

static void plan_strips(swi_method *method, size_t room) {
  const swi_product *p = &method->shape;
  if (p->m == 1) suit_loads(method, p->b.row_stride, p->n);
  const swi_tiles *tiles = method->tiles;
  int size = tiles->size;
  method->width = swi_smaller(strip_vectors(p, tiles) * tiles->lanes, round_up(p->n, tiles->lanes));
  method->rows = BLOCK_ROWS;
  method->columns = round_up(BLOCK_BYTES / size, method->width);
  method->depth = SWI_BLOCK_DEPTH;

  bool roomy = room > SWI_LEAST_SCRATCH;
  bool a_far = p->m > 1 && lie_far(p->k, p->a.column_stride, size);
  bool b_far = lie_far(p->k, p->b.row_stride, size);
  /* A wide tile takes long enough over each term to hide the wait for the next. */
  bool hides_a =
      method->width * size >= 4 * SWI_VECTOR_BYTES && p->a.column_stride * size % PAGE_BYTES != 0;
  bool rereads_a = p->m > 2 && p->n > method->width;
  method->packs_a = a_far && roomy && rereads_a && !hides_a;
  method->packs_b = (p->b.column_stride != 1 && p->n > 1) ||
                    (b_far && roomy && (p->m > SWI_STRIP_ROWS || method->packs_a));
  if (method->packs_b && !roomy) {
    method->columns = method->width;
    method->depth = swi_smaller(method->depth, SWI_LEAST_SCRATCH / (method->width * size));
  } else if (!method->packs_b && (b_far || (a_far && !rereads_a))) {
    method->columns = round_up(NEAREST_BYTES / size, method->width);
    method->depth = streamed_depth(p, size);
  }
  /* Blocks of equal depth leave no short one at the end. */
  method->depth = p->k ? swi_divide_up(p->k, swi_divide_up(p->k, method->depth)) : 1;

  int64_t packed = method->packs_a ? SWI_STRIP_ROWS : 0;
  if (method->packs_b) packed += round_up(swi_smaller(p->n, method->columns), method->width);
  method->scratch_size = (size_t)(packed * method->depth * size);
  if (!packed && p->n <= method->width && p->k <= method->depth)
    method->at_once = multiplier_for(tiles, p->m, p->n);
}

void swi_pick_method(const swi_product *product, size_t room, swi_method *method) {
  assert(product->m > 0 && product->n > 0 && room >= SWI_LEAST_SCRATCH);
  const swi_tiles *tiles = swi_tiles_for(product->dtype);
  *method = (swi_method){.shape = *product, .c_step = 1, .tiles = tiles};
  swi_product transpose = transpose_of(product);
  /* The tiles write rows that lie along memory, as the transpose of a lone column may. */
  bool as_row = product->n == 1 && product->c_stride == 1 && product->a.row_stride == 1;
  bool along_b = product->n > 1 && product->b.column_stride == 1;
  if (!suits_dots(product, tiles) && (as_row || (!along_b && suits_dots(&transpose, tiles)))) {
    method->shape = transpose;
    method->transposed = true;
    method->c_step = product->c_stride;
  }
  if (suits_dots(&method->shape, tiles))
    plan_dots(method);
  else
    plan_strips(method, room);
  method->scratch_size = (size_t)round_up((int64_t)method->scratch_size, SWI_VECTOR_BYTES);
  assert(method->scratch_size <= room);
}

void swi_expect_in_cache(swi_method *method) {
  if (method->at_once == method->tiles->column) method->at_once = method->tiles->cached_column;
}

size_t swi_most_scratch(const swi_product *product) {
  int64_t size = (int64_t)sw_dtype_size(product->dtype);
  int64_t of_b = swi_smaller(product->n * size, BLOCK_BYTES) + SWI_WIDEST_STRIP * SWI_VECTOR_BYTES;
  return (size_t)((of_b + SWI_STRIP_ROWS * size) * swi_smaller(product->k + 1, SWI_BLOCK_DEPTH));
}

/* Multiplying */

/* A part of the result, and the terms in hand. */
typedef struct {
  int64_t top, left, first_term;
  int64_t m, n, k;
  swi_blend blend;
} part;

static void add_dots(const swi_method *method, const part *at, char *scratch) {
  const swi_product *p = &method->shape;
  const swi_tiles *tiles = method->tiles;
  int size = tiles->size;
  swi_matrix columns = swi_matrix_transposed(from(p->b, at->first_term, at->left, size));
  if (method->packs_b) {
    tiles->pack(at->n, at->k, columns, scratch, at->k);
    columns = swi_row_major(scratch, at->k);
  }
  _Alignas(SWI_VECTOR_BYTES) char sums[DOT_ROWS * sizeof(double)];
  /* Each column after the first should find the rows in the cache. */
  int64_t step = at->n == 1 ? at->m : round_up(NEAREST_BYTES / size / (at->k + 1) + 1, 8);
  for (int64_t i = 0; i < at->m; i += step) {
    int64_t m = swi_smaller(at->m - i, step);
    /* A few rows that are left over take some from before, to get the bits of rows among others. */
    int64_t before = p->m < SWI_FEWEST_DOTS ? 0 : swi_larger(SWI_FEWEST_DOTS - m, 0);
    const void *rows = from(p->a, at->top + i - before, at->first_term, size).data;
    for (int64_t j = 0; j < at->n; j++) {
      tiles->dots(at->k, before + m, from(columns, j, 0, size).data, rows, p->a.row_stride, sums);
      void *c = result_at(method, at->top + i, at->left + j);
      if (p->c_stride == 1)
        tiles->blend(1, m, sums + before * size, m, at->blend, c, m);
      else
        tiles->blend(m, 1, sums + before * size, 1, at->blend, c, p->c_stride);
    }
  }
}

static void add_strips(const swi_method *method, const part *at, char *scratch) {
  const swi_product *p = &method->shape;
  const swi_tiles *tiles = method->tiles;
  int64_t size = tiles->size, width = method->width, between_strips = size;
  swi_product strip = *p;
  strip.k = at->k;
  strip.beta = at->blend.beta;
  strip.b = from(p->b, at->first_term, at->left, size);
  if (method->packs_b) {
    between_strips = at->k * size;
    for (int64_t j = 0; j < at->n; j += width)
      tiles->pack(at->k, swi_smaller(at->n - j, width), from(strip.b, 0, j, size),
                  scratch + j * between_strips, width);
    strip.b = swi_row_major(scratch, width);
    scratch += round_up(at->n, width) * between_strips;
  }
  for (int64_t i = at->top, bottom = at->top + at->m; i < bottom; i += SWI_STRIP_ROWS) {
    strip.m = swi_smaller(bottom - i, SWI_STRIP_ROWS);
    int64_t n = method->lower ? swi_smaller(i + strip.m - at->left, at->n) : at->n;
    strip.a = from(p->a, i, at->first_term, size);
    if (method->packs_a && n > 0) {
      tiles->pack(at->k, strip.m, swi_matrix_transposed(strip.a), scratch, SWI_STRIP_ROWS);
      strip.a = swi_column_major(scratch, SWI_STRIP_ROWS);
    }
    for (int64_t j = 0; j < n; j += width) {
      strip.n = swi_smaller(n - j, width);
      multiplier_for(tiles, strip.m, strip.n)(&strip, strip.a.data,
                                              (const char *)strip.b.data + j * between_strips,
                                              result_at(method, i, at->left + j));
    }
  }
}

static void multiply_from(const swi_method *method, int64_t top, int64_t left, void *scratch) {
  const swi_product *p = &method->shape;
  part at = {.top = top,
             .left = left,
             .m = swi_smaller(p->m - top, method->rows),
             .n = swi_smaller(p->n - left, method->columns),
             .blend = {p->alpha, p->beta}};
  if (method->lower && left >= top + at.m) return;
  /* The first terms replace c as the caller asked, even if there are none. Later ones add to it. */
  do {
    at.k = swi_smaller(p->k - at.first_term, method->depth);
    (method->by_dots ? add_dots : add_strips)(method, &at, scratch);
    at.blend.beta = 1;
  } while ((at.first_term += at.k) < p->k);
}

int64_t swi_block_count(const swi_method *method) {
  return swi_divide_up(method->shape.m, method->rows) *
         swi_divide_up(method->shape.n, method->columns);
}

void swi_multiply_block(const swi_method *method, int64_t block, void *scratch) {
  int64_t bands = swi_divide_up(method->shape.m, method->rows);
  multiply_from(method, block % bands * method->rows, block / bands * method->columns, scratch);
}

void swi_multiply_blocks(const swi_method *method, const void *a, const void *b, void *c,
                         void *scratch) {
  swi_method aimed = *method;
  aimed.shape.a.data = method->transposed ? b : a;
  aimed.shape.b.data = method->transposed ? a : b;
  aimed.shape.c = c;
  for (int64_t left = 0; left < method->shape.n; left += method->columns)
    for (int64_t top = 0; top < method->shape.m; top += method->rows)
      multiply_from(&aimed, top, left, scratch);
}
