/* Functions with a derivative of their own: a call of the function's graph, with the user's rule.
 */
#include <swage/extend.h>

#include "runtime/promote.h"
#include "runtime/task.h"
#include "transform/extend/rules.h"
#include "transform/part.h"

/* The call's data. The trees have abstract values for the graph's own inputs and its outputs. */
enum { ARGS, OUT_TREE, RULE, FORWARD };

typedef struct {
  const swi_jvp *d;
  int n_leaves;
  bool *is_input, *required; /* per leaf of the arguments */
  sw_value args, flags, out, residuals;
} rule_call;

static sw_value call_rule(const rule_call *c, sw_value argument) {
  return sw_call((sw_fn){swi_call_datum(c->d->params, RULE).id}, argument);
}

static sw_value as_result(const rule_call *c, const sw_value *leaves) {
  return swi_unflatten(swi_call_datum(c->d->params, OUT_TREE), leaves);
}

static sw_status call_reverse(void *context, const sw_value *ct_out, sw_value *ct_in) {
  const rule_call *c = context;
  sw_value argument =
      sw_list(5, (sw_value[]){c->args, c->out, as_result(c, ct_out), c->flags, c->residuals},
              (const char *[]){"args", "out", "grad", "required", "residuals"});
  sw_value result = call_rule(c, argument), *leaves = swi_new_values(c->n_leaves);
  if (!leaves) return swi_failure();
  SWI_TRY(sw_check(result));
  if (swi_read_tangents(result, c->args, c->required, leaves) != SW_OK)
    return swi_add_context("the rule of custom_gradient");
  for (int i = 0; i < c->n_leaves; i++)
    if (c->required[i] && swi_is_zero(leaves[i]))
      return swi_fail(SW_ERR_DERIVATIVE, "the rule of custom_gradient gave no cotangent for %s",
                      swi_leaf_name(c->args, i).text);
  return swi_store(ct_in, swi_chosen(swi_view(leaves, c->n_leaves), c->is_input));
}

/* The tangent of a leaf that is no operand: bare zeros for bare numbers, and otherwise none. */
static sw_value tangent_of_constant(sw_value leaf) {
  if (!sw_bare_storage(leaf)) return sw_null();
  const double *zeros = swi_scratch((size_t)sw_count(leaf), sizeof *zeros);
  return zeros ? sw_bare(zeros, SW_F64, sw_shape(leaf)) : swi_poison();
}

static sw_status call_tangent(void *context, const sw_value *d_in, sw_value *d_out) {
  const rule_call *c = context;
  swi_values leaves;
  SWI_TRY(swi_flatten(c->args, &leaves));
  for (int i = 0; i < leaves.count; i++)
    leaves.items[i] = c->is_input[i] ? *d_in++ : tangent_of_constant(leaves.items[i]);
  sw_value argument =
      sw_list(3, (sw_value[]){c->args, c->out, swi_unflatten(c->args, leaves.items)},
              (const char *[]){"args", "out", "tangents"});
  return swi_take_tangents("custom_tangent", call_rule(c, argument), c->out, d_out);
}

/* Fills in the arguments and which of them are required. */
static sw_status describe_arguments(rule_call *c) {
  sw_value args = swi_call_datum(c->d->params, ARGS);
  const swi_list *list = swi_as_list(args);
  swi_values leaves;
  SWI_TRY(swi_flatten(args, &leaves));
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
  c->args = swi_unflatten(args, leaves.items);
  c->flags = sw_list(list->count, flags, list->names);
  return SW_OK;
}

static sw_status jvp_custom_gradient(const swi_jvp *d, sw_value *out, sw_value *d_out) {
  rule_call call = {.d = d, .residuals = sw_null()};
  SWI_TRY(describe_arguments(&call));
  sw_value forward = swi_call_datum(d->params, FORWARD);
  if (sw_kind_of(forward) == SW_KIND_FUNCTION) {
    sw_value argument =
        sw_list(2, (sw_value[]){call.args, call.flags}, (const char *[]){"args", "required"});
    SWI_TRY(swi_call_forward(d, (sw_fn){forward.id}, argument, out, &call.residuals));
  } else {
    SWI_TRY(swi_bind_primal(d, out));
  }
  call.out = as_result(&call, out);
  return swi_jvp_by_reverse_rule(d, call_reverse, &call, d_out);
}

