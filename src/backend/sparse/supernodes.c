/* A factor's memory, and the steps on supernodes that its uses share. */
#include "backend/sparse/supernodes.h"

#include "base/alloc.h"
#include "base/error.h"
#include "base/parallel.h"

static int64_t strip_size(const swi_symbolic *y) { return (int64_t)SWI_PANEL * y->tallest; }

sw_status swi_factor_new(swi_symbolic *symbolic, bool inverts, swi_factor **factor) {
  *factor = NULL;
  swi_factor *f = swi_calloc(1, sizeof *f);
  if (!f) return swi_failure();
  f->symbolic = swi_symbolic_retain(symbolic);
  sw_status status = swi_team_new(&f->team, SW_F64, symbolic->most_work, symbolic->tallest, 0);
  int64_t strips = f->team.count * strip_size(symbolic);
  size_t size = (size_t)(strips + (inverts ? 2 : 1) * symbolic->stored) * sizeof(double);
  if (status == SW_OK) f->memory = swi_buffer_new(size);
  if (!f->memory) {
    swi_factor_free(f);
    return swi_add_context("a sparse Cholesky factor of %.3g GB", (double)size / 1e9);
  }
  f->strips = f->memory->data;
  f->values = f->strips + strips;
  if (inverts) f->inverse = f->values + symbolic->stored;
  *factor = f;
  return SW_OK;
}

void swi_factor_free(swi_factor *factor) {
  if (!factor) return;
  swi_symbolic_release(factor->symbolic);
  swi_buffer_release(factor->team.memory);
  swi_buffer_release(factor->memory);
  swi_free(factor);
}

/* x L^-1 is the transpose of L'^-1 x'. */
void swi_divide_by_square(swi_worker *worker, const swi_factor *factor, const swi_supernode *s,
                          bool transposed, int64_t rows, swi_matrix x) {
  swi_matrix square = swi_block_from(factor->values, s, 0);
  swi_triangle divisor = {transposed ? square : swi_matrix_transposed(square), .lower = transposed};
  swi_substitute(worker, s->width, rows, divisor, swi_matrix_transposed(x));
}

typedef struct {
  swi_band_of_rows first;
  void (*work)(const swi_band_of_rows *band);
} bands;

static void work_on_band(void *context, int64_t chunk, int number) {
  const bands *all = context;
  swi_band_of_rows band = all->first;
  swi_worker worker = swi_member_of(&band.factor->team, number);
  band.first = chunk * band.count;
  band.count = swi_smaller(band.count, band.supernode->below - band.first);
  band.worker = &worker;
  band.strip = band.factor->strips + number * strip_size(band.factor->symbolic);
  all->work(&band);
}

void swi_for_bands(const swi_factor *factor, const swi_supernode *s, int64_t count,
                   void (*work)(const swi_band_of_rows *band)) {
  bands all = {{.factor = factor, .supernode = s, .count = count}, work};
  int64_t shares = s->width * s->below * s->below / 2 / SWI_SHARED_WORK;
  int workers = (int)swi_smaller(swi_larger(shares, 1), factor->team.count);
  swi_parallel_for(swi_divide_up(s->below, count), workers, work_on_band, &all);
}
