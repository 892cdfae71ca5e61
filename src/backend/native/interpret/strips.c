/* Translates a nest by strip mining: its last axes are cut into strips of points, and each
 * instruction of the body works on a whole strip before the next begins.
 *
 *   nest i < 9, j < 2000 {          for i:
 *     v1 = p0[i]                      r1 = p0[i];  strip A = r1, r1, ...
 *     v2 = p1[2000 * i + j]           for j in steps of 512:
 *     v3 = pmax(v1, v2)                 pmax loop: &p2[2000 * i + j] = A, &p1[2000 * i + j]
 *     p2[2000 * i + j] = v3
 *   }
 *
 * A value that is the same throughout a strip is computed as a scalar, outside all the loops that
 * it does not depend on. What lies along memory is read and written in place. plan.c chooses the
 * strips, and finds the nests that must run point by point instead. */
#include "backend/native/costs.h"
#include "backend/native/interpret/plan.h"
#include "backend/strided.h"

typedef struct {
  swi_translator *t;
  swi_strip_plan plan;
  int *free, n_free, n_temporaries;
  int rows, columns, points; /* registers, for the strip under way */
  double cost;               /* of a strip */
  /* For a reduction that has a total over the axes from `first_total` on; see passes/settle.c */
  int first_total;
  swi_strip_op fold;
} miner;

static swi_step *step_of(const miner *m, const swi_instr *instr) {
  return swi_step_of(&m->plan, instr);
}

/* Gives the value a temporary, and returns its register. */
static int new_temporary(miner *m, swi_step *value) {
  int number = m->n_free > 0 ? m->free[--m->n_free] : m->n_temporaries++;
  value->temporary = number + 1;
  return value->reg = swi_strip_preset(m->t, number);
}

static void free_temporary(miner *m, swi_step *s) {
  if (s->temporary) m->free[m->n_free++] = s->temporary - 1;
  s->temporary = 0;
}

static void put(miner *m, swi_strip_function *run, swi_strip_op op) {
  op.run = run;
  if (!op.rows) op.rows = m->rows, op.columns = m->columns;
  swi_put_strip_op(m->t, op);
}

/* Values that are the same throughout a strip */

typedef struct {
  uint64_t bits;
  int64_t width, count;
  void *elements;
} constant_strip;

static bool same_strip(const void *first, const void *second) {
  const constant_strip *a = first, *b = second;
  return a->bits == b->bits && a->width == b->width && a->count >= b->count;
}

/* Those of constants are filled once and for all, unless there are very many. */
static const void *find_constant_strip(miner *m, const swi_instr *constant) {
  enum { MOST_BYTES = 64 * SWI_STRIP_BYTES };
  swi_translator *t = m->t;
  constant_strip wanted = {constant->constant.bits, swi_width_of(constant),
                           m->plan.rows * m->plan.columns, NULL};
  uint64_t hash = swi_mix(0, wanted.bits);
  constant_strip *known = swi_map_find(&t->constant_strips, hash, same_strip, &wanted);
  if (known || t->constant_bytes > MOST_BYTES) return known ? known->elements : NULL;

  size_t bytes = (size_t)(wanted.count * wanted.width);
  char *room = swi_unit_alloc(t->unit, bytes + SWI_ALIGNMENT, 1);
  wanted.elements = room + -(uintptr_t)room % SWI_ALIGNMENT;
  swi_fill_elements(wanted.elements, &wanted.bits, wanted.count, (size_t)wanted.width);
  known = SWI_UNIT_NEW(t->unit, constant_strip, 1);
  *known = wanted;
  t->constant_bytes += bytes;
  if (!swi_map_add(&t->constant_strips, hash, known)) swi_unit_abandon(t->unit);
  return known->elements;
}

