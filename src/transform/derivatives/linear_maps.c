/* Pullbacks and pushforwards: a function's derivative at a point, as a function. */
#include "transform/derivatives/point.h"
#include "transform/jvp/jvp.h"
#include "transform/simplify.h"
#include "transform/split/split.h"
#include "transform/transpose/transpose.h"

/* What either function holds, as the items of a list. */
enum {
  GRAPH,    /* for a pullback the linear part, for a pushforward the function without its prints */
  INPUTS,   /* a pushforward's point */
  IN_TREE,  /* abstract values for the floats, at the dtypes in use */
  OUT_TREE, /* the same */
  HELD_COUNT
};

typedef struct {
  const swi_closed *closed;
  swi_values inputs;
  swi_values from, to; /* the leaves of the tree that the map takes, and of the one that it gives */
  sw_value *given;     /* per leaf of the former */
  int n_results;       /* the floats among the latter */
} application;

static bool has_tangent(sw_value leaf) {
  return swi_is_float_leaf(leaf) && swi_can_have_tangent(swi_typed_of(leaf)->type);
}

static sw_status pull(const application *a, sw_value *out) {
  const swi_graph *graph = a->closed->graph;
  sw_value *sums = swi_new_values(graph->inputs.count),
           *ct_out = swi_new_values(graph->outputs.count);
  const sw_value *in = sums ? swi_closed_operands(a->closed, sums) : NULL; /* zeroed: linear */
  if (!in || !ct_out) return swi_failure();
  for (int i = 0, next = 0; i < a->from.count; i++)
    if (has_tangent(a->from.items[i])) ct_out[next++] = a->given[i];
  SWI_TRY(swi_transpose_graph(graph, in, ct_out, NULL, sums));
  for (int i = 0; i < a->to.count; i++) {
    sw_value leaf = a->to.items[i];
    if (swi_is_float_leaf(leaf))
      *out++ = swi_instantiate(has_tangent(leaf) ? *sums++ : SWI_NOTHING, swi_typed_of(leaf)->type);
  }
  return SW_OK;
}

static sw_status push(const application *a, sw_value *out) {
  const swi_graph *graph = a->closed->graph;
  sw_value *d_in = swi_new_values(graph->inputs.count), *d_out = swi_new_values(a->to.count);
  if (!d_in || !d_out) return swi_failure();
  for (int i = 0, next = 0; i < a->from.count; i++)
    if (swi_is_float_leaf(a->from.items[i]))
      d_in[next++] = has_tangent(a->from.items[i]) ? a->given[i] : SWI_NOTHING;
  SWI_TRY(swi_push_forward(graph, a->inputs.items, d_in, d_out));
  for (int i = 0; i < a->to.count; i++)
    if (swi_is_float_leaf(a->to.items[i]))
      *out++ = swi_instantiate(d_out[i], graph->outputs.items[i]->type);
  return SW_OK;
}

static void pull_body(void *context, const sw_value *in, sw_value *out) {
  (void)in;
  if (pull(context, out) != SW_OK) swi_poison_all(((application *)context)->n_results, out);
}

static void push_body(void *context, const sw_value *in, sw_value *out) {
  (void)in;
  if (push(context, out) != SW_OK) swi_poison_all(((application *)context)->n_results, out);
}

static bool *float_flags(const swi_values *leaves) {
  bool *flags = swi_new_flags(leaves->count);
  for (int i = 0; flags && i < leaves->count; i++) flags[i] = swi_is_float_leaf(leaves->items[i]);
  return flags;
}

/* `tree` with `floats` for its float leaves, and `other` for the rest. */
static sw_value with_floats(sw_value tree, const sw_value *floats, sw_value other) {
  swi_values leaves;
  SWI_NEED(swi_flatten(tree, &leaves));
  for (int i = 0; i < leaves.count; i++)
    leaves.items[i] = swi_is_float_leaf(leaves.items[i]) ? *floats++ : other;
  return swi_unflatten(tree, leaves.items);
}

static sw_value apply(sw_value held, sw_value given, int from, int to, swi_body body) {
  const sw_value *items = swi_as_list(held)->items;
  application a = {.closed = swi_closed_of(items[GRAPH])};
  SWI_NEED(swi_flatten(items[INPUTS], &a.inputs));
  SWI_NEED(swi_flatten(items[from], &a.from));
  SWI_NEED(swi_flatten(items[to], &a.to));
  const bool *takes = float_flags(&a.from), *gives = float_flags(&a.to);
  sw_value *results = swi_new_values(a.to.count);
  a.given = swi_new_values(a.from.count);
  if (!takes || !gives || !results || !a.given) return swi_poison();
  a.n_results = swi_count_flags(a.to.count, gives);
  SWI_NEED(swi_read_tangents(given, items[from], takes, a.given));
  SWI_NEED(swi_stage(a.n_results, body, &a, results));
  return with_floats(items[to], results, sw_null());
}

