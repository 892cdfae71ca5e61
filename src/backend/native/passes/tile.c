/* Runs groups of nests tile by tile, so that each finds the results of the one before in the cache.
 *
 * That makes one pass over X of X b, f(.) and X' r, and one of a row's maximum, exponentials and
 * sum. A large group's tiles go to threads, in chunks whose number depends on the sizes alone, with
 * one partial total per chunk; so no result depends on the number of threads. A loop whose rows
 * never meet, as `vectorize` makes them, runs whole on each tile. */
#include "backend/native/passes.h"
#include "backend/native/passes/group.h"
#include "backend/strided.h"

enum {
  LARGE_NEST = 4096,    /* the points of a nest that starts a group */
  CHUNK_COST = 1 << 18, /* the least work that is worth handing to a thread */
  MOST_CHUNKS = 64,
  LONG_CHUNK = 1 << 30, /* the caller cannot be cancelled while it waits for another's chunk */
  LOOKAHEAD = 64,       /* instructions passed over in the search for members */
  ASSUMED_STEPS = 100
};

typedef struct {
  swi_unit *unit;
  swi_group group;
} tiler;

static void new_group(tiler *t, int64_t rows) {
  t->group.id++;
  t->group.rows = rows;
  t->group.count = 0;
}

static int64_t count_chunks(const swi_unit *unit, double cost, int64_t tiles) {
  double chunks = cost / CHUNK_COST;
  if (chunks > MOST_CHUNKS) chunks = MOST_CHUNKS + cost / LONG_CHUNK;
  if (unit->standalone || chunks < 2) return 1;
  return chunks < (double)tiles ? (int64_t)chunks & ~(int64_t)1 : tiles;
}

/* How much of [first, first + most) is below `total`, where `first` is a multiple of `most`. */
static swi_instr *make_share(swi_unit *unit, swi_affine first, int64_t most, int64_t total) {
  if (total % most == 0) return swi_make_integer(unit, most);
  swi_affine left = swi_affine_add(unit, swi_affine_constant(total), -1, first);
  return swi_make_binary(unit, SWI_PMIN, swi_make_affine(unit, left), swi_make_integer(unit, most));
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

static void finish_group(swi_group *group) {
  swi_unit *unit = group->unit;
  double cost = 0;
  for (int i = 0; i < group->count; i++) cost += swi_cost(group->members[i].nest);
  int64_t rows = swi_rows_per_tile(group), n_tiles = swi_divide_up(group->rows, rows);
  int64_t per_chunk = swi_divide_up(n_tiles, count_chunks(unit, cost, n_tiles));
  int64_t n_chunks = swi_divide_up(n_tiles, per_chunk);
  const swi_instr *first = group->members[0].nest;
  bool gains = group->count > 1 || n_chunks > 1 || cost > 20 * swi_domain(first);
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

  swi_instr *in_chunk = make_share(unit, first_tile, per_chunk, n_tiles);
  swi_instr *tiles = swi_begin_instr(unit, SWI_INSTR_LOOP, 1, &per_chunk);
  swi_limit(tiles, tiles->axes[0], in_chunk);
  swi_affine tile = swi_affine_step(unit, first_tile, 1, tiles->axes[0]);
  swi_affine first_row = swi_affine_add(unit, swi_affine_constant(0), rows, tile);
  swi_restrict_rows(group, first_row, make_share(unit, first_row, rows, group->rows), rows);
  append_members(group);
  swi_end_instr(unit, tiles);
  if (!chunks) return;

  chunks->parallel = true;
  swi_end_instr(unit, chunks);
  for (int i = 0; i < group->count; i++)
    if (totals[i]) combine_totals(unit, group->members[i].nest, totals[i], n_chunks);
}

/* How an instruction that follows a group stands to it. */
typedef struct {
  const swi_group *group;
  bool after_group;   /* it must not start before the group has ended ... */
  bool after_waiting; /* ... or before one that waits for that */
} dependence;

static void find_dependence(swi_instr *instr, void *context) {
  dependence *d = context;
  for (int k = 0; k < swi_operand_count(instr); k++)
    d->after_waiting |=
        *swi_operand_at(instr, k) && (*swi_operand_at(instr, k))->mark == d->group->id;
  if (!instr->slab) return;
  const swi_group_use *use = swi_use_of(d->group, instr->slab);
  bool stores = instr->kind == SWI_INSTR_STORE;
  d->after_group |= use->written || (stores && use->accesses > 0);
  d->after_waiting |= use->written_later || (stores && use->read_later);
}

static void mark_waiting(swi_instr *instr, void *context) {
  const swi_group *group = context;
  instr->mark = group->id;
  if (!instr->slab) return;
  swi_group_use *use = swi_use_of(group, instr->slab);
  *(instr->kind == SWI_INSTR_STORE ? &use->written_later : &use->read_later) = true;
}

static bool is_large_nest(const swi_instr *instr) {
  return instr->kind == SWI_INSTR_NEST &&
         swi_domain(instr) * swi_arrays_per_point(instr) >= LARGE_NEST;
}

/* Takes more members from the list `rest`, and returns what is left of it. What the group does not
 * feed goes before it. */
static swi_instr *gather_members(swi_group *group, swi_instr *rest) {
  swi_instr *waiting = NULL, **end = &waiting;
  for (int passed = 0; rest && passed < LOOKAHEAD;) {
    swi_instr *instr = rest;
    bool is_nest = instr->kind == SWI_INSTR_NEST;
    if (instr->kind >= SWI_INSTR_EXIT && !is_nest) break;
    rest = rest->next;
    dependence d = {.group = group};
    swi_visit(instr, find_dependence, &d);
    if (is_nest && !d.after_waiting && swi_join_group(group, instr, NULL)) continue;
    if (!d.after_waiting && !d.after_group && !is_large_nest(instr)) {
      swi_block_append(group->unit->here, instr);
      continue;
    }
    swi_visit(instr, mark_waiting, group);
    *end = instr;
    end = &instr->next;
    passed++;
  }
  *end = rest;
  return waiting;
}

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
  const swi_slab *slab = instr->slab;
  const swi_group_use *use = swi_use_of(s->group, instr->slab);
  bool stores = instr->kind == SWI_INSTR_STORE;
  bool local = slab->home != SWI_SLAB_ARGUMENT && slab->first > s->loop->position &&
               slab->last <= s->loop->end;
  if (s->member && instr->block == s->member->body)
    s->independent &= !stores || use->row_stride != 0;
  else
    s->independent &= !use->written && (!stores || local);
}

