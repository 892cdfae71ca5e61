/* Views of sources, and the instructions that read and write their elements. */
#include "backend/native/lower/lazy.h"

#include "backend/native/costs.h"

#include <string.h>

int64_t swi_shape_count(sw_ints shape) {
  int64_t count = 1;
  for (int axis = 0; axis < shape.count; axis++) count *= shape.items[axis];
  return count;
}

bool swi_is_small(const swi_lowering *l, sw_ints shape) {
  int64_t count = swi_shape_count(shape);
  for (int axis = 0; axis < shape.count && count > 0; axis++)
    if (shape.items[axis] >= SWI_LANES) return false; /* a nest runs fewer instructions */
  return count <= l->small;
}

/* A view whose axes all stand still, at the source's first element. */
static swi_lazy *new_view(swi_lowering *l, swi_lazy_source *source, sw_dtype dtype, sw_ints shape) {
  swi_lazy *x = SWI_UNIT_NEW(l->unit, swi_lazy, 1);
  *x = (swi_lazy){.dtype = dtype,
                  .rank = shape.count,
                  .shape = SWI_UNIT_NEW(l->unit, int64_t, shape.count),
                  .axes = SWI_UNIT_NEW(l->unit, swi_lazy_axis, shape.count),
                  .source = source,
                  .origin = SWI_UNIT_NEW(l->unit, swi_affine, source->rank)};
  for (int axis = 0; axis < shape.count; axis++) x->shape[axis] = shape.items[axis];
  return x;
}

/* The same, at the first element of `x`. */
static swi_lazy *derive(swi_lowering *l, const swi_lazy *x, sw_ints shape) {
  swi_lazy *view = new_view(l, x->source, x->dtype, shape);
  for (int axis = 0; axis < x->source->rank; axis++) view->origin[axis] = x->origin[axis];
  return view;
}

static swi_lazy_source *new_source(swi_lowering *l, swi_source_kind kind, int rank) {
  swi_lazy_source *source = SWI_UNIT_NEW(l->unit, swi_lazy_source, 1);
  *source = (swi_lazy_source){.kind = kind, .rank = rank, .block = l->unit->here};
  return source;
}

static swi_lazy *row_major(swi_lowering *l, swi_lazy_source *source, sw_dtype dtype,
                           sw_ints shape) {
  swi_lazy *x = new_view(l, source, dtype, shape);
  int64_t step = 1;
  for (int axis = x->rank - 1; axis >= 0; step *= x->shape[axis--]) x->axes[axis].step = step;
  return x;
}

swi_lazy *swi_lazy_over(swi_lowering *l, swi_slab *slab, sw_ints shape) {
  swi_lazy_source *source = new_source(l, SWI_SOURCE_SLAB, 1);
  source->slab = slab;
  return row_major(l, source, slab->dtype, shape);
}

swi_lazy *swi_lazy_new(swi_lowering *l, sw_dtype dtype, sw_ints shape, bool scalars) {
  int64_t count = swi_shape_count(shape);
  if (!scalars) return swi_lazy_over(l, swi_slab_new(l->unit, dtype, count), shape);
  swi_lazy_source *source = new_source(l, SWI_SOURCE_SCALARS, 1);
  source->count = count;
  source->scalars = SWI_UNIT_NEW(l->unit, swi_instr *, count);
  return row_major(l, source, dtype, shape);
}

swi_lazy *swi_lazy_fill(swi_lowering *l, swi_instr *value, sw_ints shape) {
  swi_lazy *scalar = swi_lazy_new(l, value->dtype, SW_NONE, true);
  scalar->source->scalars[0] = value;
  return derive(l, scalar, shape);
}

swi_lazy *swi_lazy_iota(swi_lowering *l, sw_dtype dtype, sw_ints shape, int axis) {
  swi_lazy *x = new_view(l, new_source(l, SWI_SOURCE_RANGE, 1), dtype, shape);
  x->axes[axis].step = 1;
  x->source->count = shape.items[axis];
  return x;
}

