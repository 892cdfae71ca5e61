/* Fission of nests around their costly primitives, which become maps: uses of the kernels'
 * vectorised loops.
 *
 *   nest i { y[i] = add(exp(mul(x[i], 2)), 1) }       nest i { a[i] = mul(x[i], 2) }
 *                                                     map i { a[i] = exp(a[i]) }
 *                                                     nest i { y[i] = add(a[i], 1) }
 *
 * A loop with one exponential keeps the processor busier than one with a chain of them, and the
 * compiler is spared their code. An operation's level is the number of costly ones on the way to
 * it. For each level in turn, one nest stores the operands and a map per operation gives the
 * results, in place of an operand that nothing else needs.
 *
 * It assumes that no costly operation needs what its own nest stores, which lowering and fusion see
 * to, and that tiling has made nests small, so that the arrays between stay in the cache. */
#include "backend/native/costs.h"
#include "backend/native/dependence.h"
#include "backend/native/passes.h"

typedef struct {
  swi_instr *instr;
  int level, n_uses;
  swi_slab *temporary; /* that this pass has stored its value in */
  swi_instr *store;    /* of its value, which a map may do instead */
  /* For the level under way */
  bool early, late; /* the operands need it; something else does */
  int work;
} fact;

typedef struct {
  swi_unit *unit;
  swi_instr *nest;
  swi_affine dense;
  fact *facts; /* in program order */
  int count;
  SWI_ANNOTATIONS(swi_instr, fact *) fact_by_instr;
} extraction;

/* NULL for what the body does not compute. */
static fact *fact_of(extraction *e, const swi_instr *value) {
  bool inner = value && value->block == e->nest->body;
  return inner ? SWI_ANNOTATION(e->unit, e->fact_by_instr, value) : NULL;
}

/* Row-major in the order of the nest's axes. */
static swi_affine dense_address(swi_unit *unit, const swi_instr *nest) {
  swi_affine at = swi_affine_constant(0);
  int64_t stride = 1;
  for (int i = nest->n_axes - 1; i >= 0; stride *= nest->axes[i--]->extent)
    at = swi_affine_step(unit, at, stride, nest->axes[i]);
  return at;
}

/* Whether a load or store runs along memory in the order of the points. */
static bool is_streamed(extraction *e, const swi_instr *access) {
  if (!fact_of(e, access) || !access->slab || access->arg[1]) return false;
  for (int i = 0; i < access->at.n_terms; i++)
    if (fact_of(e, access->at.terms[i].value)) return false;
  for (int i = 0; i < e->nest->n_axes; i++) {
    const swi_instr *axis = e->nest->axes[i];
    if (swi_stride(access->at, axis) != swi_stride(e->dense, axis)) return false;
  }
  return true;
}

/* Begins a nest over the same points, whose axes become the images of the old ones. */
static swi_instr *begin_like(swi_unit *unit, const swi_instr *nest) {
  int64_t *extents = SWI_UNIT_NEW(unit, int64_t, nest->n_axes);
  for (int i = 0; i < nest->n_axes; i++) extents[i] = nest->axes[i]->extent;
  swi_instr *like = swi_begin_instr(unit, SWI_INSTR_NEST, nest->n_axes, extents);
  for (int i = 0; i < nest->n_axes; i++) {
    nest->axes[i]->image = like->axes[i];
    if (nest->axes[i] == nest->limited) swi_limit(like, like->axes[i], nest->arg[0]);
  }
  return like;
}

static void end_like(swi_unit *unit, swi_instr *like) {
  unit->here = like->block;
  swi_merge_nest_axes(unit, like);
  swi_end_instr(unit, like);
}

static bool is_due(const fact *f, int level) {
  return swi_is_costly(f->instr) && f->level == level;
}

static void find_uses(extraction *e, int level) {
  for (fact *f = e->facts; f < e->facts + e->count; f++) {
    f->early = f->late = false;
    f->work = f->instr->kind == SWI_INSTR_OP ? (int)swi_cost(f->instr) : 0;
    for (int k = 0; k < 3 && f->work < SWI_WORTH_KEEPING; k++)
      if (fact_of(e, f->instr->arg[k])) f->work += fact_of(e, f->instr->arg[k])->work;
  }
  for (int i = e->count - 1; i >= 0; i--) {
    const fact *f = &e->facts[i];
    bool early = f->early || is_due(f, level);
    bool late = early ? f->late && f->work < SWI_WORTH_KEEPING
                      : f->late || f->instr->kind == SWI_INSTR_STORE;
    SWI_EACH_OPERAND(value, f->instr) {
      fact *operand = fact_of(e, value);
      if (operand) operand->early |= early, operand->late |= late;
    }
  }
}

/* Stores `value`, in the nest under way, and turns `instr` into a load of it. `slab` may be NULL
 * for a new one. */
