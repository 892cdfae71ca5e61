/* Tracing: a function runs on traced values, which have a type and no data, and each primitive
 * that it binds is appended to a graph in SSA form. The function's own loops and calls leave no
 * mark.
 *
 *   f(x) = sum(x * w)   ==>   (x: f32[3], w: f32[3]) { a = mul(x, w); b = sum(a); return b }
 *
 * Traces nest, in a stack per thread, and only the innermost records. A value from outside it,
 * like `w`, is captured: it becomes one more input (closure conversion), so a graph holds no
 * data. A bare input gets its dtype only at the end, when all its uses are known. */
#include "runtime/trace.h"

#include <assert.h>
#include <string.h>

#include "runtime/knowledge.h"
#include "runtime/promote.h"
#include "runtime/tree.h"

/* Well above the nesting of graphs: transformations stack traces that add no level. */
enum { MAX_TRACE_DEPTH = 4 * SWI_MAX_GRAPH_DEPTH };

static _Thread_local swi_trace *innermost;

bool sw_tracing(void) { return innermost != NULL; }

swi_trace *swi_innermost_trace(void) { return innermost; }

swi_trace *swi_suspend_traces(void) {
  swi_trace *suspended = innermost;
  innermost = NULL;
  return suspended;
}

void swi_resume_traces(swi_trace *suspended) {
  assert(!innermost);
  innermost = suspended;
}

bool swi_trace_is_open(const swi_trace *trace) {
  const swi_trace *open = innermost;
  while (open && open != trace) open = open->outer;
  return open != NULL;
}

void swi_trace_pin(sw_device device) {
  for (swi_trace *trace = innermost; trace; trace = trace->outer) {
    bool second = trace->pinned[0].platform && !swi_same_device(trace->pinned[0], device);
    if (!trace->pinned[second].platform) trace->pinned[second] = device;
  }
}

static swi_operand *new_traced(swi_trace *trace, const swi_type *type, sw_value *handle) {
  swi_operand *value = swi_operand_new(SW_KIND_TRACED, type, handle);
  if (!value) return NULL;
  trace->references++;
  value->trace = trace;
  return value;
}

sw_value swi_traced(swi_trace *trace, const swi_node *node) {
  if (!node) return swi_poison();
  sw_value handle;
  swi_operand *value = new_traced(trace, node->type, &handle);
  if (value) value->node = node;
  return handle;
}

sw_value swi_trace_literal(sw_dtype dtype, swi_scalar value) {
  return swi_traced(innermost, swi_graph_add_literal(innermost->graph, dtype, value));
}

static swi_node *use_at(swi_trace *trace, swi_bare_input *input, sw_dtype dtype) {
  swi_type type = *input->type;
  type.dtype = dtype;
  if (!input->uses[dtype]) input->uses[dtype] = swi_graph_new_input(trace->graph, &type);
  return input->uses[dtype];
}

sw_value swi_trace_use_bare(const swi_operand *input, sw_dtype dtype) {
  swi_trace *owner = input->trace;
  return swi_traced(owner, use_at(owner, &owner->bare_inputs.items[input->input], dtype));
}

sw_value swi_trace_as_bare(sw_value x, sw_dtype storage) {
  const swi_operand *typed = swi_operand_of(x);
  if (!typed) return swi_poison();
  swi_trace *owner = typed->trace;
  swi_type type = *typed->type;
  type.dtype = storage;
  const swi_type *shared = swi_graph_intern(owner->graph, &type);
  if (!shared) return swi_poison();
  sw_value handle;
  swi_operand *bare = new_traced(owner, shared, &handle);
  if (bare) {
    bare->bare = true;
    bare->node = typed->node;
  }
  return handle;
}

sw_value swi_trace_as_typed(const swi_operand *bare) { return swi_traced(bare->trace, bare->node); }

/* The node of the innermost trace for a typed operand, which it captures if that is from outside.
 */
static const swi_node *node_of(sw_value x) {
  swi_trace *trace = innermost;
  const swi_operand *operand = swi_operand_of(x);
  if (!operand) return NULL;
  const swi_node *node = operand->node;
  if (node && operand->trace == trace) return node;
  if (node && node->kind == SWI_NODE_LITERAL)
    return swi_graph_add_literal(trace->graph, node->type->dtype, node->literal);

  node = swi_map_find(&trace->capture_nodes, swi_capture_key(x), NULL, NULL);
  if (node) return node;
  /* After a failure the input is not listed, so that the inputs and captures stay in step. */
  swi_node *input = swi_graph_new_input(trace->graph, operand->type);
  if (!input || !SWI_PUSH(&trace->captures, x)) return NULL;
  if (!SWI_PUSH(&trace->graph->inputs, input)) {
    trace->captures.count--;
    return NULL;
  }
  swi_retain(x);
  trace->graph->n_captures++;
  return swi_map_add(&trace->capture_nodes, swi_capture_key(x), input) ? input : NULL;
}

