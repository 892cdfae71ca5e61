/* Users' primitives: opaque statements whose rules are functions. */
#include <stdio.h>

#include <swage/extend.h>

#include "base/context.h"
#include "transform/extend/reverse_rule.h"
#include "transform/jvp/jvp.h"
#include "transform/part.h"

typedef struct {
  swi_object object;
  sw_value name;
  sw_fn decompose, reverse, forward;
} definition;

typedef struct {
  swi_opaque op;
  sw_value primitive, params, types;
  sw_value inputs; /* the structure of their list */
} application;

static const definition *definition_of(const swi_opaque *op) {
  return (const definition *)swi_peek(((const application *)op)->primitive);
}

static sw_status expand_primitive(swi_opaque *op, int n_in, const sw_value *in, sw_value *out) {
  (void)n_in;
  const application *a = (const application *)op;
  sw_fn decompose = definition_of(op)->decompose;
  if (!decompose.id)
    return swi_refuse("the primitive %s has no rule that says how to run it", op->name);
  sw_value argument = sw_list(3, (sw_value[]){swi_unflatten(a->inputs, in), a->params, a->types},
                              (const char *[]){"inputs", "params", "types"});
  return swi_take_results(op, "decomposition", sw_call(decompose, argument), out);
}

/* How many decompositions a pass on this thread is inside of. One may use its own primitive. */
static _Thread_local int nesting;

static sw_status check_nesting(const swi_opaque *op) {
  if (nesting < SWI_MAX_GRAPH_DEPTH) return SW_OK;
  return swi_fail(SW_ERR_LIMIT, "the decomposition of %s nests more than %d deep", op->name,
                  SWI_MAX_GRAPH_DEPTH);
}

static sw_status jvp_by_decomposition(swi_opaque *op, const swi_jvp *d, sw_value *out,
                                      sw_value *d_out) {
  SWI_TRY(check_nesting(op));
  int n_in = d->stmt->n_in;
  const swi_closed *closed = swi_closed_of(swi_opaque_trace(op, n_in, d->in));
  if (!closed) return swi_failure();
  int count = closed->graph->inputs.count;
  sw_value *in = swi_closed_operands(closed, d->in), *d_in = swi_new_values(count);
  swi_variation *variation = swi_scratch((size_t)count, sizeof *variation);
  if (!in || !d_in || !variation) return swi_failure();
  swi_append(d_in, n_in, d->d_in);
  for (int i = 0; d->variation && i < n_in; i++) variation[i] = d->variation[i];
  swi_jvp_mode mode = {.split = d->split, .variation = d->variation ? variation : NULL};
  nesting++;
  sw_status status = swi_jvp_graph(closed->graph, mode, in, d_in, out, d_out);
  nesting--;
  return status;
}

static sw_status jvp_missing(const swi_opaque *op, const swi_jvp *d, sw_value *out,
                             sw_value *d_out) {
  SWI_TRY(swi_bind(SWI_OPAQUE, d->params, d->stmt->n_in, d->in, out));
  char message[256];
  snprintf(message, sizeof message, "the primitive %.200s has no reverse rule", op->name);
  for (int i = 0; i < op->n_results; i++)
    for (int k = 0; k < d->stmt->n_in && swi_can_have_tangent(&op->result_types[i]); k++)
      if (!swi_is_zero(d->d_in[k]))
        d_out[i] = swi_add_tangents(d_out[i], swi_missing_tangent(out[i], d->d_in[k], message));
  return SW_OK;
}

typedef struct {
  const application *a;
  const swi_jvp *d;
  const bool *required;
  sw_value inputs, outputs, flags, residuals;
} reverse_call;

static sw_status call_reverse(void *context, const sw_value *ct_out, sw_value *ct_in) {
  const reverse_call *c = context;
  const swi_opaque *op = &c->a->op;
  int n_in = c->d->stmt->n_in;
  sw_value argument =
      sw_list(6,
              (sw_value[]){c->inputs, c->outputs, swi_unflatten(c->a->types, ct_out), c->a->params,
                           c->flags, c->residuals},
              (const char *[]){"inputs", "outputs", "grads", "params", "required", "residuals"});
  sw_value result = sw_call(definition_of(op)->reverse, argument);
  SWI_TRY(sw_check(result));
  if (swi_read_tangents(result, sw_list(n_in, c->d->in, NULL), c->required, ct_in) != SW_OK)
    return swi_add_context("the reverse rule of %s", op->name);
  for (int i = 0; i < n_in; i++)
    if (c->required[i] && swi_is_zero(ct_in[i]))
      return swi_fail(SW_ERR_DERIVATIVE, "the reverse rule of %s gave no cotangent for input %d",
                      op->name, i + swi_origin());
  return SW_OK;
}

