/* Checking that a graph is well formed. */
#include "base/error.h"
#include "ir/graph.h"
#include "ir/nesting.h"

#define malformed(...) swi_fail(SW_ERR_BACKEND, "malformed graph: " __VA_ARGS__)

/* `made` holds each node under its id, from where it is made. */
static sw_status define(const swi_graph *graph, const swi_node **made, const swi_node *node) {
  if (node->id < 0 || node->id >= graph->n_nodes || made[node->id])
    return malformed("node %d is made twice, or in another graph", node->id);
  made[node->id] = node;
  return SW_OK;
}

static sw_status use(const swi_graph *graph, const swi_node **made, const swi_node *node) {
  bool known = node->id >= 0 && node->id < graph->n_nodes &&
               (node->kind == SWI_NODE_LITERAL ? !made[node->id] : made[node->id] == node);
  return known ? SW_OK : malformed("node %d is used before it is made", node->id);
}

static sw_status verify_stmt(const swi_graph *graph, const swi_node **made, const swi_stmt *stmt,
                             swi_arena *arena) {
  const char *name = swi_prims[stmt->prim].name;
  if (stmt->n_out != swi_result_count(stmt->prim, stmt->params, stmt->n_in))
    return malformed("%s has %d results", name, stmt->n_out);
  const swi_type **operands = swi_arena_alloc(arena, (size_t)stmt->n_in, sizeof(swi_type *));
  swi_type *results = swi_arena_alloc(arena, (size_t)stmt->n_out, sizeof *results);
  if (!operands || !results) return swi_failure();

  for (int i = 0; i < stmt->n_in; i++) {
    SWI_TRY(use(graph, made, stmt->in[i]));
    operands[i] = stmt->in[i]->type;
  }
  SWI_TRY(swi_infer(stmt->prim, stmt->params, stmt->n_in, operands, results));
  for (int i = 0; i < stmt->n_out; i++) {
    const swi_node *node = &stmt->out[i];
    if (node->kind != SWI_NODE_RESULT || node->stmt != stmt ||
        !swi_same_type(node->type, &results[i]))
      return malformed("result %d of %s should be %s", i, name, swi_type_name(&results[i]).text);
    SWI_TRY(define(graph, made, node));
  }
  swi_graph *inner[SWI_MAX_SUBGRAPHS];
  for (int i = swi_subgraphs(stmt, inner); i--;) SWI_TRY(swi_graph_verify(inner[i]));
  return SW_OK;
}

static sw_status verify_nodes(const swi_graph *graph, const swi_node **made) {
  if (graph->n_captures < 0 || graph->n_captures > graph->inputs.count)
    return malformed("%d captures among %d inputs", graph->n_captures, graph->inputs.count);
  for (int i = 0; i < graph->inputs.count; i++) {
    if (graph->inputs.items[i]->kind != SWI_NODE_INPUT) return malformed("input %d is none", i);
    SWI_TRY(define(graph, made, graph->inputs.items[i]));
  }
  for (int i = 0; i < graph->stmts.count; i++) {
    swi_arena arena = {0};
    sw_status status = verify_stmt(graph, made, graph->stmts.items[i], &arena);
    swi_arena_free(&arena);
    SWI_TRY(status);
  }
  for (int i = 0; i < graph->outputs.count; i++) SWI_TRY(use(graph, made, graph->outputs.items[i]));
  return SW_OK;
}

sw_status swi_graph_verify(const swi_graph *graph) {
  const swi_node **made = swi_calloc((size_t)graph->n_nodes, sizeof(swi_node *));
  if (!made) return swi_failure();
  sw_status status = verify_nodes(graph, made);
  swi_free(made);
  return status;
}
