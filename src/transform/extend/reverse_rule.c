/* Derivatives and batching that honour a user's reverse rule.
 *
 * The rule is the transpose of the derivative. So reverse mode gets an opaque linear statement that
 * transposes to the rule, and forward mode differentiates the rule with respect to its cotangents.
 */
#include "transform/extend/reverse_rule.h"

#include "base/context.h"
#include "runtime/control.h"
#include "transform/batch/batch.h"
#include "transform/jvp/jvp.h"
#include "transform/part.h"
#include "transform/transpose/rules.h"
#include "transform/transpose/transpose.h"

sw_status swi_take_results(const swi_opaque *op, const char *what, sw_value given, sw_value *out) {
  swi_values leaves;
  SWI_TRY(swi_flatten(given, &leaves));
  if (leaves.count != op->n_results)
    return swi_refuse("the %s of %s must give %d arrays, not %d", what, op->name, op->n_results,
                      leaves.count);
  for (int i = 0; i < leaves.count; i++) {
    const swi_type *due = &op->result_types[i];
    const swi_operand *leaf = swi_operand_of(leaves.items[i]);
    if (!leaf) return swi_add_context("the %s of %s", what, op->name);
    if (!swi_same_shape(leaf->type, due) || (!leaf->bare && leaf->type->dtype != due->dtype))
      return swi_refuse("the %s of %s must give %s for output %d, not %s", what, op->name,
                        swi_type_name(due).text, i + swi_origin(),
                        swi_value_name(leaves.items[i]).text);
    out[i] = swi_convert(leaves.items[i], due->dtype);
  }
  return swi_check_values(leaves.count, out);
}

sw_status swi_call_forward_rule(const swi_opaque *op, sw_fn forward, sw_value argument,
                                sw_value *out, sw_value *residuals) {
  sw_value result = sw_call(forward, argument);
  SWI_TRY(sw_check(result));
  if (sw_length(result) != 2)
    return swi_refuse("the forward rule of %s must give a list of its result and its residuals",
                      op->name);
  *residuals = sw_at(result, 1);
  return swi_take_results(op, "forward rule", sw_at(result, 0), out);
}

sw_value *swi_slice_types(int count, const sw_value *in, const bool *mapped) {
  sw_value *types = swi_new_values(count);
  for (int i = 0; types && i < count; i++) types[i] = mapped[i] ? swi_abstract_slice(in[i]) : in[i];
  return types;
}

sw_status swi_batch_closed(sw_value graph, const sw_value *in, const bool *mapped, int64_t size,
                           sw_value *out) {
  const swi_closed *closed = swi_closed_of(graph);
  if (!closed) return swi_failure();
  int n_own = swi_own_inputs(closed->graph);
  sw_value *inputs = swi_closed_operands(closed, in);
  bool *flags = swi_new_flags(closed->graph->inputs.count);
  if (!inputs || !flags) return swi_failure();
  for (int i = 0; i < n_own; i++) flags[i] = mapped[i];
  return swi_batch_graph(closed->graph, inputs, flags, size, out);
}

/* Abstract results for `op` over a first axis of `size`. */
static sw_value *mapped_results(const swi_opaque *op, int64_t size) {
  sw_value *types = swi_new_values(op->n_results);
  for (int i = 0; types && i < op->n_results; i++) {
    const swi_type *type = &op->result_types[i];
    int64_t shape[SWI_MAX_RANK + 1] = {size};
    for (int axis = 0; axis < type->rank; axis++) shape[axis + 1] = type->shape[axis];
    types[i] = sw_abstract(type->dtype, (sw_ints){type->rank + 1, shape});
  }
  return types;
}

/* The linear statement takes (tangents, residuals). */
typedef struct {
  swi_opaque op;
  swi_graph *rule; /* from (cotangents of the results, residuals) to those of the tangents */
} rule_tangent;

static sw_status bind_rule_tangent(const char *name, sw_value rule, const sw_value *like,
                                   const sw_value *tangents, sw_value *out);

static sw_status transpose_rule_tangent(swi_opaque *op, const swi_transposition *t,
                                        sw_value *sums) {
  const swi_graph *rule = ((const rule_tangent *)op)->rule;
  int n_tangents = rule->outputs.count;
  sw_value *in = swi_new_values(rule->inputs.count), *ct_in = swi_new_values(n_tangents);
  if (!in || !ct_in) return swi_failure();
  for (int i = 0; i < op->n_results; i++)
    in[i] = swi_instantiate(t->ct_out[i], &op->result_types[i]);
  swi_append(in + op->n_results, rule->n_captures, t->in + n_tangents);
  SWI_TRY(swi_graph_call(rule, in, ct_in));
  for (int i = 0; i < n_tangents; i++) sums[i] = swi_add_tangents(sums[i], ct_in[i]);
  return SW_OK;
}

typedef struct {
  const swi_graph *rule;
  const sw_value *operands;
  const bool *mapped;
  int64_t size;
} mapped_rule;

