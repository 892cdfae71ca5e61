/* The table of transfer functions, and those for primitives that move or mix whole axes.
 *
 * Known operands go to the primitive's kernel. So do sets, where it only moves elements. */
#include "transform/sparsity/rules.h"

#include "base/arena.h"
#include "base/context.h"

bool swi_operands_are_known(const swi_sketching *s) {
  for (int i = 0; i < s->stmt->n_in; i++)
    if (!s->in[i].known) return false;
  return true;
}

static sw_status run_kernel(const swi_sketching *s, swi_arena *spill) {
  enum { FEW = 4 };
  const swi_stmt *stmt = s->stmt;
  int count = stmt->n_in + stmt->n_out;
  swi_type few_stored[FEW], *stored = SWI_ROOM(few_stored, count, spill);
  const swi_type *few_types[FEW], **types = SWI_ROOM(few_types, count, spill);
  swi_buffer *few_buffers[FEW], **buffers = SWI_ROOM(few_buffers, count, spill);
  if (!stored || !types || !buffers) return swi_failure();
  bool known = stmt->n_in == 0 || s->in->known;
  for (int i = 0; i < count; i++) {
    bool is_operand = i < stmt->n_in;
    types[i] = is_operand ? stmt->in[i]->type : stmt->out[i - stmt->n_in].type;
    if (is_operand) SWI_TRY(swi_expand_sketch(&s->in[i], types[i]));
    if (is_operand ? s->in[i].known : known) continue;
    stored[i] = *types[i];
    stored[i].dtype = SW_I32;
    types[i] = &stored[i];
  }
  for (int i = 0; i < stmt->n_in; i++) buffers[i] = swi_move_sketch(&s->in[i]).buffer;
  SWI_TRY(
      swi_kernel_run(&(swi_kernel_args){stmt->prim, stmt->params, stmt->n_in, stmt->n_out, types,
                                        types + stmt->n_in, buffers, buffers + stmt->n_in}));
  for (int i = 0; i < stmt->n_out; i++)
    s->out[i] = swi_sketch_of(buffers[stmt->n_in + i], known, stmt->out[i].type);
  return SW_OK;
}

sw_status swi_run_on_sketches(const swi_sketching *s) {
  swi_arena spill = {0};
  sw_status status = run_kernel(s, &spill);
  swi_arena_free(&spill);
  return status;
}

static sw_status all_as_sets(const swi_sketching *s) {
  for (int i = 0; i < s->stmt->n_in; i++) SWI_TRY(swi_operand_as_sets(s, i));
  return SW_OK;
}

/* Sources and moves */

static sw_status sketch_fill(const swi_sketching *s) {
  *s->out = swi_uniformly_known(s->stmt->params->fill.value);
  return SW_OK;
}

static sw_status sketch_view(const swi_sketching *s) {
  bool same_memory = s->stmt->prim == SWI_RESHAPE && s->in->buffer && !s->in->buffer->strides;
  if (s->in->buffer && !same_memory) return swi_run_on_sketches(s);
  *s->out = swi_move_sketch(s->in);
  return SW_OK;
}

static sw_status sketch_assembly(const swi_sketching *s) {
  if (!swi_operands_are_known(s)) SWI_TRY(all_as_sets(s));
  return swi_run_on_sketches(s);
}

/* The rest are for operands that are not all known, and have become sets. */

static int64_t count_of(const swi_node *node) { return swi_element_count(node->type); }

/* For a function that need not map zero to zero. */
static sw_status forget_zeros(const swi_sketching *s, swi_sketch *x, int64_t count) {
  swi_sketch empty = swi_uniform_sets(SWI_EMPTY_SET);
  return swi_add_sets(s->sets, x, &empty, count);
}

static sw_status sketch_reduction(const swi_sketching *s) {
  swi_type type = *s->stmt->in[0]->type;
  sw_ints axes = s->stmt->params->axes.axes;
  *s->out = swi_move_sketch(s->in);
  for (int i = 0; i < axes.count; i++) {
    SWI_TRY(swi_fold_sets(s->sets, s->out, swi_extents_around(&type, (int)axes.items[i])));
    type.shape[axes.items[i]] = 1;
  }
  return s->stmt->prim == SWI_SUM ? SW_OK : forget_zeros(s, s->out, count_of(s->stmt->out));
}

