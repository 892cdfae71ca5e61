/* Stores arrays with short rows column by column.
 *
 * Vectors are of little use along a row of three, which is what `vectorize` makes of a small state,
 * and what a mixture or a choice model reduces over. Element j of row r moves from r * width + j to
 * j * rows + r, so that nests run along the rows instead. */
#include <stdlib.h>

#include "backend/native/passes.h"

enum {
  LONG_AXIS = 12, /* fills vectors well enough, ... */
  FAIR_AXIS = 8,  /* ... and this does if there is no other */
  WIDEST_ROW = 256
};

/* A slab's note. */
typedef struct {
  int64_t width; /* of a row; at most 1 if the slab stays as it is */
  double points; /* of the nest that proposed it */
} proposal;

/* The stride of the axis along which a store would best run. */
static int64_t preferred_stride(const swi_instr *nest, const swi_instr *store) {
  int64_t best = 0, best_extent = FAIR_AXIS - 1;
  for (int i = 0; i < nest->n_axes; i++) {
    int64_t stride = swi_stride(store->at, nest->axes[i]), extent = nest->axes[i]->extent;
    if (extent > LONG_AXIS) extent = LONG_AXIS;
    if (stride > 0 && (extent > best_extent || (extent == best_extent && stride < best)))
      best = stride, best_extent = extent;
  }
  return best;
}

static void propose(swi_instr *nest, void *unit) {
  if (nest->kind != SWI_INSTR_NEST) return;
  SWI_EACH(store, nest->body) {
    if (store->kind != SWI_INSTR_STORE || store->slab->home == SWI_SLAB_ARGUMENT) continue;
    if (!store->slab->note) store->slab->note = SWI_UNIT_NEW(unit, proposal, 1);
    proposal *p = store->slab->note;
    int64_t width = preferred_stride(nest, store);
    if (swi_domain(nest) > p->points) *p = (proposal){width, swi_domain(nest)};
  }
}

static int64_t width_of(const swi_instr *access) {
  const proposal *p = access->slab ? access->slab->note : NULL;
  return p && p->width > 1 ? p->width : 0;
}

/* The greatest value of an index that is never negative; -1 if it is no such index. */
static int64_t highest(const swi_instr *index) {
  if (index->kind == SWI_INSTR_AXIS) return index->extent - 1;
  if (index->kind != SWI_INSTR_OP || index->prim != SWI_CLAMP) return -1;
  const swi_instr *low = index->arg[1], *high = index->arg[2];
  bool known = low->kind == SWI_INSTR_CONSTANT && high->kind == SWI_INSTR_CONSTANT;
  return known && low->constant.i64 >= 0 ? high->constant.i64 : -1;
}

/* Whether an address falls into a row and a column, and either runs along the rows or has only one.
 * Whatever else moves from row to row would lose by the change. */
static bool suits(const swi_instr *nest, swi_affine at, int64_t width) {
  int64_t low = at.constant % width, high = low;
  bool changes_row = false, runs_along = false;
  for (int i = 0; i < at.n_terms; i++) {
    swi_term term = at.terms[i];
    if (term.factor % width == 0) {
      changes_row = true;
      runs_along |= llabs(term.factor) == width && term.value->kind == SWI_INSTR_AXIS && nest &&
                    term.value->block == nest->body;
      continue;
    }
    int64_t steps = highest(term.value);
    if (steps < 0 || steps >= width) return false;
    *(term.factor < 0 ? &low : &high) += term.factor * steps;
  }
  return low >= 0 && high < width && (runs_along || !changes_row);
}

static void object(swi_block *block, const swi_instr *atom) {
  bool any_layout = !atom || (atom->kind == SWI_INSTR_NEST && atom->form <= SWI_NEST_REDUCE);
  SWI_EACH(instr, block) {
    int64_t width = width_of(instr);
    if (width && !(any_layout && width <= WIDEST_ROW && instr->slab->count % width == 0 &&
                   suits(atom, instr->at, width)))
      instr->slab->note = NULL;
    if (instr->body) object(instr->body, swi_is_atomic(instr) ? instr : NULL);
    if (instr->otherwise) object(instr->otherwise, NULL);
  }
}

static void transpose(swi_instr *access, void *unused) {
  (void)unused;
  int64_t width = width_of(access);
  if (!width) return;
  int64_t rows = access->slab->count / width;
  swi_affine *at = &access->at;
  at->constant = at->constant % width * rows + at->constant / width;
  for (int i = 0; i < at->n_terms; i++) {
    int64_t factor = at->terms[i].factor;
    at->terms[i].factor = factor % width == 0 ? factor / width : factor * rows;
  }
}

void swi_choose_layouts(swi_unit *unit) {
  swi_survey(unit);
  SWI_EACH(instr, &unit->top) swi_visit(instr, propose, unit);
  object(&unit->top, NULL);
  SWI_EACH(instr, &unit->top) swi_visit(instr, transpose, NULL);
}
