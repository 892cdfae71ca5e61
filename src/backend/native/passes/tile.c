/* Loop tiling across nests, with array contraction: runs a group of nests on a few rows at a time,
 * so that each finds the results of the one before in the cache.
 *
 *   nest r < 100000 { t[r] = f(x[r]) }       s[0] = 0
 *   reduce add r < 100000 { s[0] = t[r] }    loop b < 100 {
 *                                              nest r < 1000 { t[r] = f(x[1000 * b + r]) }
 *                                              reduce add resuming r < 1000 { s[0] = t[r] }
 *                                            }
 *
 * That makes one pass over X of X b, f(.) and X' r, which fusion cannot join. A large group's tiles
 * go to threads, in chunks whose number depends on the sizes alone, with one partial total per
 * chunk; so no result depends on the number of threads. group.h says which nests may be in a group.
 */
#include "backend/native/costs.h"
#include "backend/native/passes.h"
#include "backend/native/passes/group.h"
#include "backend/strided.h"

static int64_t count_chunks(const swi_group *group, double cost, int64_t tiles) {
  double overhead = SWI_CHUNK_COST;
  for (int i = 0; i < group->count; i++)
    if (swi_reduces_rows(group->members[i]))
      overhead += SWI_TOTAL_COST * (double)group->members[i].nest->body->last->slab->count;
  double chunks = cost / overhead;
  if (chunks > SWI_MOST_CHUNKS) chunks = SWI_MOST_CHUNKS + cost / SWI_LONG_CHUNK;
  if (chunks < 2) return 1;
  return chunks < (double)tiles ? (int64_t)chunks & ~(int64_t)1 : tiles;
}

static void make_identities(swi_unit *unit, swi_prim prim, swi_slab *slab, swi_affine at,
                            int64_t count) {
  swi_instr *identity = swi_make_constant(unit, slab->dtype, swi_identity(prim, slab->dtype));
  swi_instr *nest = count > 1 ? swi_begin_instr(unit, SWI_INSTR_NEST, 1, &count) : NULL;
  swi_make_store(unit, slab, nest ? swi_affine_step(unit, at, 1, nest->axes[0]) : at, identity);
  if (nest) swi_end_instr(unit, nest);
}

/* Points a reduction across rows at its chunk's own totals, and returns the slab of the final ones.
 */
static swi_slab *start_totals(swi_unit *unit, swi_instr *nest, const swi_instr *chunks) {
  assert(swi_is_reduction(nest) && !nest->resumes);
  swi_instr *store = nest->body->last;
  swi_slab *totals = store->slab;
  swi_affine start = swi_affine_constant(0);
  if (chunks) {
    int64_t stride = swi_divide_up(totals->count, 16) * 16; /* no cache line is shared */
    store->slab = swi_slab_new(unit, totals->dtype, stride * chunks->axes[0]->extent);
    start = swi_affine_step(unit, start, stride, chunks->axes[0]);
    store->at = swi_affine_add(unit, store->at, 1, start);
  }
  make_identities(unit, nest->prim, store->slab, start, totals->count);
  nest->resumes = true;
  return totals;
}

static void combine_totals(swi_unit *unit, const swi_instr *nest, swi_slab *totals,
                           int64_t chunks) {
  swi_slab *partial = nest->body->last->slab;
  swi_instr *sum = swi_begin_instr(unit, SWI_INSTR_NEST, 2, (int64_t[]){chunks, totals->count});
  sum->form = SWI_NEST_REDUCE;
  sum->prim = nest->prim;
  swi_affine at = swi_affine_of(unit, sum->axes[1]);
  swi_affine from = swi_affine_step(unit, at, partial->count / chunks, sum->axes[0]);
  swi_make_store(unit, totals, at, swi_make_load(unit, partial, from));
  swi_end_instr(unit, sum);
}

static void append_members(const swi_group *group) {
  for (int i = 0; i < group->count; i++)
    swi_block_append(group->unit->here, group->members[i].nest);
}

