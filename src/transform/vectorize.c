/* vectorize: tracing a function on one slice, and batching its graph. */
#include <swage/vectorize.h>

#include <inttypes.h>

#include "runtime/promote.h"
#include "runtime/task.h"
#include "runtime/tree.h"
#include "transform/batch/batch.h"

#define UNMAPPED INT64_MIN

/* Fusion often saves most intermediates, while batches cost a gradient a second forward pass. So
 * they start late. */
static const swi_allowance allowance = {.at_once = 512 << 20, .per_batch = 64 << 20};

static sw_status read_axis(sw_value spec, int64_t *axis) {
  *axis = spec.id ? UNMAPPED : 0;
  if (!spec.id || sw_kind_of(spec) == SW_KIND_NULL) return SW_OK;
  return swi_integer_of(spec, axis);
}

/* Writes the axis that `spec` gives each leaf of `tree`, and advances *next. */
static sw_status spread_axes(sw_value spec, sw_value tree, int64_t **next) {
  const swi_list *specs = swi_as_list(spec), *items = swi_as_list(tree);
  if (!specs) {
    int64_t axis = 0;
    SWI_TRY(read_axis(spec, &axis));
    for (int left = sw_tree_size(tree); left > 0; left--) *(*next)++ = axis;
    return SW_OK;
  }
  if (!items || (!specs->names && specs->count != items->count))
    return swi_refuse("a list of %d axes does not fit %s", specs->count,
                      items ? "a list of another length" : swi_value_name(tree).text);
  for (int i = 0; specs->names && i < specs->count; i++)
    if (swi_list_find(items, specs->names[i]) < 0)
      return swi_refuse("there is nothing named \"%.200s\"", specs->names[i]);
  for (int i = 0; i < items->count; i++) {
    int at = specs->names && items->names ? swi_list_find(specs, items->names[i]) : i;
    SWI_TRY(spread_axes(at < 0 || at >= specs->count ? sw_null() : specs->items[at],
                        items->items[i], next));
  }
  return SW_OK;
}

/* One axis per leaf, in scratch memory; NULL on failure. */
static int64_t *leaf_axes(const char *what, sw_value spec, sw_value tree) {
  int64_t *axes = swi_scratch((size_t)sw_tree_size(tree), sizeof *axes), *next = axes;
  if (!axes || spread_axes(spec, tree, &next) == SW_OK) return axes;
  swi_add_context("`%s`", what);
  return NULL;
}

typedef struct {
  sw_value value;
  int axis;
} mapped_leaf;

typedef struct {
  swi_task task;
  mapped_leaf *leaves;
  int64_t size;
  sw_value out_axes;
  const swi_closed *closed; /* while it is bound */
  const int64_t *result_axes;
} vectorize_task;

static sw_status bind_slices(const vectorize_task *t, sw_value *out) {
  const swi_graph *graph = t->closed->graph;
  int own = swi_own_inputs(graph);
  sw_value *in = swi_new_values(own);
  bool *mapped = swi_scratch((size_t)graph->inputs.count, sizeof *mapped);
  if (!in || !mapped) return swi_failure();
  for (int i = 0; i < own; i++) {
    sw_value typed = swi_convert(t->leaves[i].value, graph->inputs.items[i]->type->dtype);
    in[i] = swi_move_axis(typed, t->leaves[i].axis, 0);
    mapped[i] = true;
  }
  const sw_value *operands = swi_closed_operands(t->closed, in);
  if (!operands) return swi_failure();
  SWI_TRY(swi_batch_within(allowance, graph, operands, mapped, t->size, out));
  for (int i = 0; i < graph->outputs.count; i++) {
    int axis = 0;
    if (t->result_axes[i] == UNMAPPED)
      return swi_refuse("`out_axes` gives no axis for %s",
                        swi_leaf_name(t->closed->out_tree, i).text);
    if (swi_resolve_axis(t->result_axes[i], sw_rank(out[i]), &axis) != SW_OK)
      return swi_add_context("`out_axes` for %s", swi_leaf_name(t->closed->out_tree, i).text);
    out[i] = swi_move_axis(out[i], 0, axis);
  }
  return SW_OK;
}

