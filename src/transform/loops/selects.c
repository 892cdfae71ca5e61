/* If-conversion in a recurrence. A light branch that tests the state, such as an early exit, runs
 * both its sides and selects their results:
 *
 *   if (h > 0) { log(h) } else { 0 }     ==>     ifelse(h > 0, log(h), 0)
 *
 * What the next step does not wait for can then leave the loop. A test of data alone stays a
 * branch, which a processor resolves ahead of the recurrence. The side that is not chosen gets a
 * cotangent of zero, and only elementwise and linear primitives keep its NaN out of that
 * (batch/live.c). */
#include <math.h>

#include "ir/versions.h"
#include "transform/loops/rules.h"

/* The work of both sides, in additions. */
enum { COSTLY = 16, MOST_WORK = 160 };

typedef struct {
  const swi_graph_loop *loop;
  bool *converts; /* per site */
} plan;

static double work_of(const swi_stmt *stmt) {
  if (stmt->effects || swi_has_trait(stmt->prim, SWI_TRAIT_FALLIBLE | SWI_TRAIT_INTERIM) ||
      (stmt->prim != SWI_IF && swi_prims[stmt->prim].cls == SWI_CLASS_GENERAL))
    return INFINITY;
  double elements = 0;
  for (int i = 0; i < stmt->n_out; i++) {
    if (swi_has_versions(stmt->out[i].type)) return INFINITY;
    elements += (double)swi_element_count(stmt->out[i].type);
  }
  if (swi_has_trait(stmt->prim, SWI_TRAIT_VIEW)) return 0;
  if (swi_has_trait(stmt->prim, SWI_TRAIT_COSTLY)) return COSTLY * elements;
  return stmt->prim == SWI_SUM ? (double)swi_element_count(stmt->in[0]->type) : elements;
}

/* Marks what a carry feeds, taking each statement whole. */
static void mark_recurrent(const swi_graph_loop *loop) {
  const swi_nodes *inputs = &loop->body.flow->graph->inputs;
  for (int i = 0; i < inputs->count; i++)
    swi_facts_of(&loop->body, inputs->items[i])->marked = i < loop->nesting.n_carry;
  for (const swi_site *site = loop->sites; site < loop->sites + loop->n_sites; site++) {
    const swi_stmt *stmt = site->stmt;
    swi_nesting nesting = swi_nesting_of(stmt);
    bool is_fed = false;
    for (int i = 0; i < stmt->n_in; i++) {
      bool feeds = swi_facts_of(site->region, stmt->in[i])->marked;
      is_fed |= feeds;
      for (int g = 0; site->inner && i >= nesting.n_selectors && g < nesting.count; g++)
        swi_facts_of(&site->inner[g], nesting.graphs[g]->inputs.items[i - nesting.n_selectors])
            ->marked = feeds;
    }
    for (int i = 0; i < stmt->n_out; i++)
      swi_facts_of(site->region, &stmt->out[i])->marked = is_fed;
  }
}

static sw_status make_plan(const swi_graph_loop *loop, void **found) {
  plan *p = swi_scratch(1, sizeof *p);
  if (!p) return swi_failure();
  *p = (plan){loop, swi_new_flags(loop->n_sites)};
  if (!p->converts) return swi_failure();
  mark_recurrent(loop);
  for (int s = 0; s < loop->n_sites; s++) {
    const swi_site *site = &loop->sites[s];
    if (site->stmt->prim != SWI_IF) continue;
    double work = 0;
    for (int inside = s; inside < site->end; inside++) work += work_of(loop->sites[inside].stmt);
    p->converts[s] = work <= MOST_WORK && swi_facts_of(site->region, site->stmt->in[0])->marked;
    if (p->converts[s]) *found = p;
  }
  return SW_OK;
}

static sw_status bind_flat(const swi_stmt *stmt, const sw_value *in, sw_value *out, void *unused) {
  if (stmt->prim != SWI_IF) return swi_bind(stmt->prim, stmt->params, stmt->n_in, in, out);
  sw_value *otherwise = swi_new_values(stmt->n_out);
  if (!otherwise) return swi_failure();
  SWI_TRY(swi_graph_walk(stmt->params->branch.on_true, in + 1, out, bind_flat, unused));
  SWI_TRY(swi_graph_walk(stmt->params->branch.on_false, in + 1, otherwise, bind_flat, unused));
  for (int i = 0; i < stmt->n_out; i++)
    out[i] = swi_ternary(SWI_IFELSE, swi_broadcast(in[0], sw_shape(out[i]), SW_NONE), out[i],
                         otherwise[i]);
  return SW_OK;
}

static bool replace(void *context, int site, const sw_value *in, sw_value *out) {
  const plan *p = context;
  const swi_stmt *stmt = p->loop->sites[site].stmt;
  if (p->converts[site] && bind_flat(stmt, in, out, NULL) != SW_OK)
    swi_poison_all(stmt->n_out, out);
  return p->converts[site];
}

static sw_status bind(const swi_graph_loop *loop, void *p, const sw_value *in, sw_value *out) {
  return swi_bind_replacing(loop, in, replace, p, out);
}

const swi_loop_rewrite swi_convert_branches = {SWI_SCAN, make_plan, bind};
