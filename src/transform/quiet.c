/* Dropping prints and checks from a graph. */
#include "transform/quiet.h"

#include "ir/nesting.h"
#include "transform/part.h"

static const swi_node *copy_of(swi_graph *copy, const swi_node **nodes, const swi_node *node) {
  if (node->kind != SWI_NODE_LITERAL) return nodes[node->id];
  return swi_graph_add_literal(copy, node->type->dtype, node->literal);
}

static const swi_stmt *add_quietly(swi_graph *copy, const swi_stmt *stmt, const swi_node **in) {
  if (!stmt->effects) return swi_graph_add_stmt(copy, stmt->prim, stmt->params, stmt->n_in, in);
  swi_nesting nesting = swi_nesting_of(stmt);
  bool complete = true;
  for (int i = 0; i < nesting.count; i++) {
    nesting.graphs[i] = swi_drop_effects(nesting.graphs[i]);
    complete &= nesting.graphs[i] != NULL;
  }
  swi_params params = swi_renest(stmt, &nesting);
  const swi_stmt *added =
      complete ? swi_graph_add_stmt(copy, stmt->prim, &params, stmt->n_in, in) : NULL;
  for (int i = 0; i < nesting.count; i++) swi_graph_release(nesting.graphs[i]);
  return added;
}

static bool copy_quietly(const swi_graph *graph, swi_graph *copy) {
  const swi_node **nodes = swi_scratch((size_t)graph->n_nodes, sizeof *nodes);
  const swi_node **in = swi_scratch((size_t)swi_widest_statement(graph), sizeof *in);
  if (!nodes || !in) return false;
  copy->n_captures = graph->n_captures;
  for (int i = 0; i < graph->inputs.count; i++) {
    const swi_node *input = graph->inputs.items[i];
    nodes[input->id] = swi_graph_add_input(copy, input->type);
    if (!nodes[input->id]) return false;
  }
  for (int s = 0; s < graph->stmts.count; s++) {
    const swi_stmt *stmt = graph->stmts.items[s];
    if (swi_has_trait(stmt->prim, SWI_TRAIT_EFFECT)) continue;
    for (int i = 0; i < stmt->n_in; i++) {
      in[i] = copy_of(copy, nodes, stmt->in[i]);
      if (!in[i]) return false;
    }
    const char *outer = swi_enter_location(stmt->location);
    const swi_stmt *added = add_quietly(copy, stmt, in);
    swi_leave_location(outer);
    if (!added) return false;
    for (int i = 0; i < stmt->n_out; i++) nodes[stmt->out[i].id] = &added->out[i];
  }
  for (int i = 0; i < graph->outputs.count; i++) {
    const swi_node *output = copy_of(copy, nodes, graph->outputs.items[i]);
    if (!output || !swi_graph_add_output(copy, output)) return false;
  }
  return true;
}

swi_graph *swi_drop_effects(const swi_graph *graph) {
  if (!graph->effects) return swi_graph_retain((swi_graph *)graph);
  swi_graph *copy = swi_graph_new();
  if (!copy || copy_quietly(graph, copy)) return copy;
  swi_graph_release(copy);
  return NULL;
}