static sw_status apply_mapped_rule(const mapped_rule *m, const sw_value *ct_out, sw_value *ct_in) {
  int n_own = swi_own_inputs(m->rule), n_tangents = m->rule->outputs.count;
  sw_value *in = swi_new_values(m->rule->inputs.count);
  bool *mapped = swi_new_flags(m->rule->inputs.count);
  if (!in || !mapped) return swi_failure();
  swi_append(swi_append(in, n_own, ct_out), m->rule->n_captures, m->operands + n_tangents);
  for (int i = 0; i < m->rule->inputs.count; i++)
    mapped[i] = i < n_own || m->mapped[n_tangents + i - n_own];
  SWI_TRY(swi_batch_graph(m->rule, in, mapped, m->size, ct_in));
  /* A tangent that all slices share gets the sum of their cotangents. */
  for (int i = 0; i < n_tangents; i++)
    if (!m->mapped[i]) ct_in[i] = swi_over_axes(SWI_SUM, ct_in[i], SW_INTS(0));
  return SW_OK;
}

static void mapped_rule_body(void *context, const sw_value *in, sw_value *out) {
  const mapped_rule *m = context;
  if (apply_mapped_rule(m, in, out) != SW_OK) swi_poison_all(m->rule->outputs.count, out);
}

static sw_status batch_rule_tangent(swi_opaque *op, int n_in, const sw_value *in,
                                    const bool *mapped, int64_t size, sw_value *out) {
  (void)n_in;
  mapped_rule m = {((const rule_tangent *)op)->rule, in, mapped, size};
  const sw_value *like = mapped_results(op, size);
  if (!like) return swi_failure();
  sw_value rule = swi_trace_flat(op->n_results, like, m.rule->outputs.count, mapped_rule_body, &m);
  return bind_rule_tangent(op->name, rule, like, in, out);
}

static void finalize_rule_tangent(swi_opaque *op) { swi_graph_release(((rule_tangent *)op)->rule); }

static sw_status bind_rule_tangent(const char *name, sw_value rule, const sw_value *like,
                                   const sw_value *tangents, sw_value *out) {
  static const struct swi_opaque_rules rules = {.transpose = transpose_rule_tangent,
                                                .batch = batch_rule_tangent};
  const swi_closed *closed = swi_closed_of(rule);
  if (!closed) return swi_failure();
  swi_graph *graph = closed->graph;
  int n_in = graph->outputs.count + graph->n_captures;
  sw_value *in = swi_new_values(n_in);
  rule_tangent *node = in ? swi_opaque_new(sizeof *node, &rules, name, swi_own_inputs(graph), like,
                                           finalize_rule_tangent)
                          : NULL;
  if (!node) return swi_failure();
  node->rule = swi_graph_retain(graph);
  swi_append(swi_append(in, graph->outputs.count, tangents), graph->n_captures, closed->captures);
  return swi_opaque_bind(&node->op, n_in, in, out);
}

/* The transpose of a linear function is its pullback, at any point. */
static sw_status transpose_rule(sw_value rule, const sw_value *tangents, sw_value *out) {
  const swi_closed *closed = swi_closed_of(rule);
  if (!closed) return swi_failure();
  const swi_graph *graph = closed->graph;
  int n_own = swi_own_inputs(graph);
  sw_value *in = swi_new_values(graph->inputs.count);
  bool *moving = swi_new_flags(graph->inputs.count);
  if (!in || !moving) return swi_failure();
  for (int i = 0; i < n_own; i++) {
    in[i] = swi_zeros(graph->inputs.items[i]->type);
    moving[i] = true;
  }
  swi_append(in + n_own, graph->n_captures, closed->captures);
  return swi_pull_back(graph, in, moving, tangents, NULL, out);
}

typedef struct {
  const swi_stmt *stmt;
  swi_reverse_rule rule;
  void *context;
  bool *moving_in, *moving_out;
} packed_rule;

static sw_status apply_packed_rule(const packed_rule *p, const sw_value *in, sw_value *out) {
  const swi_stmt *stmt = p->stmt;
  sw_value *ct_out = swi_new_values(stmt->n_out), *ct_in = swi_new_values(stmt->n_in);
  if (!ct_out || !ct_in) return swi_failure();
  for (int i = 0; i < stmt->n_out; i++)
    ct_out[i] = p->moving_out[i] ? *in++ : swi_zeros(stmt->out[i].type);
  SWI_TRY(p->rule(p->context, ct_out, ct_in));
  swi_pack(stmt->n_in, p->moving_in, ct_in, out);
  return SW_OK;
}

static void packed_rule_body(void *context, const sw_value *in, sw_value *out) {
  const packed_rule *p = context;
  if (apply_packed_rule(p, in, out) != SW_OK)
    swi_poison_all(swi_count_flags(p->stmt->n_in, p->moving_in), out);
}

