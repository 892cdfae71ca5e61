/* Plans the fusion of producers into consumers: which results are stored.
 *
 *   e = exp(x); s = sum(e)               `e` is computed inside the sum's nest
 *   e = exp(x); s = sum(e); y = e / s    `e` is stored, or each exp would run twice
 *
 * A result is fused if each of its elements is then computed once: all its uses lead, through
 * elementwise operations, to one statement that reads each element once. The rest is stored, and
 * tile.c later shrinks most of what is stored to a few rows. */
#include "backend/native/lower/fusion.h"

#include "ir/dataflow.h"
#include "ir/nesting.h"

enum { NO_READER = 0, MANY_READERS = -1 };

bool swi_is_view(const swi_stmt *stmt) {
  swi_prim prim = stmt->prim;
  return swi_has_trait(prim, SWI_TRAIT_VIEW) || prim == SWI_DYNAMIC_SLICE ||
         prim == SWI_STOP_GRADIENT;
}

static bool is_update(const swi_stmt *stmt, const void *context) {
  (void)context;
  return swi_has_trait(stmt->prim, SWI_TRAIT_UPDATES);
}

int swi_updated_operands(const swi_stmt *stmt) {
  if (is_update(stmt, NULL)) return 1;
  swi_nesting nesting = swi_nesting_of(stmt);
  return !swi_stmt_any(stmt, is_update, NULL) ? 0 : nesting.loops ? nesting.n_carry : stmt->n_in;
}

static swi_facts *find_varying(swi_unit *unit, const swi_graph *graph, int n_varying) {
  swi_facts *inputs = SWI_UNIT_NEW(unit, swi_facts, graph->inputs.count);
  swi_facts *varies = SWI_UNIT_NEW(unit, swi_facts, graph->n_nodes);
  for (int i = 0; i < n_varying; i++) inputs[i] = true;
  if (!swi_flow_forward(&(swi_analysis){.is_whole = swi_any_statement}, graph, inputs, varies))
    swi_unit_abandon(unit);
  return varies;
}

/* Whether a statement reads each element of its operand at most once. */
static bool reads_once(const swi_stmt *stmt, int operand) {
  int64_t count = swi_element_count(stmt->in[operand]->type);
  switch (stmt->prim) {
  case SWI_BROADCAST: return count == swi_element_count(stmt->out->type);
  case SWI_GATHER: return operand == 1 && stmt->out->type->rank == 1;
  case SWI_SCATTER: return operand != 1 || stmt->out->type->rank == 1;
  case SWI_DOT_GENERAL: /* only in inner products */
    return stmt->out->type->rank == stmt->params->dot.lhs_batch.count;
  case SWI_SORT:
  case SWI_CONVOLUTION: return false;
  default:
    return !swi_has_trait(stmt->prim, SWI_TRAIT_NESTS) || operand < swi_nesting_of(stmt).n_carry;
  }
}

static void add_reader(int *reader, int by) {
  *reader = *reader == NO_READER || *reader == by ? by : MANY_READERS;
}

const swi_node_plan *swi_plan_fusion(swi_unit *unit, const swi_graph *graph, int n_varying) {
  int n = graph->stmts.count, n_readers = 0;
  swi_node_plan *plan = SWI_UNIT_NEW(unit, swi_node_plan, graph->n_nodes);
  const swi_facts *varies = find_varying(unit, graph, n_varying);
  /* Per node, a number for the one loop that would compute its elements. */
  int *reader = SWI_UNIT_NEW(unit, int, graph->n_nodes);

  for (int i = 0; i < graph->outputs.count; i++) {
    int id = graph->outputs.items[i]->id;
    add_reader(&reader[id], ++n_readers);
    plan[id].last_read = n;
  }
  for (int s = n - 1; s >= 0; s--) {
    const swi_stmt *stmt = graph->stmts.items[s];
    int result = stmt->n_out > 0 ? stmt->out->id : -1, by = ++n_readers;
    bool shared = result >= 0 && reader[result] == MANY_READERS;
    /* A mask in memory would cost more than comparing again. */
    if (swi_is_view(stmt) || (shared && swi_prims[stmt->prim].cls == SWI_CLASS_PREDICATE)) {
      if (shared) by = MANY_READERS;
    } else if (shared) {
      plan[result].stored = true;
    } else if (swi_is_elementwise(stmt->prim) && reader[result] != NO_READER) {
      by = reader[result];
    }

    int n_updated = swi_updated_operands(stmt);
    if (stmt->prim == SWI_RESHAPE && plan[result].updated) n_updated = 1;
    for (int i = 0; i < stmt->n_in; i++) {
      int id = stmt->in[i]->id;
      /* What is the same at every step stays apart, so that it can leave the loop. */
      bool invariant = result >= 0 && varies[result] && !varies[id];
      add_reader(&reader[id], reads_once(stmt, i) && !invariant ? by : MANY_READERS);
      plan[id].updated |= i < n_updated;
      if (plan[id].last_read < s) plan[id].last_read = s;
    }
  }
  return plan;
}
