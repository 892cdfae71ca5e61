/* Induction variable analysis, in one forward walk over a loop and all that it holds.
 *
 *   scan over k in iota { t = convert(k) + 2; if (..) { i = convert(t - 1) - 1 } }
 *   t is 2 + k, and i is k
 *
 * It assumes that counters are slices of an iota, as counters.c leaves them. */
#include "transform/loops/survey.h"

#include <math.h>
#include <stdlib.h>

static const swi_progression UNKNOWN = {.base = SWI_NO_OPERAND};

enum { COUNTING = 1 << SW_I32 | 1 << SW_I64 | 1 << SW_F64 };

static bool can_count(const swi_type *type) {
  return type->rank == 0 && swi_dtype_in(type->dtype, COUNTING);
}

static bool is_modest(swi_range range) {
  return range.whole && range.low > -SWI_PROGRESSION_LIMIT && range.high < SWI_PROGRESSION_LIMIT;
}

bool swi_counts_exactly(const swi_subgraph *region, const swi_node *node) {
  return swi_dtype_in(node->type->dtype, COUNTING) && is_modest(swi_range_of(region->flow, node));
}

static swi_progression constant(const swi_node *literal) {
  swi_range value = swi_range_of(NULL, literal);
  if (!can_count(literal->type) || !is_modest(value)) return UNKNOWN;
  return (swi_progression){.known = true, .offset = (int64_t)value.low, .base = SWI_NO_OPERAND};
}

swi_progression swi_progression_of(const swi_subgraph *region, const swi_node *node) {
  return node->kind == SWI_NODE_LITERAL ? constant(node) : swi_facts_of(region, node)->progression;
}

swi_range swi_extent_of(const swi_graph_loop *loop, swi_progression p, int64_t steps) {
  swi_range base = p.scale ? swi_range_of(loop->outer, loop->stmt->in[p.base]) : (swi_range){0};
  double travel = (double)p.stride * (double)(steps - 1);
  double a = (double)p.scale * base.low, b = (double)p.scale * base.high;
  return (swi_range){(double)p.offset + fmin(travel, 0) + fmin(a, b),
                     (double)p.offset + fmax(travel, 0) + fmax(a, b), true};
}

static swi_progression times(swi_progression p, int64_t factor) {
  return (swi_progression){p.known, p.offset * factor, p.stride * factor, p.scale * factor,
                           factor ? p.base : SWI_NO_OPERAND};
}

static swi_progression plus(swi_progression a, swi_progression b) {
  if (a.scale && b.scale) return UNKNOWN;
  return (swi_progression){a.known && b.known, a.offset + b.offset, a.stride + b.stride,
                           a.scale + b.scale, a.scale ? a.base : b.base};
}

static bool is_constant(swi_progression p) { return p.known && !p.stride && !p.scale; }

static swi_progression computed(const swi_subgraph *region, const swi_stmt *stmt) {
  swi_progression a = swi_progression_of(region, stmt->in[0]);
  swi_progression b = swi_progression_of(region, stmt->in[stmt->n_in - 1]);
  switch (stmt->prim) {
  case SWI_CONVERT: return a;
  case SWI_NEGATE: return times(a, -1);
  case SWI_ADD: return plus(a, b);
  case SWI_SUB: return plus(a, times(b, -1));
  case SWI_MUL:
    return is_constant(b) ? times(a, b.offset) : is_constant(a) ? times(b, a.offset) : UNKNOWN;
  case SWI_FLOOR:
  case SWI_CEILING: return a;
  default: return UNKNOWN;
  }
}

static swi_progression within_limit(const swi_graph_loop *loop, swi_progression p) {
  bool fits = p.known && llabs(p.offset) + llabs(p.stride) + llabs(p.scale) < SWI_PROGRESSION_LIMIT;
  return fits && is_modest(swi_extent_of(loop, p, loop->nesting.steps)) ? p : UNKNOWN;
}

const swi_flow *swi_flow_within(const swi_flow *outer, const swi_stmt *stmt) {
  bool enters = swi_has_trait(stmt->prim, SWI_TRAIT_NESTS) && stmt->prim != SWI_CALL;
  return enters && swi_stmt_is_live(outer, stmt) ? swi_flow_inside(outer, stmt) : NULL;
}

static int count_sites(const swi_flow *flow) {
  int count = flow->graph->stmts.count;
  for (int s = 0; s < flow->graph->stmts.count; s++) {
    const swi_stmt *stmt = flow->graph->stmts.items[s];
    const swi_flow *inner = swi_flow_within(flow, stmt);
    for (int g = 0; inner && g < swi_nesting_of(stmt).count; g++) count += count_sites(&inner[g]);
  }
  return count;
}

static bool begin(swi_subgraph *region, const swi_flow *flow) {
  int count = flow->graph->n_nodes;
  region->flow = flow;
  region->facts = swi_scratch((size_t)count, sizeof *region->facts);
  for (int i = 0; region->facts && i < count; i++)
    region->facts[i] = (swi_node_facts){.capture = SWI_NO_OPERAND, .progression = UNKNOWN};
  return region->facts != NULL;
}

static bool walk(swi_graph_loop *loop, const swi_subgraph *region);

