/* Spreads whole loops over threads, in one of two ways.
 *
 * If no step needs another, as in a scan that only maps, the steps go to threads. If the rows of
 * the loop's arrays never meet, as `vectorize` makes them, each thread runs all steps on some rows.
 */
#include "backend/native/passes.h"
#include "backend/native/passes/group.h"
#include "backend/strided.h"

enum {
  ASSUMED_STEPS = 100,
  FEWEST_STEPS = 16,     /* that keep threads evenly busy */
  SHORTEST_STEP = 2048,  /* in cost: a shorter one is mostly overhead */
  LONGEST_STEP = 1 << 24 /* a longer one has work enough for the threads, and much memory */
};

static bool has_fixed_steps(const swi_instr *loop) {
  return !loop->limited && loop->axes[0]->extent != SWI_UNBOUNDED;
}

static double total_cost(const swi_instr *instr) {
  if (instr->kind != SWI_INSTR_LOOP) return swi_cost(instr);
  double cost = 0;
  SWI_EACH(inner, instr->body) cost += total_cost(inner);
  return cost * (has_fixed_steps(instr) ? swi_domain(instr) : ASSUMED_STEPS);
}

/* Whether only the loop uses it, so that each thread can have its own. */
static bool is_local(const swi_slab *slab, const swi_instr *loop) {
  return slab->home != SWI_SLAB_ARGUMENT && slab->first > loop->position && slab->last <= loop->end;
}

/* Independent steps */

typedef struct {
  const swi_instr *loop;
  bool independent;
} stepping;

/* The only store whose address moves with the step is that to a scan's row of its results, which no
 * step reads. */
static void check_step(swi_instr *instr, void *context) {
  stepping *s = context;
  if (instr->kind == SWI_INSTR_CALL || instr->form == SWI_NEST_GEMM) s->independent = false;
  if (instr->kind == SWI_INSTR_STORE && !is_local(instr->slab, s->loop))
    s->independent &= swi_stride(instr->at, s->loop->axes[0]) != 0;
}

static bool has_independent_steps(swi_instr *loop) {
  double steps = swi_domain(loop), step_cost = total_cost(loop) / steps;
  stepping s = {loop, has_fixed_steps(loop) && steps >= FEWEST_STEPS &&
                          step_cost >= SHORTEST_STEP && step_cost <= LONGEST_STEP};
  if (s.independent) swi_visit(loop, check_step, &s);
  return s.independent;
}

/* Independent rows */

/* A loop, and a guess at the axis along which its slices lie. */
typedef struct {
  swi_group *group;
  swi_instr *loop, *axis;
  const swi_instr *member; /* the latest that was visited */
  bool independent;
} slicing;

static void join_slices(swi_instr *instr, void *context) {
  slicing *s = context;
  if (!s->independent || instr->kind != SWI_INSTR_NEST) return;
  bool joined = swi_join_group(s->group, instr, s->group->count == 0 ? s->axis : NULL);
  for (int i = 0; i < instr->n_axes && !joined && s->group->count > 0; i++)
    joined = swi_join_group(s->group, instr, instr->axes[i]);
  s->independent = joined;
}

/* Whether each row of what the members write is read by no other. The scalar work between them,
 * such as an inner loop's counting, is done again for each tile, so it must stay within the loop.
 */
static void check_rows(swi_instr *instr, void *context) {
  slicing *s = context;
  if (swi_is_atomic(instr) && instr->kind != SWI_INSTR_NEST) s->independent = false;
  if (instr->kind == SWI_INSTR_NEST) s->member = instr;
  if (!instr->slab) return;
  const swi_group_use *use = swi_use_of(s->group, instr->slab);
  bool stores = instr->kind == SWI_INSTR_STORE;
  if (s->member && instr->block == s->member->body)
    s->independent &= !stores || use->row_stride != 0;
  else
    s->independent &= !use->written && (!stores || is_local(instr->slab, s->loop));
}

static void find_nest(swi_instr *instr, void *found) {
  if (instr->kind == SWI_INSTR_NEST && !*(swi_instr **)found) *(swi_instr **)found = instr;
}

/* Smaller tiles than the cache asks for, if that is what gives each thread some. */
static int64_t rows_per_slice(const swi_group *group, double step_cost) {
  enum { WANTED_TILES = 16, VECTOR = 8 };
  int64_t enough = (int64_t)(SHORTEST_STEP * (double)group->rows / step_cost) + 1;
  int64_t rows = swi_larger(swi_divide_up(group->rows, WANTED_TILES), enough);
  if (group->rows >= 2 * (int64_t)VECTOR) rows = swi_divide_up(rows, VECTOR) * VECTOR;
  return swi_smaller(rows, swi_rows_per_tile(group));
}

/* If the loop's slices are independent, appends it inside a parallel loop over tiles of them. */
static bool slice_loop(swi_group *group, swi_instr *loop) {
  swi_unit *unit = group->unit;
  swi_instr *first = NULL;
  swi_visit(loop, find_nest, &first);
  if (!first) return false;

  slicing s = {.group = group};
  for (int i = 0; i < first->n_axes && !s.independent; i++) {
    s = (slicing){.group = group, .loop = loop, .axis = first->axes[i], .independent = true};
    swi_start_group(group, s.axis->extent);
    swi_visit(loop, join_slices, &s);
    if (s.independent) swi_visit(loop, check_rows, &s);
  }
  if (!s.independent) return false;
  int64_t rows = rows_per_slice(group, swi_cost(loop));
  int64_t n_tiles = swi_divide_up(group->rows, rows);
  if (n_tiles < 2) return false;

  swi_instr *tiles = swi_begin_instr(unit, SWI_INSTR_LOOP, 1, &n_tiles);
  tiles->parallel = true;
  swi_affine first_row = swi_affine_step(unit, swi_affine_constant(0), rows, tiles->axes[0]);
  swi_restrict_rows(group, first_row, swi_make_share(unit, first_row, rows, group->rows), rows);
  swi_block_append(tiles->body, loop);
  swi_end_instr(unit, tiles);
  return true;
}

static void spread_in(swi_group *group, swi_block *block) {
  SWI_TAKE_EACH(instr, block) {
    group->unit->here = block;
    if (instr->kind == SWI_INSTR_LOOP && total_cost(instr) >= 2 * SWI_CHUNK_COST) {
      instr->parallel = has_independent_steps(instr);
      if (!instr->parallel && slice_loop(group, instr)) continue;
    }
    if (instr->body && !swi_is_atomic(instr) && !instr->parallel) spread_in(group, instr->body);
    if (instr->otherwise) spread_in(group, instr->otherwise);
    swi_block_append(block, instr);
  }
}

void swi_spread_loops(swi_unit *unit) {
  swi_survey(unit);
  spread_in(swi_group_new(unit), &unit->top);
}
