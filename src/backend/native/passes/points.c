/* Tells from their addresses where two accesses can meet. */
#include "backend/native/passes/points.h"

#include <stdlib.h>

static int64_t common_divisor(int64_t a, int64_t b) {
  return b == 0 ? llabs(a) : common_divisor(b, a % b);
}

/* Whether the two addresses are one distance apart at each point, whatever the point computes. */
static bool move_together(const swi_instr *first, swi_affine a, const swi_instr *second,
                          swi_affine b) {
  int matched = 0;
  for (int i = 0; i < first->n_axes; i++) {
    int64_t stride = swi_stride(a, first->axes[i]);
    if (stride != swi_stride(b, second->axes[i])) return false;
    matched += stride != 0;
  }
  for (int i = 0; i < a.n_terms; i++) {
    swi_term term = a.terms[i];
    matched += term.value->block != first->body && swi_stride(b, term.value) == term.factor;
  }
  return matched == a.n_terms && matched == b.n_terms;
}

/* Whether the last axis runs along a row of memory, and `distance` leads from there into the gap
 * before the next row. So it is for x[i, 0, j] and x[i, 1, j] in a nest over i and j. Short rows,
 * as in max pooling, are left untold: their nests are slower fused than apart. */
static bool falls_between_rows(const swi_instr *nest, swi_affine at, int64_t distance) {
  enum { SHORT_ROW = 32 };
  const swi_instr *last = nest->axes[nest->n_axes - 1];
  int64_t period = 0;
  for (int i = 0; i < nest->n_axes - 1; i++)
    period = common_divisor(period, swi_stride(at, nest->axes[i]));
  if (period == 0 || swi_stride(at, last) != 1 || last->extent < SHORT_ROW) return false;
  int64_t offset = llabs(distance) % period;
  return offset >= last->extent && period - offset >= last->extent;
}

/* For an address that moves along every axis, as the rules of lowering make them, each point has an
 * element of its own. */
static bool meets_only_itself(const swi_instr *nest, swi_affine at, int64_t distance) {
  int64_t span = 0, divisor = 0;
  for (int i = 0; i < nest->n_axes; i++) {
    int64_t stride = swi_stride(at, nest->axes[i]), extent = nest->axes[i]->extent;
    if (stride == 0 && extent > 1) return false;
    span += llabs(stride) * (extent - 1);
    divisor = common_divisor(divisor, stride);
  }
  return distance == 0 || llabs(distance) > span || distance % divisor != 0 ||
         falls_between_rows(nest, at, distance);
}

bool swi_points_stay_apart(const swi_instr *first, const swi_instr *second) {
  SWI_EACH(a, first->body) {
    if (!a->slab) continue;
    SWI_EACH(b, second->body) {
      if (b->slab != a->slab || (a->kind == SWI_INSTR_LOAD && b->kind == SWI_INSTR_LOAD)) continue;
      if (!move_together(first, a->at, second, b->at) ||
          !meets_only_itself(first, a->at, a->at.constant - b->at.constant))
        return false;
    }
  }
  return true;
}

static swi_instr *known_element(const swi_block *block, const swi_slab *slab, swi_affine at) {
  swi_instr *known = NULL;
  SWI_EACH(access, block) {
    if (access->slab != slab) continue;
    bool same = swi_affine_equal(access->at, at);
    bool beside =
        swi_affine_equal(access->at, (swi_affine){access->at.constant, at.n_terms, at.terms});
    if (access->kind == SWI_INSTR_LOAD)
      known = same ? access : known;
    else if (same || !beside)
      known = same && !access->arg[1] ? access->arg[0] : NULL;
  }
  return known;
}

swi_instr *swi_copy_or_reuse(swi_unit *unit, const swi_instr *instr) {
  swi_instr *known = instr->kind == SWI_INSTR_LOAD
                         ? known_element(unit->here, instr->slab, swi_affine_image(unit, instr->at))
                         : NULL;
  return known ? known : swi_make_copy(unit, instr);
}
