/* Users' primitives: calls whose graph is the decomposition, and whose rules are functions. */
#include <stdio.h>

#include <swage/extend.h>

#include "base/context.h"
#include "transform/extend/rules.h"
#include "transform/part.h"

typedef struct {
  swi_object object;
  sw_value name;
  sw_primitive_rules rules;
} definition;

/* The data of a call, which is a list of these. */
typedef struct {
  const char *name;
  const sw_primitive_rules *rules;
  sw_value params, types;
  sw_value inputs; /* the structure of their list */
} application;

static application application_of(sw_value data) {
  const sw_value *items = swi_as_list(data)->items;
  const definition *p = (const definition *)swi_peek(items[0]);
  return (application){sw_text_of(p->name), &p->rules, items[1], items[2], items[3]};
}

/* A missing value of the type of one output, where the primitive lacks the rule to give it. */
static sw_value lacking(const application *a, const char *rule, sw_status status, int output,
                        sw_value source) {
  char message[300];
  snprintf(message, sizeof message, "the primitive %.200s has no %s", a->name, rule);
  return swi_missing(swi_as_list(a->types)->items[output], source, status, message);
}

static sw_status body_primitive(sw_value data, int n_in, const sw_value *in, sw_value *out) {
  /* How many decompositions this thread is inside of. One may use its own primitive. */
  static _Thread_local int nesting;
  (void)n_in;
  application a = application_of(data);
  if (!a.rules->decompose.id) {
    for (int i = 0; i < sw_length(a.types); i++)
      out[i] = lacking(&a, "rule that says how to run it", SW_ERR_ARGUMENT, i, sw_int(0));
    return SW_OK;
  }
  if (nesting == SWI_MAX_GRAPH_DEPTH)
    return swi_fail(SW_ERR_LIMIT, "the decomposition of `%s` nests deeper than the limit of %d",
                    a.name, SWI_MAX_GRAPH_DEPTH);
  sw_value argument = sw_list(3, (sw_value[]){swi_unflatten(a.inputs, in), a.params, a.types},
                              (const char *[]){"inputs", "params", "types"});
  nesting++;
  sw_value result = sw_call(a.rules->decompose, argument);
  nesting--;
  return swi_take_results("decomposition", a.name, result, a.types, out);
}

typedef struct {
  application a;
  const swi_jvp *d;
  int n_in;
  bool *required;
  sw_value inputs, outputs, flags, residuals;
} rule_call;

static sw_status call_reverse(void *context, const sw_value *ct_out, sw_value *ct_in) {
  const rule_call *c = context;
  sw_value argument =
      sw_list(6,
              (sw_value[]){c->inputs, c->outputs, swi_unflatten(c->a.types, ct_out), c->a.params,
                           c->flags, c->residuals},
              (const char *[]){"inputs", "outputs", "grads", "params", "required", "residuals"});
  sw_value result = sw_call(c->a.rules->reverse, argument);
  SWI_TRY(sw_check(result));
  if (swi_read_tangents(result, sw_list(c->n_in, c->d->in, NULL), c->required, ct_in) != SW_OK)
    return swi_add_context("the reverse rule of %s", c->a.name);
  for (int i = 0; i < c->n_in; i++)
    if (c->required[i] && swi_is_zero(ct_in[i]))
      return swi_fail(SW_ERR_DERIVATIVE, "the reverse rule of %s gave no cotangent for input %d",
                      c->a.name, i + swi_origin());
  return SW_OK;
}

static sw_status call_tangent(void *context, const sw_value *d_in, sw_value *d_out) {
  const rule_call *c = context;
  sw_value argument =
      sw_list(4, (sw_value[]){c->inputs, c->outputs, swi_unflatten(c->a.inputs, d_in), c->a.params},
              (const char *[]){"inputs", "outputs", "tangents", "params"});
  return swi_take_tangents(c->a.name, sw_call(c->a.rules->tangent, argument), c->outputs, d_out);
}

static sw_status jvp_primitive(const swi_jvp *d, sw_value *out, sw_value *d_out) {
  int n_in = swi_own_inputs(d->params->call.graph);
  rule_call c = {application_of(swi_callee_of(d->params).data), d, n_in, swi_new_flags(n_in),
                 .residuals = sw_null()};
  const sw_primitive_rules *rules = c.a.rules;
  sw_value *flags = swi_new_values(n_in);
  if (!c.required || !flags) return swi_failure();
  for (int i = 0; i < n_in; i++) {
    c.required[i] = !swi_is_zero(d->d_in[i]);
    flags[i] = sw_static_int(c.required[i]);
  }
  c.inputs = swi_unflatten(c.a.inputs, d->in);
  c.flags = swi_unflatten(c.a.inputs, flags);

  /* With both rules, each serves its own mode. */
  bool reverses = rules->reverse.id && (d->split || !rules->tangent.id);
  if (reverses && rules->forward.id) {
    sw_value argument = sw_list(3, (sw_value[]){c.inputs, c.a.params, c.flags},
                                (const char *[]){"inputs", "params", "required"});
    SWI_TRY(swi_call_forward(d, rules->forward, argument, out, &c.residuals));
  } else {
    SWI_TRY(swi_bind_primal(d, out));
  }
  c.outputs = swi_unflatten(c.a.types, out);
  if (reverses) return swi_jvp_by_reverse_rule(d, call_reverse, &c, d_out);
  if (rules->tangent.id) return swi_jvp_by_tangent_rule(d, call_tangent, &c, d_out);

  for (int i = 0; i < d->stmt->n_out; i++)
    for (int k = 0; k < n_in && swi_can_have_tangent(d->stmt->out[i].type); k++)
      if (c.required[k])
        d_out[i] = swi_add_tangents(
            d_out[i], lacking(&c.a, "reverse rule", SW_ERR_DERIVATIVE, i, d->d_in[k]));
  return SW_OK;
}

