/* Products and factorisations of single matrices in host memory. Operands may have any strides.
 * Results are row-major, and overlap no operand. */
#ifndef SWI_DENSE_DENSE_H
#define SWI_DENSE_DENSE_H

#include <swage/core.h>

typedef struct {
  const void *data;
  int64_t row_stride, column_stride; /* in elements */
} swi_matrix;

static inline swi_matrix swi_row_major(const void *data, int64_t columns) {
  return (swi_matrix){data, columns, 1};
}
static inline swi_matrix swi_column_major(const void *data, int64_t rows) {
  return (swi_matrix){data, 1, rows};
}
static inline swi_matrix swi_matrix_transposed(swi_matrix x) {
  return (swi_matrix){x.data, x.column_stride, x.row_stride};
}
/* What lies from element (i, j) on. */
static inline swi_matrix swi_matrix_from(sw_dtype dtype, swi_matrix x, int64_t i, int64_t j) {
  int64_t offset = (i * x.row_stride + j * x.column_stride) * (int64_t)sw_dtype_size(dtype);
  return (swi_matrix){(const char *)x.data + offset, x.row_stride, x.column_stride};
}

/* c = alpha a b + beta c, for a (m, k) and b (k, n). With beta 0, c is not read. */
typedef struct {
  sw_dtype dtype; /* a float, or an integer of 32 or 64 bits: then alpha and beta are 0 or 1 */
  int64_t m, n, k;
  double alpha, beta;
  swi_matrix a, b;
  void *c;
  int64_t c_stride; /* between rows */
} swi_product;

/* Uses threads if the product is large. */
sw_status swi_gemm(const swi_product *product);
/* The same, which leaves out large blocks of zeros in the operands; see zeros.h. */
sw_status swi_gemm_around_zeros(const swi_product *product);
/* swi_gemm() on the calling thread alone, in scratch memory whose size depends only on the dtype
 * and sizes, and is enough for smaller ones too. */
size_t swi_gemm_scratch_size(const swi_product *product);
void swi_gemm_serial(const swi_product *product, void *scratch);

/* The primitives of the same names, for one f32 or f64 matrix, which only for LU may be empty. */
sw_status swi_dense_cholesky(sw_dtype dtype, int64_t n, swi_matrix x, void *factor);
sw_status swi_dense_lu(sw_dtype dtype, int64_t m, int64_t n, swi_matrix x, void *factors,
                       int32_t *swaps, int32_t *permutation);

/* a X = b, or X a = b if not `left`, where X and b are (m, n). */
typedef struct {
  sw_dtype dtype;
  int64_t m, n;
  swi_matrix a, b;
  bool left, lower, unit_diagonal;
} swi_triangular_system;

sw_status swi_dense_triangular_solve(const swi_triangular_system *system, void *solution);

#ifdef SWI_BLAS
/* These go to LAPACK. In the last two, a matrix that is not finite, or on which LAPACK fails, gives
 * NaN throughout. */
sw_status swi_dense_qr(sw_dtype dtype, int64_t m, int64_t n, swi_matrix x, void *q, void *r);
sw_status swi_dense_svd(sw_dtype dtype, int64_t m, int64_t n, swi_matrix x, void *d, void *u,
                        void *vt);
sw_status swi_dense_eigh(sw_dtype dtype, int64_t n, swi_matrix x, void *values, void *vectors);
#endif

#endif