sw_status swi_jvp_by_rule(const swi_jvp *d, swi_reverse_rule rule, void *context,
                          const sw_value *out, sw_value *d_out) {
  const swi_stmt *stmt = d->stmt;
  packed_rule p = {stmt, rule, context, swi_new_flags(stmt->n_in), swi_new_flags(stmt->n_out)};
  sw_value *tangents = swi_new_values(stmt->n_in), *like = swi_new_values(stmt->n_out);
  sw_value *results = swi_new_values(stmt->n_out);
  if (!p.moving_in || !p.moving_out || !tangents || !like || !results) return swi_failure();
  for (int i = 0; i < stmt->n_in; i++) p.moving_in[i] = !swi_is_zero(d->d_in[i]);
  for (int i = 0; i < stmt->n_out; i++) p.moving_out[i] = swi_can_have_tangent(stmt->out[i].type);
  int n_tangents = swi_pack(stmt->n_in, p.moving_in, d->d_in, tangents);
  int n_results = swi_pack(stmt->n_out, p.moving_out, out, like);

  sw_value traced = swi_trace_flat(n_results, like, n_tangents, packed_rule_body, &p);
  SWI_TRY(d->split ? bind_rule_tangent(d->params->opaque.op->name, traced, like, tangents, results)
                   : transpose_rule(traced, tangents, results));
  swi_unpack(stmt->n_out, p.moving_out, results, d_out);
  return SW_OK;
}

/* An operation with a reverse rule, over slices. Expanding and differentiating it do so for one
 * slice and batch the outcome. */
typedef struct {
  swi_opaque op;
  swi_graph *slice; /* one statement: the operation on the graph's inputs */
  int64_t size;
  bool mapped[];
} mapped_op;

static sw_status expand_mapped(swi_opaque *op, int n_in, const sw_value *in, sw_value *out) {
  const mapped_op *m = (const mapped_op *)op;
  const sw_value *like = swi_slice_types(n_in, in, m->mapped);
  if (!like) return swi_failure();
  swi_opaque *inner = m->slice->stmts.items[0]->params->opaque.op;
  return swi_batch_closed(swi_opaque_trace(inner, n_in, like), in, m->mapped, m->size, out);
}

static sw_status jvp_mapped(swi_opaque *op, const swi_jvp *d, sw_value *out, sw_value *d_out) {
  const mapped_op *m = (const mapped_op *)op;
  int n_in = d->stmt->n_in;
  bool *moving_in = swi_new_flags(n_in), *moving_out = swi_differentiable_outputs(m->slice);
  if (!moving_in || !moving_out) return swi_failure();
  for (int i = 0; i < n_in; i++) moving_in[i] = !swi_is_zero(d->d_in[i]);
  swi_joint joint;
  SWI_TRY(
      swi_trace_joint(m->slice, (swi_jvp_mode){.split = d->split}, moving_in, moving_out, &joint));

  sw_value *in = swi_new_values(joint.graph->inputs.count);
  sw_value *results = swi_new_values(joint.graph->outputs.count);
  bool *mapped = swi_new_flags(joint.graph->inputs.count);
  if (!in || !results || !mapped) return swi_failure();
  swi_pack(n_in, moving_in, d->d_in, swi_append(in, n_in, d->in));
  swi_append(in + n_in + joint.n_d_in, joint.graph->n_captures, joint.captures);
  for (int i = 0, next = n_in; i < n_in; i++) {
    mapped[i] = m->mapped[i];
    if (moving_in[i]) mapped[next++] = m->mapped[i];
  }
  SWI_TRY(swi_batch_graph(joint.graph, in, mapped, m->size, results));
  swi_append(out, joint.n_out, results);
  swi_unpack(joint.n_out, moving_out, results + joint.n_out, d_out);
  return SW_OK;
}

static void finalize_mapped(swi_opaque *op) { swi_graph_release(((mapped_op *)op)->slice); }

typedef struct {
  swi_params params;
  int n_in;
} application;

static void bind_application(void *context, const sw_value *in, sw_value *out) {
  const application *a = context;
  swi_bind(SWI_OPAQUE, &a->params, a->n_in, in, out);
}

sw_status swi_batch_with_rule(swi_opaque *op, int n_in, const sw_value *in, const bool *mapped,
                              int64_t size, sw_value *out) {
  static const struct swi_opaque_rules rules = {
      .expand = expand_mapped, .jvp = jvp_mapped, .batch = swi_batch_with_rule};
  const sw_value *like = swi_slice_types(n_in, in, mapped), *results = mapped_results(op, size);
  if (!like || !results) return swi_failure();
  application a = {{.opaque = {.op = op}}, n_in};
  const swi_closed *slice =
      swi_closed_of(swi_trace_flat(n_in, like, op->n_results, bind_application, &a));
  mapped_op *m = slice ? swi_opaque_new(sizeof *m + (size_t)n_in * sizeof(bool), &rules, op->name,
                                        op->n_results, results, finalize_mapped)
                       : NULL;
  if (!m) return swi_failure();
  m->op.effects = op->effects;
  m->slice = swi_graph_retain(slice->graph);
  m->size = size;
  for (int i = 0; i < n_in; i++) m->mapped[i] = mapped[i];
  return swi_opaque_bind(&m->op, n_in, in, out);
}
