/* Symbolic factorisation: lays out the supernodes of a pattern, as supernodes.h describes them. */
#include <assert.h>
#include <math.h>

#include "backend/sparse/groups.h"
#include "backend/sparse/supernodes.h"
#include "base/alloc.h"
#include "base/error.h"
#include "base/memory.h"

/* Until the end, rows and columns are numbered by their steps. */
typedef struct {
  swi_symbolic *y;
  swi_elimination e;
  int32_t *last;   /* for each step, that of its group */
  int32_t *firsts; /* for each supernode, its first step, ... */
  int64_t *starts; /* ... and where its rows start */
  SWI_VEC(int32_t) places;
} layout;

/* Never empty, so that NULL means failure. */
static void *new_list(int64_t count, size_t size) { return swi_calloc((size_t)count + 1, size); }

/* Cuts each group into panels. */
static sw_status outline(layout *l) {
  swi_symbolic *y = l->y;
  for (int32_t k = 0; k < y->size; k = l->last[k] + 1) y->count += (l->last[k] - k) / SWI_PANEL + 1;
  y->outlines = new_list(y->count, sizeof *y->outlines);
  l->firsts = new_list(y->count, sizeof *l->firsts);
  l->starts = new_list(y->count, sizeof *l->starts);
  if (!y->outlines || !l->firsts || !l->starts) return swi_failure();
  for (int32_t s = 0, k = 0; s < y->count; s++) {
    int32_t rest = l->last[k] + 1 - k, width = (int32_t)swi_smaller(rest, SWI_PANEL);
    int32_t height = rest + l->e.below[l->last[k]];
    y->outlines[s] = (swi_outline){width, height - width};
    for (int32_t j = 0; j < width; j++, k++) {
      y->owners[k] = s;
      y->diagonal[k] = y->stored + (int64_t)j * height + j;
    }
    y->stored += (int64_t)width * height;
    l->firsts[s + 1] = k;
    l->starts[s + 1] = y->n_rows += height - width;
    if (width == 1) continue;
    y->tallest = (int32_t)swi_larger(y->tallest, height);
    y->most_work = fmax(y->most_work, (double)width * height * height / 2);
  }
  return SW_OK;
}

static sw_status refuse_size(const swi_symbolic *y, double bytes, const char *reason) {
  return swi_fail(SW_ERR_MEMORY,
                  "a sparse matrix of order %d is too dense: its Cholesky factor has %lld numbers, "
                  "which with their inverse take %.3g GB, %s",
                  y->size, (long long)y->stored, bytes / 1e9, reason);
}

static double bytes_of(const swi_symbolic *y) {
  return 2.0 * ((double)y->stored * sizeof(double) + (double)y->n_rows * sizeof *y->rows);
}

static sw_status check_size(const swi_symbolic *y) {
  double bytes = bytes_of(y);
  if (bytes <= swi_usable_memory()) return SW_OK;
  return refuse_size(y, bytes, "more memory than this process has");
}

/* Row i is in the groups on the paths up to it from its earlier neighbours. Taking the rows in turn
 * leaves each list sorted. A group's list is that of its last panel. */
static void list_rows_of_groups(layout *l) {
  const swi_elimination *e = &l->e;
  int32_t *filled = e->spare[0], *latest = e->spare[1];
  for (int32_t k = 0; k < e->size; k++) filled[k] = latest[k] = 0;
  for (int32_t i = 0; i < e->size; i++)
    for (int64_t p = e->starts[e->order[i]]; p < e->starts[e->order[i] + 1]; p++)
      for (int32_t k = l->last[e->step[e->neighbours[p]]]; k < i && latest[k] != i;
           k = l->last[e->parent[k]]) {
        latest[k] = i;
        l->y->rows[l->starts[l->y->owners[k]] + filled[k]++] = i;
      }
}

/* An earlier panel has the columns of the next, and then the rows of that. */
static void list_rows_of_panels(layout *l) {
  swi_symbolic *y = l->y;
  for (int32_t s = y->count - 2; s >= 0; s--) {
    if (l->last[l->firsts[s]] < l->firsts[s + 1]) continue;
    int32_t *rows = y->rows + l->starts[s];
    for (int32_t k = l->firsts[s + 1]; k < l->firsts[s + 2]; k++) *rows++ = k;
    memcpy(rows, y->rows + l->starts[s + 1], (size_t)y->outlines[s + 1].below * sizeof *rows);
  }
}

/* The position of a row in the block of supernode s, which has it. */
static int32_t place_in(const layout *l, int32_t s, int32_t row) {
  if (row < l->firsts[s + 1]) return row - l->firsts[s];
  const int32_t *rows = l->y->rows + l->starts[s];
  int32_t low = 0;
  for (int32_t count = l->y->outlines[s].below; count > 1; count -= count / 2)
    low += rows[low + count / 2] <= row ? count / 2 : 0;
  assert(rows[low] == row);
  return l->y->outlines[s].width + low;
}

