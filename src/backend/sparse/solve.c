/* Forward and back substitution, in place. A single works on the right sides where they lie. A
 * wider supernode gathers the rows that it needs into a strip, for the dense code. */
#include <math.h>

#include "backend/kernels/isa.h"
#include "backend/sparse/supernodes.h"
#include "base/error.h"

/* Some of the right sides: `count` columns of a row-major matrix. */
typedef struct {
  double *x;
  int64_t count, stride;
} columns;

static inline double *row_of(columns b, int32_t row) { return b.x + row * b.stride; }

/* The pivots D of L D L' are divided out once: by the first pass of a whole solve, and else as
 * their roots. */

SWI_ALWAYS_INLINE void forward_single(const double *column, const swi_supernode *s, bool whole,
                                      columns b) {
  double *own = row_of(b, s->columns[0]), divisor = whole ? column[0] : sqrt(column[0]);
  for (int64_t i = 0; i < s->below; i++) {
    double *row = row_of(b, s->rows[i]);
    for (int64_t k = 0; k < b.count; k++) row[k] -= column[i + 1] * own[k];
  }
  for (int64_t k = 0; k < b.count; k++) own[k] /= divisor;
}

SWI_ALWAYS_INLINE void back_single(const double *column, const swi_supernode *s, bool whole,
                                   columns b) {
  double *own = row_of(b, s->columns[0]), root = whole ? 1 : sqrt(column[0]);
  for (int64_t k = 0; k < b.count; k++) {
    double rest = whole ? own[k] : own[k] / root;
    /* The nearest row was found last, so it is waited for last. */
    for (int64_t i = s->below - 1; i >= 0; i--) rest -= column[i + 1] * row_of(b, s->rows[i])[k];
    own[k] = rest;
  }
}

SWI_ALWAYS_INLINE void gather(columns b, const int32_t *rows, int64_t count, double *strip) {
  for (int64_t i = 0; i < count; i++)
    for (int64_t k = 0; k < b.count; k++) *strip++ = row_of(b, rows[i])[k];
}

SWI_ALWAYS_INLINE void put_back(columns b, const int32_t *rows, int64_t count,
                                const double *strip) {
  for (int64_t i = 0; i < count; i++)
    for (int64_t k = 0; k < b.count; k++) row_of(b, rows[i])[k] = *strip++;
}

SWI_ALWAYS_INLINE void solve_block(swi_factor *factor, swi_supernode s, bool forward, columns b) {
  swi_worker *worker = &factor->team.first;
  double *top = factor->strips, *bottom = top + s.width * b.count;
  swi_matrix own = swi_row_major(top, b.count), rest = swi_row_major(bottom, b.count);
  swi_matrix m = swi_block_from(factor->values, &s, s.width);
  gather(b, s.columns, s.width, top);
  gather(b, s.rows, s.below, bottom);
  if (!forward && s.below > 0)
    swi_subtract_product(worker, s.width, b.count, s.below, swi_matrix_transposed(m), rest, own);
  swi_divide_by_square(worker, factor, &s, forward, b.count, swi_matrix_transposed(own));
  put_back(b, s.columns, s.width, top);
  if (!forward) return;
  swi_subtract_product(worker, s.below, b.count, s.width, m, own, rest);
  put_back(b, s.rows, s.below, bottom);
}

SWI_ALWAYS_INLINE sw_status solve(swi_factor *factor, swi_divisor divisor, columns b) {
  const swi_symbolic *y = factor->symbolic;
  const double *values = factor->values;
  bool whole = divisor == SWI_BY_MATRIX;
  if (divisor & SWI_BY_FACTOR)
    for (swi_supernode s = swi_before_first(y); swi_next_supernode(y, &s);) {
      if (s.width == 1) {
        forward_single(values + s.offset, &s, whole, b);
        continue;
      }
      solve_block(factor, s, true, b);
      SWI_TRY(swi_watch_work(factor, s.width * swi_height(&s) * b.count));
    }
  if (divisor & SWI_BY_TRANSPOSE)
    for (swi_supernode s = swi_after_last(y); swi_previous_supernode(y, &s);) {
      if (s.width == 1) {
        back_single(values + s.offset, &s, whole, b);
        continue;
      }
      solve_block(factor, s, false, b);
      SWI_TRY(swi_watch_work(factor, s.width * swi_height(&s) * b.count));
    }
  return swi_watch_work(factor, y->stored * b.count);
}

/* The usual case of one side is compiled apart, without its loops over sides. */
sw_status swi_factor_solve(swi_factor *factor, swi_divisor divisor, int64_t sides, double *x) {
  if (sides == 1) return solve(factor, divisor, (columns){x, 1, 1});
  for (int64_t first = 0; first < sides; first += SWI_PANEL)
    SWI_TRY(
        solve(factor, divisor, (columns){x + first, swi_smaller(sides - first, SWI_PANEL), sides}));
  return SW_OK;
}