/* Each of these maps zeros to zero. */
static sw_status sketch_cumulation(const swi_sketching *s) {
  swi_extents e = swi_extents_around(s->stmt->out->type, s->stmt->params->axis.axis);
  *s->out = swi_move_sketch(s->in);
  if (!s->out->buffer) return SW_OK;
  swi_set *sets = swi_own_sketch(s->out, s->stmt->out->type);
  if (!sets) return swi_failure();
  for (int64_t o = 0; o < e.outer; o++, sets += e.size * e.inner)
    for (int64_t i = e.inner; i < e.size * e.inner; i++)
      sets[i] = swi_set_of_sum(s->sets, sets[i - e.inner], sets[i]);
  return SW_OK;
}

static sw_status mix_along(const swi_sketching *s, swi_sketch *x, swi_extents extents) {
  SWI_TRY(swi_fold_sets(s->sets, x, extents));
  return swi_repeat_sets(x, extents);
}

static sw_status sketch_sort(const swi_sketching *s) {
  swi_extents extents = swi_extents_around(s->stmt->out->type, s->stmt->params->sort.axis);
  for (int i = 0; i < s->stmt->n_in; i++) {
    s->out[i] = swi_move_sketch(&s->in[i]);
    SWI_TRY(mix_along(s, &s->out[i], extents));
  }
  return SW_OK;
}

/* The number of separate problems that a statement solves. */
static int64_t batch_size(const swi_stmt *stmt) {
  int64_t size = 1;
  for (int axis = 0; swi_is_factorisation(stmt->prim) && axis < stmt->in[0]->type->rank - 2; axis++)
    size *= stmt->in[0]->type->shape[axis];
  return size;
}

static swi_extents as_batch(const swi_node *node, int64_t size) {
  return (swi_extents){size, count_of(node) / size, 1};
}

/* Within a problem, all depends on all. */
static sw_status sketch_unknown(const swi_sketching *s) {
  const swi_stmt *stmt = s->stmt;
  int64_t size = batch_size(stmt);
  *s->out = swi_uniform_sets(SWI_EMPTY_SET);
  for (int i = 0; i < stmt->n_in; i++) {
    SWI_TRY(swi_fold_sets(s->sets, &s->in[i], as_batch(stmt->in[i], size)));
    SWI_TRY(swi_add_sets(s->sets, s->out, &s->in[i], size));
  }
  for (int i = stmt->n_out - 1; i >= 0; i--) {
    if (i > 0) s->out[i] = swi_copy_sketch(s->out);
    SWI_TRY(swi_repeat_sets(&s->out[i], as_batch(&stmt->out[i], size)));
  }
  return SW_OK;
}

/* See `marks_padding` in jvp/jvp.h. */
static sw_status sketch_missing(const swi_sketching *s) {
  if (s->stmt->params->missing.status == SW_OK) {
    *s->out = (swi_sketch){.known = true, .padding = true};
    return SW_OK;
  }
  SWI_TRY(all_as_sets(s));
  return sketch_unknown(s);
}

/* Each right side is solved by itself. */
static sw_status sketch_triangular_solve(const swi_sketching *s) {
  const swi_stmt *stmt = s->stmt;
  int64_t size = batch_size(stmt);
  int axis = stmt->out->type->rank - (stmt->params->triangular_solve.left ? 2 : 1);
  *s->out = swi_move_sketch(&s->in[1]);
  SWI_TRY(mix_along(s, s->out, swi_extents_around(stmt->out->type, axis)));
  SWI_TRY(swi_fold_sets(s->sets, s->in, as_batch(stmt->in[0], size)));
  SWI_TRY(forget_zeros(s, s->in, size));
  SWI_TRY(swi_repeat_sets(s->in, as_batch(stmt->out, size)));
  return swi_multiply_sets(s->sets, s->out, s->in, count_of(stmt->out));
}

/* Products */

