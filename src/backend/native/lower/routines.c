/* Lowers the primitives that routines carry out on whole arrays: kernels, and sorting. */
#include "backend/native/costs.h"
#include "backend/native/lower/rules.h"
#include "base/error.h"

/* Begins an instruction whose loads and stores stand for dense arrays. */
static swi_instr *make_routine(swi_lowering *l, swi_instr_kind kind, sw_ints extents, int n_in,
                               swi_lazy *const *in, int n_out, swi_lazy *const *out) {
  swi_unit *unit = l->unit;
  swi_instr *routine = swi_begin_instr(unit, kind, extents.count, extents.items);
  unit->sharing = false; /* an operand may be there twice */
  for (int i = 0; i < n_in; i++) swi_make_load(unit, in[i]->source->slab, in[i]->origin[0]);
  for (int i = 0; i < n_out; i++)
    swi_make_store(unit, out[i]->source->slab, out[i]->origin[0], NULL);
  unit->sharing = true;
  swi_end_instr(unit, routine);
  return routine;
}

void swi_loops_kernel(swi_lowering *l, const swi_stmt *stmt, swi_lazy *const *in, swi_lazy **out) {
  if (l->unit->standalone && stmt->prim == SWI_PRINT) return;
  if (l->unit->standalone || swi_has_trait(stmt->prim, SWI_TRAIT_NESTS)) {
    swi_record(SW_ERR_ARGUMENT, "%s must be decomposed first", swi_prims[stmt->prim].name);
    swi_unit_abandon(l->unit);
  }
  swi_lazy **dense = SWI_UNIT_NEW(l->unit, swi_lazy *, stmt->n_in);
  for (int i = 0; i < stmt->n_in; i++) dense[i] = swi_lazy_dense(l, in[i]);
  for (int i = 0; i < stmt->n_out; i++)
    out[i] = swi_lazy_new(l, stmt->out[i].type->dtype, swi_shape_of(stmt->out[i].type), false);
  make_routine(l, SWI_INSTR_KERNEL, SW_NONE, stmt->n_in, dense, stmt->n_out, out)->stmt = stmt;
}

static swi_instr *word(swi_unit *unit, uint64_t bits) {
  return swi_make_constant(unit, SW_U64, (swi_scalar){.u64 = bits});
}

/* An unsigned integer that compares as sorting compares `x`. */
static swi_instr *sort_key(swi_unit *unit, swi_instr *x) {
  swi_instr *top_bit = word(unit, (uint64_t)1 << 63);
  if (swi_dtype_in(x->dtype, SWI_SIGNED_INTS))
    return swi_make_binary(unit, SWI_XOR, swi_make_convert(unit, x, SW_U64), top_bit);
  if (!swi_is_float(x->dtype)) return swi_make_convert(unit, x, SW_U64);

  swi_instr *zero = swi_make_constant(unit, SW_F64, (swi_scalar){0});
  x = swi_make_binary(unit, SWI_ADD, swi_make_convert(unit, x, SW_F64), zero); /* -0 becomes 0 */
  swi_instr *bits = swi_make_op(unit, SWI_BITCAST, SW_U64, x, NULL, NULL);
  swi_instr *ones = word(unit, UINT64_MAX);
  swi_instr *flip = swi_make_select(unit, swi_make_binary(unit, SWI_LT, x, zero), ones, top_bit);
  swi_instr *key = swi_make_binary(unit, SWI_XOR, bits, flip);
  return swi_make_select(unit, swi_make_binary(unit, SWI_NE, x, x), ones, key);
}

void swi_loops_sort(swi_lowering *l, const swi_stmt *stmt, swi_lazy *const *in, swi_lazy **out) {
  swi_unit *unit = l->unit;
  int64_t count = swi_lazy_count(in[0]);
  int axis = stmt->params->sort.axis, rank = in[0]->rank;
  int64_t length = in[0]->shape[axis];
  if (!unit->standalone && length >= SWI_LONG_SORT) {
    swi_loops_kernel(l, stmt, in, out);
    return;
  }

  /* The keys and their order are laid out with the sorted axis last. */
  swi_axes perm = swi_other_axes(rank, SW_INTS(axis), SW_NONE), moved = {.count = rank};
  perm.items[perm.count++] = axis;
  for (int i = 0; i < rank; i++) moved.items[i] = in[0]->shape[perm.items[i]];
  sw_ints shape = swi_lazy_shape(in[0]);
  bool small = swi_is_small(l, shape);
  swi_lazy *keys = swi_lazy_broadcast(l, swi_lazy_new(l, SW_U64, swi_ints(&moved), false), shape,
                                      swi_ints(&perm));
  swi_lazy *order = swi_lazy_broadcast(l, swi_lazy_new(l, SW_I64, swi_ints(&moved), false), shape,
                                       swi_ints(&perm));
  for (swi_tour tour = swi_tour_over(l, shape, small); swi_tour_next(&tour);) {
    swi_instr *key = sort_key(unit, swi_lazy_get(l, in[0], tour.index));
    if (stmt->params->sort.decreasing) key = swi_make_op(unit, SWI_NOT, SW_U64, key, NULL, NULL);
    swi_lazy_put(l, keys, tour.index, key, NULL);
  }
  swi_lazy *written[] = {order, swi_lazy_new(l, SW_I64, SW_INTS(length), false)};
  make_routine(l, SWI_INSTR_SORT, SW_INTS(count / length, length), 1, &keys, 2, written);

  for (int i = 0; i < stmt->n_in; i++) {
    out[i] = swi_lazy_new(l, in[i]->dtype, shape, small);
    for (swi_tour tour = swi_tour_over(l, shape, small); swi_tour_next(&tour);) {
      swi_affine from[SWI_MAX_RANK];
      for (int k = 0; k < rank; k++) from[k] = tour.index[k];
      from[axis] = swi_affine_of(unit, swi_lazy_get(l, order, tour.index));
      swi_lazy_put(l, out[i], tour.index, swi_lazy_get(l, in[i], from), NULL);
    }
  }
}
