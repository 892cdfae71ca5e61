/* Tracing a function at the point where it is differentiated. */
#include "transform/derivatives/point.h"

#include <swage/settings.h>

#include "runtime/promote.h"

typedef struct {
  swi_task task;
  sw_value argument, wrt_tree;
  const bool *selected; /* per leaf of the argument */
  swi_derive derive;
} derivative_task;

bool swi_is_float_leaf(sw_value x) {
  sw_kind kind = sw_kind_of(x);
  return (kind == SW_KIND_ARRAY || kind == SW_KIND_BARE || kind == SW_KIND_TRACED ||
          kind == SW_KIND_ABSTRACT) &&
         swi_is_float(((const swi_operand *)swi_peek(x))->type->dtype);
}

sw_status swi_require_float_leaf(sw_value argument, int leaf, sw_value x) {
  if (swi_is_float_leaf(x)) return SW_OK;
  return swi_refuse("%s must be a float to be differentiated, not %s; leave it out of `wrt`",
                    swi_leaf_name(argument, leaf).text, swi_value_name(x).text);
}

sw_value swi_select_items(sw_value argument, sw_ints wrt) {
  if (wrt.count < 0) return argument;
  const swi_list *list = swi_as_list(argument);
  if (!list) return wrt.count ? argument : sw_null();
  bool *chosen = swi_new_flags(list->count);
  const char **names = swi_scratch((size_t)list->count, sizeof *names);
  if (!chosen || !names) return swi_poison();
  for (int i = 0; i < wrt.count; i++) chosen[wrt.items[i]] = true;
  for (int i = 0, next = 0; list->names && i < list->count; i++)
    if (chosen[i]) names[next++] = list->names[i];
  swi_values items = swi_chosen(swi_view(list->items, list->count), chosen);
  return items.items ? sw_list(items.count, items.items, list->names ? names : NULL) : swi_poison();
}

static sw_value derive_at_point(swi_task *task, sw_value traced) {
  const derivative_task *t = (const derivative_task *)task;
  const swi_closed *closed = swi_closed_of(traced);
  if (!closed) return swi_poison();
  const swi_graph *graph = closed->graph;
  int n_wrt = swi_own_inputs(graph);
  bool *moving = swi_new_flags(graph->inputs.count);
  int *wrt = swi_scratch((size_t)n_wrt, sizeof *wrt);
  swi_values leaves;
  if (!moving || !wrt) return swi_poison();
  SWI_NEED(swi_flatten(t->argument, &leaves));
  if (closed->pinned[0].platform != SW_NO_PLATFORM) SWI_NEED(sw_pin_device(closed->pinned[0]));

  swi_values captures = swi_view(closed->captures, graph->n_captures);
  sw_value *in = SWI_JOIN(swi_chosen(leaves, t->selected), captures).items;
  if (!in) return swi_poison();
  for (int i = 0; i < n_wrt; i++) {
    const swi_type *type = graph->inputs.items[i]->type;
    in[i] = swi_convert(in[i], type->dtype);
    moving[i] = swi_can_have_tangent(type);
    wrt[i] = i;
  }
  SWI_NEED(swi_check_values(n_wrt, in));
  return t->derive(&(swi_point){graph, in, moving, n_wrt, wrt, t->wrt_tree, closed->out_tree});
}

static sw_value begin(sw_value argument, const swi_values *leaves, const bool *selected,
                      sw_value wrt_tree, swi_derive derive) {
  for (int i = 0; i < leaves->count; i++)
    if (sw_kind_of(leaves->items[i]) == SW_KIND_ABSTRACT)
      return swi_invalid("%s is a type without data", swi_leaf_name(argument, i).text);
  sw_value handle;
  derivative_task *t = swi_task_new(sizeof *t, &handle);
  if (!t) return handle;
  t->derive = derive;
  t->argument = swi_task_hold(&t->task, argument);
  t->wrt_tree = swi_task_hold(&t->task, wrt_tree);
  t->selected = swi_task_copy(&t->task, selected, (size_t)leaves->count, sizeof *selected);
  if (!t->selected || swi_failed(t->argument) || swi_failed(t->wrt_tree)) return swi_poison();
  return swi_task_start(handle, swi_task_trace(&t->task, 0, swi_abstract_tree(argument, selected),
                                               SWI_NOTHING, derive_at_point));
}

sw_value swi_derivative_begin(sw_value argument, sw_ints wrt, swi_derive derive) {
  swi_values leaves;
  SWI_NEED(swi_flatten(argument, &leaves));
  const bool *selected = swi_select_leaves(argument, wrt);
  if (!selected) return swi_poison();
  for (int i = 0; i < leaves.count; i++)
    if (selected[i]) SWI_NEED(swi_require_float_leaf(argument, i, leaves.items[i]));
  return begin(argument, &leaves, selected, swi_select_items(argument, wrt), derive);
}

sw_value swi_linearization_begin(sw_value argument, swi_derive derive) {
  swi_values leaves;
  SWI_NEED(swi_flatten(argument, &leaves));
  bool *selected = swi_new_flags(leaves.count);
  if (!selected) return swi_poison();
  for (int i = 0; i < leaves.count; i++) selected[i] = swi_is_float_leaf(leaves.items[i]);
  return begin(argument, &leaves, selected, argument, derive);
}

/* A derivative's options, as a static leaf. */
typedef struct {
  swi_wrt_begin begin;
  int count;
  int64_t positions[];
} wrt_options;

static const sw_static_class wrt_class = {.struct_size = sizeof wrt_class, .destroy = swi_free};

static sw_task begin_with_options(sw_value argument, sw_value options) {
  const wrt_options *o = sw_static_payload(options, &wrt_class);
  return o->begin(argument, (sw_ints){o->count, o->positions});
}

static sw_value derivative_of(sw_fn f, sw_ints wrt, swi_wrt_begin begin_task) {
  if (wrt.count < -1 || (wrt.count > 0 && !wrt.items))
    return swi_invalid("`wrt` is not a list of positions");
  size_t count = wrt.count > 0 ? (size_t)wrt.count : 0;
  wrt_options *o = swi_malloc(sizeof *o + count * sizeof(int64_t));
  if (!o) return swi_poison();
  o->begin = begin_task;
  o->count = wrt.count;
  for (size_t i = 0; i < count; i++) o->positions[i] = wrt.items[i];
  sw_value options = sw_static(&wrt_class, o);
  return swi_failed(options) ? options
                             : SWI_VALUE_OF(swi_transformed(f, begin_with_options, options));
}

sw_fn swi_derivative_of(sw_fn f, sw_ints wrt, swi_wrt_begin begin_task) {
  return (sw_fn){SWI_OP(NULL, derivative_of(f, wrt, begin_task)).id};
}

sw_value swi_value_and(sw_value value, const char *name, sw_value other) {
  return sw_list(2, (sw_value[]){value, other}, (const char *[]){"value", name});
}
