/* Forward-mode differentiation, or the Jacobian-vector product: binds each statement again, and
 * beside it what its rule makes of the tangents.
 *
 *   y = sin(x); z = y * x     ==>    y = sin(x);   dy = scale(dx, cos(x))
 *                                    z = y * x;    dz = scale(dy, x) + scale(dx, y)
 *
 * A tangent that is known to be zero is no value at all, so constants cost nothing. Reverse mode
 * starts from the same statements; see split/split.h. */
#include "transform/jvp/jvp.h"

#include "transform/call.h"
#include "transform/jvp/rules.h"
#include "transform/part.h"
#include "transform/simplify.h"

/* A linear primitive is its own derivative. */
static sw_value jvp_linear(const swi_jvp *d) {
  const swi_stmt *stmt = d->stmt;
  sw_value *in = swi_new_values(stmt->n_in);
  if (!in) return swi_poison();
  for (int i = 0; i < stmt->n_in; i++) {
    const swi_type *type = stmt->in[i]->type;
    in[i] = swi_is_float(type->dtype) ? swi_instantiate(d->d_in[i], type) : d->in[i];
  }
  return swi_bind1(stmt->prim, d->params, stmt->n_in, in);
}

static sw_value jvp_stepwise(const swi_jvp *d) {
  (void)d;
  return SWI_NOTHING;
}

const swi_jvp_rule *swi_jvp_rule_of(swi_prim prim) {
  static const swi_jvp_rule linear = {.one = jvp_linear}, stepwise = {.one = jvp_stepwise};
  static const swi_jvp_rule *const families[] = {swi_jvp_elementwise, swi_jvp_reductions,
                                                 swi_jvp_linalg,      swi_jvp_spectral,
                                                 swi_jvp_sparse,      swi_jvp_control};
  for (int i = 0; i < SWI_COUNT_OF(families); i++) {
    const swi_jvp_rule *rule = &families[i][prim];
    if (rule->one || rule->many || rule->joint) return rule;
  }
  switch (swi_prims[prim].cls) {
  case SWI_CLASS_LINEAR: return &linear;
  case SWI_CLASS_STEPWISE:
  case SWI_CLASS_PREDICATE:
  case SWI_CLASS_SOURCE: return &stepwise;
  default: return NULL;
  }
}

static bool moves(const swi_jvp *d) {
  bool reads = false, gives = false;
  for (int i = 0; i < d->stmt->n_in; i++) reads |= !swi_is_zero(d->d_in[i]);
  for (int i = 0; i < d->stmt->n_out; i++) gives |= swi_can_have_tangent(d->stmt->out[i].type);
  return reads && gives;
}

static sw_status jvp_statement(swi_jvp *d, sw_value *out, sw_value *d_out) {
  const swi_stmt *stmt = d->stmt;
  if (!moves(d)) return swi_bind_primal(d, out);
  const swi_jvp_rule *rule = swi_jvp_rule_of(stmt->prim);
  if (!rule) return swi_fail(SW_ERR_DERIVATIVE, "%s has no derivative", swi_prims[stmt->prim].name);
  d->x = d->in[0];
  d->dx = d->d_in[0];
  if (rule->joint) {
    SWI_TRY(rule->joint(d, out, d_out));
  } else {
    SWI_TRY(swi_bind_primal(d, out));
    d->out = out;
    d->y = out[0];
    if (rule->many)
      SWI_TRY(rule->many(d, d_out));
    else
      d_out[0] = rule->one(d);
  }
  SWI_TRY(swi_check_values(stmt->n_out, out));
  return swi_check_values(stmt->n_out, d_out);
}

/* Values and their tangents: of every node, or of one statement's operands or results. */
typedef struct {
  sw_value *values, *tangents;
} duals;

static bool duals_init(duals *t, int count) {
  *t = (duals){swi_new_values(count), swi_new_values(count)};
  return t->values && t->tangents;
}

static void enter(duals *nodes, const swi_node *node, sw_value value, sw_value tangent) {
  nodes->values[node->id] = value;
  nodes->tangents[node->id] = swi_can_have_tangent(node->type) ? tangent : SWI_NOTHING;
}

sw_status swi_jvp_graph(const swi_graph *graph, swi_jvp_mode mode, const sw_value *in,
                        const sw_value *d_in, sw_value *out, sw_value *d_out) {
  duals nodes, operands, results;
  int widest = swi_widest_statement(graph);
  swi_variation *of_operands = swi_new_facts(widest);
  const swi_variation *of_nodes = swi_find_variation(graph, mode.variation);
  if (!duals_init(&nodes, graph->n_nodes) || !duals_init(&operands, widest) ||
      !duals_init(&results, widest) || !of_operands || (mode.variation && !of_nodes))
    return swi_failure();
  for (int i = 0; i < graph->inputs.count; i++)
    enter(&nodes, graph->inputs.items[i], in[i], d_in[i]);

  for (int s = 0; s < graph->stmts.count; s++) {
    const swi_stmt *stmt = graph->stmts.items[s];
    for (int i = 0; i < stmt->n_in; i++) {
      operands.values[i] = swi_node_value(nodes.values, stmt->in[i]);
      operands.tangents[i] = nodes.tangents[stmt->in[i]->id];
      if (of_nodes) of_operands[i] = of_nodes[stmt->in[i]->id];
    }
    for (int i = 0; i < stmt->n_out; i++) results.tangents[i] = SWI_NOTHING;
    swi_jvp d = {.graph = graph,
                 .stmt = stmt,
                 .params = stmt->params,
                 .in = operands.values,
                 .d_in = operands.tangents,
                 .split = mode.split,
                 .in_blocks = mode.in_blocks,
                 .marks_padding = mode.marks_padding,
                 .variation = of_nodes ? of_operands : NULL};
    const char *outer = swi_enter_location(stmt->location);
    sw_status status = jvp_statement(&d, results.values, results.tangents);
    swi_leave_location(outer);
    SWI_TRY(status);
    for (int i = 0; i < stmt->n_out; i++)
      enter(&nodes, &stmt->out[i], results.values[i], results.tangents[i]);
  }

  for (int i = 0; i < graph->outputs.count; i++) {
    out[i] = swi_node_value(nodes.values, graph->outputs.items[i]);
    d_out[i] = nodes.tangents[graph->outputs.items[i]->id];
  }
  return SW_OK;
}

