/* Supernode amalgamation (Ashcraft and Grimes, 1989), by a model of costs.
 *
 * From the leaves up, a column takes in the group of a child if the zeros that this adds cost less
 * than to update from that group apart. A group that ends too small to repay calls of dense code
 * falls back into single columns, with their true nonzeros. */
#include "backend/sparse/groups.h"

#include <math.h>

#include "base/alloc.h"
#include "base/error.h"

/* In cycles, roughly. They decide the order of sums, so they are the same on every processor. */
static const double SINGLE_START = 12, DENSE_START = 900, DENSE_COLUMN = 40, PER_ROW = 6,
                    PER_STORED = 3, PER_SCATTERED = 1.2, PER_MULTIPLICATION = 0.17;

typedef struct {
  int32_t width;
  int32_t tallest, first_child, sibling; /* the child with the most rows, and a list of all */
  double as_singles;                     /* the cost of its columns, one by one */
} group;

static double cost_of_update(double below) {
  return PER_ROW * below + PER_SCATTERED * below * below / 2;
}

static double cost_as_block(double width, double below) {
  double height = width + below;
  double multiplications = width * (width * width / 3 + height * below) / 2;
  return DENSE_START + cost_of_update(below) + width * (DENSE_COLUMN + PER_STORED * height) +
         PER_MULTIPLICATION * multiplications;
}

static void offer(const swi_elimination *e, group *groups, int32_t child, int32_t *last) {
  int32_t k = e->parent[child];
  group *from = &groups[child], *to = &groups[k];
  double added =
      cost_as_block(to->width + from->width, e->below[k]) - cost_as_block(to->width, e->below[k]);
  if (added >= fmin(from->as_singles, cost_as_block(from->width, e->below[child]))) return;
  to->width += from->width;
  to->as_singles += from->as_singles;
  last[child] = k;
}

/* Leaves in last[k] the parent, if that took in the group of k, and else k. */
static void merge(const swi_elimination *e, group *groups, int32_t *last) {
  for (int32_t k = 0; k < e->size; k++)
    groups[k] = (group){1, SWI_NO_STEP, SWI_NO_STEP, SWI_NO_STEP,
                        SINGLE_START + cost_of_update(e->below[k])};
  for (int32_t k = 0; k < e->size; k++) {
    group *own = &groups[k];
    last[k] = k;
    if (own->tallest != SWI_NO_STEP) offer(e, groups, own->tallest, last);
    for (int32_t child = own->first_child; child != SWI_NO_STEP; child = groups[child].sibling)
      if (child != own->tallest) offer(e, groups, child, last);
    if (e->parent[k] == SWI_NO_STEP) continue;
    group *parent = &groups[e->parent[k]];
    own->sibling = parent->first_child;
    parent->first_child = k;
    if (parent->tallest == SWI_NO_STEP || e->below[k] >= e->below[parent->tallest])
      parent->tallest = k;
  }
}

sw_status swi_find_groups(swi_elimination *e, int32_t *last) {
  group *groups = swi_calloc((size_t)e->size + 1, sizeof *groups);
  if (!groups) return swi_failure();
  merge(e, groups, last);
  for (int32_t k = e->size - 1; k >= 0; k--) last[k] = last[last[k]];

  /* Each group goes where its last step is, and is filled from its end. */
  int32_t *to = e->spare[0], *group_end = e->spare[1], end = e->size;
  for (int32_t k = e->size - 1; k >= 0; k--) {
    group *whole = &groups[last[k]];
    if (last[k] == k && whole->as_singles <= cost_as_block(whole->width, e->below[k]))
      whole->width = 1;
    if (last[k] == k || whole->width == 1) {
      last[k] = k;
      group_end[k] = end;
      end -= whole->width;
    }
    to[k] = --group_end[last[k]];
  }
  swi_free(groups);
  for (int32_t k = 0; k < e->size; k++) e->spare[1][to[k]] = to[last[k]];
  for (int32_t k = 0; k < e->size; k++) last[k] = e->spare[1][k];
  swi_move_steps(e, to);
  return SW_OK;
}