sw_value swi_trace_lift(sw_value x) {
  return innermost && sw_kind_of(x) == SW_KIND_ARRAY ? swi_traced(innermost, node_of(x)) : x;
}

const char *swi_ask_location(void) {
  bool asks = swi_current.locate && !swi_current.location;
  return asks ? swi_current.locate(swi_current.locate_data) : NULL;
}

sw_status swi_trace_record(swi_prim prim, const swi_params *params, int n_in, const sw_value *in,
                           sw_value *out) {
  assert(innermost);
  const swi_node *few[8];
  const swi_node **nodes = n_in <= 8 ? few : swi_scratch((size_t)n_in, sizeof(swi_node *));
  if (!nodes) return swi_failure();
  for (int i = 0; i < n_in; i++) {
    nodes[i] = node_of(in[i]);
    if (!nodes[i]) return swi_failure();
  }
  bool fallible = swi_has_trait(prim, SWI_TRAIT_FALLIBLE);
  const char *outer = swi_enter_location(fallible ? swi_ask_location() : NULL);
  const swi_stmt *stmt = swi_graph_add_stmt(innermost->graph, prim, params, n_in, nodes);
  swi_leave_location(outer);
  swi_recorded recorded = {stmt, swi_current.call};
  if (!stmt || !SWI_PUSH(&innermost->log, recorded)) return swi_failure();
  for (int i = 0; i < stmt->n_out; i++) {
    out[i] = swi_traced(innermost, &stmt->out[i]);
    SWI_TRY(sw_check(out[i]));
  }
  return SW_OK;
}

/* Beginning */

static sw_value add_input(swi_trace *trace, const swi_operand *abstract) {
  swi_graph *graph = trace->graph;
  if (!abstract->bare) return swi_traced(trace, swi_graph_add_input(graph, abstract->type));
  swi_bare_input input = {.type = abstract->type, .position = graph->inputs.count};
  if (!SWI_PUSH(&trace->bare_inputs, input) || !SWI_PUSH(&graph->inputs, NULL)) return swi_poison();
  sw_value handle;
  swi_operand *value = new_traced(trace, abstract->type, &handle);
  if (value) {
    value->bare = true;
    value->input = trace->bare_inputs.count - 1;
  }
  return handle;
}

static sw_value add_inputs(swi_trace *trace) {
  swi_values leaves;
  SWI_NEED(swi_flatten(trace->argument, &leaves));
  for (int i = 0; i < leaves.count; i++)
    if (sw_kind_of(leaves.items[i]) == SW_KIND_ABSTRACT)
      leaves.items[i] = add_input(trace, swi_typed_of(leaves.items[i]));
  return swi_unflatten(trace->argument, leaves.items);
}

swi_trace *swi_trace_begin(sw_value argument, sw_value *traced_argument) {
  int depth = innermost ? innermost->depth + 1 : 0;
  if (depth == MAX_TRACE_DEPTH) {
    swi_record(SW_ERR_LIMIT, "traces nest deeper than the limit of %d", MAX_TRACE_DEPTH);
    return NULL;
  }
  swi_trace *trace = swi_failed(argument) ? NULL : swi_calloc(1, sizeof *trace);
  if (!trace) return NULL;
  trace->outer = innermost;
  trace->references = 1;
  trace->depth = depth;
  trace->argument = swi_retain(argument);
  trace->graph = swi_graph_new();
  trace->open = true;
  innermost = trace;
  if (swi_current.device_pinned) swi_trace_pin(swi_current.device);

  *traced_argument = trace->graph ? add_inputs(trace) : swi_poison();
  if (!swi_failed(*traced_argument)) return trace;
  swi_trace_abort(trace);
  return NULL;
}

void swi_trace_abort(swi_trace *trace) {
  if (!trace) return;
  /* Another thread's stack still points to it, so it must stay. */
  if (trace->open && !swi_trace_is_open(trace)) return;
  /* Whoever began the inner ones frees them. */
  for (; trace->open; innermost = innermost->outer) innermost->open = false;
  swi_trace_release(trace);
}

void swi_trace_release(swi_trace *trace) {
  if (!trace || --trace->references) return;
  for (int i = 0; i < trace->captures.count; i++) swi_release(trace->captures.items[i]);
  swi_knowledge_free(trace->knowledge);
  swi_free(trace->captures.items);
  swi_free(trace->bare_inputs.items);
  swi_free(trace->log.items);
  swi_map_free(&trace->capture_nodes);
  swi_graph_release(trace->graph);
  swi_release(trace->argument);
  swi_free(trace);
}

/* Ending */

/* The narrowest dtype that holds all the uses. Integers come as floats only if they have no use as
 * integers: an NA among them then becomes NaN, where otherwise it is refused. */