swi_lazy *swi_lazy_computed(swi_lowering *l, const swi_stmt *stmt, swi_lazy *const *in) {
  const swi_type *type = stmt->out->type;
  swi_lazy_source *source = new_source(l, SWI_SOURCE_COMPUTED, type->rank);
  source->stmt = stmt;
  source->costly = swi_is_costly_primitive(stmt->prim, type->dtype);
  for (int i = 0; i < stmt->n_in; i++) {
    source->costly |= in[i]->source->costly;
    source->in[i] = in[i];
    if (in[i]->source->depth >= source->depth) source->depth = in[i]->source->depth + 1;
  }
  swi_lazy *x = new_view(l, source, type->dtype, swi_shape_of(type));
  for (int axis = 0; axis < x->rank; axis++) x->axes[axis] = (swi_lazy_axis){axis, 1};
  return x;
}

swi_lazy *swi_lazy_broadcast(swi_lowering *l, const swi_lazy *x, sw_ints shape, sw_ints axes) {
  swi_lazy *view = derive(l, x, shape);
  for (int axis = 0; axis < x->rank; axis++)
    if (x->shape[axis] != 1) view->axes[axes.items[axis]] = x->axes[axis];
  return view;
}

swi_lazy *swi_lazy_transpose(swi_lowering *l, const swi_lazy *x, sw_ints perm) {
  swi_lazy *view = derive(l, x, swi_lazy_shape(x));
  for (int axis = 0; axis < x->rank; axis++) {
    view->shape[axis] = x->shape[perm.items[axis]];
    view->axes[axis] = x->axes[perm.items[axis]];
  }
  return view;
}

static void advance(swi_lowering *l, swi_affine *origin, swi_lazy_axis axis, swi_affine steps) {
  if (axis.step != 0)
    origin[axis.along] = swi_affine_add(l->unit, origin[axis.along], axis.step, steps);
}

swi_lazy *swi_lazy_slice(swi_lowering *l, const swi_lazy *x, int axis, swi_affine start,
                         int64_t size, int64_t step) {
  swi_lazy *view = derive(l, x, swi_lazy_shape(x));
  memcpy(view->axes, x->axes, (size_t)x->rank * sizeof *x->axes);
  advance(l, view->origin, x->axes[axis], start);
  view->shape[axis] = size;
  view->axes[axis].step *= size > 1 ? step : 0;
  return view;
}

swi_lazy *swi_lazy_row(swi_lowering *l, const swi_lazy *x, swi_affine position) {
  swi_lazy *view = swi_lazy_slice(l, x, 0, position, 1, 1);
  view->rank--;
  view->shape++;
  view->axes++;
  return view;
}

/* From the last axis on, deals out runs of evenly spaced elements of `x` to the new axes. */
static swi_lazy *reshape_view(swi_lowering *l, const swi_lazy *x, sw_ints shape) {
  swi_lazy *view = derive(l, x, shape);
  swi_lazy_axis run = {0};
  int64_t length = 1;
  int next = x->rank - 1;
  for (int axis = view->rank - 1; axis >= 0; axis--) {
    int64_t size = view->shape[axis];
    for (; length % size != 0; length *= x->shape[next--]) {
      swi_lazy_axis outer = x->axes[next];
      if (x->shape[next] == 1) continue;
      if (length == 1) run = outer;
      if (outer.step != run.step * length || (run.step != 0 && outer.along != run.along))
        return NULL;
    }
    if (size > 1) view->axes[axis] = run;
    run.step *= size;
    length /= size;
  }
  return view;
}

swi_lazy *swi_lazy_reshape(swi_lowering *l, swi_lazy *x, sw_ints shape) {
  if (swi_shape_count(shape) == 0) return derive(l, x, shape);
  swi_lazy *view = reshape_view(l, x, shape);
  return view ? view : reshape_view(l, swi_lazy_copy(l, x), shape);
}

static const swi_affine *source_index(swi_lowering *l, const swi_lazy *x, const swi_affine *index) {
  swi_affine *at = SWI_UNIT_NEW(l->unit, swi_affine, x->source->rank);
  for (int axis = 0; axis < x->source->rank; axis++) at[axis] = x->origin[axis];
  for (int axis = 0; axis < x->rank; axis++)
    if (x->shape[axis] > 1) advance(l, at, x->axes[axis], index[axis]);
  return at;
}

