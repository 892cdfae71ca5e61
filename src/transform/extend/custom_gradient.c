/* A function with a gradient of its own: an opaque statement that expands to the function's graph.
 */
#include <swage/extend.h>

#include "runtime/task.h"
#include "transform/extend/reverse_rule.h"
#include "transform/part.h"

/* The statement takes the graph's inputs, its captures among them. */
typedef struct {
  swi_opaque op;
  swi_graph *graph;
  sw_value args;     /* with abstract values for the graph's own inputs */
  sw_value out_tree; /* with abstract values */
  sw_fn rule, forward;
} custom_gradient;

static sw_status expand_custom(swi_opaque *op, int n_in, const sw_value *in, sw_value *out) {
  (void)n_in;
  return swi_graph_call(((const custom_gradient *)op)->graph, in, out);
}

typedef struct {
  const custom_gradient *custom;
  const swi_jvp *d;
  int n_leaves;
  bool *is_input, *required; /* per leaf of the arguments */
  sw_value args, flags, out, residuals;
} rule_call;

static sw_status call_rule(void *context, const sw_value *ct_out, sw_value *ct_in) {
  const rule_call *c = context;
  sw_value grad = swi_unflatten(c->custom->out_tree, ct_out);
  sw_value argument = sw_list(5, (sw_value[]){c->args, c->out, grad, c->flags, c->residuals},
                              (const char *[]){"args", "out", "grad", "required", "residuals"});
  sw_value result = sw_call(c->custom->rule, argument), *leaves = swi_new_values(c->n_leaves);
  if (!leaves) return swi_failure();
  SWI_TRY(sw_check(result));
  if (swi_read_tangents(result, c->args, c->required, leaves) != SW_OK)
    return swi_add_context("the rule of custom_gradient");
  for (int i = 0; i < c->n_leaves; i++)
    if (c->required[i] && swi_is_zero(leaves[i]))
      return swi_fail(SW_ERR_DERIVATIVE, "the rule of custom_gradient gave no cotangent for %s",
                      swi_leaf_name(c->args, i).text);
  swi_pack(c->n_leaves, c->is_input, leaves, ct_in);
  return SW_OK;
}

/* Fills in the arguments and which of them are required. */
static sw_status describe_arguments(rule_call *c) {
  const swi_list *list = swi_object_of(c->custom->args, SW_KIND_LIST);
  swi_values leaves;
  SWI_TRY(swi_flatten(c->custom->args, &leaves));
  c->n_leaves = leaves.count;
  c->is_input = swi_new_flags(leaves.count);
  c->required = swi_new_flags(leaves.count);
  sw_value *flags = swi_new_values(list->count);
  if (!c->is_input || !c->required || !flags) return swi_failure();
  for (int i = 0, input = 0; i < leaves.count; i++) {
    c->is_input[i] = sw_kind_of(leaves.items[i]) == SW_KIND_ABSTRACT;
    if (!c->is_input[i]) continue;
    c->required[i] = !swi_is_zero(c->d->d_in[input]);
    leaves.items[i] = c->d->in[input++];
  }
  for (int i = 0, leaf = 0; i < list->count; i++) {
    int count = sw_tree_size(list->items[i]);
    flags[i] = sw_static_int(swi_count_flags(count, c->required + leaf) > 0);
    leaf += count;
  }
  c->args = swi_unflatten(c->custom->args, leaves.items);
  c->flags = sw_list(list->count, flags, list->names);
  return SW_OK;
}

/* The rule knows nothing of what the function closes over. */
static void refuse_captures(const swi_jvp *d, int n_own, const sw_value *out, sw_value *d_out) {
  const char *message = "custom_gradient has no derivative with respect to a value that its "
                        "function closes over; pass that value in `args`";
  for (int k = n_own; k < d->stmt->n_in; k++)
    for (int i = 0; i < d->stmt->n_out && !swi_is_zero(d->d_in[k]); i++)
      if (swi_can_have_tangent(d->stmt->out[i].type))
        d_out[i] = swi_add_tangents(d_out[i], swi_missing_tangent(out[i], d->d_in[k], message));
}

static sw_status jvp_custom(swi_opaque *op, const swi_jvp *d, sw_value *out, sw_value *d_out) {
  const custom_gradient *custom = (const custom_gradient *)op;
  rule_call call = {.custom = custom, .d = d, .residuals = sw_null()};
  SWI_TRY(describe_arguments(&call));
  bool any_required = swi_count_flags(call.n_leaves, call.required) > 0;
  if (custom->forward.id && any_required) {
    sw_value argument =
        sw_list(2, (sw_value[]){call.args, call.flags}, (const char *[]){"args", "required"});
    SWI_TRY(swi_call_forward_rule(op, custom->forward, argument, out, &call.residuals));
  } else {
    SWI_TRY(swi_bind(SWI_OPAQUE, d->params, d->stmt->n_in, d->in, out));
  }
  call.out = swi_unflatten(custom->out_tree, out);

  int n_own = swi_own_inputs(custom->graph);
  swi_jvp along_args = *d;
  sw_value *d_in = swi_new_values(d->stmt->n_in);
  if (!d_in) return swi_failure();
  swi_append(d_in, n_own, d->d_in);
  along_args.d_in = d_in;
  if (any_required) SWI_TRY(swi_jvp_by_rule(&along_args, call_rule, &call, out, d_out));
  refuse_captures(d, n_own, out, d_out);
  return SW_OK;
}

