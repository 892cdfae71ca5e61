/* The numeric factorisation, right-looking: each supernode in turn is finished, and then takes its
 * part from the later ones.
 *
 *   | A |  becomes  | L |      L = chol(A),   M = B L'^-1,   and M M' is taken from the elements
 *   | B |           | M |      that the pairs of its rows below name
 *
 * Threads take bands of the columns of M M', so no two write the same element. */
#include <math.h>

#include "backend/sparse/supernodes.h"
#include "base/error.h"

/* The columns of M M' that one product gives. Half of their first square is wasted. */
enum { UPDATED_TOGETHER = SWI_PANEL / 2 };

/* A logarithm would take as long as all else that a band's column needs, so pivots are multiplied
 * for as long as they stay in range. */
typedef struct {
  double product, sum;
} logarithm;

static inline void multiply(logarithm *total, double x) {
  double product = total->product * x;
  if (product > 1e-290 && product < 1e290)
    total->product = product;
  else
    *total = (logarithm){1, total->sum + log(total->product) + log(x)};
}

static inline bool factorise_single(const swi_symbolic *y, double *values, const swi_supernode *s,
                                    logarithm *determinant) {
  double pivot = values[s->offset], *column = values + s->offset + 1;
  if (!(pivot > 0)) return false;
  multiply(determinant, pivot);
  for (int64_t j = 0; j < s->below; j++) {
    const int32_t *places = y->places + s->maps[j];
    double *target = values + y->diagonal[s->rows[j]], multiple = column[j] / pivot;
    target[0] -= multiple * column[j];
    for (int64_t i = j + 1; i < s->below; i++)
      target[places[i] - places[j]] -= multiple * column[i];
    column[j] = multiple;
  }
  return true;
}

static void divide_band(const swi_band_of_rows *band) {
  const swi_supernode *s = band->supernode;
  swi_divide_by_square(band->worker, band->factor, s, true, band->count,
                       swi_block_from(band->factor->values, s, s->width + band->first));
}

/* The strip has the band's columns of M M', from its first row down. */
static void scatter_band(const swi_band_of_rows *band) {
  const swi_supernode *s = band->supernode;
  const swi_symbolic *y = band->factor->symbolic;
  const double *column = band->strip;
  for (int64_t j = band->first; j < band->first + band->count; j++) {
    const int32_t *places = y->places + s->maps[j] + j;
    double *target = band->factor->values + y->diagonal[s->rows[j]] - places[0];
    for (int64_t i = 0; i < s->below - j; i++) target[places[i]] -= column[i];
    column += s->below - band->first + 1;
  }
}

/* The product is written as its transpose, since its result must be row-major. Within a large dense
 * block the band is a block of a later panel, and is updated where it lies. */
static void update_from_band(const swi_band_of_rows *band) {
  const swi_supernode *s = band->supernode;
  const swi_symbolic *y = band->factor->symbolic;
  int64_t height = s->below - band->first;
  swi_matrix m = swi_block_from(band->factor->values, s, s->width + band->first);
  swi_product product = {SW_F64,      band->count, height, s->width,
                         1,           0,           m,      swi_matrix_transposed(m),
                         band->strip, height};
  int32_t corner = s->rows[band->first], target = y->owners[corner];
  bool in_place =
      s->maps[band->first] == 0 && y->owners[s->rows[band->first + band->count - 1]] == target;
  if (in_place) {
    product.alpha = -1;
    product.beta = 1;
    product.c = band->factor->values + y->diagonal[corner];
    product.c_stride = y->outlines[target].width + y->outlines[target].below;
  }
  swi_gemm_serial(&product, band->worker->scratch);
  if (!in_place) scatter_band(band);
}

static bool factorise_block(swi_factor *factor, swi_supernode s, logarithm *determinant) {
  if (!swi_factorise_square(&factor->team.first, s.width, swi_block_from(factor->values, &s, 0)))
    return false;
  for (int64_t j = 0; j < s.width; j++) {
    double root = factor->values[s.offset + j * swi_height(&s) + j];
    multiply(determinant, root);
    multiply(determinant, root);
  }
  swi_for_bands(factor, &s, SWI_PANEL, divide_band);
  swi_for_bands(factor, &s, UPDATED_TOGETHER, update_from_band);
  return true;
}

sw_status swi_factor_compute(swi_factor *factor, const double *values, double shift,
                             bool *definite) {
  const swi_symbolic *y = factor->symbolic;
  double *stored = factor->values;
  *definite = false;
  if (y->stored > y->n_entries) memset(stored, 0, (size_t)y->stored * sizeof *stored);
  for (int64_t p = 0; p < y->n_entries; p++) stored[y->entries[p]] = values[p];
  if (shift != 0)
    for (int32_t j = 0; j < y->size; j++) stored[y->diagonal[j]] += shift;

  logarithm determinant = {1, 0};
  for (swi_supernode s = swi_before_first(y); swi_next_supernode(y, &s);) {
    if (s.width == 1 ? !factorise_single(y, stored, &s, &determinant)
                     : !factorise_block(factor, s, &determinant))
      return SW_OK;
    SWI_TRY(swi_watch_work(factor, s.width * swi_height(&s) * swi_height(&s)));
  }
  factor->log_determinant = determinant.sum + log(determinant.product);
  *definite = isfinite(factor->log_determinant);
  return SW_OK;
}

double swi_factor_log_determinant(const swi_factor *factor) { return factor->log_determinant; }

double swi_factor_pivot(const swi_factor *factor, int32_t column) {
  const swi_symbolic *y = factor->symbolic;
  double stored = factor->values[y->diagonal[column]];
  return y->outlines[y->owners[column]].width == 1 ? stored : stored * stored;
}
