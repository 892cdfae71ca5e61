/* Following an array back through its updates. */
#include "ir/versions.h"

#include "ir/nesting.h"

/* The earliest version of `node` in its own graph. */
static const swi_node *first_version(const swi_node *node) {
  while (node->kind == SWI_NODE_RESULT) {
    int operand = node->stmt->prim == SWI_RESHAPE ? 0 : swi_updated_operand(node);
    if (operand < 0) break;
    node = node->stmt->in[operand];
  }
  return node;
}

/* The position of the input of which an output is a version, or -1. */
static int updated_input(const swi_graph *graph, int output) {
  const swi_node *last = graph->outputs.items[output], *first = first_version(last);
  if (first->kind != SWI_NODE_INPUT || first->type != last->type) return -1;
  int position = 0;
  while (graph->inputs.items[position] != first) position++;
  return position;
}

int swi_updated_operand(const swi_node *result) {
  const swi_stmt *stmt = result->stmt;
  if (!swi_has_trait(stmt->prim, SWI_TRAIT_UPDATES | SWI_TRAIT_NESTS)) return -1;
  if (stmt->prim == SWI_CALL || !swi_has_versions(result->type)) return -1;
  swi_nesting nesting = swi_nesting_of(stmt);
  if (nesting.count == 0) return 0;

  int output = (int)(result - stmt->out);
  if (nesting.loops && output >= nesting.n_carry) return -1;
  int input = updated_input(nesting.graphs[nesting.count - 1], output);
  if (input < 0 || input != (nesting.loops ? output : updated_input(nesting.graphs[0], output)))
    return -1;
  return nesting.n_selectors + input;
}
