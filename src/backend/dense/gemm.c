/* The matrix product: picks a method by shape, and cuts the work into blocks that fit the caches.
 *
 * The order of each element's sum depends on the sizes and strides alone, never on the threads. */
#include <math.h>

#include <swage/settings.h>

#include "backend/dense/fortran.h"
#include "backend/dense/tiles.h"
#include "backend/kernels/isa.h"
#include "base/alloc.h"
#include "base/error.h"
#include "base/parallel.h"

enum {
  DIRECT_WORK = 100, /* multiplications up to which any preparation costs more than it saves */
  BLOCK_ROWS = 48 * SWI_TILE_ROWS,
  LEAST_BLOCK_ROWS = 8 * SWI_TILE_ROWS, /* that repay copying b into panels */
  BLOCK_BYTES = 1024,  /* of a row of a block of b, which at full depth fills half of L2 */
  VECTOR_BLOCK = 512,  /* elements of a vector result that are computed together */
  STREAMS = 8,         /* long rows that the prefetcher can follow at once */
  SHORT_ROWS = 64,     /* the most that are combined at once, where together they are one stream */
  DOT_DEPTH = 1 << 12, /* terms of an inner product that are summed before blending */
  MEMORY_COST = 16,    /* multiplications in the time that it takes to read an element */
  SLAB_RESULT = 1 << 12, /* the most elements for which slabs are used */
  SLAB_DEPTH = 1 << 10,  /* the fewest terms of one */
  MOST_SLABS = 64,
  THIN = 64 /* rows or columns, up to which BLAS is slower with a vector */
};

static double work_of(const swi_product *product) {
  return (double)product->m * (double)product->n * (double)product->k;
}

static const void *element(swi_matrix x, int64_t i, int64_t j, int size) {
  return (const char *)x.data + (i * x.row_stride + j * x.column_stride) * size;
}

static void *result_at(const swi_product *product, int64_t i, int64_t j, int size) {
  return (char *)product->c + (i * product->c_stride + j) * size;
}

static void fill_offsets(int64_t *offsets, int64_t count, int64_t stride) {
  for (int64_t i = 0; i < count; i++) offsets[i] = i * stride;
}

/* The first block of terms replaces c as the caller asked, and later ones add to it. */
static swi_blend blend_at(const swi_product *product, int64_t first_term) {
  return (swi_blend){product->alpha, first_term == 0 ? product->beta : 1};
}

/* A product with one row or one column, as y = x matrix. */
typedef struct {
  const void *x;
  int64_t x_stride, y_stride, n;
  swi_matrix matrix;
} vector_form;

static vector_form as_vector(const swi_product *p) {
  if (p->m == 1) return (vector_form){p->a.data, p->a.column_stride, 1, p->n, p->b};
  return (vector_form){p->b.data, p->b.row_stride, p->c_stride, p->m, swi_matrix_transposed(p->a)};
}

static bool suits_dots(const vector_form *form) {
  return form->matrix.row_stride == 1 && form->x_stride == 1;
}

typedef enum { DIRECT, BY_VECTOR, TILED } method;

static method method_for(const swi_product *product) {
  if (work_of(product) <= DIRECT_WORK) return DIRECT;
  if (product->m > 1 && product->n > 1) return TILED;
  vector_form form = as_vector(product);
  return suits_dots(&form) || form.matrix.column_stride == 1 || form.n == 1 ? BY_VECTOR : DIRECT;
}

typedef struct {
  const swi_product *product;
  const swi_tiles *tiles;
  method method;
  int64_t block_rows;
  char *scratch; /* `scratch_size` bytes for each worker */
  size_t scratch_size;
} job;

static void multiply_by_vector(const job *work, int64_t block) {
  const swi_product *product = work->product;
  const swi_tiles *tiles = work->tiles;
  vector_form form = as_vector(product);
  int64_t first = block * VECTOR_BLOCK, count = swi_smaller(form.n - first, VECTOR_BLOCK);
  void *y = (char *)product->c + first * form.y_stride * tiles->size;
  _Alignas(SWI_PANEL_BYTES) char sums[VECTOR_BLOCK * sizeof(double)];
  int64_t depth[SHORT_ROWS];
  int64_t combined = swi_larger(STREAMS, swi_smaller(VECTOR_BLOCK / count, SHORT_ROWS));
  fill_offsets(depth, combined, form.matrix.row_stride);

  int64_t step = suits_dots(&form) ? DOT_DEPTH : combined;
  for (int64_t p = 0; p < product->k; p += step) {
    int64_t k = swi_smaller(product->k - p, step);
    const void *x = (const char *)form.x + p * form.x_stride * tiles->size;
    const void *corner = element(form.matrix, p, first, tiles->size);
    if (suits_dots(&form))
      tiles->dots(k, count, x, corner, form.matrix.column_stride, sums);
    else
      tiles->combine(k, count, x, form.x_stride, corner, depth, sums);
    if (form.y_stride == 1)
      tiles->blend(1, count, sums, count, blend_at(product, p), y, count);
    else
      tiles->blend(count, 1, sums, 1, blend_at(product, p), y, form.y_stride);
  }
}

