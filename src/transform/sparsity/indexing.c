/* The sketches of reads and updates at indices. A known index moves sets just as it moves numbers.
 * Any other may point anywhere along its axis. */
#include "transform/sparsity/rules.h"

/* As a double, which orders indices of any dtype as they are. */
static double index_at(const swi_sketch *indices, sw_dtype dtype, int64_t position) {
  swi_scalar index = swi_sketch_at(indices, dtype, position).element;
  return dtype == SW_I32 ? index.i32 : swi_scalar_to_double(index, dtype);
}

/* Where a block starts along an axis that leaves it `room` to move; -1 if that is not known. */
static int64_t start_of(const swi_sketching *s, int operand, int64_t room) {
  if (room == 0) return 0;
  if (!s->in[operand].known) return -1;
  double start = index_at(&s->in[operand], s->stmt->in[operand]->type->dtype, 0);
  return start < 0 ? 0 : start > (double)room ? room : (int64_t)start;
}

/* Unites the sets along an axis, and gives that axis `size` copies of the union. */
static sw_status smear(swi_sets *sets, swi_sketch *x, swi_type *type, int axis, int64_t size) {
  swi_extents extents = swi_extents_around(type, axis);
  SWI_TRY(swi_as_sets(x, type));
  SWI_TRY(swi_fold_sets(sets, x, extents));
  extents.size = type->shape[axis] = size;
  return swi_repeat_sets(x, extents);
}

sw_status swi_sketch_dynamic_slice(const swi_sketching *s) {
  const swi_type *whole = s->stmt->in[0]->type, *block = s->stmt->out->type;
  if (!s->in->buffer) {
    *s->out = *s->in;
    return SW_OK;
  }
  int64_t strides[SWI_MAX_RANK], shape[SWI_MAX_RANK], offset = 0, count = 1;
  swi_buffer_strides(s->in->buffer, whole, strides);
  for (int axis = 0; axis < whole->rank; axis++) {
    int64_t start = start_of(s, 1 + axis, whole->shape[axis] - block->shape[axis]);
    count *= shape[axis] = (start < 0 ? whole : block)->shape[axis];
    if (start > 0) offset += start * strides[axis];
  }
  if (count == 1) {
    *s->out = swi_sketch_at(s->in, whole->dtype, offset);
    return SW_OK;
  }

  /* All that the block may cover */
  swi_type range = *block;
  memcpy(range.shape, shape, (size_t)range.rank * sizeof *shape);
  size_t width = sw_dtype_size(swi_stored_dtype(s->in, whole));
  *s->out = (swi_sketch){.buffer = swi_buffer_new((size_t)count * width), .known = s->in->known};
  if (!s->out->buffer) return swi_failure();
  swi_copy_strided(swi_shape_of(&range), width, s->out->buffer->data, NULL,
                   (const char *)s->in->buffer->data + offset * (int64_t)width, strides);
  for (int axis = 0; axis < range.rank; axis++)
    if (range.shape[axis] > block->shape[axis])
      SWI_TRY(smear(s->sets, s->out, &range, axis, block->shape[axis]));
  return SW_OK;
}

sw_status swi_sketch_gather(const swi_sketching *s) {
  swi_type type = *s->stmt->in[0]->type;
  int axis = s->stmt->params->axis.axis;
  if (s->in->buffer && s->in[1].known) return swi_run_on_sketches(s);
  *s->out = swi_move_sketch(s->in);
  return s->out->buffer ? smear(s->sets, s->out, &type, axis, s->stmt->out->type->shape[axis])
                        : SW_OK;
}

/* Updates do not look whether their result is uniform, which would cost a pass at each step. */

static bool changes_nothing(const swi_sketch *x, const swi_sketch *update) {
  return !x->buffer && swi_same_sketch(x, update);
}

