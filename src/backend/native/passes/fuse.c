/* Loop fusion: joins neighbouring nests that have the same extents and share a slab.
 *
 *   nest i { t[i] = exp(x[i]) }            nest i { v = exp(x[i]); t[i] = v
 *   nest i { y[i] = add(t[i], 1) }                  y[i] = add(v, 1) }
 *
 * Lowering has stored each result with several uses. Here those uses join the nest that computes it
 * and take it from a register; pruning then removes the store, if nothing else reads it. Two nests
 * may fuse if each point of the second depends only on the same point of the first, and one of them
 * can move past all that lies between. */
#include <math.h>

#include "backend/native/costs.h"
#include "backend/native/dependence.h"
#include "backend/native/passes.h"

static int length_of(const swi_instr *nest) {
  int length = 0;
  SWI_EACH(instr, nest->body) length++;
  return length;
}

/* Only nests of one kind fuse. A recurrence or a scatter would keep other work from running in
 * vectors, but two of them hide each other's latency. */
typedef enum { UNFUSABLE, VECTORISED, SERIAL } nest_kind;

static nest_kind kind_of(const swi_instr *nest) {
  if (nest->kind != SWI_INSTR_NEST || nest->form != SWI_NEST_PLAIN || nest->limited)
    return UNFUSABLE;
  bool guarded = false, costly = false;
  SWI_EACH(instr, nest->body) {
    guarded |= instr->kind == SWI_INSTR_STORE && instr->arg[1];
    costly |= swi_is_costly(instr);
  }
  if (!guarded && swi_points_stay_apart(nest, nest)) return VECTORISED;
  /* What a guarded store leaves could only be loaded again, whereas maps.c runs the loads that a
   * costly operation needs before a nest's stores. */
  return nest->n_axes == 1 && !costly ? SERIAL : UNFUSABLE;
}

/* Whether the narrower arrays of `other` would have a heavy nest take more points at a time than
 * fit its rows. */
static bool spoils_vectors(const swi_instr *other, const swi_instr *nest) {
  int64_t points = swi_vector_points(other);
  return swi_has_heavy_short_rows(nest) && points > swi_vector_points(nest) &&
         nest->axes[nest->n_axes - 1]->extent % points != 0;
}

static bool share_memory(const swi_instr *first, const swi_instr *second) {
  SWI_EACH(a, first->body)
    SWI_EACH(b, second->body) {
      if (a->slab && a->slab == b->slab) return true;
    }
  return false;
}

static bool may_fuse(const swi_instr *first, const swi_instr *second, nest_kind kind) {
  if (first->kind != SWI_INSTR_NEST || first->n_axes != second->n_axes) return false;
  for (int i = 0; i < first->n_axes; i++)
    if (first->axes[i]->extent != second->axes[i]->extent) return false;
  return length_of(first) + length_of(second) <= SWI_LONGEST_NEST && share_memory(first, second) &&
         kind_of(first) == kind && !spoils_vectors(first, second) &&
         !spoils_vectors(second, first) && swi_points_stay_apart(first, second);
}

static void absorb(swi_unit *unit, swi_instr *first, const swi_instr *second) {
  unit->here = first->body;
  for (int i = 0; i < first->n_axes; i++) second->axes[i]->image = first->axes[i];
  SWI_EACH(instr, second->body) instr->image = swi_copy_or_reuse(unit, instr);
}

/* Fuses a nest with one of the `count` instructions before it. Either it moves up, or that one
 * moves down. */
static bool join_earlier(swi_region *between, swi_instr **earlier, int count, swi_instr *nest) {
  nest_kind kind = kind_of(nest);
  if (kind == UNFUSABLE) return false;
  for (int i = count - 1; i >= 0 && i >= count - SWI_FUSION_WINDOW; i--) {
    swi_instr *first = earlier[i];
    if (first->body && !swi_is_atomic(first)) break;
    if (!may_fuse(first, nest, kind)) continue;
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

typedef struct {
  swi_region between;
  double most_points;
} fuser;

static void fuse_in(swi_block *block, void *context) {
  fuser *f = context;
  int count = 0;
  SWI_EACH(instr, block) count++;
  swi_instr **kept = SWI_UNIT_NEW(f->between.unit, swi_instr *, count);
  count = 0;
  SWI_TAKE_EACH(instr, block) {
    if (swi_domain(instr) > f->most_points || !join_earlier(&f->between, kept, count, instr))
      kept[count++] = instr;
  }
  for (int i = 0; i < count; i++) swi_block_append(block, kept[i]);
}

static void fuse_up_to(swi_unit *unit, double most_points) {
  swi_survey(unit);
  swi_each_block(unit, fuse_in, &(fuser){{.unit = unit}, most_points});
}

void swi_fuse_nests(swi_unit *unit) { fuse_up_to(unit, INFINITY); }
void swi_fuse_small_nests(swi_unit *unit) { fuse_up_to(unit, SWI_SHORT_ROW); }