/* One block of c. Each block of b is copied into panels, and a is read where it lies: a tile's rows
 * stay in L1 while the panels stream from L2. */
static void multiply_tiled(const job *work, int64_t block, char *panels) {
  const swi_product *product = work->product;
  const swi_tiles *tiles = work->tiles;
  int size = tiles->size, width = tiles->width;
  int64_t row_blocks = swi_divide_up(product->m, work->block_rows);
  int64_t top = block % row_blocks * work->block_rows,
          left = block / row_blocks * (BLOCK_BYTES / size);
  int64_t bottom = swi_smaller(top + work->block_rows, product->m);
  int64_t n = swi_smaller(product->n - left, BLOCK_BYTES / size);

  int64_t a_depth[SWI_BLOCK_DEPTH], b_depth[SWI_BLOCK_DEPTH], rows[SWI_TILE_ROWS];
  fill_offsets(a_depth, swi_smaller(product->k, SWI_BLOCK_DEPTH), product->a.column_stride);
  fill_offsets(b_depth, swi_smaller(product->k, SWI_BLOCK_DEPTH), product->b.row_stride);
  _Alignas(SWI_PANEL_BYTES) char sums[SWI_TILE_ROWS * SWI_PANEL_BYTES];

  for (int64_t p = 0; p < product->k; p += SWI_BLOCK_DEPTH) {
    int64_t k = swi_smaller(product->k - p, SWI_BLOCK_DEPTH);
    for (int64_t j = 0; j < n; j += width)
      tiles->fill_panel(k, (int)swi_smaller(n - j, width), element(product->b, p, left + j, size),
                        b_depth, product->b.column_stride, panels + j * k * size);
    for (int64_t i = top; i < bottom; i += SWI_TILE_ROWS) {
      int64_t m = swi_smaller(bottom - i, SWI_TILE_ROWS);
      for (int r = 0; r < SWI_TILE_ROWS; r++)
        rows[r] = swi_smaller(r, m - 1) * product->a.row_stride;
      for (int64_t j = 0; j < n; j += width) {
        int columns = (int)swi_smaller(n - j, width);
        tiles->tile(k, columns, element(product->a, i, p, size), rows, a_depth,
                    panels + j * k * size, sums);
        tiles->blend(m, columns, sums, width, blend_at(product, p),
                     result_at(product, i, left + j, size), product->c_stride);
      }
    }
  }
}

static int64_t block_count(const job *work) {
  const swi_product *product = work->product;
  switch (work->method) {
  case DIRECT: return 1;
  case BY_VECTOR: return swi_divide_up(product->m * product->n, VECTOR_BLOCK);
  default:
    return swi_divide_up(product->m, work->block_rows) *
           swi_divide_up(product->n, BLOCK_BYTES / work->tiles->size);
  }
}

static void multiply_block(void *context, int64_t block, int worker) {
  const job *work = context;
  if (work->method == DIRECT) {
    work->tiles->direct(work->product);
  } else if (work->method == BY_VECTOR) {
    multiply_by_vector(work, block);
  } else {
    char *panels = work->scratch + (size_t)worker * work->scratch_size;
    panels += -(uintptr_t)panels % SWI_PANEL_BYTES;
    multiply_tiled(work, block, panels);
  }
}

size_t swi_gemm_scratch_size(const swi_product *product) {
  if (method_for(product) != TILED) return 0;
  int64_t row = swi_smaller(product->n * (int64_t)sw_dtype_size(product->dtype), BLOCK_BYTES);
  int64_t panels = swi_divide_up(row, SWI_PANEL_BYTES);
  /* One more row of a panel leaves room to align them. */
  return (size_t)(panels * swi_smaller(product->k, SWI_BLOCK_DEPTH) + 1) * SWI_PANEL_BYTES;
}

void swi_gemm_serial(const swi_product *product, void *scratch) {
  job work = {product, swi_tiles_for(product->dtype), method_for(product), BLOCK_ROWS, scratch, 0};
  for (int64_t block = 0, blocks = block_count(&work); block < blocks; block++)
    multiply_block(&work, block, 0);
}