/* Puts three groups of an operand's axes in order, and gives the size of each group. */
static sw_status arrange(const swi_sketching *s, int operand, const sw_ints groups[3],
                         swi_extents *extents) {
  const swi_type *type = s->stmt->in[operand]->type;
  swi_sketch *x = &s->in[operand];
  swi_axes shape = {0};
  int64_t old[SWI_MAX_RANK], strides[SWI_MAX_RANK], sizes[3] = {1, 1, 1};
  swi_row_major_strides(swi_shape_of(type), old);
  for (int g = 0; g < 3; g++) {
    for (int i = 0; i < groups[g].count; i++, shape.count++) {
      sizes[g] *= shape.items[shape.count] = type->shape[groups[g].items[i]];
      strides[shape.count] = old[groups[g].items[i]];
    }
  }
  *extents = (swi_extents){sizes[0], sizes[1], sizes[2]};
  if (!x->buffer || swi_is_row_major(swi_ints(&shape), strides)) return SW_OK;
  swi_sketch arranged = {0};
  swi_set *sets = swi_blank_sets(&arranged, swi_element_count(type));
  if (!sets) return swi_failure();
  swi_copy_strided(swi_ints(&shape), sizeof *sets, sets, NULL, x->buffer->data, strides);
  swi_replace_sketch(x, arranged);
  return SW_OK;
}

static sw_status sketch_dot_general(const swi_sketching *s) {
  const swi_params *p = s->stmt->params;
  const swi_sketch *lhs = &s->in[0], *rhs = &s->in[1];
  swi_axes rows =
      swi_other_axes(s->stmt->in[0]->type->rank, p->dot.lhs_batch, p->dot.lhs_contracting);
  swi_axes columns =
      swi_other_axes(s->stmt->in[1]->type->rank, p->dot.rhs_batch, p->dot.rhs_contracting);
  swi_extents left, right;
  SWI_TRY(
      arrange(s, 0, (sw_ints[]){p->dot.lhs_batch, swi_ints(&rows), p->dot.lhs_contracting}, &left));
  SWI_TRY(arrange(s, 1, (sw_ints[]){p->dot.rhs_batch, p->dot.rhs_contracting, swi_ints(&columns)},
                  &right));

  /* A uniform operand has one row, or column, that stands for all. */
  int64_t m = lhs->buffer ? left.size : 1, n = rhs->buffer ? right.inner : 1, depth = left.inner;
  swi_set *out = swi_blank_sets(s->out, left.outer * m * n);
  if (!out) return swi_failure();
  for (int64_t row = 0; row < left.outer * m; row++, out += n) {
    for (int64_t j = 0; j < n; j++) out[j] = SWI_SET_OF_ZERO;
    for (int64_t k = 0; k < depth; k++) {
      swi_set a = swi_set_at(lhs, row * depth + k);
      for (int64_t j = 0; a != SWI_SET_OF_ZERO && j < n; j++) {
        swi_set b = swi_set_at(rhs, (row / m * depth + k) * n + j);
        if (b != SWI_SET_OF_ZERO)
          out[j] = swi_set_of_sum(s->sets, swi_set_of_sum(s->sets, out[j], a), b);
      }
    }
    if (depth * n > 1024) SWI_TRY(swi_poll_cancel());
  }
  swi_settle_sets(s->out, left.outer * m * n);
  SWI_TRY(swi_repeat_sets(s->out, (swi_extents){left.outer, left.size / m, m * n}));
  return swi_repeat_sets(s->out, (swi_extents){left.outer * left.size, right.inner / n, 1});
}

/* The sets that one tap of the kernel brings to each result, from one of the two operands. If the
 * other is 1, and all other taps are 0, the kernel's own arithmetic just moves them there. */
