/* Lowering: from a graph of operations on arrays to the loop form, with producer-consumer fusion.
 *
 *   a = transpose(x)           reduce add i < 20, j < 30 {
 *   b = mul(a, y)                v1 = x[i + 20 * j]; v2 = y[30 * i + j]
 *   c = sum(b, axis 1)           c[i] = mul(v1, v2)
 *                              }
 *
 * Statements are taken in order, and each node becomes a lazy array (lazy.h). Views and elementwise
 * operations make no code; a consumer, such as the sum, opens a nest and asks them for elements.
 * fusion.c says which results are stored instead. Small arrays are replaced by scalars.
 *
 * It assumes a verified graph whose calls are inlined and whose checks are data. It leaves many
 * copies and unused values, for the passes to remove. */
#include "backend/native/costs.h"
#include "backend/native/lower/fusion.h"
#include "backend/native/lower/rules.h"
#include "backend/native/passes.h"

static void loops_source(swi_lowering *l, const swi_stmt *stmt, swi_lazy *const *in,
                         swi_lazy **out) {
  (void)in;
  const swi_type *type = stmt->out->type;
  sw_ints shape = swi_shape_of(type);
  *out = stmt->prim == SWI_IOTA
             ? swi_lazy_iota(l, type->dtype, shape, stmt->params->iota.axis)
             : swi_lazy_fill(l, swi_make_constant(l->unit, type->dtype, stmt->params->fill.value),
                             shape);
}

/* Whether all its elements are one scalar. */
static bool is_uniform(const swi_lazy *x) {
  for (int axis = 0; axis < x->rank; axis++)
    if (x->shape[axis] > 1 && x->axes[axis].step != 0) return false;
  return true;
}

static void loops_computed(swi_lowering *l, const swi_stmt *stmt, swi_lazy *const *in,
                           swi_lazy **out) {
  swi_lazy *x = swi_lazy_computed(l, stmt, in);
  bool uniform = true;
  for (int i = 0; i < stmt->n_in; i++) uniform &= is_uniform(in[i]);
  if (uniform && stmt->prim != SWI_GATHER)
    *out = swi_lazy_fill(l, swi_lazy_item(l, x), swi_lazy_shape(x));
  else
    *out = swi_lazy_is_small(l, x) ? swi_lazy_copy(l, x) : x;
}

static swi_loop_rule *rule_for(const swi_stmt *stmt) {
  if (swi_is_view(stmt)) return swi_loops_view;
  if (swi_is_elementwise(stmt->prim)) return loops_computed;
  switch (stmt->prim) {
  case SWI_FILL:
  case SWI_IOTA: return loops_source;
  case SWI_GATHER: return loops_computed;
  case SWI_CONCATENATE: return swi_loops_concatenate;
  case SWI_PAD: return swi_loops_pad;
  case SWI_DYNAMIC_UPDATE_SLICE: return swi_loops_dynamic_update_slice;
  case SWI_SCATTER: return swi_loops_scatter;
  case SWI_SUM:
  case SWI_PROD:
  case SWI_MAX:
  case SWI_MIN: return swi_loops_reduce;
  case SWI_CUMSUM:
  case SWI_CUMPROD:
  case SWI_CUMMAX:
  case SWI_CUMMIN: return swi_loops_cumulate;
  case SWI_SORT: return swi_loops_sort;
  case SWI_DOT_GENERAL: return swi_loops_dot_general;
  case SWI_CONVOLUTION: return swi_loops_convolution;
  case SWI_IF: return swi_loops_if;
  case SWI_WHILE: return swi_loops_while;
  case SWI_SCAN: return swi_loops_scan;
  default: return swi_loops_kernel;
  }
}

static void apply_rule(swi_lowering *l, const swi_stmt *stmt, swi_lazy *const *in, swi_lazy **out) {
  bool needed = stmt->effects;
  for (int i = 0; i < stmt->n_out; i++) needed |= swi_element_count(stmt->out[i].type) > 0;
  if (needed) {
    rule_for(stmt)(l, stmt, in, out);
    return;
  }
  for (int i = 0; i < stmt->n_out; i++)
    out[i] = swi_lazy_new(l, stmt->out[i].type->dtype, swi_shape_of(stmt->out[i].type), true);
}

typedef struct {
  swi_lowering *l;
  const swi_node_plan *plan; /* by node, as is the next */
  swi_lazy **values;
  /* The nodes that would still read an array that is due to be updated in place. */
  bool *exposed;
  int *pending, n_pending;
} graph_state;

static swi_lazy *value_of(graph_state *g, const swi_node *node) {
  if (node->kind != SWI_NODE_LITERAL) return g->values[node->id];
  return swi_lazy_fill(g->l, swi_make_constant(g->l->unit, node->type->dtype, node->literal),
                       SW_NONE);
}

