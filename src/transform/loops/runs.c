/* A gather or scatter at a *run* of consecutive indices that are in range is a block, which the
 * other rules understand:
 *
 *   gather(e, t - 1 - iota(3))     ==>     rev(dynamic_slice(e, t - 3, size 3))
 */
#include <stdlib.h>

#include "transform/loops/rules.h"

/* A vector of whole numbers, each `slope` more than the one before. */
typedef struct {
  bool known;
  int64_t slope;
  sw_value first; /* while the step is bound */
} line;

typedef struct {
  const swi_graph_loop *loop;
  line *lines; /* per site, for its result */
} plan;

static line line_at(const plan *p, const swi_site *site, int operand) {
  const swi_node *node = site->stmt->in[operand];
  return node->kind == SWI_NODE_RESULT ? p->lines[swi_facts_of(site->region, node)->site]
                                       : (line){0};
}

/* The whole number that all elements of an operand are; else 0. */
static int64_t factor_at(const swi_site *site, int operand) {
  swi_range range = swi_range_of(site->region->flow, site->stmt->in[operand]);
  return range.low == range.high ? (int64_t)range.low : 0;
}

static line line_of(const plan *p, const swi_site *site) {
  const swi_stmt *stmt = site->stmt;
  if (stmt->n_out != 1 || stmt->out->type->rank != 1 ||
      !swi_counts_exactly(site->region, stmt->out))
    return (line){0};
  if (stmt->prim == SWI_IOTA) return (line){.known = true, .slope = 1};
  if (stmt->prim == SWI_BROADCAST) return (line){.known = stmt->in[0]->type->rank == 0};
  if (!swi_is_elementwise(stmt->prim)) return (line){0};
  line a = line_at(p, site, 0), b = line_at(p, site, stmt->n_in - 1);
  if (!a.known || !b.known) return (line){0};
  switch (stmt->prim) {
  case SWI_CONVERT: return a;
  case SWI_NEGATE: return (line){.known = true, .slope = -a.slope};
  case SWI_ADD: return (line){.known = true, .slope = a.slope + b.slope};
  case SWI_SUB: return (line){.known = true, .slope = a.slope - b.slope};
  case SWI_MUL:
    return (line){.known = (!a.slope || factor_at(site, 1)) && (!b.slope || factor_at(site, 0)),
                  .slope = a.slope * factor_at(site, 1) + b.slope * factor_at(site, 0)};
  default: return (line){0};
  }
}

static bool is_at_a_run(const plan *p, const swi_site *site) {
  const swi_stmt *stmt = site->stmt;
  bool replaces = stmt->prim == SWI_SCATTER && !stmt->params->scatter.add;
  if ((!replaces && stmt->prim != SWI_GATHER) || stmt->in[0]->type->rank != 1) return false;
  line indices = line_at(p, site, 1);
  swi_range range = swi_range_of(site->region->flow, stmt->in[1]);
  int64_t size = stmt->in[0]->type->shape[0], count = stmt->in[1]->type->shape[0];
  return indices.known && llabs(indices.slope) == 1 && range.low >= 0 &&
         range.high < (double)size && count <= size;
}

static sw_status make_plan(const swi_graph_loop *loop, void **found) {
  plan *p = swi_scratch(1, sizeof *p);
  if (!p) return swi_failure();
  *p = (plan){loop, swi_scratch((size_t)loop->n_sites, sizeof *p->lines)};
  if (!p->lines) return swi_failure();
  for (int s = 0; s < loop->n_sites; s++) {
    const swi_stmt *stmt = loop->sites[s].stmt;
    /* With two elements, bounded values have a bounded slope. */
    if (stmt->n_out && swi_element_count(stmt->out->type) > 1)
      p->lines[s] = line_of(p, &loop->sites[s]);
    if (is_at_a_run(p, &loop->sites[s])) *found = p;
  }
  return SW_OK;
}

static sw_value first_element(const plan *p, const swi_site *site, const sw_value *in) {
  const swi_stmt *stmt = site->stmt;
  if (stmt->prim == SWI_IOTA) return swi_zeros(swi_scalar_type(stmt->out->type->dtype));
  if (stmt->prim == SWI_BROADCAST) return in[0];
  sw_value operands[] = {line_at(p, site, 0).first, line_at(p, site, stmt->n_in - 1).first};
  return swi_bind1(stmt->prim, stmt->params, stmt->n_in, operands);
}

static sw_value ascending(line indices, sw_value block) {
  return indices.slope > 0 ? block : swi_over_axes(SWI_REV, block, SW_INTS(0));
}

static bool replace(void *context, int s, const sw_value *in, sw_value *out) {
  const plan *p = context;
  const swi_site *site = &p->loop->sites[s];
  if (p->lines[s].known) p->lines[s].first = first_element(p, site, in);
  if (!is_at_a_run(p, site)) return false;
  line indices = line_at(p, site, 1);
  int64_t count = site->stmt->in[1]->type->shape[0];
  sw_value start = indices.first;
  if (indices.slope < 0) start = swi_binary(SWI_SUB, start, swi_number_like(start, count - 1));
  *out = site->stmt->prim == SWI_GATHER
             ? ascending(indices, swi_dynamic_slice(in[0], &start, SW_INTS(count)))
             : swi_dynamic_update_slice(in[0], ascending(indices, in[2]), &start);
  return true;
}

static sw_status bind(const swi_graph_loop *loop, void *p, const sw_value *in, sw_value *out) {
  return swi_bind_replacing(loop, in, replace, p, out);
}

const swi_loop_rewrite swi_slice_runs = {SWI_SCAN, make_plan, bind};
