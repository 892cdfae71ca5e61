/* Copy optimisation, or packing: gives a nest a copy, by columns, of an array that it would read
 * across its rows.
 *
 *   nest r < 64, k < 9 { d[r + 64 * k] = f(x[2 * r], x[2 * r + 1], c[k]) }
 * becomes
 *   nest r < 64 { t[r] = x[2 * r]; t[r + 64] = x[2 * r + 1] }
 *   nest r < 64, k < 9 { d[r + 64 * k] = f(t[r], t[r + 64], c[k]) }
 *
 * The second nest then runs in vectors along `r`. That pays if each element is read several times,
 * as in the distances from points to centres, or has much work done on it. A copy that is the same
 * at every step of a loop is made before the loop. layout.c needs no copy, but can change only the
 * program's own slabs, and repack.c serves products. This comes after tiling, so that a copy holds
 * one tile and stays in the cache. */
#include <stdlib.h>

#include "backend/native/costs.h"
#include "backend/native/dependence.h"
#include "backend/native/passes.h"

/* The place of an instruction in its block. */
typedef struct place {
  swi_instr *instr;
  swi_instr **link;         /* that points to it, or to a copy that was put before it */
  const struct place *loop; /* whose body that block is, if any */
} place;

/* The loads of a nest whose addresses differ from that of the first only by a constant. */
typedef struct {
  swi_instr *nest, *axis, *first;
  int count;
  double points;       /* that each of them reads */
  double reuse;        /* how often each element of a copy would be read */
  const place *before; /* where the copy is made */
} columns;

/* The axis along which all that a nest stores is contiguous, or NULL. */
static swi_instr *vector_axis(const swi_instr *nest) {
  for (int i = 0; i < nest->n_axes; i++) {
    bool contiguous = nest->axes[i]->extent > SWI_SHORT_AXIS;
    SWI_EACH(store, nest->body) {
      if (store->kind == SWI_INSTR_STORE) contiguous &= swi_stride(store->at, nest->axes[i]) == 1;
    }
    if (contiguous) return nest->axes[i];
  }
  return NULL;
}

/* A reduction has vectors along a long row already, and a recurrence or a scatter has none. */
static bool would_gain_vectors(const swi_instr *nest) {
  if (nest->form == SWI_NEST_PLAIN) return swi_points_stay_apart(nest, nest);
  for (int i = 0; i < nest->n_axes; i++)
    if (swi_stride(nest->body->last->at, nest->axes[i]) == 0 &&
        nest->axes[i]->extent >= SWI_SHORT_ROW)
      return false;
  return true;
}

static bool is_column(const columns *c, const swi_instr *instr) {
  return instr->slab == c->first->slab &&
         swi_alias_of(instr, c->first->slab, c->first->at) != SWI_MAY_ALIAS;
}

static void find_store(swi_instr *instr, void *context) {
  const swi_slab **unwritten = context;
  if (instr->kind == SWI_INSTR_STORE && instr->slab == *unwritten) *unwritten = NULL;
}

static bool stores_to(swi_instr *instr, const swi_slab *slab) {
  if (slab->n_stores == 0) return false;
  swi_visit(instr, find_store, (void *)&slab);
  return !slab;
}

/* False if no copy could be made before the nest. */
static bool measure(columns *c) {
  bool invariant = true;
  for (int i = 0; i < c->first->at.n_terms; i++) {
    const swi_instr *value = c->first->at.terms[i].value;
    bool inner = value->block == c->nest->body;
    if (inner && value->kind != SWI_INSTR_AXIS) return false;
    if (inner) c->points *= (double)value->extent;
    invariant &= inner && value != c->nest->limited;
  }
  SWI_EACH(load, c->nest->body) c->count += is_column(c, load);
  c->reuse = swi_domain(c->nest) / c->points;
  while (invariant && c->before->loop && !stores_to(c->before->loop->instr, c->first->slab)) {
    c->before = c->before->loop;
    c->reuse *= swi_domain(c->before->instr);
  }
  return !stores_to(c->nest, c->first->slab);
}