/* A strip that no other nest uses is filled again only if its value has changed. */
static void spread_out(miner *m, const swi_instr *value) {
  enum { MOST_RESERVED = 64 };
  swi_translator *t = m->t;
  swi_step *step = step_of(m, value);
  if (step->reg) return;
  const void *known = value->kind == SWI_INSTR_CONSTANT ? find_constant_strip(m, value) : NULL;
  if (known) {
    step->reg = swi_pointer_preset(t, known);
    return;
  }
  swi_strip_op fill = {.rows = swi_integer_preset(t, 1),
                       .columns = swi_integer_preset(t, m->plan.rows * m->plan.columns),
                       .in = swi_register_of(t, value),
                       .width = swi_width_of(value)};
  if (t->n_loops > 0 && t->n_reserved < MOST_RESERVED) {
    step->reg = swi_strip_preset(t, -++t->n_reserved);
    fill.guard = swi_new_preset(t);
    fill.at.start = swi_new_preset(t);
  } else {
    new_temporary(m, step);
  }
  fill.out = step->reg;
  put(m, swi_strip_fill, fill);
}

/* Computes the scalars that depend on the first `depth` axes, and makes the strips of them that
 * are needed. */
static void translate_scalars(miner *m, int depth) {
  swi_strip_plan *plan = &m->plan;
  SWI_EACH(instr, plan->nest->body) {
    int own = step_of(m, instr)->depth;
    if (own == depth) swi_translate_scalar(m->t, instr);
    for (int k = 0; k < 3 && own == SWI_VARIES; k++)
      if (instr->arg[k] && step_of(m, instr->arg[k])->depth == depth) spread_out(m, instr->arg[k]);
  }
}

/* Values that vary */

static void apply(miner *m, swi_loop *loop, int out, int a, int b, int c) {
  SWI_PUT(m->t, SWI_OP_APPLY, out, a, b, c, swi_loop_preset(m->t, loop), m->points);
}

/* Multiplies a strip of indices by their factor, into a temporary. */
static int scaled(miner *m, int index, int64_t factor, swi_step *result) {
  swi_strip_at at = {swi_integer_preset(m->t, 0), index, .factor = factor};
  put(m, swi_strip_count, (swi_strip_op){.out = new_temporary(m, result), .at = at});
  return result->reg;
}

/* Adds a term that varies. If there are several, they are added up in `sum`. */
static void add_index(miner *m, swi_strip_at *at, int index, int64_t factor, swi_step *sum) {
  if (at->factor) {
    swi_step term;
    if (!sum->temporary) scaled(m, at->index, at->factor, sum);
    scaled(m, index, factor, &term);
    apply(m, swi_loop_for(SWI_ADD, SW_I64, SW_I64), sum->reg, sum->reg, term.reg, term.reg);
    free_temporary(m, &term);
    index = sum->reg, factor = 1;
  }
  at->index = index, at->factor = factor;
}

/* Where an access goes, or what an affine value is. The caller frees `sum`. */
static swi_strip_at locate(miner *m, const swi_instr *instr, swi_step *sum) {
  int64_t scale = instr->slab ? swi_width_of(instr) : 1;
  swi_strip_at at = {.row_stride = scale * swi_stride(instr->at, m->plan.row),
                     .stride = scale * swi_stride(instr->at, m->plan.column)};
  swi_affine corner = instr->at;
  for (int k = 0; k < instr->at.n_terms; k++) {
    swi_term term = instr->at.terms[k];
    const swi_step *index = step_of(m, term.value);
    if (term.value->kind == SWI_INSTR_AXIS || index->depth != SWI_VARIES) continue;
    add_index(m, &at, index->reg, scale * term.factor, sum);
    corner = swi_affine_add(m->t->unit, corner, -1, (swi_affine){0, 1, &term});
  }
  at.start = swi_translate_affine(m->t, instr, corner);
  if (instr->slab)
    swi_put_bounds_check(m->t, (swi_strip_op){.rows = m->rows, .columns = m->columns, .at = at},
                         instr->slab);
  return at;
}

/* Where a value's instruction puts it. */
static int destination(miner *m, const swi_instr *value) {
  swi_step *step = step_of(m, value);
  return step->reg = step->store ? locate(m, step->store, NULL).start : new_temporary(m, step);
}

static void translate_op(miner *m, const swi_instr *op) {
  swi_selection s = swi_select_instruction(m->t, op);
  int in[3];
  for (int k = 0; k < 3; k++) in[k] = step_of(m, s.operands[k < s.count ? k : 0])->reg;
  apply(m, s.loop, destination(m, op), in[0], in[1], in[2]);
}

