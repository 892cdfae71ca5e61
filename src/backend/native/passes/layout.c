/* Data layout transformation, from an array of structures to a structure of arrays: stores slabs
 * with short rows column by column.
 *
 *   nest r < 1000, j < 3 { t[3 * r + j] = ... }   becomes   nest r, j { t[r + 1000 * j] = ... }
 *
 * Vectors are of little use along a row of three, which is what `vectorize` makes of a small state,
 * and what a mixture or a choice model reduces over. After this they run along `r`. The largest
 * nest that stores a slab proposes a width, and any access that would lose by it objects. Only
 * addresses change, so arguments, and slabs that routines or products use, stay as they are. */
#include <stdlib.h>

#include "backend/native/annotations.h"
#include "backend/native/costs.h"
#include "backend/native/passes.h"

typedef struct {
  int64_t width; /* of a row; at most 1 if the slab stays as it is */
  double points; /* of the nest that proposed it */
} proposal;

typedef struct {
  swi_unit *unit;
  SWI_ANNOTATIONS(swi_slab, proposal) proposals;
} chooser;

static proposal *proposal_for(chooser *c, const swi_slab *slab) {
  return &SWI_ANNOTATION(c->unit, c->proposals, slab);
}

/* The stride of the axis along which a store would best run. */
static int64_t preferred_stride(const swi_instr *nest, const swi_instr *store) {
  int64_t best = 0, best_extent = SWI_LANES - 1;
  for (int i = 0; i < nest->n_axes; i++) {
    int64_t stride = swi_stride(store->at, nest->axes[i]), extent = nest->axes[i]->extent;
    if (extent > SWI_LONG_AXIS) extent = SWI_LONG_AXIS;
    if (stride > 0 && (extent > best_extent || (extent == best_extent && stride < best)))
      best = stride, best_extent = extent;
  }
  return best;
}

/* Whether it reads all of a slab that is best as it is. Wide rows are slow to transpose, and what
 * comes from such a slab tends to return to one. */
static bool reads_rows(chooser *c, const swi_instr *nest) {
  SWI_EACH(load, nest->body) {
    if (load->kind == SWI_INSTR_LOAD && proposal_for(c, load->slab)->width == 1 &&
        (double)load->slab->count >= swi_domain(nest))
      return true;
  }
  return false;
}

static void propose(swi_instr *nest, void *c) {
  if (nest->kind != SWI_INSTR_NEST) return;
  SWI_EACH(store, nest->body) {
    if (store->kind != SWI_INSTR_STORE || store->slab->home == SWI_SLAB_ARGUMENT) continue;
    int64_t width = preferred_stride(nest, store);
    if (width > SWI_SHORT_ROW && reads_rows(c, nest)) width = 1;
    proposal *p = proposal_for(c, store->slab);
    if (swi_domain(nest) > p->points) *p = (proposal){width, swi_domain(nest)};
  }
}

static int64_t width_of(chooser *c, const swi_instr *access) {
  int64_t width = access->slab ? proposal_for(c, access->slab)->width : 0;
  return width > 1 ? width : 0;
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

static void object(chooser *c, swi_block *block, const swi_instr *atom) {
  bool any_layout = !atom || swi_is_general_nest(atom);
  SWI_EACH(instr, block) {
    int64_t width = width_of(c, instr);
    if (width && !(any_layout && width <= SWI_WIDEST_ROW && instr->slab->count % width == 0 &&
                   suits(atom, instr->at, width)))
      proposal_for(c, instr->slab)->width = 0;
    if (instr->body) object(c, instr->body, swi_is_atomic(instr) ? instr : NULL);
    if (instr->otherwise) object(c, instr->otherwise, NULL);
  }
}

static void transpose(swi_instr *access, void *c) {
  int64_t width = width_of(c, access);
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
  chooser c = {.unit = unit};
  SWI_EACH(instr, &unit->top) swi_visit(instr, propose, &c);
  object(&c, &unit->top, NULL);
  SWI_EACH(instr, &unit->top) swi_visit(instr, transpose, &c);
}
