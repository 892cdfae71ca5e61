/* Dead code elimination: removes values that nothing uses, stores to slabs that nothing reads,
 * stores of what a place holds already, and the nests, loops and branches that are then empty.
 *
 *   v1 = x[0]; v2 = exp(v1)
 *   t[0] = v2                     becomes     v1 = x[0]
 *   v3 = c[0]; c[0] = v3                      y[0] = v1
 *   y[0] = v1
 *
 * It sweeps backwards once, so a dead carry that feeds itself stays. Exits and routines always
 * stay. Other passes count on it to remove what they leave unused. */
#include "backend/native/dependence.h"
#include "backend/native/passes.h"

typedef struct {
  swi_unit *unit;
  int clock; /* counts the accesses so far */
  SWI_ANNOTATIONS(swi_instr, int) loaded_at;
  SWI_ANNOTATIONS(swi_slab, int) stored_at;
  SWI_ANNOTATIONS(swi_instr, bool) used;
} pruner;

/* Whether it stores what its block loaded from the same place, with no store to that slab since. */
static bool is_idle(pruner *p, const swi_instr *store) {
  const swi_instr *value = store->arg[0];
  return value && value->block == store->block &&
         swi_alias_of(value, store->slab, store->at) == SWI_MUST_ALIAS &&
         SWI_ANNOTATION(p->unit, p->loaded_at, value) >
             SWI_ANNOTATION(p->unit, p->stored_at, store->slab);
}

static void drop_idle_stores(pruner *p, swi_block *block, bool in_reduction) {
  SWI_TAKE_EACH(instr, block) {
    if (instr->kind == SWI_INSTR_STORE) {
      if (!in_reduction && is_idle(p, instr)) continue;
      SWI_ANNOTATION(p->unit, p->stored_at, instr->slab) = ++p->clock;
    }
    if (instr->kind == SWI_INSTR_LOAD) SWI_ANNOTATION(p->unit, p->loaded_at, instr) = ++p->clock;
    if (instr->body) drop_idle_stores(p, instr->body, swi_is_reduction(instr));
    if (instr->otherwise) drop_idle_stores(p, instr->otherwise, false);
    swi_block_append(block, instr);
  }
}

static void use_operands(pruner *p, swi_instr *instr) {
  SWI_EACH_OPERAND(operand, instr) SWI_ANNOTATION(p->unit, p->used, operand) = true;
}

static void sweep(pruner *p, swi_block *block);

/* Whether it is needed, given that all later instructions have been swept. */
static bool is_live(pruner *p, swi_instr *instr) {
  if (swi_gives_value(instr)) return SWI_ANNOTATION(p->unit, p->used, instr);
  if (instr->kind == SWI_INSTR_STORE)
    return instr->slab->n_loads > 0 || instr->slab->home == SWI_SLAB_ARGUMENT;
  if (instr->kind == SWI_INSTR_EXIT) return true;
  if (swi_is_routine(instr)) {
    SWI_EACH(access, instr->body) use_operands(p, access);
    return true;
  }
  sweep(p, instr->body);
  if (instr->otherwise) sweep(p, instr->otherwise);
  return instr->body->first || (instr->otherwise && instr->otherwise->first);
}

static void sweep(pruner *p, swi_block *block) {
  swi_instr *reversed = NULL;
  SWI_TAKE_EACH(instr, block) {
    instr->next = reversed;
    reversed = instr;
  }
  for (swi_instr *instr = reversed, *next; instr; instr = next) {
    next = instr->next;
    if (!is_live(p, instr)) {
      if (instr->kind == SWI_INSTR_LOAD) instr->slab->n_loads--;
      continue;
    }
    use_operands(p, instr);
    instr->next = block->first;
    block->first = instr;
    if (!block->last) block->last = instr;
  }
}

void swi_prune(swi_unit *unit) {
  pruner p = {.unit = unit};
  drop_idle_stores(&p, &unit->top, false);
  swi_survey(unit);
  sweep(&p, &unit->top);
}