/* Rows that are columns of the same later supernode share a map. */
static sw_status map_rows(layout *l, int32_t s) {
  swi_symbolic *y = l->y;
  const int32_t *rows = y->rows + l->starts[s];
  int32_t below = y->outlines[s].below, *maps = y->maps + l->starts[s];
  for (int32_t j = 0; j < below;) {
    int32_t target = y->owners[rows[j]], map = l->places.count - j;
    int32_t bottom = place_in(l, target, rows[below - 1]);
    for (int32_t first = j; j < below && y->owners[rows[j]] == target; j++) {
      if (bottom - place_in(l, target, rows[j]) == below - 1 - j) continue;
      maps[j] = map;
      if (j > first) continue;
      if (l->places.count > INT32_MAX / 2 - below)
        return refuse_size(y, bytes_of(y), "and too many indices");
      for (int32_t i = j; i < below; i++)
        if (!SWI_PUSH(&l->places, place_in(l, target, rows[i]))) return swi_failure();
    }
  }
  return SW_OK;
}

static sw_status map_all_rows(layout *l) {
  for (int32_t s = 0; s < l->y->count; s++)
    while (l->places.count <= l->y->outlines[s].below)
      if (!SWI_PUSH(&l->places, l->places.count)) return swi_failure();
  for (int32_t s = 0; s < l->y->count; s++) {
    SWI_TRY(map_rows(l, s));
    if (s % 256 == 0) SWI_TRY(swi_poll_cancel());
  }
  return SW_OK;
}

static void place_entries(const layout *l, swi_pattern pattern) {
  swi_symbolic *y = l->y;
  for (int32_t j = 0; j < pattern.size; j++)
    for (int64_t p = pattern.starts[j]; p < pattern.starts[j + 1]; p++) {
      int32_t a = l->e.step[j], b = l->e.step[pattern.rows[p]];
      int32_t column = a < b ? a : b, row = a < b ? b : a, s = y->owners[column];
      y->entries[p] = y->diagonal[column] + place_in(l, s, row) - place_in(l, s, column);
    }
}

/* With the pattern's own numbers, a solve works on its right sides where they lie. */
static void number_as_in_pattern(const layout *l) {
  swi_symbolic *y = l->y;
  memcpy(y->order, l->e.order, (size_t)y->size * sizeof *y->order);
  for (int64_t p = 0; p < y->n_rows; p++) y->rows[p] = y->order[y->rows[p]];
  for (swi_supernode s = swi_before_first(y); swi_next_supernode(y, &s);)
    for (int64_t j = 0; j < s.width; j++) {
      y->owners[s.columns[j]] = (int32_t)s.number;
      y->diagonal[s.columns[j]] = s.offset + j * swi_height(&s) + j;
    }
}

static sw_status lay_out(layout *l, swi_pattern pattern, const int32_t *order) {
  swi_symbolic *y = l->y;
  y->order = new_list(y->size, sizeof *y->order);
  if (!y->order) return swi_failure();
  if (!order) SWI_TRY(swi_sparse_order(pattern, y->order));
  SWI_TRY(swi_elimination_new(pattern, &l->e));
  memcpy(l->e.order, order ? order : y->order, (size_t)y->size * sizeof *y->order);
  SWI_TRY(swi_check_order(&l->e));
  swi_eliminate(&l->e);

  l->last = new_list(y->size, sizeof *l->last);
  y->owners = new_list(y->size, sizeof *y->owners);
  y->diagonal = new_list(y->size, sizeof *y->diagonal);
  if (!l->last || !y->owners || !y->diagonal) return swi_failure();
  SWI_TRY(swi_find_groups(&l->e, l->last));
  SWI_TRY(outline(l));
  SWI_TRY(check_size(y));

  y->rows = new_list(y->n_rows, sizeof *y->rows);
  y->maps = new_list(y->n_rows, sizeof *y->maps);
  y->entries = new_list(y->n_entries, sizeof *y->entries);
  if (!y->rows || !y->maps || !y->entries) return swi_failure();
  list_rows_of_groups(l);
  list_rows_of_panels(l);
  SWI_TRY(map_all_rows(l));
  place_entries(l, pattern);
  number_as_in_pattern(l);
  return SW_OK;
}

sw_status swi_symbolic_new(swi_pattern pattern, const int32_t *order, swi_symbolic **symbolic) {
  *symbolic = NULL;
  layout l = {.y = swi_malloc(sizeof *l.y)};
  if (!l.y) return swi_failure();
  *l.y = (swi_symbolic){
      .references = 1, .size = pattern.size, .n_entries = pattern.starts[pattern.size]};
  sw_status status = lay_out(&l, pattern, order);
  l.y->places = l.places.items;
  swi_elimination_free(&l.e);
  swi_free(l.last);
  swi_free(l.firsts);
  swi_free(l.starts);
  if (status == SW_OK)
    *symbolic = l.y;
  else
    swi_symbolic_release(l.y);
  return status;
}

swi_symbolic *swi_symbolic_retain(swi_symbolic *symbolic) {
  atomic_fetch_add_explicit(&symbolic->references, 1, memory_order_relaxed);
  return symbolic;
}

void swi_symbolic_release(swi_symbolic *symbolic) {
  if (!symbolic || atomic_fetch_sub(&symbolic->references, 1) > 1) return;
  swi_free(symbolic->outlines);
  swi_free(symbolic->order);
  swi_free(symbolic->rows);
  swi_free(symbolic->owners);
  swi_free(symbolic->diagonal);
  swi_free(symbolic->entries);
  swi_free(symbolic->maps);
  swi_free(symbolic->places);
  swi_free(symbolic);
}

int64_t swi_symbolic_stored(const swi_symbolic *symbolic) { return symbolic->stored; }
