/* The order of elimination.
 *
 * Most models need no search: a time series is banded as it stands, and nested effects have no fill
 * if the innermost go first. So three plain orders are tried, and only if all cause much fill is a
 * library asked, which for a binding may take a second to load. */
#include <math.h>
#include <string.h>

#ifdef SWI_AMD
#include <amd.h>
#endif

#include <swage/ordering.h>

#include "backend/sparse/tree.h"
#include "base/alloc.h"
#include "base/error.h"

enum {
  TOLERATED_FILL = 3,     /* times the work that there would be without any */
  NEGLIGIBLE_WORK = 50000 /* which takes some microseconds */
};

static _Thread_local struct {
  sw_ordering *hook;
  void *data;
} ordering;

void sw_set_sparse_ordering(sw_ordering *hook, void *data) {
  ordering.hook = hook;
  ordering.data = data;
}

static void as_given(swi_elimination *e) {
  for (int32_t k = 0; k < e->size; k++) e->order[k] = k;
}

static void reversed(swi_elimination *e) {
  for (int32_t k = 0; k < e->size; k++) e->order[k] = e->size - 1 - k;
}

/* A counting sort, with the fewest neighbours first. */
static void by_degree(swi_elimination *e) {
  int32_t *ends = e->spare[0];
  memset(ends, 0, (size_t)e->size * sizeof *ends);
  for (int32_t j = 0; j < e->size; j++) ends[e->starts[j + 1] - e->starts[j]]++;
  for (int32_t degree = 1; degree < e->size; degree++) ends[degree] += ends[degree - 1];
  for (int32_t j = e->size - 1; j >= 0; j--) e->order[--ends[e->starts[j + 1] - e->starts[j]]] = j;
}

/* A column of h nonzeros takes about h^2 operations. */
static double work_of(const swi_elimination *e) {
  double work = 0;
  for (int32_t k = 0; k < e->size; k++) work += (e->below[k] + 1.0) * (e->below[k] + 1.0);
  return work;
}

static double work_without_fill(const swi_elimination *e) {
  double work = 0;
  for (int32_t j = 0; j < e->size; j++) {
    double height = 1;
    for (int64_t p = e->starts[j]; p < e->starts[j + 1]; p++)
      height += e->step[e->neighbours[p]] > e->step[j];
    work += height * height;
  }
  return work;
}

/* The best order so far. */
typedef struct {
  int32_t *order;
  double work, work_without_fill;
} choice;

static void consider(swi_elimination *e, choice *best) {
  swi_eliminate(e);
  double work = work_of(e);
  if (work >= best->work) return;
  *best = (choice){best->order, work, work_without_fill(e)};
  memcpy(best->order, e->order, (size_t)e->size * sizeof *e->order);
}

static sw_status ask_hook(swi_pattern pattern, swi_elimination *e) {
  SWI_TRY(ordering.hook(ordering.data, pattern.size, pattern.starts, pattern.rows, e->order));
  return swi_check_order(e);
}

#ifdef SWI_AMD
/* Approximate minimum degree (Amestoy, Davis and Duff, 1996), with indices of 64 bits. */
static sw_status ask_amd(swi_pattern pattern, swi_elimination *e) {
  size_t n = (size_t)pattern.size, count = (size_t)pattern.starts[n];
  SuiteSparse_long *starts = swi_calloc(2 * n + 1 + count, sizeof *starts);
  if (!starts) return swi_failure();
  SuiteSparse_long *rows = starts + n + 1, *order = rows + count;
  for (size_t j = 0; j <= n; j++) starts[j] = pattern.starts[j];
  for (size_t p = 0; p < count; p++) rows[p] = pattern.rows[p];
  bool found = amd_l_order(pattern.size, starts, rows, order, NULL, NULL) == AMD_OK;
  for (size_t k = 0; k < n; k++) e->order[k] = (int32_t)order[k];
  swi_free(starts);
  return found ? SW_OK
               : swi_fail(SW_ERR_MEMORY, "out of memory: cannot order a matrix of %zu nonzeros",
                          count);
}
#endif

static sw_status choose(swi_pattern pattern, swi_elimination *e, choice *best) {
  static void (*const plain_orders[])(swi_elimination *) = {as_given, reversed, by_degree};
  for (int i = 0; i < SWI_COUNT_OF(plain_orders); i++) {
    plain_orders[i](e);
    consider(e, best);
    if (best->work == best->work_without_fill) return SW_OK;
  }
  if (best->work <= TOLERATED_FILL * best->work_without_fill + NEGLIGIBLE_WORK) return SW_OK;
  if (ordering.hook) SWI_TRY(ask_hook(pattern, e));
#ifdef SWI_AMD
  if (!ordering.hook) SWI_TRY(ask_amd(pattern, e));
#endif
  consider(e, best);
  return SW_OK;
}

sw_status swi_sparse_order(swi_pattern pattern, int32_t *order) {
  swi_elimination e;
  sw_status status = swi_elimination_new(pattern, &e);
  if (status == SW_OK) status = choose(pattern, &e, &(choice){order, INFINITY, 0});
  swi_elimination_free(&e);
  return status;
}
