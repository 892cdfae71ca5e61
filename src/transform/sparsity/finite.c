/* Strictness analysis. A node is *strict* if the result cannot be finite unless all its elements
 * are. Where the result is finite, a strict choice has therefore not chosen an infinity or NaN:
 *
 *   -sum(ifelse(sd == 0 & u == 0, Inf, -u^2 / sd^2))      ==>      -sum(-u^2 / sd^2)
 *
 * Densities are full of such choices. Without them a Hessian is cheaper, and that of a normal model
 * plainly does not depend on `u`. */
#include "transform/sparsity/finite.h"

#include <math.h>

#include "runtime/control.h"
#include "transform/retrace.h"
#include "transform/sparsity/maps.h"
#include "transform/values.h"

/* The analysis may enter a loop more than once, so it keeps out of those that nest deeper. */
enum { DEEPEST = 4 };

/* Whether the program says that no element is finite. */
static bool is_never_finite(const swi_node *node) {
  const swi_stmt *stmt = node->kind == SWI_NODE_RESULT ? node->stmt : NULL;
  sw_dtype dtype = node->type->dtype;
  if (swi_element_count(node->type) == 0) return false;
  if (node->kind == SWI_NODE_LITERAL) return !isfinite(swi_scalar_to_double(node->literal, dtype));
  switch (stmt ? stmt->prim : SWI_PRIM_COUNT) {
  case SWI_FILL: return !isfinite(swi_scalar_to_double(stmt->params->fill.value, dtype));
  case SWI_BROADCAST: return is_never_finite(stmt->in[0]);
  case SWI_CALL: return is_never_finite(stmt->params->call.graph->outputs.items[node - stmt->out]);
  default: return false;
  }
}

/* `strict` has a flag for each node of the statement's graph, here and below. */

/* The operand that a choice must have taken; 0 if it may have taken either. */
static int sure_choice(const swi_stmt *stmt, const bool *strict) {
  if (stmt->prim != SWI_IFELSE || !strict[stmt->out->id]) return 0;
  return is_never_finite(stmt->in[1]) ? 2 : is_never_finite(stmt->in[2]) ? 1 : 0;
}

static bool is_ruled_out(const swi_stmt *branch, bool taken, const bool *strict) {
  const swi_nodes *outputs = &swi_side_of(branch->params, taken)->outputs;
  for (int i = 0; i < outputs->count; i++)
    if (strict[branch->out[i].id] && is_never_finite(outputs->items[i])) return true;
  return false;
}

static bool is_entered(const swi_stmt *stmt) {
  if (stmt->n_out == 0 || (stmt->prim != SWI_IF && stmt->prim != SWI_SCAN)) return false;
  swi_nesting nesting = swi_nesting_of(stmt);
  return nesting.steps > 0 && nesting.graphs[0]->depth < DEEPEST &&
         nesting.graphs[nesting.count - 1]->depth < DEEPEST;
}

/* How many of its first operands hand any infinity or NaN on to the result. */
static int count_strict_operands(const swi_stmt *stmt) {
  switch (stmt->prim) {
  case SWI_ADD:
  case SWI_SUB:
  case SWI_MUL:
  case SWI_NEGATE:
  case SWI_SUM:
  case SWI_RESHAPE:
  case SWI_TRANSPOSE:
  case SWI_CONCATENATE: return stmt->n_in;
  case SWI_DIV: return 1;
  default: return 0;
  }
}

static bool *find_strict(const swi_graph *graph, const bool *outputs);

/* The flags of a sub-graph. A carry is strict after each step only if it is before it. */
static bool *find_strict_inside(const swi_stmt *stmt, const swi_graph *graph, const bool *strict) {
  bool *outputs = swi_new_flags(stmt->n_out), *inside = NULL;
  if (!outputs) return NULL;
  for (int i = 0; i < stmt->n_out; i++) outputs[i] = strict[stmt->out[i].id];
  for (bool settled = false; !settled;) {
    inside = find_strict(graph, outputs);
    settled = true;
    for (int i = 0; inside && i < swi_nesting_of(stmt).n_carry; i++) {
      if (outputs[i] && !inside[graph->inputs.items[i]->id]) settled = outputs[i] = false;
    }
  }
  return inside;
}