swi_affine swi_lazy_address(swi_lowering *l, const swi_lazy *x, const swi_affine *index) {
  assert(x->source->kind != SWI_SOURCE_COMPUTED);
  swi_affine at = x->origin[0];
  for (int axis = 0; axis < x->rank; axis++)
    if (x->shape[axis] > 1) advance(l, &at, x->axes[axis], index[axis]);
  return at;
}

swi_instr *swi_clamp_index(swi_unit *unit, swi_instr *index, int64_t highest) {
  if (highest == 0) return swi_make_integer(unit, 0);
  if (index->dtype == SW_U64) {
    swi_instr *top = swi_make_constant(unit, SW_U64, (swi_scalar){.i64 = highest});
    return swi_make_convert(unit, swi_make_binary(unit, SWI_PMIN, index, top), SW_I64);
  }
  return swi_make_op(unit, SWI_CLAMP, SW_I64, swi_make_convert(unit, index, SW_I64),
                     swi_make_integer(unit, 0), swi_make_integer(unit, highest));
}

static swi_slab *spill(swi_lowering *l, swi_lazy_source *source, sw_dtype dtype) {
  if (source->slab) return source->slab;
  swi_block *here = l->unit->here;
  l->unit->here = source->block;
  source->slab = swi_slab_new(l->unit, dtype, source->count);
  for (int64_t i = 0; i < source->count; i++)
    swi_make_store(l->unit, source->slab, swi_affine_constant(i), source->scalars[i]);
  l->unit->here = here;
  return source->slab;
}

static swi_instr *gather(swi_lowering *l, const swi_lazy_source *source, const swi_affine *index) {
  const swi_lazy *x = source->in[0];
  int axis = source->stmt->params->axis.axis;
  swi_affine moved[SWI_MAX_RANK];
  memcpy(moved, index, (size_t)x->rank * sizeof *index);
  swi_instr *position = swi_lazy_get(l, source->in[1], &index[axis]);
  moved[axis] = swi_affine_of(l->unit, swi_clamp_index(l->unit, position, x->shape[axis] - 1));
  return swi_lazy_get(l, x, moved);
}

static swi_instr *compute(swi_lowering *l, swi_lazy_source *source, const swi_affine *index) {
  bool known = source->last_block == l->unit->here;
  for (int axis = 0; known && axis < source->rank; axis++)
    known = swi_affine_equal(source->last_index[axis], index[axis]);
  if (known) return source->last_element;

  const swi_stmt *stmt = source->stmt;
  swi_instr *arg[3] = {NULL}, *element;
  if (stmt->prim == SWI_GATHER) {
    element = gather(l, source, index);
  } else {
    for (int i = 0; i < stmt->n_in; i++) arg[i] = swi_lazy_get(l, source->in[i], index);
    element = swi_make_op(l->unit, stmt->prim, stmt->out->type->dtype, arg[0], arg[1], arg[2]);
  }
  source->last_index = index;
  source->last_block = l->unit->here;
  return source->last_element = element;
}

swi_instr *swi_lazy_get(swi_lowering *l, const swi_lazy *x, const swi_affine *index) {
  swi_lazy_source *source = x->source;
  if (source->kind == SWI_SOURCE_COMPUTED) return compute(l, source, source_index(l, x, index));
  swi_affine at = swi_lazy_address(l, x, index);
  if (source->kind == SWI_SOURCE_SLAB) return swi_make_load(l->unit, source->slab, at);
  if (source->kind == SWI_SOURCE_SCALARS)
    return at.n_terms == 0 ? source->scalars[at.constant]
                           : swi_make_load(l->unit, spill(l, source, x->dtype), at);
  /* Vector units convert 32-bit integers to floats, but few convert wider ones. */
  swi_instr *position = swi_make_affine(l->unit, at);
  if (swi_is_float(x->dtype) && source->count <= INT32_MAX)
    position = swi_make_convert(l->unit, position, SW_I32);
  return swi_make_convert(l->unit, position, x->dtype);
}

