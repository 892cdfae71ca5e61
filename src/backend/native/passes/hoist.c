/* Loop-invariant code motion: moves out of each loop the values, nests and pure kernels that are
 * the same at every step.
 *
 *   loop t { v1 = sin(a); s[0] = add(s[0], v1) }   becomes   v1 = sin(a); loop t { s[0] = ... }
 *
 * Inner loops go first, so work can leave several. It assumes that no such instruction fails and
 * that every address is in range, since what is moved runs even if the loop takes no step. */
#include "backend/native/dependence.h"
#include "backend/native/passes.h"

/* `step` is what is still in the loop. */
static bool is_invariant(swi_region *step, swi_instr *instr) {
  if (instr->kind == SWI_INSTR_NEST || (instr->kind == SWI_INSTR_KERNEL && !instr->stmt->effects)) {
    /* Its results must last from step to step, so it has to be their only writer. */
    SWI_EACH(store, instr->body) {
      if (store->kind == SWI_INSTR_STORE && store->slab->n_stores > 1) return false;
    }
  } else if (!swi_gives_value(instr)) {
    return false;
  }
  return !(swi_dependence(step, instr) & (SWI_OPERAND | SWI_FLOW));
}

static void hoist_from(swi_instr *loop, void *context) {
  swi_region *step = context;
  if (loop->kind == SWI_INSTR_LOOP) {
    swi_region_of_step(step, loop);
    SWI_TAKE_EACH(instr, loop->body) {
      bool invariant = is_invariant(step, instr);
      if (invariant) swi_region_remove(step, instr);
      swi_block_append(invariant ? step->unit->here : loop->body, instr);
    }
  }
  swi_block_append(step->unit->here, loop);
}

void swi_hoist(swi_unit *unit) {
  swi_survey(unit);
  swi_replace_each(unit, hoist_from, &(swi_region){.unit = unit});
}
