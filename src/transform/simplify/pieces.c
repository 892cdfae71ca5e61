/* Looking through joins and updates. */
#include "transform/simplify/pieces.h"

#include <math.h>

#include "transform/simplify/rewrite.h"

/* A read looks past this many updates, so that the search takes linear time. Updates are made in
 * place, so one that it does not find costs little. */
enum { MOST_UPDATES = 64 };

/* Where a block starts in `whole`, if that is known. */
static bool find_start(const swi_type *whole, const swi_type *block, const swi_node *const *starts,
                       swi_axes *start) {
  start->count = whole->rank;
  for (int axis = 0; axis < whole->rank; axis++) {
    const swi_node *given = starts[axis];
    if (given->kind != SWI_NODE_LITERAL) return false;
    double last = (double)(whole->shape[axis] - block->shape[axis]);
    start->items[axis] =
        (int64_t)fmin(fmax(swi_scalar_to_double(given->literal, given->type->dtype), 0), last);
  }
  return true;
}

static bool find_read(const swi_stmt *read, const swi_node *const *in, swi_axes *start) {
  const swi_type *block = read->out->type;
  if (read->prim == SWI_DYNAMIC_SLICE) return find_start(in[0]->type, block, in + 1, start);
  start->count = block->rank;
  for (int axis = 0; axis < block->rank; axis++) {
    if (block->shape[axis] > 1 && read->params->slice.strides.items[axis] > 1) return false;
    start->items[axis] = read->params->slice.start.items[axis];
  }
  return true;
}

/* These two give the operand that holds all of the block, and move `start` into it; or else NULL.
 */

static const swi_node *within_join(const swi_stmt *join, const swi_type *block, swi_axes *start) {
  int axis = join->params->axis.axis, piece = join->n_in;
  int64_t first = join->out->type->shape[axis];
  while (first > start->items[axis]) first -= join->in[--piece]->type->shape[axis];
  if (start->items[axis] + block->shape[axis] > first + join->in[piece]->type->shape[axis])
    return NULL;
  start->items[axis] -= first;
  return join->in[piece];
}

static const swi_node *within_update(const swi_stmt *update, const swi_type *block,
                                     swi_axes *start) {
  const swi_type *written = update->in[1]->type;
  swi_axes at;
  if (!find_start(update->out->type, written, update->in + 2, &at)) return NULL;
  bool inside = true;
  for (int axis = 0; axis < block->rank; axis++) {
    int64_t first = start->items[axis] - at.items[axis], end = first + block->shape[axis];
    if (end <= 0 || first >= written->shape[axis]) return update->in[0];
    inside &= first >= 0 && end <= written->shape[axis];
  }
  for (int axis = 0; inside && axis < block->rank; axis++) start->items[axis] -= at.items[axis];
  return inside ? update->in[1] : NULL;
}

const swi_node *swi_source_of_read(const swi_stmt *read, const swi_node *const *in,
                                   swi_axes *start) {
  const swi_type *block = read->out->type;
  const swi_node *source = in[0], *x = in[0];
  if (swi_element_count(block) == 0 || !find_read(read, in, start)) return NULL;
  /* An old version is no source: to read it after its update would take a copy. */
  swi_axes at = *start;
  for (int updates = 0; x && updates < MOST_UPDATES;) {
    const swi_stmt *update = swi_made_by(x, SWI_DYNAMIC_UPDATE_SLICE);
    if (!update && !swi_made_by(x, SWI_CONCATENATE)) break;
    x = update ? within_update(update, block, &at) : within_join(x->stmt, block, &at);
    updates += update != NULL;
    if (!x || (update && x == update->in[0] && !swi_uniform_value(x))) continue;
    source = x;
    *start = at;
  }
  return source;
}

const bool *swi_find_absorbed(const swi_graph *graph, swi_arena *arena) {
  bool *absorbed = swi_arena_alloc(arena, (size_t)graph->n_nodes, sizeof *absorbed);
  bool *used = swi_arena_alloc(arena, (size_t)graph->n_nodes, sizeof *used);
  if (!absorbed || !used) return NULL;
  for (int i = 0; i < graph->outputs.count; i++) used[graph->outputs.items[i]->id] = true;
  for (int s = 0; s < graph->stmts.count; s++) {
    const swi_stmt *stmt = graph->stmts.items[s];
    for (int i = 0; i < stmt->n_in; i++) {
      const swi_stmt *join = swi_made_by(stmt->in[i], SWI_CONCATENATE);
      if (!join) continue;
      absorbed[join->out->id] = !used[join->out->id] && stmt->prim == SWI_CONCATENATE &&
                                stmt->params->axis.axis == join->params->axis.axis;
      used[join->out->id] = true;
    }
  }
  return absorbed;
}

bool swi_list_pieces(const swi_stmt *join, const bool *absorbed, swi_nodes *pieces) {
  swi_nodes pending = {0}; /* a stack, since a chain of joins is as long as its loop was */
  bool ok = SWI_PUSH(&pending, join->out);
  while (ok && pending.count) {
    const swi_node *node = pending.items[--pending.count];
    if (node != join->out && !absorbed[node->id]) {
      ok = SWI_PUSH(pieces, node);
      continue;
    }
    for (int i = node->stmt->n_in - 1; ok && i >= 0; i--)
      ok = SWI_PUSH(&pending, node->stmt->in[i]);
  }
  swi_free(pending.items);
  return ok;
}
