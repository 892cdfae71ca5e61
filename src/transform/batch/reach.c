/* Which results of a branch or loop the mapped operands reach. Flags only ever rise, and a
 * sub-graph is walked again only when one of its inputs has, so nested loops do not multiply the
 * cost. */
#include "ir/nesting.h"
#include "runtime/handle.h"
#include "transform/batch/rules.h"

typedef struct reach {
  bool *flags;   /* by node id */
  bool *results; /* of the statement; kept with its first sub-graph */
  bool walked, diverges;
  struct reach **inner; /* per statement, for its sub-graphs */
} reach;

static bool raise_flag(bool *flag, bool value) {
  bool rose = value && !*flag;
  *flag |= value;
  return rose;
}

static bool follow_control(reach **place, const swi_stmt *stmt, const bool *operands,
                           const bool *by_node);

static bool walk(reach *r, const swi_graph *graph) {
  r->walked = true;
  for (int i = 0; i < graph->stmts.count; i++) {
    const swi_stmt *stmt = graph->stmts.items[i];
    swi_graph *graphs[2];
    bool any = false;
    for (int j = 0; j < stmt->n_in; j++) any |= r->flags[stmt->in[j]->id];
    bool nested = any && swi_subgraphs(stmt, graphs);
    if (nested && !follow_control(&r->inner[i], stmt, NULL, r->flags)) return false;
    for (int j = 0; j < stmt->n_out; j++)
      r->flags[stmt->out[j].id] = nested ? r->inner[i]->results[j] : any;
  }
  return true;
}

static reach *new_state(const swi_stmt *stmt, swi_graph *const *graphs, int count) {
  reach *state = swi_scratch(2, sizeof *state);
  for (int i = 0; state && i < count; i++) {
    state[i].flags = swi_scratch((size_t)graphs[i]->n_nodes + (size_t)stmt->n_out, sizeof(bool));
    state[i].inner = swi_scratch((size_t)graphs[i]->stmts.count, sizeof(reach *));
    if (!state[i].flags || !state[i].inner) return NULL;
    state[i].results = state[i].flags + graphs[i]->n_nodes;
  }
  return state;
}

/* The operands' flags come by position, or else by node id. */
static bool follow_control(reach **place, const swi_stmt *stmt, const bool *operands,
                           const bool *by_node) {
  swi_graph *graphs[2];
  int count = swi_subgraphs(stmt, graphs), skip = stmt->prim == SWI_IF,
      n_carry = swi_nesting_of(stmt).n_carry;
  if (!*place) *place = new_state(stmt, graphs, count);
  reach *state = *place;
  if (!state) return false;
  if (skip) state->diverges = operands ? operands[0] : by_node[stmt->in[0]->id];

  for (bool again = true; again;) {
    again = false;
    for (int g = 0; g < count; g++) {
      bool rose = !state[g].walked;
      for (int i = skip; i < stmt->n_in; i++) {
        bool flag = operands ? operands[i] : by_node[stmt->in[i]->id];
        if (i < n_carry) flag = state->results[i] |= flag;
        rose |= raise_flag(&state[g].flags[graphs[g]->inputs.items[i - skip]->id], flag);
      }
      if (rose && !walk(&state[g], graphs[g])) return false;
      bool is_cond = stmt->prim == SWI_WHILE && g == 0;
      if (is_cond) state->diverges |= state->flags[graphs[0]->outputs.items[0]->id];
      for (int i = 0; !is_cond && i < stmt->n_out; i++) {
        bool flag = state->diverges || state[g].flags[graphs[g]->outputs.items[i]->id];
        again |= raise_flag(&state->results[i], flag) && i < n_carry;
      }
    }
  }
  return true;
}

bool *swi_mapped_results(const swi_stmt *stmt, const bool *mapped, bool *diverges) {
  reach *state = NULL;
  if (!follow_control(&state, stmt, mapped, NULL)) return NULL;
  *diverges = state->diverges;
  return state->results;
}