static double total_cost(const swi_instr *instr) {
  if (instr->kind != SWI_INSTR_LOOP) return swi_cost(instr);
  double cost = 0;
  SWI_EACH(inner, instr->body) cost += total_cost(inner);
  bool known = !instr->limited && instr->axes[0]->extent != SWI_UNBOUNDED;
  return cost * (known ? swi_domain(instr) : ASSUMED_STEPS);
}

static void find_nest(swi_instr *instr, void *found) {
  if (instr->kind == SWI_INSTR_NEST && !*(swi_instr **)found) *(swi_instr **)found = instr;
}

/* Smaller tiles than the cache asks for, if that is what gives each thread some. */
static int64_t rows_per_slice(const swi_group *group, double step_cost) {
  enum { WANTED_TILES = 16, SHORTEST_STEP = 2048, VECTOR = 8 };
  int64_t enough = (int64_t)(SHORTEST_STEP * (double)group->rows / step_cost) + 1;
  int64_t rows = swi_larger(swi_divide_up(group->rows, WANTED_TILES), enough);
  if (group->rows >= 2 * (int64_t)VECTOR) rows = swi_divide_up(rows, VECTOR) * VECTOR;
  return swi_smaller(rows, swi_rows_per_tile(group));
}

/* If the loop's slices are independent, appends it inside a parallel loop over tiles of them. */
static bool slice_loop(tiler *t, swi_instr *loop) {
  swi_unit *unit = t->unit;
  swi_group *group = &t->group;
  swi_instr *first = NULL;
  swi_visit(loop, find_nest, &first);
  if (!first || count_chunks(unit, total_cost(loop), 2) < 2) return false;

  slicing s = {.group = group};
  for (int i = 0; i < first->n_axes && !s.independent; i++) {
    s = (slicing){.group = group, .loop = loop, .axis = first->axes[i], .independent = true};
    new_group(t, s.axis->extent);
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
  swi_restrict_rows(group, first_row, make_share(unit, first_row, rows, group->rows), rows);
  swi_block_append(tiles->body, loop);
  swi_end_instr(unit, tiles);
  return true;
}

static void tile_block(tiler *t, swi_block *block) {
  swi_instr *rest = swi_block_take(block);
  while (rest) {
    swi_instr *instr = rest, *axis = is_large_nest(instr) ? swi_best_axis(instr) : NULL;
    rest = rest->next;
    t->unit->here = block;
    if (axis) {
      new_group(t, axis->extent);
      swi_join_group(&t->group, instr, axis);
      rest = gather_members(&t->group, rest);
      finish_group(&t->group);
    } else if (instr->kind != SWI_INSTR_LOOP || !slice_loop(t, instr)) {
      if (instr->body && !swi_is_atomic(instr)) tile_block(t, instr->body);
      if (instr->otherwise) tile_block(t, instr->otherwise);
      swi_block_append(block, instr);
    }
  }
}

void swi_tile(swi_unit *unit) {
  tiler *t = SWI_UNIT_NEW(unit, tiler, 1);
  t->unit = t->group.unit = unit;
  swi_survey(unit);
  tile_block(t, &unit->top);
}
