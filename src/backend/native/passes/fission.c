/* Loop fission: moves the costly scalar work of a recurrence into nests, which vectorise.
 *
 *   loop t { h = a * h + exp(x[t]); s += log(h) }
 * becomes, for each block of steps,
 *   nest t { e[t] = exp(x[t]) }              early:  costly work that no carry feeds, such as draws
 *   loop t { h = a * h + e[t]; g[t] = h }    core:   the recurrence, and all that has a body
 *   nest t { l[t] = log(g[t]) }              late:   costly work that the recurrence does not need
 *   loop t { s += l[t] }                     totals: the carries that only collect late results
 *
 * Values pass between these stages in slabs (scalar expansion), and taking the steps in blocks
 * (strip mining) keeps those small. Every operation gets the same operands as before, so no result
 * changes. It assumes that count.c and induction.c have run: a loop with an exit is left alone, and
 * a counter that is still a carry keeps all that it feeds out of the early stage.
 *
 * In the interpreter every scalar instruction is costly. So for that, a second round moves all that
 * the recurrence does not need, and the totals that are plain sums go in a nest too. */
#include "backend/native/costs.h"
#include "backend/native/dependence.h"
#include "backend/native/passes.h"
#include "backend/native/passes/group.h"

typedef enum { EARLY, CORE, LATE, TOTALS, N_STAGES } stage;

/* What the loop does with a slab, beyond its accesses. */
typedef struct {
  bool irregular; /* some store is guarded, or does not move with the step alone */
  bool is_total;  /* a carry that feeds only itself and the loop's stacked results */
} usage;

typedef struct {
  swi_instr *instr;
  stage stage;
  int uses;
  bool free;          /* of the carries */
  bool needed;        /* by the recurrence */
  bool used_within;   /* by an instruction with a body */
  const usage *feeds; /* nothing, one carry, or `anything` */
  swi_slab *passed;   /* holds it for later stages */
  stage loaded_in;
} fact;

static const usage anything;

typedef struct {
  swi_unit *unit;
  bool for_strips; /* the interpreter's round */
  swi_instr *loop;
  swi_region step;
  fact *facts; /* in program order */
  int count;
  SWI_ANNOTATIONS(swi_instr, fact *) fact_by_instr;
  SWI_ANNOTATIONS(swi_slab, usage) usages;
} stager;

/* NULL for what the body does not compute. */
static fact *fact_of(stager *s, const swi_instr *value) {
  return value ? SWI_ANNOTATION(s->unit, s->fact_by_instr, value) : NULL;
}

#define EACH_OPERAND(operand, s, user)                                                             \
  for (int k = 0; k < swi_operand_count(user); k++)                                                \
    for (fact *operand = fact_of(s, *swi_operand_at(user, k)); operand; operand = NULL)

static usage *usage_of(stager *s, const swi_slab *slab) {
  return &SWI_ANNOTATION(s->unit, s->usages, slab);
}

static bool is_irregular(stager *s, const swi_instr *store) {
  for (int i = 0; i < store->at.n_terms; i++)
    if (fact_of(s, store->at.terms[i].value)) return true;
  return store->arg[1] || swi_stride(store->at, s->loop->axes[0]) == 0;
}

static void note_within(swi_instr *instr, void *context) {
  stager *s = context;
  EACH_OPERAND(operand, s, instr) {
    operand->used_within = operand->needed = true;
    operand->feeds = &anything;
  }
}

static void start_facts(stager *s) {
  swi_region_of_step(&s->step, s->loop);
  SWI_FORGET(s->fact_by_instr);
  SWI_FORGET(s->usages);
  fact *next = s->facts = SWI_UNIT_NEW(s->unit, fact, s->count);
  SWI_EACH(instr, s->loop->body) {
    next->instr = instr;
    SWI_ANNOTATION(s->unit, s->fact_by_instr, instr) = next++;
    if (instr->kind == SWI_INSTR_STORE)
      usage_of(s, instr->slab)->irregular |= is_irregular(s, instr);
    if (instr->body) swi_visit(instr, note_within, s);
  }
}

/* The carry that it loads or stores, if any. */
static usage *carry_of(stager *s, const swi_instr *instr) {
  return instr->slab && swi_is_carry(&s->step, instr->slab) ? usage_of(s, instr->slab) : NULL;
}

