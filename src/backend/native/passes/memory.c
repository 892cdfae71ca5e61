/* Static memory planning: gives each slab a C variable, or a place in the work memory for as long
 * as it lives, so that a run allocates once at most.
 *
 *   a = f(x); b = g(a); c = h(b); y = k(c)      a at 0, b after it, and c at 0 again
 *
 * A slab lives from its first access to its last, and through all of a loop that it enters or
 * leaves. A linear scan over those intervals hands out the first gap that fits. A cell that one
 * function uses, outside nests and routines, is promoted to a variable. A slab that is local to a
 * parallel loop goes in each thread's own memory. It must be the last pass, because it fixes the
 * order of accesses. */
#include "backend/buffer.h"
#include "backend/native/annotations.h"
#include "backend/native/passes.h"
#include "base/error.h"

typedef struct {
  const swi_instr *function; /* of its latest access */
  bool seen, in_memory;
  swi_slab *next_born, *next_dead; /* at the same position */
} life;

typedef struct {
  swi_unit *unit;
  SWI_ANNOTATIONS(swi_slab, life) lives;
} planner;

static life *life_of(planner *p, const swi_slab *slab) {
  return &SWI_ANNOTATION(p->unit, p->lives, slab);
}

/* A slab that a loop shares with the code around it lives through all of that loop. */
static void span_loop(swi_instr *instr, void *context) {
  const swi_instr *loop = context;
  swi_slab *slab = instr->slab;
  if (!slab || slab->home == SWI_SLAB_ARGUMENT) return;
  if (swi_is_local(slab, loop)) {
    if (loop->parallel) slab->home = SWI_SLAB_PRIVATE;
    return;
  }
  if (slab->first > loop->position) slab->first = loop->position;
  if (slab->last < loop->end) slab->last = loop->end;
}

static void trace_lives(planner *p, swi_block *block, const swi_instr *function, bool by_pointer) {
  SWI_EACH(instr, block) {
    if (instr->slab) {
      life *l = life_of(p, instr->slab);
      l->in_memory |= by_pointer || (l->seen && l->function != function);
      l->function = function;
      l->seen = true;
    }
    const swi_instr *inner = swi_is_function(instr) ? instr : function;
    if (instr->body) trace_lives(p, instr->body, inner, swi_is_atomic(instr));
    if (instr->otherwise) trace_lives(p, instr->otherwise, inner, false);
    if (instr->kind == SWI_INSTR_LOOP) swi_visit(instr, span_loop, instr);
  }
}

typedef struct gap {
  size_t start, end;
  struct gap *next;
} gap;

/* The gaps in some memory, ascending. The last has no end. */
typedef struct {
  gap *gaps;
  size_t *size;
} heap;

static size_t padded_bytes(const swi_slab *slab) {
  return (swi_slab_bytes(slab) + SWI_ALIGNMENT - 1) / SWI_ALIGNMENT * SWI_ALIGNMENT;
}

static void take(swi_unit *unit, heap *h, swi_slab *slab) {
  size_t bytes = padded_bytes(slab);
  gap **link = &h->gaps;
  while ((*link)->end - (*link)->start < bytes) link = &(*link)->next;
  slab->offset = (*link)->start;
  (*link)->start += bytes;
  if ((*link)->start > *h->size) *h->size = (*link)->start;
  if ((*link)->start == (*link)->end) *link = (*link)->next;
  if (*h->size > SIZE_MAX / 4) {
    swi_out_of_memory(*h->size);
    swi_unit_abandon(unit);
  }
}

static void give_back(swi_unit *unit, heap *h, const swi_slab *slab) {
  size_t start = slab->offset, end = start + padded_bytes(slab);
  gap **link = &h->gaps;
  while ((*link)->end < start) link = &(*link)->next;
  gap *g = *link;
  assert(g->end == start || g->start >= end); /* none of it is free */
  if (g->end == start) {
    g->end = end;
    if (g->next->start == end) *g = (gap){g->start, g->next->end, g->next->next};
  } else if (g->start == end) {
    g->start = start;
  } else {
    *link = SWI_UNIT_NEW(unit, gap, 1);
    **link = (gap){start, end, g};
  }
}

void swi_plan_memory(swi_unit *unit) {
  int n_positions = swi_survey(unit);
  planner p = {.unit = unit};
  trace_lives(&p, &unit->top, NULL, false);

  swi_slab **born = SWI_UNIT_NEW(unit, swi_slab *, n_positions);
  swi_slab **dead = SWI_UNIT_NEW(unit, swi_slab *, n_positions);
  for (swi_slab *slab = unit->slabs; slab; slab = slab->next) {
    life *l = life_of(&p, slab);
    if (slab->home == SWI_SLAB_ARGUMENT || !l->seen || slab->count == 0) continue;
    if (slab->count == 1 && !l->in_memory && slab->n_loads > 0) {
      slab->home = SWI_SLAB_VARIABLE;
      continue;
    }
    l->next_born = born[slab->first], born[slab->first] = slab;
    l->next_dead = dead[slab->last], dead[slab->last] = slab;
  }

  heap heaps[] = {[SWI_SLAB_SHARED] = {&(gap){0, SIZE_MAX, NULL}, &unit->shared_bytes},
                  [SWI_SLAB_PRIVATE] = {&(gap){0, SIZE_MAX, NULL}, &unit->private_bytes}};
  for (int position = 0; position < n_positions; position++) {
    for (swi_slab *slab = born[position]; slab; slab = life_of(&p, slab)->next_born)
      take(unit, &heaps[slab->home], slab);
    for (swi_slab *slab = dead[position]; slab; slab = life_of(&p, slab)->next_dead)
      give_back(unit, &heaps[slab->home], slab);
  }
  unit->planned = true;
}