static sw_status convolve_tap(const swi_sketching *s, int64_t tap, int operand, swi_sketch *out) {
  const swi_node *kernel = s->stmt->in[1];
  int64_t count = count_of(kernel), taps = count / kernel->type->shape[0];
  swi_sketch in[] = {operand == 0 ? swi_copy_sketch(s->in) : swi_uniform_sets(1), {0}};
  swi_set *weights = swi_blank_sets(&in[1], count);
  for (int64_t i = 0; weights && i < count; i++)
    weights[i] = i % taps != tap ? 0 : operand == 0 ? 1 : swi_set_at(&s->in[1], i);
  sw_status status =
      weights ? swi_run_on_sketches(&(swi_sketching){s->sets, s->stmt, in, out}) : swi_failure();
  for (int i = 0; i < 2; i++) swi_buffer_release(in[i].buffer);
  return status == SW_OK ? swi_as_sets(out, s->stmt->out->type) : status;
}

static sw_status sketch_convolution(const swi_sketching *s) {
  enum { MOST_TAPS = 128 }; /* the work is their square */
  int64_t taps = count_of(s->stmt->in[1]) / s->stmt->in[1]->type->shape[0];
  if (taps > MOST_TAPS) return sketch_unknown(s);
  sw_status status = SW_OK;
  for (int64_t tap = 0, count = count_of(s->stmt->out); status == SW_OK && tap < taps; tap++) {
    swi_sketch factors[2] = {{0}};
    for (int i = 0; status == SW_OK && i < 2; i++) status = convolve_tap(s, tap, i, &factors[i]);
    if (status == SW_OK) status = swi_multiply_sets(s->sets, factors, &factors[1], count);
    if (status == SW_OK) status = swi_add_sets(s->sets, s->out, factors, count);
    if (status == SW_OK) status = swi_poll_cancel();
    for (int i = 0; i < 2; i++) swi_buffer_release(factors[i].buffer);
  }
  return status;
}

/* The tables */

static swi_sketch_rule *const of_any_sketches[SWI_PRIM_COUNT] = {
    [SWI_FILL] = sketch_fill,
    [SWI_MISSING] = sketch_missing,
    [SWI_CONCATENATE] = sketch_assembly,
    [SWI_PAD] = sketch_assembly,
    [SWI_DYNAMIC_SLICE] = swi_sketch_dynamic_slice,
    [SWI_DYNAMIC_UPDATE_SLICE] = swi_sketch_dynamic_update_slice,
    [SWI_GATHER] = swi_sketch_gather,
    [SWI_SCATTER] = swi_sketch_scatter};

static swi_sketch_rule *const of_sets[SWI_PRIM_COUNT] = {[SWI_SUM] = sketch_reduction,
                                                         [SWI_PROD] = sketch_reduction,
                                                         [SWI_MAX] = sketch_reduction,
                                                         [SWI_MIN] = sketch_reduction,
                                                         [SWI_CUMSUM] = sketch_cumulation,
                                                         [SWI_CUMPROD] = sketch_cumulation,
                                                         [SWI_CUMMAX] = sketch_cumulation,
                                                         [SWI_CUMMIN] = sketch_cumulation,
                                                         [SWI_SORT] = sketch_sort,
                                                         [SWI_DOT_GENERAL] = sketch_dot_general,
                                                         [SWI_CONVOLUTION] = sketch_convolution,
                                                         [SWI_TRIANGULAR_SOLVE] =
                                                             sketch_triangular_solve};

static bool gives_elements(const swi_stmt *stmt) {
  for (int i = 0; i < stmt->n_out; i++)
    if (count_of(&stmt->out[i]) > 0) return true;
  return false;
}

sw_status swi_sketch_statement(const swi_sketching *s) {
  swi_prim prim = s->stmt->prim;
  if (!gives_elements(s->stmt)) {
    for (int i = 0; i < s->stmt->n_out; i++) s->out[i].known = true;
    return SW_OK;
  }
  if (swi_is_elementwise(prim)) return swi_sketch_elementwise(s);
  if (swi_has_trait(prim, SWI_TRAIT_VIEW)) return sketch_view(s);
  if (of_any_sketches[prim]) return of_any_sketches[prim](s);
  /* No index comes out of a factorisation, and the host may have no kernel for it. */
  if (swi_operands_are_known(s) && !swi_is_factorisation(prim)) return swi_run_on_sketches(s);
  SWI_TRY(all_as_sets(s));
  return of_sets[prim] ? of_sets[prim](s) : sketch_unknown(s);
}
