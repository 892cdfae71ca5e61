/* Graphs together with what they closed over: making them from functions, and calling them. */
#include <string.h>

#include "runtime/bind.h"
#include "runtime/promote.h"
#include "runtime/task.h"
#include "runtime/tree.h"
#include "runtime/watch.h"

static void finalize(swi_object *object) {
  swi_closed *closed = (swi_closed *)object;
  for (int i = 0; closed->captures && i < closed->graph->n_captures; i++)
    swi_release(closed->captures[i]);
  swi_free(closed->captures);
  swi_release(closed->in_tree);
  swi_release(closed->out_tree);
  swi_graph_release(closed->graph);
}

sw_value *swi_abstract_nodes(const swi_node *const *nodes, int count) {
  sw_value *items = swi_new_values(count);
  for (int i = 0; items && i < count; i++) items[i] = swi_abstract_new(nodes[i]->type, false);
  return items;
}

static sw_value abstract_list(const swi_node *const *nodes, int count) {
  const sw_value *items = swi_abstract_nodes(nodes, count);
  return items ? sw_list(count, items, NULL) : swi_poison();
}

sw_value swi_closed_new(swi_graph *graph, const sw_value *captures, const swi_closed *like) {
  if (!graph) return swi_poison();
  sw_value handle;
  swi_closed *closed = swi_object_new(SW_KIND_GRAPH, sizeof *closed, finalize, &handle);
  if (!closed) {
    swi_graph_release(graph);
    return handle;
  }
  closed->graph = graph;
#ifdef SWI_VERIFY_GRAPHS
  SWI_NEED(swi_graph_verify(graph));
#endif
  closed->captures = swi_calloc((size_t)graph->n_captures, sizeof *captures);
  if (!closed->captures) return swi_poison();
  for (int i = 0; captures && i < graph->n_captures; i++)
    closed->captures[i] = swi_retain(captures[i]);
  if (like) memcpy(closed->pinned, like->pinned, sizeof closed->pinned);
  closed->in_tree =
      swi_retain(like ? like->in_tree : abstract_list(graph->inputs.items, swi_own_inputs(graph)));
  closed->out_tree =
      swi_retain(like ? like->out_tree : abstract_list(graph->outputs.items, graph->outputs.count));
  return swi_failed(closed->in_tree) || swi_failed(closed->out_tree) ? swi_poison() : handle;
}

sw_value swi_abstract_tree(sw_value tree, const bool *selected) {
  swi_values leaves;
  SWI_NEED(swi_flatten(tree, &leaves));
  for (int i = 0; i < leaves.count; i++) {
    sw_kind kind = sw_kind_of(leaves.items[i]);
    if (kind < SW_KIND_ARRAY || kind > SW_KIND_TRACED || (selected && !selected[i])) continue;
    if (!swi_operand_of(leaves.items[i])) {
      if (swi_as_list(tree)) swi_add_context("%s", swi_leaf_name(tree, i).text);
      return swi_poison();
    }
    leaves.items[i] = sw_abstract_of(leaves.items[i]);
  }
  return swi_unflatten(tree, leaves.items);
}

sw_value swi_output_tree(const swi_closed *closed) {
  const swi_graph *graph = closed->graph;
  return sw_tree_fill(closed->out_tree, abstract_list(graph->outputs.items, graph->outputs.count));
}

static sw_value trace_flat(int n_in, const sw_value *like, int n_out, swi_body body,
                           void *context) {
  sw_value *in = swi_new_values(n_in), *out = swi_new_values(n_out);
  if (!in || !out || (n_in && !like)) return swi_poison();
  for (int i = 0; i < n_in; i++) {
    if (!swi_typed_of(like[i])) return swi_poison();
    in[i] = sw_abstract(sw_peek_dtype(like[i]), sw_shape(like[i]));
  }

  sw_value argument;
  swi_trace *trace = swi_trace_begin(sw_list(n_in, in, NULL), &argument);
  if (!trace) return swi_poison();
  body(context, swi_as_list(argument)->items, out);
  return swi_trace_end(trace, sw_list(n_out, out, NULL), SWI_NOTHING);
}

sw_value swi_trace_flat(int n_in, const sw_value *like, int n_out, swi_body body, void *context) {
  return SWI_OP(NULL, trace_flat(n_in, like, n_out, body, context));
}

sw_value *swi_closed_operands(const swi_closed *closed, const sw_value *in) {
  const swi_graph *graph = closed->graph;
  sw_value *all = swi_new_values(graph->inputs.count);
  for (int i = 0, own = swi_own_inputs(graph); all && i < graph->inputs.count; i++)
    all[i] = i < own ? in[i] : closed->captures[i - own];
  return all;
}

