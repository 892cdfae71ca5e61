/* Lifting the operands of statements out of the branches that they lie in:
 *
 *   y = if (p) { check(ok, v); f(v) } else { x }
 *   ==>  y, ok, v = if (p) { f(v), ok, v } else { x, true, 0 }
 */
#include "transform/loops/rules.h"

typedef struct {
  const swi_graph_loop *loop;
  const swi_lift *lifts;
  swi_replacer replace;
  void *plan;
} lifting;

/* A region, and sites that include all of its own. */
typedef struct {
  const swi_subgraph *region;
  int first, end;
} stretch;

static int count_lifted(const lifting *l, int first, int end) {
  int count = 0;
  for (int s = first; s < end; s++) count += l->lifts[s].count;
  return count;
}

static sw_value *give_defaults(const lifting *l, int site, sw_value *lifted) {
  for (int s = site; s < l->loop->sites[site].end; s++) {
    for (int i = 0; i < l->lifts[s].count; i++) {
      const swi_type *type = l->loop->sites[s].stmt->in[l->lifts[s].first + i]->type;
      *lifted++ = swi_fill(type, swi_scalar_of(type->dtype == SW_BOOL, type->dtype));
    }
  }
  return lifted;
}

static void bind_stretch(const lifting *l, stretch all, const sw_value *in, sw_value *out);

typedef struct {
  const lifting *l;
  int site;
  const sw_value *in;
} branch;

static void bind_side(void *context, bool taken, sw_value *out) {
  const branch *b = context;
  const swi_site *site = &b->l->loop->sites[b->site];
  bind_stretch(b->l, (stretch){&site->inner[!taken], b->site + 1, site->end}, b->in + 1, out);
}

/* Gives the results of a site, and then what is lifted from it. */
static sw_status bind_site(const lifting *l, int s, const sw_value *in, swi_values out) {
  const swi_site *site = &l->loop->sites[s];
  if (site->inner && site->stmt->prim == SWI_IF)
    return swi_if(in[0], out.count, bind_side, &(branch){l, s, in}, out.items);
  for (int i = 0; i < l->lifts[s].count; i++)
    out.items[site->stmt->n_out + i] = in[l->lifts[s].first + i];
  if (l->replace(l->plan, s, in, out.items)) return swi_check_values(out.count, out.items);
  return swi_bind_again(site->stmt, in, out.items);
}

static sw_status try_stretch(const lifting *l, stretch all, const sw_value *in, sw_value *out) {
  const swi_graph *graph = all.region->flow->graph;
  sw_value *values = swi_new_values(graph->n_nodes), *lifted = out + graph->outputs.count;
  sw_value *operands = swi_new_values(swi_widest_statement(graph));
  if (!values || !operands) return swi_failure();
  swi_set_nodes(values, graph->inputs.count, graph->inputs.items, in);
  for (int s = all.first; s < all.end; s = l->loop->sites[s].end) {
    const swi_site *site = &l->loop->sites[s];
    if (site->region != all.region) {
      lifted = give_defaults(l, s, lifted);
      continue;
    }
    const swi_stmt *stmt = site->stmt;
    swi_values results = swi_blank(stmt->n_out + count_lifted(l, s, site->end));
    if (!results.items) return swi_failure();
    for (int i = 0; i < stmt->n_in; i++) operands[i] = swi_node_value(values, stmt->in[i]);
    SWI_TRY(bind_site(l, s, operands, results));
    for (int i = 0; i < stmt->n_out; i++) values[stmt->out[i].id] = results.items[i];
    for (int i = stmt->n_out; i < results.count; i++) *lifted++ = results.items[i];
  }
  for (int i = 0; i < graph->outputs.count; i++)
    out[i] = swi_node_value(values, graph->outputs.items[i]);
  return SW_OK;
}

static void bind_stretch(const lifting *l, stretch all, const sw_value *in, sw_value *out) {
  if (try_stretch(l, all, in, out) != SW_OK)
    swi_poison_all(all.region->flow->graph->outputs.count + count_lifted(l, all.first, all.end),
                   out);
}

void swi_bind_lifting_step(const swi_graph_loop *loop, const swi_lift *lifts, const sw_value *in,
                           sw_value *out, swi_replacer replace, void *plan) {
  bind_stretch(&(lifting){loop, lifts, replace, plan}, (stretch){&loop->body, 0, loop->n_sites}, in,
               out);
}
