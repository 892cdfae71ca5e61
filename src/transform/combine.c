/* Reducing and scattering with a user's function. Its graph is recognised as a primitive, or else
 * batched over whole arrays, so back ends and derivatives need no rule for it. */
#include <swage/combine.h>

#include <swage/arithmetic.h>
#include <swage/reduction.h>

#include "ops/scatter.h"
#include "runtime/control.h"
#include "runtime/promote.h"
#include "runtime/task.h"
#include "runtime/tree.h"
#include "transform/batch/batch.h"

static sw_value trace_combiner(swi_task *task, sw_value x, swi_resume resume) {
  sw_value scalar = sw_abstract(sw_dtype_of(x), SW_NONE);
  return swi_task_trace(task, 0, SW_LIST(scalar, scalar), scalar, resume);
}

/* The traced function, simplified; NULL unless it gives a scalar like its operands. */
static const swi_closed *checked_combiner(sw_value graph) {
  const swi_closed *closed =
      swi_closed_of(SWI_VALUE_OF(sw_graph_simplify((sw_graph){graph.id}, SW_PASS_ALL)));
  if (!closed) return NULL;
  sw_value result = swi_output_tree(closed);
  const swi_type *wanted = closed->graph->inputs.items[0]->type;
  if (swi_failed(result)) return NULL;
  if (sw_kind_of(result) == SW_KIND_ABSTRACT && swi_same_type(swi_typed_of(result)->type, wanted))
    return closed;
  swi_record(SW_ERR_ARGUMENT, "the function must return %s, not %s", swi_type_name(wanted).text,
             swi_value_name(result).text);
  return NULL;
}

/* The primitive that the function applies to its operands, in either order, if that is all it does.
 */
static swi_prim sole_primitive(const swi_graph *graph) {
  const swi_stmt *stmt = graph->stmts.count == 1 ? graph->stmts.items[0] : NULL;
  if (!stmt || stmt->n_in != 2 || graph->outputs.items[0] != stmt->out) return SWI_PRIM_COUNT;
  const swi_node *a = graph->inputs.items[0], *b = graph->inputs.items[1];
  bool on_both = (stmt->in[0] == a && stmt->in[1] == b) || (stmt->in[0] == b && stmt->in[1] == a);
  return on_both ? stmt->prim : SWI_PRIM_COUNT;
}

/* The function on each pair of elements of two arrays of one shape. */
static sw_value combine(const swi_closed *f, sw_value a, sw_value b) {
  int64_t count = sw_count(a);
  if (count < 0) return swi_poison();
  sw_value flat[] = {swi_reshape(a, SW_INTS(count)), swi_reshape(b, SW_INTS(count))}, result;
  const sw_value *in = swi_closed_operands(f, flat);
  bool *mapped = swi_scratch((size_t)f->graph->inputs.count, sizeof *mapped);
  if (!in || !mapped) return swi_poison();
  mapped[0] = mapped[1] = true;
  SWI_NEED(swi_batch_graph(f->graph, in, mapped, count, &result));
  return swi_reshape(result, sw_shape(a));
}

/* Reducing */

typedef struct {
  swi_task task;
  sw_value x, init;
  swi_axes axes;
  bool keep;
  const swi_closed *f; /* while it is bound */
} reduce_task;

static swi_prim reduction_for(swi_prim prim, sw_dtype dtype) {
  switch (prim) {
  case SWI_ADD: return SWI_SUM;
  case SWI_MUL: return SWI_PROD;
  case SWI_PMAX: return SWI_MAX;
  case SWI_PMIN: return SWI_MIN;
  case SWI_OR: return dtype == SW_BOOL ? SWI_MAX : SWI_PRIM_COUNT;
  case SWI_AND: return dtype == SW_BOOL ? SWI_MIN : SWI_PRIM_COUNT;
  default: return SWI_PRIM_COUNT;
  }
}

/* Combines neighbouring rows until one is left, which keeps their order. */
static sw_value reduce_rows(const swi_closed *f, sw_value x, int64_t rows, int64_t columns) {
  for (; rows > 1; rows -= rows / 2) {
    int64_t paired = rows - rows % 2;
    sw_value even = swi_slice(x, SW_INTS(0, 0), SW_INTS(paired, columns), SW_INTS(2, 1));
    sw_value odd = swi_slice(x, SW_INTS(1, 0), SW_INTS(paired, columns), SW_INTS(2, 1));
    sw_value parts[] = {combine(f, even, odd), swi_slice_axis(x, 0, paired, rows)};
    x = rows % 2 ? swi_concatenate(2, parts, 0) : parts[0];
  }
  return x;
}

static sw_value reduce(const reduce_task *t) {
  const swi_type *type = swi_type_of(t->x);
  if (!type) return swi_poison();
  swi_axes kept = swi_other_axes(type->rank, swi_ints(&t->axes), SW_NONE), perm = {0}, shape = {0};
  int64_t rows = 1, columns = 1;
  /* The reduced axes come first, in the convention's element order. */
  for (int i = 0; i < type->rank; i++) {
    int axis = swi_r_convention() ? type->rank - 1 - i : i;
    if (swi_ints_find(swi_ints(&t->axes), axis) >= 0) perm.items[perm.count++] = axis;
    bool reduced = swi_ints_find(swi_ints(&t->axes), i) >= 0;
    *(reduced ? &rows : &columns) *= type->shape[i];
    if (!reduced || t->keep) shape.items[shape.count++] = reduced ? 1 : type->shape[i];
  }
  for (int i = 0; i < kept.count; i++) perm.items[perm.count++] = kept.items[i];

  sw_value init = swi_broadcast(t->init, swi_ints(&shape), SW_NONE);
  if (rows == 0) return init;
  swi_prim reduction = reduction_for(sole_primitive(t->f->graph), type->dtype);
  sw_value reduced;
  if (reduction != SWI_PRIM_COUNT) {
    reduced = swi_over_axes(reduction, t->x, swi_ints(&t->axes));
  } else {
    sw_value table = swi_reshape(swi_transpose(t->x, swi_ints(&perm)), SW_INTS(rows, columns));
    reduced = reduce_rows(t->f, table, rows, columns);
  }
  return combine(t->f, init, swi_reshape(reduced, swi_ints(&shape)));
}