static sw_value call_pullback(sw_value cotangent, void *held) {
  return SWI_OP("pullback", apply(*(sw_value *)held, cotangent, OUT_TREE, IN_TREE, pull_body));
}

static sw_value call_pushforward(sw_value tangent, void *held) {
  return SWI_OP("pushforward", apply(*(sw_value *)held, tangent, IN_TREE, OUT_TREE, push_body));
}

static void release_held(void *held) {
  swi_release(*(sw_value *)held);
  swi_free(held);
}

static sw_value new_map(const swi_point *point, sw_callback call, sw_value graph, sw_value inputs) {
  const swi_nodes *outputs = &point->graph->outputs;
  const sw_value *in_types = swi_abstract_nodes(point->graph->inputs.items, point->n_wrt);
  const sw_value *out_types = swi_abstract_nodes(outputs->items, outputs->count);
  if (!in_types || !out_types) return swi_poison();
  sw_value items[HELD_COUNT] = {[GRAPH] = graph,
                                [INPUTS] = inputs,
                                [IN_TREE] =
                                    with_floats(point->wrt_tree, in_types, sw_static_int(0)),
                                [OUT_TREE] = swi_unflatten(point->out_tree, out_types)};
  sw_value list = sw_list(HELD_COUNT, items, NULL);
  sw_value *held = swi_failed(list) ? NULL : swi_malloc(sizeof *held);
  if (!held) return swi_poison();
  *held = swi_retain(list);
  return sw_fn_value(sw_closure_owning(call, held, release_held));
}

static sw_value value_and_pullback_at(const swi_point *point) {
  sw_value *out = swi_new_values(point->graph->outputs.count);
  if (!out) return swi_poison();
  sw_value linear = swi_linearize(point->graph, point->in, point->moving, out);
  if (swi_failed(linear)) return linear;
  return swi_value_and(swi_unflatten(point->out_tree, out), "pullback",
                       new_map(point, call_pullback, linear, sw_null()));
}

static sw_value pullback_at(const swi_point *point) {
  return sw_at(value_and_pullback_at(point), 1);
}

static void function_body(void *context, const sw_value *in, sw_value *out) {
  (void)in;
  const swi_point *point = context;
  if (swi_graph_call(point->graph, point->in, out) != SW_OK)
    swi_poison_all(point->graph->outputs.count, out);
}

/* A pushforward runs the function again beside each tangent, and so keeps no residuals. */
static sw_value new_pushforward(const swi_point *point) {
  swi_graph *quiet = swi_drop_effects(point->graph);
  if (!quiet) return swi_poison();
  return new_map(point, call_pushforward, swi_closed_new(quiet, point->in + point->n_wrt, NULL),
                 sw_list(point->graph->inputs.count, point->in, NULL));
}

static sw_value value_and_pushforward_at(const swi_point *point) {
  sw_value *out = swi_new_values(point->graph->outputs.count);
  if (!out) return swi_poison();
  SWI_NEED(swi_stage(point->graph->outputs.count, function_body, (void *)point, out));
  return swi_value_and(swi_unflatten(point->out_tree, out), "pushforward", new_pushforward(point));
}

static sw_value pushforward_at(const swi_point *point) {
  return point->graph->effects ? sw_at(value_and_pushforward_at(point), 1) : new_pushforward(point);
}

sw_task sw_pullback_begin(sw_value argument) {
  return SWI_BEGIN("pullback", swi_linearization_begin(argument, pullback_at));
}
sw_task sw_value_and_pullback_begin(sw_value argument) {
  return SWI_BEGIN("value_and_pullback", swi_linearization_begin(argument, value_and_pullback_at));
}
sw_task sw_pushforward_begin(sw_value argument) {
  return SWI_BEGIN("pushforward", swi_linearization_begin(argument, pushforward_at));
}
sw_task sw_value_and_pushforward_begin(sw_value argument) {
  return SWI_BEGIN("value_and_pushforward",
                   swi_linearization_begin(argument, value_and_pushforward_at));
}

sw_fn sw_pullback(sw_fn f, sw_value argument) {
  return sw_as_fn(sw_task_run(sw_pullback_begin(argument), 1, &f));
}
sw_value sw_value_and_pullback(sw_fn f, sw_value argument) {
  return sw_task_run(sw_value_and_pullback_begin(argument), 1, &f);
}
sw_fn sw_pushforward(sw_fn f, sw_value argument) {
  return sw_as_fn(sw_task_run(sw_pushforward_begin(argument), 1, &f));
}
sw_value sw_value_and_pushforward(sw_fn f, sw_value argument) {
  return sw_task_run(sw_value_and_pushforward_begin(argument), 1, &f);
}
