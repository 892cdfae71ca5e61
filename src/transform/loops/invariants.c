/* Loop-invariant code motion. What is the same at every step is computed before the loop, so that
 * the other rules find it among the captures, and a derivative adds to a scalar and not to `p`:
 *
 *   scan { s -> if (..) { s * exp(p[2]) } }
 *   ==>  c = exp(p[2]);  scan { s -> if (..) { s * c } }
 *
 * Out of a branch, which may never run, it takes only what costs next to nothing. */
#include "ir/versions.h"
#include "transform/loops/rules.h"
#include "transform/split/split.h"

typedef struct {
  const swi_graph_loop *loop;
  bool *invariant;  /* per site, as is the next */
  sw_value *values; /* from before the loop */
} plan;

static bool may_move(const swi_site *site) {
  const swi_stmt *stmt = site->stmt;
  unsigned stays = SWI_TRAIT_EFFECT | SWI_TRAIT_NESTS | SWI_TRAIT_INTERIM | SWI_TRAIT_FALLIBLE;
  if (stmt->n_out != 1 || swi_has_trait(stmt->prim, stays)) return false;
  if (!site->region->guarded || swi_generates(stmt)) return true;
  bool is_local = swi_is_elementwise(stmt->prim) ||
                  swi_has_trait(stmt->prim, SWI_TRAIT_VIEW | SWI_TRAIT_SELECTS);
  return is_local && !swi_has_versions(stmt->out->type);
}

static bool is_invariant(const swi_subgraph *region, const swi_node *node) {
  return swi_is_fixed(region, node) ||
         (node->kind == SWI_NODE_RESULT && swi_facts_of(region, node)->marked);
}

static sw_status make_plan(const swi_graph_loop *loop, void **found) {
  plan *p = swi_scratch(1, sizeof *p);
  if (!p) return swi_failure();
  *p = (plan){loop, swi_new_flags(loop->n_sites), swi_new_values(loop->n_sites)};
  if (!p->invariant || !p->values) return swi_failure();
  for (int s = 0; s < loop->n_sites; s++) {
    const swi_site *site = &loop->sites[s];
    const swi_stmt *stmt = site->stmt;
    p->invariant[s] = may_move(site);
    for (int i = 0; i < stmt->n_in; i++) p->invariant[s] &= is_invariant(site->region, stmt->in[i]);
    for (int i = 0; i < stmt->n_out; i++)
      swi_facts_of(site->region, &stmt->out[i])->marked = p->invariant[s];
    if (p->invariant[s] && !swi_generates(stmt)) *found = p;
  }
  return SW_OK;
}

/* Binds those of the region at whose first site *next is, and of the regions inside it. */
static sw_status bind_ahead(plan *p, const swi_subgraph *region, const sw_value *in, int *next) {
  const swi_graph *graph = region->flow->graph;
  sw_value *values = swi_new_values(graph->n_nodes);
  sw_value *operands = swi_new_values(swi_widest_statement(graph));
  if (!values || !operands) return swi_failure();
  for (int s = 0; s < graph->stmts.count; s++) {
    int site = (*next)++;
    const swi_stmt *stmt = graph->stmts.items[s];
    const swi_subgraph *inner = p->loop->sites[site].inner;
    for (int g = 0; inner && g < swi_nesting_of(stmt).count; g++)
      SWI_TRY(bind_ahead(p, &inner[g], in, next));
    if (!p->invariant[site]) continue;
    for (int i = 0; i < stmt->n_in; i++)
      operands[i] = swi_is_fixed(region, stmt->in[i]) ? swi_fixed_value(region, stmt->in[i], in)
                                                      : values[stmt->in[i]->id];
    SWI_TRY(swi_bind_again(stmt, operands, &p->values[site]));
    values[stmt->out->id] = p->values[site];
  }
  return SW_OK;
}

/* A fill or a broadcast stays, since inside the loop it takes no memory. */
static bool replace(void *context, int site, const sw_value *in, sw_value *out) {
  (void)in;
  const plan *p = context;
  if (!p->invariant[site] || swi_generates(p->loop->sites[site].stmt)) return false;
  *out = p->values[site];
  return true;
}

static sw_status bind(const swi_graph_loop *loop, void *p, const sw_value *in, sw_value *out) {
  SWI_TRY(bind_ahead(p, &loop->body, in, &(int){0}));
  return swi_bind_replacing(loop, in, replace, p, out);
}

const swi_loop_rewrite swi_hoist_invariants = {SWI_SCAN, make_plan, bind};
