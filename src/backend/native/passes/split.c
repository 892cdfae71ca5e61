/* Splits a loop so that its costly work on scalars runs on many steps at a time.
 *
 * The steps go in blocks, and each block passes through up to four stages:
 *
 *   early   a nest: costly work that no carry feeds, such as random draws
 *   core    a loop: the recurrence, and all nests, loops and branches
 *   late    a nest: costly work that the recurrence does not need, such as a log-density
 *   totals  a loop: the carries that only collect late results
 *
 * Values pass between stages in slabs of one block, so memory is bounded. Every operation still
 * gets the same operands, so no result changes. */
#include "backend/native/passes.h"

enum {
  BLOCK_STEPS = 128,
  FEWEST_STEPS = 16,
  LEAST_SHARE = 200 /* a step that costs so many times its costly scalars has nothing to gain */
};

typedef enum { EARLY, CORE, LATE, TOTALS, N_STAGES } stage;

/* What the loop does with a slab; the slab's note. */
typedef struct {
  const swi_instr *loop;
  int loads, stores;
  bool irregular; /* some store is guarded, or does not move with the step alone */
  bool within;    /* some access is in the body of another instruction */
  swi_instr *load, *store;
  bool is_total; /* a carry that feeds only itself and the loop's stacked results */
} usage;

typedef struct {
  swi_instr *instr;
  stage stage;
  bool free;         /* of the carries */
  bool needed;       /* by the recurrence */
  bool used_within;  /* by an instruction with a body */
  const void *feeds; /* nothing, one carry's usage, or `anything` */
  swi_slab *passed;  /* holds it for later stages */
  stage loaded_in;
} fact;

static const char anything;

typedef struct {
  swi_unit *unit;
  swi_instr *loop;
  fact *facts; /* in program order, and numbered by the instructions' marks */
  int count;
} splitter;

/* NULL for what the body does not compute. */
static fact *fact_of(const splitter *s, const swi_instr *value) {
  if (!value || value->block != s->loop->body || value->kind == SWI_INSTR_AXIS) return NULL;
  return &s->facts[value->mark];
}

#define EACH_OPERAND(operand, s, user)                                                             \
  for (int k = 0; k < swi_operand_count(user); k++)                                                \
    for (fact *operand = fact_of(s, *swi_operand_at(user, k)); operand; operand = NULL)

static void note_access(splitter *s, swi_instr *access) {
  swi_slab *slab = access->slab;
  if (!slab->note) slab->note = SWI_UNIT_NEW(s->unit, usage, 1);
  usage *u = slab->note;
  if (u->loop != s->loop) *u = (usage){.loop = s->loop};
  u->within |= access->block != s->loop->body;
  if (access->kind == SWI_INSTR_LOAD) {
    u->loads++;
    if (u->stores == 0) u->load = access;
    return;
  }
  u->stores++;
  u->store = access;
  u->irregular |= access->arg[1] || swi_stride(access->at, s->loop->axes[0]) == 0;
  for (int i = 0; i < access->at.n_terms; i++)
    u->irregular |= fact_of(s, access->at.terms[i].value) != NULL;
}

static void note_within(swi_instr *instr, void *context) {
  splitter *s = context;
  if (instr->slab) note_access(s, instr);
  EACH_OPERAND(operand, s, instr) {
    operand->used_within = operand->needed = true;
    operand->feeds = &anything;
  }
}

static usage *carry_of(const swi_instr *instr) {
  usage *u = instr->slab && instr->slab->count == 1 ? instr->slab->note : NULL;
  return u && !u->within && u->loads == 1 && u->stores == 1 && u->load ? u : NULL;
}

/* Whether it accesses memory in a way that must keep its place among the steps. */
static bool is_pinned(const swi_instr *instr) {
  const usage *u = instr->slab ? instr->slab->note : NULL;
  if (instr->body) return true;
  return u && u->stores > 0 && !carry_of(instr) && (u->loads > 0 || u->irregular || u->within);
}