/* Makes `wanted` the graph's captures. They include all that it has. */
static sw_status set_captures(swi_closed *closed, int count, const sw_value *wanted) {
  swi_graph *graph = closed->graph;
  int own = swi_own_inputs(graph);
  swi_nodes inputs = {swi_calloc((size_t)own + (size_t)count, sizeof(swi_node *)), own + count,
                      own + count};
  sw_value *captures = swi_calloc((size_t)count, sizeof *captures);
  swi_map present = {0};
  bool ok = inputs.items && captures;
  for (int i = 0; ok && i < graph->n_captures; i++)
    ok = swi_map_add(&present, swi_capture_key(closed->captures[i]),
                     (void *)graph->inputs.items[own + i]);
  for (int i = 0; ok && i < own; i++) inputs.items[i] = graph->inputs.items[i];
  for (int i = 0; ok && i < count; i++) {
    const swi_node *node = swi_map_find(&present, swi_capture_key(wanted[i]), NULL, NULL);
    inputs.items[own + i] = node ? node : swi_graph_new_input(graph, swi_type_of(wanted[i]));
    ok = inputs.items[own + i] != NULL;
  }
  swi_map_free(&present);
  if (!ok) {
    swi_free(inputs.items);
    swi_free(captures);
    return swi_failure();
  }

  for (int i = 0; i < count; i++) captures[i] = swi_retain(wanted[i]);
  for (int i = 0; i < graph->n_captures; i++) swi_release(closed->captures[i]);
  swi_free(closed->captures);
  swi_free(graph->inputs.items);
  closed->captures = captures;
  graph->inputs = inputs;
  graph->n_captures = count;
  return SW_OK;
}

sw_status swi_share_captures(swi_closed *a, swi_closed *b) {
  int in_a = a->graph->n_captures, in_both = in_a + b->graph->n_captures, count = 0;
  sw_value *all = swi_new_values(in_both);
  swi_map seen = {0};
  bool ok = all != NULL;
  for (int i = 0; ok && i < in_both; i++) {
    sw_value capture = i < in_a ? a->captures[i] : b->captures[i - in_a];
    ok = swi_operand_of(capture) != NULL;
    if (!ok || swi_map_find(&seen, swi_capture_key(capture), NULL, NULL)) continue;
    all[count++] = capture;
    ok = swi_map_add(&seen, swi_capture_key(capture), all);
  }
  swi_map_free(&seen);
  if (!ok) return swi_failure();
  SWI_TRY(set_captures(a, count, all));
  return set_captures(b, count, all);
}

sw_value sw_graph_value(sw_graph graph) { return SWI_VALUE_OF(graph); }

sw_graph sw_as_graph(sw_value value) {
  return (sw_graph){SWI_OP("as_graph", swi_closed_of(value) ? value : swi_poison()).id};
}

sw_value swi_trace_argument(sw_value argument) {
  swi_values leaves;
  SWI_NEED(swi_flatten(argument, &leaves));
  bool *typed = swi_scratch((size_t)leaves.count, sizeof *typed);
  if (!typed) return swi_poison();
  for (int i = 0; i < leaves.count; i++) typed[i] = sw_kind_of(leaves.items[i]) != SW_KIND_BARE;
  return swi_abstract_tree(argument, typed);
}

static sw_value trace_begin(sw_value argument) {
  sw_value handle;
  swi_task *task = swi_task_new(sizeof *task, &handle);
  if (!task) return handle;
  return swi_task_start(handle,
                        swi_task_trace(task, 0, swi_trace_argument(argument), SWI_NOTHING, NULL));
}

sw_task sw_trace_begin(sw_value argument) { return SWI_BEGIN("trace", trace_begin(argument)); }

sw_graph sw_trace(sw_fn f, sw_value argument) {
  return (sw_graph){sw_task_run(sw_trace_begin(argument), 1, &f).id};
}

typedef struct {
  const swi_graph *graph;
  const sw_value *in;
} graph_call;

static void call_closed(void *context, const sw_value *in, sw_value *out) {
  (void)in;
  const graph_call *call = context;
  (void)swi_graph_call(call->graph, call->in, out);
}

/* A graph has the checks that it was traced with, so the user's own call of it is not watched. That
 * would blame the call for a NaN which the graph holds as a literal, such as an NA in R. */
static sw_value call_graph(sw_value graph, sw_value inputs, bool is_users_call) {
  if (is_users_call) swi_drop_watch();
  const swi_closed *closed = swi_closed_of(graph);
  swi_values in;
  if (!closed || swi_flatten(inputs, &in) != SW_OK) return swi_poison();
  if (in.count != swi_own_inputs(closed->graph))
    return swi_invalid("the graph takes %d inputs, not %d", swi_own_inputs(closed->graph),
                       in.count);
  for (int i = 0; i < in.count; i++)
    if (sw_bare_storage(in.items[i]))
      in.items[i] = swi_convert(in.items[i], closed->graph->inputs.items[i]->type->dtype);
  int n_out = closed->graph->outputs.count;
  sw_value *out = swi_new_values(n_out);
  graph_call call = {closed->graph, swi_closed_operands(closed, in.items)};
  if (!out || !call.in) return swi_poison();
  SWI_NEED(swi_stage(n_out, call_closed, &call, out));
  return swi_unflatten(closed->out_tree, out);
}

sw_value sw_graph_call(sw_graph graph, sw_value inputs) {
  bool is_users_call = !swi_current.in_operation;
  return SWI_OP("graph_call", call_graph(SWI_VALUE_OF(graph), inputs, is_users_call));
}