typedef struct {
  const swi_graph *graph;
  swi_jvp_mode mode;
  const bool *moving_in, *moving_out;
  int n_results;
} joint_body;

static sw_status bind_joint(const joint_body *body, const sw_value *in, sw_value *out) {
  const swi_graph *graph = body->graph;
  int n_in = graph->inputs.count, n_out = graph->outputs.count;
  swi_values rest = swi_view(in, n_in + swi_count_flags(n_in, body->moving_in));
  swi_values primals = swi_next(&rest, n_in), d_in = swi_blank(n_in), d_out = swi_blank(n_out);
  if (!d_in.items || !d_out.items) return swi_failure();
  swi_deal(&rest, body->moving_in, d_in);
  SWI_TRY(swi_jvp_graph(graph, body->mode, primals.items, d_in.items, out, d_out.items));
  return swi_store(out, SWI_JOIN(swi_view(out, n_out),
                                 swi_chosen_arrays(d_out, graph->outputs.items, body->moving_out)));
}

static void run_joint_body(void *context, const sw_value *in, sw_value *out) {
  const joint_body *body = context;
  if (bind_joint(body, in, out) != SW_OK) swi_poison_all(body->n_results, out);
}

sw_status swi_trace_joint(const swi_graph *graph, swi_jvp_mode mode, const bool *moving_in,
                          const bool *moving_out, swi_joint *joint) {
  int n_in = graph->inputs.count, n_out = graph->outputs.count;
  swi_values types = {n_in, swi_abstract_nodes(graph->inputs.items, n_in)};
  const sw_value *like = SWI_JOIN(types, swi_chosen(types, moving_in)).items;
  if (!like) return swi_failure();
  int n_d_in = swi_count_flags(n_in, moving_in), n_d_out = swi_count_flags(n_out, moving_out);

  joint_body body = {graph, mode, moving_in, moving_out, n_out + n_d_out};
  const swi_closed *traced =
      swi_closed_of(swi_trace_flat(n_in + n_d_in, like, body.n_results, run_joint_body, &body));
  swi_graph *simple = traced ? swi_simplify(traced->graph, NULL) : NULL;
  if (!simple || swi_failed(swi_closed_new(simple, traced->captures, NULL))) return swi_failure();

  *joint = (swi_joint){.graph = simple,
                       .n_in = n_in,
                       .n_d_in = n_d_in,
                       .n_out = n_out,
                       .n_d_out = n_d_out,
                       .in = simple->inputs.items,
                       .d_in = simple->inputs.items + n_in,
                       .out = simple->outputs.items,
                       .d_out = simple->outputs.items + n_out,
                       .captures = swi_view(traced->captures, simple->n_captures),
                       .values = swi_new_values(simple->n_nodes)};
  if (!joint->values) return swi_failure();
  swi_set_nodes(joint->values, simple->n_captures, joint->d_in + n_d_in, traced->captures);
  return SW_OK;
}

bool *swi_differentiable_outputs(const swi_graph *graph) {
  bool *flags = swi_new_flags(graph->outputs.count);
  for (int i = 0; flags && i < graph->outputs.count; i++)
    flags[i] = swi_can_have_tangent(graph->outputs.items[i]->type);
  return flags;
}

static bool report_if_underived(const swi_stmt *stmt, const void *unused) {
  (void)unused;
  if (stmt->prim != SWI_MISSING || stmt->params->missing.status != SW_ERR_DERIVATIVE) return false;
  (void)swi_report_missing(stmt->params);
  swi_locate_error(stmt->location);
  return true;
}

sw_status swi_require_tangents(const swi_graph *graph) {
  return swi_graph_any(graph, report_if_underived, NULL) ? SW_ERR_DERIVATIVE : SW_OK;
}

sw_status swi_push_forward(const swi_graph *graph, const sw_value *in, const sw_value *d_in,
                           sw_value *d_out) {
  int n_in = graph->inputs.count, n_out = graph->outputs.count;
  bool *moving_in = swi_new_flags(n_in), *moving_out = swi_differentiable_outputs(graph);
  for (int i = 0; moving_in && i < n_in; i++) moving_in[i] = !swi_is_zero(d_in[i]);
  swi_values tangents = swi_chosen(swi_view(d_in, n_in), moving_in), results = swi_blank(n_out);
  if (!moving_out || !tangents.items || !results.items) return swi_failure();

  swi_joint joint;
  swi_part part;
  SWI_TRY(swi_trace_joint(graph, (swi_jvp_mode){0}, moving_in, moving_out, &joint));
  SWI_TRY(swi_require_tangents(joint.graph));
  SWI_TRY(swi_part_init(&part, joint.graph, joint.values, true));
  swi_part_takes(&part, n_in, joint.in, in);
  swi_part_takes(&part, joint.n_d_in, joint.d_in, tangents.items);
  swi_part_gives(&part, joint.n_d_out, joint.d_out);
  swi_bind_part(&part, part.operands, results.items);
  swi_deal(&results, moving_out, swi_view(d_out, n_out));
  return swi_check_values(n_out, d_out);
}