static void finalize_custom(swi_opaque *op) {
  const custom_gradient *custom = (const custom_gradient *)op;
  swi_graph_release(custom->graph);
  swi_release(custom->args);
  swi_release(custom->out_tree);
  swi_release(SWI_VALUE_OF(custom->rule));
  swi_release(SWI_VALUE_OF(custom->forward));
}

typedef struct {
  swi_task task;
  sw_value args;
  sw_fn rule, forward;
} custom_task;

/* Bare numbers that are known stay as they are, and keep all their digits. */
static bool is_operand(sw_value leaf) {
  return sw_kind_of(leaf) == SW_KIND_ARRAY || sw_kind_of(leaf) == SW_KIND_TRACED;
}

static sw_value bind_custom(swi_task *task, sw_value traced) {
  static const struct swi_opaque_rules rules = {
      .expand = expand_custom, .jvp = jvp_custom, .batch = swi_batch_with_rule};
  const custom_task *t = (const custom_task *)task;
  const swi_closed *closed = swi_closed_of(traced);
  if (!closed) return swi_poison();
  swi_graph *graph = closed->graph;
  swi_values leaves;
  SWI_NEED(swi_flatten(t->args, &leaves));
  sw_value *in = swi_new_values(graph->inputs.count), *out = swi_new_values(graph->outputs.count);
  const sw_value *results = swi_abstract_nodes(graph->outputs.items, graph->outputs.count);
  if (!in || !out || !results) return swi_poison();
  int n_own = 0;
  for (int i = 0; i < leaves.count; i++) {
    if (!is_operand(leaves.items[i])) continue;
    in[n_own] = swi_convert(leaves.items[i], graph->inputs.items[n_own]->type->dtype);
    n_own++;
  }
  swi_append(in + n_own, graph->n_captures, closed->captures);

  custom_gradient *custom = swi_opaque_new(sizeof *custom, &rules, "custom_gradient",
                                           graph->outputs.count, results, finalize_custom);
  if (!custom) return swi_poison();
  custom->op.effects = graph->effects;
  custom->graph = swi_graph_retain(graph);
  custom->args = swi_retain(closed->in_tree);
  custom->out_tree = swi_retain(closed->out_tree);
  custom->rule.id = swi_retain(SWI_VALUE_OF(t->rule)).id;
  custom->forward.id = swi_retain(SWI_VALUE_OF(t->forward)).id;
  SWI_NEED(swi_opaque_bind(&custom->op, graph->inputs.count, in, out));
  return swi_unflatten(closed->out_tree, out);
}

static sw_value custom_gradient_begin(sw_value args, sw_fn rule, sw_fn forward) {
  if (!swi_object_of(args, SW_KIND_LIST) || !swi_object_of(SWI_VALUE_OF(rule), SW_KIND_FUNCTION) ||
      (forward.id && !swi_object_of(SWI_VALUE_OF(forward), SW_KIND_FUNCTION)))
    return swi_poison();
  swi_values leaves;
  SWI_NEED(swi_flatten(args, &leaves));
  bool *operands = swi_new_flags(leaves.count);
  if (!operands) return swi_poison();
  for (int i = 0; i < leaves.count; i++) {
    if (sw_kind_of(leaves.items[i]) == SW_KIND_ABSTRACT)
      return swi_invalid("%s is a type without data", swi_leaf_name(args, i).text);
    operands[i] = is_operand(leaves.items[i]);
  }

  sw_value handle;
  custom_task *t = swi_task_new(sizeof *t, &handle);
  if (!t) return handle;
  t->args = swi_task_hold(&t->task, args);
  t->rule.id = swi_task_hold(&t->task, SWI_VALUE_OF(rule)).id;
  if (forward.id) t->forward.id = swi_task_hold(&t->task, SWI_VALUE_OF(forward)).id;
  SWI_NEED(swi_check_values(3, (sw_value[]){t->args, {t->rule.id}, {t->forward.id}}));
  return swi_task_start(handle, swi_task_trace(&t->task, 0, swi_abstract_tree(args, operands),
                                               SWI_NOTHING, bind_custom));
}

sw_task sw_custom_gradient_begin(sw_value args, sw_fn rule, sw_fn forward) {
  return SWI_BEGIN("custom_gradient", custom_gradient_begin(args, rule, forward));
}

sw_value sw_custom_gradient(sw_value args, sw_fn f, sw_fn rule, sw_fn forward) {
  return sw_task_run(sw_custom_gradient_begin(args, rule, forward), 1, &f);
}