static void pass_on(extraction *e, swi_instr *instr, swi_instr *value, swi_slab *slab) {
  if (!slab) slab = swi_slab_new(e->unit, value->dtype, (int64_t)swi_domain(e->nest));
  if (fact_of(e, instr)) fact_of(e, instr)->temporary = slab;
  swi_make_store(e->unit, slab, swi_affine_image(e->unit, e->dense), value);
  swi_become_load(e->unit, instr, slab, e->dense);
}

static void store_operand(extraction *e, swi_instr **place) {
  swi_instr *operand = *place;
  if (is_streamed(e, operand)) return;
  if (fact_of(e, operand)) {
    pass_on(e, operand, operand->image, NULL);
    return;
  }
  *place = SWI_UNIT_NEW(e->unit, swi_instr, 1); /* a stand-in, which only make_map() sees */
  (*place)->dtype = operand->dtype;
  pass_on(e, *place, operand, NULL);
}

static void store_operands(extraction *e, int level) {
  find_uses(e, level);
  swi_instr *nest = begin_like(e->unit, e->nest);
  for (const fact *f = e->facts; f < e->facts + e->count; f++) {
    swi_instr *instr = f->instr;
    if (f->early) instr->image = swi_make_copy(e->unit, instr);
    if (f->early && f->late && f->work >= SWI_WORTH_KEEPING) pass_on(e, instr, instr->image, NULL);
    for (int k = 0; k < 3 && instr->arg[k] && is_due(f, level); k++)
      store_operand(e, &instr->arg[k]);
  }
  end_like(e->unit, nest); /* if it stores nothing, pruning removes it */
}

static void make_map(extraction *e, const fact *f) {
  swi_unit *unit = e->unit;
  swi_instr *op = f->instr, *map = begin_like(unit, e->nest);
  map->form = SWI_NEST_MAP;
  for (int k = 0; k < 3 && op->arg[k]; k++) op->arg[k]->image = swi_make_copy(unit, op->arg[k]);
  op->image = swi_make_copy(unit, op);
  if (f->store) {
    swi_make_copy(unit, f->store);
    swi_become_load(unit, op, f->store->slab, f->store->at);
    swi_become(f->store, op); /* which nothing uses */
  } else {
    const fact *operand = fact_of(e, op->arg[0]);
    pass_on(e, op, op->image, operand && operand->n_uses == 1 ? operand->temporary : NULL);
  }
  end_like(unit, map);
}

/* Whether a store may come before the rest of its nest: it has nothing to overtake. */
static bool may_come_first(extraction *e, const swi_instr *store) {
  if (e->nest->form != SWI_NEST_PLAIN || !is_streamed(e, store)) return false;
  bool only_store = true, only_access = true;
  SWI_EACH(other, e->nest->body) {
    if (other == store) continue;
    only_store &= other->kind != SWI_INSTR_STORE;
    only_access &= other->kind == SWI_INSTR_STORE
                       ? swi_alias_of(other, store->slab, store->at) == SWI_NO_ALIAS
                       : other->slab != store->slab;
  }
  return only_store || only_access;
}

/* Returns the highest level. */
static int find_facts(extraction *e) {
  int highest = 0;
  e->count = 0;
  SWI_EACH(instr, e->nest->body) e->count++;
  fact *next = e->facts = SWI_UNIT_NEW(e->unit, fact, e->count);
  SWI_EACH(instr, e->nest->body) {
    fact *f = SWI_ANNOTATION(e->unit, e->fact_by_instr, instr) = next++;
    f->instr = instr;
    SWI_EACH_OPERAND(value, instr) {
      fact *operand = fact_of(e, value);
      if (!operand) continue;
      operand->n_uses++;
      if (operand->level > f->level) f->level = operand->level;
    }
    f->level += swi_is_costly(instr);
    if (f->level > highest) highest = f->level;
    fact *stored = instr->kind == SWI_INSTR_STORE ? fact_of(e, instr->arg[0]) : NULL;
    if (stored && swi_is_costly(stored->instr) && may_come_first(e, instr)) stored->store = instr;
  }
  return highest;
}

static void extract_from(swi_instr *nest, void *context) {
  extraction *e = context;
  if (nest->kind == SWI_INSTR_NEST && swi_domain(nest) >= SWI_FEWEST_POINTS &&
      swi_domain(nest) <= SWI_MOST_POINTS) {
    e->nest = nest;
    e->dense = dense_address(e->unit, nest);
    for (int level = 1, levels = find_facts(e); level <= levels; level++) {
      store_operands(e, level);
      for (const fact *f = e->facts; f < e->facts + e->count; f++)
        if (is_due(f, level)) make_map(e, f);
    }
  }
  swi_block_append(e->unit->here, nest);
}

void swi_extract_maps(swi_unit *unit) {
  swi_survey(unit);
  swi_replace_each(unit, extract_from, &(extraction){.unit = unit});
}