/* Whether it accesses memory in a way that must keep its place among the steps. */
static bool is_pinned(stager *s, const swi_instr *instr) {
  if (instr->body) return true;
  if (!instr->slab || carry_of(s, instr)) return false;
  swi_accesses a = swi_accesses_to(&s->step, instr->slab);
  return a.stores > 0 && (a.loads > 0 || a.nested || usage_of(s, instr->slab)->irregular);
}

static void find_free(stager *s) {
  for (fact *f = s->facts; f < s->facts + s->count; f++) {
    f->stage = CORE;
    f->free = !f->instr->slab || !(swi_dependence(&s->step, f->instr) & (SWI_FLOW | SWI_OUTPUT));
    EACH_OPERAND(operand, s, f->instr) f->free &= operand->free;
  }
}

/* Whether it leaves the core if it can. */
static bool is_movable(stager *s, const swi_instr *instr) {
  return s->for_strips ? !instr->body && !carry_of(s, instr) : swi_is_costly(instr);
}

/* Whether the step stores there the sum, or the like, of what it loaded and something else. */
static bool is_plain_total(stager *s, const swi_instr *load) {
  const swi_instr *value = swi_accesses_to(&s->step, load->slab).last_store->arg[0];
  bool combines = value->prim == SWI_ADD || value->prim == SWI_MUL || value->prim == SWI_PMAX ||
                  value->prim == SWI_PMIN;
  return value->kind == SWI_INSTR_OP && combines &&
         (value->arg[0] == load || value->arg[1] == load) && fact_of(s, load)->uses == 1;
}

static void find_early_and_totals(stager *s) {
  for (int i = s->count - 1; i >= 0; i--) {
    fact *f = &s->facts[i];
    usage *carry = carry_of(s, f->instr);
    if (f->free && !f->instr->slab && is_movable(s, f->instr)) f->stage = EARLY;
    if (is_pinned(s, f->instr) || swi_is_costly(f->instr)) f->feeds = &anything;
    if (carry && f->instr->kind == SWI_INSTR_STORE) f->feeds = carry;
    if (carry && f->instr->kind == SWI_INSTR_LOAD)
      carry->is_total =
          (!f->feeds || f->feeds == carry) && (!s->for_strips || is_plain_total(s, f->instr));
    EACH_OPERAND(operand, s, f->instr) {
      operand->uses++;
      if (f->stage == EARLY) operand->stage = EARLY;
      if (f->feeds && f->feeds != operand->feeds)
        operand->feeds = operand->feeds ? &anything : f->feeds;
    }
  }
}

static void find_needed(stager *s) {
  for (int i = s->count - 1; i >= 0; i--) {
    fact *f = &s->facts[i];
    const usage *carry = carry_of(s, f->instr);
    f->needed |= is_pinned(s, f->instr) || (carry && !carry->is_total);
    EACH_OPERAND(operand, s, f->instr) operand->needed |= f->needed;
  }
}

static void find_late(stager *s) {
  for (fact *f = s->facts; f < s->facts + s->count; f++) {
    if (f->stage == EARLY || f->needed) continue;
    if (is_movable(s, f->instr)) f->stage = LATE;
    const usage *carry = carry_of(s, f->instr);
    if (carry && fact_of(s, swi_accesses_to(&s->step, f->instr->slab).last_store)->stage > CORE)
      f->stage = TOTALS;
    EACH_OPERAND(operand, s, f->instr) {
      if (operand->stage > f->stage) f->stage = operand->stage;
    }
    if (carry && f->stage == LATE) f->stage = TOTALS;
  }
}

static void pass_on(const stager *s, fact *f) {
  if (!f->passed) f->passed = swi_slab_new(s->unit, f->instr->dtype, SWI_BLOCK_STEPS);
}

/* In units of one scalar instruction of the interpreter. A short body gains more than this counts,
 * since the few values that it passes on stay in the nearest cache. */
static bool saves_instructions(const stager *s) {
  enum { SHORT_BODY = 40 };
  static const double in_a_nest = 0.15, strided_or_in_order = 0.5;
  double before = 1, after = 1, wanted = s->count <= SHORT_BODY ? 1.05 : 0.85;
  for (const fact *f = s->facts; f < s->facts + s->count; f++) {
    const swi_instr *instr = f->instr;
    if (instr->body) return false;
    bool is_cell = instr->slab && instr->slab->count == 1;
    double alone = is_cell ? 0 : swi_cost(instr);
    before += alone;
    if (f->stage == CORE)
      after += alone + (f->passed != NULL);
    else
      after +=
          (instr->slab || f->stage == TOTALS) && !is_cell ? strided_or_in_order : in_a_nest * alone;
    after += f->stage == EARLY && f->passed && f->needed;
  }
  return after < wanted * before;
}