/* Runs an operation at the addresses of `access`. */
static void put_at(miner *m, swi_strip_function *run, swi_strip_op op, const swi_instr *access) {
  swi_step sum = {0};
  op.at = locate(m, access, &sum);
  op.width = swi_width_of(access);
  put(m, run, op);
  free_temporary(m, &sum);
}

static int guard_of(miner *m, const swi_instr *store) {
  return store->arg[1] ? step_of(m, store->arg[1])->reg : 0;
}

static void accumulate(miner *m, const swi_instr *store, swi_prim prim, const swi_instr *term,
                       int out) {
  put_at(m, swi_strip_accumulator(prim, store->dtype),
         (swi_strip_op){.out = out,
                        .in = step_of(m, term)->reg,
                        .guard = guard_of(m, store),
                        .combine = swi_loop_for(prim, store->dtype, store->dtype)},
         store);
}

static void translate_store(miner *m, const swi_instr *store) {
  const swi_instr *nest = m->plan.nest, *value = store->arg[0];
  int in = step_of(m, value)->reg;
  if (m->fold.run) {
    swi_strip_op fold = m->fold;
    fold.in = in;
    if (fold.finishes)
      put_at(m, fold.run, fold, store);
    else
      put(m, fold.run, fold);
  } else if (swi_is_reduction(nest)) {
    accumulate(m, store, nest->prim, value, 0);
  } else {
    put_at(m, swi_strip_writer(swi_width_of(store)),
           (swi_strip_op){.in = in, .guard = guard_of(m, store)}, store);
  }
}

static void translate_varying(miner *m, const swi_instr *instr) {
  const swi_step *step = step_of(m, instr);
  if (step->update) {
    const swi_instr *term = instr->arg[step_of(m, instr->arg[0])->absorbed ? 1 : 0];
    bool needed = swi_usage_of(m->t, instr)->uses > 1;
    accumulate(m, step->update, instr->prim, term, needed ? destination(m, instr) : 0);
  } else if (step->in_place) {
    step_of(m, instr)->reg = locate(m, instr, NULL).start;
  } else if (instr->kind == SWI_INSTR_LOAD || instr->kind == SWI_INSTR_AFFINE) {
    put_at(m, instr->slab ? swi_strip_reader(swi_width_of(instr)) : swi_strip_count,
           (swi_strip_op){.out = destination(m, instr)}, instr);
  } else if (instr->kind == SWI_INSTR_STORE) {
    translate_store(m, instr);
  } else {
    translate_op(m, instr);
  }
}

static void translate_strip(miner *m) {
  SWI_EACH(instr, m->plan.nest->body) {
    const swi_step *step = step_of(m, instr);
    if (step->depth == SWI_VARIES && !step->absorbed) translate_varying(m, instr);
    for (swi_step *dead = step->dead; dead; dead = dead->next_dead) free_temporary(m, dead);
  }
}

/* The loop over the strips, if there is more than one. */
static void translate_strips(miner *m) {
  swi_translator *t = m->t;
  const swi_strip_plan *plan = &m->plan;
  const swi_instr *nest = plan->nest, *cut = plan->row ? plan->row : plan->column;
  m->rows = swi_integer_preset(t, plan->rows);
  m->columns = swi_integer_preset(t, plan->columns);
  m->points = swi_integer_preset(t, plan->rows * plan->columns);
  int zero = swi_integer_preset(t, 0);
  if (plan->column && (plan->row || !plan->loops)) swi_usage_of(t, plan->column)->reg = zero;
  if (!plan->loops) {
    if (plan->row) swi_usage_of(t, plan->row)->reg = zero;
    translate_strip(m);
    return;
  }

  int64_t step = plan->row ? plan->rows : plan->columns;
  swi_counted_loop loop = swi_open_loop(t, nest, cut, step);
  if (cut == nest->limited || cut->extent % step != 0) {
    int left = m->points = swi_lease(t, nest->position);
    SWI_PUT(t, SWI_OP_SUB_i64, left, loop.end, loop.axis);
    SWI_PUT(t, SWI_OP_PMIN_i64, left, left, loop.step);
    *(plan->row ? &m->rows : &m->columns) = left;
    if (plan->row) {
      m->points = swi_lease(t, nest->position);
      SWI_PUT(t, SWI_OP_MUL_i64, m->points, left, m->columns);
    }
  }
  translate_strip(m);
  swi_close_loop(t, loop, m->cost);
}