static void find_free(splitter *s) {
  for (fact *f = s->facts; f < s->facts + s->count; f++) {
    f->stage = CORE;
    f->free = !f->instr->slab || ((usage *)f->instr->slab->note)->stores == 0;
    EACH_OPERAND(operand, s, f->instr) f->free &= operand->free;
  }
}

static void find_early_and_totals(splitter *s) {
  for (int i = s->count - 1; i >= 0; i--) {
    fact *f = &s->facts[i];
    usage *carry = carry_of(f->instr);
    if (f->free && swi_is_costly(f->instr)) f->stage = EARLY;
    if (is_pinned(f->instr) || swi_is_costly(f->instr)) f->feeds = &anything;
    if (carry && f->instr == carry->store) f->feeds = carry;
    if (carry && f->instr == carry->load) carry->is_total = !f->feeds || f->feeds == carry;
    EACH_OPERAND(operand, s, f->instr) {
      if (f->stage == EARLY) operand->stage = EARLY;
      if (f->feeds && f->feeds != operand->feeds)
        operand->feeds = operand->feeds ? &anything : f->feeds;
    }
  }
}

static void find_needed(splitter *s) {
  for (int i = s->count - 1; i >= 0; i--) {
    fact *f = &s->facts[i];
    const usage *carry = carry_of(f->instr);
    f->needed |= is_pinned(f->instr) || (carry && !carry->is_total);
    EACH_OPERAND(operand, s, f->instr) operand->needed |= f->needed;
  }
}

static void find_late(splitter *s) {
  for (fact *f = s->facts; f < s->facts + s->count; f++) {
    if (f->stage == EARLY || f->needed) continue;
    if (swi_is_costly(f->instr)) f->stage = LATE;
    const usage *carry = carry_of(f->instr);
    if (carry && fact_of(s, carry->store)->stage > CORE) f->stage = TOTALS;
    EACH_OPERAND(operand, s, f->instr) {
      if (operand->stage > f->stage) f->stage = operand->stage;
    }
    if (carry && f->stage == LATE) f->stage = TOTALS;
  }
}

static void pass_on(const splitter *s, fact *f) {
  if (!f->passed) f->passed = swi_slab_new(s->unit, f->instr->dtype, BLOCK_STEPS);
}

/* Whether the loop can be split, and anything would leave its core. */
static bool analyse(splitter *s) {
  double costly = 0;
  SWI_EACH(instr, s->loop->body) {
    if (instr->kind == SWI_INSTR_EXIT) return false;
    if (swi_is_costly(instr)) costly += swi_cost(instr);
    instr->mark = s->count++;
  }
  if (LEAST_SHARE * costly < swi_cost(s->loop)) return false;
  s->facts = SWI_UNIT_NEW(s->unit, fact, s->count);
  SWI_EACH(instr, s->loop->body) {
    fact_of(s, instr)->instr = instr;
    if (instr->slab) note_access(s, instr);
    if (instr->body) swi_visit(instr, note_within, s);
  }
  find_free(s);
  find_early_and_totals(s);
  find_needed(s);
  find_late(s);
  find_late(s); /* a total's load goes where the first round put its store */

  bool moves = false;
  for (fact *f = s->facts; f < s->facts + s->count; f++) {
    moves |= f->stage != CORE;
    if (f->used_within && f->stage != CORE) pass_on(s, f);
    EACH_OPERAND(operand, s, f->instr) {
      if (operand->stage != f->stage) pass_on(s, operand);
    }
  }
  return moves;
}

/* Copies the instructions of a stage other than the core. */
static swi_instr *make_stage(splitter *s, stage current, swi_affine first_step, swi_instr *steps) {
  swi_unit *unit = s->unit;
  swi_instr_kind kind = current == TOTALS ? SWI_INSTR_LOOP : SWI_INSTR_NEST;
  swi_instr *part = swi_begin_instr(unit, kind, 1, (int64_t[]){BLOCK_STEPS});
  swi_limit(part, part->axes[0], steps);
  swi_affine place = swi_affine_of(unit, part->axes[0]);
  s->loop->axes[0]->image = swi_make_affine(unit, swi_affine_add(unit, first_step, 1, place));

  for (fact *f = s->facts; f < s->facts + s->count; f++) {
    if (f->stage != current) continue;
    EACH_OPERAND(operand, s, f->instr) {
      if (operand->stage == current || operand->loaded_in == current) continue;
      operand->instr->image = swi_make_load(unit, operand->passed, place);
      operand->loaded_in = current;
    }
    f->instr->image = swi_make_copy(unit, f->instr);
    if (f->passed) swi_make_store(unit, f->passed, place, f->instr->image);
  }
  unit->here = part->block;
  return part; /* if it stores nothing, pruning removes it */
}