static sw_dtype upload_dtype(const swi_bare_input *input) {
  sw_dtype upload = SW_NO_DTYPE;
  for (sw_dtype dtype = SW_BOOL; dtype <= SW_F64; dtype++) {
    if (!input->uses[dtype] || (upload && swi_is_float(dtype) && !swi_is_float(upload))) continue;
    upload = swi_join_dtypes(upload, dtype);
    if (!upload) return input->type->dtype == SW_U64 ? SW_U64 : SW_I64;
  }
  if (upload) return upload;
  /* An NA must do no harm in a column of data that is not used. */
  bool is_column = swi_r_convention() && input->type->dtype == SW_I32 && input->type->rank > 0;
  return swi_default_dtype(is_column ? SW_FLOAT : sw_dtype_category(input->type->dtype));
}

/* Gives each bare input its dtype, and derives its other uses at the head of the graph. */
static sw_status settle_bare_inputs(swi_trace *trace) {
  swi_graph *graph = trace->graph;
  int recorded = graph->stmts.count;
  for (int i = 0; i < trace->bare_inputs.count; i++) {
    swi_bare_input *input = &trace->bare_inputs.items[i];
    const swi_node *source = use_at(trace, input, upload_dtype(input));
    if (!source) return swi_failure();
    graph->inputs.items[input->position] = source;
    for (sw_dtype dtype = SW_BOOL; dtype <= SW_F64; dtype++) {
      swi_node *use = input->uses[dtype];
      if (use && use != source && !swi_graph_derive_input(graph, use, source)) return swi_failure();
    }
  }
  swi_rotate(graph->stmts.items, graph->stmts.count, recorded, sizeof(swi_stmt *));
  return SW_OK;
}

static sw_dtype hinted_dtype(const swi_operand *output, sw_value hint) {
  if (!output->bare || sw_kind_of(hint) != SW_KIND_ABSTRACT) return SW_NO_DTYPE;
  sw_dtype dtype = sw_peek_dtype(hint);
  /* Between two bare values the higher category wins. */
  if (sw_bare_storage(hint) && sw_dtype_category(dtype) < sw_dtype_category(output->type->dtype))
    return SW_NO_DTYPE;
  return swi_bare_suits(output, dtype) ? dtype : SW_NO_DTYPE;
}

/* The item of `hint` that corresponds to one of `list`: by name if it has that, else by position.
 */
static sw_value hint_for(const swi_list *list, int position, const swi_list *hint) {
  if (!hint || hint->count != list->count) return SWI_NOTHING;
  bool renamed =
      list->names && hint->names && strcmp(list->names[position], hint->names[position]) != 0;
  int found = renamed ? swi_list_find(hint, list->names[position]) : position;
  return hint->items[found < 0 ? position : found];
}

static sw_status add_outputs(swi_graph *graph, sw_value result, sw_value hint) {
  if (sw_kind_of(result) == SW_KIND_NULL) return SW_OK;
  const swi_list *list = swi_as_list(result);
  for (int i = 0; list && i < list->count; i++)
    SWI_TRY(add_outputs(graph, list->items[i], hint_for(list, i, swi_as_list(hint))));
  if (list) return SW_OK;
  const swi_operand *output = swi_operand_of(result);
  if (!output) return swi_failure();
  const swi_node *node = node_of(swi_convert(result, hinted_dtype(output, hint)));
  return swi_graph_add_output(graph, node) ? SW_OK : swi_failure();
}

static sw_value finish(swi_trace *trace, sw_value result, sw_value hint) {
  if (swi_failed(result)) return result;
  if (trace != innermost)
    return swi_error(SW_ERR_STALE, trace->open ? "a trace begun inside this one has not ended"
                                               : "the trace has been abandoned");
  swi_graph *graph = trace->graph;
  if (add_outputs(graph, result, hint) != SW_OK) {
    if (swi_as_list(result))
      swi_add_context("%s of the result", swi_leaf_name(result, graph->outputs.count).text);
    else
      swi_add_context("the result");
    return swi_poison();
  }
  SWI_NEED(settle_bare_inputs(trace));
  assert(graph->n_captures == trace->captures.count);
  swi_closed trees = {.in_tree = trace->argument,
                      .out_tree = swi_abstract_tree(result, NULL),
                      .pinned = {trace->pinned[0], trace->pinned[1]}};
  SWI_NEED(sw_check(trees.out_tree));
  return swi_closed_new(swi_graph_retain(graph), trace->captures.items, &trees);
}

sw_value swi_trace_end(swi_trace *trace, sw_value result, sw_value hint) {
  sw_scope scope = sw_open();
  sw_value closed = sw_close_with(scope, finish(trace, result, hint));
  swi_trace_abort(trace);
  return closed;
}