static void call_reduce(void *task, const sw_value *in, sw_value *out) {
  (void)in;
  *out = reduce(task);
}

static sw_value resume_reduce(swi_task *task, sw_value graph) {
  reduce_task *t = (reduce_task *)task;
  sw_value result;
  t->f = checked_combiner(graph);
  return t->f && swi_stage(1, call_reduce, t, &result) == SW_OK ? result : swi_poison();
}

static sw_value reduce_begin(sw_value x, sw_value init, sw_ints axes, unsigned flags) {
  sw_value operands[] = {x, init};
  SWI_NEED(swi_apply_promotion(SWI_BARE_COMMON, SWI_ANY, 2, operands));
  if (sw_rank(init))
    return swi_invalid("`init` must be a scalar, not %s", swi_value_name(init).text);
  if (flags & ~(unsigned)SW_KEEP_AXES) return swi_invalid("takes no flag but SW_KEEP_AXES");
  sw_value handle;
  reduce_task *t = swi_task_new(sizeof *t, &handle);
  if (!t) return handle;
  SWI_NEED(swi_resolve_axes(axes, sw_rank(x), &t->axes));
  t->keep = flags != 0;
  t->x = swi_task_hold(&t->task, operands[0]);
  t->init = swi_task_hold(&t->task, operands[1]);
  return swi_task_start(handle, trace_combiner(&t->task, operands[0], resume_reduce));
}

sw_task sw_reduce_begin(sw_value x, sw_value init, sw_ints axes, unsigned flags) {
  return SWI_BEGIN("reduce", reduce_begin(x, init, axes, flags));
}

sw_value(sw_reduce)(sw_value x, sw_value init, sw_ints axes, sw_fn reducer, unsigned flags) {
  return sw_task_run(sw_reduce_begin(x, init, axes, flags), 1, &reducer);
}

/* Scattering */

typedef struct {
  swi_task task;
  swi_flat_scatter flat;
  const swi_closed *f; /* while it is bound */
} scatter_task;

static void apply_one_update(void *task, const sw_value *in, sw_value *out) {
  const scatter_task *t = task;
  sw_value x = in[0], index = in[1], old = swi_index_axis(x, t->flat.axis, index);
  sw_value combined = sw_ifelse(sw_ge(index, 0), combine(t->f, old, in[2]), old);
  *out = swi_update_axis(x, t->flat.axis, index, combined);
}

static sw_value scatter(scatter_task *t) {
  const swi_flat_scatter *s = &t->flat;
  const swi_graph *graph = t->f->graph;
  bool adds = sole_primitive(graph) == SWI_ADD;
  bool replaces = graph->outputs.items[0] == graph->inputs.items[1];
  if (adds || replaces || sw_count(s->x) == 0)
    return swi_scatter(s->x, s->indices, s->update, s->axis, adds, s->unique);
  if (s->unique) {
    sw_value combined = combine(t->f, swi_gather(s->x, s->indices, s->axis), s->update);
    return swi_scatter(s->x, s->indices, combined, s->axis, false, true);
  }
  sw_value operands[] = {s->x, s->indices, swi_move_axis(s->update, s->axis, 0)}, result;
  swi_scan_form form = {.n_carry = 1, .n_xs = 2, .steps = sw_count(s->indices)};
  (void)swi_scan(form, operands, apply_one_update, t, &result);
  return result;
}

static void call_scatter(void *task, const sw_value *in, sw_value *out) {
  (void)in;
  scatter_task *t = task;
  *out = swi_unflatten_scatter(&t->flat, scatter(t));
}

static sw_value resume_scatter(swi_task *task, sw_value graph) {
  scatter_task *t = (scatter_task *)task;
  sw_value result;
  t->f = checked_combiner(graph);
  return t->f && swi_stage(1, call_scatter, t, &result) == SW_OK ? result : swi_poison();
}

static sw_value scatter_begin(sw_value x, sw_value indices, sw_value update,
                              const sw_window_axes *axes) {
  sw_value handle;
  scatter_task *t = swi_task_new(sizeof *t, &handle);
  if (!t) return handle;
  SWI_NEED(swi_flatten_scatter(x, indices, update, axes, &t->flat));
  SWI_NEED(sw_check(swi_task_hold(&t->task, SW_LIST(t->flat.x, t->flat.indices, t->flat.update))));
  return swi_task_start(handle, trace_combiner(&t->task, t->flat.x, resume_scatter));
}

sw_task sw_scatter_with_begin(sw_value x, sw_value indices, sw_value update,
                              const sw_window_axes *axes) {
  return SWI_BEGIN("scatter_with", scatter_begin(x, indices, update, axes));
}

sw_value sw_scatter_with(sw_value x, sw_value indices, sw_value update, const sw_window_axes *axes,
                         sw_fn combiner) {
  return sw_task_run(sw_scatter_with_begin(x, indices, update, axes), 1, &combiner);
}