/* Assigns the stages. False unless the loop suits, and something would leave its core. */
static bool analyse(stager *s) {
  double costly = 0;
  s->count = 0;
  SWI_EACH(instr, s->loop->body) {
    if (instr->kind == SWI_INSTR_EXIT) return false;
    if (swi_is_costly(instr)) costly += swi_cost(instr);
    s->count++;
  }
  if (!s->for_strips && SWI_LEAST_SHARE * costly < swi_cost(s->loop)) return false;
  start_facts(s);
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
  return moves && (!s->for_strips || saves_instructions(s));
}

/* Copies the instructions of a stage other than the core. */
static swi_instr *make_stage(stager *s, stage current, swi_affine first_step, swi_instr *steps) {
  swi_unit *unit = s->unit;
  swi_instr_kind kind = current == TOTALS && !s->for_strips ? SWI_INSTR_LOOP : SWI_INSTR_NEST;
  swi_instr *made = swi_begin_instr(unit, kind, 1, (int64_t[]){SWI_BLOCK_STEPS});
  swi_limit(made, made->axes[0], steps);
  swi_affine place = swi_affine_of(unit, made->axes[0]);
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
  unit->here = made->block;
  return made; /* if it stores nothing, pruning removes it */
}

/* Turns the loop itself into the core of one block. */
static void make_core(stager *s, swi_affine first_step, swi_instr *steps) {
  swi_unit *unit = s->unit;
  swi_instr *loop = s->loop;
  swi_affine place = swi_affine_of(unit, loop->axes[0]);
  swi_block *outside = unit->here;
  unit->here = loop->body;
  swi_block_take(loop->body);
  for (const fact *f = s->facts; f < s->facts + s->count; f++) {
    if (f->stage == CORE) {
      swi_shift_steps(unit, f->instr, loop->axes[0], first_step);
      swi_block_append(loop->body, f->instr);
      if (f->passed) swi_make_store(unit, f->passed, place, f->instr);
    } else if (f->stage == EARLY && f->passed) {
      swi_become_load(unit, f->instr, f->passed, place);
      swi_block_append(loop->body, f->instr);
    }
  }
  unit->here = outside;
  loop->axes[0]->extent = SWI_BLOCK_STEPS;
  swi_limit(loop, loop->axes[0], steps);
}

static void distribute(stager *s) {
  swi_unit *unit = s->unit;
  swi_instr *loop = s->loop, *block_steps = swi_make_integer(unit, SWI_BLOCK_STEPS);
  int64_t most = loop->axes[0]->extent;
  swi_affine steps = loop->limited ? swi_affine_of(unit, loop->arg[0]) : swi_affine_constant(most);
  swi_affine rounded_up = swi_affine_add(unit, steps, 1, swi_affine_constant(SWI_BLOCK_STEPS - 1));
  swi_instr *n_blocks =
      swi_make_binary(unit, SWI_DIV, swi_make_affine(unit, rounded_up), block_steps);

  swi_instr *blocks = swi_begin_instr(unit, SWI_INSTR_LOOP, 1, &most);
  swi_limit(blocks, blocks->axes[0], n_blocks);
  swi_affine first =
      swi_affine_step(unit, swi_affine_constant(0), SWI_BLOCK_STEPS, blocks->axes[0]);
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

static void distribute_if_useful(swi_instr *instr, void *context) {
  stager *s = context;
  s->loop = instr;
  if (instr->kind == SWI_INSTR_LOOP && !instr->parallel &&
      instr->axes[0]->extent >= SWI_FEWEST_STEPS && analyse(s))
    distribute(s);
  else
    swi_block_append(s->unit->here, instr);
}

static void distribute_loops(swi_unit *unit, bool for_strips) {
  swi_survey(unit);
  swi_replace_each(unit, distribute_if_useful,
                   &(stager){.unit = unit, .for_strips = for_strips, .step = {.unit = unit}});
}

void swi_fission(swi_unit *unit) { distribute_loops(unit, false); }
void swi_fission_for_strips(swi_unit *unit) { distribute_loops(unit, true); }
