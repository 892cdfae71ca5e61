/* Superword-level parallelism for costly primitives: gathers independent scalar uses of one into a
 * map.
 *
 *   v1 = exp(a); v2 = exp(b); ...      in[0] = a; in[1] = b; ...
 *                                      map i { out[i] = exp(in[i]) }
 *                                      v1 = out[0]; v2 = out[1]; ...
 *
 * In a loop, the exponentials of a small array then share a vector. Outside loops even a single one
 * is a map, because compiling its code takes longer than all its runs. It looks only within a run
 * of values with no store between them, so that only their operands limit their order. */
#include "backend/kernels/loops.h"
#include "backend/native/costs.h"
#include "backend/native/dependence.h"
#include "backend/native/passes.h"

typedef struct {
  int count;
  swi_instr *ops[SWI_LARGEST_BUNDLE];
} bundle;

/* Collects the operations like `first` that need no result of one another. All costly ones, and
 * all that needs them, are `deferred` until after the map. */
static void collect(bundle *b, swi_region *deferred, swi_instr *first) {
  swi_instr *instr = first;
  swi_region_clear(deferred);
  for (int seen = 0;
       instr && swi_gives_value(instr) && seen < SWI_BUNDLE_WINDOW && b->count < SWI_LARGEST_BUNDLE;
       seen++, instr = instr->next) {
    bool waits = swi_dependence(deferred, instr) != 0;
    if (waits || swi_is_costly(instr)) swi_region_add(deferred, instr);
    if (!waits && swi_is_costly(instr) && instr->prim == first->prim &&
        instr->dtype == first->dtype)
      b->ops[b->count++] = instr;
  }
}

/* Appends what the bundle's operands are computed from, and returns the rest of the list. */
static swi_instr *append_sources(swi_region *deferred, const bundle *b) {
  swi_instr *rest = NULL, **end = &rest, *instr = b->ops[0], *last = b->ops[b->count - 1];
  for (swi_instr *next = NULL; instr != last; instr = next) {
    next = instr->next;
    if (!swi_is_member(deferred, instr)) {
      swi_block_append(deferred->unit->here, instr);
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

static void bundle_in(swi_region *deferred, swi_block *block, bool hot) {
  swi_unit *unit = deferred->unit;
  swi_instr *rest = swi_block_take(block);
  while (rest) {
    swi_instr *instr = rest;
    bundle b = {0};
    if (swi_is_costly(instr) && (!hot || SWI_HAS_VECTORS(instr->prim, instr->dtype)))
      collect(&b, deferred, instr);
    if (b.count >= (hot ? SWI_FEWEST_POINTS : 1)) {
      bool padded = hot && b.count % SWI_LANES >= SWI_FEWEST_POINTS;
      unit->here = block;
      rest = append_sources(deferred, &b);
      make_map(unit, &b, padded ? b.count + SWI_LANES - b.count % SWI_LANES : b.count);
      continue;
    }
    rest = rest->next;
    if (instr->body && !swi_is_atomic(instr))
      bundle_in(deferred, instr->body, hot || instr->kind == SWI_INSTR_LOOP);
    if (instr->otherwise) bundle_in(deferred, instr->otherwise, hot);
    swi_block_append(block, instr);
  }
}

void swi_bundle_scalars(swi_unit *unit) {
  bundle_in(&(swi_region){.unit = unit}, &unit->top, false);
}