/* Before an update, computes what would otherwise read the old array after it, unless copying that
 * array is cheaper. */
static void settle_readers(graph_state *g, const swi_stmt *update, int place) {
  int64_t largest = 0;
  bool all_small = true;
  for (int i = swi_updated_operands(update); i-- > 0;) {
    all_small &= swi_is_small(g->l, swi_shape_of(update->in[i]->type));
    int64_t count = swi_element_count(update->in[i]->type);
    if (count > largest) largest = count;
  }
  if (all_small) return;
  while (g->n_pending > 0) {
    int id = g->pending[--g->n_pending];
    if (g->plan[id].last_read < place || swi_lazy_count(g->values[id]) > largest) continue;
    g->values[id] = swi_lazy_copy(g->l, g->values[id]);
    g->exposed[id] = false;
  }
}

static void define(graph_state *g, const swi_stmt *stmt, int id, swi_lazy *value) {
  const swi_node_plan *plan = g->plan;
  const swi_lazy_source *source = value->source;
  if (source->kind == SWI_SOURCE_COMPUTED &&
      (plan[id].stored || source->depth > SWI_DEEPEST_FUSION))
    value = swi_lazy_copy(g->l, value);
  g->values[id] = value;

  swi_source_kind kind = value->source->kind;
  bool deferred = kind == SWI_SOURCE_COMPUTED || (kind == SWI_SOURCE_SLAB && swi_is_view(stmt));
  if (!deferred || (plan[id].updated && stmt->prim == SWI_RESHAPE)) return;
  for (int i = 0; i < stmt->n_in; i++)
    g->exposed[id] |= plan[stmt->in[i]->id].updated || g->exposed[stmt->in[i]->id];
  if (g->exposed[id] && !plan[id].updated) g->pending[g->n_pending++] = id;
}

swi_lazy **swi_loops_graph(swi_lowering *l, const swi_graph *graph, swi_lazy *const *in,
                           int n_varying) {
  swi_unit *unit = l->unit;
  graph_state g = {.l = l,
                   .plan = swi_plan_fusion(unit, graph, n_varying),
                   .values = SWI_UNIT_NEW(unit, swi_lazy *, graph->n_nodes),
                   .exposed = SWI_UNIT_NEW(unit, bool, graph->n_nodes),
                   .pending = SWI_UNIT_NEW(unit, int, graph->n_nodes)};
  for (int i = 0; i < graph->inputs.count; i++) g.values[graph->inputs.items[i]->id] = in[i];

  for (int place = 0; place < graph->stmts.count; place++) {
    const swi_stmt *stmt = graph->stmts.items[place];
    settle_readers(&g, stmt, place);
    swi_lazy **operands = SWI_UNIT_NEW(unit, swi_lazy *, stmt->n_in + stmt->n_out);
    swi_lazy **results = operands + stmt->n_in;
    for (int i = 0; i < stmt->n_in; i++) operands[i] = value_of(&g, stmt->in[i]);
    apply_rule(l, stmt, operands, results);
    for (int i = 0; i < stmt->n_out; i++) define(&g, stmt, stmt->out[i].id, results[i]);
  }

  swi_lazy **out = SWI_UNIT_NEW(unit, swi_lazy *, graph->outputs.count);
  for (int i = 0; i < graph->outputs.count; i++) out[i] = value_of(&g, graph->outputs.items[i]);
  return out;
}

static swi_lazy *argument(swi_lowering *l, int position, const swi_type *type) {
  swi_slab *slab = swi_slab_new(l->unit, type->dtype, swi_element_count(type));
  slab->home = SWI_SLAB_ARGUMENT;
  slab->argument = position;
  l->unit->arguments[position] = slab;
  return swi_lazy_over(l, slab, swi_shape_of(type));
}

void swi_lower_to_loops(swi_unit *unit, const swi_graph *graph) {
  assert(unit->n_instrs == 0);
  swi_lowering l = {unit, swi_most_scalars(graph)};
  unit->n_inputs = graph->inputs.count;
  unit->n_arguments = unit->n_inputs + graph->outputs.count;
  unit->arguments = SWI_UNIT_NEW(unit, swi_slab *, unit->n_arguments);
  unit->sharing = true;

  swi_lazy **in = SWI_UNIT_NEW(unit, swi_lazy *, unit->n_inputs);
  for (int i = 0; i < unit->n_inputs; i++) in[i] = argument(&l, i, graph->inputs.items[i]->type);
  swi_lazy **out = swi_loops_graph(&l, graph, in, 0);
  for (int i = 0; i < graph->outputs.count; i++)
    swi_lazy_assign(&l, argument(&l, unit->n_inputs + i, graph->outputs.items[i]->type), out[i]);

  /* Passes move and change instructions, so the map of them would go stale. */
  unit->sharing = false;
  swi_map_free(&unit->made);
}
