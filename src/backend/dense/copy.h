/* Moving float matrices between layouts and dtypes. */
#ifndef SWI_DENSE_COPY_H
#define SWI_DENSE_COPY_H

#include "backend/dense/dense.h"

/* Memory for a row-major matrix, from swi_malloc(). */
void *swi_matrix_new(sw_dtype dtype, int64_t m, int64_t n);

/* The portion of a matrix that is read. Triangles include the diagonal. */
typedef enum { SWI_WHOLE, SWI_LOWER, SWI_UPPER } swi_portion;

/* Writes `portion` of x (m, n) to row-major `to`, with zeros for the rest. */
void swi_matrix_copy(int64_t m, int64_t n, swi_portion portion, sw_dtype x_dtype, swi_matrix x,
                     sw_dtype to_dtype, void *to);
/* Copies the lower triangle of a row-major square over the upper one. */
void swi_matrix_mirror(sw_dtype dtype, int64_t n, void *x, int64_t row_stride);

static inline double swi_real_at(sw_dtype dtype, const void *data, int64_t offset) {
  return dtype == SW_F32 ? ((const float *)data)[offset] : ((const double *)data)[offset];
}
void swi_fill_nan(sw_dtype dtype, int64_t count, void *data);

#endif
