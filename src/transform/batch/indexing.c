/* Batching reads and writes. Where each slice has indices of its own, the leading axes of the array
 * merge into one, which costs nothing, and one gather or scatter serves all slices. */
#include <swage/arithmetic.h>

#include "ir/versions.h"
#include "runtime/promote.h"
#include "transform/batch/rules.h"

enum { DROPPED = -1 }; /* a position at which a scatter writes nothing */

static sw_value wide(sw_value index) {
  if (sw_peek_dtype(index) == SW_U64) index = sw_pmin(index, SWI_MAX_ELEMENTS);
  return swi_convert(index, SW_I64);
}

static sw_value clamped(sw_value index, int64_t last) {
  return sw_pmin(sw_pmax(wide(index), 0), last);
}

/* A read or write of the elements that `shape` selects in x, whose axes from `merged` on are whole.
 */
typedef struct {
  const swi_type *x;
  swi_axes shape; /* the mapped axis, then the selection's sizes up to `merged` */
  int merged;
} selection;

static selection select_in(const swi_batching *b, const swi_type *part, int merged) {
  return (selection){b->stmt->in[0]->type, swi_prepend(b->size, (sw_ints){merged, part->shape}, 0),
                     merged};
}

/* Positions along the merged axis. `indices` has per axis of x an array of the selection's shape.
 */
static sw_value positions(const selection *s, bool x_mapped, const sw_value *indices) {
  sw_value position = x_mapped ? swi_iota(SW_I64, swi_ints(&s->shape), 0) : SWI_NOTHING;
  for (int axis = 0; axis < s->merged; axis++)
    position =
        position.id ? sw_add(sw_mul(position, s->x->shape[axis]), indices[axis]) : indices[axis];
  return position;
}

/* `value` with all but the whole axes merged into one. */
static sw_value merge(const selection *s, sw_value value, int whole) {
  const swi_type *type = swi_type_of(value);
  if (!type) return swi_poison();
  int64_t size = 1;
  for (int axis = 0; axis < type->rank - whole; axis++) size *= type->shape[axis];
  swi_axes shape = swi_prepend(size, (sw_ints){whole, s->x->shape + s->merged}, 0);
  return swi_reshape(value, swi_ints(&shape));
}

static sw_value read_at(const swi_batching *b, const selection *s, const sw_value *indices) {
  sw_value x = merge(s, b->in[0], s->x->rank - s->merged);
  sw_value found = swi_gather(x, merge(s, positions(s, b->mapped[0], indices), 0), 0);
  swi_axes shape = swi_prepend(b->size, swi_shape_of(b->stmt->out->type), 0);
  return swi_reshape(found, swi_ints(&shape));
}

/* Whether an update must leave some slices alone; see swi_slices. */
static bool is_masked(const swi_batching *b) {
  return b->live.id && b->mapped[0] && swi_has_versions(b->stmt->in[0]->type);
}

static sw_value write_at(const swi_batching *b, const selection *s, sw_value where, sw_value update,
                         bool add, bool unique) {
  int whole = s->x->rank - s->merged;
  if (is_masked(b)) where = swi_choose_slices(b->live, where, swi_full_like(where, DROPPED));
  sw_value x = merge(s, swi_mapped_operand(b, 0), whole);
  x = swi_scatter(x, merge(s, where, 0), merge(s, update, whole), 0, add, unique);
  swi_axes shape = swi_prepend(b->size, swi_shape_of(s->x), 0);
  return swi_reshape(x, swi_ints(&shape));
}

/* Blocks */

/* The number of axes up to the last on which a mapped start matters or the block is not whole; 0 if
 * no mapped start matters. */
static int merged_axes(const swi_batching *b, const swi_type *block, int first_start) {
  int merged = 0;
  bool differs = false;
  for (int axis = 0; axis < block->rank; axis++) {
    if (block->shape[axis] == b->stmt->in[0]->type->shape[axis]) continue;
    merged = axis + 1;
    differs |= b->mapped[first_start + axis];
  }
  return differs ? merged : 0;
}