static void call_batched(void *context, const sw_value *in, sw_value *out) {
  (void)in;
  const vectorize_task *t = context;
  if (bind_slices(t, out) != SW_OK) swi_poison_all(t->closed->graph->outputs.count, out);
}

static sw_value resume(swi_task *task, sw_value graph) {
  vectorize_task *t = (vectorize_task *)task;
  t->closed = swi_closed_of(graph);
  int n_out = t->closed->graph->outputs.count;
  sw_value *out = swi_new_values(n_out);
  t->result_axes = out ? leaf_axes("out_axes", t->out_axes, t->closed->out_tree) : NULL;
  if (!t->result_axes || swi_stage(n_out, call_batched, t, out) != SW_OK) return swi_poison();
  return swi_unflatten(t->closed->out_tree, out);
}

/* Notes a mapped leaf, and replaces it by the type of its slices. */
static sw_status map_leaf(vectorize_task *t, mapped_leaf *record, sw_value *leaf, int64_t axis) {
  const swi_operand *operand = swi_operand_of(*leaf);
  if (!operand) return swi_failure();
  swi_type slice = *operand->type;
  SWI_TRY(swi_resolve_axis(axis, slice.rank, &record->axis));
  if (t->size < 0) t->size = slice.shape[record->axis];
  if (t->size != slice.shape[record->axis])
    return swi_refuse("axis %d of %s differs from the mapped size %" PRId64,
                      record->axis + swi_origin(), swi_value_name(*leaf).text, t->size);
  slice.rank--;
  for (int i = record->axis; i < slice.rank; i++) slice.shape[i] = slice.shape[i + 1];
  record->value = swi_task_hold(&t->task, *leaf);
  *leaf = swi_abstract_new(&slice, operand->bare);
  return sw_check(record->value);
}

static sw_value begin(sw_value argument, sw_value in_axes, sw_value out_axes) {
  swi_values leaves;
  SWI_NEED(swi_flatten(argument, &leaves));
  const int64_t *axes = leaf_axes("in_axes", in_axes, argument);
  if (!axes) return swi_poison();
  sw_value handle;
  vectorize_task *t = swi_task_new(sizeof *t, &handle);
  if (!t) return handle;
  t->size = -1;
  t->out_axes = swi_task_hold(&t->task, out_axes);
  t->leaves = swi_task_copy(&t->task, NULL, (size_t)leaves.count, sizeof *t->leaves);
  if (!t->leaves || (t->out_axes.id && swi_failed(t->out_axes))) return swi_poison();

  for (int i = 0, n_mapped = 0; i < leaves.count; i++) {
    sw_value leaf = leaves.items[i];
    bool fixed =
        sw_kind_of(leaf) > SW_KIND_ABSTRACT || (sw_bare_storage(leaf) && sw_rank(leaf) == 0);
    if (sw_kind_of(leaf) != SW_KIND_ABSTRACT && (fixed || axes[i] == UNMAPPED)) continue;
    if (map_leaf(t, &t->leaves[n_mapped++], &leaves.items[i], axes[i]) == SW_OK) continue;
    swi_add_context("cannot map %s", swi_leaf_name(argument, i).text);
    return swi_poison();
  }
  if (t->size < 0) return swi_invalid("no argument has an axis to map over");
  return swi_task_start(handle, swi_task_trace(&t->task, 0, swi_unflatten(argument, leaves.items),
                                               SWI_NOTHING, resume));
}

sw_task sw_vectorize_begin(sw_value argument, sw_value in_axes, sw_value out_axes) {
  return SWI_BEGIN("vectorize", begin(argument, in_axes, out_axes));
}

static sw_task begin_with(sw_value argument, sw_value options) {
  const swi_list *axes = swi_as_list(options);
  return sw_vectorize_begin(argument, axes->items[0], axes->items[1]);
}

static sw_value or_first(sw_value axes) { return axes.id ? axes : sw_int(0); }

sw_fn(sw_vectorize)(sw_fn f, sw_value in_axes, sw_value out_axes) {
  return (sw_fn){
      SWI_OP("vectorize", SWI_VALUE_OF(swi_transformed(
                              f, begin_with, SW_LIST(or_first(in_axes), or_first(out_axes)))))
          .id};
}
