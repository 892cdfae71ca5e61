/* Gives a `while` its number of steps, where its test hangs on a counter alone.
 *
 * A small loop runs ahead with nothing but copies of the counters and the test. That is exact for
 * any kind of counter: a float, a stride of 2, an integer that is compared with a double. The
 * loop's steps can then be taken in blocks, and its slices apart. */
#include "backend/native/passes.h"

enum { LONGEST_COUNTER = 12 }; /* in instructions */

typedef struct {
  swi_instr *loop;
  bool gains;  /* some later pass could use the count */
  bool prints; /* which must not wait for an endless count */
  int length;
} question;

static void forget_store(swi_instr *instr, void *unused) {
  (void)unused;
  if (instr->slab) instr->slab->note = NULL;
}

/* A slab's note is its one store if it may be a counter, else the loop if that stores to it. */
static void note_instr(swi_instr *instr, void *context) {
  question *q = context;
  q->gains |= swi_is_costly(instr) || instr->kind == SWI_INSTR_NEST;
  q->prints |= instr->kind == SWI_INSTR_CALL && instr->stmt->effects;
  if (instr->kind != SWI_INSTR_STORE) return;
  bool is_cell = instr->slab->count == 1 && instr->block == q->loop->body && !instr->arg[1];
  instr->slab->note = is_cell && !instr->slab->note ? instr : q->loop;
}

/* Marks an instruction and all that it needs in the loop. False if that is more than a counter. */
static bool mark_needed(question *q, swi_instr *instr) {
  if (!instr || instr->block != q->loop->body || instr->mark) return true;
  if (++q->length > LONGEST_COUNTER || swi_is_costly(instr) || instr->body) return false;
  instr->mark = 1;
  for (int k = 0; k < swi_operand_count(instr); k++)
    if (!mark_needed(q, *swi_operand_at(instr, k))) return false;
  return !instr->slab || (instr->slab->note != q->loop && mark_needed(q, instr->slab->note));
}

static bool only_counts(swi_instr *loop) {
  question q = {.loop = loop};
  swi_visit(loop, forget_store, NULL);
  swi_visit(loop, note_instr, &q);
  swi_instr *exit = loop->body->first;
  while (exit && swi_gives_value(exit)) exit = exit->next;
  return exit && exit->kind == SWI_INSTR_EXIT && q.gains && !q.prints && mark_needed(&q, exit);
}

/* Starts a copy of each counter, which becomes its note. */
static void copy_counters(swi_unit *unit, const swi_instr *loop) {
  SWI_EACH(store, loop->body) {
    if (!store->mark || store->kind != SWI_INSTR_STORE) continue;
    swi_slab *copy = store->slab->note = swi_slab_new(unit, store->slab->dtype, 1);
    swi_make_store(unit, copy, store->at, swi_make_load(unit, store->slab, store->at));
  }
}

static void count_ahead(swi_unit *unit, swi_instr *loop) {
  const swi_affine first = swi_affine_constant(0);
  swi_slab *steps = swi_slab_new(unit, SW_I64, 1);
  swi_make_store(unit, steps, first, swi_make_integer(unit, 0));
  copy_counters(unit, loop);

  swi_instr *ahead = swi_begin_instr(unit, SWI_INSTR_LOOP, 1, &loop->axes[0]->extent);
  SWI_TAKE_EACH(instr, loop->body) {
    if (instr->mark) instr->image = swi_make_copy(unit, instr);
    if (instr->mark && instr->slab && instr->slab->note) instr->image->slab = instr->slab->note;
    if (instr->kind != SWI_INSTR_EXIT) swi_block_append(loop->body, instr);
  }
  swi_affine taken = swi_affine_step(unit, swi_affine_constant(1), 1, ahead->axes[0]);
  swi_make_store(unit, steps, first, swi_make_affine(unit, taken));
  swi_end_instr(unit, ahead);
  swi_limit(loop, loop->axes[0], swi_make_load(unit, steps, first));
}

static void count_in(swi_unit *unit, swi_block *block, swi_instr *owner) {
  (void)owner;
  SWI_TAKE_EACH(instr, block) {
    if (instr->kind == SWI_INSTR_LOOP && only_counts(instr)) count_ahead(unit, instr);
    swi_block_append(block, instr);
  }
}

void swi_count_steps(swi_unit *unit) {
  swi_survey(unit);
  swi_each_block(unit, count_in);
}
