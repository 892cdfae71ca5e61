/* Takes costly primitives out of nests, into maps that call the kernels' vectorised loops.
 *
 * A loop with one exponential keeps the processor busier than one with a chain of them, and the
 * compiler is spared their code. Tiling has made the nests small, so the arrays between stay in the
 * cache. */
#include "backend/native/passes.h"

enum { FEWEST_POINTS = 4, MOST_POINTS = 1 << 24 };

/* Row-major in the order of the nest's axes. */
static swi_affine dense_address(swi_unit *unit, const swi_instr *nest) {
  swi_affine at = swi_affine_constant(0);
  int64_t stride = 1;
  for (int i = nest->n_axes - 1; i >= 0; stride *= nest->axes[i--]->extent)
    at = swi_affine_step(unit, at, stride, nest->axes[i]);
  return at;
}

/* Whether a load or store runs along memory in the innermost loop, and is as long as a map likes.
 */
static bool is_streamed(const swi_instr *nest, const swi_instr *access, swi_affine dense) {
  if (access->block != nest->body || !access->slab || access->arg[1]) return false;
  for (int i = 0; i < access->at.n_terms; i++) {
    const swi_instr *value = access->at.terms[i].value;
    if (value->block == nest->body && value->kind != SWI_INSTR_AXIS) return false;
  }
  for (int i = 0; i < nest->n_axes; i++)
    if (swi_stride(access->at, nest->axes[i]) != swi_stride(dense, nest->axes[i])) return false;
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

typedef struct {
  swi_unit *unit;
  swi_instr *nest;
  swi_affine dense;
  swi_instr **instrs; /* of the body; each one's mark is the costly operations on the way to it */
  int count;
} extraction;

static swi_slab *new_temporary(const extraction *e, sw_dtype dtype) {
  return swi_slab_new(e->unit, dtype, (int64_t)swi_domain(e->nest));
}

static bool is_due(const swi_instr *instr, int level) {
  return swi_is_costly(instr) && instr->mark == level;
}

static bool is_inner(const extraction *e, const swi_instr *value) {
  return value && value->block == e->nest->body && value->kind != SWI_INSTR_AXIS;
}

/* Flags what the operands of the operations that are due are computed from, with a placeholder for
 * an image. */
static void flag_sources(const extraction *e, int level) {
  for (int i = 0; i < e->count; i++) e->instrs[i]->image = NULL;
  for (int i = e->count - 1; i >= 0; i--) {
    swi_instr *instr = e->instrs[i];
    if (!instr->image && !is_due(instr, level)) continue;
    for (int k = 0; k < swi_operand_count(instr); k++)
      if (is_inner(e, *swi_operand_at(instr, k))) (*swi_operand_at(instr, k))->image = instr;
  }
}

/* One nest puts in memory each operand, of the operations that are due, that is not there yet.
 * Those operands become loads. */
static void store_operands(const extraction *e, int level) {
  swi_unit *unit = e->unit;
  flag_sources(e, level);
  swi_instr *nest = begin_like(unit, e->nest);
  swi_affine at = dense_address(unit, nest);
  for (int i = 0; i < e->count; i++) {
    swi_instr *instr = e->instrs[i];
    if (instr->image) instr->image = swi_make_copy(unit, instr);
    for (int k = 0; k < 3 && instr->arg[k] && is_due(instr, level); k++) {
      swi_instr *operand = instr->arg[k];
      if (is_streamed(e->nest, operand, e->dense)) continue;
      swi_slab *slab = new_temporary(e, operand->dtype);
      swi_make_store(unit, slab, at, is_inner(e, operand) ? operand->image : operand);
      if (!is_inner(e, operand)) { /* a stand-in, which only make_map() sees */
        instr->arg[k] = SWI_UNIT_NEW(unit, swi_instr, 1);
        instr->arg[k]->dtype = operand->dtype;
      }
      swi_become_load(unit, instr->arg[k], slab, e->dense);
    }
  }
  end_like(unit, nest); /* if it stores nothing, pruning removes it */
}

/* Stores the result as `store` does. */
static void make_map(const extraction *e, swi_instr *op, const swi_instr *store) {
  swi_instr *map = begin_like(e->unit, e->nest);
  map->form = SWI_NEST_MAP;
  for (int k = 0; k < 3 && op->arg[k]; k++) op->arg[k]->image = swi_make_copy(e->unit, op->arg[k]);
  op->image = swi_make_copy(e->unit, op);
  swi_make_copy(e->unit, store);
  end_like(e->unit, map);
}

/* Returns the highest level. */
static int find_levels(extraction *e) {
  int highest = 0;
  SWI_EACH(instr, e->nest->body) {
    for (int k = 0; k < swi_operand_count(instr); k++) {
      const swi_instr *operand = *swi_operand_at(instr, k);
      if (is_inner(e, operand) && operand->mark > instr->mark) instr->mark = operand->mark;
    }
    instr->mark += swi_is_costly(instr);
    if (instr->mark > highest) highest = instr->mark;
    e->count++;
  }
  return highest;
}

/* Appends the maps, and returns whether the nest still has something to do. */
static bool extract_from(swi_unit *unit, swi_instr *nest) {
  extraction e = {.unit = unit, .nest = nest};
  int levels = find_levels(&e), n_stores = 0;
  if (levels == 0) return true;
  e.dense = dense_address(unit, nest);
  e.instrs = SWI_UNIT_NEW(unit, swi_instr *, e.count);
  e.count = 0;
  SWI_EACH(instr, nest->body) {
    e.instrs[e.count++] = instr;
    n_stores += instr->kind == SWI_INSTR_STORE;
  }
  const swi_instr *last = nest->body->last;
  bool direct = nest->form == SWI_NEST_PLAIN && n_stores == 1 && is_streamed(nest, last, e.dense);

  for (int level = 1; level <= levels; level++) {
    store_operands(&e, level);
    SWI_EACH(op, nest->body) {
      if (!is_due(op, level)) continue;
      if (direct && op == last->arg[0]) {
        make_map(&e, op, last);
        return false;
      }
      swi_slab *slab = new_temporary(&e, op->dtype);
      make_map(&e, op,
               &(swi_instr){.kind = SWI_INSTR_STORE, .arg = {op}, .slab = slab, .at = e.dense});
      swi_become_load(unit, op, slab, e.dense);
    }
  }
  return true;
}

static void extract_in(swi_unit *unit, swi_block *block, swi_instr *owner) {
  (void)owner;
  for (swi_instr *instr = swi_block_take(block), *next; instr; instr = next) {
    next = instr->next;
    bool suits = instr->kind == SWI_INSTR_NEST && swi_domain(instr) >= FEWEST_POINTS &&
                 swi_domain(instr) <= MOST_POINTS;
    if (!suits || extract_from(unit, instr)) swi_block_append(block, instr);
  }
}

void swi_extract_maps(swi_unit *unit) {
  swi_survey(unit);
  swi_each_block(unit, extract_in);
}