static void block_indices(const swi_batching *b, const selection *s, int first_start,
                          sw_value *indices) {
  sw_ints shape = swi_ints(&s->shape);
  for (int axis = 0; axis < s->merged; axis++) {
    sw_value start = clamped(b->in[first_start + axis], s->x->shape[axis] - shape.items[axis + 1]);
    start = swi_broadcast(start, shape, b->mapped[first_start + axis] ? SW_INTS(0) : SW_NONE);
    indices[axis] =
        shape.items[axis + 1] == 1 ? start : sw_add(start, swi_iota(SW_I64, shape, axis + 1));
  }
}

/* The starts for the mapped array, where all slices share them. */
static void shared_starts(const swi_batching *b, int first_start, sw_value *starts) {
  starts[0] = swi_zeros(b->stmt->n_in > first_start ? b->stmt->in[first_start]->type
                                                    : swi_scalar_type(SW_I32));
  for (int i = first_start; i < b->stmt->n_in; i++)
    starts[1 + i - first_start] = b->mapped[i] ? starts[0] : b->in[i];
}

sw_value swi_batch_dynamic_slice(const swi_batching *b) {
  const swi_type *block = b->stmt->out->type;
  sw_value indices[SWI_MAX_RANK];
  selection s = select_in(b, block, merged_axes(b, block, 1));
  if (s.merged) {
    block_indices(b, &s, 1, indices);
    return read_at(b, &s, indices);
  }
  shared_starts(b, 1, indices);
  swi_axes sizes = swi_prepend(b->size, swi_shape_of(block), 0);
  return swi_dynamic_slice(swi_mapped_operand(b, 0), indices, swi_ints(&sizes));
}

sw_value swi_batch_dynamic_update_slice(const swi_batching *b) {
  const swi_type *block = b->stmt->in[1]->type;
  sw_value indices[SWI_MAX_RANK], update = swi_mapped_operand(b, 1);
  selection s = select_in(b, block, merged_axes(b, block, 2));
  if (s.merged) {
    block_indices(b, &s, 2, indices);
    return write_at(b, &s, positions(&s, true, indices), update, false, true);
  }
  shared_starts(b, 2, indices);
  if (is_masked(b) && !swi_failed(update))
    update =
        swi_choose_slices(b->live, update, swi_dynamic_slice(b->in[0], indices, sw_shape(update)));
  return swi_dynamic_update_slice(swi_mapped_operand(b, 0), update, indices);
}

/* Gather and scatter */

/* Every position on the axes before the last merged one, and `chosen` on that. */
static void axis_indices(const selection *s, sw_value chosen, sw_value *indices) {
  sw_ints shape = swi_ints(&s->shape);
  for (int axis = 0; axis < s->merged - 1; axis++)
    indices[axis] = swi_iota(SW_I64, shape, axis + 1);
  indices[s->merged - 1] = swi_broadcast(chosen, shape, SW_INTS(0, s->merged));
}

sw_value swi_batch_gather(const swi_batching *b) {
  int axis = b->params->axis.axis;
  if (!b->mapped[1]) return swi_gather(b->in[0], b->in[1], axis + 1);
  selection s = select_in(b, b->stmt->out->type, axis + 1);
  sw_value indices[SWI_MAX_RANK];
  axis_indices(&s, clamped(b->in[1], s.x->shape[axis] - 1), indices);
  return read_at(b, &s, indices);
}

sw_value swi_batch_scatter(const swi_batching *b) {
  int axis = b->params->scatter.axis;
  bool add = b->params->scatter.add, unique = b->params->scatter.unique;
  sw_value update = swi_mapped_operand(b, 2);
  if (!b->mapped[1] && !is_masked(b))
    return swi_scatter(swi_mapped_operand(b, 0), b->in[1], update, axis + 1, add, unique);
  selection s = select_in(b, b->stmt->in[2]->type, axis + 1);
  sw_value indices[SWI_MAX_RANK];
  axis_indices(&s, wide(swi_mapped_operand(b, 1)), indices);
  /* An index out of range must not land in the next slice. */
  sw_value inside = sw_and(sw_ge(indices[axis], 0), sw_lt(indices[axis], s.x->shape[axis]));
  return write_at(b, &s, sw_ifelse(inside, positions(&s, true, indices), DROPPED), update, add,
                  unique);
}
