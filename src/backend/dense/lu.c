/* The LU factors of one matrix, with partial pivoting.
 *
 * Once some columns, a *panel*, are factorised, the columns to their right are updated: they get
 * the panel's row swaps, their top is solved with its L, and a product is taken from the rest. A
 * panel is factorised by doing that with its left half and then its right (Toledo, 1997).
 *
 * In a large matrix, threads update bands of columns. The first band is the next panel, and is
 * factorised while the others are updated (look-ahead). */
#include "backend/dense/copy.h"
#include "backend/dense/recursion.h"
#include "base/error.h"
#include "base/parallel.h"

enum { STACK_BYTES = 16 << 10 };

typedef struct {
  int64_t first, count;
} columns;

typedef struct {
  const swi_team *team;
  int64_t m, n, width;
  swi_matrix whole;
  int32_t *swaps;
  columns panel; /* of this step */
} job;

static int64_t end_of(columns c) { return c.first + c.count; }

static swi_matrix part_at(const job *j, int64_t row, int64_t column) {
  return swi_matrix_from(j->team->first.dtype, j->whole, row, column);
}

/* Gives `band` the swaps that factorising `panel` made. */
static void swap_rows(const job *j, columns panel, columns band) {
  const swi_worker *any = &j->team->first;
  char *top = (char *)part_at(j, 0, band.first).data;
  int64_t row_bytes = j->n * any->tiles->size;
  for (int64_t i = panel.first; i < end_of(panel); i++)
    if (j->swaps[i] != i)
      any->leaves->swap(band.count, top + i * row_bytes, top + j->swaps[i] * row_bytes);
}

static void update(const job *j, swi_worker *worker, columns panel, columns band) {
  int64_t first = panel.first, end = end_of(panel);
  swi_triangle l = {part_at(j, first, first), .lower = true, .unit_diagonal = true};
  swi_matrix top = part_at(j, first, band.first);
  swap_rows(j, panel, band);
  swi_substitute(worker, panel.count, band.count, l, top);
  if (end < j->m)
    swi_subtract_product(worker, j->m - end, band.count, panel.count, part_at(j, end, first), top,
                         part_at(j, end, band.first));
}

static void factorise_leaf(const job *j, const swi_worker *worker, columns panel) {
  _Alignas(SWI_VECTOR_BYTES) char on_stack[STACK_BYTES];
  char *room = worker->scratch ? worker->scratch : on_stack;
  int64_t m = j->m - panel.first;
  swi_matrix part = part_at(j, panel.first, panel.first);
  swi_matrix lines = swi_make_lines(worker, m, panel.count, part, room);
  worker->leaves->lu(m, panel.count, room, lines.column_stride, j->swaps + panel.first);
  swi_copy_into(worker, m, panel.count, lines, part);
  for (int64_t i = panel.first; i < end_of(panel); i++) j->swaps[i] += (int32_t)panel.first;
}

static void factorise(const job *j, swi_worker *worker, columns panel) {
  if (panel.count <= SWI_LEAF) {
    factorise_leaf(j, worker, panel);
    return;
  }
  columns left = {panel.first, swi_first_half(panel.count)};
  columns right = {end_of(left), panel.count - left.count};
  factorise(j, worker, left);
  update(j, worker, left, right);
  factorise(j, worker, right);
  swap_rows(j, right, left);
}

/* On threads */

static columns band_from(const job *j, int64_t first, int64_t limit) {
  return (columns){first, swi_smaller(limit - first, j->width)};
}

static void update_band(void *context, int64_t chunk, int number) {
  const job *j = context;
  swi_worker worker = swi_member_of(j->team, number);
  int64_t first = end_of(j->panel) + chunk * j->width, pivots = swi_smaller(j->m, j->n);
  update(j, &worker, j->panel, band_from(j, first, j->n));
  if (chunk > 0 || first >= pivots) return;
  factorise(j, &worker, band_from(j, first, pivots));
}

/* A panel gets the swaps of all later ones at the end. */
static void finish_panel(void *context, int64_t chunk, int number) {
  (void)number;
  const job *j = context;
  columns panel = {chunk * j->width, j->width};
  swap_rows(j, (columns){end_of(panel), swi_smaller(j->m, j->n) - end_of(panel)}, panel);
}

static void factorise_by_panels(job *j, swi_worker *caller) {
  int64_t pivots = swi_smaller(j->m, j->n);
  factorise(j, caller, band_from(j, 0, pivots));
  for (int64_t first = 0; first < pivots; first += j->width) {
    j->panel = band_from(j, first, pivots);
    swi_parallel_for(swi_divide_up(j->n - end_of(j->panel), j->width), j->team->count, update_band,
                     j);
  }
  swi_parallel_for((pivots - 1) / j->width, j->team->count, finish_panel, j);
}

static sw_status factorise_in_place(sw_dtype dtype, int64_t m, int64_t n, void *factors,
                                    int32_t *swaps) {
  int64_t pivots = swi_smaller(m, n);
  size_t leaf_size = swi_lines_size(dtype, m, swi_smaller(pivots, SWI_LEAF));
  bool is_small = n <= SWI_LEAF && leaf_size <= STACK_BYTES;
  swi_team team;
  SWI_TRY(swi_team_new(&team, dtype, (double)m * (double)n * (double)pivots / 3,
                       is_small ? 0 : pivots, is_small ? 0 : leaf_size));
  job j = {&team, m, n, swi_panel_width(pivots), swi_row_major(factors, n), swaps, {0}};
  factorise_by_panels(&j, &team.first);
  swi_buffer_release(team.memory);
  return SW_OK;
}

sw_status swi_dense_lu(sw_dtype dtype, int64_t m, int64_t n, swi_matrix x, void *factors,
                       int32_t *swaps, int32_t *permutation) {
  if (m > 0 && n > 0) {
    swi_matrix_copy(m, n, SWI_WHOLE, dtype, x, dtype, factors);
    SWI_TRY(factorise_in_place(dtype, m, n, factors, swaps));
  }
  for (int32_t i = 0; i < m; i++) permutation[i] = i;
  for (int64_t j = 0; j < swi_smaller(m, n); j++) {
    int32_t displaced = permutation[j];
    permutation[j] = permutation[swaps[j]];
    permutation[swaps[j]] = displaced;
  }
  return SW_OK;
}
