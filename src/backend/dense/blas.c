/* Hands a matrix product to the routine of BLAS that fits it. */
#include "backend/dense/fortran.h"

#ifdef SWI_BLAS

#include <math.h>
#include <string.h>

#include "backend/dense/copy.h"

/* The functions here state the transposed product, c' = b'a', which is what Fortran sees of a
 * row-major c. So a row-major operand is passed as it is, and a column-major one with "T". */
static const char *operation(swi_fortran_layout layout) { return layout.transposed ? "N" : "T"; }

/* y = alpha a x + beta y, for a (m, k). */
static bool matrix_times_vector(const swi_product *product, swi_matrix a, int64_t m, const void *x,
                                int64_t x_stride, int64_t y_stride) {
  swi_fortran_layout layout = swi_layout_of(a, m, product->k);
  if (!layout.leading || x_stride < 1 || x_stride > INT_MAX || y_stride < 1) return false;
  sw_dtype dtype = product->dtype;
  if (product->beta == 0) { /* Some versions scale y by 0, which leaves NaN in fresh memory. */
    if (y_stride != 1) return false;
    memset(product->c, 0, (size_t)m * sw_dtype_size(dtype));
  }
  swi_fortran_real alpha = swi_to_fortran(product->alpha, dtype);
  swi_fortran_real beta = swi_to_fortran(product->beta == 0 ? 1 : product->beta, dtype);
  int rows = (int)(layout.transposed ? product->k : m);
  int columns = (int)(layout.transposed ? m : product->k);
  int x_step = (int)x_stride, y_step = (int)y_stride;
  SWI_FORTRAN(dtype, gemv, layout.transposed ? "T" : "N", &rows, &columns, (void *)&alpha, a.data,
              &layout.leading, x, &x_step, (void *)&beta, product->c, &y_step, 1);
  return true;
}

static bool is_gram_matrix(const swi_product *product) {
  swi_matrix a = product->a, b = product->b;
  return product->m == product->n && product->beta == 0 && a.data == b.data &&
         a.row_stride == b.column_stride && a.column_stride == b.row_stride;
}

/* The reference BLAS leaves out a term of a Gram matrix if one factor is 0, even if the other is
 * NaN or infinite. Any such element shows on the diagonal, where it meets itself. */
static bool has_finite_diagonal(const swi_product *product) {
  for (int64_t i = 0; i < product->n; i++)
    if (!isfinite(swi_real_at(product->dtype, product->c, i * (product->c_stride + 1))))
      return false;
  return true;
}

bool swi_blas_product(const swi_product *product) {
  sw_dtype dtype = product->dtype;
  if (sw_dtype_category(dtype) != SW_FLOAT || swi_fortran_dtype(dtype) != dtype) return false;
  if (product->m > INT_MAX || product->n > INT_MAX || product->k > INT_MAX ||
      product->c_stride > INT_MAX)
    return false;
  swi_matrix a = product->a, b = product->b;
  int m = (int)product->m, n = (int)product->n, k = (int)product->k;
  if (m == 1)
    return matrix_times_vector(product, swi_matrix_transposed(b), n, a.data, a.column_stride, 1);
  if (n == 1) return matrix_times_vector(product, a, m, b.data, b.row_stride, product->c_stride);

  swi_fortran_layout a_layout = swi_layout_of(a, m, k), b_layout = swi_layout_of(b, k, n);
  if (!a_layout.leading || !b_layout.leading) return false;
  swi_fortran_real alpha = swi_to_fortran(product->alpha, dtype);
  swi_fortran_real beta = swi_to_fortran(product->beta, dtype);
  int c_leading = (int)product->c_stride;
  if (is_gram_matrix(product)) {
    SWI_FORTRAN(dtype, syrk, "U", operation(b_layout), &n, &k, (void *)&alpha, b.data,
                &b_layout.leading, (void *)&beta, product->c, &c_leading, 1, 1);
    if (!has_finite_diagonal(product)) return false;
    swi_matrix_mirror(dtype, n, product->c, c_leading);
  } else {
    SWI_FORTRAN(dtype, gemm, operation(b_layout), operation(a_layout), &n, &m, &k, (void *)&alpha,
                b.data, &b_layout.leading, a.data, &a_layout.leading, (void *)&beta, product->c,
                &c_leading, 1, 1);
  }
  return true;
}

#else

bool swi_blas_product(const swi_product *product) {
  (void)product;
  return false;
}

#endif
