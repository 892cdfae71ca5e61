/* The elimination tree (Liu, 1986) and the column counts (Gilbert, Ng and Peyton, 1994). */
#include "backend/sparse/tree.h"

#include <string.h>

#include "base/alloc.h"
#include "base/error.h"

sw_status swi_elimination_new(swi_pattern pattern, swi_elimination *e) {
  size_t n = (size_t)pattern.size, links = 2 * ((size_t)pattern.starts[n] - n);
  *e = (swi_elimination){.size = pattern.size,
                         .starts = swi_calloc(n + 2, sizeof *e->starts),
                         .neighbours = swi_calloc(links + 6 * n + 1, sizeof *e->neighbours)};
  if (!e->starts || !e->neighbours) return swi_failure();
  e->order = e->neighbours + links;
  e->step = e->order + n;
  e->parent = e->step + n;
  e->below = e->parent + n;
  e->spare[0] = e->below + n;
  e->spare[1] = e->spare[0] + n;

  /* A counting sort. Each cursor runs from its column's start to that of the next. */
  int64_t *cursors = e->starts + 1;
  for (int32_t j = 0; j < pattern.size; j++)
    for (int64_t p = pattern.starts[j] + 1; p < pattern.starts[j + 1]; p++) {
      cursors[j + 1]++;
      cursors[pattern.rows[p] + 1]++;
    }
  for (int32_t j = 0; j < pattern.size; j++) cursors[j + 1] += cursors[j];
  for (int32_t j = 0; j < pattern.size; j++)
    for (int64_t p = pattern.starts[j] + 1; p < pattern.starts[j + 1]; p++) {
      e->neighbours[cursors[j]++] = pattern.rows[p];
      e->neighbours[cursors[pattern.rows[p]]++] = j;
    }
  return SW_OK;
}

void swi_elimination_free(swi_elimination *e) {
  swi_free(e->starts);
  swi_free(e->neighbours);
}

sw_status swi_check_order(swi_elimination *e) {
  int32_t *seen = e->spare[0];
  memset(seen, 0, (size_t)e->size * sizeof *seen);
  for (int32_t k = 0; k < e->size; k++)
    if (e->order[k] < 0 || e->order[k] >= e->size || seen[e->order[k]]++)
      return swi_refuse("the order of a sparse matrix's columns is not a permutation");
  return SW_OK;
}

static void number_steps(swi_elimination *e) {
  for (int32_t k = 0; k < e->size; k++) e->step[e->order[k]] = k;
}

/* Each step adopts the roots of the trees in which it has an earlier neighbour. */
static void find_parents(swi_elimination *e) {
  int32_t *shortcut = e->spare[0];
  for (int32_t k = 0; k < e->size; k++) {
    e->parent[k] = shortcut[k] = SWI_NO_STEP;
    for (int64_t p = e->starts[e->order[k]]; p < e->starts[e->order[k] + 1]; p++)
      for (int32_t j = e->step[e->neighbours[p]]; j != SWI_NO_STEP && j < k;) {
        int32_t next = shortcut[j];
        shortcut[j] = k;
        if (next == SWI_NO_STEP) e->parent[j] = k;
        j = next;
      }
  }
}

static void move(swi_elimination *e, int32_t *items, const int32_t *to) {
  for (int32_t k = 0; k < e->size; k++) e->spare[1][to[k]] = items[k];
  memcpy(items, e->spare[1], (size_t)e->size * sizeof *items);
}

void swi_move_steps(swi_elimination *e, const int32_t *to) {
  for (int32_t k = 0; k < e->size; k++)
    if (e->parent[k] != SWI_NO_STEP) e->parent[k] = to[e->parent[k]];
  move(e, e->parent, to);
  move(e, e->below, to);
  move(e, e->order, to);
  number_steps(e);
}

/* From the roots down, each subtree takes the end of what is left of its parent's run. */
static void postorder(swi_elimination *e) {
  int32_t *sizes = e->below, *to = e->spare[0], *left = e->spare[1], left_for_roots = e->size;
  for (int32_t k = 0; k < e->size; k++) sizes[k] = 1;
  for (int32_t k = 0; k < e->size; k++)
    if (e->parent[k] != SWI_NO_STEP) sizes[e->parent[k]] += sizes[k];
  for (int32_t k = e->size - 1; k >= 0; k--) {
    int32_t *end = e->parent[k] == SWI_NO_STEP ? &left_for_roots : &left[e->parent[k]];
    to[k] = left[k] = *end - 1;
    *end -= sizes[k];
  }
  swi_move_steps(e, to);
}

/* The lowest ancestor of `j` from step `k` on. */
static int32_t ancestor_from(int32_t *shortcut, int32_t j, int32_t k) {
  int32_t found = j;
  while (found < k) found = shortcut[found];
  while (j != found) {
    int32_t next = shortcut[j];
    shortcut[j] = found;
    j = next;
  }
  return found;
}

/* The nonzeros of row i of the factor are the paths up to i from its earlier neighbours. Put +1 on
 * each of those, and -1 where its path meets that of the one before, or for the first on i itself.
 * The sum over a subtree is then 1 if its root is on a path, and else 0. */
static void count_below(swi_elimination *e) {
  int32_t *shortcut = e->spare[0], *previous = e->spare[1];
  for (int32_t k = 0; k < e->size; k++) {
    shortcut[k] = e->parent[k];
    previous[k] = k;
    e->below[k] = 0;
  }
  for (int32_t k = 0; k < e->size; k++) {
    for (int64_t p = e->starts[e->order[k]]; p < e->starts[e->order[k] + 1]; p++) {
      int32_t i = e->step[e->neighbours[p]];
      if (i < k) continue;
      e->below[k]++;
      e->below[ancestor_from(shortcut, previous[i], k)]--;
      previous[i] = k;
    }
    if (e->parent[k] != SWI_NO_STEP) e->below[e->parent[k]] += e->below[k];
  }
}

void swi_eliminate(swi_elimination *e) {
  number_steps(e);
  find_parents(e);
  postorder(e);
  count_below(e);
}
