/* Looking at a graph from outside the library: as text, or as a tree of plain values. */
#include <swage/graph.h>

#include "ir/print.h"
#include "runtime/bind.h"
#include "runtime/trace.h"
#include "runtime/tree.h"

static sw_value format(sw_value handle, sw_graph_style style, int width) {
  const swi_closed *closed = swi_closed_of(handle);
  swi_values leaves;
  if (!closed || swi_flatten(closed->in_tree, &leaves) != SW_OK) return swi_poison();
  if ((unsigned)style > SW_GRAPH_DOT) return swi_invalid("%d is no style", (int)style);
  sw_dtype *bare = swi_scratch((size_t)closed->graph->inputs.count, sizeof *bare);
  if (!bare) return swi_poison();
  for (int leaf = 0, input = 0; leaf < leaves.count; leaf++)
    if (sw_kind_of(leaves.items[leaf]) == SW_KIND_ABSTRACT)
      bare[input++] = sw_bare_storage(leaves.items[leaf]);

  swi_text text = {0};
  if (style == SW_GRAPH_DOT)
    swi_draw_graph(&text, closed->graph);
  else
    swi_print_graph(&text, closed->graph, bare, width > 0 ? width : 80);
  return swi_text_value(swi_text_take(&text));
}

sw_value sw_graph_format(sw_graph graph, sw_graph_style style, int width) {
  return SWI_OP("graph_format", format(SWI_VALUE_OF(graph), style, width));
}

/* Never a literal of the trace under way. */
static sw_value describe_scalar(sw_dtype dtype, swi_scalar value) {
  return sw_array(&value, dtype, SW_NONE);
}

static sw_value describe_ints(sw_ints list, int origin) {
  int64_t shifted[SWI_MAX_RANK];
  for (int i = 0; i < list.count; i++) shifted[i] = list.items[i] + origin;
  return sw_bare(shifted, SW_I64, SW_INTS(list.count));
}

static void call_graph(void *graph, const sw_value *in, sw_value *out) {
  (void)swi_graph_call(graph, in, out);
}

/* Outside its statement, a sub-graph's captures are inputs like the others. */
static sw_value describe_subgraph(swi_graph *graph) {
  return swi_trace_flat(graph->inputs.count,
                        swi_abstract_nodes(graph->inputs.items, graph->inputs.count),
                        graph->outputs.count, call_graph, graph);
}

static sw_value describe_field(const swi_field *field, const swi_params *params) {
  switch (field->kind) {
  case SWI_FIELD_BOOL: return sw_bool(SWI_FIELD(bool, params, field));
  case SWI_FIELD_INT: return sw_int(SWI_FIELD(int, params, field));
  case SWI_FIELD_AXIS: return sw_int((int64_t)SWI_FIELD(int, params, field) + swi_origin());
  case SWI_FIELD_SIZE: return sw_int(SWI_FIELD(int64_t, params, field));
  case SWI_FIELD_INTS: return describe_ints(SWI_FIELD(sw_ints, params, field), 0);
  case SWI_FIELD_AXES: return describe_ints(SWI_FIELD(sw_ints, params, field), swi_origin());
  case SWI_FIELD_DTYPE: {
    sw_dtype dtype = SWI_FIELD(sw_dtype, params, field);
    return dtype ? sw_text(sw_dtype_name(dtype)) : sw_null();
  }
  case SWI_FIELD_SCALAR: return sw_bare(&params->fill.value, params->fill.dtype, SW_NONE);
  case SWI_FIELD_TEXT: return sw_text(SWI_FIELD(char *, params, field));
  case SWI_FIELD_GRAPH: break;
  }
  return describe_subgraph(SWI_FIELD(swi_graph *, params, field));
}

/* Gives nodes their positions in the description, as it meets them. */
typedef struct {
  int *positions; /* by node id, from 1 */
  swi_values nodes;
} numbering;

static sw_value position_of(numbering *n, const swi_node *node) {
  if (!n->positions[node->id]) {
    bool literal = node->kind == SWI_NODE_LITERAL;
    sw_value items[] = {swi_abstract_new(node->type, false),
                        literal ? describe_scalar(node->type->dtype, node->literal) : sw_null()};
    n->nodes.items[n->nodes.count++] = sw_list(2, items, (const char *[]){"type", "literal"});
    n->positions[node->id] = n->nodes.count;
  }
  return sw_static_int(n->positions[node->id] - 1);
}

/* Of the nodes that `list` points to, or else of those in `array`. */
static sw_value positions_of(numbering *n, const swi_node *const *list, const swi_node *array,
                             int count) {
  sw_value *items = swi_new_values(count);
  for (int i = 0; items && i < count; i++) items[i] = position_of(n, list ? list[i] : &array[i]);
  return items ? sw_list(count, items, NULL) : swi_poison();
}

static sw_value describe_stmt(numbering *n, const swi_stmt *stmt) {
  enum { MOST_FIELDS = 12 };
  sw_value params[MOST_FIELDS];
  const char *names[MOST_FIELDS];
  int count = 0;
  for (const swi_field *field = swi_prims[stmt->prim].fields; field->name; field++, count++) {
    params[count] = describe_field(field, stmt->params);
    names[count] = field->name;
  }
  sw_value inputs = positions_of(n, stmt->in, NULL, stmt->n_in);
  sw_value items[] = {sw_text(swi_stmt_name(stmt)), inputs, sw_list(count, params, names),
                      positions_of(n, NULL, stmt->out, stmt->n_out)};
  return sw_list(4, items, (const char *[]){"primitive", "inputs", "params", "outputs"});
}

static sw_value describe(sw_value handle) {
  const swi_closed *closed = swi_closed_of(handle);
  if (!closed) return swi_poison();
  const swi_graph *graph = closed->graph;
  int own = swi_own_inputs(graph);
  numbering n = {swi_scratch((size_t)graph->n_nodes, sizeof(int)),
                 {0, swi_new_values(graph->n_nodes)}};
  sw_value *stmts = swi_new_values(graph->stmts.count);
  if (!n.positions || !n.nodes.items || !stmts) return swi_poison();

  sw_value inputs = positions_of(&n, graph->inputs.items, NULL, own);
  sw_value constants = graph->n_captures
                           ? positions_of(&n, graph->inputs.items + own, NULL, graph->n_captures)
                           : sw_list(0, NULL, NULL);
  for (int i = 0; i < graph->stmts.count; i++) stmts[i] = describe_stmt(&n, graph->stmts.items[i]);
  sw_value outputs = positions_of(&n, graph->outputs.items, NULL, graph->outputs.count);

  static const char *const names[] = {"nodes",      "inputs", "constants", "outputs",
                                      "statements", "values", "in_tree",   "out_tree"};
  sw_value items[] = {sw_list(n.nodes.count, n.nodes.items, NULL),
                      inputs,
                      constants,
                      outputs,
                      sw_list(graph->stmts.count, stmts, NULL),
                      sw_list(graph->n_captures, closed->captures, NULL),
                      closed->in_tree,
                      swi_output_tree(closed)};
  return sw_list(SWI_COUNT_OF(items), items, names);
}

sw_value sw_graph_describe(sw_graph graph) {
  return SWI_OP("graph_describe", describe(SWI_VALUE_OF(graph)));
}
