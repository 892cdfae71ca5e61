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

/* Whether no two points are `distance` apart, as told by parting the axes in two. Those with a
 * stride of at least `least` move by multiples of a common divisor, and the others only so far. */
static bool falls_between(const swi_instr *nest, swi_affine at, int64_t distance, int64_t least) {
  int64_t span = 0, divisor = 0;
  for (int i = 0; i < nest->n_axes; i++) {
    int64_t stride = llabs(swi_stride(at, nest->axes[i]));
    if (stride >= least)
      divisor = common_divisor(divisor, stride);
    else
      span += stride * (nest->axes[i]->extent - 1);
  }
  if (divisor == 0) return distance > span;
  return distance % divisor > span && divisor - distance % divisor > span;
}

/* For an address that moves along every axis, as the rules of lowering make them, each point has an
 * element of its own. */
static bool meets_only_itself(const swi_instr *nest, swi_affine at, int64_t distance) {
  bool apart = distance == 0 || falls_between(nest, at, llabs(distance), INT64_MAX);
  for (int i = 0; i < nest->n_axes; i++) {
    int64_t stride = llabs(swi_stride(at, nest->axes[i]));
    if (stride == 0 && nest->axes[i]->extent > 1) return false;
    apart = apart || falls_between(nest, at, llabs(distance), stride);
  }
  return apart;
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
