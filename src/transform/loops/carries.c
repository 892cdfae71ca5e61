/* Escape analysis of a carry: whether a step does with it only what a rule can account for.
 *
 *   a1 = update(a0, u, i); a2 = if (p) { update(a1, v, j) } else { a1 }     versions of a0
 *   sum(a1),  or  if (p) { a1 } else { b }                                   it escapes
 */
#include "transform/loops/rules.h"

typedef struct {
  swi_use_test use;
  const swi_site *next;
} pursuit;

static void mark(const swi_subgraph *region, const swi_node *node, bool is_version) {
  swi_facts_of(region, node)->marked = is_version;
}

static bool gives_version(const swi_subgraph *region, int output) {
  return swi_is_version(region, region->flow->graph->outputs.items[output]);
}

static bool follow(pursuit *p, const swi_subgraph *region);

static bool follow_nested(pursuit *p, const swi_site *site) {
  const swi_stmt *stmt = site->stmt;
  swi_nesting nesting = swi_nesting_of(stmt);
  int first_capture = nesting.n_selectors + nesting.n_carry + nesting.n_stacks;
  for (int i = nesting.n_carry; i < first_capture; i++)
    if (swi_is_version(site->region, stmt->in[i])) return false;
  for (int g = 0; g < nesting.count; g++) {
    const swi_subgraph *inner = &site->inner[g];
    for (int i = nesting.n_selectors; i < stmt->n_in; i++)
      mark(inner, inner->flow->graph->inputs.items[i - nesting.n_selectors],
           swi_is_version(site->region, stmt->in[i]));
    if (!follow(p, inner) || (g < nesting.n_tests && gives_version(inner, 0))) return false;
  }
  /* Whichever way a result comes about, it must be a version in all or in none. */
  for (int i = 0; i < stmt->n_out; i++) {
    bool expected = nesting.loops ? i < nesting.n_carry && swi_is_version(site->region, stmt->in[i])
                                  : gives_version(&site->inner[0], i);
    if (gives_version(&site->inner[nesting.count - 1], i) != expected) return false;
    mark(site->region, &stmt->out[i], expected);
  }
  return true;
}

static bool follow(pursuit *p, const swi_subgraph *region) {
  for (int s = 0; s < region->flow->graph->stmts.count; s++) {
    const swi_site *site = p->next++;
    const swi_stmt *stmt = site->stmt;
    if (site->inner) {
      if (!follow_nested(p, site)) return false;
      continue;
    }
    bool uses = false;
    for (int i = 0; i < stmt->n_in; i++) uses |= swi_is_version(region, stmt->in[i]);
    swi_use use = uses ? p->use(site) : SWI_READS;
    if (use == SWI_ESCAPES) return false;
    for (int i = 0; i < stmt->n_out; i++) mark(region, &stmt->out[i], use == SWI_PASSES_ON);
  }
  return true;
}

bool swi_follow_carry(const swi_graph_loop *loop, int carry, swi_use_test use) {
  const swi_graph *body = loop->body.flow->graph;
  for (int i = 0; i < body->inputs.count; i++) mark(&loop->body, body->inputs.items[i], i == carry);
  if (!follow(&(pursuit){use, loop->sites}, &loop->body)) return false;
  for (int i = 0; i < body->outputs.count; i++)
    if (gives_version(&loop->body, i) != (i == carry)) return false;
  return true;
}

static swi_use use_of_array(const swi_site *site) {
  if (!swi_is_access(site)) return SWI_ESCAPES;
  if (site->stmt->prim == SWI_DYNAMIC_SLICE) return SWI_READS;
  return swi_is_version(site->region, site->stmt->in[1]) ? SWI_ESCAPES : SWI_PASSES_ON;
}

bool swi_follow_array(const swi_graph_loop *loop, int carry) {
  const swi_type *type = loop->stmt->out[carry].type;
  return type->rank > 0 && type->rank < SWI_MAX_RANK - 1 && swi_element_count(type) > 0 &&
         swi_follow_carry(loop, carry, use_of_array);
}

swi_use swi_use_of_sum(const swi_site *site) {
  const swi_stmt *stmt = site->stmt;
  unsigned versions = 0;
  for (int i = 0; i < stmt->n_in && i < 3; i++)
    versions |= (unsigned)swi_is_version(site->region, stmt->in[i]) << i;
  switch (stmt->prim) {
  case SWI_ADD: return versions != 3 ? SWI_PASSES_ON : SWI_ESCAPES;
  case SWI_BROADCAST: return swi_element_count(stmt->out->type) == 1 ? SWI_PASSES_ON : SWI_ESCAPES;
  case SWI_RESHAPE:
  case SWI_SUB: return versions == 1 ? SWI_PASSES_ON : SWI_ESCAPES;
  case SWI_IFELSE: return versions == 6 ? SWI_PASSES_ON : SWI_ESCAPES;
  default: return SWI_ESCAPES;
  }
}

sw_value swi_empty_sum(const swi_type *type) {
  return swi_fill(type, swi_scalar_of(-0.0, type->dtype));
}

int swi_count_uses(const swi_graph *graph, const swi_node *node) {
  int count = 0;
  for (int s = 0; s < graph->stmts.count; s++)
    for (int i = 0; i < graph->stmts.items[s]->n_in; i++)
      count += graph->stmts.items[s]->in[i] == node;
  for (int i = 0; i < graph->outputs.count; i++) count += graph->outputs.items[i] == node;
  return count;
}

bool swi_recurs(const swi_graph_loop *loop) {
  for (int i = 0; i < loop->nesting.n_carry; i++)
    if (swi_is_read(loop, i) && !swi_follow_carry(loop, i, swi_use_of_sum)) return true;
  return false;
}
