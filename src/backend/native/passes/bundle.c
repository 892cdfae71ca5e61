/* Gathers scalar uses of one costly primitive into a map.
 *
 * In a loop, the exponentials of a small array then share a vector. Outside loops even a single one
 * is a map, because compiling its code takes longer than all its runs. */
#include "backend/native/passes.h"

enum {
  LANES = 8,      /* the kernels' loops take so many elements at a time, and the rest singly */
  FEWEST_HOT = 4, /* are faster as a vector, padding included */
  LARGEST = 64,
  LOOKAHEAD = 128
};

typedef struct {
  int count;
  swi_instr *ops[LARGEST];
} bundle;

static bool has_vector_loop(swi_prim prim) {
  return prim != SWI_CBRT && prim != SWI_LGAMMA && prim != SWI_DIGAMMA && prim != SWI_PSIGAMMA;
}

/* Collects the operations like `first` that need no result of one another. It marks them, and all
 * that needs them, with the position of `first`. */
static void collect(bundle *b, swi_instr *first) {
  swi_instr *instr = first;
  b->count = 0;
  for (int seen = 0; instr && swi_gives_value(instr) && seen < LOOKAHEAD && b->count < LARGEST;
       seen++, instr = instr->next) {
    bool waits = false;
    for (int k = 0; k < swi_operand_count(instr); k++)
      waits |= *swi_operand_at(instr, k) && (*swi_operand_at(instr, k))->mark == first->position;
    if (waits || swi_is_costly(instr)) instr->mark = first->position;
    if (!waits && swi_is_costly(instr) && instr->prim == first->prim &&
        instr->dtype == first->dtype)
      b->ops[b->count++] = instr;
  }
}

/* Appends what the bundle's operands are computed from, and returns the rest of the list. */
static swi_instr *append_sources(swi_unit *unit, const bundle *b) {
  swi_instr *rest = NULL, **end = &rest, *instr = b->ops[0], *last = b->ops[b->count - 1];
  for (swi_instr *next = NULL; instr != last; instr = next) {
    next = instr->next;
    if (instr->mark != b->ops[0]->position) {
      swi_block_append(unit->here, instr);
      continue;
    }
    *end = instr;
    end = &instr->next;
  }
  *end = last;
  return rest;
}

/* The operations become loads of the map's results. Spare lanes repeat the first. */
static void make_map(swi_unit *unit, const bundle *b, int64_t lanes) {
  const swi_instr *model = b->ops[0];
  swi_slab *in[3] = {NULL}, *out = swi_slab_new(unit, model->dtype, lanes);
  for (int k = 0; k < 3 && model->arg[k]; k++) {
    in[k] = swi_slab_new(unit, model->dtype, lanes);
    for (int i = 0; i < lanes; i++)
      swi_make_store(unit, in[k], swi_affine_constant(i), b->ops[i < b->count ? i : 0]->arg[k]);
  }
  swi_instr *map = swi_begin_instr(unit, SWI_INSTR_NEST, 1, &lanes), *arg[3] = {NULL};
  map->form = SWI_NEST_MAP;
  swi_affine at = swi_affine_of(unit, map->axes[0]);
  for (int k = 0; k < 3 && in[k]; k++) arg[k] = swi_make_load(unit, in[k], at);
  swi_make_store(unit, out, at,
                 swi_make_op(unit, model->prim, model->dtype, arg[0], arg[1], arg[2]));
  swi_end_instr(unit, map);
  for (int i = 0; i < b->count; i++) swi_become_load(unit, b->ops[i], out, swi_affine_constant(i));
}

static void bundle_in(swi_unit *unit, swi_block *block, bool hot) {
  swi_instr *rest = swi_block_take(block);
  while (rest) {
    swi_instr *instr = rest;
    bundle b = {0};
    if (swi_is_costly(instr) && (!hot || has_vector_loop(instr->prim))) collect(&b, instr);
    if (b.count >= (hot ? FEWEST_HOT : 1)) {
      bool padded = hot && b.count % LANES >= FEWEST_HOT;
      unit->here = block;
      rest = append_sources(unit, &b);
      make_map(unit, &b, padded ? b.count + LANES - b.count % LANES : b.count);
      continue;
    }
    rest = rest->next;
    if (instr->body && !swi_is_atomic(instr))
      bundle_in(unit, instr->body, hot || instr->kind == SWI_INSTR_LOOP);
    if (instr->otherwise) bundle_in(unit, instr->otherwise, hot);
    swi_block_append(block, instr);
  }
}

void swi_bundle_scalars(swi_unit *unit) {
  swi_survey(unit);
  bundle_in(unit, &unit->top, false);
}
