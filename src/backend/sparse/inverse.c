/* The elements of Z = A^-1 where the factor has nonzeros (Takahashi, Fagan and Chen, 1973).
 *
 * Z times the factor is the inverse of its transpose, which is zero below the diagonal. For the
 * columns of one supernode, with S the part of Z in the pairs of its rows below, that reads
 *
 *   Z_below L + S M = 0           Z_own L + Z_below' M = L'^-1
 *
 * All of S is stored in later supernodes, so they are taken from the last to the first. Threads
 * take bands of the rows of Z_below. */
#include <assert.h>

#include "backend/sparse/supernodes.h"
#include "base/error.h"

static inline void invert_single(const swi_symbolic *y, const double *values, double *inverse,
                                 const swi_supernode *s) {
  const double *column = values + s->offset + 1;
  double *z = inverse + s->offset + 1, own = 1 / column[-1];
  /* Each element of the lower triangle of S counts for both of its rows. */
  for (int64_t j = s->below - 1; j >= 0; j--) {
    const int32_t *places = y->places + s->maps[j];
    const double *source = inverse + y->diagonal[s->rows[j]];
    double sum = source[0] * column[j];
    for (int64_t i = j + 1; i < s->below; i++) {
      double element = source[places[i] - places[j]];
      sum += element * column[i];
      z[i] -= element * column[j];
    }
    z[j] = -sum;
  }
  for (int64_t i = 0; i < s->below; i++) own -= column[i] * z[i];
  z[-1] = own;
}

/* Copies rows `first` to `end` of column j of S, which are on or below its diagonal. */
static inline void gather(const swi_band_of_rows *band, int64_t j, int64_t first, int64_t end,
                          double *to) {
  const swi_symbolic *y = band->factor->symbolic;
  int32_t map = band->supernode->maps[j];
  const int32_t *places = y->places + map;
  const double *source = band->factor->inverse + y->diagonal[band->supernode->rows[j]];
  if (map == 0)
    memcpy(to, source + (first - j), (size_t)(end - first) * sizeof *to);
  else
    for (int64_t i = first; i < end; i++) *to++ = source[places[i] - places[j]];
}

/* The band's rows of S are stored as rows up to its diagonal square, and as columns after it. */
static void invert_band(const swi_band_of_rows *band) {
  const swi_supernode *s = band->supernode;
  int64_t first = band->first, count = band->count, end = first + count, rest = s->below - end;
  double *before = band->strip, *square = before + first * count, *after = before + end * count;
  for (int64_t j = 0; j < first; j++) gather(band, j, first, end, before + j * count);
  for (int64_t j = 0; j < count; j++) {
    gather(band, first + j, first + j, end, square + j * count + j);
    for (int64_t i = 0; i < j; i++) square[j * count + i] = square[i * count + j];
    if (rest > 0) gather(band, first + j, end, s->below, after + j * rest);
  }
  swi_matrix z = swi_block_from(band->factor->inverse, s, s->width + first);
  swi_subtract_product(band->worker, count, s->width, end, swi_column_major(before, count),
                       swi_block_from(band->factor->values, s, s->width), z);
  if (rest > 0)
    swi_subtract_product(band->worker, count, s->width, rest, swi_row_major(after, rest),
                         swi_block_from(band->factor->values, s, s->width + end), z);
  swi_divide_by_square(band->worker, band->factor, s, false, count, z);
}

static void invert_block(swi_factor *factor, swi_supernode s) {
  swi_worker *worker = &factor->team.first;
  double *block = factor->inverse + s.offset;
  memset(block, 0, (size_t)(s.width * swi_height(&s)) * sizeof *block);
  swi_for_bands(factor, &s, SWI_PANEL, invert_band);
  swi_matrix own = swi_block_from(factor->inverse, &s, 0);
  for (int64_t j = 0; j < s.width; j++) block[j * swi_height(&s) + j] = 1;
  swi_divide_by_square(worker, factor, &s, true, s.width, own);
  if (s.below > 0)
    swi_subtract_product(worker, s.width, s.width, s.below,
                         swi_matrix_transposed(swi_block_from(factor->inverse, &s, s.width)),
                         swi_block_from(factor->values, &s, s.width), own);
  swi_divide_by_square(worker, factor, &s, false, s.width, own);
}

sw_status swi_factor_invert(swi_factor *factor, double *inverse) {
  assert(factor->inverse);
  const swi_symbolic *y = factor->symbolic;
  for (swi_supernode s = swi_after_last(y); swi_previous_supernode(y, &s);) {
    if (s.width == 1)
      invert_single(y, factor->values, factor->inverse, &s);
    else
      invert_block(factor, s);
    SWI_TRY(swi_watch_work(factor, s.width * swi_height(&s) * swi_height(&s)));
  }
  for (int64_t p = 0; p < y->n_entries; p++) inverse[p] = factor->inverse[y->entries[p]];
  return SW_OK;
}
