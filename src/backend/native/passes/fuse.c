/* Loop fusion: joins neighbouring nests that have the same extents and share a slab.
 *
 *   nest i { t[i] = exp(x[i]) }            nest i { v = exp(x[i]); t[i] = v
 *   nest i { y[i] = add(t[i], 1) }                  y[i] = add(v, 1) }
 *
 * Lowering has stored each result with several uses. Here those uses join the nest that computes it
 * and take it from a register; pruning then removes the store, if nothing else reads it. Two nests
 * may fuse if each point of the second depends only on the same point of the first, and one of them
 * can move past all that lies between. */
#include "backend/native/costs.h"
#include "backend/native/dependence.h"
#include "backend/native/passes.h"

static int length_of(const swi_instr *nest) {
  int length = 0;
  SWI_EACH(instr, nest->body) length++;
  return length;
}

/* A recurrence or a scatter would keep the other's work from running in vectors. And what a guarded
 * store leaves could only be loaded again, whereas maps.c runs loads before a nest's stores. */
static bool is_fusable(const swi_instr *nest) {
  if (nest->kind != SWI_INSTR_NEST || nest->form != SWI_NEST_PLAIN || nest->limited) return false;
  SWI_EACH(store, nest->body) {
    if (store->kind == SWI_INSTR_STORE && store->arg[1]) return false;
  }
  return swi_points_stay_apart(nest, nest);
}

static bool share_memory(const swi_instr *first, const swi_instr *second) {
  SWI_EACH(a, first->body)
    SWI_EACH(b, second->body) {
      if (a->slab && a->slab == b->slab) return true;
    }
  return false;
}

static bool may_fuse(const swi_instr *first, const swi_instr *second) {
  if (first->kind != SWI_INSTR_NEST || first->n_axes != second->n_axes) return false;
  for (int i = 0; i < first->n_axes; i++)
    if (first->axes[i]->extent != second->axes[i]->extent) return false;
  return length_of(first) + length_of(second) <= SWI_LONGEST_NEST && share_memory(first, second) &&
         is_fusable(first) && swi_points_stay_apart(first, second);
}

static void absorb(swi_unit *unit, swi_instr *first, const swi_instr *second) {
  unit->here = first->body;
  for (int i = 0; i < first->n_axes; i++) second->axes[i]->image = first->axes[i];
  SWI_EACH(instr, second->body) instr->image = swi_copy_or_reuse(unit, instr);
}

/* Fuses a nest with one of the `count` instructions before it. Either it moves up, or that one
 * moves down. */
static bool join_earlier(swi_region *between, swi_instr **earlier, int count, swi_instr *nest) {
  for (int i = count - 1; i >= 0 && i >= count - SWI_FUSION_WINDOW; i--) {
    swi_instr *first = earlier[i];
    if (first->body && !swi_is_atomic(first)) break;
    if (!may_fuse(first, nest)) continue;
    swi_region_clear(between);
    for (int k = i + 1; k < count; k++) swi_region_add(between, earlier[k]);
    if (swi_dependence(between, nest)) {
      if (swi_dependence(between, first)) continue;
      for (; i < count - 1; i++) earlier[i] = earlier[i + 1];
      earlier[i] = first;
    }
    absorb(between->unit, first, nest);
    return true;
  }
  return false;
}

static void fuse_in(swi_block *block, void *context) {
  swi_region *between = context;
  int count = 0;
  SWI_EACH(instr, block) count++;
  swi_instr **kept = SWI_UNIT_NEW(between->unit, swi_instr *, count);
  count = 0;
  SWI_TAKE_EACH(instr, block) {
    if (!is_fusable(instr) || !join_earlier(between, kept, count, instr)) kept[count++] = instr;
  }
  for (int i = 0; i < count; i++) swi_block_append(block, kept[i]);
}

void swi_fuse_nests(swi_unit *unit) {
  swi_survey(unit);
  swi_each_block(unit, fuse_in, &(swi_region){.unit = unit});
}
