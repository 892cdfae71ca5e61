/* Moving float matrices between layouts and dtypes, as BLAS and LAPACK need. */
#include "backend/dense/copy.h"

#include <math.h>
#include <string.h>

#include "backend/strided.h"
#include "base/alloc.h"

/* A transposing copy works in square blocks, so that it uses each cache line that it loads in full.
 */
enum { BLOCK = 32 };

void *swi_matrix_new(sw_dtype dtype, int64_t m, int64_t n) {
  return swi_malloc((size_t)m * (size_t)n * sw_dtype_size(dtype));
}

#define COPY_RUN(From, To)                                                                         \
  for (int64_t j = 0; j < count; j++) ((To *)to)[j] = (To)((const From *)from)[j * stride]

static void copy_run(int64_t count, sw_dtype from_dtype, const void *from, int64_t stride,
                     sw_dtype to_dtype, void *to) {
  if (from_dtype == to_dtype && stride == 1)
    memcpy(to, from, (size_t)count * sw_dtype_size(to_dtype));
  else if (from_dtype == SW_F32 && to_dtype == SW_F32)
    COPY_RUN(float, float);
  else if (from_dtype == SW_F32)
    COPY_RUN(float, double);
  else if (to_dtype == SW_F32)
    COPY_RUN(double, float);
  else
    COPY_RUN(double, double);
}

/* Copies `portion` of x, and leaves the rest of `to` alone. */
static void copy_portion(int64_t m, int64_t n, swi_portion portion, sw_dtype x_dtype, swi_matrix x,
                         sw_dtype to_dtype, char *to, int64_t to_stride) {
  int64_t x_size = (int64_t)sw_dtype_size(x_dtype), to_size = (int64_t)sw_dtype_size(to_dtype);
  int64_t width = x.column_stride == 1 ? n : BLOCK;
  for (int64_t top = 0; top < m; top += BLOCK) {
    for (int64_t left = 0; left < n; left += width) {
      for (int64_t i = top; i < swi_smaller(top + BLOCK, m); i++) {
        int64_t start = portion == SWI_UPPER && i > left ? i : left;
        int64_t end = swi_smaller(left + width, portion == SWI_LOWER ? swi_smaller(i + 1, n) : n);
        if (start >= end) continue;
        const char *from =
            (const char *)x.data + (i * x.row_stride + start * x.column_stride) * x_size;
        copy_run(end - start, x_dtype, from, x.column_stride, to_dtype,
                 to + (i * to_stride + start) * to_size);
      }
    }
  }
}

void swi_matrix_copy(int64_t m, int64_t n, swi_portion portion, sw_dtype x_dtype, swi_matrix x,
                     sw_dtype to_dtype, void *to) {
  size_t size = sw_dtype_size(to_dtype);
  for (int64_t i = 0; portion != SWI_WHOLE && i < m; i++) {
    int64_t start = portion == SWI_LOWER ? swi_smaller(i + 1, n) : 0;
    int64_t end = portion == SWI_LOWER ? n : swi_smaller(i, n);
    memset((char *)to + (size_t)(i * n + start) * size, 0, (size_t)(end - start) * size);
  }
  copy_portion(m, n, portion, x_dtype, x, to_dtype, to, n);
}

void swi_matrix_mirror(sw_dtype dtype, int64_t n, void *x, int64_t row_stride) {
  if (n < 2) return;
  /* The elements above the diagonal are the upper triangle of the square one column to the right.
   */
  size_t size = sw_dtype_size(dtype);
  swi_matrix below = {(char *)x + (size_t)row_stride * size, 1, row_stride};
  copy_portion(n - 1, n - 1, SWI_UPPER, dtype, below, dtype, (char *)x + size, row_stride);
}

void swi_fill_nan(sw_dtype dtype, int64_t count, void *data) {
  const double nan = NAN;
  copy_run(count, SW_F64, &nan, 0, dtype, data);
}
