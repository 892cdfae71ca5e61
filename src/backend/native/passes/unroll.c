/* Full unrolling of the short axes of nests that have a long one too.
 *
 *   reduce add r < 1000, j < 3 { s[r] = x[r + 1000 * j] }
 * becomes
 *   nest r < 1000 { s[r] = add(add(x[r], x[r + 1000]), x[r + 2000]) }
 *
 * Nests over (n), (n, 2) and (n, 3, 3) then all have the same points, so fuse.c can join them, and
 * a reduction over short axes alone needs no memory. It assumes that layout.c has run, and that no
 * nest resumes yet. */
#include <stdlib.h>

#include "backend/native/costs.h"
#include "backend/native/passes.h"

static bool is_short(const swi_instr *axis) { return axis->extent <= SWI_SHORT_AXIS; }

/* Whether some array is contiguous or constant along a long axis. If none is, the short axes lie
 * side by side with the long ones, and it is better to merge them. */
static bool runs_along(const swi_instr *nest, const swi_instr *axis) {
  SWI_EACH(access, nest->body) {
    if (access->slab && llabs(swi_stride(access->at, axis)) <= 1) return true;
  }
  return false;
}

/* Whether a costly result is stored as it is, in long rows. maps.c then has a kernel write it in
 * place, whereas after unrolling each copy's result would be written elsewhere, and then copied. */
static bool streams_costly(const swi_instr *nest) {
  if (nest->form != SWI_NEST_PLAIN || nest->n_axes == 0 || is_short(nest->axes[nest->n_axes - 1]))
    return false;
  SWI_EACH(store, nest->body) {
    if (store->kind == SWI_INSTR_STORE && swi_is_costly(store->arg[0])) return true;
  }
  return false;
}

/* The points of the short axes; 0 if the nest should stay as it is. */
static int64_t count_copies(const swi_instr *nest) {
  if (!swi_is_general_nest(nest) || nest->limited || streams_costly(nest)) return 0;
  int64_t copies = 1, length = 0;
  bool any_short = false, gains = false;
  for (int i = 0; i < nest->n_axes && copies <= SWI_MOST_COPIES; i++) {
    const swi_instr *axis = nest->axes[i];
    any_short |= is_short(axis);
    if (is_short(axis))
      copies *= axis->extent;
    else if (swi_is_reduction(nest) && swi_stride(nest->body->last->at, axis) == 0)
      return 0;
    gains |= axis->extent >= SWI_LANES && runs_along(nest, axis);
  }
  SWI_EACH(instr, nest->body) length += !instr->slab;
  bool fits = copies <= SWI_MOST_COPIES && copies * length <= SWI_LONGEST_UNROLLED;
  return any_short && gains && fits ? copies : 0;
}

static void choose_point(swi_unit *unit, const swi_instr *nest, int64_t number) {
  for (int i = nest->n_axes - 1; i >= 0; i--) {
    swi_instr *axis = nest->axes[i];
    if (!is_short(axis)) continue;
    axis->image = swi_make_integer(unit, number % axis->extent);
    number /= axis->extent;
  }
}

/* Combines the term of a reduction with the store of its total, which is made if it is the first.
 */
static void add_term(swi_unit *unit, const swi_instr *nest, swi_block *totals) {
  const swi_instr *store = nest->body->last;
  swi_affine at = swi_affine_image(unit, store->at);
  swi_instr *term = swi_image_of(store->arg[0]);
  SWI_EACH(total, totals) {
    if (!swi_affine_equal(total->at, at)) continue;
    total->arg[0] = swi_make_binary(unit, nest->prim, total->arg[0], term);
    return;
  }
  swi_block *body = unit->here;
  unit->here = totals;
  swi_make_store(unit, store->slab, at, term);
  unit->here = body;
}

static void unroll(swi_unit *unit, const swi_instr *nest, int64_t copies) {
  assert(!nest->resumes);
  int64_t *extents = SWI_UNIT_NEW(unit, int64_t, nest->n_axes);
  int n_long = 0;
  for (int i = 0; i < nest->n_axes; i++)
    if (!is_short(nest->axes[i])) extents[n_long++] = nest->axes[i]->extent;
  swi_instr *unrolled = swi_begin_instr(unit, SWI_INSTR_NEST, n_long, extents);
  for (int i = 0, next = 0; i < nest->n_axes; i++)
    if (!is_short(nest->axes[i])) nest->axes[i]->image = unrolled->axes[next++];

  swi_block totals = {0};
  for (int64_t copy = 0; copy < copies; copy++) {
    choose_point(unit, nest, copy);
    SWI_EACH(instr, nest->body) {
      if (swi_is_reduction(nest) && !instr->next)
        add_term(unit, nest, &totals);
      else
        instr->image = swi_copy_or_reuse(unit, instr);
    }
  }
  swi_block_move(unrolled->body, &totals);
  swi_end_instr(unit, unrolled);
}

static void unroll_if_short(swi_instr *instr, void *context) {
  swi_unit *unit = context;
  int64_t copies = count_copies(instr);
  if (copies > 0)
    unroll(unit, instr, copies);
  else
    swi_block_append(unit->here, instr);
}

void swi_unroll_short_axes(swi_unit *unit) {
  swi_survey(unit);
  swi_replace_each(unit, unroll_if_short, unit);
}
