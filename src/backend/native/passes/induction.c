/* Finds counters: integer cells to which each step adds the same amount.
 *
 * A counter's value follows from the step's number. So whatever depends on it alone, such as the
 * draws of a counter-based generator, no longer depends on the step before. */
#include "backend/native/passes.h"

/* What a loop does with a slab; the slab's note. */
typedef struct {
  const swi_instr *loop;
  int accesses;
  swi_instr *load, *store; /* directly in its body */
} usage;

typedef struct {
  swi_unit *unit;
  const swi_instr *loop;
} scope;

static void note_access(swi_instr *instr, void *context) {
  const scope *s = context;
  if (!instr->slab) return;
  if (!instr->slab->note) instr->slab->note = SWI_UNIT_NEW(s->unit, usage, 1);
  usage *u = instr->slab->note;
  if (u->loop != s->loop) *u = (usage){.loop = s->loop};
  u->accesses++;
  if (instr->block == s->loop->body)
    *(instr->kind == SWI_INSTR_LOAD ? &u->load : &u->store) = instr;
}

/* The amount by which the cell that `load` reads advances, or NULL if it is no counter. */
static swi_instr *stride_of(const swi_instr *load, const swi_instr *loop) {
  if (load->kind != SWI_INSTR_LOAD || load->block != loop->body || load->slab->count != 1 ||
      !swi_dtype_in(load->dtype, SWI_INTEGERS))
    return NULL;
  const usage *u = load->slab->note;
  if (u->accesses != 2 || !u->store || u->store->arg[1]) return NULL;
  const swi_instr *sum = u->store->arg[0];
  if (sum->kind != SWI_INSTR_OP || sum->prim != SWI_ADD) return NULL;
  swi_instr *stride = sum->arg[0] == load ? sum->arg[1] : sum->arg[1] == load ? sum->arg[0] : NULL;
  return stride && stride->block != loop->body ? stride : NULL;
}

static swi_instr *after(swi_unit *unit, swi_instr *start, swi_instr *stride, swi_instr *steps) {
  swi_instr *times = swi_make_convert(unit, steps, start->dtype);
  return swi_make_binary(unit, SWI_ADD, start, swi_make_binary(unit, SWI_MUL, times, stride));
}

/* Each counter gets its final value before the loop, which then leaves its cell alone. */
static void replace_counters(swi_unit *unit, swi_instr *loop) {
  swi_block *outside = unit->here;
  swi_instr *step = loop->axes[0];
  swi_instr *steps = loop->limited ? loop->arg[0] : swi_make_integer(unit, step->extent);
  SWI_TAKE_EACH(instr, loop->body) {
    if (instr->mark) continue;
    swi_instr *stride = stride_of(instr, loop);
    if (stride) {
      swi_instr *start = swi_make_load(unit, instr->slab, instr->at);
      swi_make_store(unit, instr->slab, instr->at, after(unit, start, stride, steps));
      ((usage *)instr->slab->note)->store->mark = 1;
      unit->here = loop->body;
      swi_become(instr,
                 after(unit, start, stride, swi_make_affine(unit, swi_affine_of(unit, step))));
      unit->here = outside;
    }
    swi_block_append(loop->body, instr);
  }
}

static void find_in(swi_unit *unit, swi_block *block, swi_instr *owner) {
  (void)owner;
  SWI_TAKE_EACH(instr, block) {
    if (instr->kind == SWI_INSTR_LOOP &&
        (instr->limited || instr->axes[0]->extent != SWI_UNBOUNDED)) {
      swi_visit(instr, note_access, &(scope){unit, instr});
      replace_counters(unit, instr);
    }
    swi_block_append(block, instr);
  }
}

void swi_find_induction(swi_unit *unit) {
  swi_survey(unit);
  swi_each_block(unit, find_in);
}
