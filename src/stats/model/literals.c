/* Generated code is cached by its text, and a literal is part of that. A binding cannot tell a
 * count that the data has given from a number in the program, so the likely ones become constants:
 *
 *   scan(level = 1120) {...}, 37 * log(rate)    ==>    scan(level = a) {...}, b * log(rate)
 *
 * Those are the first values of a scan's carries, and whole numbers and halves beyond 2. The rest
 * stay, since the simplifier profits from small numbers and exponents, and other fractions are the
 * library's own coefficients. So do the literals inside loops, on which index arithmetic rests. */
#include "stats/model/literals.h"

#include <math.h>

#include "ir/nesting.h"
#include "runtime/bind.h"
#include "transform/values.h"

typedef struct {
  const swi_closed *closed;
  const bool *is_exponent; /* by node id */
} lifting;

static bool may_be_data(const swi_stmt *stmt, int operand, const bool *is_exponent) {
  const swi_node *node = stmt->in[operand];
  if (node->kind != SWI_NODE_LITERAL || node->type->dtype != SW_F64) return false;
  double x = node->literal.f64;
  if (!isfinite(x) || x == 0) return false;
  if (stmt->prim == SWI_SCAN) return operand < swi_nesting_of(stmt).n_carry;
  if (stmt->prim == SWI_POW ? operand == 1 : stmt->n_out != 1 || is_exponent[stmt->out->id])
    return false;
  return fabs(x) > 2 && 2 * x == trunc(2 * x);
}

static sw_status bind_lifted(const swi_stmt *stmt, const sw_value *in, sw_value *out,
                             void *context) {
  sw_value *operands = swi_new_values(stmt->n_in);
  if (!operands) return swi_failure();
  for (int i = 0; i < stmt->n_in; i++) {
    bool lifts = may_be_data(stmt, i, ((const lifting *)context)->is_exponent);
    operands[i] = lifts ? sw_array(&stmt->in[i]->literal.f64, SW_F64, SW_NONE) : in[i];
  }
  return swi_bind(stmt->prim, stmt->params, stmt->n_in, operands, out);
}

static void bind_graph(void *context, const sw_value *in, sw_value *out) {
  const swi_closed *closed = ((const lifting *)context)->closed;
  const sw_value *operands = swi_closed_operands(closed, in);
  if (!operands || swi_graph_walk(closed->graph, operands, out, bind_lifted, context) != SW_OK)
    swi_poison_all(closed->graph->outputs.count, out);
}

static sw_value lift_literals(const swi_closed *closed) {
  bool *is_exponent = closed ? swi_new_flags(closed->graph->n_nodes) : NULL;
  if (!is_exponent) return swi_poison();
  const swi_graph *graph = closed->graph;
  for (int s = 0; s < graph->stmts.count; s++) {
    const swi_stmt *stmt = graph->stmts.items[s];
    if (stmt->prim == SWI_POW && stmt->in[1]->kind != SWI_NODE_LITERAL)
      is_exponent[stmt->in[1]->id] = true;
  }
  int count = swi_own_inputs(graph);
  const swi_closed *lifted = swi_closed_of(
      swi_trace_flat(count, swi_abstract_nodes(graph->inputs.items, count), graph->outputs.count,
                     bind_graph, &(lifting){closed, is_exponent}));
  if (!lifted) return swi_poison();
  return swi_closed_new(swi_graph_retain(lifted->graph), lifted->captures, closed);
}

sw_value swi_lift_literals(sw_value graph) {
  return SWI_OP(NULL, lift_literals(swi_closed_of(graph)));
}
