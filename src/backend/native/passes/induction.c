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

/* Turns `while (i < n)`, where i advances by 1, into a loop with a number of steps. */
static bool count_steps(swi_unit *unit, swi_instr *loop) {
  swi_instr *exit = loop->body->first;
  while (swi_gives_value(exit)) exit = exit->next;
  if (exit->kind != SWI_INSTR_EXIT) return false;
  const swi_instr *test = exit->arg[0];
  if (test->kind != SWI_INSTR_OP || test->prim < SWI_GT || test->prim > SWI_LE) return false;
  bool flipped = test->prim == SWI_GT || test->prim == SWI_GE;
  swi_instr *counter = test->arg[flipped], *bound = test->arg[!flipped];
  const swi_instr *stride = stride_of(counter, loop);
  if (!stride || stride->kind != SWI_INSTR_CONSTANT || bound->block == loop->body ||
      stride->constant.bits != swi_scalar_of(1, stride->dtype).bits)
    return false;
  if (test->prim == SWI_LE || test->prim == SWI_GE) {
    /* Up to the greatest integer, the counter would wrap and go on. */
    if (bound->kind != SWI_INSTR_CONSTANT || bound->constant.bits == swi_highest(bound->dtype).bits)
      return false;
    bound = swi_make_binary(unit, SWI_ADD, bound, (swi_instr *)stride);
  }

  /* The difference is exact as an unsigned number. No loop gets through 2^62 steps. */
  swi_instr *start = swi_make_load(unit, counter->slab, counter->at);
  swi_instr *end = swi_make_convert(unit, swi_make_binary(unit, SWI_PMAX, bound, start), SW_U64);
  swi_instr *steps = swi_make_binary(unit, SWI_SUB, end, swi_make_convert(unit, start, SW_U64));
  swi_instr *most = swi_make_constant(unit, SW_U64, (swi_scalar){.u64 = (uint64_t)1 << 62});
  steps = swi_make_convert(unit, swi_make_binary(unit, SWI_PMIN, steps, most), SW_I64);
  swi_limit(loop, loop->axes[0], steps);
  swi_become(exit, steps); /* which nothing uses */
  exit->dtype = SW_I64;
  return true;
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
  for (swi_instr *instr = swi_block_take(loop->body), *next; instr; instr = next) {
    next = instr->next;
    if (instr->mark) continue;
    swi_instr *stride = stride_of(instr, loop);
    if (stride) {
      swi_instr *start = swi_make_load(unit, instr->slab, instr->at);
      swi_make_store(unit, instr->slab, instr->at, after(unit, start, stride, steps));
      ((usage *)instr->slab->note)->store->mark = 1;
      unit->here = loop->body;
      swi_become(instr, after(unit, start, stride, step));
      unit->here = outside;
    }
    swi_block_append(loop->body, instr);
  }
}

static void find_in(swi_unit *unit, swi_block *block, swi_instr *owner) {
  (void)owner;
  for (swi_instr *instr = swi_block_take(block), *next; instr; instr = next) {
    next = instr->next;
    if (instr->kind == SWI_INSTR_LOOP) {
      swi_visit(instr, note_access, &(scope){unit, instr});
      if (instr->axes[0]->extent != SWI_UNBOUNDED || count_steps(unit, instr))
        replace_counters(unit, instr);
    }
    swi_block_append(block, instr);
  }
}

void swi_find_induction(swi_unit *unit) {
  swi_survey(unit);
  swi_each_block(unit, find_in);
}