typedef struct {
  splitter *s;
  swi_affine first_step;
} shift;

static void shift_steps(swi_instr *instr, void *context) {
  const shift *by = context;
  int64_t stride = swi_stride(instr->at, by->s->loop->axes[0]);
  instr->at = swi_affine_add(by->s->unit, instr->at, stride, by->first_step);
}

/* Turns the loop itself into the core of one block. */
static void make_core(splitter *s, swi_affine first_step, swi_instr *steps) {
  swi_unit *unit = s->unit;
  swi_instr *loop = s->loop;
  swi_affine place = swi_affine_of(unit, loop->axes[0]);
  swi_block *outside = unit->here;
  unit->here = loop->body;
  swi_block_take(loop->body);
  for (const fact *f = s->facts; f < s->facts + s->count; f++) {
    if (f->stage == CORE) {
      swi_visit(f->instr, shift_steps, &(shift){s, first_step});
      swi_block_append(loop->body, f->instr);
      if (f->passed) swi_make_store(unit, f->passed, place, f->instr);
    } else if (f->stage == EARLY && f->passed) {
      swi_become_load(unit, f->instr, f->passed, place);
      swi_block_append(loop->body, f->instr);
    }
  }
  unit->here = outside;
  loop->axes[0]->extent = BLOCK_STEPS;
  swi_limit(loop, loop->axes[0], steps);
}

static void split(splitter *s) {
  swi_unit *unit = s->unit;
  swi_instr *loop = s->loop, *block_steps = swi_make_integer(unit, BLOCK_STEPS);
  int64_t most = loop->axes[0]->extent;
  swi_affine steps = loop->limited ? swi_affine_of(unit, loop->arg[0]) : swi_affine_constant(most);
  swi_affine rounded_up = swi_affine_add(unit, steps, 1, swi_affine_constant(BLOCK_STEPS - 1));
  swi_instr *n_blocks =
      swi_make_binary(unit, SWI_DIV, swi_make_affine(unit, rounded_up), block_steps);

  swi_instr *blocks = swi_begin_instr(unit, SWI_INSTR_LOOP, 1, &most);
  swi_limit(blocks, blocks->axes[0], n_blocks);
  swi_affine first = swi_affine_step(unit, swi_affine_constant(0), BLOCK_STEPS, blocks->axes[0]);
  swi_instr *left = swi_make_affine(unit, swi_affine_add(unit, steps, -1, first));
  swi_instr *in_block = swi_make_binary(unit, SWI_PMIN, left, block_steps);
  swi_instr *stages[N_STAGES];
  for (stage current = EARLY; current < N_STAGES; current++)
    stages[current] = current == CORE ? loop : make_stage(s, current, first, in_block);
  make_core(s, first, in_block);
  for (stage current = EARLY; current < N_STAGES; current++)
    swi_block_append(blocks->body, stages[current]);
  swi_end_instr(unit, blocks);
}

static void split_in(swi_unit *unit, swi_block *block, swi_instr *owner) {
  (void)owner;
  SWI_TAKE_EACH(instr, block) {
    splitter s = {.unit = unit, .loop = instr};
    if (instr->kind == SWI_INSTR_LOOP && instr->axes[0]->extent >= FEWEST_STEPS && analyse(&s))
      split(&s);
    else
      swi_block_append(block, instr);
  }
}

void swi_split_loops(swi_unit *unit) {
  swi_survey(unit);
  swi_each_block(unit, split_in);
}