static bool walk_nested(swi_graph_loop *loop, swi_site *site, const swi_flow *flows) {
  const swi_stmt *stmt = site->stmt;
  swi_nesting nesting = swi_nesting_of(stmt);
  swi_subgraph *inner = swi_scratch((size_t)nesting.count, sizeof *inner);
  site->inner = inner;
  for (int g = 0; inner && g < nesting.count; g++) {
    inner[g] = *site->region;
    inner[g].runs *= (double)nesting.steps;
    inner[g].guarded |= stmt->prim != SWI_SCAN || nesting.steps == 0;
    inner[g].looped |= nesting.loops;
    if (!begin(&inner[g], &flows[g])) return false;
    const swi_nodes *inputs = &flows[g].graph->inputs;
    for (int i = nesting.n_carry + nesting.n_stacks; i < inputs->count; i++) {
      const swi_node *operand = stmt->in[nesting.n_selectors + i];
      *swi_facts_of(&inner[g], inputs->items[i]) = *swi_facts_of(site->region, operand);
    }
    if (!walk(loop, &inner[g])) return false;
  }
  return inner != NULL;
}

static bool walk(swi_graph_loop *loop, const swi_subgraph *region) {
  const swi_graph *graph = region->flow->graph;
  for (int s = 0; s < graph->stmts.count; s++) {
    const swi_stmt *stmt = graph->stmts.items[s];
    for (int i = 0; i < stmt->n_out; i++) swi_facts_of(region, &stmt->out[i])->site = loop->n_sites;
    swi_site *site = &loop->sites[loop->n_sites++];
    *site = (swi_site){.stmt = stmt, .region = region};
    const swi_flow *inner = swi_flow_within(region->flow, stmt);
    if (inner && !walk_nested(loop, site, inner)) return false;
    site->end = loop->n_sites;
    if (swi_is_elementwise(stmt->prim) && can_count(stmt->out->type))
      swi_facts_of(region, stmt->out)->progression = within_limit(loop, computed(region, stmt));
  }
  return true;
}

static swi_node_facts facts_of_input(const swi_graph_loop *loop, int position) {
  const swi_node *operand = loop->stmt->in[position];
  swi_node_facts facts = {.capture = SWI_NO_OPERAND, .progression = UNKNOWN};
  if (position < loop->nesting.n_carry) return facts;
  bool counts = can_count(loop->body.flow->graph->inputs.items[position]->type);
  if (position < loop->nesting.n_carry + loop->nesting.n_stacks) {
    facts.progression.known = counts && swi_made_by(operand, SWI_IOTA);
    facts.progression.stride = 1;
  } else {
    facts.capture = position;
    bool known = counts && is_modest(swi_range_of(loop->outer, operand));
    facts.progression = (swi_progression){.known = known, .scale = 1, .base = position};
  }
  facts.progression = within_limit(loop, facts.progression);
  return facts;
}

swi_graph_loop *swi_survey_loop(const swi_graph_loop *parent, const swi_flow *outer,
                                const swi_stmt *stmt) {
  swi_graph_loop *loop = swi_scratch(1, sizeof *loop);
  if (!loop) return NULL;
  *loop = (swi_graph_loop){.parent = parent,
                           .stmt = stmt,
                           .nesting = swi_nesting_of(stmt),
                           .outer = outer,
                           .body.runs = 1};
  const swi_flow *body = &swi_flow_inside(outer, stmt)[loop->nesting.n_tests];
  loop->sites = swi_scratch((size_t)count_sites(body), sizeof *loop->sites);
  if (!loop->sites || !begin(&loop->body, body)) return NULL;
  for (int i = 0; i < stmt->n_in; i++)
    *swi_facts_of(&loop->body, body->graph->inputs.items[i]) = facts_of_input(loop, i);
  return walk(loop, &loop->body) ? loop : NULL;
}

static double stride_in(const swi_graph *body, int carry);

/* By how much a statement's result exceeds the operand that it sets *operand to; else NaN. */
static double advance_by(const swi_node *result, const swi_node **operand) {
  const swi_stmt *stmt = result->stmt;
  int position = (int)(result - stmt->out);
  if (stmt->prim == SWI_SCAN && position < stmt->params->scan.n_carry) {
    *operand = stmt->in[position];
    return (double)stmt->params->scan.steps * stride_in(stmt->params->scan.body, position);
  }
  if (stmt->prim != SWI_ADD && stmt->prim != SWI_SUB) return NAN;
  int own = stmt->prim == SWI_ADD && stmt->in[0]->kind == SWI_NODE_LITERAL;
  const swi_node *term = stmt->in[!own];
  if (term->kind != SWI_NODE_LITERAL || !constant(term).known) return NAN;
  *operand = stmt->in[own];
  return (double)(stmt->prim == SWI_ADD ? constant(term).offset : -constant(term).offset);
}

static double stride_in(const swi_graph *body, int carry) {
  const swi_node *node = body->outputs.items[carry];
  double stride = 0;
  while (node->kind == SWI_NODE_RESULT && fabs(stride) < SWI_PROGRESSION_LIMIT)
    stride += advance_by(node, &node);
  return node == body->inputs.items[carry] && fabs(stride) < SWI_PROGRESSION_LIMIT ? stride : NAN;
}

int64_t swi_stride_of_carry(const swi_graph_loop *loop, int carry) {
  const swi_node *start = loop->stmt->in[carry];
  if (!can_count(start->type) || !is_modest(swi_range_of(loop->outer, start))) return 0;
  double stride = stride_in(loop->body.flow->graph, carry);
  return isnan(stride) ? 0 : (int64_t)stride;
}

sw_value swi_fixed_value(const swi_subgraph *region, const swi_node *node, const sw_value *in) {
  return node->kind == SWI_NODE_LITERAL ? swi_node_value(NULL, node)
                                        : in[swi_facts_of(region, node)->capture];
}