static sw_status jvp_primitive(swi_opaque *op, const swi_jvp *d, sw_value *out, sw_value *d_out) {
  const application *a = (const application *)op;
  const definition *rules = definition_of(op);
  if (!rules->reverse.id)
    return rules->decompose.id ? jvp_by_decomposition(op, d, out, d_out)
                               : jvp_missing(op, d, out, d_out);
  int n_in = d->stmt->n_in;
  bool *required = swi_new_flags(n_in);
  sw_value *flags = swi_new_values(n_in);
  if (!required || !flags) return swi_failure();
  for (int i = 0; i < n_in; i++) {
    required[i] = !swi_is_zero(d->d_in[i]);
    flags[i] = sw_static_int(required[i]);
  }
  reverse_call call = {.a = a,
                       .d = d,
                       .required = required,
                       .inputs = swi_unflatten(a->inputs, d->in),
                       .flags = swi_unflatten(a->inputs, flags),
                       .residuals = sw_null()};
  if (rules->forward.id) {
    sw_value argument = sw_list(3, (sw_value[]){call.inputs, a->params, call.flags},
                                (const char *[]){"inputs", "params", "required"});
    SWI_TRY(swi_call_forward_rule(op, rules->forward, argument, out, &call.residuals));
  } else {
    SWI_TRY(swi_bind(SWI_OPAQUE, d->params, n_in, d->in, out));
  }
  call.outputs = swi_unflatten(a->types, out);
  return swi_jvp_by_rule(d, call_reverse, &call, out, d_out);
}

static sw_status batch_primitive(swi_opaque *op, int n_in, const sw_value *in, const bool *mapped,
                                 int64_t size, sw_value *out) {
  if (definition_of(op)->reverse.id) return swi_batch_with_rule(op, n_in, in, mapped, size, out);
  SWI_TRY(check_nesting(op));
  const sw_value *like = swi_slice_types(n_in, in, mapped);
  if (!like) return swi_failure();
  nesting++;
  sw_status status = swi_batch_closed(swi_opaque_trace(op, n_in, like), in, mapped, size, out);
  nesting--;
  return status;
}

static void finalize_definition(swi_object *object) {
  const definition *p = (const definition *)object;
  swi_release(p->name);
  swi_release(SWI_VALUE_OF(p->decompose));
  swi_release(SWI_VALUE_OF(p->reverse));
  swi_release(SWI_VALUE_OF(p->forward));
}

static sw_value primitive_new(const char *name, const sw_primitive_rules *options) {
  sw_primitive_rules rules;
  SWI_NEED(swi_read_options(options, &rules, sizeof rules));
  if (!name || !*name) return swi_invalid("a primitive needs a name");
  if (rules.forward.id && !rules.reverse.id)
    return swi_invalid("a forward rule needs a reverse rule");
  sw_fn functions[] = {rules.decompose, rules.reverse, rules.forward};
  for (int i = 0; i < SWI_COUNT_OF(functions); i++)
    if (functions[i].id && !swi_object_of(SWI_VALUE_OF(functions[i]), SW_KIND_FUNCTION))
      return swi_poison();
  sw_value text = sw_text(name), handle;
  if (swi_failed(text)) return text;
  definition *p = swi_object_new(SW_KIND_PRIMITIVE, sizeof *p, finalize_definition, &handle);
  if (!p) return handle;
  p->name = swi_retain(text);
  p->decompose = rules.decompose;
  p->reverse = rules.reverse;
  p->forward = rules.forward;
  for (int i = 0; i < SWI_COUNT_OF(functions); i++) swi_retain(SWI_VALUE_OF(functions[i]));
  return handle;
}

sw_primitive sw_primitive_new(const char *name, const sw_primitive_rules *rules) {
  return (sw_primitive){SWI_OP("new_primitive", primitive_new(name, rules)).id};
}

static void finalize_application(swi_opaque *op) {
  const application *a = (const application *)op;
  swi_release(a->primitive);
  swi_release(a->params);
  swi_release(a->types);
  swi_release(a->inputs);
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
  static const struct swi_opaque_rules rules = {
      .expand = expand_primitive, .jvp = jvp_primitive, .batch = batch_primitive};
  const definition *p = swi_object_of(primitive, SW_KIND_PRIMITIVE);
  const swi_list *operands = p ? swi_object_of(inputs, SW_KIND_LIST) : NULL;
  const swi_list *results = operands ? swi_object_of(types, SW_KIND_LIST) : NULL;
  if (!results) return swi_poison();
  SWI_NEED(check_types(results));
  for (int i = 0; i < operands->count; i++)
    if (!swi_operand_of(operands->items[i])) return swi_poison();
  if (!params.id) params = sw_null();
  sw_value structure = sw_tree_structure(inputs), *out = swi_new_values(results->count);
  if (!out || swi_failed(params) || swi_failed(structure)) return swi_poison();

  application *a = swi_opaque_new(sizeof *a, &rules, sw_text_of(p->name), results->count,
                                  results->items, finalize_application);
  if (!a) return swi_poison();
  a->op.effects = p->decompose.id != 0; /* which is not traced until the program is compiled */
  a->primitive = swi_retain(primitive);
  a->params = swi_retain(params);
  a->types = swi_retain(types);
  a->inputs = swi_retain(structure);
  SWI_NEED(swi_opaque_bind(&a->op, operands->count, operands->items, out));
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