enum { N_RULES = 4 };

static void list_rules(const sw_primitive_rules *rules, sw_value functions[N_RULES]) {
  const sw_fn all[N_RULES] = {rules->decompose, rules->reverse, rules->forward, rules->tangent};
  for (int i = 0; i < N_RULES; i++) functions[i] = SWI_VALUE_OF(all[i]);
}

static void finalize_definition(swi_object *object) {
  const definition *p = (const definition *)object;
  sw_value functions[N_RULES];
  list_rules(&p->rules, functions);
  for (int i = 0; i < N_RULES; i++) swi_release(functions[i]);
  swi_release(p->name);
}

static sw_value primitive_new(const char *name, const sw_primitive_rules *options) {
  sw_primitive_rules rules;
  SWI_NEED(swi_read_options(options, &rules, sizeof rules));
  if (!name || !*name) return swi_invalid("a primitive needs a name");
  if (rules.forward.id && !rules.reverse.id)
    return swi_invalid("a forward rule needs a reverse rule");
  sw_value functions[N_RULES];
  list_rules(&rules, functions);
  for (int i = 0; i < N_RULES; i++)
    if (functions[i].id && !swi_object_of(functions[i], SW_KIND_FUNCTION)) return swi_poison();
  sw_value text = sw_text(name), handle;
  if (swi_failed(text)) return text;
  definition *p = swi_object_new(SW_KIND_PRIMITIVE, sizeof *p, finalize_definition, &handle);
  if (!p) return handle;
  p->name = swi_retain(text);
  p->rules = rules;
  for (int i = 0; i < N_RULES; i++) swi_retain(functions[i]);
  return handle;
}

sw_primitive sw_primitive_new(const char *name, const sw_primitive_rules *rules) {
  return (sw_primitive){SWI_OP("new_primitive", primitive_new(name, rules)).id};
}

static sw_status check_types(const swi_list *types) {
  for (int i = 0; i < types->count; i++)
    if (sw_kind_of(types->items[i]) != SW_KIND_ABSTRACT || swi_typed_of(types->items[i])->bare)
      return swi_refuse("the type of output %d must be an abstract array, not %s", i + swi_origin(),
                        swi_value_name(types->items[i]).text);
  return SW_OK;
}

static sw_value primitive_apply(sw_value primitive, sw_value inputs, sw_value params,
                                sw_value types) {
  static const swi_call_rules plain = {
      .body = body_primitive, .follows_platform = true, .fallible = true};
  static const swi_call_rules ruled = {
      .body = body_primitive, .jvp = jvp_primitive, .follows_platform = true, .fallible = true};
  static const swi_call_rules reversed = {.body = body_primitive,
                                          .jvp = jvp_primitive,
                                          .follows_platform = true,
                                          .fallible = true,
                                          .reverse_only = true};
  const definition *p = swi_object_of(primitive, SW_KIND_PRIMITIVE);
  const swi_list *operands = p ? swi_object_of(inputs, SW_KIND_LIST) : NULL;
  const swi_list *results = operands ? swi_object_of(types, SW_KIND_LIST) : NULL;
  if (!results) return swi_poison();
  SWI_NEED(check_types(results));
  for (int i = 0; i < operands->count; i++)
    if (!swi_operand_of(operands->items[i])) return swi_poison();
  sw_value data =
      SW_LIST(primitive, params.id ? params : sw_null(), types, sw_tree_structure(inputs));
  sw_value *out = swi_new_values(results->count);
  if (!out || swi_failed(data)) return swi_poison();
  bool is_plain = p->rules.decompose.id && !p->rules.reverse.id && !p->rules.tangent.id;
  swi_callee callee = {sw_text_of(p->name),
                       is_plain              ? &plain
                       : p->rules.tangent.id ? &ruled
                                             : &reversed,
                       data};
  SWI_NEED(swi_trace_call(callee, operands->count, operands->items, results->count, out));
  return swi_unflatten(types, out);
}

sw_value sw_primitive_apply(sw_primitive primitive, sw_value inputs, sw_value params,
                            sw_value types) {
  const definition *p = sw_kind_of(SWI_VALUE_OF(primitive)) == SW_KIND_PRIMITIVE
                            ? (const definition *)swi_peek(SWI_VALUE_OF(primitive))
                            : NULL;
  return SWI_OP(p ? sw_text_of(p->name) : "primitive_apply",
                primitive_apply(SWI_VALUE_OF(primitive), inputs, params, types));
}