static void finish_group(swi_group *group, bool threads) {
  swi_unit *unit = group->unit;
  double cost = 0;
  for (int i = 0; i < group->count; i++) cost += swi_cost(group->members[i].nest);
  int64_t rows = swi_rows_per_tile(group), n_tiles = swi_divide_up(group->rows, rows);
  int64_t per_chunk = swi_divide_up(n_tiles, threads ? count_chunks(group, cost, n_tiles) : 1);
  int64_t n_chunks = swi_divide_up(n_tiles, per_chunk);
  const swi_instr *first = group->members[0].nest;
  bool gains = group->count > 1 || n_chunks > 1 || cost > SWI_HEAVY_POINT * swi_domain(first);
  if (n_tiles == 1 || !gains) {
    append_members(group);
    return;
  }

  swi_instr *chunks = n_chunks > 1 ? swi_begin_instr(unit, SWI_INSTR_LOOP, 1, &n_chunks) : NULL;
  swi_affine first_tile = swi_affine_constant(0);
  if (chunks) first_tile = swi_affine_step(unit, first_tile, per_chunk, chunks->axes[0]);
  swi_slab *totals[SWI_MAX_MEMBERS] = {NULL};
  for (int i = 0; i < group->count; i++)
    if (swi_reduces_rows(group->members[i]))
      totals[i] = start_totals(unit, group->members[i].nest, chunks);

  swi_instr *in_chunk = swi_make_share(unit, first_tile, per_chunk, n_tiles);
  swi_instr *tiles = swi_begin_instr(unit, SWI_INSTR_LOOP, 1, &per_chunk);
  swi_limit(tiles, tiles->axes[0], in_chunk);
  swi_affine tile = swi_affine_step(unit, first_tile, 1, tiles->axes[0]);
  swi_affine first_row = swi_affine_add(unit, swi_affine_constant(0), rows, tile);
  swi_restrict_rows(group, first_row, swi_make_share(unit, first_row, rows, group->rows), rows);
  append_members(group);
  swi_end_instr(unit, tiles);
  if (!chunks) return;

  chunks->parallel = true;
  swi_end_instr(unit, chunks);
  for (int i = 0; i < group->count; i++)
    if (totals[i]) combine_totals(unit, group->members[i].nest, totals[i], n_chunks);
}

static bool is_large_nest(const swi_instr *instr) {
  return instr->kind == SWI_INSTR_NEST &&
         swi_domain(instr) * swi_arrays_per_point(instr) >= SWI_LARGE_NEST;
}

/* Takes more members from the list `rest`, and returns what is left of it. What the group does not
 * feed goes before it. The others are `deferred` until after it, with all that depends on them. */
static swi_instr *gather_members(swi_group *group, swi_region *deferred, swi_instr *rest) {
  swi_region_clear(deferred);
  swi_instr *waiting = NULL, **end = &waiting;
  for (int passed = 0; rest && passed < SWI_TILE_WINDOW;) {
    swi_instr *instr = rest;
    bool is_nest = instr->kind == SWI_INSTR_NEST;
    if (!swi_is_scalar(instr) && !is_nest) break;
    rest = rest->next;
    bool ready = !swi_dependence(deferred, instr);
    if (ready && is_nest && swi_join_group(group, instr, NULL)) continue;
    if (ready && !swi_dependence(&group->accesses, instr) && !is_large_nest(instr)) {
      swi_block_append(group->unit->here, instr);
      continue;
    }
    swi_region_add(deferred, instr);
    *end = instr;
    end = &instr->next;
    passed++;
  }
  *end = rest;
  return waiting;
}

static void tile_block(swi_group *group, swi_region *deferred, swi_block *block, bool threads) {
  swi_instr *rest = swi_block_take(block);
  while (rest) {
    swi_instr *instr = rest, *axis = is_large_nest(instr) ? swi_best_axis(instr) : NULL;
    rest = rest->next;
    group->unit->here = block;
    if (axis) {
      swi_start_group(group, axis->extent);
      swi_join_group(group, instr, axis);
      rest = gather_members(group, deferred, rest);
      finish_group(group, threads);
      continue;
    }
    if (instr->body && !swi_is_atomic(instr))
      tile_block(group, deferred, instr->body, threads && !instr->parallel);
    if (instr->otherwise) tile_block(group, deferred, instr->otherwise, threads);
    swi_block_append(block, instr);
  }
}

void swi_tile(swi_unit *unit) {
  swi_survey(unit);
  swi_group *group = swi_group_new(unit);
  group->bounded = true;
  tile_block(group, &(swi_region){.unit = unit}, &unit->top, !unit->standalone);
}
