/* The steps that the recursive factorisations share. */
#include "backend/dense/recursion.h"

#include <math.h>

#include <swage/settings.h>

#include "base/error.h"

static int64_t line_stride(const swi_leaves *leaves, int64_t length) {
  return (length + leaves->lanes - 1) & -(int64_t)leaves->lanes;
}

size_t swi_lines_size(sw_dtype dtype, int64_t m, int64_t n) {
  return (size_t)(line_stride(swi_leaves_for(dtype), m) * n) * sw_dtype_size(dtype);
}

sw_status swi_team_new(swi_team *team, sw_dtype dtype, double work, int64_t terms, size_t least) {
  *team = (swi_team){
      .count = work < 2 * SWI_SHARED_WORK ? 1 : (int)fmin(work / SWI_SHARED_WORK, sw_threads()),
      .first = {dtype, swi_tiles_for(dtype), swi_leaves_for(dtype), NULL, SW_OK}};
  swi_product widest = {.dtype = dtype, .m = INT32_MAX, .n = INT32_MAX, .k = terms};
  size_t size = terms > 0 ? swi_gemm_scratch_size(&widest) : 0;
  team->scratch_size = ((size > least ? size : least) + SWI_ALIGNMENT - 1) & -(size_t)SWI_ALIGNMENT;
  if (team->scratch_size == 0) return SW_OK;
  team->memory = swi_buffer_new((size_t)team->count * team->scratch_size);
  if (!team->memory) return swi_failure();
  team->first.scratch = team->memory->data;
  return SW_OK;
}

void swi_copy_into(const swi_worker *worker, int64_t m, int64_t n, swi_matrix from, swi_matrix to) {
  if (n == 1 && to.row_stride == 1) /* one run, whatever the other stride says */
    to.column_stride = m;
  if (to.column_stride == 1)
    worker->tiles->pack(m, n, from, (void *)to.data, to.row_stride);
  else
    worker->tiles->pack(n, m, swi_matrix_transposed(from), (void *)to.data, to.column_stride);
}

swi_matrix swi_make_lines(const swi_worker *worker, int64_t m, int64_t n, swi_matrix x,
                          void *room) {
  swi_matrix lines = swi_column_major(room, line_stride(worker->leaves, m));
  if (lines.column_stride > m)
    memset(room, 0, (size_t)(n * lines.column_stride * worker->tiles->size));
  swi_copy_into(worker, m, n, x, lines);
  return lines;
}

void swi_subtract_product(swi_worker *worker, int64_t m, int64_t n, int64_t k, swi_matrix a,
                          swi_matrix b, swi_matrix c) {
  swi_product product = {worker->dtype, m, n, k, -1, 1, a, b, (void *)c.data, c.row_stride};
  if (c.column_stride != 1) {
    product.m = n;
    product.n = m;
    product.a = swi_matrix_transposed(b);
    product.b = swi_matrix_transposed(a);
    product.c_stride = c.column_stride;
  }
  if (worker->scratch)
    swi_gemm_serial(&product, worker->scratch);
  else if (worker->status == SW_OK)
    worker->status = swi_gemm(&product);
}

/* An upper triangle is a lower one, read from its far corner. */
static void substitute_in_leaf(const swi_worker *worker, int64_t order, int64_t sides,
                               swi_triangle a, swi_matrix x) {
  enum { LINE_BYTES = 4 * SWI_VECTOR_BYTES };
  _Alignas(SWI_VECTOR_BYTES) char room[SWI_LEAF * LINE_BYTES];
  int64_t size = worker->tiles->size, width = LINE_BYTES / size, start = a.lower ? 0 : order - 1;
  int64_t direction = a.lower ? 1 : -1;
  swi_matrix triangle = swi_matrix_from(worker->dtype, a.elements, start, start);
  triangle.row_stride *= direction;
  triangle.column_stride *= direction;
  if (sides == 1) {
    void *side = (void *)swi_matrix_from(worker->dtype, x, start, 0).data;
    worker->leaves->substitute_one(order, triangle, a.unit_diagonal, side,
                                   direction * x.row_stride);
    return;
  }
  for (int64_t left = 0; left < sides; left += width) {
    int64_t count = swi_smaller(sides - left, width);
    swi_matrix strip = swi_matrix_transposed(swi_matrix_from(worker->dtype, x, 0, left));
    swi_matrix lines = swi_make_lines(worker, count, order, strip, room);
    worker->leaves->substitute(order, count, triangle, a.unit_diagonal,
                               room + start * lines.column_stride * size,
                               direction * lines.column_stride);
    swi_copy_into(worker, count, order, lines, strip);
  }
}

void swi_substitute(swi_worker *worker, int64_t order, int64_t sides, swi_triangle a,
                    swi_matrix x) {
  if (order <= SWI_LEAF) {
    substitute_in_leaf(worker, order, sides, a, x);
    return;
  }
  sw_dtype dtype = worker->dtype;
  int64_t half = swi_first_half(order);
  int64_t early = a.lower ? 0 : half, n_early = a.lower ? half : order - half;
  int64_t late = a.lower ? half : 0, n_late = order - n_early;
  swi_matrix known = swi_matrix_from(dtype, x, early, 0), rest = swi_matrix_from(dtype, x, late, 0);
  swi_substitute(worker, n_early, sides, swi_triangle_from(dtype, a, early), known);
  swi_subtract_product(worker, n_late, sides, n_early,
                       swi_matrix_from(dtype, a.elements, late, early), known, rest);
  swi_substitute(worker, n_late, sides, swi_triangle_from(dtype, a, late), rest);
}
