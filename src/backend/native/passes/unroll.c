/* Full unrolling of the short axes of nests that have a long one too.
 *
 *   reduce add r < 1000, j < 3 { s[r] = x[r + 1000 * j] }
 * becomes
 *   nest r < 1000 { s[r] = add(add(x[r], x[r + 1000]), x[r + 2000]) }
 *
 * Nests over (n), (n, 2) and (n, 3, 3) then all have the same points, so fuse.c can join them, and
 * a reduction over short axes alone needs no memory. One more axis may be unrolled if it holds the
 * few terms of a reduction, such as the states of a Markov chain or the coordinates of a point.
 *
 * Where that leaves only a few points, it speeds up compiled code but slows the interpreter, which
 * pays for each instruction. Such small nests are left to a second run, for C alone, which keeps
 * the order of each sum. There a nest that stores the terms follows suit, so that they can stay in
 * registers. It assumes that layout.c has run, and settle.c has not. */
#include <stdlib.h>

#include "backend/native/annotations.h"
#include "backend/native/costs.h"
#include "backend/native/passes.h"

/* How an unrolled reduction steps through a slab from term to term. */
typedef struct {
  int64_t stride, extent;
} reading;

typedef struct {
  swi_unit *unit;
  bool small; /* whether this is the run for small nests */
  SWI_ANNOTATIONS(swi_slab, reading) readings;
} unroller;

/* A nest, and which of its axes are to go. */
typedef struct {
  const swi_instr *nest;
  const swi_instr *terms; /* one that goes although it is not short, or NULL */
} choice;

static bool is_short(const swi_instr *axis) { return axis->extent <= SWI_SHORT_AXIS; }
static bool goes(choice c, const swi_instr *axis) { return is_short(axis) || axis == c.terms; }

static bool is_reduced(const swi_instr *nest, const swi_instr *axis) {
  return swi_is_reduction(nest) && swi_stride(nest->body->last->at, axis) == 0;
}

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

static bool pays(choice c) {
  const swi_instr *nest = c.nest;
  if (!swi_is_general_nest(nest) || nest->limited || nest->resumes || streams_costly(nest))
    return false;
  int64_t copies = 1, length = 0, shortest = c.terms ? SWI_SHORT_AXIS + 1 : SWI_LANES;
  bool any_goes = false, gains = false;
  for (int i = 0; i < nest->n_axes && copies <= SWI_MOST_COPIES; i++) {
    const swi_instr *axis = nest->axes[i];
    any_goes |= goes(c, axis);
    if (goes(c, axis))
      copies *= axis->extent;
    else if (is_reduced(nest, axis))
      return false;
    else
      gains |= axis->extent >= shortest && runs_along(nest, axis);
  }
  SWI_EACH(instr, nest->body) {
    if (c.terms && swi_is_costly(instr)) return false; /* one long map is better than many */
    length += !instr->slab;
  }
  return any_goes && gains && copies <= SWI_MOST_COPIES && copies * length <= SWI_LONGEST_UNROLLED;
}

/* Whether it stores, along `axis`, the terms of an unrolled reduction. */
static bool stores_terms(unroller *u, const swi_instr *nest, const swi_instr *axis) {
  if (nest->form != SWI_NEST_PLAIN) return false;
  SWI_EACH(store, nest->body) {
    if (store->kind != SWI_INSTR_STORE) continue;
    reading r = SWI_ANNOTATION(u->unit, u->readings, store->slab);
    if (r.extent == axis->extent && r.stride == swi_stride(store->at, axis)) return true;
  }
  return false;
}

/* Whether it is a reduction of rows that are long enough to fill vectors themselves. */
static bool sums_in_lanes(const swi_instr *nest, const swi_instr *axis) {
  return nest->n_axes <= 2 && swi_friction(nest, axis) == 0 &&
         swi_sum_lanes(nest->body->last->dtype, axis) > 1;
}

static bool ignores_order(swi_prim prim) { return prim == SWI_PMAX || prim == SWI_PMIN; }

/* Whether settle.c would have a reduction take its terms one by one along `axis`. */
static bool sums_in_order(const swi_instr *nest, const swi_instr *axis) {
  for (int i = 0; i < nest->n_axes; i++)
    if (nest->axes[i] != axis && is_reduced(nest, nest->axes[i])) return false;
  return axis != nest->axes[nest->n_axes - 1] || swi_sum_lanes(nest->body->last->dtype, axis) == 1;
}

static bool holds_terms(unroller *u, const swi_instr *nest, const swi_instr *axis) {
  bool small = swi_domain(nest) <= SWI_SHORT_ROW * (double)axis->extent;
  if (small != u->small || is_short(axis) ||
      axis->extent > (small ? SWI_MOST_COPIES : SWI_FEW_TERMS))
    return false;
  if (!is_reduced(nest, axis)) return small && stores_terms(u, nest, axis);
  return !sums_in_lanes(nest, axis) &&
         (!small || ignores_order(nest->prim) || sums_in_order(nest, axis));
}

