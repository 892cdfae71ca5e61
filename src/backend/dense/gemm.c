/* The matrix product: shares the blocks of blocks.h between threads.
 *
 * Each block packs what it reads, so no thread waits for another, and they take blocks as they
 * come. The order of each element's sum depends on the sizes and strides alone. */
#include <limits.h>
#include <math.h>

#include <swage/settings.h>

#include "backend/dense/blocks.h"
#include "backend/dense/copy.h"
#include "base/error.h"
#include "base/parallel.h"

enum {
  MEMORY_COST = 16,      /* multiplications in the time that it takes to read an element */
  BLOCKS_PER_THREAD = 4, /* so that one which starts late, or runs slowly, takes fewer */
  SLAB_RESULT = 1 << 12, /* the most elements for which slabs are used */
  SLAB_DEPTH = 1 << 10,  /* the fewest terms of one */
  MOST_SLABS = 64,
  LEAST_GRAM = 48 /* the order from which mirroring is faster than multiplying */
};

static bool is_empty(const swi_product *product) { return product->m == 0 || product->n == 0; }

static bool is_gram_matrix(const swi_product *product) {
  swi_matrix a = product->a, b = product->b;
  return product->m == product->n && product->n >= LEAST_GRAM && swi_is_float(product->dtype) &&
         product->beta == 0 && a.data == b.data && a.row_stride == b.column_stride &&
         a.column_stride == b.row_stride;
}

static void pick_method(const swi_product *product, swi_method *method) {
  swi_pick_method(product, SIZE_MAX, method);
  method->lower = is_gram_matrix(product);
}

static void finish(const swi_method *method) {
  const swi_product *p = &method->shape;
  if (method->lower) swi_matrix_mirror(p->dtype, p->n, p->c, p->c_stride);
}

static size_t whole_lines(size_t bytes) {
  return (bytes + SWI_ALIGNMENT - 1) / SWI_ALIGNMENT * SWI_ALIGNMENT;
}

size_t swi_gemm_scratch_size(const swi_product *product) {
  return is_empty(product) ? 0 : swi_most_scratch(product) + SWI_ALIGNMENT;
}

void swi_gemm_serial(const swi_product *product, void *scratch) {
  if (is_empty(product)) return;
  swi_method method;
  pick_method(product, &method);
  char *aligned = (char *)scratch + -(uintptr_t)scratch % SWI_ALIGNMENT;
  swi_multiply(&method, product->a.data, product->b.data, product->c, aligned);
  finish(&method);
}

/* How many threads the product could keep busy. A thin one waits for memory. */
static int64_t shares_of(const swi_product *product) {
  double m = (double)product->m, n = (double)product->n, k = (double)product->k;
  double work = fmax(m * n * k, MEMORY_COST * fmax(m * n, fmax(m, n) * k));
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
  slabs all = {.product = product,
               .count = count,
               .result_size = whole_lines((size_t)(product->m * product->n * tiles->size)),
               .scratch_size = swi_gemm_scratch_size(product)};
  swi_buffer *memory =
      swi_buffer_new((size_t)count * all.result_size + (size_t)workers * all.scratch_size);
  if (!memory) return swi_failure();
  all.results = memory->data;
  all.scratch = all.results + (size_t)count * all.result_size;
  swi_parallel_for(count, workers, multiply_slab, &all);
  for (int64_t slab = 0; slab < count; slab++)
    tiles->blend(product->m, product->n, all.results + (size_t)slab * all.result_size, product->n,
                 (swi_blend){1, slab == 0 ? product->beta : 1}, product->c, product->c_stride);
  swi_buffer_release(memory);
  return SW_OK;
}

/* The length of each of so many pieces, in whole steps. */
static int64_t piece_of(int64_t size, int64_t pieces, int64_t step) {
  return swi_divide_up(size, pieces * step) * step;
}

/* Cuts the result into about `wanted` blocks of equal size, or more if the caches ask for that.
 * Each band of rows reads all of b, and each of columns all of a, so squares read least. */
static void cut(swi_method *method, int64_t wanted, int workers) {
  int64_t m = method->shape.m, n = method->shape.n;
  int64_t down = swi_divide_up(m, method->rows), across = swi_divide_up(n, method->columns);
  int64_t row_step = method->by_dots ? 8 : SWI_STRIP_ROWS / 2;
  /* Packing a block of b costs more than reading one of a where it lies. */
  int64_t shape = method->packs_b && !method->packs_a ? 3 : 1;
  while (down * across < wanted || (down * across < 4 * wanted && down * across % workers != 0)) {
    int64_t rows = m / down, columns = n / across;
    bool tall = rows >= 2 * row_step, wide = columns >= 2 * method->width;
    if (!tall && !wide) break;
    *(tall && (!wide || rows >= shape * columns) ? &down : &across) += 1;
  }
  method->rows = swi_smaller(method->rows, piece_of(m, down, row_step));
  method->columns = swi_smaller(method->columns, piece_of(n, across, method->width));
}

typedef struct {
  swi_method method;
  char *scratch; /* of worker 0; the others' follow */
} job;

static void multiply_block(void *context, int64_t block, int worker) {
  const job *work = context;
  swi_multiply_block(&work->method, block,
                     work->scratch + (size_t)worker * work->method.scratch_size);
}

sw_status swi_gemm(const swi_product *product) {
  if (is_empty(product)) return SW_OK;
  int64_t shares = shares_of(product);
  if (shares > 1 && product->m * product->n <= SLAB_RESULT && product->k >= 2 * SLAB_DEPTH)
    return multiply_in_slabs(product,
                             swi_smaller(swi_smaller(shares, product->k / SLAB_DEPTH), MOST_SLABS));
  job work;
  pick_method(product, &work.method);
  int workers = shares > 1 ? (int)swi_smaller(sw_threads(), shares) : 1;
  if (workers > 1) cut(&work.method, swi_smaller(shares, BLOCKS_PER_THREAD * workers), workers);

  _Alignas(SWI_ALIGNMENT) char on_stack[SWI_LEAST_SCRATCH];
  size_t bytes = (size_t)workers * work.method.scratch_size;
  swi_buffer *memory = bytes > sizeof on_stack ? swi_buffer_new(bytes) : NULL;
  if (bytes > sizeof on_stack && !memory) return swi_failure();
  work.scratch = memory ? memory->data : on_stack;
  if (workers > 1)
    swi_parallel_for(swi_block_count(&work.method), workers, multiply_block, &work);
  else
    swi_multiply(&work.method, product->a.data, product->b.data, product->c, work.scratch);
  swi_buffer_release(memory);
  finish(&work.method);
  return SW_OK;
}
