/* Parallelisation of whole loops, in one of two ways.
 *
 * If no dependence is carried from step to step, as in a scan that only maps, the loop itself
 * becomes parallel, in blocks if its steps are short or very many. One of few steps does so only if
 * nothing inside it can: transform/chains.c makes those of a few chains. If the rows of its arrays
 * never meet, as `vectorize` makes them, the rows are tiled and the loop over tiles is interchanged
 * with the loop, so each thread runs all steps on some rows:
 *
 *   loop t { nest r < 1000 { x[r] = sin(x[r]) } }
 * becomes
 *   parallel loop b < 10 { loop t { nest r < 100 { x[100 * b + r] = sin(x[100 * b + r]) } } }
 *
 * A long pointwise loop is left to tile.c, where it shares tiles with the nests around it.
 * It assumes that induction.c has removed the counters, which would be carried. */
#include <math.h>

#include "backend/native/costs.h"
#include "backend/native/passes.h"
#include "backend/native/passes/group.h"
#include "backend/strided.h"

/* Independent steps */

/* Kernels and large products have threads of their own, and kernels may print. */
static void find_own_threads(swi_instr *instr, void *found) {
  *(bool *)found |=
      instr->kind == SWI_INSTR_KERNEL || instr->form == SWI_NEST_GEMM || instr->parallel;
}

static bool has_independent_steps(swi_instr *loop) {
  bool own_threads = false;
  swi_visit(loop, find_own_threads, &own_threads);
  return swi_has_fixed_steps(loop) && !own_threads && swi_steps_stay_apart(loop);
}

static bool has_many_short_steps(const swi_instr *loop) {
  double steps = swi_domain(loop), step_cost = swi_total_cost(loop) / steps;
  return steps >= SWI_FEWEST_STEPS && step_cost <= SWI_LONGEST_STEP;
}

/* Appends a loop of independent steps, as a parallel one or inside one (strip mining). */
static void share_steps(swi_unit *unit, swi_instr *loop) {
  int64_t steps = loop->axes[0]->extent;
  int64_t enough = (int64_t)ceil(SWI_SHORTEST_STEP * (double)steps / swi_total_cost(loop));
  int64_t length = swi_larger(enough, steps / SWI_WANTED_BLOCKS);
  if (length == 1) {
    loop->parallel = true;
    swi_block_append(unit->here, loop);
    return;
  }
  int64_t n_blocks = swi_divide_up(steps, length);
  swi_instr *blocks = swi_begin_instr(unit, SWI_INSTR_LOOP, 1, &n_blocks);
  blocks->parallel = true;
  swi_affine first = swi_affine_step(unit, swi_affine_constant(0), length, blocks->axes[0]);
  swi_shift_steps(unit, loop, loop->axes[0], first);
  loop->axes[0]->extent = length;
  swi_limit(loop, loop->axes[0], swi_make_share(unit, first, length, steps));
  swi_block_append(blocks->body, loop);
  swi_end_instr(unit, blocks);
}

/* The work in loops whose steps are too short for threads to share one. */
static double serial_cost(const swi_instr *instr) {
  if (instr->kind != SWI_INSTR_LOOP) return 0;
  double steps = swi_has_fixed_steps(instr) ? swi_domain(instr) : 1, cost = 0;
  if (swi_cost(instr) < SWI_FEWEST_STEPS * SWI_CHUNK_COST) return swi_total_cost(instr);
  SWI_EACH(inner, instr->body) cost += serial_cost(inner);
  return steps * cost;
}

/* Whether each step is a chain: at least half of its work is in such loops. */
static bool has_serial_steps(const swi_instr *loop) {
  double steps = swi_domain(loop), serial = 0;
  SWI_EACH(inner, loop->body) serial += serial_cost(inner);
  return steps > 1 && serial >= SWI_SHORTEST_STEP && 2 * serial * steps >= swi_total_cost(loop);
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
  if (swi_is_routine(instr)) s->independent = false;
  if (instr->kind == SWI_INSTR_NEST) s->member = instr;
  if (!instr->slab) return;
  bool stores = instr->kind == SWI_INSTR_STORE;
  if (s->member && instr->block == s->member->body)
    s->independent &= !stores || swi_rows_of(s->group, instr->slab)->stride != 0;
  else
    s->independent &= !(swi_dependence(&s->group->accesses, instr) & (SWI_FLOW | SWI_OUTPUT)) &&
                      (!stores || swi_is_local(instr->slab, s->loop));
}

static void find_nest(swi_instr *instr, void *found) {
  if (instr->kind == SWI_INSTR_NEST && !*(swi_instr **)found) *(swi_instr **)found = instr;
}

/* Smaller tiles than the cache asks for, if that is what gives each thread some. */
static int64_t rows_per_slice(const swi_group *group, double step_cost) {
  int64_t enough = (int64_t)(SWI_SHORTEST_STEP * (double)group->rows / step_cost) + 1;
  int64_t rows = swi_larger(swi_divide_up(group->rows, SWI_WANTED_TILES), enough);
  if (group->rows >= 2 * (int64_t)SWI_LANES) rows = swi_divide_up(rows, SWI_LANES) * SWI_LANES;
  return swi_smaller(rows, swi_rows_per_tile(group));
}

/* The work outside nests, which each tile does again. */
static double scalar_cost(const swi_instr *instr) {
  if (instr->kind == SWI_INSTR_NEST) return 0;
  if (instr->kind != SWI_INSTR_LOOP) return instr->body ? 1 : swi_cost(instr);
  double cost = 0;
  SWI_EACH(inner, instr->body) cost += scalar_cost(inner);
  return cost * (swi_has_fixed_steps(instr) ? swi_domain(instr) : 1);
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
  if (n_tiles < 2 || (double)n_tiles * scalar_cost(loop) > swi_total_cost(loop)) return false;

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
    if (swi_is_long_pointwise(instr)) {
      swi_block_append(block, instr);
      continue;
    }
    bool is_long = instr->kind == SWI_INSTR_LOOP && swi_total_cost(instr) >= 2 * SWI_CHUNK_COST;
    if (is_long && has_many_short_steps(instr) && has_independent_steps(instr)) {
      share_steps(group->unit, instr);
      continue;
    }
    if (is_long && slice_loop(group, instr)) continue;
    if (instr->body && !swi_is_atomic(instr)) spread_in(group, instr->body);
    if (instr->otherwise) spread_in(group, instr->otherwise);
    if (is_long) instr->parallel = has_serial_steps(instr) && has_independent_steps(instr);
    swi_block_append(block, instr);
  }
}

void swi_spread_loops(swi_unit *unit) {
  swi_survey(unit);
  spread_in(swi_group_new(unit), &unit->top);
}
