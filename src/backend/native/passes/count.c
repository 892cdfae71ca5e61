/* Trip count analysis: finds the number of steps of a `while` whose condition depends only on a
 * counter, so that later passes can take its steps in blocks, and its slices apart.
 *
 *   loop { exit unless lt(i, n); work; i += 2 }
 * becomes
 *   j = i; steps = 0
 *   loop t { exit unless lt(j, n); j += 2; steps = t + 1 }
 *   loop t < steps { work; i += 2 }
 *
 * There is no closed form: the backward slice of the condition runs ahead, on copies of its cells.
 * That is exact for any counter, such as a float, or an integer that wraps. It assumes that the
 * exit comes before the step's first store, as lowering puts it. */
#include "backend/native/costs.h"
#include "backend/native/dependence.h"
#include "backend/native/passes.h"

typedef struct {
  swi_unit *unit;
  swi_region step, slice;
  SWI_ANNOTATIONS(swi_slab, swi_slab *) copies; /* of the counters */
  int length;                                   /* of the slice */
  bool gains;                                   /* some later pass could use the count */
  bool prints;                                  /* which must not wait for an endless count */
} counter;

static void note_instr(swi_instr *instr, void *context) {
  counter *c = context;
  c->gains |= swi_is_costly(instr) || instr->kind == SWI_INSTR_NEST;
  c->prints |= instr->kind == SWI_INSTR_KERNEL && instr->stmt->effects;
}

/* Adds an instruction and all that it needs in the loop. False if that is more than a counter. */
static bool add_to_slice(counter *c, swi_instr *instr) {
  if (!swi_is_member(&c->step, instr) || swi_is_member(&c->slice, instr)) return true;
  if (++c->length > SWI_LONGEST_COUNTER || swi_is_costly(instr)) return false;
  swi_region_add(&c->slice, instr);
  SWI_EACH_OPERAND(operand, instr) {
    if (!add_to_slice(c, operand)) return false;
  }
  if (!(swi_dependence(&c->step, instr) & SWI_FLOW)) return true;
  swi_accesses cell = swi_accesses_to(&c->step, instr->slab);
  return instr->slab->count == 1 && cell.stores == 1 && swi_is_member(&c->step, cell.last_store) &&
         !cell.last_store->arg[1] && add_to_slice(c, cell.last_store);
}

static bool only_counts(counter *c, swi_instr *loop) {
  swi_instr *exit = loop->body->first;
  while (exit && swi_gives_value(exit)) exit = exit->next;
  if (!exit || exit->kind != SWI_INSTR_EXIT) return false;
  c->length = 0;
  c->gains = c->prints = false;
  swi_visit(loop, note_instr, c);
  swi_region_of_step(&c->step, loop);
  swi_region_clear(&c->slice);
  return c->gains && !c->prints && add_to_slice(c, exit);
}

static void copy_counters(counter *c, const swi_instr *loop) {
  swi_unit *unit = c->unit;
  SWI_FORGET(c->copies);
  SWI_EACH(store, loop->body) {
    if (store->kind != SWI_INSTR_STORE || !swi_is_member(&c->slice, store)) continue;
    swi_slab *copy = swi_slab_new(unit, store->slab->dtype, 1);
    SWI_ANNOTATION(unit, c->copies, store->slab) = copy;
    swi_make_store(unit, copy, store->at, swi_make_load(unit, store->slab, store->at));
  }
}

static void count_ahead(counter *c, swi_instr *loop) {
  swi_unit *unit = c->unit;
  const swi_affine first = swi_affine_constant(0);
  swi_slab *steps = swi_slab_new(unit, SW_I64, 1);
  swi_make_store(unit, steps, first, swi_make_integer(unit, 0));
  copy_counters(c, loop);

  swi_instr *ahead = swi_begin_instr(unit, SWI_INSTR_LOOP, 1, &loop->axes[0]->extent);
  SWI_TAKE_EACH(instr, loop->body) {
    if (swi_is_member(&c->slice, instr)) {
      instr->image = swi_make_copy(unit, instr);
      swi_slab *copy = instr->slab ? SWI_ANNOTATION(unit, c->copies, instr->slab) : NULL;
      if (copy) instr->image->slab = copy;
    }
    if (instr->kind != SWI_INSTR_EXIT) swi_block_append(loop->body, instr);
  }
  swi_affine taken = swi_affine_step(unit, swi_affine_constant(1), 1, ahead->axes[0]);
  swi_make_store(unit, steps, first, swi_make_affine(unit, taken));
  swi_end_instr(unit, ahead);
  swi_limit(loop, loop->axes[0], swi_make_load(unit, steps, first));
}

static void count_steps(swi_instr *instr, void *context) {
  counter *c = context;
  if (instr->kind == SWI_INSTR_LOOP && only_counts(c, instr)) count_ahead(c, instr);
  swi_block_append(c->unit->here, instr);
}

void swi_count_steps(swi_unit *unit) {
  counter c = {.unit = unit, .step = {.unit = unit}, .slice = {.unit = unit}};
  swi_survey(unit);
  swi_replace_each(unit, count_steps, &c);
}