swi_instr *swi_lazy_item(swi_lowering *l, const swi_lazy *x) {
  static const swi_affine first[SWI_MAX_RANK];
  return swi_lazy_get(l, x, first);
}

void swi_lazy_put(swi_lowering *l, const swi_lazy *x, const swi_affine *index, swi_instr *value,
                  swi_instr *guard) {
  swi_unit *unit = l->unit;
  swi_lazy_source *source = x->source;
  swi_affine at = swi_lazy_address(l, x, index);
  if (source->kind == SWI_SOURCE_SLAB) {
    swi_make_store(unit, source->slab, at, value)->arg[1] = guard;
    return;
  }
  source->slab = NULL;
  if (at.n_terms == 0 && !guard) {
    source->scalars[at.constant] = value;
    return;
  }
  /* Each scalar that the address may reach selects between its old value and the new one. */
  int64_t step = at.n_terms == 0 ? source->count : at.n_terms == 1 ? at.terms->factor : 1;
  swi_instr *moved = swi_make_affine(unit, (swi_affine){0, at.n_terms, at.terms});
  for (int64_t i = at.constant; i < source->count; i += step) {
    swi_instr *hit = swi_make_binary(unit, SWI_EQ, moved, swi_make_integer(unit, i - at.constant));
    if (guard) hit = swi_make_binary(unit, SWI_AND, hit, guard);
    source->scalars[i] = swi_make_select(unit, hit, value, source->scalars[i]);
  }
}

void swi_lazy_assign(swi_lowering *l, const swi_lazy *to, const swi_lazy *from) {
  bool unrolled = to->source->kind == SWI_SOURCE_SCALARS || swi_lazy_is_small(l, to);
  for (swi_tour tour = swi_tour_over(l, swi_lazy_shape(to), unrolled); swi_tour_next(&tour);)
    swi_lazy_put(l, to, tour.index, swi_lazy_get(l, from, tour.index), NULL);
}

swi_lazy *swi_lazy_copy(swi_lowering *l, const swi_lazy *x) {
  swi_lazy *copy = swi_lazy_new(l, x->dtype, swi_lazy_shape(x), swi_lazy_is_small(l, x));
  swi_lazy_assign(l, copy, x);
  return copy;
}

swi_lazy *swi_lazy_ready(swi_lowering *l, swi_lazy *x) {
  return x->source->costly || x->source->depth > SWI_DEEPEST_SERIAL ? swi_lazy_copy(l, x) : x;
}

swi_lazy *swi_lazy_dense(swi_lowering *l, swi_lazy *x) {
  bool dense = x->source->kind == SWI_SOURCE_SLAB;
  int64_t step = 1;
  for (int axis = x->rank - 1; axis >= 0; step *= x->shape[axis--])
    dense &= x->shape[axis] == 1 || x->axes[axis].step == step;
  if (dense) return x;
  swi_lazy *copy = swi_lazy_new(l, x->dtype, swi_lazy_shape(x), false);
  swi_lazy_assign(l, copy, x);
  return copy;
}

swi_tour swi_tour_over(swi_lowering *l, sw_ints shape, bool unrolled) {
  return (swi_tour){.unit = l->unit, .shape = shape, .unrolled = unrolled};
}

bool swi_tour_next(swi_tour *tour) {
  if (tour->nest) swi_end_instr(tour->unit, tour->nest);
  if (tour->nest || tour->visited == swi_shape_count(tour->shape)) return false;

  sw_ints shape = tour->shape;
  swi_affine *index = SWI_UNIT_NEW(tour->unit, swi_affine, shape.count);
  if (!tour->unrolled)
    tour->nest = swi_begin_instr(tour->unit, SWI_INSTR_NEST, shape.count, shape.items);
  int64_t rest = tour->visited++;
  for (int axis = shape.count - 1; axis >= 0; rest /= shape.items[axis--])
    index[axis] = tour->unrolled ? swi_affine_constant(rest % shape.items[axis])
                                 : swi_affine_of(tour->unit, tour->nest->axes[axis]);
  tour->index = index;
  return true;
}