/* Starts or finishes the totals of a reduction, with no terms. */
static void put_empty_fold(miner *m, bool finishes) {
  const swi_instr *store = m->plan.nest->body->last;
  swi_strip_op fold = m->fold;
  fold.rows = swi_integer_preset(m->t, 1);
  fold.columns = swi_integer_preset(m->t, 0);
  fold.in = fold.out;
  fold.starts = !finishes;
  fold.finishes = finishes;
  if (finishes) fold.at.start = swi_translate_affine(m->t, store, store->at);
  put(m, fold.run, fold);
}

static void translate_axes(miner *m, int depth) {
  const swi_strip_plan *plan = &m->plan;
  bool totals = m->fold.run && !m->fold.finishes && depth == m->first_total;
  translate_scalars(m, depth);
  if (totals) put_empty_fold(m, false);
  if (depth < plan->n_outer) {
    swi_counted_loop loop = swi_open_loop(m->t, plan->nest, plan->nest->axes[depth], 1);
    translate_axes(m, depth + 1);
    swi_close_loop(m->t, loop, m->cost);
  } else {
    translate_strips(m);
  }
  if (totals) put_empty_fold(m, true);
}

/* Only sums and products of floats depend on their order. Others get the lanes that suit here. */
static swi_strip_op plan_fold(miner *m) {
  const swi_strip_plan *plan = &m->plan;
  const swi_instr *nest = plan->nest, *store = nest->body->last;
  swi_register identity = {.as_u64 = swi_identity(nest->prim, store->dtype).bits};
  bool by_rows = m->first_total == nest->n_axes - 1 && (plan->row || !plan->loops);
  swi_strip_op fold = {.run = swi_strip_folder(nest->prim, store->dtype),
                       .out = new_temporary(m, &(swi_step){0}),
                       .width = swi_width_of(store),
                       .combine = swi_loop_for(nest->prim, store->dtype, store->dtype),
                       .deal = swi_deal_freely,
                       .identity = swi_preset_of(m->t, SWI_FROM_ZERO, identity),
                       .lanes = plan->columns >= SWI_MOST_LANES ? SWI_MOST_LANES : 0,
                       .starts = by_rows,
                       .finishes = by_rows,
                       .resumes = nest->resumes};
  if (swi_is_float(store->dtype) && (nest->prim == SWI_ADD || nest->prim == SWI_MUL)) {
    assert(nest->lanes == 1 || (nest->lanes >= 8 && nest->lanes <= SWI_MOST_LANES));
    fold.lanes = nest->lanes > 1 ? nest->lanes : 0;
    fold.deal = m->t->machine->deal[swi_combiner(nest->prim)][store->dtype];
  }
  return fold;
}

static void translate_points(swi_translator *t, const swi_instr *nest, int depth) {
  if (depth < nest->n_axes) {
    swi_counted_loop loop = swi_open_loop(t, nest, nest->axes[depth], 1);
    translate_points(t, nest, depth + 1);
    swi_close_loop(t, loop, swi_cost(nest) / swi_domain(nest));
    return;
  }
  SWI_EACH(instr, nest->body) {
    const swi_instr *inner = swi_find_inner(t, instr);
    if (inner) swi_pair(t, instr, inner);
  }
  SWI_EACH(instr, nest->body) swi_translate_scalar(t, instr);
}

void swi_translate_nest(swi_translator *t, swi_instr *nest) {
  assert(swi_domain(nest) > 0 || !swi_is_reduction(nest));
  if (swi_domain(nest) == 0) return;
  miner m = {.t = t, .plan = {.t = t, .nest = nest}};
  if (!swi_plan_strips(&m.plan)) {
    translate_points(t, nest, 0);
    return;
  }
  m.free = SWI_UNIT_NEW(t->unit, int, m.plan.length + 3);
  m.cost = swi_cost(nest) / swi_domain(nest) * (double)(m.plan.rows * m.plan.columns);
  m.first_total = swi_is_reduction(nest) ? swi_first_total_axis(nest) : nest->n_axes;
  if (m.first_total < nest->n_axes) m.fold = plan_fold(&m);
  translate_axes(&m, 0);
}
