/* Moves out of each loop the values and nests that are the same at every step.
 *
 * No instruction can fail and every index is in range, so what is moved may run although the loop
 * takes no step. */
#include "backend/native/passes.h"

typedef struct {
  const swi_instr *loop;
  bool varies;
} question;

/* A slab's note is the loop under way if that stores to it. */
static void note_store(swi_instr *instr, void *loop) {
  if (instr->kind == SWI_INSTR_STORE) instr->slab->note = loop;
}

static void ask(swi_instr *instr, void *context) {
  question *q = context;
  for (int k = 0; k < swi_operand_count(instr); k++) {
    const swi_instr *operand = *swi_operand_at(instr, k);
    q->varies |= operand && operand->block == q->loop->body;
  }
  if (instr->kind == SWI_INSTR_LOAD) q->varies |= instr->slab->note == q->loop;
  if (instr->kind == SWI_INSTR_STORE) q->varies |= instr->slab->n_stores > 1;
}

static bool is_invariant(swi_instr *instr, const swi_instr *loop) {
  bool pure_call = instr->kind == SWI_INSTR_CALL && !instr->stmt->effects;
  if (!swi_gives_value(instr) && instr->kind != SWI_INSTR_NEST && !pure_call) return false;
  question q = {loop, false};
  swi_visit(instr, ask, &q);
  return !q.varies;
}

static void hoist_from(swi_instr *loop, swi_block *outside) {
  swi_visit(loop, note_store, loop);
  SWI_TAKE_EACH(instr, loop->body) {
    bool invariant = is_invariant(instr, loop);
    if (invariant) swi_visit(instr, note_store, NULL);
    swi_block_append(invariant ? outside : loop->body, instr);
  }
}

static void hoist_into(swi_unit *unit, swi_block *block, swi_instr *owner) {
  (void)unit, (void)owner;
  SWI_TAKE_EACH(instr, block) {
    if (instr->kind == SWI_INSTR_LOOP) hoist_from(instr, block);
    swi_block_append(block, instr);
  }
}

void swi_hoist(swi_unit *unit) {
  swi_survey(unit);
  swi_each_block(unit, hoist_into);
}
