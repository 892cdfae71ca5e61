/* Induction variable substitution: computes each counter from the number of the step.
 *
 *   loop t < n { v = c[0]; use(v); c[0] = add(v, 3) }
 * becomes
 *   first = c[0]; c[0] = first + 3 * n
 *   loop t < n { use(first + 3 * t) }
 *
 * Whatever depends on the counter alone, such as the draws of a counter-based generator, then does
 * not depend on the step before, and can be vectorised or go to threads. A counter is an integer
 * cell, for which the two are equal even if it wraps. It assumes that hoist.c has moved the stride
 * out of the loop, and that a loop with a known number of steps has no exit. */
#include "backend/native/dependence.h"
#include "backend/native/passes.h"

typedef struct {
  swi_region step;
  SWI_ANNOTATIONS(swi_instr, bool) replaced; /* the stores that advanced counters */
} inducer;

/* The amount by which the cell that `load` reads advances, or NULL if it is no counter. */
static swi_instr *stride_of(swi_region *step, const swi_instr *load) {
  if (load->kind != SWI_INSTR_LOAD || !swi_dtype_in(load->dtype, SWI_INTEGERS) ||
      !swi_is_carry(step, load->slab))
    return NULL;
  const swi_instr *sum = swi_accesses_to(step, load->slab).last_store->arg[0];
  if (sum->kind != SWI_INSTR_OP || sum->prim != SWI_ADD) return NULL;
  swi_instr *stride = sum->arg[0] == load ? sum->arg[1] : sum->arg[1] == load ? sum->arg[0] : NULL;
  return stride && !swi_is_member(step, stride) ? stride : NULL;
}

static swi_instr *after(swi_unit *unit, swi_instr *start, swi_instr *stride, swi_instr *steps) {
  swi_instr *times = swi_make_convert(unit, steps, start->dtype);
  return swi_make_binary(unit, SWI_ADD, start, swi_make_binary(unit, SWI_MUL, times, stride));
}

/* Each counter gets its final value before the loop, which then leaves its cell alone. */
static void replace_counters(inducer *n, swi_instr *loop) {
  swi_unit *unit = n->step.unit;
  swi_region_of_step(&n->step, loop);
  swi_block *outside = unit->here;
  swi_instr *step = loop->axes[0];
  swi_instr *steps = loop->limited ? loop->arg[0] : swi_make_integer(unit, step->extent);
  SWI_TAKE_EACH(instr, loop->body) {
    if (SWI_ANNOTATION(unit, n->replaced, instr)) continue;
    swi_instr *stride = stride_of(&n->step, instr);
    if (stride) {
      swi_instr *start = swi_make_load(unit, instr->slab, instr->at);
      swi_make_store(unit, instr->slab, instr->at, after(unit, start, stride, steps));
      SWI_ANNOTATION(unit, n->replaced, swi_accesses_to(&n->step, instr->slab).last_store) = true;
      unit->here = loop->body;
      swi_become(instr,
                 after(unit, start, stride, swi_make_affine(unit, swi_affine_of(unit, step))));
      unit->here = outside;
    }
    swi_block_append(loop->body, instr);
  }
}

static void find_in(swi_instr *instr, void *context) {
  inducer *n = context;
  if (instr->kind == SWI_INSTR_LOOP && (instr->limited || swi_has_fixed_steps(instr)))
    replace_counters(n, instr);
  swi_block_append(n->step.unit->here, instr);
}

void swi_find_induction(swi_unit *unit) {
  swi_replace_each(unit, find_in, &(inducer){.step = {.unit = unit}});
}