/* Compilers shuffle a few columns into vectors themselves, but do so at each reading. */
static bool pays(const columns *c) {
  double work = swi_cost(c->nest) / swi_domain(c->nest);
  return c->count * c->points <= SWI_LARGEST_PACKED &&
         (c->reuse >= SWI_SHORT_AXIS ||
          (c->count > SWI_SHORT_AXIS && work >= SWI_WORTH_KEEPING * c->count));
}

/* Begins a nest over the axes of the address, which become their images, and gives the place of an
 * element in a column's copy. The vector axis comes last in both. */
static swi_instr *begin_copy(swi_unit *unit, const columns *c, swi_affine *at) {
  swi_instr **axes = SWI_UNIT_NEW(unit, swi_instr *, c->nest->n_axes);
  int64_t *extents = SWI_UNIT_NEW(unit, int64_t, c->nest->n_axes), stride = 1;
  int n = 0;
  for (int i = 0; i < c->nest->n_axes; i++)
    if (c->nest->axes[i] != c->axis && swi_stride(c->first->at, c->nest->axes[i]) != 0)
      axes[n++] = c->nest->axes[i];
  axes[n++] = c->axis;
  for (int i = 0; i < n; i++) extents[i] = axes[i]->extent;

  swi_instr *copy = swi_begin_instr(unit, SWI_INSTR_NEST, n, extents);
  *at = swi_affine_constant(0);
  for (int i = n - 1; i >= 0; stride *= extents[i--]) {
    *at = swi_affine_step(unit, *at, stride, axes[i]);
    axes[i]->image = copy->axes[i];
    if (axes[i] == c->nest->limited) swi_limit(copy, copy->axes[i], c->nest->arg[0]);
  }
  return copy;
}

static void pack(swi_unit *unit, columns c) {
  swi_instr first = *c.first; /* which is about to change */
  c.first = &first;
  swi_slab *packed = swi_slab_new(unit, first.dtype, c.count * (int64_t)c.points);
  swi_affine at;
  unit->here = c.before->instr->block;
  swi_instr *copy = begin_copy(unit, &c, &at);
  SWI_EACH(load, c.nest->body) {
    if (!is_column(&c, load)) continue;
    swi_make_store(unit, packed, swi_affine_image(unit, at), swi_make_copy(unit, load));
    swi_become_load(unit, load, packed, at);
    at.constant += (int64_t)c.points;
  }
  copy->next = *c.before->link;
  *c.before->link = copy;
}

static void pack_for(swi_unit *unit, const place *at) {
  swi_instr *nest = at->instr, *axis = vector_axis(nest);
  if (!axis) return;
  SWI_EACH(load, nest->body) {
    if (load->kind != SWI_INSTR_LOAD || llabs(swi_stride(load->at, axis)) <= 1) continue;
    columns c = {.nest = nest, .axis = axis, .first = load, .points = 1, .before = at};
    if (measure(&c) && pays(&c) && would_gain_vectors(nest)) pack(unit, c);
  }
}

static void pack_in(swi_unit *unit, swi_block *block, const place *loop) {
  for (place at = {block->first, &block->first, loop}; at.instr; at.instr = *at.link) {
    swi_instr *instr = at.instr;
    if (swi_is_general_nest(instr)) pack_for(unit, &at);
    if (instr->body && !swi_is_atomic(instr))
      pack_in(unit, instr->body, instr->kind == SWI_INSTR_LOOP ? &at : NULL);
    if (instr->otherwise) pack_in(unit, instr->otherwise, NULL);
    at.link = &instr->next;
  }
}

void swi_copy_columns(swi_unit *unit) {
  swi_survey(unit);
  pack_in(unit, &unit->top, NULL);
}