sw_status swi_sketch_dynamic_update_slice(const swi_sketching *s) {
  const swi_type *whole = s->stmt->out->type;
  swi_sketch *x = s->out, *update = &s->in[1];
  swi_type block = *s->stmt->in[1]->type;
  if (swi_same_shape(&block, whole)) {
    *x = swi_move_sketch(update);
    return SW_OK;
  }
  *x = swi_move_sketch(s->in);
  x->padding = false;
  if (swi_element_count(&block) == 0 || changes_nothing(x, update)) return SW_OK;

  int64_t strides[SWI_MAX_RANK], offset = 0;
  bool is_sure = true; /* where the block goes */
  swi_row_major_strides(swi_shape_of(whole), strides);
  for (int axis = 0; axis < whole->rank; axis++) {
    int64_t start = start_of(s, 2 + axis, whole->shape[axis] - block.shape[axis]);
    if (start < 0) SWI_TRY(smear(s->sets, update, &block, axis, whole->shape[axis]));
    if (start > 0) offset += start * strides[axis];
    is_sure &= start >= 0;
  }
  if (x->known && update->known) {
    *s->in = swi_move_sketch(x);
    return swi_run_on_sketches(s);
  }

  SWI_TRY(swi_as_sets(x, whole));
  SWI_TRY(swi_as_sets(update, &block));
  if (changes_nothing(x, update)) return SW_OK;
  swi_set *sets = swi_own_sketch(x, whole);
  if (!sets) return swi_failure();
  bool replaces = is_sure && !x->shared_at;
  int64_t count = swi_element_count(&block);
  swi_walk walk;
  if (count > 1) swi_walk_init(&walk, swi_shape_of(&block), 1, (const int64_t *[]){strides});
  for (int64_t i = 0; i < count; i++) {
    swi_set *place = sets + offset + (i ? swi_walk_offset(&walk, 0, i) : 0);
    *place = swi_set_of_sum(s->sets, replaces ? SWI_SET_OF_ZERO : *place, swi_set_at(update, i));
  }
  return SW_OK;
}

/* Adds each slice of the update to the slice at its index; or else sets that to zero. */
static void visit_slices(const swi_sketching *s, swi_set *sets, bool adds) {
  swi_extents e = swi_extents_around(s->stmt->out->type, s->stmt->params->scatter.axis);
  const swi_type *indices = s->stmt->in[1]->type;
  for (int64_t k = 0, count = indices->shape[0]; k < count; k++) {
    double index = index_at(&s->in[1], indices->dtype, k);
    if (index < 0 || index >= (double)e.size) continue;
    for (int64_t o = 0; o < e.outer; o++) {
      swi_set *slice = sets + (o * e.size + (int64_t)index) * e.inner;
      for (int64_t i = 0, first = (o * count + k) * e.inner; i < e.inner; i++)
        slice[i] = adds ? swi_set_of_sum(s->sets, slice[i], swi_set_at(&s->in[2], first + i))
                        : SWI_SET_OF_ZERO;
    }
  }
}

sw_status swi_sketch_scatter(const swi_sketching *s) {
  const swi_type *whole = s->stmt->out->type;
  swi_type slices = *s->stmt->in[2]->type;
  int axis = s->stmt->params->scatter.axis;
  swi_sketch *x = s->out, *update = &s->in[2];
  if (swi_operands_are_known(s)) return swi_run_on_sketches(s);
  *x = swi_move_sketch(s->in);
  SWI_TRY(swi_as_sets(x, whole));
  SWI_TRY(swi_as_sets(update, &slices));
  if (changes_nothing(x, update)) return SW_OK;
  if (!s->in[1].known) {
    SWI_TRY(smear(s->sets, update, &slices, axis, whole->shape[axis]));
    return swi_add_sets(s->sets, x, update, swi_element_count(whole));
  }
  SWI_TRY(swi_compact_sketch(&s->in[1], s->stmt->in[1]->type));
  swi_set *sets = swi_own_sketch(x, whole);
  if (!sets) return swi_failure();
  if (!s->stmt->params->scatter.add && !x->shared_at) visit_slices(s, sets, false);
  visit_slices(s, sets, true);
  if (swi_element_count(whole) == 1) swi_settle_sets(x, 1);
  return SW_OK;
}
