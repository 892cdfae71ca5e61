/* Cutting a function where it *copies* the random effects for the last time. In
 *
 *   a = (sd * u)[g];  b = u[h];  f = sum(exp(a + b))            the cut is z = (a, b)
 *
 * each element of z has a use of its own, so the Hessian in z has blocks of 2 by 2 and needs two
 * colours. The Hessian in `u` couples each level of g with all that it meets of h.
 *
 * The result is right for any cut at nodes that are affine in `u`. The rest is a matter of cost. */
#include "transform/sparsity/cut.h"

#include "ir/nesting.h"
#include "transform/part.h"

/* Each element before the cut may be a sum of this many. Longer sums would make dz/du dense, so the
 * cut comes before them. */
enum { NARROW = 16 };

typedef struct {
  const unsigned char *dependent; /* per node, as is the other */
  bool *affine;                   /* and dependent */
} kinds;

static bool is_narrow(const swi_type *type, sw_ints axes) {
  int64_t terms = 1;
  for (int i = 0; i < axes.count; i++) terms *= type->shape[axes.items[i]];
  return terms <= NARROW;
}

/* Whether the result is affine in `u`, and narrow, given that some operand depends on it. */
static bool stays_affine(const swi_stmt *stmt, const kinds *k) {
  if (stmt->n_out != 1 || stmt->out->type->dtype != SW_F64 || !swi_element_count(stmt->out->type))
    return false;
  int n_dependent = 0;
  for (int i = 0; i < stmt->n_in; i++) {
    if (k->dependent[stmt->in[i]->id] && !k->affine[stmt->in[i]->id]) return false;
    n_dependent += k->dependent[stmt->in[i]->id];
  }
  switch (stmt->prim) {
  case SWI_ADD:
  case SWI_SUB:
  case SWI_NEGATE:
  case SWI_IFELSE: return true; /* a bool is never affine, so the test does not depend on `u` */
  case SWI_MUL:
  case SWI_SCALE: return n_dependent == 1;
  case SWI_DIV: return !k->dependent[stmt->in[1]->id];
  case SWI_DOT_GENERAL:
    return n_dependent == 1 && is_narrow(stmt->in[0]->type, stmt->params->dot.lhs_contracting);
  case SWI_SUM: return is_narrow(stmt->in[0]->type, stmt->params->axes.axes);
  default:
    return swi_prims[stmt->prim].cls == SWI_CLASS_LINEAR &&
           !swi_has_trait(stmt->prim, SWI_TRAIT_ROUTINE | SWI_TRAIT_INTERIM);
  }
}

static bool copies(const swi_stmt *stmt, const void *unused) {
  (void)unused;
  if (stmt->prim != SWI_BROADCAST) return swi_has_trait(stmt->prim, SWI_TRAIT_SELECTS);
  return swi_element_count(stmt->out->type) > swi_element_count(stmt->in[0]->type);
}

/* Whether one of a branch's sides may copy an operand that is affine. */
static bool hides_cut(const swi_stmt *stmt, const kinds *k) {
  bool takes_affine = false;
  for (int i = 0; stmt->prim == SWI_IF && i < stmt->n_in; i++)
    takes_affine |= k->affine[stmt->in[i]->id] && swi_element_count(stmt->in[i]->type) > 1;
  return takes_affine && swi_stmt_any(stmt, copies, NULL);
}

sw_status swi_choose_cut(const swi_closed *f, swi_cut *cut, const swi_stmt **branch) {
  const swi_graph *graph = f->graph;
  const swi_node *u = graph->inputs.items[SWI_INPUT_U];
  kinds k = {swi_find_dependent(graph, SWI_INPUT_U), swi_new_flags(graph->n_nodes)};
  bool *needed = swi_new_flags(graph->n_nodes); /* after the cut */
  const swi_node **nodes = swi_scratch((size_t)graph->stmts.count + 1, sizeof *nodes);
  if (!k.dependent || !k.affine || !needed || !nodes) return swi_failure();
  k.affine[u->id] = true;
  *branch = NULL;
  for (int s = 0; s < graph->stmts.count; s++) {
    const swi_stmt *stmt = graph->stmts.items[s];
    if (stmt->n_out == 0) continue;
    k.affine[stmt->out->id] = k.dependent[stmt->out->id] && stays_affine(stmt, &k);
    if (!*branch && hides_cut(stmt, &k)) *branch = stmt;
  }

  *cut = (swi_cut){.f = f, .nodes = nodes};
  needed[graph->outputs.items[0]->id] = true;
  for (int s = graph->stmts.count - 1; s >= 0; s--) {
    const swi_stmt *stmt = graph->stmts.items[s];
    bool is_needed = false;
    for (int i = 0; i < stmt->n_out; i++) is_needed |= needed[stmt->out[i].id];
    if (is_needed && k.affine[stmt->out->id] && copies(stmt, NULL))
      nodes[cut->count++] = stmt->out;
    else
      for (int i = 0; is_needed && i < stmt->n_in; i++) needed[stmt->in[i]->id] = true;
  }
  if (needed[u->id]) nodes[cut->count++] = u;
  for (int i = 0; i < cut->count; i++) cut->size += swi_element_count(nodes[i]->type);
  return SW_OK;
}

/* Branches */

typedef struct {
  const swi_closed *f;
  const swi_stmt *branch;
  bool taken;
} choice;

static sw_status bind_inlined(const swi_stmt *stmt, const sw_value *in, sw_value *out,
                              void *context) {
  const choice *c = context;
  if (stmt == c->branch)
    return swi_graph_walk(swi_side_of(stmt->params, c->taken), in + 1, out, bind_inlined, context);
  if (stmt->prim == SWI_CALL && !swi_nesting_of(stmt).sealed)
    return swi_graph_walk(stmt->params->call.graph, in, out, bind_inlined, context);
  return swi_bind(stmt->prim, stmt->params, stmt->n_in, in, out);
}

static void bind_side(void *context, const sw_value *in, sw_value *out) {
  const choice *c = context;
  const sw_value *operands = swi_closed_operands(c->f, in);
  if (!operands || swi_graph_walk(c->f->graph, operands, out, bind_inlined, context) != SW_OK)
    *out = swi_poison();
}

sw_value swi_take_side(const swi_closed *f, const swi_stmt *branch, bool taken) {
  return swi_trace_like(f, bind_side, &(choice){f, branch, taken});
}

sw_value swi_bind_test(const swi_closed *f, const swi_stmt *branch, const sw_value *point) {
  const swi_graph *graph = f->graph;
  sw_value *values = swi_new_values(graph->n_nodes), *in = swi_closed_operands(f, point);
  swi_part part;
  if (!values || !in) return swi_poison();
  swi_set_nodes(values, graph->inputs.count, graph->inputs.items, in);
  SWI_NEED(swi_part_init(&part, graph, values, false));
  swi_part_gives(&part, 1, branch->in);
  sw_value test = SWI_NOTHING;
  swi_bind_part(&part, NULL, &test);
  return test;
}