static choice choose(unroller *u, const swi_instr *nest) {
  for (int i = 0; i < nest->n_axes && swi_is_general_nest(nest); i++) {
    choice c = {nest, nest->axes[i]};
    if (holds_terms(u, nest, c.terms) && pays(c)) return c;
  }
  return (choice){nest, NULL};
}

static void note_readings(swi_instr *nest, void *context) {
  unroller *u = context;
  const swi_instr *terms = swi_is_reduction(nest) ? choose(u, nest).terms : NULL;
  if (!terms) return;
  SWI_EACH(load, nest->body) {
    int64_t stride = load->kind == SWI_INSTR_LOAD ? swi_stride(load->at, terms) : 0;
    if (stride != 0)
      SWI_ANNOTATION(u->unit, u->readings, load->slab) = (reading){stride, terms->extent};
  }
}

/* The points of the axes that go, and are or are not reduced. */
static int64_t count_points(choice c, bool reduced) {
  int64_t points = 1;
  for (int i = 0; i < c.nest->n_axes; i++) {
    const swi_instr *axis = c.nest->axes[i];
    if (goes(c, axis) && is_reduced(c.nest, axis) == reduced) points *= axis->extent;
  }
  return points;
}

/* Fixes those axes at the point with this number. */
static void fix_point(swi_unit *unit, choice c, bool reduced, int64_t number) {
  for (int i = c.nest->n_axes - 1; i >= 0; i--) {
    swi_instr *axis = c.nest->axes[i];
    if (!goes(c, axis) || is_reduced(c.nest, axis) != reduced) continue;
    axis->image = swi_make_integer(unit, number % axis->extent);
    number /= axis->extent;
  }
}

/* Combines `count` terms of a reduction: in order, or else by halves, so that few operations wait
 * for one another. */
static swi_instr *combine(swi_unit *unit, choice c, int64_t first, int64_t count) {
  if (count > 1) {
    int64_t late = ignores_order(c.nest->prim) ? count / 2 : 1;
    swi_instr *early = combine(unit, c, first, count - late);
    return swi_make_binary(unit, c.nest->prim, early, combine(unit, c, first + count - late, late));
  }
  fix_point(unit, c, true, first);
  SWI_EACH(instr, c.nest->body) {
    if (instr->next) instr->image = swi_copy_or_reuse(unit, instr);
  }
  return swi_image_of(c.nest->body->last->arg[0]);
}

static void unroll(swi_unit *unit, choice c) {
  const swi_instr *nest = c.nest, *store = nest->body->last;
  int64_t *extents = SWI_UNIT_NEW(unit, int64_t, nest->n_axes);
  int n_left = 0;
  for (int i = 0; i < nest->n_axes; i++)
    if (!goes(c, nest->axes[i])) extents[n_left++] = nest->axes[i]->extent;
  swi_instr *unrolled = swi_begin_instr(unit, SWI_INSTR_NEST, n_left, extents);
  for (int i = 0, next = 0; i < nest->n_axes; i++)
    if (!goes(c, nest->axes[i])) nest->axes[i]->image = unrolled->axes[next++];

  for (int64_t point = 0; point < count_points(c, false); point++) {
    fix_point(unit, c, false, point);
    if (swi_is_reduction(nest)) {
      swi_instr *total = combine(unit, c, 0, count_points(c, true));
      /* The nest would start from 0, which turns a sum of -0 into 0. */
      if (c.terms && nest->prim == SWI_ADD)
        total = swi_make_binary(unit, SWI_ADD, total,
                                swi_make_constant(unit, total->dtype, (swi_scalar){0}));
      swi_make_store(unit, store->slab, swi_affine_image(unit, store->at), total);
    } else {
      SWI_EACH(instr, nest->body) instr->image = swi_copy_or_reuse(unit, instr);
    }
  }
  swi_end_instr(unit, unrolled);
}

static void unroll_if_short(swi_instr *instr, void *context) {
  unroller *u = context;
  choice c = choose(u, instr);
  if (c.terms || (!u->small && pays(c)))
    unroll(u->unit, c);
  else
    swi_block_append(u->unit->here, instr);
}

void swi_unroll_short_axes(swi_unit *unit) {
  swi_survey(unit);
  swi_replace_each(unit, unroll_if_short, &(unroller){.unit = unit});
}

void swi_unroll_small_nests(swi_unit *unit) {
  unroller u = {.unit = unit, .small = true};
  swi_survey(unit);
  SWI_EACH(instr, &unit->top) swi_visit(instr, note_readings, &u);
  swi_replace_each(unit, unroll_if_short, &u);
}
