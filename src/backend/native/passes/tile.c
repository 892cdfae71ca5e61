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

/* A store that sums, or otherwise combines, across rows. */
typedef struct total {
  swi_instr *nest, *store;
  swi_slab *slab; /* of the final totals */
  struct total *next;
} total;

static total *find_totals(const swi_group *group) {
  total *first = NULL, **end = &first;
  for (const swi_member *m = group->members; m < group->members + group->count; m++) {
    if (m->nest->kind == SWI_INSTR_LOOP) continue;
    SWI_EACH(store, m->nest->body) {
      if (store->kind != SWI_INSTR_STORE || swi_stride(store->at, m->axis) != 0) continue;
      *end = SWI_UNIT_NEW(group->unit, total, 1);
      **end = (total){m->nest, store, store->slab, NULL};
      end = &(*end)->next;
    }
  }
  return first;
}

static int64_t count_chunks(const total *totals, double cost, int64_t tiles) {
  double overhead = SWI_CHUNK_COST;
  for (const total *t = totals; t; t = t->next) overhead += SWI_TOTAL_COST * (double)t->slab->count;
  double chunks = cost / overhead;
  if (chunks > SWI_MOST_CHUNKS) chunks = SWI_MOST_CHUNKS + cost / SWI_LONG_CHUNK;
  if (chunks < 2) return 1;
  return chunks < (double)tiles ? (int64_t)chunks & ~(int64_t)1 : tiles;
}

static void make_fill(swi_unit *unit, swi_scalar value, swi_slab *slab, swi_affine at,
                      int64_t count) {
  swi_instr *constant = swi_make_constant(unit, slab->dtype, value);
  swi_instr *nest = count > 1 ? swi_begin_instr(unit, SWI_INSTR_NEST, 1, &count) : NULL;
  swi_make_store(unit, slab, nest ? swi_affine_step(unit, at, 1, nest->axes[0]) : at, constant);
  if (nest) swi_end_instr(unit, nest);
}

/* Points the nest at its chunk's own totals (privatisation), and starts those. A scatter adds to
 * what its slab holds, so a chunk's totals start at -0, which changes no number. */
static void start_totals(swi_unit *unit, const total *t, const swi_instr *chunks) {
  assert(!t->nest->resumes);
  sw_dtype dtype = t->slab->dtype;
  swi_affine start = swi_affine_constant(0);
  if (chunks) {
    int64_t stride = swi_divide_up(t->slab->count, 16) * 16; /* no cache line is shared */
    swi_slab *partial = swi_slab_new(unit, dtype, stride * chunks->axes[0]->extent);
    start = swi_affine_step(unit, start, stride, chunks->axes[0]);
    SWI_EACH(access, t->nest->body) {
      if (access->slab != t->slab) continue;
      access->slab = partial;
      access->at = swi_affine_add(unit, access->at, 1, start);
    }
  }
  t->nest->resumes = swi_is_reduction(t->nest);
  if (t->nest->resumes)
    make_fill(unit, swi_identity(t->nest->prim, dtype), t->store->slab, start, t->slab->count);
  else if (chunks)
    make_fill(unit, swi_scalar_of(-0.0, dtype), t->store->slab, start, t->slab->count);
}

static void combine_totals(swi_unit *unit, const total *t, int64_t chunks) {
  swi_slab *partial = t->store->slab;
  swi_instr *sum = swi_begin_instr(unit, SWI_INSTR_NEST, 2, (int64_t[]){chunks, t->slab->count});
  swi_affine at = swi_affine_of(unit, sum->axes[1]);
  swi_instr *term = swi_make_load(unit, partial,
                                  swi_affine_step(unit, at, partial->count / chunks, sum->axes[0]));
  if (swi_is_reduction(t->nest)) {
    sum->form = SWI_NEST_REDUCE;
    sum->prim = t->nest->prim;
  } else {
    term = swi_make_binary(unit, SWI_ADD, swi_make_load(unit, t->slab, at), term);
  }
  swi_make_store(unit, t->slab, at, term);
  swi_end_instr(unit, sum);
}

static void append_members(const swi_group *group) {
  for (int i = 0; i < group->count; i++)
    swi_block_append(group->unit->here, group->members[i].nest);
}

static void finish_group(swi_group *group, bool threads) {
  swi_unit *unit = group->unit;
  double cost = 0;
  for (int i = 0; i < group->count; i++) cost += swi_total_cost(group->members[i].nest);
  const total *totals = find_totals(group);
  int64_t rows = swi_rows_per_tile(group), n_tiles = swi_divide_up(group->rows, rows);
  int64_t per_chunk = swi_divide_up(n_tiles, threads ? count_chunks(totals, cost, n_tiles) : 1);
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
  for (const total *t = totals; t; t = t->next) start_totals(unit, t, chunks);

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
  for (const total *t = totals; t; t = t->next) combine_totals(unit, t, n_chunks);
}

static bool may_be_member(swi_instr *instr) {
  return instr->kind == SWI_INSTR_NEST || swi_is_long_pointwise(instr);
}

static bool is_large_nest(swi_instr *instr) {
  return may_be_member(instr) && swi_domain(instr) * swi_arrays_per_point(instr) >= SWI_LARGE_NEST;
}

/* Takes more members from the list `rest`, and returns what is left of it. What the group does not
 * feed goes before it. The others are `deferred` until after it, with all that depends on them. */
static swi_instr *gather_members(swi_group *group, swi_region *deferred, swi_instr *rest) {
  swi_region_clear(deferred);
  swi_instr *waiting = NULL, **end = &waiting;
  for (int passed = 0; rest && passed < SWI_TILE_WINDOW;) {
    swi_instr *instr = rest;
    bool is_nest = may_be_member(instr);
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