/* Our loops match those of a tuned BLAS until its threads and its copies of both operands pay. */
static bool suits_blas(const swi_product *product) {
  /* A BLAS with no f32 is the untuned one that R bundles, which wide vectors beat at any size. */
  if (swi_fortran_dtype(SW_F32) != SW_F32 && swi_best_isa() >= SWI_AVX2) return false;
  if (product->m > 1 && product->n > 1) return work_of(product) >= 1 << 18;
  /* Its routines for a vector are made for matrices that are long both ways. */
  return swi_smaller(product->m * product->n, product->k) > THIN;
}

/* How many threads the product could keep busy. With a vector it waits for memory at each term. */
static int64_t shares_of(const swi_product *product) {
  double work = work_of(product) * (method_for(product) == BY_VECTOR ? MEMORY_COST : 1);
  return (int64_t)fmin(work / SWI_SHARED_WORK, INT_MAX);
}

/* A small result of many terms is one block. So threads share the terms instead, in slabs that each
 * have a result of their own. */
typedef struct {
  const swi_product *product;
  int64_t count;
  char *results, *scratch;
  size_t result_size, scratch_size;
} slabs;

static void multiply_slab(void *context, int64_t slab, int worker) {
  const slabs *all = context;
  swi_product piece = *all->product;
  int64_t first = piece.k * slab / all->count;
  piece.k = piece.k * (slab + 1) / all->count - first;
  piece.a = swi_matrix_from(piece.dtype, piece.a, 0, first);
  piece.b = swi_matrix_from(piece.dtype, piece.b, first, 0);
  piece.beta = 0;
  piece.c = all->results + (size_t)slab * all->result_size;
  piece.c_stride = piece.n;
  swi_gemm_serial(&piece, all->scratch + (size_t)worker * all->scratch_size);
}

static sw_status multiply_in_slabs(const swi_product *product, int64_t count) {
  const swi_tiles *tiles = swi_tiles_for(product->dtype);
  int workers = (int)swi_smaller(count, sw_threads());
  int64_t lines = swi_divide_up(product->m * product->n * tiles->size, SWI_PANEL_BYTES);
  slabs all = {.product = product,
               .count = count,
               .result_size = (size_t)(lines + 1) * SWI_PANEL_BYTES, /* no two share a cache line */
               .scratch_size = swi_gemm_scratch_size(product)};
  all.results = swi_malloc((size_t)count * all.result_size + (size_t)workers * all.scratch_size);
  if (!all.results) return swi_failure();
  all.scratch = all.results + (size_t)count * all.result_size;
  swi_parallel_for(count, workers, multiply_slab, &all);
  for (int64_t slab = 0; slab < count; slab++)
    tiles->blend(product->m, product->n, all.results + (size_t)slab * all.result_size, product->n,
                 (swi_blend){1, slab == 0 ? product->beta : 1}, product->c, product->c_stride);
  swi_free(all.results);
  return SW_OK;
}

sw_status swi_gemm(const swi_product *product) {
  if (suits_blas(product) && swi_blas_product(product)) return SW_OK;
  int64_t shares = shares_of(product);
  if (shares > 1 && product->m * product->n <= SLAB_RESULT && product->k >= 2 * SLAB_DEPTH)
    return multiply_in_slabs(product,
                             swi_smaller(swi_smaller(shares, product->k / SLAB_DEPTH), MOST_SLABS));
  job work = {product, swi_tiles_for(product->dtype), method_for(product), BLOCK_ROWS,
              NULL,    swi_gemm_scratch_size(product)};
  int workers = shares > 1 ? sw_threads() : 1;
  /* Blocks of equal height, and as many for each thread. */
  int64_t bands = swi_divide_up(product->m, (int64_t)BLOCK_ROWS * workers) * workers;
  int64_t tiles_per_band = swi_divide_up(product->m, swi_larger(bands, 1) * SWI_TILE_ROWS);
  work.block_rows = swi_larger(tiles_per_band * SWI_TILE_ROWS, LEAST_BLOCK_ROWS);
  int64_t blocks = block_count(&work);
  workers = (int)swi_smaller(workers, blocks);
  if (work.scratch_size) {
    work.scratch = swi_malloc((size_t)workers * work.scratch_size);
    if (!work.scratch) return swi_failure();
  }
  swi_parallel_for(blocks, workers, multiply_block, &work);
  swi_free(work.scratch);
  return SW_OK;
}
