/* Moving float matrices between layouts and dtypes. */
#include "backend/dense/copy.h"

#include <limits.h>
#include <math.h>

#include "backend/dense/tiles.h"
#include "base/alloc.h"
#include "base/parallel.h"

enum {
  BAND = 32, /* rows that are copied together, so that transposing uses each cache line in full */
  SHARED_ELEMENTS = 1 << 16 /* from which threads take part */
};

void *swi_matrix_new(sw_dtype dtype, int64_t m, int64_t n) {
  return swi_malloc((size_t)m * (size_t)n * sw_dtype_size(dtype));
}

typedef struct {
  int64_t m, n;
  swi_portion portion;
  bool clears; /* the rest */
  sw_dtype from_dtype, to_dtype;
  swi_matrix from, to;
} job;

static void *address_in(const job *j, int64_t row, int64_t column) {
  return (void *)swi_matrix_from(j->to_dtype, j->to, row, column).data;
}

/* The rows from `top`, between two columns. */
static void copy_block(const job *j, int64_t top, int64_t rows, int64_t left, int64_t right) {
  if (left >= right) return;
  swi_matrix from = swi_matrix_from(j->from_dtype, j->from, top, left);
  void *to = address_in(j, top, left);
  int64_t stride = j->to.row_stride;
  if (j->from_dtype == j->to_dtype) {
    swi_tiles_for(j->to_dtype)->pack(rows, right - left, from, to, stride);
    return;
  }
  for (int64_t column = 0; column < right - left; column++) {
    for (int64_t row = 0; row < rows; row++) {
      double x = swi_real_at(j->from_dtype, from.data,
                             row * from.row_stride + column * from.column_stride);
      if (j->to_dtype == SW_F32)
        ((float *)to)[row * stride + column] = (float)x;
      else
        ((double *)to)[row * stride + column] = x;
    }
  }
}

static void clear(const job *j, int64_t row, int64_t left, int64_t right) {
  if (j->clears && left < right)
    memset(address_in(j, row, left), 0, (size_t)(right - left) * sw_dtype_size(j->to_dtype));
}

/* A band of a triangle is a rectangle, and a small triangle on the diagonal. */
static void copy_band(void *context, int64_t band, int worker) {
  (void)worker;
  const job *j = context;
  int64_t n = j->n, top = band * BAND, bottom = swi_smaller(top + BAND, j->m);
  int64_t left = j->portion == SWI_UPPER ? swi_smaller(bottom, n) : 0;
  int64_t right = j->portion == SWI_LOWER ? swi_smaller(top, n) : n;
  copy_block(j, top, bottom - top, left, right);
  for (int64_t i = top; j->portion != SWI_WHOLE && i < bottom; i++) {
    if (j->portion == SWI_LOWER) {
      copy_block(j, i, 1, right, swi_smaller(i + 1, n));
      clear(j, i, i + 1, n);
    } else {
      clear(j, i, 0, swi_smaller(i, n));
      copy_block(j, i, 1, i, left);
    }
  }
}

static void copy(job j) {
  swi_parallel_for(swi_divide_up(j.m, BAND), j.m * j.n < SHARED_ELEMENTS ? 1 : INT_MAX, copy_band,
                   &j);
}

void swi_matrix_copy(int64_t m, int64_t n, swi_portion portion, sw_dtype x_dtype, swi_matrix x,
                     sw_dtype to_dtype, void *to) {
  copy((job){m, n, portion, true, x_dtype, to_dtype, x, swi_row_major(to, n)});
}

/* The elements above the diagonal are the upper triangle of the square one column to the right. */
void swi_matrix_mirror(sw_dtype dtype, int64_t n, void *x, int64_t row_stride) {
  if (n < 2) return;
  swi_matrix square = swi_row_major(x, row_stride);
  swi_matrix below = swi_matrix_transposed(swi_matrix_from(dtype, square, 1, 0));
  copy((job){n - 1, n - 1, SWI_UPPER, false, dtype, dtype, below,
             swi_matrix_from(dtype, square, 0, 1)});
}

void swi_fill_nan(sw_dtype dtype, int64_t count, void *data) {
  swi_scalar nan = swi_scalar_of(NAN, dtype);
  swi_fill_elements(data, &nan, count, sw_dtype_size(dtype));
}