/* An operand is strict if it is in each sub-graph that may run. */
static sw_status flag_operands(const swi_stmt *stmt, bool *strict) {
  swi_nesting nesting = swi_nesting_of(stmt);
  bool *lax = swi_new_flags(stmt->n_in);
  if (!lax) return swi_failure();
  for (int g = 0; g < nesting.count; g++) {
    if (stmt->prim == SWI_IF && is_ruled_out(stmt, g == 0, strict)) continue;
    const swi_nodes *inputs = &nesting.graphs[g]->inputs;
    const bool *inside = find_strict_inside(stmt, nesting.graphs[g], strict);
    if (!inside) return swi_failure();
    for (int i = 0; i < inputs->count; i++)
      lax[nesting.n_selectors + i] |= !inside[inputs->items[i]->id];
  }
  for (int i = nesting.n_selectors; i < stmt->n_in; i++) strict[stmt->in[i]->id] |= !lax[i];
  return SW_OK;
}

/* In scratch memory; NULL on failure. */
static bool *find_strict(const swi_graph *graph, const bool *outputs) {
  bool *strict = swi_new_flags(graph->n_nodes);
  if (!strict) return NULL;
  for (int i = 0; i < graph->outputs.count; i++) strict[graph->outputs.items[i]->id] |= outputs[i];
  for (int s = graph->stmts.count - 1; s >= 0; s--) {
    const swi_stmt *stmt = graph->stmts.items[s];
    if (is_entered(stmt) && flag_operands(stmt, strict) != SW_OK) return NULL;
    if (sure_choice(stmt, strict)) strict[stmt->in[sure_choice(stmt, strict)]->id] = true;
    for (int i = count_strict_operands(stmt); i--;)
      strict[stmt->in[i]->id] |= strict[stmt->out->id];
  }
  return strict;
}

/* Rewriting */

static sw_status bind_unguarded(const swi_stmt *stmt, const sw_value *in, sw_value *out,
                                void *strict);

typedef struct {
  const swi_stmt *stmt;
  const sw_value *in;
  const bool *strict;
} branch;

static void bind_side(void *context, bool taken, sw_value *out) {
  const branch *b = context;
  const swi_graph *side = swi_side_of(b->stmt->params, taken);
  bool *inside = find_strict_inside(b->stmt, side, b->strict);
  if (!inside || swi_graph_walk(side, b->in + 1, out, bind_unguarded, inside) != SW_OK)
    swi_poison_all(b->stmt->n_out, out);
}

static sw_status bind_unguarded(const swi_stmt *stmt, const sw_value *in, sw_value *out,
                                void *strict) {
  if (sure_choice(stmt, strict)) {
    *out = in[sure_choice(stmt, strict)];
    return SW_OK;
  }
  if (!is_entered(stmt)) return swi_bind(stmt->prim, stmt->params, stmt->n_in, in, out);
  if (stmt->prim == SWI_SCAN) {
    bool *inside = find_strict_inside(stmt, stmt->params->scan.body, strict);
    return inside ? swi_retrace_nested(stmt, in, out, bind_unguarded, inside) : swi_failure();
  }
  /* A guard stays if it may be what makes a loop end. */
  branch b = {stmt, in, strict};
  bool must_hold = is_ruled_out(stmt, false, strict);
  if (swi_may_not_end(stmt) || !(must_hold || is_ruled_out(stmt, true, strict)))
    return swi_if(in[0], stmt->n_out, bind_side, &b, out);
  bind_side(&b, must_hold, out);
  return swi_check_values(stmt->n_out, out);
}

static void bind_function(void *context, const sw_value *in, sw_value *out) {
  const swi_closed *f = context;
  const sw_value *operands = swi_closed_operands(f, in);
  bool *strict = operands ? find_strict(f->graph, &(bool){true}) : NULL;
  if (!strict || swi_graph_walk(f->graph, operands, out, bind_unguarded, strict) != SW_OK)
    *out = swi_poison();
}

sw_value swi_assume_finite(const swi_closed *f) {
  return swi_trace_like(f, bind_function, (void *)f);
}
