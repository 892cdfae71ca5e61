/* Regions and their dependences, and tests on affine subscripts. */
#include "backend/native/dependence.h"

#include <stdlib.h>

#include "backend/native/costs.h"

void swi_region_clear(swi_region *region) {
  SWI_FORGET(region->members);
  SWI_FORGET(region->accesses);
  region->exits = false;
}

typedef struct {
  swi_region *region;
  const swi_instr *member;
  int change;
} tally;

static void count_access(swi_instr *instr, void *context) {
  const tally *t = context;
  if (!instr->slab) return;
  swi_accesses *a = &SWI_ANNOTATION(t->region->unit, t->region->accesses, instr->slab);
  a->nested |= instr != t->member;
  *(instr->kind == SWI_INSTR_STORE ? &a->stores : &a->loads) += t->change;
  if (instr->kind == SWI_INSTR_STORE) a->last_store = instr;
  if (!a->last_store) a->exposed_load = instr;
}

void swi_region_add(swi_region *region, swi_instr *instr) {
  SWI_ANNOTATION(region->unit, region->members, instr) = true;
  region->exits |= instr->kind == SWI_INSTR_EXIT;
  swi_visit(instr, count_access, &(tally){region, instr, 1});
}

void swi_region_remove(swi_region *region, swi_instr *member) {
  SWI_ANNOTATION(region->unit, region->members, member) = false;
  swi_visit(member, count_access, &(tally){region, member, -1});
}

void swi_region_of_step(swi_region *region, const swi_instr *loop) {
  assert(loop->kind == SWI_INSTR_LOOP);
  swi_region_clear(region);
  swi_region_add(region, loop->axes[0]);
  SWI_EACH(instr, loop->body) swi_region_add(region, instr);
}

bool swi_is_member(swi_region *region, const swi_instr *instr) {
  return SWI_ANNOTATION(region->unit, region->members, instr);
}

swi_accesses swi_accesses_to(swi_region *region, const swi_slab *slab) {
  return SWI_ANNOTATION(region->unit, region->accesses, slab);
}

bool swi_is_carry(swi_region *step, const swi_slab *slab) {
  swi_accesses a = swi_accesses_to(step, slab);
  return slab->count == 1 && a.loads == 1 && a.stores == 1 && a.exposed_load && !a.nested &&
         !a.last_store->arg[1];
}

typedef struct {
  swi_region *region;
  unsigned found;
} question;

static void find_dependence(swi_instr *instr, void *context) {
  question *q = context;
  SWI_EACH_OPERAND(operand, instr) {
    if (swi_is_member(q->region, operand)) q->found |= SWI_OPERAND;
  }
  if (!instr->slab) return;
  swi_accesses a = swi_accesses_to(q->region, instr->slab);
  bool stores = instr->kind == SWI_INSTR_STORE;
  if (a.stores > 0) q->found |= stores ? SWI_OUTPUT : SWI_FLOW;
  if (a.loads > 0 && stores) q->found |= SWI_ANTI;
}

unsigned swi_dependence(swi_region *region, swi_instr *instr) {
  question q = {region, region->exits ? SWI_CONTROL : 0};
  swi_visit(instr, find_dependence, &q);
  return q.found;
}

/* Subscript tests */

swi_alias swi_alias_of(const swi_instr *instr, const swi_slab *slab, swi_affine at) {
  if (instr->slab != slab) return SWI_NO_ALIAS;
  if (!swi_affine_equal(instr->at, (swi_affine){instr->at.constant, at.n_terms, at.terms}))
    return SWI_MAY_ALIAS;
  return instr->at.constant == at.constant ? SWI_MUST_ALIAS : SWI_NO_ALIAS;
}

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
 * before the next row. So it is for x[i, 0, j] and x[i, 1, j] in a nest over i and j. Short rows
 * are left untold on purpose. */
static bool falls_between_rows(const swi_instr *nest, swi_affine at, int64_t distance) {
  const swi_instr *last = nest->axes[nest->n_axes - 1];
  int64_t period = 0;
  for (int i = 0; i < nest->n_axes - 1; i++)
    period = common_divisor(period, swi_stride(at, nest->axes[i]));
  if (period == 0 || swi_stride(at, last) != 1 || last->extent < SWI_SHORT_ROW) return false;
  int64_t offset = llabs(distance) % period;
  return offset >= last->extent && period - offset >= last->extent;
}

/* For an address that moves along every axis, as the rules of lowering make them, each point has an
 * element of its own. Another address at `distance` misses those of all other points if it is
 * beyond their span (Banerjee's test) or no multiple of the strides' common divisor (the GCD test).
 */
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
  assert(first->kind == SWI_INSTR_NEST && first->n_axes == second->n_axes);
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

bool swi_accesses_stay_apart(const swi_instr *nest, int first, const swi_instr *a,
                             const swi_instr *b) {
  if (a->slab != b->slab) return true;
  swi_instr inner = {.n_axes = nest->n_axes - first, .axes = nest->axes + first};
  return inner.n_axes > 0 && move_together(nest, a->at, nest, b->at) &&
         meets_only_itself(&inner, a->at, a->at.constant - b->at.constant);
}

typedef struct {
  const swi_instr *loop;
  bool apart;
} stepping;

/* Lowering makes only one kind of store whose address moves with the step: that to a scan's row of
 * its results, which no step reads. */
static void check_step(swi_instr *instr, void *context) {
  stepping *s = context;
  if (instr->kind == SWI_INSTR_STORE && !swi_is_local(instr->slab, s->loop))
    s->apart &= swi_stride(instr->at, s->loop->axes[0]) != 0;
}

bool swi_steps_stay_apart(swi_instr *loop) {
  stepping s = {loop, true};
  swi_visit(loop, check_step, &s);
  return s.apart;
}

int64_t swi_row_stride(const swi_instr *nest, const swi_instr *axis, const swi_instr *access) {
  int64_t stride = swi_stride(access->at, axis), period = stride * axis->extent;
  if (stride <= 0 || access->slab->count % period != 0) return 0;
  int64_t low = access->at.constant % period, high = low;
  for (int i = 0; i < access->at.n_terms; i++) {
    swi_term term = access->at.terms[i];
    if (term.value == axis || term.factor % period == 0) continue;
    if (term.value->kind != SWI_INSTR_AXIS || term.value->block != nest->body) return 0;
    *(term.factor < 0 ? &low : &high) += term.factor * (term.value->extent - 1);
  }
  return low >= 0 && high < stride ? stride : 0;
}