static sw_status jvp_custom_tangent(const swi_jvp *d, sw_value *out, sw_value *d_out) {
  rule_call call = {.d = d};
  SWI_TRY(describe_arguments(&call));
  SWI_TRY(swi_bind_primal(d, out));
  call.out = as_result(&call, out);
  return swi_jvp_by_tangent_rule(d, call_tangent, &call, d_out);
}

typedef struct {
  swi_task task;
  swi_callee callee;
  sw_value args, rule, forward;
} custom_task;

/* Bare numbers that are known stay as they are, and keep all their digits. */
static bool is_operand(sw_value leaf) {
  return sw_kind_of(leaf) == SW_KIND_ARRAY || sw_kind_of(leaf) == SW_KIND_TRACED;
}

static sw_value bind_custom(swi_task *task, sw_value traced) {
  const custom_task *t = (const custom_task *)task;
  const swi_closed *closed = swi_closed_of(traced);
  if (!closed) return swi_poison();
  const swi_graph *graph = closed->graph;
  swi_values leaves;
  SWI_NEED(swi_flatten(t->args, &leaves));
  sw_value *in = swi_new_values(graph->inputs.count), *out = swi_new_values(graph->outputs.count);
  if (!in || !out) return swi_poison();
  for (int i = 0, next = 0; i < leaves.count; i++) {
    if (!is_operand(leaves.items[i])) continue;
    in[next] = swi_convert(leaves.items[i], graph->inputs.items[next]->type->dtype);
    next++;
  }
  swi_callee callee = t->callee;
  callee.data = SW_LIST(closed->in_tree, closed->out_tree, t->rule, t->forward);
  SWI_NEED(swi_bind_call(callee, traced, in, out));
  return swi_unflatten(closed->out_tree, out);
}

static sw_value custom_begin(swi_callee callee, sw_value args, sw_fn rule, sw_fn forward) {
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
  t->callee = callee;
  t->rule = swi_task_hold(&t->task, SWI_VALUE_OF(rule));
  t->forward = swi_task_hold(&t->task, forward.id ? SWI_VALUE_OF(forward) : sw_null());
  SWI_NEED(swi_check_values(3, (sw_value[]){t->args, t->rule, t->forward}));
  return swi_task_start(handle, swi_task_trace(&t->task, 0, swi_abstract_tree(args, operands),
                                               SWI_NOTHING, bind_custom));
}

sw_task sw_custom_gradient_begin(sw_value args, sw_fn rule, sw_fn forward) {
  static const swi_call_rules rules = {
      .jvp = jvp_custom_gradient, .fallible = true, .reverse_only = true};
  swi_callee callee = {"custom_gradient", &rules, SWI_NOTHING};
  return SWI_BEGIN("custom_gradient", custom_begin(callee, args, rule, forward));
}

sw_value sw_custom_gradient(sw_value args, sw_fn f, sw_fn rule, sw_fn forward) {
  return sw_task_run(sw_custom_gradient_begin(args, rule, forward), 1, &f);
}

sw_task sw_custom_tangent_begin(sw_value args, sw_fn rule) {
  static const swi_call_rules rules = {.jvp = jvp_custom_tangent, .fallible = true};
  swi_callee callee = {"custom_tangent", &rules, SWI_NOTHING};
  return SWI_BEGIN("custom_tangent", custom_begin(callee, args, rule, (sw_fn){0}));
}

sw_value sw_custom_tangent(sw_value args, sw_fn f, sw_fn rule) {
  return sw_task_run(sw_custom_tangent_begin(args, rule), 1, &f);
}
