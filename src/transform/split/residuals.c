/* Choosing what the known part of a derivative saves for the linear part. In a loop each residual
 * is stacked over the steps, so the less the better: what is cheap is rematerialised, that is,
 * computed again from what is saved anyway.
 *
 *   a = exp(x); b = a * 2; dy = scale(dx, a) + scale(dx, b)      saves `a` alone
 */
#include <string.h>

#include "transform/part.h"
#include "transform/split/split.h"

typedef struct {
  const swi_graph *graph;
  const swi_facts *linear;  /* per node, as are the rest */
  swi_variation *variation; /* of a known node */
  bool *needed;             /* the linear part reads it */
  bool *available;          /* the linear part can have it without saving more */
} plan;

static bool is_linear(const plan *p, const swi_stmt *stmt) {
  return stmt->n_out > 0 && p->linear[stmt->out[0].id];
}

/* Outside loops nothing is gained by what stays the same, so all but the captures counts as
 * varying. */
static swi_variation *variation_in(const swi_joint *joint, const swi_variation *given) {
  const swi_graph *graph = joint->graph;
  swi_variation *variation = swi_new_facts(given ? graph->inputs.count : graph->n_nodes);
  if (!variation) return NULL;
  if (given) return swi_find_variation(graph, memcpy(variation, given, (size_t)joint->n_in));
  memset(variation, SWI_VARYING, (size_t)graph->n_nodes);
  for (int i = joint->n_in; i < graph->inputs.count; i++)
    variation[graph->inputs.items[i]->id] = SWI_STEADY;
  return variation;
}

/* Whether a statement's operands are a better thing to save than its results. */
static bool prefers_operands(const plan *p, const swi_stmt *stmt) {
  if (swi_generates(stmt) || p->variation[stmt->out[0].id] != SWI_VARYING) return true;
  switch (stmt->prim) {
  case SWI_RESHAPE:
  case SWI_TRANSPOSE:
  case SWI_NEGATE:
  case SWI_STOP_GRADIENT: return true;
  case SWI_DYNAMIC_SLICE:
  case SWI_GATHER: return p->variation[stmt->in[0]->id] == SWI_STEADY;
  default: return false;
  }
}

/* Whether computing a statement again costs about as little as storing and loading its result. */
static bool is_cheap(const plan *p, const swi_stmt *stmt, bool in_scan) {
  switch (stmt->prim) {
  case SWI_ADD:
  case SWI_SUB:
  case SWI_MUL:
  case SWI_PMAX:
  case SWI_PMIN:
  case SWI_SIGN:
  case SWI_IFELSE:
  case SWI_CONVERT:
  case SWI_AND:
  case SWI_OR:
  case SWI_NOT: return true;
  /* Not of an array that a loop further out would have to save whole. */
  case SWI_SLICE: return in_scan && p->variation[stmt->in[0]->id] == SWI_VARYING;
  default: return swi_prims[stmt->prim].cls == SWI_CLASS_PREDICATE;
  }
}

static void find_needed(plan *p, const swi_joint *joint) {
  for (int i = 0; i < joint->n_d_out; i++) p->needed[joint->d_out[i]->id] = true;
  for (int s = p->graph->stmts.count - 1; s >= 0; s--) {
    const swi_stmt *stmt = p->graph->stmts.items[s];
    bool needed = false;
    for (int i = 0; i < stmt->n_out; i++) needed |= p->needed[stmt->out[i].id];
    if (!needed || !(is_linear(p, stmt) || prefers_operands(p, stmt))) continue;
    for (int i = 0; i < stmt->n_in; i++) p->needed[stmt->in[i]->id] = true;
  }
}

static void save_if_needed(plan *p, const swi_node *node, swi_residuals *residuals) {
  if (!p->needed[node->id]) return;
  residuals->nodes[residuals->count++] = node;
  p->available[node->id] = true;
}

static bool has_operands(const plan *p, const swi_stmt *stmt) {
  for (int i = 0; i < stmt->n_in; i++)
    if (stmt->in[i]->kind != SWI_NODE_LITERAL && !p->available[stmt->in[i]->id]) return false;
  return true;
}

sw_status swi_choose_residuals(const swi_joint *joint, int first_at_hand,
                               const swi_variation *variation, swi_residuals *residuals) {
  const swi_graph *graph = joint->graph;
  swi_facts *tangents = swi_new_facts(graph->inputs.count);
  if (!tangents) return swi_failure();
  for (int i = 0; i < joint->n_d_in; i++) tangents[joint->n_in + i] = true;
  size_t n_nodes = (size_t)graph->n_nodes;
  plan p = {graph, swi_find_linear(graph, tangents), variation_in(joint, variation),
            swi_new_flags(graph->n_nodes), swi_new_flags(graph->n_nodes)};
  *residuals = (swi_residuals){0, swi_scratch(n_nodes, sizeof *residuals->nodes)};
  if (!p.linear || !p.variation || !p.needed || !p.available || !residuals->nodes)
    return swi_failure();
  find_needed(&p, joint);

  for (int i = 0; i < graph->inputs.count; i++) {
    if (i < first_at_hand)
      save_if_needed(&p, graph->inputs.items[i], residuals);
    else
      p.available[graph->inputs.items[i]->id] = true;
  }
  bool in_scan = first_at_hand > 0;
  for (int s = 0; s < graph->stmts.count; s++) {
    const swi_stmt *stmt = graph->stmts.items[s];
    if (stmt->n_out == 0 || is_linear(&p, stmt)) continue;
    bool again =
        (prefers_operands(&p, stmt) || is_cheap(&p, stmt, in_scan)) && has_operands(&p, stmt);
    for (int i = 0; i < stmt->n_out; i++) {
      if (again)
        p.available[stmt->out[i].id] = true;
      else
        save_if_needed(&p, &stmt->out[i], residuals);
    }
  }
  return SW_OK;
}
