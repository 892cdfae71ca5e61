/* Removes values that nothing uses, stores to slabs that nothing reads, and stores of what a place
 * holds already. */
#include "backend/native/passes.h"

static bool is_read(const swi_slab *slab) {
  return slab->n_loads > 0 || slab->home == SWI_SLAB_ARGUMENT;
}

/* Removes each store of a value that the same block loaded from the same place, with no store to
 * that slab since. The slab's mark holds the order of its latest store, and a load's its own. */
static void drop_idle_stores(swi_block *block, int *clock, bool in_reduction) {
  SWI_TAKE_EACH(instr, block) {
    const swi_instr *value = instr->arg[0];
    if (instr->kind == SWI_INSTR_STORE) {
      if (value && !in_reduction && value->kind == SWI_INSTR_LOAD && value->slab == instr->slab &&
          value->block == block && value->mark > instr->slab->mark &&
          swi_affine_equal(value->at, instr->at))
        continue;
      instr->slab->mark = ++*clock;
    }
    if (instr->kind == SWI_INSTR_LOAD) instr->mark = ++*clock;
    if (instr->body) drop_idle_stores(instr->body, clock, swi_is_reduction(instr));
    if (instr->otherwise) drop_idle_stores(instr->otherwise, clock, false);
    swi_block_append(block, instr);
  }
}

static void sweep(swi_block *block);

/* Whether it is needed, given that all later instructions have marked their operands. */
static bool is_live(swi_instr *instr) {
  switch (instr->kind) {
  case SWI_INSTR_STORE: return is_read(instr->slab);
  case SWI_INSTR_EXIT: return true;
  case SWI_INSTR_CALL:
  case SWI_INSTR_SORT:
    SWI_EACH(access, instr->body)
      for (int k = 0; k < access->at.n_terms; k++) access->at.terms[k].value->mark = 1;
    return true;
  default:
    if (!instr->body) return instr->mark;
    sweep(instr->body);
    if (instr->otherwise) sweep(instr->otherwise);
    return instr->body->first || (instr->otherwise && instr->otherwise->first);
  }
}

static void sweep(swi_block *block) {
  swi_instr *reversed = NULL;
  SWI_TAKE_EACH(instr, block) {
    instr->next = reversed;
    reversed = instr;
  }
  for (swi_instr *instr = reversed, *next; instr; instr = next) {
    next = instr->next;
    if (!is_live(instr)) {
      if (instr->kind == SWI_INSTR_LOAD) instr->slab->n_loads--;
      continue;
    }
    for (int k = 0; k < swi_operand_count(instr); k++)
      if (*swi_operand_at(instr, k)) (*swi_operand_at(instr, k))->mark = 1;
    instr->next = block->first;
    block->first = instr;
    if (!block->last) block->last = instr;
  }
}

void swi_prune(swi_unit *unit) {
  int clock = 0;
  swi_survey(unit);
  drop_idle_stores(&unit->top, &clock, false);
  swi_survey(unit);
  sweep(&unit->top);
}
