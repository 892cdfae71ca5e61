/* Finding large blocks of zeros, and multiplying around them. */
#include "backend/dense/zeros.h"

#include <math.h>

#include "backend/dense/copy.h"
#include "backend/dense/tiles.h"
#include "base/error.h"

typedef bool line_test(sw_dtype dtype, int64_t count, const char *elements);

static bool is_zero(sw_dtype dtype, int64_t count, const char *elements) {
  return !elements[0] && !memcmp(elements, elements + 1, (size_t)count * sw_dtype_size(dtype) - 1);
}

static bool has_finite_norm(sw_dtype dtype, int64_t count, const char *elements) {
  swi_scalar squares;
  swi_tiles_for(dtype)->dots(count, 1, elements, elements, 0, &squares);
  return isfinite(swi_real_at(dtype, &squares, 0));
}

/* Tests the rows or the columns, whichever are consecutive in memory. False if neither are. */
static bool all_lines(line_test *test, sw_dtype dtype, int64_t m, int64_t n, swi_matrix x) {
  if (x.column_stride != 1)
    return x.row_stride == 1 && all_lines(test, dtype, n, m, swi_matrix_transposed(x));
  for (int64_t i = 0; i < m; i++)
    if (!test(dtype, n, swi_matrix_from(dtype, x, i, 0).data)) return false;
  return true;
}

bool swi_is_finite_matrix(sw_dtype dtype, int64_t m, int64_t n, swi_matrix x) {
  return all_lines(has_finite_norm, dtype, m, n, x);
}

bool swi_is_finite_triangle(sw_dtype dtype, int64_t n, swi_matrix x, bool lower) {
  if (x.column_stride != 1)
    return x.row_stride == 1 && swi_is_finite_triangle(dtype, n, swi_matrix_transposed(x), !lower);
  for (int64_t i = 1; i < n; i++) {
    swi_matrix row = lower ? swi_matrix_from(dtype, x, i, 0) : swi_matrix_from(dtype, x, i - 1, i);
    if (!has_finite_norm(dtype, lower ? i : n - i, row.data)) return false;
  }
  return true;
}

bool swi_is_zero_matrix(sw_dtype dtype, int64_t m, int64_t n, swi_matrix x) {
  return all_lines(is_zero, dtype, m, n, x);
}

static bool is_zero_block(sw_dtype dtype, swi_matrix x, swi_extent rows, swi_extent columns) {
  return swi_is_zero_matrix(dtype, swi_length(rows), swi_length(columns),
                            swi_matrix_from(dtype, x, rows.first, columns.first));
}

bool swi_find_zeros(sw_dtype dtype, int64_t m, int64_t n, swi_matrix x, swi_extent *columns) {
  bool found = false;
  for (int band = 0; band < SWI_BANDS; band++) {
    swi_extent rows = swi_band(m, band);
    int first = 0, last = SWI_BANDS - 1;
    while (first < last && is_zero_block(dtype, x, rows, swi_band(n, first))) first++;
    while (first < last && is_zero_block(dtype, x, rows, swi_band(n, last))) last--;
    columns[band] = (swi_extent){swi_band(n, first).first, swi_band(n, last).end};
    found |= swi_length(columns[band]) < n;
  }
  return found;
}

static sw_status multiply_block(const swi_product *whole, swi_extent rows, swi_extent columns,
                                swi_extent terms) {
  size_t size = sw_dtype_size(whole->dtype);
  swi_product block = *whole;
  block.m = swi_length(rows);
  block.n = swi_length(columns);
  block.k = swi_length(terms);
  block.a = swi_matrix_from(whole->dtype, whole->a, rows.first, terms.first);
  block.b = swi_matrix_from(whole->dtype, whole->b, terms.first, columns.first);
  block.c = (char *)whole->c + (size_t)(rows.first * whole->c_stride + columns.first) * size;
  return swi_gemm(&block);
}

/* Where two extents do not meet, one term, which is zero, still sets the result. */
static swi_extent common_terms(swi_extent a, swi_extent b) {
  int64_t first = swi_larger(a.first, b.first);
  return (swi_extent){first, swi_larger(swi_smaller(a.end, b.end), first + 1)};
}

static bool repays_blocks(const swi_product *p, swi_extent *in_a, swi_extent *in_b) {
  /* A matrix times its transpose costs half already, and must come out symmetric. */
  if (!swi_is_float(p->dtype) || p->a.data == p->b.data) return false;
  if (swi_smaller(p->m, swi_smaller(p->n, p->k)) < SWI_LEAST_BANDED) return false;
  bool a_has_zeros = swi_find_zeros(p->dtype, p->m, p->k, p->a, in_a);
  bool b_has_zeros = swi_find_zeros(p->dtype, p->n, p->k, swi_matrix_transposed(p->b), in_b);
  return (a_has_zeros || b_has_zeros) && swi_is_finite_matrix(p->dtype, p->m, p->k, p->a) &&
         swi_is_finite_matrix(p->dtype, p->k, p->n, p->b);
}

sw_status swi_gemm_around_zeros(const swi_product *product) {
  swi_extent in_a[SWI_BANDS], in_b[SWI_BANDS];
  if (!repays_blocks(product, in_a, in_b)) return swi_gemm(product);
  for (int i = 0; i < SWI_BANDS; i++) {
    for (int j = 0, next; j < SWI_BANDS; j = next) {
      swi_extent terms = common_terms(in_a[i], in_b[j]), columns = swi_band(product->n, j);
      /* Neighbours with the same terms make one product. */
      for (next = j + 1; next < SWI_BANDS; next++) {
        swi_extent others = common_terms(in_a[i], in_b[next]);
        if (others.first != terms.first || others.end != terms.end) break;
        columns.end = swi_band(product->n, next).end;
      }
      SWI_TRY(multiply_block(product, swi_band(product->m, i), columns, terms));
    }
  }
  return SW_OK;
}
